//! Arguments and results, which are written as Python literals.

use std::fmt::{self, Write};
use std::str::{Chars, FromStr};

use super::reader::{Reader, SyntaxError};

/// A Python literal. JSON's `true`, `false` and `null`, and `inf` and `nan`, are read too.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `None`.
    None,
    /// `True` or `False`.
    Bool(bool),
    /// An integer of any size, in decimal, with no plus sign or leading zero.
    Int(String),
    /// A real number.
    Float(f64),
    /// A string.
    Str(String),
    /// `[1, 2]`.
    List(Vec<Value>),
    /// `(1, 2)`.
    Tuple(Vec<Value>),
    /// `{1, 2}`.
    Set(Vec<Value>),
    /// `{'a': 1}`.
    Dict(Vec<(Value, Value)>),
}

impl FromStr for Value {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        Reader::read_all(text, Self::read)
    }
}

impl Value {
    pub(super) fn read(reader: &mut Reader) -> Result<Self, SyntaxError> {
        if reader.eat("[") {
            return Ok(Self::List(reader.items("]", Self::read)?.0));
        }
        if reader.eat("(") {
            let (mut items, has_comma) = reader.items(")", Self::read)?;
            let only = if has_comma { None } else { items.pop() };
            return Ok(only.unwrap_or(Self::Tuple(items)));
        }
        if reader.eat("{") {
            return read_braces(reader);
        }
        if reader.eat("set()") {
            return Ok(Self::Set(Vec::new()));
        }
        if reader.rest.starts_with(['\'', '"']) {
            return read_string(reader).map(Self::Str);
        }
        let is_part = |c: char| c.is_ascii_alphanumeric() || "+-._".contains(c);
        let word = reader
            .rest
            .split(|c| !is_part(c))
            .next()
            .unwrap_or_default();
        let value = match word {
            "None" | "null" => Some(Self::None),
            "True" | "true" => Some(Self::Bool(true)),
            "False" | "false" => Some(Self::Bool(false)),
            _ => number(&word.replace('_', "")),
        };
        let value = value
            .ok_or_else(|| reader.expected("a value, such as 3, 2.5, 'text', True or [1, 2]"))?;
        reader.take(word.len());
        Ok(value)
    }
}

fn number(word: &str) -> Option<Value> {
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return word.parse().ok().map(Value::Float);
    }
    Some(Value::Int(match digits.trim_start_matches('0') {
        "" => "0".to_owned(),
        digits if word.starts_with('-') => format!("-{digits}"),
        digits => digits.to_owned(),
    }))
}

/// Reads a dict or a set, after its `{`.
fn read_braces(reader: &mut Reader) -> Result<Value, SyntaxError> {
    let (mut entries, mut members) = (Vec::new(), Vec::new());
    reader.items("}", |reader| {
        let key = Value::read(reader)?;
        if members.is_empty() && reader.eat(":") {
            entries.push((key, Value::read(reader)?));
        } else if entries.is_empty() {
            members.push(key);
        } else {
            return Err(reader.expected("`:`"));
        }
        Ok(())
    })?;
    Ok(if members.is_empty() {
        Value::Dict(entries)
    } else {
        Value::Set(members)
    })
}

fn read_string(reader: &mut Reader) -> Result<String, SyntaxError> {
    let mut chars = reader.rest.chars();
    let quote = chars.next();
    let mut text = String::new();
    loop {
        match chars.next() {
            None => return Err(reader.expected("a string with a closing quote")),
            next if next == quote => break,
            Some('\\') => read_escape(&mut chars, &mut text)
                .ok_or_else(|| reader.expected("a string with valid escapes"))?,
            Some(c) => text.push(c),
        }
    }
    reader.take(reader.rest.len() - chars.as_str().len());
    Ok(text)
}

/// Reads what follows a backslash, and adds what it stands for to `text`.
fn read_escape(chars: &mut Chars, text: &mut String) -> Option<()> {
    let mut code = |digits: usize, radix: u32, chars: &mut Chars| {
        let code = u32::from_str_radix(chars.as_str().get(..digits)?, radix).ok()?;
        chars.nth(digits - 1);
        text.push(char::from_u32(code)?);
        Some(())
    };
    let octal_digits = chars.clone().take(3).take_while(|c| c.is_digit(8)).count();
    if octal_digits > 0 {
        return code(octal_digits, 8, chars);
    }
    match chars.next()? {
        'x' => code(2, 16, chars)?,
        'u' => code(4, 16, chars)?,
        'U' => code(8, 16, chars)?,
        'n' => text.push('\n'),
        'r' => text.push('\r'),
        't' => text.push('\t'),
        'a' => text.push('\x07'),
        'b' => text.push('\x08'),
        'f' => text.push('\x0c'),
        'v' => text.push('\x0b'),
        c @ ('\\' | '\'' | '"') => text.push(c),
        c => text.extend(['\\', c]),
    }
    Some(())
}

/// `items`, separated by commas.
pub(super) fn joined(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(true) => f.write_str("True"),
            Self::Bool(false) => f.write_str("False"),
            Self::Int(digits) => f.write_str(digits),
            Self::Float(number) if number.is_nan() => f.write_str("nan"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Str(text) => {
                f.write_char('\'')?;
                for c in text.chars() {
                    match c {
                        '\\' | '\'' | '\n' | '\r' | '\t' => write!(f, "{}", c.escape_default())?,
                        _ if c.is_control() => write!(f, "\\x{:02x}", u32::from(c))?,
                        _ => f.write_char(c)?,
                    }
                }
                f.write_char('\'')
            }
            Self::List(items) => write!(f, "[{}]", joined(items)),
            Self::Tuple(items) if items.len() == 1 => write!(f, "({},)", items[0]),
            Self::Tuple(items) => write!(f, "({})", joined(items)),
            Self::Set(items) if items.is_empty() => f.write_str("set()"),
            Self::Set(items) => write!(f, "{{{}}}", joined(items)),
            Self::Dict(entries) => {
                let entries = entries.iter().map(|(key, value)| format!("{key}: {value}"));
                write!(f, "{{{}}}", joined(entries))
            }
        }
    }
}
