//! What `verify` found in one package.

use salto_model::{Check, CheckStatus, Judgement, Part, Verdict, Verification, count};

use super::{BAD, DIM, FAULT, GOOD, WARNING, bold, dim, one_line, paint, table, verdict};
use crate::{duration, mark, visible};

/// Checks of one part and status that are listed before the rest are counted.
const LISTED: usize = 12;

pub(crate) fn part_name(part: Part) -> &'static str {
    match part {
        Part::Package => "package",
        Part::Inputs => "inputs",
        Part::Plan => "plan",
        Part::Checker => "checker",
        Part::Answers => "answers",
        Part::Examples => "examples",
        Part::TimeLimit => "time limit",
    }
}

fn label(status: CheckStatus) -> String {
    let (style, word) = match status {
        CheckStatus::Passed => (GOOD, "ok"),
        CheckStatus::Skipped => (DIM, "skipped"),
        CheckStatus::Warning => (WARNING, "warning"),
        CheckStatus::Failed => (BAD, "FAILED"),
        CheckStatus::Fault => (FAULT, "JE"),
    };
    paint(style, format!("{word:7}"))
}

/// A table of the examples by groups, then the checks. Unless `verbose`, long lists are cut.
pub fn verification(found: &Verification, verbose: bool) -> String {
    let suite = &found.suite;
    let limits = format!(
        "({}; limits {}, {})",
        count(suite.cases.len(), "case"),
        duration(suite.base_time_limit()),
        suite.limits.memory
    );
    let mut text = format!("{}  {}\n", bold(one_line(&suite.name)), dim(limits));
    if !found.examples.is_empty() {
        text += &(examples(found) + "\n");
    }
    let mut checks: Vec<_> = found.checks.iter().collect();
    checks.sort_by_key(|check| (check.part, check.status));
    for alike in checks.chunk_by(|a, b| (a.part, a.status) == (b.part, b.status)) {
        let (part, status) = (alike[0].part, alike[0].status);
        let line = |message: String| {
            format!(
                "  {} {}: {}\n",
                label(status),
                part_name(part),
                message.replace('\n', "\n            ")
            )
        };
        if (part, status) == (Part::Examples, CheckStatus::Passed) {
            text += &line(format!("{} as declared", count(alike.len(), "submission")));
            continue;
        }
        let listed = if verbose || part == Part::Examples {
            alike.len()
        } else {
            alike.len().min(LISTED)
        };
        text.extend(
            alike[..listed]
                .iter()
                .map(|check| line(subject_and_message(check))),
        );
        if listed < alike.len() {
            text += &line(format!(
                "and {} more; --verbose lists them",
                alike.len() - listed
            ));
        }
    }
    let with = |status| {
        found
            .checks
            .iter()
            .filter(|check| check.status == status)
            .count()
    };
    let (style, outcome) = match found.status() {
        CheckStatus::Fault => (FAULT, "could not be verified".to_owned()),
        CheckStatus::Failed => (
            BAD,
            format!("fails {}", count(with(CheckStatus::Failed), "check")),
        ),
        CheckStatus::Warning => (
            GOOD,
            format!(
                "is verified, with {}",
                count(with(CheckStatus::Warning), "warning")
            ),
        ),
        CheckStatus::Passed | CheckStatus::Skipped => (GOOD, "is verified".to_owned()),
    };
    text + &format!(
        "{}\n",
        paint(style.bold(), format!("{} {outcome}", one_line(&suite.name)))
    )
}

fn subject_and_message(check: &Check) -> String {
    match check.subject.as_str() {
        "" => visible(&check.message),
        subject => format!("{}: {}", bold(one_line(subject)), visible(&check.message)),
    }
}

fn examples(found: &Verification) -> String {
    let mut groups: Vec<&str> = Vec::new();
    for group in found.examples.iter().flat_map(Judgement::listed_groups) {
        if !groups.contains(&group.name.as_str()) {
            groups.push(&group.name);
        }
    }
    let titles: Vec<_> = groups
        .iter()
        .map(|name| one_line(name.strip_prefix("secret/").unwrap_or(name)))
        .collect();
    let header: Vec<_> = ["", "submission"]
        .into_iter()
        .chain(titles.iter().map(String::as_str))
        .chain(["verdict", "score", "time"])
        .collect();
    let row =
        |judgement: &Judgement| {
            let check = found.checks.iter().find(|check| {
                check.part == Part::Examples && check.subject == judgement.submission
            });
            let mut row = vec![
                check.map(|check| label(check.status)).unwrap_or_default(),
                one_line(&judgement.submission),
            ];
            let of_group = |name: &&str| {
                judgement
                    .groups
                    .iter()
                    .find(|group| group.name == *name && judgement.verdict != Verdict::Ce)
            };
            row.extend(groups.iter().map(|name| {
                of_group(name).map_or_else(|| dim("-"), |group| verdict(group.verdict))
            }));
            let time = judgement
                .cases
                .iter()
                .map(|case| case.cpu)
                .max()
                .map(duration);
            row.extend([
                verdict(judgement.verdict),
                judgement.score.map(mark).unwrap_or_default(),
                time.unwrap_or_default(),
            ]);
            row
        };
    table(&header, found.examples.iter().map(row), header.len() - 2)
}
