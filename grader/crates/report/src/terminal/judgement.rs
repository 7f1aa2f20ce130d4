//! One submission's result: the groups, the first failure and the verdict.

use salto_model::{Case, CaseResult, Judgement, Suite, Verdict};

use super::{
    WARNING, bold, dim, failure, one_line, paint, quote, scores, style_of, table, verdict,
};
use crate::reveal::{Reader, View};
use crate::{Reveal, duration, points};

const COMPILER_LINES: usize = 40;
/// The cases that a list names before the rest are counted.
const MOST_NAMED: usize = 8;

/// The report on `judgement`; with `every_case`, it lists the cases too.
pub fn judgement(suite: &Suite, judgement: &Judgement, reveal: Reveal, every_case: bool) -> String {
    let view = &View::new(Reader::Operator(reveal), suite, judgement);
    let mut text = heading(judgement);
    if judgement.verdict == Verdict::Ce {
        let mut log: Vec<_> = judgement.compiler_log.lines().collect();
        if log.len() > COMPILER_LINES {
            log.truncate(COMPILER_LINES);
            log.push("…");
        }
        text += &quote("it does not build:", &log.join("\n"));
    }
    if !judgement.cases.is_empty() {
        if every_case {
            text += &scores::cases(view);
        }
        text += &scores::tests(view);
        text += &scores::groups(view);
    }
    text += &failures(view);
    let rerun: Vec<_> = judgement.cases.iter().filter(|case| case.rerun).collect();
    text += &list(view, "run again alone, to rule out a busy machine", &rerun);
    if let Some(found) = &judgement.counterexample {
        text += &failure::counterexample(found, "your program");
    }
    if let Some(fault) = view.fault() {
        text += &quote("not graded, through no fault of the submission:", fault);
    }
    let (verdict, points) = (
        judgement.verdict,
        points(judgement.score, judgement.max_score),
    );
    let outcome = format!("{verdict} {}, {points}", judgement.verdict_in_words());
    text + &format!("\n{}\n", paint(style_of(verdict).bold(), outcome))
}

/// A line per submission.
pub fn summary(judgements: &[Judgement]) -> String {
    let row = |judgement: &Judgement| {
        vec![
            one_line(&judgement.submission),
            verdict(judgement.verdict),
            points(judgement.score, judgement.max_score),
        ]
    };
    table(
        &["submission", "verdict", "score"],
        judgements.iter().map(row),
        2,
    )
}

/// The submission, its limits and its notes.
fn heading(judgement: &Judgement) -> String {
    let submission = bold(one_line(&judgement.submission));
    let mut text = format!("{submission} on {}", one_line(&judgement.problem));
    if let Some(language) = &judgement.language {
        let (time, memory) = (duration(judgement.time_limit), judgement.memory_limit);
        text += &dim(format!(
            "  ({}; limits {time}, {memory})",
            one_line(language)
        ));
    }
    text += "\n";
    for note in &judgement.notes {
        let note = one_line(&note.to_string());
        text += &format!("  {} {note}\n", paint(WARNING, "note:"));
    }
    text
}

/// The first failure and the first that is revealed in full, or all of them under `--reveal all`.
/// The others are listed.
fn failures(view: &View) -> String {
    let failed = || {
        view.judgement
            .failures()
            .filter(|case| case.verdict != Verdict::Je)
    };
    let firsts = [
        failed().next(),
        failed().find(|case| view.sees_data(case.index)),
    ];
    let (mut text, mut others) = (String::new(), Vec::new());
    for case in failed() {
        let is_first = firsts
            .iter()
            .flatten()
            .any(|first| first.index == case.index);
        if is_first || view.reader == Reader::Operator(Reveal::All) {
            let name = bold(one_line(&view.case_name(case.index)));
            let verdict = paint(style_of(case.verdict), case.verdict.words());
            text += &format!("\n  {name}: {verdict}\n{}", failure::case(view, case));
        } else if view.case(case.index).is_none_or(Case::has_input) {
            // Unit tests and checks have rows of their own.
            others.push(case);
        }
    }
    text + &list(view, "also failed", &others)
}

/// The names and verdicts of `cases` after `label`; nothing if there are none.
fn list(view: &View, label: &str, cases: &[&CaseResult]) -> String {
    let named = |case: &&CaseResult| {
        let name = one_line(&view.case_name(case.index));
        format!("{name} ({})", verdict(case.verdict))
    };
    let mut names: Vec<String> = cases.iter().take(MOST_NAMED).map(named).collect();
    if cases.is_empty() {
        return String::new();
    } else if cases.len() > MOST_NAMED {
        names.push(format!("and {} more", cases.len() - MOST_NAMED));
    }
    format!("\n  {label}: {}\n", names.join(", "))
}
