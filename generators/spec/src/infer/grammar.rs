//! A candidate layout during inference, in a form that is cheap to extend and to try on an input.

use super::text::{BLANK, Line, integer};

/// One of the values on the lines that a node of the grammar reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Column {
    /// The id of the node.
    pub node: u16,
    pub index: u8,
}

impl Column {
    pub fn new(node: u16, index: u8) -> Self {
        Self { node, index }
    }
}

/// An integer that has been read, and that later sizes may name.
#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub column: Column,

    pub value: i128,
}

/// How a length follows from a count `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    Same,
    OneLess,
    OneMore,
    Twice,
    PowerOfTwo,
}

/// A length that an earlier number gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Size {
    pub column: Column,
    pub rule: Rule,
}

impl Size {
    pub fn binding(self, scope: &[Binding]) -> Option<Binding> {
        scope
            .iter()
            .rfind(|binding| binding.column == self.column)
            .copied()
    }

    pub fn value(self, scope: &[Binding]) -> Option<usize> {
        let count = usize::try_from(self.binding(scope)?.value).ok()?;
        match self.rule {
            Rule::Same => Some(count),
            Rule::OneLess => count.checked_sub(1),
            Rule::OneMore => count.checked_add(1),
            Rule::Twice => count.checked_mul(2),
            Rule::PowerOfTwo => 1usize.checked_shl(count.try_into().ok()?),
        }
    }
}

/// What one line holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// So many tokens, of which one may be a word of a given length.
    Fields {
        count: usize,
        word: Option<(usize, Size)>,
    },
    /// So many tokens and then a list.
    List { after: usize, length: Option<Size> },
    /// One string, spaces and all.
    Text { length: Option<Size> },
    /// A query whose first token says how many tokens it has.
    Tagged(Vec<(Vec<u8>, usize)>),
}

impl Shape {
    /// How many tokens at the start of the line are single values.
    pub fn fields(&self) -> usize {
        match self {
            Self::Fields { count, .. } | Self::List { after: count, .. } => *count,
            Self::Text { .. } | Self::Tagged(_) => 0,
        }
    }
}

/// How often a repetition runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Times {
    Counted(Size),
    /// Up to a line with these tokens, which is read too.
    Until(Vec<Vec<u8>>),
    ToTheEnd,
}

/// A part of a grammar. Ids are unique within it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Node {
    Line {
        id: u16,
        shape: Shape,
    },
    Repeat {
        id: u16,
        times: Times,
        body: Vec<Node>,
    },
}

impl Node {
    /// Whether it has lines of which nothing is known.
    pub fn is_loose(&self) -> bool {
        match self {
            Self::Line { shape, .. } => matches!(shape, Shape::List { length: None, .. }),
            Self::Repeat { times, body, .. } => {
                *times == Times::ToTheEnd || body.iter().any(Self::is_loose)
            }
        }
    }

    /// Whether a repetition of `body` is a series of cases rather than a table.
    pub fn is_block(body: &[Self]) -> bool {
        !matches!(body, [Self::Line { .. }])
    }
}

/// Is told the id of the node that reads each line, and the line's index.
pub(super) type Listener<'l> = &'l mut dyn FnMut(u16, usize);

/// What an unexplained line costs, in the rough bits by which grammars are compared.
pub(super) const LOOSE_LINE: f64 = 7.0;
const LOOSE_WORD: f64 = 3.0;
const LOOSE_END: f64 = 6.0;

/// A position in one input.
#[derive(Clone)]
pub(super) struct Reader<'a> {
    pub lines: &'a [Line<'a>],
    pub at: usize,
    pub scope: Vec<Binding>,
    /// How much the grammar has left unexplained so far.
    pub cost: f64,
}

impl<'a> Reader<'a> {
    pub fn new(lines: &'a [Line<'a>]) -> Self {
        Self {
            lines,
            at: 0,
            scope: Vec::new(),
            cost: 0.0,
        }
    }

    pub fn left(&self) -> usize {
        self.lines.len().saturating_sub(self.at)
    }

    pub fn is_done(&self) -> bool {
        self.lines
            .iter()
            .skip(self.at)
            .all(|line| line.tokens.is_empty())
    }

    pub fn peek(&self, ahead: usize) -> &'a Line<'a> {
        self.lines.get(self.at + ahead).unwrap_or(&BLANK)
    }

    /// `None` if the input does not go on as `node` says.
    pub fn read(&mut self, node: &Node, listener: Listener) -> Option<()> {
        let (times, body) = match node {
            Node::Line { id, shape } => return self.read_line(*id, shape, listener),
            Node::Repeat { times, body, .. } => (times, body),
        };
        let count = match times {
            Times::Counted(size) => size.value(&self.scope).filter(|&n| n <= self.left())?,
            Times::Until(_) | Times::ToTheEnd => 0,
        };
        let mut rounds = 0;
        while match times {
            Times::Counted(_) => rounds < count,
            Times::Until(last) => self.peek(0).tokens != *last,
            Times::ToTheEnd => !self.is_done(),
        } {
            let (start, known) = (self.at, self.scope.len());
            (self.left() > 0).then_some(())?;

            body.iter().try_for_each(|node| self.read(node, listener))?;
            (self.at > start).then_some(())?;
            self.scope.truncate(known);
            rounds += 1;
        }
        match times {
            Times::Counted(_) => {}
            Times::Until(_) => self.at += 1,
            Times::ToTheEnd => self.cost += LOOSE_END + 0.5 * rounds as f64,
        }

        Some(())
    }

    fn read_line(&mut self, id: u16, shape: &Shape, listener: Listener) -> Option<()> {
        let line = self.peek(0);
        let tokens = &line.tokens;
        for (index, token) in tokens.get(..shape.fields())?.iter().enumerate() {
            if let Some(value) = integer(token) {
                self.scope.push(Binding {
                    column: Column::new(id, index as u8),
                    value,
                });
            }
        }
        let is = |size: &Size, length: usize| size.value(&self.scope) == Some(length);
        let word = if line.wordy { LOOSE_WORD } else { 0.0 };
        let (fits, cost) = match shape {
            Shape::Fields { count, word: None } => (tokens.len() == *count, word),
            Shape::Fields {
                count,
                word: Some((index, size)),
            } => (
                tokens.len() == *count && is(size, tokens[*index].len()),
                0.0,
            ),
            Shape::List {
                after,
                length: Some(size),
            } => (is(size, tokens.len() - after), word),
            Shape::List { length: None, .. } => (true, LOOSE_LINE + word),
            Shape::Text { length: Some(size) } => (is(size, line.raw.len()), 0.0),
            Shape::Text { length: None } => (true, LOOSE_LINE + if line.wordy { 2.0 } else { 6.0 }),
            Shape::Tagged(tags) => {
                let first = tokens.first()?;
                (
                    tags.iter()
                        .any(|(tag, count)| tag == first && *count == tokens.len()),
                    word,
                )
            }
        };
        fits.then_some(())?;
        if self.left() > 0 {
            listener(id, self.at);
        }
        self.cost += cost;
        self.at += 1;
        Some(())
    }
}
