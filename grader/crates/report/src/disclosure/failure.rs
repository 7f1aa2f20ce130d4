//! The failures that a reader is shown in full, with as much of their data as they may see.

use std::collections::HashSet;

use salto_model::{
    Case, CaseResult, Content, Counterexample, Difference, Invocation, Suite, Verdict,
};

use crate::counterexample::failed_call;
use crate::preview::start_of;
use crate::reveal::{Reader, View};
use crate::{Reveal, describe, describe_counterexample, invocation};

/// The failures that are shown in full; the rest get their verdict.
const MOST_DETAILED: usize = 5;
/// How many of a case's files are shown.
const MOST_FILES: usize = 6;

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

#[derive(Default)]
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

/// The counterexample, if there is one, and then some of the failed cases in order. The first failure
/// of each group is chosen before the second of any, and a secret case only if it says something new.
pub(super) fn select<'a>(view: &View<'a>) -> Vec<Failure<'a>> {
    let judgement = view.judgement;
    let firsts = judgement.listed_groups().filter_map(|group| {
        let results = judgement.cases_among(&group.cases);
        let failed = results.filter(|case| case.verdict != Verdict::Ac);
        failed.map(|case| case.index).min()
    });
    let firsts: HashSet<usize> = firsts.collect();
    let mut said = HashSet::new();
    let says_more = |case: &&CaseResult| {
        view.sees_data(case.index)
            || view.has_public_name(case.index)
            || said.insert((case.verdict, remarks(view, case)))
    };
    let mut chosen: Vec<&CaseResult> = judgement.failures().filter(says_more).collect();
    if view.reader != Reader::Student(Reveal::All) {
        chosen.sort_by_key(|case| !firsts.contains(&case.index));
        chosen.truncate(MOST_DETAILED);
        chosen.sort_by_key(|case| case.index);
    }
    let counterexample = judgement.counterexample.iter();
    let counterexample = counterexample.map(|found| Failure::of_counterexample(view.suite, found));
    let cases = chosen.into_iter().map(|case| Failure::of_case(view, case));
    counterexample.chain(cases).collect()
}

impl<'a> Failure<'a> {
    fn of_case(view: &View, result: &'a CaseResult) -> Self {
        let revealed = view
            .case(result.index)
            .filter(|_| view.sees_data(result.index));
        Self {
            index: Some(result.index),
            name: view.case_name(result.index),
            verdict: result.verdict,
            remarks: remarks(view, result),
            data: revealed.map(|case| Data::of_case(view.suite, case, result)),
        }
    }

    /// A counterexample is no case of the suite, so any reader may see all of it.
    fn of_counterexample(suite: &Suite, counterexample: &'a Counterexample) -> Self {
        let mut remarks = vec![describe_counterexample(counterexample, "your program")];
        if let Some(detail) = &counterexample.result.detail {
            if failed_call(counterexample).is_none() {
                remarks.extend(detail.cause.clone().map(describe));
            }
            remarks.extend(detail.diagnosis.iter().map(ToString::to_string));
        }
        Self {
            index: None,
            name: "a small input that shows the fault".to_owned(),
            verdict: counterexample.result.verdict,
            remarks,
            data: Some(Data {
                is_call: !suite.functions.is_empty(),
                input: counterexample.input.clone(),
                ..Data::of_run(&counterexample.result)
            }),
        }
    }
}

impl<'a> Data<'a> {
    /// What the program printed.
    fn of_run(result: &'a CaseResult) -> Self {
        let detail = result.detail.as_deref();
        Self {
            difference: detail.and_then(|detail| detail.difference.as_ref()),
            stderr: without_build_folder(detail.map_or("", |detail| &detail.stderr)),
            ..Self::default()
        }
    }

    fn of_case(suite: &Suite, case: &Case, result: &'a CaseResult) -> Self {
        let read = |content: &Content| start_of(suite, content);
        let mut data = Self {
            command: invocation::command_line(case),
            is_call: matches!(case.invocation, Invocation::Call { .. }),
            input: read(&case.input),
            expected: invocation::expectations(case, &read),
            ..Self::of_run(result)
        };
        for file in case.files.iter().take(MOST_FILES) {
            let heading = format!("The file {}", file.path.display());
            data.given.push((heading, read(&file.content)));
        }
        match &case.invocation {
            Invocation::Call { stdin } if !stdin.is_empty() => {
                let text = read(&stdin.as_str().into());
                data.given.push(("Standard input".into(), text));
            }
            Invocation::Call { .. } => {}
            // A difference shows the answer already, and an interactor's is no output.
            _ if data.difference.is_some() || suite.interactor.is_some() => {}
            _ if case.expected.checks_answer => {
                data.expected
                    .insert(0, ("the output".into(), read(&case.answer)));
            }
            _ => {}
        }
        data
    }
}

fn remarks(view: &View, case: &CaseResult) -> Vec<String> {
    let (reader, is_revealed) = (view.reader, view.sees_data(case.index));
    let mut remarks = Vec::from_iter(view.cause(case));
    if let Some(detail) = &case.detail {
        let diagnosis = detail.diagnosis.iter().filter(|_| is_revealed);
        remarks.extend(diagnosis.map(ToString::to_string));
        let hint = (detail.hint).filter(|hint| reader.sees_advice() || !hint.is_for_teacher());
        remarks.extend(hint.map(|hint| format!("Hint: {hint}")));
        for (is_shown, message) in [
            (is_revealed, detail.team_message.trim()),
            (reader.sees_faults(), detail.judge_message.trim()),
        ] {
            if is_shown && !message.is_empty() {
                remarks.push(format!("The checker says: {message}"));
            }
        }
    }
    let hint = view.setters_hint(case.index);
    remarks.extend(hint.map(|hint| format!("Hint: {}", hint.trim())));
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
