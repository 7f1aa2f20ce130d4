//! Guesses constraints from a problem's listed calls.

use std::collections::{BTreeMap, BTreeSet};

use salto_model::{Call, Signature, Value};

use crate::{Spec, SpecError};

/// With fewer items in all, a list may well be sorted or distinct by chance.
const LEAST_EVIDENCE: usize = 3;

/// All that has been seen in one place of a parameter, such as `edges[i][0]`.
#[derive(Default)]
struct Seen {
    numbers: Option<(f64, f64)>,
    integers: Option<(i64, i64)>,
    decimals: usize,
    characters: Option<BTreeSet<u8>>,
}

#[derive(Default)]
struct Observations {
    /// By the name that constraints use.
    values: BTreeMap<String, Seen>,
    lengths: BTreeMap<String, (usize, usize)>,
    /// For each rule that could hold, whether it always has, and on how many items.
    rules: BTreeMap<String, (bool, usize)>,
}

fn widen<T: Copy + PartialOrd>(range: Option<(T, T)>, value: T) -> (T, T) {
    let (least, greatest) = range.unwrap_or((value, value));
    (
        if value < least { value } else { least },
        if value > greatest { value } else { greatest },
    )
}

fn length_of(value: &Value) -> Option<usize> {
    match value {
        Value::Str(text) => Some(text.len()),
        Value::List(items) => Some(items.len()),
        Value::Dict(entries) => Some(entries.len()),
        _ => None,
    }
}

fn number_of(value: &Value) -> Option<f64> {
    match value {
        Value::Int(digits) => digits.parse().ok(),
        Value::Float(number) => Some(*number),
        _ => None,
    }
}

impl Observations {
    fn rule(&mut self, rule: String, holds: bool, items: usize) {
        let (always, evidence) = self.rules.entry(rule).or_insert((true, 0));
        (*always, *evidence) = (*always && holds, *evidence + items);
    }

    fn add(&mut self, value: &Value, bare: &str, path: &str, depth: usize) {
        if let Some(length) = length_of(value) {
            self.lengths.insert(
                path.to_owned(),
                widen(self.lengths.get(path).copied(), length),
            );
        }
        let index = ["i", "j", "k"].get(depth).unwrap_or(&"l");
        match value {
            Value::List(items) => {
                self.add_rules(items, bare, path, depth);
                let path = format!("{path}[{index}]");
                items
                    .iter()
                    .for_each(|item| self.add(item, bare, &path, depth + 1));
            }
            Value::Tuple(items) => {
                for (position, item) in items.iter().enumerate() {
                    let path = format!("{path}[{position}]");
                    self.add(item, &path, &path, depth);
                }
            }
            Value::Dict(entries) => {
                for (side, item) in entries
                    .iter()
                    .flat_map(|(key, item)| [("keys", key), ("values", item)])
                {
                    self.add(
                        item,
                        &format!("{side}({path})"),
                        &format!("{side}({path})[{index}]"),
                        depth + 1,
                    );
                }
            }
            Value::Str(text) => self
                .values
                .entry(bare.to_owned())
                .or_default()
                .characters
                .get_or_insert_default()
                .extend(text.bytes()),
            Value::Int(digits) => {
                let seen = self.values.entry(bare.to_owned()).or_default();
                seen.integers = Some(widen(seen.integers, digits.parse().unwrap_or_default()));
            }
            Value::Float(number) if number.is_finite() => {
                let seen = self.values.entry(bare.to_owned()).or_default();
                seen.numbers = Some(widen(seen.numbers, *number));
                seen.decimals = seen.decimals.max(
                    number
                        .to_string()
                        .split_once('.')
                        .map_or(1, |(_, fraction)| fraction.len()),
                );
            }
            _ => {}
        }
    }

    fn add_rules(&mut self, items: &[Value], bare: &str, path: &str, depth: usize) {
        if let Some(numbers) = items
            .iter()
            .map(number_of)
            .collect::<Option<Vec<_>>>()
            .filter(|numbers| numbers.len() > 1)
        {
            let distinct = BTreeSet::from_iter(numbers.iter().map(|number| number.to_bits())).len()
                == numbers.len();
            self.rule(
                format!("sorted({bare})"),
                numbers.is_sorted(),
                numbers.len(),
            );
            // Most short lists are distinct by chance, and repeats are where solutions go wrong.
            self.rule(format!("distinct({bare})"), distinct, numbers.len() / 8);
        }
        if let Some(Value::List(first)) = items.first().filter(|_| depth == 0) {
            let is_grid = first
                .iter()
                .all(|cell| length_of(cell).is_none() && !matches!(cell, Value::Tuple(_)));
            self.rule(
                format!("0 <= len({path}[0])"),
                is_grid && items.iter().all(|row| length_of(row) == Some(first.len())),
                items.len(),
            );
        }
    }

