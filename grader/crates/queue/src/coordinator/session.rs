//! The coordinator's side of the protocol. It announces the run, sends jobs and receives reports,
//! concurrently.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::time::Instant;

use async_nats::Subscriber;
use blake3::Hash;
use futures_util::{StreamExt, TryStreamExt, stream};
use salto_model::{Content, Progress};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use super::CoordinatorOptions;
use super::tracker::{JobTracker, OutgoingJob};
use crate::Error;
use crate::error::RequestError;
use crate::message::{ANNOUNCE_INTERVAL, ANNOUNCEMENTS, Announcement, Report, Versioned};
use crate::objects::{CHUNK_SIZE, Objects};
use crate::run::{self, RunId};
use crate::server::{Server, TIMEOUT};

/// Jobs per lane that are sent, and reports that are stored, in one go.
const BATCH: usize = 64;
/// Transfers that go on at once.
const TRANSFERS: usize = 16;
/// The most bytes in flight. It is small, so that each chunk is confirmed in time on a slow link too.
const IN_FLIGHT: u32 = 256 << 10;
/// How often in a row the server may fail at something while it is up.
const MAX_TRIES: u32 = 5;

/// Why a run ends early.
enum Abort {
    /// The server no longer has all its data.
    Lost,
    Fatal(Error),
}

/// Works until `tracker` is complete.
pub(super) async fn run(
    tracker: &mut JobTracker<'_>,
    options: &CoordinatorOptions,
    progress: &dyn Progress,
) -> Result<(), Error> {
    let server = Server::connect(&options.access).await?;
    let mut losses = 0;
    loop {
        let (open, run) = (tracker.open_jobs(), RunId::new());
        let session = CoordinatorSession {
            server: &server,
            options,
            progress,
            run,
            tracker: RefCell::new(&mut *tracker),
            objects: OnceCell::new(),
            lanes: RefCell::default(),
            changed: Notify::new(),
        };
        let ended = session.work().await;
        if server.is_up() {
            let _ = timeout(TIMEOUT * 2, session.clean_up()).await;
        }
        match ended {
            Ok(()) => return Ok(()),
            Err(Abort::Fatal(error)) => return Err(error),
            Err(Abort::Lost) => tracker.requeue_all(),
        }
        losses = if tracker.open_jobs() < open {
            1
        } else {
            losses + 1
        };
        if losses == MAX_TRIES {
            return Err(failure(&server, "it keeps losing the jobs"));
        }
        progress.warn("the server has lost some jobs; sending the unfinished ones again");
    }
}

fn failure(server: &Server, cause: impl ToString) -> Error {
    Error::Server {
        server: server.address.clone(),
        cause: cause.to_string(),
    }
}

/// One run. No borrow of a cell is held while waiting.
struct CoordinatorSession<'a, 'b> {
    server: &'a Server,
    options: &'a CoordinatorOptions,
    progress: &'a dyn Progress,
    run: RunId,
    tracker: RefCell<&'a mut JobTracker<'b>>,
    /// Made when the first job is sent.
    objects: OnceCell<Objects>,
    /// The lanes that exist on the server.
    lanes: RefCell<HashSet<usize>>,
    /// There may be jobs to send.
    changed: Notify,
}

impl CoordinatorSession<'_, '_> {
    async fn work(&self) -> Result<(), Abort> {
        let (client, inbox) = (&self.server.client, self.server.client.new_inbox());
        let fatal = |error| Abort::Fatal(failure(self.server, error));
        let reports = client.subscribe(self.run.reports()).await.map_err(fatal)?;
        let answers = client.subscribe(inbox.clone()).await.map_err(fatal)?;
        tokio::select! {
            ended = self.watch(inbox, answers) => ended.map_err(Abort::Fatal),
            ended = self.send() => ended,
            ended = self.collect(reports) => ended,
        }
    }

