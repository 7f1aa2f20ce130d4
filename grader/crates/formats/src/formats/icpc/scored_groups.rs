//! Groups by the rules of `2025-09`: `max_score`, `score_aggregation` and `require_pass`.

use salto_model::{Aggregation, CaseScore, Group, Member, WarningKind};

use super::cases::Cases;
use super::data::{Folder, Inherited, Item, join};
use crate::error::{Error, Result};
use crate::yaml::Node;
use crate::yaml::choices;

/// `scoring` is the drafts' map of the first three.
const KEYS: [&str; 5] = [
    "max_score",
    "score_aggregation",
    "require_pass",
    "scoring",
    "static_validation_score",
];
const PASS_OR_FAIL: CaseScore = CaseScore::Fixed {
    accepted: 1.0,
    rejected: 0.0,
};

pub(super) fn root(data: &Folder, cases: &mut Cases) -> Result<Group> {
    let top = Inherited::default().with(cases.settings(data, &[])?.as_ref());
    let scoring = cases.metadata.scoring;
    let mut builder = Builder {
        cases,
        earlier: Vec::new(),
    };
    let (mut members, mut max) = (Vec::new(), Some(100.0));
    for (name, folder) in builder
        .cases
        .judged(data)
        .into_iter()
        .filter(|(_, folder)| folder.has_cases())
    {
        let group = builder.group(folder, name, &top, true)?;
        if name == "secret" {
            max = group.max_score;
        }
        members.push(Member::Group(group));
    }
    // The samples add nothing to the sum, but they do count towards the verdict.
    Ok(Group::new(
        "",
        members,
        if scoring {
            Aggregation::Sum
        } else {
            Aggregation::AllOrNothing
        },
        max,
    ))
}

struct Builder<'b, 'a> {
    cases: &'b mut Cases<'a>,
    /// The groups that `require_pass` may name.
    earlier: Vec<String>,
}

impl Builder<'_, '_> {
    fn group(
        &mut self,
        folder: &Folder,
        name: &str,
        inherited: &Inherited,
        must_be_bounded: bool,
    ) -> Result<Group> {
        let own = self.cases.settings(folder, &KEYS)?;
        let key = |current: &str, draft: &str| {
            let own = own.as_ref()?;
            own.get(current).or_else(|| own.get("scoring")?.get(draft))
        };
        let (max, aggregation) = (
            key("max_score", "score"),
            key("score_aggregation", "aggregation"),
        );
        let requires = key("require_pass", "require_pass");
        if let Some(node) = key("static_validation_score", "") {
            return Err(node.unsupported("static validation (`static_validation_score`)"));
        }
        let is_secret = name == "secret";
        let is_scored = self.cases.metadata.scoring && name.starts_with("secret");
        let mut group = Group::new(
            name,
            Vec::new(),
            Aggregation::AllOrNothing,
            Some(if is_secret { 100.0 } else { 0.0 }),
        );
        if is_scored {
            let aggregation = match choices(aggregation, &["pass-fail", "sum", "min"])?
                .first()
                .map(String::as_str)
            {
                Some("min") => Aggregation::Min,
                Some("sum") => Aggregation::Sum,
                None if is_secret => Aggregation::Sum,
                _ => Aggregation::AllOrNothing,
            };
            let max = max.map_or(Ok(is_secret.then_some(100.0)), max_score)?;
            group = Group::new(name, Vec::new(), aggregation, max);
            if max.is_none() && ((must_be_bounded && !is_secret) || group.stop_at_failure) {
                let file = folder.path.join(folder.group_file().unwrap_or_default());
                return Err(Error::invalid(
                    &file,
                    "this group needs a number for `max_score`",
                ));
            }
            group.requires = requires.map_or(Ok(Vec::new()), |node| self.requirements(node))?;
        } else if let Some(node) = max.or(aggregation).or(requires) {
            let reason = if self.cases.metadata.scoring {
                "samples score nothing"
            } else {
                "problem.yaml does not say `type: scoring`"
            };
            self.cases.package.skip(node, reason);
        }
        self.fill(&mut group, folder, name, &inherited.with(own.as_ref()))?;
        // Until the plan has been written, what is stored may still be grouped in an older way.
        if is_scored && !self.cases.package.options.allow_missing_data {
            self.divide_points(&mut group, folder)?;
        }
        self.earlier.push(name.into());
        Ok(group)
    }

