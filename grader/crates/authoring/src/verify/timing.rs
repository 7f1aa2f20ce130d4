//! Checks that the time limit stands well clear of both the accepted and the too slow examples.

use std::collections::HashMap;

use salto_judge::{ReadySuite, STOP_AT};
use salto_model::{
    Cause, Check, CheckStatus, Example, Expectation, Judgement, Part, Problem, Verdict,
};

pub(super) fn check(problem: &Problem, suite: &ReadySuite, judgements: &[Judgement]) -> Vec<Check> {
    let (part, rule) = (Part::TimeLimit, suite.limits.inference);
    let examples: HashMap<_, _> = problem
        .examples
        .iter()
        .map(|example| (&example.program.name, example))
        .collect();
    let (mut findings, mut most) = (Vec::new(), None::<f64>);
    for judgement in judgements {
        let (Some(example), Some(language)) =
            (examples.get(&judgement.submission), &judgement.language)
        else {
            continue;
        };
        let share = |case: &salto_model::CaseResult| {
            case.cpu
                .div_duration_f64(suite.time_limit(language, suite.cases.get(case.index)))
        };
        let Some(slowest) = judgement
            .cases
            .iter()
            .max_by(|a, b| share(a).total_cmp(&share(b)))
        else {
            continue;
        };
        let took = format!(
            "it takes {:.2} s on {}, {:.0}% of the limit",
            slowest.cpu.as_secs_f64(),
            slowest.name,
            share(slowest) * 100.0
        );
        if example.accepted && judgement.verdict == Verdict::Ac {
            most = Some(most.unwrap_or(0.0).max(share(slowest)));
            if share(slowest) * rule.factor > 1.0 {
                let message = format!(
                    "{took}; the limit should be at least {} times an accepted time",
                    rule.factor
                );
                findings.push(part.check(&judgement.submission, CheckStatus::Warning, message));
            }
        }
        // Runs are stopped before a wider margin than this could show.
        let margin = rule.margin.min(STOP_AT);
        let idle = judgement.cases.iter().any(|case| {
            case.detail
                .as_ref()
                .is_some_and(|detail| matches!(detail.cause, Some(Cause::Idle(_))))
        });
        if is_too_slow(example)
            && slowest.verdict == Verdict::Tle
            && !idle
            && share(slowest) < margin * 0.98
        {
            let message = format!(
                "{took}, so a faster machine may accept it; it should need at least {margin} times the limit"
            );
            findings.push(part.check(&judgement.submission, CheckStatus::Warning, message));
        }
    }
    match most {
        Some(most) => part.with_summary(
            findings,
            format!(
                "the slowest accepted example takes {:.0}% of its limit",
                most * 100.0
            ),
        ),
        None => findings,
    }
}

/// The time limit that the problem's own rule gives for the runs that must not time out.
pub(super) fn suggest_limit<'j>(
    problem: &Problem,
    suite: &ReadySuite,
    reference: &'j Judgement,
    all: impl Iterator<Item = &'j Judgement>,
) -> Option<Check> {
    let mut times = Vec::new();
    let examples = all.filter_map(|judgement| {
        let example = problem
            .examples
            .iter()
            .find(|example| example.program.name == judgement.submission)?;
        Some((
            judgement,
            (!example.accepted).then_some(&example.timed_cases),
        ))
    });
    for (judgement, only_cases) in examples.chain([(reference, None)]) {
        let language_factor = judgement
            .time_limit
            .div_duration_f64(suite.base_time_limit())
            .max(1e-3);
        let cases = judgement.cases.iter();
        for case in cases.filter(|case| only_cases.is_none_or(|only| only.contains(&case.index))) {
            // A program that was stopped at the limit does not show how long it needs.
            if case.verdict == Verdict::Tle {
                return None;
            }
            times.push(case.cpu.div_f64(language_factor));
        }
    }
    let (slowest, rule) = (times.into_iter().max()?, suite.limits.inference);
    let message = format!(
        "suggested: {} s, from {} times the slowest accepted run ({:.2} s here), rounded up; the limit is {} s",
        crate::prepare::inferred(rule, slowest).as_secs_f32(),
        rule.factor,
        slowest.as_secs_f64(),
        suite.base_time_limit().as_secs_f32()
    );
    Some(Part::TimeLimit.check("", CheckStatus::Passed, message))
}

pub(super) fn is_too_slow(example: &Example) -> bool {
    // Where a format has no word for OLE, any failure's folder allows it.
    let is_timeout = |verdicts: &[Verdict]| {
        verdicts
            .iter()
            .filter(|&&own| own != Verdict::Ole)
            .eq(&[Verdict::Tle])
    };
    example.expectations.iter().any(|claim| match claim {
        Expectation::Overall(verdicts) | Expectation::Required { verdicts, .. } => {
            is_timeout(verdicts)
        }
        _ => false,
    })
}
