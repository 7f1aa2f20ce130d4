//! Builds a submission together with a teacher's unit tests.
//!
//! The tests run under their real framework. A *driver* from `drivers/` starts that, and reports
//! each test as it begins and ends; the judge's `protocol.rs` describes how. What depends on the
//! teacher's files alone is built once, and kept in the store.

mod blame;
mod files;
mod installed;
mod java;
mod list;
mod native;
mod rust;
mod scripts;

use blake3::Hash;
use salto_model::{BuildCommand, BuildNote, Case, Framework, Suite, UnitTests};
use serde::Serialize;

pub(crate) use self::files::is_set_aside;
pub use self::files::{framework_of, is_framework_file, is_test_file};
pub(crate) use self::installed::installed;
pub use self::list::read_test_list;
use crate::compile::{Attempt, OUT, Runner, Step, capped};
use crate::custom_build::CustomBuild;
use crate::executable::Launch;
use crate::file::{File, Origin};
use crate::inputs::Inputs;
use crate::refusal::Refusal;
use crate::stored::{self, Product, Record};
use crate::working_copy::{Repairs, WorkingCopy};
use crate::{Error, Language, Request, Role, data_files, repair, toolchain};

pub(crate) const PYTHON_DRIVER: &str = include_str!("drivers/driver.py");
/// The environment variable that tells a driver the names of the submission's source files.
pub(crate) const SOURCES: &str = "SALTO_SOURCES";

/// The unit tests that `request` is built with. A suite that also has cases with inputs needs a
/// program that runs by itself, so the judge asks for a second build, without those cases.
pub(crate) fn of<'a>(request: &Request<'a>) -> Option<&'a UnitTests> {
    let is_wanted =
        request.role == Role::Submission && !request.suite.cases.iter().any(Case::has_input);
    request
        .suite
        .build
        .unit_tests
        .as_ref()
        .filter(|_| is_wanted)
}

/// [`UnitTests`], read into memory.
#[derive(Serialize)]
pub(crate) struct TestBuild {
    framework: Framework,
    /// The tests, and the files of the problem's `build`.
    files: Vec<File>,
    starters: Vec<File>,
    solution_paths: Vec<String>,
    /// Changes when a Java library is installed.
    system_jars: Option<Hash>,
}

impl TestBuild {
    /// Also makes `custom` name the command that runs the tests, or none.
    pub fn new(suite: &Suite, tests: &UnitTests, custom: &mut CustomBuild) -> Result<Self, Error> {
        let mut files = read_teachers(&suite.name, tests)?;
        let others = custom
            .files
            .iter()
            .filter(|other| files.iter().all(|file| file.path != other.path));
        files.extend(others.cloned().collect::<Vec<_>>());
        custom.command = match &tests.framework {
            Framework::Command { command, .. } => {
                let first = custom
                    .command
                    .iter()
                    .map(|build| format!("({}\n) || exit\n", build.command));
                custom.files.clone_from(&files);
                Some(BuildCommand {
                    command: first.chain([command.clone()]).collect(),
                    program: Vec::new(),
                })
            }
            _ => None,
        };
        Ok(Self {
            framework: tests.framework.clone(),
            files,
            starters: File::read_all(&suite.name, &tests.starters, Origin::Program)?,
            solution_paths: tests.solution_paths.clone(),
            system_jars: toolchain::stamp_of(installed::JARS.as_ref())
                .filter(|_| tests.framework == Framework::Junit),
        })
    }

    /// The teacher's files that hold tests.
    fn test_files(&self) -> impl Iterator<Item = &File> {
        self.files
            .iter()
            .filter(|file| files::holds_tests(&self.framework, file))
    }
}

/// The teacher's files, with their code in UTF-8.
fn read_teachers(problem: &str, tests: &UnitTests) -> Result<Vec<File>, Error> {
    let mut files = File::read_all(problem, &tests.files, Origin::Package)?;
    for file in &mut files {
        let declares_encoding =
            file.extension() == "py" && regex!(r"\A(?:.*\n)?#.*coding[:=]").is_match(&text(file));
        if files::is_code(&file.path) && !declares_encoding {
            file.set_bytes(salto_files::to_text(file.bytes()).into_bytes());
        }
    }
    Ok(files)
}

fn text(file: &File) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(file.bytes())
}

/// One submission on its way to a build with the tests.
struct TestedCopy<'a> {
    runner: Runner<'a>,
    inputs: &'a Inputs<'a>,
    tests: &'a TestBuild,
    language: &'a Language,
    /// The submission's files.
    own: Vec<File>,
    notes: Vec<BuildNote>,
}

