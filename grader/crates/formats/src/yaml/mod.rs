//! YAML as a tree whose nodes know their file and line.
//!
//! Scalars keep their text, since `007` and `1.0` are arguments and test data here, not numbers.

mod read;
mod write;

use std::fmt::Display;
use std::path::Path;
use std::rc::Rc;

use salto_model::suggest;

use crate::error::{Error, Result};
pub(crate) use write::scalar;

/// A value, and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    file: Rc<Path>,
    line: usize,
    value: Rc<Value>,
}

#[derive(Debug)]
pub(crate) enum Value {
    Null,
    Scalar { text: String, quoted: bool },
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    pub fn value(&self) -> &Value {
        &self.value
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
        Error::invalid(&self.file, format!("line {}: {cause}", self.line))
    }

    /// A warning about this value.
    pub fn remark(&self, text: impl Display) -> String {
        self.error(text).to_string()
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

    fn parsed<T: std::str::FromStr>(&self) -> Option<T> {
        self.text().ok()?.trim().parse().ok()
    }

    pub fn number(&self) -> Result<f64> {
        let number = self.parsed().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.expected("a number"))
    }

    /// A limit or a factor. The bound keeps every product of two within a `Duration`.
    pub fn positive(&self) -> Result<f64> {
        let number = self.parsed().filter(|number| (1e-6..=1e7).contains(number));
        number.ok_or_else(|| self.expected("a number above 0 and at most 10000000, with no unit"))
    }

    pub fn whole<T: std::str::FromStr>(&self) -> Result<T> {
        self.parsed().ok_or_else(|| self.expected("a whole number"))
    }

    pub fn flag(&self) -> Result<bool> {
        match self
            .text()
            .unwrap_or_default()
            .to_ascii_lowercase()
            .as_str()
        {
            "true" | "yes" | "on" | "1" => Ok(true),
            "false" | "no" | "off" | "0" => Ok(false),
            _ => Err(self.expected("true or false")),
        }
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

    /// An error for each key that is not among `known`.
    pub fn unknown_keys(&self, known: &[&str]) -> Result<Vec<Error>> {
        let unknown = self
            .entries()?
            .iter()
            .filter(|(key, _)| !known.contains(&key.as_str()));
        let name = |(key, value): &(String, Self)| {
            value.error(format!(
                "unknown key `{}`; {}",
                key.escape_debug(),
                suggest(key, known)
            ))
        };
        Ok(unknown.map(name).collect())
    }

    pub fn refuse_unknown_keys(&self, known: &[&str]) -> Result<()> {
        self.unknown_keys(known)?
            .into_iter()
            .next()
            .map_or(Ok(()), Err)
    }
}
