//! What each value is for, as far as the spec shows it: a size, a position, an end of a range.

use crate::expr::{Expr, Op};
use crate::model::{FILE, Kind, Model, Origin, ScopeId, TotalId, VarId};

#[derive(Clone, Debug)]
pub(crate) struct Roles {
    /// The values that count something, or that bound a repeated value, in the order that they are read.
    pub sizes: Vec<VarId>,
    /// The repetition of independent cases, with the value that counts them.
    pub cases: Option<(ScopeId, VarId)>,
    /// For each variable that is no size, the size that bounds it.
    pub bounded_by: Vec<Option<VarId>>,
    pub pairs: Vec<Pair>,
    /// The lists whose elements are bounded by their own position, as parents in a tree are.
    pub parents: Vec<VarId>,
    pub orders: Vec<Order>,
    /// For each variable that has only some listed values, those values.
    pub choices: Vec<Option<Vec<i128>>>,
}

/// The ends of a range, or two positions in one query.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub vars: [VarId; 2],
    /// If the first may not exceed the second, the least difference between them.
    pub gap: Option<i128>,
}

/// A list that must be sorted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub var: VarId,
    pub descending: bool,
    pub strict: bool,
}

impl Roles {
    pub fn of(model: &Model) -> Self {
        let comparisons = model
            .constraints
            .iter()
            .filter(|c| c.origin != Origin::Derived);
        let below: Vec<_> = comparisons
            .filter_map(|c| c.expr.as_binary())
            .filter(|(op, ..)| matches!(op, Op::Le | Op::Lt))
            .collect();
        let links: Vec<_> = below
            .iter()
            .filter_map(|(_, low, high)| Some((*low.vars().last()?, *high.vars().first()?)))
            .filter(|&(low, high)| {
                model.vars[low].kind == Kind::Integer && model.vars[high].collection.is_none()
            })
            .collect();
        let counts = model
            .scopes
            .iter()
            .map(|scope| &scope.count)
            .chain(model.graphs.iter().map(|graph| &graph.vertices));
        let mut sizes: Vec<_> = counts.flat_map(Expr::vars).collect();
        sizes.extend(
            links
                .iter()
                .filter(|&&(low, high)| model.vars[high].scope < model.vars[low].scope)
                .map(|link| link.1),
        );
        sizes.sort_unstable();
        sizes.dedup();

        let mut bounded_by = vec![None; model.vars.len()];
        for _ in 0..model.vars.len().min(8) {
            for &(low, high) in links.iter().filter(|(low, _)| !sizes.contains(low)) {
                bounded_by[low] = bounded_by[low].or(if sizes.contains(&high) {
                    Some(high)
                } else {
                    bounded_by[high]
                });
            }
        }
        let parents = below.iter().filter_map(|(_, low, high)| match **low {
            Expr::Var(var) if high.parts().contains(&&Expr::Index(model.vars[var].scope)) => {
                Some(var)
            }
            _ => None,
        });
        let mut roles = Self {
            cases: cases(model),
            parents: parents
                .filter(|&var| model.grid(var).is_none() && !sizes.contains(&var))
                .collect(),
            orders: model
                .constraints
                .iter()
                .filter_map(|constraint| order(model, &constraint.expr))
                .collect(),
            choices: (0..model.vars.len())
                .map(|var| choices(model, var))
                .collect(),
            pairs: Vec::new(),
            sizes,
            bounded_by,
        };
        let ordered = below
            .iter()
            .filter_map(|&(op, low, high)| match (low, high) {
                (&Expr::Var(low), &Expr::Var(high)) => Some(Pair {
                    vars: [low, high],
                    gap: Some((op == Op::Lt).into()),
                }),
                _ => None,
            });
        let neighbours = (1..model.vars.len()).map(|var| Pair {
            vars: [var - 1, var],
            gap: None,
        });
        for pair in ordered.chain(neighbours) {
            if roles.is_new_pair(model, pair) {
                roles.pairs.push(pair);
            }
        }
        roles
    }

