//! Comparing token by token, as a stream.

use std::io::{self, Read};

use salto_model::Tokens;

use super::cursor::{Cursor, PIECE, common_prefix, is_space};
use super::number::{Match, matches, same_word};
use super::{Finding, Place};

/// What the white space between two tokens must have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gaps {
    Free,
    /// The number of line ends, except after the last token.
    SameLines,
}

pub(super) fn compare(
    rules: &Tokens,
    gaps: Gaps,
    answer: impl Read,
    output: impl Read,
) -> io::Result<Finding> {
    let (mut answer, mut output) = (Cursor::new(answer), Cursor::new(output));
    let mut finding = Finding::Same;
    let place = |answer: &Cursor<_>, output: &Cursor<_>| Place {
        answer: answer.offset(),
        output: output.offset(),
    };
    loop {
        let (a, b) = (answer.ahead()?, output.ahead()?);
        let (in_answer, in_output) = if rules.same_spacing {
            same_tokens(a, b)
        } else {
            same_but_for_gaps(gaps, a, b)
        };
        answer.advance(in_answer);
        output.advance(in_output);

        // Where the texts are no longer identical, compare one gap and one token by the rules.
        if rules.same_spacing {
            while let (a, b) = (
                answer.ahead()?.first().copied(),
                output.ahead()?.first().copied(),
            ) && (a.is_some_and(is_space) || b.is_some_and(is_space))
            {
                if a != b {
                    return Ok(Finding::Different(place(&answer, &output)));
                }
                answer.advance(1);
                output.advance(1);
            }
        }
        let gap = place(&answer, &output);
        let same_lines = answer.skip_space()? == output.skip_space()?;
        let here = place(&answer, &output);
        match (answer.ahead()?.is_empty(), output.ahead()?.is_empty()) {
            (true, true) => return Ok(finding),
            (false, false) if same_lines || gaps == Gaps::Free => {}
            (false, false) => return Ok(Finding::Different(gap)),
            _ => return Ok(Finding::Different(here)),
        }
        match next_tokens(rules, &mut answer, &mut output)? {
            Match::Yes => {}
            Match::LooseInteger => finding = Finding::SameWithLooseInteger,
            Match::No => return Ok(Finding::Different(place(&answer, &output))),
        }
    }
}

/// How far two texts, both between tokens, are the same up to the end of a gap's byte.
fn same_tokens(a: &[u8], b: &[u8]) -> (usize, usize) {
    let count = a[..common_prefix(a, b)]
        .iter()
        .rposition(|&byte| is_space(byte))
        .map_or(0, |last| last + 1);
    (count, count)
}

/// Like [`same_tokens`], but it also passes gaps that differ in ways that do not matter.
fn same_but_for_gaps(gaps: Gaps, a: &[u8], b: &[u8]) -> (usize, usize) {
    let gap = |text: &[u8]| text.iter().position(|&byte| !is_space(byte));
    let lines = |gap: &[u8]| gap.iter().filter(|&&byte| byte == b'\n').count();
    let (mut i, mut j) = (0, 0);
    loop {
        (i, j) = pass_stray_blanks(a, b, i, j);
        (j, i) = pass_stray_blanks(b, a, j, i);
        let count = common_prefix(&a[i..], &b[j..]);
        let (x, y) = (&a[i + count..], &b[j + count..]);
        if let (Some(in_a), Some(in_b)) = (gap(x), gap(y))
            && in_a + in_b > 0
            && (in_a > 0 && in_b > 0 || count == 0 || is_space(a[i + count - 1]))
            && (gaps == Gaps::Free || lines(&x[..in_a]) == lines(&y[..in_b]))
        {
            i += count + in_a;
            j += count + in_b;
        } else {
            let (count, _) = same_tokens(&a[i..i + count], &b[j..j + count]);
            return (i + count, j + count);
        }
    }
}

/// Moves on from `i` and `j` for as long as the only difference is a blank before a line end of `a`.
/// That is on every line of many outputs, so it has a loop of its own.
#[inline]
fn pass_stray_blanks(a: &[u8], b: &[u8], mut i: usize, mut j: usize) -> (usize, usize) {
    let (mut next_i, mut next_j) = (i, j);
    while let (Some(x), Some(y)) = (
        a.get(next_i..).and_then(<[u8]>::first_chunk::<9>),
        b.get(next_j..).and_then(<[u8]>::first_chunk::<8>),
    ) {
        let [word @ .., _] = *x;
        let difference = u64::from_le_bytes(word) ^ u64::from_le_bytes(*y);
        if difference == 0 {
            (next_i, next_j) = (next_i + 8, next_j + 8);
            // Long equal stretches are for `common_prefix`.
            if next_i - i > 256 {
                break;
            }
            continue;
        }
        let at = difference.trailing_zeros() as usize / 8;
        if (x[at], x[at + 1], y[at]) != (b' ', b'\n', b'\n') {
            break;
        }
        (i, j) = (next_i + at + 2, next_j + at + 1);
        (next_i, next_j) = (i, j);
    }
    (i, j)
}

/// Compares the tokens that start here and moves past them, or to where they differ.
fn next_tokens(
    rules: &Tokens,
    answer: &mut Cursor<impl Read>,
    output: &mut Cursor<impl Read>,
) -> io::Result<Match> {
    fn piece(text: &[u8]) -> &[u8] {
        let text = &text[..text.len().min(PIECE)];
        &text[..text
            .iter()
            .position(|&byte| is_space(byte))
            .unwrap_or(text.len())]
    }
    let mut first = true;
    loop {
        let (a, b) = (piece(answer.ahead()?), piece(output.ahead()?));
        let last = a.len() < PIECE && b.len() < PIECE;
        let found = match first && last {
            true => matches(rules, a, b),
            false if same_word(rules, a, b) => Match::Yes,
            false => Match::No,
        };
        let (in_answer, in_output) = match found {
            Match::No => (common_prefix(a, b), common_prefix(a, b)),
            _ => (a.len(), b.len()),
        };
        answer.advance(in_answer);
        output.advance(in_output);
        if last || found == Match::No {
            return Ok(found);
        }
        first = false;
    }
}
