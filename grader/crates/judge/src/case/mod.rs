//! One submission on one case: run it, check its output, and say why it failed.

mod check;
mod conventions;
mod earnings;
mod failure;

use std::time::Duration;

use salto_languages::Executable;
use salto_model::{ByteSize, Case, CaseResult, Cause, Convention, Detail, Hint, Suite, Verdict};
use salto_sandbox::{Blob, Command, Limit, Limits, Outcome, ScratchFile};

pub(crate) use self::check::{Checkers, Exhibit};
use self::conventions::Ruling;
use self::earnings::earned;
use crate::judge::Tool;
use crate::pool::Turn;
use crate::{Error, ReadySuite, launch};

/// A run is stopped at this many times its limit. One that ends before that may only have been
/// slowed by its neighbours.
pub const STOP_AT: f64 = 1.5;

/// How long a run may take on the clock.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Patience {
    Usual,
    /// For a run that was short of a core the first time.
    Long,
}

impl Patience {
    pub(crate) fn wall(self, time_limit: Duration) -> Duration {
        let usual = time_limit * 3 + Duration::from_secs(1);
        if self == Self::Long {
            usual * 10
        } else {
            usual
        }
    }
}

/// Why a failure should not count yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// The run ended by itself, not far past the limit.
    NearLimit,
    /// The clock ran out while the run waited for a core.
    Starved,
    /// The clock ran out while the run waited for a slow interactor.
    KeptWaiting,
    /// The run and the interactor both stood still, which a lack of cores can cause too.
    Stalled,
    /// It got a signal that a machine deals out when it is out of memory, or shutting down.
    Killed,
}

pub(crate) struct Trial<'a> {
    pub(crate) suite: &'a ReadySuite,
    pub(crate) checkers: &'a Checkers,
    pub(crate) executable: &'a Executable,
    pub(crate) case: &'a Case,
    pub(crate) time_limit: Duration,
}

pub(crate) struct Tried {
    pub(crate) result: CaseResult,
    pub(crate) doubt: Option<Doubt>,
}

