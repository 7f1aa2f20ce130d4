//! How a case starts the submission, and what it expects besides the answer.

use std::path::PathBuf;

use derive_more::Display;
use serde::{Deserialize, Serialize};

use crate::{Comparison, Content, Tolerance};

/// How a case starts the submission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Invocation {
    /// Directly, with the case's input as standard input.
    #[default]
    Program,
    /// By a shell command, in which `{program}` stands for the submission.
    Shell(String),
    /// By calling one of its functions. The case's input is the call, `median([3, 1, 2])`, and its
    /// answer is a [`CallResult`](crate::CallResult).
    Call {
        /// What the function finds on standard input.
        stdin: String,
    },
    /// By the unit test with this id. All of a suite's unit tests share a run.
    UnitTest(String),
    /// Not by itself: the case is a check on the submission as a whole.
    Check(crate::CheckRule),
}

/// What a run must do to pass. All of it must hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expected {
    /// Whether the checker compares standard output, or a call's result, with the case's answer.
    pub checks_answer: bool,
    /// How the run must exit.
    pub exit_status: ExpectedStatus,
    /// What it must print or write.
    pub outputs: Vec<(Output, Matcher)>,
}

impl Default for Expected {
    /// The answer, and no crash.
    fn default() -> Self {
        Self {
            checks_answer: true,
            exit_status: ExpectedStatus::Unstated,
            outputs: Vec::new(),
        }
    }
}

impl Expected {
    /// The files and texts that outputs are compared with.
    pub fn contents_mut(&mut self) -> Vec<&mut Content> {
        self.outputs
            .iter_mut()
            .flat_map(|(_, matcher)| matcher.contents_mut())
            .collect()
    }
}

/// The exit statuses that a case accepts. Being killed by a signal is always RTE.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
pub enum ExpectedStatus {
    /// 0. Any other status is RTE.
    #[display("0")]
    Unstated,
    /// This one. Any other is WA.
    Exactly(i32),
    /// Any but 0, which is WA.
    #[display("any but 0")]
    NonZero,
    /// Any.
    #[display("any")]
    Any,
    /// Any, and this one passes the case whatever the output is.
    #[display("{_0}, unless the output is right")]
    Suffices(i32),
}

impl ExpectedStatus {
    /// Whether a run may exit with `status`.
    pub fn allows(self, status: i32) -> bool {
        match self {
            Self::Unstated => status == 0,
            Self::Exactly(expected) => status == expected,
            Self::NonZero => status != 0,
            Self::Any | Self::Suffices(_) => true,
        }
    }
}

/// Something that a run prints or writes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
pub enum Output {
    /// Standard output.
    #[display("the output")]
    Stdout,
    /// Standard output, with or without standard error after it, for tests written for a terminal.
    #[display("the output")]
    Terminal,
    /// Standard error.
    #[display("standard error")]
    Stderr,
    /// A file, by its path in the working folder.
    #[display("`{}`", _0.display())]
    File(PathBuf),
}

/// A test of an [`Output`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Matcher {
    /// It equals this.
    Equals {
        /// The expected text or bytes.
        content: Content,
        /// Replaces the case's comparison.
        comparison: Option<Comparison>,
    },
    /// It holds this somewhere.
    Contains(Pattern),
    /// It holds this nowhere.
    NotContains(Pattern),
    /// Its numbers are these, in this order, whatever words surround them.
    Numbers {
        /// As they were written, so that long integers stay exact.
        numbers: Vec<String>,
        /// Replaces the tolerance of the case's comparison.
        tolerance: Option<Tolerance>,
    },
    /// Its numbers are these, by the rules of Moodle's VPL.
    VplNumbers {
        /// In order.
        numbers: Vec<crate::VplNumber>,
        /// Other numbers may come before them.
        at_end: bool,
    },
    /// One of these holds.
    AnyOf(Vec<Matcher>),
    /// All of these hold.
    AllOf(Vec<Matcher>),
}

impl Matcher {
    fn contents_mut(&mut self) -> Vec<&mut Content> {
        match self {
            Self::Equals { content, .. } => vec![content],
            Self::AnyOf(all) | Self::AllOf(all) => {
                all.iter_mut().flat_map(Self::contents_mut).collect()
            }
            Self::Contains(_)
            | Self::NotContains(_)
            | Self::Numbers { .. }
            | Self::VplNumbers { .. } => Vec::new(),
        }
    }
}

/// Something to search an output for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pattern {
    /// In the syntax of the `regex` crate. The output has LF line ends.
    pub regex: String,
    /// What messages call it, after "contain": `"usage"`, `a match of /^\d+$/`.
    pub description: String,
}
