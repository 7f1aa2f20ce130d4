//! The lines around a first difference, aligned for any renderer.

use std::ops::Range;

use salto_model::{Difference, Excerpt};
use similar::{Algorithm, ChangeTag};

use crate::words::{code_point, visible};

/// Of a longer token, only the first character that differs is marked.
const LONGEST_MARK: usize = 24;
/// An excerpt that cuts off the start of a line keeps this many bytes before the difference.
const LEAD: usize = 40;

/// Whose line a row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Both have it.
    Both,
    /// The answer's.
    Expected,
    /// The output's.
    Actual,
}

/// One line of a diff.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Whose it is.
    pub side: Side,
    /// Its number in the answer, or in the output if it is only there.
    pub line: u64,
    /// Free of control characters. In a line that differs, odd spacing is made visible too.
    pub text: String,
    /// The characters of `text` at which the two first differ, unless that is all of it.
    pub token: Option<Range<usize>>,
}

impl Row {
    /// Its text before the token, the token, and the rest.
    pub fn parts(&self) -> [&str; 3] {
        let byte = |at| {
            self.text
                .char_indices()
                .nth(at)
                .map_or(self.text.len(), |(byte, _)| byte)
        };
        let token = self.token.as_ref();
        let [start, end] = token.map_or([self.text.len(); 2], |own| [own.start, own.end].map(byte));
        [
            &self.text[..start],
            &self.text[start..end],
            &self.text[end..],
        ]
    }
}

/// The rows of `difference`.
pub fn rows(difference: &Difference) -> Vec<Row> {
    let Difference {
        expected, actual, ..
    } = difference;
    let focus = |excerpt: &Excerpt| excerpt.line.saturating_sub(excerpt.first_line) as usize;
    let tokens = |excerpt: &Excerpt| {
        excerpt
            .lines
            .iter()
            .map(|line| line.split_ascii_whitespace().collect::<Vec<_>>().join(" "))
            .collect::<Vec<_>>()
    };
    // Spacing is noise, unless it is the very difference.
    let (mut old, mut new) = (tokens(expected), tokens(actual));
    let is_spacing = old
        .get(focus(expected))
        .is_some_and(|line| Some(line) == new.get(focus(actual)));
    if is_spacing && expected.lines[focus(expected)] != actual.lines[focus(actual)] {
        old[focus(expected)].insert(0, '\n');
        new[focus(actual)].push('\n');
        new[focus(actual)].push('\n');
    }
    let is_plain = expected
        .lines
        .iter()
        .all(|line| line.chars().all(|c| c.is_ascii() || c == '…'));
    let ops = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let row = |change: similar::Change<_>| {
        let (side, excerpt, index) = match change.tag() {
            ChangeTag::Equal => (Side::Both, expected, change.old_index()?),
            ChangeTag::Delete => (Side::Expected, expected, change.old_index()?),
            ChangeTag::Insert => (Side::Actual, actual, change.new_index()?),
        };
        let line = &excerpt.lines[index];
        let mut text = match side {
            Side::Both => visible(line.trim_end_matches(['\n', '\r'])),
            _ => spelled_out(line.strip_suffix('\n').unwrap_or(line), is_plain),
        };
        if side != Side::Both && is_spacing && !line.ends_with('\n') {
            text += "  (no line end)";
        }
        let width = |start: &str| match start {
            "" => 0,
            _ => spelled_out(start, is_plain).chars().count(),
        };
        let token = differing_token(line.trim_end_matches('\n'), excerpt.column)
            .filter(|_| side != Side::Both && index == focus(excerpt));
        Some(Row {
            token: token.map(|own| width(&line[..own.start])..width(&line[..own.end])),
            side,
            line: excerpt.first_line + index as u64,
            text,
        })
    };
    let mut rows: Vec<_> = ops
        .iter()
        .flat_map(|op| op.iter_changes(&old, &new))
        .filter_map(row)
        .collect();
    // The two windows end at different places, which is no difference between the texts.
    if expected.more
        && actual.more
        && let Some(last) = rows.iter().rposition(|row| row.side == Side::Both)
        && rows[..last].iter().any(|row| row.side != Side::Both)
    {
        rows.truncate(last + 1);
    }
    rows
}

/// The bytes of the token in which `column` of the whole line lies, in what an excerpt kept of it.
fn differing_token(line: &str, column: u64) -> Option<Range<usize>> {
    let mut at = usize::try_from(column.saturating_sub(1)).ok()?;
    if line.starts_with('…') && at > LEAD {
        at = '…'.len_utf8() + LEAD;
    }
    let at = line.floor_char_boundary(at);
    let is_ink = |letter: char| !letter.is_whitespace();
    let start = line[..at].trim_end_matches(is_ink).len();
    let end = line.len() - line[at..].trim_start_matches(is_ink).len();
    if start == 0 && line[end..].trim().is_empty() && end <= LONGEST_MARK {
        None
    } else if (1..=LONGEST_MARK).contains(&(end - start)) {
        Some(start..end)
    } else {
        let (at, letter) = match line[at..].chars().next() {
            Some(letter) => (at, letter),
            None => line.char_indices().next_back()?,
        };
        Some(at..at + letter.len_utf8())
    }
}

/// `line` with a sign for each tab and for each space but a single one between words. If the answer
/// `is_plain` ASCII, symbols that may pass for ASCII are given by their number.
fn spelled_out(line: &str, is_plain: bool) -> String {
    let chars: Vec<_> = line.chars().collect();
    let is_ink = |at: Option<usize>| {
        at.and_then(|at| chars.get(at))
            .is_some_and(|c| !c.is_whitespace())
    };
    let mut text = String::new();
    for (at, &c) in chars.iter().enumerate() {
        match c {
            ' ' if !is_ink(at.checked_sub(1)) || !is_ink(Some(at + 1)) => text.push('·'),
            '\t' => text.push('→'),
            '\u{2010}'..='\u{201f}' | '\u{2212}' | '\u{ff01}'..='\u{ff5e}' if is_plain => {
                code_point(&mut text, c)
            }
            _ => text.push(c),
        }
    }
    if text.is_empty() {
        "(empty line)".to_owned()
    } else {
        visible(&text)
    }
}
