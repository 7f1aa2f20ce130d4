//! Numbers as the evaluator of Moodle's VPL finds and compares them.

use serde::{Deserialize, Serialize};

/// How near a real number must be, as a share of the expected one.
const TOLERANCE: f64 = 1e-4;

/// One number in a text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, derive_more::Display)]
pub enum VplNumber {
    /// Written without a point or an exponent.
    Integer(i64),
    /// Any other.
    #[display("{_0:?}")]
    Real(f64),
}

impl VplNumber {
    /// Reads all of `word`. A number that breaks off at the end, such as `-` or `5e`, is 0 to VPL.
    pub fn parse(word: &str) -> Option<Self> {
        if word == "." || !word.starts_with(starts_number) || !word.chars().all(continues_number) {
            return None;
        }
        if ["+", "-"].contains(&word) {
            return Some(Self::Integer(0));
        }
        let real = word
            .parse()
            .ok()
            .map(|real: f64| real.clamp(f64::MIN, f64::MAX));
        let broken_off = || format!("{word}0").parse::<f64>().ok().map(|_| 0.0);
        (word.parse().ok().map(Self::Integer)).or(real.or_else(broken_off).map(Self::Real))
    }

    /// The numbers in `text`.
    pub fn all_in(text: &str) -> Vec<Self> {
        let runs = text.split(|c| !continues_number(c));
        runs.filter_map(|run| Self::parse(run.trim_start_matches(['e', 'E'])))
            .collect()
    }

    /// Whether `actual` passes where this is expected.
    pub fn accepts(self, actual: Self) -> bool {
        match (self, actual) {
            (Self::Integer(_), _) => self == actual,
            (Self::Real(_), Self::Integer(actual)) => self.accepts(Self::Real(actual as f64)),
            (Self::Real(0.0), Self::Real(actual)) => actual.abs() < TOLERANCE,
            (Self::Real(expected), Self::Real(actual)) => {
                ((expected - actual) / expected).abs() < TOLERANCE
            }
        }
    }
}

fn starts_number(c: char) -> bool {
    c.is_ascii_digit() || "+-.".contains(c)
}

fn continues_number(c: char) -> bool {
    starts_number(c) || "eE".contains(c)
}

#[cfg(test)]
mod tests {
    use super::VplNumber::{self, Integer, Real};

    #[test]
    fn numbers_are_found_and_compared_as_in_vpl() {
        let found = VplNumber::all_in("The sum of e2, 3-5 and -1.5 is 10.");
        assert_eq!(found, [Integer(2), Real(-1.5), Real(10.0)]);
        assert!(!Integer(10).accepts(Real(10.0)) && Real(10.0).accepts(Integer(10)));
        assert!(Real(1000.0).accepts(Real(1000.09)) && !Real(1000.0).accepts(Real(1000.11)));
    }
}
