//! Tries a submission's unit tests in a framework that is started already. Tests in one process can
//! affect each other, so the attempt counts only if every test is a clear pass.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use salto_languages::Builder;
use salto_model::Verdict;
use salto_sandbox::Warm;

use super::batch::Batch;
use super::results::Results;
use crate::case::TimeBudget;
use crate::pool::RunPermit;
use crate::{Error, launch};

/// A server pays only from its second submission on, so the first few are run afresh.
const FRESH_RUNS_FIRST: usize = 2;
/// How much CPU time may be wasted here before any has been saved.
const ALLOWANCE: Duration = Duration::from_secs(2);
/// A clear pass takes at most the time limit divided by this.
const MARGIN: u32 = 3;

/// A judge's use of the fast path for unit tests, which ends once that no longer pays.
pub(crate) struct FastPath {
    runs: AtomicUsize,
    budget: TimeBudget,
}

impl FastPath {
    pub(crate) fn new() -> Self {
        Self {
            runs: AtomicUsize::new(0),
            budget: TimeBudget::new(ALLOWANCE),
        }
    }

    /// The results of the tests with these ids. `None` means that they must be run afresh.
    pub(super) fn run(
        &self,
        builder: &Builder,
        permit: &RunPermit,
        batch: &Batch,
        ids: &[String],
    ) -> Result<Option<Results>, Error> {
        if !batch.executable.has_fast_path(ids.len())
            || self.runs.fetch_add(1, Ordering::Relaxed) < FRESH_RUNS_FIRST
            || !self.budget.is_open()
        {
            return Ok(None);
        }
        let batch = Batch {
            time_limit: batch.time_limit / MARGIN,
            ..*batch
        };
        let (mut command, tokens) = batch.command_for(ids.iter())?;
        let warm = launch::run_warm(builder, permit, batch.executable, &mut command)?;
        let (outcome, saved) = match warm {
            Warm::Exited { outcome, saved } => (outcome, saved),
            Warm::Unsure(lost) => {
                self.budget.spend(lost);
                return Ok(None);
            }
            Warm::Refused => {
                self.budget.close();
                return Ok(None);
            }
        };
        let mut results = Results::default();
        let position = batch.read_report(&outcome, Some(&tokens), &mut results)?;
        let has_passed = |id: &String| {
            results
                .get(id)
                .is_some_and(|result| result.verdict == Verdict::Ac && result.share == 1.0)
        };
        if !position.is_clean_end() || !ids.iter().all(has_passed) {
            self.budget.spend(outcome.cpu.saturating_sub(saved));
            return Ok(None);
        }
        self.budget.add(saved);
        for result in &mut results.all {
            result.is_warm = true;
        }
        Ok(Some(results))
    }
}
