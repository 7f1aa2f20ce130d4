//! Measures a run's memory, and notices a run that times out while it is filling too much.

use std::time::Duration;

use super::processes::Process;

/// The CPU time over which growth is measured, at least.
const GROWTH_WINDOW: Duration = Duration::from_millis(100);

/// How long a run that is about to pass its memory limit may go on, given a time limit.
pub(super) fn extended(limit: Duration) -> Duration {
    limit * 2 + Duration::from_secs(2)
}

/// The peak of a run's memory, in bytes.
pub(super) struct MemoryMeter {
    limit: u64,
    peak: u64,
    samples: u64,
    /// Whether the last sample found several processes over the limit together.
    was_over: bool,
    /// The CPU time and the peak at two earlier samples, the older first.
    history: [(Duration, u64); 2],
}

impl MemoryMeter {
    pub fn new(limit: u64) -> Self {
        Self {
            limit,
            peak: 0,
            samples: 0,
            was_over: false,
            history: Default::default(),
        }
    }

    pub fn peak(&self) -> u64 {
        self.peak
    }

    pub fn is_over(&self) -> bool {
        self.peak > self.limit
    }

    pub fn record(&mut self, bytes: u64) {
        self.peak = self.peak.max(bytes);
    }

    /// Measures `processes`, which have used `cpu` and added `scratch` bytes to the scratch folder.
    pub fn sample(&mut self, processes: &[Process], scratch: u64, cpu: Duration) {
        self.samples += 1;
        let resident = || processes.iter().map(|process| process.resident);
        self.record(scratch + resident().max().unwrap_or(0));
        // The plain sum counts a shared page once per process, so it is only an upper bound.
        let at_most = scratch + resident().sum::<u64>();
        let was_over = std::mem::take(&mut self.was_over);
        if at_most > self.peak && (at_most > self.limit || self.samples.is_multiple_of(8)) {
            let together = scratch + processes.iter().map(Process::proportional).sum::<u64>();
            // Between `vfork` and `exec` two processes show the same memory, so it takes two
            // samples in a row to prove that the limit was passed.
            self.was_over = together > self.limit;
            if !self.was_over || was_over {
                self.record(together);
            }
        }
        if cpu >= self.history[1].0 + GROWTH_WINDOW {
            self.history = [self.history[1], (cpu, self.peak)];
        }
    }

    /// Whether a run that has used `cpu` is filling memory, fast enough to pass the limit before
    /// it has used `deadline`.
    ///
    /// How long it takes to fill memory depends on the machine. Letting such a run go on gives it
    /// the same verdict on a slow machine as on a fast one.
    pub fn will_pass_limit(
        &self,
        processes: &[Process],
        cpu: Duration,
        deadline: Duration,
    ) -> bool {
        let (then, peak_then) = self.history[0];
        let rate = (self.peak - peak_then) as f64 / (cpu - then).as_secs_f64();
        let expected = self.peak as f64 + rate * deadline.saturating_sub(cpu).as_secs_f64();
        // A slow computation that also grows has simply timed out.
        let is_filling = || {
            processes.iter().any(|process| process.mostly_in_kernel)
                || processes.iter().map(Process::allocated).sum::<u64>() > self.limit
        };
        expected > self.limit as f64 && is_filling()
    }
}
