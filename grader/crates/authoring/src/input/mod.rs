//! The structure of a problem's inputs, inferred from nothing but examples of them.

mod document;
mod draft;
mod grammar;
mod graph;
mod habit;
mod infer;
mod mend;
mod sheet;
pub(crate) mod text;
mod vary;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub(crate) use document::{Dimension, Document};
use document::{Reference, Series, Span};
pub(crate) use draft::{Draft, Picks};
use grammar::{Column, Node};
pub(crate) use graph::MOST_ELEMENTS;
pub(crate) use habit::Kind;
use habit::{Habit, Seen, Wiring};
pub(crate) use sheet::{Cell, Sheet};
pub use vary::Variation;

/// The grammar is inferred from inputs of at most this many lines in all, the smallest one apart.
const LINES_TO_INFER_FROM: usize = 2500;
/// Habits are learnt from at most this many bytes, the smallest input apart.
const BYTES_TO_LEARN_FROM: usize = 1 << 20;

/// What a problem's inputs look like: a grammar of lines and counts, and the habits of their values.
#[derive(Debug)]
pub struct Format {
    grammar: Vec<Node>,
    habits: BTreeMap<Column, Habit>,
    /// The least and greatest length of each dimension, and how many were seen.
    lengths: BTreeMap<Column, (usize, usize, usize)>,
    no_habit: Habit,
    /// How many inputs it was learnt from.
    examples: usize,
}

impl Format {
    /// The format of `inputs`. The more of them there are, the fewer coincidences pass for rules.
    pub fn learn(inputs: &[impl AsRef<[u8]>]) -> Self {
        let mut inputs: Vec<&[u8]> = inputs.iter().map(AsRef::as_ref).collect();
        inputs.sort_by_key(|input| (input.len(), *input));
        inputs.dedup();
        let line_count =
            |input: &[u8]| 1 + input.len() / 200 + input.iter().filter(|&&b| b == b'\n').count();
        let affordable = within(&inputs, LINES_TO_INFER_FROM, line_count);
        let step = affordable.len().div_ceil(10).max(1);
        let mut sample: Vec<_> = affordable
            .iter()
            .rev()
            .step_by(step)
            .map(|input| text::lines(input))
            .collect();
        let inputs = within(&inputs, BYTES_TO_LEARN_FROM, <[u8]>::len);
        let mut grammar = infer::infer(&sample);
        // An input that the grammar cannot read shows up a coincidence in the sample.
        for _ in 0..3 {
            let Some(odd) = inputs
                .iter()
                .find(|input| Document::read(&grammar, input).is_none())
            else {
                break;
            };
            sample.push(text::lines(odd));
            let wider = infer::infer(&sample);
            if wider.iter().any(Node::is_loose) && !grammar.iter().any(Node::is_loose) {
                let unread = inputs
                    .iter()
                    .filter(|input| Document::read(&grammar, input).is_none());
                if unread.count() * 5 <= inputs.len() {
                    break;
                }
            }
            grammar = wider;
        }
        let mut format = Self {
            grammar,
            habits: BTreeMap::new(),
            lengths: BTreeMap::new(),
            no_habit: Habit::default(),
            examples: inputs.len(),
        };
        format.learn_habits(inputs);
        format
    }

