//! Sorts cases into groups, and works out what each group and case is worth.

use std::collections::{BTreeMap, BTreeSet};

use salto_model::{Aggregation, Case, CaseScore, Group, Member, Suite, suggest};

use crate::error::{Error, Result};
use crate::package::{MAX_DEPTH, Package};
use crate::settings::{self, Award};
use crate::yaml::scalars;

/// The maximum where no points are stated.
pub(crate) const USUAL_MAXIMUM: f64 = 100.0;
const GROUP_KEYS: [&str; 3] = ["max_score", "score_aggregation", "args"];

/// What `salto.yaml`, or else the folder's `test_group.yaml`, says of a group.
#[derive(Clone, Copy, Default)]
struct Stated {
    points: Option<f64>,
    award: Option<Award>,
}

/// The group of extra cases that have none to themselves.
const EXTRA_GROUP: &str = "extra credit";

/// A case, with what is stated of its score.
pub(crate) struct ScoredCase {
    pub case: Case,
    /// The name of its group, which is empty for the root and has `/` between levels.
    pub group: String,
    pub points: Option<f64>,
    /// It earns its points without raising the maximum.
    pub is_extra: bool,
}

impl ScoredCase {
    /// A case in the group that its name starts with.
    pub fn in_folder(case: Case) -> Self {
        let group = case.name.rsplit_once('/').unwrap_or_default().0.to_owned();
        Self {
            group,
            ..Self::ungrouped(case)
        }
    }

    /// A case in no group.
    pub fn ungrouped(case: Case) -> Self {
        Self {
            case,
            group: String::new(),
            points: None,
            is_extra: false,
        }
    }

