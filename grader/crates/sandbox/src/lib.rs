//! Runs one command under limits: plain data in, plain data out.
//!
//! A [`Sandbox`] is salto's end of a socket. At the other end is a launcher: a small, long-lived
//! process that has confined itself once, so that a run costs little more than `vfork` and `exec`.
//! salto fills and empties the scratch folder; the launcher starts, watches and ends the run.
//!
//! Internal to salto, with no stable API.

#![allow(unsafe_code)]

// For builds that bypass `build.rs`, which says the same before anything else can fail.
#[cfg(not(target_os = "linux"))]
compile_error!("salto's sandbox needs Linux: use WSL 2, or a Linux container or virtual machine");

mod blob;
mod command;
mod config;
mod error;
mod interact;
mod launcher;
mod outcome;
mod protection;
mod protocol;
mod resident;
mod sandbox;
mod scratch;
mod system;

pub use blob::Blob;
pub use command::{Collect, Command, Limits, ScratchFile};
pub use config::Config;
pub use error::Error;
pub use interact::{Interaction, interact};
pub use outcome::{Denied, Limit, Outcome};
pub use protection::Protection;
pub use resident::{Purpose, Server, Warm};
pub use sandbox::{Sandbox, best_tier, try_tier};
pub use system::{exposed_by, stack_ceiling};
