//! What `stress` found.

use salto_model::count;
use salto_model::search::{Origin, Slowest, StopReason, Stress};

use super::{GOOD, WARNING, bold, dim, failure, one_line, paint, style_of};
use crate::duration;

/// The report on a search.
pub fn stress(stress: &Stress) -> String {
    let submission = bold(one_line(&stress.submission));
    let mut text = format!("{submission} on {}\n", one_line(&stress.problem));
    let (runs, elapsed) = (count(stress.runs, "run"), duration(stress.elapsed));
    let effort = format!("{runs} of the submission, {elapsed}");
    let timing = stress
        .slowest
        .iter()
        .map(|own| format!("  {}\n", slowest(own)));
    let Some(finding) = &stress.finding else {
        text += &format!("  tried {}: {effort}\n", inputs_tried(stress));
        text.extend(timing);
        if !stress.validated {
            text += "  with no validator, new inputs stay within the sizes and values of the \
                stored ones; --validator FILE lets them go further\n";
        }
        let outcome = match stress.ending {
            StopReason::Interrupted => "no failing input found before the interruption",
            _ => "no failing input found",
        };
        return text + &format!("\n{}\n", paint(GOOD.bold(), outcome));
    };
    text += &failure::counterexample(&finding.shown, "the program");
    let (origin, size) = (
        origin_in_words(&finding.origin),
        count(finding.original_bytes, "byte"),
    );
    text += &format!(
        "\n  {}\n",
        dim(format!("shrunk from {origin} ({size}); {effort}"))
    );
    text.extend(timing);
    text += match stress.ending {
        StopReason::Finished => "",
        StopReason::OutOfTime => {
            "  time ran out, so this is the best so far; a larger --seconds may find a smaller one\n"
        }
        StopReason::Interrupted => "  interrupted, so this is the best so far\n",
    };
    if !stress.validated {
        text += &unvalidated("this input");
    }
    let (verdict, size) = (
        finding.shown.result.verdict,
        count(finding.shown.input.len(), "byte"),
    );
    let outcome = format!("{verdict} {} on an input of {size}", verdict.words());
    text + &format!("\n{}\n", paint(style_of(verdict).bold(), outcome))
}

fn inputs_tried(stress: &Stress) -> String {
    let (stored, refused) = (count(stress.cases, "stored case"), stress.refused);
    let mut text = format!("{stored} and {}", count(stress.tried, "new input"));
    if stress.largest_bytes > 0 {
        text += &format!(" of up to {}", bytes(stress.largest_bytes));
    }
    if refused > 0 {
        text += &format!(" ({refused} more were illegal, or too much for the reference)");
    }
    text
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
        "slowest new input: {} of {} on {} ({}){}",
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
