//! Writes a grammar as the `input` of a spec: names its values, and works out their kinds.

use std::collections::{BTreeMap, BTreeSet};

use super::beam::{shortest_grammar, tags};
use super::grammar::{Column, Node, Reader, Rule, Shape, Size, Times};
use super::quoting::{quoted, quoted_alphabet};
use super::text::{self, Line, integer, is_decimal, plainness};

/// The grammar is inferred from inputs of at most this many lines in all, the smallest one apart.
const LINES_TO_INFER_FROM: usize = 2500;
/// A first column of at most this many small numbers may say what kind of query a line is.
const MOST_NUMBERED_KINDS: i128 = 5;
/// A number with more decimals than this is taken for a string.
const MOST_DECIMALS: usize = 12;

/// A layout, with what must be declared for it to read the inputs.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub text: String,
    /// The characters of each string, plainest first.
    pub alphabets: Vec<(String, Vec<u8>)>,
    /// The `decimals` constraint of each real number.
    pub reals: Vec<String>,
    /// The strings that have a length of their own.
    pub measured: Vec<String>,
    /// It leaves lines unexplained, so it may have missed a count.
    pub is_loose: bool,
}

impl Layout {
    /// The layout of `inputs`, which are in order of size. `accepts` is the validator, if there is one.
    pub fn infer(inputs: &[&[u8]], accepts: &mut dyn FnMut(&[u8]) -> bool) -> Self {
        let inputs: Vec<_> = inputs.iter().map(|input| text::lines(input)).collect();
        let grammar = grammar_of(&inputs);
        let mut writer = Writer {
            lines: BTreeMap::new(),
            sizes: BTreeMap::new(),
            taken: BTreeSet::new(),
            layout: Self::default(),
            accepts,
        };
        for input in inputs
            .iter()
            .filter(|input| read(&grammar, input, &mut |_, _| ()))
        {
            read(&grammar, input, &mut |id, at| {
                writer.lines.entry(id).or_default().push((input, at))
            });
        }
        writer.name_sizes(&grammar);
        grammar.iter().for_each(|node| writer.node(node, 0));
        Self {
            is_loose: grammar.iter().any(Node::is_loose),
            ..writer.layout
        }
    }

    /// The layout that reads any text: lines of characters.
    pub fn of_lines(inputs: &[&[u8]]) -> Self {
        let characters = inputs
            .iter()
            .copied()
            .chain([&b"a"[..]])
            .flat_map(|input| input.split(|&byte| byte == b'\n'));
        Self {
            text: "repeat lines until end:\n  s\n".to_owned(),
            alphabets: vec![("s".to_owned(), alphabet(characters))],
            measured: vec!["s".to_owned()],
            is_loose: true,
            ..Self::default()
        }
    }

    /// The declarations, and what tells a list of words from a string of a given length.
    pub fn kinds(&self) -> String {
        let lengths = self.measured.iter().map(|name| format!("0 <= len({name})"));
        self.declarations()
            .into_iter()
            .chain(lengths)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The constraints that say which values are strings or real numbers.
    pub fn declarations(&self) -> Vec<String> {
        let strings = self
            .alphabets
            .iter()
            .map(|(name, alphabet)| format!("{name} in {}", quoted_alphabet(alphabet)));
        strings.chain(self.reals.iter().cloned()).collect()
    }
}

fn read(grammar: &[Node], input: &[Line], listener: &mut dyn FnMut(u16, usize)) -> bool {
    let mut reader = Reader::new(input);
    grammar
        .iter()
        .all(|node| reader.read(node, listener).is_some())
        && reader.is_done()
}

/// The shortest grammar for a sample of `inputs`. Those that it cannot read then join the sample.
fn grammar_of(inputs: &[Vec<Line>]) -> Vec<Node> {
    let mut total = 0;
    let affordable = inputs.iter().take_while(|lines| {
        total += 1 + lines
            .iter()
            .map(|line| 1 + line.raw.len() / 200)
            .sum::<usize>();
        total <= LINES_TO_INFER_FROM
    });
    let affordable = &inputs[..affordable.count().max(1).min(inputs.len())];
    let step = affordable.len().div_ceil(10).max(1);
    let mut sample: Vec<_> = affordable.iter().rev().step_by(step).cloned().collect();
    let mut grammar = shortest_grammar(&sample);
    for _ in 0..3 {
        let unread: Vec<_> = inputs
            .iter()
            .filter(|input| !read(&grammar, input, &mut |_, _| ()))
            .collect();
        let Some(&first) = unread.first() else {
            break;
        };
        sample.push(first.clone());
        let wider = shortest_grammar(&sample);
        // A few irregular files are not worth losing the structure of all the others.
        let loses_structure =
            wider.iter().any(Node::is_loose) && !grammar.iter().any(Node::is_loose);
        if loses_structure && unread.len() * 5 <= inputs.len() {
            break;
        }
        grammar = wider;
    }
    grammar
}

const CASE_COUNTS: &[&str] = &["t"];
const SIZES: &[&str] = &["n", "m", "q", "k", "p"];
const LISTS: &[&str] = &["a", "b", "c", "d", "e"];
const VALUES: &[&str] = &["x", "y", "z", "w", "u", "v", "l", "r"];
const STRINGS: &[&str] = &["s", "t"];
const GRIDS: &[&str] = &["grid"];

struct Writer<'w> {
    /// By the id of a node: each line that it read, as its input and its index there.
    lines: BTreeMap<u16, Vec<(&'w [Line<'w>], usize)>>,
    /// The names of the values that sizes are made from.
    sizes: BTreeMap<Column, String>,
    taken: BTreeSet<String>,
    layout: Layout,
    accepts: &'w mut dyn FnMut(&[u8]) -> bool,
}

