//! What `gen` makes, and how it differs from what is stored.

use std::path::PathBuf;

use serde::Serialize;

use crate::Content;

/// The file in a problem's folder that holds the hashes of its data, as `sha256sum` writes them.
pub const HASHES_FILE: &str = "data.sha256";

/// How a generated case differs from the stored one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "status", content = "reason")]
pub enum Change {
    /// The input is the same, and the stored answer still holds.
    Unchanged,
    /// Its input or its answer is not stored yet.
    New,
    /// The input is another.
    InputChanged,
    /// The input is the same, but the reference no longer agrees with the stored answer.
    AnswerChanged,
    /// A validator refuses the input, or the reference fails on it.
    Rejected(String),
    /// It is stored among planned cases, but the plan does not make it.
    Unplanned,
}

/// One case of a [`Generation`].
pub struct GeneratedCase {
    /// The case's name.
    pub name: String,
    /// How it differs from what is stored.
    pub change: Change,
    /// Each of its files, with what it should hold.
    pub files: Vec<(PathBuf, Content)>,
}

/// All that a plan makes, not yet written.
pub struct Generation {
    /// The planned cases in order, then the unplanned ones.
    pub cases: Vec<GeneratedCase>,
    /// The plan's other files that are missing or differ, by path within the package.
    pub other_files: Vec<(PathBuf, Content)>,
    /// The files of cases that new ones replace under other names.
    pub removed: Vec<PathBuf>,
    /// The plan-wide seed that it was made with.
    pub seed: u64,
    /// The problem's folder.
    pub root: PathBuf,
    /// Whether `seed` differs from the plan's.
    pub seed_changed: bool,
}
