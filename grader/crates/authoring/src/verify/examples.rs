//! Checks of the reference and the example submissions against what the package declares.

use std::sync::Arc;

use salto_judge::{Job, ReadySuite, StopRule};
use salto_model::{
    CaseResult, Check, CheckStatus, Example, Expectation, Judgement, Part, Problem, Program,
    TimeLimit, Verdict, count,
};

use super::claims::{SCORE_TOLERANCE, describe_result, needs_more_cases, violation};
use super::{Verifier, timing};
use crate::Error;
use crate::tools::reference_program;

/// Judges the reference and the examples, adds what that shows to `checks`, and returns the
/// examples' judgements.
pub(super) fn check(
    verifier: &Verifier,
    problem: &Problem,
    suite: &Arc<ReadySuite>,
    checks: &mut Vec<Check>,
) -> Result<Vec<Judgement>, Error> {
    let job = |program: &Program, stop_rule, reuse| Job {
        suite: suite.clone(),
        program: program.clone(),
        stop_rule,
        reuse,
    };
    // Those that were timed a moment ago need not run twice.
    let timed = suite.limits.time == TimeLimit::Inferred;
    let examples = &problem.examples;
    // One clear failure settles an example that claims nothing else.
    let needs_one_failure = |example: &Example| {
        verifier.stop_rule == StopRule::AfterTimeouts
            && match &example.expectations[..] {
                [Expectation::Overall(verdicts)] => !verdicts.contains(&Verdict::Ac),
                [_] => timing::is_too_slow(example),
                _ => false,
            }
    };
    let mut jobs: Vec<_> = examples
        .iter()
        .map(|example| {
            job(
                &example.program,
                if needs_one_failure(example) {
                    StopRule::WhenGroupFails
                } else {
                    verifier.stop_rule
                },
                verifier.reuse || timed && example.sets_time_limit,
            )
        })
        .collect();
    let reference = reference_program(verifier.judge, problem).map(|reference| {
        jobs.iter()
            .position(|job| job.program.source == reference.source)
            .unwrap_or_else(|| {
                jobs.push(job(reference, verifier.stop_rule, verifier.reuse));
                jobs.len() - 1
            })
    });
    let execute = |jobs: &[Job]| -> Result<Vec<Result<Judgement, Error>>, Error> {
        let results = verifier.executor.execute(jobs, verifier.progress)?;
        Ok(results.into_iter().map(|result| Ok(result?)).collect())
    };
    let mut results = execute(&jobs)?;

    // A verdict that is required may be waiting among the cases that were skipped.
    let has_undecided_claim = |&index: &usize| {
        results[index].as_ref().is_ok_and(|judgement| {
            let claims = &examples[index].expectations;
            // More cases cannot undo a verdict that was not permitted.
            let is_final = |claim| {
                matches!(claim, &Expectation::Permitted { .. })
                    && violation(claim, judgement).is_some()
            };
            claims
                .iter()
                .any(|claim| needs_more_cases(claim, judgement))
                && !claims.iter().any(is_final)
        })
    };
    let is_narrow_timeout = |index: usize| {
        let has_clear_timeout = |own: &Judgement| {
            own.failures()
                .any(|case| !case.rerun && case.verdict == Verdict::Tle)
        };
        needs_one_failure(&examples[index])
            && timing::is_too_slow(&examples[index])
            && results[index]
                .as_ref()
                .is_ok_and(|own| !has_clear_timeout(own))
    };
    let wider_coverage = |index: usize| match () {
        () if has_undecided_claim(&index) => Some(StopRule::Never),
        () => is_narrow_timeout(index).then_some(verifier.stop_rule),
    };
    let (open, again): (Vec<_>, Vec<_>) = (0..examples.len())
        .filter_map(|index| {
            Some((
                index,
                job(&examples[index].program, wider_coverage(index)?, true),
            ))
        })
        .unzip();
    if !open.is_empty() {
        for (index, result) in open.into_iter().zip(execute(&again)?) {
            results[index] = result;
        }
    }

    // Under legacy's rules the first accepted example may be one that solves only some groups.
    let answer_checker = |index: usize| {
        let is_partial = results[index]
            .as_ref()
            .is_ok_and(|own| own.verdict == Verdict::Ac && own.failures().next().is_some());
        let passes_every_case = |&other: &usize| {
            examples[other].accepted
                && results[other]
                    .as_ref()
                    .is_ok_and(|own| own.verdict == Verdict::Ac && own.failures().next().is_none())
        };
        let may_replace =
            problem.suite.root.zero_unless_accepted && index < examples.len() && is_partial;
        (0..examples.len())
            .filter(|_| may_replace)
            .find(passes_every_case)
            .unwrap_or(index)
    };
    match reference
        .map(answer_checker)
        .map(|index| (&jobs[index].program.name, &results[index]))
    {
        Some((_, Ok(judgement))) => {
            checks.extend(check_answers(judgement));
            checks.extend(timing::suggest_limit(
                problem,
                suite,
                judgement,
                results.iter().flatten(),
            ));
        }
        Some((name, Err(error))) => {
            checks.push(super::skipped_or_fault(Part::Answers, name, error))
        }
        None => checks.push(Part::Answers.check(
            "",
            CheckStatus::Warning,
            "the answers are unchecked, for lack of a reference or an accepted submission",
        )),
    }
    let mut judgements = Vec::new();
    for (example, result) in examples.iter().zip(results) {
        let (part, name) = (Part::Examples, &example.program.name);
        let judgement = match result {
            Ok(judgement) => judgement,
            Err(error) => {
                checks.push(super::skipped_or_fault(part, name, &error));
                continue;
            }
        };
        let mut broken: Vec<_> = example
            .expectations
            .iter()
            .filter(|claim| **claim != Expectation::Full)
            .filter_map(|claim| violation(claim, &judgement))
            .collect();
        broken.dedup();
        if let Some((score, max)) = judgement.score.zip(judgement.max_score)
            && score > max + SCORE_TOLERANCE
        {
            broken.push(format!(
                "it scores {score}, but the most that the package states is {max}"
            ));
        }
        let declares_ce = example.expectations.iter().any(|claim| match claim {
            Expectation::Overall(verdicts) => verdicts.contains(&Verdict::Ce),
            _ => false,
        });
        checks.push(match judgement.verdict {
            Verdict::Je => part.check(
                name,
                CheckStatus::Fault,
                judgement.fault.clone().unwrap_or_default(),
            ),
            Verdict::Ce if !declares_ce => {
                part.check(name, CheckStatus::Failed, compile_error(&judgement))
            }
            _ if broken.is_empty() => match example
                .expectations
                .iter()
                .find_map(|claim| violation(claim, &judgement))
            {
                Some(shortfall) => part.check(name, CheckStatus::Warning, shortfall),
                None => part.check(name, CheckStatus::Passed, "as declared"),
            },
            _ => part.check(name, CheckStatus::Failed, broken.join("; ")),
        });
        judgements.push(judgement);
    }
    Ok(judgements)
}

