//! Comparisons and checker conventions in words, as flags and `salto.yaml` spell them.

use std::fmt;
use std::str::FromStr;

use crate::suggest;
use crate::{Comparison, Convention, JutgeKind, Tokens, Tolerance};

const MODES: [&str; 5] = ["tokens", "lines", "exact", "any-order", "prompts"];
const OPTIONS: [&str; 6] = [
    "ignore-case",
    "same-spacing",
    "float",
    "absolute",
    "relative",
    "exact-integers",
];
const USUAL_TOLERANCE: f64 = 1e-6;

/// Why some words name no comparison, tolerance or convention.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ComparisonError {
    #[display("no comparison is named; {}", suggest("", &MODES))]
    Empty,
    #[display("unknown comparison `{_0}`; {}", suggest(_0, &[&MODES[..], &OPTIONS].concat()))]
    UnknownWord(String),
    #[display("choose one of `{_0}` and `{_1}`")]
    TwoModes(String, String),
    #[display("`same-spacing` goes with `tokens` only")]
    SpacingWithoutTokens,
    #[display("`exact` takes no options")]
    OptionsWithExact,
    #[display("`{_0}` is not a tolerance; write a number such as 1e-6")]
    BadTolerance(String),
    #[display("unknown convention `{_0}`; {}", suggest(_0, &CONVENTIONS.map(|(name, _)| name)))]
    UnknownConvention(String),
}

impl std::error::Error for ComparisonError {}

/// A mode (`tokens` unless another is named) and options, split by commas or spaces:
/// `lines`, `float=1e-6`, `any-order,ignore-case`, `relative=1e-9,exact-integers`.
impl FromStr for Comparison {
    type Err = ComparisonError;

    fn from_str(text: &str) -> Result<Self, ComparisonError> {
        let text = text.to_ascii_lowercase().replace('_', "-");
        let (mut mode, mut tokens, mut tolerance) = (None, Tokens::default(), Tolerance::default());
        let mut words = text
            .split([',', ' ', ':', '='])
            .filter(|word| !word.is_empty())
            .peekable();
        if words.peek().is_none() {
            return Err(ComparisonError::Empty);
        }
        while let Some(word) = words.next() {
            match word {
                _ if MODES.contains(&word) => {
                    if let Some(other) = mode.replace(word) {
                        return Err(ComparisonError::TwoModes(other.into(), word.into()));
                    }
                }
                "ignore-case" => tokens.ignore_case = true,
                "same-spacing" => tokens.same_spacing = true,
                "exact-integers" => tolerance.exact_integers = true,
                "float" | "absolute" | "relative" => {
                    let value =
                        words.next_if(|next| !MODES.contains(next) && !OPTIONS.contains(next));
                    let bound = value.map_or(Ok(USUAL_TOLERANCE), parse_tolerance)?;
                    if word != "relative" {
                        tolerance.absolute = Some(bound);
                    }
                    if word != "absolute" {
                        tolerance.relative = Some(bound);
                    }
                }
                _ => return Err(ComparisonError::UnknownWord(word.into())),
            }
        }
        tokens.tolerance = tolerance.absolute.or(tolerance.relative).map(|_| tolerance);
        match mode.unwrap_or("tokens") {
            "tokens" => Ok(Self::Tokens(tokens)),
            _ if tokens.same_spacing => Err(ComparisonError::SpacingWithoutTokens),
            "lines" => Ok(Self::Lines(tokens)),
            "any-order" => Ok(Self::AnyOrder(tokens)),
            "prompts" => Ok(Self::Prompts(tokens)),
            _ if tokens == Tokens::default() => Ok(Self::Exact),
            _ => Err(ComparisonError::OptionsWithExact),
        }
    }
}

/// Reads a tolerance such as `1e-6`.
pub fn parse_tolerance(text: &str) -> Result<f64, ComparisonError> {
    let bound = text
        .parse()
        .ok()
        .filter(|bound: &f64| bound.is_finite() && *bound >= 0.0);
    bound.ok_or_else(|| ComparisonError::BadTolerance(text.into()))
}

/// As [`FromStr`] reads it. Jutge's checkers, which only its packages can choose, go by their names.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mode, tokens) = match self {
            Self::Tokens(tokens) => ("tokens", tokens),
            Self::Lines(tokens) => ("lines", tokens),
            Self::AnyOrder(tokens) => ("any-order", tokens),
            Self::Prompts(tokens) => ("prompts", tokens),
            Self::Exact => return f.write_str("exact"),
            Self::Jutge { kind, .. } => return write!(f, "Jutge {}", kind.name()),
        };
        f.write_str(mode)?;
        let Tolerance {
            absolute,
            relative,
            exact_integers,
            ..
        } = tokens.tolerance.unwrap_or_default();
        let bounds = match absolute == relative {
            true => [("float", absolute), ("", None)],
            false => [("absolute", absolute), ("relative", relative)],
        };
        for (name, bound) in bounds {
            if let Some(bound) = bound {
                write!(f, ",{name}={bound:e}")?;
            }
        }
        let flags = [
            ("exact-integers", exact_integers),
            ("ignore-case", tokens.ignore_case),
            ("same-spacing", tokens.same_spacing),
        ];
        flags
            .iter()
            .filter(|(_, set)| *set)
            .try_for_each(|(name, _)| write!(f, ",{name}"))
    }
}

const CONVENTIONS: [(&str, Convention); 5] = [
    ("icpc", Convention::Icpc),
    ("testlib", Convention::Testlib),
    ("cms", Convention::Cms),
    ("jutge", Convention::Jutge),
    ("exit-status", Convention::ExitStatus),
];

impl FromStr for Convention {
    type Err = ComparisonError;

    fn from_str(text: &str) -> Result<Self, ComparisonError> {
        let found = CONVENTIONS.iter().find(|(name, _)| *name == text);
        found
            .map(|(_, convention)| *convention)
            .ok_or_else(|| ComparisonError::UnknownConvention(text.into()))
    }
}

impl Comparison {
    /// When it takes two tokens for the same.
    pub fn rules(&self) -> Tokens {
        match self {
            Self::Tokens(rules)
            | Self::Lines(rules)
            | Self::AnyOrder(rules)
            | Self::Prompts(rules) => *rules,
            Self::Exact | Self::Jutge { .. } => Tokens::default(),
        }
    }

    /// The comparison in words, to follow "compared".
    pub fn in_words(&self) -> String {
        let (how, rules) = match self {
            Self::Tokens(rules) => ("token by token", rules),
            Self::Lines(rules) => ("line by line", rules),
            Self::AnyOrder(rules) => ("as lines in any order", rules),
            Self::Prompts(rules) => ("token by token, prompts aside", rules),
            Self::Exact => return "byte for byte".to_owned(),
            Self::Jutge { kind, .. } => {
                return format!("by Jutge's {} checker", kind.name());
            }
        };
        let mut words = how.to_owned();
        if rules.ignore_case {
            words += ", ignoring case";
        }
        if rules.same_spacing {
            words += ", with the same spacing";
        }
        let tolerance = rules.tolerance.unwrap_or_default();
        for (bound, kind) in [
            (tolerance.absolute, "absolute"),
            (tolerance.relative, "relative"),
        ] {
            if let Some(bound) = bound {
                words += &format!(", {kind} tolerance {bound:e}");
            }
        }
        words
    }
}

impl JutgeKind {
    /// Its name in `handler.yml`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Std => "std",
            Self::Loosy => "loosy",
            Self::Elastic { .. } => "elastic",
            Self::Elastic2 { .. } => "elastic2",
            Self::Epsilon { .. } => "epsilon",
        }
    }
}
