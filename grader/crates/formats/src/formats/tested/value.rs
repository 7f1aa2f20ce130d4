//! TESTed's values, and the signatures that a suite's calls imply.

use salto_model::{Parameter, Signature, Type, Value};

use crate::error::Result;
use crate::yaml::{self, Node};

/// A `return` value. It is YAML 1.1, unless it is tagged as an expression.
pub(super) fn read(node: &Node) -> Result<Value> {
    let items = || node.items().iter().map(read).collect::<Result<Vec<_>>>();
    Ok(match (node.tag(), node.value()) {
        (Some("expression"), _) => (node.text()?.parse()).map_err(|cause| {
            node.unsupported(format!("a `return` that is not a plain literal: {cause}"))
        })?,
        (Some("oracle"), _) => {
            super::refuse_custom_oracle(node)?;
            read(
                node.get("value")
                    .ok_or_else(|| node.error("`value` is missing"))?,
            )?
        }
        (Some("set"), yaml::Value::List(_)) => Value::Set(items()?),
        (Some("tuple"), yaml::Value::List(_)) => Value::Tuple(items()?),
        (Some("list" | "array" | "sequence") | None, yaml::Value::List(_)) => Value::List(items()?),
        (Some("map" | "dictionary" | "object") | None, yaml::Value::Map(entries)) => {
            let entry = |(key, value): &(String, Node)| {
                Ok((scalar(key, value.has_quoted_key()), read(value)?))
            };
            Value::Dict(entries.iter().map(entry).collect::<Result<_>>()?)
        }
        (Some("str" | "text" | "string" | "char"), _) => Value::Str(node.text()?.into()),
        (Some(tag), _) if !tag.contains("int") && !tag.ends_with("_precision") => {
            return Err(node.unsupported(format!("the type `!{tag}`")));
        }
        (_, yaml::Value::Null) => Value::None,
        (_, yaml::Value::Scalar { text, quoted }) => scalar(text, *quoted),
        _ => return Err(node.expected("a number")),
    })
}

fn scalar(text: &str, quoted: bool) -> Value {
    let is_numeric = text.contains(|c: char| c.is_ascii_digit());
    match (text.to_ascii_lowercase().as_str(), text.parse()) {
        _ if quoted => Value::Str(text.into()),
        ("true" | "yes" | "on", _) => Value::Bool(true),
        ("false" | "no" | "off", _) => Value::Bool(false),
        (".inf", _) => Value::Float(f64::INFINITY),
        ("-.inf", _) => Value::Float(f64::NEG_INFINITY),
        (".nan", _) => Value::Float(f64::NAN),
        (_, Ok(number @ (Value::Int(_) | Value::Float(_)))) if is_numeric => number,
        _ => Value::Str(text.into()),
    }
}

/// A function's name, the arguments of each of its calls, and the results that are stated.
type Uses<'a> = (&'a str, Vec<Vec<Value>>, Vec<&'a Value>);

/// The signatures of `calls`, each with its result where it has one. `None` unless every call is of
/// a function on literals, and each function's values agree on their types.
pub(super) fn signatures(calls: &[(&str, Option<&Value>)]) -> Option<Vec<Signature>> {
    let mut uses: Vec<Uses> = Vec::new();
    for (call, result) in calls {
        let (name, rest) = call.split_once('(')?;
        let Value::List(arguments) = format!("[{}]", rest.strip_suffix(')')?).parse().ok()? else {
            return None;
        };
        let is_name = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_name || name == "main" {
            return None;
        }
        if uses.iter().all(|(other, ..)| *other != name) {
            uses.push((name, Vec::new(), Vec::new()));
        }
        let (_, all_arguments, results) = uses.iter_mut().find(|(other, ..)| *other == name)?;
        all_arguments.push(arguments);
        results.extend(result);
    }
    uses.iter()
        .map(|(name, arguments, results)| signature(name, arguments, results))
        .collect()
}

fn signature(name: &str, arguments: &[Vec<Value>], results: &[&Value]) -> Option<Signature> {
    let types = column_types(arguments.iter().map(Vec::as_slice).collect())?;
    let parameter = |(number, ty)| Parameter {
        name: format!("argument{number}"),
        ty,
    };
    Some(Signature {
        name: name.into(),
        parameters: (1..).zip(types).map(parameter).collect(),
        returns: match results.iter().all(|result| **result == Value::None) {
            true => None,
            false => Some(common_type(results.to_vec())?),
        },
    })
}

/// The type of each column of `rows`, if they are equally long.
fn column_types(rows: Vec<&[Value]>) -> Option<Vec<Type>> {
    let width = rows.first()?.len();
    let column = |index| common_type(rows.iter().map(|row| &row[index]).collect());
    rows.iter()
        .all(|row| row.len() == width)
        .then(|| (0..width).map(column).collect())?
}

/// The narrowest type that admits all `values`.
fn common_type(values: Vec<&Value>) -> Option<Type> {
    let sequences = || {
        values.iter().filter_map(|value| match value {
            Value::List(items) | Value::Tuple(items) => Some(items.as_slice()),
            _ => None,
        })
    };
    let entries = || {
        values.iter().flat_map(|value| match value {
            Value::Dict(entries) => entries.as_slice(),
            _ => &[],
        })
    };
    let has_real = values.iter().any(|value| matches!(value, Value::Float(_)));
    let candidates = match values.first()? {
        Value::List(_) => vec![Type::List(
            common_type(sequences().flatten().collect())?.into(),
        )],
        Value::Tuple(items) if !items.is_empty() => {
            vec![Type::Tuple(column_types(sequences().collect())?)]
        }
        Value::Dict(_) => {
            let (keys, items) = entries().map(|(key, item)| (key, item)).unzip();
            vec![Type::Map(
                common_type(keys)?.into(),
                common_type(items)?.into(),
            )]
        }
        _ if has_real => vec![Type::Float],
        _ => vec![Type::Int, Type::Long, Type::Bool, Type::Str],
    };
    candidates
        .into_iter()
        .find(|ty| values.iter().all(|value| ty.admits(value)))
}
