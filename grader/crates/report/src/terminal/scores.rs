//! The tables of one judgement: its cases, its unit tests and checks, and its groups.

use salto_model::{CaseResult, Verdict};

use super::{WARNING, one_line, paint, table, verdict};
use crate::reveal::View;
use crate::scoring::{Points, is_partial};
use crate::words::first_chars;
use crate::{duration, points};

const LONGEST_MESSAGE: usize = 100;

fn case_verdict(view: &View, case: &CaseResult) -> String {
    match is_partial(view.suite, case) {
        true => paint(WARNING, "partial"),
        false => verdict(case.verdict),
    }
}

/// A row for each case that ran.
pub(super) fn cases(view: &View) -> String {
    let row = |case: &CaseResult| {
        vec![
            one_line(&view.case_name(case.index)),
            case_verdict(view, case),
            duration(case.cpu),
            case.memory.to_string(),
        ]
    };
    let rows = view.judgement.cases.iter().map(row);
    table(&["case", "verdict", "time", "memory"], rows, 2) + "\n"
}

/// A row for each unit test and each check, with its points and the start of its message.
pub(super) fn tests(view: &View) -> String {
    let row = |result: &CaseResult| {
        let case = view.case(result.index).filter(|case| !case.has_input())?;
        let cause = view.cause(result).unwrap_or_default();
        let message = cause.split_whitespace().collect::<Vec<_>>().join(" ");
        Some(vec![
            one_line(&view.case_name(result.index)),
            case_verdict(view, result),
            points(Some(result.score), case.score.maximum()),
            one_line(&first_chars(&message, LONGEST_MESSAGE)),
        ])
    };
    let rows: Vec<_> = view.judgement.cases.iter().filter_map(row).collect();
    match rows.is_empty() {
        true => String::new(),
        false => table(&["test", "verdict", "points", ""], rows, usize::MAX) + "\n",
    }
}

/// A row for each group, and one for the cases outside them.
pub(super) fn groups(view: &View) -> String {
    let (suite, judgement) = (view.suite, view.judgement);
    let mut rows = Vec::new();
    let mut add = |name: &str, outcome: String, score: String, cases: &[usize]| {
        let [passed, time, memory] = figures(view, cases);
        rows.push(vec![one_line(name), outcome, passed, score, time, memory]);
    };
    for group in judgement.listed_groups() {
        let outcome = match view.needed_group_name(group).or(group.skipped_for.clone()) {
            Some(needed) => format!("needs {}", one_line(&needed)),
            None => verdict(group.verdict),
        };
        let score = match (group.max_score).map_or(group.score != Some(0.0), |max| max > 0.0) {
            true => points(group.score, group.max_score),
            false => String::new(),
        };
        add(&view.group_name(group), outcome, score, &group.cases);
    }
    if judgement.listed_groups().next().is_none() {
        let (outcome, cases) = (verdict(judgement.verdict), suite.root.cases());
        add(
            "all cases",
            outcome,
            points(judgement.score, judgement.max_score),
            &cases,
        );
    } else if let Some(Points { earned, maximum }) = Points::of_ungrouped(suite, judgement) {
        let cases: Vec<_> = suite.root.own_cases().collect();
        let mut verdicts = judgement.cases_among(&cases).map(|case| case.verdict);
        let outcome = verdict(
            verdicts
                .find(|own| *own != Verdict::Ac)
                .unwrap_or(Verdict::Ac),
        );
        add(
            "other cases",
            outcome,
            points(Some(earned), Some(maximum)),
            &cases,
        );
    }
    let header = ["group", "verdict", "passed", "score", "time", "memory"];
    table(&header, rows, 3)
}

/// How many of the cases at `indices` passed, and the most time and memory that one took.
fn figures(view: &View, indices: &[usize]) -> [String; 3] {
    let ran = || view.judgement.cases_among(indices);
    let passed = ran().filter(|case| case.verdict == Verdict::Ac).count();
    let mut passed = format!("{passed}/{}", indices.len());
    let partial = ran().filter(|case| is_partial(view.suite, case)).count();
    for (count, what) in [
        (partial, "partial"),
        (indices.len() - ran().count(), "not run"),
    ] {
        if count > 0 {
            passed += &format!(" ({count} {what})");
        }
    }
    let time = ran().map(|case| case.cpu).max().map(duration);
    let memory = ran()
        .map(|case| case.memory)
        .max()
        .map(|own| own.to_string());
    [passed, time.unwrap_or_default(), memory.unwrap_or_default()]
}
