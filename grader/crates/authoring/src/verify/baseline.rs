//! Checks the data that is not stored against the file of hashes.

use salto_model::{Case, Check, CheckStatus, HASHES_FILE, Part, Problem, count};

use crate::Error;
use crate::baseline::Baseline;

/// `unstored` holds each case that had no stored answer, with its index, as it was loaded.
/// `problem` now points to the data that was generated for them.
pub(super) fn check(problem: &Problem, unstored: &[(usize, Case)]) -> Result<Vec<Check>, Error> {
    let part = Part::Answers;
    if unstored.is_empty() || !problem.suite.has_answers() {
        return Ok(Vec::new());
    }
    let baseline = Baseline::read(&problem.root)?;
    let (mut findings, mut unguarded) = (Vec::new(), 0);
    for (index, loaded) in unstored {
        let made = &problem.suite.cases[*index];
        let (Some(baseline), Some(input), Some(answer)) =
            (&baseline, loaded.input.path(), loaded.answer.path())
        else {
            unguarded += 1;
            continue;
        };
        match (baseline.matches(input, &made.input)?, baseline.matches(answer, &made.answer)?) {
            (Some(false), _) => findings.push(Part::Plan.check(
                &made.name,
                CheckStatus::Failed,
                format!("the input is not the one recorded in {HASHES_FILE}; run `salto gen` if the plan is right"),
            )),
            (_, Some(false)) => findings.push(part.check(
                &made.name,
                CheckStatus::Failed,
                format!("the reference's answer is not the one recorded in {HASHES_FILE}; run `salto gen --update-answers` if the reference is right"),
            )),
            (_, Some(true)) => {}
            (_, None) => unguarded += 1,
        }
    }
    if unguarded > 0 {
        let message = format!(
            "nothing guards the reference on {} without a stored answer; `salto gen` stores the answers, and `salto gen --hashes` also writes {HASHES_FILE}, which can be committed in their place",
            count(unguarded, "case")
        );
        findings.push(part.check("", CheckStatus::Warning, message));
    } else if findings.is_empty() {
        let message = format!(
            "{} as recorded in {HASHES_FILE}",
            count(unstored.len(), "generated answer")
        );
        findings.push(part.check("", CheckStatus::Passed, message));
    }
    Ok(findings)
}
