//! Checks how a function call ended.

use salto_model::{CallEnd, CallResult, Comparison, Unmet, Verdict};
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
        let report = launch::result_of(self.case, outcome);
        let actual = report.map(text_of).transpose()?;
        let actual = actual.as_deref().map(CallResult::parse);
        let answer = (self.case.expected.checks_answer)
            .then(|| text_of(&launch::text_blob(self.suite, &self.case.answer)?))
            .transpose()?;
        let expected = answer.as_deref().map(CallResult::parse);

        let returned = matches!(actual, Some(CallResult::Returns(_)));
        let comparison = self.suite.comparison(self.case);
        let is_right = match expected.zip(actual).zip(report) {
            None => returned,
            Some((_, report)) if returned && comparison.is_none() => {
                return self.checkers.check(permit, checker_input, report);
            }
            Some(((expected, actual), _)) => {
                let rules = comparison.map(Comparison::rules).unwrap_or_default();
                compare::is_same_result(&rules, expected, actual)
            }
        };
        if is_right {
            return Ok(CheckerResult::new(Verdict::Ac));
        }

        // Statements that set the call up come on the lines before it.
        let input = text_of(checker_input.input)?;
        let call = input.trim().lines().last().unwrap_or_default();
        let verdict = match (actual, expected) {
            (Some(CallResult::NoSuchFunction), _) => return Ok(self.missing_function(&input)),
            (Some(CallResult::Raises { .. }), Some(CallResult::Raises { .. })) => Verdict::Wa,
            (Some(CallResult::Raises { .. } | CallResult::NotCalled { .. }), _) => Verdict::Rte,
            (Some(CallResult::Returns(_)) | None, _) => Verdict::Wa,
        };
        let unmet = Unmet::Call {
            call: launch::shortened(call),
            actual: actual.and_then(summary),
            expected: expected.and_then(summary),
        };
        Ok(CheckerResult::unmet(verdict, unmet))
    }

    fn missing_function(&self, call: &str) -> CheckerResult {
        let name = call.split('(').next().unwrap_or_default().trim();
        let signature = self.suite.functions.iter().find(|own| own.name == name);
        let signature = signature.map(ToString::to_string).unwrap_or_default();
        CheckerResult::unmet(Verdict::Rte, Unmet::NoSuchFunction(signature))
    }
}

fn text_of(blob: &Blob) -> Result<String, Error> {
    Ok(String::from_utf8_lossy(&blob.to_vec()?).into_owned())
}

fn summary(result: CallResult) -> Option<CallEnd> {
    let exception = |class: &str, message: &str| match message {
        "" => launch::shortened(class),
        _ => launch::shortened(&format!(
            "{class} ({})",
            launch::without_store_paths(message)
        )),
    };
    Some(match result {
        CallResult::NoSuchFunction => return None,
        CallResult::Returns(value) => CallEnd::Returned(launch::shortened(value)),
        CallResult::NotCalled { class, message } => CallEnd::NotCalled(exception(class, message)),
        CallResult::Raises { names, message } => CallEnd::Raised(exception(
            names.split(' ').next().unwrap_or_default(),
            message,
        )),
    })
}
