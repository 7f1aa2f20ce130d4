//! Noticing that the tests or the machine are at fault, and not the students.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use salto_model::class::{SetupWarning, mark};
use salto_model::{CaseResult, Cause, Excerpt, Judgement, Verdict};

/// One way in which a program fails.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Symptom {
    /// Whether the program never got to work. A class may share a wrong answer by its own mistake,
    /// but hardly a compiler's message or a crash on every case.
    is_fatal: bool,
    verdict: Verdict,
    message: String,
}

/// The warning for a reference solution that lacks full marks.
pub(crate) fn check_reference(reference: &Judgement) -> Option<SetupWarning> {
    let out_of = reference
        .max_score
        .map(|max| format!(" of {}", mark(max)))
        .unwrap_or_default();
    let score = reference
        .score
        .map(|score| format!(", {}{out_of}", mark(score)))
        .unwrap_or_default();
    let symptom = symptoms(reference)
        .into_iter()
        .next()
        .map(|symptom| format!(": {}", symptom.message));
    let message = symptom
        .or_else(|| Some(format!(", first on {}", reference.failures().next()?.name)))
        .unwrap_or_default();
    (!reference.is_perfect()).then(|| SetupWarning::ReferenceFails {
        problem: reference.problem.clone(),
        name: reference.submission.clone(),
        outcome: format!("{}{score}{message}", reference.verdict.words()),
    })
}

/// The warnings for a failure that nearly all of one problem's `judgements` share, or nearly all of
/// those in one language. `is_solvable` says that the reference gets full marks.
pub(crate) fn check_class(judgements: &[&Judgement], is_solvable: bool) -> Vec<SetupWarning> {
    let is_solvable = is_solvable || judgements.iter().any(|judgement| judgement.is_perfect());
    let warning = |judgements: &[&Judgement], language: Option<&str>| {
        let least = |symptom: &Symptom| match (symptom.is_fatal, language) {
            (true, None) => 2,
            (true, Some(_)) => 3,
            (false, None) if !is_solvable => 3,
            (false, _) => usize::MAX,
        };
        let (symptom, failed) = commonest(judgements, |symptom, count| {
            count >= least(symptom) && count * 4 >= judgements.len() * 3
        })?;
        Some(SetupWarning::SharedFailure {
            problem: judgements[0].problem.clone(),
            language: language.map(str::to_owned),
            failed,
            judged: judgements.len(),
            verdict: symptom.verdict,
            message: symptom.message,
        })
    };
    if let Some(warning) = warning(judgements, None) {
        return vec![warning];
    }
    let mut by_language: BTreeMap<&str, Vec<&Judgement>> = BTreeMap::new();
    for judgement in judgements {
        if let Some(language) = &judgement.language {
            by_language.entry(language).or_default().push(judgement);
        }
    }
    by_language
        .iter()
        .filter_map(|(language, judgements)| warning(judgements, Some(language)))
        .collect()
}

/// Of the symptoms that are `common_enough`, the gravest and commonest, with its count.
fn commonest(
    judgements: &[&Judgement],
    common_enough: impl Fn(&Symptom, usize) -> bool,
) -> Option<(Symptom, usize)> {
    // The order of first appearance settles a tie.
    let mut counts: HashMap<Symptom, (usize, Reverse<usize>)> = HashMap::new();
    for symptom in judgements.iter().flat_map(|judgement| symptoms(judgement)) {
        let order = Reverse(counts.len());
        counts.entry(symptom).or_insert((0, order)).0 += 1;
    }
    let common = counts
        .into_iter()
        .filter(|(symptom, (count, _))| common_enough(symptom, *count));
    common
        .max_by_key(|(symptom, rank)| (symptom.is_fatal, *rank))
        .map(|(symptom, (count, _))| (symptom, count))
}

/// Each way in which `judgement` fails, once, in words that leave out the student's own file names.
fn symptoms(judgement: &Judgement) -> Vec<Symptom> {
    let mut found: Vec<Symptom> = Vec::new();
    let mut add = |is_fatal, verdict, message: &str| {
        let message = message[..message.floor_char_boundary(300)]
            .trim()
            .to_owned();
        let symptom = Symptom {
            is_fatal,
            verdict,
            message,
        };
        if !found.contains(&symptom) {
            found.push(symptom);
        }
    };
    let log = &judgement.compiler_log;
    let passes_none = judgement.failures().count() == judgement.cases.len();
    match judgement.verdict {
        Verdict::Ac => {}
        Verdict::Je => add(
            true,
            Verdict::Je,
            judgement
                .fault
                .iter()
                .flat_map(|fault| fault.lines())
                .next()
                .unwrap_or_default(),
        ),
        Verdict::Ce if log.lines().all(|line| compiler_error(line).is_none()) => add(
            true,
            Verdict::Ce,
            log.trim().lines().last().unwrap_or_default(),
        ),
        Verdict::Ce => log
            .lines()
            .filter_map(compiler_error)
            .take(20)
            .for_each(|error| add(true, Verdict::Ce, error)),
        verdict => {
            for case in judgement.failures().take(50) {
                if let Some(message) = describe_failure(case) {
                    add(
                        passes_none && case.verdict == Verdict::Rte,
                        case.verdict,
                        &message,
                    );
                }
            }
            if passes_none {
                add(false, verdict, "no case passes");
            }
        }
    }
    found
}

/// The error in a line of a compiler's log, without the place where it was found.
fn compiler_error(line: &str) -> Option<&str> {
    const SUMMARIES: [&str; 3] = ["ld returned", "linker command failed", "aborting due to"];
    let signs = ["undefined reference", "error: ", "Error: ", "error["];
    let at = signs.iter().find_map(|sign| line.find(sign))?;
    let start = line[..at].trim_end_matches(char::is_alphabetic).len();
    (!SUMMARIES.iter().any(|summary| line.contains(summary))).then_some(&line[start..])
}

/// What a crash said, or how an output differs.
fn describe_failure(case: &CaseResult) -> Option<String> {
    let detail = case.detail.as_ref()?;
    if let Some(Cause::Crash(end)) = detail.cause {
        let lines = || {
            detail
                .stderr
                .lines()
                .rev()
                .filter(|line| !line.trim().is_empty())
        };
        let is_exception = |line: &&str| {
            !line.starts_with(char::is_whitespace)
                && (line.contains("Error") || line.contains("Exception"))
        };
        // A shell puts the script's name and line first.
        let last = || {
            lines().next().map(|line| {
                line.rmatch_indices(": ")
                    .nth(1)
                    .map_or(line, |(at, _)| &line[at + 2..])
            })
        };
        return Some(
            lines()
                .find(is_exception)
                .or_else(last)
                .map_or_else(|| format!("the program {}", end.in_words()), str::to_owned),
        );
    }
    let line = |excerpt: &Excerpt| {
        let index = excerpt.line.saturating_sub(excerpt.first_line.max(1)) as usize;
        excerpt
            .lines
            .get(index)
            .map_or("nothing".to_owned(), |line| {
                format!("\"{}\"", line.trim_end())
            })
    };
    let difference = detail.difference.as_ref()?;
    Some(format!(
        "on {}, the output has {} where the answer has {}",
        case.name,
        line(&difference.actual),
        line(&difference.expected)
    ))
}
