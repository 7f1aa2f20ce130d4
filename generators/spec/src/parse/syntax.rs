//! The grammar of expressions and constraints, before any name is looked up.

use std::ops::Range;

use super::tokens::{Number, Token, tokens};
use crate::error::{Cause, Part, Source, SpecError, excerpt};
use crate::expr::Op;

const MOST_DEPTH: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Number(Number),
    Quoted(String),
    Name(String),
    Element(String, Vec<Term>),
    /// `|x|` is a call of `|`.
    Call(String, Vec<Term>),
    Binary(Op, Box<[Term; 2]>),
}

impl Term {
    pub fn integer(digits: i128) -> Self {
        Self::Number(Number {
            digits,
            decimals: 0,
        })
    }

    pub fn binary(op: Op, left: Self, right: Self) -> Self {
        Self::Binary(op, Box::new([left, right]))
    }

    /// This term and all within it, outermost first.
    pub fn parts(&self) -> Vec<&Self> {
        let (mut parts, mut stack) = (Vec::new(), vec![self]);
        while let Some(part) = stack.pop() {
            parts.push(part);
            match part {
                Self::Element(_, inner) | Self::Call(_, inner) => stack.extend(inner.iter().rev()),
                Self::Binary(_, sides) => stack.extend(sides.iter().rev()),
                _ => {}
            }
        }
        parts
    }

    pub fn is_constant(&self) -> bool {
        !self
            .parts()
            .iter()
            .any(|part| matches!(part, Self::Name(_) | Self::Element(..)))
    }

