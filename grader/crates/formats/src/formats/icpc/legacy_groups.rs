//! Groups by the legacy rules, as problemtools applies them: every folder is one, with a grader.

use salto_model::{Aggregation, CaseScore, Group, Member, VerdictRule, WarningKind};

use super::cases::Cases;
use super::data::{Folder, Inherited, Item, join};
use super::metadata::Metadata;
use crate::error::Result;
use crate::yaml::Node;
use crate::yaml::choices;
use salto_model::Verdict::{Mle, Ole, Pe, Rte, Tle, Wa};

const KEYS: [&str; 6] = [
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
];

/// Whether a package in a draft version scores in the legacy way.
pub(super) fn are_used(folder: &Folder, metadata: &Metadata) -> Result<bool> {
    let own = folder
        .group_file()
        .map_or(Ok(None), |name| folder.yaml(name, &metadata.constants))?;
    let mut used = own.is_some_and(|own| KEYS.iter().any(|key| own.get(key).is_some()));
    for inner in folder.folders.values() {
        used = used || are_used(inner, metadata)?;
    }
    Ok(used)
}

pub(super) fn root(data: &Folder, cases: &mut Cases) -> Result<Group> {
    let mut root = group(data, "", &Inherited::default(), cases)?;
    let needs_all = matches!(root.aggregation, Aggregation::AllOrNothing)
        && matches!(
            root.verdict,
            VerdictRule::FirstFailure | VerdictRule::Worst(_)
        );
    if !cases.metadata.scoring && !needs_all {
        // Its own rule gives the verdict, and the score follows from that alone.
        root.name = "data".into();
        root = Group::new(
            "",
            vec![Member::Group(root)],
            Aggregation::AllOrNothing,
            Some(100.0),
        );
    }
    root.zero_unless_accepted = true;
    Ok(root)
}

fn group(folder: &Folder, name: &str, inherited: &Inherited, cases: &mut Cases) -> Result<Group> {
    let settings = inherited.with(cases.settings(folder, &KEYS)?.as_ref());
    let number = |key, default| settings.get(&[key]).map_or(Ok(default), Node::number);
    let rejected = number("reject_score", 0.0)?;
    let accepted = number("accept_score", 1.0)?;
    let score = match (
        cases.metadata.checker_scores,
        cases.metadata.checker_may_score,
    ) {
        (true, _) => CaseScore::FromChecker { rejected },
        (false, true) => CaseScore::Offered { accepted, rejected },
        (false, false) => CaseScore::Fixed { accepted, rejected },
    };
    let items = match name {
        "" => cases
            .judged(folder)
            .into_iter()
            .map(|(name, inner)| (name, Item::Folder(inner)))
            .collect(),
        _ => folder.items(),
    };
    let mut group = Group::new(name, Vec::new(), Aggregation::Sum, None);
    for (stem, item) in items {
        match item {
            Item::Case => group
                .members
                .push(cases.add(folder, name, stem, &settings, score)?),
            Item::Folder(inner) if inner.has_cases() => {
                group.members.push(Member::Group(self::group(
                    inner,
                    &join(name, stem),
                    &settings,
                    cases,
                )?));
            }
            Item::Folder(inner) => cases.package.warn(&inner.path, WarningKind::EmptyGroup),
        }
    }
    group.stop_at_failure =
        choices(settings.get(&["on_reject"]), &["break", "continue"])? != ["continue"];
    let flags = settings.flags(&["grader_flags"]);
    let grading = settings.get(&["grading"]);
    if let Some(node) = grading
        && choices(grading, &["default", "custom"])? == ["custom"]
    {
        let mut graders = super::tools(
            cases.package,
            cases.metadata,
            &cases.package.root.join("graders"),
        )?;
        let (Some(program), None) = (graders.pop(), graders.pop()) else {
            return Err(node.error("`grading: custom` needs exactly one program in graders/"));
        };
        group.aggregation = Aggregation::Grader {
            program,
            args: flags.map_or(Ok(Vec::new()), Node::words)?,
        };
    } else {
        default_grader(&mut group, flags, cases)?;
    }

    if cases.metadata.scoring {
        let stated = settings.get(&["range"]).map_or(Ok(None), top_of_range)?;
        let bounds = best_score(&group, score).into_iter().chain(stated);
        group.max_score = bounds
            .reduce(f64::min)
            .filter(|_| !cases.metadata.lower_is_better);
    } else if !matches!(group.aggregation, Aggregation::Grader { .. }) {
        group.aggregation = Aggregation::AllOrNothing;
        group.max_score = Some(if matches!(name, "" | "secret") {
            100.0
        } else {
            0.0
        });
    }
    Ok(group)
}

fn default_grader(group: &mut Group, flags: Option<&Node>, cases: &Cases) -> Result<()> {
    let worst = VerdictRule::Worst(vec![Rte, Mle, Tle, Ole, Wa, Pe]);
    group.verdict = worst.clone();
    let Some(flags) = flags else { return Ok(()) };
    let mut any = false;
    for flag in flags.words()? {
        match flag.as_str() {
            "worst_error" | "no_errors" => group.verdict = worst.clone(),
            "first_error" => group.verdict = VerdictRule::FirstFailure,
            "always_accept" => group.verdict = VerdictRule::AlwaysAccept,
            "sum" => group.aggregation = Aggregation::Sum,
            "avg" => group.aggregation = Aggregation::Average,
            "min" => group.aggregation = Aggregation::Min,
            "max" => group.aggregation = Aggregation::Max,
            "accept_if_any_accepted" => any = true,
            "ignore_sample" => {
                for member in &mut group.members {
                    if let Member::Group(inner) = member {
                        inner.counted = inner.name != "sample";
                    }
                }
            }
            _ => cases
                .package
                .skip(flags, format!("the default grader has no flag `{flag}`")),
        }
    }
    if any {
        group.verdict = VerdictRule::AnyAccepted(Box::new(group.verdict.clone()));
    }
    Ok(())
}

fn top_of_range(node: &Node) -> Result<Option<f64>> {
    let ends: Vec<_> = node
        .words()?
        .iter()
        .map(|word| word.parse::<f64>().ok())
        .collect();
    match ends[..] {
        [Some(low), Some(high)] if low <= high => Ok(Some(high).filter(|high| high.is_finite())),
        _ => Err(node.expected("two numbers, the lower first")),
    }
}

/// What the group scores when all is accepted, if the settings alone decide that.
fn best_score(group: &Group, of_a_case: CaseScore) -> Option<f64> {
    let best = |member: &Member| match (member, of_a_case) {
        (Member::Group(inner), _) => inner.counted.then_some(inner.max_score),
        (Member::Case(_), CaseScore::Fixed { accepted, rejected }) => {
            Some(Some(accepted.max(rejected)))
        }
        (Member::Case(_), _) => Some(None),
    };
    let scores: Vec<f64> = group
        .members
        .iter()
        .filter_map(best)
        .collect::<Option<_>>()?;
    let (count, sum) = (
        scores.len() as f64,
        scores.iter().fold(0.0, |sum, score| sum + score),
    );
    match group.aggregation {
        Aggregation::Sum => Some(sum),
        Aggregation::Average => (count > 0.0).then_some(sum / count),
        Aggregation::Min => scores.into_iter().reduce(f64::min),
        Aggregation::Max => scores.into_iter().reduce(f64::max),
        Aggregation::AllOrNothing | Aggregation::Deductions { .. } | Aggregation::Grader { .. } => {
            None
        }
    }
}
