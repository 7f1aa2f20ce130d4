//! Changes to a document that keep its counts and references true.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::document::{Dimension, Document, Span};
use super::grammar::{Place, Rule};
use super::sheet::Cell;
use super::text::spell;

/// A changed copy of a document. Places keep their old meaning until a line's list is resized,
/// so values are set first. Lines that are not touched keep their bytes.
pub(crate) struct Draft<'d, 'a> {
    document: &'d Document<'a>,
    changed: Vec<Option<Vec<Cow<'a, [u8]>>>>,
    /// By first line: where a table ends, and the lines that take its place.
    tables: BTreeMap<usize, (usize, Vec<Range<usize>>)>,
}

/// For each new element of a dimension, the old one that it copies.
#[derive(Clone, Copy)]
pub(crate) struct Picks<'p> {
    pub along: &'p [usize],
    /// The same for the columns of a square grid.
    pub across: &'p [usize],
    /// The same for the edges of a tree, with the line of the first.
    pub edges: Option<(usize, &'p [usize])>,
}

impl<'p> Picks<'p> {
    pub fn of(along: &'p [usize]) -> Self {
        Self {
            along,
            across: along,
            edges: None,
        }
    }
}

impl<'d, 'a> Draft<'d, 'a> {
    pub fn new(document: &'d Document<'a>) -> Self {
        Self {
            document,
            changed: vec![None; document.lines.len()],
            tables: BTreeMap::new(),
        }
    }

    fn line(&mut self, line: usize) -> &mut Vec<Cow<'a, [u8]>> {
        let tokens = &self.document.lines[line].tokens;
        self.changed[line]
            .get_or_insert_with(|| tokens.iter().copied().map(Cow::Borrowed).collect())
    }

    pub fn is_changed(&self) -> bool {
        !self.tables.is_empty() || self.changed.iter().any(Option::is_some)
    }

    pub fn get(&self, cell: Cell) -> &[u8] {
        let Place { line, token } = cell.place;
        let token = self.changed[line]
            .as_ref()
            .map_or(self.document.token(cell.place), |l| &l[token]);
        cell.letter.map_or(token, |letter| &token[letter..=letter])
    }

    pub fn set(&mut self, cell: impl Into<Cell>, value: &[u8]) {
        let cell = cell.into();
        if self.get(cell) == value {
            return;
        }
        let token = &mut self.line(cell.place.line)[cell.place.token];
        match (cell.letter, value.first()) {
            (Some(letter), Some(&byte)) => token.to_mut()[letter] = byte,
            (Some(_), None) => {}
            (None, _) => *token = value.to_vec().into(),
        }
    }

    pub fn swap(&mut self, a: Cell, b: Cell) {
        let (first, second) = (self.get(a).to_vec(), self.get(b).to_vec());
        self.set(a, &second);
        self.set(b, &first);
    }

    /// Gives each reference to `dimension` the element that `new` says, from 0.
    pub fn renumber(&mut self, dimension: &Dimension, new: impl Fn(usize, bool) -> usize) {
        for reference in &dimension.references {
            let old = self
                .document
                .integer(reference.place)
                .and_then(|v| v.checked_sub(reference.base));
            if let Some(old) = old.and_then(|old| usize::try_from(old).ok()) {
                self.set(
                    reference.place,
                    &spell(new(old, reference.across) as i64 + reference.base),
                );
            }
        }
    }

    /// Makes references follow their elements. Those to a lost one go to the one before it.
    pub fn follow(&mut self, dimension: &Dimension, picks: Picks) {
        let sorted = |picks: &[usize]| {
            let mut pairs: Vec<_> = picks.iter().copied().zip(0..).collect();
            pairs.sort_unstable();
            pairs
        };
        let axes = [sorted(picks.along), sorted(picks.across)];
        self.renumber(dimension, |old, across| {
            let pairs = &axes[usize::from(across)];
            let after = pairs.partition_point(|&(kept, _)| kept <= old);
            pairs
                .get(after.saturating_sub(1))
                .map_or(0, |&(_, new)| new)
        });
    }

    /// Rebuilds all that `dimension` counts, and corrects the count.
    pub fn resize(&mut self, dimension: &Dimension, picks: Picks) -> Option<()> {
        if let Some(count) = dimension.count {
            self.set(count, &spell(picks.along.len() as i64));
        }
        for (rule, span) in &dimension.extents {
            match span {
                Span::Records(records) => {
                    let lines = records
                        .first()
                        .zip(records.last())
                        .map(|(a, b)| a.start..b.end);
                    let new = match picks.edges.zip(lines.as_ref()) {
                        Some(((first, edges), lines)) if first == lines.start => {
                            select(records, Rule::Same, edges)?
                        }
                        _ => select(records, *rule, picks.along)?,
                    };
                    self.tables
                        .extend(lines.map(|lines| (lines.start, (lines.end, new))));
                }
                Span::Tokens(from) => {
                    let line = self.line(from.line);
                    let new = select(line.get(from.token..)?, *rule, picks.across)?;
                    line.splice(from.token.., new);
                }
                Span::Letters(place) => {
                    let token = self.line(place.line).get_mut(place.token)?;
                    *token = select(token, *rule, picks.across)?.into();
                }
            }
        }
        Some(())
    }

    pub fn render(&self) -> Vec<u8> {
        let mut text = Vec::new();
        let mut at = 0;
        while at < self.changed.len() {
            if let Some((end, records)) = self.tables.get(&at) {
                records
                    .iter()
                    .cloned()
                    .flatten()
                    .for_each(|line| self.write(line, &mut text));
                at = (*end).max(at + 1);
            } else {
                self.write(at, &mut text);
                at += 1;
            }
        }
        text
    }

    fn write(&self, line: usize, text: &mut Vec<u8>) {
        match &self.changed[line] {
            Some(tokens) => text.extend(tokens.join(&b' ')),
            None => text.extend(self.document.lines[line].raw),
        }
        text.push(b'\n');
    }
}

/// The parts that go with the picked elements.
fn select<T: Clone>(parts: &[T], rule: Rule, picks: &[usize]) -> Option<Vec<T>> {
    let indices: Vec<usize> = match rule {
        Rule::Same => picks.to_vec(),
        Rule::OneLess => picks
            .get(1..)?
            .iter()
            .map(|pick| pick.saturating_sub(1))
            .collect(),
        Rule::OneMore => [0]
            .into_iter()
            .chain(picks.iter().map(|pick| pick + 1))
            .collect(),
        Rule::Twice => picks
            .iter()
            .flat_map(|pick| [2 * pick, 2 * pick + 1])
            .collect(),
    };
    indices
        .into_iter()
        .map(|index| parts.get(index).cloned())
        .collect()
}
