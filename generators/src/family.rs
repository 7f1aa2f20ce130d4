//! A named shape of input, and the reading of its `key=value` settings.

use std::collections::BTreeMap;
use std::fmt;

use crate::random::Random;
use crate::{Error, find};

/// A named shape of input.
pub struct Family {
    /// The first argument of the generator.
    pub name: &'static str,
    /// What its inputs look like.
    pub about: &'static str,
    /// Its settings, besides `seed`, which every family has.
    pub parameters: &'static [Parameter],
    pub(crate) make: fn(&Settings, &mut Random) -> Result<String, Error>,
}

/// One setting of a family.
#[derive(Clone, Copy)]
pub struct Parameter {
    /// The key.
    pub name: &'static str,
    /// What it sets.
    pub about: &'static str,
    /// What it may be.
    pub values: Values,
}

/// What a parameter may be set to.
#[derive(Clone, Copy)]
pub enum Values {
    /// A whole number.
    Number {
        /// Included.
        least: usize,
        /// Included.
        most: usize,
        /// If it is not set.
        default: usize,
    },
    /// One of these words; the first if it is not set.
    Word(&'static [&'static str]),
}

impl fmt::Display for Values {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number {
                least,
                most,
                default,
            } => write!(out, "{least} to {most}, default {default}"),
            Self::Word(words) => write!(out, "{}; default {}", words.join(", "), words[0]),
        }
    }
}

impl Parameter {
    pub(crate) const fn number(
        name: &'static str,
        about: &'static str,
        range: std::ops::RangeInclusive<usize>,
        default: usize,
    ) -> Self {
        let (least, most) = (*range.start(), *range.end());
        Self {
            name,
            about,
            values: Values::Number {
                least,
                most,
                default,
            },
        }
    }

    pub(crate) const fn word(
        name: &'static str,
        about: &'static str,
        words: &'static [&'static str],
    ) -> Self {
        Self {
            name,
            about,
            values: Values::Word(words),
        }
    }

    /// The budget of a search.
    pub(crate) const fn steps(default: usize) -> Self {
        Self::number(
            "steps",
            "changes that the search tries",
            0..=100_000_000,
            default,
        )
    }

    /// A number, or the index of a word.
    fn read(&self, text: Option<&str>) -> Result<usize, Error> {
        let value = match (self.values, text) {
            (Values::Number { default, .. }, None) => Some(default),
            (Values::Word(_), None) => Some(0),
            (Values::Number { least, most, .. }, Some(text)) => text
                .parse()
                .ok()
                .filter(|value| (least..=most).contains(value)),
            (Values::Word(words), Some(text)) => words.iter().position(|word| *word == text),
        };
        value.ok_or_else(|| {
            let (name, text) = (self.name, text.unwrap_or_default());
            Error::Usage(format!(
                "`{name}` cannot be `{text}`; it takes {}",
                self.values
            ))
        })
    }
}

/// The checked `key=value` arguments of one call.
pub(crate) struct Settings(BTreeMap<&'static str, usize>);

impl Settings {
    /// The parameter's number, or the index of its word. The family must list the parameter.
    pub(crate) fn get(&self, parameter: Parameter) -> usize {
        self.0[parameter.name]
    }
}

impl Family {
    pub(crate) fn generate(&self, problem: &str, args: &[String]) -> Result<String, Error> {
        let mut given = BTreeMap::new();
        for arg in args {
            let usage = || Error::Usage(format!("expected key=value, found `{arg}`"));
            let (key, value) = arg.split_once('=').ok_or_else(usage)?;
            let keys = self.parameters.iter().map(|parameter| parameter.name);
            find("parameter", key, keys.chain(["seed"]), |key| key)?;
            if given.insert(key, value).is_some() {
                return Err(Error::Usage(format!("`{key}` is set twice")));
            }
        }
        let seed = given.get("seed").copied().unwrap_or("0");
        let usage = |_| {
            Error::Usage(format!(
                "`seed` cannot be `{seed}`; it takes 0 to {}",
                u64::MAX
            ))
        };
        let mut rng = Random::new(problem, self.name, seed.parse().map_err(usage)?);

        let mut settings = BTreeMap::new();
        for parameter in self.parameters {
            settings.insert(
                parameter.name,
                parameter.read(given.get(parameter.name).copied())?,
            );
        }
        (self.make)(&Settings(settings), &mut rng)
    }
}
