//! Makes new inputs from old ones: other sizes, other values, the same structure.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom, index};

use super::document::Series;
use super::graph::MOST_ELEMENTS;
use super::habit::{Habit, Kind};
use super::text::{integer, spell};
use super::{Dimension, Document, Draft, Format, Picks, Sheet};
use crate::Random;

/// How far a new input may stray.
#[derive(Clone, Copy, Debug)]
pub struct Variation {
    /// The size to aim for. The result is seldom much larger, and often smaller.
    pub bytes: usize,
    /// Whether to go past the sizes and values seen, which needs a validator to say where to stop.
    pub bold: bool,
}

/// Numbers at which limits tend to lie.
const ROUND: [i64; 12] = [
    10,
    20,
    50,
    100,
    1000,
    10_000,
    100_000,
    200_000,
    1_000_000,
    1_000_000_000,
    i32::MAX as i64,
    1_000_000_000_000_000_000,
];

impl Format {
    /// A random relative of `input`, the same for the same `seed`. It may well be illegal.
    pub fn vary(&self, input: &[u8], variation: Variation, seed: u64) -> Option<Vec<u8>> {
        let random = &mut crate::random(seed, b"vary");
        let mut text = input.to_vec();
        let mut cases = |dimension: &Dimension| {
            dimension
                .cases
                .then(|| random.random_range(1..=8usize) / 8 + 1)
        };
        let wanted: Vec<_> = self
            .read(input)?
            .dimensions
            .iter()
            .map(&mut cases)
            .collect();
        if let Some((index, len)) = wanted
            .iter()
            .enumerate()
            .rev()
            .find_map(|(i, len)| Some((i, (*len)?)))
        {
            text = self.resized(&text, index, len, random)?;
        }
        let oversized = text.len() > variation.bytes;
        let rescaled = oversized || random.random_bool(0.6);
        if rescaled {
            text = self.rescaled(text, variation, random)?;
        }
        for _ in 0..random.random_range(usize::from(!rescaled)..=3) {
            let document = self.read(&text)?;
            let mut draft = Draft::new(&document);
            let everywhere = random.random_bool(0.25);
            let weight = |series: &Series| match series.places[0] {
                place if document.is_count(place) => 0.0,
                _ if series.measured => 4.0,
                _ => (series.places.len() as f64).sqrt().min(4.0),
            };
            let Some(chosen) = weighted(&document.series, weight, random) else {
                break;
            };
            for series in document
                .series
                .iter()
                .filter(|s| everywhere || std::ptr::eq(*s, chosen))
            {
                let painter = Painter::new(self, &document, series, variation.bold, random);
                painter.change(&mut draft, everywhere, random);
            }
            text = draft.render();
        }
        // A weak suite has habits that are no rules, so the validator gets some that break them.
        if variation.bold && random.random_bool(0.15) {
            Some(text)
        } else {
            self.mend(&text)
        }
    }

    /// Changes the largest dimensions so that the text comes near the size asked for.
    fn rescaled(
        &self,
        mut text: Vec<u8>,
        variation: Variation,
        random: &mut Random,
    ) -> Option<Vec<u8>> {
        let mut done = Vec::new();
        for round in 0..8 {
            let document = self.read(&text)?;
            let ratio = variation.bytes as f64 / text.len().max(1) as f64;
            let open = |(index, d): &(usize, &Dimension)| {
                !d.cases && d.len > 0 && (ratio < 1.0 || !done.contains(index))
            };
            let open: Vec<_> = document
                .dimensions
                .iter()
                .enumerate()
                .filter(open)
                .take(64)
                .collect();
            let weight = |(_, d): &(usize, &Dimension)| {
                document.weight(d) as f64 * (d.len.min(9) as f64 - 0.8)
            };
            let Some(&(index, dimension)) = weighted(&open, weight, random) else {
                break;
            };
            if round > 0 && ratio >= 1.0 && random.random_bool(0.3) {
                break;
            }
            let share = if dimension.is_square() || open.len() > 1 && ratio.ln().abs() > 0.7 {
                0.5
            } else {
                1.0
            };
            let aim = dimension.len as f64 * ratio.powf(share);
            let legal = self.lengths(dimension);
            let most = if variation.bold && random.random_bool(0.3) {
                MOST_ELEMENTS
            } else {
                *legal.end()
            };
            let round_number = ROUND
                .iter()
                .map(|&n| n as usize)
                .rfind(|&n| n as f64 <= aim);
            let len = match random.random_range(0..12) {
                0 => random.random_range(1..=3),
                1 => round_number.unwrap_or(dimension.len + 1),
                2 if ratio >= 1.0 => dimension.len + 1,
                3..=6 => (aim * random.random_range(0.6..1.3)).round() as usize,
                _ => aim as usize,
            };
            let len = len.min(most).max(*legal.start()).min(MOST_ELEMENTS);
            done.push(index);
            text = self.resized(&text, index, len, random).unwrap_or(text);
        }
        Some(text)
    }

