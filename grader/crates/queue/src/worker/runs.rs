//! The runs that a worker knows of. It takes jobs from their lanes in turn.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::PullConsumer;
use blake3::Hash;
use futures_util::StreamExt;
use salto_judge::ReadySuite;
use tokio::sync::{Notify, OnceCell, watch};
use tokio::time::{sleep, timeout};

use crate::error::RequestError;
use crate::message::{ANNOUNCE_INTERVAL, Announcement};
use crate::objects::Objects;
use crate::profile::Profile;
use crate::run::RunId;
use crate::server::{Server, TIMEOUT};

/// No job is taken from a run that has missed this many announcements, as its coordinator may be gone.
const MISSED_ANNOUNCEMENTS: u32 = 3;
/// Its jobs are dropped when it has missed this many.
const ABANDONED_AFTER: u32 = 8;
/// A run that is silent for this long is over.
const EXPIRY: Duration = Duration::from_secs(120);

/// What a worker keeps for one run.
pub(super) struct Run {
    pub id: RunId,
    pub lease: Duration,
    /// The problems that have been fetched, or are being fetched.
    pub suites: RefCell<HashMap<Hash, Rc<OnceCell<Arc<ReadySuite>>>>>,
    objects: OnceCell<Objects>,
    /// The lanes that are for this worker.
    lanes: RefCell<Vec<usize>>,
    consumers: RefCell<HashMap<usize, PullConsumer>>,
    last_announced: Cell<Instant>,
    over: watch::Sender<bool>,
}

impl Run {
    pub async fn objects(&self, server: &Server) -> Result<&Objects, RequestError> {
        (self.objects.get_or_try_init(|| self.id.objects(server))).await
    }

    /// The output of `work`, unless the run ends first.
    pub async fn unless_over<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut over = self.over.subscribe();
        tokio::select! {
            biased;
            _ = over.wait_for(|&over| over) => None,
            output = work => Some(output),
        }
    }

    /// Returns when the run ends, or has sent no announcement for long though the server was up.
    pub async fn until_abandoned(&self, server: &Server) {
        let silence = async {
            let mut missed = 0;
            while missed < ABANDONED_AFTER {
                sleep(ANNOUNCE_INTERVAL).await;
                let is_silent =
                    server.is_up() && self.last_announced.get().elapsed() > ANNOUNCE_INTERVAL * 2;
                missed = if is_silent { missed + 1 } else { 0 };
            }
        };
        self.unless_over(silence).await;
    }

    async fn take(&self, server: &Server, lane: usize) -> Result<Option<Message>, RequestError> {
        let known = self.consumers.borrow().get(&lane).cloned();
        let consumer = match known {
            Some(consumer) => consumer,
            None => {
                let consumer = self.id.lane(server, lane).await?;
                self.consumers.borrow_mut().insert(lane, consumer.clone());
                consumer
            }
        };
        let mut batch = consumer.fetch().max_messages(1).messages().await?;
        timeout(TIMEOUT, batch.next()).await?.transpose()
    }
}

#[derive(Default)]
pub(super) struct Runs {
    known: RefCell<BTreeMap<RunId, Rc<Run>>>,
    /// The lane that the last job came from.
    last: Cell<Option<(RunId, usize)>>,
    changed: Notify,
}

impl Runs {
    pub fn on_announcement(&self, announcement: Announcement, profile: &Profile) {
        let mut known = self.known.borrow_mut();
        let Some(lanes) = announcement.lanes else {
            known
                .remove(&announcement.run)
                .map(|it| it.over.send_replace(true));
            return;
        };
        let run = known.entry(announcement.run).or_insert_with(|| {
            Rc::new(Run {
                id: announcement.run,
                lease: announcement.lease,
                suites: RefCell::default(),
                objects: OnceCell::new(),
                lanes: RefCell::default(),
                consumers: RefCell::default(),
                last_announced: Cell::new(Instant::now()),
                over: watch::Sender::new(false),
            })
        });
        run.last_announced.set(Instant::now());
        let own = lanes.iter().filter(|lane| lane.is_for(profile));
        run.lanes.replace(own.map(|lane| lane.number).collect());
        self.changed.notify_one();
    }

    /// Makes [`Self::next_job`] look again now.
    pub fn wake(&self) {
        self.changed.notify_one();
    }

    /// Ends the runs that have long been silent, and returns whether none is left.
    pub fn expire(&self) -> bool {
        let mut known = self.known.borrow_mut();
        for (_, run) in known.extract_if(.., |_, run| run.last_announced.get().elapsed() > EXPIRY) {
            run.over.send_replace(true);
        }
        known.is_empty()
    }

    /// Waits for a job. The lanes take turns, so that no coordinator has to wait for another.
    pub async fn next_job(&self, server: &Server) -> (Rc<Run>, Message) {
        loop {
            for (run, lane) in self.lanes_in_turn() {
                // A lane that fails is tried again after the next announcement.
                if server.is_up()
                    && let Some(Ok(Some(job))) = run.unless_over(run.take(server, lane)).await
                {
                    self.last.set(Some((run.id, lane)));
                    return (run, job);
                }
            }
            self.changed.notified().await;
        }
    }

    fn lanes_in_turn(&self) -> Vec<(Rc<Run>, usize)> {
        let mut lanes = Vec::new();
        for run in self.known.borrow().values() {
            if run.last_announced.get().elapsed() < ANNOUNCE_INTERVAL * MISSED_ANNOUNCEMENTS {
                lanes.extend(run.lanes.borrow().iter().map(|&lane| (run.clone(), lane)));
            }
        }
        lanes.sort_by_key(|(run, lane)| Some((run.id, *lane)) <= self.last.get());
        lanes
    }
}
