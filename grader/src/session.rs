//! What most commands start with: the store, the sandbox, the judge, and a way to open problems.

use std::env;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use salto_authoring::Search;
use salto_classroom::Intake;
use salto_files::Store;
use salto_judge::{Executor, Judge, ReadySuite, STORE_CAP};
use salto_model::{ByteSize, Judgement, Program, Progress, Suite, Tier};
use salto_queue::Coordinator;
use salto_report::Bar;
use salto_report::json::Document;
use salto_sandbox::Config;
use serde::Serialize;

use crate::error::{Error, Result, refuse};
use crate::flags::{Overrides, Running};
use crate::open::{Loader, Opened, Purpose};
use crate::output;
use crate::queue::Queue;

/// Opens the store that the environment names.
pub fn store() -> Result<Store> {
    let base = env::var_os("SALTO_CACHE_DIR")
        .filter(|path| !path.is_empty())
        .map(PathBuf::from);
    let cap = match env::var("SALTO_CACHE_MIB") {
        Ok(text) => ByteSize::mib(text.parse().map_err(|_| {
            Error::mistake(format!(
                "SALTO_CACHE_MIB is `{text}`, which is not a whole number"
            ))
        })?),
        Err(_) => STORE_CAP,
    };
    Ok(Store::open(base.as_deref(), cap)?)
}

/// The machine, set up for one command.
pub struct Session {
    /// Runs programs here.
    pub judge: Judge,
    /// Tells the user how it is going.
    pub bar: Bar,
    /// Whether stored results may stand in for runs.
    pub reuse: bool,
    languages_file: Option<PathBuf>,
    sandbox: Config,
    queue: Option<Coordinator>,
}

impl Session {
    /// Opens the store and the sandbox.
    pub fn new(running: &Running) -> Result<Self> {
        let (bar, store) = (Bar::default(), store()?);
        let mut sandbox = Config::new(choose_tier(running.sandbox, &bar)?);
        for path in &running.allow_read {
            sandbox.allow_read.push(
                std::path::absolute(path)
                    .and_then(|path| path.metadata().map(|_| path))
                    .map_err(Error::user_path(format!("--allow-read {}", path.display())))?,
            );
        }
        let options = salto_judge::Options {
            sandbox: sandbox.clone(),
            jobs: running
                .jobs
                .or_else(|| std::thread::available_parallelism().ok())
                .unwrap_or(NonZeroUsize::MIN),
            strict: running.strict,
            languages_file: running.languages.clone(),
        };
        let session = Self {
            judge: Judge::new(store, options)?,
            bar,
            reuse: !running.no_cache,
            languages_file: running.languages.clone(),
            sandbox,
            queue: None,
        };
        session.keep_private("the store", session.judge.store().dir())?;
        Ok(session)
    }

    /// Sends its jobs to workers, if `queue` names a server.
    pub fn with_queue(mut self, queue: &Queue) -> Result<Self> {
        if let Some(options) = queue.options(&self)? {
            let coordinator = self
                .queue
                .insert(Coordinator::connect(&self.judge, options)?);
            self.bar.say(&format!("queue: {}", coordinator.address()));
            if !self.sandbox.allow_read.is_empty() {
                self.bar
                    .warn("--allow-read does not reach the workers; give it to each of them");
            }
        }
        Ok(self)
    }

    /// What runs the jobs.
    pub fn executor(&self) -> &dyn Executor {
        match &self.queue {
            Some(coordinator) => coordinator,
            None => &self.judge,
        }
    }

    /// The sandbox that the jobs so far ran in; of several, the weakest.
    pub fn tier(&self) -> Tier {
        let remote = self.queue.as_ref().and_then(Coordinator::weakest_tier);
        remote.unwrap_or(self.judge.tier())
    }

    /// Refuses to go on if programs could read `path`, which holds `what`, or a part of it.
    pub fn keep_private(&self, what: &str, path: &Path) -> Result<()> {
        match salto_sandbox::exposed_by(&self.sandbox, path) {
            Some(tree) => refuse!(
                "every program can read {}, and so all or part of {what} {}; move one of the two elsewhere",
                tree.display(),
                path.display()
            ),
            None => Ok(()),
        }
    }

    /// What loads problems under these flags.
    pub fn loader<'a>(&'a self, overrides: &'a Overrides, purpose: Purpose) -> Loader<'a> {
        Loader {
            store: self.judge.store(),
            overrides,
            languages_file: self.languages_file.as_deref(),
            purpose,
        }
    }

