//! Deadlines, and the times that platforms write.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use regex::Regex;

use crate::names::words;

/// When something was handed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    /// What the platform's clock showed. Nothing says in which time zone that is.
    Clock(DateTime),
    /// A time that came with its zone.
    Instant(Timestamp),
}

/// A time zone, under the name that the user gave it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Zone {
    pub rules: TimeZone,
    pub name: String,
}

/// The last moment at which work is on time.
#[derive(Clone, Debug, PartialEq)]
pub struct Deadline {
    pub(crate) clock: DateTime,
    pub(crate) zone: Option<Zone>,
}

/// Why a text is no deadline or no time zone.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum TimeError {
    #[error(
        "write it as 2026-01-31 or \"2026-01-31 23:59\", with a time zone after it if you wish: UTC, +01:00 or Europe/Berlin"
    )]
    Date,
    #[error("expected a time zone such as Europe/Berlin, America/New_York, UTC or +01:00")]
    Zone,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

impl FromStr for Zone {
    type Err = TimeError;

    /// An abbreviation is refused: `CST` is three zones, and `EST` is wrong all summer.
    fn from_str(name: &str) -> Result<Self, TimeError> {
        static OFFSET: LazyLock<Regex> =
            LazyLock::new(|| pattern("^(?:UTC|GMT)?([+-])([0-9]{1,2})(?::?([0-5][0-9]))?$"));
        let rules = match OFFSET.captures(name) {
            Some(found) => {
                let number = |at| {
                    found
                        .get(at)
                        .map_or(0, |own| own.as_str().parse().unwrap_or(0))
                };
                let sign = if &found[1] == "-" { -1 } else { 1 };
                let offset = Offset::from_seconds(sign * (number(2) * 3600 + number(3) * 60));
                offset.ok().filter(|_| number(2) <= 14).map(TimeZone::fixed)
            }
            None if ["Z", "UTC", "GMT"].contains(&&*name.to_uppercase()) => Some(TimeZone::UTC),
            None if name.contains('/') => TimeZone::get(name).ok(),
            None => None,
        };
        Ok(Self {
            rules: rules
                .filter(|rules| !rules.is_unknown())
                .ok_or(TimeError::Zone)?,
            name: if name == "Z" { "UTC" } else { name }.to_owned(),
        })
    }
}

impl FromStr for Deadline {
    type Err = TimeError;

    /// Reads `2026-01-31`, `2026-01-31 23:59` or `2026-01-31T23:59:00`, and perhaps a zone. What is
    /// left out is as late as it can be.
    fn from_str(text: &str) -> Result<Self, TimeError> {
        let (clock, zone) = with_zone(text.trim(), [23, 59, 59]).ok_or(TimeError::Date)?;
        Ok(Self { clock, zone })
    }
}

impl fmt::Display for Deadline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let form = match self.clock.second() {
            59 => "%Y-%m-%d %H:%M",
            _ => "%Y-%m-%d %H:%M:%S",
        };
        write!(f, "{}", self.clock.strftime(form))?;
        (self.zone.iter()).try_for_each(|zone| write!(f, " {}", zone.name))
    }
}

/// A time that starts with the year, and the zone after it. `clock` supplies what is left out.
fn with_zone(text: &str, clock: [i8; 3]) -> Option<(DateTime, Option<Zone>)> {
    static WITH_CLOCK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^([0-9-]+[T ][0-9]+:[0-9]+(?::[0-9]+)?)(?:\.[0-9]+)? *([A-Za-z+-].*)?$")
    });
    let (time, zone) = match (WITH_CLOCK.captures(text), text.rsplit_once(' ')) {
        (Some(found), _) => (found.get(1)?.as_str(), found.get(2).map(|own| own.as_str())),
        (_, Some((date, zone))) if !zone.starts_with(char::is_numeric) => (date, Some(zone)),
        _ => (text, None),
    };
    let zone = zone.map(str::parse).transpose().ok()?;
    Some((date_time(time.trim(), clock)?, zone))
}

/// Reads a year, month and day, and as much of a time as follows. `clock` supplies the rest.
pub(crate) fn date_time(text: &str, clock: [i8; 3]) -> Option<DateTime> {
    let (year, rest) = text.split_once('-').filter(|(year, _)| year.len() == 4)?;
    let numbers = rest
        .split(['-', ' ', 'T', ':', '_', '.'])
        .map(|number| number.parse().ok());
    let mut numbers: Vec<i8> = numbers.collect::<Option<_>>()?;
    numbers.extend(clock.get(numbers.len().checked_sub(2)?..)?);
    let [month, day, hour, minute, second] = numbers.try_into().ok()?;
    DateTime::new(year.parse().ok()?, month, day, hour, minute, second, 0).ok()
}

