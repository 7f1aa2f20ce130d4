//! `--layout`: a pattern for a download's names that the user states.

use std::str::FromStr;

use regex::Regex;

use super::{Claim, Context, Platform};

pub(super) static PLATFORM: Platform = Platform {
    description: "a download in the stated layout",
    refine,
    ..Platform::DEFAULT
};

/// Each field of a layout, and what it matches.
const FIELDS: [(&str, &str); 5] = [
    ("id", "[^/]+?"),
    ("name", "[^/]+?"),
    (
        "attempt",
        "[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[-T_ ][0-9]{2}(?:[-:._][0-9]{2}){1,2})?|[0-9]+",
    ),
    ("problem", "[^/]+?"),
    ("file", ".+"),
];

/// A pattern such as `{id}_{attempt}_{file}`, in which `*` stands for any text within one name.
#[derive(Clone, Debug)]
pub struct Layout(pub(super) Regex);

/// Why a text is no layout.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum LayoutError {
    #[error(
        "{{{0}}} is no field; the fields are {{id}}, {{name}}, {{attempt}}, {{problem}} and {{file}}"
    )]
    UnknownField(String),
    #[error("a {{ is not closed")]
    Unclosed,
    #[error("it needs {{id}} or {{name}}, as in '{{id}}_{{attempt}}_{{file}}'")]
    NoStudent,
    #[error("each field may stand once, with some text between it and the next")]
    Ambiguous,
}

impl FromStr for Layout {
    type Err = LayoutError;

    fn from_str(text: &str) -> Result<Self, LayoutError> {
        let literal = |text: &str| regex::escape(text).replace(r"\*", "[^/]*?");
        let mut parts = text.trim_matches('/').split('{');
        let mut pattern = literal(parts.next().unwrap_or_default());
        for part in parts {
            let (field, after) = part.split_once('}').ok_or(LayoutError::Unclosed)?;
            let known = FIELDS.iter().find(|(name, _)| *name == field);
            let (_, matches) = known.ok_or_else(|| LayoutError::UnknownField(field.to_owned()))?;
            pattern += &format!("(?<{field}>{matches}){}", literal(after));
        }
        if !text.contains("{id}") && !text.contains("{name}") {
            return Err(LayoutError::NoStudent);
        }
        // Without `{file}`, the layout names a folder, or a file with or without its extension.
        let rest = match text.contains("{file}") {
            true => "",
            false => r"(?:/(?<file>.*)|(?:\.tar)?\.[^/.]+)?",
        };
        let pattern = Regex::new(&format!("(?s)^{pattern}{rest}$")).ok();
        pattern
            .filter(|_| !text.contains("}{"))
            .map(Self)
            .ok_or(LayoutError::Ambiguous)
    }
}

fn refine(claims: &mut Vec<Claim>, context: &mut Context) {
    for claim in claims {
        claim
            .file
            .get_or_insert_with(|| context.items[claim.item].name().to_owned());
    }
}
