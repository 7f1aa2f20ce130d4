//! The local workers: threads, and the sandboxes that they run programs in.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};

use salto_sandbox::{Command, Config, Interaction, Outcome, Sandbox};

use crate::Error;

/// Deep enough for the walks over a package's groups and scripts.
const STACK: usize = 16 << 20;

pub(crate) struct Pool {
    threads: rayon::ThreadPool,
    config: Config,
    /// Per thread, so that each keeps the sandbox that is prepared for its program.
    idle: Vec<Mutex<Vec<Sandbox>>>,
    /// Held shared by every run, and exclusively by one that must be alone.
    machine: RwLock<()>,
}

/// Permission to run programs. Asking the pool for a second one while holding it can deadlock.
pub(crate) struct RunPermit<'a>(&'a Pool);

impl Pool {
    pub(crate) fn new(config: Config, jobs: NonZeroUsize) -> Result<Self, Error> {
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(jobs.get())
            .stack_size(STACK)
            .build();
        let threads = threads
            .map_err(|error| Error::Fault(format!("cannot start {jobs} workers: {error}")))?;
        Ok(Self {
            threads,
            config,
            idle: (0..jobs.get()).map(|_| Mutex::default()).collect(),
            machine: RwLock::new(()),
        })
    }

    pub(crate) fn config(&self) -> &Config {
        &self.config
    }

    pub(crate) fn jobs(&self) -> usize {
        self.idle.len()
    }

    /// Does `work` beside other runs.
    pub(crate) fn concurrently<T>(&self, work: impl FnOnce(&RunPermit) -> T) -> T {
        let _shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        work(&RunPermit(self))
    }

    /// Does `work` once all other runs have ended, and lets none start meanwhile.
    pub(crate) fn exclusively<T>(&self, work: impl FnOnce(&RunPermit) -> T) -> T {
        let _exclusive = self.machine.write().unwrap_or_else(PoisonError::into_inner);
        work(&RunPermit(self))
    }

    /// `work(0)`, `work(1)`, … up to `count`, started in that order on all workers. None is started
    /// after one has returned `None`, and the results up to that one come back.
    pub(crate) fn map_while<R: Send>(
        &self,
        count: usize,
        work: impl Fn(usize) -> Option<R> + Sync,
    ) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let done = Mutex::new(Vec::new());
        let worker_loop = || {
            let mut own = Vec::new();
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && index < count
            {
                match work(index) {
                    Some(result) => own.push((index, result)),
                    None => next.store(count, Ordering::Relaxed),
                }
            }
            done.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .append(&mut own);
        };
        self.threads.scope(|scope| {
            for _ in 1..self.jobs().min(count) {
                scope.spawn(|_| worker_loop());
            }
            worker_loop();
        });
        let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
        done.sort_unstable_by_key(|&(index, _)| index);
        done.into_iter()
            .enumerate()
            .map_while(|(place, (index, result))| (place == index).then_some(result))
            .collect()
    }
}

impl RunPermit<'_> {
    /// Lends a sandbox. One that saw an error is not used again.
    pub(crate) fn sandbox<T>(
        &self,
        work: impl FnOnce(&mut Sandbox) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let pool = self.0;
        let idle = &pool.idle[pool.threads.current_thread_index().unwrap_or(0)];
        let waiting = idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut sandbox = waiting.map_or_else(|| Sandbox::new(&pool.config), Ok)?;
        let result = work(&mut sandbox)?;
        idle.lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(sandbox);
        Ok(result)
    }

    pub(crate) fn run(&self, command: &Command) -> Result<Outcome, Error> {
        self.sandbox(|sandbox| Ok(sandbox.run(command)?))
    }

    pub(crate) fn interact(
        &self,
        submission: &Command,
        interactor: &Command,
    ) -> Result<Interaction, Error> {
        self.sandbox(|first| {
            self.sandbox(|second| {
                Ok(salto_sandbox::interact(
                    (first, submission),
                    (second, interactor),
                )?)
            })
        })
    }
}
