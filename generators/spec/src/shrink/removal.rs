//! Removes some of the elements that a size counts, and keeps the rest of the input consistent.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::expr::{Expr, Op};
use crate::input::{ABSENT, Cursor, Input, seek};
use crate::model::{FILE, Kind, Model, ScopeId, VarId};

/// A greater size is only lowered as a number.
const MOST_ELEMENTS: usize = 1 << 24;
/// The same for a size that counts no list, and so may be huge in a short input.
const MOST_UNLISTED: usize = 1 << 20;
/// Of a size that is repeated, only so many values count as dimensions.
const MOST_REPEATS: usize = 2000;

/// One value of a size, with all that depends on it.
pub(super) struct Dimension {
    pub size: VarId,
    /// The row of the size's scope that holds this value.
    row: usize,
    pub len: usize,
    /// The lists and repetitions whose count mentions the size.
    scopes: Vec<ScopeId>,
    pub positions: Vec<Position>,
}

/// A value that names one of a dimension's elements.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub var: VarId,
    /// The number of the first element.
    pub base: i128,
}

/// What becomes of a position that names a removed element.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Orphans {
    /// It names the element before.
    Move,
    /// Its row goes too.
    Drop,
    /// No position is renumbered, since they may be only values after all.
    Stay,
}

impl Position {
    pub fn index(self, value: i128) -> Option<usize> {
        usize::try_from(value.checked_sub(self.base)?).ok()
    }

    /// The values that the constraints keep at or below `size`, directly or through one another.
    fn all(model: &Model, size: VarId) -> Vec<Self> {
        let comparisons: Vec<_> = model
            .constraints
            .iter()
            .filter_map(|constraint| constraint.expr.as_binary())
            .collect();
        let comparisons = comparisons
            .iter()
            .filter(|(op, ..)| matches!(op, Op::Lt | Op::Le));
        let mut below = vec![size];
        while let Some(var) = comparisons.clone().find_map(|&(_, lesser, greater)| {
            match (lesser, &greater.vars()[..]) {
                (&Expr::Var(var), [bound])
                    if below.contains(bound) && !below.contains(&var) && !model.is_count(var) =>
                {
                    Some(var)
                }
                _ => None,
            }
        }) {
            below.push(var);
        }
        below.retain(|&var| {
            var != size
                && model.vars[var].kind == Kind::Integer
                && model.is_within(model.vars[var].scope, model.vars[size].scope)
        });
        let from_zero = |&(op, least, var): &(Op, &Expr, &Expr)| {
            op == Op::Le
                && *least == Expr::Const(0)
                && matches!(var, Expr::Var(var) if below.contains(var))
        };
        let base = i128::from(!comparisons.clone().any(from_zero));
        below.sort_unstable();
        below.into_iter().map(|var| Self { var, base }).collect()
    }
}

impl Dimension {
    pub fn all(model: &Model, input: &Input) -> Vec<Self> {
        let mut all = Vec::new();
        for (size, own) in model
            .vars
            .iter()
            .enumerate()
            .filter(|(_, var)| matches!(var.kind, Kind::Integer | Kind::Length))
        {
            let scopes: Vec<_> = (0..model.scopes.len())
                .filter(|&scope| model.scopes[scope].count.vars().contains(&size))
                .collect();
            let positions = Position::all(model, size);
            if scopes.is_empty()
                && positions
                    .iter()
                    .all(|position| model.vars[position.var].scope == own.scope)
            {
                continue;
            }
            for (row, &len) in input.values[size].iter().enumerate().take(MOST_REPEATS) {
                if let Ok(len @ 1..=MOST_ELEMENTS) = usize::try_from(len)
                    && (len <= MOST_UNLISTED || !scopes.is_empty())
                {
                    all.push(Self {
                        size,
                        row,
                        len,
                        scopes: scopes.clone(),
                        positions: positions.clone(),
                    });
                }
            }
        }
        all
    }

    /// The rows of `scope` that belong with this value of the size.
    pub fn rows_of(&self, model: &Model, input: &Input, scope: ScopeId) -> Range<usize> {
        input.rows_below(model, model.vars[self.size].scope, self.row, scope)
    }

    /// About how much of the input goes with its elements. Cases weigh far more, since dropping
    /// them seldom loses the failure and makes every later run cheaper.
    pub fn weight(&self, model: &Model, input: &Input) -> f64 {
        let is_counted =
            |scope: ScopeId| self.scopes.iter().any(|&own| model.is_within(scope, own));
        let vars = (0..model.vars.len()).filter(|&var| {
            is_counted(model.vars[var].scope)
                || self.positions.iter().any(|position| position.var == var)
        });
        let values: usize = vars
            .clone()
            .map(|var| self.rows_of(model, input, model.vars[var].scope).len())
            .sum();
        let holds_cases = vars
            .into_iter()
            .any(|var| model.vars[var].kind == Kind::Integer && model.is_count(var));
        values as f64 * if holds_cases { 1e3 } else { 1.0 }
    }

