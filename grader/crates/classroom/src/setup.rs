//! Noticing that the tests or the machine are at fault, and not the students.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use salto_model::class::{SetupWarning, out_of};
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

/// The warnings on one problem, from the judgements of its reference and of the class.
pub(crate) fn check(reference: Option<&Judgement>, class: &[&Judgement]) -> Vec<SetupWarning> {
    let mut all = reference.iter().chain(class);
    let is_solvable = all.any(|judgement| judgement.is_perfect());
    let failing = reference.filter(|reference| !reference.is_perfect());
    let mut warnings = Vec::from_iter(failing.map(reference_fails));
    warnings.extend(shared_failures(class, is_solvable));
    warnings
}

fn reference_fails(reference: &Judgement) -> SetupWarning {
    let mut outcome = reference.verdict.words().to_owned();
    if let Some(score) = reference.score {
        outcome += &format!(", {}", out_of(score, reference.max_score));
    }
    if let Some(symptom) = symptoms(reference).first() {
        outcome += &format!(": {}", symptom.message);
    } else if let Some(case) = reference.failures().next() {
        outcome += &format!(", first on {}", case.name);
    }
    SetupWarning::ReferenceFails {
        problem: reference.problem.clone(),
        name: reference.submission.clone(),
        outcome,
    }
}

/// The warnings for a failure that nearly all of one problem's `judgements` share, or nearly all of
/// those in one language. `is_solvable` says that some program gets full marks.
fn shared_failures(judgements: &[&Judgement], is_solvable: bool) -> Vec<SetupWarning> {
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
    let passes_none = judgement.failures().count() == judgement.cases.len();
    match judgement.verdict {
        Verdict::Ac => {}
        Verdict::Je => {
            let fault = judgement.fault.as_deref().unwrap_or_default();
            add(true, Verdict::Je, fault.lines().next().unwrap_or_default());
        }
        Verdict::Ce if judgement.compiler_errors().next().is_none() => {
            let last = judgement.compiler_log.trim().lines().last();
            add(true, Verdict::Ce, last.unwrap_or_default());
        }
        Verdict::Ce => {
            for error in judgement.compiler_errors().take(20) {
                add(true, Verdict::Ce, error);
            }
        }
        verdict => {
            for case in judgement.failures().take(50) {
                if let Some(message) = describe_failure(case) {
                    let is_fatal = passes_none && case.verdict == Verdict::Rte;
                    add(is_fatal, case.verdict, &message);
                }
            }
            if passes_none {
                add(false, verdict, "no case passes");
            }
        }
    }
    found
}

/// What a crash said, or how an output differs.
fn describe_failure(case: &CaseResult) -> Option<String> {
    let detail = case.detail.as_ref()?;
    if let Some(Cause::Crash(end)) = detail.cause {
        let message = detail.crash_message().map(str::to_owned);
        return message.or_else(|| Some(format!("the program {}", end.in_words())));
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
