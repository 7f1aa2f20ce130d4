//! The students who fail in the same way, and an input that shows it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use salto_model::class::Student;
use salto_model::{CaseResult, Judgement, Suite, Verdict};

use super::Badge;
use super::patterns::Judged;
use crate::preview::start_of;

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
    for one in judged {
        if one.judgement.verdict != Verdict::Ac
            && let Some(symptoms) = symptoms(one.judgement)
        {
            sets.entry((&one.verdicts, symptoms)).or_default().push(one);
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
        return Some(vec![Some(judgement.compiler_errors().next()?.to_owned())]);
    }
    if judgement.failures().count() * 4 <= judgement.cases.len() * 3 {
        return Some(Vec::new());
    }
    let printed: Vec<_> = judgement.failures().map(printed).collect();
    printed.iter().any(Option::is_some).then_some(printed)
}

/// The output where it differs, the expectation that is not met, or the message of a crash.
fn printed(case: &CaseResult) -> Option<String> {
    let detail = case.detail.as_ref()?;
    match (&detail.difference, &detail.cause) {
        (Some(difference), _) => Some(difference.actual.lines.concat()),
        (_, Some(salto_model::Cause::Unmet(unmet))) => Some(unmet.to_string()),
        _ => detail.crash_message().map(str::to_owned),
    }
}

/// What `of` gives for every one of `set`, if it is the same for all.
fn common<T: PartialEq>(set: &[&Judged], of: impl Fn(&Judgement) -> Option<T>) -> Option<T> {
    let first = of(set[0].judgement)?;
    let mut others = set[1..].iter().map(|one| of(one.judgement));
    others
        .all(|other| other.as_ref() == Some(&first))
        .then_some(first)
}

fn describe<'a>(suite: &Suite, set: &[&Judged<'a>]) -> Alike<'a> {
    let (judgement, verdicts) = (set[0].judgement, &set[0].verdicts);
    let hint = common(set, |own| own.failures().next()?.detail.as_ref()?.hint);
    Alike {
        badge: Badge::of_verdict(judgement.verdict),
        what: match (judgement.failures().next(), judgement.failures().count()) {
            (None, _) => judgement
                .compiler_errors()
                .next()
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
        students: set.iter().map(|one| one.student).collect(),
    }
}

/// The small input that all of them got, or else the smallest case that they fail.
fn shared_input(suite: &Suite, set: &[&Judged]) -> Option<Vec<(String, String)>> {
    let judgement = set[0].judgement;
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
