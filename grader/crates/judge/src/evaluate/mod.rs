//! One submission on one suite: build it, walk the groups, and add up.

mod grader;
mod groups;
mod record;
mod repairs;
mod runner;
mod schedule;
mod score;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use salto_model::{CaseResult, Hint, Invocation, Judgement, Progress, Verdict};

use self::runner::SandboxRunner;
use self::schedule::Scheduler;
use crate::case::FastPath;
use crate::{Built, Error, Job, Judge, StopRule, checks};

/// Hints on accepted cases, which no failure would show. They become notes on the judgement.
const NOTED_HINTS: [Hint; 3] = [
    Hint::LooseInteger,
    Hint::UnstatedCheckerScale,
    Hint::ExpectedStatusFromCrash,
];

/// The judgement of `job`, and the build that it is of.
pub(crate) fn evaluate(
    judge: &Judge,
    job: &Job,
    progress: &dyn Progress,
) -> Result<(Judgement, Built), Error> {
    let evaluation = Evaluation {
        judge,
        job,
        progress,
        steps_left: AtomicU64::new(job.suite.cases.len() as u64),
    };
    let outcome = job
        .suite
        .checkers(judge)
        .and_then(|_| repairs::judge_better_version(&evaluation));
    progress.advance(evaluation.steps_left.into_inner());
    outcome
}

/// One job while it is being judged.
struct Evaluation<'a> {
    judge: &'a Judge,
    job: &'a Job,
    progress: &'a dyn Progress,
    /// A job is one step of progress per case, however many runs it takes.
    steps_left: AtomicU64,
}

impl Evaluation<'_> {
    /// Judges one build of the job's program. The cases in `known` keep the result that they have there.
    fn judge_build(
        &self,
        built: &Built,
        stop_rule: StopRule,
        mut known: BTreeMap<usize, CaseResult>,
    ) -> Result<Judgement, Error> {
        let Self {
            judge,
            job,
            progress,
            ..
        } = *self;
        let (suite, build) = (&*job.suite, &built.build);
        let build_notes = build.notes.iter().cloned().map(Into::into);
        let mut judgement = Judgement {
            language: Some(build.language.clone()),
            time_limit: suite.time_limit(&build.language, None),
            compiler_log: build.log.clone(),
            notes: job
                .program
                .notes
                .iter()
                .cloned()
                .chain(build_notes)
                .collect(),
            ..Judgement::blank(suite, &job.program.name)
        };
        let Some(executable) = &build.executable else {
            groups::fail_to_compile(&suite.root, &mut judgement);
            return Ok(judgement);
        };
        let runner = &SandboxRunner {
            judge,
            job,
            checkers: suite.checkers(judge)?,
            built,
            executable,
            fast_path: FastPath::new(judge.builder()),
        };
        let step = &|| self.step();
        let scheduler = || Scheduler {
            suite,
            runner,
            pool: &judge.pool,
            store: judge.store(),
            reuse: job.reuse,
            step,
            progress,
        };
        known.append(&mut judge.run_unit_tests(job, built, progress)?);
        // Checks depend on the other cases, so they count as passed until those have been judged.
        let is_check =
            |index: &usize| matches!(suite.cases[*index].invocation, Invocation::Check(_));
        for index in (0..suite.cases.len()).filter(is_check) {
            let passed = CaseResult::blank(&suite.cases[index], Verdict::Ac);
            known.insert(index, CaseResult { index, ..passed });
        }
        groups::judge_groups(scheduler(), stop_rule, known.clone(), &mut judgement)?;
        let cases = judgement.cases.iter();
        let (reached, others): (Vec<_>, Vec<_>) = cases.partition(|case| is_check(&case.index));
        if !reached.is_empty() {
            known.extend(others.iter().map(|&case| (case.index, case.clone())));
            for &CaseResult { index, .. } in reached {
                known.insert(index, checks::run(judge, job, built, index, &others));
            }
            groups::judge_groups(scheduler(), stop_rule, known, &mut judgement)?;
        }
        for hint in NOTED_HINTS {
            let mut details = judgement.cases.iter().flat_map(|case| &case.detail);
            if details.any(|detail| detail.hint == Some(hint)) {
                judgement.notes.push(hint.into());
            }
        }
        Ok(judgement)
    }

    fn step(&self) {
        let counted =
            (self.steps_left).fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| {
                left.checked_sub(1)
            });
        self.progress.advance(u64::from(counted.is_ok()));
    }
}
