//! A call of a declared function, and how a call ends.

use std::fmt;

use super::reader::{Reader, SyntaxError};
use super::value::joined;
use super::{Parameter, Signature, Value};
use crate::{count, suggest};

/// A call whose arguments fit its function's signature.
#[derive(Clone, Debug, PartialEq)]
pub struct Call<'a> {
    /// The function.
    pub signature: &'a Signature,
    /// One per parameter.
    pub arguments: Vec<Value>,
}

/// Why a text is not a call of a declared function.
#[derive(Debug, thiserror::Error)]
pub enum CallError {
    /// It is not a name with literals in brackets.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// No function has the name.
    #[error("no function `{name}` is declared; {advice}")]
    UnknownFunction {
        /// The name in the call.
        name: String,
        /// What may have been meant.
        advice: String,
    },
    /// The arguments are too few or too many, or wrongly named.
    #[error("`{}` takes {}, each once", _0, count(_0.parameters.len(), "argument"))]
    Arguments(Signature),
    /// An argument is not of its parameter's type.
    #[error("the argument does not fit `{0}`")]
    Type(Parameter),
}

impl<'a> Call<'a> {
    /// Reads a call of one of `functions`. Arguments may be named, as in Python.
    pub fn parse(text: &str, functions: &'a [Signature]) -> Result<Self, CallError> {
        let (name, mut given) = Reader::read_all(text, |reader| {
            let name = reader.name()?;
            reader.expect("(", "`(`")?;
            let (given, _) = reader.items(")", |reader| {
                let keyword = reader.peek_name();
                let is_named = reader.rest[keyword.len()..].trim_start().starts_with('=');
                if is_named {
                    reader.name()?;
                    reader.eat("=");
                }
                Ok((is_named.then_some(keyword), Value::read(reader)?))
            })?;
            Ok((name, given))
        })?;
        let Some(signature) = functions.iter().find(|function| function.name == name) else {
            let names: Vec<_> = functions
                .iter()
                .map(|function| function.name.as_str())
                .collect();
            return Err(CallError::UnknownFunction {
                name: name.to_owned(),
                advice: suggest(name, &names),
            });
        };
        let wrong_arguments = || CallError::Arguments(signature.clone());
        let mut arguments = Vec::new();
        for parameter in &signature.parameters {
            let place = given
                .iter()
                .position(|(keyword, _)| keyword.is_none_or(|keyword| keyword == parameter.name));
            let (_, value) = given.remove(place.ok_or_else(wrong_arguments)?);
            if !parameter.ty.admits(&value) {
                return Err(CallError::Type(parameter.clone()));
            }
            arguments.push(value);
        }
        given
            .is_empty()
            .then_some(Self {
                signature,
                arguments,
            })
            .ok_or_else(wrong_arguments)
    }
}

impl fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.signature.name, joined(&self.arguments))
    }
}

/// How a call ended, as a driver reports it and as an answer states it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallResult<'a> {
    /// It returned this: a [`Value`], or else whatever the language prints for it.
    Returns(&'a str),
    /// `raises CLASS OTHER_NAMES…: MESSAGE`.
    Raises {
        /// The exception's class, then the other names that it answers to, separated by spaces: its
        /// base classes, or `*` where the language has no classes.
        names: &'a str,
        /// Its message, which is never compared.
        message: &'a str,
    },
    /// `before the call raises CLASS…: MESSAGE`: loading the submission, or setting the call up, failed.
    NotCalled {
        /// The exception's class.
        class: &'a str,
        /// Its message.
        message: &'a str,
    },
    /// The submission lacks the function, or its types do not fit.
    NoSuchFunction,
}

impl<'a> CallResult<'a> {
    /// Reads a driver's report or an answer.
    pub fn parse(text: &'a str) -> Self {
        let text = text.trim();
        if text == "no such function" {
            return Self::NoSuchFunction;
        }
        let early = text.strip_prefix("before the call raises ");
        let Some(exception) = early.or(text.strip_prefix("raises ")) else {
            return Self::Returns(text);
        };
        let (names, message) = exception.split_once(": ").unwrap_or((exception, ""));
        let names = names.trim_end_matches(':');
        if early.is_some() {
            let class = names.split(' ').next().unwrap_or_default();
            return Self::NotCalled { class, message };
        }
        Self::Raises { names, message }
    }
}
