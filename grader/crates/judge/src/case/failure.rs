//! The verdict on a run that did not end well, and its likely reason.

use std::io::Read;

use salto_model::{Cause, End, ExpectedStatus, Hint, Unmet, Verdict};
use salto_sandbox::{Denied, Limit, Limits, Outcome};

use super::conventions::CheckerResult;
use super::{CaseRun, RetryReason};
use crate::compare::compare;
use crate::{Error, launch};

/// No algorithm is too slow for an input of fewer bytes than this.
const TINY_INPUT: usize = 200;
/// What runtimes say when a program reads past the end of its input.
const END_OF_INPUT: [&str; 4] = [
    "EOFError",
    "java.util.Scanner.throwFor",
    "NoSuchElementException: No line found",
    "readLine()\" is null",
];

/// What Python, Java and Node.js print before they exit with status 1 on an uncaught exception.
const UNCAUGHT: [&str; 3] = ["\n  File \"", "\n\tat ", "\nNode.js v"];

pub(super) fn is_uncaught_exception(outcome: &Outcome) -> bool {
    outcome.end == End::Exited(1) && {
        let stderr = launch::tail(&outcome.stderr);
        UNCAUGHT.iter().any(|sign| stderr.contains(sign))
    }
}

impl CaseRun<'_> {
    /// `None` if the run ended well, so that its output decides.
    pub(super) fn failure(
        &self,
        outcome: &Outcome,
        limits: Limits,
    ) -> Result<Option<(CheckerResult, Option<RetryReason>)>, Error> {
        let too_slow = (Verdict::Tle, Cause::Cpu(self.time_limit));
        let crashed = outcome.end != End::Exited(0);
        let late = outcome.cpu > self.time_limit;
        let ((verdict, cause), retry) = match outcome.exceeded {
            Some(Limit::Memory) => ((Verdict::Mle, Cause::Memory(limits.memory)), None),
            Some(Limit::Output) => ((Verdict::Ole, Cause::Output(limits.output)), None),
            Some(Limit::Disk) => ((Verdict::Ole, Cause::Disk(limits.disk)), None),
            Some(Limit::Cpu) => (too_slow, None),
            Some(Limit::Wall) if !outcome.idle => (too_slow, Some(RetryReason::Starved)),
            Some(Limit::Wall) => (
                (Verdict::Tle, Cause::Idle(limits.wall)),
                Some(RetryReason::Idle),
            ),
            None if crashed && self.executable.ran_out_of_memory(outcome, limits.memory) => {
                ((Verdict::Mle, Cause::Memory(limits.memory)), None)
            }
            None if outcome.end.may_be_from_outside() => (
                (Verdict::Rte, Cause::Crash(outcome.end)),
                Some(RetryReason::Killed),
            ),
            None if late => (too_slow, Some(RetryReason::NearLimit)),
            None => match (outcome.end, self.case.expected.exit_status) {
                (End::Exited(actual), expected) if expected.allows(actual) => return Ok(None),
                (End::Signaled(_), _) | (_, ExpectedStatus::Unstated) => {
                    ((Verdict::Rte, Cause::Crash(outcome.end)), None)
                }
                (End::Exited(actual), expected) => (
                    (
                        Verdict::Wa,
                        Cause::Unmet(Unmet::ExitStatus { actual, expected }),
                    ),
                    None,
                ),
            },
        };
        let mut checked = CheckerResult::new(verdict);
        checked.detail.hint = self.hint(outcome, &cause)?;
        checked.detail.cause = Some(cause);
        Ok(Some((checked, retry)))
    }

    fn hint(&self, outcome: &Outcome, cause: &Cause) -> Result<Option<Hint>, Error> {
        let interactive = self.suite.interactor.is_some();
        let answered = match self.suite.comparison(self.case) {
            Some(comparison)
                if !interactive
                    && self.case.expected.checks_answer
                    && !outcome.stdout.is_empty() =>
            {
                compare(
                    comparison,
                    &|| salto_files::open_test_file(self.suite, &self.case.answer),
                    &|| Ok(Box::new(outcome.stdout.reader_at(0))),
                )?
                .is_same()
            }
            _ => false,
        };
        let stopped = outcome.exceeded.is_some();
        let stderr = launch::tail(&outcome.stderr);
        Ok(match cause {
            Cause::Idle(_) if interactive => Some(Hint::Flush),
            Cause::Cpu(_) | Cause::Idle(_) | Cause::Memory(_) if answered && stopped => {
                Some(Hint::DidNotEnd)
            }
            Cause::Idle(_) => Some(Hint::Idle),
            Cause::Cpu(_) | Cause::Output(_)
                if stopped && !interactive && self.is_tiny_sample()? =>
            {
                Some(Hint::EndlessLoop)
            }
            Cause::Crash(_) if END_OF_INPUT.iter().any(|sign| stderr.contains(sign)) => {
                Some(Hint::ReadPastEnd)
            }
            Cause::Crash(End::Exited(_)) if answered && stderr.is_empty() => Some(Hint::ExitStatus),
            _ => None,
        })
    }

    fn is_tiny_sample(&self) -> Result<bool, Error> {
        Ok(self.case.sample
            && salto_files::open_test_file(self.suite, &self.case.input)?
                .take(TINY_INPUT as u64)
                .read_to_end(&mut Vec::new())?
                < TINY_INPUT)
    }
}

/// The hint for a failed run that tried something which the sandbox does not allow.
pub(super) fn sandbox_hint(outcome: &Outcome) -> Option<Hint> {
    // Java opens sockets just to see which kinds there are, and carries on without them.
    let was_only_a_probe = || {
        let stderr = launch::tail(&outcome.stderr);
        let is_named = ["Permission denied", "EACCES"]
            .iter()
            .any(|words| stderr.contains(words));
        !is_named && (outcome.end == End::Exited(0) || !stderr.is_empty())
    };
    match outcome.denied? {
        Denied::Network if was_only_a_probe() => None,
        Denied::Network => Some(Hint::SandboxNetwork),
        Denied::SharedIpc => Some(Hint::SandboxSharedIpc),
        Denied::NewSession => Some(Hint::SandboxNewSession),
        Denied::TemporaryFolderUse => Some(Hint::SandboxTemporaryFolder),
    }
}
