//! The students who fail in the same way, and an input that shows it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use salto_model::class::Student;
use salto_model::{CaseResult, Judgement, Suite, Verdict};

use super::Badge;
use super::patterns::Judged;
use crate::disclosure::start_of;

/// Two or more students with one failure.
pub(super) struct Alike<'a> {
    pub badge: Badge,
    pub what: String,
    pub hint: Option<String>,
    /// What they have in common, each under a heading: an input, its answer, their output.
    pub panes: Vec<(String, String)>,
    pub students: Vec<&'a Student>,
}

/// All such sets among `judged`, largest first.
pub(super) fn find<'a>(suite: &Suite, judged: &[Judged<'a>]) -> Vec<Alike<'a>> {
    let mut sets: BTreeMap<_, Vec<&Judged>> = BTreeMap::new();
    for one @ (_, judgement, verdicts) in judged {
        if judgement.verdict != Verdict::Ac
            && let Some(symptoms) = symptoms(judgement)
        {
            sets.entry((verdicts, symptoms)).or_default().push(one);
        }
    }
    let sets = sets.into_values().filter(|set| set.len() > 1);
    let mut found: Vec<Alike> = sets.map(|set| describe(suite, &set)).collect();
    found.sort_by_key(|alike| Reverse(alike.students.len()));
    found
}

/// What must be equal besides the verdicts. Unrelated programs fail nearly every case too, so then
/// it is what they print. `None` if there is nothing to go by.
fn symptoms(judgement: &Judgement) -> Option<Vec<Option<String>>> {
    if judgement.verdict == Verdict::Ce {
        return Some(vec![Some(first_error(&judgement.compiler_log)?.to_owned())]);
    }
    if judgement.failures().count() * 4 <= judgement.cases.len() * 3 {
        return Some(Vec::new());
    }
    let printed: Vec<_> = judgement.failures().map(printed).collect();
    printed.iter().any(Option::is_some).then_some(printed)
}

/// A compiler's first error, without the place where it was found.
fn first_error(log: &str) -> Option<&str> {
    log.lines().find_map(|line| {
        let signs = ["undefined reference", "error: ", "Error: ", "error["];
        let at = signs.iter().find_map(|sign| line.find(sign))?;
        Some(&line[line[..at].trim_end_matches(char::is_alphabetic).len()..])
    })
}

/// The output where it differs, the expectation that is not met, or the last words of a crash.
fn printed(case: &CaseResult) -> Option<String> {
    let detail = case.detail.as_ref()?;
    match (&detail.difference, &detail.cause) {
        (Some(difference), _) => Some(difference.actual.lines.concat()),
        (_, Some(salto_model::Cause::Unmet(unmet))) => Some(unmet.to_string()),
        _ => {
            let mut lines = detail.stderr.lines().rev();
            let is_exception = |line: &&str| {
                !line.starts_with(char::is_whitespace)
                    && (line.contains("Error") || line.contains("Exception"))
            };
            let last = lines.clone().find(is_exception).or_else(|| lines.next());
            last.map(str::to_owned)
        }
    }
}

/// What `of` gives for every one of `set`, if it is the same for all.
fn common<T: PartialEq>(set: &[&Judged], of: impl Fn(&Judgement) -> Option<T>) -> Option<T> {
    let first = of(set[0].1)?;
    let mut others = set[1..].iter().map(|(_, judgement, _)| of(judgement));
    others
        .all(|other| other.as_ref() == Some(&first))
        .then_some(first)
}

fn describe<'a>(suite: &Suite, set: &[&Judged<'a>]) -> Alike<'a> {
    let (_, judgement, verdicts) = set[0];
    let hint = common(set, |own| own.failures().next()?.detail.as_ref()?.hint);
    Alike {
        badge: Badge::of_verdict(judgement.verdict),
        what: match (judgement.failures().next(), judgement.failures().count()) {
            (None, _) => first_error(&judgement.compiler_log)
                .unwrap_or("No case was run.")
                .to_owned(),
            (Some(first), 1) => format!("Only {} fails.", first.name),
            (Some(_), count) if count == verdicts.len() => {
                "Every case fails, with the same output.".to_owned()
            }
            (Some(first), count) => {
                format!("The same {count} cases fail, starting with {}.", first.name)
            }
        },
        hint: hint.map(|hint| hint.to_string()),
        panes: shared_input(suite, set).unwrap_or_default(),
        students: set.iter().map(|(student, ..)| *student).collect(),
    }
}

/// The small input that all of them got, or else the smallest case that they fail.
fn shared_input(suite: &Suite, set: &[&Judged]) -> Option<Vec<(String, String)>> {
    let (_, judgement, _) = set[0];
    let small = common(set, |own| Some(own.counterexample.as_ref()?.input.clone()));
    let (mut panes, answer, output) = if let Some(input) = small {
        (
            vec![("A small input".to_owned(), input)],
            Some(judgement.counterexample.as_ref()?.answer.clone()),
            common(set, |own| printed(&own.counterexample.as_ref()?.result)),
        )
    } else {
        let failed = judgement
            .failures()
            .filter_map(|own| Some((own.index, suite.cases.get(own.index)?)));
        let (index, case) = failed.min_by_key(|(_, case)| {
            (
                case.input.size() == 0 && case.args.is_empty(),
                case.input.size(),
            )
        })?;
        let input = [
            crate::invocation::command_line(case),
            Some(start_of(suite, &case.input)),
        ];
        let input: Vec<String> = input.into_iter().flatten().collect();
        (
            vec![(case.name.clone(), input.join("\n"))],
            (case.expected.checks_answer).then(|| start_of(suite, &case.answer)),
            common(set, |own| printed(own.cases_among(&[index]).next()?)),
        )
    };
    panes.extend(answer.map(|text| ("Expected".to_owned(), text)));
    panes.extend(output.map(|text| ("They get".to_owned(), text)));
    panes
        .iter_mut()
        .filter(|(_, text)| text.is_empty())
        .for_each(|(_, text)| *text = "(nothing)".into());
    Some(panes)
}
