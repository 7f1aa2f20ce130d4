//! From tokens to a [`Script`], with constant arithmetic worked out on the way.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::CtdError;
use super::number::{self, Arithmetic, Number};
use super::syntax::{
    Bounds, Command, Expression, Notation, Place, Script, Statement, Test, Until, Value,
};
use super::tokens::{self, Token};

type Result<T> = std::result::Result<T, CtdError>;

/// Of blocks, brackets and chains of operators together. It bounds every recursion.
const MAX_DEPTH: usize = 150;
const NOT: u8 = 3;
const NEGATION: u8 = 7;

/// Tests and values share their brackets, so which one a bracket holds shows only afterwards.
enum Term {
    Value(Expression),
    Test(Test),
}

enum Operator {
    Or,
    And,
    Compare(fn(Ordering) -> bool),
    Arithmetic(Arithmetic),
}

struct Parser {
    tokens: Vec<(Token, usize)>,
    at: usize,
    depth: usize,
    variables: HashMap<String, usize>,
}

pub(super) fn script(source: &[u8]) -> Result<Script> {
    let mut parser = Parser {
        tokens: tokens::split(source)?,
        at: 0,
        depth: 0,
        variables: HashMap::new(),
    };
    let mut body = parser.block()?;
    if *parser.peek() != Token::End {
        return Err(parser.expected("a command"));
    }
    body.push(Statement {
        line: parser.line(),
        command: Command::Eof,
    });
    let mut names: Vec<_> = parser.variables.into_iter().collect();
    names.sort_by_key(|(_, index)| *index);
    Ok(Script {
        body,
        names: names.into_iter().map(|(name, _)| name).collect(),
    })
}

fn operator(token: &Token) -> Option<(u8, Operator)> {
    let Token::Symbol(symbol) = token else {
        return None;
    };
    Some(match *symbol {
        "||" => (1, Operator::Or),
        "&&" => (2, Operator::And),
        "<" => (4, Operator::Compare(Ordering::is_lt)),
        "<=" => (4, Operator::Compare(Ordering::is_le)),
        ">" => (4, Operator::Compare(Ordering::is_gt)),
        ">=" => (4, Operator::Compare(Ordering::is_ge)),
        "==" => (4, Operator::Compare(Ordering::is_eq)),
        "!=" => (4, Operator::Compare(Ordering::is_ne)),
        "+" => (5, Operator::Arithmetic(Arithmetic::Add)),
        "-" => (5, Operator::Arithmetic(Arithmetic::Subtract)),
        "*" => (6, Operator::Arithmetic(Arithmetic::Multiply)),
        "/" => (6, Operator::Arithmetic(Arithmetic::Divide)),
        "%" => (6, Operator::Arithmetic(Arithmetic::Remainder)),
        "^" => (8, Operator::Arithmetic(Arithmetic::Power)),
        _ => return None,
    })
}

fn arithmetic(operation: Arithmetic, left: Expression, right: Expression) -> Expression {
    if let (Expression::Constant(Value::Number(a)), Expression::Constant(Value::Number(b))) =
        (&left, &right)
        && let Ok(result) = a.apply(operation, b)
    {
        return Expression::Constant(Value::Number(result));
    }
    Expression::Binary(operation, Box::new([left, right]))
}

fn text(bytes: &[u8]) -> Expression {
    Expression::Constant(Value::Text(bytes.into()))
}

impl Parser {
    fn peek(&self) -> &Token {
        &self.tokens[self.at].0
    }

    fn line(&self) -> usize {
        self.tokens[self.at].1
    }

    fn error(&self, cause: impl Into<String>) -> CtdError {
        CtdError::Script {
            line: self.line(),
            cause: cause.into(),
        }
    }

    fn expected(&self, what: &str) -> CtdError {
        self.error(format!("expected {what}, found {}", self.peek()))
    }

    fn sees(&self, word: &str) -> bool {
        match self.peek() {
            Token::Symbol(symbol) => *symbol == word,
            Token::Keyword(keyword) => keyword == word,
            _ => false,
        }
    }