    /// The name in a call such as `len(s)`.
    pub fn argument_of(&self, functions: &[&str]) -> Option<&str> {
        match self {
            Self::Call(function, arguments) if functions.contains(&function.as_str()) => {
                match &arguments[..] {
                    [Self::Name(name)] => Some(name),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

/// One condition: a link of a chain, a membership or a call.
#[derive(Clone, Debug)]
pub(super) enum Condition {
    /// `>` and `>=` are turned round.
    Compare(Op, Term, Term),
    Characters(Term, String),
    OneOf(Term, Vec<Term>),
    Call(String, Vec<Term>),
}

/// A constraint as written. One of its alternatives must hold, in all of its conditions.
#[derive(Clone, Debug)]
pub(super) struct Statement {
    /// Each condition comes with its text.
    pub alternatives: Vec<Vec<(Condition, String)>>,
    pub source: Source,
}

/// The constraints in `text`.
pub(super) fn statements(text: &str, part: Part) -> Result<Vec<Statement>, SpecError> {
    let mut statements = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let source = |text: &str| Source {
            part,
            line: index + 1,
            text: text.trim().to_owned(),
        };
        let mut parser = Parser::new(line).map_err(|cause| cause.at(&source(line)))?;
        while parser.peek().is_some() {
            if !parser.eat(";") {
                let start = parser.at;
                let alternatives = parser
                    .statement()
                    .map_err(|cause| cause.at(&source(line)))?;
                statements.push(Statement {
                    alternatives,
                    source: source(parser.text_since(start)),
                });
            }
        }
    }
    Ok(statements)
}

/// A position among the tokens of one line.
pub(super) struct Parser<'a> {
    line: &'a str,
    tokens: Vec<(Token, Range<usize>)>,
    pub at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(line: &'a str) -> Result<Self, Cause> {
        Ok(Self {
            line,
            tokens: tokens(line)?,
            at: 0,
            depth: 0,
        })
    }

    pub fn peek(&self) -> Option<&Token> {
        self.tokens.get(self.at).map(|(token, _)| token)
    }

    pub fn next(&mut self) -> Option<Token> {
        self.peek().cloned().inspect(|_| self.at += 1)
    }

    /// Whether the next token is this symbol or word.
    pub fn sees(&self, text: &str) -> bool {
        match self.peek() {
            Some(Token::Symbol(symbol)) => *symbol == text,
            Some(Token::Name(name)) => name == text,
            _ => false,
        }
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let seen = self.sees(text);
        self.at += usize::from(seen);
        seen
    }

    /// Reads all of `texts`, or nothing.
    pub fn eat_all(&mut self, texts: &[&str]) -> bool {
        let start = self.at;
        let all = texts.iter().all(|text| self.eat(text));
        if !all {
            self.at = start;
        }
        all
    }

    pub fn expect(&mut self, text: &str, expected: &'static str) -> Result<(), Cause> {
        match self.eat(text) {
            true => Ok(()),
            false => Err(self.unexpected(expected)),
        }
    }

    pub fn unexpected(&self, expected: &'static str) -> Cause {
        let found = match self.tokens.get(self.at) {
            Some((_, place)) => format!("`{}`", excerpt(self.line[place.clone()].as_bytes(), 20)),
            None => "the end of the line".to_owned(),
        };
        Cause::Syntax { expected, found }
    }

    pub fn ends_with_colon(&self) -> bool {
        matches!(self.tokens.last(), Some((Token::Symbol(":"), _)))
    }

    /// The text from token `start` up to here. At least one token has been read since.
    pub fn text_since(&self, start: usize) -> &'a str {
        &self.line[self.tokens[start].1.start..self.tokens[self.at - 1].1.end]
    }

    fn statement(&mut self) -> Result<Vec<Vec<(Condition, String)>>, Cause> {
        let mut alternatives = vec![self.clause()?];
        loop {
            if self.eat("or") {
                alternatives.push(self.clause()?);
            } else if self.eat("and") {
                let last = alternatives.len() - 1;
                alternatives[last].extend(self.clause()?);
            } else if self.peek().is_none() || self.sees(";") {
                return Ok(alternatives);
            } else {
                return Err(self.unexpected("an operator or the end of the constraint"));
            }
        }
    }

    fn clause(&mut self) -> Result<Vec<(Condition, String)>, Cause> {
        let mut left = self.operands()?;
        if self.eat("in") {
            return self.membership(left);
        }
        let mut conditions = Vec::new();
        while let Some((symbol, op, turned)) = self.comparison() {
            if !conditions.is_empty() && left.len() > 1 && left.iter().any(|(t, _)| t.is_constant())
            {
                return Err(Cause::Misuse(
                    "separate constraints with `;`, and write numbers without commas",
                ));
            }
            let right = self.operands()?;
            if right.len() > 1 && right.iter().all(|(term, _)| term.is_constant()) {
                return Err(Cause::Misuse(
                    "separate constraints with `;`, and write numbers without commas",
                ));
            }
            for (a, a_text) in &left {
                for (b, b_text) in &right {
                    let (a, b) = if turned { (b, a) } else { (a, b) };
                    let text = format!("{a_text} {symbol} {b_text}");
                    conditions.push((Condition::Compare(op, a.clone(), b.clone()), text));
                }
            }
            left = right;
        }
        if !conditions.is_empty() {
            return Ok(conditions);
        }
        let call = |(term, text): (Term, &str)| match term {
            Term::Call(name, arguments) => Ok((Condition::Call(name, arguments), text.to_owned())),
            _ => Err(self.unexpected("a comparison or `in`")),
        };
        left.into_iter().map(call).collect()
    }

    fn comparison(&mut self) -> Option<(&'static str, Op, bool)> {
        [
            ("<=", Op::Le, false),
            ("<", Op::Lt, false),
            (">=", Op::Le, true),
            (">", Op::Lt, true),
            ("==", Op::Eq, false),
            ("!=", Op::Ne, false),
        ]
        .into_iter()
        .find(|(symbol, ..)| self.eat(symbol))
    }

    fn membership(&mut self, left: Vec<(Term, &str)>) -> Result<Vec<(Condition, String)>, Cause> {
        let start = self.at;
        let condition: Box<dyn Fn(Term) -> Condition> = match self.peek().cloned() {
            Some(Token::Quoted(class)) => {
                self.at += 1;
                Box::new(move |term| Condition::Characters(term, class.clone()))
            }
            _ => {
                self.expect("{", "characters in quotes, or values in braces")?;
                let values = self.terms()?;
                self.expect("}", "`}`")?;
                Box::new(move |term| Condition::OneOf(term, values.clone()))
            }
        };
        let set = self.text_since(start);
        let member = |(term, text)| (condition(term), format!("{text} in {set}"));
        Ok(left.into_iter().map(member).collect())
    }

    /// Terms with commas between them, each with its text.
    fn operands(&mut self) -> Result<Vec<(Term, &'a str)>, Cause> {
        let mut operands = Vec::new();
        while operands.is_empty() || self.eat(",") {
            let start = self.at;
            operands.push((self.term()?, self.text_since(start)));
        }
        Ok(operands)
    }

    fn terms(&mut self) -> Result<Vec<Term>, Cause> {
        Ok(self.operands()?.into_iter().map(|(term, _)| term).collect())
    }

    pub fn term(&mut self) -> Result<Term, Cause> {
        let mut term = self.product()?;
        while let Some(op) = self.operator(&[("+", Op::Add), ("-", Op::Sub)]) {
            term = Term::binary(op, term, self.product()?);
        }
        Ok(term)
    }

    fn operator(&mut self, operators: &[(&str, Op)]) -> Option<Op> {
        let found = operators.iter().find(|(symbol, _)| self.eat(symbol));
        found.map(|&(_, op)| op)
    }

    fn product(&mut self) -> Result<Term, Cause> {
        let mut term = self.power()?;
        while let Some(op) = self.operator(&[("*", Op::Mul), ("/", Op::Div), ("%", Op::Rem)]) {
            term = Term::binary(op, term, self.power()?);
        }
        Ok(term)
    }

    fn power(&mut self) -> Result<Term, Cause> {
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            return Err(Cause::TooLarge {
                what: "levels in an expression",
                most: MOST_DEPTH,
            });
        }
        let term = if self.eat("-") {
            Term::binary(Op::Sub, Term::integer(0), self.power()?)
        } else {
            let base = self.atom()?;
            match self.eat("^") {
                true => Term::binary(Op::Pow, base, self.power()?),
                false => base,
            }
        };
        self.depth -= 1;
        Ok(term)
    }

    fn atom(&mut self) -> Result<Term, Cause> {
        for (open, close, expected) in [("(", ")", "`)`"), ("{", "}", "`}`"), ("|", "|", "`|`")] {
            if self.eat(open) {
                let inner = self.term()?;
                self.expect(close, expected)?;
                return Ok(match open {
                    "|" => Term::Call(open.into(), vec![inner]),
                    _ => inner,
                });
            }
        }
        let missing = self.unexpected("a value");
        match self.next() {
            Some(Token::Number(number)) => Ok(Term::Number(number)),
            Some(Token::Quoted(text)) => Ok(Term::Quoted(text)),
            Some(Token::Name(name)) if self.eat("(") => {
                let arguments = self.terms()?;
                self.expect(")", "`)`")?;
                Ok(Term::Call(name, arguments))
            }
            Some(Token::Name(name)) => Ok(match self.subscripts()? {
                none if none.is_empty() => Term::Name(name),
                subscripts => Term::Element(name, subscripts),
            }),
            _ => Err(missing),
        }
    }

    pub fn subscripts(&mut self) -> Result<Vec<Term>, Cause> {
        let mut subscripts = Vec::new();
        while self.eat("[") {
            subscripts.push(self.term()?);
            self.expect("]", "`]`")?;
        }
        Ok(subscripts)
    }
}
