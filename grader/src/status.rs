//! The exit statuses.

use std::process::ExitCode;

/// How a command ended. When there are several to tell, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Nothing is wrong.
    Fine = 0,
    /// Not accepted, a regression, or a failing input found.
    Finding = 1,
    /// The user's mistake.
    Mistake = 2,
    /// A fault of the grader or a checker.
    Fault = 3,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}
