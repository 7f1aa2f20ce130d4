//! The account of every job, from its entry to its result.

mod reports;
mod waiting;

use std::time::Instant;

use blake3::Hash;
use salto_files::{Store, store};
use salto_judge::{Error, Job};
use salto_model::{Judgement, Progress, Tier};
use serde::{Deserialize, Serialize};

use super::CoordinatorOptions;
use super::fleet::Fleet;
use super::lanes::Lanes;
use super::pack::Packed;
use crate::message::{Lane, Number, Ticket};

/// A finished job in the store.
#[derive(Serialize, Deserialize)]
struct Record {
    judgement: Judgement,
    /// That of the worker.
    setup: Hash,
    tier: Tier,
}

enum State {
    /// It has a record, which holds unless all of today's workers are set up otherwise.
    Recorded(Box<Record>),
    Waiting,
    Sent,
    Done,
}

struct Entry {
    packed: Packed,
    state: State,
    lane: usize,
    round: u32,
    failures: u32,
    /// Its result if no other worker comes to do better.
    setback: Option<Result<Judgement, Error>>,
}

/// A job on its way to the server.
pub(super) struct Shipment {
    pub lane: usize,
    pub ticket: Ticket,
    pub packed: Packed,
}

pub(super) struct Ledger<'a> {
    jobs: &'a [Job],
    /// `None` for a job that could not be packed.
    entries: Vec<Option<Entry>>,
    results: Vec<Option<Result<Judgement, Error>>>,
    lanes: Lanes,
    /// Since when workers could have answered.
    listening: Instant,
    store: &'a Store,
    options: &'a CoordinatorOptions,
    fleet: &'a mut Fleet,
    progress: &'a dyn Progress,
}

impl<'a> Ledger<'a> {
    pub fn new(
        jobs: &'a [Job],
        packed: Vec<Result<Packed, Error>>,
        store: &'a Store,
        options: &'a CoordinatorOptions,
        fleet: &'a mut Fleet,
        progress: &'a dyn Progress,
    ) -> Self {
        let mut ledger = Self {
            jobs,
            entries: jobs.iter().map(|_| None).collect(),
            results: jobs.iter().map(|_| None).collect(),
            lanes: Lanes::default(),
            listening: Instant::now(),
            store,
            options,
            fleet,
            progress,
        };
        for (job, packed) in packed.into_iter().enumerate() {
            match packed {
                Ok(packed) => ledger.enter(job, packed),
                Err(error) => ledger.finish(job, Err(error)),
            }
        }
        ledger
    }

    fn enter(&mut self, job: usize, packed: Packed) {
        let lane = self.lanes.for_needs(&packed.needs);
        let line = &mut self.lanes.lines[lane];
        line.open += 1;
        let record = self.jobs[job].reuse.then(|| self.store.get(key(&packed)));
        let state = record.flatten().map_or(State::Waiting, State::Recorded);
        if matches!(state, State::Waiting) {
            line.waiting.push_back(job);
        }
        self.entries[job] = Some(Entry {
            packed,
            state,
            lane,
            round: 0,
            failures: 0,
            setback: None,
        });
    }

    pub fn open_jobs(&self) -> usize {
        self.lanes.open().map(|line| line.open).sum()
    }

    pub fn is_complete(&self) -> bool {
        self.open_jobs() == 0
    }

    /// The results, once it is complete.
    pub fn into_results(self) -> Vec<Result<Judgement, Error>> {
        let unfinished = || Err(Error::Fault("the queue did not finish this job".into()));
        let results = self.results.into_iter();
        results.map(|it| it.unwrap_or_else(unfinished)).collect()
    }

    /// The lanes with open jobs.
    pub fn lanes(&self) -> impl Iterator<Item = &Lane> {
        self.lanes.open().map(|line| &line.lane)
    }

    /// Up to `most` jobs that some worker can take, from each lane in turn.
    pub fn ship(&mut self, most: usize) -> Vec<Shipment> {
        let mut shipments = Vec::new();
        let lines = self.lanes.lines.iter_mut();
        for line in lines.filter(|line| line.unserved.is_none()) {
            for job in line.waiting.drain(..most.min(line.waiting.len())) {
                let entry = self.entries[job].as_ref();
                let waiting = entry.filter(|entry| matches!(entry.state, State::Waiting));
                shipments.extend(waiting.map(|Entry { packed, round, .. }| Shipment {
                    lane: line.lane.number,
                    ticket: Ticket {
                        number: Number { job, round: *round },
                        task: packed.task.clone(),
                        reuse: self.jobs[job].reuse,
                    },
                    packed: packed.clone(),
                }));
            }
        }
        shipments
    }

    /// Notes that the server has a ticket. Its report may have come already.
    pub fn sent(&mut self, number: Number) {
        if let Some(entry) = &mut self.entries[number.job]
            && entry.round == number.round
            && matches!(entry.state, State::Waiting)
        {
            entry.state = State::Sent;
        }
    }

    /// How many tickets the server must hold, since none is acknowledged before it is reported.
    pub fn at_large(&self) -> u64 {
        let entries = self.entries.iter().flatten();
        entries.filter(|it| matches!(it.state, State::Sent)).count() as u64
    }

    /// Makes every open job wait again, for a new run.
    pub fn recall(&mut self) {
        (self.lanes.lines.iter_mut()).for_each(|line| line.waiting.clear());
        for (job, entry) in self.entries.iter_mut().enumerate() {
            if let Some(entry) = entry
                && matches!(entry.state, State::Waiting | State::Sent)
            {
                entry.state = State::Waiting;
                self.lanes.lines[entry.lane].waiting.push_back(job);
            }
        }
    }

    /// Puts the results so far on the disk.
    pub fn flush(&self) {
        self.store.flush();
    }

    fn finish(&mut self, job: usize, result: Result<Judgement, Error>) {
        if let Some(entry) = &mut self.entries[job] {
            entry.state = State::Done;
            self.lanes.lines[entry.lane].open -= 1;
        }
        (self.progress).advance(self.jobs[job].suite.cases.len() as u64);
        if let Ok(judgement) = &result {
            self.progress.judged(judgement);
        }
        self.results[job] = Some(result);
    }
}

fn key(packed: &Packed) -> Hash {
    store::key("job", &(&packed.task, &packed.needs))
}
