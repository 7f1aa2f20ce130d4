//! Checks that the stored inputs are those that the plan makes, every time.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use salto_model::{Check, CheckStatus, Content, Part, PlannedCase, Problem, Recipe, count};

use super::Verifier;
use crate::Error;
use crate::generate::same_text;
use crate::tools::{Generators, RunPurpose};

/// A generator that takes its seed from the clock repeats itself within a second.
const CLOCK_TICK: Duration = Duration::from_millis(1100);

pub(super) fn check(verifier: &Verifier, problem: &Problem) -> Vec<Check> {
    let Some(plan) = problem.plan.as_ref().filter(|plan| !plan.cases.is_empty()) else {
        return Vec::new();
    };
    let (part, generators) = (Part::Plan, Generators::new(verifier.judge, problem));
    verifier.progress.start(
        &format!("running the plan of {}", problem.suite.name),
        plan.cases.len() as u64,
    );
    let make = |planned: &PlannedCase, purpose| {
        generators
            .generate_cached(planned, plan.seed, purpose, verifier.reuse)
            .map(|made| made.input)
    };
    let if_different = |planned: &PlannedCase| -> Result<Option<Content>, Error> {
        let stored = &planned.case.input;
        let known = if stored.exists() {
            stored.clone()
        } else {
            make(planned, RunPurpose::Generate)?
        };
        let made = make(planned, RunPurpose::Check)?;
        Ok((!same_text(&known, &made)?).then_some(made))
    };
    let different = verifier.judge.map(&plan.cases, |planned| {
        if_different(planned)
            .inspect(|_| verifier.progress.advance(1))
            .transpose()
    });
    let different: Vec<_> = plan
        .cases
        .iter()
        .zip(different)
        .filter_map(|(planned, made)| Some((planned, made?)))
        .collect();

    let later = Instant::now() + CLOCK_TICK;
    let explain = |planned: &PlannedCase, made: &Content| {
        if matches!(planned.recipe, Recipe::Generate { .. }) {
            std::thread::sleep(later.saturating_duration_since(Instant::now()));
            if !planned.case.input.exists()
                || !same_text(made, &make(planned, RunPurpose::Confirm)?)?
            {
                let message = "it is not deterministic: the same arguments give different inputs; take the seed from {seed} in the plan";
                return Ok(part.check(subject(planned), CheckStatus::Warning, message));
            }
        }
        let message = "the stored input is not the one that the plan makes; restore it, or run `salto gen` if the plan is right";
        Ok(part.check(&planned.case.name, CheckStatus::Failed, message))
    };
    let mut findings = verifier
        .judge
        .map(&different, |(planned, made)| match made {
            Ok(made) => explain(planned, made)
                .unwrap_or_else(|error| super::skipped_or_fault(part, subject(planned), &error)),
            Err(error) => super::skipped_or_fault(part, subject(planned), error),
        });
    let mut seen = HashSet::new();
    findings.retain(|check| seen.insert((check.subject.clone(), check.message.clone())));
    part.with_summary(
        findings,
        format!(
            "{} as the plan says",
            count(plan.cases.len() - different.len(), "input")
        ),
    )
}

/// The generator's name, or the case's if it has none.
fn subject(planned: &PlannedCase) -> &str {
    match &planned.recipe {
        Recipe::Generate { generator, .. } => generator,
        Recipe::Given(_) => &planned.case.name,
    }
}
