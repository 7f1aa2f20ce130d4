//! The verdicts.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What became of a case, a group or a submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    /// Accepted.
    Ac,
    /// Wrong answer.
    Wa,
    /// Right but for white space, where a problem is strict about it.
    Pe,
    /// Time limit exceeded.
    Tle,
    /// Memory limit exceeded.
    Mle,
    /// Output limit exceeded.
    Ole,
    /// Run-time error.
    Rte,
    /// Compile error.
    Ce,
    /// A fault of the grader or a checker. It says nothing about the submission.
    Je,
}

impl Verdict {
    /// The short form: `AC`.
    pub fn code(self) -> &'static str {
        self.names().0
    }

    /// The long form: `accepted`.
    pub fn words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Ac => ("AC", "accepted"),
            Self::Wa => ("WA", "wrong answer"),
            Self::Pe => ("PE", "presentation error"),
            Self::Tle => ("TLE", "time limit exceeded"),
            Self::Mle => ("MLE", "memory limit exceeded"),
            Self::Ole => ("OLE", "output limit exceeded"),
            Self::Rte => ("RTE", "run-time error"),
            Self::Ce => ("CE", "compile error"),
            Self::Je => ("JE", "judge error"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}
