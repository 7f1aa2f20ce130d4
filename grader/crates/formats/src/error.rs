//! What can go wrong in reading or writing a package.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use salto_files::WriteError;
use salto_model::Blame;

/// Why a problem or a program could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system refused.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file breaks its format's rules, or one of salto's size limits.
    #[error("{}: {}{cause}", path.display(), line.map_or(String::new(), |line| format!("line {line}: ")))]
    Invalid {
        /// The file or folder.
        path: PathBuf,
        /// Counted from 1, where the mistake is on one line.
        line: Option<usize>,
        /// What is wrong, and how to mend it.
        cause: String,
    },
    /// The package is sound, but judging it needs something that salto lacks.
    #[error("{}: salto does not support {feature}", path.display())]
    Unsupported {
        /// The file that asks for it.
        path: PathBuf,
        /// What it asks for.
        feature: String,
    },
    /// A new package could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// An archive could not be unpacked into the store, through no fault of its own.
    #[error("cannot unpack a package into the store: {0}")]
    Store(io::Error),
}

impl Blame for Error {
    fn is_users_mistake(&self) -> bool {
        match self {
            Self::Write(error) => error.is_users_mistake(),
            Self::Store(_) => false,
            _ => true,
        }
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn at_line(path: &Path, line: usize, cause: impl Display) -> Self {
        Self::Invalid {
            path: path.to_owned(),
            line: Some(line),
            cause: cause.to_string(),
        }
    }

    pub(crate) fn invalid(path: &Path, cause: impl Into<String>) -> Self {
        Self::Invalid {
            path: path.to_owned(),
            line: None,
            cause: cause.into(),
        }
    }
}

/// Adds the path that [`io::Error`] lacks.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io {
            path: path.to_owned(),
            cause,
        })
    }
}
