//! Integer expressions. A condition is an expression that is 1 or 0.
//!
//! Reals are scaled to integers by the parser. Arithmetic saturates, so it cannot fail.

use crate::model::{ScopeId, TotalId, VarId};
use crate::primes::is_prime;

/// Where arithmetic saturates, in both directions.
pub(crate) const INFINITY: i128 = i128::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expr {
    Const(i128),
    /// Its value in the current row of its scope.
    Var(VarId),
    Total(TotalId),
    /// The position of the current row of a scope, from 0.
    Index(ScopeId),
    Element(VarId, Vec<Expr>),
    Abs(Box<Expr>),
    Prime(Box<Expr>),
    Binary(Op, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Min,
    Max,
    Eq,
    Ne,
    Lt,
    Le,
    And,
    Or,
}

impl Op {
    /// A remainder is never negative. Dividing by 0, or a negative power, gives 0.
    pub fn apply(self, a: i128, b: i128) -> i128 {
        match self {
            Self::Add => a.saturating_add(b),
            Self::Sub => a.saturating_sub(b),
            Self::Mul => a.saturating_mul(b),
            Self::Div => a.checked_div_euclid(b).unwrap_or(0),
            Self::Rem => a.checked_rem_euclid(b).unwrap_or(0),
            Self::Pow if b < 0 => 0,
            Self::Pow => a.saturating_pow(b.min(128 + b % 2) as u32),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::And => (a != 0 && b != 0).into(),
            Self::Or => (a != 0 || b != 0).into(),
        }
        .max(-INFINITY)
    }

    /// The expression `a self b`, worked out if both are constants.
    pub fn of(self, a: impl Into<Expr>, b: impl Into<Expr>) -> Expr {
        match (self, a.into(), b.into()) {
            (_, Expr::Const(a), Expr::Const(b)) => Expr::Const(self.apply(a, b)),
            (Self::Add | Self::Sub, a, Expr::Const(0)) | (Self::Mul, a, Expr::Const(1)) => a,
            (_, a, b) => Expr::Binary(self, Box::new([a, b])),
        }
    }
}

impl From<i128> for Expr {
    fn from(value: i128) -> Self {
        Self::Const(value)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

/// Gives the values of the leaves of an expression.
pub(crate) trait Values {
    fn var(&self, var: VarId) -> i128;
    fn total(&self, total: TotalId) -> i128;
    fn index(&self, scope: ScopeId) -> i128;
    /// 0 if there is no such element.
    fn element(&self, var: VarId, subscripts: &[Expr]) -> i128;
}

impl Expr {
    pub fn eval(&self, values: &impl Values) -> i128 {
        match self {
            Self::Const(value) => *value,
            Self::Var(var) => values.var(*var),
            Self::Total(total) => values.total(*total),
            Self::Index(scope) => values.index(*scope),
            Self::Element(var, subscripts) => values.element(*var, subscripts),
            Self::Abs(inner) => inner.eval(values).saturating_abs(),
            Self::Prime(inner) => is_prime(inner.eval(values)).into(),
            Self::Binary(op, sides) => match (op, sides[0].eval(values)) {
                (Op::And, 0) => 0,
                (Op::Or, 1) => 1,
                (_, left) => op.apply(left, sides[1].eval(values)),
            },
        }
    }

    /// This expression and all within it, outermost first.
    pub fn parts(&self) -> Vec<&Self> {
        let (mut parts, mut stack) = (Vec::new(), vec![self]);
        while let Some(part) = stack.pop() {
            parts.push(part);
            match part {
                Self::Element(_, subscripts) => stack.extend(subscripts.iter().rev()),
                Self::Abs(inner) | Self::Prime(inner) => stack.push(inner),
                Self::Binary(_, sides) => stack.extend(sides.iter().rev()),
                _ => {}
            }
        }
        parts
    }

    /// The variables whose current values it uses, each once.
    pub fn vars(&self) -> Vec<VarId> {
        let mut vars = Vec::new();
        for part in self.parts() {
            if let Self::Var(var) = part
                && !vars.contains(var)
            {
                vars.push(*var);
            }
        }
        vars
    }

    pub fn totals(&self) -> Vec<TotalId> {
        let total = |part: &Self| match part {
            Self::Total(total) => Some(*total),
            _ => None,
        };
        self.parts().into_iter().filter_map(total).collect()
    }

    /// `a` and `b`, if it is `a < b` or `a <= b`.
    pub fn as_ordered_vars(&self) -> Option<[VarId; 2]> {
        match self.as_binary()? {
            (Op::Lt | Op::Le, &Self::Var(a), &Self::Var(b)) => Some([a, b]),
            _ => None,
        }
    }

    pub fn as_binary(&self) -> Option<(Op, &Self, &Self)> {
        match self {
            Self::Binary(op, sides) => Some((*op, &sides[0], &sides[1])),
            _ => None,
        }
    }
}
