//! Finds the grammar that describes some inputs most briefly, by a beam search over its nodes.

use super::grammar::{Column, LOOSE_LINE, Node, Reader, Rule, Shape, Size, Times};
use super::text::{Line, integer};

const BEAM: usize = 10;
const MOST_NODES: u16 = 14;
const MOST_FIELDS: usize = 10;
const MOST_TAGS: usize = 8;
/// The length of the shortest repetition of cases.
const LEAST_BLOCK: f64 = 12.0;
/// Nodes of the file get ids this far apart, which leaves room for those within them.
const STRIDE: u16 = 64;

/// A grammar for the start of every input.
#[derive(Clone)]
struct Candidate<'a> {
    nodes: Vec<Node>,
    readers: Vec<Reader<'a>>,
    /// The length of the grammar itself.
    length: f64,
    /// The sizes that the latest numbers could give. Only worked out for candidates in the beam.
    sizes: Vec<Size>,
}

/// A grammar that reads all of `inputs`. At worst it says that they are lines of tokens.
pub(super) fn shortest_grammar(inputs: &[Vec<Line>]) -> Vec<Node> {
    let readers = inputs.iter().map(|lines| Reader::new(lines)).collect();
    let mut beam = vec![Candidate {
        nodes: Vec::new(),
        readers,
        length: 0.0,
        sizes: Vec::new(),
    }];
    let mut best = (f64::INFINITY, Vec::new());
    let mut longest = f64::INFINITY;
    for step in 0..=MOST_NODES {
        let id = step * STRIDE;
        let mut next = Vec::new();
        for (rank, candidate) in beam.iter().enumerate() {
            next.extend(candidate.with_a_line_or_table(id));
            next.extend(candidate.with_an_open_table(id));
            if rank < 3 && step < 6 && candidate.length + LEAST_BLOCK < longest {
                next.extend(candidate.with_cases(id));
            }
        }
        for candidate in next.iter().filter(|candidate| candidate.is_done()) {
            if candidate.cost() < best.0 {
                best = (candidate.cost(), candidate.nodes.clone());
                // A grammar that explains every line is only beaten by one of about its length.
                if !candidate.nodes.iter().any(Node::is_loose) {
                    longest = candidate.length + 4.0;
                }
            }
        }
        next.retain(|candidate| {
            !candidate.is_done() && candidate.cost() < best.0 && candidate.length < longest
        });
        beam = best_few(next);
    }
    best.1
}

fn best_few(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.sort_by(|a, b| a.estimated_cost().total_cmp(&b.estimated_cost()));
    let mut kept: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        let is_at_same_place = |other: &&Candidate| {
            other
                .readers
                .iter()
                .zip(&candidate.readers)
                .all(|(a, b)| a.at == b.at)
        };
        if kept.len() < BEAM && kept.iter().filter(is_at_same_place).count() < 4 {
            kept.push(Candidate {
                sizes: candidate.possible_sizes(),
                ..candidate
            });
        }
    }
    kept
}

impl<'a> Candidate<'a> {
    fn cost(&self) -> f64 {
        self.length + self.readers.iter().map(|reader| reader.cost).sum::<f64>()
    }

    /// Lines still to read count for less than loose ones, so skipping lines gains nothing.
    fn estimated_cost(&self) -> f64 {
        let left: usize = self.readers.iter().map(Reader::left).sum();
        self.cost() + (LOOSE_LINE - 1.0) * left as f64
    }

    fn is_done(&self) -> bool {
        self.readers.iter().all(Reader::is_done)
    }

    fn with(&self, node: Node) -> Option<Self> {
        let mut readers = Vec::new();
        for reader in &self.readers {
            let mut reader = reader.clone();
            reader.read(&node, &mut |_, _| ())?;
            readers.push(reader);
        }
        let mut used = Vec::new();
        let nodes: Vec<_> = self.nodes.iter().cloned().chain([node]).collect();
        let length = nodes
            .iter()
            .enumerate()
            .map(|(place, node)| length(node, &mut used) + penalty(node, place, self.readers.len()))
            .sum();
        Some(Self {
            nodes,
            readers,
            length,
            sizes: Vec::new(),
        })
    }

    fn possible_sizes(&self) -> Vec<Size> {
        let scope = self.readers.first().map_or(&[][..], |reader| &reader.scope);
        let rules = [
            Rule::Same,
            Rule::OneLess,
            Rule::OneMore,
            Rule::Twice,
            Rule::PowerOfTwo,
        ];
        scope[scope.len().saturating_sub(12)..]
            .iter()
            .flat_map(|binding| {
                rules.map(|rule| Size {
                    column: binding.column,
                    rule,
                })
            })
            .filter(|size| {
                self.readers
                    .iter()
                    .all(|reader| size.value(&reader.scope).is_some())
            })
            .collect()
    }

