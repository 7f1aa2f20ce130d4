//! Turns the text of a spec into a [`Model`].

mod arithmetic;
mod constraints;
mod layout;
mod lower;
mod place;
mod syntax;
mod tokens;

use std::collections::{HashMap, HashSet};

use syntax::{Condition, Statement, Term};
pub(crate) use tokens::MOST_DIGITS;

use crate::error::{Cause, Part, Source, SpecError};
use crate::expr::Op;
use crate::model::{Kind, Model};

const MOST_BYTES: usize = 64 << 10;
const MOST_CONDITIONS: usize = 1000;
const MOST_DECIMALS: u32 = 18;

/// A spec whose constraints have been split into statements.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    input: String,
    statements: Vec<Statement>,
}

impl Text {
    pub fn new(input: &str, constraints: &[&str]) -> Result<Self, SpecError> {
        check_length(input, Part::Input)?;
        let (mut statements, mut conditions) = (Vec::new(), 0);
        for (index, text) in constraints.iter().enumerate() {
            check_length(text, Part::Constraints(index))?;
            statements.extend(syntax::statements(text, Part::Constraints(index))?);
        }
        for statement in &statements {
            conditions += statement.alternatives.iter().map(Vec::len).sum::<usize>();
            if conditions > MOST_CONDITIONS {
                let (what, most) = ("comparisons", MOST_CONDITIONS);
                return Err(Cause::TooLarge { what, most }.at(&statement.source));
            }
        }
        Ok(Self {
            input: input.to_owned(),
            statements,
        })
    }

    pub fn model(&self) -> Result<Model, SpecError> {
        self.model_of_first(self.statements.len())
    }

    /// The model with only the first `count` constraints. The kinds of the values come from all.
    fn model_of_first(&self, count: usize) -> Result<Model, SpecError> {
        let declared = Declarations::find(&self.statements)?;
        let mut model = layout::parse(&self.input, &declared)?;
        constraints::add(&mut model, &self.statements[..count], &declared)?;
        Ok(model)
    }

    /// The first constraint with which the model no longer `works`.
    pub fn first_to_blame(&self, works: impl Fn(Model) -> bool) -> Source {
        let counts: Vec<_> = (1..self.statements.len()).collect();
        let good = counts.partition_point(|&count| self.model_of_first(count).is_ok_and(&works));
        match self.statements.get(good) {
            Some(statement) => statement.source.clone(),
            None => first_line(&self.input, Part::Input),
        }
    }
}

fn first_line(text: &str, part: Part) -> Source {
    Source {
        part,
        line: 1,
        text: text.lines().next().unwrap_or_default().to_owned(),
    }
}

fn check_length(text: &str, part: Part) -> Result<(), SpecError> {
    if text.len() > MOST_BYTES {
        let (what, most) = ("bytes in one text", MOST_BYTES);
        return Err(Cause::TooLarge { what, most }.at(&first_line(text, part)));
    }
    Ok(())
}

/// What the constraints say of the kinds of values, which the layout depends on.
#[derive(Default)]
struct Declarations {
    kinds: HashMap<String, Kind>,
    /// The characters first stated for each string, before any group narrowed them.
    alphabets: HashMap<String, Vec<u8>>,
    /// The names whose `len` is constrained.
    measured: HashSet<String>,
}

impl Declarations {
    fn find(statements: &[Statement]) -> Result<Self, SpecError> {
        let mut found = Self::default();
        for statement in statements {
            if let [conditions] = &statement.alternatives[..] {
                for (condition, _) in conditions {
                    found
                        .add(condition)
                        .map_err(|cause| cause.at(&statement.source))?;
                }
            }
        }
        Ok(found)
    }

    fn add(&mut self, condition: &Condition) -> Result<(), Cause> {
        match condition {
            Condition::Characters(Term::Name(name), class) => {
                let class = tokens::character_class(class)?;
                self.alphabets.entry(name.clone()).or_insert(class.clone());
                let alphabet = class.clone();
                match self
                    .kinds
                    .entry(name.clone())
                    .or_insert(Kind::Character { alphabet })
                {
                    Kind::Character { alphabet } => {
                        alphabet.retain(|character| class.contains(character));
                        if alphabet.is_empty() {
                            return Err(Cause::Impossible);
                        }
                    }
                    _ => return Err(Cause::Misuse("a real number has no characters")),
                }
            }
            Condition::Compare(op, left, right) => {
                if let Some(name) = left.argument_of(&["decimals"]) {
                    self.add_real(name, *op, right)?;
                }
                let parts = left.parts().into_iter().chain(right.parts());
                let measured = parts.filter_map(|part| part.argument_of(&["len", "|"]));
                self.measured.extend(measured.map(str::to_owned));
            }
            _ => {}
        }
        Ok(())
    }

    fn add_real(&mut self, name: &str, op: Op, decimals: &Term) -> Result<(), Cause> {
        let decimals = match (op, decimals) {
            (Op::Eq | Op::Le, Term::Number(number)) if number.decimals == 0 => number.digits,
            _ => return Err(Cause::Usage("decimals(x) == 2, or decimals(x) <= 2")),
        };
        if decimals > MOST_DECIMALS.into() {
            let (what, most) = ("decimals in a value", MOST_DECIMALS as usize);
            return Err(Cause::TooLarge { what, most });
        }
        let (decimals, padded) = (decimals as u32, op == Op::Eq);
        let kind = match self.kinds.get(name) {
            Some(Kind::Character { .. }) => return Err(Cause::Misuse("a string has no decimals")),
            Some(&Kind::Real {
                decimals: before,
                padded: was_padded,
            }) => {
                if was_padded && decimals < before || padded && before < decimals {
                    return Err(Cause::Impossible);
                }
                Kind::Real {
                    decimals: decimals.min(before),
                    padded: padded || was_padded,
                }
            }
            _ => Kind::Real { decimals, padded },
        };
        self.kinds.insert(name.to_owned(), kind);
        Ok(())
    }
}
