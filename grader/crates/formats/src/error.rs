//! What can be wrong with a package. Each is the user's to mend, and names its file.

use std::io;
use std::path::{Path, PathBuf};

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
    #[error("{}: {cause}", path.display())]
    Invalid {
        /// The file or folder.
        path: PathBuf,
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
    /// A checktestdata script is malformed, or fails whatever the input.
    #[error("line {line} of the checktestdata script: {cause}")]
    Script {
        /// Counted from 1.
        line: usize,
        /// What is wrong.
        cause: String,
    },
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn invalid(path: &Path, cause: impl Into<String>) -> Self {
        Self::Invalid {
            path: path.to_owned(),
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
