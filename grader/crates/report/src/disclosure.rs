//! A judgement cut down to what its [`Reader`] may see. Pages and Gradescope's file are made from
//! this view alone, so what it leaves out cannot leak through them.

use std::collections::HashSet;

use salto_model::{
    Case, CaseResult, Content, Counterexample, Difference, Invocation, Judgement, Suite, Verdict,
};

use crate::reveal::{Reader, case_number, is_sample, preview};
use crate::scoring::{self, Tally};
use crate::{Reveal, describe, duration, tell};

/// The failures that are shown in full; the rest get their verdict.
const MOST_DETAILED: usize = 5;
/// How many of a case's files are shown.
const MOST_FILES: usize = 6;

pub(crate) struct Disclosure<'a> {
    pub groups: Vec<Group>,
    pub failures: Vec<Failure<'a>>,
    /// Every case once, in order.
    pub cases: Vec<CaseSummary>,
    /// What to say of the cases that are in none of `groups`, since theirs was never reached.
    pub unreached: Option<String>,
}

pub(crate) struct Group {
    pub name: String,
    pub verdict: Verdict,
    /// What it earned and could earn, if it is worth anything.
    pub points: Option<(f64, f64)>,
    pub skipped: bool,
    /// Why it has these points, and why cases were not run. It may be empty.
    pub explanation: String,
    pub cases: Vec<CaseSummary>,
}

/// A case, in brief.
#[derive(Clone)]
pub(crate) struct CaseSummary {
    pub index: usize,
    /// `7`, or `S2` for a sample.
    pub label: String,
    pub name: String,
    /// `None` if it did not run.
    pub verdict: Option<Verdict>,
    /// Time and memory, which a program can use to spell out its input.
    pub usage: Option<String>,
    /// What it earned and could earn, if its name is public and its points are its own.
    pub points: Option<(f64, f64)>,
    /// Why it failed, if it has a name and there is more to say than the verdict.
    pub cause: Option<String>,
}

pub(crate) struct Failure<'a> {
    /// The case's index; `None` for a counterexample.
    pub index: Option<usize>,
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
    /// Whether `input` is a call of a function, and not standard input.
    pub is_call: bool,
    pub input: String,
    /// What else the run is given, and what else is expected of it, each under a heading.
    pub given: Vec<(String, String)>,
    pub expected: Vec<(String, String)>,
    pub difference: Option<&'a Difference>,
    pub stderr: String,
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
        let unscored: HashSet<usize> = scoring::all_or_nothing_cases(&suite.root)
            .into_iter()
            .collect();
        let summary = |index: usize| {
            let result: Option<&CaseResult> = results.get(index).copied().flatten();
            let usage = |case: &CaseResult| format!("{}, {}", duration(case.cpu), case.memory);
            let case = suite.cases.get(index).filter(|case| case.has_public_name);
            let maximum = case.and_then(|case| case.score.maximum());
            CaseSummary {
                index,
                points: (result.map(|case| case.score))
                    .zip(maximum.filter(|max| *max > 0.0 && !unscored.contains(&index))),
                cause: (result.filter(|_| case.is_some()))
                    .and_then(|case| reader.cause(suite, judgement, case)),
                label: format!(
                    "{}{}",
                    if is_sample(suite, index) { "S" } else { "" },
                    case_number(suite, index)
                ),
                name: name(index),
                verdict: result.map(|case| case.verdict),
                usage: result
                    .filter(|case| is_open(index) && case.memory.0 > 0)
                    .map(usage),
            }
        };
        let cases: Vec<CaseSummary> = (0..suite.cases.len()).map(summary).collect();
        let among = |indices: &[usize]| -> Vec<CaseSummary> {
            let known = indices.iter().filter_map(|index| cases.get(*index));
            known.cloned().collect()
        };
        let explain = |name: &str, needs: Option<&String>, indices: &[usize]| {
            let verdicts = || {
                indices
                    .iter()
                    .filter_map(|index| cases.get(*index))
                    .map(|case| case.verdict)
            };
            let tally = Tally {
                cases: verdicts().count(),
                passed: verdicts().filter(|own| *own == Some(Verdict::Ac)).count(),
                not_run: verdicts().filter(Option::is_none).count(),
            };
            let needed = judgement
                .groups
                .iter()
                .find(|group| Some(&group.name) == needs);
            let needed = needed.map(|group| reader.group_name(suite, judgement, group));
            match judgement.verdict {
                Verdict::Ac if tally.passed == tally.cases => String::new(),
                Verdict::Ce => String::new(),
                _ => scoring::explain(suite, name, needed.as_deref(), tally),
            }
        };
        let group = |group: &salto_model::GroupResult| Group {
            explanation: explain(&group.name, group.skipped_for.as_ref(), &group.cases),
            name: reader.group_name(suite, judgement, group),
            verdict: group.verdict,
            points: group
                .score
                .zip(group.max_score)
                .filter(|(_, max)| *max > 0.0),
            skipped: group.skipped_for.is_some(),
            cases: among(&group.cases),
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
        let mut unreached = None;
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
                explanation: explain("", None, &loose),
                cases: among(&loose),
            });
        } else if !loose.is_empty() {
            unreached = Some(scoring::not_run(loose.len()));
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
            index: Some(case.index),
            name: name(case.index),
            verdict: case.verdict,
            remarks: remarks(suite, judgement, case, reader),
            data: suite
                .cases
                .get(case.index)
                .filter(|_| is_open(case.index))
                .map(|own| Data::new(suite, own, case)),
        };
        Self {
            groups,
            cases,
            unreached,
            failures: judgement
                .counterexample
                .iter()
                .map(|found| explained(suite, found))
                .chain(detailed.iter().map(failure))
                .collect(),
        }
    }
}

