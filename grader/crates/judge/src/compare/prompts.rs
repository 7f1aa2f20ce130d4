//! Comparing an output whose lines may start with prompts or labels.
//!
//! A prompt starts a line, holds a letter, and ends in `:`, `?`, `>` or `=`. On a line with none
//! of those, one that starts with a word like "Enter" ends with its sentence, or else before the
//! numbers that end the line. What follows a prompt must be the answer's next tokens.
//!
//! So an answer that holds nothing like a prompt can be found in an output in only one way. For
//! the others, see [`LabelledAnswers`].

use salto_model::Tokens;

use super::cursor::{PIECE, is_space, offset_in, words};
use super::number::{Match, matches, parse};
use super::{Finding, Place};

const MARKS: &[u8] = b":?>=";
const OPENERS: [&str; 7] = [
    "enter", "input", "please", "type", "give", "insert", "provide",
];
/// The most tokens compared per byte of a line, so that a line with many prompts takes linear time.
const EFFORT: usize = 8;

/// The answers of a suite that hold something like a prompt, such as `Error: not found`. An output
/// that contains one could also be read as a shorter answer (`not found`), or as another of them.
#[derive(Default)]
pub struct LabelledAnswers(Vec<Vec<u8>>);

impl LabelledAnswers {
    /// Keeps `answer` if it holds something like a prompt.
    pub fn add(&mut self, answer: Vec<u8>) {
        let has_label =
            answer.iter().any(|byte| MARKS.contains(byte)) || words(&answer).any(is_opener);
        if has_label && let Err(place) = self.0.binary_search(&answer) {
            self.0.insert(place, answer);
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().map(Vec::as_slice)
    }
}

/// Accepts `output` unless that would discard, as a prompt, a part of one of the `others`.
pub(super) fn compare(
    rules: &Tokens,
    answer: &[u8],
    output: &[u8],
    others: &LabelledAnswers,
) -> Finding {
    let starts = match find_answer(rules, answer, output) {
        Ok(starts) => starts,
        Err(place) => return Finding::Different(place),
    };
    let discarded = others.iter().find_map(|other| {
        let other_starts = find_answer(rules, other, output).ok()?;
        let mut both = other_starts.into_iter().zip(&starts);
        both.find(|(other, own)| other < own)
            .map(|(other, _)| other)
    });
    discarded.map_or(Finding::Same, |output| {
        Finding::Different(Place { answer: 0, output })
    })
}

/// For each line of `output`, the offset at which its part of `answer` starts.
fn find_answer(rules: &Tokens, answer: &[u8], output: &[u8]) -> Result<Vec<u64>, Place> {
    let mut rest = answer;
    let mut starts = Vec::new();
    let mismatch = |rest, output| Place {
        answer: words(rest)
            .next()
            .map_or(answer.len() as u64, |word| offset_in(answer, word)),
        output,
    };
    for line in output.split(|&byte| byte == b'\n') {
        let mut effort = EFFORT * (line.len() + 1);
        let try_from = |start| Some((start, consume(rules, rest, &line[start..], &mut effort)?));
        let found = std::iter::once(0)
            .chain(prompt_ends(line))
            .find_map(try_from);
        let (start, after) = found.ok_or_else(|| mismatch(rest, offset_in(output, line)))?;
        starts.push(offset_in(output, line) + start as u64);
        rest = after;
    }
    match words(rest).next() {
        None => Ok(starts),
        Some(_) => Err(mismatch(rest, output.len() as u64)),
    }
}

fn is_opener(word: &[u8]) -> bool {
    OPENERS
        .iter()
        .any(|opener| word.eq_ignore_ascii_case(opener.as_bytes()))
}

/// The offsets in `line` at which a prompt may end, in order.
fn prompt_ends(line: &[u8]) -> Vec<usize> {
    if line.iter().any(|byte| MARKS.contains(byte)) {
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
        let first_letter = line.iter().position(is_letter).unwrap_or(line.len());
        let marks = (first_letter..line.len()).filter(|&at| MARKS.contains(&line[at]));
        return marks.map(|at| at + 1).collect();
    }
    let mut ends = Vec::new();
    let mut is_in_sentence = false;
    for word in words(line) {
        if is_in_sentence && parse(word).is_some() {
            continue;
        } else if is_in_sentence {
            ends.pop();
        } else if !is_opener(word) {
            break;
        }
        ends.push(offset_in(line, word) as usize + word.len());
        is_in_sentence = !matches!(word.last(), Some(b'.' | b'!'));
    }
    ends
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