    /// Whether it counts both the rows and the columns of a grid.
    pub fn is_square(&self, model: &Model) -> bool {
        self.scopes
            .iter()
            .any(|&scope| self.scopes.contains(&model.scopes[scope].parent))
    }
}

/// The removal of some of a dimension's elements.
pub(super) struct Removal<'r> {
    model: &'r Model,
    old: &'r Input,
    dimension: &'r Dimension,
    /// Which elements go: as rows, and as the columns of a square grid.
    lost: [Vec<bool>; 2],
    /// Still with all the rows of `old`, until the end.
    new: Input,
    /// For each scope, which of its rows go. Empty if none does.
    dropped: Vec<Vec<bool>>,
}

impl<'r> Removal<'r> {
    pub fn new(
        model: &'r Model,
        old: &'r Input,
        dimension: &'r Dimension,
        lost: [Vec<bool>; 2],
    ) -> Self {
        Self {
            model,
            old,
            dimension,
            lost,
            new: old.clone(),
            dropped: vec![Vec::new(); model.scopes.len()],
        }
    }

    /// Also removes this row.
    pub fn drop_row(&mut self, scope: ScopeId, row: usize) {
        self.dropped[scope].resize(self.old.row_count(scope), false);
        self.dropped[scope][row] = true;
    }

    fn is_dropped(&self, scope: ScopeId, row: usize) -> bool {
        self.dropped[scope].get(row) == Some(&true)
    }

    /// The smaller input. Its counts agree with its lists in all but unusual layouts.
    pub fn finish(mut self, orphans: Orphans) -> Option<Input> {
        let dimension = self.dimension;
        let kept = self.lost[0].iter().filter(|&&lost| !lost).count();
        self.new.values[dimension.size][dimension.row] = kept as i128;
        for &scope in &dimension.scopes {
            self.drop_counted_rows(scope)?;
        }
        for (place, &position) in dimension.positions.iter().enumerate() {
            let is_column = place % 2 == 1 && dimension.is_square(self.model);
            self.renumber(position, usize::from(is_column), kept, orphans);
        }
        self.recount();
        let markers = markers(self.model, self.old);
        self.remove_dropped();
        restore_markers(self.model, &mut self.new, &markers);
        Some(self.new)
    }

    /// Drops as many rows of `scope` as its count has fallen by, those of the lost elements first.
    fn drop_counted_rows(&mut self, scope: ScopeId) -> Option<()> {
        let (model, len, parent) = (
            self.model,
            self.dimension.len,
            self.model.scopes[scope].parent,
        );
        let side = usize::from(self.dimension.scopes.contains(&parent));
        let mut rows = vec![0; model.scopes.len()];
        for parent_row in self.dimension.rows_of(model, self.old, parent) {
            seek(model, self.old, &mut rows, parent, parent_row);
            let count = Cursor {
                model,
                input: &self.new,
                totals: &[],
                rows: &rows,
            }
            .count(scope);
            let own = self.old.rows(scope, parent_row);
            let kept: Vec<_> = own
                .clone()
                .filter(|&row| !self.is_dropped(scope, row))
                .collect();
            let excess = kept.len().checked_sub(usize::try_from(count).ok()?)?;
            // A list of `n - 1` has an entry for each element but the first, and one of `2 * n` has two.
            let element = |row: usize| match own.len() {
                rows if rows < len => row - own.start + len - rows,
                rows => ((row - own.start) / (rows / len)).min(len - 1),
            };
            let (lost, others): (Vec<_>, Vec<_>) = kept
                .into_iter()
                .partition(|&row| self.lost[side][element(row)]);
            lost.into_iter()
                .chain(others.into_iter().rev())
                .take(excess)
                .for_each(|row| self.drop_row(scope, row));
        }
        Some(())
    }

