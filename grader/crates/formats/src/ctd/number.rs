//! Exact numbers of any size, which cost a machine word while they fit in one.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Pow, ToPrimitive, Zero};

use super::failure::Failure;

/// About 300,000 digits. It keeps one operation to a fraction of a second.
const MAX_BITS: u64 = 1 << 20;

#[derive(Clone)]
pub(super) enum Number {
    Small(i64),
    /// Never one that `Small` could hold.
    Large(Rc<BigInt>),
    /// With its nearest `f64`, which settles most comparisons.
    Float(Rc<(BigRational, f64)>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

/// The parts of the number that a text starts with. Those that are absent are empty.
#[derive(Default)]
pub(super) struct Numeral<'a> {
    pub negative: bool,
    pub whole: &'a [u8],
    pub decimals: &'a [u8],
    /// With its sign.
    pub exponent: &'a [u8],
    pub length: usize,
}

pub(super) fn digits(text: &[u8]) -> &[u8] {
    &text[..text.iter().take_while(|byte| byte.is_ascii_digit()).count()]
}

pub(super) fn scan_integer(text: &[u8]) -> Numeral<'_> {
    let negative = text.first() == Some(&b'-');
    let whole = digits(&text[usize::from(negative)..]);
    Numeral {
        negative,
        whole,
        length: usize::from(negative) + whole.len(),
        ..Numeral::default()
    }
}

pub(super) fn scan(text: &[u8], with_exponent: bool) -> Numeral<'_> {
    let mut numeral = scan_integer(text);
    if let [b'.', rest @ ..] = &text[numeral.length..]
        && !digits(rest).is_empty()
    {
        numeral.decimals = digits(rest);
        numeral.length += 1 + numeral.decimals.len();
    }
    if let ([b'e' | b'E', rest @ ..], true) = (&text[numeral.length..], with_exponent) {
        let sign = usize::from(matches!(rest.first(), Some(b'+' | b'-')));
        if let count @ 1.. = digits(&rest[sign..]).len() {
            numeral.exponent = &rest[..sign + count];
            numeral.length += 1 + sign + count;
        }
    }
    numeral
}

impl Numeral<'_> {
    /// It has digits, no leading zero, and no sign on a zero.
    pub fn is_canonical(&self) -> bool {
        let is_zero = || {
            self.whole
                .iter()
                .chain(self.decimals)
                .all(|digit| *digit == b'0')
        };
        !(matches!(self.whole, [] | [b'0', _, ..]) || (self.negative && is_zero()))
    }

    fn mantissa(&self) -> Result<BigInt, Failure> {
        let digits = [self.whole, self.decimals].concat();
        let fits = digits.len() as u64 <= MAX_BITS / 3;
        let value = fits
            .then(|| BigInt::parse_bytes(&digits, 10))
            .flatten()
            .ok_or(Failure::NumberTooLarge)?;
        Ok(if self.negative { -value } else { value })
    }

    pub fn integer(&self) -> Result<Number, Failure> {
        if self.whole.len() > 18 {
            return Ok(self.mantissa()?.into());
        }
        let value = self
            .whole
            .iter()
            .fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
        Ok(Number::Small(if self.negative { -value } else { value }))
    }

    pub fn float(&self) -> Result<Number, Failure> {
        let exponent = match self.exponent {
            [] => 0,
            text => String::from_utf8_lossy(text)
                .parse::<i32>()
                .map_err(|_| Failure::NumberTooLarge)?,
        };
        let shift = i64::from(exponent) - self.decimals.len() as i64;
        if shift.unsigned_abs() > MAX_BITS / 3 {
            return Err(Failure::NumberTooLarge);
        }
        let scale = BigInt::from(10).pow(shift.unsigned_abs());
        Ok(match shift < 0 {
            true => BigRational::new(self.mantissa()?, scale).into(),
            false => BigRational::from(self.mantissa()? * scale).into(),
        })
    }
}

impl From<BigInt> for Number {
    fn from(value: BigInt) -> Self {
        value
            .to_i64()
            .map_or_else(|| Self::Large(value.into()), Self::Small)
    }
}

