//! Turns terms into expressions: looks up names, checks types and scales reals to integers.

mod functions;

use std::collections::HashMap;

use self::functions::misplaced;
use super::Declarations;
use super::arithmetic::{INTEGER, Type, aligned, arithmetic};
use super::syntax::{Condition, Term};
use super::tokens::character_class;
use crate::error::{Cause, suggest};
use crate::expr::{Expr, Op};
use crate::model::{FILE, Kind, Model, ScopeId, Total, VarId};

/// The state of lowering one condition.
pub(super) struct Lowering<'a> {
    model: &'a Model,
    declared: &'a Declarations,
    /// Totals that the model does not have yet. Their ids follow the model's.
    pub new_totals: Vec<Total>,
    /// The names that range over positions, as `i` does in `p[i] < i`.
    indices: HashMap<String, Expr>,
    /// The element that stands for its variable's current row.
    anchor: Option<Term>,
    /// The condition holds trivially in rows where one of these does.
    pub exemptions: Vec<Expr>,
    /// The subscripts must lie within their lists.
    pub requirements: Vec<Expr>,
    /// The deepest scope of the values that the condition names outside any total.
    context: Option<ScopeId>,
}

impl<'a> Lowering<'a> {
    pub fn new(model: &'a Model, declared: &'a Declarations) -> Self {
        Self {
            model,
            declared,
            new_totals: Vec::new(),
            indices: HashMap::new(),
            anchor: None,
            exemptions: Vec::new(),
            requirements: Vec::new(),
            context: None,
        }
    }

    /// An integer that depends only on single values.
    pub fn size(model: &'a Model, declared: &'a Declarations, term: &Term) -> Result<Expr, Cause> {
        let (size, kind) = Self::new(model, declared).term(term)?;
        let is_compound = |part: &&Expr| matches!(part, Expr::Total(_) | Expr::Element(..));
        if kind != INTEGER || size.parts().iter().any(is_compound) {
            return Err(Cause::Misuse(
                "a size must be an integer, worked out from single values",
            ));
        }
        Ok(size)
    }

    /// The digits and the decimals of a term without names.
    pub fn constant(term: &Term) -> Option<(i128, u32)> {
        match Lowering::new(&Model::default(), &Declarations::default()).term(term) {
            Ok((Expr::Const(digits), Type::Number(decimals))) => Some((digits, decimals)),
            _ => None,
        }
    }

    pub fn var(&self, name: &str) -> Result<VarId, Cause> {
        let names = || self.model.vars.iter().map(|var| var.name.as_str());
        names()
            .position(|known| known == name)
            .ok_or_else(|| Cause::UnknownName {
                name: name.to_owned(),
                suggestion: suggest(name, names().filter(|known| !known.is_empty())),
            })
    }

    /// Decides which rows a condition on these terms is about.
    ///
    /// A condition on `a[i]` and `a[i + 1]` becomes one on each element of `a` and the one before it.
    /// A condition on `a[k]` becomes one on each element, of which all but one are exempt. So a
    /// generator that goes through `a` in order meets each condition when it can still obey it.
    pub fn prepare(&mut self, terms: &[&Term], pin: bool) -> Result<(), Cause> {
        let parts: Vec<_> = terms.iter().flat_map(|term| term.parts()).collect();
        let named = terms.iter().flat_map(|term| outside_totals(term));
        self.context = named
            .filter_map(|name| self.var(name).ok())
            .map(|var| self.model.vars[var].scope)
            .max();
        let is_measured = |part: &Term| {
            parts.iter().any(|call| match call {
                Term::Call(name, inner) => name == "len" && inner.contains(part),
                _ => false,
            })
        };
        let elements =
            parts
                .iter()
                .filter(|part| !is_measured(part))
                .filter_map(|part| match part {
                    Term::Element(name, subscripts) => Some((*part, name, subscripts)),
                    _ => None,
                });
        let offsets = |subscripts: &[Term]| -> Vec<_> {
            subscripts
                .iter()
                .filter_map(|s| self.free_index(s))
                .map(|(_, offset)| offset)
                .collect()
        };
        let ranked = elements
            .max_by_key(|(_, _, subscripts)| (offsets(subscripts).len(), offsets(subscripts)));
        let Some((element, name, subscripts)) = ranked else {
            return Ok(());
        };
        let var = self.var(name)?;
        let scopes = self.subscripted(var, subscripts.len())?;
        let is_outside = self
            .context
            .is_none_or(|scope| !scopes.contains(&scope) && self.model.is_within(scopes[0], scope));
        if offsets(subscripts).is_empty() && !(pin && is_outside) {
            return Ok(());
        }
        for (subscript, scope) in subscripts.iter().zip(scopes) {
            match self.free_index(subscript) {
                Some((index, offset)) if !self.indices.contains_key(index) => {
                    self.indices
                        .insert(index.to_owned(), Op::Sub.of(Expr::Index(scope), offset));
                    if offset > 0 {
                        self.exemptions.push(Op::Lt.of(Expr::Index(scope), offset));
                    }
                }
                _ => {
                    let position = self.subscript(subscript, scope)?;
                    self.exemptions
                        .push(Op::Ne.of(Expr::Index(scope), position));
                }
            }
        }
        self.anchor = Some(element.clone());
        Ok(())
    }