impl<'w> Writer<'w> {
    fn fresh_name(&mut self, pool: &[&str]) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", pool[0]));
        let mut names = pool.iter().map(|&name| name.to_owned()).chain(numbered);
        names
            .find(|name| self.taken.insert(name.clone()))
            .unwrap_or_default()
    }

    /// Names the sizes in the order of the text, so that a first line reads `n m`.
    fn name_sizes(&mut self, grammar: &[Node]) {
        fn collect(nodes: &[Node], pools: &mut BTreeMap<Column, &[&str]>) {
            for node in nodes {
                match node {
                    Node::Line {
                        shape:
                            Shape::Fields {
                                word: Some((_, size)),
                                ..
                            }
                            | Shape::List {
                                length: Some(size), ..
                            }
                            | Shape::Text { length: Some(size) },
                        ..
                    } => {
                        pools.insert(size.column, SIZES);
                    }
                    Node::Line { .. } => {}
                    Node::Repeat { times, body, .. } => {
                        if let Times::Counted(size) = times {
                            pools.insert(
                                size.column,
                                if Node::is_block(body) {
                                    CASE_COUNTS
                                } else {
                                    SIZES
                                },
                            );
                        }
                        collect(body, pools);
                    }
                }
            }
        }
        let mut pools = BTreeMap::new();
        collect(grammar, &mut pools);
        // The numbers before a size on its line are mostly sizes too, such as the vertices of a graph.
        for column in pools.keys().copied().collect::<Vec<_>>() {
            for index in 0..column.index {
                let is_number = |line: &&Line| integer(line.tokens[usize::from(index)]).is_some();
                if self.lines_of(column.node).iter().all(is_number) {
                    pools
                        .entry(Column::new(column.node, index))
                        .or_insert(SIZES);
                }
            }
        }
        for (column, pool) in pools {
            let name = self.fresh_name(pool);
            self.sizes.insert(column, name);
        }
    }

    fn lines_of(&self, id: u16) -> Vec<&'w Line<'w>> {
        let places = self.lines.get(&id).into_iter().flatten();
        places.map(|&(input, at)| &input[at]).collect()
    }

    fn size(&self, size: Size) -> String {
        let name = &self.sizes[&size.column];
        match size.rule {
            Rule::Same => name.clone(),
            Rule::OneLess => format!("{name} - 1"),
            Rule::OneMore => format!("{name} + 1"),
            Rule::Twice => format!("2 * {name}"),
            Rule::PowerOfTwo => format!("2 ^ {name}"),
        }
    }

    fn push_line(&mut self, depth: usize, line: &str) {
        self.layout.text += &format!("{}{line}\n", "  ".repeat(depth));
    }

    fn node(&mut self, node: &Node, depth: usize) {
        let (times, body) = match node {
            Node::Line { id, shape } => return self.line(*id, shape, depth),
            Node::Repeat { times, body, .. } => (times, body),
        };
        if let (Times::Counted(rows), [Node::Line { id, shape }]) = (times, &body[..])
            && let Some(grid) = self.grid(*id, shape, *rows)
        {
            return self.push_line(depth, &grid);
        }
        let pool = if Node::is_block(body) {
            CASE_COUNTS
        } else {
            SIZES
        };
        let header = match times {
            Times::Counted(size) => self.size(*size),
            Times::Until(last) => format!(
                "{} until {}",
                self.fresh_name(pool),
                quoted(&last.join(&b' '))
            ),
            Times::ToTheEnd => format!("{} until end", self.fresh_name(pool)),
        };
        self.push_line(depth, &format!("repeat {header}:"));
        // The first ends of the edges of a small tree can look like kinds of query.
        let is_tree = matches!(
            times,
            Times::Counted(Size {
                rule: Rule::OneLess,
                ..
            })
        );
        match &body[..] {
            [
                Node::Line {
                    id,
                    shape: Shape::Fields { word: None, .. },
                },
            ] if !is_tree && let Some(kinds) = self.query_kinds(*id) => {
                self.line(*id, &Shape::Tagged(kinds), depth + 1);
            }
            _ => body.iter().for_each(|node| self.node(node, depth + 1)),
        }
    }

    fn grid(&mut self, id: u16, shape: &Shape, rows: Size) -> Option<String> {
        let lines = self.lines_of(id);
        let tokens: Vec<_> = lines
            .iter()
            .flat_map(|line| line.tokens.iter().copied())
            .collect();
        let (name, columns) = match *shape {
            Shape::Fields {
                count: 1,
                word: Some((_, columns)),
            } => (self.characters(GRIDS, &tokens), columns),
            Shape::Text {
                length: Some(columns),
            } => (
                self.characters(
                    GRIDS,
                    &lines.iter().map(|line| line.raw).collect::<Vec<_>>(),
                ),
                columns,
            ),
            Shape::List {
                after: 0,
                length: Some(columns),
            } => (self.value(GRIDS, &tokens), columns),
            _ => return None,
        };
        Some(format!(
            "{name}[{}][{}]",
            self.size(rows),
            self.size(columns)
        ))
    }

    /// The kinds of query in a table whose lines are all as long, if its first column tells them.
    fn query_kinds(&mut self, id: u16) -> Option<Vec<(Vec<u8>, usize)>> {
        let lines = self.lines_of(id);
        let kinds = tags(lines.iter().copied())
            .filter(|_| self.sizes.keys().all(|column| column.node != id))?;
        let Some(numbers) = kinds
            .iter()
            .map(|(tag, _)| integer(tag))
            .collect::<Option<Vec<_>>>()
        else {
            return Some(kinds).filter(|kinds| lines.len() >= 3 * kinds.len());
        };
        let (least, most) = (*numbers.iter().min()?, *numbers.iter().max()?);
        let others = lines.iter().filter_map(|line| integer(line.tokens.get(1)?));
        let greatest_other = others.max().filter(|&other| other > most + 1)?;
        if !(0..=1).contains(&least)
            || most - least + 1 != numbers.len() as i128
            || most > MOST_NUMBERED_KINDS
        {
            return None;
        }
        // The column may as well hold vertices or positions, and then it takes other values too.
        let places = self.lines[&id]
            .iter()
            .filter(|(input, _)| input.len() <= LINES_TO_INFER_FROM);
        for &(input, at) in places.clone().take(3).chain(places.rev().take(2)) {
            for other in [most + 1, greatest_other] {
                let first = other.to_string();
                let changed = [&[first.as_bytes()], &input[at].tokens[1..]]
                    .concat()
                    .join(&b' ');
                let lines = input
                    .iter()
                    .enumerate()
                    .map(|(index, line)| if index == at { &changed[..] } else { line.raw });
                if other > MOST_NUMBERED_KINDS.min(most + 1)
                    && (self.accepts)(
                        &lines
                            .flat_map(|line| [line, b"\n"])
                            .flatten()
                            .copied()
                            .collect::<Vec<_>>(),
                    )
                {
                    return None;
                }
            }
        }
        Some(kinds)
    }

    fn line(&mut self, id: u16, shape: &Shape, depth: usize) {
        let lines = self.lines_of(id);
        let column = |index: usize| {
            lines
                .iter()
                .map(|line| line.tokens[index])
                .collect::<Vec<_>>()
        };
        let whole = || lines.iter().map(|line| line.raw).collect::<Vec<_>>();
        let mut items = Vec::new();
        for index in 0..shape.fields() {
            items.push(
                match (self.sizes.get(&Column::new(id, index as u8)), shape) {
                    (Some(name), _) => name.clone(),
                    (
                        None,
                        &Shape::Fields {
                            word: Some((word, size)),
                            ..
                        },
                    ) if word == index => {
                        format!(
                            "{}[{}]",
                            self.characters(STRINGS, &column(index)),
                            self.size(size)
                        )
                    }
                    (None, _) => self.field(&column(index)),
                },
            );
        }
        match *shape {
            Shape::Fields { count: 0, .. } => items.push(quoted(b"")),
            Shape::Fields { .. } => {}
            Shape::List { after, length } => {
                let tokens: Vec<_> = lines
                    .iter()
                    .flat_map(|line| line.tokens[after..].iter().copied())
                    .collect();
                items.push(match length {
                    None if after == 0 && !tokens.iter().all(|token| is_decimal(token)) => {
                        self.string(STRINGS, &whole())
                    }
                    _ => format!(
                        "{}[{}]",
                        self.value(LISTS, &tokens),
                        length.map_or_else(String::new, |size| self.size(size))
                    ),
                });
            }
            Shape::Text { length: Some(size) } => items.push(format!(
                "{}[{}]",
                self.characters(STRINGS, &whole()),
                self.size(size)
            )),
            Shape::Text { length: None } => items.push(self.string(STRINGS, &whole())),
            Shape::Tagged(ref kinds) => return self.either(kinds, &lines, depth),
        }
        self.push_line(depth, &items.join(" "));
    }

    fn either(&mut self, kinds: &[(Vec<u8>, usize)], lines: &[&Line], depth: usize) {
        self.push_line(depth, "either:");
        for (tag, count) in kinds.iter().collect::<BTreeSet<_>>() {
            let own = lines.iter().filter(|line| line.tokens[0] == &tag[..]);
            let mut items =
                vec![integer(tag).map_or_else(|| quoted(tag), |number| number.to_string())];
            for index in 1..*count {
                items.push(
                    self.field(
                        &own.clone()
                            .map(|line| line.tokens[index])
                            .collect::<Vec<_>>(),
                    ),
                );
            }
            self.push_line(depth + 1, &items.join(" "));
        }
    }

    /// A single value, or a literal if it is the same word on several lines.
    fn field(&mut self, tokens: &[&[u8]]) -> String {
        let is_number = tokens.iter().all(|token| is_decimal(token));
        match tokens {
            [first, _, _, ..] if !is_number && tokens.iter().all(|token| token == first) => {
                quoted(first)
            }
            _ => self.value(if is_number { VALUES } else { STRINGS }, tokens),
        }
    }

    /// Declares an integer, a real number or a word, whichever can hold all of `tokens`.
    fn value(&mut self, pool: &[&str], tokens: &[&[u8]]) -> String {
        if tokens.iter().all(|token| integer(token).is_some()) {
            return self.fresh_name(pool);
        }
        let decimals_of = |token: &&[u8]| {
            let (whole, fraction) = token.split_at(
                token
                    .iter()
                    .position(|&byte| byte == b'.')
                    .unwrap_or(token.len()),
            );
            let is_real = is_decimal(token)
                && fraction != b"."
                && (whole == b"-0" || integer(whole).is_some());
            Some(fraction.len().saturating_sub(1))
                .filter(|&decimals| is_real && decimals <= MOST_DECIMALS)
        };
        let decimals = tokens
            .iter()
            .map(decimals_of)
            .collect::<Option<BTreeSet<_>>>()
            .unwrap_or_default();
        let Some(most @ 1..) = decimals.last() else {
            return self.string(pool, tokens);
        };
        let name = self.fresh_name(pool);
        let relation = if decimals.len() == 1 { "==" } else { "<=" };
        self.layout
            .reals
            .push(format!("decimals({name}) {relation} {most}"));
        name
    }

    /// Declares a string that has a length of its own.
    fn string(&mut self, pool: &[&str], texts: &[&[u8]]) -> String {
        let name = self.characters(pool, texts);
        self.layout.measured.push(name.clone());
        name
    }

    fn characters(&mut self, pool: &[&str], texts: &[&[u8]]) -> String {
        let (name, mut own) = (self.fresh_name(pool), alphabet(texts.iter().copied()));
        own.extend(own.is_empty().then_some(b'a'));
        self.layout.alphabets.push((name.clone(), own));
        name
    }
}

fn alphabet<'t>(texts: impl Iterator<Item = &'t [u8]>) -> Vec<u8> {
    let mut is_used = [false; 256];
    texts
        .flatten()
        .for_each(|&byte| is_used[usize::from(byte)] = true);
    let mut alphabet: Vec<_> = (0..=u8::MAX)
        .filter(|&byte| is_used[usize::from(byte)])
        .collect();
    alphabet.sort_by_key(|&byte| plainness(byte));
    alphabet
}
