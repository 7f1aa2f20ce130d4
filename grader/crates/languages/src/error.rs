//! Why a program could not be built. A compile error is not one of these: it is a verdict.

use std::io;
use std::path::PathBuf;

/// A user's mistake or a fault of the machine.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Nothing says what language the program is in.
    #[error("cannot tell the language of {program}: {reason}")]
    UnknownLanguage {
        /// The program's name.
        program: String,
        /// What was found, and the cure.
        reason: String,
    },
    /// The program's language is known, but this machine cannot build or run it.
    #[error("{program} needs {language}, but {reason}")]
    MissingToolchain {
        /// The program's name.
        program: String,
        /// The language's name, or the interpreter's.
        language: String,
        /// What is missing, and how to get it.
        reason: String,
    },
    /// The user's language file is wrong.
    #[error("{}: {cause}", path.display())]
    LanguageFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: crate::TableError,
    },
    /// One of the program's files cannot be read.
    #[error("cannot read {} of {program}: {cause}", path.display())]
    Unreadable {
        /// The program's name.
        program: String,
        /// The file, within the program.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// The store cannot be written or read.
    #[error("cannot use {}: {cause}", path.display())]
    Store {
        /// The file or folder.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// The compiler failed for a reason that is not the program's.
    #[error("the compiler could not do its work: {0}")]
    Compiler(String),
    /// The sandbox failed.
    #[error("cannot run the compiler: {0}")]
    Sandbox(#[from] salto_sandbox::Error),
}

impl Error {
    /// Whether the user can cure it by changing what they asked for, or installing something.
    pub fn is_users_mistake(&self) -> bool {
        match self {
            Self::UnknownLanguage { .. }
            | Self::MissingToolchain { .. }
            | Self::LanguageFile { .. }
            | Self::Unreadable { .. } => true,
            Self::Store { .. } | Self::Compiler(_) | Self::Sandbox(_) => false,
        }
    }

    pub(crate) fn store(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Store {
            path: path.into(),
            cause,
        }
    }
}
