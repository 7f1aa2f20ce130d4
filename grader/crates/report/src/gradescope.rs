//! Gradescope's `results.json`. Students read it, and all of it is declared plain text.

use std::fmt::Write;

use salto_model::class::out_of;
use salto_model::{Judgement, Suite, Verdict};
use serde::Serialize;

use crate::disclosure::{Disclosure, Failure, Group};
use crate::reveal::{Reader, View};
use crate::{Reveal, visible};

#[derive(Serialize)]
struct Results {
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    stdout_visibility: &'static str,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    output: String,
}

/// The file for one judgement, with a test per group.
pub fn results(suite: &Suite, judgement: &Judgement, reveal: Reveal) -> String {
    let Some(score) = judgement.score else {
        return not_graded();
    };
    let view = View::new(Reader::Student(reveal), suite, judgement);
    let disclosure = Disclosure::new(&view);
    let (points, verdict) = (
        out_of(score, judgement.max_score),
        judgement.verdict_in_words(),
    );
    let mut parts = vec![format!("Your program gets {points} points: {verdict}.")];
    parts.extend(view.notes().iter().map(|note| format!("Note: {note}")));
    parts.extend((judgement.verdict == Verdict::Ce).then(|| judgement.compiler_log.clone()));
    parts.extend(disclosure.failures.iter().map(failure));
    file(
        Some(score),
        &parts.join("\n\n"),
        disclosure.groups.iter().map(test).collect(),
    )
}

/// The file for a fault of the grader. It has no score and no tests, so Gradescope has nothing to
/// record as a mark.
pub fn not_graded() -> String {
    file(
        None,
        "Not graded: the grader failed. That says nothing about your program; please tell your teacher.",
        Vec::new(),
    )
}

/// The file for an upload with no clear program, which the student can mend and hand in again.
pub fn no_program(why: &str) -> String {
    file(Some(0.0), why, Vec::new())
}

fn file(score: Option<f64>, output: &str, tests: Vec<Test>) -> String {
    let results = Results {
        score,
        output: visible(output),
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        stdout_visibility: "hidden",
        tests,
    };
    serde_json::to_string_pretty(&results).expect("plain data can be written as JSON") + "\n"
}

fn test(group: &Group) -> Test {
    let passed = group.cases.iter().filter(|case| case.has_passed()).count();
    let mut output = match group.skipped {
        true => "Skipped, because a group that it needs failed.".to_owned(),
        false => format!("{passed} of {} cases passed.", group.cases.len()),
    };
    if !group.explanation.is_empty() {
        let _ = write!(output, " {}", group.explanation);
    }
    for case in &group.cases {
        if case.has_failed() || case.is_partial {
            let _ = write!(output, "\n{}: {}", case.name, case.outcome());
        }
    }
    let has_partial = group.cases.iter().any(|case| case.is_partial);
    Test {
        name: group.name.clone(),
        status: match group.verdict {
            Verdict::Ac if !has_partial => "passed",
            _ => "failed",
        },
        score: group.points.map(|points| points.earned),
        max_score: group.points.map(|points| points.maximum),
        output,
    }
}

fn failure(failure: &Failure) -> String {
    let mut lines = vec![format!("{}: {}", failure.name, failure.verdict.words())];
    lines.extend(failure.remarks.iter().cloned());
    if let Some(data) = &failure.data {
        let mut add = |heading: &str, text: &str| {
            lines.push(format!("{heading}:\n{}", text.trim_end()));
        };
        if let Some(command) = &data.command {
            add("Command", command);
        }
        if !data.input.is_empty() {
            add(if data.is_call { "Call" } else { "Input" }, &data.input);
        }
        for (heading, text) in &data.given {
            add(heading, text);
        }
        if let Some(difference) = data.difference {
            for (title, excerpt) in [
                ("Expected", &difference.expected),
                ("Your output", &difference.actual),
            ] {
                let heading = format!("{title}, from line {}", excerpt.first_line.max(1));
                add(&heading, &excerpt.lines.concat());
            }
        }
        for (subject, text) in &data.expected {
            add(&format!("Expected of {subject}"), text);
        }
        if !data.stderr.is_empty() {
            add("Standard error", &data.stderr);
        }
    }
    lines.join("\n")
}
