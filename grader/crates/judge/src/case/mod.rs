//! One submission on one case: run it, check its output, and say why it failed.

mod call;
mod check;
mod conventions;
mod failure;
mod fast_path;
mod interaction;
mod matching;
mod points;

use std::time::Duration;

use salto_languages::Executable;
use salto_model::{
    ByteSize, Case, CaseResult, Cause, Detail, ExpectedStatus, Hint, Invocation, SourceFile,
    Verdict,
};
use salto_sandbox::{Blob, Limits, Outcome, ScratchFile};

pub(crate) use self::check::{CheckerInput, Checkers};
use self::conventions::CheckerResult;
pub(crate) use self::fast_path::{FastPath, TimeBudget};
use self::points::points;

pub use self::interaction::Transcript;
use crate::pool::RunPermit;
use crate::{Error, ReadySuite, launch};

/// A run is stopped at this many times its limit. One that ends before that may only have been
/// slowed by its neighbours.
pub const STOP_AT: f64 = 1.5;

/// How long a run may take on the clock.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WallLimit {
    Normal,
    /// For a run that was short of a core the first time.
    Extended,
}

impl WallLimit {
    pub(crate) fn duration(self, time_limit: Duration) -> Duration {
        let normal = time_limit * 3 + Duration::from_secs(1);
        if self == Self::Extended {
            normal * 10
        } else {
            normal
        }
    }
}

/// Why a failure may be the machine's doing, so that the case is run again with nothing beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RetryReason {
    /// The run ended by itself, not far past the limit.
    NearLimit,
    /// The clock ran out while the run waited for a core.
    Starved,
    /// The clock ran out while the run waited for a slow interactor.
    SlowInteractor,
    /// The clock ran out on an idle run. It may have been waiting for a busy disk, or for an
    /// interactor or a supervisor that was short of a core.
    Idle,
    /// It got a signal that the system sends when it is out of memory, or shutting down.
    Killed,
}

/// One program on one case.
pub(crate) struct CaseRun<'a> {
    pub(crate) suite: &'a ReadySuite,
    pub(crate) checkers: &'a Checkers,
    pub(crate) executable: &'a Executable,
    pub(crate) sources: &'a [SourceFile],
    pub(crate) case: &'a Case,
    pub(crate) time_limit: Duration,
}

/// One run of the program. A case has several only if its checker asks for them.
struct Pass {
    outcome: Outcome,
    checked: CheckerResult,
    retry: Option<RetryReason>,
}

pub(crate) struct RunResult {
    pub(crate) result: CaseResult,
    pub(crate) retry: Option<RetryReason>,
}

