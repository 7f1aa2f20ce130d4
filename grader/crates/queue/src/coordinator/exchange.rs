//! The coordinator's dealings with the server: it calls for workers, sends jobs and hears reports,
//! all at once.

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
use super::ledger::{Ledger, Shipment};
use crate::Error;
use crate::error::Trouble;
use crate::message::{CALL_EVERY, CALLS, Call, Report, Versioned};
use crate::objects::{Objects, PIECE};
use crate::run::{self, RunId};
use crate::server::{Server, TIMEOUT};

/// Jobs per lane that are sent, and reports that are stored, in one go.
const BATCH: usize = 64;
/// Transfers that go on at once.
const TRANSFERS: usize = 16;
/// The bytes that they may have under way. Each piece must be confirmed in time, also on a slow link.
const IN_FLIGHT: u32 = 256 << 10;
/// How often in a row the server may fail at something while it is up.
const MOST_TRIES: u32 = 5;

/// Why a run ends early.
enum Halt {
    /// The server no longer has all its data.
    Lost,
    Fatal(Error),
}

/// Works until `ledger` is complete.
pub(super) async fn run(
    ledger: &mut Ledger<'_>,
    options: &CoordinatorOptions,
    progress: &dyn Progress,
) -> Result<(), Error> {
    let server = Server::connect(&options.access).await?;
    let mut losses = 0;
    loop {
        let (open, run) = (ledger.open_jobs(), RunId::new());
        let exchange = Exchange {
            server: &server,
            options,
            progress,
            run,
            ledger: RefCell::new(&mut *ledger),
            objects: OnceCell::new(),
            lanes: RefCell::default(),
            changed: Notify::new(),
        };
        let ended = exchange.work().await;
        if server.is_up() {
            let _ = timeout(TIMEOUT * 2, exchange.clean_up()).await;
        }
        match ended {
            Ok(()) => return Ok(()),
            Err(Halt::Fatal(error)) => return Err(error),
            Err(Halt::Lost) => ledger.recall(),
        }
        losses = if ledger.open_jobs() < open {
            1
        } else {
            losses + 1
        };
        if losses == MOST_TRIES {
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
struct Exchange<'a, 'b> {
    server: &'a Server,
    options: &'a CoordinatorOptions,
    progress: &'a dyn Progress,
    run: RunId,
    ledger: RefCell<&'a mut Ledger<'b>>,
    /// Made when the first job is sent.
    objects: OnceCell<Objects>,
    /// The lanes that exist on the server.
    lanes: RefCell<HashSet<usize>>,
    /// There may be jobs to send.
    changed: Notify,
}

impl Exchange<'_, '_> {
    async fn work(&self) -> Result<(), Halt> {
        let (client, inbox) = (&self.server.client, self.server.client.new_inbox());
        let fatal = |error| Halt::Fatal(failure(self.server, error));
        let reports = client.subscribe(self.run.reports()).await.map_err(fatal)?;
        let answers = client.subscribe(inbox.clone()).await.map_err(fatal)?;
        tokio::select! {
            ended = self.watch(inbox, answers) => ended.map_err(Halt::Fatal),
            ended = self.send() => ended,
            ended = self.collect(reports) => ended,
        }
    }

    /// Calls for workers and minds the clock, until the ledger is complete.
    async fn watch(&self, inbox: String, mut answers: Subscriber) -> Result<(), Error> {
        let mut ticks = interval(CALL_EVERY);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        self.ledger.borrow_mut().listen();
        while !self.ledger.borrow().is_complete() {
            tokio::select! {
                biased;
                Some(answer) = answers.next() => {
                    if let Some(answer) = Versioned::read(&answer.payload) {
                        self.ledger.borrow_mut().hear(answer);
                    }
                }
                _ = ticks.tick() => {
                    if !self.server.is_up() {
                        self.await_server().await?;
                    }
                    self.ledger.borrow_mut().tick()?;
                    let (client, call) = (&self.server.client, self.call(true).into());
                    let _ = client.publish_with_reply(CALLS, inbox.clone(), call).await;
                }
            }
            self.changed.notify_one();
        }
        Ok(())
    }

    async fn await_server(&self) -> Result<(), Error> {
        let (server, patience) = (self.server.address.clone(), self.options.patience(true));
        self.progress.warn(&format!(
            "lost the queue at {server}; waiting up to {} s for it",
            patience.as_secs_f64()
        ));
        if timeout(patience, self.server.until_up()).await.is_err() {
            return Err(Error::Gone {
                server,
                seconds: patience.as_secs(),
                cause: self.server.complaint(),
            });
        }
        self.ledger.borrow_mut().listen();
        Ok(())
    }

    fn call(&self, is_open: bool) -> Vec<u8> {
        let (ledger, made) = (self.ledger.borrow(), self.lanes.borrow());
        let lanes = ledger.lanes().filter(|lane| made.contains(&lane.number));
        let call = Call {
            run: self.run,
            lanes: is_open.then(|| lanes.cloned().collect()),
            lease: self.options.lease,
        };
        Versioned::write("a coordinator", &call)
    }

    /// Sends jobs as workers turn up for them, and otherwise checks that the server still has them.
    async fn send(&self) -> Result<(), Halt> {
        let (stored, mut checked) = (RefCell::default(), Instant::now());
        loop {
            let shipments = self.ledger.borrow_mut().ship(BATCH);
            if !shipments.is_empty() {
                (self.persist(async || self.deliver(&shipments, &stored).await)).await?;
                for shipment in &shipments {
                    self.ledger.borrow_mut().sent(shipment.ticket.number);
                }
                // Idle workers need not wait for the next call.
                let _ = (self.server.client.publish(CALLS, self.call(true).into())).await;
            } else if self.objects.get().is_some() && checked.elapsed() >= CALL_EVERY {
                let held =
                    (self.persist(async || self.run.tickets_held(self.server).await)).await?;
                if held < Some(self.ledger.borrow().at_large()) {
                    return Err(Halt::Lost);
                }
                checked = Instant::now();
            } else {
                self.changed.notified().await;
            }
        }
    }

    /// Does `step`, which may safely be repeated, through any outage of the server.
    async fn persist<T>(&self, step: impl AsyncFn() -> Result<T, Trouble>) -> Result<T, Halt> {
        let mut tries = 0;
        loop {
            self.server.until_up().await;
            let trouble = match step().await {
                Ok(value) => return Ok(value),
                Err(trouble) => trouble,
            };
            if !self.server.is_up() {
                continue;
            }
            if self.objects.get().is_some()
                && let Ok(None) = self.run.tickets_held(self.server).await
            {
                return Err(Halt::Lost);
            }
            tries += 1;
            if tries == MOST_TRIES {
                return Err(Halt::Fatal(failure(self.server, trouble)));
            }
            sleep(CALL_EVERY).await;
        }
    }

    /// Puts the files that are not yet `stored` into the bucket, and then the tickets in the queue.
    async fn deliver(
        &self,
        shipments: &[Shipment],
        stored: &RefCell<HashSet<Hash>>,
    ) -> Result<(), Trouble> {
        let objects = match self.objects.get() {
            Some(objects) => objects,
            None => {
                let objects = self.run.open(self.server).await?;
                self.objects.get_or_init(|| objects)
            }
        };
        let (mut cargo, mut problems) = (HashMap::new(), HashSet::new());
        for Shipment { lane, packed, .. } in shipments {
            if !self.lanes.borrow().contains(lane) {
                (self.run.open_lane(self.server, *lane, self.options.lease)).await?;
                self.lanes.borrow_mut().insert(*lane);
            }
            let is_first = problems.insert(packed.task.problem);
            let data = if is_first { &packed.data[..] } else { &[] };
            let (stored, all) = (stored.borrow(), data.iter().chain(&packed.sources));
            let lacking = all.filter(|(hash, _)| !stored.contains(hash));
            cargo.extend(lacking.map(|(hash, content)| (*hash, content)));
        }
        let room = &Semaphore::new(IN_FLIGHT as usize);
        let put = async |(hash, content): (Hash, &Content)| {
            let _share = room
                .acquire_many(content.size().min(PIECE as u64) as u32)
                .await?;
            objects.put(hash, content).await?;
            stored.borrow_mut().insert(hash);
            Ok::<_, Trouble>(())
        };
        let puts = stream::iter(cargo).map(put).buffer_unordered(TRANSFERS);
        puts.try_collect::<()>().await?;
        let mut receipts = Vec::new();
        for Shipment { lane, ticket, .. } in shipments {
            let (subject, payload) = (self.run.tickets(lane), objects.wrap(ticket).await?);
            receipts.push((self.server.jetstream.publish(subject, payload.into())).await?);
        }
        for receipt in receipts {
            receipt.await?;
        }
        Ok(())
    }

    /// Records reports, and only then confirms them, until the ledger is complete.
    async fn collect(&self, reports: Subscriber) -> Result<(), Halt> {
        let mut batches = reports.ready_chunks(BATCH);
        while let Some(batch) = batches.next().await {
            let mut confirmed = Vec::new();
            for message in batch {
                // An empty message asks whether this run is alive.
                if let Some(objects) = self.objects.get().filter(|_| !message.payload.is_empty()) {
                    match objects.unwrap::<Report>(&message.payload).await {
                        Ok(report) => self.ledger.borrow_mut().report(report),
                        Err(trouble) if trouble.is::<serde_json::Error>() => {
                            let cause = format!("a worker's report cannot be read ({trouble})");
                            return Err(Halt::Fatal(failure(self.server, cause)));
                        }
                        // The worker will send it again.
                        Err(_) => continue,
                    }
                }
                confirmed.extend(message.reply);
            }
            self.ledger.borrow().flush();
            for reply in confirmed {
                let _ = self.server.client.publish(reply, "".into()).await;
            }
            if self.ledger.borrow().is_complete() {
                return Ok(());
            }
            self.changed.notify_one();
        }
        Err(Halt::Fatal(failure(self.server, self.server.complaint())))
    }

    /// Dismisses the workers, and deletes this run's data and that of dead coordinators.
    async fn clean_up(&self) {
        let _ = (self.server.client.publish(CALLS, self.call(false).into())).await;
        self.run.delete(self.server).await;
        for run in run::abandoned(self.server).await.unwrap_or_default() {
            run.delete(self.server).await;
        }
    }
}
