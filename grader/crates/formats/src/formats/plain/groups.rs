//! The groups of a plain folder, which are its subfolders, and what each group and case is worth.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use salto_model::{Aggregation, Case, CaseScore, Group, Member, suggest};

use crate::error::Result;
use crate::package::Package;
use crate::settings::{self, Award};
use crate::yaml::scalars;

/// The maximum where no points are stated.
const USUAL_MAXIMUM: f64 = 100.0;
const GROUP_KEYS: [&str; 3] = ["max_score", "score_aggregation", "args"];

/// What `salto.yaml`, or else the folder's `test_group.yaml`, says of a group.
#[derive(Clone, Copy, Default)]
struct Stated {
    points: Option<f64>,
    award: Option<Award>,
}

/// The group of all `cases`, which are sorted by name. It also gives each case its points.
pub(super) fn root(package: &Package, cases: &mut [Case]) -> Result<Group> {
    let scoring = Scoring {
        groups: stated(package, cases)?,
        award: package.settings.award.as_ref().map(|award| award.value),
    };
    let mut root = folder_group("", cases, 0..cases.len());
    let has_points = scoring.groups.values().any(|group| group.points.is_some());
    let maximum = match has_points {
        true => scoring.worth(&root),
        false => USUAL_MAXIMUM,
    };
    scoring.share_out(&mut root, maximum, cases);
    Ok(root)
}

/// What is stated, by group name. Cases also inherit the `args` of a `test_group.yaml` here.
fn stated(package: &Package, cases: &mut [Case]) -> Result<BTreeMap<String, Stated>> {
    let mut folders = BTreeSet::new();
    for case in cases.iter() {
        folders.extend((case.name.match_indices('/')).map(|(at, _)| case.name[..at].to_owned()));
    }
    let mut groups = BTreeMap::<String, Stated>::new();
    // Inner folders come first, so that their `args` win.
    for name in folders.iter().rev().map(String::as_str).chain([""]) {
        let yaml = package.yaml(&package.root.join(name).join("test_group.yaml"))?;
        package.warn_of_unknown_keys(&yaml, &GROUP_KEYS)?;
        let args = yaml.words_of("args")?;
        if !args.is_empty() {
            let prefix = format!("{name}/");
            for case in cases.iter_mut().filter(|case| case.args.is_empty()) {
                if name.is_empty() || case.name.starts_with(&prefix) {
                    case.args.clone_from(&args);
                }
            }
        }
        let points = yaml.get("max_score").map(|node| node.read(scalars::points));
        let rule = yaml.choices_of("score_aggregation", &["sum", "pass-fail", "min"])?;
        let award = rule.first().map(|rule| match rule.as_str() {
            "sum" => Award::PerCase,
            _ => Award::AllOrNothing,
        });
        let points = points.transpose()?;
        if points.is_some() || award.is_some() {
            groups.insert(name.into(), Stated { points, award });
        }
    }
    let has_spec = package.settings.input.is_some();
    for (name, group) in package.settings.groups.iter().flatten() {
        // Leaving it out would lower the maximum unseen.
        if !(folders.contains(name.as_str()) || has_spec && package.options.allow_missing_data) {
            let advice = match Vec::from_iter(folders.iter().map(String::as_str)) {
                _ if has_spec => "`salto gen` writes them".into(),
                known if known.is_empty() => "a group is a subfolder of that name".into(),
                known => suggest(name, &known),
            };
            let cause = format!("the group `{name}` has no tests; {advice}");
            return Err(settings::mistake(package, group, cause));
        }
        let stated = groups.entry(name.clone()).or_default();
        if let Some(own) = &group.value {
            stated.points = own.points.map(|points| points.0).or(stated.points);
            stated.award = own.award.or(stated.award);
        }
    }
    Ok(groups)
}

/// The group of the cases in `range`, which are those below the folder `name`.
fn folder_group(name: &str, cases: &[Case], range: Range<usize>) -> Group {
    let start = if name.is_empty() { 0 } else { name.len() + 1 };
    let (mut members, mut index) = (Vec::new(), range.start);
    while index < range.end {
        let case = &cases[index].name;
        let Some(slash) = case[start..].find('/').map(|at| start + at) else {
            members.push(Member::Case(index));
            index += 1;
            continue;
        };
        let is_inside = |other: &Case| other.name.starts_with(&case[..=slash]);
        let end = index + cases[index..range.end].partition_point(is_inside);
        members.push(Member::Group(folder_group(
            &case[..slash],
            cases,
            index..end,
        )));
        index = end;
    }
    Group::new(name, members, Aggregation::Sum, None)
}

struct Scoring {
    groups: BTreeMap<String, Stated>,
    /// The top-level `award`.
    award: Option<Award>,
}

impl Scoring {
    fn stated(&self, group: &Group) -> Stated {
        self.groups.get(&group.name).copied().unwrap_or_default()
    }

    /// A group's points, or else those of its members together.
    fn worth(&self, group: &Group) -> f64 {
        let of_members = || self.weights(group).iter().sum();
        self.stated(group).points.unwrap_or_else(of_members)
    }

    /// What each member is worth. A case is worth 1.
    fn weights(&self, group: &Group) -> Vec<f64> {
        let weight = |member: &Member| match member {
            Member::Case(_) => 1.0,
            Member::Group(inner) => self.worth(inner),
        };
        group.members.iter().map(weight).collect()
    }

    /// The top-level `award` is for the whole problem if no group is described. Otherwise it is
    /// for each group that has points or no subgroups.
    fn award(&self, group: &Group) -> Option<Award> {
        let stated = self.stated(group);
        let inherits = match self.groups.is_empty() {
            true => group.name.is_empty(),
            false => stated.points.is_some() || group.children().next().is_none(),
        };
        stated.award.or(self.award.filter(|_| inherits))
    }

    /// Makes `points` the group's maximum, and divides them among its members by their worth.
    fn share_out(&self, group: &mut Group, points: f64, cases: &mut [Case]) {
        group.max_score = Some(points);
        if self.award(group) == Some(Award::AllOrNothing) {
            (group.aggregation, group.stop_at_failure) = (Aggregation::AllOrNothing, true);
        }
        let weights = self.weights(group);
        let total: f64 = weights.iter().sum();
        let count = weights.len() as f64;
        for (member, weight) in group.members.iter_mut().zip(weights) {
            let max = match total > 0.0 {
                true => points * weight / total,
                false => points / count,
            };
            match member {
                Member::Case(index) => cases[*index].score = CaseScore::UpTo { max },
                Member::Group(inner) => self.share_out(inner, max, cases),
            }
        }
    }
}
