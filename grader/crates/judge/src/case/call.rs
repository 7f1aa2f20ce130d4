//! Checks how a function call ended.

use salto_model::{CallEnd, CallResult, Unmet, Verdict};
use salto_sandbox::{Blob, Outcome};

use super::conventions::CheckerResult;
use super::{CaseRun, CheckerInput};
use crate::pool::RunPermit;
use crate::{Error, compare, launch};

impl CaseRun<'_> {
    /// Compares what the driver reported in `outcome` with the answer. The answer never enters the
    /// submission's process, so a forged report can say no more than a return value could.
    pub(super) fn check_call(
        &self,
        permit: &RunPermit,
        checker_input: &CheckerInput,
        outcome: &Outcome,
    ) -> Result<CheckerResult, Error> {
        let text = |blob: &Blob| {
            blob.to_vec()
                .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        let report = launch::result_of(self.case, outcome);
        let actual = report.map(text).transpose()?;
        let actual = actual.as_deref().map(CallResult::parse);
        if actual == Some(CallResult::NoSuchFunction) {
            let call = text(checker_input.input)?;
            let name = call.split('(').next().unwrap_or_default().trim();
            let signature = self
                .suite
                .functions
                .iter()
                .find(|function| function.name == name);
            let unmet =
                Unmet::NoSuchFunction(signature.map(ToString::to_string).unwrap_or_default());
            return Ok(CheckerResult::unmet(Verdict::Rte, unmet));
        }
        let has_answer = self.case.expected.checks_answer;
        let answer = has_answer
            .then(|| launch::text_blob(self.suite, &self.case.answer))
            .transpose()?;
        let answer = answer.as_ref().map(text).transpose()?;
        let expected = answer.as_deref().map(CallResult::parse);

        let returned = matches!(actual, Some(CallResult::Returns(_)));
        let is_right = match (
            expected.zip(actual),
            self.suite.comparison(self.case),
            report,
        ) {
            (None, ..) => returned,
            (Some(_), None, Some(report)) if returned => {
                return self.checkers.check(permit, checker_input, report);
            }
            (Some((expected, actual)), comparison, _) => {
                let rules = comparison
                    .map(|comparison| comparison.rules())
                    .unwrap_or_default();
                compare::is_same_result(&rules, expected, actual)
            }
        };
        if is_right {
            return Ok(CheckerResult::new(Verdict::Ac));
        }
        let has_crashed = matches!(actual, Some(CallResult::Raises { .. }))
            && !matches!(expected, Some(CallResult::Raises { .. }));
        // Statements that set the call up come on the lines before it.
        let call = text(checker_input.input)?;
        let unmet = Unmet::Call {
            call: launch::shortened(call.trim().lines().last().unwrap_or_default()),
            actual: actual.and_then(in_short),
            expected: expected.and_then(in_short),
        };
        Ok(CheckerResult::unmet(
            if has_crashed {
                Verdict::Rte
            } else {
                Verdict::Wa
            },
            unmet,
        ))
    }
}

fn in_short(result: CallResult) -> Option<CallEnd> {
    Some(match result {
        CallResult::NoSuchFunction => return None,
        CallResult::Returns(value) => CallEnd::Returned(launch::shortened(value)),
        CallResult::Raises { names, message } => {
            let class = names.split(' ').next().unwrap_or_default();
            CallEnd::Raised(launch::shortened(&match message {
                "" => class.to_owned(),
                _ => format!("{class} ({message})"),
            }))
        }
    })
}
