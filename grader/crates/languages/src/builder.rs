//! The way in: from a program to its language, its key and its build.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use salto_model::{BuildNote, Program, Source, SourceFile, Suite};
use salto_sandbox::Sandbox;

use crate::Syntax;
use crate::compile::{self, Runner};
use crate::detect::Kind;
use crate::draft::{Draft, Given, Repairs};
use crate::executable::Launch;
use crate::file::{File, Origin};
use crate::inputs::{Inputs, refusal};
use crate::registry::{Language, Registry};
use crate::store::{self, Product, Store};
use crate::toolchain::{Finder, Stamp, Tool};
use crate::{Error, Executable, script};

/// How programs are built.
#[derive(Clone, Debug)]
pub struct Options {
    /// Builds go in `builds/KEY/` below it, and that folder's time is renewed on each use.
    pub cache_dir: PathBuf,
    /// Make no repairs to submissions.
    pub strict: bool,
    /// Extends the language table, instead of [`user_languages_file`](crate::user_languages_file).
    pub languages_file: Option<PathBuf>,
}

/// What a program is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// It solves the problem, so it gets the package's included files, and repairs.
    Submission,
    /// A checker, generator or validator. Its code is never edited.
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
}

/// What came of building a program.
#[derive(Clone, Debug)]
pub struct Build {
    /// As [`Builder::language`] gives it.
    pub language: String,
    /// The repairs that were made. The program's own notes are not among them.
    pub notes: Vec<BuildNote>,
    /// What the compiler said, capped.
    pub log: String,
    /// `None` is a compile error.
    pub executable: Option<Executable>,
}

/// Whether this machine can build a language.
#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The language's code: `cpp`.
    pub id: String,
    /// Its name: `C++`.
    pub name: String,
    /// The version of its compiler or interpreter, or what is missing and how to get it.
    pub version: Result<String, String>,
}

/// The tools that a build uses, by the names that its commands call them.
pub(crate) type Tools = BTreeMap<String, Arc<Tool>>;

/// Builds programs, or finds them built.
pub struct Builder {
    strict: bool,
    table: Registry,
    store: Store,
    finder: Finder,
}

impl Builder {
    /// Reads the language table. No toolchain is looked for until it is needed.
    pub fn new(options: Options) -> Result<Self, Error> {
        Ok(Self {
            strict: options.strict,
            table: Registry::load(options.languages_file.as_deref())?,
            store: Store::open(&options.cache_dir)?,
            finder: Finder::default(),
        })
    }

    /// The languages that it knows.
    pub fn registry(&self) -> &Registry {
        &self.table
    }

    /// The program's ICPC language code, or `executable` or `builtin`. Needs no toolchain.
    pub fn language(&self, request: &Request) -> Result<String, Error> {
        let Source::Files(files) = &request.program.source else {
            return Ok("builtin".into());
        };
        let files = File::read_all(&request.program.name, files, Origin::Program)?;
        Ok(
            Kind::of(&self.table, request.program, request.role, &files)?
                .id()
                .to_owned(),
        )
    }

    /// A hash of all that can change the build or its runs. Compiles nothing.
    pub fn key(&self, request: &Request) -> Result<blake3::Hash, Error> {
        match &request.program.source {
            Source::Builtin(name) => Ok(store::hash(&(name, Stamp::of(&own_binary()?)))),
            Source::Files(files) => Ok(self.inputs(request, files)?.key(request)),
        }
    }

    /// Builds the program, unless that has been done. Any number of threads and processes may.
    pub fn build(&self, sandbox: &mut Sandbox, request: &Request) -> Result<Build, Error> {
        let inputs = match &request.program.source {
            Source::Builtin(name) => return builtin(name),
            Source::Files(files) => self.inputs(request, files)?,
        };
        let (key, language) = (inputs.key(request), inputs.kind.id().to_owned());
        let record = match self.store.load(&key) {
            Some(record) => record,
            None => {
                let _lock = self.store.lock(&key);
                match self.store.load(&key) {
                    Some(record) => record,
                    None => {
                        let product = self.make(sandbox, request, inputs)?;
                        if !product.doubtful {
                            self.store.save(&key, &product.record, &product.files)?;
                        }
                        product.record
                    }
                }
            }
        };
        let executable = record
            .launch
            .map(|launch| Executable::new(launch, Some(&self.store.files(&key))))
            .transpose()?;
        Ok(Build {
            language,
            notes: record.notes.into_iter().map(BuildNote::Text).collect(),
            log: record.log,
            executable,
        })
    }

    /// Whether the build with this key is stored. One that failed in doubt is not.
    pub fn has(&self, key: &blake3::Hash) -> bool {
        self.store.load(key).is_some()
    }

    /// A hash of the table's entry for `language`, if that can run it. Needs no toolchain.
    pub fn recipe(&self, language: &str) -> Option<blake3::Hash> {
        let entry = self.table.iter().find(|own| own.id == language)?;
        entry.run.is_some().then(|| store::hash(entry))
    }

