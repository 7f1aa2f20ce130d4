//! Which of a case's expectations a run did not meet.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{ExpectedStatus, Output};

/// An expectation that a run did not meet. Its `Display` quotes the case's data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unmet {
    /// It exited with another status than the case states.
    ExitStatus {
        /// What it exited with.
        actual: i32,
        /// What the case states.
        expected: ExpectedStatus,
    },
    /// Something that it printed or wrote is wrong.
    Output(Output, Mismatch),
    /// The submission lacks the function that is called, or its types do not fit this signature.
    NoSuchFunction(String),
    /// A unit test did not pass.
    Test(TestFailure),
    /// A check failed, for this reason.
    Check(String),
    /// A call ended otherwise than expected.
    Call {
        /// The call, shortened.
        call: String,
        /// How it ended; `None` if the program exited during the call.
        actual: Option<CallEnd>,
        /// How it should have, where that is a single value or exception.
        expected: Option<CallEnd>,
    },
}

/// Why a unit test did not pass.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestFailure {
    /// An assertion failed, with this message.
    Assertion(String),
    /// It raised this exception.
    Exception(String),
    /// It could not start, for this reason.
    NotLoaded(String),
    /// It was skipped.
    Skipped,
    /// The process exited in the middle of it.
    Exited,
    /// The run ended without a word on it.
    NotReported,
}

impl TestFailure {
    fn concealed(&self) -> &'static str {
        match self {
            Self::Assertion(_) => "an assertion failed",
            Self::Exception(_) => "the test ended with an exception",
            Self::NotLoaded(_) => "the tests could not be started on this submission",
            Self::Skipped => "the test was skipped, which counts as a failure",
            Self::Exited => "the program exited before the test had finished",
            Self::NotReported => "the test was not run, which counts as a failure",
        }
    }
}

/// How an output fails its [`Matcher`](crate::Matcher).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mismatch {
    /// The file is not there.
    NotWritten,
    /// It first differs from the expected text at this line and byte, both counted from 1.
    Differs {
        /// The line.
        line: u64,
        /// The byte, from the start of the output.
        byte: u64,
    },
    /// It lacks a pattern.
    Lacks {
        /// The pattern's description.
        pattern: String,
        /// The output on one line, shortened.
        actual: String,
    },
    /// It holds the pattern with this description.
    Holds(String),
    /// Its numbers are others.
    Numbers {
        /// Its numbers, shortened.
        actual: String,
        /// The expected ones, shortened.
        expected: String,
    },
    /// It fits none of several alternatives. This is how it fails the first.
    NoneOf(Box<Mismatch>),
}

/// How a call ended, in short.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallEnd {
    /// With this value.
    Returned(String),
    /// With this exception.
    Raised(String),
    /// It was never made, because the code before it raised this exception.
    NotCalled(String),
}

impl Unmet {
    /// The same in words that tell nothing of the case, and nothing that a program could choose.
    pub fn concealed(&self) -> &'static str {
        match self {
            Self::Test(failure) => failure.concealed(),
            Self::Check(_) => "the check failed",
            Self::ExitStatus { .. } => "the exit status is not the expected one",
            Self::NoSuchFunction(_) => {
                "the function is missing, or has other parameters than asked for"
            }
            Self::Output(Output::Stdout | Output::Terminal, _) => "the output is not as expected",
            Self::Output(Output::Stderr, _) => "standard error is not as expected",
            Self::Output(Output::File(_), Mismatch::NotWritten) => {
                "an expected file was not written"
            }
            Self::Output(Output::File(_), _) => "a file that it wrote is not as expected",
            Self::Call {
                actual: Some(CallEnd::Returned(_)),
                ..
            } => "the function returned a wrong result",
            Self::Call {
                actual: Some(CallEnd::Raised(_)),
                ..
            } => "the function raised an unexpected exception",
            Self::Call {
                actual: Some(CallEnd::NotCalled(_)),
                ..
            } => "an exception was raised before the function could be called",
            Self::Call { actual: None, .. } => "the program exited before the function returned",
        }
    }
}

impl fmt::Display for Unmet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ExitStatus { actual, expected } => {
                write!(f, "exit status {actual}, expected {expected}")
            }
            Self::NoSuchFunction(signature) => {
                write!(f, "the submission has no function that fits `{signature}`")
            }
            Self::Output(output, mismatch) => mismatch.write(output, f),
            Self::Test(TestFailure::Assertion(text) | TestFailure::Exception(text))
            | Self::Check(text)
                if !text.is_empty() =>
            {
                f.write_str(text)
            }
            Self::Test(TestFailure::NotLoaded(cause)) => write!(f, "{}: {cause}", self.concealed()),
            Self::Test(_) | Self::Check(_) => f.write_str(self.concealed()),
            Self::Call {
                call,
                actual,
                expected,
            } => {
                match actual {
                    Some(CallEnd::Returned(value)) => write!(f, "`{call}` returned {value}")?,
                    Some(CallEnd::Raised(exception)) => write!(f, "`{call}` raised {exception}")?,
                    Some(CallEnd::NotCalled(exception)) => {
                        let why = "the code that runs before it raised";
                        return write!(f, "`{call}` was never called: {why} {exception}");
                    }
                    None => write!(f, "the program exited before `{call}` returned")?,
                }
                match expected {
                    Some(CallEnd::Returned(value)) => write!(f, ", expected {value}"),
                    Some(CallEnd::Raised(exception)) => {
                        write!(f, ", expected it to raise {exception}")
                    }
                    Some(CallEnd::NotCalled(_)) | None => Ok(()),
                }
            }
        }
    }
}

impl Mismatch {
    fn write(&self, output: &Output, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotWritten => write!(f, "did not write {output}"),
            Self::Differs { line, byte } => {
                write!(f, "{output} first differs at line {line} (byte {byte})")
            }
            Self::Lacks { pattern, actual } => {
                write!(f, "{output} does not contain {pattern}; it is \"{actual}\"")
            }
            Self::Holds(pattern) => write!(f, "{output} contains {pattern}, which it must not"),
            Self::Numbers { actual, expected } => write!(
                f,
                "the numbers in {output} are [{actual}], expected [{expected}]"
            ),
            Self::NoneOf(first) => {
                first.write(output, f)?;
                f.write_str(", and fits no other accepted form")
            }
        }
    }
}
