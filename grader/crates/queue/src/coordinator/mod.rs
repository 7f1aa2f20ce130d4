//! The executor that hands its jobs to workers.
//!
//! Jobs are prepared for sending (`pack`). The `tracker` decides what becomes of each, given the
//! `lanes` and the `fleet` of workers. The `session` carries that out on the server.

mod fleet;
mod lanes;
mod pack;
mod session;
mod tracker;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use salto_judge::{Executor, Job, Judge};
use salto_model::{Judgement, Progress, Tier, TimeLimit};

use self::fleet::Fleet;
use self::tracker::JobTracker;
use crate::server::{Server, block_on};
use crate::{Access, Address, profile};

/// How a [`Coordinator`] works.
#[derive(Clone)]
pub struct CoordinatorOptions {
    /// The server.
    pub access: Access,
    /// How long a job stays with a worker that is not heard from.
    pub lease: Duration,
    /// How long to wait for a worker or for the server's return. By default that is 10 s for a
    /// worker that was never there, and otherwise 30 s.
    pub wait: Option<Duration>,
}

impl CoordinatorOptions {
    /// The usual `lease`.
    pub const LEASE: Duration = Duration::from_secs(10);

    /// How long to wait for something, given whether it was there before.
    fn wait_limit(&self, was_there: bool) -> Duration {
        let usual = Duration::from_secs(if was_there { 30 } else { 10 });
        self.wait.unwrap_or(usual)
    }
}

/// Has jobs judged by the workers of a queue, and records them in the local store.
pub struct Coordinator {
    judge: Judge,
    options: CoordinatorOptions,
    fleet: Mutex<Fleet>,
}

impl Coordinator {
    /// Makes sure that the server can be used. `judge` provides its store, its language table and
    /// its strictness, and needs no toolchain.
    pub fn connect(judge: &Judge, options: CoordinatorOptions) -> Result<Self, salto_judge::Error> {
        block_on(async { Server::connect(&options.access).await.map(drop) })??;
        let fleet = Mutex::new(Fleet::new(profile::own_build(judge)));
        Ok(Self {
            judge: judge.with_strict(judge.is_strict()),
            options,
            fleet,
        })
    }

    /// The server's address.
    pub fn address(&self) -> &Address {
        &self.options.access.address
    }

    /// The weakest sandbox that any result so far was made in.
    pub fn weakest_tier(&self) -> Option<Tier> {
        let fleet = self.fleet.lock().unwrap_or_else(PoisonError::into_inner);
        fleet.weakest_tier()
    }
}

impl Executor for Coordinator {
    fn execute(
        &self,
        jobs: &[Job],
        progress: &dyn Progress,
    ) -> Result<Vec<Result<Judgement, salto_judge::Error>>, salto_judge::Error> {
        let steps = jobs.iter().map(|job| job.suite.cases.len() as u64).sum();
        progress.start("judging", steps);
        let (store, options) = (self.judge.store(), &self.options);
        let packed = pack::all(&self.judge, jobs)?;
        let mut fleet = self.fleet.lock().unwrap_or_else(PoisonError::into_inner);
        if (jobs.iter()).any(|job| job.suite.limits.time == TimeLimit::Inferred) {
            fleet.timed_here();
        }
        let mut tracker = JobTracker::new(jobs, packed, store, options, &mut fleet, progress);
        if !tracker.is_complete() {
            let ended = block_on(session::run(&mut tracker, options, progress));
            store.flush();
            ended??;
        }
        if let Some(trouble) = store.trouble() {
            progress.warn(&format!(
                "results could not be stored, so they will be worked out again next time ({trouble})"
            ));
        }
        Ok(tracker.into_results())
    }
}
