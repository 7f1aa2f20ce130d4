//! Runs, checks and scores submissions. It knows no package format.
//!
//! Internal to salto, with no stable API.

#[macro_use(regex)]
extern crate regex;

mod case;
mod checks;
pub mod compare;
mod diagnose;
mod error;
mod evaluate;
mod job;
mod judge;
pub mod launch;
mod pool;
mod ready;
mod unit_tests;

pub use case::{STOP_AT, Transcript};
pub use error::Error;
pub use job::{Executor, Job, StopRule};
pub use judge::{Built, Judge, Options, STORE_CAP, Tool};
pub use ready::{ReadySuite, input_key};
pub use unit_tests::TestResult;
