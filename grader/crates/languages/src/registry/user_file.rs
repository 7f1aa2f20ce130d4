//! Finds, checks and merges the user's own language table.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use salto_model::ByteSize;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::template::{COMPILE_PLACEHOLDERS, RUN_PLACEHOLDERS, TemplateError};
use super::{BUILT_IN, Language, Registry, ToolSpec};
use crate::path::stays_inside;

const LARGEST_FILE: ByteSize = ByteSize::mib(1);

/// A mistake in a user's language table.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum TableError {
    #[error(transparent)]
    Unreadable(#[from] std::io::Error),
    #[error(transparent)]
    Yaml(#[from] Box<serde_saphyr::Error>),
    #[error(transparent)]
    Value(#[from] serde_json::Error),
    #[error(transparent)]
    Pattern(#[from] regex::Error),
    #[error(transparent)]
    Command(#[from] TemplateError),
    #[error("it is too large: over {LARGEST_FILE}")]
    TooLarge,
    #[error("unknown key `{0}`: entries belong under `languages:` or `tools:`")]
    UnknownSection(String),
    #[error("{0} must hold `key: value` lines")]
    NotAMap(String),
    #[error("`fast_path` works only with the built-in commands of Python 3 and Java")]
    NoFastPath,
    #[error("it needs a `run` command")]
    NoRun,
    #[error("it needs `extensions`, such as `[rb]`")]
    NoExtensions,
    #[error("the file name `{0}` leads out of the program's folder")]
    EscapingFile(String),
    #[error("{0}: {1}")]
    Within(String, Box<TableError>),
}

fn within<E: Into<TableError>>(place: impl Into<String>) -> impl FnOnce(E) -> TableError {
    |cause| TableError::Within(place.into(), Box::new(cause.into()))
}

/// Where a user's own language table is looked for: `SALTO_LANGUAGES`, or else
/// `salto/languages.yaml` in their configuration folder.
pub fn user_languages_file() -> Option<PathBuf> {
    let usual = || {
        Some(
            etcetera::choose_base_strategy()
                .ok()?
                .config_dir()
                .join("salto/languages.yaml"),
        )
    };
    named_file().or_else(usual)
}

fn named_file() -> Option<PathBuf> {
    std::env::var_os("SALTO_LANGUAGES")
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

/// A file that the user named must exist; the usual one need not.
pub(super) fn in_use() -> Option<PathBuf> {
    named_file().or_else(|| user_languages_file().filter(|path| path.exists()))
}

/// The built-in table, with each key of the file at `path` replacing the same key of the same entry.
pub(super) fn read(path: &Path) -> Result<Registry, TableError> {
    if std::fs::metadata(path)?.len() > LARGEST_FILE.0 {
        return Err(TableError::TooLarge);
    }
    let text = salto_files::to_text(&std::fs::read(path)?);
    let own: Value = serde_saphyr::from_str(&text).map_err(Box::new)?;
    let mut merged: Value = serde_json::from_str(BUILT_IN)?;
    let mut users_languages = Vec::new();
    for (section, entries) in into_map(own, "the file")? {
        if merged.get(&section).is_none() {
            return Err(TableError::UnknownSection(section));
        }
        for (id, keys) in into_map(entries, &section)? {
            let place = format!("{section}.{id}");
            let entry = &mut merged[&section][&id];
            let mut all = into_map(entry.take(), &place)?;
            let keys = into_map(keys, &place)?;
            drop_what_depends_on(&keys, &mut all);
            if keys.get("fast_path") == Some(&Value::Bool(true)) && !all.contains_key("fast_path") {
                return Err(within(place)(TableError::NoFastPath));
            }
            all.extend(keys);
            all.retain(|_, value| !value.is_null());
            *entry = Value::Object(all);
            if section == "tools" {
                check_tool(entry).map_err(within(place))?;
            } else {
                check_language(entry).map_err(within(place))?;
                users_languages.push(id);
            }
        }
    }
    let mut registry = Registry::deserialize(merged)?;
    for (id, language) in &mut registry.languages {
        language.is_users = users_languages.contains(id);
    }
    Ok(registry)
}

/// Takes out of a `built_in` entry what was written for commands that the user's `keys` replace.
fn drop_what_depends_on(keys: &Map<String, Value>, built_in: &mut Map<String, Value>) {
    if ["compile", "run", "files", "env"]
        .iter()
        .any(|key| keys.contains_key(*key))
    {
        built_in.remove("fast_path");
    }
    if keys.contains_key("run") && built_in.contains_key("replaced_whole") {
        for key in [
            "compile",
            "options",
            "retries",
            "prepare",
            "files",
            "env",
            "sample",
            "missing_dependency",
        ] {
            built_in.remove(key);
        }
    }
}

fn into_map(value: Value, place: &str) -> Result<Map<String, Value>, TableError> {
    match value {
        Value::Object(map) => Ok(map),
        Value::Null => Ok(Map::new()),
        _ => Err(TableError::NotAMap(place.to_owned())),
    }
}

/// Reads an entry key by key first, so that an error can name its key.
fn parse_entry<T: DeserializeOwned>(entry: &Value) -> Result<T, TableError> {
    for (key, value) in entry.as_object().into_iter().flatten() {
        T::deserialize(serde_json::json!({ key: value })).map_err(within(format!("`{key}`")))?;
    }
    Ok(T::deserialize(entry)?)
}

fn check_tool(entry: &Value) -> Result<(), TableError> {
    if let Some(pattern) = parse_entry::<ToolSpec>(entry)?.home {
        pattern.compiled()?;
    }
    Ok(())
}

fn check_language(entry: &Value) -> Result<(), TableError> {
    let language: Language = parse_entry(entry)?;
    let run = language.run.as_ref().ok_or(TableError::NoRun)?;
    if language.extensions.is_empty() {
        return Err(TableError::NoExtensions);
    }
    run.check(RUN_PLACEHOLDERS).map_err(within("`run`"))?;
    let prepare = language.prepare.as_ref();
    for command in language
        .compile
        .iter()
        .chain(prepare.map(|prepare| &prepare.command))
    {
        command
            .check(COMPILE_PLACEHOLDERS)
            .map_err(within("`compile`"))?;
    }
    let files = [&language.files, &language.sample]
        .into_iter()
        .chain(prepare.map(|prepare| &prepare.files));
    if let Some(name) = files
        .flat_map(|files| files.keys())
        .find(|name| !stays_inside(Path::new(name)))
    {
        return Err(TableError::EscapingFile(name.clone()));
    }
    let patterns = (language
        .retries
        .iter()
        .flat_map(|retry| [&retry.when, &retry.unless]))
    .chain(prepare.map(|prepare| &prepare.unless))
    .chain([
        &language.entry_pattern,
        &language.recognised_by,
        &language.missing_dependency,
    ]);
    for pattern in patterns.flatten() {
        pattern.compiled()?;
    }
    Ok(())
}
