//! Steps for text whose structure was not recognised: drop lines or tokens, and guess at their count.

use std::ops::Range;

use super::{Step, stretches};
use crate::input::text::{integer, spell};
use crate::input::{Document, Format};

/// The line and token of a number that may count what is dropped.
type Guess = Option<(usize, usize)>;

pub(super) fn steps<'d>(_: &'d Format, document: &'d Document<'d>) -> Vec<Step<'d>> {
    let mut steps: Vec<Step> = Vec::new();
    for lines in stretches(document.lines.len(), 16) {
        for guess in guesses(document, lines.start) {
            for by in if guess.is_some() && lines.len() > 1 {
                vec![lines.len(), 1]
            } else {
                vec![lines.len()]
            } {
                let lines = lines.clone();
                steps.push(Box::new(move || rewrite(document, &lines, None, guess, by)));
            }
        }
    }
    for (at, line) in document.lines.iter().enumerate().take(30) {
        for tokens in stretches(line.tokens.len(), 8) {
            for guess in guesses(document, at + usize::from(tokens.start > 0)) {
                let tokens = tokens.clone();
                steps.push(Box::new(move || {
                    rewrite(document, &(at..at + 1), Some(&tokens), guess, tokens.len())
                }));
            }
        }
    }
    steps
}

/// The numbers that open the text and the nearest ones before line `end`; then none.
fn guesses(document: &Document, end: usize) -> Vec<Guess> {
    let numbers = |line: usize| {
        let tokens = document.lines[line].tokens.iter().take(3).enumerate();
        tokens
            .filter(|(_, token)| integer(token) > Some(0))
            .map(move |(token, _)| Some((line, token)))
    };
    let nearest = (1..end).rev().flat_map(numbers).take(3);
    (0..end.min(1))
        .flat_map(numbers)
        .chain(nearest)
        .chain([None])
        .collect()
}

/// The text without `lines`, or without `tokens` of them, and with the guessed count less `by`.
fn rewrite(
    document: &Document,
    lines: &Range<usize>,
    tokens: Option<&Range<usize>>,
    guess: Guess,
    by: usize,
) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    for (at, line) in document.lines.iter().enumerate() {
        let mut kept: Vec<Vec<u8>> = line.tokens.iter().map(|token| token.to_vec()).collect();
        if let Some((_, token)) = guess.filter(|&(line, _)| line == at) {
            kept[token] =
                spell(Some(integer(&kept[token])? - by as i64).filter(|&count| count >= 0)?);
        }
        match tokens {
            _ if !lines.contains(&at) => {}
            Some(tokens) => drop(kept.drain(tokens.clone())),
            None => continue,
        }
        text.extend(kept.join(&b' '));
        text.push(b'\n');
    }
    Some(text)
}