impl Trial<'_> {
    /// Runs the case. Any fault becomes JE.
    pub(crate) fn run(&self, turn: &Turn, patience: Patience) -> Tried {
        self.passes(turn, patience).unwrap_or_else(|error| {
            let mut result = CaseResult::fault(self.case, &error);
            if let (true, Some(detail)) = (self.is_damaged(&error), &mut result.detail) {
                result.verdict = Verdict::Rte;
                detail.judge_message.clear();
                detail.hint = Some(Hint::NotForThisMachine);
            }
            Tried {
                result,
                doubt: None,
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
            .command(self.limits(Patience::Usual))
            .argv
            .first()
            .is_some_and(|own| own == program);
        is_own && cause.raw_os_error() == Some(rustix::io::Errno::NOEXEC.raw_os_error())
    }

    fn limits(&self, patience: Patience) -> Limits {
        let output = (self.suite.limits.output).max(ByteSize(2 * self.case.answer.size()));
        Limits {
            cpu: self.time_limit.mul_f64(STOP_AT),
            wall: patience.wall(self.time_limit),
            memory: self.case.memory_limit.unwrap_or(self.suite.limits.memory),
            output,
            disk: output,
            processes: launch::PROCESSES,
        }
    }

    fn passes(&self, turn: &Turn, patience: Patience) -> Result<Tried, Error> {
        let limits = self.limits(patience);
        let mut result = CaseResult::blank(self.case, Verdict::Je);
        let mut input = launch::text_blob(self.suite, &self.case.input)?;
        let mut feedback = Vec::new();
        for _ in 0..self.suite.passes.max(1) {
            let (outcome, ruling, doubt) = self.pass(turn, limits, &input, feedback)?;
            result.cpu = result.cpu.max(outcome.cpu);
            result.wall = result.wall.max(outcome.wall);
            result.memory = result.memory.max(outcome.memory);
            if let Some(next) = ruling.next_input {
                (input, feedback) = (next, ruling.feedback);
                continue;
            }
            result.verdict = ruling.verdict;
            result.score = earned(self.case, &ruling)?;
            let mut detail = ruling.detail;
            if result.verdict != Verdict::Ac {
                detail.stderr = launch::tail(&outcome.stderr);
            }
            result.detail = (detail != Detail::default()).then(|| Box::new(detail));
            return Ok(Tried { result, doubt });
        }
        Err(Error::Fault(format!(
            "the checker asks for more passes than the {} that the problem allows",
            self.suite.passes
        )))
    }

    fn pass(
        &self,
        turn: &Turn,
        limits: Limits,
        input: &Blob,
        feedback: Vec<ScratchFile>,
    ) -> Result<(Outcome, Ruling, Option<Doubt>), Error> {
        let mut command = launch::on_case(self.executable, limits, &[], self.case)?;
        let exhibit = Exhibit {
            suite: self.suite,
            case: self.case,
            input,
            feedback: &feedback,
        };
        let Some((interactor, convention)) = &self.checkers.interactor else {
            command.stdin = Some(input.clone());
            let outcome = turn.run(&command)?;
            return Ok(match self.failure(&outcome, limits)? {
                Some((ruling, doubt)) => (outcome, ruling, doubt),
                None => {
                    let mut ruling = self.checkers.check(turn, &exhibit, &outcome.stdout)?;
                    // A thread that runs out of memory need not change the exit status.
                    if ruling.verdict != Verdict::Ac
                        && self.executable.ran_out_of_memory(&outcome, limits.memory)
                    {
                        ruling = Ruling::new(Verdict::Mle);
                        ruling.detail.cause = Some(Cause::Memory(limits.memory));
                    }
                    (outcome, ruling, None)
                }
            });
        };

        let talk = conventions::interact(turn, &command, interactor, *convention, &exhibit)?;
        let ruling = conventions::ruling(interactor, *convention, &talk.interactor)?;
        // A submission that has been told to stop may do anything next.
        let rejected_first = talk.interactor_ended_first && ruling.verdict != Verdict::Ac;
        if !rejected_first && let Some((ruling, doubt)) = self.failure(&talk.submission, limits)? {
            // An interactor that was only waiting for the submission ends right after it.
            let (own, lag) = (
                talk.interactor.cpu,
                talk.interactor.wall.saturating_sub(talk.submission.wall),
            );
            let waiting = if own.max(lag) > Patience::Usual.wall(self.time_limit) / 4 {
                Doubt::KeptWaiting
            } else {
                Doubt::Stalled
            };
            let doubt =
                doubt.or((talk.submission.exceeded == Some(Limit::Wall)).then_some(waiting));
            return Ok((talk.submission, ruling, doubt));
        }
        if ruling.verdict == Verdict::Ac && self.suite.recording_interactor().is_some() {
            let written = launch::collected(&talk.interactor, conventions::OUTPUT).cloned();
            let ruling = self
                .checkers
                .check(turn, &exhibit, &written.unwrap_or_default())?;
            return Ok((talk.submission, ruling, None));
        }
        Ok((talk.submission, ruling, None))
    }
}

/// What a testlib interactor writes down when `solution` talks to it on `case`: its checker's answer.
pub(crate) fn transcript(
    turn: &Turn,
    solution: &Command,
    interactor: &Tool,
    suite: &Suite,
    case: &Case,
) -> Result<Result<Blob, String>, Error> {
    let case = &Case {
        answer: "".into(),
        ..case.clone()
    };
    let exhibit = Exhibit {
        suite,
        case,
        input: &launch::text_blob(suite, &case.input)?,
        feedback: &[],
    };
    let talk = conventions::interact(turn, solution, interactor, Convention::Testlib, &exhibit)?;
    let ruling = conventions::ruling(interactor, Convention::Testlib, &talk.interactor)?;
    Ok(match (ruling.verdict, launch::status(&talk.submission)) {
        (Verdict::Ac, Some(0)) => Ok(launch::collected(&talk.interactor, conventions::OUTPUT)
            .cloned()
            .unwrap_or_default()),
        (Verdict::Ac, _) => Err(launch::misfortune(&talk.submission)),
        _ => Err(format!(
            "is rejected by {}: {}",
            interactor.name, ruling.detail.judge_message
        )),
    })
}
