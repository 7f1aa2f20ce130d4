//! Reads a function's result, which is written as a Python literal or as the equivalent YAML.

use salto_model::{Type, Value as Literal};

use super::{Node, Value};
use crate::error::Result;

/// The value that `node` stands for, read as a `ty` where that leaves a choice.
///
/// Not every literal is valid YAML, so a whole one may be put in quotes: `"[('a', 1)]"`.
pub(crate) fn literal(node: &Node, ty: Option<&Type>) -> Result<Literal> {
    let value = match node.value() {
        Value::Scalar { text, quoted: true } => {
            let is_literal = match ty {
                Some(Type::Str) => text.starts_with(['\'', '"']),
                Some(_) => true,
                None => text.starts_with(['\'', '"', '[', '(', '{']),
            };
            let parsed = is_literal.then(|| text.parse().ok()).flatten();
            parsed.unwrap_or_else(|| Literal::Str(text.clone()))
        }
        Value::List(_) | Value::Map(_) if holds_tuple(node) => parse(node, &as_written(node))?,
        _ => nested(node, ty)?,
    };
    Ok(match ty {
        Some(ty) => converted(value, ty),
        None => value,
    })
}

fn parse(node: &Node, text: &str) -> Result<Literal> {
    text.parse()
        .map_err(|cause| node.error(format!("not a Python literal: {cause}")))
}

fn nested(node: &Node, ty: Option<&Type>) -> Result<Literal> {
    Ok(match node.value() {
        Value::Null => Literal::None,
        Value::Scalar { text, quoted } => scalar(node, text, *quoted, ty)?,
        Value::List(items) => {
            let item = |(index, item)| nested(item, ty.and_then(|ty| item_type(ty, index)));
            Literal::List(items.iter().enumerate().map(item).collect::<Result<_>>()?)
        }
        Value::Map(entries) => {
            let (key_type, value_type) = match ty {
                Some(Type::Map(key, value)) => (Some(&**key), Some(&**value)),
                _ => (None, None),
            };
            let key = |(key, value): &(String, Node)| {
                scalar(value, key, value.notation.has_quoted_key, key_type)
            };
            if is_set(entries) {
                return Ok(Literal::Set(
                    entries.iter().map(key).collect::<Result<_>>()?,
                ));
            }
            let entry = |entry| Ok((key(entry)?, nested(&entry.1, value_type)?));
            Literal::Dict(entries.iter().map(entry).collect::<Result<_>>()?)
        }
    })
}

/// YAML reads `{1, 2}` as a map without values.
fn is_set(entries: &[(String, Node)]) -> bool {
    !entries.is_empty() && entries.iter().all(|(_, value)| value.notation.is_omitted)
}

fn scalar(node: &Node, text: &str, quoted: bool, ty: Option<&Type>) -> Result<Literal> {
    let word = || Literal::Str(text.into());
    Ok(match text {
        _ if quoted || ty == Some(&Type::Str) && text != "None" => word(),
        ".inf" | "-.inf" | ".nan" => parse(node, &text.replace('.', ""))?,
        _ if text.starts_with('(') => parse(node, text)?,
        _ => text.parse().unwrap_or_else(|_| word()),
    })
}

fn item_type(ty: &Type, index: usize) -> Option<&Type> {
    match ty {
        Type::List(item) => Some(item),
        Type::Tuple(items) => items.get(index),
        _ => None,
    }
}

/// Whether YAML may have cut a tuple apart: it reads `[(1, 2)]` as the two words `(1` and `2)`.
fn holds_tuple(node: &Node) -> bool {
    let opens = |text: &str| text.starts_with('(') && !text.ends_with(')');
    match node.value() {
        Value::Null => false,
        Value::Scalar { text, quoted } => !quoted && opens(text),
        Value::List(items) => items.iter().any(holds_tuple),
        Value::Map(entries) => (entries.iter())
            .any(|(key, value)| !value.notation.has_quoted_key && opens(key) || holds_tuple(value)),
    }
}

/// `node` on one line, as its author wrote it.
fn as_written(node: &Node) -> String {
    let is_bare_word = |text: &str| !text.contains(['(', ')']) && text.parse::<Literal>().is_err();
    let word = |text: &str, quoted: bool| match quoted || is_bare_word(text) {
        true => Literal::Str(text.into()).to_string(),
        false => text.to_owned(),
    };
    match node.value() {
        Value::Null => "None".into(),
        Value::Scalar { text, quoted } => word(text, *quoted),
        Value::List(items) => format!(
            "[{}]",
            Vec::from_iter(items.iter().map(as_written)).join(", ")
        ),
        Value::Map(entries) => {
            let entry =
                |(key, value): &(String, Node)| match word(key, value.notation.has_quoted_key) {
                    key if value.notation.is_omitted => key,
                    key => format!("{key}: {}", as_written(value)),
                };
            format!(
                "{{{}}}",
                Vec::from_iter(entries.iter().map(entry)).join(", ")
            )
        }
    }
}

/// `value` with its lists as tuples and its integers as reals, where `ty` has those.
fn converted(value: Literal, ty: &Type) -> Literal {
    match (value, ty) {
        (Literal::Int(digits), Type::Float) => {
            digits.parse().map_or(Literal::Int(digits), Literal::Float)
        }
        (Literal::List(items), Type::List(item)) => Literal::List(
            items
                .into_iter()
                .map(|value| converted(value, item))
                .collect(),
        ),
        (Literal::List(items) | Literal::Tuple(items), Type::Tuple(types))
            if items.len() == types.len() =>
        {
            Literal::Tuple(
                items
                    .into_iter()
                    .zip(types)
                    .map(|(value, ty)| converted(value, ty))
                    .collect(),
            )
        }
        (Literal::Dict(entries), Type::Map(key, item)) => Literal::Dict(
            entries
                .into_iter()
                .map(|entry| (converted(entry.0, key), converted(entry.1, item)))
                .collect(),
        ),
        (value, _) => value,
    }
}
