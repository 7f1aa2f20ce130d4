//! One failure in full: its input, the cause, and the first difference.

use salto_model::{CaseResult, Cause, Counterexample, Detail, Difference, Unmet, count};

use super::{BAD, GOOD, WARNING, bold, dim, one_line, paint, quote};
use crate::counterexample::failed_call;
use crate::diff::{self, Side};
use crate::preview::Preview;
use crate::reveal::View;
use crate::words::first_chars;
use crate::{describe, describe_counterexample, invocation};

const STDERR_LINES: usize = 15;
/// How much is shown of an input that a search found.
const MOST_LINES: usize = 40;
const MOST_COLUMNS: usize = 160;

/// A failed case, with its data if the reader may see that.
pub(super) fn case(view: &View, result: &CaseResult) -> String {
    let mut text = String::new();
    let revealed = view
        .case(result.index)
        .filter(|_| view.sees_data(result.index));
    if let Some(case) = revealed {
        let command = invocation::command_line(case);
        text.extend(command.iter().map(|command| quote("command:", command)));
        let input = Preview::of_test_file(view.suite, &case.input).ok();
        match (input.and_then(Preview::whole), case.input.path()) {
            (Some(input), _) if input.is_empty() && (command.is_some() || !case.has_input()) => {}
            (Some(input), _) => text += &quote("input:", &input),
            (None, Some(path)) => {
                let path = one_line(&path.to_string_lossy());
                text += &format!("  input: too large to show; see {path}\n");
            }
            (None, None) => {}
        }
    }
    if let Some(detail) = &result.detail {
        text += &match revealed {
            Some(_) => revealed_detail(detail),
            None => line(view.cause(result)) + &hint(detail),
        };
    }
    let setters_hint = view.setters_hint(result.index);
    text.extend(setters_hint.map(|hint| quote("the setter's hint:", hint)));
    text
}

/// A failing input with the expected and the actual output of `who`.
pub(super) fn counterexample(counterexample: &Counterexample, who: &str) -> String {
    let Counterexample { input, answer, .. } = counterexample;
    let mut detail = counterexample
        .result
        .detail
        .as_deref()
        .cloned()
        .unwrap_or_default();
    let call = failed_call(counterexample);
    let heading = match call {
        Some(_) => format!("{who} fails on this call:"),
        None => describe_counterexample(counterexample, who),
    };
    let mut text = format!("\n  {}\n", bold(one_line(&heading)));
    // The sentence on a call has the call and the answer, unless they are too long for it.
    let is_in_call = |part: &str| call.as_ref().is_some_and(|call| call.contains(part.trim()));
    if !is_in_call(input) {
        text += &quote("input:", &clipped(input));
    }
    if !answer.is_empty() && !is_in_call(answer) {
        text += &quote("expected:", &clipped(answer));
    }
    if let Some(output) = detail
        .difference
        .as_ref()
        .and_then(|own| own.actual.whole())
    {
        text += &match output.is_empty() {
            true => quote("actual: nothing", ""),
            false => quote("actual:", &output),
        };
        detail.difference = None;
    }
    text + &revealed_detail(&detail)
}

/// The first lines of `text`, and the start of each.
pub(super) fn clipped(text: &str) -> String {
    let lines = text.lines().take(MOST_LINES);
    let lines = lines.map(|line| first_chars(line, MOST_COLUMNS) + "\n");
    let hidden = text.lines().count().saturating_sub(MOST_LINES);
    let more = (hidden > 0).then(|| format!("… and {}", count(hidden, "more line")));
    lines.chain(more).collect()
}

fn line(text: Option<String>) -> String {
    text.map_or_else(String::new, |text| format!("  {}\n", one_line(&text)))
}

fn hint(detail: &Detail) -> String {
    let line = |hint| format!("  {} {hint}\n", paint(WARNING, "hint:"));
    detail.hint.map_or_else(String::new, line)
}

/// Why a run failed on an input that is no secret.
fn revealed_detail(detail: &Detail) -> String {
    let mut text = match detail.cause.clone() {
        Some(cause @ Cause::Unmet(Unmet::Test(_) | Unmet::Check(_))) => {
            quote("why:", &describe(cause))
        }
        cause => line(cause.map(describe)),
    };
    if let Some(diagnosis) = &detail.diagnosis {
        text += &format!("  {}\n", bold(one_line(&diagnosis.to_string())));
    }
    text.extend(detail.difference.as_ref().map(difference));
    let stderr: Vec<_> = detail.stderr.lines().collect();
    let stderr = stderr[stderr.len().saturating_sub(STDERR_LINES)..].join("\n");
    for (heading, message) in [
        ("the checker says:", &detail.judge_message),
        ("the checker tells the student:", &detail.team_message),
        ("the end of standard error:", &stderr),
    ] {
        if !message.is_empty() {
            text += &quote(heading, message);
        }
    }
    text + &hint(detail)
}

fn difference(difference: &Difference) -> String {
    let Difference {
        mode,
        expected,
        actual,
    } = difference;
    let Some(mode) = mode else {
        let start = |excerpt: &salto_model::Excerpt| {
            excerpt.lines.concat() + if excerpt.more { "…" } else { "" }
        };
        return quote("an answer:", &start(expected)) + &quote("the output:", &start(actual));
    };
    let legend = format!("{}, {}", paint(GOOD, "- expected"), paint(BAD, "+ output"));
    let mut text = format!(
        "  first difference at line {}, column {} of the output, compared {mode} ({legend}):\n",
        actual.line, actual.column
    );
    let rows = diff::rows(difference);
    let width = rows
        .iter()
        .map(|row| row.line.to_string().len())
        .max()
        .unwrap_or(1);
    for row in rows {
        let marked = |style: anstyle::Style, sign: char| {
            let [before, token, after] = row.parts();
            let start = paint(style, format!("{sign} {before}"));
            match token {
                "" => start,
                _ => start + &paint(style.invert(), token) + &paint(style, after),
            }
        };
        let line = match row.side {
            Side::Both => format!("  {}", row.text),
            Side::Expected => marked(GOOD, '-'),
            Side::Actual => marked(BAD, '+'),
        };
        text += &format!("    {} {line}\n", dim(format!("{:>width$}", row.line)));
    }
    text
}