    fn resized(
        &self,
        text: &[u8],
        index: usize,
        len: usize,
        random: &mut Random,
    ) -> Option<Vec<u8>> {
        let document = self.read(text)?;
        let dimension = document
            .dimensions
            .get(index)
            .filter(|dimension| dimension.len > 0)?;
        let along = picks(dimension.len, len, random);
        let apart = dimension.is_square() && random.random_bool(0.7);
        let across = if apart {
            picks(dimension.len, len, random)
        } else {
            along.clone()
        };
        let picks = Picks {
            along: &along,
            across: &across,
            edges: None,
        };
        let mut draft = Draft::new(&document);
        draft.follow(dimension, picks);
        draft.resize(dimension, picks)?;
        Some(draft.render())
    }
}

fn weighted<'i, T>(
    items: &'i [T],
    weight: impl Fn(&T) -> f64,
    random: &mut Random,
) -> Option<&'i T> {
    items.choose_weighted(random, weight).ok()
}

/// `new` of `old` elements: a window, a scatter, or repeats of them; sometimes backwards.
fn picks(old: usize, new: usize, random: &mut Random) -> Vec<usize> {
    let mut picks: Vec<_> = match (new <= old, random.random_range(0..3)) {
        (true, 0) => index::sample(random, old, new)
            .into_iter()
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect(),
        (true, _) => (random.random_range(0..=old - new)..).take(new).collect(),
        (false, 0) => (0..new).map(|index| index % old).collect(),
        (false, 1) => (0..new).map(|index| index * old / new).collect(),
        (false, _) => {
            let at = random.random_range(0..old);
            (0..at)
                .chain(std::iter::repeat_n(at, new - old))
                .chain(at..old)
                .collect()
        }
    };
    if random.random_bool(0.15) {
        picks.reverse();
    }
    picks
}

/// Gives new values to the cells of one series.
struct Painter<'f> {
    habit: &'f Habit,
    sheet: Sheet,
    /// The integers to draw from.
    least: i64,
    most: i64,
}

impl<'f> Painter<'f> {
    fn new(
        format: &'f Format,
        document: &Document,
        series: &Series,
        bold: bool,
        random: &mut Random,
    ) -> Self {
        let habit = format.habit(series.column);
        let (mut least, mut most) = habit.range().into_inner();
        let bound = habit
            .refers
            .and_then(|(column, _)| series.scope.iter().rfind(|b| b.column == column));
        let is_code = most.abs_diff(least) <= 3;
        if bold && random.random_bool(if is_code { 0.03 } else { 0.25 }) {
            most = most.max(*ROUND.choose(random).unwrap_or(&most));
            least = *[least, least, least.min(0), least.min(-most)]
                .choose(random)
                .unwrap_or(&least);
        } else if let Some(bound) = bound {
            most = least.max(bound.value.saturating_add(least - 1));
        }
        if bound.is_none() && !is_code {
            // A narrow range gives ties, and one at the top gives overflows.
            let width = random.random_range(1..=9);
            match random.random_range(0..6) {
                0 | 1 if least <= width && -width <= most => {
                    (least, most) = (least.max(-width), most.min(width))
                }
                2 => least = least.max(most.saturating_sub(width)),
                3 if least < 0 => most = most.min(-1),
                _ => {}
            }
        }
        let mut sheet = format.sheet(document, series);
        let is_bound = |cell: &super::Cell| {
            document
                .dimensions
                .iter()
                .any(|d| d.count == Some(cell.place))
        };
        if sheet.cells.len() == 1 && is_bound(&sheet.cells[0]) && random.random_bool(0.8) {
            sheet.cells.clear();
        }
        Self {
            habit,
            sheet,
            least,
            most,
        }
    }

