//! Runs, checks and scores submissions. It knows no package format.
//!
//! Internal to salto, with no stable API.

/// A regular expression that is compiled once, when it is first used.
macro_rules! regex {
    ($text:expr) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("a valid pattern"));
        &*REGEX
    }};
}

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

pub use case::STOP_AT;
pub use error::Error;
pub use job::{Executor, Job, StopRule};
pub use judge::{Built, Judge, Options, STORE_CAP, Tool};
pub use ready::{ReadySuite, input_key};
pub use unit_tests::TestResult;
