//! Parses YAML into any type, and words the parser's errors for the author of the file.

use std::fmt;
use std::path::Path;
use std::rc::Rc;

use salto_model::suggest;
use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{DefaultMessageFormatter, MessageFormatter, NonFiniteFloatPolicy, Spanned};

use super::{Node, Value};
use crate::error::{Error, Result};

const MAX_DEPTH: usize = 64;
/// With every alias written out.
const MAX_VALUES: usize = 1_000_000;

/// The value in the YAML `text` of `file`. An empty file gives the default.
pub(crate) fn parse<T: DeserializeOwned + Default>(text: &str, file: &Path) -> Result<T> {
    let options = serde_saphyr::options! {
        with_snippet: false,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_nodes: MAX_VALUES,
            max_events: 2 * MAX_VALUES,
            enforce_alias_anchor_ratio: false,
        },
    };
    let value = serde_saphyr::from_str_with_options::<Option<T>>(text, options);
    value.map(Option::unwrap_or_default).map_err(|error| {
        let mut cause = describe(error.original_error());
        if let Some(index) = text.lines().position(|line| line.contains('\u{a0}')) {
            cause += &format!(
                "; line {} has a no-break space, which may need to be a plain one",
                index + 1
            );
        }
        Error::Invalid {
            path: file.into(),
            line: error.location().map(|place| place.line() as usize),
            cause,
        }
    })
}

fn describe(error: &serde_saphyr::Error) -> String {
    use serde_saphyr::Error::*;
    let message = DefaultMessageFormatter.format_message(error);
    match error {
        SerdeUnknownField {
            field, expected, ..
        } => format!(
            "unknown key `{}`; {}",
            field.escape_debug(),
            suggest(field, expected)
        ),
        SerdeUnknownVariant {
            variant, expected, ..
        } => format!(
            "unknown value `{}`; {}",
            variant.escape_debug(),
            suggest(variant, expected)
        ),
        SerdeMissingField { field, .. } => format!("`{field}` is missing"),
        DuplicateMappingKey { key, .. } => {
            format!("the key `{}` is given twice", key.as_deref().unwrap_or(""))
        }
        MultipleDocuments { .. } => "a second YAML document; keep one".into(),
        Unexpected { expected, .. } => match *expected {
            "mapping start" => "expected `key: value` lines".into(),
            "sequence start" => "expected a list".into(),
            _ => "expected a single value".into(),
        },
        RecursiveReferencesRequireWeakTypes { .. } => {
            "an alias refers to a value that holds it".into()
        }
        Budget {
            breach: BudgetBreach::Depth { .. },
            ..
        } => format!("nested more than {MAX_DEPTH} deep"),
        Budget { .. } | AliasReplayLimitExceeded { .. } => {
            format!("too large: over {MAX_VALUES} values, with its aliases written out")
        }
        ExternalMessage { .. } => format!("not valid YAML: {message}"),
        _ => message.into_owned(),
    }
}

impl Node {
    pub fn parse(text: &str, file: &Path) -> Result<Self> {
        let file = file.into();
        Ok(
            match parse::<Option<Spanned<Raw>>>(text, &file as &Rc<Path>)? {
                Some(raw) => Self::from_raw(raw, text, &file),
                None => Self {
                    file,
                    line: 1,
                    value: Value::Null.into(),
                },
            },
        )
    }

    fn from_raw(raw: Spanned<Raw>, source: &str, file: &Rc<Path>) -> Self {
        let span = raw.defined.span();
        let start = span.byte_offset().unwrap_or(0) as usize;
        let end = start + span.byte_len().unwrap_or(0) as usize;
        let written = source.get(start..end).unwrap_or_default();
        let node = |raw| Self::from_raw(raw, source, file);
        let entry = |(key, value): (Spanned<Option<String>>, _)| {
            // A block starts on the line after its key, which is the line that a reader looks for.
            let line = key.referenced.line() as usize;
            (
                key.value.unwrap_or_default(),
                Self {
                    line,
                    ..node(value)
                },
            )
        };
        let value = match raw.value {
            Raw::Null => Value::Null,
            Raw::Text(text) => Value::Scalar {
                quoted: text != written,
                text,
            },
            Raw::NumberOrFlag => Value::Scalar {
                text: written.into(),
                quoted: false,
            },
            Raw::List(items) => Value::List(items.into_iter().map(node).collect()),
            Raw::Map(entries) => Value::Map(entries.into_iter().map(entry).collect()),
        };
        Self {
            file: file.clone(),
            line: raw.referenced.line() as usize,
            value: value.into(),
        }
    }
}

/// Any value, as the parser hands it over.
enum Raw {
    Null,
    Text(String),
    /// Its text is taken from the source, so that `007` and `1.0` keep their spelling.
    NumberOrFlag,
    List(Vec<Spanned<Raw>>),
    Map(Vec<(Spanned<Option<String>>, Spanned<Raw>)>),
}

impl<'de> Deserialize<'de> for Raw {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RawVisitor)
    }
}

struct RawVisitor;

macro_rules! visit_as_number_or_flag {
    ($($method:ident($kind:ty)),*) => {
        $(fn $method<E>(self, _: $kind) -> Result<Raw, E> { Ok(Raw::NumberOrFlag) })*
    };
}

impl<'de> Visitor<'de> for RawVisitor {
    type Value = Raw;

    visit_as_number_or_flag!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64)
    );

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Raw, E> {
        Ok(Raw::Null)
    }

    fn visit_str<E>(self, text: &str) -> Result<Raw, E> {
        Ok(Raw::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Raw, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Raw::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Raw, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Raw::Map)
    }
}
