//! Tries a case in a runtime that is started already. Only a clear pass comes from there; on
//! anything else the case is run afresh, as if this had not been tried.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use salto_languages::Builder;
use salto_model::{CaseResult, Detail, Hint, Invocation, Verdict};
use salto_sandbox::Warm;

use super::{CaseRun, CheckerInput, RunResult, WallLimit, points};
use crate::pool::RunPermit;
use crate::{Error, launch};

/// How much CPU time a program may waste here before it has saved any.
const ALLOWANCE: Duration = Duration::from_millis(400);

/// The CPU time that attempts on a fast path may still waste. What they save is added to it. Once it
/// has run out, it stays closed.
pub(crate) struct TimeBudget(Mutex<Option<Duration>>);

impl TimeBudget {
    pub(crate) fn new(allowance: Duration) -> Self {
        Self(Mutex::new(Some(allowance)))
    }

    fn balance(&self) -> MutexGuard<'_, Option<Duration>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn is_open(&self) -> bool {
        self.balance().is_some()
    }

    pub(crate) fn add(&self, saved: Duration) {
        let mut balance = self.balance();
        *balance = balance.map(|left| left + saved);
    }

    pub(crate) fn spend(&self, lost: Duration) {
        let mut balance = self.balance();
        *balance = balance.and_then(|left| left.checked_sub(lost));
    }

    pub(crate) fn close(&self) {
        *self.balance() = None;
    }
}

/// One program's use of the fast path, which ends once that no longer pays.
pub(crate) struct FastPath<'a> {
    builder: &'a Builder,
    budget: TimeBudget,
}

/// With the CPU time that it saved, or else lost.
enum Attempt {
    Passed(CaseResult, Duration),
    Failed(Duration),
    Unsure(Duration),
    Refused,
}

impl<'a> FastPath<'a> {
    pub(crate) fn new(builder: &'a Builder) -> Self {
        Self {
            builder,
            budget: TimeBudget::new(ALLOWANCE),
        }
    }

    /// The result of `case_run`, by this path or else by a fresh process.
    pub(crate) fn run(
        &self,
        case_run: &CaseRun,
        permit: &RunPermit,
        wall_limit: WallLimit,
    ) -> RunResult {
        if wall_limit != WallLimit::Normal || !case_run.may_run_warm() || !self.budget.is_open() {
            return case_run.run(permit, wall_limit);
        }
        let attempt = (case_run.try_warm(self.builder, permit)).unwrap_or(Attempt::Refused);
        if let Attempt::Passed(result, saved) = attempt {
            self.budget.add(saved);
            return RunResult {
                result,
                retry: None,
            };
        }
        match attempt {
            Attempt::Failed(lost) | Attempt::Unsure(lost) => self.budget.spend(lost),
            _ => self.budget.close(),
        }
        let fresh = case_run.run(permit, wall_limit);
        // A program whose answers vary must not go on getting two tries.
        if matches!(attempt, Attempt::Failed(_)) && fresh.result.verdict == Verdict::Ac {
            self.budget.close();
        }
        fresh
    }
}

impl CaseRun<'_> {
    fn may_run_warm(&self) -> bool {
        self.executable.has_fast_path(self.suite.cases.len())
            && !self.suite.limits.exact_times
            && self.suite.passes <= 1
            && self.checkers.interactor.is_none()
            && self.case.score.maximum().is_some()
            && matches!(
                self.case.invocation,
                Invocation::Program | Invocation::Call { .. }
            )
    }

    fn try_warm(&self, builder: &Builder, permit: &RunPermit) -> Result<Attempt, Error> {
        let limits = self.limits(WallLimit::Normal);
        let input = launch::text_blob(self.suite, &self.case.input)?;
        let mut command = launch::invoke(self.executable, limits, self.case, &input)?;
        let warm = launch::run_warm(builder, permit, self.executable, &mut command)?;
        let (outcome, saved) = match warm {
            Warm::Exited { outcome, saved } => (outcome, saved),
            Warm::Unsure(lost) => return Ok(Attempt::Unsure(lost)),
            Warm::Refused => return Ok(Attempt::Refused),
        };
        let failed = Attempt::Failed(outcome.cpu.saturating_sub(saved));
        if self.failure(&outcome, limits)?.is_some() {
            return Ok(failed);
        }
        let checker_input = CheckerInput {
            suite: self.suite,
            case: self.case,
            input: &input,
            feedback: &[],
            sources: self.sources,
        };
        let checked = self.check_outputs(permit, &checker_input, &outcome)?;
        if checked.verdict != Verdict::Ac || checked.next_input.is_some() {
            return Ok(failed);
        }
        let score = points(self.case, &checked)?;
        if Some(score) != self.case.score.maximum() {
            return Ok(failed);
        }
        let mut detail = checked.detail;
        (detail.hint).take_if(|hint| *hint == Hint::UnstatedCheckerScale);
        let result = CaseResult {
            score,
            cpu: outcome.cpu,
            wall: outcome.wall,
            memory: outcome.memory,
            warm: true,
            detail: (detail != Detail::default()).then(|| Box::new(detail)),
            ..CaseResult::blank(self.case, Verdict::Ac)
        };
        Ok(Attempt::Passed(result, saved))
    }
}
