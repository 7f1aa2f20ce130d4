//! Runs a suite's unit tests on a submission, and makes a case's result of each.

mod batch;
mod command;
mod fast_path;
mod protocol;
mod results;

use std::collections::BTreeMap;
use std::time::Duration;

use salto_files::store;
use salto_languages::{Executable, Role};
use salto_model::{
    Case, CaseResult, Detail, Framework, Group, Invocation, Program, Progress, Silent, Suite,
    TestFailure, Verdict,
};

pub(crate) use self::batch::Batch;
pub(crate) use self::fast_path::FastPath;
pub use self::results::TestResult;
use self::results::{Results, Selection, failed};
use crate::pool::RunPermit;
use crate::{Built, Error, Job, Judge, StopRule, input_key};

/// What the reference gets for one test while the tests are listed.
const LIMIT_WHILE_LISTING: Duration = Duration::from_secs(40);

/// A second run may be short of a core too, through no doing of salto's.
const PATIENCE_ALONE: u32 = 4;

/// The suite's unit tests: each one's index, its case and its id.
pub(crate) fn cases_of(suite: &Suite) -> impl Iterator<Item = (usize, &Case, &String)> {
    suite
        .cases
        .iter()
        .enumerate()
        .filter_map(|(index, case)| match &case.invocation {
            Invocation::UnitTest(id) => Some((index, case, id)),
            _ => None,
        })
}

/// The tests that start out in one process together, by their places in [`cases_of`].
fn processes(suite: &Suite) -> Vec<Vec<usize>> {
    let tests = suite.build.unit_tests.as_ref();
    let separates_groups = tests.is_some_and(|tests| tests.separates_groups);
    let groups: Vec<_> = suite
        .root
        .children()
        .filter(|_| separates_groups)
        .map(Group::cases)
        .collect();
    let mut by_group = BTreeMap::<_, Vec<usize>>::new();
    for (place, (index, ..)) in cases_of(suite).enumerate() {
        let group = groups.iter().position(|cases| cases.contains(&index));
        by_group.entry(group).or_default().push(place);
    }
    by_group.into_values().collect()
}

/// `suite` without the cases that need a program of its own, so that a build for it has the tests.
/// Its groups no longer fit its cases.
pub(crate) fn tests_alone(suite: &Suite) -> Suite {
    let mut alone = suite.clone();
    if suite.cases.iter().any(Case::has_input) {
        alone.cases.retain(|case| !case.has_input());
        alone.build.command = None;
    }
    alone
}

impl<'a> Batch<'a> {
    pub(crate) fn new(suite: &'a Suite, executable: &'a Executable, time_limit: Duration) -> Self {
        Self {
            executable,
            files: cases_of(suite)
                .next()
                .map_or(&[], |(_, case, _)| &case.files),
            time_limit,
            memory: suite.limits.memory,
            output: suite.limits.output,
            patience: 1,
            stops_at_failure: false,
            progress: &Silent,
        }
    }
}

impl Judge {
    /// The results, and whether they are those of a second run with nothing beside it.
    fn run_batch(
        &self,
        suite: &Suite,
        batch: &Batch,
        selection: Selection,
    ) -> Result<(Results, bool), Error> {
        let run = |batch: &Batch, permit: &RunPermit| match suite
            .build
            .unit_tests
            .as_ref()
            .map(|tests| &tests.framework)
        {
            Some(Framework::Command { report, .. }) => {
                command::run(batch, permit, report, selection)
            }
            _ => batch.run(permit, selection),
        };
        let first = self.pool.concurrently(|permit| {
            let warm = match selection {
                Selection::Only(ids) if !suite.limits.exact_times => {
                    self.unit_test_fast_path
                        .run(self.builder(), permit, batch, ids)?
                }
                _ => None,
            };
            warm.map_or_else(|| run(batch, permit), Ok)
        })?;
        if !first.is_in_doubt {
            return Ok((first, false));
        }
        let patient = Batch {
            patience: PATIENCE_ALONE,
            ..*batch
        };
        Ok((self.pool.exclusively(|permit| run(&patient, permit))?, true))
    }

    /// The results of the tests with these ids, in their order, and whether any needed a second run.
    fn run_processes(
        &self,
        suite: &Suite,
        batch: &Batch,
        ids: &[String],
    ) -> Result<(Vec<TestResult>, bool), Error> {
        let not_reported = |id: &String| TestResult::new(id, failed(TestFailure::NotReported));
        let mut found: Vec<_> = ids.iter().map(not_reported).collect();
        let mut has_rerun = false;
        for places in processes(suite) {
            let own: Vec<_> = places.iter().map(|&place| ids[place].clone()).collect();
            let (results, rerun) = self.run_batch(suite, batch, Selection::Only(&own))?;
            has_rerun |= rerun;
            for place in places {
                if let Some(result) = results.get(&ids[place]) {
                    found[place] = result.clone();
                }
            }
        }
        Ok((found, has_rerun))
    }