    /// Announces the run and checks for timeouts, until the tracker is complete.
    async fn watch(&self, inbox: String, mut answers: Subscriber) -> Result<(), Error> {
        let mut ticks = interval(ANNOUNCE_INTERVAL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        self.tracker.borrow_mut().restart_waiting();
        while !self.tracker.borrow().is_complete() {
            tokio::select! {
                biased;
                Some(answer) = answers.next() => {
                    if let Some(answer) = Versioned::read(&answer.payload) {
                        self.tracker.borrow_mut().on_reply(answer);
                    }
                }
                _ = ticks.tick() => {
                    if !self.server.is_up() {
                        self.await_server().await?;
                    }
                    self.tracker.borrow_mut().tick()?;
                    let (client, call) = (&self.server.client, self.announcement(true).into());
                    let _ = client.publish_with_reply(ANNOUNCEMENTS, inbox.clone(), call).await;
                }
            }
            self.changed.notify_one();
        }
        Ok(())
    }

    async fn await_server(&self) -> Result<(), Error> {
        let (server, wait_limit) = (self.server.address.clone(), self.options.wait_limit(true));
        self.progress.warn(&format!(
            "lost the queue at {server}; waiting up to {} s for it",
            wait_limit.as_secs_f64()
        ));
        if timeout(wait_limit, self.server.until_up()).await.is_err() {
            return Err(Error::Gone {
                server,
                seconds: wait_limit.as_secs(),
                cause: self.server.last_error(),
            });
        }
        self.tracker.borrow_mut().restart_waiting();
        Ok(())
    }

    /// Sends an announcement that asks for no reply.
    async fn announce(&self, is_open: bool) {
        let announcement = self.announcement(is_open).into();
        let _ = self
            .server
            .client
            .publish(ANNOUNCEMENTS, announcement)
            .await;
    }

    fn announcement(&self, is_open: bool) -> Vec<u8> {
        let (tracker, made) = (self.tracker.borrow(), self.lanes.borrow());
        let lanes = tracker.lanes().filter(|lane| made.contains(&lane.number));
        let mut announcement = Announcement {
            run: self.run,
            lanes: is_open.then(|| lanes.cloned().collect()),
            lease: self.options.lease,
        };
        loop {
            let bytes = Versioned::write("a coordinator", &announcement);
            // Lanes that do not fit are announced once earlier ones are done.
            let is_too_long = bytes.len() > self.server.client.max_payload();
            match &mut announcement.lanes {
                Some(lanes) if is_too_long && lanes.len() > 1 => drop(lanes.pop()),
                _ => return bytes,
            }
        }
    }

    /// Sends jobs as workers for them appear, and otherwise checks that the server still has them.
    async fn send(&self) -> Result<(), Abort> {
        let (stored, mut checked) = (RefCell::default(), Instant::now());
        loop {
            let outgoing = self.tracker.borrow_mut().take_outgoing(BATCH);
            if !outgoing.is_empty() {
                (self.retry(async || self.deliver(&outgoing, &stored).await)).await?;
                for job in &outgoing {
                    self.tracker.borrow_mut().sent(job.request.number);
                }
                // Idle workers need not wait for the next announcement.
                self.announce(true).await;
            } else if self.objects.get().is_some() && checked.elapsed() >= ANNOUNCE_INTERVAL {
                let held = (self.retry(async || self.run.jobs_held(self.server).await)).await?;
                if held < Some(self.tracker.borrow().sent_count()) {
                    return Err(Abort::Lost);
                }
                checked = Instant::now();
            } else {
                self.changed.notified().await;
            }
        }
    }

    /// Retries `step`, which must be idempotent, across outages of the server.
    async fn retry<T>(&self, step: impl AsyncFn() -> Result<T, RequestError>) -> Result<T, Abort> {
        let mut tries = 0;
        loop {
            self.server.until_up().await;
            let error = match step().await {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            if !self.server.is_up() {
                continue;
            }
            if self.objects.get().is_some()
                && let Ok(None) = self.run.jobs_held(self.server).await
            {
                return Err(Abort::Lost);
            }
            tries += 1;
            if tries == MAX_TRIES {
                return Err(Abort::Fatal(failure(self.server, error)));
            }
            sleep(ANNOUNCE_INTERVAL).await;
        }
    }

    /// Puts the files that are not yet `stored` into the bucket, and then the jobs in the queue.
    async fn deliver(
        &self,
        outgoing: &[OutgoingJob],
        stored: &RefCell<HashSet<Hash>>,
    ) -> Result<(), RequestError> {
        let objects = match self.objects.get() {
            Some(objects) => objects,
            None => {
                let objects = self.run.open(self.server).await?;
                self.objects.get_or_init(|| objects)
            }
        };
        let (mut uploads, mut problems) = (HashMap::new(), HashSet::new());
        for OutgoingJob { lane, packed, .. } in outgoing {
            if !self.lanes.borrow().contains(lane) {
                (self.run.open_lane(self.server, *lane, self.options.lease)).await?;
                self.lanes.borrow_mut().insert(*lane);
            }
            let is_first = problems.insert(packed.task.problem);
            let data = if is_first { &packed.data[..] } else { &[] };
            let (stored, all) = (stored.borrow(), data.iter().chain(&packed.sources));
            let lacking = all.filter(|(hash, _)| !stored.contains(hash));
            uploads.extend(lacking.map(|(hash, content)| (*hash, content)));
        }
        let room = &Semaphore::new(IN_FLIGHT as usize);
        let put = async |(hash, content): (Hash, &Content)| {
            let _share = room
                .acquire_many(content.size().min(CHUNK_SIZE as u64) as u32)
                .await?;
            objects.put(hash, content).await?;
            stored.borrow_mut().insert(hash);
            Ok::<_, RequestError>(())
        };
        let puts = stream::iter(uploads).map(put).buffer_unordered(TRANSFERS);
        puts.try_collect::<()>().await?;
        let mut receipts = Vec::new();
        for OutgoingJob { lane, request, .. } in outgoing {
            let (subject, payload) = (self.run.job_subject(lane), objects.encode(request).await?);
            receipts.push((self.server.jetstream.publish(subject, payload.into())).await?);
        }
        for receipt in receipts {
            receipt.await?;
        }
        Ok(())
    }

    /// Records reports, and only then confirms them, until the tracker is complete.
    async fn collect(&self, reports: Subscriber) -> Result<(), Abort> {
        let mut batches = reports.ready_chunks(BATCH);
        while let Some(batch) = batches.next().await {
            let mut confirmed = Vec::new();
            for message in batch {
                // An empty message asks whether this run is alive.
                if let Some(objects) = self.objects.get().filter(|_| !message.payload.is_empty()) {
                    match objects.decode::<Report>(&message.payload).await {
                        Ok(report) => self.tracker.borrow_mut().report(report),
                        Err(error) if error.is::<serde_json::Error>() => {
                            let cause = format!("a worker's report cannot be read ({error})");
                            return Err(Abort::Fatal(failure(self.server, cause)));
                        }
                        // The worker will send it again.
                        Err(_) => continue,
                    }
                }
                confirmed.extend(message.reply);
            }
            self.tracker.borrow().flush();
            for reply in confirmed {
                let _ = self.server.client.publish(reply, "".into()).await;
            }
            if self.tracker.borrow().is_complete() {
                return Ok(());
            }
            self.changed.notify_one();
        }
        Err(Abort::Fatal(failure(self.server, self.server.last_error())))
    }

    /// Tells the workers that the run is over, and deletes this run's data and that of dead coordinators.
    async fn clean_up(&self) {
        self.announce(false).await;
        self.run.delete(self.server).await;
        for run in run::abandoned(self.server).await.unwrap_or_default() {
            run.delete(self.server).await;
        }
    }
}