impl CaseRun<'_> {
    /// Runs the case. Any fault becomes JE.
    pub(crate) fn run(&self, permit: &RunPermit, wall_limit: WallLimit) -> RunResult {
        self.passes(permit, wall_limit).unwrap_or_else(|error| {
            let mut result = CaseResult::fault(self.case, &error);
            if let (true, Some(detail)) = (self.is_not_executable(&error), &mut result.detail) {
                result.verdict = Verdict::Rte;
                detail.judge_message.clear();
                detail.hint = Some(Hint::NotForThisMachine);
            }
            RunResult {
                result,
                retry: None,
            }
        })
    }

    /// Whether `error` says that the submission is a file that this machine cannot execute.
    fn is_not_executable(&self, error: &Error) -> bool {
        let Error::Sandbox(salto_sandbox::Error::Start { program, cause }) = error else {
            return false;
        };
        let is_own = self
            .executable
            .command(self.limits(WallLimit::Normal))
            .argv
            .first()
            .is_some_and(|own| own == program);
        is_own && cause.raw_os_error() == Some(rustix::io::Errno::NOEXEC.raw_os_error())
    }

    fn limits(&self, wall_limit: WallLimit) -> Limits {
        let mut expected = self.case.expected.clone();
        let sizes = expected
            .contents_mut()
            .into_iter()
            .map(|content| content.size());
        // A right output always fits, with room for other spacing.
        let needed = ByteSize(2 * (self.case.answer.size() + sizes.sum::<u64>()));
        let output = self.suite.limits.output.max(needed);
        Limits {
            cpu: self.time_limit.mul_f64(STOP_AT),
            wall: wall_limit.duration(self.time_limit),
            memory: self.case.memory_limit.unwrap_or(self.suite.limits.memory),
            output,
            disk: output,
            processes: launch::PROCESSES,
        }
    }

    fn passes(&self, permit: &RunPermit, wall_limit: WallLimit) -> Result<RunResult, Error> {
        let limits = self.limits(wall_limit);
        let mut result = CaseResult::blank(self.case, Verdict::Je);
        let mut input = launch::text_blob(self.suite, &self.case.input)?;
        let mut feedback = Vec::new();
        for _ in 0..self.suite.passes.max(1) {
            let Pass {
                outcome,
                checked,
                retry,
            } = self.pass(permit, limits, &input, &feedback)?;
            result.cpu = result.cpu.max(outcome.cpu);
            result.wall = result.wall.max(outcome.wall);
            result.memory = result.memory.max(outcome.memory);
            if let Some(next) = checked.next_input {
                (input, feedback) = (next, checked.feedback);
                continue;
            }
            result.verdict = checked.verdict;
            result.score = points(self.case, &checked)?;
            let mut detail = checked.detail;
            if Some(result.score) == self.case.score.maximum() {
                detail
                    .hint
                    .take_if(|hint| *hint == Hint::UnstatedCheckerScale);
            }
            if result.verdict != Verdict::Ac {
                detail.stderr = launch::tail(&outcome.stderr);
                detail.hint = failure::sandbox_hint(&outcome).or(detail.hint);
            } else if failure::is_uncaught_exception(&outcome) {
                detail.hint = Some(Hint::ExpectedStatusFromCrash);
            }
            result.detail = (detail != Detail::default()).then(|| Box::new(detail));
            return Ok(RunResult { result, retry });
        }
        Err(Error::Fault(format!(
            "the checker asks for more passes than the {} that the problem allows",
            self.suite.passes
        )))
    }

    /// Checks a run that ended well against the answer, and then against the case's other expectations.
    fn check_outputs(
        &self,
        permit: &RunPermit,
        checker_input: &CheckerInput,
        outcome: &Outcome,
    ) -> Result<CheckerResult, Error> {
        if launch::status(outcome).map(ExpectedStatus::Suffices)
            == Some(self.case.expected.exit_status)
        {
            return Ok(CheckerResult::new(Verdict::Ac));
        }
        let checked = match self.case.invocation {
            Invocation::Call { .. } => self.check_call(permit, checker_input, outcome)?,
            _ if self.case.expected.checks_answer => {
                self.checkers
                    .check(permit, checker_input, &outcome.stdout)?
            }
            _ => CheckerResult::new(Verdict::Ac),
        };
        Ok(match checked.verdict {
            Verdict::Ac => {
                matching::first_failure(self.suite, self.case, outcome)?.unwrap_or(checked)
            }
            _ => checked,
        })
    }

    fn pass(
        &self,
        permit: &RunPermit,
        limits: Limits,
        input: &Blob,
        feedback: &[ScratchFile],
    ) -> Result<Pass, Error> {
        let checker_input = CheckerInput {
            feedback,
            sources: self.sources,
            ..CheckerInput::new(self.suite, self.case, input)
        };
        if let Some((interactor, convention)) = &self.checkers.interactor {
            return self.interactive_pass(permit, limits, &checker_input, interactor, *convention);
        }
        let outcome = permit.run(&launch::invoke(self.executable, limits, self.case, input)?)?;
        if let Some((checked, retry)) = self.failure(&outcome, limits)? {
            return Ok(Pass {
                outcome,
                checked,
                retry,
            });
        }
        let mut checked = self.check_outputs(permit, &checker_input, &outcome)?;
        // A thread that runs out of memory need not change the exit status.
        if checked.verdict != Verdict::Ac
            && self.executable.ran_out_of_memory(&outcome, limits.memory)
        {
            checked = CheckerResult::new(Verdict::Mle);
            checked.detail.cause = Some(Cause::Memory(limits.memory));
        }
        Ok(Pass {
            outcome,
            checked,
            retry: None,
        })
    }
}
