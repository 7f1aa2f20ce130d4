//! Small pieces of English that messages share.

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

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
