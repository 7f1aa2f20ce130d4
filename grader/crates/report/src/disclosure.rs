//! A judgement cut down to what its [`Reader`] may see. Pages and Gradescope's file are made from
//! this view alone, so what it leaves out cannot leak through them.

use std::collections::HashSet;

use salto_model::{CaseResult, Content, Counterexample, Difference, Judgement, Suite, Verdict};

use crate::reveal::{Reader, case_number, is_sample, preview};
use crate::{Reveal, describe, duration, tell};

/// The failures that are shown in full; the rest get their verdict.
const MOST_DETAILED: usize = 5;

pub(crate) struct Disclosure<'a> {
    pub groups: Vec<Group>,
    pub failures: Vec<Failure<'a>>,
    /// The failed cases that are not among `failures`.
    pub other_failures: usize,
}

pub(crate) struct Group {
    pub name: String,
    pub verdict: Verdict,
    /// What it earned and could earn, if it is worth anything.
    pub points: Option<(f64, f64)>,
    pub skipped: bool,
    pub cases: Vec<CaseSummary>,
}

/// A case, in brief.
pub(crate) struct CaseSummary {
    /// `7`, or `S2` for a sample.
    pub label: String,
    pub name: String,
    /// `None` if it did not run.
    pub verdict: Option<Verdict>,
    /// Time and memory, which a program can use to spell out its input.
    pub usage: Option<String>,
}

pub(crate) struct Failure<'a> {
    pub name: String,
    pub verdict: Verdict,
    /// Whole sentences: the cause, hints and the checker's messages.
    pub remarks: Vec<String>,
    /// `None` for a case that stays secret.
    pub data: Option<Data<'a>>,
}

pub(crate) struct Data<'a> {
    /// Unless it is just the program.
    pub command: Option<String>,
    pub input: String,
    pub difference: Option<&'a Difference>,
    pub stderr: &'a str,
}

impl<'a> Disclosure<'a> {
    pub fn new(suite: &Suite, judgement: &'a Judgement, reader: Reader) -> Self {
        let is_open = |index: usize| reader.sees_data(suite, judgement, index);
        let name = |index: usize| reader.case_name(suite, judgement, index);
        let mut results = vec![None; suite.cases.len()];
        for case in &judgement.cases {
            if let Some(slot) = results.get_mut(case.index) {
                *slot = Some(case);
            }
        }
        let summary = |&index: &usize| {
            let result: Option<&CaseResult> = results.get(index).copied().flatten();
            let usage = |case: &CaseResult| format!("{}, {}", duration(case.cpu), case.memory);
            CaseSummary {
                label: format!(
                    "{}{}",
                    if is_sample(suite, index) { "S" } else { "" },
                    case_number(suite, index)
                ),
                name: name(index),
                verdict: result.map(|case| case.verdict),
                usage: result.filter(|_| is_open(index)).map(usage),
            }
        };
        let group = |group: &salto_model::GroupResult| Group {
            name: reader.group_name(suite, judgement, group),
            verdict: group.verdict,
            points: group
                .score
                .zip(group.max_score)
                .filter(|(_, max)| *max > 0.0),
            skipped: group.skipped_for.is_some(),
            cases: group.cases.iter().map(summary).collect(),
        };

        let mut groups: Vec<Group> = judgement.listed_groups().map(group).collect();
        // The root is not among the groups, and in a plain folder it holds every case.
        let grouped: HashSet<usize> = judgement
            .listed_groups()
            .flat_map(|group| group.cases.iter().copied())
            .collect();
        let loose: Vec<usize> = (0..suite.cases.len())
            .filter(|index| !grouped.contains(index))
            .collect();
        if groups.is_empty()
            || judgement
                .cases
                .iter()
                .any(|case| !grouped.contains(&case.index))
        {
            let first_failure = judgement
                .failures()
                .find(|case| !grouped.contains(&case.index));
            groups.push(Group {
                name: if groups.is_empty() {
                    "all cases"
                } else {
                    "other cases"
                }
                .to_owned(),
                verdict: if groups.is_empty() {
                    judgement.verdict
                } else {
                    first_failure.map_or(Verdict::Ac, |case| case.verdict)
                },
                points: match groups.is_empty() {
                    true => judgement.score.zip(judgement.max_score),
                    false => loose_points(suite, judgement),
                },
                skipped: false,
                cases: loose.iter().map(summary).collect(),
            });
        }

        // The first failure of each group comes before the second of any, and a secret case is
        // shown only if it has something new to say.
        let leading: HashSet<usize> = (judgement.listed_groups())
            .filter_map(|group| {
                judgement
                    .failures()
                    .map(|case| case.index)
                    .find(|index| group.cases.contains(index))
            })
            .collect();
        let mut said = HashSet::new();
        let says_more = |case: &&CaseResult| {
            is_open(case.index)
                || suite
                    .cases
                    .get(case.index)
                    .is_some_and(|own| own.has_public_name)
                || said.insert((case.verdict, remarks(suite, judgement, case, reader)))
        };
        let mut detailed: Vec<&CaseResult> = judgement.failures().filter(says_more).collect();
        detailed.sort_by_key(|case| !leading.contains(&case.index));
        detailed.truncate(if reader == Reader::Student(Reveal::All) {
            usize::MAX
        } else {
            MOST_DETAILED
        });
        detailed.sort_by_key(|case| case.index);
        let failure = |case: &&'a CaseResult| Failure {
            name: name(case.index),
            verdict: case.verdict,
            remarks: remarks(suite, judgement, case, reader),
            data: suite
                .cases
                .get(case.index)
                .filter(|_| is_open(case.index))
                .map(|own| Data {
                    command: crate::invocation::command_line(own),
                    input: start_of(suite, &own.input),
                    difference: case
                        .detail
                        .as_ref()
                        .and_then(|detail| detail.difference.as_ref()),
                    stderr: case.detail.as_ref().map_or("", |detail| &detail.stderr),
                }),
        };
        Self {
            groups,
            other_failures: judgement.failures().count() - detailed.len(),
            failures: judgement
                .counterexample
                .iter()
                .map(explained)
                .chain(detailed.iter().map(failure))
                .collect(),
        }
    }
}

