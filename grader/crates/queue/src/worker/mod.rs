//! A machine that takes jobs from the queue.
//!
//! It learns of `runs` from their announcements. For each `job` that it takes, it will `validate`
//! and `fetch` it, judge it as a local command would, and report.

mod fetch;
mod job;
mod runs;
mod validate;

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

use self::fetch::Fetcher;
use self::runs::Runs;
pub use self::validate::Caps;
use crate::message::{ANNOUNCEMENTS, Announcement, VERSION, Versioned};
use crate::profile::Profile;
use crate::server::{Server, block_on};
use crate::{Access, Error, run};

/// How often the connection and the request to stop are checked.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// How often abandoned runs are looked for.
const CLEANUP_INTERVAL: Duration = Duration::from_secs(10);
/// How long a worker that leaves tries to give its jobs back.
const GRACE_PERIOD: Duration = Duration::from_secs(2);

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
        let judges = [judge.with_strict(false), judge.with_strict(true)].map(Arc::new);
        Ok(Self { judges, options })
    }

    /// Works until `stop` is set, and then gives its jobs back; their runs end with the process.
    /// Only the first connection can fail. What happens is written to `log`, a line at a time.
    pub fn serve(&self, stop: &AtomicBool, log: &dyn Fn(&str)) -> Result<(), Error> {
        let judge = &self.judges[0];
        let name = self.options.name.clone().unwrap_or_else(|| {
            let system = rustix::system::uname();
            let host = system.nodename().to_string_lossy();
            format!("{host}-{}", std::process::id())
        });
        let profile = Profile::of(judge, name);
        block_on(async {
            let session = WorkerSession {
                worker: self,
                server: Server::connect(&self.options.access).await?,
                profile,
                runs: Runs::default(),
                fetcher: Fetcher::new(judge.clone(), self.options.caps),
                leaving: watch::Sender::new(false),
                log,
            };
            session.work(stop).await
        })?
    }
}

/// A worker while it is connected.
struct WorkerSession<'a> {
    worker: &'a Worker,
    server: Server,
    profile: Profile,
    runs: Runs,
    fetcher: Fetcher,
    leaving: watch::Sender<bool>,
    log: &'a dyn Fn(&str),
}

impl WorkerSession<'_> {
    async fn work(&self, stop: &AtomicBool) -> Result<(), Error> {
        let failure = |cause| Error::Server {
            server: self.server.address.clone(),
            cause,
        };
        let announcements = self.server.client.subscribe(ANNOUNCEMENTS).await;
        let announcements = announcements.map_err(|error| failure(error.to_string()))?;
        let reply = Versioned::write(&self.profile.name, &self.profile);
        self.server.require_payload(reply.len())?;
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
            () = self.answer(announcements, &reply) => {
                return Err(failure(self.server.last_error()));
            }
            () = self.take_jobs() => {}
            () = self.watch(stop) => {}
            () = self.clean_up() => {}
        }
        let _ = timeout(GRACE_PERIOD, self.server.client.flush()).await;
        Ok(())
    }

    async fn answer(&self, mut announcements: Subscriber, answer: &[u8]) {
        let mut other_versions = HashSet::new();
        while let Some(message) = announcements.next().await {
            match Versioned::<Announcement>::read(&message.payload).map(|it| (it.body, it.version))
            {
                Some((Some(announcement), _)) => {
                    self.runs.on_announcement(announcement, &self.profile)
                }
                Some((None, version)) if other_versions.insert(version.clone()) => {
                    (self.log)(&format!(
                        "taking no jobs from a coordinator that runs salto {version}; this is salto {VERSION}"
                    ))
                }
                _ => {}
            }
            if let Some(reply) = message.reply {
                let _ = (self.server.client.publish(reply, answer.to_vec().into())).await;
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

    /// Logs each loss and return of the connection, and starts the shutdown when `stop` is set.
    async fn watch(&self, stop: &AtomicBool) {
        let (server, mut reported) = (&self.server, None);
        while !stop.load(Ordering::Relaxed) {
            let last_error = (!server.is_up()).then(|| server.last_error());
            if last_error != reported {
                (self.log)(&match &last_error {
                    Some(why) => format!("lost the queue ({why}); trying again"),
                    None => "the queue is back".into(),
                });
                reported = last_error;
            }
            sleep(POLL_INTERVAL).await;
        }
        self.leaving.send_replace(true);
        sleep(GRACE_PERIOD).await;
    }

    /// Deletes the runs that are found abandoned twice in a row, and trims the store when idle.
    async fn clean_up(&self) {
        let mut suspects = HashSet::new();
        loop {
            sleep(CLEANUP_INTERVAL).await;
            self.server.until_up().await;
            let abandoned = run::abandoned(&self.server).await.unwrap_or_default();
            for run in abandoned.intersection(&suspects) {
                run.delete(&self.server).await;
            }
            suspects = abandoned;
            if self.runs.expire() {
                let judge = self.worker.judges[0].clone();
                let _ = tokio::task::spawn_blocking(move || judge.store().trim()).await;
            }
        }
    }
}
