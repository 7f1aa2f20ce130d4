//! Runs a group's cases in parallel, yet with the results of running them one by one.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};

use salto_files::Store;
use salto_model::{CaseResult, Member, Progress, Suite, Verdict};

use super::record::Record;
use super::runner::Runner;
use crate::case::{RetryReason, RunResult, WallLimit};
use crate::pool::{Pool, RunPermit};
use crate::{Error, StopRule};

/// How many timeouts a lost group may cost under [`StopRule::AfterTimeouts`].
const TIMEOUTS_IN_LOST_GROUP: u32 = 2;
/// Busy neighbours can slow a run by about this factor.
const NARROW_MISS: f64 = 1.15;

/// Decides when the rest of a group is not worth running.
#[derive(Clone, Copy)]
pub(super) struct EarlyStop {
    /// Nothing that is still to come can change the verdict or the score.
    pub(super) lost: bool,
    timeouts: u32,
    most_timeouts: u32,
}

impl EarlyStop {
    pub(super) fn new(stop_rule: StopRule) -> Self {
        let most_timeouts = match stop_rule {
            StopRule::AtFirstFailure | StopRule::WhenGroupFails => 0,
            StopRule::AfterTimeouts => TIMEOUTS_IN_LOST_GROUP,
            StopRule::Never => u32::MAX,
        };
        Self {
            lost: false,
            timeouts: 0,
            most_timeouts,
        }
    }

    pub(super) fn for_child(self) -> Self {
        Self {
            timeouts: 0,
            ..self
        }
    }

    pub(super) fn is_done(self) -> bool {
        self.lost && self.timeouts >= self.most_timeouts
    }

    /// Records `verdicts`, each with its place in the group, until one ends the group, and returns
    /// that one's place. `stops` says whether any failure loses the group.
    fn last_needed(
        &mut self,
        stops: bool,
        mut verdicts: impl Iterator<Item = (usize, Verdict)>,
    ) -> Option<usize> {
        let last = verdicts.find(|&(_, verdict)| {
            self.lost |= stops && verdict != Verdict::Ac;
            self.timeouts += u32::from(verdict == Verdict::Tle);
            self.is_done()
        });
        last.map(|(place, _)| place)
    }

    /// Records `results`, drops those after the group's end, and returns whether it has ended.
    fn truncate(&mut self, stops: bool, results: &mut Vec<CaseResult>) -> bool {
        let verdicts = results.iter().map(|result| result.verdict);
        let last = self.last_needed(stops, verdicts.enumerate());
        last.inspect(|last| results.truncate(last + 1)).is_some()
    }
}

/// Decides which cases run, which run again, and which results come from the store.
pub(super) struct Scheduler<'a> {
    pub(super) suite: &'a Suite,
    pub(super) runner: &'a dyn Runner,
    pub(super) pool: &'a Pool,
    pub(super) store: &'a Store,
    /// Whether stored results may stand in for runs.
    pub(super) reuse: bool,
    /// Called once for each case that gets a result.
    pub(super) step: &'a (dyn Fn() + Sync),
    pub(super) progress: &'a dyn Progress,
}

