//! Running a [`Script`] over an input.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::CtdError;
use super::failure::{Failure, IllegalInput};
use super::number::{self, Number};
use super::pattern::Pattern;
use super::syntax::{
    Bounds, Command, Expression, Notation, Place, Script, Statement, Test, Until, Value,
};

/// Scripts run inside salto, with no sandbox to stop one that never ends or fills the memory.
const FREE_ROUNDS: u64 = 30_000_000;
const ROUNDS_PER_BYTE: u64 = 1_000;
const MAX_ROUNDS: u64 = 2_000_000_000;
const MAX_ELEMENTS: usize = 10_000_000;
const MAX_BULK: u64 = 256 << 20;
const MAX_PATTERNS: usize = 256;

type Outcome<T> = Result<T, Failure>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Short(u8, [i64; 2]),
    Long(Box<[Number]>),
}

#[derive(Default)]
struct Variable {
    plain: Option<Value>,
    elements: HashMap<Key, Value>,
    /// How often each value occurs in `elements`, kept from the first `INARRAY` on.
    tally: Option<HashMap<Value, usize>>,
}

struct Machine<'a> {
    names: &'a [String],
    input: &'a [u8],
    at: usize,
    /// The line of the script that is being run.
    line: usize,
    variables: Vec<Variable>,
    patterns: HashMap<Rc<[u8]>, Pattern>,
    rounds_left: u64,
    elements: usize,
    /// The bytes of the long values that have been put in arrays.
    bulk: u64,
}

pub(super) fn run(script: &Script, input: &[u8]) -> Result<(), CtdError> {
    let mut machine = Machine {
        names: &script.names,
        input,
        at: 0,
        line: 0,
        variables: script.names.iter().map(|_| Variable::default()).collect(),
        patterns: HashMap::new(),
        rounds_left: (FREE_ROUNDS + ROUNDS_PER_BYTE * input.len() as u64).min(MAX_ROUNDS),
        elements: 0,
        bulk: 0,
    };
    let Err(cause) = machine.block(&script.body) else {
        return Ok(());
    };
    if matches!(cause, Failure::OverLimit(_) | Failure::BadPattern(_)) {
        return Err(CtdError::Script {
            line: machine.line,
            cause: cause.to_string(),
        });
    }
    let before = &input[..machine.at];
    let line = 1 + memchr::memchr_iter(b'\n', before).count();
    let column = before.len() - memchr::memrchr(b'\n', before).map_or(0, |end| end + 1) + 1;
    Err(CtdError::Illegal(IllegalInput {
        line,
        column,
        script_line: machine.line,
        cause,
    }))
}

fn describe(text: &[u8]) -> String {
    match text {
        [] => "the end of the input".into(),
        b" " => "a space".into(),
        b"\n" => "a line break".into(),
        _ => format!("`{}`", text[..text.len().min(40)].escape_ascii()),
    }
}

fn over_limit<T>(cause: impl Into<Box<str>>) -> Outcome<T> {
    Err(Failure::OverLimit(cause.into()))
}

