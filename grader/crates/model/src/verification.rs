//! What `verify` finds.

use std::sync::Arc;

use serde::Serialize;

use crate::{Blame, Judgement, Suite};

/// The part of a package that a check is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// Its settings and layout.
    Package,
    /// Its inputs and their validators.
    Inputs,
    /// Its plan and generators.
    Plan,
    /// Its checker.
    Checker,
    /// Its reference and the stored answers.
    Answers,
    /// Its example submissions.
    Examples,
    /// Its time limit.
    TimeLimit,
}

/// How a check came out, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckStatus {
    /// It holds.
    Passed,
    /// It needs a language that is not installed.
    Skipped,
    /// Nothing is broken, but something is weak.
    Warning,
    /// It does not hold.
    Failed,
    /// The grader or one of the package's programs failed.
    Fault,
}

/// One thing that was checked.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// The part that it belongs to.
    pub part: Part,
    /// The case, program or group; empty for the part as a whole.
    pub subject: String,
    /// How it came out.
    #[serde(rename = "standing")]
    pub status: CheckStatus,
    /// What was found.
    pub message: String,
}

/// All that was found about one package.
pub struct Verification {
    /// Its suite.
    pub suite: Arc<Suite>,
    /// In the order of their parts.
    pub checks: Vec<Check>,
    /// Those of the examples that could be judged.
    pub examples: Vec<Judgement>,
}

impl Verification {
    /// The worst status of any check.
    pub fn status(&self) -> CheckStatus {
        self.checks
            .iter()
            .map(|check| check.status)
            .max()
            .unwrap_or(CheckStatus::Passed)
    }
}

impl Part {
    /// A check of this part.
    pub fn check(self, subject: &str, status: CheckStatus, message: impl Into<String>) -> Check {
        Check {
            part: self,
            subject: subject.to_owned(),
            status,
            message: message.into(),
        }
    }

    /// The check that could not be made because of `error`.
    pub fn fault(self, subject: &str, error: &impl Blame) -> Check {
        self.check(
            subject,
            if error.is_users_mistake() {
                CheckStatus::Failed
            } else {
                CheckStatus::Fault
            },
            error.to_string(),
        )
    }

    /// `findings`, or one passed check that says `otherwise` if none of them is a failure.
    pub fn with_summary(self, mut findings: Vec<Check>, otherwise: String) -> Vec<Check> {
        if findings
            .iter()
            .all(|check| check.status < CheckStatus::Failed)
        {
            findings.insert(0, self.check("", CheckStatus::Passed, otherwise));
        }
        findings
    }
}
