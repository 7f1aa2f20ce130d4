//! The lines around a first difference, aligned for any renderer.

use salto_model::{Difference, Excerpt};
use similar::{Algorithm, ChangeTag};

use crate::words::{code_point, visible};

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
        Some(Row {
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
