//! One test.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{ByteSize, Content, Expected, Invocation, SourceFile};

/// One run of a submission, and what is expected of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    /// Unique in its problem: `secret/TestB/03-one-row`.
    pub name: String,
    /// Whether students may see it.
    pub sample: bool,
    /// Whether students see its name even though its data is secret.
    pub has_public_name: bool,
    /// The submission's standard input, or the function call.
    pub input: Content,
    /// What the output is checked against.
    pub answer: Content,
    /// The submission's arguments.
    pub args: Vec<String>,
    /// Files put beside the submission when it runs.
    pub files: Vec<SourceFile>,
    /// How the submission is started.
    pub invocation: Invocation,
    /// What the run must do to pass.
    pub expected: Expected,
    /// Arguments for a checker program or interactor.
    pub checker_args: Vec<String>,
    /// Replaces the suite's built-in comparison for this case.
    pub comparison: Option<super::Comparison>,
    /// Arguments for each of the problem's validators, by its name.
    pub validator_args: std::collections::BTreeMap<String, Vec<String>>,
    /// What it earns.
    pub score: CaseScore,
    /// Replaces the suite's time limit for this case.
    pub time_limit: Option<Duration>,
    /// Replaces the suite's memory limit for this case.
    pub memory_limit: Option<ByteSize>,
    /// The setter's advice to whoever fails it.
    pub hint: Option<String>,
}

impl Case {
    /// Whether it runs the submission on an input of its own, as unit tests and checks do not.
    pub fn has_input(&self) -> bool {
        !matches!(
            self.invocation,
            Invocation::UnitTest(_) | Invocation::Check(_)
        )
    }

    /// A secret case worth one point, with nothing special about it.
    pub fn new(name: impl Into<String>, input: Content, answer: Content) -> Self {
        Self {
            name: name.into(),
            sample: false,
            has_public_name: false,
            input,
            answer,
            args: Vec::new(),
            files: Vec::new(),
            invocation: Invocation::Program,
            expected: Expected::default(),
            checker_args: Vec::new(),
            comparison: None,
            validator_args: Default::default(),
            score: CaseScore::Fixed {
                accepted: 1.0,
                rejected: 0.0,
            },
            time_limit: None,
            memory_limit: None,
            hint: None,
        }
    }
}

/// How a case's score follows from its verdict and what the checker reports.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CaseScore {
    /// By the verdict alone. A score from the checker is a judge error.
    Fixed {
        /// For AC.
        accepted: f64,
        /// For anything else.
        rejected: f64,
    },
    /// An accepted case earns the checker's score or share of `max`, and all of `max` if it reports neither.
    UpTo {
        /// The most that it can earn.
        max: f64,
    },
    /// An accepted case earns the checker's score, which it must report.
    FromChecker {
        /// For anything but AC.
        rejected: f64,
    },
    /// An accepted case earns the checker's score, if it reports one.
    Offered {
        /// For AC with no score.
        accepted: f64,
        /// For anything but AC.
        rejected: f64,
    },
    /// Like `UpTo`, with the checker's score taken as a percentage.
    Percent {
        /// The most that it can earn.
        max: f64,
    },
    /// Nothing, whatever the checker reports.
    Unscored,
}

impl CaseScore {
    /// The most that the case can earn, if there is a bound.
    pub fn maximum(self) -> Option<f64> {
        match self {
            Self::Fixed { accepted, rejected } => Some(accepted.max(rejected)),
            Self::UpTo { max } | Self::Percent { max } => Some(max),
            Self::Unscored => Some(0.0),
            Self::FromChecker { .. } | Self::Offered { .. } => None,
        }
    }
}
