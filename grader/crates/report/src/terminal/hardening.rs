//! What `harden` found: the mutants killed, each survivor, and the inputs that the suite lacks.

use salto_model::count;
use salto_model::search::LineDiff;
use salto_model::search::StopReason;
use salto_model::search::{Addition, Hardening, Mutant, MutantStatus, Tally};

use super::stress::{bytes, clipped, slowest, unvalidated};
use super::{BAD, BOLD, DIM, GOOD, WARNING, one_line, paint, quote, table, verdict};
use crate::duration;

/// How much of a line is kept on either side of a change.
const CONTEXT: usize = 48;

/// The report; with `every_mutant`, it lists the killed ones too.
pub fn hardening(found: &Hardening, every_mutant: bool) -> String {
    let mut text = format!(
        "{}: {}\n",
        paint(BOLD, one_line(&found.problem)),
        count(found.cases, "case")
    );
    if !found.mutants.is_empty() {
        text += &tallies(found);
    }
    let mut mutants: Vec<_> = found.mutants.iter().collect();
    mutants.sort_by_key(|mutant| (&mutant.source, mutant.diff.line));
    let section = |heading: &str, belongs: &dyn Fn(&MutantStatus) -> bool| {
        let lines: String = mutants
            .iter()
            .filter(|mutant| belongs(&mutant.status))
            .map(|own| mutant(own))
            .collect();
        if lines.is_empty() {
            lines
        } else {
            format!("\n{}\n{lines}", paint(BOLD, heading))
        }
    };
    if every_mutant {
        text += &section("Killed", &|status| {
            matches!(status, MutantStatus::Killed { .. })
        });
    }
    let heading = if found.searched {
        "Survived, and no killer was found (each is correct, or hard to catch)"
    } else {
        "Survived"
    };
    let is_unsearched =
        |status: &MutantStatus| found.searched && *status == MutantStatus::UNSEARCHED;
    text += &section(heading, &|status| {
        matches!(status, MutantStatus::Survived { .. }) && !is_unsearched(status)
    });
    text += &section(
        "Survived, and no new input was tried on them",
        &is_unsearched,
    );
    text += &section("Survived, but a new input kills them", &|status| {
        matches!(status, MutantStatus::Killable { .. })
    });
    if found.submitted > 0 {
        let heading = format!(
            "{} of {} got full marks",
            found.submissions.len(),
            count(found.submitted, "submission")
        );
        text += &format!("\n{}\n", paint(BOLD, heading));
        text.extend(found.submissions.iter().map(|own| {
            let slowest = own
                .slowest
                .as_ref()
                .map(|own| format!("    {}\n", paint(DIM, slowest(own))));
            format!(
                "  {}  {}\n{}",
                one_line(&own.name),
                status(&own.status),
                slowest.unwrap_or_default()
            )
        }));
    }
    text.extend(
        (1..)
            .zip(&found.additions)
            .map(|(number, own)| addition(number, own)),
    );
    if !found.validated && found.found_a_gap() {
        text += &unvalidated("the new inputs");
    }
    if let Some(needless) = found
        .needless
        .as_ref()
        .filter(|needless| !needless.is_empty())
    {
        let heading = format!(
            "{} that catch nothing the others miss, of these mutants and the wrong examples",
            count(needless.len(), "case")
        );
        text += &format!("\n{}\n", paint(BOLD, heading));
        text.extend(
            needless
                .iter()
                .map(|name| format!("  {}\n", one_line(name))),
        );
    }
    text.extend(
        found
            .warnings
            .iter()
            .map(|warning| format!("\n{} {}\n", paint(WARNING, "warning:"), one_line(warning))),
    );
    text + &outcome(found)
}

fn tallies(found: &Hardening) -> String {
    let mut sources: Vec<_> = found.mutants.iter().map(|mutant| &mutant.source).collect();
    sources.sort();
    sources.dedup();
    let row = |name: &str,
               Tally {
                   tried,
                   killed,
                   killable,
                   survived,
               }| {
        [one_line(name)]
            .into_iter()
            .chain([tried, killed, killable, survived].map(|n| n.to_string()))
            .collect()
    };
    let rows = sources.iter().map(|&source| {
        row(
            source,
            Tally::of(found.mutants.iter().filter(|own| own.source == *source)),
        )
    });
    let all = (sources.len() > 1).then(|| row("all", Tally::of(&found.mutants)));
    let left_out = format!(
        "left out: {} that do not compile, {} that compile to a program already tried",
        found.uncompiled, found.identical
    );
    table(
        &[
            "solution",
            "mutants",
            "killed",
            "killer found",
            "none found",
        ],
        rows.chain(all),
        1,
    ) + &format!("  {}\n", paint(DIM, left_out))
}

