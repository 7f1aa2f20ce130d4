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

/// One program's use of the fast path, which ends once that no longer pays.
pub(crate) struct FastPath<'a> {
    builder: &'a Builder,
    /// The time that may still be wasted. `None` once the path is closed.
    balance: Mutex<Option<Duration>>,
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
            balance: Mutex::new(Some(ALLOWANCE)),
        }
    }

    fn balance(&self) -> MutexGuard<'_, Option<Duration>> {
        self.balance.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change_balance(&self, change: impl FnOnce(Duration) -> Option<Duration>) {
        let mut balance = self.balance();
        *balance = balance.and_then(change);
    }

    /// The result of `case_run`, by this path or else by a fresh process.
    pub(crate) fn run(
        &self,
        case_run: &CaseRun,
        permit: &RunPermit,
        wall_limit: WallLimit,
    ) -> RunResult {
        if wall_limit != WallLimit::Normal || !case_run.may_run_warm() || self.balance().is_none() {
            return case_run.run(permit, wall_limit);
        }
        let attempt = (case_run.try_warm(self.builder, permit)).unwrap_or(Attempt::Refused);
        if let Attempt::Passed(result, saved) = attempt {
            self.change_balance(|balance| Some(balance + saved));
            return RunResult {
                result,
                retry: None,
            };
        }
        self.change_balance(|balance| match attempt {
            Attempt::Failed(lost) | Attempt::Unsure(lost) => balance.checked_sub(lost),
            _ => None,
        });
        let fresh = case_run.run(permit, wall_limit);
        // A program whose answers vary must not go on getting two tries.
        if matches!(attempt, Attempt::Failed(_)) && fresh.result.verdict == Verdict::Ac {
            *self.balance() = None;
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
        let command = launch::invoke(self.executable, limits, self.case, &input)?;
        let warm = permit.sandbox(|sandbox| {
            let server = builder.server(sandbox, self.executable, &command);
            Ok(server.map_or(Warm::Refused, |server| sandbox.run_warm(&server, &command)))
        })?;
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
