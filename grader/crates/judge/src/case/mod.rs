//! One submission on one case: run it, check its output, and say why it failed.

mod call;
mod check;
mod conventions;
mod failure;
mod fast_path;
mod matching;
mod points;

use std::time::Duration;

use salto_languages::Executable;
use salto_model::{
    ByteSize, Case, CaseResult, Cause, Convention, Detail, ExpectedStatus, Hint, Invocation,
    SourceFile, Suite, Verdict,
};
use salto_sandbox::{Blob, Command, Limits, Outcome, ScratchFile};

pub(crate) use self::check::{CheckerInput, Checkers};
use self::conventions::CheckerResult;
pub(crate) use self::fast_path::FastPath;
use self::points::points;
use crate::judge::Tool;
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

pub(crate) struct RunResult {
    pub(crate) result: CaseResult,
    pub(crate) retry: Option<RetryReason>,
}

impl CaseRun<'_> {
    /// Runs the case. Any fault becomes JE.
    pub(crate) fn run(&self, permit: &RunPermit, wall_limit: WallLimit) -> RunResult {
        self.passes(permit, wall_limit).unwrap_or_else(|error| {
            let mut result = CaseResult::fault(self.case, &error);
            if let (true, Some(detail)) = (self.is_damaged(&error), &mut result.detail) {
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
    fn is_damaged(&self, error: &Error) -> bool {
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
        let sizes = self
            .case
            .expected
            .clone()
            .contents_mut()
            .iter()
            .map(|content| content.size())
            .sum::<u64>();
        let output =
            (self.suite.limits.output).max(ByteSize(2 * (self.case.answer.size() + sizes)));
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
            let (outcome, checked, retry) = self.pass(permit, limits, &input, feedback)?;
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
        feedback: Vec<ScratchFile>,
    ) -> Result<(Outcome, CheckerResult, Option<RetryReason>), Error> {
        let checker_input = CheckerInput {
            suite: self.suite,
            case: self.case,
            input,
            feedback: &feedback,
            sources: self.sources,
        };
        let Some((interactor, convention)) = &self.checkers.interactor else {
            let outcome =
                permit.run(&launch::invoke(self.executable, limits, self.case, input)?)?;
            return Ok(match self.failure(&outcome, limits)? {
                Some((checked, retry)) => (outcome, checked, retry),
                None => {
                    let mut checked = self.check_outputs(permit, &checker_input, &outcome)?;
                    // A thread that runs out of memory need not change the exit status.
                    if checked.verdict != Verdict::Ac
                        && self.executable.ran_out_of_memory(&outcome, limits.memory)
                    {
                        checked = CheckerResult::new(Verdict::Mle);
                        checked.detail.cause = Some(Cause::Memory(limits.memory));
                    }
                    (outcome, checked, None)
                }
            });
        };

        let command = launch::on_case(self.executable, limits, &[], self.case)?;
        let interaction =
            conventions::interact(permit, &command, interactor, *convention, &checker_input)?;
        let checked =
            conventions::read_result(interactor, *convention, self.suite, &interaction.interactor)?;
        // A submission that has been told to stop may do anything next.
        let rejected_first = interaction.interactor_ended_first && checked.verdict != Verdict::Ac;
        if !rejected_first
            && let Some((checked, retry)) = self.failure(&interaction.submission, limits)?
        {
            // An interactor that was only waiting for the submission ends right after it.
            let (own, lag) = (
                interaction.interactor.cpu,
                interaction
                    .interactor
                    .wall
                    .saturating_sub(interaction.submission.wall),
            );
            let waiting = if own.max(lag) > WallLimit::Normal.duration(self.time_limit) / 4 {
                RetryReason::SlowInteractor
            } else {
                RetryReason::Idle
            };
            let retry = retry.map(|reason| {
                if reason == RetryReason::Idle {
                    waiting
                } else {
                    reason
                }
            });
            return Ok((interaction.submission, checked, retry));
        }
        if checked.verdict == Verdict::Ac && self.suite.recording_interactor().is_some() {
            let written = launch::collected(&interaction.interactor, conventions::OUTPUT).cloned();
            let checked =
                self.checkers
                    .check(permit, &checker_input, &written.unwrap_or_default())?;
            return Ok((interaction.submission, checked, None));
        }
        Ok((interaction.submission, checked, None))
    }
}

/// What a testlib interactor writes down when `solution` talks to it on `case`: its checker's answer.
pub(crate) fn transcript(
    permit: &RunPermit,
    solution: &Command,
    interactor: &Tool,
    suite: &Suite,
    case: &Case,
) -> Result<Result<Blob, String>, Error> {
    let case = &Case {
        answer: "".into(),
        ..case.clone()
    };
    let checker_input = CheckerInput {
        suite,
        case,
        input: &launch::text_blob(suite, &case.input)?,
        feedback: &[],
        sources: &[],
    };
    let interaction = conventions::interact(
        permit,
        solution,
        interactor,
        Convention::Testlib,
        &checker_input,
    )?;
    let checked = conventions::read_result(
        interactor,
        Convention::Testlib,
        suite,
        &interaction.interactor,
    )?;
    Ok(
        match (checked.verdict, launch::status(&interaction.submission)) {
            (Verdict::Ac, Some(0)) => Ok(launch::collected(
                &interaction.interactor,
                conventions::OUTPUT,
            )
            .cloned()
            .unwrap_or_default()),
            (Verdict::Ac, _) => Err(launch::describe_failure(&interaction.submission)),
            _ => Err(format!(
                "is rejected by {}: {}",
                interactor.name, checked.detail.judge_message
            )),
        },
    )
}