fn mutant(mutant: &Mutant) -> String {
    let LineDiff {
        line,
        before,
        old,
        new,
        after,
        elsewhere,
    } = &mutant.diff;
    let before = before
        .char_indices()
        .nth_back(CONTEXT)
        .map_or(before.clone(), |(start, _)| {
            format!("…{}", &before[start..])
        });
    let after = after
        .char_indices()
        .nth(CONTEXT)
        .map_or(after.clone(), |(end, _)| format!("{}…", &after[..end]));
    let (old, new) = (
        paint(BAD, format!("[-{}-]", one_line(old))),
        paint(GOOD, format!("{{+{}+}}", one_line(new))),
    );
    let elsewhere = if *elsewhere > 0 {
        format!(" (and in {})", count(*elsewhere, "more place"))
    } else {
        String::new()
    };
    let place = paint(DIM, format!("{}:{line}", one_line(&mutant.source)));
    format!(
        "  {place}  {}{old}{new}{}{elsewhere}  {}\n",
        one_line(&before),
        one_line(&after),
        status(&mutant.status)
    )
}

fn status(status: &MutantStatus) -> String {
    match status {
        MutantStatus::Killed { case, verdict: own } => {
            format!("→ {} on {}", verdict(*own), one_line(case))
        }
        MutantStatus::Killable {
            addition,
            verdict: own,
        } => format!("→ {} on new input {}", verdict(*own), addition + 1),
        MutantStatus::Survived { tried: 0, .. } => paint(DIM, "(not searched)"),
        MutantStatus::Survived {
            tried,
            largest_bytes,
        } => paint(
            DIM,
            format!(
                "(passed {} of up to {})",
                count(*tried, "new input"),
                bytes(*largest_bytes)
            ),
        ),
    }
}

fn addition(number: usize, addition: &Addition) -> String {
    let written = addition.written.as_ref().map_or_else(String::new, |name| {
        format!(", written as {}", one_line(name))
    });
    let heading = paint(
        BOLD,
        format!(
            "New input {number} ({}){written}",
            count(addition.shown.input.len(), "byte")
        ),
    );
    format!(
        "\n{heading}\n{}{}",
        quote("input:", &clipped(&addition.shown.input)),
        quote("answer:", &clipped(&addition.shown.answer))
    )
}

fn outcome(found: &Hardening) -> String {
    let Tally {
        tried,
        killed,
        killable,
        survived,
    } = Tally::of(&found.mutants);
    let wrong = found
        .submissions
        .iter()
        .filter(|own| matches!(own.status, MutantStatus::Killable { .. }))
        .count();
    let written = found
        .additions
        .iter()
        .filter(|addition| addition.written.is_some())
        .count();
    let mut parts = Vec::new();
    if tried > 0 {
        parts.push(format!(
            "the suite kills {killed} of {} ({:.1}%)",
            count(tried, "mutant"),
            100.0 * killed as f64 / tried as f64
        ));
    }
    if tried > killed && found.searched {
        parts.push(format!(
            "a killer was found for {killable} more and none for {survived}"
        ));
    }
    if tried == 0 && found.submitted == 0 {
        parts.push("no mutant was tried".to_owned());
    }
    if wrong == 0 && found.searched && !found.submissions.is_empty() {
        parts.push(format!(
            "no failing input was found for the {} with full marks",
            count(found.submissions.len(), "submission")
        ));
    } else if found.submitted > 0 && found.searched {
        parts.push(format!(
            "{} got full marks with a wrong program",
            count(wrong, "submission")
        ));
    }
    let statuses = found
        .mutants
        .iter()
        .map(|own| &own.status)
        .chain(found.submissions.iter().map(|own| &own.status));
    let unsearched = statuses
        .filter(|status| **status == MutantStatus::UNSEARCHED)
        .count();
    if found.searched && unsearched > 0 {
        parts.push(format!("{} not searched", count(unsearched, "program")));
    }
    match written {
        0 if found.found_a_gap() && found.wrote => parts.push("no case could be added".to_owned()),
        0 if found.found_a_gap() => parts.push(format!(
            "--write adds {}",
            count(found.additions.len(), "case")
        )),
        0 => {}
        _ => parts.push(format!("{} added", count(written, "case"))),
    }
    let ending = match found.ending {
        StopReason::Finished => "",
        StopReason::OutOfTime => ", when time ran out; a second run goes on from there",
        StopReason::Interrupted => ", when it was interrupted; a second run goes on from there",
    };
    let style = if written < found.additions.len() {
        BAD
    } else {
        GOOD
    };
    format!(
        "\n  {}\n{}\n",
        paint(DIM, format!("{}{ending}", duration(found.elapsed))),
        paint(style.bold(), parts.join("; "))
    )
}
