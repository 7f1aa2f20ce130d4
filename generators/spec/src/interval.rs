//! Interval arithmetic: what an operator can give, and what its operands must then be.

use crate::expr::{INFINITY, Op};

/// Beyond this, an end of an interval stands for "no bound". Real values have fewer digits.
const HUGE: i128 = 10_i128.pow(37);

/// The integers from `lo` to `hi`. It is empty if `lo` is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub lo: i128,
    pub hi: i128,
}

impl Interval {
    pub const ALL: Self = Self::new(-INFINITY, INFINITY);
    pub const TRUE: Self = Self::point(1);
    pub const FALSE: Self = Self::point(0);
    const EITHER: Self = Self::new(0, 1);

    pub const fn new(lo: i128, hi: i128) -> Self {
        Self { lo, hi }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn at_least(lo: i128) -> Self {
        Self::new(lo, INFINITY)
    }

    pub fn at_most(hi: i128) -> Self {
        Self::new(-INFINITY, hi)
    }

    pub fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    pub fn as_point(self) -> Option<i128> {
        (self.lo == self.hi).then_some(self.lo)
    }

    pub fn has_lower_bound(self) -> bool {
        self.lo > -HUGE
    }

    pub fn has_upper_bound(self) -> bool {
        self.hi < HUGE
    }

    pub fn contains(self, value: i128) -> bool {
        self.lo <= value && value <= self.hi
    }

    /// One less than the number of its values.
    pub fn width(self) -> i128 {
        self.hi.saturating_sub(self.lo)
    }

    /// Its nearest value to `value`.
    pub fn clamp(self, value: i128) -> i128 {
        value.min(self.hi).max(self.lo)
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.lo.max(other.lo), self.hi.min(other.hi))
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.lo.min(other.lo), self.hi.max(other.hi))
    }

    pub fn abs(self) -> Self {
        Self::new(self.clamp(0).abs(), self.lo.abs().max(self.hi.abs()))
    }

    fn negated(self) -> Self {
        Self::new(-self.hi, -self.lo)
    }

    /// Keeps an infinite end infinite, whatever was added to it.
    fn widened(self) -> Self {
        Self::new(
            if self.has_lower_bound() {
                self.lo
            } else {
                -INFINITY
            },
            if self.has_upper_bound() {
                self.hi
            } else {
                INFINITY
            },
        )
    }

    fn truth(possible: bool, certain: bool) -> Self {
        Self::new(certain.into(), possible.into())
    }

    /// What `self op other` can be.
    pub fn apply(self, op: Op, other: Self) -> Self {
        let (a, b) = (self, other);
        if let (Some(a), Some(b)) = (a.as_point(), b.as_point()) {
            return Self::point(op.apply(a, b));
        }
        let corners = || {
            let [w, x, y, z] = [(a.lo, b.lo), (a.lo, b.hi), (a.hi, b.lo), (a.hi, b.hi)]
                .map(|(a, b)| op.apply(a, b));
            Self::new(w.min(x).min(y).min(z), w.max(x).max(y).max(z))
        };
        match op {
            Op::Add | Op::Min | Op::Max | Op::And | Op::Or => {
                Self::new(op.apply(a.lo, b.lo), op.apply(a.hi, b.hi)).widened()
            }
            Op::Sub => a.apply(Op::Add, b.negated()),
            Op::Mul => corners(),
            Op::Div if !a.has_lower_bound() || !a.has_upper_bound() => match a.lo >= 0 && b.lo >= 0
            {
                true => Self::at_least(0),
                false => Self::ALL,
            },
            Op::Div if b.lo > 0 => corners(),
            Op::Div => a.abs().hull(a.abs().negated()),
            Op::Rem
                if b.lo > 0 && b.lo == b.hi && a.lo.div_euclid(b.lo) == a.hi.div_euclid(b.lo) =>
            {
                corners()
            }
            Op::Rem if a.lo >= 0 && a.hi < b.lo => a,
            Op::Rem => Self::new(0, (b.abs().hi - 1).max(0)),
            Op::Pow if a.lo >= 0 && b.lo >= 0 && (a.lo > 0 || b.lo > 0) => corners(),
            Op::Pow if a.lo >= 0 => Self::new(0, op.apply(a.hi.max(1), b.hi.max(0))),
            Op::Pow
                if b.as_point()
                    .is_some_and(|power| power > 0 && power % 2 == 0) =>
            {
                a.abs().apply(op, b)
            }
            Op::Pow if b.as_point().is_some_and(|power| power > 0) => corners(),
            Op::Pow => Self::ALL,
            Op::Eq if a.meet(b).is_empty() => Self::FALSE,
            Op::Ne if a.meet(b).is_empty() => Self::TRUE,
            Op::Eq | Op::Ne => Self::EITHER,
            Op::Lt => Self::truth(a.lo < b.hi, a.hi < b.lo),
            Op::Le => Self::truth(a.lo <= b.hi, a.hi <= b.lo),
        }
    }

    /// Bounds on `a` and `b` that hold whenever `a op b` lies in `self`. They may be loose.
    pub fn operands(self, op: Op, a: Self, b: Self) -> [Self; 2] {
        let below = |gap: i128, a: Self, b: Self| {
            [
                Self::at_most(Op::Sub.apply(b.hi, gap)),
                Self::at_least(Op::Add.apply(a.lo, gap)),
            ]
            .map(Self::widened)
        };
        let turned = |[b, a]: [Self; 2]| [a, b];
        match (op, self.as_point()) {
            (Op::Add, _) => [self.apply(Op::Sub, b), self.apply(Op::Sub, a)],
            (Op::Sub, _) => [self.apply(Op::Add, b), a.apply(Op::Sub, self)],
            (Op::Mul, _) => [self.factor(b), self.factor(a)],
            (Op::Div, _) if b.lo > 0 => [
                self.apply(Op::Mul, b)
                    .apply(Op::Add, Self::new(0, b.hi - 1)),
                b,
            ],
            (Op::Pow, _) if self.has_upper_bound() => self.power_operands(a, b),
            (Op::Max, _) => [b, a].map(|other| {
                if other.hi < self.lo {
                    self
                } else {
                    Self::at_most(self.hi)
                }
            }),
            (Op::Min, _) => [b, a].map(|other| {
                if other.lo > self.hi {
                    self
                } else {
                    Self::at_least(self.lo)
                }
            }),
            (Op::Eq, Some(1)) | (Op::Ne, Some(0)) => [b, a],
            (Op::Eq, Some(0)) | (Op::Ne, Some(1)) => [a.without(b), b.without(a)],
            (Op::Le, Some(1)) => below(0, a, b),
            (Op::Lt, Some(1)) => below(1, a, b),
            (Op::Le, Some(0)) => turned(below(1, b, a)),
            (Op::Lt, Some(0)) => turned(below(0, b, a)),
            (Op::And, Some(1)) | (Op::Or, Some(0)) => [self, self],
            (Op::And, Some(0)) | (Op::Or, Some(1)) => [(a, b), (b, a)].map(|(own, other)| {
                if other.meet(self).is_empty() {
                    self
                } else {
                    own
                }
            }),
            _ => [a, b],
        }
    }

    /// Drops an end that is the only value of `other`.
    fn without(self, other: Self) -> Self {
        let is = |end: i128| i128::from(other.as_point() == Some(end));
        Self::new(
            self.lo.saturating_add(is(self.lo)),
            self.hi.saturating_sub(is(self.hi)),
        )
    }

    /// What must be multiplied by `other` to give `self`.
    fn factor(self, other: Self) -> Self {
        if other.hi < 0 {
            return self.negated().factor(other.negated());
        }
        if other.lo < 0 || other.lo == 0 && self.contains(0) {
            return Self::ALL;
        }
        let divisors = [other.lo.max(1), other.hi.max(1)];
        let [lo, hi] = [-self.lo, self.hi].map(|end| match end < HUGE {
            true => end.div_euclid(divisors[0]).max(end.div_euclid(divisors[1])),
            false => INFINITY,
        });
        Self::new(-lo, hi)
    }

    fn power_operands(self, base: Self, power: Self) -> [Self; 2] {
        let most = self.hi.max(1);
        match (base.lo, power.lo) {
            (_, 2) if power.hi == 2 => [Self::new(-most.isqrt(), most.isqrt()), power],
            (2.., _) => [base, Self::at_most(most.ilog(base.lo).into())],
            (0.., 1..) => [Self::at_most(most), power],
            _ => [base, power],
        }
    }
}