impl Moment {
    /// Reads `2026-01-30T15:00:00Z`, or `Friday, 30 January 2026, 4:00 PM` in the languages met
    /// most. `01/02/2026` is two dates, and gives `None`.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let text = text.trim();
        match with_zone(text, [0; 3]).or_else(|| in_words(text))? {
            (clock, Some(zone)) => zone.rules.to_timestamp(clock).ok().map(Self::Instant),
            (clock, None) => Some(Self::Clock(clock)),
        }
    }
}

const MONTHS: [&str; 12] = [
    "january jan januar jänner janvier enero janeiro gennaio januari gener stycznia января",
    "february feb februar février febrero fevereiro febbraio februari febrer lutego февраля",
    "march mar märz mars marzo março maart marts març marca марта",
    "april apr avril abril aprile kwietnia апреля",
    "may mai mayo maio maggio mei maj maig maja мая",
    "june jun juni juin junio junho giugno juny czerwca июня",
    "july jul juli juillet julio julho luglio juliol lipca июля",
    "august aug août agosto augustus augusti agost sierpnia августа",
    "september sep sept septembre septiembre setembro settembre setembre września сентября",
    "october oct oktober octobre octubre outubro ottobre października октября",
    "november nov novembre noviembre novembro listopada ноября",
    "december dec dezember décembre diciembre dezembro dicembre desember desembre grudnia декабря",
];

/// A date with its month in words, as `30.01.2026` or as `2026年1月30日`, and a time of day.
fn in_words(text: &str) -> Option<(DateTime, Option<Zone>)> {
    static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?(?:\s*(?i:([ap])\.?\s?m\b))?",
            r"(?:\s*((?:UTC|GMT)?[+-][0-9:]+|UTC|GMT))?"
        ))
    });
    static DOTTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]\.[0-9]{1,2}\.[0-9]{4}"));
    static NAMES: LazyLock<[Vec<String>; 12]> = LazyLock::new(|| MONTHS.map(words));
    let found = CLOCK.captures(text)?;
    let date = text.replacen(&found[0], " ", 1);
    let words = words(&date);
    let numbers: Vec<i16> = words.iter().filter_map(|word| word.parse().ok()).collect();
    let named = (1..).zip(&*NAMES);
    let named = named.filter(|(_, names)| words.iter().any(|word| names.contains(word)));
    let named: Vec<i16> = named.map(|(month, _)| month).collect();
    let (year, month, day) = match (&named[..], &numbers[..]) {
        (&[month], &[day, year @ 1970..=9999] | &[year @ 1970..=9999, day]) => (year, month, day),
        ([], &[year @ 1970..=9999, month, day]) => (year, month, day),
        ([], &[day, month, year]) if DOTTED.is_match(&date) => (year, month, day),
        _ => return None,
    };
    let part = |at| {
        found
            .get(at)
            .map_or(Some(0), |own| own.as_str().parse::<i8>().ok())
    };
    let says = |letter: &str, words: [&str; 3]| {
        found
            .get(4)
            .is_some_and(|own| own.as_str().eq_ignore_ascii_case(letter))
            || words.iter().any(|word| text.contains(word))
    };
    let hour = match part(1)? {
        hour @ ..12 if says("p", ["오후", "下午", "午後"]) => hour + 12,
        12 if says("a", ["오전", "上午", "午前"]) => 0,
        hour => hour,
    };
    let (month, day) = (month.try_into().ok()?, day.try_into().ok()?);
    let clock = DateTime::new(year, month, day, hour, part(2)?, part(3)?, 0).ok()?;
    let zone = found.get(5).map(|zone| zone.as_str().parse());
    Some((clock, zone.transpose().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_in_the_forms_that_platforms_write_or_not_at_all() {
        let clock = Some(Moment::Clock("2026-01-30T16:05".parse().unwrap()));
        let instant = Some(Moment::Instant("2026-01-30T16:05Z".parse().unwrap()));
        for (text, expected) in [
            ("Friday, 30 January 2026, 4:05 PM", clock),
            ("Friday, January 30, 2026, 4:05\u{202f}PM", clock),
            ("Freitag, 30. Januar 2026, 16:05", clock),
            ("viernes, 30 de enero de 2026, 16:05", clock),
            ("vendredi 30 janvier 2026, 16:05", clock),
            ("2026년 1월 30일, 금요일, 오후 4:05", clock),
            ("2026年 01月 30日(金曜日) 16:05", clock),
            ("30.01.2026 16:05", clock),
            ("2026-01-30 16:05", clock),
            ("2026-01-30T16:05:00.123Z", instant),
            ("2026-01-30 16:05:00.861687000 Z", instant),
            ("2026-01-30 08:05:00 -0800", instant),
            ("2026-01-30T11:05-05:00", instant),
            ("Jan 30, 2026 5:05 pm GMT+1", instant),
            ("01/02/2026 16:05", None),
            ("30 Brumaire 2026, 16:05", None),
            ("-", None),
        ] {
            assert_eq!(Moment::read(text), expected, "{text}");
        }
        let midnight = Moment::read("Friday, 30 January 2026, 12:05 AM");
        assert_eq!(midnight, Moment::read("2026-01-30 00:05"));
    }
}
