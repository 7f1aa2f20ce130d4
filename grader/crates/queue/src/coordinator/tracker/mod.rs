//! The state of every job, until it has a result.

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
use crate::message::{Attempt, JobMessage, Lane};

/// A finished job in the store.
#[derive(Serialize, Deserialize)]
struct Record {
    judgement: Judgement,
    /// The worker's [`Profile::setup`](crate::profile::Profile::setup).
    setup: Hash,
    tier: Tier,
}

enum State {
    /// It has a stored result, which is used unless every present worker has another set-up.
    Recorded(Box<Record>),
    Waiting,
    Sent,
    Done,
}

struct JobEntry {
    packed: Packed,
    state: State,
    lane: usize,
    round: u32,
    failures: u32,
    /// Its result if no other worker takes it.
    fallback_result: Option<Result<Judgement, Error>>,
}

/// A job on its way to the server.
pub(super) struct OutgoingJob {
    pub lane: usize,
    pub request: JobMessage,
    pub packed: Packed,
}

pub(super) struct JobTracker<'a> {
    jobs: &'a [Job],
    /// `None` for a job that could not be packed.
    entries: Vec<Option<JobEntry>>,
    results: Vec<Option<Result<Judgement, Error>>>,
    lanes: Lanes,
    /// When the announcements began.
    listening: Instant,
    store: &'a Store,
    options: &'a CoordinatorOptions,
    fleet: &'a mut Fleet,
    progress: &'a dyn Progress,
}

impl<'a> JobTracker<'a> {
    pub fn new(
        jobs: &'a [Job],
        packed: Vec<Result<Packed, Error>>,
        store: &'a Store,
        options: &'a CoordinatorOptions,
        fleet: &'a mut Fleet,
        progress: &'a dyn Progress,
    ) -> Self {
        let mut tracker = Self {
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
                Ok(packed) => tracker.enter(job, packed),
                Err(error) => tracker.finish(job, Err(error)),
            }
        }
        tracker
    }

    fn enter(&mut self, job: usize, packed: Packed) {
        let lane = self.lanes.for_needs(&packed.needs);
        let lane_state = &mut self.lanes.states[lane];
        lane_state.open += 1;
        let record = self.jobs[job].reuse.then(|| self.store.get(key(&packed)));
        let state = record.flatten().map_or(State::Waiting, State::Recorded);
        if matches!(state, State::Waiting) {
            lane_state.waiting.push_back(job);
        }
        self.entries[job] = Some(JobEntry {
            packed,
            state,
            lane,
            round: 0,
            failures: 0,
            fallback_result: None,
        });
    }

    pub fn open_jobs(&self) -> usize {
        self.lanes.open().map(|state| state.open).sum()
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
        self.lanes.open().map(|state| &state.lane)
    }

    /// Up to `count` jobs that some worker can take, from each lane in turn.
    pub fn take_outgoing(&mut self, count: usize) -> Vec<OutgoingJob> {
        let mut outgoing = Vec::new();
        let states = self.lanes.states.iter_mut();
        for state in states.filter(|state| state.unserved.is_none()) {
            for job in state.waiting.drain(..count.min(state.waiting.len())) {
                let entry = self.entries[job].as_ref();
                let waiting = entry.filter(|entry| matches!(entry.state, State::Waiting));
                outgoing.extend(waiting.map(|JobEntry { packed, round, .. }| OutgoingJob {
                    lane: state.lane.number,
                    request: JobMessage {
                        number: Attempt { job, round: *round },
                        task: packed.task.clone(),
                        reuse: self.jobs[job].reuse,
                    },
                    packed: packed.clone(),
                }));
            }
        }
        outgoing
    }

    /// Notes that the server has a job. Its report may have come already.
    pub fn sent(&mut self, number: Attempt) {
        if let Some(entry) = &mut self.entries[number.job]
            && entry.round == number.round
            && matches!(entry.state, State::Waiting)
        {
            entry.state = State::Sent;
        }
    }

    /// How many jobs the server must hold, since none is acknowledged before it is reported.
    pub fn sent_count(&self) -> u64 {
        let entries = self.entries.iter().flatten();
        entries.filter(|it| matches!(it.state, State::Sent)).count() as u64
    }

    /// Makes every open job wait again, for a new run.
    pub fn requeue_all(&mut self) {
        (self.lanes.states.iter_mut()).for_each(|state| state.waiting.clear());
        for (job, entry) in self.entries.iter_mut().enumerate() {
            if let Some(entry) = entry
                && matches!(entry.state, State::Waiting | State::Sent)
            {
                entry.state = State::Waiting;
                self.lanes.states[entry.lane].waiting.push_back(job);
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
            self.lanes.states[entry.lane].open -= 1;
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
