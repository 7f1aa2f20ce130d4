//! Why a script stops before its end.

/// Why a script does not accept an input.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CtdError {
    /// The input is at fault.
    #[error(transparent)]
    Illegal(IllegalInput),
    /// The script is malformed, or passes a limit.
    #[error("line {line} of the checktestdata script: {cause}")]
    Script {
        /// Counted from 1.
        line: usize,
        /// What is wrong.
        cause: String,
    },
}

/// An input that a script refuses.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause} (line {script_line} of the script)")]
pub struct IllegalInput {
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) script_line: usize,
    pub(super) cause: Failure,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Failure {
    /// Boxed, since every step of the interpreter returns this type.
    #[error("expected {}, found {}", .0[0], .0[1])]
    Mismatch(Box<[String; 2]>),
    #[error("an assertion fails")]
    Assertion,
    #[error("`{0}` is read before it is set")]
    Unset(Box<str>),
    #[error("cannot repeat {0} times")]
    BadCount(Box<str>),
    #[error("a number of more than a million bits")]
    NumberTooLarge,
    /// An operation is not defined for its operands.
    #[error("{0}")]
    Undefined(&'static str),
    /// The script passed a limit of salto's, which says nothing about the input.
    #[error("{0}")]
    OverLimit(Box<str>),
    /// This too is the script's fault.
    #[error("`{0}` is not a regular expression, or is too large")]
    BadPattern(Box<str>),
}
