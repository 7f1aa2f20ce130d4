//! The error that ends a command: a message, and the exit status that goes with it.

use std::fmt::Display;
use std::io;

use salto_model::Blame;

use crate::status::Status;

/// The result of a command, or of one of its steps.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command stopped. Only an error that says whose fault it is converts into one.
pub struct Error {
    /// [`Status::Mistake`] or [`Status::Fault`].
    pub status: Status,
    /// What went wrong, and where.
    pub message: String,
}

impl Error {
    /// A mistake in the command or its files.
    pub fn mistake(message: impl Display) -> Self {
        Self {
            status: Status::Mistake,
            message: message.to_string(),
        }
    }

    /// A failure that no change to the command or its files would prevent.
    pub fn fault(message: impl Display) -> Self {
        Self {
            status: Status::Fault,
            message: message.to_string(),
        }
    }

    /// Classifies a failure to use a path that the user gave. A full disk is not their mistake.
    pub fn user_path(what: impl Display) -> impl FnOnce(io::Error) -> Self {
        move |cause| match cause.kind() {
            io::ErrorKind::StorageFull => Self::from(cause).about(what),
            _ => Self::mistake(cause).about(what),
        }
    }

    /// Puts `what` before the message.
    pub fn about(self, what: impl Display) -> Self {
        Self {
            message: format!("{what}: {}", self.message),
            ..self
        }
    }
}

impl<E: Blame> From<E> for Error {
    fn from(error: E) -> Self {
        let mut message = error.to_string();
        for cause in std::iter::successors(error.source(), |cause| cause.source()) {
            let cause = cause.to_string();
            if !message.contains(&cause) {
                message = format!("{message}: {cause}");
            }
        }
        let status = if error.is_users_mistake() {
            Status::Mistake
        } else {
            Status::Fault
        };
        Self { status, message }
    }
}

/// Returns an [`Error::mistake`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::mistake(format!($($message)*)))
    };
}
pub(crate) use refuse;
