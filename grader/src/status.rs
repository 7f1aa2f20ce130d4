//! The exit statuses.

use salto_model::Blame;
use std::io;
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

impl Status {
    /// An error is the user's mistake unless something in it is known to be a fault.
    pub fn of(error: &anyhow::Error) -> Self {
        let is_fault = |cause: &(dyn std::error::Error + 'static)| {
            cause
                .downcast_ref::<salto_judge::Error>()
                .is_some_and(|error| !error.is_users_mistake())
                || cause
                    .downcast_ref::<salto_classroom::Error>()
                    .is_some_and(|error| !error.is_users_mistake())
                || cause
                    .downcast_ref::<salto_authoring::Error>()
                    .is_some_and(|error| !error.is_users_mistake())
                || cause
                    .downcast_ref::<io::Error>()
                    .is_some_and(|error| error.kind() == io::ErrorKind::StorageFull)
        };
        if error.chain().any(is_fault) {
            Self::Fault
        } else {
            Self::Mistake
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}