    /// The sizes that could count lines or cases from here on.
    fn counts(&self) -> Vec<Size> {
        let mut sizes = self.sizes.clone();
        sizes.retain(|size| {
            let value = |reader: &Reader| size.value(&reader.scope).unwrap_or(0);
            self.readers
                .iter()
                .all(|reader| value(reader) <= reader.left())
                && self.readers.iter().any(|reader| value(reader) > 1)
        });
        sizes
    }

    /// The line that ends every input, if it looks like a terminator.
    fn terminator(&self) -> Option<Times> {
        let last = |reader: &Reader<'a>| reader.lines.iter().rfind(|line| !line.tokens.is_empty());
        let tokens = &last(self.readers.first()?)?.tokens;
        let is_mark = |token: &&[u8]| {
            integer(token).map_or(token.len() <= 4, |value| value == 0 || value == -1)
        };
        let shared = self
            .readers
            .iter()
            .all(|r| last(r).is_some_and(|l| l.tokens == *tokens));
        let plausible = self.readers.len() > 2 || tokens.len() <= 4 && tokens.iter().all(is_mark);
        (shared && plausible).then(|| Times::Until(tokens.iter().map(|t| t.to_vec()).collect()))
    }

    fn with_a_line_or_table(&self, id: u16) -> Vec<Self> {
        let shapes = self.shapes(id, |_| 1).into_iter();
        let mut next: Vec<_> = shapes
            .filter_map(|shape| self.with(Node::Line { id, shape }))
            .collect();
        for size in self.counts() {
            let rows = |reader: &Reader| size.value(&reader.scope).unwrap_or(0);
            next.extend(self.tables(id, &Times::Counted(size), rows));
        }
        next
    }

    fn with_an_open_table(&self, id: u16) -> Vec<Self> {
        let mut next = self.tables(id, &Times::ToTheEnd, Reader::left);
        if let Some(times) = self.terminator() {
            next.extend(self.tables(id, &times, |reader| reader.left().saturating_sub(1)));
        }
        next
    }

