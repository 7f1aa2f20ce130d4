//! Runs a program against a problem's interactor.

use salto_model::{Case, Convention, Suite, Verdict};
use salto_sandbox::{Blob, Command, Interaction, Limits};

use super::conventions::{self, CheckerResult};
use super::{CaseRun, CheckerInput, Pass, RetryReason, WallLimit};
use crate::pool::RunPermit;
use crate::{Error, Judge, Tool, launch};

/// How a solution's talk with a testlib interactor ended.
pub enum Transcript {
    /// The interactor wrote this for its checker, which takes it as the answer.
    Recorded(Blob),
    /// How the solution failed, in words that follow its name.
    Failed(String),
}

/// Lets `submission` talk to `interactor`, which has its own time on top of the submission's. Also
/// returns what the interactor decided.
fn interact(
    permit: &RunPermit,
    submission: &Command,
    interactor: &Tool,
    convention: Convention,
    checker_input: &CheckerInput,
) -> Result<(Interaction, CheckerResult), Error> {
    let suite = checker_input.suite;
    let limits = Limits {
        wall: submission.limits.wall + suite.limits.tool_time,
        ..launch::tool_limits(suite, suite.limits.tool_time)
    };
    let command = conventions::command(interactor, convention, limits, checker_input, None)?;
    let interaction = permit.interact(submission, &command)?;
    let checked = conventions::read_result(interactor, convention, suite, &interaction.interactor)?;
    Ok((interaction, checked))
}

/// What a testlib interactor wrote for its checker.
fn recording(interaction: &Interaction) -> Blob {
    let written = launch::collected(&interaction.interactor, conventions::OUTPUT);
    written.cloned().unwrap_or_default()
}

impl CaseRun<'_> {
    pub(super) fn interactive_pass(
        &self,
        permit: &RunPermit,
        limits: Limits,
        checker_input: &CheckerInput,
        interactor: &Tool,
        convention: Convention,
    ) -> Result<Pass, Error> {
        let command = launch::on_case(self.executable, limits, &[], self.case)?;
        let (interaction, mut checked) =
            interact(permit, &command, interactor, convention, checker_input)?;
        let mut retry = None;
        // Once the interactor has rejected it, the way in which a submission ends does not matter.
        let rejected_first = interaction.interactor_ended_first && checked.verdict != Verdict::Ac;
        if !rejected_first && let Some(failure) = self.failure(&interaction.submission, limits)? {
            (checked, retry) = failure;
            if retry == Some(RetryReason::Idle) && self.was_interactor_slow(&interaction) {
                retry = Some(RetryReason::SlowInteractor);
            }
        } else if checked.verdict == Verdict::Ac && self.suite.recording_interactor().is_some() {
            checked = self
                .checkers
                .check(permit, checker_input, &recording(&interaction))?;
        }
        Ok(Pass {
            outcome: interaction.submission,
            checked,
            retry,
        })
    }

    fn was_interactor_slow(&self, interaction: &Interaction) -> bool {
        let Interaction {
            interactor,
            submission,
            ..
        } = interaction;
        // An interactor that was only waiting for the submission ends right after it.
        let lag = interactor.wall.saturating_sub(submission.wall);
        interactor.cpu.max(lag) > WallLimit::Normal.duration(self.time_limit) / 4
    }
}

impl Judge {
    /// Lets `solution` talk to a testlib `interactor` on `case`, to make the case's answer.
    pub fn transcript(
        &self,
        solution: &Command,
        interactor: &Tool,
        suite: &Suite,
        case: &Case,
    ) -> Result<Transcript, Error> {
        let case = Case {
            answer: "".into(),
            ..case.clone()
        };
        let input = launch::text_blob(suite, &case.input)?;
        let checker_input = CheckerInput::new(suite, &case, &input);
        let (interaction, checked) = self.pool.concurrently(|permit| {
            interact(
                permit,
                solution,
                interactor,
                Convention::Testlib,
                &checker_input,
            )
        })?;
        let ended = &interaction.submission;
        Ok(match (checked.verdict, launch::status(ended)) {
            (Verdict::Ac, Some(0)) => Transcript::Recorded(recording(&interaction)),
            (Verdict::Ac, _) => Transcript::Failed(launch::describe_failure(ended)),
            _ => Transcript::Failed(format!(
                "is rejected by {}: {}",
                interactor.name, checked.detail.judge_message
            )),
        })
    }
}
