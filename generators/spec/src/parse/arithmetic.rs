//! Arithmetic on typed expressions. Reals are held as integers, scaled by their decimals.

use crate::error::Cause;
use crate::expr::{Expr, Op};
use crate::model::VarId;

/// How many more decimals a quotient of reals keeps.
const QUOTIENT_DECIMALS: u32 = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    /// With this many decimals.
    Number(u32),
    Character(VarId),
}

pub(super) const INTEGER: Type = Type::Number(0);

/// The expression and its decimals, unless it is text.
pub(super) fn number((expr, kind): (Expr, Type)) -> Result<(Expr, u32), Cause> {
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
pub(super) fn aligned(a: (Expr, Type), b: (Expr, Type)) -> Result<(Expr, Expr, u32), Cause> {
    let ((a, own), (b, other)) = (number(a)?, number(b)?);
    let decimals = own.max(other);
    Ok((
        scaled(a, decimals - own),
        scaled(b, decimals - other),
        decimals,
    ))
}

pub(super) fn arithmetic(
    op: Op,
    left: (Expr, Type),
    right: (Expr, Type),
) -> Result<(Expr, Type), Cause> {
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