    fn tables(&self, id: u16, times: &Times, rows: impl Fn(&Reader<'a>) -> usize) -> Vec<Self> {
        let table = |shape| Node::Repeat {
            id,
            times: times.clone(),
            body: vec![Node::Line { id: id + 1, shape }],
        };
        let shapes = self.shapes(id + 1, rows).into_iter();
        shapes.filter_map(|shape| self.with(table(shape))).collect()
    }

    /// Guesses a case from the first one of each input, and tries it on all the others.
    fn with_cases(&self, id: u16) -> Vec<Self> {
        let mut all_times: Vec<_> = self.counts().into_iter().map(Times::Counted).collect();
        all_times.retain(|times| matches!(times, Times::Counted(size) if size.rule == Rule::Same));
        all_times.extend(self.terminator());
        if self.nodes.len() <= 1 {
            all_times.push(Times::ToTheEnd);
        }
        let mut first = self.clone();
        first.readers.retain(|reader| reader.left() > 1);
        if all_times.is_empty() || first.readers.is_empty() {
            return Vec::new();
        }
        let (mut beam, mut found) = (vec![first], Vec::new());
        for step in 1..=8 {
            let longer = beam
                .iter()
                .flat_map(|body| body.with_a_line_or_table(id + 2 * step));
            beam = best_few(longer.collect());
            for candidate in &beam {
                let body = &candidate.nodes[self.nodes.len()..];
                let repeat = |times: &Times| Node::Repeat {
                    id,
                    times: times.clone(),
                    body: body.to_vec(),
                };
                if Node::is_block(body) {
                    found.extend(
                        all_times
                            .iter()
                            .filter_map(|times| self.with(repeat(times))),
                    );
                }
            }
            beam.retain(|candidate| !candidate.is_done());
        }
        found
    }

    /// The shapes that the next `rows` lines of each input might all have, judged by a few.
    fn shapes(&self, id: u16, rows: impl Fn(&Reader<'a>) -> usize) -> Vec<Shape> {
        let rows = &rows;
        let seen = |most: usize| {
            self.readers.iter().flat_map(move |reader| {
                (0..rows(reader).min(most)).map(move |ahead| (reader, reader.peek(ahead)))
            })
        };
        let mut shapes = vec![Shape::List {
            after: 0,
            length: None,
        }];
        let Some((_, first)) = seen(1).next() else {
            return shapes;
        };
        let count = first.tokens.len();
        let explaining = |length: &dyn Fn(&Line) -> Option<usize>| {
            let mut sizes = self.sizes.clone();
            sizes.retain(|size| seen(3).all(|(r, line)| size.value(&r.scope) == length(line)));
            sizes
        };
        let even = count <= MOST_FIELDS && seen(8).all(|(_, line)| line.tokens.len() == count);
        if even {
            shapes.push(Shape::Fields { count, word: None });
            for index in
                (0..count).filter(|&i| seen(3).any(|(_, l)| l.wordy && l.tokens[i].len() > 1))
            {
                let mut sizes = explaining(&|line| Some(line.tokens[index].len()));
                sizes.extend((0..index).map(|own| own_size(id, own)));
                shapes.extend(sizes.into_iter().map(|size| Shape::Fields {
                    count,
                    word: Some((index, size)),
                }));
            }
        }
        for after in 0..=2 {
            let mut sizes = explaining(&|line| line.tokens.len().checked_sub(after));
            if seen(1).all(|(_, line)| line.tokens.len() <= 1) {
                sizes.clear();
            }
            sizes.extend((0..after).map(|own| own_size(id, own)));
            shapes.extend(sizes.into_iter().map(|size| Shape::List {
                after,
                length: Some(size),
            }));
        }
        if seen(8).any(|(_, line)| line.wordy && line.raw.contains(&b' ')) {
            let lengths = explaining(&|line| Some(line.raw.len()))
                .into_iter()
                .map(Some);
            shapes.extend(lengths.chain([None]).map(|length| Shape::Text { length }));
        }
        if !even || first.wordy && count > 1 {
            shapes.extend(tags(seen(usize::MAX).map(|(_, line)| line)).map(Shape::Tagged));
        }
        shapes
    }
}

fn own_size(id: u16, index: usize) -> Size {
    Size {
        column: Column::new(id, index as u8),
        rule: Rule::Same,
    }
}

/// The few first tokens of `lines`, if each is always followed by the same number of others.
pub(super) fn tags<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> Option<Vec<(Vec<u8>, usize)>> {
    let (mut tags, mut total) = (Vec::<(Vec<u8>, usize)>::new(), 0);
    for line in lines {
        let (first, count) = (*line.tokens.first()?, line.tokens.len());
        match tags.iter().find(|(tag, _)| tag == first) {
            Some((_, known)) => (*known == count).then_some(())?,
            None if tags.len() < MOST_TAGS && count <= MOST_FIELDS => {
                tags.push((first.to_vec(), count))
            }
            None => return None,
        }
        total += 1;
    }
    (tags.len() > 1 && total > tags.len()).then_some(tags)
}

/// What it costs to write `node` down. Unusual things cost more, so they need more evidence.
fn length(node: &Node, used: &mut Vec<Column>) -> f64 {
    let mut size = |size: &Size, one_more: f64| {
        // Where two counts are always equal, the first goes to the first thing that needs one.
        let again = if used.contains(&size.column) {
            0.5
        } else {
            0.0
        };
        let order = f64::from(size.column.index) * 0.1 / (1.0 + used.len() as f64);
        used.push(size.column);
        again
            + order
            + match size.rule {
                Rule::Same => 0.0,
                Rule::OneLess => 2.0,
                Rule::OneMore => one_more,
                Rule::Twice | Rule::PowerOfTwo => 8.0,
            }
    };
    match node {
        Node::Line { shape, .. } => {
            4.0 + match shape {
                Shape::Fields { count, word } => {
                    *count as f64 + word.map_or(0.0, |(_, s)| 1.0 + size(&s, 4.0))
                }
                Shape::List { after, length } => {
                    2.0 * *after as f64 + length.map_or(0.0, |s| 2.4 + size(&s, 4.0))
                }
                Shape::Text { length } => length.map_or(0.0, |s| 4.0 + size(&s, 4.0)),
                Shape::Tagged(tags) => 1.2 * tags.len() as f64,
            }
        }
        Node::Repeat { times, body, .. } => {
            let own = match times {
                Times::Counted(count) => 2.0 + size(count, 12.0),
                Times::Until(_) => 7.0,
                Times::ToTheEnd => 8.0,
            };
            own + body.iter().map(|node| length(node, used)).sum::<f64>()
        }
    }
}

/// What `node`, at this `place` in a grammar for so many `inputs`, costs for being unlikely.
fn penalty(node: &Node, place: usize, inputs: usize) -> f64 {
    match node {
        // Many numbers on a line outside a table are more often a list than so many single values.
        Node::Line {
            shape: Shape::Fields { count, .. },
            ..
        } => 1.5 * count.saturating_sub(3) as f64,
        // A late table whose width equals some size in just one or two inputs is seldom a grid.
        Node::Repeat { body, .. }
            if place >= 2
                && inputs <= 2
                && matches!(
                    body[..],
                    [Node::Line {
                        shape: Shape::List {
                            after: 0,
                            length: Some(_)
                        },
                        ..
                    }]
                ) =>
        {
            3.0
        }
        _ => 0.0,
    }
}