    fn value(&self, random: &mut Random) -> Vec<u8> {
        let (least, most) = (self.least, self.most);
        match (self.habit.kind, random.random_range(0..10)) {
            (Kind::Integer, 0) => spell(least),
            (Kind::Integer, 1) => spell(most),
            (Kind::Integer, _) => spell(random.random_range(least..=most)),
            (Kind::Letters, 0) if self.habit.markers.iter().any(|marker| !marker.unique) => self
                .habit
                .markers
                .iter()
                .filter(|m| !m.unique)
                .take(1)
                .map(|m| m.letter)
                .collect(),
            _ => self
                .habit
                .values
                .choose(random)
                .cloned()
                .unwrap_or_default(),
        }
    }

    fn change(&self, draft: &mut Draft, thoroughly: bool, random: &mut Random) {
        let cells = &self.sheet.cells;
        let Some(&one) = cells
            .choose(random)
            .filter(|_| !self.habit.values.is_empty())
        else {
            return;
        };
        match random.random_range(0..if thoroughly { 4 } else { 11 }) {
            0 | 1
                if self.habit.kind == Kind::Integer && self.most.abs_diff(self.least) > 3
                    || cells.len() == 1 =>
            {
                cells
                    .iter()
                    .for_each(|&cell| draft.set(cell, &self.value(random)));
            }
            0..=3 => self.sprinkle(draft, random),
            4 | 5 => {
                for _ in 0..random.random_range(1..=3) {
                    draft.set(
                        cells[random.random_range(0..cells.len())],
                        &self.value(random),
                    );
                }
            }
            6 | 7 => {
                let marked: Vec<_> = cells
                    .iter()
                    .filter(|&&cell| self.habit.is_marker(draft.get(cell)))
                    .collect();
                let corners = [0, cells.len() - 1, self.sheet.width.unwrap_or(1) - 1];
                let to = if random.random_bool(0.3) {
                    corners[random.random_range(0..3)]
                } else {
                    random.random_range(0..cells.len())
                };
                draft.swap(marked.choose(random).map_or(one, |&&cell| cell), cells[to]);
            }
            8 => {
                // A stretch of a list, or a wall across a grid.
                let step = self
                    .sheet
                    .width
                    .filter(|_| random.random_bool(0.5))
                    .unwrap_or(1);
                let length = random
                    .random_range(1..=self.sheet.grid().map_or(cells.len(), |(a, b)| a.max(b)));
                let value = self.value(random);
                let stretch = cells[random.random_range(0..cells.len())..]
                    .iter()
                    .step_by(step)
                    .take(length);
                stretch.for_each(|&cell| draft.set(cell, &value));
            }
            9 if self.habit.kind == Kind::Integer => {
                let near = integer(draft.get(one))
                    .unwrap_or(0)
                    .saturating_add(random.random_range(-2..=2));
                draft.set(one, &spell(near.clamp(self.least, self.most)));
            }
            _ => {
                let mut values: Vec<_> =
                    cells.iter().map(|&cell| draft.get(cell).to_vec()).collect();
                values.sort_by_cached_key(|value| (integer(value), value.clone()));
                match random.random_range(0..3) {
                    0 => values.shuffle(random),
                    1 => values.reverse(),
                    _ => {}
                }
                cells
                    .iter()
                    .zip(values)
                    .for_each(|(&cell, value)| draft.set(cell, &value));
            }
        }
    }

    /// A background, mostly the plainest value, with a few others at a random density.
    fn sprinkle(&self, draft: &mut Draft, random: &mut Random) {
        let plain = self
            .habit
            .values
            .first()
            .filter(|_| self.habit.refers.is_none() && random.random_bool(0.7));
        let background = plain.cloned().unwrap_or_else(|| self.value(random));
        let palette: Vec<_> = (0..random.random_range(1..=6))
            .map(|_| self.value(random))
            .collect();
        let density = random.random_range(0.0..1.0);
        for &cell in &self.sheet.cells {
            let other = palette
                .choose(random)
                .filter(|_| random.random_bool(density));
            draft.set(cell, other.unwrap_or(&background));
        }
    }
}