    fn renumber(&mut self, position: Position, side: usize, kept: usize, orphans: Orphans) {
        let (model, var) = (self.model, position.var);
        let scope = model.vars[var].scope;
        let rows = self.dimension.rows_of(model, self.old, scope);
        let is_counted = self.dimension.scopes.contains(&scope);
        let is_permutation = is_counted
            && rows.len() == self.dimension.len
            && model.distinct.iter().any(|rule| rule.vars == [var]);
        let mut lost = self.lost[side].clone();
        if is_permutation {
            // The values that go are those of the rows that go.
            lost.fill(false);
            for row in rows.clone().filter(|&row| self.is_dropped(scope, row)) {
                position
                    .index(self.old.values[var][row])
                    .and_then(|index| lost.get_mut(index))
                    .into_iter()
                    .for_each(|lost| *lost = true);
            }
        }
        let kept_before: Vec<usize> = lost
            .iter()
            .scan(0, |before, &lost| {
                Some(std::mem::replace(before, *before + usize::from(!lost)))
            })
            .collect();
        for row in rows {
            let Some(index) = position.index(self.old.values[var][row]) else {
                continue;
            };
            let renumbered = match lost.get(index) {
                None => kept + (index - lost.len()),
                Some(_) if orphans == Orphans::Stay && !is_permutation => {
                    index.min(kept.saturating_sub(1))
                }
                Some(&is_lost) => kept_before[index].saturating_sub(is_lost.into()),
            };
            self.new.values[var][row] = renumbered as i128 + position.base;
            if orphans == Orphans::Drop
                && lost.get(index) == Some(&true)
                && !is_counted
                && matches!(model.scopes[scope].count, Expr::Var(_))
            {
                self.drop_row(scope, row);
            }
        }
    }

    /// Corrects the counts of the other scopes that lose rows.
    fn recount(&mut self) {
        let (model, mut rows) = (self.model, vec![0; self.model.scopes.len()]);
        for (scope, own) in model.scopes.iter().enumerate() {
            if let Expr::Var(count) = own.count
                && count != self.dimension.size
                && !self.dropped[scope].is_empty()
            {
                for parent_row in 0..self.old.row_count(own.parent) {
                    seek(model, self.old, &mut rows, own.parent, parent_row);
                    let kept = self
                        .old
                        .rows(scope, parent_row)
                        .filter(|&row| !self.is_dropped(scope, row))
                        .count();
                    let value = &mut self.new.values[count][rows[model.vars[count].scope]];
                    *value = if *value == ABSENT {
                        ABSENT
                    } else {
                        kept as i128
                    };
                }
            }
        }
    }

    /// Takes the dropped rows out, with all that is within them. Parents come before their children.
    fn remove_dropped(&mut self) {
        for (scope, own) in self
            .model
            .scopes
            .iter()
            .enumerate()
            .filter(|&(scope, _)| scope != FILE)
        {
            if self.dropped[scope].is_empty() && self.dropped[own.parent].is_empty() {
                continue;
            }
            let (mut ends, mut kept) = (Vec::new(), 0);
            for parent_row in 0..self.old.row_count(own.parent) {
                let rows = self.old.rows(scope, parent_row);
                if self.is_dropped(own.parent, parent_row) {
                    rows.for_each(|row| self.drop_row(scope, row));
                } else {
                    kept += rows.filter(|&row| !self.is_dropped(scope, row)).count();
                    ends.push(kept);
                }
            }
            self.new.ends[scope] = ends;
            for &var in &own.vars {
                let mut dropped = self.dropped[scope].iter();
                self.new.values[var].retain(|_| dropped.next() != Some(&true));
            }
        }
    }
}

/// The values that a constraint counts, such as the start of a maze, and that `input` has.
fn markers(model: &Model, input: &Input) -> BTreeSet<(VarId, i128)> {
    let counted = model
        .totals
        .iter()
        .filter_map(|total| total.counted.as_ref());
    let single = counted
        .filter_map(|(var, values)| Some((*var, *values.first().filter(|_| values.len() == 1)?)));
    // A common value, such as a wall, may well disappear.
    let is_rare = |&(var, value): &(VarId, i128)| {
        let count = input.values[var]
            .iter()
            .filter(|&&own| own == value)
            .count();
        count > 0 && count * 2 <= input.values[var].len()
    };
    single.filter(is_rare).collect()
}

/// Puts each marker back, in the last free cell, into the lists and grids that have lost it.
fn restore_markers(model: &Model, input: &mut Input, markers: &BTreeSet<(VarId, i128)>) {
    for &(var, marker) in markers {
        let around = model.scopes[model.outermost(var)].parent;
        for row in 0..input.row_count(around) {
            let rows = input.rows_below(model, around, row, model.vars[var].scope);
            let cells = &mut input.values[var][rows];
            if !cells.contains(&marker)
                && let Some(free) = cells
                    .iter_mut()
                    .rfind(|cell| !markers.contains(&(var, **cell)))
            {
                *free = marker;
            }
        }
    }
}
