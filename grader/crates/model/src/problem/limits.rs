//! What a submission, a compiler and a checker may use.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::ByteSize;

/// The longest time limit that a flag or a problem may set.
pub const MAX_TIME_LIMIT: Duration = Duration::from_secs(86_400);
/// The largest memory or output limit that a flag or a problem may set.
pub const MAX_SIZE_LIMIT: ByteSize = ByteSize::mib(1 << 20);

/// A limit is no number, or is out of bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum LimitError {
    /// A time.
    #[display("expected seconds from 0.001 to {}, such as 2 or 0.5", MAX_TIME_LIMIT.as_secs())]
    Seconds,
    /// A size.
    #[display("expected a number of MiB from 1 to {}, such as 256", MAX_SIZE_LIMIT.as_mib())]
    Mebibytes,
}

impl std::error::Error for LimitError {}

/// Reads a time limit such as `2`, `0.5` or `2s`.
pub fn parse_seconds(text: &str) -> Result<Duration, LimitError> {
    match text.strip_suffix('s').unwrap_or(text).parse() {
        Ok(seconds @ 0.001..) if seconds <= MAX_TIME_LIMIT.as_secs_f64() => {
            Ok(Duration::from_secs_f64(seconds))
        }
        _ => Err(LimitError::Seconds),
    }
}

/// Reads a memory or output limit in MiB.
pub fn parse_mebibytes(text: &str) -> Result<ByteSize, LimitError> {
    match text.parse::<f64>() {
        Ok(count @ 1.0..) if count <= MAX_SIZE_LIMIT.as_mib() as f64 => {
            Ok(ByteSize((count * ByteSize::mib(1).0 as f64) as u64))
        }
        _ => Err(LimitError::Mebibytes),
    }
}

/// A problem's limits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time per case.
    pub time: TimeLimit,
    /// What the time limit is multiplied by, per language; 1 for those not named.
    pub time_factors: BTreeMap<String, f64>,
    /// Resident memory.
    pub memory: ByteSize,
    /// A submission's stack, where it may not take all the memory.
    #[serde(default)]
    pub stack: Option<ByteSize>,
    /// The recursion limit that a Python submission starts with, where it has one.
    #[serde(default)]
    pub recursion: Option<u32>,
    /// Whether every case gets a fresh process, because the times themselves are wanted.
    #[serde(default)]
    pub exact_times: bool,
    /// Output per case. An answer that is longer raises it for its case.
    pub output: ByteSize,
    /// The size of a submission's sources, where the package caps it.
    pub code: Option<ByteSize>,
    /// A compiler's CPU time.
    pub compile_time: Duration,
    /// A compiler's memory.
    pub compile_memory: ByteSize,
    /// The CPU time of a checker, validator or generator.
    pub tool_time: Duration,
    /// The memory of a checker, validator or generator.
    pub tool_memory: ByteSize,
    /// How the time limit should relate to the example submissions' times.
    pub inference: Inference,
}

/// A time limit, or the lack of one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TimeLimit {
    /// Stated by the package or the user.
    Fixed(Duration),
    /// To be found by timing the examples, as [`Limits::inference`] says.
    Inferred,
}

/// The limit is the slowest time times `factor` plus `extra`, rounded up to a multiple of
/// `resolution`, and no less than `least`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inference {
    /// From the slowest accepted time to the limit.
    pub factor: f64,
    /// Added after the factor.
    pub extra: Duration,
    /// The step between possible limits.
    pub resolution: Duration,
    /// The lowest possible limit.
    pub least: Duration,
    /// From the limit to the time that a too slow example should need.
    pub margin: f64,
}

impl Default for Limits {
    /// Those of a plain folder.
    fn default() -> Self {
        Self {
            time: TimeLimit::Fixed(Duration::from_secs(2)),
            time_factors: BTreeMap::new(),
            memory: ByteSize::mib(256),
            stack: None,
            recursion: None,
            exact_times: false,
            output: ByteSize::mib(8),
            code: None,
            compile_time: Duration::from_secs(60),
            compile_memory: ByteSize::mib(2048),
            tool_time: Duration::from_secs(60),
            tool_memory: ByteSize::mib(2048),
            inference: Inference {
                factor: 2.0,
                extra: Duration::ZERO,
                resolution: Duration::from_secs(1),
                least: Duration::from_secs(1),
                margin: 1.5,
            },
        }
    }
}
