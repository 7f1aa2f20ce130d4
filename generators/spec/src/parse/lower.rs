//! Turns terms into expressions: looks up names, checks types and scales reals to integers.

use std::collections::HashMap;

use super::Declarations;
use super::syntax::{Condition, Term};
use super::tokens::character_class;
use crate::error::{Cause, suggest};
use crate::expr::{Expr, Op};
use crate::model::{Branch, FILE, Fold, Kind, Model, ScopeId, Total, VarId};

const FUNCTIONS: [&str; 19] = [
    "len",
    "abs",
    "min",
    "max",
    "sum",
    "count",
    "decimals",
    "border",
    "prime",
    "distinct",
    "sorted",
    "permutation",
    "symmetric",
    "tree",
    "graph",
    "connected",
    "digraph",
    "dag",
    "multigraph",
];
/// How many more decimals a quotient of reals keeps.
const QUOTIENT_DECIMALS: u32 = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Type {
    /// With this many decimals.
    Number(u32),
    Character(VarId),
}

const INTEGER: Type = Type::Number(0);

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
            parts.iter().any(|call| matches!(call, Term::Call(name, inner) if name == "len" && inner.contains(part)))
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

    fn call(&mut self, name: &str, arguments: &[Term]) -> Result<(Expr, Type), Cause> {
        match (name, arguments) {
            ("len", [Term::Element(name, row)])
                if row.len() == 1 && self.model.grid(self.var(name)?).is_some() =>
            {
                self.length(name, true)
            }
            ("len", [Term::Name(name)]) => self.length(name, false),
            ("|", [term @ Term::Name(name)]) if self.is_character(term) => self.length(name, false),
            ("abs" | "|", [term]) => {
                let (value, decimals) = number(self.term(term)?)?;
                Ok((Expr::Abs(Box::new(value)), Type::Number(decimals)))
            }
            ("sum", [term]) => self.total(name, Fold::Sum, term),
            ("min", [term]) => self.total(name, Fold::Min, term),
            ("max", [term]) => self.total(name, Fold::Max, term),
            ("min" | "max", [first, rest @ ..]) => {
                let op = if name == "min" { Op::Min } else { Op::Max };
                let first = self.term(first)?;
                rest.iter()
                    .try_fold(first, |all, next| arithmetic(op, all, self.term(next)?))
            }
            ("count", [subject @ Term::Name(own), set]) => {
                let (var, (subject, values)) = (self.var(own)?, self.members(subject, set)?);
                let shown = match set {
                    Term::Quoted(text) => format!("\"{text}\""),
                    _ => crate::write::number(values[0], &self.model.vars[var].kind),
                };
                let total = self.new_total(
                    format!("count({own}, {shown})"),
                    Fold::Sum,
                    one_of(&subject, &values),
                    false,
                )?;
                Ok((
                    self.add_total(Total {
                        counted: Some((var, values)),
                        ..total
                    }),
                    INTEGER,
                ))
            }
            // A statement's `n(n - 1)`.
            (_, [factor]) if !FUNCTIONS.contains(&name) && self.var(name).is_ok() => self.term(
                &Term::binary(Op::Mul, Term::Name(name.to_owned()), factor.clone()),
            ),
            _ => Err(misplaced(name)),
        }
    }

    /// A grid's length is its number of rows.
    fn length(&self, name: &str, of_row: bool) -> Result<(Expr, Type), Cause> {
        let var = &self.model.vars[self.var(name)?];
        match var.collection {
            Some(rows) if !of_row && self.model.grid(self.var(name)?).is_some() => {
                Ok((self.model.scopes[rows].count.clone(), INTEGER))
            }
            Some(_) => Ok((self.model.scopes[var.scope].count.clone(), INTEGER)),
            None => Err(Cause::Misuse(
                "only a list or a string has a length; declare a string with a constraint such as `s in \"a-z\"`",
            )),
        }
    }

    fn total(&mut self, function: &str, fold: Fold, term: &Term) -> Result<(Expr, Type), Cause> {
        let (expr, decimals) = number(self.term(term)?)?;
        let name = match expr {
            Expr::Var(var) => format!("{function}({})", self.model.vars[var].name),
            _ => format!("the {function}"),
        };
        let total = self.new_total(name, fold, expr, fold == Fold::Sum)?;
        Ok((
            self.add_total(Total { decimals, ..total }),
            Type::Number(decimals),
        ))
    }

    /// A total runs over the list that its term names, or else over the term's own `repeat`. A `wide`
    /// one runs over the repeats around that too, as far out as the other values in the condition allow.
    fn new_total(&self, name: String, fold: Fold, term: Expr, wide: bool) -> Result<Total, Cause> {
        let model = self.model;
        if term
            .parts()
            .iter()
            .any(|part| matches!(part, Expr::Total(_) | Expr::Element(..) | Expr::Index(_)))
        {
            return Err(Cause::Misuse(
                "`sum`, `min` and `max` cannot hold subscripts or each other",
            ));
        }
        let (inner, branch) = place(model, &[], &term)?;
        if inner == FILE {
            return Err(Cause::Misuse(
                "`sum`, `count`, `min` and `max` need a list or a repeated value",
            ));
        }
        let own = term
            .vars()
            .into_iter()
            .map(|var| &model.vars[var])
            .filter(|var| var.scope == inner);
        let context = self.context.unwrap_or(FILE);
        let over = match own.filter_map(|var| var.collection).min() {
            Some(collection) => collection,
            None if wide && context != inner && model.is_within(inner, context) => {
                model.path(context, inner)[0]
            }
            None => inner,
        };
        Ok(Total {
            fold,
            term,
            over,
            inner,
            branch,
            counted: None,
            decimals: 0,
            name,
        })
    }

    fn add_total(&mut self, total: Total) -> Expr {
        let known = self
            .model
            .totals
            .iter()
            .chain(&self.new_totals)
            .position(|known| *known == total);
        Expr::Total(known.unwrap_or_else(|| {
            self.new_totals.push(total);
            self.model.totals.len() + self.new_totals.len() - 1
        }))
    }
}

