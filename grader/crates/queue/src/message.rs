//! All that coordinators and workers say to each other, as JSON.

use std::time::Duration;

use blake3::Hash;
use salto_judge::Coverage;
use salto_model::{Judgement, Program, Suite};
use serde::{Deserialize, Serialize};

use crate::profile::{Needs, Profile, WorkerId};
use crate::run::RunId;

/// Only machines that agree on this work together.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The subject of every [`Call`].
pub(crate) const CALLS: &str = "salto.call";
/// How often a coordinator calls.
pub(crate) const CALL_EVERY: Duration = Duration::from_secs(1);
/// A job that was delivered this often without a report ends as JE.
pub(crate) const MOST_DELIVERIES: i64 = 4;

/// The envelope of calls and answers, which every version of salto must be able to read.
#[derive(Serialize, Deserialize)]
pub(crate) struct Versioned<T> {
    pub version: String,
    /// The sender, for messages.
    pub name: String,
    pub body: T,
}

impl<T: Serialize + for<'de> Deserialize<'de>> Versioned<T> {
    pub fn write(name: &str, body: &T) -> Vec<u8> {
        let (version, name) = (VERSION.to_owned(), name.to_owned());
        write(&Versioned {
            version,
            name,
            body,
        })
    }

    /// The body is `None` if it comes from another version of salto.
    pub fn read(bytes: &[u8]) -> Option<Versioned<Option<T>>> {
        let outer: Versioned<serde_json::Value> = serde_json::from_slice(bytes).ok()?;
        let body = serde_json::from_value(outer.body).ok();
        Some(Versioned {
            body: body.filter(|_| outer.version == VERSION),
            version: outer.version,
            name: outer.name,
        })
    }
}

/// From a coordinator to all workers. If it asks for replies, they answer with their [`Profile`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Call {
    pub run: RunId,
    /// The lanes that hold jobs; `None` once the run is over.
    pub lanes: Option<Vec<Lane>>,
    /// How long a job stays with a worker that is not heard from.
    pub lease: Duration,
}

/// The jobs of a run that the same workers can take.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lane {
    pub number: usize,
    pub needs: Needs,
    /// Workers that have declined or failed such jobs.
    pub not_for: Vec<WorkerId>,
}

impl Lane {
    pub fn is_for(&self, worker: &Profile) -> bool {
        !self.not_for.contains(&worker.id) && worker.lacks(&self.needs).is_none()
    }
}

/// A problem as it travels, through the object store. Its files are named by their hashes.
#[derive(Serialize, Deserialize)]
pub(crate) struct Problem {
    pub suite: Suite,
    pub time_limit: Duration,
}

/// All that decides a job's result, but for the worker. It says nothing about the sandbox.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Task {
    /// The hash of its [`Problem`].
    pub problem: Hash,
    /// Its files are named by their hashes.
    pub program: Program,
    /// What the coordinator takes the program's language to be.
    pub language: String,
    pub coverage: Coverage,
    pub strict: bool,
}

/// Which job, and which time that the coordinator has sent it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Number {
    pub job: usize,
    pub round: u32,
}

/// A message of the work queue.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub number: Number,
    pub task: Task,
    pub reuse: bool,
}

/// From a worker to the coordinator, which replies once it is stored. Only then is the ticket
/// acknowledged.
#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    pub number: Number,
    pub worker: Profile,
    pub outcome: Outcome,
}

/// What a worker made of a job.
#[derive(Serialize, Deserialize)]
pub(crate) enum Outcome {
    Judged {
        judgement: Box<Judgement>,
        /// Whether it may be stored: it has no JE and nothing unconfirmed.
        settled: bool,
    },
    /// This worker cannot do it, and another may.
    Declined(Refusal),
    /// This worker failed at it.
    Failed(String),
    /// It has been delivered too often.
    Exhausted(String),
    /// The worker is leaving.
    Returned,
}

/// Why a worker cannot do a job.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Refusal {
    /// It lacks a language or an interpreter.
    Missing { language: String, reason: String },
    /// The job asks for more than it allows.
    Forbidden(String),
}

/// The JSON of one of this module's types. Only a path that is not UTF-8 could fail, and packing
/// leaves none.
pub(crate) fn write(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).unwrap_or_default()
}
