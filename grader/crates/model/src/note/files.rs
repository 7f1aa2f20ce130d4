//! Remarks from gathering a program's files.

use derive_more::Display;
use serde::{Deserialize, Serialize};

/// What was noticed or changed in gathering a program's files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
pub enum FilesNote {
    /// A remark in words.
    Text(String),
}
