//! A machine that takes jobs from the queue.
//!
//! It hears of `runs`, and for each `job` that it takes, it will `admit` and `fetch` it, judge it
//! as a local command would, and report.

mod admit;
mod fetch;
mod job;
mod runs;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use async_nats::Subscriber;
use futures_util::{StreamExt, stream};
use salto_judge::Judge;
use salto_model::count;
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

pub use self::admit::Caps;
use self::fetch::Fetcher;
use self::runs::Runs;
use crate::message::{CALLS, Call, VERSION, Versioned};
use crate::profile::Profile;
use crate::server::{Server, block_on};
use crate::{Access, Error, run};

/// How often the connection and the request to stop are looked at.
const GLANCE: Duration = Duration::from_millis(100);
/// How often abandoned runs are looked for.
const TIDY_EVERY: Duration = Duration::from_secs(10);
/// How long a worker that leaves tries to give its jobs back.
const FAREWELL: Duration = Duration::from_secs(2);

/// How a [`Worker`] works. Its sandbox and its number of jobs are those of its judge.
#[derive(Clone)]
pub struct WorkerOptions {
    /// The server.
    pub access: Access,
    /// What results call it; by default its host's name and its process id.
    pub name: Option<String>,
    /// The most that a job may ask for.
    pub caps: Caps,
    /// Whether stored results may stand in for runs, where a job allows that.
    pub reuse: bool,
}

/// Judges the jobs of any coordinator on its queue.
pub struct Worker {
    /// The one that repairs submissions, and the strict one.
    judges: [Arc<Judge>; 2],
    options: WorkerOptions,
}

impl Worker {
    /// A worker with the sandboxes, store and languages of `judge`.
    pub fn new(judge: &Judge, options: WorkerOptions) -> Result<Self, salto_judge::Error> {
        let judges = [judge.with_strict(false)?, judge.with_strict(true)?].map(Arc::new);
        Ok(Self { judges, options })
    }

    /// Works until `stop` is set, and then gives its jobs back; their runs end with the process.
    /// Only the first connection can fail. What happens is told to `log`, a line at a time.
    pub fn serve(&self, stop: &AtomicBool, log: &dyn Fn(&str)) -> Result<(), Error> {
        let judge = &self.judges[0];
        let name = self.options.name.clone().unwrap_or_else(|| {
            let system = rustix::system::uname();
            let host = system.nodename().to_string_lossy();
            format!("{host}-{}", std::process::id())
        });
        let profile = Profile::of(judge, name);
        block_on(async {
            let shift = Shift {
                worker: self,
                server: Server::connect(&self.options.access).await?,
                profile,
                runs: Runs::default(),
                fetcher: Fetcher::new(judge.clone(), self.options.caps),
                leaving: watch::Sender::new(false),
                log,
            };
            shift.work(stop).await
        })?
    }
}

/// A worker while it is connected.
struct Shift<'a> {
    worker: &'a Worker,
    server: Server,
    profile: Profile,
    runs: Runs,
    fetcher: Fetcher,
    leaving: watch::Sender<bool>,
    log: &'a dyn Fn(&str),
}

impl Shift<'_> {
    async fn work(&self, stop: &AtomicBool) -> Result<(), Error> {
        let failure = |cause| Error::Server {
            server: self.server.address.clone(),
            cause,
        };
        let calls = self.server.client.subscribe(CALLS).await;
        let calls = calls.map_err(|error| failure(error.to_string()))?;
        let _ = self.server.client.flush().await;
        let languages: Vec<_> = self.profile.toolchains.keys().cloned().collect();
        (self.log)(&format!(
            "worker {} is ready at {}: {} at once, sandbox {}, languages: {}",
            self.profile.name,
            self.server.address,
            count(self.worker.judges[0].jobs(), "job"),
            self.profile.tier,
            languages.join(" "),
        ));
        tokio::select! {
            () = self.answer(calls) => return Err(failure(self.server.complaint())),
            () = self.take_jobs() => {}
            () = self.watch(stop) => {}
            () = self.tidy() => {}
        }
        let _ = timeout(FAREWELL, self.server.client.flush()).await;
        Ok(())
    }

    async fn answer(&self, mut calls: Subscriber) {
        let answer = Versioned::write(&self.profile.name, &self.profile);
        let mut foreign = HashSet::new();
        while let Some(message) = calls.next().await {
            match Versioned::<Call>::read(&message.payload).map(|it| (it.body, it.version)) {
                Some((Some(call), _)) => self.runs.hear(call, &self.profile),
                Some((None, version)) if foreign.insert(version.clone()) => (self.log)(&format!(
                    "taking no jobs from a coordinator that runs salto {version}; this is salto {VERSION}"
                )),
                _ => {}
            }
            if let Some(reply) = message.reply {
                let _ = (self.server.client.publish(reply, answer.clone().into())).await;
            }
        }
    }

    /// Takes a job whenever a slot is free. Ends once the worker is leaving and holds none.
    async fn take_jobs(&self) {
        let slots = Semaphore::new(self.worker.judges[0].jobs());
        let next = |()| async {
            let slot = slots.acquire().await.ok()?;
            Some(((self.runs.next_job(&self.server).await, slot), ()))
        };
        stream::unfold((), next)
            .take_until(self.until_leaving())
            .for_each_concurrent(None, |((run, job), slot)| self.handle(run, job, slot))
            .await;
    }

    async fn until_leaving(&self) {
        let _ = self.leaving.subscribe().wait_for(|&leaving| leaving).await;
    }

    /// Tells of the connection's ups and downs, and starts the farewell when `stop` is set.
    async fn watch(&self, stop: &AtomicBool) {
        let (server, mut told) = (&self.server, None);
        while !stop.load(Ordering::Relaxed) {
            let complaint = (!server.is_up()).then(|| server.complaint());
            if complaint != told {
                (self.log)(&match &complaint {
                    Some(why) => format!("lost the queue ({why}); trying again"),
                    None => "the queue is back".into(),
                });
                told = complaint;
            }
            sleep(GLANCE).await;
        }
        self.leaving.send_replace(true);
        sleep(FAREWELL).await;
    }

    /// Deletes the runs that are found abandoned twice in a row, and trims the store when idle.
    async fn tidy(&self) {
        let mut suspects = HashSet::new();
        loop {
            sleep(TIDY_EVERY).await;
            self.server.until_up().await;
            let abandoned = run::abandoned(&self.server).await.unwrap_or_default();
            for run in abandoned.intersection(&suspects) {
                run.delete(&self.server).await;
            }
            suspects = abandoned;
            if self.runs.age() {
                let judge = self.worker.judges[0].clone();
                let _ = tokio::task::spawn_blocking(move || judge.store().trim()).await;
            }
        }
    }
}
