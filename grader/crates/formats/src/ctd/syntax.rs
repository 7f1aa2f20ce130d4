//! A parsed script.

use std::cmp::Ordering;
use std::rc::Rc;

use super::number::{Arithmetic, Number};

pub(super) struct Script {
    pub body: Vec<Statement>,
    /// A variable is an index into these.
    pub names: Vec<String>,
}

pub(super) struct Statement {
    pub line: usize,
    pub command: Command,
}

pub(super) enum Command {
    /// `SPACE`, `NEWLINE` and `STRING`.
    Literal(Expression),
    Eof,
    Int(Bounds, Option<Place>),
    Float {
        bounds: Bounds,
        decimals: Option<Bounds>,
        place: Option<Place>,
        notation: Notation,
    },
    Regex(Expression, Option<Place>),
    Assert(Test),
    Set(Vec<(Place, Expression)>),
    Unset(Vec<usize>),
    Loop {
        counter: Option<Place>,
        until: Until,
        separator: Option<Box<Statement>>,
        body: Vec<Statement>,
    },
    If(Test, Vec<Statement>, Vec<Statement>),
}

pub(super) type Bounds = [Expression; 2];

pub(super) enum Until {
    Count(Expression),
    Fails(Test),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Notation {
    Any,
    Fixed,
    Scientific,
}

/// A variable, or one element of it.
pub(super) struct Place {
    pub variable: usize,
    pub indices: Vec<Expression>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Number(Number),
    Text(Rc<[u8]>),
}

pub(super) enum Expression {
    Constant(Value),
    Read(Place),
    Length(Box<Expression>),
    Binary(Arithmetic, Box<[Expression; 2]>),
}

pub(super) enum Test {
    Compare(fn(Ordering) -> bool, [Expression; 2]),
    Not(Box<Test>),
    And(Box<[Test; 2]>),
    Or(Box<[Test; 2]>),
    IsEof,
    Match(Expression),
    Unique(Vec<usize>),
    InArray(Expression, usize),
}