    fn is_within(&self, group: &str) -> bool {
        let rest = self.group.strip_prefix(group);
        group.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// The suite of `entries`, which keep their order. It gives each case its points.
pub(crate) fn suite(package: &Package, mut entries: Vec<ScoredCase>) -> Result<Suite> {
    crate::checks::add(package, &mut entries)?;
    let refuse = |cause: &str| Error::invalid(&package.root.join(settings::FILE), cause);
    if entries
        .iter()
        .any(|entry| entry.group.matches('/').count() > MAX_DEPTH)
    {
        return Err(refuse(&format!(
            "groups are nested more than {MAX_DEPTH} deep"
        )));
    }
    if !entries.is_empty() && entries.iter().all(|entry| entry.is_extra) {
        return Err(refuse("every case is `extra`, so there is nothing to pass"));
    }
    let scoring = Scoring {
        groups: stated(package, &mut entries)?,
        award: package.settings.award.as_ref().map(|award| award.value),
        points: entries.iter().map(|entry| entry.points).collect(),
    };
    set_extras_apart(&mut entries);
    let mut root = group("", &entries, (0..entries.len()).collect());
    let has_points = scoring.groups.values().any(|group| group.points.is_some())
        || scoring.points.iter().any(Option::is_some);
    let maximum = match has_points {
        true => scoring.worth(&root),
        false => USUAL_MAXIMUM,
    };
    let mut cases: Vec<_> = entries.into_iter().map(|entry| entry.case).collect();
    scoring.divide_points(&mut root, maximum, &mut cases);
    if loses_extra_points(&root) {
        return Err(refuse(
            "an `extra` case can earn nothing where `award` is all-or-nothing; give that \
             `award` to the other cases' groups",
        ));
    }
    Ok(Suite::new(&package.name, cases, root))
}

/// Moves the extra cases that share a group with ordinary ones to a group of their own.
fn set_extras_apart(entries: &mut [ScoredCase]) {
    for index in 0..entries.len() {
        let entry = &entries[index];
        if entry.is_extra
            && entries
                .iter()
                .any(|other| !other.is_extra && other.is_within(&entry.group))
        {
            entries[index].group = EXTRA_GROUP.into();
        }
    }
}

fn loses_extra_points(group: &Group) -> bool {
    fn holds_extra(group: &Group) -> bool {
        group
            .children()
            .any(|inner| inner.is_extra || holds_extra(inner))
    }
    match group.aggregation {
        Aggregation::AllOrNothing => holds_extra(group),
        _ => group.children().any(loses_extra_points),
    }
}

/// What is stated, by group name. Cases also inherit the `args` of a `test_group.yaml` here.
fn stated(package: &Package, entries: &mut [ScoredCase]) -> Result<BTreeMap<String, Stated>> {
    let mut folders = BTreeSet::new();
    for ScoredCase { group, .. } in entries.iter().filter(|entry| !entry.group.is_empty()) {
        let ends = group
            .match_indices('/')
            .map(|(at, _)| at)
            .chain([group.len()]);
        folders.extend(ends.map(|end| group[..end].to_owned()));
    }
    let mut groups = BTreeMap::<String, Stated>::new();
    // Inner folders come first, so that their `args` win.
    for name in folders.iter().rev().map(String::as_str).chain([""]) {
        let yaml = package.yaml(&package.root.join(name).join("test_group.yaml"))?;
        package.warn_of_unknown_keys(&yaml, &GROUP_KEYS)?;
        let args = yaml.words_of("args")?;
        if !args.is_empty() {
            for entry in entries
                .iter_mut()
                .filter(|entry| entry.case.args.is_empty())
            {
                if entry.is_within(name) && !entry.case.has_public_name {
                    entry.case.args.clone_from(&args);
                }
            }
        }
        let points = yaml.read_of("max_score", scalars::points)?;
        let rule = yaml.choices_of("score_aggregation", &["sum", "pass-fail", "min"])?;
        let award = rule.first().map(|rule| match rule.as_str() {
            "sum" => Award::PerCase,
            _ => Award::AllOrNothing,
        });

        if points.is_some() || award.is_some() {
            groups.insert(name.into(), Stated { points, award });
        }
    }
    let has_spec = package.settings.has_spec();
    for (name, group) in package.settings.groups.iter().flatten() {
        // Leaving it out would lower the maximum unseen.
        if !(folders.contains(name.as_str()) || has_spec && package.options.allow_missing_data) {
            let advice = match Vec::from_iter(folders.iter().map(String::as_str)) {
                _ if has_spec => "`salto gen` writes them".into(),
                known if known.is_empty() => {
                    "a group is a subfolder of that name, or the `group` of listed cases".into()
                }
                known => suggest(name, &known),
            };
            let cause = format!("the group `{name}` has no tests; {advice}");
            return Err(settings::error_at(package, group, cause));
        }
        let stated = groups.entry(name.clone()).or_default();
        if let Some(own) = &group.value {
            stated.points = own.points.map(|points| points.0).or(stated.points);
            stated.award = own.award.or(stated.award);
        }
    }
    Ok(groups)
}

/// The group `name` of the entries at `indices`. A subgroup stands where its first case does.
fn group(name: &str, entries: &[ScoredCase], indices: Vec<usize>) -> Group {
    let is_extra = !name.is_empty() && indices.iter().all(|&index| entries[index].is_extra);
    let start = if name.is_empty() { 0 } else { name.len() + 1 };
    let (mut members, mut subgroups) = (Vec::new(), BTreeMap::<&str, Vec<usize>>::new());
    for index in indices {
        let own = &entries[index].group;
        match own.get(start..).filter(|rest| !rest.is_empty()) {
            Some(rest) => {
                let end = start + rest.find('/').unwrap_or(rest.len());
                subgroups.entry(&own[..end]).or_default().push(index);
            }
            None => members.push((index, Member::Case(index))),
        }
    }
    for (name, indices) in subgroups {
        let first = indices[0];
        let mut inner = group(name, entries, indices);
        inner.is_extra &= !is_extra;
        members.push((first, Member::Group(inner)));
    }
    members.sort_by_key(|(first, _)| *first);
    let members = members.into_iter().map(|(_, member)| member).collect();
    Group {
        is_extra,
        ..Group::new(name, members, Aggregation::Sum, None)
    }
}

struct Scoring {
    groups: BTreeMap<String, Stated>,
    /// The top-level `award`.
    award: Option<Award>,
    /// What each case states.
    points: Vec<Option<f64>>,
}

impl Scoring {
    fn stated(&self, group: &Group) -> Stated {
        self.groups.get(&group.name).copied().unwrap_or_default()
    }

    /// A group's points, or else those of its members together.
    fn worth(&self, group: &Group) -> f64 {
        let of_members = || required_total(group, &self.weights(group));
        self.stated(group).points.unwrap_or_else(of_members)
    }

    /// What each member is worth. A case is worth 1 unless it states its points.
    fn weights(&self, group: &Group) -> Vec<f64> {
        let weight = |member: &Member| match member {
            Member::Case(index) => self.points[*index].unwrap_or(1.0),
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
    fn divide_points(&self, group: &mut Group, points: f64, cases: &mut [Case]) {
        group.max_score = Some(points);
        if self.award(group) == Some(Award::AllOrNothing) {
            (group.aggregation, group.stop_at_failure) = (Aggregation::AllOrNothing, true);
        }
        let weights = self.weights(group);
        let total = required_total(group, &weights);
        let count = required_total(group, &vec![1.0; weights.len()]);
        for (member, weight) in group.members.iter_mut().zip(weights) {
            let max = match total > 0.0 {
                true => points * weight / total,
                false if is_extra(member) => weight,
                false => points / count,
            };
            match member {
                Member::Case(index) => cases[*index].score = CaseScore::UpTo { max },
                Member::Group(inner) => self.divide_points(inner, max, cases),
            }
        }
    }
}

fn is_extra(member: &Member) -> bool {
    matches!(member, Member::Group(inner) if inner.is_extra)
}

/// The sum of the `weights` of the group's members, without those of extra credit.
fn required_total(group: &Group, weights: &[f64]) -> f64 {
    let required = group
        .members
        .iter()
        .zip(weights)
        .filter(|(member, _)| !is_extra(member));
    required.map(|(_, weight)| weight).sum::<f64>() + 0.0
}
