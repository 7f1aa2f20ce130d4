//! The one rule for who may see what of a judgement. Every report asks a [`View`].

use salto_model::{Case, CaseResult, Cause, GroupResult, Judgement, Note, Suite};

use crate::words::{describe, describe_secret};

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

impl Reader {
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
}

/// One judgement, as one reader may see it. A case is given by its index in the suite.
pub(crate) struct View<'a> {
    pub reader: Reader,
    pub suite: &'a Suite,
    pub judgement: &'a Judgement,
    /// Each case's number. Samples and secret cases are each counted from 1.
    numbers: Vec<usize>,
    first_failure: Option<usize>,
}

impl<'a> View<'a> {
    pub fn new(reader: Reader, suite: &'a Suite, judgement: &'a Judgement) -> Self {
        let mut counts = [0; 2];
        let number = |case: &Case| {
            let count = &mut counts[usize::from(case.sample)];
            *count += 1;
            *count
        };
        Self {
            reader,
            suite,
            judgement,
            numbers: suite.cases.iter().map(number).collect(),
            first_failure: judgement.failures().next().map(|case| case.index),
        }
    }

    pub fn case(&self, index: usize) -> Option<&'a Case> {
        self.suite.cases.get(index)
    }

    fn is_sample(&self, index: usize) -> bool {
        self.case(index).is_some_and(|case| case.sample)
    }

    pub fn has_public_name(&self, index: usize) -> bool {
        self.case(index).is_some_and(|case| case.has_public_name)
    }

    /// Whether they see the case's input, answer, output and standard error.
    pub fn sees_data(&self, index: usize) -> bool {
        let (Reader::Student(reveal) | Reader::Operator(reveal)) = self.reader else {
            return true;
        };
        match reveal {
            Reveal::None => false,
            Reveal::Samples => self.is_sample(index),
            Reveal::FirstFailure => self.is_sample(index) || self.first_failure == Some(index),
            Reveal::All => true,
        }
    }

    /// The notes that are meant for them.
    pub fn notes(&self) -> Vec<&'a Note> {
        let is_for_them = |note: &&Note| self.reader.sees_advice() || !note.is_for_teacher();
        self.judgement.notes.iter().filter(is_for_them).collect()
    }

    /// What went wrong under JE, or how to see that.
    pub fn fault(&self) -> Option<&'a str> {
        let fault = self.judgement.fault.as_deref()?;
        Some(match self.reader.sees_faults() {
            true => fault,
            false => "the grader or a checker failed; --reveal first-failure shows how",
        })
    }

    /// What ended a case's run. A program chooses its exit status and its signal, and could spell
    /// out a secret input with them.
    pub fn cause(&self, case: &CaseResult) -> Option<String> {
        match (case.detail.as_ref()?.cause.clone()?, self.reader) {
            (cause, _) if self.sees_data(case.index) => Some(describe(cause)),
            (Cause::Crash(_), Reader::Student(_)) => None,
            (cause, _) => Some(describe_secret(cause)),
        }
    }

    /// The setter's hint for a case. It describes the case, as its name does.
    pub fn setters_hint(&self, index: usize) -> Option<&'a str> {
        let hint = self.case(index)?.hint.as_deref();
        hint.filter(|_| self.sees_data(index) || self.has_public_name(index))
    }

    fn number(&self, index: usize) -> usize {
        self.numbers.get(index).copied().unwrap_or(index + 1)
    }

    /// `7`, or `S2` for a sample.
    pub fn case_label(&self, index: usize) -> String {
        let prefix = if self.is_sample(index) { "S" } else { "" };
        format!("{prefix}{}", self.number(index))
    }

    /// What to call a case. A secret case's name may give its data away, so it gets a number.
    pub fn case_name(&self, index: usize) -> String {
        let is_public = self.is_sample(index) || self.has_public_name(index);
        match self.case(index) {
            // A student who appeals quotes the number.
            Some(case) if self.reader == Reader::Teacher && !is_public => {
                format!("{} (secret case {})", case.name, self.number(index))
            }
            Some(case) if is_public || self.reader.sees_faults() || self.sees_data(index) => {
                case.name.clone()
            }
            _ => format!("secret case {}", self.number(index)),
        }
    }

    /// What to call `group`, which may bear the name of a secret case.
    pub fn group_name(&self, group: &GroupResult) -> String {
        let hidden = namesake(self.suite, group).and_then(|index| {
            let name = self.case_name(index);
            (self.reader != Reader::Teacher && name != self.suite.cases[index].name).then_some(name)
        });
        hidden.unwrap_or_else(|| group.name.clone())
    }

    /// What to call the group for whose failure `group` was skipped.
    pub fn needed_group_name(&self, group: &GroupResult) -> Option<String> {
        let name = group.skipped_for.as_ref()?;
        let needed = self.judgement.groups.iter().find(|own| own.name == *name);
        Some(self.group_name(needed?))
    }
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
