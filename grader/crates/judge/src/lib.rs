//! Runs, checks and scores submissions. It knows no package format.
//!
//! Internal to salto, with no stable API.

mod case;
pub mod compare;
mod error;
mod evaluate;
mod job;
mod judge;
pub mod launch;
mod pool;
mod ready;

pub use case::STOP_AT;
pub use error::Error;
pub use job::{Executor, Job, StopRule};
pub use judge::{Built, Judge, Options, STORE_CAP, Tool};
pub use ready::{ReadySuite, input_key};