    /// Every language that the table can run, and whether its tools are here.
    pub fn toolchains(&self) -> Vec<Toolchain> {
        let describe = |language: &Language| {
            let tools = self.tools_of(language);
            let first = |tools: Tools| {
                language
                    .tools()
                    .first()
                    .map(|name| tools[*name].version.clone())
                    .unwrap_or_default()
            };
            Toolchain {
                id: language.id.clone(),
                name: language.name.clone(),
                version: tools.map(first),
            }
        };
        std::thread::scope(|scope| {
            let usable = self.table.iter().filter(|language| language.run.is_some());
            let threads: Vec<_> = usable
                .map(|language| scope.spawn(|| describe(language)))
                .collect();
            threads
                .into_iter()
                .filter_map(|thread| thread.join().ok())
                .collect()
        })
    }

    fn tools_of(&self, language: &Language) -> Result<Tools, String> {
        if language.run.is_none() {
            let file = crate::user_languages_file().unwrap_or_else(|| "a language file".into());
            return Err(format!(
                "salto has no commands for it: give `{}` a `run` command in {}",
                language.id,
                file.display()
            ));
        }
        language
            .tools()
            .into_iter()
            .map(|name| {
                Ok((
                    name.to_owned(),
                    self.finder.find(&self.table, &self.store, name)?,
                ))
            })
            .collect()
    }

    fn inputs(&self, request: &Request, files: &[SourceFile]) -> Result<Inputs<'_>, Error> {
        let Request {
            program,
            role,
            suite,
        } = *request;
        let files = File::read_all(&program.name, files, Origin::Program)?;
        let kind = Kind::of(&self.table, program, role, &files)?;
        let mut inputs = Inputs {
            kind,
            files,
            included: Vec::new(),
            wrapper: None,
            tools: Tools::new(),
            repairs: Repairs::Packaging,
            given: Given::default(),
            refusal: None,
        };
        if role == Role::Submission {
            inputs.repairs = if self.strict {
                Repairs::None
            } else {
                Repairs::All
            };
            inputs.given = Given::by(suite);
            inputs.refusal = refusal(suite, kind, &inputs.files);
        }
        if inputs.refusal.is_some() {
            return Ok(inputs);
        }
        let missing = |language: &str, reason| Error::MissingToolchain {
            program: program.name.clone(),
            language: language.to_owned(),
            reason,
        };
        let find = |name: &str| self.finder.find_for_script(&self.table, &self.store, name);
        if let Kind::Source(language) = kind {
            inputs.tools = self
                .tools_of(language)
                .map_err(|reason| missing(&language.name, reason))?;
            let codes = program
                .language
                .iter()
                .chain([&language.id])
                .chain(&language.aliases)
                .map(String::as_str)
                .chain(["default"]);
            let mut codes = codes.filter(|_| role == Role::Submission);
            inputs.wrapper = codes
                .clone()
                .find_map(|code| suite.wrappers.get(code))
                .cloned();
            if let Some(included) = codes.find_map(|code| suite.includes.get(code)) {
                inputs.included = File::read_all(&suite.name, included, Origin::Package)?;
            }
        }
        if !matches!(kind, Kind::Source(language) if language.syntax != Syntax::Shell) {
            let tools = script::tools(&self.table, kind, &inputs.files, find)
                .map_err(|(name, reason)| missing(&name, reason))?;
            inputs.tools.extend(tools);
        }
        Ok(inputs)
    }

    fn make(
        &self,
        sandbox: &mut Sandbox,
        request: &Request,
        inputs: Inputs,
    ) -> Result<Product, Error> {
        if let Some(refusal) = inputs.refusal {
            return Ok(Product::refused(refusal));
        }
        let runner = Runner::new(sandbox, &self.store, &inputs.tools, &request.suite.limits);
        match inputs.kind {
            Kind::Executable(index) => Ok(script::executable(
                inputs.files,
                index,
                &inputs.tools,
                inputs.repairs,
            )),
            Kind::BuildScript => script::build(runner, inputs.files),
            Kind::Source(language) => {
                let draft = Draft::new(
                    language,
                    inputs.files,
                    inputs.repairs,
                    &inputs.given,
                    request.program.entry_point.as_deref(),
                );
                compile::build(runner, draft, inputs.included, inputs.wrapper.as_ref())
            }
        }
    }
}

fn own_binary() -> Result<PathBuf, Error> {
    std::env::current_exe().map_err(Error::store("salto's own binary"))
}

fn builtin(name: &str) -> Result<Build, Error> {
    let binary = own_binary()?;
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
    Ok(Build {
        language: "builtin".into(),
        notes: Vec::new(),
        log: String::new(),
        executable: Some(Executable::new(launch, None)?),
    })
}
