//! A function's name and types, the same for every language.

use std::fmt;
use std::str::FromStr;

use derive_more::Display;
use serde::{Deserialize, Serialize};

use super::reader::{Reader, SyntaxError};
use super::value::{Value, joined};

/// Written as in Python: `median(values: list[int]) -> float`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// An ASCII identifier.
    pub name: String,
    /// In order.
    pub parameters: Vec<Parameter>,
    /// `None` if it returns nothing.
    pub returns: Option<Type>,
}

/// One parameter of a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[display("{name}: {ty}")]
pub struct Parameter {
    /// An ASCII identifier.
    pub name: String,
    /// Its type.
    pub ty: Type,
}

/// The type of a parameter or a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
pub enum Type {
    /// 32 bits with a sign, in typed languages.
    #[display("int")]
    Int,
    /// 64 bits with a sign, in typed languages.
    #[display("long")]
    Long,
    /// Double precision.
    #[display("float")]
    Float,
    /// True or false.
    #[display("bool")]
    Bool,
    /// Unicode text.
    #[display("str")]
    Str,
    /// Any number of values of one type.
    #[display("list[{_0}]")]
    List(Box<Type>),
    /// Keys with their values.
    #[display("map[{_0}, {_1}]")]
    Map(Box<Type>, Box<Type>),
    /// A fixed number of values.
    #[display("tuple[{}]", joined(_0))]
    Tuple(Vec<Type>),
}

impl Type {
    /// Whether `value` is of this type in every language. An integer is a `float` too.
    pub fn admits(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Int, Value::Int(digits)) => digits.parse::<i32>().is_ok(),
            (Self::Long, Value::Int(digits)) => digits.parse::<i64>().is_ok(),
            (Self::Float, Value::Int(_) | Value::Float(_))
            | (Self::Bool, Value::Bool(_))
            | (Self::Str, Value::Str(_)) => true,
            (Self::List(item), Value::List(items)) => items.iter().all(|value| item.admits(value)),
            (Self::Map(key, item), Value::Dict(entries)) => entries
                .iter()
                .all(|entry| key.admits(&entry.0) && item.admits(&entry.1)),
            (Self::Tuple(types), Value::Tuple(items)) => {
                types.len() == items.len()
                    && types.iter().zip(items).all(|(ty, value)| ty.admits(value))
            }
            _ => false,
        }
    }

    fn read(reader: &mut Reader) -> Result<Self, SyntaxError> {
        let unknown = reader
            .expected("a type: int, long, float, bool, str, list[T], map[K, V] or tuple[A, B]");
        let name = reader.take(reader.peek_name().len()).to_ascii_lowercase();
        let inner = if reader.eat("[") {
            reader.items("]", Self::read)?.0
        } else {
            Vec::new()
        };
        Ok(match (name.as_str(), &inner[..]) {
            ("int", []) => Self::Int,
            ("long", []) => Self::Long,
            ("float" | "double", []) => Self::Float,
            ("bool", []) => Self::Bool,
            ("str" | "string", []) => Self::Str,
            ("list", [item]) => Self::List(item.clone().into()),
            ("map" | "dict", [key, item]) => Self::Map(key.clone().into(), item.clone().into()),
            ("tuple", [_, ..]) => Self::Tuple(inner),
            _ => return Err(unknown),
        })
    }
}

impl FromStr for Signature {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        Reader::read_all(text, |reader| {
            reader.eat("def ");
            let name = reader.name()?.to_owned();
            reader.expect("(", "`(`")?;
            let (parameters, _) = reader.items(")", |reader| {
                let name = reader.name()?.to_owned();
                reader.expect(":", "`:` and the parameter's type")?;
                Ok(Parameter {
                    name,
                    ty: Type::read(reader)?,
                })
            })?;
            // A forgotten result type must not pass for a function that returns nothing.
            reader.expect("->", "`->` and the result's type, or `-> None`")?;
            let returns = (!reader.eat("None"))
                .then(|| Type::read(reader))
                .transpose()?;
            reader.eat(":");
            Ok(Self {
                name,
                parameters,
                returns,
            })
        })
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({}) -> ", self.name, joined(&self.parameters))?;
        match &self.returns {
            Some(ty) => ty.fmt(f),
            None => f.write_str("None"),
        }
    }
}
