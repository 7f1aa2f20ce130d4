//! One input as its grammar reads it: what each count counts, and which values belong together.

use std::collections::HashMap;
use std::ops::Range;

use super::grammar::{Binding, Column, Listener, Node, Place, Reader, Rule, Shape, Size, Times};
use super::text::{self, Line};

/// Something that an input has a number of: cases, rows, elements, vertices, letters.
#[derive(Debug)]
pub(crate) struct Dimension {
    pub column: Column,
    /// The number that states `len`, if one does.
    pub count: Option<Place>,
    pub len: usize,
    /// Everything that has one part per element. Vertices may have nothing.
    pub extents: Vec<(Rule, Span)>,
    /// The numbers that name an element.
    pub references: Vec<Reference>,
    /// Whether its elements are whole cases.
    pub cases: bool,
}

/// The parts of a text that a [`Dimension`] counts.
#[derive(Debug)]
pub(crate) enum Span {
    Records(Vec<Range<usize>>),
    /// The tokens of a line from this one on.
    Tokens(Place),
    Letters(Place),
}

/// A number that names an element of a [`Dimension`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reference {
    pub place: Place,
    /// What the first element is called.
    pub base: i64,
    /// It follows another on its line, so in a square grid it names a column.
    pub across: bool,
}

/// The tokens that one column has in one case.
#[derive(Debug)]
pub(crate) struct Series {
    pub column: Column,
    pub places: Vec<Place>,
    /// The numbers that were known before it.
    pub scope: Vec<Binding>,
    /// Whether a count gives the length of its words.
    pub measured: bool,
}

/// An input with its structure.
#[derive(Debug)]
pub(crate) struct Document<'a> {
    pub lines: Vec<Line<'a>>,
    pub dimensions: Vec<Dimension>,
    pub series: Vec<Series>,
    /// For each line of a table, the table's dimension and the line's place in it.
    pub rows: HashMap<usize, (usize, usize)>,
    counted: HashMap<Place, usize>,
}

impl<'a> Document<'a> {
    /// `None` if `input` does not follow `grammar`.
    pub fn read(grammar: &[Node], input: &'a [u8]) -> Option<Self> {
        let lines = text::lines(input);
        let mut builder = Builder {
            document: Self {
                lines: lines.clone(),
                dimensions: Vec::new(),
                series: Vec::new(),
                rows: HashMap::new(),
                counted: HashMap::new(),
            },
            open: HashMap::new(),
            in_table: false,
        };
        let mut reader = Reader::new(&lines);
        grammar
            .iter()
            .try_for_each(|node| reader.read(node, &mut builder))?;
        reader.is_done().then_some(builder.document)
    }

    pub fn token(&self, place: Place) -> &'a [u8] {
        self.lines[place.line].tokens[place.token]
    }

    pub fn integer(&self, place: Place) -> Option<i64> {
        text::integer(self.token(place))
    }

    /// Whether the token at `place` gives the length of something, so that it cannot change alone.
    pub fn is_count(&self, place: Place) -> bool {
        self.counted
            .get(&place)
            .is_some_and(|&index| !self.dimensions[index].extents.is_empty())
    }

    /// The index of the dimension that `binding` counts, which is added if it is new.
    pub fn counted_by(&mut self, binding: Binding) -> usize {
        if let Some(&index) = self.counted.get(&binding.place) {
            return index;
        }
        let index = self.add(binding.column, usize::try_from(binding.value).unwrap_or(0));
        self.dimensions[index].count = Some(binding.place);
        self.counted.insert(binding.place, index);
        index
    }

    /// Adds a span with the length that `size` gives, or else with one of its own.
    pub fn measure(
        &mut self,
        size: Option<(Size, &[Binding])>,
        own: (Column, usize),
        span: Span,
    ) -> usize {
        let counted = size.and_then(|(size, scope)| Some((size.binding(scope)?, size.rule)));
        let (index, rule) = match counted {
            Some((binding, rule)) => (self.counted_by(binding), rule),
            None => (self.add(own.0, own.1), Rule::Same),
        };
        self.dimensions[index].extents.push((rule, span));
        index
    }

    fn add(&mut self, column: Column, len: usize) -> usize {
        let (extents, references) = (Vec::new(), Vec::new());
        self.dimensions.push(Dimension {
            column,
            count: None,
            len,
            extents,
            references,
            cases: false,
        });
        self.dimensions.len() - 1
    }

    /// Roughly how many bytes depend on `dimension`.
    pub fn weight(&self, dimension: &Dimension) -> usize {
        let bytes = |lines: &Range<usize>| {
            self.lines[lines.clone()]
                .iter()
                .map(|l| l.raw.len() + 1)
                .sum::<usize>()
        };
        let spans = dimension.extents.iter().map(|(_, span)| match span {
            Span::Records(records) => records.iter().map(bytes).sum(),
            Span::Tokens(place) => self.lines[place.line].raw.len(),
            Span::Letters(place) => self.token(*place).len(),
        });
        spans.sum::<usize>() + dimension.references.len()
    }
}

