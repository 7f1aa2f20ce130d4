//! A regular expression in the language table.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

/// It is compiled on first use, since most commands use none. `\w` and `\b` mean ASCII.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(transparent)]
pub(crate) struct Pattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Result<Regex, regex::Error>>,
}

impl Pattern {
    pub fn compiled(&self) -> Result<&Regex, regex::Error> {
        let compile = || RegexBuilder::new(&self.text).unicode(false).build();
        self.compiled
            .get_or_init(compile)
            .as_ref()
            .map_err(Clone::clone)
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.compiled()
            .is_ok_and(|regex| regex.is_match(text.as_bytes()))
    }

    /// What its first group matches.
    pub fn capture<'a>(&self, text: &'a str) -> Option<&'a str> {
        text.get(
            self.compiled()
                .ok()?
                .captures(text.as_bytes())?
                .get(1)?
                .range(),
        )
    }
}
