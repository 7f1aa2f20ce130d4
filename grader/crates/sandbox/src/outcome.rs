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
    /// The last thing that it tried and that the sandbox does not allow.
    pub denied: Option<Denied>,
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

/// Something that works outside the sandbox, and that an honest program might try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Denied {
    /// Opening a socket, other than a Unix stream socket.
    Network,
    /// System V IPC, or a POSIX message queue.
    SharedIpc,
    /// Starting a session or a process group, under Landlock.
    NewSession,
    /// Under Landlock: entering a subfolder of `/tmp`, executing a file there, or making a named
    /// pipe or a symbolic link there.
    TemporaryFolderUse,
}
