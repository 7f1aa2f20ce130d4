//! Reads numbers and flags from the text of a scalar.

use std::fmt::Display;
use std::str::FromStr;

/// What a value should have been.
#[derive(Debug, thiserror::Error)]
#[error("expected {0}")]
pub(crate) struct Expected(&'static str);

/// The message for a value that is refused.
pub(crate) fn refusal(text: &str, cause: impl Display) -> String {
    format!("`{:.60}`: {cause}", text.escape_debug().to_string())
}

pub(crate) fn number(text: &str) -> Result<f64, Expected> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or(Expected("a number"))
}

pub(crate) fn positive(text: &str) -> Result<f64, Expected> {
    let number = number(text).ok().filter(|number| *number > 0.0);
    number.ok_or(Expected("a number above 0"))
}

/// What a time is multiplied by. The bound keeps every product within a `Duration`.
pub(crate) fn factor(text: &str) -> Result<f64, Expected> {
    let number = text.parse().ok().filter(|x| (1e-3..=1e3).contains(x));
    number.ok_or(Expected("a factor from 0.001 to 1000"))
}

pub(crate) fn points(text: &str) -> Result<f64, Expected> {
    let number = text.parse().ok().filter(|x| (0.0..=1e9).contains(x));
    number.ok_or(Expected("points from 0 to 1000000000, such as 20 or 2.5"))
}

pub(crate) fn exit_status(text: &str) -> Result<i32, Expected> {
    let status = text.parse::<u8>().map(i32::from);
    status.map_err(|_| Expected("an exit status from 0 to 255"))
}

pub(crate) fn whole<T: FromStr>(text: &str) -> Result<T, Expected> {
    text.parse().map_err(|_| Expected("a whole number"))
}

pub(crate) fn flag(text: &str) -> Result<bool, Expected> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err(Expected("true or false")),
    }
}
