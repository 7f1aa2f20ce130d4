//! Remarks from building a program.

use derive_more::Display;
use serde::{Deserialize, Serialize};

/// What was noticed or changed in building a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
pub enum BuildNote {
    /// A remark in words.
    Text(String),
}
