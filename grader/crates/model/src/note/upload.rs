//! Remarks from reading a student's upload.

use derive_more::Display;
use serde::{Deserialize, Serialize};

/// What was noticed or changed in reading a student's upload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
pub enum UploadNote {
    /// A remark in words.
    Text(String),
}
