//! The seam between whoever wants judgements and whatever makes them.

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
    pub coverage: Coverage,
    /// Whether stored results may stand in for runs.
    pub reuse: bool,
}

/// Which cases are run, from fewest to most. Except for `FirstFailure`, it never changes a verdict or a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Coverage {
    /// None after the first that fails, so only the verdict means anything.
    FirstFailure,
    /// Those that can still change the verdict or the score.
    UntilLost,
    /// All, but for the rest of a lost group after a few timeouts.
    Thorough,
    /// All.
    All,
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