impl<'a> Data<'a> {
    fn new(suite: &Suite, case: &Case, result: &'a CaseResult) -> Self {
        let detail = result.detail.as_deref();
        let difference = detail.and_then(|detail| detail.difference.as_ref());
        let read = |content: &Content| match start_of(suite, content) {
            text if text.contains('\0') => format!("{} bytes of binary data", content.size()),
            text => text,
        };
        let files = case.files.iter().take(MOST_FILES);
        let mut given: Vec<_> = files
            .map(|file| {
                (
                    format!("The file {}", file.path.display()),
                    read(&file.content),
                )
            })
            .collect();
        let mut expected = crate::invocation::expectations(case, &read);
        match &case.invocation {
            Invocation::Call { stdin } if !stdin.is_empty() => {
                given.push(("Standard input".into(), read(&stdin.as_str().into())));
            }
            Invocation::Call { .. } => {}
            // A difference shows the answer already, and an interactor's is no output.
            _ if difference.is_some() || suite.interactor.is_some() => {}
            _ if case.expected.checks_answer => {
                expected.insert(0, ("the output".into(), read(&case.answer)));
            }
            _ => {}
        }
        Self {
            command: crate::invocation::command_line(case),
            is_call: matches!(case.invocation, Invocation::Call { .. }),
            input: read(&case.input),
            given,
            expected,
            difference,
            stderr: detail
                .map(|detail| without_build_folder(&detail.stderr))
                .unwrap_or_default(),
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
fn explained<'a>(suite: &Suite, counterexample: &'a Counterexample) -> Failure<'a> {
    let detail = counterexample.result.detail.as_deref();
    let cause = detail.and_then(|detail| detail.cause.clone()).map(describe);
    Failure {
        index: None,
        name: "a small input that shows the fault".to_owned(),
        verdict: counterexample.result.verdict,
        remarks: [tell(counterexample, "your program")]
            .into_iter()
            .chain(cause)
            .chain(
                detail
                    .and_then(|detail| detail.diagnosis.as_ref())
                    .map(ToString::to_string),
            )
            .collect(),
        data: Some(Data {
            command: None,
            is_call: !suite.functions.is_empty(),
            given: Vec::new(),
            expected: Vec::new(),
            input: counterexample.input.clone(),
            difference: detail.and_then(|detail| detail.difference.as_ref()),
            stderr: detail
                .map(|detail| without_build_folder(&detail.stderr))
                .unwrap_or_default(),
        }),
    }
}

fn remarks(suite: &Suite, judgement: &Judgement, case: &CaseResult, reader: Reader) -> Vec<String> {
    let open = reader.sees_data(suite, judgement, case.index);
    let mut remarks = Vec::from_iter(reader.cause(suite, judgement, case));
    if let Some(detail) = &case.detail {
        remarks.extend(
            detail
                .diagnosis
                .iter()
                .filter(|_| open)
                .map(ToString::to_string),
        );
        let hint = detail
            .hint
            .filter(|hint| reader.sees_advice() || !hint.is_for_teacher());
        remarks.extend(hint.map(|hint| format!("Hint: {hint}")));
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

/// `text` with a program's files under their own names, and not their paths in the teacher's store.
fn without_build_folder(text: &str) -> String {
    let shorten = |word: &'_ str| {
        let (before, after) = word.split_once("/builds/")?;
        let (hash, file) = after.split_once("/files/")?;
        (hash.len() == 64).then(|| format!("{}{file}", &before[..before.find('/').unwrap_or(0)]))
    };
    let words = text.split_inclusive(char::is_whitespace);
    words
        .map(|word| shorten(word).unwrap_or_else(|| word.to_owned()))
        .collect()
}

/// The first lines of a test file, with `…` if there is more.
pub(crate) fn start_of(suite: &Suite, content: &Content) -> String {
    match preview(suite, content) {
        Ok((start, is_whole)) => start + if is_whole { "" } else { "…" },
        Err(_) => "the file can no longer be read".to_owned(),
    }
}