    fn eat(&mut self, word: &str) -> bool {
        let found = self.sees(word);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        if self.eat(word) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{word}`")))
        }
    }

    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.error(format!("nested or chained more than {MAX_DEPTH} deep")));
        }
        Ok(())
    }

    fn in_brackets<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let value = inside(self)?;
        self.expect(")")?;
        Ok(value)
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn optional<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.eat(",").then(|| item(self)).transpose()
    }

    fn then_comma<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<T> {
        let value = item(self)?;
        self.expect(",")?;
        Ok(value)
    }

    fn block(&mut self) -> Result<Vec<Statement>> {
        let mut body = Vec::new();
        while *self.peek() != Token::End && !self.sees("END") && !self.sees("ELSE") {
            body.push(self.statement()?);
        }
        Ok(body)
    }

    fn statement(&mut self) -> Result<Statement> {
        let (Token::Keyword(keyword), line) = self.tokens[self.at].clone() else {
            return Err(self.expected("a command"));
        };
        self.deepen()?;
        self.at += 1;
        let command = match keyword.as_str() {
            "SPACE" => Command::Literal(text(b" ")),
            "NEWLINE" => Command::Literal(text(b"\n")),
            "EOF" => Command::Eof,
            "STRING" => Command::Literal(self.in_brackets(Self::value)?),
            "INT" => {
                self.in_brackets(|p| Ok(Command::Int(p.bounds()?, p.optional(Self::place)?)))?
            }
            "FLOAT" | "FLOATP" => self.in_brackets(|p| p.float(keyword == "FLOATP"))?,
            "REGEX" => {
                self.in_brackets(|p| Ok(Command::Regex(p.value()?, p.optional(Self::place)?)))?
            }
            "ASSERT" => Command::Assert(self.in_brackets(Self::test)?),
            "SET" => Command::Set(self.in_brackets(|p| p.list(Self::assignment))?),
            "UNSET" => Command::Unset(self.in_brackets(|p| p.list(Self::variable))?),
            "REP" | "REPI" | "WHILE" | "WHILEI" => self.repetition(&keyword)?,
            "IF" => self.condition()?,
            _ => {
                return Err(CtdError::Script {
                    line,
                    cause: format!("unknown command `{keyword:.40}`"),
                });
            }
        };
        self.depth -= 1;
        Ok(Statement { line, command })
    }

    fn float(&mut self, with_decimals: bool) -> Result<Command> {
        let bounds = self.bounds()?;
        let decimals = with_decimals
            .then(|| self.expect(",").and_then(|()| self.bounds()))
            .transpose()?;
        let place = self.optional(Self::place)?;
        let notation = match self.eat(",") {
            false => Notation::Any,
            true if self.eat("FIXED") => Notation::Fixed,
            true if self.eat("SCIENTIFIC") => Notation::Scientific,
            true => return Err(self.expected("FIXED or SCIENTIFIC")),
        };
        Ok(Command::Float {
            bounds,
            decimals,
            place,
            notation,
        })
    }

    fn repetition(&mut self, keyword: &str) -> Result<Command> {
        self.expect("(")?;
        let counter = keyword
            .ends_with('I')
            .then(|| self.then_comma(Self::place))
            .transpose()?;
        let until = if keyword.starts_with("REP") {
            Until::Count(self.value()?)
        } else {
            Until::Fails(self.test()?)
        };
        let separator = self.optional(Self::statement)?.map(Box::new);
        self.expect(")")?;
        let body = self.block()?;
        self.expect("END")?;
        Ok(Command::Loop {
            counter,
            until,
            separator,
            body,
        })
    }

    fn condition(&mut self) -> Result<Command> {
        let (test, then) = (self.in_brackets(Self::test)?, self.block()?);
        let otherwise = if self.eat("ELSE") {
            self.block()?
        } else {
            Vec::new()
        };
        self.expect("END")?;
        Ok(Command::If(test, then, otherwise))
    }

    fn assignment(&mut self) -> Result<(Place, Expression)> {
        let place = self.place()?;
        self.expect("=")?;
        Ok((place, self.value()?))
    }

    fn bounds(&mut self) -> Result<Bounds> {
        Ok([self.then_comma(Self::value)?, self.value()?])
    }

    fn variable(&mut self) -> Result<usize> {
        let Token::Variable(name) = self.peek().clone() else {
            return Err(self.expected("a variable"));
        };
        self.at += 1;
        let next = self.variables.len();
        Ok(*self.variables.entry(name).or_insert(next))
    }

    fn place(&mut self) -> Result<Place> {
        let mut place = Place {
            variable: self.variable()?,
            indices: Vec::new(),
        };
        if self.eat("[") {
            place.indices = self.list(Self::value)?;
            self.expect("]")?;
        }
        Ok(place)
    }

    fn value(&mut self) -> Result<Expression> {
        self.term(0).and_then(|term| self.as_value(term))
    }

    fn test(&mut self) -> Result<Test> {
        self.term(0).and_then(|term| self.as_test(term))
    }

    fn as_value(&self, term: Term) -> Result<Expression> {
        match term {
            Term::Value(value) => Ok(value),
            Term::Test(_) => Err(self.error("expected a value, found a test")),
        }
    }

    fn as_test(&self, term: Term) -> Result<Test> {
        match term {
            Term::Test(test) => Ok(test),
            Term::Value(_) => Err(self.error("expected a test, found a value")),
        }
    }

    /// Takes in the operators that bind at least as tightly as `least`. All group to the left.
    fn term(&mut self, least: u8) -> Result<Term> {
        let depth = self.depth;
        self.deepen()?;
        let mut left = self.operand()?;
        while let Some((binding, operator)) =
            operator(self.peek()).filter(|(binding, _)| *binding >= least)
        {
            self.at += 1;
            self.deepen()?;
            let right = self.term(binding + 1)?;
            left = match operator {
                Operator::Or => Term::Test(Test::Or(Box::new([
                    self.as_test(left)?,
                    self.as_test(right)?,
                ]))),
                Operator::And => Term::Test(Test::And(Box::new([
                    self.as_test(left)?,
                    self.as_test(right)?,
                ]))),
                Operator::Compare(holds) => Term::Test(Test::Compare(
                    holds,
                    [self.as_value(left)?, self.as_value(right)?],
                )),
                Operator::Arithmetic(operation) => Term::Value(arithmetic(
                    operation,
                    self.as_value(left)?,
                    self.as_value(right)?,
                )),
            };
        }
        self.depth = depth;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Term> {
        let token = self.peek().clone();
        match &token {
            Token::Variable(_) => return Ok(Term::Value(Expression::Read(self.place()?))),
            Token::Symbol("(") => return self.in_brackets(|p| p.term(0)),
            Token::Number(_) | Token::Text(_) | Token::Keyword(_) | Token::Symbol("-" | "!") => {
                self.at += 1
            }
            _ => return Err(self.expected("a value or a test")),
        }
        Ok(match token {
            Token::Number(digits) => {
                let numeral = number::scan(digits.as_bytes(), true);
                let number = if numeral.whole.len() == digits.len() {
                    numeral.integer()
                } else {
                    numeral.float()
                };
                Term::Value(Expression::Constant(Value::Number(
                    number.map_err(|cause| self.error(cause.to_string()))?,
                )))
            }
            Token::Text(bytes) => Term::Value(text(&bytes)),
            Token::Keyword(name) => self.function(&name)?,
            Token::Symbol("!") => Term::Test(Test::Not(Box::new(
                self.term(NOT).and_then(|term| self.as_test(term))?,
            ))),
            _ => {
                let zero = Expression::Constant(Value::Number(Number::Small(0)));
                let value = self.term(NEGATION).and_then(|term| self.as_value(term))?;
                Term::Value(arithmetic(Arithmetic::Subtract, zero, value))
            }
        })
    }

    fn function(&mut self, name: &str) -> Result<Term> {
        Ok(Term::Test(match name {
            "STRLEN" => {
                return Ok(Term::Value(Expression::Length(Box::new(
                    self.in_brackets(Self::value)?,
                ))));
            }
            "ISEOF" => Test::IsEof,
            "MATCH" => Test::Match(self.in_brackets(Self::value)?),
            "UNIQUE" => Test::Unique(self.in_brackets(|p| p.list(Self::variable))?),
            "INARRAY" => {
                self.in_brackets(|p| Ok(Test::InArray(p.then_comma(Self::value)?, p.variable()?)))?
            }
            _ => return Err(self.error(format!("unknown function `{name:.40}`"))),
        }))
    }
}
