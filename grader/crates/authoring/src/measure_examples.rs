//! Finds out what a problem's wrong examples get, where the package does not declare it exactly.

use std::sync::Arc;

use salto_judge::{Executor, Job, Judge, StopRule};
use salto_model::{Example, Expectation, Problem, Progress, Verdict};

use crate::Error;

/// Judges each wrong example that lacks a declared score, and adds its score and verdict to its
/// expectations. A format that files examples by those can then keep it.
pub fn measure_examples(
    judge: &Judge,
    problem: &mut Problem,
    progress: &dyn Progress,
) -> Result<(), Error> {
    let is_undeclared = |example: &Example| {
        let is_total = |claim: &Expectation| match claim {
            Expectation::Score { group, .. } => group.is_empty(),
            _ => false,
        };
        !example.accepted && !example.expectations.iter().any(is_total)
    };
    if !problem.examples.iter().any(is_undeclared) {
        return Ok(());
    }
    let suite = crate::prepare(judge, problem, true, progress)?;
    let examples: Vec<_> = problem
        .examples
        .iter_mut()
        .filter(|example| is_undeclared(example))
        .collect();
    let job = |example: &&mut Example| Job {
        suite: Arc::clone(&suite),
        program: example.program.clone(),
        stop_rule: StopRule::WhenGroupFails,
        reuse: true,
    };
    let results = judge.execute(&examples.iter().map(job).collect::<Vec<_>>(), progress)?;
    for (example, result) in examples.into_iter().zip(results) {
        // One that cannot be judged here, or is not wrong after all, stays as it was declared.
        let Some(judgement) = result
            .ok()
            .filter(|own| !own.is_perfect() && !matches!(own.verdict, Verdict::Ce | Verdict::Je))
        else {
            continue;
        };
        let score = judgement.score.map(|score| Expectation::Score {
            group: String::new(),
            range: score..=score,
        });
        let verdict = judgement
            .failures()
            .next()
            .map(|case| Expectation::Required {
                cases: (0..suite.cases.len()).collect(),
                verdicts: vec![case.verdict],
            });
        example
            .expectations
            .extend(score.into_iter().chain(verdict));
    }
    Ok(())
}
