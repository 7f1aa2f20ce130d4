//! The crate's main interface: from a program to its language, its key and its build.

use std::path::PathBuf;
use std::sync::Arc;

use blake3::Hash;
use salto_files::Store;
use salto_model::{BuildNote, Program, Source, Suite};
use salto_sandbox::{Command, Sandbox, Server};
use serde::{Deserialize, Serialize};

use crate::compile::{self, Runner};
use crate::detect::ProgramKind;
use crate::executable::Launch;
use crate::inputs::{Inputs, read_program};
use crate::refusal::Refusal;
use crate::stored::{self, Product, Record};
use crate::toolchain::{Finder, Tools, stamp_of};
use crate::working_copy::Repairs;
use crate::{
    Error, Executable, Language, Registry, Sources, ToolError, custom_build, python_versions,
    resident, script, unit_tests,
};

/// How programs are built.
#[derive(Clone, Debug)]
pub struct Options {
    /// Extends the language table, instead of [`user_languages_file`](crate::user_languages_file).
    pub languages_file: Option<PathBuf>,
    /// A hash of what the sandbox lets a compiler read and do. It is part of every key.
    pub sandbox_key: Hash,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            languages_file: None,
            sandbox_key: Hash::from_bytes([0; 32]),
        }
    }
}

/// What a program is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// It solves the problem, so it gets the package's included files.
    Submission,
    /// A checker, generator or validator. Its encoding and file names are repaired, and never its code.
    Tool,
}

/// A program to build.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The program.
    pub program: &'a Program,
    /// What it is for.
    pub role: Role,
    /// Its problem, for included files, limits and allowed languages.
    pub suite: &'a Suite,
    /// Whether to repair a submission. Without this it is built as under `--strict`.
    pub repair: bool,
}

/// How a repaired build differs from the build of the program as it was handed in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub enum Difference {
    /// The sources, the options, the data files and the command are the same.
    #[default]
    None,
    /// They differ, but the notes are the same: unset variables are zero, line ends were
    /// converted, or the author's own test input was left out.
    Silent,
    /// The notes name a repair.
    Noted,
}

/// What came of building a program.
#[derive(Clone, Debug)]
pub struct Build {
    /// The code of the language that it was built in, or `executable` or `builtin`.
    pub language: String,
    /// What was changed or chosen. The program's own notes are not among them.
    pub notes: Vec<BuildNote>,
    /// How it differs from the build without repairs. That one was not compiled to find out.
    pub difference: Difference,
    /// What the compiler said, capped.
    pub log: String,
    /// `None` is a compile error.
    pub executable: Option<Executable>,
}

/// Whether this machine has a language's tools.
#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The language's code: `cpp`.
    pub id: String,
    /// Its name: `C++`.
    pub name: String,
    /// The version of its compiler or interpreter, or what is missing and how to get it.
    pub version: Result<String, ToolError>,
}

/// Builds programs, or finds them built. Any number of threads and processes may do so at once.
pub struct Builder {
    finder: Finder,
    store: Arc<Store>,
    options: Options,
}

impl Builder {
    /// Reads the language table. No toolchain is looked for until it is needed.
    pub fn new(store: Arc<Store>, options: Options) -> Result<Self, Error> {
        let registry = Registry::load(options.languages_file.as_deref())?;
        Ok(Self {
            finder: Finder::new(registry, store.clone()),
            store,
            options,
        })
    }

    /// The languages that it knows.
    pub fn registry(&self) -> &Registry {
        &self.finder.registry
    }

    /// The program's ICPC language code, or `executable` or `builtin`. Needs no toolchain.
    pub fn language(&self, request: &Request) -> Result<String, Error> {
        match request.program.source {
            Source::Builtin(_) => Ok("builtin".into()),
            Source::Files(_) => Ok(read_program(self.registry(), request)?.0.id().to_owned()),
        }
    }

    /// A hash of all that can change the build or its runs. Compiles nothing.
    pub fn key(&self, request: &Request) -> Result<Hash, Error> {
        match &request.program.source {
            Source::Builtin(name) => Ok(stored::key(
                "builtin",
                &(name, stamp_of(&std::env::current_exe()?)),
            )),
            Source::Files(_) => Ok(self.key_of(&Inputs::of(&self.finder, request)?)),
        }
    }

    fn key_of(&self, inputs: &Inputs) -> Hash {
        stored::key(
            "build",
            &(
                inputs,
                self.options.sandbox_key,
                salto_sandbox::stack_ceiling(),
            ),
        )
    }

    /// Builds the program, unless that has been done.
    pub fn build(&self, sandbox: &mut Sandbox, request: &Request) -> Result<Build, Error> {
        self.find_or_make(sandbox, request, |_| true)
    }