pub(crate) fn build(
    mut runner: Runner,
    inputs: &Inputs,
    tests: &TestBuild,
) -> Result<Product, Error> {
    let (own, mut notes) = files::without_tests(&inputs.files, tests);
    let language = inputs
        .kind
        .language()
        .filter(|_| inputs.custom.command.is_none());
    let Some(language) = language else {
        let mut product = scripts::command(inputs, tests, &own);
        product.record.notes = notes;
        return Ok(product);
    };
    let mut copy = WorkingCopy::new(language, own, inputs.repairs, &inputs.case_extras, None);
    // A program with no files at all is how the judge asks for the tests alone, to list them.
    if copy.own().is_empty() && !inputs.files.is_empty() {
        return Ok(Refusal::NoSource(language.name.clone()).into());
    }
    if inputs.repairs != Repairs::None {
        repair::convert_encodings(&mut copy);
    }
    notes.append(&mut copy.notes);
    let mut copy = TestedCopy {
        runner: runner.reborrow(),
        inputs,
        tests,
        language,
        own: copy.files,
        notes,
    };
    let mut product = match tests.framework {
        Framework::Unittest | Framework::Pytest => scripts::python(&mut copy)?,
        Framework::Node => scripts::node(&mut copy)?,
        Framework::Junit => java::build(&mut copy)?,
        Framework::Cargo => rust::build(&mut copy)?,
        _ => native::build(&mut copy)?,
    };
    product.record.notes = copy.notes;
    if let Some(launch) = &mut product.record.launch {
        inputs.custom.link(launch, &mut product.files);
    }
    Ok(product)
}

impl TestedCopy<'_> {
    /// The path of one of the language's tools.
    fn tool(&self, name: &str) -> String {
        let found = self.inputs.tools.get(name);
        found.map_or_else(
            || name.to_owned(),
            |tool| tool.path.to_string_lossy().into_owned(),
        )
    }

    /// Runs a compiler, and keeps what it leaves in [`OUT`].
    fn run(&mut self, argv: Vec<String>, files: &[File]) -> Result<Attempt, Error> {
        self.runner.run(Step {
            argv,
            files,
            keep: OUT,
            also_readable: None,
        })
    }

    fn key(&self, step: &str, parts: &impl Serialize) -> Hash {
        stored::key(step, &(parts, self.runner.tools, self.runner.libraries))
    }

    /// What a step left under `key`, if it has succeeded before.
    fn recall(&self, key: Hash) -> Option<Attempt> {
        let (record, folder) = stored::load(self.runner.store, key)?;
        let read = |path: &String| {
            let mut file = File::generated(path, std::fs::read(folder.join(path)).ok()?);
            file.executable = file.can_be_executed();
            Some(file)
        };
        let files = record
            .launch?
            .data
            .iter()
            .map(read)
            .collect::<Option<_>>()?;
        Some(Attempt {
            log: record.log,
            files,
            ..Attempt::success()
        })
    }

    fn remember(&self, key: Hash, log: &str, files: &[File]) -> Result<(), Error> {
        let data = files.iter().map(|file| file.path.clone()).collect();
        let record = Record {
            log: log.to_owned(),
            launch: Some(Launch {
                data,
                ..Launch::default()
            }),
            ..Record::default()
        };
        stored::save(self.runner.store, key, &record, files).map(drop)
    }

    /// Does a step that other submissions may share, unless that has been done. Others wait for it.
    fn once(
        &mut self,
        key: Hash,
        step: impl FnOnce(&mut Self) -> Result<Attempt, Error>,
    ) -> Result<Attempt, Error> {
        if let Some(done) = self.recall(key) {
            return Ok(done);
        }
        let _lock = self.runner.store.lock_step(key);
        if let Some(done) = self.recall(key) {
            return Ok(done);
        }
        let attempt = step(self)?;
        if attempt.succeeded {
            self.remember(key, &attempt.log, &attempt.files)?;
        }
        Ok(attempt)
    }

    /// The build that `argv` starts. Its runs find all data files in their working folder, and the
    /// code too if that is interpreted.
    fn product(&mut self, argv: Vec<String>, mut files: Vec<File>, log: &str) -> Product {
        let is_interpreted = matches!(
            self.tests.framework,
            Framework::Unittest | Framework::Pytest | Framework::Node
        );
        let is_code = |file: &&File| self.language.owns(&file.path);
        let is_data = |file: &&File| !is_code(file) && !file.is_elf() && file.extension() != "jar";
        let (mut data, note) = data_files::within_limits(self.own.iter().filter(is_data).collect());
        let all = || self.own.iter().chain(&self.tests.files);
        let given = self
            .tests
            .files
            .iter()
            .filter(is_data)
            .chain(all().filter(is_code).filter(|_| is_interpreted));
        data.extend(given.map(|file| file.path.clone()));
        files.extend(all().filter(|file| data.contains(&file.path)).cloned());
        data.retain(|path| !self.inputs.case_extras.files.contains(path));
        let sources: Vec<_> = self.own.iter().filter(is_code).map(File::name).collect();
        let own_env = [
            toolchain::search_path(&self.inputs.tools),
            (SOURCES.into(), sources.join(":")),
        ];
        let launch = Launch {
            argv,
            env: own_env
                .into_iter()
                .chain(self.language.env.clone())
                .collect(),
            reads: toolchain::readable(self.inputs.tools.values()),
            data,
            out_of_memory: self.language.out_of_memory.clone(),
            ..Launch::default()
        };
        self.notes.extend(note);
        Product {
            record: Record {
                log: capped(log),
                launch: Some(launch),
                ..Record::default()
            },
            files,
            is_provisional: false,
        }
    }
}

/// `files`, moved into `folder`.
fn within(folder: &str, files: &[File]) -> Vec<File> {
    let moved = |file: &File| {
        let mut file = file.clone();
        file.path = format!("{folder}/{}", file.path);
        file
    };
    files.iter().map(moved).collect()
}

/// A command line from texts, each of which is one word.
fn words<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(String::from).into()
}
