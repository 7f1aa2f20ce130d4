//! Finds the real compiler or interpreter behind a name on `PATH`.

mod libraries;
mod locate;
mod paths;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use blake3::Hash;
pub(crate) use paths::{is_own_binary, is_system_program, stamp_of};
use salto_files::Store;
use serde::{Deserialize, Serialize};

use crate::executable::Launch;
use crate::registry::ToolSpec;
use crate::registry::template::Values;
use crate::{Language, Registry, Role, path};

/// An installed compiler or interpreter.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Tool {
    pub path: PathBuf,
    pub version: String,
    /// What the sandbox must show for it to work.
    pub reads: Vec<PathBuf>,
    /// The arguments with which it printed its version, if it did.
    version_arguments: Option<Vec<String>>,
    /// Globs for the folders into which its libraries are installed.
    libraries: Vec<String>,
    /// Folders outside its installation that the user's table lets it read.
    stated_reads: Vec<PathBuf>,
    /// Of its file. It changes when the tool is replaced.
    stamp: Option<Hash>,
}

/// The tools that a build uses, by the names that its commands call them.
pub(crate) type Tools = BTreeMap<String, Arc<Tool>>;

/// Why a tool cannot be used, and how to get it.
#[derive(Clone, Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum ToolError {
    #[error("`{}` is not on PATH", .0.join("` or `"))]
    NotOnPath(Vec<String>),
    #[error("{name} is not installed; install it with `{command}`")]
    NotInstalled { name: String, command: String },
    #[error("there is no {}", .0.display())]
    Absent(PathBuf),
    #[error("{} does not work ({message})", path.display())]
    Fails { path: PathBuf, message: String },
    #[error("{} does not work (it does not say where it is installed)", .0.display())]
    NotLocated(PathBuf),
    #[error("{cause}: {advice}")]
    WithAdvice {
        cause: Box<ToolError>,
        advice: String,
    },
    #[error("salto has no commands for it: give `{0}` a `run` command in {file}", file = users_file())]
    NoCommands(String),
    #[error("a submission may name only a known interpreter, or one in the system's folders: to allow `{0}`, list it under `tools:` in {file}", file = users_file())]
    UnknownInterpreter(String),
}

fn users_file() -> String {
    crate::user_languages_file().map_or("a language file".into(), |path| path.display().to_string())
}

type Found = Result<Arc<Tool>, ToolError>;

/// Looks for each tool once.
pub(crate) struct Finder {
    pub registry: Registry,
    store: Arc<Store>,
    found: Mutex<HashMap<String, Arc<OnceLock<Found>>>>,
    libraries: libraries::Scanner,
}

impl Finder {
    pub fn new(registry: Registry, store: Arc<Store>) -> Self {
        Self {
            registry,
            store,
            found: Mutex::default(),
            libraries: libraries::Scanner::default(),
        }
    }

    pub fn tools_of(&self, language: &Language) -> Result<Tools, ToolError> {
        if !language.can_run() {
            return Err(ToolError::NoCommands(language.id.clone()));
        }
        language
            .tools()
            .into_iter()
            .map(|name| Ok((name.to_owned(), self.find(name)?)))
            .collect()
    }

    /// A hash that changes when a library or a header is installed for one of `tools`.
    pub fn libraries(&self, tools: &Tools) -> Hash {
        self.libraries.hash(tools)
    }

    fn spec(&self, name: &str) -> ToolSpec {
        let mut spec = self.registry.tools.get(name).cloned().unwrap_or_default();
        if spec.names.is_empty() {
            spec.names.push(name.to_owned());
        } else {
            spec.beside = None;
        }
        spec
    }

    /// The tool that a command of the table calls `name`.
    fn find(&self, name: &str) -> Found {
        let spec = self.spec(name);
        let Some(sibling) = &spec.beside else {
            return self.locate(name, &spec);
        };
        let sibling = self.locate(sibling, &self.spec(sibling))?;
        let path = sibling.path.with_file_name(name);
        let stamp = stamp_of(&path).ok_or_else(|| ToolError::Absent(path.clone()))?;
        Ok(Arc::new(Tool {
            path,
            stamp: Some(stamp),
            version_arguments: None,
            ..Tool::clone(&sibling)
        }))
    }

    /// The interpreter that a `#!` line names. Unless it is a system program, it is looked for by
    /// its name on `PATH`. A script chooses that name, so the interpreter is not started here
    /// unless it is a version of one of the table's tools.
    pub fn find_interpreter(&self, named: &str, role: Role) -> Found {
        let name = path::name(named);
        let wanted = if is_system_program(named) {
            named
        } else {
            name
        };
        let tools = &self.registry.tools;
        let is_used = |language: &Language| language.tools().contains(&wanted);
        if tools.contains_key(wanted) || self.registry.iter().any(is_used) {
            return self.find(wanted);
        }
        let family = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        let by_name = tools
            .iter()
            .find(|(own, spec)| *own == name || spec.names.iter().any(|other| other == name));
        if let Some((_, spec)) = by_name.or_else(|| {
            tools
                .iter()
                .rfind(|(own, _)| own.trim_end_matches(['2', '3']) == family)
        }) {
            return self.locate(
                wanted,
                &ToolSpec {
                    names: vec![wanted.to_owned()],
                    ..spec.clone()
                },
            );
        }
        let found: Vec<PathBuf> = paths::on_path(wanted).collect();
        let is_allowed = |path: &&PathBuf| {
            role == Role::Tool
                || self.registry.by_interpreter(name).is_some()
                || paths::is_always_readable(&paths::real_path(path))
        };
        match found.iter().find(is_allowed) {
            Some(path) => Ok(Arc::new(locate::without_starting(path))),
            None if found.is_empty() => Err(ToolError::NotOnPath(vec![name.to_owned()])),
            None => Err(ToolError::UnknownInterpreter(name.to_owned())),
        }
    }

    fn locate(&self, name: &str, spec: &ToolSpec) -> Found {
        let cell = self
            .found
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(name.to_owned())
            .or_default()
            .clone();
        cell.get_or_init(|| locate::locate(&self.store, spec).map(Arc::new))
            .clone()
    }
}

impl Tool {
    /// A run that makes it print its version, if it did so outside the sandbox.
    pub fn version_command(&self) -> Option<Launch> {
        let argv = [
            vec![self.path.to_string_lossy().into_owned()],
            self.version_arguments.clone()?,
        ]
        .concat();
        Some(Launch {
            argv,
            reads: self.reads.clone(),
            ..Launch::default()
        })
    }
}

/// The values of `{tool:NAME}`.
pub(crate) fn placeholders(tools: &Tools) -> Values {
    tools
        .iter()
        .map(|(name, tool)| {
            (
                format!("tool:{name}"),
                vec![tool.path.to_string_lossy().into_owned()],
            )
        })
        .collect()
}

/// A `PATH` on which a script finds `tools`.
pub(crate) fn search_path(tools: &Tools) -> (String, String) {
    let folders = tools
        .values()
        .filter_map(|tool| tool.path.parent()?.to_str());
    let own = folders.filter(|folder| {
        !paths::SYSTEM_PATH
            .split(':')
            .any(|system| system == *folder)
    });
    (
        "PATH".into(),
        own.chain([paths::SYSTEM_PATH])
            .collect::<Vec<_>>()
            .join(":"),
    )
}

/// What the sandbox must show for `tools` to work.
pub(crate) fn readable<'a>(tools: impl Iterator<Item = &'a Arc<Tool>>) -> Vec<PathBuf> {
    paths::outermost(tools.flat_map(|tool| tool.reads.iter().cloned()))
}