    fn learn_habits(&mut self, inputs: &[&[u8]]) {
        let mut documents: Vec<_> = inputs
            .iter()
            .filter_map(|input| Document::read(&self.grammar, input))
            .collect();
        let mut columns = BTreeMap::<Column, Vec<Seen>>::new();
        for document in &documents {
            for series in &document.series {
                columns
                    .entry(series.column)
                    .or_default()
                    .push((document, series));
            }
        }
        self.habits = columns
            .iter()
            .map(|(&column, seen)| (column, Habit::learn(seen)))
            .collect();
        // The numbers of a pair count from the same base, though only one of them may ever be 0.
        let zero_lines: Vec<_> = self
            .habits
            .iter()
            .filter(|(_, h)| h.kind == Kind::Integer && h.least == 0)
            .map(|(c, _)| c.shape)
            .collect();
        let from_zero: Vec<_> = self
            .habits
            .values()
            .filter_map(|h| h.refers.filter(|r| r.1 == 0))
            .collect();
        for (habit, (own, seen)) in self.habits.values_mut().zip(&columns) {
            let Some((column, base)) = &mut habit.refers else {
                continue;
            };
            let reaches_count = |(document, series): &Seen| {
                let count = series
                    .scope
                    .iter()
                    .find(|binding| binding.column == *column);
                series
                    .places
                    .iter()
                    .any(|&place| document.integer(place) == count.map(|c| c.value))
            };
            if (from_zero.contains(&(*column, 0)) || zero_lines.contains(&own.shape))
                && !seen.iter().any(reaches_count)
            {
                *base = 0;
            }
        }
        documents
            .iter_mut()
            .for_each(|document| self.annotate(document));
        let graphs: Vec<_> = documents.iter().flat_map(Document::graphs).collect();
        for (column, habit) in &mut self.habits {
            let own: Vec<_> = graphs
                .iter()
                .filter(|graph| graph.column == *column)
                .collect();
            habit.wiring = (!own.is_empty()).then(|| Wiring::learn(&own));
            // The order of edges and their ends comes from the generator, and is seldom a rule.
            if graphs
                .iter()
                .any(|graph| graph.column.shape == column.shape)
                && habit.refers.is_some()
            {
                (habit.sorted, habit.distinct, habit.permutation) = (false, false, None);
            }
        }
        for dimension in documents.iter().flat_map(|document| &document.dimensions) {
            let len = dimension.len;
            let (least, most, seen) = self
                .lengths
                .entry(dimension.column)
                .or_insert((len, len, 0));
            (*least, *most, *seen) = (len.min(*least), len.max(*most), *seen + 1);
        }
    }

