//! What most commands start with: the store, the sandbox, the judge, and a way to open problems.

use std::env;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use salto_classroom::Intake;
use salto_files::Store;
use salto_formats::LoadOptions;
use salto_judge::{Executor, Judge, ReadySuite, STORE_CAP};
use salto_model::{ByteSize, ListedTest, Problem, Program, Progress, Tier, count};
use salto_queue::Coordinator;
use salto_report::Bar;
use salto_report::json::Document;
use salto_sandbox::Config;
use serde::Serialize;

use crate::error::{Error, Result, refuse};
use crate::flags::{Overrides, Running};
use crate::queue::Queue;
use crate::status::Status;
use crate::{bundled, output};

/// A problem, and where it came from.
pub struct Opened {
    /// The problem.
    pub problem: Problem,
    /// It is a bundled problem or a zip, so its folder is a copy in the store.
    pub is_copy: bool,
    /// What the argument resolved to, in words.
    pub origin: String,
}

/// Whether a problem's data has to be there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It is to be read.
    Read,
    /// It is about to be written.
    Generate,
}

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

/// How problems are loaded under these flags.
pub fn load_options(
    store: &Store,
    overrides: &Overrides,
    languages_file: Option<&Path>,
    purpose: Purpose,
) -> Result<LoadOptions> {
    Ok(LoadOptions {
        unpack_dir: store.dir().join("packages"),
        checker: overrides.checker()?,
        raw: overrides.raw,
        allow_missing_data: purpose == Purpose::Generate,
        languages: Arc::new(salto_languages::Registry::load(languages_file)?),
        named_by_user: std::env::args_os().skip(1).map(Into::into).collect(),
        unit_tests: None,
    })
}

/// Loads the problem that `argument` names: a path, or where there is none, a bundled problem.
pub fn open(
    store: &Store,
    argument: &Path,
    overrides: &Overrides,
    languages_file: Option<&Path>,
    purpose: Purpose,
) -> Result<Opened> {
    open_listed(store, argument, overrides, languages_file, purpose, None)
}

/// Like [`open`], with the problem's unit tests if they have been listed.
fn open_listed(
    store: &Store,
    argument: &Path,
    overrides: &Overrides,
    languages_file: Option<&Path>,
    purpose: Purpose,
    unit_tests: Option<Vec<ListedTest>>,
) -> Result<Opened> {
    let name = argument.to_string_lossy();
    let bundled = if argument.symlink_metadata().is_ok() {
        None
    } else {
        Some(bundled::unpack(&name, store)?)
    };
    let path = match &bundled {
        None => argument,
        Some(Some(root)) => root,
        Some(None) => refuse!(
            "{name}: no such file, folder or bundled problem; {}",
            bundled::advice(&name)
        ),
    };
    let options = LoadOptions {
        unit_tests,
        ..load_options(store, overrides, languages_file, purpose)?
    };
    let hides_one = bundled.is_none() && salto_testdata::names().any(|known| known == name);
    let mut problem = salto_formats::load(path, &options).map_err(|error| match hides_one {
        true => Error::mistake(format!("{error}\n./{name} hides the bundled problem of that name; to use that, rename it or work in another folder")),
        false => error.into(),
    })?;
    overrides.apply(&mut problem)?;
    let place = if bundled.is_some() {
        format!("the bundled problem {name}")
    } else {
        path.canonicalize()?.display().to_string()
    };
    let origin = format!(
        "{place} ({}, {})",
        problem.format,
        count(problem.suite.cases.len(), "case")
    );
    Ok(Opened {
        is_copy: bundled.is_some() || !path.is_dir(),
        problem,
        origin,
    })
}

/// Runs `command` on the problem at `argument`, or on each problem if that is a folder of them, and
/// returns the worst status. In a folder, `command` also gets the problem's path within it, and an
/// error does not stop the others.
pub fn for_each_problem(
    argument: &Path,
    mut command: impl FnMut(&Path, Option<&Path>) -> Result<Status>,
) -> Result<Status> {
    let found = salto_formats::find_packages(argument);
    if found.is_empty() || found == [argument] {
        return command(argument, None);
    }
    let statuses = found.iter().map(|path| {
        command(path, path.strip_prefix(argument).ok())
            .unwrap_or_else(|error| output::error(&error))
    });
    Ok(statuses.fold(Status::Fine, Status::max))
}

/// The machine, set up for one command.
pub struct Session {
    /// Runs programs here.
    pub judge: Judge,
    /// Tells the user how it is going.
    pub bar: Bar,
    /// Whether stored results may stand in for runs.
    pub reuse: bool,
    /// The table of languages that `--languages` names.
    pub languages_file: Option<std::path::PathBuf>,
    sandbox: Config,
    queue: Option<Coordinator>,
}

impl Session {
    /// With `lines`, progress is told in a pipe too.
    pub fn new(running: &Running, lines: bool) -> Result<Self> {
        let (bar, store) = (Bar::new(lines), store()?);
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

    /// The same, but that its jobs go to workers if `queue` says so.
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

    /// Loads a problem, and says what `argument` resolved to.
    pub fn open(&self, argument: &Path, overrides: &Overrides, purpose: Purpose) -> Result<Opened> {
        let open = |tests| {
            open_listed(
                self.judge.store(),
                argument,
                overrides,
                self.languages_file.as_deref(),
                purpose,
                tests,
            )
        };
        let mut opened = open(None)?;
        self.keep_private(
            "the problem",
            argument
                .canonicalize()
                .as_ref()
                .unwrap_or(&opened.problem.root),
        )?;
        match salto_authoring::list_unit_tests(&self.judge, &opened.problem) {
            Ok(None) => {}
            Ok(Some(mut list)) => {
                opened = open(Some(list.tests))?;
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
        opened
            .problem
            .warnings
            .iter()
            .for_each(|warning| self.bar.warn(&warning.to_string()));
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
        for warning in &opened.problem.warnings {
            self.bar.warn(&warning.to_string());
        }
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

    /// Reads uploads for `problem` as `grade` does.
    pub fn intake(&self, problem: &str) -> Intake<'_> {
        let (registry, scratch) = (self.judge.builder().registry(), self.judge.store().dir());
        Intake::new(vec![problem.to_owned()], registry, scratch.to_owned())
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
