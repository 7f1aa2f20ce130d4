//! Comparing an output whose lines may start with prompts or labels.
//!
//! A prompt starts a line, holds a letter, and ends in `:`, `?`, `>` or `=`. One that starts with
//! a word like "Enter" may also just end with a word, if its line has none of those. What follows on the line must be the next
//! tokens of the answer, so a number within a prompt is never taken for one of them.

use salto_model::Tokens;

use super::cursor::{PIECE, is_space, offset_in, words};
use super::number::{Match, matches};
use super::{Finding, Place};

const OPENERS: [&str; 7] = [
    "enter", "input", "please", "type", "give", "insert", "provide",
];
/// Tokens compared per byte of a line, which keeps a line of endless labels linear.
const EFFORT: usize = 8;

pub(super) fn compare(rules: &Tokens, answer: &[u8], output: &[u8]) -> Finding {
    let mut rest = answer;
    let next_expected = |rest| {
        words(rest)
            .next()
            .map_or(answer.len() as u64, |word| offset_in(answer, word))
    };
    for line in output.split(|&byte| byte == b'\n') {
        let mut effort = EFFORT * (line.len() + 1);
        match cuts(line).find_map(|cut| consume(rules, rest, &line[cut..], &mut effort)) {
            Some(after) => rest = after,
            None => {
                return Finding::Different(Place {
                    answer: next_expected(rest),
                    output: offset_in(output, line),
                });
            }
        }
    }
    match words(rest).next() {
        None => Finding::Same,
        Some(_) => Finding::Different(Place {
            answer: next_expected(rest),
            output: output.len() as u64,
        }),
    }
}

/// The places where the part of `line` that counts may start, earliest first.
fn cuts(line: &[u8]) -> impl Iterator<Item = usize> {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let first_letter = line.iter().position(is_letter).unwrap_or(line.len());
    let opens = words(line).next().is_some_and(|word| {
        OPENERS
            .iter()
            .any(|opener| word.eq_ignore_ascii_case(opener.as_bytes()))
    });
    let is_mark = |byte: &u8| b":?>=".contains(byte);
    let opens = opens && !line.iter().any(is_mark);
    // A word ends where its punctuation does: "numbers." or "(1-9)".
    let ends_word = move |at: usize| {
        opens
            && !line[at].is_ascii_digit()
            && !is_space(line[at])
            && line.get(at + 1).is_none_or(|&next| is_space(next))
    };
    let ends_prompt = move |&at: &usize| is_mark(&line[at]) || ends_word(at);
    std::iter::once(0).chain(
        (first_letter..line.len())
            .filter(ends_prompt)
            .map(|at| at + 1),
    )
}

/// What is left of `answer` after the tokens of `text`, if it starts with them.
fn consume<'a>(
    rules: &Tokens,
    mut answer: &'a [u8],
    mut text: &[u8],
    effort: &mut usize,
) -> Option<&'a [u8]> {
    fn split(text: &[u8], longest: usize) -> (&[u8], &[u8]) {
        let text = &text[text.iter().take_while(|&&byte| is_space(byte)).count()..];
        text.split_at(
            text.iter()
                .take(longest)
                .take_while(|&&byte| !is_space(byte))
                .count(),
        )
    }
    loop {
        let (expected, after) = split(answer, usize::MAX);
        let longest = expected.len() + 1 + if rules.tolerance.is_some() { PIECE } else { 0 };
        let (actual, remaining) = split(text, longest);
        if actual.is_empty() {
            return Some(answer);
        }
        *effort = effort.checked_sub(1)?;
        if matches(rules, expected, actual) == Match::No {
            return None;
        }
        (answer, text) = (after, remaining);
    }
}
