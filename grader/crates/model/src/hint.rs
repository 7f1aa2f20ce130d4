//! Common reasons for a failure, in words that reveal nothing of the case.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A likely reason for a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hint {
    /// The output is right but for upper and lower case.
    Case,
    /// The output is right but for white space.
    Spacing,
    /// The output is right once prompts are taken out.
    Prompt,
    /// There is no output.
    NoOutput,
    /// It failed while reading past the end of the input.
    ReadPastEnd,
    /// It printed the answer and went on.
    DidNotEnd,
    /// It printed the answer and then exited with a status other than 0.
    ExitStatus,
    /// It timed out on a tiny input.
    EndlessLoop,
    /// It was asleep or blocked.
    Idle,
    /// It and the interactor were waiting for each other.
    Flush,
    /// It is an executable that cannot be started here.
    NotForThisMachine,
    /// It was accepted although an integer differs, because of a tolerance.
    LooseInteger,
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Case => "the output differs from the answer only in upper and lower case",
            Self::Spacing => "the output differs from the answer only in white space",
            Self::Prompt => "the output is right but for a prompt or label before it; print only the answer",
            Self::NoOutput => "the program printed nothing to standard output",
            Self::ReadPastEnd => "the program seems to wait for more input after the end of the input",
            Self::DidNotEnd => {
                "the program printed the right answer but did not stop; it may be waiting for input after the end of the input"
            }
            Self::ExitStatus => "the output is right, but a program must end with exit status 0",
            Self::EndlessLoop => {
                "this input is tiny, so look for a loop that never ends, such as one waiting for input after the end of the input"
            }
            Self::Idle => "the program was idle, not computing: it slept, or waited for something that never came",
            Self::Flush => "the program was idle, waiting for the judge; flush the output after each query",
            Self::NotForThisMachine => "the executable is damaged, or was built for another kind of machine",
            Self::LooseInteger => {
                "an integer that differs from the answer was accepted under the float tolerance; exact integers can be asked for in the comparison"
            }
        })
    }
}
