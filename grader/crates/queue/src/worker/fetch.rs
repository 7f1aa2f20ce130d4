//! Turns a ticket into a job whose files are all in the worker's own store.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use blake3::Hash;
use futures_util::{StreamExt, TryStreamExt, stream};
use salto_judge::{Job, Judge, ReadySuite};
use salto_model::{ByteSize, Content};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use super::admit::{self, Caps};
use super::runs::Run;
use crate::contents::{self, Parts, Slot};
use crate::error::Trouble;
use crate::message::{Problem, Ticket};
use crate::objects::{LARGEST_MESSAGE, Objects};

/// Transfers that go on at once for one job.
const TRANSFERS: usize = 8;

/// Why a ticket did not become a job.
pub(super) enum Unfit {
    Forbidden(String),
    Trouble(Trouble),
}

impl<T: Into<Trouble>> From<T> for Unfit {
    fn from(trouble: T) -> Self {
        Self::Trouble(trouble.into())
    }
}

pub(super) struct Fetcher {
    judge: Arc<Judge>,
    caps: Caps,
    /// By a hash's first byte, so that jobs that want the same file fetch it once.
    locks: [Mutex<()>; 256],
}

impl Fetcher {
    pub fn new(judge: Arc<Judge>, caps: Caps) -> Self {
        let locks = std::array::from_fn(|_| Mutex::default());
        Self { judge, caps, locks }
    }

    pub async fn job(&self, run: &Run, objects: &Objects, ticket: &Ticket) -> Result<Job, Unfit> {
        let (task, mut program) = (&ticket.task, ticket.task.program.clone());
        admit::program(&mut program).map_err(Unfit::Forbidden)?;
        let cell = Rc::clone(run.suites.borrow_mut().entry(task.problem).or_default());
        let suite = cell.get_or_try_init(|| self.suite(objects, task.problem));
        let suite = suite.await?.clone();
        (self.fill(objects, contents::of_program(&mut program))).await?;
        Ok(Job {
            suite,
            program,
            coverage: task.coverage,
            reuse: ticket.reuse,
        })
    }

    async fn suite(&self, objects: &Objects, hash: Hash) -> Result<Arc<ReadySuite>, Unfit> {
        let path = self.file(objects, hash, LARGEST_MESSAGE).await?;
        let read = move || Ok::<_, Trouble>(serde_json::from_slice(&std::fs::read(path)?)?);
        let mut problem: Problem = spawn_blocking(read).await??;
        admit::problem(&mut problem, self.caps).map_err(Unfit::Forbidden)?;
        (self.fill(objects, Parts::of(&mut problem.suite).slots())).await?;
        Ok(Arc::new(ReadySuite::new(problem.suite, problem.time_limit)))
    }

    /// Replaces each hash by the path of its file.
    async fn fill(&self, objects: &Objects, slots: Vec<Slot<'_>>) -> Result<(), Trouble> {
        let hash_of = |slot: &Slot| slot.content.path().and_then(contents::hash_in);
        let hashes: HashSet<_> = slots.iter().filter_map(hash_of).collect();
        let fetch = |hash| async move {
            Ok::<_, Trouble>((hash, self.file(objects, hash, self.caps.memory).await?))
        };
        let fetches = stream::iter(hashes).map(fetch).buffer_unordered(TRANSFERS);
        let paths: HashMap<_, _> = fetches.try_collect().await?;
        for slot in slots.into_iter().filter(|it| it.content.path().is_some()) {
            let path = hash_of(&slot).and_then(|hash| paths.get(&hash));
            *slot.content = Content::File(path.ok_or("a file has no hash")?.clone());
        }
        Ok(())
    }

    async fn file(
        &self,
        objects: &Objects,
        hash: Hash,
        most: ByteSize,
    ) -> Result<PathBuf, Trouble> {
        let _only_one = self.locks[usize::from(hash.as_bytes()[0])].lock().await;
        let judge = self.judge.clone();
        match spawn_blocking(move || judge.store().blob(hash)).await? {
            Some(path) => Ok(path),
            None => (objects.open(hash, most).await?.save(self.judge.clone())).await,
        }
    }
}
