//! The bounds of a spec, and which of them an input reaches.

use crate::Spec;
use crate::check::Checker;
use crate::domains::{Rules, Solver};
use crate::expr::{Expr, Op};
use crate::input::Input;
use crate::model::{Constraint, Model, Origin};

/// A stated `<=` or `<` that some legal input may meet exactly.
#[derive(Clone, Debug)]
pub struct Bound {
    /// The condition that it is met exactly.
    reached: Constraint,
}

impl Bound {
    /// The comparison as the user wrote it, such as `n <= 1e5`.
    pub fn text(&self) -> &str {
        &self.reached.text
    }
}

impl Spec {
    /// The bounds that no other constraint keeps out of reach, as a group's `n <= 10` does `n <= 1e5`.
    pub fn bounds(&self) -> Vec<Bound> {
        let mut bounds: Vec<Bound> = Vec::new();
        for constraint in self
            .model
            .constraints
            .iter()
            .filter(|constraint| constraint.origin == Origin::Stated)
        {
            let Some((op @ (Op::Le | Op::Lt), low, high)) = constraint.expr.as_binary() else {
                continue;
            };
            let expr = Op::Eq.of(Op::Add.of(low, i128::from(op == Op::Lt)), high);
            let bound = Bound {
                reached: Constraint {
                    expr,
                    ..constraint.clone()
                },
            };
            if !bounds
                .iter()
                .any(|known| known.reached.expr == bound.reached.expr)
                && self.may_reach(&bound)
            {
                bounds.push(bound);
            }
        }
        bounds
    }

    fn may_reach(&self, bound: &Bound) -> bool {
        let model = self.model_at(bound);
        let rules = Rules::all(&model);
        let solver = Solver::new(&model, &rules);
        // One row is enough, so what holds between rows is left out.
        let mut domains = self.finite.clone();
        solver.range(&bound.reached.expr, &domains).hi == 1
            && (bound.reached.scope != crate::model::FILE || solver.propagate(&mut domains))
    }

    /// The model in which the bound is met in every row, and there is such a row.
    fn model_at(&self, bound: &Bound) -> Model {
        let mut model = self.model.clone();
        let rows = self
            .model
            .upwards(bound.reached.scope)
            .map(|scope| &self.model.scopes[scope])
            .filter(|scope| scope.branch.is_none());
        let has_rows = rows.map(|scope| Constraint {
            expr: Op::Le.of(1, &scope.count),
            scope: scope.parent,
            branch: None,
            ..bound.reached.clone()
        });
        model
            .constraints
            .extend(has_rows.chain([bound.reached.clone()]));
        if let Some(branch) = bound.reached.branch {
            let expr = Op::Eq.of(
                Expr::Var(branch.choice),
                i128::from(branch.lines.trailing_zeros()),
            );
            model.constraints.push(Constraint {
                expr,
                scope: self.model.vars[branch.choice].scope,
                branch: None,
                ..bound.reached.clone()
            });
        }
        model
    }

    /// A spec whose inputs are legal under this one, and reach `bound`.
    pub(crate) fn at(&self, bound: &Bound) -> Option<Self> {
        Self::from_model(self.text.clone(), self.model_at(bound))
    }

    /// For each of `bounds`, whether some value in `input` meets it exactly.
    pub fn reached(&self, bounds: &[Bound], input: &Input) -> Vec<bool> {
        let checker = Checker::new(&self.model, input);
        let is_reached = |Bound { reached }: &Bound| {
            checker
                .find(reached.scope, |at| {
                    (at.is_in(reached.branch) && at.holds(&reached.expr)).then_some(())
                })
                .is_some()
        };
        bounds.iter().map(is_reached).collect()
    }
}