fn compile_error(judgement: &Judgement) -> String {
    format!(
        "it does not build:\n{}",
        judgement
            .compiler_log
            .lines()
            .take(10)
            .collect::<Vec<_>>()
            .join("\n")
    )
}

/// Whether the reference agrees with the stored answers, case by case.
fn check_answers(judgement: &Judgement) -> Vec<Check> {
    let (part, name) = (Part::Answers, &judgement.submission);
    let of_case = |case: &CaseResult| match case.verdict {
        Verdict::Je => part.check(&case.name, CheckStatus::Fault, describe_result(case)),
        _ => part.check(
            &case.name,
            CheckStatus::Failed,
            format!("the reference {name} gets {}", describe_result(case)),
        ),
    };
    let mut findings: Vec<_> = judgement.failures().map(of_case).collect();
    match judgement.verdict {
        Verdict::Ce => {
            findings.push(part.check(name, CheckStatus::Failed, compile_error(judgement)))
        }
        Verdict::Je if findings.is_empty() => findings.push(part.check(
            name,
            CheckStatus::Fault,
            judgement.fault.clone().unwrap_or_default(),
        )),
        _ => {}
    }
    part.with_summary(
        findings,
        format!(
            "the reference {name} agrees with {}",
            count(judgement.cases.len(), "answer")
        ),
    )
}
