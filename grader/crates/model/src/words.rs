//! Small pieces of English that messages share.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Names the choice that `word` is a slip for, or else all of them.
pub fn suggest(word: &str, choices: &[&str]) -> String {
    let word: String = word.chars().take(64).collect();
    let distances = choices
        .iter()
        .map(|choice| (strsim::damerau_levenshtein(&word, choice), choice));
    match distances.min() {
        Some((..=2, choice)) => format!("did you mean `{choice}`?"),
        _ => format!("the choices are {}", choices.join(", ")),
    }
}

/// A list of which a message shows the first five items and the number of the rest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShortList<T = String>(pub Vec<T>);

impl<T> FromIterator<T> for ShortList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl<T: fmt::Display> fmt::Display for ShortList<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<String> = self.0.iter().take(5).map(T::to_string).collect();
        match self.0.len() - shown.len() {
            0 => f.write_str(&shown.join(", ")),
            more => write!(f, "{} and {more} more", shown.join(", ")),
        }
    }
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Sorts names as people do: `2` before `10`.
pub fn natural_key(name: &str) -> impl Ord + use<> {
    let mut key = Vec::with_capacity(name.len() + 4);
    let same_kind = |a: &u8, b: &u8| a.is_ascii_digit() == b.is_ascii_digit();
    for mut run in name.as_bytes().chunk_by(same_kind) {
        if run[0].is_ascii_digit() {
            run = &run[run.iter().take_while(|digit| **digit == b'0').count()..];
            key.extend([b'0', u8::try_from(run.len()).unwrap_or(u8::MAX)]);
        }
        key.extend(run);
    }
    (key, name.to_owned())
}
