//! How a problem wants its submissions built.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::SourceFile;

/// The `build` key of `salto.yaml`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuildSettings {
    /// The teacher's files. They replace a submission's copies.
    pub files: Vec<SourceFile>,
    /// Further arguments for the compiler, by language code.
    pub flags: BTreeMap<String, Vec<String>>,
    /// Compiled or packed code that a submission may use.
    pub libraries: Vec<SourceFile>,
    /// Replaces the language's own way to build.
    pub command: Option<BuildCommand>,
}

/// A build that the problem spells out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuildCommand {
    /// A shell command, which runs in a copy of the submission's folder.
    pub command: String,
    /// The words of the command that starts what was built.
    pub program: Vec<String>,
}
