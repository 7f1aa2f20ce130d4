//! The order of a student's attempts.

use jiff::civil::DateTime;

use crate::time::date_time;

/// One of a student's attempts. Later ones are greater.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Attempt {
    pub time: Option<DateTime>,
    number: Option<u64>,
    /// What the download calls it; empty if the platform keeps only one.
    pub label: String,
}

impl Attempt {
    pub fn new(label: &str) -> Self {
        Self {
            time: date_time(label, [0; 3]),
            number: label.parse().ok(),
            label: label.to_owned(),
        }
    }

    /// Whether it is known which of the two is the later.
    pub fn is_comparable_to(&self, other: &Self) -> bool {
        self == other
            || self.time.and(other.time).is_some()
            || self.number.and(other.number).is_some()
    }
}