    /// Every unit test that runs on the trusted `program`, and what becomes of it. A program with
    /// no files has Python's tests collected against stand-ins. The inner error is a compiler's log.
    pub fn list_unit_tests(
        &self,
        suite: &Suite,
        program: &Program,
    ) -> Result<Result<Vec<TestResult>, String>, Error> {
        let suite = &tests_alone(suite);
        let built = self
            .with_strict(false)
            .build(suite, program, Role::Submission)?;
        let Some(executable) = &built.build.executable else {
            return Ok(Err(built.build.log));
        };
        let given = cases_of(suite)
            .next()
            .map(|(_, case, _)| input_key(self.store(), suite, case))
            .transpose()?;
        let key = store::key(
            "test list",
            &(built.key, given, &suite.limits, self.sandbox_key),
        );
        if let Some(known) = self.store().get(key) {
            return Ok(Ok(known));
        }
        let batch = Batch {
            memory: suite.limits.memory.max(suite.limits.tool_memory),
            ..Batch::new(suite, executable, LIMIT_WHILE_LISTING)
        };
        let selection = if program.files().is_empty() {
            Selection::List
        } else {
            Selection::All
        };
        let results = self.run_batch(suite, &batch, selection)?.0.all;
        // Installing something may cure a file that does not load.
        if results
            .iter()
            .all(|result| !result.is_scope() || result.test.is_switched_off)
        {
            self.store().put(key, &results);
            self.store().flush();
        }
        Ok(Ok(results))
    }

    /// The results of the unit tests of `job`, by the index of their case. `built` is its build for
    /// the whole suite. Under [`StopRule::AtFirstFailure`], tests after a failure may not be run.
    pub fn run_unit_tests(
        &self,
        job: &Job,
        built: &Built,
        progress: &dyn Progress,
    ) -> Result<BTreeMap<usize, CaseResult>, Error> {
        let suite: &Suite = &job.suite;
        if let Some(reason) = suite
            .build
            .unit_tests
            .as_ref()
            .and_then(|tests| tests.unlisted.clone())
        {
            return Err(Error::Fault(reason));
        }
        let Some((_, first, _)) = cases_of(suite).next() else {
            return Ok(BTreeMap::new());
        };
        let has_other_cases = suite.cases.iter().any(Case::has_input);
        let second = has_other_cases
            .then(|| self.build(&tests_alone(suite), &job.program, Role::Submission))
            .transpose()?;
        let built = second.as_ref().unwrap_or(built);
        let ids: Vec<String> = cases_of(suite).map(|(_, _, id)| id.clone()).collect();
        let time_limit = suite.time_limit(&built.build.language, None);
        let stops_at_failure = job.stop_rule == StopRule::AtFirstFailure;
        let limits = (
            time_limit,
            suite.limits.memory,
            suite.limits.output,
            suite.limits.exact_times,
            stops_at_failure,
        );
        let key = store::key(
            "unit tests",
            &(
                built.key,
                &ids,
                processes(suite),
                input_key(self.store(), suite, first)?,
                limits,
                self.sandbox_key,
            ),
        );
        let known: Option<(Vec<TestResult>, bool)> = self.store().get(key).filter(|_| job.reuse);
        let cached = known.is_some();
        let (results, rerun) = match (known, &built.build.executable) {
            (Some(known), _) => known,
            (None, None) => {
                let failure = TestFailure::NotLoaded(protocol::shortened(&built.build.log));
                let not_loaded = |id: &String| TestResult::new(id, failed(failure.clone()));
                (ids.iter().map(not_loaded).collect(), false)
            }
            (None, Some(executable)) => {
                let batch = Batch {
                    stops_at_failure,
                    progress,
                    ..Batch::new(suite, executable, time_limit)
                };
                let found = self.run_processes(suite, &batch, &ids)?;
                self.store().put(key, &found);
                found
            }
        };
        let as_case = |((index, case, _), result): ((usize, &Case, _), TestResult)| {
            let detail = result.cause.map(|cause| Detail {
                cause: Some(cause),
                stderr: result.stderr,
                ..Detail::default()
            });
            let share = if result.verdict == Verdict::Ac {
                result.share
            } else {
                0.0
            };
            let own = CaseResult {
                index,
                score: share * case.score.maximum().unwrap_or(0.0),
                cpu: result.test.cpu,
                wall: result.test.cpu,
                memory: result.memory,
                rerun: rerun && result.verdict == Verdict::Tle,
                cached,
                warm: result.is_warm,
                detail: detail.map(Box::new),
                ..CaseResult::blank(case, result.verdict)
            };
            (index, own)
        };
        Ok(cases_of(suite).zip(results).map(as_case).collect())
    }
}