    /// As [`Self::build`], but a program with a stored compile error is compiled again.
    pub fn retry_build(&self, sandbox: &mut Sandbox, request: &Request) -> Result<Build, Error> {
        self.find_or_make(sandbox, request, |record| record.launch.is_some())
    }

    fn find_or_make(
        &self,
        sandbox: &mut Sandbox,
        request: &Request,
        is_reusable: fn(&Record) -> bool,
    ) -> Result<Build, Error> {
        if let Source::Builtin(name) = &request.program.source {
            return builtin(name);
        }
        let inputs = Inputs::of(&self.finder, request)?;
        let key = self.key_of(&inputs);
        let load = || stored::load(&self.store, key).filter(|(record, _)| is_reusable(record));
        if let Some((record, folder)) = load() {
            return Build::new(record, Some(folder));
        }
        let _lock = self.store.lock(key);
        if let Some((record, folder)) = load() {
            return Build::new(record, Some(folder));
        }
        let product = self.make(sandbox, &inputs)?;
        // A compiled binary shares no runtime with others, unless the compiler brought its own libraries.
        let has_runtime = |language: &&Language| {
            !language.is_native() || inputs.tools.values().any(|tool| !tool.reads.is_empty())
        };
        if let Some(language) = inputs
            .kind
            .language()
            .filter(has_runtime)
            .filter(|_| product.record.launch.is_some() && inputs.custom.command.is_none())
        {
            self.check_runtime(sandbox, language, &inputs.tools)?;
        }
        self.save(key, product)
    }

    fn save(&self, key: Hash, product: Product) -> Result<Build, Error> {
        let folder = (!product.is_provisional)
            .then(|| stored::save(&self.store, key, &product.record, &product.files));
        Build::new(product.record, folder.transpose()?)
    }

    fn make(&self, sandbox: &mut Sandbox, inputs: &Inputs) -> Result<Product, Error> {
        let runner = Runner::new(sandbox, &self.store, inputs);
        let mut product = match (&inputs.refusal, inputs.kind) {
            (Some(refusal), _) => refusal.clone().into(),
            _ if let Some(tests) = &inputs.tests => unit_tests::build(runner, inputs, tests)?,
            _ if let Some(command) = &inputs.custom.command => {
                custom_build::command::build(runner, inputs, command)?
            }
            (None, ProgramKind::Executable(main)) => {
                script::executable(inputs.files.clone(), main, &inputs.tools, inputs.repairs)
            }
            (None, ProgramKind::BuildScript) => script::build(runner, inputs.files.clone())?,
            (None, ProgramKind::Source(language)) => compile::build(runner, language, inputs)?,
        };
        product.record.language = inputs.kind.id().to_owned();
        product.record.notes.extend_from_slice(&inputs.custom.notes);
        if let Some(launch) = &mut product.record.launch {
            launch.stack = inputs.stack;
            let depth = inputs.recursion.map(|depth| depth.to_string());
            (launch.env).extend(depth.map(|depth| ("SALTO_RECURSION_LIMIT".into(), depth)));
            // A server's own frames would move the point at which such a limit is met.
            launch
                .runtime
                .take_if(|_| inputs.stack.is_some() || inputs.recursion.is_some());
        } else if let Some(usual) = inputs.kind.language()
            && inputs.refusal.is_none()
            && let Some(older) = python_versions::older(self.registry(), usual, &inputs.files)
        {
            let why = match &inputs.fallback {
                Some(fallback) if fallback.refusal.is_some() => {
                    "This problem does not take Python 2."
                }
                Some(_) => "It does not compile as Python 2 either.",
                None if inputs.repairs != Repairs::None && self.finder.tools_of(older).is_err() => {
                    "Python 2 is not installed here."
                }
                None => "To run it as Python 2, begin it with `#!/usr/bin/env python2`.",
            };
            product
                .record
                .log
                .insert_str(0, &Refusal::Python2(why).to_string());
        }
        if let Some(fallback) = inputs
            .fallback
            .as_ref()
            .filter(|_| product.record.launch.is_none())
        {
            let mut other = self.make(sandbox, fallback)?;
            product.is_provisional |= other.is_provisional;
            if other.record.launch.is_some() {
                let name = |inputs: &Inputs| {
                    inputs
                        .kind
                        .language()
                        .map(|language| language.name.clone())
                        .unwrap_or_default()
                };
                other.record.notes.push(BuildNote::OtherLanguage {
                    used: name(fallback),
                    usual: name(inputs),
                });
                other.record.difference = Difference::Noted;
                return Ok(other);
            }
        }
        Ok(product)
    }

    /// Fails if the language with this code is installed, but cannot build and run an empty program in `sandbox`.
    pub fn check(&self, sandbox: &mut Sandbox, code: &str) -> Result<(), Error> {
        let language = self.registry().by_code(code);
        match language.and_then(|language| Some((language, self.finder.tools_of(language).ok()?))) {
            Some((language, tools)) => self.check_runtime(sandbox, language, &tools),
            None => Ok(()),
        }
    }

