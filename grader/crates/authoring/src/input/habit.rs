//! What the values of one column have in common across a problem's inputs.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::document::{Document, Series};
use super::grammar::{Column, Place};
use super::graph::Graph;
use super::sheet::{Region, Sheet};
use super::text::{integer, is_decimal, plainness};

/// What a column's tokens are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    Integer,
    Decimal,
    /// Words that change letter by letter.
    Letters,
    /// Words that stay whole.
    #[default]
    Keyword,
}

/// A letter that every grid has, such as the start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Marker {
    pub letter: u8,
    pub unique: bool,
}

/// What all edge lists of a column have in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wiring {
    pub loops: bool,
    pub repeats: bool,
    /// An edge and its reverse both occur.
    pub directed: bool,
    pub connected: bool,
}

/// A habit is only recorded where chance would be unlikely to give it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Habit {
    pub kind: Kind,
    pub least: i64,
    pub most: i64,
    /// Some of the values of its cells, plainest first, without the markers.
    pub values: Vec<Vec<u8>>,
    pub markers: Vec<Marker>,
    pub pinned: Vec<(Region, Vec<u8>)>,
    pub symmetric: bool,
    pub sorted: bool,
    pub distinct: bool,
    /// Each series holds the numbers from this one up, once each.
    pub permutation: Option<i64>,
    /// It never exceeds the next token on its line.
    pub below_next: bool,
    /// Its values name elements counted by this column, from this base.
    pub refers: Option<(Column, i64)>,
    pub wiring: Option<Wiring>,
}

/// One series with its document.
pub(crate) type Seen<'s> = (&'s Document<'s>, &'s Series);

const MOST_VALUES: usize = 96;

impl Habit {
    pub fn learn(seen: &[Seen]) -> Self {
        let mut habit = Self {
            kind: kind(seen),
            ..Self::default()
        };
        let sheet =
            |(document, series): &Seen| Sheet::new(document, series, habit.kind == Kind::Letters);
        let sheets: Vec<_> = seen.iter().map(|seen| (seen.0, sheet(seen))).collect();
        let cells = sheets
            .iter()
            .flat_map(|(d, sheet)| sheet.cells.iter().map(|&cell| d.cell(cell)));
        let mut values: Vec<_> = cells.collect::<HashSet<_>>().into_iter().collect();
        values.sort_by_cached_key(|v| {
            (
                v.len(),
                v.iter().copied().map(plainness).collect::<Vec<_>>(),
            )
        });
        let step = values.len().div_ceil(MOST_VALUES).max(1);
        habit.values = values
            .into_iter()
            .step_by(step)
            .map(<[u8]>::to_vec)
            .collect();
        if sheets.iter().any(|(_, sheet)| sheet.grid().is_some()) {
            habit.learn_grids(&sheets);
        }
        match habit.kind {
            Kind::Integer => habit.learn_integers(seen),
            Kind::Letters => habit.learn_markers(&sheets),
            Kind::Decimal => {
                let all =
                    || tokens(seen).filter_map(|t| str::from_utf8(t).ok()?.parse::<f64>().ok());
                habit.least = all().fold(f64::INFINITY, f64::min).ceil() as i64;
                habit.most = all().fold(f64::NEG_INFINITY, f64::max).ceil() as i64;
            }
            Kind::Keyword => {}
        }
        habit
    }

    /// The values that are probably legal: those seen, and smaller ones of the same sign.
    pub fn range(&self) -> std::ops::RangeInclusive<i64> {
        let least = self.refers.map_or(self.least.min(1), |(_, base)| base);
        least..=self.most.max(least).max(-1)
    }

    pub fn is_marker(&self, value: &[u8]) -> bool {
        self.markers.iter().any(|marker| [marker.letter] == value)
    }

    fn learn_grids(&mut self, sheets: &[(&Document, Sheet)]) {
        let mut pairs = 0;
        let mut varied = false;
        self.symmetric = sheets.iter().all(|(document, sheet)| {
            let first = sheet.mirrored().next().map(|(a, _)| document.cell(a));
            sheet
                .width
                .is_some_and(|width| width * width == sheet.cells.len())
                && sheet.mirrored().all(|(a, b)| {
                    pairs += 1;
                    varied |= Some(document.cell(a)) != first;
                    document.cell(a) == document.cell(b)
                })
        }) && varied
            && pairs >= 6;
        for (region, evidence) in [
            (Region::First, 8),
            (Region::Last, 8),
            (Region::Border, 24),
            (Region::Diagonal, 8),
        ] {
            let values = sheets
                .iter()
                .flat_map(|(d, sheet)| sheet.region(region).map(|cell| d.cell(cell)));
            let values: Vec<_> = values.collect();
            let enough = values.len() >= evidence || self.symmetric && region == Region::Diagonal;
            if enough && self.values.len() > 1 && values.iter().all(|value| *value == values[0]) {
                self.pinned
                    .extend(values.first().map(|value| (region, value.to_vec())));
            }
        }
    }

    fn learn_markers(&mut self, sheets: &[(&Document, Sheet)]) {
        let is_map =
            self.values.len() <= 12 && self.values.iter().any(|v| !v[0].is_ascii_alphabetic());
        if !is_map || sheets.iter().all(|(_, sheet)| sheet.cells.len() < 6) {
            return;
        }
        for letter in self.values.iter().map(|value| value[0]) {
            let count = |(document, sheet): &(&Document, Sheet)| {
                sheet
                    .cells
                    .iter()
                    .filter(|&&cell| document.cell(cell) == [letter])
                    .count()
            };
            let counts: BTreeSet<_> = sheets.iter().map(count).collect();
            let unique = counts.last() == Some(&1);
            if counts.first() == Some(&1) && (unique || letter.is_ascii_uppercase()) {
                self.markers.push(Marker { letter, unique });
            }
        }
        if self.markers.len() == self.values.len() {
            self.markers.clear();
        }
        self.values
            .retain(|value| self.markers.iter().all(|marker| marker.letter != value[0]));
    }

