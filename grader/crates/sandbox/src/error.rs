//! Faults of the sandbox. Nothing that a run does is reported as one.

use std::io;
use std::path::PathBuf;

use salto_model::{Blame, Tier};

/// Why a run could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The host refuses this tier.
    #[error("the {tier} sandbox does not work on this machine: {reason}")]
    Unavailable {
        /// The tier that was asked for.
        tier: Tier,
        /// The step that failed, and how.
        reason: String,
    },
    /// The host refuses both tiers.
    #[error(
        "no sandbox works on this machine\n  namespaces: {namespaces}\n  landlock: {landlock}\n\
         Allow user namespaces, or use a kernel with Landlock. \
         To run code that you trust without a sandbox, pass --sandbox none"
    )]
    NoTier {
        /// Why the first tier failed.
        namespaces: String,
        /// Why the second did.
        landlock: String,
    },
    /// The kernel would not execute `argv[0]`.
    #[error("cannot start {}: {cause}", program.display())]
    Start {
        /// `argv[0]`.
        program: PathBuf,
        /// What `execve` said.
        cause: io::Error,
    },
    /// The disk that holds the scratch folder had less room than the run was allowed to use.
    #[error(
        "the disk that holds {} is full; free some space, or set TMPDIR to another folder",
        .0.display()
    )]
    DiskFull(PathBuf),
    /// Anything else, such as a launcher that was killed.
    #[error("the sandbox failed: {0}")]
    Fault(#[from] io::Error),
}

impl Blame for Error {
    fn is_users_mistake(&self) -> bool {
        matches!(self, Self::Unavailable { .. } | Self::NoTier { .. })
    }
}

/// Names the step that an error came from.
pub(crate) trait Step<T> {
    fn step(self, name: &str) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> Step<T> for Result<T, E> {
    fn step(self, name: &str) -> io::Result<T> {
        self.map_err(|error| {
            let error = error.into();
            io::Error::new(error.kind(), format!("cannot {name}: {error}"))
        })
    }
}

/// The result of a C call that returns -1 on failure.
pub(crate) fn checked(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}
