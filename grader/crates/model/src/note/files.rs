//! Remarks from gathering a program's files.

use derive_more::Display;
use serde::{Deserialize, Serialize};

/// What was left out in gathering a program's files. Paths are within the program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
pub enum FilesNote {
    /// A symbolic link, which is never followed.
    #[display("skipped {_0}: it is a link")]
    SkippedLink(String),
    /// A pipe, socket or device.
    #[display("skipped {_0}: it is not a regular file")]
    SkippedSpecialFile(String),
    /// Hidden files, and what editors and archivers leave about.
    #[display("skipped hidden and backup files: {}", _0.join(", "))]
    SkippedJunk(Vec<String>),
}
