//! How long a search may go on.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use salto_model::search::StopReason;

/// A deadline, and a flag that ends the search sooner.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    start: Instant,
    length: Duration,
    interrupted: &'a AtomicBool,
}

impl<'a> Budget<'a> {
    /// `length` from now on, or until `interrupted` is set.
    pub fn new(length: Duration, interrupted: &'a AtomicBool) -> Self {
        Self {
            start: Instant::now(),
            length,
            interrupted,
        }
    }

    /// At most `length` of what is left.
    pub(crate) fn part(self, length: Duration) -> Self {
        Self::new(length.min(self.left()), self.interrupted)
    }

    pub(crate) fn restarted(self) -> Self {
        Self::new(self.length, self.interrupted)
    }

    pub(crate) fn extended(self, by: Duration) -> Self {
        Self {
            length: self.length.saturating_add(by),
            ..self
        }
    }

    pub(crate) fn length(self) -> Duration {
        self.length
    }

    pub(crate) fn used(self) -> Duration {
        self.start.elapsed()
    }

    pub(crate) fn left(self) -> Duration {
        self.length.saturating_sub(self.used())
    }

    pub(crate) fn is_interrupted(self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    pub(crate) fn is_spent(self) -> bool {
        self.ending() != StopReason::Finished
    }

    pub(crate) fn ending(self) -> StopReason {
        match (self.is_interrupted(), self.left().is_zero()) {
            (true, _) => StopReason::Interrupted,
            (false, true) => StopReason::OutOfTime,
            (false, false) => StopReason::Finished,
        }
    }
}
