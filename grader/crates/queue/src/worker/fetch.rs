//! Turns a message into a job whose files are all in the worker's own store.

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

use super::runs::Run;
use super::validate::{self, Caps};
use crate::contents::{self, Parts, Slot};
use crate::error::RequestError;
use crate::message::{JobMessage, Problem, Rejection};
use crate::objects::{MAX_MESSAGE, Objects};

/// Transfers that go on at once for one job.
const TRANSFERS: usize = 8;

/// Why a message did not become a job.
pub(super) enum FetchError {
    Forbidden(Rejection),
    Request(RequestError),
}

impl<T: Into<RequestError>> From<T> for FetchError {
    fn from(error: T) -> Self {
        Self::Request(error.into())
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

    pub async fn job(
        &self,
        run: &Run,
        objects: &Objects,
        request: &JobMessage,
    ) -> Result<Job, FetchError> {
        let (task, mut program) = (&request.task, request.task.program.clone());
        validate::program(&mut program).map_err(FetchError::Forbidden)?;
        let cell = Rc::clone(run.suites.borrow_mut().entry(task.problem).or_default());
        let suite = cell.get_or_try_init(|| self.suite(objects, task.problem));
        let suite = suite.await?.clone();
        (self.fill(objects, contents::of_program(&mut program))).await?;
        Ok(Job {
            suite,
            program,
            stop_rule: task.stop_rule,
            reuse: request.reuse,
        })
    }

    async fn suite(&self, objects: &Objects, hash: Hash) -> Result<Arc<ReadySuite>, FetchError> {
        let path = self.file(objects, hash, MAX_MESSAGE).await?;
        let read = move || Ok::<_, RequestError>(serde_json::from_slice(&std::fs::read(path)?)?);
        let mut problem: Problem = spawn_blocking(read).await??;
        validate::problem(&mut problem, self.caps).map_err(FetchError::Forbidden)?;
        (self.fill(objects, Parts::of(&mut problem.suite).slots())).await?;
        Ok(Arc::new(ReadySuite::new(problem.suite, problem.time_limit)))
    }

    /// Replaces each hash by the path of its file.
    async fn fill(&self, objects: &Objects, slots: Vec<Slot<'_>>) -> Result<(), RequestError> {
        let hash_of = |slot: &Slot| slot.content.path().and_then(contents::hash_in);
        let hashes: HashSet<_> = slots.iter().filter_map(hash_of).collect();
        let fetch = |hash| async move {
            Ok::<_, RequestError>((hash, self.file(objects, hash, self.caps.memory).await?))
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
        max_size: ByteSize,
    ) -> Result<PathBuf, RequestError> {
        let _only_one = self.locks[usize::from(hash.as_bytes()[0])].lock().await;
        let judge = self.judge.clone();
        match spawn_blocking(move || judge.store().blob(hash)).await? {
            Some(path) => Ok(path),
            None => (objects.open(hash, max_size).await?.save(self.judge.clone())).await,
        }
    }
}
