//! Steps for text whose structure was not recognised: drop lines or tokens, and guess at their count.

use std::ops::Range;

use super::stretches;

use crate::infer::text::{Line, integer};

type Step<'d> = super::Step<'d, Vec<u8>>;

/// The line and token of a number that may count what is dropped.
type Guess = Option<(usize, usize)>;

pub(super) fn steps<'d>(text: &'d [Line<'d>]) -> Vec<Step<'d>> {
    let mut steps: Vec<Step> = Vec::new();
    for lines in stretches(text.len(), 16) {
        for guess in guesses(text, lines.start) {
            for by in if guess.is_some() && lines.len() > 1 {
                vec![lines.len(), 1]
            } else {
                vec![lines.len()]
            } {
                let lines = lines.clone();
                steps.push(Box::new(move || rewrite(text, &lines, None, guess, by)));
            }
        }
    }
    for (at, line) in text.iter().enumerate().take(30) {
        for tokens in stretches(line.tokens.len(), 8) {
            for guess in guesses(text, at + usize::from(tokens.start > 0)) {
                let tokens = tokens.clone();
                steps.push(Box::new(move || {
                    rewrite(text, &(at..at + 1), Some(&tokens), guess, tokens.len())
                }));
            }
        }
    }
    steps
}

/// The numbers that open the text and the nearest ones before line `end`; then none.
fn guesses(text: &[Line], end: usize) -> Vec<Guess> {
    let numbers = |line: usize| {
        let tokens = text[line].tokens.iter().take(3).enumerate();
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
    text: &[Line],
    lines: &Range<usize>,
    tokens: Option<&Range<usize>>,
    guess: Guess,
    by: usize,
) -> Option<Vec<u8>> {
    let mut shorter = Vec::new();
    for (at, line) in text.iter().enumerate() {
        let mut kept: Vec<Vec<u8>> = line.tokens.iter().map(|token| token.to_vec()).collect();
        if let Some((_, token)) = guess.filter(|&(line, _)| line == at) {
            kept[token] = u64::try_from(integer(&kept[token])? - by as i128)
                .ok()?
                .to_string()
                .into_bytes();
        }
        match tokens {
            _ if !lines.contains(&at) => {}
            Some(tokens) => drop(kept.drain(tokens.clone())),
            None => continue,
        }
        shorter.extend(kept.join(&b' '));
        shorter.push(b'\n');
    }
    Some(shorter)
}
