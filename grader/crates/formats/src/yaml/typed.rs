//! Reads YAML into a struct, and words serde's errors for the author of the file.

use std::path::Path;

use salto_model::{Content, suggest};
use serde::de::DeserializeOwned;
use serde_saphyr::{DefaultMessageFormatter, MessageFormatter};

use super::Node;
use crate::error::{At, Error, Result};

/// The value in a YAML file of any encoding, under the limits of `salto.yaml`.
pub fn read<T: DeserializeOwned + Default>(file: &Path) -> Result<T> {
    file.metadata().at(file)?;
    parse(
        &crate::package::text_of(&Content::File(file.into()), file)?,
        file,
    )
}

/// The value in the YAML `text` of `file`. An empty file gives the default.
pub fn parse<T: DeserializeOwned + Default>(text: &str, file: &Path) -> Result<T> {
    deserialize(text, &Node::parse(text, file)?)
}

/// The value in `text`, which has been read as `document`. That must come first: it checks the
/// size, and a syntax error can make any key look wrong here.
pub(crate) fn deserialize<T: DeserializeOwned + Default>(text: &str, document: &Node) -> Result<T> {
    if document.is_null() {
        return Ok(T::default());
    }
    let options = serde_saphyr::options! {
        with_snippet: false,
        budget: None,
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| Error::Invalid {
        path: document.file().into(),
        line: error.location().map(|place| place.line() as usize),
        cause: describe(error.original_error()) + &super::read::no_break_space_hint(text),
    })
}

fn describe(error: &serde_saphyr::Error) -> String {
    use serde_saphyr::Error::*;
    let unknown = |what, word: &str, known| {
        format!(
            "unknown {what} `{}`; {}",
            word.escape_debug(),
            suggest(word, known)
        )
    };
    match error {
        SerdeUnknownField {
            field, expected, ..
        } => unknown("key", field, expected),
        SerdeUnknownVariant {
            variant, expected, ..
        } => unknown("value", variant, expected),
        SerdeMissingField { field, .. } => format!("`{field}` is missing"),
        Unexpected { expected, .. } => match *expected {
            "mapping start" => "expected `key: value` lines".into(),
            "sequence start" => "expected a list".into(),
            _ => "expected a single value".into(),
        },
        NullIntoString { .. } => "a value is missing".into(),
        _ => DefaultMessageFormatter.format_message(error).into_owned(),
    }
}
