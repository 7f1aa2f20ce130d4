//! The language table: the built-in entries, with the user's file laid over them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Error;
use crate::dialect::Dialect;
use crate::template::{self, Template};

/// `languages.yaml` as JSON, which is read many times faster.
const BUILT_IN: &str = include_str!(concat!(env!("OUT_DIR"), "/languages.json"));

/// Every language, and what is known about the programs that their commands start.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    pub tools: BTreeMap<String, ToolSpec>,
    pub languages: BTreeMap<String, Language>,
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
    /// Or: a pattern that finds its installation's folder in what `locate` prints.
    pub home: Option<String>,
    /// Arguments that make it print its version.
    pub version: Option<Template>,
    /// What it needs to read: absolute paths, or ones within its installation.
    pub reads: Option<Vec<PathBuf>>,
    pub install: Option<String>,
}

/// How to build and run one language.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    #[serde(skip_deserializing)]
    pub id: String,
    /// Whether the user's file has an entry for it.
    #[serde(skip)]
    customised: bool,
    pub name: String,
    pub extensions: Vec<String>,
    /// Other ICPC codes that mean this language.
    pub aliases: Vec<String>,
    /// The names in a `#!` line that mean this language.
    pub interpreters: Vec<String>,
    pub dialect: Dialect,
    /// The names of the file to start, the best first.
    pub entry: Vec<String>,
    pub compile: Option<Template>,
    /// From each list, the first option that this machine's compiler takes, if any.
    pub options: Vec<Vec<String>>,
    pub retries: Vec<Retry>,
    pub prepare: Option<Prepare>,
    /// Options that link `.salto/stack.c`, for where the system's limit on stacks cannot be raised.
    pub own_stack: Vec<String>,
    pub run: Option<Template>,
    /// Put beside the sources.
    pub files: BTreeMap<String, String>,
    pub env: BTreeMap<String, String>,
    /// Words on standard error which say that a failed run had no memory left.
    pub out_of_memory: Vec<String>,
    /// A program that must compile. If it does not, the fault is the machine's.
    pub sample: BTreeMap<String, String>,
}

/// Another way to compile what failed.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Retry {
    /// Added to `{options}`, replacing those that are the same up to their `=`. `!OPTION` only removes.
    pub options: Template,
    /// A pattern that the log must match.
    pub when: Option<String>,
    /// A pattern that its first error must not match.
    pub unless: Option<String>,
    /// The note to leave, if this counts as a repair.
    pub repair: Option<String>,
}

/// Work that is done once per toolchain, and makes later compilations faster.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Prepare {
    /// It helps only sources that begin by including this header.
    #[serde(rename = "for")]
    pub header: Option<String>,
    /// A pattern for code that it must not be used with.
    pub unless: Option<String>,
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    pub command: Template,
    /// What `{prepared}` becomes in `compile`. Here `{prepared}` is the folder of results.
    #[serde(rename = "use")]
    pub arguments: Template,
}

/// Where a user's own language table is looked for: `SALTO_LANGUAGES`, or else
/// `salto/languages.yaml` in their configuration folder.
pub fn user_languages_file() -> Option<PathBuf> {
    path_from("SALTO_LANGUAGES").or_else(|| {
        let config =
            path_from("XDG_CONFIG_HOME").or_else(|| Some(path_from("HOME")?.join(".config")))?;
        Some(config.join("salto/languages.yaml"))
    })
}