/// What the cases outside every group earned and could earn, where their points are simply added.
pub(crate) fn loose_points(suite: &Suite, judgement: &Judgement) -> Option<(f64, f64)> {
    let loose: Vec<_> = suite.root.own_cases().collect();
    let maximum: Option<f64> = loose
        .iter()
        .map(|&index| suite.cases[index].score.maximum())
        .sum();
    let score = judgement
        .cases_among(&loose)
        .fold(0.0, |sum, case| sum + case.score);
    let is_sum = matches!(suite.root.aggregation, salto_model::Aggregation::Sum)
        && judgement.score.is_some();
    Some((score, maximum.filter(|maximum| is_sum && *maximum > 0.0)?))
}

/// A counterexample is no case of the suite, so any reader may see all of it.
fn explained(counterexample: &Counterexample) -> Failure<'_> {
    let detail = counterexample.result.detail.as_deref();
    let cause = detail.and_then(|detail| detail.cause.clone()).map(describe);
    Failure {
        name: "a small input that shows the fault".to_owned(),
        verdict: counterexample.result.verdict,
        remarks: [tell(counterexample, "your program")]
            .into_iter()
            .chain(cause)
            .collect(),
        data: Some(Data {
            command: None,
            input: counterexample.input.clone(),
            difference: detail.and_then(|detail| detail.difference.as_ref()),
            stderr: detail.map_or("", |detail| &detail.stderr),
        }),
    }
}

fn remarks(suite: &Suite, judgement: &Judgement, case: &CaseResult, reader: Reader) -> Vec<String> {
    let open = reader.sees_data(suite, judgement, case.index);
    let mut remarks = Vec::from_iter(reader.cause(suite, judgement, case));
    if let Some(detail) = &case.detail {
        remarks.extend(detail.hint.map(|hint| format!("Hint: {hint}")));
        let messages = [
            (open, &detail.team_message),
            (reader.sees_faults(), &detail.judge_message),
        ];
        let messages = messages
            .into_iter()
            .filter(|(shown, message)| *shown && !message.trim().is_empty());
        remarks
            .extend(messages.map(|(_, message)| format!("The checker says: {}", message.trim())));
    }
    // The setter's advice describes the case, as its name does.
    let advice = suite
        .cases
        .get(case.index)
        .filter(|case| open || case.has_public_name)
        .and_then(|case| case.hint.as_ref());
    remarks.extend(advice.map(|advice| format!("Hint: {}", advice.trim())));
    remarks
}

/// The first lines of a test file, with `…` if there is more.
fn start_of(suite: &Suite, content: &Content) -> String {
    match preview(suite, content) {
        Ok((start, is_whole)) => start + if is_whole { "" } else { "…" },
        Err(_) => "the file can no longer be read".to_owned(),
    }
}