    /// Only a success is remembered. A language without a sample is asked for its version instead.
    fn check_runtime(
        &self,
        sandbox: &mut Sandbox,
        language: &Language,
        tools: &Tools,
    ) -> Result<(), Error> {
        let inputs = Inputs::of_sample(&self.finder, language, tools.clone());
        let (build_key, name) = (self.key_of(&inputs), language.name.clone());
        let key = stored::key("runtime works", &(build_key, sandbox.tier()));
        if stored::load_fact::<()>(&self.store, key).is_some() {
            return Ok(());
        }
        let executables = if language.sample.is_empty() {
            let runtimes = language
                .run
                .iter()
                .flat_map(|run| run.tools())
                .filter_map(|name| tools.get(name));
            runtimes
                .filter_map(|tool| tool.version_command())
                .map(|launch| Executable::new(launch, None))
                .collect::<Result<_, _>>()?
        } else {
            let product = self.make(sandbox, &inputs)?;
            if product.record.launch.is_none() {
                return Err(Error::BrokenCompiler {
                    language: name,
                    log: product.record.log,
                });
            }
            Vec::from_iter(self.save(build_key, product)?.executable)
        };
        for executable in executables {
            if let Some(log) = compile::failure_of(sandbox, &executable)? {
                return Err(Error::BrokenRuntime {
                    language: name,
                    log,
                });
            }
        }
        stored::save_fact(&self.store, key, &());
        Ok(())
    }

    /// The server that can stand in for `command`, which is a run of `executable`. The command may
    /// be changed to suit the server.
    pub fn server(
        &self,
        sandbox: &mut Sandbox,
        executable: &Executable,
        command: &mut Command,
    ) -> Option<Server> {
        executable.server(command, || {
            let java = self.registry().by_code("java")?;
            let inputs = Inputs::of_sample(&self.finder, java, self.finder.tools_of(java).ok()?);
            resident::java_servers(&mut Runner::new(sandbox, &self.store, &inputs))
        })
    }

    /// The source files that are the program's own work.
    pub fn sources(&self, request: &Request) -> Result<Sources, Error> {
        Sources::of(self.registry(), request)
    }

    /// A teacher's shell command, with the tools of the language with this code and those that it names.
    pub fn shell(&self, command: &str, code: &str) -> Result<Executable, Error> {
        Executable::new(script::shell(&self.finder, command, code), None)
    }

    /// Every test framework, and whether it is installed.
    pub fn frameworks(&self, sandbox: &mut Sandbox) -> Vec<Toolchain> {
        unit_tests::installed(&self.finder, sandbox)
    }

    /// Whether the build with this key is stored. A compile error that installing something could cure is not.
    pub fn has(&self, key: &Hash) -> bool {
        stored::load(&self.store, *key).is_some()
    }

    /// A hash of the table's entry for `language`, if that can run it. Needs no toolchain.
    pub fn recipe(&self, language: &str) -> Option<Hash> {
        let entry = self
            .registry()
            .iter()
            .find(|entry| entry.id == language && entry.can_run())?;
        Some(salto_files::store::key("language", entry))
    }

    /// Every language that the table can run, and whether its tools are here.
    pub fn toolchains(&self) -> Vec<Toolchain> {
        let describe = |language: &Language| {
            let version = |tools: Tools| {
                language
                    .tools()
                    .first()
                    .map(|name| tools[*name].version.clone())
                    .unwrap_or_default()
            };
            Toolchain {
                id: language.id.clone(),
                name: language.name.clone(),
                version: self.finder.tools_of(language).map(version),
            }
        };
        std::thread::scope(|scope| {
            let runnable = self.registry().iter().filter(|language| language.can_run());
            let threads: Vec<_> = runnable
                .map(|language| scope.spawn(|| describe(language)))
                .collect();
            threads
                .into_iter()
                .filter_map(|thread| thread.join().ok())
                .collect()
        })
    }
}

impl Build {
    fn new(record: Record, folder: Option<PathBuf>) -> Result<Self, Error> {
        let Record {
            language,
            notes,
            difference,
            log,
            launch,
        } = record;
        let executable = launch
            .map(|launch| Executable::new(launch, folder.as_deref()))
            .transpose()?;
        Ok(Self {
            language,
            notes,
            difference,
            log,
            executable,
        })
    }
}

fn builtin(name: &str) -> Result<Build, Error> {
    let binary = std::env::current_exe()?;
    let launch = Launch {
        argv: vec![
            binary.to_string_lossy().into_owned(),
            "--builtin".into(),
            name.into(),
        ],
        reads: vec![binary],
        out_of_memory: vec!["memory allocation of".into()],
        ..Launch::default()
    };
    Build::new(
        Record {
            language: "builtin".into(),
            launch: Some(launch),
            ..Record::default()
        },
        None,
    )
}