fn path_from(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

impl Table {
    /// The built-in table under `stated`, or else under the user's file if there is one.
    pub fn load(stated: Option<&Path>) -> Result<Self, Error> {
        let file = stated.map(Path::to_owned).or_else(|| {
            user_languages_file()
                .filter(|path| path.exists() || path_from("SALTO_LANGUAGES").is_some())
        });
        let mut table = match file {
            Some(path) => {
                Self::customised(&path).map_err(|reason| Error::LanguageFile { path, reason })?
            }
            None => serde_json::from_str(BUILT_IN).expect("the built-in table is valid"),
        };
        for (id, language) in &mut table.languages {
            language.id.clone_from(id);
            if language.name.is_empty() {
                language.name.clone_from(id);
            }
            for extension in &mut language.extensions {
                *extension = extension.trim_start_matches(['*', '.']).to_owned();
            }
        }
        Ok(table)
    }

    fn customised(path: &Path) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|cause| cause.to_string())?;
        let text = crate::charset::decode(&bytes, None).0;
        let own: Value = serde_saphyr::from_str(&text).map_err(|cause| cause.to_string())?;
        let mut merged: Value =
            serde_json::from_str(BUILT_IN).expect("the built-in table is valid");
        let mut customised = Vec::new();
        for (section, entries) in map_of(own, "the file")? {
            if merged.get(&section).is_none() {
                return Err(format!(
                    "unknown key `{section}`: entries belong under `languages:` or `tools:`"
                ));
            }
            for (id, keys) in map_of(entries, &section)? {
                let place = format!("{section}.{id}");
                let entry = &mut merged[&section][&id];
                let mut all = map_of(entry.take(), &place)?;
                all.extend(map_of(keys, &place)?);
                all.retain(|_, value| !value.is_null());
                *entry = Value::Object(all);
                let checked = if section == "tools" {
                    checked::<ToolSpec>(entry).and_then(|tool| check_pattern(&tool.home))
                } else {
                    customised.push(id);
                    checked::<Language>(entry).and_then(|language| language.check())
                };
                checked.map_err(|reason| format!("{place}: {reason}"))?;
            }
        }
        let mut table = Self::deserialize(merged).map_err(|cause| cause.to_string())?;
        for (id, language) in &mut table.languages {
            language.customised = customised.contains(id);
        }
        Ok(table)
    }

    /// The language with this ICPC code.
    pub fn by_code(&self, code: &str) -> Option<&Language> {
        self.languages
            .get(code)
            .or_else(|| self.find(|language| language.answers_to(code)))
    }

    /// The language of files with this extension. Case matters only where it decides (`.c`, `.C`).
    pub fn by_extension(&self, extension: &str) -> Option<&Language> {
        self.find(|language| language.extensions.iter().any(|own| own == extension))
            .or_else(|| self.find(|language| language.has_extension(extension)))
    }

    pub fn by_interpreter(&self, name: &str) -> Option<&Language> {
        self.find(|language| language.interpreters.iter().any(|own| own == name))
    }

    /// The user's entries come first, so that they can take an extension over.
    fn find(&self, wanted: impl Fn(&Language) -> bool) -> Option<&Language> {
        self.languages
            .values()
            .filter(|language| wanted(language))
            .min_by_key(|language| !language.customised)
    }
}

fn map_of(value: Value, place: &str) -> Result<serde_json::Map<String, Value>, String> {
    match value {
        Value::Object(map) => Ok(map),
        Value::Null => Ok(Default::default()),
        _ => Err(format!("{place} must hold `key: value` lines")),
    }
}

/// Reads an entry key by key first, so that an error can name its key.
fn checked<T: serde::de::DeserializeOwned>(entry: &Value) -> Result<T, String> {
    for (key, value) in entry.as_object().into_iter().flatten() {
        T::deserialize(serde_json::json!({ key: value }))
            .map_err(|cause| format!("`{key}`: {cause}"))?;
    }
    T::deserialize(entry).map_err(|cause| cause.to_string())
}

fn check_pattern(pattern: &Option<String>) -> Result<(), String> {
    pattern.iter().try_for_each(|text| {
        regex::Regex::new(text)
            .map(drop)
            .map_err(|cause| cause.to_string())
    })
}

impl Language {
    pub fn answers_to(&self, code: &str) -> bool {
        self.id == code || self.aliases.iter().any(|alias| alias == code)
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.extensions
            .iter()
            .any(|own| own.eq_ignore_ascii_case(extension))
    }

    /// The tools that its commands start, the compiler first.
    pub fn tools(&self) -> Vec<&str> {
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
        tools
    }

    fn check(&self) -> Result<(), String> {
        let Some(run) = &self.run else {
            return Err("it needs a `run` command".into());
        };
        if self.extensions.is_empty() {
            return Err("it needs `extensions`, such as `[rb]`".into());
        }
        run.check(template::AT_RUN)
            .map_err(|reason| format!("`run`: {reason}"))?;
        for command in self
            .compile
            .iter()
            .chain(self.prepare.iter().map(|prepare| &prepare.command))
        {
            command
                .check(template::AT_COMPILE)
                .map_err(|reason| format!("`compile`: {reason}"))?;
        }
        let prepared = self.prepare.iter().flat_map(|prepare| prepare.files.keys());
        if let Some(name) = self
            .files
            .keys()
            .chain(self.sample.keys())
            .chain(prepared)
            .find(|name| !crate::file::stays_inside(Path::new(name)))
        {
            return Err(format!(
                "the file name `{name}` leads out of the program's folder"
            ));
        }
        self.prepare
            .iter()
            .try_for_each(|prepare| check_pattern(&prepare.unless))?;
        self.retries
            .iter()
            .try_for_each(|retry| check_pattern(&retry.when).and(check_pattern(&retry.unless)))
    }
}
