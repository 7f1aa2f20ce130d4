//! Gradescope's `results.json`. Students read it, and all of it is declared plain text.

use std::fmt::Write;

use salto_model::{Excerpt, Judgement, Suite, Verdict};
use serde::Serialize;

use crate::disclosure::{Disclosure, Failure, Group};
use crate::mark;
use crate::reveal::Reader;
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
    let disclosure = Disclosure::new(suite, judgement, Reader::Student(reveal));
    let out_of = judgement
        .max_score
        .map(|max| format!(" of {}", mark(max)))
        .unwrap_or_default();
    let mut parts = vec![format!(
        "Your program gets {}{out_of} points: {}.",
        mark(score),
        judgement.verdict.words()
    )];
    parts.extend(
        Reader::Student(reveal)
            .notes(judgement)
            .map(|note| format!("Note: {note}")),
    );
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

/// The file for an upload in no known language, which the student can mend and hand in again.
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
    let passed = group
        .cases
        .iter()
        .filter(|case| case.verdict == Some(Verdict::Ac))
        .count();
    let mut output = match group.skipped {
        true => "Skipped, because a group that it needs failed.".to_owned(),
        false => format!("{passed} of {} cases passed.", group.cases.len()),
    };
    if !group.explanation.is_empty() {
        let _ = write!(output, " {}", group.explanation);
    }
    for case in &group.cases {
        if let Some(verdict) = case.verdict.filter(|verdict| *verdict != Verdict::Ac) {
            let _ = write!(output, "\n{}: {}", case.name, verdict.words());
        }
    }
    Test {
        name: group.name.clone(),
        status: if group.verdict == Verdict::Ac {
            "passed"
        } else {
            "failed"
        },
        score: group.points.map(|(score, _)| score),
        max_score: group.points.map(|(_, max)| max),
        output,
    }
}

fn failure(failure: &Failure) -> String {
    let mut lines = vec![format!("{}: {}", failure.name, failure.verdict.words())];
    lines.extend(failure.remarks.iter().cloned());
    if let Some(data) = &failure.data {
        let excerpt = |title, excerpt: &Excerpt| {
            format!(
                "{title}, from line {}:\n{}",
                excerpt.first_line.max(1),
                excerpt.lines.concat().trim_end()
            )
        };
        lines.extend(
            data.command
                .iter()
                .map(|command| format!("Command:\n{command}")),
        );
        lines.push(format!("Input:\n{}", data.input.trim_end()));
        if let Some(difference) = data.difference {
            lines.extend([
                excerpt("Expected", &difference.expected),
                excerpt("Your output", &difference.actual),
            ]);
        }
        lines.extend(
            (!data.stderr.is_empty())
                .then(|| format!("Standard error:\n{}", data.stderr.trim_end())),
        );
    }
    lines.join("\n")
}
