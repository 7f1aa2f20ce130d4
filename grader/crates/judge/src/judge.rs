//! The local executor, and this crate's main interface.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use blake3::Hash;
use salto_languages::{Build, Builder, Difference, Executable, Request, Role};
use salto_model::{
    Blame, ByteSize, Case, CaseResult, Judgement, Program, Progress, Silent, Suite, Tier, Verdict,
};
use salto_sandbox::{Blob, Command, Config, Outcome};
use walkdir::{DirEntry, WalkDir};

use crate::case::{CaseRun, CheckerInput, RetryReason, STOP_AT, WallLimit};
use crate::pool::{Pool, RunPermit};
use crate::{Error, Executor, Job, ReadySuite, StopRule, evaluate, launch, unit_tests};
use salto_files::{Store, store};

/// How a [`Judge`] works.
#[derive(Clone)]
pub struct Options {
    /// The sandbox of every run.
    pub sandbox: Config,
    /// How many runs go on at once.
    pub jobs: NonZeroUsize,
    /// Build submissions as they are, with no repairs.
    pub strict: bool,
    /// A YAML file that adds languages or changes their commands.
    pub languages_file: Option<PathBuf>,
}

/// The default cap on the store's size.
pub const STORE_CAP: ByteSize = ByteSize::mib(4096);

/// Judges on this machine.
pub struct Judge {
    pub(crate) pool: Arc<Pool>,
    /// A hash of what the sandbox lets a run do.
    pub(crate) sandbox_key: Hash,
    pub(crate) unit_test_fast_path: unit_tests::FastPath,
    builder: Arc<Builder>,
    store: Arc<Store>,
    strict: bool,
}

/// A program's build, which may be a compile error.
pub struct Built {
    /// A hash of all that can change how it runs.
    pub key: Hash,
    /// The build itself.
    pub build: Build,
}

/// A package's own program, ready to run.
pub struct Tool {
    /// Its role and name, for messages: `the checker check.cpp`.
    pub name: String,
    /// A hash of all that can change how it runs.
    pub key: Hash,
    /// What runs.
    pub executable: Executable,
}

impl Judge {
    /// A judge that keeps its results and builds in `store`.
    pub fn new(store: Store, options: Options) -> Result<Self, Error> {
        let Options {
            sandbox,
            jobs,
            strict,
            languages_file,
        } = options;
        let readable = sandbox
            .allow_read
            .iter()
            .flat_map(|path| WalkDir::new(path).sort_by_file_name())
            .flatten();
        let stamp = |entry: DirEntry| {
            Some((
                entry.path().to_string_lossy().into_owned(),
                store::stamp(&entry.path().metadata().ok()?),
            ))
        };
        let readable: Vec<_> = readable.filter_map(stamp).collect();
        let sandbox_key = store::key("sandbox", &(sandbox.tier, readable));
        let store = Arc::new(store);
        let building = salto_languages::Options {
            languages_file,
            sandbox_key,
        };
        Ok(Self {
            builder: Arc::new(Builder::new(store.clone(), building)?),
            pool: Arc::new(Pool::new(sandbox, jobs)?),
            sandbox_key,
            unit_test_fast_path: unit_tests::FastPath::new(),
            store,
            strict,
        })
    }

    /// A judge that shares this one's workers and store, and makes repairs unless it is `strict`.
    pub fn with_strict(&self, strict: bool) -> Self {
        Self {
            pool: self.pool.clone(),
            sandbox_key: self.sandbox_key,
            unit_test_fast_path: unit_tests::FastPath::new(),
            builder: self.builder.clone(),
            store: self.store.clone(),
            strict,
        }
    }

    /// Whether it builds submissions as they are.
    pub fn is_strict(&self) -> bool {
        self.strict
    }

    /// A hash of what its sandbox lets a run do.
    pub fn sandbox_key(&self) -> Hash {
        self.sandbox_key
    }

    /// Its store.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Its builder.
    pub fn builder(&self) -> &Builder {
        &self.builder
    }

