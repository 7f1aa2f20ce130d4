//! One entry of a folder or an archive.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use salto_files::archive::Refusal;

use super::data::Data;
use crate::limits;

/// An entry. No part of its path is empty, `.` or `..`.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub path: Vec<String>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    /// Kept so that a student whose folder is empty is still seen.
    Folder,
    /// A `.git` folder, at this place on the disk.
    Repository(PathBuf),
    File {
        data: Data,
        executable: bool,
    },
    /// An editor's copy of a source file, which is never graded.
    Backup,
    Unreadable(FileError),
}

/// Why a file of a download cannot be read.
#[derive(Clone, Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum FileError {
    #[error(transparent)]
    Archive(#[from] Refusal),
    #[error(transparent)]
    Io(Arc<io::Error>),
    #[error("it is a link or a special file, which salto does not follow")]
    Link,
    #[error("archives are nested more than {} deep", limits::NESTING)]
    NestedTooDeep,
    #[error("the path {0} leaves the archive")]
    HoldsEscapingPath(String),
    #[error("it is a PDF or a word processor's document, not source code")]
    Document,
}

impl From<io::Error> for FileError {
    fn from(cause: io::Error) -> Self {
        Self::Io(cause.into())
    }
}

impl Item {
    /// What stands for an attempt in which the student has no file.
    pub fn empty_folder() -> Self {
        Self {
            path: Vec::new(),
            body: Body::Folder,
        }
    }

    pub fn label_with_error(&self) -> String {
        match &self.body {
            Body::Unreadable(cause) => format!("{} (refused: {cause})", self.label()),
            _ => self.label(),
        }
    }

    /// Whether its path in an archive pointed outside the archive.
    pub fn escapes_archive(&self) -> bool {
        matches!(
            self.body,
            Body::Unreadable(FileError::Archive(Refusal::PathLeavesArchive))
        )
    }

    /// Up to `most` bytes from its start, if it is a file that can be read.
    pub fn head(&self, most: u64) -> Option<Vec<u8>> {
        self.data()?.head(most).ok()
    }

    /// The same as text.
    pub fn text(&self, most: u64) -> Option<String> {
        Some(salto_files::to_text(&self.head(most)?))
    }

    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn label(&self) -> String {
        self.path.join("/")
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.body, Body::Folder | Body::Repository(_))
    }

    pub fn data(&self) -> Option<&Data> {
        match &self.body {
            Body::File { data, .. } => Some(data),
            _ => None,
        }
    }
}
