//! What can be wrong with a spec, and with an input.

use std::fmt;

/// A line of a spec.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The text that it is in.
    pub part: Part,
    /// Counted from 1 within that text.
    pub line: usize,
    /// The line, or the one constraint on it that is meant.
    pub text: String,
}

/// One of the texts that a spec is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The layout.
    Input,
    /// A text of constraints, by its position: 0 for the problem's, 1 for a group's.
    Constraints(usize),
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let part = match self.part {
            Part::Input => "`input`",
            Part::Constraints(0) => "`constraints`",
            Part::Constraints(_) => "the group's `constraints`",
        };
        let text = excerpt(self.text.as_bytes(), 80);
        write!(f, "line {} of {part} ({text})", self.line)
    }
}

/// A mistake in a spec.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{at}: {cause}")]
pub struct SpecError {
    /// Where it is.
    pub at: Source,
    /// What it is.
    pub cause: Cause,
}

/// Why a spec is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Cause {
    #[error("expected {expected}, found {found}")]
    Syntax {
        expected: &'static str,
        found: String,
    },
    #[error("no value named `{name}` has been read{}", did_you_mean(.suggestion))]
    UnknownName {
        name: String,
        suggestion: Option<String>,
    },
    #[error("there is no function `{name}`{}", did_you_mean(.suggestion))]
    UnknownFunction {
        name: String,
        suggestion: Option<String>,
    },
    #[error("`{name}` is already read on line {line}; give this one another name")]
    NameTaken { name: String, line: usize },
    #[error("{0}")]
    Misuse(&'static str),
    #[error("it is written like this: {0}")]
    Usage(&'static str),
    #[error("`{name}` never holds the character {character:?}")]
    NotInAlphabet { name: String, character: char },
    #[error("a spec may have at most {most} {what}")]
    TooLarge { what: &'static str, most: usize },
    #[error("`{name}` has no {side} bound; add a constraint such as `1 <= {name} <= 100`")]
    Unbounded { name: String, side: &'static str },
    #[error("no input can meet this together with the constraints before it")]
    Impossible,
    #[error(
        "no input was found that meets this together with the constraints before it. If there is one, \
         move this rule to a validator"
    )]
    NoInputFound,
}

impl Cause {
    pub(crate) fn at(self, source: &Source) -> SpecError {
        SpecError {
            at: source.clone(),
            cause: self,
        }
    }
}

fn did_you_mean(suggestion: &Option<String>) -> String {
    suggestion
        .as_ref()
        .map_or_else(String::new, |name| format!("; did you mean `{name}`?"))
}

/// The one of `known` that `name` is most likely a typo of.
pub(crate) fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let distance = |other: &str| strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase());
    known
        .into_iter()
        .min_by_key(|other| distance(other))
        .filter(|other| distance(other) <= name.len().div_ceil(3))
        .map(str::to_owned)
}

/// Why an input is illegal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct Violation {
    /// The line of the input, from 1.
    pub line: usize,
    /// What is wrong there.
    pub fault: Fault,
}

/// What is wrong on a line of an input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Fault {
    #[error("expected {expected}, found {found}")]
    Layout { expected: String, found: String },
    #[error("{facts}, which breaks `{constraint}`")]
    Constraint { facts: String, constraint: String },
}

/// At most `most` characters of `text`, with control characters escaped.
pub(crate) fn excerpt(text: &[u8], most: usize) -> String {
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * most + 4)]);
    let mut shown = String::new();
    for character in start.chars().take(most) {
        match character {
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    if start.chars().nth(most).is_some() {
        shown.push('…');
    }
    shown
}
