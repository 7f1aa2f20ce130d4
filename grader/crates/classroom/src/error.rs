//! What stops a whole class from being graded. One student's bad upload never does.

use std::io;
use std::path::{Path, PathBuf};

use salto_model::Blame;
use salto_model::ShortList;

use crate::{FileError, PolicyError, RosterError, limits};

/// Why the class could not be graded.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Download { path: PathBuf, cause: DownloadError },
    #[error("{}: {cause}", path.display())]
    Roster { path: PathBuf, cause: RosterError },
    #[error("{}: {cause}", path.display())]
    Policy { path: PathBuf, cause: PolicyError },
    #[error(
        "two problems are called {0}; files and columns go by that name, so rename one's folder"
    )]
    SameName(String),
    #[error("cannot unpack the download in {}: {cause}", path.display())]
    Scratch { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Judge(#[from] salto_judge::Error),
}

/// Why a file or a folder is no class's download.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum DownloadError {
    #[error(transparent)]
    Unreadable(#[from] FileError),
    #[error("{0}. --submissions takes a folder, or an archive of a whole class")]
    NotAClass(FileError),
    #[error("neither a folder nor an archive")]
    SpecialFile,
    #[error("it holds more than {} files; grade it in parts", limits::DOWNLOAD.entries)]
    TooManyFiles,
    #[error(
        "it holds no submissions. Expected a file, archive or folder per student, or a course platform's download"
    )]
    Empty,
    #[error("no name fits --layout; the download has {0}")]
    LayoutMismatch(ShortList),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Blame for Error {
    fn is_users_mistake(&self) -> bool {
        match self {
            Self::Download { .. }
            | Self::Roster { .. }
            | Self::Policy { .. }
            | Self::SameName(_) => true,
            Self::Scratch { .. } => false,
            Self::Judge(error) => error.is_users_mistake(),
        }
    }
}

impl Error {
    pub(crate) fn download(path: &Path, cause: impl Into<DownloadError>) -> Self {
        Self::Download {
            path: path.to_owned(),
            cause: cause.into(),
        }
    }

    pub(crate) fn scratch(path: &Path, cause: io::Error) -> Self {
        Self::Scratch {
            path: path.to_owned(),
            cause,
        }
    }
}
