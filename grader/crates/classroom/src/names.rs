//! Comparing names that people typed: of problems, files, columns and students.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The words and numbers of a name, in lower case and without accents: `MyKnight_v02` gives `my`,
/// `knight`, `v`, `2`.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut last = ' ';
    for letter in without_accents(name).chars() {
        if letter.is_alphanumeric() {
            let continues = last.is_alphanumeric()
                && last.is_numeric() == letter.is_numeric()
                && !(last.is_lowercase() && letter.is_uppercase());
            match words.last_mut().filter(|_| continues) {
                Some(word) if word == "0" => *word = letter.into(),
                Some(word) => word.extend(letter.to_lowercase()),
                None => words.push(letter.to_lowercase().collect()),
            }
        }
        last = letter;
    }
    words
}

fn without_accents(name: &str) -> Cow<'_, str> {
    match name.is_ascii() {
        true => name.into(),
        false => name
            .nfkd()
            .filter(|&letter| !is_combining_mark(letter))
            .collect(),
    }
}

/// A name without its case, accents, spaces and punctuation.
pub(crate) fn squeezed(name: &str) -> String {
    words(name).concat()
}

/// Whether `wanted` stands in `name` as whole words, however they are joined.
pub(crate) fn mentions(name: &str, wanted: &str) -> bool {
    // Two numbers stay apart: `lab1-2` is a copy of `lab1`, not `lab12`.
    let join = |words: &[String]| {
        words.iter().fold(String::new(), |joined, word| {
            let apart = is_number(word) && joined.ends_with(|last: char| last.is_ascii_digit());
            joined + if apart { "-" } else { "" } + word
        })
    };
    let (words, wanted) = (self::words(name), join(&self::words(wanted)));
    (0..words.len()).any(|from| {
        let runs = (from..words.len()).map(|to| join(&words[from..=to]));
        runs.take_while(|run| wanted.starts_with(run))
            .any(|run| run == wanted)
    })
}

pub(crate) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A file's stem, and its extension with the dot, which for `.tar.gz` has two parts.
pub(crate) fn stem_and_extension(name: &str) -> (&str, &str) {
    let stem = match name.rsplit_once('.') {
        Some((stem, _)) if !stem.is_empty() => stem.strip_suffix(".tar").unwrap_or(stem),
        _ => name,
    };
    name.split_at(stem.len())
}
