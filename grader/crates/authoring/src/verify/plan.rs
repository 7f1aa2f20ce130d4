//! Checks that the stored inputs are those that the plan makes, every time.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use salto_judge::Error;
use salto_model::{Check, Content, Part, PlannedCase, Problem, Recipe, Standing, count};

use super::Verifier;
use crate::Toolkit;
use crate::generate::same;
use crate::toolkit::Attempt;

/// A generator that takes its seed from the clock repeats itself within a second.
const CLOCK_TICK: Duration = Duration::from_millis(1100);

impl Verifier<'_> {
    pub(super) fn plan(&self, problem: &Problem, toolkit: &Toolkit) -> Vec<Check> {
        let Some(plan) = problem.plan.as_ref().filter(|plan| !plan.cases.is_empty()) else {
            return Vec::new();
        };
        let part = Part::Plan;
        self.progress.start(
            &format!("running the plan of {}", problem.suite.name),
            plan.cases.len() as u64,
        );
        let make = |planned: &PlannedCase, attempt| {
            toolkit
                .stored_data(planned, plan.seed, attempt, self.reuse)
                .map(|made| made.input)
        };
        let odd_one = |planned: &PlannedCase| -> Result<Option<Content>, Error> {
            let stored = &planned.case.input;
            let known = if stored.exists() {
                stored.clone()
            } else {
                make(planned, Attempt::Making)?
            };
            let made = make(planned, Attempt::Checking)?;
            Ok((!same(&known, &made)?).then_some(made))
        };
        let odd = self.judge.map(&plan.cases, |planned| {
            odd_one(planned)
                .inspect(|_| self.progress.advance(1))
                .transpose()
        });
        let odd: Vec<_> = plan
            .cases
            .iter()
            .zip(odd)
            .filter_map(|(planned, made)| Some((planned, made?)))
            .collect();

        let later = Instant::now() + CLOCK_TICK;
        let explain = |planned: &PlannedCase, made: &Content| {
            if matches!(planned.recipe, Recipe::Generate { .. }) {
                std::thread::sleep(later.saturating_duration_since(Instant::now()));
                if !planned.case.input.exists()
                    || !same(made, &make(planned, Attempt::Confirming)?)?
                {
                    let message = "it is not deterministic: the same arguments give different inputs; take the seed from {seed} in the plan";
                    return Ok(part.check(maker(planned), Standing::Warning, message));
                }
            }
            let message = "the stored input is not the one that the plan makes; restore it, or run `salto gen` if the plan is right";
            Ok(part.check(&planned.case.name, Standing::Failed, message))
        };
        let mut findings = self.judge.map(&odd, |(planned, made)| match made {
            Ok(made) => explain(planned, made)
                .unwrap_or_else(|error| super::skipped_or_fault(part, maker(planned), &error)),
            Err(error) => super::skipped_or_fault(part, maker(planned), error),
        });
        let mut seen = HashSet::new();
        findings.retain(|check| seen.insert((check.subject.clone(), check.message.clone())));
        part.summed_up(
            findings,
            format!(
                "{} as the plan says",
                count(plan.cases.len() - odd.len(), "input")
            ),
        )
    }
}

/// The generator's name, or the case's if it has none.
fn maker(planned: &PlannedCase) -> &str {
    match &planned.recipe {
        Recipe::Generate { generator, .. } => generator,
        Recipe::Given(_) => &planned.case.name,
    }
}