    fn is_new_pair(&self, model: &Model, pair: Pair) -> bool {
        let [a, b] = pair.vars.map(|var| &model.vars[var]);
        let is_free = |var: VarId| {
            !self.sizes.contains(&var)
                && !self.parents.contains(&var)
                && self.choices[var].is_none()
                && model.grid(var).is_none()
                && !model.graphs.iter().any(|graph| graph.ends.contains(&var))
                && !self.pairs.iter().any(|pair| pair.vars.contains(&var))
        };
        let [bound, other_bound] = pair.vars.map(|var| self.bounded_by[var]);
        let go_together = bound.is_some()
            && bound == other_bound
            && a.source == b.source
            && a.collection.is_none();
        a.scope == b.scope
            && a.scope != FILE
            && pair.vars[0] != pair.vars[1]
            && pair.vars.into_iter().all(is_free)
            && (pair.gap.is_some() || go_together)
    }

    pub fn order(&self, var: VarId) -> Option<Order> {
        self.orders
            .iter()
            .copied()
            .filter(|order| order.var == var)
            .max_by_key(|order| order.strict)
    }
}

/// A file of cases holds one count and one repetition, which has lists or repetitions of its own.
fn cases(model: &Model) -> Option<(ScopeId, VarId)> {
    match (
        &model.scopes[FILE].vars[..],
        &model.scopes[FILE].children[..],
    ) {
        (&[count], &[scope]) => {
            let own = &model.scopes[scope];
            let is_grid = model.vars.iter().any(|var| var.collection == Some(scope));
            let is_graph = model
                .graphs
                .iter()
                .any(|graph| graph.vertices.vars().contains(&count));
            (own.count == Expr::Var(count) && !own.children.is_empty() && !is_grid && !is_graph)
                .then_some((scope, count))
        }
        _ => None,
    }
}

/// Recognises `a[i] <= a[i + 1]` and its like, as the parser leaves them.
fn order(model: &Model, expr: &Expr) -> Option<Order> {
    let (Op::Or, _, comparison) = expr.as_binary()? else {
        return None;
    };
    let (op @ (Op::Le | Op::Lt), low, high) = comparison.as_binary()? else {
        return None;
    };
    let (var, subscripts, descending) = match (low, high) {
        (Expr::Element(own, subscripts), Expr::Var(var)) if own == var => (*var, subscripts, false),
        (Expr::Var(var), Expr::Element(own, subscripts)) if own == var => (*var, subscripts, true),
        _ => return None,
    };
    let previous = Op::Sub.of(Expr::Index(model.vars[var].scope), 1);
    (subscripts[..] == [previous]).then_some(Order {
        var,
        descending,
        strict: op == Op::Lt,
    })
}

fn choices(model: &Model, var: VarId) -> Option<Vec<i128>> {
    fn listed(expr: &Expr, var: VarId) -> Option<Vec<i128>> {
        match expr.as_binary()? {
            (Op::Or, first, second) => Some([listed(first, var)?, listed(second, var)?].concat()),
            (Op::Eq, &Expr::Var(own), &Expr::Const(value)) if own == var => Some(vec![value]),
            _ => None,
        }
    }
    match &model.vars[var].kind {
        Kind::Character { alphabet } => {
            Some(alphabet.iter().map(|&character| character.into()).collect())
        }
        _ => model
            .constraints
            .iter()
            .find_map(|constraint| listed(&constraint.expr, var))
            .map(|mut values| {
                values.sort_unstable();
                values
            }),
    }
}

/// Whether a `count` is met by changing a finished list or grid, rather than row by row.
pub(crate) fn is_met_afterwards(model: &Model, total: TotalId) -> bool {
    let total = &model.totals[total];
    total.counted.as_ref().is_some_and(|&(var, _)| {
        let is_plain = total.over == total.inner && model.scopes[total.inner].children.is_empty();
        total.branch.is_none() && (is_plain || model.grid(var).is_some())
    })
}
