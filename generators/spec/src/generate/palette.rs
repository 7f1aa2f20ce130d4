//! Draws lists, strings and grids from the values that a variable may have.

use super::Builder;
use super::style::Letters;
use crate::domains::Domains;
use crate::expr::Values;
use crate::input::ABSENT;
use crate::interval::Interval;
use crate::model::{Kind, TotalId, VarId};
use crate::roles::is_met_afterwards;
use crate::shapes::grid::Terrain;
use crate::shapes::sequence::Pattern;

/// A grid of numbers is a board, with kinds of cells, if it has at most this many values.
pub(crate) const MOST_CELL_KINDS: i128 = 5;
const USUALLY_OPEN: &[u8] = b".0_ ";
const USUALLY_WALL: &[u8] = b"#1*X@x";

impl Builder<'_> {
    /// Whether a `count` is of something rare, such as a start, that is placed after the rest is drawn.
    pub(super) fn is_marker(&self, total: TotalId, cells: usize, domains: &Domains) -> bool {
        let allowed = domains.totals[total];
        let is_ground = |&value: &i128| value == b'.'.into() || value == b'#'.into();
        let counted = self.model.totals[total].counted.as_ref();
        let is_single =
            counted.is_some_and(|(_, values)| values.len() == 1 && !values.iter().any(is_ground));
        let few = (cells as i128 / 8).max(2);
        is_single
            && is_met_afterwards(self.model, total)
            && (allowed.hi <= few && allowed.hi < cells as i128 || (1..=few).contains(&allowed.lo))
    }

    /// The values that `var` may have, without markers, if they are few enough to list.
    pub(super) fn palette(&self, var: VarId, cells: usize, domains: &Domains) -> Option<Vec<i128>> {
        let range = domains.vars[var];
        let mut values = self.spec.roles.choices[var].clone().or_else(|| {
            (range.width() < MOST_CELL_KINDS).then(|| (range.lo..=range.hi).collect())
        })?;
        values.retain(|&value| range.contains(value));
        let is_marker = |value: &i128| {
            let mut totals = self.model.totals.iter().enumerate();
            totals.any(|(id, total)| {
                matches!(&total.counted, Some((own, values)) if *own == var && values == &[*value])
                    && self.is_marker(id, cells, domains)
            })
        };
        // A plain list keeps its markers while it has little else, so that their number varies.
        let least = if self.model.grid(var).is_some() { 1 } else { 2 };
        if values.iter().filter(|value| !is_marker(value)).count() >= least {
            values.retain(|value| !is_marker(value));
        }
        Some(values).filter(|values| !values.is_empty())
    }

    /// A column that no structure decides. Only the `first` in a table is sure to follow the style.
    pub(super) fn free_values(
        &mut self,
        var: VarId,
        count: usize,
        domains: &Domains,
        is_first: bool,
    ) -> Vec<i128> {
        use Pattern::{
            EdgeValues, FewValues, Greatest, Least, Magnitudes, NearGreatest, Periodic, Random,
            Repeated, Runs, TwoValues,
        };
        let is_text = matches!(self.model.vars[var].kind, Kind::Character { .. });
        let wanted = if is_text {
            self.style.text
        } else {
            self.style.numbers
        };
        let is_flag = !is_text
            && self.model.vars[var].collection.is_none()
            && domains.vars[var].width() < 3
            && self.model.scopes[self.model.vars[var].scope].vars.len() > 2;
        let follows = self.choices.percent(60)
            || is_first
            || matches!(wanted, Some(Random | Least | Greatest | NearGreatest));
        let pattern = match wanted.filter(|_| follows) {
            // It is probably the kind of a query, and one kind alone tests little.
            _ if is_flag && !matches!(wanted, Some(Least | Greatest)) => Random,
            Some(pattern) => pattern,
            None if is_text => self
                .choices
                .pick(&[Random, Random, Random, TwoValues, Runs, Periodic, Repeated]),
            None => self.choices.pick(&[
                Random, Random, Random, Random, Random, Magnitudes, FewValues, EdgeValues, Repeated,
            ]),
        };
        let mut values = match self.palette(var, count, domains) {
            Some(palette) if is_text => self.string(pattern, count, palette),
            Some(palette) => self.pick_from(pattern, count, &palette),
            None => {
                let room = if self.is_distinct(var) { count } else { 1 };
                let range = self.fair_share(
                    var,
                    self.near_zero(var, domains.vars[var], room),
                    pattern,
                    domains,
                );
                let mut values = pattern.draw(count, range, &mut self.random);
                self.round_some(var, &mut values, range);
                values
            }
        };
        if pattern == Repeated {
            self.repeat_earlier(var, &mut values, domains.vars[var]);
        }
        let start = self.input.values[var].len();
        self.latest = Some((var, start..start + count));
        values
    }

    fn pick_from(&mut self, pattern: Pattern, count: usize, palette: &[i128]) -> Vec<i128> {
        let mut values = pattern.draw(
            count,
            Interval::new(0, palette.len() as i128 - 1),
            &mut self.random,
        );
        values
            .iter_mut()
            .for_each(|value| *value = palette[*value as usize]);
        values
    }

    /// Makes reals whole or halves now and then, since programs go wrong on those too.
    pub(super) fn round_some(&mut self, var: VarId, values: &mut [i128], range: Interval) {
        let unit = 10_i128.pow(self.model.decimals(var));
        if unit > 1 && self.choices.percent(40) {
            let step = self.choices.pick(&[unit, unit, unit / 2]);
            values
                .iter_mut()
                .filter(|value| ![range.lo, range.hi].contains(value))
                .for_each(|value| *value = range.clamp(*value / step * step));
        }
    }

    /// Copies a stretch of the latest list of the same kind, or else scatters the single values read so far.
    fn repeat_earlier(&mut self, var: VarId, values: &mut [i128], range: Interval) {
        let model = self.model;
        let is_alike = |other: VarId| model.vars[other].kind == model.vars[var].kind;
        let latest = self
            .latest
            .clone()
            .filter(|(other, _)| is_alike(*other))
            .and_then(|(other, rows)| self.input.values[other].get(rows));
        if let Some(source) = latest.filter(|source| !source.is_empty()) {
            let start = self
                .random
                .below(source.len().saturating_sub(values.len()) + 1);
            let changed = self.random.below(2 * values.len());
            for (at, (value, &copy)) in values
                .iter_mut()
                .zip(source[start..].iter().cycle())
                .enumerate()
            {
                if at != changed && copy != ABSENT && range.contains(copy) {
                    *value = copy;
                }
            }
            return;
        }
        let around = model.scopes[model.outermost(var)].parent;
        for &other in model.scopes[around]
            .vars
            .iter()
            .filter(|&&other| is_alike(other) && !self.spec.roles.sizes.contains(&other))
        {
            let single = self.cursor().var(other);
            for _ in 0..(1 + self.random.below(2)).min(values.len()) {
                let (anywhere, last) = (self.random.below(values.len()), values.len() - 1);
                values[self.random.pick(&[0, last, anywhere])] = range.clamp(single);
            }
        }
    }

    fn string(&mut self, pattern: Pattern, count: usize, mut palette: Vec<i128>) -> Vec<i128> {
        let class = |&value: &i128| {
            let character = value as u8;
            [
                character.is_ascii_lowercase(),
                character.is_ascii_uppercase(),
                character.is_ascii_digit(),
            ]
        };
        let (space, whole) = (i128::from(b' '), palette.clone());
        let letters = self.style.letters.unwrap_or_else(|| match self.style.text {
            Some(_) => Letters::All,
            None => self.choices.pick(&[
                Letters::All,
                Letters::All,
                Letters::Words,
                Letters::Words,
                Letters::OneClass,
                Letters::ClassEnds,
            ]),
        });
        match letters {
            Letters::OneClass => {
                let mut classes: Vec<_> = palette.iter().map(class).collect();
                classes.sort_unstable();
                classes.dedup();
                let chosen = self.choices.pick(&classes);
                palette.retain(|value| class(value) == chosen);
            }
            Letters::ClassEnds => palette.retain(|value| {
                [-1, 1].iter().any(|step| {
                    !whole.contains(&(value + step)) || class(&(value + step)) != class(value)
                })
            }),
            Letters::Words | Letters::Spaces if palette.len() > 1 => {
                palette.retain(|&value| value != space)
            }
            _ => {}
        }
        if let Some(spread) = self.style.spread.filter(|_| letters == Letters::All) {
            palette.truncate(spread.clamp(1, 256) as usize + 1);
        }
        let mut values = self.pick_from(pattern, count, &palette);
        if whole.contains(&space) && matches!(letters, Letters::Words | Letters::Spaces) {
            for at in 0..count {
                let is_tidy = at > 0 && at + 1 < count && values[at - 1] != space;
                let percent = match (letters, is_tidy) {
                    (_, true) => 25,
                    (Letters::Spaces, false) => 80,
                    _ => 0,
                };
                if self.random.percent(percent) {
                    values[at] = space;
                }
            }
        }
        values
    }

    /// The kinds of cells, with the one that is probably open first and the probable wall second.
    pub(super) fn ground(&self, var: VarId, cells: usize, domains: &Domains) -> Option<Vec<i128>> {
        let mut kinds = self.palette(var, cells, domains)?;
        if matches!(self.model.vars[var].kind, Kind::Character { .. }) {
            for (place, usual) in [USUALLY_OPEN, USUALLY_WALL].into_iter().enumerate() {
                let found = usual.iter().find_map(|&known| {
                    kinds
                        .iter()
                        .skip(place)
                        .position(|&kind| kind == known.into())
                });
                if let Some(at) = found {
                    kinds.swap(place, place + at);
                }
            }
        }
        Some(kinds)
    }

    pub(super) fn grid(
        &mut self,
        var: VarId,
        rows: usize,
        columns: usize,
        domains: &Domains,
    ) -> Vec<i128> {
        use Terrain::{Loops, Maze, Open, Scattered, Serpentine, Walls};
        let (cells, range) = (rows * columns, domains.vars[var]);
        let kinds = self.ground(var, cells, domains);
        let is_board = kinds
            .as_ref()
            .is_some_and(|kinds| kinds.len() as i128 <= MOST_CELL_KINDS);
        let is_text = matches!(self.model.vars[var].kind, Kind::Character { .. });
        let has_pattern = if is_text {
            self.style.text
        } else {
            self.style.numbers
        }
        .is_some();
        let terrain = match self.style.terrain {
            Some(terrain) if cells > 0 => terrain,
            None if cells > 0 && is_board && !has_pattern => self.choices.pick(&[
                Open,
                Scattered(10),
                Scattered(20),
                Scattered(30),
                Scattered(45),
                Loops,
                Maze,
                Serpentine,
                Walls,
            ]),
            _ => return self.free_values(var, cells, domains, true),
        };
        let board = terrain.build(rows, columns, &mut self.choices, &mut self.random);
        let mut kinds = kinds.unwrap_or_else(|| vec![range.lo, range.hi]);
        // Which kind blocks the way is a guess, so sometimes another plays the wall, or the floor.
        if self.choices.percent(if kinds.len() > 2 { 20 } else { 8 }) {
            self.choices.shuffle(&mut kinds);
        }
        let others = kinds.get(2..).unwrap_or_default();
        let shares = [
            (0, 0),
            (10, 0),
            (30, 0),
            (30, 30),
            (70, 0),
            (100, 0),
            (0, 100),
            (10, 50),
        ];
        let (in_open, in_walls) = if others.is_empty() {
            (0, 0)
        } else {
            self.choices.pick(&shares)
        };
        let cell =
            |&is_wall: &bool| match self
                .random
                .percent(if is_wall { in_walls } else { in_open })
            {
                true => self.random.pick(others),
                false => kinds[usize::from(is_wall).min(kinds.len() - 1)],
            };
        board.walls.iter().map(cell).collect()
    }
}