impl From<BigRational> for Number {
    fn from(value: BigRational) -> Self {
        let near = value.to_f64().unwrap_or(f64::NAN);
        Self::Float(Rc::new((value, near)))
    }
}

impl Number {
    pub fn is_integer(&self) -> bool {
        !matches!(self, Self::Float(_))
    }

    /// Rounding never reverses an order, so unequal results decide a comparison.
    pub fn near(&self) -> f64 {
        match self {
            Self::Small(value) => *value as f64,
            Self::Large(value) => value.to_f64().unwrap_or(f64::NAN),
            Self::Float(value) => value.1,
        }
    }

    fn exact(&self) -> BigRational {
        match self {
            Self::Small(value) => BigInt::from(*value).into(),
            Self::Large(value) => BigInt::clone(value).into(),
            Self::Float(value) => value.0.clone(),
        }
    }

    /// Integers give an integer, rounded towards zero; a float on either side gives a float.
    pub fn apply(&self, operation: Arithmetic, other: &Self) -> Result<Self, Failure> {
        use Arithmetic::{Add, Divide, Multiply, Power, Remainder, Subtract};
        if let (&Self::Small(a), &Self::Small(b)) = (self, other) {
            let small = match operation {
                Add => a.checked_add(b),
                Subtract => a.checked_sub(b),
                Multiply => a.checked_mul(b),
                Divide => a.checked_div(b),
                Remainder => a.checked_rem(b),
                Power => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)),
            };
            if let Some(value) = small {
                return Ok(Self::Small(value));
            }
        }
        let (a, b, whole) = (
            self.exact(),
            other.exact(),
            self.is_integer() && other.is_integer(),
        );
        let bits = |value: &BigRational| value.numer().bits().max(value.denom().bits());
        if bits(&a).max(bits(&b)) > MAX_BITS {
            return Err(Failure::NumberTooLarge);
        }
        let result = match (operation, other) {
            (Divide | Remainder, _) if b.is_zero() => {
                return Err(Failure::Undefined("division by zero"));
            }
            (Add, _) if whole => return Ok((a.numer() + b.numer()).into()),
            (Subtract, _) if whole => return Ok((a.numer() - b.numer()).into()),
            (Multiply, _) if whole => return Ok((a.numer() * b.numer()).into()),
            (Divide, _) if whole => return Ok((a.numer() / b.numer()).into()),
            (Remainder, _) if whole => return Ok((a.numer() % b.numer()).into()),
            (Remainder, _) => return Err(Failure::Undefined("`%` needs integers")),
            (Add, _) => a + b,
            (Subtract, _) => a - b,
            (Multiply, _) => a * b,
            (Divide, _) => a / b,
            (Power, &Self::Small(exponent @ 0..)) => {
                if (bits(&a) - 1).saturating_mul(exponent.unsigned_abs()) > MAX_BITS {
                    return Err(Failure::NumberTooLarge);
                }
                Pow::pow(a, exponent.unsigned_abs())
            }
            (Power, _) => {
                return Err(Failure::Undefined(
                    "an exponent is a whole number from 0 up",
                ));
            }
        };
        Ok(if whole {
            result.to_integer().into()
        } else {
            result.into()
        })
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.cmp(b),
            (Self::Large(a), Self::Large(b)) => a.cmp(b),
            _ => match self.near().partial_cmp(&other.near()) {
                Some(order) if order.is_ne() => order,
                _ => self.exact().cmp(&other.exact()),
            },
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

/// `2` and `2.0` are equal, so they hash alike.
impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Small(value) => value.hash(state),
            Self::Large(value) => value.hash(state),
            Self::Float(value) if value.0.is_integer() => {
                Self::from(value.0.to_integer()).hash(state)
            }
            Self::Float(value) => (value.0.numer(), value.0.denom()).hash(state),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Small(value) => write!(f, "{value}"),
            Self::Large(value) if value.bits() <= 200 => write!(f, "{value}"),
            Self::Large(value) => write!(f, "a number of {} bits", value.bits()),
            Self::Float(value) => write!(f, "{:?}", value.1),
        }
    }
}
