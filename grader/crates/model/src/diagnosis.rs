//! The line at which a program goes wrong.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A remark on one line of a submission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnosis {
    /// The file, if the submission has several.
    pub file: Option<String>,
    /// Counted from 1.
    pub line: usize,
    /// What happens there. It may quote values, and so the case.
    pub message: String,
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}, ")?;
        }
        write!(f, "line {}: {}", self.line, self.message)
    }
}