impl<'a> Machine<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.input[self.at..]
    }

    fn expected<T>(&self, what: &str) -> Outcome<T> {
        let rest = self.rest();
        let word = rest
            .iter()
            .take(40)
            .take_while(|byte| !byte.is_ascii_whitespace())
            .count();
        let found = describe(&rest[..word.max(1).min(rest.len())]);
        Err(Failure::Mismatch([what.into(), found].into()))
    }

    fn block(&mut self, body: &[Statement]) -> Outcome<()> {
        body.iter()
            .try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Outcome<()> {
        self.line = statement.line;
        match &statement.command {
            Command::Literal(text) => {
                let text = self.text(text)?;
                if !self.rest().starts_with(&text) {
                    return self.expected(&describe(&text));
                }
                self.at += text.len();
            }
            Command::Eof if self.rest().is_empty() => {}
            Command::Eof => return self.expected(&describe(b"")),
            Command::Int(bounds, place) => {
                let numeral = number::scan_integer(self.rest());
                if !numeral.is_canonical() {
                    return self.expected("an integer");
                }
                self.accept(numeral.integer()?, numeral.length, bounds, place.as_ref())?;
            }
            Command::Float {
                bounds,
                decimals,
                place,
                notation,
            } => self.float(bounds, decimals.as_ref(), place.as_ref(), *notation)?,
            Command::Regex(source, place) => self.regex(source, place.as_ref())?,
            Command::Assert(test) if self.test(test)? => {}
            Command::Assert(_) => return Err(Failure::Assertion),
            Command::Set(assignments) => {
                for (place, value) in assignments {
                    self.store(place, self.value(value)?)?;
                }
            }
            Command::Unset(variables) => {
                for variable in variables {
                    self.elements -= std::mem::take(&mut self.variables[*variable])
                        .elements
                        .len();
                }
            }
            Command::Loop {
                counter,
                until,
                separator,
                body,
            } => self.repeat(counter.as_ref(), until, separator.as_deref(), body)?,
            Command::If(test, then, otherwise) => {
                let holds = self.test(test)?;
                self.block(if holds { then } else { otherwise })?;
            }
        }
        Ok(())
    }

    /// Reads past `value`, which is `length` bytes long, if it is within `bounds`.
    fn accept(
        &mut self,
        value: Number,
        length: usize,
        [low, high]: &Bounds,
        place: Option<&Place>,
    ) -> Outcome<()> {
        let (low, high) = (self.number(low)?, self.number(high)?);
        if value < low || value > high {
            return self.expected(&format!("a number from {low} to {high}"));
        }
        self.at += length;
        place.map_or(Ok(()), |place| self.store(place, Value::Number(value)))
    }

    fn float(
        &mut self,
        bounds: &Bounds,
        decimals: Option<&Bounds>,
        place: Option<&Place>,
        notation: Notation,
    ) -> Outcome<()> {
        let numeral = number::scan(self.rest(), notation != Notation::Fixed);
        let has_exponent = !numeral.exponent.is_empty();
        if !numeral.is_canonical() {
            return self.expected("a number");
        }
        let is_normal = matches!(numeral.whole, [b'1'..=b'9']);
        if (notation == Notation::Scientific && !has_exponent)
            || (decimals.is_some() && has_exponent && !is_normal)
        {
            return self.expected("a number in scientific notation");
        }
        if let Some([least, most]) = decimals {
            let (least, most) = (self.number(least)?, self.number(most)?);
            if !(&least..=&most).contains(&&Number::Small(numeral.decimals.len() as i64)) {
                return self.expected(&format!("a number with {least} to {most} decimals"));
            }
        }
        // A value that is not kept, and is clear of both bounds, needs no exact arithmetic.
        let near = std::str::from_utf8(&self.rest()[..numeral.length])
            .ok()
            .and_then(|text| text.parse::<f64>().ok());
        if let (None, Some(near)) = (place, near)
            && self.number(&bounds[0])?.near() < near
            && near < self.number(&bounds[1])?.near()
        {
            self.at += numeral.length;
            return Ok(());
        }
        self.accept(numeral.float()?, numeral.length, bounds, place)
    }

    fn regex(&mut self, source: &Expression, place: Option<&Place>) -> Outcome<()> {
        let (source, rest) = (self.text(source)?, self.rest());
        let length = match self.patterns.get(&source) {
            Some(pattern) => pattern.length(rest),
            None if self.patterns.len() == MAX_PATTERNS => {
                return over_limit(format!("more than {MAX_PATTERNS} patterns"));
            }
            None => {
                let pattern = Pattern::new(&source)?;
                self.patterns
                    .entry(source.clone())
                    .or_insert(pattern)
                    .length(rest)
            }
        };
        let Some(length) = length else {
            return self.expected(&format!("a match of {}", describe(&source)));
        };
        self.at += length;
        place.map_or(Ok(()), |place| {
            self.store(place, Value::Text(rest[..length].into()))
        })
    }

    fn repeat(
        &mut self,
        counter: Option<&Place>,
        until: &Until,
        separator: Option<&Statement>,
        body: &[Statement],
    ) -> Outcome<()> {
        let line = self.line;
        let count = match until {
            Until::Fails(_) => i64::MAX,
            Until::Count(count) => match self.number(count)? {
                Number::Small(count) => count.max(0),
                other => return Err(Failure::BadCount(other.to_string().into())),
            },
        };
        for round in 0.. {
            self.line = line;
            if let Some(counter) = counter {
                self.store(counter, Value::Number(Number::Small(round)))?;
            }
            if round == count || matches!(until, Until::Fails(test) if !self.test(test)?) {
                break;
            }
            self.spend(1)?;
            if let Some(separator) = separator.filter(|_| round > 0) {
                self.statement(separator)?;
            }
            self.block(body)?;
        }
        Ok(())
    }

    fn spend(&mut self, rounds: usize) -> Outcome<()> {
        match self.rounds_left.checked_sub(rounds as u64) {
            Some(left) => self.rounds_left = left,
            None => return over_limit("this loop runs too long for the size of the input"),
        }
        Ok(())
    }

    fn key(&self, indices: &[Expression]) -> Outcome<Key> {
        let mut short = [0; 2];
        for (position, index) in indices.iter().enumerate() {
            match (self.number(index)?, short.get_mut(position)) {
                (Number::Small(index), Some(slot)) => *slot = index,
                _ => {
                    return Ok(Key::Long(
                        indices
                            .iter()
                            .map(|index| self.number(index))
                            .collect::<Outcome<_>>()?,
                    ));
                }
            }
        }
        Ok(Key::Short(indices.len() as u8, short))
    }

    fn store(&mut self, place: &Place, value: Value) -> Outcome<()> {
        if place.indices.is_empty() {
            self.variables[place.variable].plain = Some(value);
            return Ok(());
        }
        let key = self.key(&place.indices)?;
        let bulk = match &value {
            Value::Number(Number::Small(_)) => 0,
            Value::Number(Number::Large(large)) => large.bits() / 8,
            Value::Number(Number::Float(float)) => {
                (float.0.numer().bits() + float.0.denom().bits()) / 8
            }
            Value::Text(text) => text.len() as u64,
        };
        self.bulk += bulk.saturating_sub(32);
        if self.bulk > MAX_BULK + 4 * self.input.len() as u64 {
            return over_limit(format!(
                "it has put more than {} MiB of long values in arrays",
                MAX_BULK >> 20
            ));
        }
        let Variable {
            elements, tally, ..
        } = &mut self.variables[place.variable];
        if let Some(tally) = tally {
            *tally.entry(value.clone()).or_default() += 1;
        }
        match (elements.insert(key, value), tally) {
            (Some(old), Some(tally)) => *tally.entry(old).or_insert(1) -= 1,
            (Some(_), None) => {}
            (None, _) => self.elements += 1,
        }
        if self.elements > MAX_ELEMENTS {
            return over_limit(format!("its arrays hold more than {MAX_ELEMENTS} values"));
        }
        Ok(())
    }

    fn value(&self, expression: &Expression) -> Outcome<Value> {
        Ok(match expression {
            Expression::Constant(value) => value.clone(),
            Expression::Read(Place { variable, indices }) => {
                let Variable {
                    plain, elements, ..
                } = &self.variables[*variable];
                let value = if indices.is_empty() {
                    plain.as_ref()
                } else {
                    elements.get(&self.key(indices)?)
                };
                value
                    .ok_or_else(|| Failure::Unset(self.names[*variable].as_str().into()))?
                    .clone()
            }
            Expression::Length(text) => Value::Number(Number::Small(self.text(text)?.len() as i64)),
            Expression::Binary(operation, sides) => Value::Number(
                self.number(&sides[0])?
                    .apply(*operation, &self.number(&sides[1])?)?,
            ),
        })
    }

    fn number(&self, expression: &Expression) -> Outcome<Number> {
        match self.value(expression)? {
            Value::Number(number) => Ok(number),
            Value::Text(_) => Err(Failure::Undefined("a string stands where a number should")),
        }
    }

    fn text(&self, expression: &Expression) -> Outcome<Rc<[u8]>> {
        match self.value(expression)? {
            Value::Text(text) => Ok(text),
            Value::Number(_) => Err(Failure::Undefined("a number stands where a string should")),
        }
    }

    fn test(&mut self, test: &Test) -> Outcome<bool> {
        Ok(match test {
            Test::Compare(holds, [left, right]) => match (self.value(left)?, self.value(right)?) {
                (Value::Number(left), Value::Number(right)) => holds(left.cmp(&right)),
                (Value::Text(left), Value::Text(right)) => holds(left.cmp(&right)),
                _ => return Err(Failure::Undefined("a string is compared with a number")),
            },
            Test::Not(test) => !self.test(test)?,
            Test::And(sides) => self.test(&sides[0])? && self.test(&sides[1])?,
            Test::Or(sides) => self.test(&sides[0])? || self.test(&sides[1])?,
            Test::IsEof => self.rest().is_empty(),
            Test::Match(set) => {
                let set = self.text(set)?;
                self.rest().first().is_some_and(|next| set.contains(next))
            }
            Test::Unique(variables) => {
                self.spend(self.variables[variables[0]].elements.len())?;
                self.are_unique(variables)?
            }
            Test::InArray(value, variable) => {
                let value = self.value(value)?;
                let Variable {
                    plain,
                    elements,
                    tally,
                } = &mut self.variables[*variable];
                let tally = tally.get_or_insert_with(|| {
                    let mut tally = HashMap::new();
                    elements
                        .values()
                        .for_each(|value| *tally.entry(value.clone()).or_default() += 1);
                    tally
                });
                plain.as_ref() == Some(&value) || tally.get(&value).is_some_and(|count| *count > 0)
            }
        })
    }

    /// Whether no two indices hold the same tuple of values.
    fn are_unique(&self, variables: &[usize]) -> Outcome<bool> {
        let all: Vec<_> = variables
            .iter()
            .map(|variable| &self.variables[*variable])
            .collect();
        let first = &all[0].elements;
        let uneven = || Failure::Undefined("the arrays of UNIQUE have different indices");
        if all.iter().any(|other| other.elements.len() != first.len()) {
            return Err(uneven());
        }
        let mut tuples = Vec::with_capacity(first.len() * all.len());
        for (key, value) in first {
            tuples.push(value);
            for other in &all[1..] {
                tuples.push(other.elements.get(key).ok_or_else(uneven)?);
            }
        }
        tuples.extend(all.iter().filter_map(|variable| variable.plain.as_ref()));
        let mut seen = HashSet::with_capacity(first.len());
        Ok(tuples
            .chunks_exact(all.len())
            .all(|tuple| seen.insert(tuple)))
    }
}
