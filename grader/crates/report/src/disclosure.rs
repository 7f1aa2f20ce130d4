//! What a reader may know of a judgement. Pages and Gradescope's file are made from this view
//! alone, so whatever it leaves out cannot leak through them.

use std::collections::HashSet;

use salto_model::{
    CaseResult, Cause, Content, Counterexample, Difference, Judgement, Suite, Verdict,
};

use crate::reveal::{namesake, preview, secret_name};
use crate::{Reveal, describe, duration, tell};

/// The failures that are told in full; the rest get their verdict.
const TOLD: usize = 5;

/// Who reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reader {
    Teacher,
    Student(Reveal),
}

pub(crate) struct Disclosure<'a> {
    pub groups: Vec<Group>,
    pub failures: Vec<Failure<'a>>,
    /// The failed cases that are not among `failures`.
    pub untold: usize,
}

pub(crate) struct Group {
    pub name: String,
    pub verdict: Verdict,
    /// What it earned and could earn, if it is worth anything.
    pub points: Option<(f64, f64)>,
    pub skipped: bool,
    pub cases: Vec<Chip>,
}

/// A case, in brief.
pub(crate) struct Chip {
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
    pub input: String,
    pub difference: Option<&'a Difference>,
    pub stderr: &'a str,
}

impl<'a> Disclosure<'a> {
    pub fn new(suite: &Suite, judgement: &'a Judgement, reader: Reader) -> Self {
        let is_open = |index: usize| {
            let sample = suite.cases.get(index).is_some_and(|case| case.sample);
            match reader {
                Reader::Teacher => true,
                Reader::Student(reveal) => reveal.shows_at(judgement, index, sample),
            }
        };
        // Samples and secret cases are each counted from 1.
        let mut counts = [0; 2];
        let count = |case: &salto_model::Case| {
            counts[usize::from(case.sample)] += 1;
            counts[usize::from(case.sample)]
        };
        let numbers: Vec<usize> = suite.cases.iter().map(count).collect();
        let number = |index: usize| numbers.get(index).copied().unwrap_or_default();
        let name = |index: usize| match suite.cases.get(index) {
            Some(case) if case.sample || is_open(index) => case.name.clone(),
            _ => secret_name(number(index)),
        };
        let mut results = vec![None; suite.cases.len()];
        for case in &judgement.cases {
            if let Some(slot) = results.get_mut(case.index) {
                *slot = Some(case);
            }
        }
        let chip = |&index: &usize| {
            let result: Option<&CaseResult> = results.get(index).copied().flatten();
            let usage = |case: &CaseResult| format!("{}, {}", duration(case.cpu), case.memory);
            Chip {
                label: format!(
                    "{}{}",
                    if suite.cases.get(index).is_some_and(|case| case.sample) {
                        "S"
                    } else {
                        ""
                    },
                    number(index)
                ),
                name: name(index),
                verdict: result.map(|case| case.verdict),
                usage: result.filter(|_| is_open(index)).map(usage),
            }
        };
        let group = |group: &salto_model::GroupResult| Group {
            name: namesake(suite, group).map_or_else(|| group.name.clone(), name),
            verdict: group.verdict,
            points: group
                .score
                .zip(group.max_score)
                .filter(|(_, max)| *max > 0.0),
            skipped: group.skipped_for.is_some(),
            cases: group.cases.iter().map(chip).collect(),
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
                points: judgement
                    .score
                    .zip(judgement.max_score)
                    .filter(|_| groups.is_empty()),
                skipped: false,
                cases: loose.iter().map(chip).collect(),
            });
        }

        // The first failure of each group comes before the second of any, and a secret case is
        // told only if it has something new to say.
        let leading: HashSet<usize> = (judgement.listed_groups())
            .filter_map(|group| {
                judgement
                    .failures()
                    .map(|case| case.index)
                    .find(|index| group.cases.contains(index))
            })
            .collect();
        let mut said = HashSet::new();
        let is_news = |case: &&CaseResult| {
            is_open(case.index) || said.insert((case.verdict, remarks(suite, case, false, reader)))
        };
        let mut told: Vec<&CaseResult> = judgement.failures().filter(is_news).collect();
        told.sort_by_key(|case| !leading.contains(&case.index));
        told.truncate(if reader == Reader::Student(Reveal::All) {
            usize::MAX
        } else {
            TOLD
        });
        told.sort_by_key(|case| case.index);
        let failure = |case: &&'a CaseResult| Failure {
            name: name(case.index),
            verdict: case.verdict,
            remarks: remarks(suite, case, is_open(case.index), reader),
            data: suite
                .cases
                .get(case.index)
                .filter(|_| is_open(case.index))
                .map(|own| Data {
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
            untold: judgement.failures().count() - told.len(),
            failures: judgement
                .counterexample
                .iter()
                .map(explained)
                .chain(told.iter().map(failure))
                .collect(),
        }
    }
}

/// A counterexample is no case of the suite, so any reader may see all of it.
fn explained(counterexample: &Counterexample) -> Failure<'_> {
    let detail = counterexample.result.detail.as_deref();
    let cause = detail.and_then(|detail| detail.cause).map(describe);
    Failure {
        name: "a small input that shows the fault".to_owned(),
        verdict: counterexample.result.verdict,
        remarks: [tell(counterexample, "your program")]
            .into_iter()
            .chain(cause)
            .collect(),
        data: Some(Data {
            input: counterexample.input.clone(),
            difference: detail.and_then(|detail| detail.difference.as_ref()),
            stderr: detail.map_or("", |detail| &detail.stderr),
        }),
    }
}

fn remarks(suite: &Suite, case: &CaseResult, open: bool, reader: Reader) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(detail) = &case.detail {
        // A program chooses its exit status and its signal, and could spell out the input with them.
        remarks.extend(
            detail
                .cause
                .filter(|cause| open || !matches!(cause, Cause::Crash(_)))
                .map(describe),
        );
        remarks.extend(detail.hint.map(|hint| format!("Hint: {hint}")));
        let messages = [
            (open, &detail.team_message),
            (reader == Reader::Teacher, &detail.judge_message),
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
        .and_then(|case| case.hint.as_ref());
    remarks.extend(
        advice
            .filter(|_| open)
            .map(|advice| format!("Hint: {}", advice.trim())),
    );
    remarks
}

/// The first lines of a test file, with `…` if there is more.
fn start_of(suite: &Suite, content: &Content) -> String {
    match preview(suite, content) {
        Ok((start, is_whole)) => start + if is_whole { "" } else { "…" },
        Err(_) => "the file can no longer be read".to_owned(),
    }
}