    fn learn_integers(&mut self, seen: &[Seen]) {
        let numbers =
            |(d, series): &Seen| series.places.iter().filter_map(|&p| d.integer(p)).collect();
        let lists: Vec<Vec<i64>> = seen.iter().map(numbers).collect();
        self.least = lists.iter().flatten().copied().min().unwrap_or(0);
        self.most = lists.iter().flatten().copied().max().unwrap_or(0);
        if seen
            .iter()
            .any(|(document, series)| document.is_count(series.places[0]))
        {
            return;
        }
        let rises = lists
            .iter()
            .flat_map(|list| list.windows(2))
            .filter(|w| w[0] < w[1])
            .count();
        self.sorted = rises >= 7 && lists.iter().all(|list| list.is_sorted());
        let unrepeated = lists
            .iter()
            .all(|list| list.iter().collect::<HashSet<_>>().len() == list.len());
        let spread = |list: &Vec<i64>| {
            let (least, most) = (list.iter().min(), list.iter().max());
            most.zip(least)
                .map_or(1.0, |(most, least)| most.abs_diff(*least) as f64 + 1.0)
        };
        let collisions = |list: &Vec<i64>| {
            (list.len() * list.len().saturating_sub(1)) as f64 / 2.0 / spread(list)
        };
        self.distinct = unrepeated && lists.iter().map(collisions).sum::<f64>() >= 4.0;
        let is_full =
            |list: &Vec<i64>| list.contains(&self.least) && spread(list) as usize == list.len();
        self.permutation = (self.distinct && lists.iter().all(is_full)).then_some(self.least);
        self.below_next = below_next(seen);
        if seen
            .iter()
            .all(|(document, series)| !is_matrix(document, series))
        {
            self.refers = referent(seen, &lists, self.least);
        }
    }
}

impl Wiring {
    pub fn learn(graphs: &[&Graph]) -> Self {
        let repeats = graphs.iter().any(|graph| graph.has_repeats(true));
        let is_tree = |graph: &&Graph| graph.edges.len() + 1 == graph.vertices.len;
        Self {
            loops: graphs.iter().any(|graph| graph.has_loops()),
            repeats,
            directed: graphs.iter().any(|graph| graph.has_repeats(false)),
            connected: graphs.iter().all(|graph| graph.is_connected())
                && (graphs.len() >= 3 || graphs.iter().all(is_tree)),
        }
    }
}

fn tokens<'s>(seen: &[Seen<'s>]) -> impl Iterator<Item = &'s [u8]> {
    seen.iter()
        .flat_map(|(document, series)| series.places.iter().map(|&place| document.token(place)))
}

fn kind(seen: &[Seen]) -> Kind {
    if seen.iter().any(|(_, series)| series.measured) {
        return Kind::Letters;
    }
    if tokens(seen).all(|token| integer(token).is_some()) {
        return Kind::Integer;
    }
    if tokens(seen).all(is_decimal) && tokens(seen).any(|token| token.contains(&b'.')) {
        return Kind::Decimal;
    }
    let words: HashSet<_> = tokens(seen).collect();
    let few = words.len() <= 8 && tokens(seen).count() >= 3 * words.len();
    if few && words.iter().any(|word| word.len() > 1) || tokens(seen).any(|token| !token.is_ascii())
    {
        Kind::Keyword
    } else {
        Kind::Letters
    }
}

/// Whether the series is a table of lists whose length is not given on their own lines.
fn is_matrix(document: &Document, series: &Series) -> bool {
    let first = series.places[0];
    series.column.index == Column::LIST
        && first.token == 0
        && document.rows.contains_key(&first.line)
}

fn below_next(seen: &[Seen]) -> bool {
    let mut rises = 0;
    let mut holds = |document: &Document, place: Place| {
        let next = Place {
            token: place.token + 1,
            ..place
        };
        let has_next =
            next.token < document.lines[place.line].tokens.len() && !document.is_count(next);
        let (own, next) = (
            document.integer(place),
            has_next.then(|| document.integer(next)).flatten(),
        );
        rises += usize::from(own < next);
        own <= next
    };
    seen.iter().all(|(document, series)| {
        series.column.index != Column::LIST
            && series.places.iter().all(|&place| holds(document, place))
    }) && rises >= 7
}

/// The earlier number that bounds the values most tightly, if they come near it.
fn referent(seen: &[Seen], lists: &[Vec<i64>], least: i64) -> Option<(Column, i64)> {
    let base = (least >= 0).then_some(least.min(1))?;
    // Per earlier column: the series that it bounds, the sum of its values, the sum of their tops.
    let mut bounds = BTreeMap::<Column, (usize, f64, f64)>::new();
    for ((_, series), list) in seen.iter().zip(lists) {
        let top = list.iter().max()? - base;
        for binding in series.scope.iter().filter(|binding| top < binding.value) {
            let bound = bounds.entry(binding.column).or_default();
            *bound = (
                bound.0 + 1,
                bound.1 + binding.value as f64,
                bound.2 + top as f64 + 1.0,
            );
        }
    }
    let near = bounds
        .into_iter()
        .filter(|(_, (count, sum, tops))| *count == seen.len() && *tops >= 0.2 * sum);
    near.min_by(|a, b| a.1.1.total_cmp(&b.1.1))
        .map(|(column, _)| (column, base))
}