    /// `i` and 1, for `i + 1` where `i` is not the name of a value. `sorted` and `symmetric` use
    /// names with a `#`, which no value can have.
    fn free_index<'t>(&self, subscript: &'t Term) -> Option<(&'t str, i128)> {
        let (name, offset) = match subscript {
            Term::Name(name) => (name, 0),
            Term::Binary(op @ (Op::Add | Op::Sub), sides) => match &**sides {
                [Term::Name(name), Term::Number(n)] if n.decimals == 0 => {
                    (name, op.apply(0, n.digits))
                }
                _ => return None,
            },
            _ => return None,
        };
        (matches!(name.as_str(), "i" | "j" | "k" | "#i" | "#j") && self.var(name).is_err())
            .then_some((name, offset))
    }

    /// The scopes that the subscripts of `var` run over.
    fn subscripted(&self, var: VarId, subscripts: usize) -> Result<Vec<ScopeId>, Cause> {
        let own = self.model.vars[var].scope;
        match (self.model.grid(var), subscripts) {
            (Some(scopes), 2) => Ok(scopes.into()),
            (None, 1) if own != FILE && self.model.outermost(var) == own => Ok(vec![own]),
            _ => Err(Cause::Misuse(
                "a list, a string or a repeated value takes one subscript, and a grid takes two",
            )),
        }
    }

    fn subscript(&mut self, term: &Term, scope: ScopeId) -> Result<Expr, Cause> {
        let (position, INTEGER) = self.term(term)? else {
            return Err(Cause::Misuse("a subscript must be an integer"));
        };
        let count = &self.model.scopes[scope].count;
        if position
            .parts()
            .iter()
            .any(|part| matches!(part, Expr::Index(_)))
        {
            self.exemptions
                .extend([Op::Lt.of(&position, 0), Op::Le.of(count, &position)]);
        } else {
            self.requirements
                .extend([Op::Le.of(0, &position), Op::Lt.of(&position, count)]);
        }
        Ok(position)
    }

    pub fn condition(&mut self, condition: &Condition) -> Result<Expr, Cause> {
        match condition {
            Condition::Compare(op, left, right) => self.compare(*op, left, right),
            Condition::Characters(term, class) => {
                let (subject, values) = self.members(term, &Term::Quoted(class.clone()))?;
                Ok(one_of(&subject, &values))
            }
            Condition::OneOf(term, values) => {
                let equal = values.iter().map(|value| self.compare(Op::Eq, term, value));
                Ok(any(equal.collect::<Result<_, _>>()?))
            }
            Condition::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
                ("prime", [term]) => match self.term(term)? {
                    (value, INTEGER) => Ok(Expr::Prime(Box::new(value))),
                    _ => Err(Cause::Misuse("only an integer can be prime")),
                },
                _ => Err(misplaced(name)),
            },
        }
    }

    fn compare(&mut self, op: Op, left: &Term, right: &Term) -> Result<Expr, Cause> {
        for (subject, other, turned) in [(left, right, false), (right, left, true)] {
            if other.is_constant() && self.is_character(subject) {
                let (subject, [value]) =
                    self.members(subject, other).and_then(|(subject, values)| {
                        let one = <[i128; 1]>::try_from(values);
                        Ok((
                            subject,
                            one.map_err(|_| {
                                Cause::Misuse("a character is compared with one character")
                            })?,
                        ))
                    })?;
                return Ok(if turned {
                    op.of(value, subject)
                } else {
                    op.of(subject, value)
                });
            }
        }
        match (self.term(left)?, self.term(right)?) {
            ((a, Type::Character(_)), (b, Type::Character(_))) => Ok(op.of(a, b)),
            (a, b) => aligned(a, b).map(|(a, b, _)| op.of(a, b)),
        }
    }

    fn is_character(&self, term: &Term) -> bool {
        let (Term::Name(name) | Term::Element(name, _)) = term else {
            return false;
        };
        self.var(name)
            .is_ok_and(|var| matches!(self.model.vars[var].kind, Kind::Character { .. }))
    }

    /// `subject`, and the values of it that the constant `set` stands for.
    pub fn members(&mut self, subject: &Term, set: &Term) -> Result<(Expr, Vec<i128>), Cause> {
        let (subject, kind) = self.term(subject)?;
        let Type::Character(var) = kind else {
            return match aligned((Expr::Const(0), kind), self.term(set)?)? {
                (_, Expr::Const(value), decimals) if Type::Number(decimals) == kind => {
                    Ok((subject, vec![value]))
                }
                _ => Err(Cause::Misuse(
                    "the value must be a constant of the same kind",
                )),
            };
        };
        let characters = match set {
            Term::Quoted(class) => character_class(class)?,
            Term::Number(n) if n.decimals == 0 && n.digits < 10 => vec![b'0' + n.digits as u8],
            _ => return Err(Cause::Misuse("a character is written in quotes")),
        };
        let name = &self.model.vars[var].name;
        if !characters
            .iter()
            .any(|character| self.declared.alphabets[name].contains(character))
        {
            return Err(Cause::NotInAlphabet {
                name: name.clone(),
                character: characters[0].into(),
            });
        }
        Ok((subject, characters.into_iter().map(i128::from).collect()))
    }

    fn typed(&self, expr: Expr, var: VarId) -> (Expr, Type) {
        match self.model.vars[var].kind {
            Kind::Character { .. } => (expr, Type::Character(var)),
            _ => (expr, Type::Number(self.model.decimals(var))),
        }
    }

    fn term(&mut self, term: &Term) -> Result<(Expr, Type), Cause> {
        match term {
            Term::Number(number) => Ok((Expr::Const(number.digits), Type::Number(number.decimals))),
            Term::Quoted(_) => Err(Cause::Misuse(
                "text is compared with a number; declare a string with a constraint such as `s in \"a-z\"`",
            )),
            Term::Name(name) => match self.indices.get(name) {
                Some(index) => Ok((index.clone(), INTEGER)),
                None => self.var(name).map(|var| self.typed(Expr::Var(var), var)),
            },
            Term::Element(name, subscripts) => {
                let var = self.var(name)?;
                if self.anchor.as_ref() == Some(term) {
                    return Ok(self.typed(Expr::Var(var), var));
                }
                let scopes = self.subscripted(var, subscripts.len())?;
                let positions = subscripts
                    .iter()
                    .zip(&scopes)
                    .map(|(term, &scope)| self.subscript(term, scope));
                let positions: Vec<_> = positions.collect::<Result<_, _>>()?;
                let is_current = positions
                    .iter()
                    .zip(scopes)
                    .all(|(at, scope)| *at == Expr::Index(scope));
                Ok(self.typed(
                    if is_current {
                        Expr::Var(var)
                    } else {
                        Expr::Element(var, positions)
                    },
                    var,
                ))
            }
            Term::Call(name, arguments) => self.call(name, arguments),
            Term::Binary(op, sides) => {
                let (left, right) = (self.term(&sides[0])?, self.term(&sides[1])?);
                arithmetic(*op, left, right)
            }
        }
    }
}

/// The names in `term` that stand for current values.
fn outside_totals(term: &Term) -> Vec<&str> {
    match term {
        Term::Name(name) => vec![name],
        Term::Call(name, arguments)
            if matches!(
                (name.as_str(), arguments.len()),
                ("sum" | "min" | "max" | "len", 1) | ("count", 2)
            ) =>
        {
            Vec::new()
        }
        Term::Call(_, inner) | Term::Element(_, inner) => {
            inner.iter().flat_map(outside_totals).collect()
        }
        Term::Binary(_, sides) => sides.iter().flat_map(outside_totals).collect(),
        Term::Number(_) | Term::Quoted(_) => Vec::new(),
    }
}

pub(super) fn any(conditions: Vec<Expr>) -> Expr {
    conditions
        .into_iter()
        .reduce(|a, b| Op::Or.of(a, b))
        .unwrap_or(Expr::Const(0))
}

pub(super) fn one_of(subject: &Expr, values: &[i128]) -> Expr {
    any(values
        .iter()
        .map(|&value| Op::Eq.of(subject, value))
        .collect())
}
