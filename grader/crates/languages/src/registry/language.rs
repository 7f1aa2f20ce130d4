//! The entries of the language table. docs/languages.md describes each key for users.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Pattern;
use super::template::{Template, Values};
use crate::{Syntax, path};

/// How to recognise, build and run one language.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// Its ICPC code: `cpp`.
    #[serde(skip_deserializing)]
    pub id: String,
    /// Its name for people: `C++`.
    pub name: String,
    /// The extensions of its sources, without the dot, the usual one first.
    pub extensions: Vec<String>,
    /// The extensions of its headers.
    pub headers: Vec<String>,
    /// Its grammar and repairs.
    #[serde(rename = "dialect")]
    pub syntax: Syntax,
    /// Whether the user's file has an entry for it.
    #[serde(skip)]
    pub(super) is_users: bool,
    /// Other ICPC codes that mean this language.
    pub(crate) aliases: Vec<String>,
    /// The names in a `#!` line that mean this language.
    pub(crate) interpreters: Vec<String>,
    /// Whether files with its extensions often lie beside a program in another language.
    incidental: bool,
    /// The usual names of the file to start, the best first.
    pub(crate) entry: Vec<String>,
    /// For a language without a grammar: the text of a file in which a program can start.
    pub(crate) entry_pattern: Option<Pattern>,
    /// The text of its files, where another language has the same extension.
    pub(crate) recognised_by: Option<Pattern>,
    /// Whether a user's `run` replaces all its commands, and not only that one.
    replaced_whole: bool,
    /// Whether a runtime that stays started may stand in for its commands.
    pub(crate) fast_path: bool,
    pub(crate) compile: Option<Template>,
    /// From each list, the first option that this machine's compiler takes, if any.
    pub(crate) options: Vec<Vec<String>>,
    /// Further lists of options, for a submission that is built with repairs.
    pub(crate) repair_options: Vec<Vec<String>>,
    pub(crate) retries: Vec<Retry>,
    /// A compiler's message that something is not installed. Such an error is never stored.
    pub(crate) missing_dependency: Option<Pattern>,
    pub(crate) prepare: Option<Prepare>,
    /// Options that link `.salto/stack.c`, for where the system's limit on stacks cannot be raised.
    pub(crate) own_stack: Vec<String>,
    pub(crate) run: Option<Template>,
    /// Files that are put beside the sources.
    pub(crate) files: BTreeMap<String, String>,
    pub(crate) env: BTreeMap<String, String>,
    /// Words on standard error which say that a failed run had no memory left.
    pub(crate) out_of_memory: Vec<String>,
    /// A program that must compile and run. If it does not, the fault is the machine's.
    pub(crate) sample: BTreeMap<String, String>,
}

/// Other options to try after a compile error.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Retry {
    /// Added to `{options}`, replacing those that are the same up to their `=`. `!OPTION` only removes.
    pub options: Template,
    /// The log must match this.
    pub when: Option<Pattern>,
    /// The log's first error must not match this.
    pub unless: Option<Pattern>,
    /// The note to leave, if this counts as a repair.
    pub repair: Option<String>,
}

impl Retry {
    /// Whether it is worth trying after a failure with this log.
    pub fn applies_to(&self, log: &str) -> bool {
        let first_error = log
            .lines()
            .find(|line| line.contains("error"))
            .unwrap_or(log);
        self.when.as_ref().is_none_or(|when| when.is_match(log))
            && self
                .unless
                .as_ref()
                .is_none_or(|unless| !unless.is_match(first_error))
    }
}

/// Work that is done once per toolchain to make later compilations faster, such as precompiling a header.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Prepare {
    /// It is used only for sources that begin by including this header.
    #[serde(rename = "for")]
    pub header: Option<String>,
    /// It is not used for code that matches this.
    pub unless: Option<Pattern>,
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    pub command: Template,
    /// What `{prepared}` becomes in `compile`. Here `{prepared}` is the folder of results.
    #[serde(rename = "use")]
    arguments: Template,
    /// Whether it is done at the first use, since a plain compilation would cost as much.
    #[serde(default)]
    pub at_once: bool,
}

impl Prepare {
    /// The value of `{prepared}`, once the results lie in `folder`.
    pub fn arguments_for(&self, folder: &Path) -> Vec<String> {
        let folder = folder.to_string_lossy().into_owned();
        (self.arguments).expand(&Values::from([("prepared".into(), vec![folder])]))
    }
}

/// How to find a compiler or interpreter.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ToolSpec {
    /// Names on `PATH` or absolute paths, the best first. By default the tool's own name.
    pub names: Vec<String>,
    /// The tool in whose folder it lies, so that both come from one installation.
    pub beside: Option<String>,
    /// Arguments that make it print its real path, then the folders it is installed in.
    pub locate: Option<Template>,
    /// Finds the folder of its installation in what `locate` prints, if that is not a list of paths.
    pub home: Option<Pattern>,
    /// Arguments that make it print its version.
    pub version: Option<Template>,
    /// What it needs to read: absolute paths, or ones within its installation.
    pub reads: Option<Vec<PathBuf>>,
    /// Globs for the folders into which libraries are installed: absolute, or within its installation.
    pub libraries: Option<Vec<String>>,
    /// How to get it.
    pub install: Option<String>,
}

impl Language {
    /// Whether the table says how to run it. The others are known by name only.
    pub fn can_run(&self) -> bool {
        self.run.is_some()
    }

    /// Whether it compiles to a binary, which starts without an interpreter or a virtual machine.
    pub fn is_native(&self) -> bool {
        self.compile.is_some()
            && self
                .run
                .as_ref()
                .is_some_and(|run| run.tools().next().is_none())
    }

    /// Whether a file with this name or path is one of its sources or headers.
    pub fn owns(&self, name: &str) -> bool {
        let extension = path::extension(name);
        self.has_extension(extension) || self.borrows_extension(extension) || self.has_header(name)
    }

    pub(crate) fn has_extension(&self, extension: &str) -> bool {
        self.extensions
            .iter()
            .any(|own| own.eq_ignore_ascii_case(extension))
    }

    /// C++ programs may have C files, and Python 2 programs are usually named like Python 3's.
    pub(crate) fn borrows_extension(&self, extension: &str) -> bool {
        matches!(
            (self.syntax, extension),
            (Syntax::Cpp, "c") | (Syntax::Python, "py")
        )
    }

    pub(crate) fn has_header(&self, name: &str) -> bool {
        self.headers
            .iter()
            .any(|own| own.eq_ignore_ascii_case(path::extension(name)))
    }

    /// Whether it is one of the usual names of the file to start, or is called `main`.
    pub(crate) fn is_entry_name(&self, name: &str) -> bool {
        self.entry
            .iter()
            .any(|own| own.eq_ignore_ascii_case(path::name(name)))
            || path::stem(name).eq_ignore_ascii_case("main")
    }

    /// A user who gives such a language commands means its files as programs. Shell scripts
    /// accompany other programs all the same.
    pub(crate) fn is_incidental(&self) -> bool {
        self.incidental && (!self.is_users || self.syntax == Syntax::Shell)
    }

    /// The tools that its commands start, the compiler first and a shell last.
    pub(crate) fn tools(&self) -> Vec<&str> {
        let prepare = self.prepare.iter().map(|prepare| &prepare.command);
        let mut tools = Vec::new();
        for tool in self
            .compile
            .iter()
            .chain(&self.run)
            .chain(prepare)
            .flat_map(Template::tools)
        {
            if !tools.contains(&tool) {
                tools.push(tool);
            }
        }
        tools.sort_by_key(|tool| *tool == "sh");
        tools
    }
}
