//! The one list of languages: the built-in table, extended by the user's file.

mod language;
mod pattern;
pub(crate) mod template;
mod user_file;

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

pub use language::Language;
pub(crate) use language::{Prepare, Retry, ToolSpec};
pub(crate) use pattern::Pattern;
pub use user_file::{TableError, user_languages_file};

use crate::{Error, path};

/// `languages.yaml` as JSON, which is read many times faster.
const BUILT_IN: &str = include_str!(concat!(env!("OUT_DIR"), "/languages.json"));

/// Every known language, and how to find the tools that their commands start.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Registry {
    pub(crate) tools: BTreeMap<String, ToolSpec>,
    languages: BTreeMap<String, Language>,
}

impl Registry {
    /// The built-in languages alone.
    pub fn built_in() -> Self {
        let registry: Self = serde_json::from_str(BUILT_IN).expect("the built-in table is valid");
        registry.completed()
    }

    /// The built-in languages, extended by `file` or else by [`user_languages_file`] if that exists.
    pub fn load(file: Option<&Path>) -> Result<Self, Error> {
        let Some(path) = file.map(Path::to_owned).or_else(user_file::in_use) else {
            return Ok(Self::built_in());
        };
        match user_file::read(&path) {
            Ok(registry) => Ok(registry.completed()),
            Err(cause) => Err(Error::LanguageFile { path, cause }),
        }
    }

    fn completed(mut self) -> Self {
        for (id, language) in &mut self.languages {
            language.id.clone_from(id);
            if language.name.is_empty() {
                language.name.clone_from(id);
            }
            for extension in language.extensions.iter_mut().chain(&mut language.headers) {
                *extension = extension.trim_start_matches(['*', '.']).to_owned();
            }
        }
        self
    }

    /// Every language, in the order of their codes.
    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.languages.values()
    }

    /// The language with this code, alias, name, interpreter or extension, in any case.
    pub fn by_code(&self, code: &str) -> Option<&Language> {
        let is_code = |own: &String| own.eq_ignore_ascii_case(code);
        (self.languages.get(code))
            .or_else(|| self.find(|language| is_code(&language.id)))
            .or_else(|| self.find(|language| language.aliases.iter().any(is_code)))
            .or_else(|| {
                self.find(|language| {
                    is_code(&language.name) || language.interpreters.iter().any(is_code)
                })
            })
            .or_else(|| self.by_extension(code))
    }

    /// The code that `typo` may be a misspelling of.
    pub fn closest_code(&self, typo: &str) -> Option<&str> {
        let typo = Some(typo.to_lowercase()).filter(|typo| typo.len() < 32)?;
        // Of equally close codes the last is taken, which is the newer version.
        let codes = self.languages.keys().rev();
        let distances = codes.map(|code| (strsim::damerau_levenshtein(&typo, code), code.as_str()));
        let close = distances.filter(|(distance, code)| *distance <= code.len() / 3);
        close
            .min_by_key(|(distance, _)| *distance)
            .map(|(_, code)| code)
    }

    /// The language of a source file with this name or path.
    pub fn of_file(&self, name: &str) -> Option<&Language> {
        self.by_extension(path::extension(name))
    }

    /// Whether a file with this name or path is a header in some language.
    pub fn is_header(&self, name: &str) -> bool {
        self.of_header(name).is_some()
    }

    /// A header that C and C++ share counts as C++, which can read both.
    pub(crate) fn of_header(&self, name: &str) -> Option<&Language> {
        (self.languages.get("cpp").filter(|cpp| cpp.has_header(name)))
            .or_else(|| self.find(|language| language.has_header(name)))
    }

    /// Case matters only where it decides, as between `.c` and `.C`.
    pub(crate) fn by_extension(&self, extension: &str) -> Option<&Language> {
        self.find(|language| language.extensions.iter().any(|own| own == extension))
            .or_else(|| self.find(|language| language.has_extension(extension)))
    }

    pub(crate) fn by_interpreter(&self, name: &str) -> Option<&Language> {
        self.find(|language| language.interpreters.iter().any(|own| own == name))
    }

    /// The user's entries come first, so that they can take an extension over.
    fn find(&self, wanted: impl Fn(&Language) -> bool) -> Option<&Language> {
        self.iter()
            .filter(|language| wanted(language))
            .min_by_key(|language| !language.is_users)
    }
}
