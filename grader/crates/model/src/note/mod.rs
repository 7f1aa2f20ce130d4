//! Remarks on a submission. They reveal nothing of a case, so students may see them.

mod build;
mod files;
mod upload;

use serde::{Deserialize, Serialize};

pub use build::{BuildNote, FileChange, RenameReason};
pub use files::FilesNote;
pub use upload::UploadNote;

use crate::Hint;

/// A remark on a submission, by the stage that made it.
#[derive(
    Clone, Debug, PartialEq, Eq, Serialize, Deserialize, derive_more::Display, derive_more::From,
)]
pub enum Note {
    /// From reading a class's download.
    Upload(UploadNote),
    /// From gathering the program's files.
    Files(FilesNote),
    /// From building the program.
    Build(BuildNote),
    /// From judging its output.
    Hint(Hint),
}

impl Note {
    /// Whether it is about the problem's settings, which only the teacher can change.
    pub fn is_for_teacher(&self) -> bool {
        matches!(self, Self::Hint(hint) if hint.is_for_teacher())
    }
}
