//! The messages between coordinators and workers, as JSON.

use std::time::Duration;

use blake3::Hash;
use salto_judge::StopRule;
use salto_model::{ByteSize, Judgement, Program, Suite};
use serde::{Deserialize, Serialize};

use crate::profile::{Profile, Requirements, WorkerId};
use crate::run::RunId;

/// Only machines that agree on this work together.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The subject of every [`Announcement`].
pub(crate) const ANNOUNCEMENTS: &str = "salto.call";
/// How often a coordinator announces its run.
pub(crate) const ANNOUNCE_INTERVAL: Duration = Duration::from_secs(1);
/// A job that was delivered this often without a report ends as JE.
pub(crate) const MAX_DELIVERIES: i64 = 4;

/// The envelope of announcements and their replies, which every version of salto must be able to read.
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
pub(crate) struct Announcement {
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
    pub needs: Requirements,
    /// Workers that have declined or failed such jobs.
    pub not_for: Vec<WorkerId>,
}

impl Lane {
    pub fn is_for(&self, worker: &Profile) -> bool {
        !self.not_for.contains(&worker.id) && worker.lacks(&self.needs).is_none()
    }
}

/// A problem as it is sent, through the object store. Its files are named by their hashes.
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
    pub stop_rule: StopRule,
    pub strict: bool,
}

/// A job, and how many times the coordinator had sent it before.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub job: usize,
    pub round: u32,
}

/// A message of the work queue.
#[derive(Serialize, Deserialize)]
pub(crate) struct JobMessage {
    pub number: Attempt,
    pub task: Task,
    pub reuse: bool,
}

/// From a worker to the coordinator, which replies once it is stored. Only then is the job
/// acknowledged.
#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    pub number: Attempt,
    pub worker: Profile,
    pub outcome: Outcome,
}

/// What came of a job on a worker.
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
    Forbidden(Rejection),
}

/// What a worker does not allow in a job.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub(crate) enum Rejection {
    #[error("a limit of {} s is more than --max-time {}", asked.as_secs_f64(), cap.as_secs_f64())]
    Time { asked: Duration, cap: Duration },
    #[error("a limit of {asked} is more than --max-memory {}", cap.as_mib())]
    Size { asked: ByteSize, cap: ByteSize },
    #[error("a case may have at most {0} passes")]
    Passes(u32),
    #[error("a group holds a case that the problem does not have")]
    UnknownCase,
    #[error("a job may name files only by their hashes")]
    HostPath,
    #[error("a file's name may not lead out of its folder")]
    UnsafeName,
    #[error("the language table does not take it for {0}")]
    OtherLanguage(String),
}

/// The JSON of one of this module's types. Only a path that is not UTF-8 could fail, and packing
/// leaves none.
pub(crate) fn write(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).unwrap_or_default()
}