    fn add_call(&mut self, call: &Call) {
        let named = || {
            call.signature
                .parameters
                .iter()
                .map(|parameter| &parameter.name)
                .zip(&call.arguments)
        };
        for (position, (name, value)) in named().enumerate() {
            self.add(value, name, name, 0);
            for (other, other_value) in named().filter(|(other, _)| *other != name) {
                match (value, other_value, length_of(other_value)) {
                    (Value::List(items), Value::List(others), _)
                        if named().take(position).any(|(earlier, _)| earlier == other) =>
                    {
                        self.rule(
                            format!("len({other}) == len({name})"),
                            items.len() == others.len(),
                            1,
                        );
                    }
                    (Value::Int(digits), _, Some(length)) => {
                        let number = digits.parse::<usize>().unwrap_or(usize::MAX);
                        for (relation, holds) in [
                            ("==", number == length),
                            ("<", number < length),
                            ("<=", number <= length),
                        ] {
                            self.rule(format!("{name} {relation} len({other})"), holds, 1);
                        }
                    }
                    _ => {}
                }
            }
        }
    }
}

impl Spec {
    /// The spec of calls that look like the `listed` ones. Ranges reach down to the simplest values,
    /// so that a failing call can be shrunk, and otherwise never beyond what was seen.
    pub fn of_listed_calls<'a>(
        functions: &[Signature],
        listed: impl IntoIterator<Item = &'a [u8]>,
    ) -> Result<Self, SpecError> {
        let calls: Vec<Call> = listed
            .into_iter()
            .filter_map(|text| Call::parse(&String::from_utf8_lossy(text), functions).ok())
            .collect();
        // Nothing is known of a function that is never called.
        let called: Vec<Signature> = functions
            .iter()
            .filter(|function| {
                calls.is_empty() || calls.iter().any(|call| call.signature == *function)
            })
            .cloned()
            .collect();
        let own = |function: &Signature| {
            constraints(calls.iter().filter(|call| call.signature == function))
        };
        Self::with_constraints(&called, &called.iter().map(own).collect::<Vec<_>>())
    }
}

/// Constraints that all of `calls`, which are of one function, meet.
fn constraints<'a>(calls: impl Iterator<Item = &'a Call<'a>>) -> String {
    let mut seen = Observations::default();
    calls.for_each(|call| seen.add_call(call));
    let mut lines = Vec::new();
    for (path, (least, greatest)) in &seen.lengths {
        lines.push(format!("{} <= len({path}) <= {greatest}", least.min(&1)));
    }
    for (name, values) in &seen.values {
        if let Some(characters) = &values.characters {
            let escaped = |&byte: &u8| {
                if byte.is_ascii_alphanumeric() {
                    char::from(byte).to_string()
                } else {
                    format!("\\x{byte:02x}")
                }
            };
            let alphabet: String = characters
                .iter()
                .filter(|byte| byte.is_ascii() && **byte != b'\n')
                .map(escaped)
                .collect();
            lines.push(format!(
                "{name} in \"{}\"",
                if alphabet.is_empty() { "a" } else { &alphabet }
            ));
        } else if let Some((least, greatest)) = values.numbers {
            let integers = values
                .integers
                .into_iter()
                .flat_map(|(least, greatest)| [least as f64, greatest as f64]);
            let (least, greatest) = integers.fold((least, greatest), |range, number| {
                widen(Some(range), number)
            });
            lines.push(format!(
                "decimals({name}) <= {}; {} <= {name} <= {greatest}",
                values.decimals.min(18),
                least.min(1.0)
            ));
        } else if let Some((least, greatest)) = values.integers {
            lines.push(format!("{} <= {name} <= {greatest}", least.min(1)));
        }
    }
    lines.extend(
        seen.rules
            .into_iter()
            .filter(|(_, (holds, evidence))| *holds && *evidence >= LEAST_EVIDENCE)
            .map(|(rule, _)| rule),
    );
    lines.join("\n")
}
