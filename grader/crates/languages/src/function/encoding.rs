//! A call, as the drivers read it.
//!
//! Three lines give the function's name, the codes of its parameters' types in brackets, and the
//! code of its result's type. The arguments follow as 8-byte words in this machine's byte order: a
//! number or a truth value is one word, and a string, list or map is its length and then its
//! contents. For an expression the three lines are empty, and its text follows.

use salto_model::{Call, CallError, Signature, Type, Value};

/// The file that makes a driver carry out the call `text`. With no `functions`, that is any expression.
pub(crate) fn encode_call(text: &str, functions: &[Signature]) -> Result<Vec<u8>, CallError> {
    if functions.is_empty() {
        return Ok(format!("\n\n\n{text}").into_bytes());
    }
    let Call {
        signature,
        arguments,
    } = Call::parse(text, functions)?;
    let parameters = Type::Tuple(
        signature
            .parameters
            .iter()
            .map(|parameter| parameter.ty.clone())
            .collect(),
    );
    let result = signature.returns.as_ref().map_or("n".into(), code);
    let mut bytes = format!("{}\n{}\n{result}\n", signature.name, code(&parameters)).into_bytes();
    encode(&parameters, &Value::Tuple(arguments), &mut bytes);
    Ok(bytes)
}

fn code(ty: &Type) -> String {
    match ty {
        Type::Int => "i".into(),
        Type::Long => "l".into(),
        Type::Float => "f".into(),
        Type::Bool => "b".into(),
        Type::Str => "s".into(),
        Type::List(item) => format!("[{}", code(item)),
        Type::Map(key, item) => format!("{{{}{}", code(key), code(item)),
        Type::Tuple(items) => format!("({})", items.iter().map(code).collect::<String>()),
    }
}

/// `ty` admits `value`.
fn encode(ty: &Type, value: &Value, bytes: &mut Vec<u8>) {
    let word = |number: usize| (number as u64).to_ne_bytes();
    match (ty, value) {
        (Type::Float, Value::Int(digits)) => {
            bytes.extend(digits.parse::<f64>().unwrap_or_default().to_ne_bytes())
        }
        (_, Value::Int(digits)) => {
            bytes.extend(digits.parse::<i64>().unwrap_or_default().to_ne_bytes())
        }
        (_, Value::Float(number)) => bytes.extend(number.to_ne_bytes()),
        (_, Value::Bool(truth)) => bytes.extend(word(usize::from(*truth))),
        (_, Value::Str(text)) => bytes.extend(word(text.len()).iter().chain(text.as_bytes())),
        (Type::List(ty), Value::List(items)) => {
            bytes.extend(word(items.len()));
            items.iter().for_each(|item| encode(ty, item, bytes));
        }
        (Type::Map(key_type, item_type), Value::Dict(entries)) => {
            bytes.extend(word(entries.len()));
            for (key, item) in entries {
                encode(key_type, key, bytes);
                encode(item_type, item, bytes);
            }
        }
        (Type::Tuple(types), Value::Tuple(items)) => types
            .iter()
            .zip(items)
            .for_each(|(ty, item)| encode(ty, item, bytes)),
        _ => {}
    }
}
