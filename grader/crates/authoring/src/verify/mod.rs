//! The regression check of a package: its data, its checker, its reference and its examples.

mod baseline;
mod checker;
mod claims;
mod coverage;
mod data;
mod examples;
mod plan;
mod timing;

use salto_judge::{Executor, Judge, StopRule};
use salto_model::{Check, CheckStatus, Part, Problem, Progress, Verification};

use crate::Error;

/// Verifies packages.
pub struct Verifier<'a> {
    /// Runs the package's own programs.
    pub judge: &'a Judge,
    /// Judges the examples.
    pub executor: &'a dyn Executor,
    /// Which cases the examples are run on.
    pub stop_rule: StopRule,
    /// Whether stored results may stand in for runs.
    pub reuse: bool,
    /// Hears how it is going.
    pub progress: &'a dyn Progress,
}

impl Verifier<'_> {
    /// Checks `problem`. What is wrong with it is in the result; an error is a package that cannot
    /// be judged at all.
    pub fn verify(&self, problem: &mut Problem) -> Result<Verification, Error> {
        let loaded = problem.suite.cases.iter().cloned().enumerate();
        let unstored: Vec<_> = loaded.filter(|(_, case)| !case.answer.exists()).collect();
        problem.suite.limits.exact_times = true;
        let suite = crate::prepare(self.judge, problem, self.reuse, self.progress)?;
        let mut checks: Vec<_> = problem
            .warnings
            .iter()
            .map(|warning| Part::Package.check("", CheckStatus::Warning, warning.to_string()))
            .collect();

        checks.extend(data::check_validity(self, problem));
        checks.extend(coverage::check(self, problem)?);
        checks.extend(data::check_duplicates(self, problem)?);
        checks.extend(plan::check(self, problem));
        checks.extend(baseline::check(problem, &unstored)?);
        let mut examples = Vec::new();
        match self.judge.checker_key(&suite) {
            Err(error) => checks.push(Part::Checker.fault("", &error)),
            Ok(_) => {
                checks.extend(checker::check(self, problem, &suite));
                examples = examples::check(self, problem, &suite, &mut checks)?;
                checks.extend(timing::check(problem, &suite, &examples));
            }
        }
        self.judge.store().flush();
        checks.sort_by_key(|check| check.part);
        Ok(Verification {
            suite: suite.shared(),
            checks,
            examples,
        })
    }
}

/// The check of a program that could not be run: skipped if its language is missing here.
fn skipped_or_fault(part: Part, subject: &str, error: &Error) -> Check {
    match error.is_missing_language() {
        true => part.check(subject, CheckStatus::Skipped, error.to_string()),
        false => part.fault(subject, error),
    }
}
