//! Jobs, and the interface that the local judge and the queue both implement.

use std::sync::Arc;

use salto_model::{Judgement, Program, Progress};
use serde::{Deserialize, Serialize};

use crate::{Error, ReadySuite};

/// One submission on one problem.
#[derive(Clone)]
pub struct Job {
    /// The problem.
    pub suite: Arc<ReadySuite>,
    /// The submission.
    pub program: Program,
    /// Which cases are run.
    pub stop_rule: StopRule,
    /// Whether stored results may stand in for runs.
    pub reuse: bool,
}

/// When to stop running a job's cases, from soonest to latest. Only `AtFirstFailure` can change a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum StopRule {
    /// Run nothing after the first failure, so only the verdict is meaningful.
    AtFirstFailure,
    /// Skip the cases that can no longer change the verdict or the score.
    WhenGroupFails,
    /// Go on in a group that has failed, until a few of its cases have timed out.
    AfterTimeouts,
    /// Run every case.
    Never,
}

/// Whatever runs jobs.
pub trait Executor: Sync {
    /// A result per job, in order. An inner error is the user's mistake, such as an unknown
    /// language; a fault is a [`Judgement`] with JE. Each job is a step per case of `progress`.
    fn execute(
        &self,
        jobs: &[Job],
        progress: &dyn Progress,
    ) -> Result<Vec<Result<Judgement, Error>>, Error>;
}