    /// `None` if `input` does not follow the grammar.
    pub(crate) fn read<'a>(&self, input: &'a [u8]) -> Option<Document<'a>> {
        let mut document = Document::read(&self.grammar, input)?;
        self.annotate(&mut document);
        Some(document)
    }

    /// Adds what only the habits can tell: the references, and the words that are strings.
    fn annotate(&self, document: &mut Document) {
        let all = std::mem::take(&mut document.series);
        let mut previous = None;
        for series in &all {
            let habit = self.habit(series.column);
            if habit.kind == Kind::Letters && !series.measured {
                for &place in &series.places {
                    let own = (
                        Column {
                            tag: series.column.tag | 0x80,
                            ..series.column
                        },
                        document.token(place).len(),
                    );
                    document.measure(None, own, Span::Letters(place));
                }
            }
            let target = habit.refers.and_then(|(column, base)| {
                Some((
                    document.counted_by(*series.scope.iter().rfind(|b| b.column == column)?),
                    base,
                ))
            });
            let own = target.map(|(index, _)| (index, series.column.shape, series.column.tag));
            let across = own.is_some() && own == previous;
            previous = own.filter(|_| !across);
            if let Some((index, base)) = target {
                let references = series.places.iter().map(|&place| Reference {
                    place,
                    base,
                    across,
                });
                document.dimensions[index].references.extend(references);
            }
        }
        document.series = all;
    }

    pub(crate) fn habit(&self, column: Column) -> &Habit {
        self.habits.get(&column).unwrap_or(&self.no_habit)
    }

    pub(crate) fn sheet(&self, document: &Document, series: &Series) -> Sheet {
        Sheet::new(
            document,
            series,
            self.habit(series.column).kind == Kind::Letters,
        )
    }

    /// The lengths that are probably legal: up to the greatest seen, unless it never varies.
    fn lengths(&self, dimension: &Dimension) -> RangeInclusive<usize> {
        match self.lengths.get(&dimension.column) {
            Some(&(least, most, seen))
                if least == most && seen >= 4 && dimension.count.is_none() =>
            {
                least..=most
            }
            Some(&(least, most, _)) => least.min(1)..=most,
            None => 1..=dimension.len.max(1),
        }
    }

    /// Whether the grammar may have missed a count: it leaves lines unexplained, or rests on too few inputs.
    pub(crate) fn is_doubtful(&self) -> bool {
        self.examples < 3 || self.grammar.iter().any(Node::is_loose)
    }

    /// Whether `input` has the grammar and habits of the known inputs. It stands in for a validator.
    pub fn admits(&self, input: &[u8]) -> bool {
        let Some(document) = self.read(input) else {
            return false;
        };
        let sized = document.dimensions.iter().all(|dimension| {
            let names_one = |reference: &Reference| {
                let index = document
                    .integer(reference.place)
                    .and_then(|v| v.checked_sub(reference.base));
                index.is_some_and(|index| (0..dimension.len as i64).contains(&index))
            };
            self.lengths(dimension).contains(&dimension.len)
                && dimension.references.iter().all(names_one)
        });
        let in_range = document.series.iter().all(|series| {
            let habit = self.habit(series.column);
            let fits = |&place| {
                document
                    .integer(place)
                    .is_some_and(|value| habit.refers.is_some() || habit.range().contains(&value))
            };
            habit.kind != Kind::Integer || series.places.iter().all(fits)
        });
        let mended = || self.mended(&document, &mut crate::random(0, input));
        sized && in_range && mended().is_some_and(|draft| !draft.is_changed())
    }

    /// `3 × 4 grid`, for an input that is mostly one grid.
    pub fn describe(&self, input: &[u8]) -> Option<String> {
        let document = self.read(input)?;
        let mut grids = document.series.iter().filter_map(|series| {
            let is_table = document.rows.contains_key(&series.places[0].line);
            let sheet = self.sheet(&document, series);
            let width = sheet
                .width
                .filter(|_| is_table && (series.measured || series.column.index == Column::LIST))?;
            Some(format!("{} × {width} grid", sheet.cells.len() / width))
        });
        grids.next().filter(|_| grids.next().is_none())
    }

    /// Puts the cases of `inputs` into as few files as the known inputs suggest are legal, so that
    /// one run tries many. Empty if a file holds only one case.
    pub fn pack(&self, inputs: &[&[u8]]) -> Vec<Vec<u8>> {
        let documents: Vec<_> = inputs.iter().filter_map(|input| self.read(input)).collect();
        let is_whole = |dimension: &&Dimension| dimension.cases && dimension.extents.len() == 1;
        let Some((frame, cases)) = documents
            .iter()
            .find_map(|d| Some((d, d.dimensions.iter().find(is_whole)?)))
        else {
            return Vec::new();
        };
        let lines_of = |document: &Document, lines: std::ops::Range<usize>| -> Vec<u8> {
            document.lines[lines]
                .iter()
                .flat_map(|line| [line.raw, b"\n"])
                .flatten()
                .copied()
                .collect()
        };
        let mut all = Vec::new();
        for document in &documents {
            let records = document
                .dimensions
                .iter()
                .filter(is_whole)
                .flat_map(Dimension::records)
                .flatten();
            all.extend(records.map(|record| lines_of(document, record.clone())));
        }
        let records = cases.records().next().unwrap_or_default();
        let Some((first, last)) = records.first().zip(records.last()) else {
            return Vec::new();
        };
        let file = |chunk: &[Vec<u8>]| {
            let mut draft = Draft::new(frame);
            if let Some(count) = cases.count {
                draft.set(count, &text::spell(chunk.len() as i64));
            }
            let framed = draft.render();
            let head = framed
                .split_inclusive(|&byte| byte == b'\n')
                .take(first.start)
                .flatten()
                .copied();
            head.chain(chunk.concat())
                .chain(lines_of(frame, last.end..frame.lines.len()))
                .collect()
        };
        all.chunks((*self.lengths(cases).end()).clamp(1, 50))
            .map(file)
            .collect()
    }
}

/// The first of `inputs` whose sizes add up to at most `budget`, and at least one.
fn within<'i, 'a>(
    inputs: &'i [&'a [u8]],
    budget: usize,
    size: impl Fn(&[u8]) -> usize,
) -> &'i [&'a [u8]] {
    let mut total = 0;
    let fitting = inputs.iter().take_while(|input| {
        total += size(input);
        total <= budget
    });
    &inputs[..fitting.count().max(1).min(inputs.len())]
}
