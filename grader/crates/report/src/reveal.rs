//! Which cases a report may show.

use std::io::{self, Read};
use std::str::FromStr;

use salto_model::{CaseResult, Content, GroupResult, Judgement, Suite};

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

impl Reveal {
    /// The values of `--reveal`.
    pub const NAMES: [&str; 4] = ["none", "samples", "first-failure", "all"];

    /// Whether the data of `case`, one of `judgement`'s, may be shown.
    pub fn shows(self, judgement: &Judgement, case: &CaseResult) -> bool {
        self.shows_at(judgement, case.index, case.sample)
    }

    /// The same for the case at `index`, which need not have run.
    pub(crate) fn shows_at(self, judgement: &Judgement, index: usize, sample: bool) -> bool {
        let is_first = || {
            judgement
                .failures()
                .next()
                .is_some_and(|first| first.index == index)
        };
        match self {
            Self::None => false,
            Self::Samples => sample,
            Self::FirstFailure => sample || is_first(),
            Self::All => true,
        }
    }

    /// What went wrong under JE. It may quote a checker or a secret case, so it is cut to a pointer
    /// where those stay hidden.
    pub fn fault(self, judgement: &Judgement) -> Option<&str> {
        let fault = judgement.fault.as_deref()?;
        let hidden = matches!(self, Self::None | Self::Samples);
        Some(if hidden {
            "the grader or a checker failed; --reveal first-failure shows how"
        } else {
            fault
        })
    }

    /// What to call `case`. Where secret cases stay hidden it gets a number, since its name may give
    /// its shape away.
    pub fn name(self, suite: &Suite, case: &CaseResult) -> String {
        self.disguise(suite, case.index)
            .unwrap_or_else(|| case.name.clone())
    }

    /// What to call `group`, which may bear the name of a secret case.
    pub(crate) fn group_name(self, suite: &Suite, group: &GroupResult) -> String {
        let disguise = namesake(suite, group).and_then(|index| self.disguise(suite, index));
        disguise.unwrap_or_else(|| group.name.clone())
    }

    fn disguise(self, suite: &Suite, index: usize) -> Option<String> {
        let up_to = suite.cases.get(..=index)?;
        (!up_to[index].sample && matches!(self, Self::None | Self::Samples))
            .then(|| secret_name(up_to.iter().filter(|case| !case.sample).count()))
    }
}

/// What the secret case with this number among them is called.
pub(crate) fn secret_name(number: usize) -> String {
    format!("secret case {number}")
}

/// The case that `group` is named for. Some formats make a group of each case, and some teachers a
/// folder, whose files are then just called `input` and `output`.
pub(crate) fn namesake(suite: &Suite, group: &GroupResult) -> Option<usize> {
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

impl FromStr for Reveal {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let all = [Self::None, Self::Samples, Self::FirstFailure, Self::All];
        Self::NAMES
            .into_iter()
            .zip(all)
            .find(|&(known, _)| known == name)
            .map(|(_, reveal)| reveal)
            .ok_or_else(|| format!("expected one of {}", Self::NAMES.join(", ")))
    }
}

/// The start of `input`, and whether that is all of it.
pub(crate) fn preview(suite: &Suite, input: &Content) -> io::Result<(String, bool)> {
    let mut bytes = Vec::new();
    salto_files::open_test_file(suite, input)?
        .take(SMALL_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let start: String = text.split_inclusive('\n').take(SMALL_LINES).collect();
    let is_whole = start.len() == text.len() && bytes.len() <= SMALL_BYTES;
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
