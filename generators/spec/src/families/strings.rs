//! The families of strings.

use super::{Aspect, List};
use crate::Spec;
use crate::generate::style::Letters;
use crate::model::Kind;
use crate::shapes::sequence::Pattern;

impl Spec {
    pub(super) fn text_families(&self, list: &mut List) {
        let strings = self
            .vars()
            .filter(|&var| !self.is_board(var))
            .filter_map(|var| match &self.model.vars[var].kind {
                Kind::Character { alphabet } => Some(alphabet),
                _ => None,
            });
        let Some(alphabet) = strings.max_by_key(|alphabet| alphabet.len()) else {
            return;
        };
        let patterns = [
            (
                "one-different",
                "one letter, but for one place",
                Pattern::OneDifferent,
            ),
            (
                "alternating-letters",
                "two letters in turn",
                Pattern::Alternating,
            ),
            (
                "thue-morse",
                "the Thue-Morse word, which breaks hashes modulo a power of two",
                Pattern::ThueMorse,
            ),
            ("fibonacci", "the Fibonacci word", Pattern::Fibonacci),
            ("periodic", "a short word repeated", Pattern::Periodic),
            ("palindrome", "a random palindrome", Pattern::Palindrome),
            ("two-letters", "two letters at random", Pattern::TwoValues),
            ("runs", "runs of equal letters", Pattern::Runs),
            (
                "copied-text",
                "each string is nearly a part of the one before",
                Pattern::Repeated,
            ),
            (
                "brackets",
                "balanced, if the alphabet lists each bracket before its partner",
                Pattern::Brackets,
            ),
            ("abacaba", "palindromes within palindromes", Pattern::Ruler),
            (
                "sorted-letters",
                "letters in the order of the alphabet",
                Pattern::Sorted,
            ),
            ("one-letter", "any one letter", Pattern::Equal),
        ];
        for (name, about, pattern) in patterns {
            list.add(Aspect::Text, name, about, |style| {
                style.text = Some(pattern)
            });
        }
        let (is_wide, has_space) = (alphabet.len() > 4, alphabet.contains(&b' '));
        let letters = [
            (
                is_wide,
                "one-class",
                "only lower case, only digits, and so on",
                Letters::OneClass,
            ),
            (
                is_wide,
                "class-ends",
                "the first and last characters of each class",
                Letters::ClassEnds,
            ),
            (
                has_space,
                "words",
                "words with single spaces",
                Letters::Words,
            ),
            (
                has_space,
                "spaces",
                "spaces at the ends, and several in a row",
                Letters::Spaces,
            ),
        ];
        for (_, name, about, letters) in letters.into_iter().filter(|letters| letters.0) {
            list.add(Aspect::Text, name, about, |style| {
                (style.letters, style.text) = (Some(letters), Some(Pattern::Random))
            });
        }
    }
}
