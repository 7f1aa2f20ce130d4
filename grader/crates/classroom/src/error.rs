//! What stops a whole class from being graded. One student's bad upload never does.

use std::io;
use std::path::{Path, PathBuf};

/// Why the class could not be graded, or its report not written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The download, the roster or the output folder is not what it must be.
    #[error("{}: {cause}", path.display())]
    Invalid {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong, and how to mend it.
        cause: String,
    },
    /// The disk is full, or failing.
    #[error(
        "cannot write to {}: {cause}. Any earlier report is intact, and the same command goes on from here",
        path.display()
    )]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Judging could not go on.
    #[error(transparent)]
    Judge(#[from] salto_judge::Error),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl salto_model::Blame for Error {
    fn is_users_mistake(&self) -> bool {
        match self {
            Self::Invalid { .. } => true,
            Self::Write { .. } => false,
            Self::Judge(error) => error.is_users_mistake(),
        }
    }
}

impl Error {
    pub(crate) fn invalid(path: &Path, cause: impl ToString) -> Self {
        Self::Invalid {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }

    /// For `map_err` on a write to `path`.
    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Write {
            path: path.to_owned(),
            cause,
        }
    }
}
