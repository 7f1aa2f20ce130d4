//! Comparing what a function returned or raised with the answer.

use salto_model::{CallResult, Tokens, Tolerance, Value, is_same_exception};

use super::number::is_near;

/// How near a real result must be where the comparison states no tolerance.
const ROUNDING: Tolerance = Tolerance {
    absolute: Some(1e-9),
    relative: Some(1e-9),
    exact_integers: true,
    binary_arithmetic: false,
};

/// Whether a call that ended as `actual` has the `expected` result.
pub fn is_same_result(rules: &Tokens, expected: CallResult, actual: CallResult) -> bool {
    match (expected, actual) {
        (CallResult::Returns(expected), CallResult::Returns(actual)) => {
            match (expected.parse(), actual.parse()) {
                (Ok(expected), Ok(actual)) => is_equal(rules, &expected, &actual),
                _ => expected == actual,
            }
        }
        (
            CallResult::Raises {
                names: expected, ..
            },
            CallResult::Raises { names: actual, .. },
        ) => is_same_exception(expected, actual),
        _ => false,
    }
}

/// Python's `==`, except that an expected real number has a tolerance, and `nan` equals itself.
fn is_equal(rules: &Tokens, expected: &Value, actual: &Value) -> bool {
    let all_equal = |expected: Vec<&Value>, actual: Vec<&Value>| {
        expected.len() == actual.len()
            && expected
                .iter()
                .zip(actual)
                .all(|(a, b)| is_equal(rules, a, b))
    };
    match (expected, actual) {
        (Value::Str(a), Value::Str(b)) => a == b || rules.ignore_case && a.eq_ignore_ascii_case(b),
        (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => {
            all_equal(a.iter().collect(), b.iter().collect())
        }
        (Value::Set(a), Value::Set(b)) => all_equal(
            sorted(a.iter().map(|member| [member])),
            sorted(b.iter().map(|member| [member])),
        ),
        (Value::Dict(a), Value::Dict(b)) => all_equal(
            sorted(a.iter().map(|(key, value)| [key, value])),
            sorted(b.iter().map(|(key, value)| [key, value])),
        ),
        (Value::Float(a), _) => {
            real(actual).is_some_and(|b| match a.is_finite() && b.is_finite() {
                true => is_near(rules.tolerance.unwrap_or(ROUNDING), *a, b),
                false => *a == b || a.is_nan() && b.is_nan(),
            })
        }
        (Value::None, _) => *actual == Value::None,
        _ => integer(expected).is_some_and(|a| integer(actual) == Some(a)),
    }
}

/// The values of `entries`, in the order of each entry's first.
fn sorted<'a, const N: usize>(entries: impl Iterator<Item = [&'a Value; N]>) -> Vec<&'a Value> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_cached_key(|entry| integer(entry[0]).unwrap_or_else(|| entry[0].to_string()));
    entries.into_flattened()
}

/// The decimal digits of a value that equals an integer.
fn integer(value: &Value) -> Option<String> {
    match value {
        Value::Int(digits) => Some(digits.clone()),
        Value::Bool(truth) => Some(u8::from(*truth).to_string()),
        Value::Float(number) if number.fract() == 0.0 => Some(format!("{:.0}", number + 0.0)),
        _ => None,
    }
}

fn real(value: &Value) -> Option<f64> {
    match value {
        Value::Float(number) => Some(*number),
        _ => integer(value)?.parse().ok(),
    }
}
