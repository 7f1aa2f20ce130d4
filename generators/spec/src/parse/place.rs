//! Works out which rows an expression is about.

use crate::error::Cause;
use crate::expr::Expr;
use crate::model::{Branch, FILE, Model, ScopeId, Total};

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
