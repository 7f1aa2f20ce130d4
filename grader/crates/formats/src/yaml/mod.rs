//! Reading and writing YAML.
//!
//! A file with a fixed shape, such as `salto.yaml`, is [`parse`]d into a struct. Those of other
//! tools have free-form keys, inherit key by key, and may hold keys that deserve only a warning;
//! they are read as a [`Node`], whose scalars keep their spelling.

mod literal;
mod read;
pub(crate) mod scalars;
mod typed;
mod write;

use std::fmt::Display;
use std::path::Path;
use std::rc::Rc;

use salto_model::{Warning, WarningKind, suggest};

use crate::error::{Error, Result};
use crate::package::Place;
pub(crate) use literal::literal;
pub(crate) use typed::deserialize;
pub use typed::{parse, read};
pub(crate) use write::{list, scalar};

/// A value, and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    file: Rc<Path>,
    line: usize,
    value: Rc<Value>,
    notation: Notation,
}

/// How a value was written, which matters where it stands for a literal.
#[derive(Clone, Debug, Default)]
struct Notation {
    /// It is the value of a key in quotes.
    has_quoted_key: bool,
    /// Nothing at all was written, not even `null`.
    is_omitted: bool,
    /// Its tag, without the `!`.
    tag: Option<Rc<str>>,
}

#[derive(Debug)]
pub(crate) enum Value {
    Null,
    Scalar { text: String, quoted: bool },
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    /// The value of an empty file.
    pub fn null(file: &Path) -> Self {
        Self {
            file: file.into(),
            line: 1,
            value: Rc::new(Value::Null),
            notation: Notation::default(),
        }
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn tag(&self) -> Option<&str> {
        self.notation.tag.as_deref()
    }

    pub fn has_quoted_key(&self) -> bool {
        self.notation.has_quoted_key
    }

    pub fn is_null(&self) -> bool {
        matches!(*self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(*self.value, Value::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(*self.value, Value::List(_))
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::at_line(&self.file, self.line, cause)
    }

    pub fn unsupported(&self, feature: impl Into<String>) -> Error {
        Error::Unsupported {
            path: self.file.to_path_buf(),
            feature: feature.into(),
        }
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = match self.value() {
            Value::Null => "nothing".into(),
            Value::Scalar { text, .. } => format!("`{:.60}`", text.escape_debug().to_string()),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "a map".into(),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    pub fn text(&self) -> Result<&str> {
        match self.value() {
            Value::Scalar { text, .. } => Ok(text),
            _ => Err(self.expected("text")),
        }
    }

    /// What `parse` makes of this scalar.
    pub fn read<T, E: Display>(&self, parse: impl Fn(&str) -> Result<T, E>) -> Result<T> {
        let text = self.text()?;
        parse(text.trim()).map_err(|cause| self.error(scalars::refusal(text, cause)))
    }

    pub fn number(&self) -> Result<f64> {
        self.read(scalars::number)
    }

    pub fn text_of(&self, key: &str) -> Result<Option<&str>> {
        self.get(key).map(Self::text).transpose()
    }

    /// What `parse` makes of the value of `key`, if there is one.
    pub fn read_of<T, E: Display>(
        &self,
        key: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        self.get(key).map(|node| node.read(parse)).transpose()
    }

    pub fn flag_of(&self, key: &str) -> Result<Option<bool>> {
        self.read_of(key, scalars::flag)
    }

    pub fn items_of(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    pub fn words_of(&self, key: &str) -> Result<Vec<String>> {
        self.get(key).map_or(Ok(Vec::new()), Self::words)
    }

    /// The words of `key`, which must all be `known`.
    pub fn choices_of(&self, key: &str, known: &[&str]) -> Result<Vec<String>> {
        choices(self.get(key), known)
    }

    /// The items of a list. Any other value is a list of itself.
    pub fn items(&self) -> &[Self] {
        match self.value() {
            Value::Null => &[],
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The items of a list, or the words of a text.
    pub fn words(&self) -> Result<Vec<String>> {
        match self.value() {
            Value::Scalar { text, .. } => Ok(text.split_whitespace().map(Into::into).collect()),
            _ => self
                .items()
                .iter()
                .map(|item| Ok(item.text()?.into()))
                .collect(),
        }
    }

    pub fn entries(&self) -> Result<&[(String, Self)]> {
        match self.value() {
            Value::Null => Ok(&[]),
            Value::Map(entries) => Ok(entries),
            _ => Err(self.expected("`key: value` lines")),
        }
    }

    /// The value of `key`, if this is a map and gives it one.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Value::Map(entries) = self.value() else {
            return None;
        };
        let (_, value) = entries.iter().find(|(name, _)| name == key)?;
        Some(value).filter(|value| !value.is_null())
    }

    /// A warning for each key that is not among `known`.
    pub fn unknown_keys(&self, known: &[&str]) -> Result<Vec<Warning>> {
        let entries = self.entries()?.iter();
        let unknown = entries.filter(|(key, _)| !known.contains(&key.as_str()));
        let warning = |(key, value): &(String, Self)| {
            value.warning(WarningKind::UnknownKey {
                key: key.clone(),
                suggestion: suggest(key, known),
            })
        };
        Ok(unknown.map(warning).collect())
    }

    pub fn refuse_unknown_keys(&self, known: &[&str]) -> Result<()> {
        match self.unknown_keys(known)?.first() {
            Some(unknown) => Err(Error::Invalid {
                path: self.file.to_path_buf(),
                line: unknown.line,
                cause: unknown.kind.to_string(),
            }),
            None => Ok(()),
        }
    }
}

impl Place for &Node {
    fn warning(self, kind: WarningKind) -> Warning {
        Warning {
            line: Some(self.line),
            ..Warning::new(&*self.file, kind)
        }
    }
}

/// The words of `node`, which must all be `known`.
pub(crate) fn choices(node: Option<&Node>, known: &[&str]) -> Result<Vec<String>> {
    let Some(node) = node else {
        return Ok(Vec::new());
    };
    let words = node.words()?;
    match words.iter().find(|word| !known.contains(&word.as_str())) {
        Some(word) => Err(node.error(format!("unknown value `{word}`; {}", suggest(word, known)))),
        None => Ok(words),
    }
}
