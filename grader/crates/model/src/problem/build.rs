//! How a problem wants its submissions built.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Instrumentation, SourceFile, UnitTests};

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
    /// The `unit_tests` key, whose files are built with a submission too.
    pub unit_tests: Option<UnitTests>,
    /// Set by the judge alone, on a copy of the suite, for a second build that decides no verdict on a case.
    pub instrumentation: Option<Instrumentation>,
}

/// A build that the problem spells out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuildCommand {
    /// A shell command, which runs in a copy of the submission's folder.
    pub command: String,
    /// The words of the command that starts what was built.
    pub program: Vec<String>,
}
