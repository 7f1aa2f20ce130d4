//! The single values of a policy, each read from its text.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use jiff::{SignedDuration, Span, SpanRelativeTo};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::limits;

/// A value that is read by its `FromStr`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let shown = || text.chars().take(60).collect::<String>().replace('\n', " ");
        let refuse = |cause| Error::custom(format!("`{}`: {cause}", shown()));
        text.trim().parse().map(Self).map_err(refuse)
    }
}

/// What a value should have been.
#[derive(Debug, thiserror::Error)]
pub(super) enum Expected {
    #[error("expected a share from 0% to 100%, with its % sign")]
    Share,
    #[error("expected a length of time of up to a year, such as 15 min, 2 hours or 1 day")]
    Grace,
    #[error("expected a weight from 0 to 1000000, such as 2 or 0.5")]
    Weight,
    #[error("expected points from 0 to 1000000000, such as 75 or 7.5")]
    Points,
    #[error("expected points to add or to take off, such as 5 or -2.5")]
    Adjustment,
    #[error("a comment may have up to {} characters", limits::COMMENT)]
    Comment,
}

fn number(text: &str, range: RangeInclusive<f64>, error: Expected) -> Result<f64, Expected> {
    text.parse()
        .ok()
        .filter(|number| range.contains(number))
        .ok_or(error)
}

/// From 0 to 1. It needs its sign, since a bare `0.1` or `1` may be meant either way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share(pub f64);

impl FromStr for Share {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let percent = text.strip_suffix('%').ok_or(Expected::Share)?;
        Ok(Self(
            number(percent.trim(), 0.0..=100.0, Expected::Share)? / 100.0,
        ))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Grace(pub SignedDuration);

impl FromStr for Grace {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let span = if text == "0" {
            Ok(Span::new())
        } else {
            text.parse()
        };
        let length = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
        let is_sound = |own: &SignedDuration| !own.is_negative() && own.as_hours() <= 366 * 24;
        length
            .ok()
            .filter(is_sound)
            .map(Self)
            .ok_or(Expected::Grace)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Weight(pub f64);

impl FromStr for Weight {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        number(text, 0.0..=1e6, Expected::Weight).map(Self)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Points(pub f64);

impl FromStr for Points {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        number(text, 0.0..=1e9, Expected::Points).map(Self)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Adjustment(pub f64);

impl FromStr for Adjustment {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        number(text, -1e9..=1e9, Expected::Adjustment).map(Self)
    }
}

/// Text with no control character but line ends.
#[derive(Clone, Debug)]
pub(super) struct Comment(pub String);

impl FromStr for Comment {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        if text.chars().count() > limits::COMMENT {
            return Err(Expected::Comment);
        }
        let text = text.replace(|letter: char| letter.is_control() && letter != '\n', " ");
        Ok(Self(text.trim().to_owned()))
    }
}
