//! What became of a run.

use std::time::Duration;

use salto_model::{ByteSize, End};
use serde::{Deserialize, Serialize};

use crate::{Blob, ScratchFile};

/// Facts about a run. A fault of the sandbox is never one of these.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// How the first process ended.
    pub end: End,
    /// The limit that the run passed, whether it was stopped for that or ended first.
    pub exceeded: Option<Limit>,
    /// User and system time of all its processes.
    pub cpu: Duration,
    /// Time on the clock.
    pub wall: Duration,
    /// For a run stopped at the wall limit: whether it was asleep or blocked, rather than
    /// waiting for a core.
    pub idle: bool,
    /// The peak of resident memory.
    pub memory: ByteSize,
    /// Standard output, up to the limit.
    pub stdout: Blob,
    /// Standard error, up to the limit.
    pub stderr: Blob,
    /// The files that were asked for.
    pub files: Vec<ScratchFile>,
}

/// One of the [`Limits`](crate::Limits) that ends a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    /// User and system time.
    Cpu,
    /// Time on the clock.
    Wall,
    /// Resident memory.
    Memory,
    /// Standard output or standard error.
    Output,
    /// Files in the scratch folder.
    Disk,
}
