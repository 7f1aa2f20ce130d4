//! A package's own submissions and validators, which `verify` holds it to.

use crate::{Content, Program, Verdict};

/// A submission that comes with a package.
#[derive(Clone, Debug)]
pub struct Example {
    /// Named by its place in the package: `wrong_answer/first_target_only.cpp`.
    pub program: Program,
    /// All of these must hold.
    pub expectations: Vec<Expectation>,
    /// Whether it is declared fully correct.
    pub accepted: bool,
    /// Whether its time counts when the time limit is inferred.
    pub sets_time_limit: bool,
    /// Where it does not, the indices of the cases on which its time counts all the same: it may be
    /// too slow on others, but not on these.
    pub timed_cases: Vec<usize>,
}

/// One claim about an example's result.
#[derive(Clone, Debug, PartialEq)]
pub enum Expectation {
    /// The submission's verdict is one of these.
    Overall(Vec<Verdict>),
    /// Every one of these cases has one of these verdicts.
    Permitted {
        /// Indices of cases.
        cases: Vec<usize>,
        /// What they may get.
        verdicts: Vec<Verdict>,
    },
    /// At least one of these cases has one of these verdicts.
    Required {
        /// Indices of cases.
        cases: Vec<usize>,
        /// What one must get.
        verdicts: Vec<Verdict>,
    },
    /// The score of a group, or of the submission if the name is empty, lies in this range.
    Score {
        /// The group's name.
        group: String,
        /// Both ends included.
        range: std::ops::RangeInclusive<f64>,
    },
    /// The submission scores the maximum. As in problemtools, less earns only a warning.
    Full,
    /// The submission scores less than the maximum.
    Partial,
    /// The checker's message on one of these cases holds this text.
    Message {
        /// Indices of cases.
        cases: Vec<usize>,
        /// Case-sensitive.
        text: String,
    },
}

/// What decides whether an input is legal.
#[derive(Clone, Debug)]
pub enum Validator {
    /// A program that reads the input.
    Program {
        /// The program.
        program: Program,
        /// The exit statuses that mean legal.
        valid: Vec<i32>,
    },
    /// A checktestdata script.
    Ctd {
        /// Its name in the package.
        name: String,
        /// Its text.
        script: Content,
    },
    /// The input spec of `salto.yaml`.
    Spec(super::SpecText),
}

impl Validator {
    /// Its key in [`Case::validator_args`](super::Case::validator_args).
    pub fn name(&self) -> &str {
        match self {
            Self::Program { program, .. } => &program.name,
            Self::Ctd { name, .. } => name,
            Self::Spec(_) => super::SPEC_VALIDATOR,
        }
    }
}
