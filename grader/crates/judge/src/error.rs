//! What can keep a submission from getting a verdict.

use std::io;
use std::path::{Path, PathBuf};

use salto_model::Blame;

/// Either the user's mistake or a fault of the grader; see [`Blame`].
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A program could not be built, for another reason than a compile error.
    #[error(transparent)]
    Build(#[from] salto_languages::Error),
    /// The sandbox failed.
    #[error(transparent)]
    Sandbox(#[from] salto_sandbox::Error),
    /// One of the user's files cannot be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The cause.
        cause: io::Error,
    },
    /// The store failed.
    #[error(transparent)]
    Store(#[from] salto_files::store::Error),
    /// A run's input or output could not be handled.
    #[error("cannot pass data to or from a run: {0}")]
    Io(#[from] io::Error),
    /// The package or the command asks for something that cannot be done.
    #[error("{0}")]
    Mistake(String),
    /// A checker, another of the package's programs, or the machine failed.
    #[error("{0}")]
    Fault(String),
}

impl Blame for Error {
    fn is_users_mistake(&self) -> bool {
        match self {
            Self::Build(error) => error.is_users_mistake(),
            Self::Sandbox(error) => error.is_users_mistake(),
            Self::Store(error) => error.is_users_mistake(),
            Self::Mistake(_) => true,
            Self::File { cause, .. } => cause.kind() != io::ErrorKind::StorageFull,
            Self::Io(_) | Self::Fault(_) => false,
        }
    }
}

impl Error {
    /// Whether a program could not be built because its language is unknown or not installed.
    pub fn is_missing_language(&self) -> bool {
        use salto_languages::Error::{MissingToolchain, UnknownLanguage};
        matches!(
            self,
            Self::Build(MissingToolchain { .. } | UnknownLanguage { .. })
        )
    }

    /// Adds the path that an I/O error lacks.
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File {
            path: path.to_owned(),
            cause,
        }
    }

    /// Adds the path of `content` to an I/O error.
    pub fn reading(content: &salto_model::Content) -> impl FnOnce(io::Error) -> Self {
        move |cause| match content.path() {
            Some(path) => Self::at(path)(cause),
            None => Self::Io(cause),
        }
    }
}
