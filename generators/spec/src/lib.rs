//! An input spec: the layout and the constraints of a problem's inputs, as `docs/input-spec.md` describes.
//!
//! This crate starts no process. What needs a program's output takes a closure.
#![allow(dead_code)]

mod check;
mod components;
mod error;
mod expr;
mod input;
mod model;
mod parse;
mod primes;
mod read;
mod write;

use check::Checker;
pub use error::{Cause, Fault, Part, Source, SpecError, Violation};
pub use input::Input;
use model::Model;
use write::Writer;

/// What the inputs of a problem, or of one of its groups, look like.
#[derive(Clone, Debug)]
pub struct Spec {
    text: parse::Text,
    model: Model,
}

impl Spec {
    /// The spec with the layout `input`. `constraints` holds the problem's text, and then a group's.
    pub fn parse(input: &str, constraints: &[&str]) -> Result<Self, SpecError> {
        let text = parse::Text::new(input, constraints)?;
        Ok(Self {
            model: text.model()?,
            text,
        })
    }

    /// Reads a legal input.
    pub fn read(&self, text: &[u8]) -> Result<Input, Violation> {
        let (input, stopped) = read::read(&self.model, text);
        let checker = Checker::new(&self.model, &input);
        let broken = match stopped {
            Some(_) => checker.first_broken_so_far(),
            None => checker.first_broken(),
        };
        match broken
            .map(|broken| broken.violation(&self.model, &input))
            .or(stopped)
        {
            Some(violation) => Err(violation),
            None => Ok(input),
        }
    }

    /// Reads an input that follows the layout, whether or not it meets the constraints.
    pub fn read_layout(&self, text: &[u8]) -> Result<Input, Violation> {
        let (input, stopped) = read::read(&self.model, text);
        stopped.map_or(Ok(input), Err)
    }

    /// The text of an input.
    pub fn write(&self, input: &Input) -> Vec<u8> {
        Writer::run(&self.model, input, None).text
    }

    /// Whether an input that has been edited is legal, and its counts agree with its lists.
    pub fn is_legal(&self, input: &Input) -> bool {
        self.read(&self.write(input))
            .is_ok_and(|read| read == *input)
    }
}
