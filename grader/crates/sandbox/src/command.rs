//! What to run, what it may see, and how much it may use.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use salto_model::ByteSize;
use serde::{Deserialize, Serialize};

use crate::Blob;

/// One run. It starts in an empty scratch folder, which is also its `HOME` and `TMPDIR`, and its
/// `/tmp` is empty too.
#[derive(Clone, Debug)]
pub struct Command {
    /// The program, as an absolute path or one relative to the scratch folder, then its arguments.
    pub argv: Vec<OsString>,
    /// Added to a fixed environment (`PATH`, a UTF-8 locale, `HOME`, `TMPDIR`), replacing its entries.
    pub env: Vec<(OsString, OsString)>,
    /// Files and folders that it may read and execute, at their own absolute paths, beside the
    /// system's. Runs are cheapest when this repeats.
    pub readable: Vec<PathBuf>,
    /// Put into the scratch folder before the run.
    pub files: Vec<ScratchFile>,
    /// Empty folders made in the scratch folder before the run.
    pub folders: Vec<PathBuf>,
    /// Standard input; `None` is empty.
    pub stdin: Option<Blob>,
    /// What to bring back from the scratch folder.
    pub collect: Collect,
    /// Where the run is stopped.
    pub limits: Limits,
    /// A cap on the stack that the run cannot raise. Without one it may take all the memory.
    pub stack: Option<ByteSize>,
}

impl Command {
    /// A run of `argv` with no input and no files.
    pub fn new(argv: impl IntoIterator<Item = impl Into<OsString>>, limits: Limits) -> Self {
        Self {
            argv: argv.into_iter().map(Into::into).collect(),
            env: Vec::new(),
            readable: Vec::new(),
            files: Vec::new(),
            folders: Vec::new(),
            stdin: None,
            collect: Collect::Nothing,
            limits,
            stack: None,
        }
    }
}

/// A regular file in the scratch folder.
#[derive(Clone, Debug)]
pub struct ScratchFile {
    /// Relative to the scratch folder.
    pub path: PathBuf,
    /// Its bytes.
    pub content: Blob,
    /// Whether it may be executed.
    pub executable: bool,
}

/// Which files come back from a run. Only regular files do, and no link is followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Collect {
    /// None.
    Nothing,
    /// The file at this relative path, or all files below it; the empty path means everything.
    Under(PathBuf),
}

/// The caps on one run, over all its processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// User and system time.
    pub cpu: Duration,
    /// Time on the clock.
    pub wall: Duration,
    /// Resident memory, and what the run adds to its scratch folder. The stack may take all of it.
    pub memory: ByteSize,
    /// Standard output, and standard error separately.
    pub output: ByteSize,
    /// What the run may add to its scratch folder and `/tmp` together.
    pub disk: ByteSize,
    /// Processes and threads alive at once.
    pub processes: u32,
}
