//! Lowers calls of the functions that give a value, such as `len` and `sum`.

use super::{Lowering, one_of};
use crate::error::{Cause, suggest};
use crate::expr::{Expr, Op};
use crate::model::{FILE, Fold, Total};
use crate::parse::arithmetic::{INTEGER, Type, arithmetic, number};
use crate::parse::place::place;
use crate::parse::syntax::Term;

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

impl Lowering<'_> {
    pub(super) fn call(&mut self, name: &str, arguments: &[Term]) -> Result<(Expr, Type), Cause> {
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

/// Why the function `name` cannot be called here, or not with these arguments.
pub(super) fn misplaced(name: &str) -> Cause {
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