impl Scheduler<'_> {
    /// The results of the cases among `members`, up to where `early_stop` ends the group. Those in
    /// `known` are not run again.
    pub(super) fn run_all(
        &self,
        members: &[Member],
        known: &BTreeMap<usize, CaseResult>,
        stops: bool,
        early_stop: &mut EarlyStop,
    ) -> Vec<CaseResult> {
        let confirmed = AtomicUsize::new(usize::MAX);
        // Stored results come first. They may end the group, and then no run is started in vain.
        let mut results = self.pool.map_while(members.len(), |place| {
            let Member::Case(index) = members[place] else {
                return None;
            };
            let stored = || {
                let result = self.recall(&self.runner.record(index).ok()?, place, &confirmed)?;
                Some(self.named(index, result))
            };
            known.get(&index).cloned().or_else(stored)
        });
        let has_ended = early_stop.truncate(stops, &mut results);
        for _ in results.iter().filter(|own| !known.contains_key(&own.index)) {
            (self.step)();
        }
        if !has_ended {
            let places = results.len()..members.len();
            let mut rest = self.run_places(members, places, known, stops, *early_stop, &confirmed);
            early_stop.truncate(stops, &mut rest);
            results.append(&mut rest);
        }
        results
    }

    /// The results at `places`, at least up to where the group ends. `before` is the group's state
    /// before the first of them.
    fn run_places(
        &self,
        members: &[Member],
        places: Range<usize>,
        known: &BTreeMap<usize, CaseResult>,
        stops: bool,
        before: EarlyStop,
        confirmed: &AtomicUsize,
    ) -> Vec<CaseResult> {
        let failures = Mutex::new(BTreeMap::new());
        let failures = || failures.lock().unwrap_or_else(PoisonError::into_inner);
        // More failures can only end the group sooner, so no case after this place is needed.
        let last_needed = AtomicUsize::new(usize::MAX);
        let in_flight = RwLock::new(());
        self.pool.map_while(places.len(), |offset| {
            let place = places.start + offset;
            let Member::Case(index) = members[place] else {
                return None;
            };
            let guard = in_flight.read().unwrap_or_else(PoisonError::into_inner);
            if place > last_needed.load(Ordering::Relaxed) {
                return None;
            }
            let result = known.get(&index).cloned().unwrap_or_else(|| {
                let result = (self.run(index, place, stops, confirmed))
                    .unwrap_or_else(|error| CaseResult::fault(&self.suite.cases[index], &error));
                (self.step)();
                self.named(index, result)
            });
            let first_failure = result.verdict != Verdict::Ac && failures().is_empty();
            if (stops || before.lost)
                && before.most_timeouts < u32::MAX
                && (first_failure || result.verdict == Verdict::Tle)
            {
                let mut failures = failures();
                failures.insert(place, result.verdict);
                if let Some(last) = before.clone().last_needed(
                    stops,
                    failures.iter().map(|(&place, &verdict)| (place, verdict)),
                ) {
                    last_needed.fetch_min(last, Ordering::Relaxed);
                } else if result.verdict == Verdict::Tle && !result.cached {
                    // Wait for the runs under way: one may end the group, which saves another timeout.
                    drop((failures, guard));
                    drop(in_flight.write());
                }
            }
            Some(result)
        })
    }

    /// Cases with the same files share a stored result, so its name and index are set here.
    fn named(&self, index: usize, result: CaseResult) -> CaseResult {
        let case = &self.suite.cases[index];
        CaseResult {
            index,
            name: case.name.clone(),
            sample: case.sample,
            ..result
        }
    }

    /// The result that `record` holds, if the job may use one.
    fn recall(&self, record: &Record, place: usize, confirmed: &AtomicUsize) -> Option<CaseResult> {
        let result = self.reuse.then(|| record.get(self.store))??;
        if result.rerun && result.verdict == Verdict::Tle {
            confirmed.fetch_min(place, Ordering::Relaxed);
        }
        Some(CaseResult {
            cached: true,
            ..result
        })
    }

    /// The result of the case at `index`, from the store or from a run.
    ///
    /// A timeout that the machine may have caused is run again alone. `confirmed` holds the place of
    /// the first that timed out again; later timeouts in the group then count without a second run.
    fn run(
        &self,
        index: usize,
        place: usize,
        stops: bool,
        confirmed: &AtomicUsize,
    ) -> Result<CaseResult, Error> {
        let record = self.runner.record(index)?;
        if let Some(result) = self.recall(&record, place, confirmed) {
            return Ok(result);
        }
        let time_limit = record.time_limit;
        if self.progress.is_called_off() {
            return Err(Error::Fault("judging was called off".into()));
        }
        let RunResult { mut result, retry } = self
            .pool
            .concurrently(|permit| self.runner.run(permit, index, WallLimit::Normal));
        if let Some(retry) = retry {
            // Where this case has points of its own to lose, a narrow miss always gets its second run.
            let is_narrow = !stops && result.cpu < time_limit.mul_f64(NARROW_MISS);
            let may_skip_retry = matches!(retry, RetryReason::Idle | RetryReason::SlowInteractor)
                || retry == RetryReason::NearLimit && !is_narrow;
            let skips_retry = || may_skip_retry && confirmed.load(Ordering::Relaxed) < place;
            let wall_limit = if retry == RetryReason::Idle {
                WallLimit::Normal
            } else {
                WallLimit::Extended
            };
            let run_alone = |permit: &RunPermit| {
                let again = (!skips_retry()).then(|| self.runner.run(permit, index, wall_limit))?;
                if again.result.verdict == Verdict::Tle {
                    confirmed.fetch_min(place, Ordering::Relaxed);
                }
                Some(again)
            };
            let Some(again) = (!skips_retry())
                .then(|| self.pool.exclusively(run_alone))
                .flatten()
            else {
                return Ok(result);
            };
            if again.retry == Some(RetryReason::Starved) {
                let (cpu, wall) = (
                    again.result.cpu.as_secs_f64(),
                    again.result.wall.as_secs_f64(),
                );
                return Err(Error::Fault(format!(
                    "the machine is too busy to time the run: it got {cpu:.1} s of CPU time in {wall:.0} s"
                )));
            }
            result = CaseResult {
                rerun: true,
                ..again.result
            };
        }
        record.put(self.store, &result);
        Ok(result)
    }
}
