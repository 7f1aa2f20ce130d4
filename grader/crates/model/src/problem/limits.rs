//! What a submission, a compiler and a checker may use.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::ByteSize;

/// A problem's limits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time per case.
    pub time: TimeLimit,
    /// What the time limit is multiplied by, per language; 1 for those not named.
    pub time_factors: BTreeMap<String, f64>,
    /// Resident memory.
    pub memory: ByteSize,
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
