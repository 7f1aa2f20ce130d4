//! What `harden` found: the mutants killed, each survivor, and the inputs that the suite lacks.

use salto_model::count;
use salto_model::search::{
    Addition, Hardening, LineDiff, Mutant, MutantStatus, StopReason, Submission, Tally,
};

use super::failure::clipped;
use super::stress::{bytes, slowest, unvalidated};
use super::{BAD, GOOD, WARNING, bold, dim, one_line, paint, quote, table, verdict};
use crate::duration;
use crate::words::{first_chars, last_chars};

/// How much of a line is kept on either side of a change.
const CONTEXT: usize = 48;

/// The report; with `every_mutant`, it lists the killed ones too.
pub fn hardening(found: &Hardening, every_mutant: bool) -> String {
    let (problem, cases) = (bold(one_line(&found.problem)), count(found.cases, "case"));
    let mut text = format!("{problem}: {cases}\n");
    if !found.mutants.is_empty() {
        text += &tallies(found);
    }
    text += &mutants(found, every_mutant);
    if found.submitted > 0 {
        text += &submissions(found);
    }
    for (number, own) in (1..).zip(&found.additions) {
        text += &addition(number, own);
    }
    if !found.validated && found.found_a_gap() {
        text += &unvalidated("the new inputs");
    }
    if let Some(needless) = found.needless.as_ref().filter(|own| !own.is_empty()) {
        let heading = format!(
            "{} that catch nothing the others miss, of these mutants and the wrong examples",
            count(needless.len(), "case")
        );
        text += &format!("\n{}\n", bold(heading));
        for name in needless {
            text += &format!("  {}\n", one_line(name));
        }
    }
    for warning in &found.warnings {
        text += &format!("\n{} {}\n", paint(WARNING, "warning:"), one_line(warning));
    }
    text + &outcome(found)
}

/// The mutants, under a heading for each status.
fn mutants(found: &Hardening, with_killed: bool) -> String {
    let section = |mutant: &Mutant| match mutant.status {
        MutantStatus::Killed { .. } => (0, "Killed"),
        MutantStatus::Survived { .. } if !found.searched => (1, "Survived"),
        MutantStatus::UNSEARCHED => (2, "Survived, and no new input was tried on them"),
        MutantStatus::Survived { .. } => (
            1,
            "Survived, and no killer was found (each is correct, or hard to catch)",
        ),
        MutantStatus::Killable { .. } => (3, "Survived, but a new input kills them"),
    };
    let mut mutants: Vec<_> = found.mutants.iter().collect();
    mutants.retain(|own| with_killed || !matches!(own.status, MutantStatus::Killed { .. }));
    mutants.sort_by_key(|&own| (section(own), &own.source, own.diff.line));
    let mut text = String::new();
    for alike in mutants.chunk_by(|a, b| section(a) == section(b)) {
        text += &format!("\n{}\n", bold(section(alike[0]).1));
        text.extend(alike.iter().copied().map(mutant));
    }
    text
}

fn submissions(found: &Hardening) -> String {
    let (passed, all) = (
        found.submissions.len(),
        count(found.submitted, "submission"),
    );
    let mut text = format!("\n{}\n", bold(format!("{passed} of {all} got full marks")));
    for own in &found.submissions {
        text += &format!("  {}  {}\n", one_line(&own.name), status(&own.status));
        if let Some(own) = &own.slowest {
            text += &format!("    {}\n", dim(slowest(own)));
        }
    }
    text
}

fn tallies(found: &Hardening) -> String {
    let mut sources: Vec<_> = found.mutants.iter().map(|mutant| &mutant.source).collect();
    sources.sort();
    sources.dedup();
    let row = |name: &str, tally: Tally| {
        let counts = [tally.tried, tally.killed, tally.killable, tally.survived];
        let counts = counts.map(|count| count.to_string());
        [one_line(name)].into_iter().chain(counts).collect()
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
    ) + &format!("  {}\n", dim(left_out))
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
    let (before, after) = (last_chars(before, CONTEXT + 1), first_chars(after, CONTEXT));
    let (old, new) = (
        paint(BAD, format!("[-{}-]", one_line(old))),
        paint(GOOD, format!("{{+{}+}}", one_line(new))),
    );
    let elsewhere = if *elsewhere > 0 {
        format!(" (and in {})", count(*elsewhere, "more place"))
    } else {
        String::new()
    };
    let place = dim(format!("{}:{line}", one_line(&mutant.source)));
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
        MutantStatus::Survived { tried: 0, .. } => dim("(not searched)"),
        MutantStatus::Survived {
            tried,
            largest_bytes,
        } => dim(format!(
            "(passed {} of up to {})",
            count(*tried, "new input"),
            bytes(*largest_bytes)
        )),
    }
}

fn addition(number: usize, addition: &Addition) -> String {
    let written = addition.written.as_ref().map_or_else(String::new, |name| {
        format!(", written as {}", one_line(name))
    });
    let heading = bold(format!(
        "New input {number} ({}){written}",
        count(addition.shown.input.len(), "byte")
    ));
    format!(
        "\n{heading}\n{}{}",
        quote("input:", &clipped(&addition.shown.input)),
        quote("answer:", &clipped(&addition.shown.answer))
    )
}

/// The time taken, and the last line.
fn outcome(found: &Hardening) -> String {
    let written = found
        .additions
        .iter()
        .filter(|own| own.written.is_some())
        .count();
    let mut parts = findings(found);
    match written {
        0 if !found.found_a_gap() => {}
        0 if found.wrote => parts.push("no case could be added".to_owned()),
        0 => parts.push(format!(
            "--write adds {}",
            count(found.additions.len(), "case")
        )),
        _ => parts.push(format!("{} added", count(written, "case"))),
    }
    let ending = match found.ending {
        StopReason::Finished => "",
        StopReason::OutOfTime => ", when time ran out; a second run goes on from there",
        StopReason::Interrupted => ", when it was interrupted; a second run goes on from there",
    };
    let style = match written < found.additions.len() {
        true => BAD,
        false => GOOD,
    };
    let time = dim(format!("{}{ending}", duration(found.elapsed)));
    format!("\n  {time}\n{}\n", paint(style.bold(), parts.join("; ")))
}

/// What is known of the mutants and the submissions, a clause each.
fn findings(found: &Hardening) -> Vec<String> {
    let Tally {
        tried,
        killed,
        killable,
        survived,
    } = Tally::of(&found.mutants);
    let is_wrong = |own: &&Submission| matches!(own.status, MutantStatus::Killable { .. });
    let wrong = found.submissions.iter().filter(is_wrong).count();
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
    parts
}
