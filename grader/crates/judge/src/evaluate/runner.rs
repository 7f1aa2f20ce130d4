//! What scoring a submission needs from the machine.

use salto_files::store;
use salto_languages::Executable;
use salto_model::{Case, Program, Verdict};

use super::grader;
use super::record::Record;
use super::score::Grade;
use crate::case::{CaseRun, Checkers, FastPath, RunResult, WallLimit};
use crate::pool::RunPermit;
use crate::{Built, Error, Job, Judge};

/// Runs one program on the cases of one suite. Tests put fixed results behind it.
pub(super) trait Runner: Sync {
    /// Where the result of the case at `index` is stored.
    fn record(&self, index: usize) -> Result<Record, Error>;

    /// Runs the case at `index`, once.
    fn run(&self, permit: &RunPermit, index: usize, wall_limit: WallLimit) -> RunResult;

    /// What a grader program makes of its group's `grades`.
    fn ask_grader(
        &self,
        grader: &Program,
        args: &[String],
        grades: &[Grade],
    ) -> Result<Grade, Error>;
}

/// Runs a built submission in the sandbox.
pub(super) struct SandboxRunner<'a> {
    pub(super) judge: &'a Judge,
    pub(super) job: &'a Job,
    pub(super) checkers: &'a Checkers,
    pub(super) built: &'a Built,
    pub(super) executable: &'a Executable,
    pub(super) fast_path: FastPath<'a>,
}

impl SandboxRunner<'_> {
    fn time_limit(&self, case: &Case) -> std::time::Duration {
        self.job
            .suite
            .time_limit(&self.built.build.language, Some(case))
    }
}

impl Runner for SandboxRunner<'_> {
    fn record(&self, index: usize) -> Result<Record, Error> {
        let suite = &*self.job.suite;
        Ok(Record {
            key: store::key("run", &(self.built.key, self.judge.case_key(suite, index)?)),
            time_limit: self.time_limit(&suite.cases[index]),
            takes_warm: !suite.limits.exact_times,
        })
    }

    fn run(&self, permit: &RunPermit, index: usize, wall_limit: WallLimit) -> RunResult {
        let case = &self.job.suite.cases[index];
        let case_run = CaseRun {
            suite: &self.job.suite,
            checkers: self.checkers,
            executable: self.executable,
            sources: self.job.program.files(),
            case,
            time_limit: self.time_limit(case),
        };
        let converted = self.fast_path.run(&case_run, permit, wall_limit);
        if matches!(converted.result.verdict, Verdict::Ac | Verdict::Je) {
            return converted;
        }
        // A program may be written for the legacy encoding that the test files are stored in.
        let as_stored = self
            .job
            .suite
            .unconverted(case)
            .map(|suite| CaseRun { suite, ..case_run }.run(permit, wall_limit));
        as_stored
            .filter(|run| run.result.verdict == Verdict::Ac)
            .unwrap_or(converted)
    }

    fn ask_grader(
        &self,
        grader: &Program,
        args: &[String],
        grades: &[Grade],
    ) -> Result<Grade, Error> {
        grader::ask(self.judge, &self.job.suite, grader, args, grades)
    }
}
