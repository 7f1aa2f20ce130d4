//! A teacher's unit tests, and the checks that look beyond a program's output.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::SourceFile;

/// Test files that are built together with a submission. Each test is a case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitTests {
    /// What runs them.
    pub framework: Framework,
    /// The tests and all that they need. They replace a submission's copies.
    pub files: Vec<SourceFile>,
    /// Starter files, each of which is used only if a submission lacks it.
    pub starters: Vec<SourceFile>,
    /// The paths of the reference's files.
    pub solution_paths: Vec<String>,
    /// Whether the reference was only found beside the tests, so that it may be a stub.
    pub reference_may_be_stub: bool,
    /// Whether each top-level group runs in a process of its own, and so shares no state with the others.
    pub separates_groups: bool,
    /// Why the suite's cases are not yet the real tests. Nothing can be judged while this is set.
    pub unlisted: Option<String>,
}

/// What runs unit tests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Framework {
    /// Python's own.
    Unittest,
    /// pytest.
    Pytest,
    /// JUnit 4 or 5.
    Junit,
    /// Catch2 2 or 3.
    Catch2,
    /// GoogleTest.
    Gtest,
    /// doctest, for C++.
    Doctest,
    /// Unity, for C.
    Unity,
    /// `node:test`.
    Node,
    /// Rust's own, as `cargo test` runs it.
    Cargo,
    /// Any other.
    Command {
        /// A shell command, which runs in a copy of the submission's folder.
        command: String,
        /// The JUnit XML or TAP that it leaves: a file, or a folder of them.
        report: PathBuf,
    },
}

impl Framework {
    /// Those that have a name.
    pub const NAMED: [Self; 9] = [
        Self::Unittest,
        Self::Pytest,
        Self::Junit,
        Self::Catch2,
        Self::Gtest,
        Self::Doctest,
        Self::Unity,
        Self::Node,
        Self::Cargo,
    ];

    /// Its name in `salto.yaml`.
    pub fn name(&self) -> &'static str {
        self.name_and_language().0
    }

    /// The code of the language that it tests, unless it is a command.
    pub fn language(&self) -> Option<&'static str> {
        self.name_and_language().1
    }

    fn name_and_language(&self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Unittest => ("unittest", Some("python3")),
            Self::Pytest => ("pytest", Some("python3")),
            Self::Junit => ("junit", Some("java")),
            Self::Catch2 => ("catch2", Some("cpp")),
            Self::Gtest => ("gtest", Some("cpp")),
            Self::Doctest => ("doctest", Some("cpp")),
            Self::Unity => ("unity", Some("c")),
            Self::Node => ("node", Some("javascript")),
            Self::Cargo => ("cargo", Some("rust")),
            Self::Command { .. } => ("command", None),
        }
    }

    /// Whether its tests' ids start with their files and classes, with `::` after each.
    pub fn has_scoped_ids(&self) -> bool {
        !matches!(
            self,
            Self::Catch2 | Self::Gtest | Self::Doctest | Self::Node
        )
    }
}

/// One unit test, as the teacher's files or a run of the reference show it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListedTest {
    /// What its framework calls it: `test_stack.py::StackTest::test_push`.
    pub id: String,
    /// The teacher has disabled it, so it is no case.
    pub is_switched_off: bool,
    /// The points that it states for itself.
    pub weight: Option<f64>,
    /// What it says that students may see of it.
    pub visibility: Option<Visibility>,
    /// The reference's CPU time on it.
    pub cpu: Duration,
}

/// What students see of a unit test besides its verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Visibility {
    /// Its name and its failure message.
    Visible,
    /// Its name.
    NameOnly,
    /// Nothing.
    Hidden,
}

/// What a check asks of a submission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CheckRule {
    /// No memory error and no leak on any case.
    Memory,
    /// It uses none of these calls, imports or constructs.
    Forbid(Vec<String>),
    /// It uses all of them.
    Require(Vec<String>),
    /// This shell command succeeds on its sources.
    Run(String),
}

/// How a C or C++ program is built to find out what it does wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Instrumentation {
    /// With the sanitizers' checks of memory.
    Memory,
    /// With those, and their checks of arithmetic and of the C++ library's preconditions.
    Undefined,
    /// For valgrind, with unset variables left unset.
    Valgrind,
    /// Only for the compiler's warnings on unset variables.
    Warnings,
}
