//! The one rule for who may see what of a judgement. Every report asks a [`Reader`].

use std::io::{self, Read};
use std::str::FromStr;

use salto_model::{CaseResult, Cause, Content, GroupResult, Judgement, Note, Suite};

use crate::words::{describe, describe_secret};

/// An input is shown if it is no larger than this.
const SMALL_BYTES: usize = 2000;
const SMALL_LINES: usize = 40;

/// Whose input, answer, output and standard error are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reveal {
    /// No case's.
    None,
    /// The samples'.
    Samples,
    /// The samples', and that of the first case that fails.
    FirstFailure,
    /// Every case's.
    All,
}

/// Who reads a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reader {
    /// The teacher, who sees everything.
    Teacher,
    /// A student, on a page or in Gradescope.
    Student(Reveal),
    /// Whoever ran the command. They see the names of all cases and what a checker said as soon as
    /// any secret case is revealed; below that, they may be passing the output on to a student.
    Operator(Reveal),
}

impl Reveal {
    /// The values of `--reveal`.
    pub const NAMES: [&str; 4] = ["none", "samples", "first-failure", "all"];
}

impl Reader {
    /// Whether they see the input, answer, output and standard error of the case at `index`.
    pub fn sees_data(self, suite: &Suite, judgement: &Judgement, index: usize) -> bool {
        let (Self::Student(reveal) | Self::Operator(reveal)) = self else {
            return true;
        };
        match reveal {
            Reveal::None => false,
            Reveal::Samples => is_sample(suite, index),
            Reveal::FirstFailure => {
                is_sample(suite, index)
                    || judgement
                        .failures()
                        .next()
                        .is_some_and(|first| first.index == index)
            }
            Reveal::All => true,
        }
    }

    /// Whether they see the text of a fault and a checker's messages for the judge, which may
    /// quote a secret case.
    pub fn sees_faults(self) -> bool {
        matches!(
            self,
            Self::Teacher | Self::Operator(Reveal::FirstFailure | Reveal::All)
        )
    }

    /// Whether they see advice on the problem's settings and on the download.
    pub fn sees_advice(self) -> bool {
        !matches!(self, Self::Student(_))
    }

    /// The notes of `judgement` that are meant for them.
    pub fn notes(self, judgement: &Judgement) -> impl Iterator<Item = &Note> {
        let notes = judgement.notes.iter();
        notes.filter(move |note| self.sees_advice() || !note.is_for_teacher())
    }

    /// What went wrong under JE, or how to see that.
    pub fn fault(self, judgement: &Judgement) -> Option<&str> {
        let pointer = "the grader or a checker failed; --reveal first-failure shows how";
        judgement
            .fault
            .as_deref()
            .map(|fault| if self.sees_faults() { fault } else { pointer })
    }

    /// What ended a case's run. A program chooses its exit status and its signal, and could spell
    /// out a secret input with them.
    pub fn cause(self, suite: &Suite, judgement: &Judgement, case: &CaseResult) -> Option<String> {
        match (case.detail.as_ref()?.cause.clone()?, self) {
            (cause, _) if self.sees_data(suite, judgement, case.index) => Some(describe(cause)),
            (Cause::Crash(_), Self::Student(_)) => None,
            (cause, _) => Some(describe_secret(cause)),
        }
    }

    /// What to call the case at `index`. A secret case's name may give its shape away, so it gets
    /// a number.
    pub fn case_name(self, suite: &Suite, judgement: &Judgement, index: usize) -> String {
        match suite.cases.get(index) {
            // A student who appeals quotes the number.
            Some(case) if self == Self::Teacher && !case.sample && !case.has_public_name => {
                format!("{} (secret case {})", case.name, case_number(suite, index))
            }
            Some(case)
                if case.sample
                    || case.has_public_name
                    || self.sees_faults()
                    || self.sees_data(suite, judgement, index) =>
            {
                case.name.clone()
            }
            _ => format!("secret case {}", case_number(suite, index)),
        }
    }

    /// What to call `group`, which may bear the name of a secret case.
    pub fn group_name(self, suite: &Suite, judgement: &Judgement, group: &GroupResult) -> String {
        let hidden =
            namesake(suite, group).map(|index| (index, self.case_name(suite, judgement, index)));
        let hidden = hidden
            .filter(|(index, name)| self != Self::Teacher && *name != suite.cases[*index].name);
        hidden.map_or_else(|| group.name.clone(), |(_, name)| name)
    }
}

pub(crate) fn is_sample(suite: &Suite, index: usize) -> bool {
    suite.cases.get(index).is_some_and(|case| case.sample)
}

/// Samples and secret cases are each counted from 1.
pub(crate) fn case_number(suite: &Suite, index: usize) -> usize {
    let sample = is_sample(suite, index);
    suite
        .cases
        .iter()
        .take(index + 1)
        .filter(|case| case.sample == sample)
        .count()
}

/// The case that `group` is named for. Some formats make a group of each case, and some teachers a
/// folder, whose files are then just called `input` and `output`.
fn namesake(suite: &Suite, group: &GroupResult) -> Option<usize> {
    fn last(name: &str) -> &str {
        name.rsplit('/').next().unwrap_or(name)
    }
    group.cases.iter().copied().find(|&index| {
        suite.cases.get(index).is_some_and(|case| {
            let own = last(&case.name).to_lowercase();
            let is_nameless =
                ["in", "input", "test"].contains(&own.split('.').next().unwrap_or(""));
            last(&case.name) == last(&group.name) || (group.cases.len() == 1 && is_nameless)
        })
    })
}

/// A word that is no value of `--reveal`.
#[derive(Debug, thiserror::Error)]
#[error("expected one of {}", Reveal::NAMES.join(", "))]
pub struct UnknownReveal;

impl FromStr for Reveal {
    type Err = UnknownReveal;

    fn from_str(name: &str) -> Result<Self, UnknownReveal> {
        let all = [Self::None, Self::Samples, Self::FirstFailure, Self::All];
        Self::NAMES
            .into_iter()
            .zip(all)
            .find(|&(known, _)| known == name)
            .map(|(_, reveal)| reveal)
            .ok_or(UnknownReveal)
    }
}

/// The start of `input`, and whether that is all of it.
pub(crate) fn preview(suite: &Suite, input: &Content) -> io::Result<(String, bool)> {
    let mut bytes = Vec::new();
    salto_files::open_test_file(suite, input)?
        .take(SMALL_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    let is_cut = bytes.len() > SMALL_BYTES;
    // A character that is cut in two would make the rest look like another encoding.
    while is_cut
        && bytes.len() > SMALL_BYTES - 4
        && bytes
            .pop_if(|byte| !byte.is_ascii())
            .is_some_and(|byte| byte < 0xC0)
    {}
    let text = salto_files::decode(&bytes, None).text;
    let start: String = text.split_inclusive('\n').take(SMALL_LINES).collect();
    let is_whole = start.len() == text.len() && !is_cut;
    Ok((start, is_whole))
}

/// The input of the case at `index`, if it is small enough to show.
pub(crate) fn input_preview(suite: &Suite, index: usize) -> io::Result<Option<String>> {
    let start = suite
        .cases
        .get(index)
        .map(|case| preview(suite, &case.input));
    Ok(start
        .transpose()?
        .and_then(|(text, is_whole)| is_whole.then_some(text)))
}
