//! How output is judged.

use serde::{Deserialize, Serialize};

use crate::Program;

/// What decides whether an output is right.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Checker {
    /// A comparison with the answer.
    Compare(Comparison),
    /// Programs that must all accept.
    Programs(Vec<CheckerProgram>),
}

/// A built-in way to compare an output with the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Comparison {
    /// The same tokens, however they are spaced.
    Tokens(Tokens),
    /// The same tokens on the same lines. Blank lines at the end do not matter.
    Lines(Tokens),
    /// The same bytes. The same tokens otherwise spaced is PE.
    Exact,
    /// The same lines in any order.
    AnyOrder(Tokens),
    /// The answer's tokens, with prompts allowed around them.
    Prompts(Tokens),
    /// One of Jutge.org's checkers.
    Jutge {
        /// Which one.
        kind: JutgeKind,
        /// Whether a difference in case or spacing is PE rather than WA.
        presentation_error: bool,
    },
}

/// Jutge.org's checkers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum JutgeKind {
    /// The same bytes.
    Std,
    /// The same but for case and spacing.
    Loosy,
    /// The same pieces in any order.
    Elastic {
        /// What stands between pieces.
        separator: String,
    },
    /// The same items in any order, each of the same elements in any order.
    Elastic2 {
        /// What stands between items.
        outer: String,
        /// What stands between elements.
        inner: String,
        /// What opens an item.
        starting: String,
        /// What closes an item.
        ending: String,
    },
    /// A number per line.
    Epsilon {
        /// The error allowed.
        epsilon: f64,
        /// Whether that is relative to the answer.
        relative: bool,
    },
}

/// When two tokens are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tokens {
    /// ASCII letters match in either case.
    pub ignore_case: bool,
    /// The white space between tokens must be the same too; a difference is WA.
    pub same_spacing: bool,
    /// Numbers need only be near.
    pub tolerance: Option<Tolerance>,
}

/// How near a number must be. Either bound suffices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    /// The greatest difference.
    pub absolute: Option<f64>,
    /// The greatest difference, as a share of the answer.
    pub relative: Option<f64>,
    /// An answer written as an integer gets no tolerance.
    pub exact_integers: bool,
    /// The difference is computed in binary floating point, as ICPC's validator does, so that 1.01
    /// is more than 0.01 away from 1.00.
    pub binary_arithmetic: bool,
}

/// A program that judges output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckerProgram {
    /// The program.
    pub program: Program,
    /// How it is called and how it answers.
    pub convention: Convention,
}

/// What the number means when a testlib checker reports `points`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckerScale {
    /// What the package's format says.
    ByFormat,
    /// This many points are full marks for a case.
    OutOf(f64),
    /// Nothing says. They are taken as the case's own points, with a note.
    Unstated,
}

/// A program that a submission talks to.
pub type Interactor = CheckerProgram;

/// How a checker or interactor is called and how it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Convention {
    /// `input answer feedback_dir/ < output`; exits 42 or 43.
    Icpc,
    /// `input output answer`; exits 0, 1, 2, 3 or 7.
    Testlib,
    /// `input answer output`; prints a share from 0 to 1.
    Cms,
    /// `input output answer`; prints a verdict.
    Jutge,
    /// `input output answer`; exits 0 to accept and 1 to reject.
    ExitStatus,
}
