//! What `stress` found, and a small failing input wherever one is shown.

use salto_model::search::{Finding, Origin, Slowest, StopReason, Stress};
use salto_model::{Counterexample, Detail, count};

use super::{BOLD, DIM, GOOD, WARNING, case_detail, one_line, paint, quote, style_of};
use crate::{duration, tell};

const MOST_LINES: usize = 40;
const MOST_COLUMNS: usize = 160;

/// The report on a search.
pub fn stress(stress: &Stress) -> String {
    let mut text = format!(
        "{} on {}\n",
        paint(BOLD, one_line(&stress.submission)),
        one_line(&stress.problem)
    );
    let effort = format!(
        "{} of the submission, {}",
        count(stress.runs, "run"),
        duration(stress.elapsed)
    );
    let timing = stress
        .slowest
        .as_ref()
        .map_or_else(String::new, |own| format!("  {}\n", slowest(own)));
    let Some(Finding {
        shown,
        origin,
        original_bytes,
        ..
    }) = &stress.finding
    else {
        let mut legal = count(stress.made - stress.refused, "new input");
        if stress.largest_bytes > 0 {
            legal += &format!(" of up to {}", bytes(stress.largest_bytes));
        }
        let refused = if stress.refused > 0 {
            format!(
                " ({} more were illegal, or too much for the reference)",
                stress.refused
            )
        } else {
            String::new()
        };
        let why = if stress.ending == StopReason::Interrupted {
            " before the interruption"
        } else {
            ""
        };
        text += &format!(
            "  tried {} and {legal}{refused}: {effort}\n",
            count(stress.cases, "stored case")
        );
        text += &timing;
        if !stress.validated {
            text += "  with no validator, new inputs stay within the sizes and values of the stored ones; --validator FILE lets them go further\n";
        }
        return text
            + &format!(
                "\n{}\n",
                paint(GOOD.bold(), format!("no failing input found{why}"))
            );
    };
    text += &counterexample(shown, "the program");
    let origin = origin_in_words(origin);
    text += &format!(
        "\n  {}\n",
        paint(
            DIM,
            format!(
                "shrunk from {origin} ({}); {effort}",
                count(*original_bytes, "byte")
            )
        )
    );
    text += &timing;
    match stress.ending {
        StopReason::Finished => {}
        StopReason::OutOfTime => {
            text += "  time ran out, so this is the best so far; a larger --seconds may find a smaller one\n"
        }
        StopReason::Interrupted => text += "  interrupted, so this is the best so far\n",
    }
    if !stress.validated {
        text += &unvalidated("this input");
    }
    let verdict = shown.result.verdict;
    let outcome = format!(
        "{verdict} {} on an input of {}",
        verdict.words(),
        count(shown.input.len(), "byte")
    );
    text + &format!("\n{}\n", paint(style_of(verdict).bold(), outcome))
}

fn origin_in_words(origin: &Origin) -> String {
    match origin {
        Origin::Case(name) => one_line(name),
        Origin::Generator(name) => format!("the recipe of {} with another seed", one_line(name)),
        Origin::Family(name) => format!("an input of the family {}", one_line(name)),
        Origin::Mutation => "a mutated input".to_owned(),
    }
}

/// `96 bytes`, `3.2 MiB`.
pub(super) fn bytes(bytes: usize) -> String {
    match bytes {
        ..10_000 => count(bytes, "byte"),
        _ => salto_model::ByteSize(bytes as u64).to_string(),
    }
}

/// The time on the slowest input, and how it grows.
pub(super) fn slowest(slowest: &Slowest) -> String {
    let growth = slowest
        .growth
        .map(|factor| format!("; {factor:.1} times the time for twice the input"));
    format!(
        "slowest: {} of {} on {} ({}){}",
        duration(slowest.cpu),
        duration(slowest.limit),
        origin_in_words(&slowest.origin),
        bytes(slowest.case.input.size() as usize),
        growth.unwrap_or_default()
    )
}

pub(super) fn unvalidated(what: &str) -> String {
    format!(
        "  {} there is no validator, so {what} may break the problem's rules; name one with --validator FILE\n",
        paint(WARNING, "note:")
    )
}

/// A failing input with the expected and the actual output of `who`.
pub fn counterexample(counterexample: &Counterexample, who: &str) -> String {
    let mut text = format!(
        "\n  {}\n",
        paint(BOLD, one_line(&tell(counterexample, who)))
    );
    text += &quote("input:", &clipped(&counterexample.input));
    if !counterexample.answer.is_empty() {
        text += &quote("expected:", &clipped(&counterexample.answer));
    }
    let Some(detail) = counterexample.result.detail.as_deref() else {
        return text;
    };
    let Some(output) = detail
        .difference
        .as_ref()
        .and_then(|difference| difference.actual.whole())
    else {
        return text + &case_detail(detail);
    };
    text += &quote(
        if output.is_empty() {
            "actual: nothing"
        } else {
            "actual:"
        },
        &output,
    );
    text + &case_detail(&Detail {
        difference: None,
        ..detail.clone()
    })
}

/// The top left corner of `text`.
pub(super) fn clipped(text: &str) -> String {
    let line = |line: &str| match line.char_indices().nth(MOST_COLUMNS) {
        Some((end, _)) => format!("{}…\n", &line[..end]),
        None => format!("{line}\n"),
    };
    let hidden = text.lines().count().saturating_sub(MOST_LINES);
    let more = (hidden > 0).then(|| format!("… and {}", count(hidden, "more line")));
    text.lines()
        .take(MOST_LINES)
        .map(line)
        .chain(more)
        .collect()
}
