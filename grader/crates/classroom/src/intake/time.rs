//! When an attempt was made, and whether that was late. Times are on the platform's own clock.

use std::str::FromStr;

use jiff::civil::DateTime;

/// The last moment at which work is on time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deadline(DateTime);

/// A text that is no date.
#[derive(Debug, thiserror::Error)]
#[error("write it as 2026-01-31 or \"2026-01-31 23:59\"")]
pub struct NotADate;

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

    pub fn is_after(&self, deadline: Deadline) -> bool {
        self.time.is_some_and(|time| time > deadline.0)
    }
}

impl FromStr for Deadline {
    type Err = NotADate;

    /// Reads `2026-01-31`, `2026-01-31 23:59` or `2026-01-31T23:59:00`. What is left out is as late
    /// as it can be.
    fn from_str(text: &str) -> Result<Self, NotADate> {
        date_time(text.trim(), [23, 59, 59])
            .map(Self)
            .ok_or(NotADate)
    }
}

/// Reads a year, month and day, and as much of a time as follows. `clock` supplies the rest.
fn date_time(text: &str, clock: [i8; 3]) -> Option<DateTime> {
    let (year, rest) = text.split_once('-').filter(|(year, _)| year.len() == 4)?;
    let numbers = rest
        .split(['-', ' ', 'T', ':', '_', '.'])
        .map(|number| number.parse().ok());
    let mut numbers: Vec<i8> = numbers.collect::<Option<_>>()?;
    numbers.extend(clock.get(numbers.len().checked_sub(2)?..)?);
    let [month, day, hour, minute, second] = numbers.try_into().ok()?;
    DateTime::new(year.parse().ok()?, month, day, hour, minute, second, 0).ok()
}