/// The scope in whose rows `expr` has a value, and the lines of an `either` in which it has one.
pub(super) fn place(
    model: &Model,
    new_totals: &[Total],
    expr: &Expr,
) -> Result<(ScopeId, Option<Branch>), Cause> {
    let (mut deepest, mut branch) = (FILE, None::<Branch>);
    for part in expr.parts() {
        let (scope, own) = match *part {
            Expr::Var(var) => (model.vars[var].scope, model.vars[var].branch),
            Expr::Index(scope) => (scope, None),
            Expr::Element(var, _)
                if model.vars[var].collection.is_none() && model.vars[var].branch.is_some() =>
            {
                return Err(Cause::Misuse(
                    "a value in an `either` cannot be compared with its other repetitions",
                ));
            }
            Expr::Element(var, _) => (
                model.scopes[model.outermost(var)].parent,
                model.vars[var].branch,
            ),
            Expr::Total(id) => {
                let over = model
                    .totals
                    .get(id)
                    .unwrap_or_else(|| &new_totals[id - model.totals.len()])
                    .over;
                (model.scopes[over].parent, model.scopes[over].branch)
            }
            _ => continue,
        };
        if model.is_within(scope, deepest) {
            deepest = scope;
        } else if !model.is_within(deepest, scope) {
            return Err(Cause::Misuse(
                "it relates values of different lists or repetitions; use `min`, `max` or a subscript for one of them",
            ));
        }
        branch = match (branch, own) {
            (Some(a), Some(b)) if a.choice == b.choice && a.lines & b.lines != 0 => Some(Branch {
                lines: a.lines & b.lines,
                ..a
            }),
            (Some(_), Some(_)) => {
                return Err(Cause::Misuse(
                    "it relates values of different lines of an `either`",
                ));
            }
            (a, b) => a.or(b),
        };
    }
    Ok((deepest, branch))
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

/// Why the function `name` cannot be called here, or not with these arguments.
fn misplaced(name: &str) -> Cause {
    Cause::Usage(match name {
        "len" => "len(s) <= 80",
        "abs" | "|" => "abs(x) <= 100",
        "sum" | "min" | "max" => "sum(a) <= 100",
        "count" => "count(grid, \"C\") == 1",
        "decimals" => "decimals(x) == 2, as a constraint of its own",
        "border" => "border(grid, 1) == \"#\", as a constraint of its own",
        "prime" => "prime(p)",
        "distinct" | "sorted" | "permutation" | "symmetric" => {
            "distinct(a), as a constraint of its own"
        }
        _ if FUNCTIONS.contains(&name) => "tree(n, u, v), as a constraint of its own",
        _ => {
            return Cause::UnknownFunction {
                name: name.to_owned(),
                suggestion: suggest(name, FUNCTIONS),
            };
        }
    })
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

fn number((expr, kind): (Expr, Type)) -> Result<(Expr, u32), Cause> {
    match kind {
        Type::Number(decimals) => Ok((expr, decimals)),
        Type::Character(_) => Err(Cause::Misuse(
            "a string is used as a number; `len(s)` is its length",
        )),
    }
}

fn scaled(expr: Expr, decimals: u32) -> Expr {
    Op::Mul.of(expr, 10_i128.saturating_pow(decimals))
}

/// Two numbers with the same number of decimals.
fn aligned(a: (Expr, Type), b: (Expr, Type)) -> Result<(Expr, Expr, u32), Cause> {
    let ((a, own), (b, other)) = (number(a)?, number(b)?);
    let decimals = own.max(other);
    Ok((
        scaled(a, decimals - own),
        scaled(b, decimals - other),
        decimals,
    ))
}

fn arithmetic(op: Op, left: (Expr, Type), right: (Expr, Type)) -> Result<(Expr, Type), Cause> {
    let ((a, own), (b, other)) = (number(left.clone())?, number(right.clone())?);
    let (expr, decimals) = match (op, &a, &b) {
        (Op::Div | Op::Rem, _, Expr::Const(0)) => return Err(Cause::Misuse("it divides by zero")),
        (Op::Mul, ..) => (op.of(a, b), own + other),
        (Op::Div, ..) if own + other == 0 => (op.of(a, b), 0),
        (Op::Div, ..) => (
            op.of(scaled(a, other + QUOTIENT_DECIMALS), b),
            own + QUOTIENT_DECIMALS,
        ),
        (Op::Pow, Expr::Const(10), &Expr::Const(power @ -18..0)) if own + other == 0 => {
            (Expr::Const(1), -power as u32)
        }
        (Op::Pow, _, &Expr::Const(power @ 0..=36)) if other == 0 => {
            (op.of(a, b), own * power as u32)
        }
        (Op::Pow, ..) if own + other == 0 => (op.of(a, b), 0),
        (Op::Pow, ..) => {
            return Err(Cause::Misuse(
                "a power of a real needs a constant whole exponent",
            ));
        }
        _ => aligned(left, right).map(|(a, b, decimals)| (op.of(a, b), decimals))?,
    };
    let most = super::MOST_DIGITS;
    if decimals as usize > most
        || matches!(expr, Expr::Const(value) if value.abs() > 10_i128.pow(most as u32))
    {
        return Err(Cause::TooLarge {
            what: "digits in a number",
            most,
        });
    }
    Ok((expr, Type::Number(decimals)))
}