    /// Loads a problem with its unit tests, and says what `argument` resolved to.
    pub fn open(&self, argument: &Path, overrides: &Overrides, purpose: Purpose) -> Result<Opened> {
        let loader = self.loader(overrides, purpose);
        let mut opened = loader.open(argument, None)?;
        let path = argument.canonicalize();
        self.keep_private("the problem", path.as_ref().unwrap_or(&opened.problem.root))?;
        match salto_authoring::list_unit_tests(&self.judge, &opened.problem) {
            Ok(None) => {}
            Ok(Some(mut list)) => {
                opened = loader.open(argument, Some(list.tests))?;
                opened.problem.warnings.append(&mut list.warnings);
                opened.problem.reference.take_if(|_| list.reference_is_stub);
            }
            // Every submission then gets JE, and is told that it is not at fault.
            Err(error) if error.is_missing_framework() => {
                self.bar.warn(&error.to_string());
                if let Some(tests) = &mut opened.problem.suite.build.unit_tests {
                    tests.unlisted = Some(error.to_string());
                }
            }
            Err(error) => return Err(error.into()),
        }
        self.bar.say(&format!("problem: {}", opened.origin));
        Ok(opened)
    }

    /// Loads a problem, makes it ready for jobs, and passes on its warnings.
    pub fn ready(
        &self,
        argument: &Path,
        overrides: &Overrides,
    ) -> Result<(Opened, Arc<ReadySuite>)> {
        let mut opened = self.open(argument, overrides, Purpose::Read)?;
        // An inferred limit should be the same from one command to the next.
        let suite = salto_authoring::prepare(&self.judge, &mut opened.problem, true, &self.bar);
        self.bar.warn_all(&opened.problem.warnings);
        Ok((opened, suite?))
    }

    /// Like [`Self::ready`], for `stress` and `harden`, whose reference may be too slow for some cases.
    pub fn ready_for_search(
        &self,
        argument: &Path,
        overrides: &Overrides,
    ) -> Result<(Opened, Arc<ReadySuite>)> {
        let mut opened = self.open(argument, overrides, Purpose::Read)?;
        let suite =
            salto_authoring::prepare_for_search(&self.judge, &mut opened.problem, &self.bar);
        self.bar.warn_all(&opened.problem.warnings);
        Ok((opened, suite?))
    }

    /// The submission at `path`, named as the user named it.
    pub fn submission(&self, path: &Path) -> Result<Program> {
        let program = salto_formats::read_program(path)?;
        // An installed program, such as /bin/cat, is nobody's secret.
        if !matches!(program.files(), [file] if file.executable && file.path.extension().is_none())
        {
            self.keep_private("the submission", path)?;
        }
        Ok(Program {
            name: path.to_string_lossy().into_owned(),
            ..program
        })
    }

    /// Reads uploads for `suite` as `grade` does.
    pub fn intake(&self, suite: &Suite) -> Intake<'_> {
        let (registry, scratch) = (self.judge.builder().registry(), self.judge.store().dir());
        Intake {
            builds: vec![suite.build.clone()],
            ..Intake::new(vec![suite.name.clone()], registry, scratch.to_owned())
        }
    }

    /// The search behind `--explain`; `None` for a problem that has no input to vary.
    pub fn search_to_explain<'a>(
        &'a self,
        opened: &'a Opened,
        suite: &Arc<ReadySuite>,
    ) -> Result<Option<Search<'a>>> {
        Ok(Search::for_explaining(
            &self.judge,
            &opened.problem,
            suite.clone(),
            &self.bar,
        )?)
    }

    /// Adds to each failing judgement a small input, and the line at which its program goes wrong.
    pub fn explain(
        &self,
        search: Option<&Search>,
        suite: &Arc<ReadySuite>,
        judged: &mut [(Program, &mut Judgement)],
    ) -> Result<()> {
        if let Some(search) = search {
            salto_authoring::explain(search, judged, self.reuse, &self.bar)?;
        }
        salto_authoring::diagnose(&self.judge, suite, judged, self.reuse, &self.bar);
        Ok(())
    }

    /// Prints a report for people.
    pub fn print(&self, report: &str) -> Result<()> {
        self.bar.clear();
        output::text(report)
    }

    /// Prints `body` as a JSON document.
    pub fn print_json(&self, body: impl Serialize) -> Result<()> {
        self.bar.clear();
        output::json(&Document::new(self.tier(), body))
    }
}

/// The tier that was asked for, once it is known to work, or else the strongest that does.
fn choose_tier(asked: Option<Tier>, bar: &Bar) -> Result<Tier, salto_sandbox::Error> {
    match asked {
        Some(Tier::None) => {
            bar.warn("there is no sandbox: programs can do all that you can");
            Ok(Tier::None)
        }
        Some(tier) => salto_sandbox::try_tier(tier).map(|()| tier),
        None => {
            let (tier, fallback) = salto_sandbox::best_tier()?;
            if let Some(why) = fallback {
                bar.say(&format!(
                    "sandbox: {tier}, since namespaces do not work here ({why})"
                ));
            }
            Ok(tier)
        }
    }
}
