//! Changes a finished list or grid until each `count` has a legal value.

use std::ops::Range;

use super::Builder;
use crate::domains::Domains;
use crate::interval::Interval;
use crate::model::{ScopeId, TotalId, VarId};
use crate::roles::is_met_afterwards;
use crate::shapes::grid::{Board, Placement};

/// The cells of one list or grid. A list is a grid of one row.
struct Cells {
    var: VarId,
    rows: Range<usize>,
    columns: usize,
    /// Those that an earlier count relies on.
    locked: Vec<bool>,
    /// Where the first marker went.
    start: Option<usize>,
}

impl Cells {
    fn distance(&self, a: usize, b: usize) -> usize {
        (a / self.columns).abs_diff(b / self.columns)
            + (a % self.columns).abs_diff(b % self.columns)
    }
}

impl Builder<'_> {
    pub(super) fn meet_counts(&mut self, over: ScopeId, domains: &mut Domains) -> Option<()> {
        let (model, home) = (self.model, self.model.scopes[over].parent);
        let is_due = |&id: &TotalId| model.totals[id].over == over && is_met_afterwards(model, id);
        let mut due: Vec<_> = (0..model.totals.len())
            .filter(is_due)
            .filter_map(|id| Some((id, model.totals[id].counted.as_ref()?)))
            .collect();
        while let Some(&(_, &(var, _))) = due.first() {
            let rows = self
                .input
                .rows_below(model, home, self.rows[home], model.vars[var].scope);
            let height = if model.grid(var).is_some() {
                self.input.rows(over, self.rows[home]).len()
            } else {
                1
            };
            let columns = (rows.len() / height.max(1)).max(1);
            let mut cells = Cells {
                var,
                locked: vec![false; rows.len()],
                rows,
                columns,
                start: None,
            };
            let before = domains.clone();
            let mut own: Vec<_> = due
                .extract_if(.., |(_, counted)| counted.0 == var)
                .collect();
            own.sort_by_key(|&(id, _)| {
                (
                    !self.is_marker(id, cells.rows.len(), &before),
                    before.totals[id].hi,
                )
            });
            for (id, (_, values)) in own {
                self.meet_count(id, values, &mut cells, &before, domains)?;
            }
        }
        Some(())
    }

    fn meet_count(
        &mut self,
        id: TotalId,
        values: &[i128],
        cells: &mut Cells,
        before: &Domains,
        domains: &mut Domains,
    ) -> Option<()> {
        use Placement::{Anywhere, Close, Corners, Everywhere, FarApart};
        let (var, size) = (cells.var, cells.rows.len());
        let present = self.input.values[var][cells.rows.clone()]
            .iter()
            .filter(|value| values.contains(value))
            .count() as i128;
        let placement = self.style.placement.unwrap_or_else(|| {
            self.choices.pick(&[
                Anywhere, Anywhere, Anywhere, FarApart, FarApart, Corners, Close, Everywhere,
            ])
        });
        let is_marker = self.is_marker(id, size, before);
        let least = domains.totals[id].lo;
        let preferred = match placement {
            _ if !is_marker || present > 0 => present,
            Everywhere => self.random.between(size as i128 / 8, size as i128),
            Anywhere | Corners => least.max(1) + self.random.magnitude(3),
            FarApart | Close => least.max(1),
        };
        let (preferred, home) = (domains.totals[id].clamp(preferred), self.model.home(id));
        let with = |builder: &Self, count: i128| {
            let mut trial = domains.clone();
            trial.totals[id] = Interval::point(count).meet(trial.totals[id]);
            (!trial.totals[id].is_empty() && builder.solver(home).propagate(&mut trial))
                .then_some(trial)
        };
        let mut near = (0..20).map(|step| {
            preferred
                + if step % 2 == 0 {
                    step / 2
                } else {
                    -step / 2 - 1
                }
        });
        let wanted = near
            .find(|&count| with(self, count).is_some())
            .unwrap_or(least);

        let mut count = present;
        if count != wanted {
            let adding = count < wanted;
            let mut others = self
                .ground(var, size, before)
                .unwrap_or_else(|| vec![before.vars[var].lo, before.vars[var].hi]);
            others.retain(|value| !values.contains(value));
            for at in
                self.order_of_change(cells, (is_marker && adding).then_some(placement), before)
            {
                let row = cells.rows.start + at;
                let old = self.input.values[var][row];
                if count == wanted {
                    break;
                } else if cells.locked[at] || values.contains(&old) == adding {
                    continue;
                }
                self.input.values[var][row] = if adding {
                    self.random.pick(values)
                } else {
                    *others.first()?
                };
                if !self.is_allowed(var, row) {
                    self.input.values[var][row] = old;
                    continue;
                }
                count += if adding { 1 } else { -1 };
                cells.start = cells.start.or(is_marker.then_some(at));
            }
        }
        for (locked, value) in cells
            .locked
            .iter_mut()
            .zip(&self.input.values[var][cells.rows.clone()])
        {
            *locked |= values.contains(value);
        }
        *domains = with(self, count)?;
        Some(())
    }

    /// All the cells, best first. Without a placement, the surroundings of the first marker change last.
    fn order_of_change(
        &mut self,
        cells: &Cells,
        placement: Option<Placement>,
        domains: &Domains,
    ) -> Vec<usize> {
        let (size, columns) = (cells.rows.len(), cells.columns);
        let mut order: Vec<_> = (0..size).collect();
        self.random.shuffle(&mut order);
        let wall = self
            .ground(cells.var, size, domains)
            .and_then(|kinds| kinds.get(1).copied());
        let walls = self.input.values[cells.var][cells.rows.clone()]
            .iter()
            .map(|&value| Some(value) == wall)
            .collect();
        let board = Board {
            rows: size / columns,
            columns,
            walls,
        };
        let corners = [
            0,
            columns - 1,
            size.saturating_sub(columns),
            size.saturating_sub(1),
        ];
        match (placement, cells.start) {
            (Some(Placement::Corners), _) => order.sort_by_key(|&at| {
                corners
                    .iter()
                    .map(|&corner| cells.distance(at, corner))
                    .min()
            }),
            (Some(Placement::FarApart), None) => {
                order.sort_by_key(|&at| (board.walls[at], cells.distance(at, 0)))
            }
            (Some(Placement::FarApart), Some(start)) => {
                let far = Some(board.farthest_from(start))
                    .filter(|&far| cells.distance(far, start) > 2)
                    .unwrap_or(corners[3]);
                order.sort_by_key(|&at| cells.distance(at, far));
            }
            (Some(Placement::Close), Some(start)) => {
                order.sort_by_key(|&at| cells.distance(at, start) / 4)
            }
            (Some(_), _) => order.sort_by_key(|&at| board.walls[at]),
            (None, Some(start)) => {
                order.sort_by_key(|&at| std::cmp::Reverse(cells.distance(at, start) / 6))
            }
            (None, None) => {}
        }
        order
    }
}