impl Dimension {
    /// Whether it counts both the rows and the columns of a grid.
    pub fn is_square(&self) -> bool {
        let inside = |line: usize| {
            self.records().any(|records| {
                records
                    .first()
                    .zip(records.last())
                    .is_some_and(|(a, b)| (a.start..b.end).contains(&line))
            })
        };
        self.extents.iter().any(|(_, span)| match span {
            Span::Tokens(place) | Span::Letters(place) => inside(place.line),
            Span::Records(_) => false,
        })
    }

    pub fn records(&self) -> impl Iterator<Item = &[Range<usize>]> {
        self.extents.iter().filter_map(|(_, span)| match span {
            Span::Records(records) => Some(&records[..]),
            Span::Tokens(_) | Span::Letters(_) => None,
        })
    }
}

struct Builder<'a> {
    document: Document<'a>,
    /// The series of the current case, by column.
    open: HashMap<Column, usize>,
    in_table: bool,
}

impl Builder<'_> {
    fn note(
        &mut self,
        column: Column,
        places: impl Iterator<Item = Place>,
        scope: &[Binding],
        measured: bool,
    ) {
        let mut places = places.peekable();
        let Some(&first) = places.peek() else { return };
        let all = &mut self.document.series;
        let index = *self.open.entry(column).or_insert_with(|| {
            // A row's own numbers change from row to row, so they describe nothing in the series.
            let before = if self.in_table {
                Place { token: 0, ..first }
            } else {
                first
            };
            let scope = scope
                .iter()
                .filter(|binding| binding.place < before)
                .copied()
                .collect();
            all.push(Series {
                column,
                places: Vec::new(),
                scope,
                measured,
            });
            all.len() - 1
        });
        all[index].places.extend(places);
    }
}

impl Listener for Builder<'_> {
    fn line(&mut self, at: usize, id: u16, shape: &Shape, scope: &[Binding]) {
        let place = |token| Place { line: at, token };
        let one = |token| std::iter::once(place(token));
        let line = &mut self.document.lines[at];
        let count = line.tokens.len();
        let mut word = None;
        match shape {
            Shape::Fields { word: known, .. } => word = *known,
            Shape::List { after, length } => {
                let column = Column::new(id, Column::LIST);
                let size = length.map(|size| (size, scope));
                self.document
                    .measure(size, (column, count - after), Span::Tokens(place(*after)));
                self.note(column, (*after..count).map(place), scope, false);
            }
            Shape::Text { length } => {
                line.tokens = vec![line.raw];
                word = length.map(|size| (0, size));
                self.note(Column::new(id, 0), one(0), scope, word.is_some());
            }
            Shape::Tagged(tags) => {
                let tag = 1 + tags
                    .iter()
                    .take_while(|(tag, _)| tag != line.tokens[0])
                    .count() as u8;
                for index in 1..count {
                    self.note(
                        Column {
                            shape: id,
                            tag,
                            index: index as u8,
                        },
                        one(index),
                        scope,
                        false,
                    );
                }
            }
        }
        for index in 0..shape.fields() {
            let measured = word.is_some_and(|(own, _)| own == index);
            self.note(Column::new(id, index as u8), one(index), scope, measured);
        }
        if let Some((index, size)) = word {
            let own = (Column::new(id, index as u8), 0);
            self.document
                .measure(Some((size, scope)), own, Span::Letters(place(index)));
        }
    }

    fn round(&mut self, body: &[Node]) {
        self.in_table = !Node::is_block(body);
        if !self.in_table {
            self.open.clear();
        }
    }

    fn repeated(&mut self, node: &Node, rounds: Vec<Range<usize>>, scope: &[Binding]) {
        let Node::Repeat { id, times, body } = node else {
            return;
        };
        self.in_table = false;
        let size = match times {
            Times::Counted(size) => Some((*size, scope)),
            Times::Until(_) | Times::ToTheEnd => None,
        };
        let own = (Column::new(*id, Column::REPEAT), rounds.len());
        let starts: Vec<_> = rounds.iter().map(|round| round.start).collect();
        let index = self.document.measure(size, own, Span::Records(rounds));
        if Node::is_block(body) {
            self.document.dimensions[index].cases = true;
        } else {
            let rows = starts
                .into_iter()
                .enumerate()
                .map(|(row, line)| (line, (index, row)));
            self.document.rows.extend(rows);
        }
    }
}
