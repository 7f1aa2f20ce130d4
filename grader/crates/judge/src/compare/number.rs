//! When two tokens are the same.

use bigdecimal::BigDecimal;
use salto_model::{Tokens, Tolerance};

use super::cursor::PIECE;

/// From about here on, a float cannot tell neighbouring integers apart.
const EXACT_INTEGERS_END: f64 = 1e15;

/// How an output token stands to an answer token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Match {
    Yes,
    /// Two different integers, within the tolerance.
    LooseInteger,
    No,
}

/// The value of a finite decimal number. Rust's parser also takes `nan` and `inf`, which stay
/// words here: a NaN would pass any test of the form "not further than".
pub(super) fn parse(token: &[u8]) -> Option<f64> {
    if token.len() > PIECE {
        return None;
    }
    str::from_utf8(token)
        .ok()?
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

/// An integer's sign and digits, without leading zeros.
fn integer(token: &[u8]) -> Option<(bool, &[u8])> {
    let digits = token
        .strip_prefix(b"-")
        .or(token.strip_prefix(b"+"))
        .unwrap_or(token);
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let digits = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    Some((token[0] == b'-' && !digits.is_empty(), digits))
}

pub(super) fn is_near(tolerance: Tolerance, expected: f64, actual: f64) -> bool {
    let error = (actual - expected).abs();
    let rounding = 4.0 * f64::EPSILON * expected.abs().max(actual.abs());
    let is_within = |bound: f64, scale: f64| {
        // Only at the very edge can binary rounding change the outcome.
        let is_at_edge = (error - bound * scale).abs() <= rounding;
        if is_at_edge && !tolerance.binary_arithmetic {
            (decimal(actual) - decimal(expected)).abs() <= decimal(bound) * decimal(scale)
        } else {
            error <= bound * scale
        }
    };
    error == 0.0
        || tolerance
            .absolute
            .is_some_and(|bound| is_within(bound, 1.0))
        || tolerance
            .relative
            .is_some_and(|bound| is_within(bound, expected.abs()))
}

fn is_near_as_written(tolerance: Tolerance, answer: &[u8], output: &[u8]) -> bool {
    let [expected, actual] =
        [answer, output].map(|token| BigDecimal::parse_bytes(token, 10).unwrap_or_default());
    let absolute = decimal(tolerance.absolute.unwrap_or(0.0));
    let relative = decimal(tolerance.relative.unwrap_or(0.0)) * expected.abs();
    (actual - expected).abs() <= absolute.max(relative)
}

/// The shortest decimal that reads as `value`: the number as it was written, up to 15 digits.
fn decimal(value: f64) -> BigDecimal {
    format!("{value:e}").parse().unwrap_or_default()
}

pub(super) fn same_word(rules: &Tokens, answer: &[u8], output: &[u8]) -> bool {
    answer == output || rules.ignore_case && answer.eq_ignore_ascii_case(output)
}

pub(super) fn matches(rules: &Tokens, answer: &[u8], output: &[u8]) -> Match {
    if same_word(rules, answer, output) {
        return Match::Yes;
    }
    let Some(tolerance) = rules.tolerance else {
        return Match::No;
    };
    let (Some(expected), Some(actual)) = (parse(answer), parse(output)) else {
        return Match::No;
    };
    let near =
        if expected.abs().min(actual.abs()) < EXACT_INTEGERS_END || tolerance.binary_arithmetic {
            is_near(tolerance, expected, actual)
        } else {
            is_near_as_written(tolerance, answer, output)
        };
    match (integer(answer), integer(output)) {
        (Some(a), Some(b)) if a == b => Match::Yes,
        (Some(_), Some(_)) if near && !tolerance.exact_integers => Match::LooseInteger,
        (Some(_), Some(_)) => Match::No,
        (Some(_), None) if tolerance.exact_integers && actual != expected => Match::No,
        _ if near => Match::Yes,
        _ => Match::No,
    }
}