    /// The sandbox tier of its runs.
    pub fn tier(&self) -> Tier {
        self.pool.config().tier
    }

    /// How many runs go on at once.
    pub fn jobs(&self) -> usize {
        self.pool.jobs()
    }

    /// `work` on each of `items`, spread over the workers. The results keep their order.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        self.pool
            .map_while(items.len(), |index| Some(work(&items[index])))
    }

    /// Builds `program`, or finds it built. A compile error is not an `Err`.
    pub fn build(&self, suite: &Suite, program: &Program, role: Role) -> Result<Built, Error> {
        self.build_request(
            &Request {
                program,
                role,
                suite,
                repair: !self.strict,
            },
            true,
        )
    }

    /// Builds the program of `job`, with repairs unless this judge is strict.
    pub(crate) fn build_submission(&self, job: &Job) -> Result<Built, Error> {
        self.build_request(&submission(job, !self.strict), job.reuse)
    }

    /// Builds the program of `job` as it was handed in, unless that is the same as its `repaired` build.
    pub(crate) fn build_unrepaired(
        &self,
        job: &Job,
        repaired: &Built,
    ) -> Result<Option<Built>, Error> {
        let differs = repaired.build.difference != Difference::None;
        differs
            .then(|| self.build_request(&submission(job, false), job.reuse))
            .transpose()
    }

    fn build_request(&self, request: &Request, reuse_errors: bool) -> Result<Built, Error> {
        let key = self.builder.key(request)?;
        let build = if reuse_errors {
            Builder::build
        } else {
            Builder::retry_build
        };
        let build = self.pool.concurrently(|permit| {
            permit.sandbox(|sandbox| Ok(build(&self.builder, sandbox, request)?))
        })?;
        Ok(Built { key, build })
    }

    /// Builds one of a package's own programs, which is a `kind` such as "checker".
    pub fn tool(
        &self,
        suite: &Suite,
        program: &Program,
        role: Role,
        kind: &str,
    ) -> Result<Tool, Error> {
        let Built { key, build } = self.build(suite, program, role)?;
        let name = format!("the {kind} {}", program.name);
        match build.executable {
            Some(executable) => Ok(Tool {
                name,
                key,
                executable,
            }),
            None => Err(Error::Fault(format!(
                "{name} of {} does not build:\n{}",
                suite.name,
                build.log.trim_end()
            ))),
        }
    }

    /// Judges one job. An error is the user's mistake; a fault is a judgement with JE.
    pub fn judge(&self, job: &Job, progress: &dyn Progress) -> Result<Judgement, Error> {
        let outcome = evaluate::evaluate(self, job, progress);
        self.store.flush();
        let judgement = match outcome {
            Ok((judgement, _)) => judgement,
            Err(error) if error.is_users_mistake() => return Err(error),
            Err(error) => Judgement {
                notes: job.program.notes.clone(),
                ..Judgement::fault(&job.suite, &job.program.name, error.to_string())
            },
        };
        progress.judged(&judgement);
        Ok(judgement)
    }

    /// The build of `program` that counts on `suite`: as it was handed in, or repaired. The suite is
    /// run only if there is a noted repair to decide on.
    pub fn counted_build(
        &self,
        suite: &Arc<ReadySuite>,
        program: &Program,
    ) -> Result<Built, Error> {
        let built = self.build(suite, program, Role::Submission)?;
        if built.build.notes.is_empty() {
            return Ok(built);
        }
        let job = Job {
            suite: suite.clone(),
            program: program.clone(),
            stop_rule: StopRule::WhenGroupFails,
            reuse: true,
        };
        Ok(evaluate::evaluate(self, &job, &Silent)?.1)
    }

    /// Whether this judge's `judgement` of `job` may be stored as a whole: it has no JE, and no
    /// timeout or compile error that the machine may have had a part in.
    pub fn is_settled(&self, job: &Job, judgement: &Judgement) -> bool {
        let (suite, language) = (&job.suite, judgement.language.as_deref().unwrap_or(""));
        let is_settled = |case: &CaseResult| {
            let limit = suite.time_limit(language, suite.cases.get(case.index));
            // An idle run needs a second try only if it may have waited for an interactor.
            let in_doubt = case.cpu < limit.mul_f64(STOP_AT)
                && (case.cpu > limit || suite.interactor.is_some());
            match case.verdict {
                Verdict::Je => false,
                Verdict::Tle => case.rerun || !in_doubt,
                _ => true,
            }
        };
        let request = submission(job, !self.strict);
        match judgement.verdict {
            Verdict::Je => false,
            Verdict::Ce => (self.builder.key(&request)).is_ok_and(|key| self.builder.has(&key)),
            _ => judgement.cases.iter().all(is_settled),
        }
    }

    /// Runs `built` on any `case` under `time_limit`, without the store. Only a narrow miss of the
    /// problem's own limit is run again alone. The result's index is 0.
    pub fn try_case(
        &self,
        suite: &ReadySuite,
        built: &Built,
        case: &Case,
        time_limit: Duration,
    ) -> CaseResult {
        let Some(executable) = &built.build.executable else {
            return CaseResult::blank(case, Verdict::Ce);
        };
        match suite.checkers(self) {
            Ok(checkers) => {
                let case_run = CaseRun {
                    suite,
                    checkers,
                    executable,
                    sources: &[],
                    case,
                    time_limit,
                };
                let run = |permit: &RunPermit| case_run.run(permit, WallLimit::Normal);
                let first = self.pool.concurrently(run);
                let is_own_limit =
                    time_limit == suite.time_limit(&built.build.language, Some(case));
                match first.retry {
                    Some(RetryReason::NearLimit) if is_own_limit => {
                        self.pool.exclusively(run).result
                    }
                    _ => first.result,
                }
            }
            Err(error) => CaseResult::fault(case, &error),
        }
    }

    /// A hash of what decides a verdict on the case at `index`, except the program and the time limit.
    pub fn case_key(&self, suite: &ReadySuite, index: usize) -> Result<Hash, Error> {
        let parts = (
            suite.case_key(&self.store, index)?,
            suite.checkers(self)?.key,
            self.sandbox_key,
        );
        Ok(store::key("judged", &parts))
    }

    /// Runs `command` beside other runs.
    pub fn run(&self, command: &Command) -> Result<Outcome, Error> {
        self.pool.concurrently(|permit| permit.run(command))
    }

    /// Builds the checkers and the interactor of `suite`, and hashes all that they are made of.
    pub fn checker_key(&self, suite: &ReadySuite) -> Result<Hash, Error> {
        Ok(suite.checkers(self)?.key)
    }

    /// Whether the checker of `suite` accepts `output` on `case`.
    pub fn accepts(&self, suite: &ReadySuite, case: &Case, output: &Blob) -> Result<bool, Error> {
        let checkers = suite.checkers(self)?;
        let input = launch::text_blob(suite, &case.input)?;
        let checker_input = CheckerInput::new(suite, case, &input);
        let checked = self
            .pool
            .concurrently(|permit| checkers.check(permit, &checker_input, output))?;
        Ok(checked.verdict == Verdict::Ac)
    }
}

fn submission(job: &Job, repair: bool) -> Request<'_> {
    Request {
        program: &job.program,
        role: Role::Submission,
        suite: &job.suite,
        repair,
    }
}

impl Executor for Judge {
    fn execute(
        &self,
        jobs: &[Job],
        progress: &dyn Progress,
    ) -> Result<Vec<Result<Judgement, Error>>, Error> {
        progress.start(
            "judging",
            jobs.iter().map(|job| job.suite.cases.len() as u64).sum(),
        );
        let results = self.map(jobs, |job| self.judge(job, progress));
        if let Some(trouble) = self.store.trouble() {
            progress.warn(&format!(
                "results could not be stored, so they will be worked out again next time \
                 ({trouble})"
            ));
        }
        Ok(results)
    }
}