    /// Adds what is in `folder`. A folder without settings is no group, and only sorts its cases.
    fn fill(
        &mut self,
        group: &mut Group,
        folder: &Folder,
        name: &str,
        inherited: &Inherited,
    ) -> Result<()> {
        let is_sample = name.starts_with("sample");
        for (stem, item) in folder.items() {
            let inner_name = join(name, stem);
            match item {
                Item::Case => {
                    let score = if is_sample {
                        CaseScore::Unscored
                    } else {
                        PASS_OR_FAIL
                    };
                    group
                        .members
                        .push(self.cases.add(folder, name, stem, inherited, score)?);
                }
                Item::Folder(inner) if inner.group_file().is_none() => {
                    self.cases.settings(inner, &[])?;
                    self.fill(group, inner, &inner_name, inherited)?;
                }
                Item::Folder(inner) if inner.has_cases() => {
                    let inner =
                        self.group(inner, &inner_name, inherited, group.max_score.is_some())?;
                    group.members.push(Member::Group(inner));
                }
                Item::Folder(inner) if self.cases.metadata.scoring && !is_sample => {
                    return Err(Error::invalid(
                        &inner.path,
                        "this group has no tests; add some, or remove it",
                    ));
                }
                Item::Folder(inner) => self
                    .cases
                    .package
                    .warn(&inner.path, WarningKind::EmptyGroup),
            }
        }
        Ok(())
    }

    /// Gives each case its part of the group's score, or checks that the groups within add up.
    fn divide_points(&mut self, group: &mut Group, folder: &Folder) -> Result<()> {
        let (count, groups) = (group.members.len(), group.children().count());
        if groups == 0 {
            let score = match (&group.aggregation, group.max_score) {
                (Aggregation::AllOrNothing, _) => PASS_OR_FAIL,
                (_, None) => CaseScore::FromChecker { rejected: 0.0 },
                (Aggregation::Sum, Some(max)) => CaseScore::UpTo {
                    max: max / count as f64,
                },
                (_, Some(max)) => CaseScore::UpTo { max },
            };
            group.stop_at_failure |= matches!(group.aggregation, Aggregation::Min);
            group
                .cases()
                .into_iter()
                .for_each(|index| self.cases.all[index].score = score);
            return Ok(());
        }
        if groups < count {
            let cause = "holds both groups and cases outside any group; a group is a folder with a \
                 test_group.yaml";
            return Err(Error::invalid(&folder.path, cause));
        }
        let total: f64 = group.children().filter_map(|inner| inner.max_score).sum();
        if let (Aggregation::Sum, Some(max)) = (&group.aggregation, group.max_score) {
            let mismatch =
                format!("its groups are worth {total} together, but its `max_score` is {max}");
            if total > max + 1e-9 {
                return Err(Error::invalid(&folder.path, mismatch));
            } else if total < max - 1e-9 {
                self.cases.package.irregular(&folder.path, mismatch);
            }
        }
        Ok(())
    }

    fn requirements(&self, node: &Node) -> Result<Vec<String>> {
        let mut groups = Vec::new();
        for name in node.words()? {
            let full = format!("secret/{name}");
            match self
                .earlier
                .iter()
                .find(|earlier| **earlier == name || **earlier == full)
            {
                Some(group) => groups.push(group.clone()),
                None if name == "sample" => {}
                None => {
                    return Err(node.error(format!(
                        "`{name}` is not a group that comes before this one"
                    )));
                }
            }
        }
        Ok(groups)
    }
}

fn max_score(node: &Node) -> Result<Option<f64>> {
    match node.number() {
        Ok(max) if max >= 0.0 => Ok(Some(max)),
        _ if node.text().is_ok_and(|text| text == "unbounded") => Ok(None),
        _ => Err(node.expected("a score of 0 or more, or `unbounded`")),
    }
}
