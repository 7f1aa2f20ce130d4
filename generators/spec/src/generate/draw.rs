//! Proposes the values of a scope, column by column, according to what each value is for.

use std::ops::Range;

use super::style::{Cases, Sizes};
use super::{Builder, MOST_ELEMENTS};
use crate::domains::Domains;
use crate::expr::{Expr, Op, Values};
use crate::input::ABSENT;
use crate::interval::Interval;
use crate::model::{FILE, Fold, Kind, ScopeId, VarId};
use crate::roles::Pair;
use crate::shapes::graph::GraphShape;
use crate::shapes::grid::Placement;
use crate::shapes::queries::{Mix, Positions};
use crate::shapes::sequence::{Pattern, make_distinct};
use crate::shapes::tree::Tree;

impl Builder<'_> {
    /// Appends values for these rows of `scope`, and for the grids that start in it.
    pub(super) fn draw(
        &mut self,
        scope: ScopeId,
        rows: Range<usize>,
        domains: &Domains,
    ) -> Option<()> {
        let (model, roles, count) = (self.model, &self.spec.roles, rows.len());
        if count == 0 {
            return Some(());
        }
        for graph in model
            .graphs
            .iter()
            .filter(|graph| model.vars[graph.ends[0]].scope == scope)
        {
            if graph
                .ends
                .iter()
                .all(|&end| self.input.values[end].len() < rows.end)
            {
                self.draw_edges(graph, rows.clone(), domains)?;
            }
        }
        let mut is_first = true;
        for &var in &model.scopes[scope].vars {
            let range = domains.vars[var];
            let values = if self.input.values[var].len() >= rows.end {
                continue;
            } else if let Kind::Choice { lines } = model.vars[var].kind {
                let mix = self.style.mix.unwrap_or_else(|| {
                    self.choices.pick(&[
                        Mix::Even,
                        Mix::Even,
                        Mix::Even,
                        Mix::Phases,
                        Mix::FirstAhead,
                    ])
                });
                mix.draw(count, lines, &mut self.random)
            } else if roles.sizes.contains(&var) {
                (0..count)
                    .map(|at| self.size(var, at, count, range))
                    .collect()
            } else if self.is_single(var) {
                vec![ABSENT; count]
            } else if let Some(&pair) = roles.pairs.iter().find(|pair| pair.vars.contains(&var)) {
                self.draw_pairs(pair, count, domains);
                continue;
            } else if roles.parents.contains(&var) {
                self.parents(count, range)
            } else if self.is_position(var) {
                let (positions, side) = (self.positions(), self.choices.below(2));
                let offsets: Vec<_> = (0..count)
                    .map(|at| positions.pair(at, count, range.width(), &mut self.random)[side])
                    .collect();
                offsets
                    .into_iter()
                    .map(|offset| self.position(var, offset, range))
                    .collect()
            } else {
                self.free_values(var, count, domains, std::mem::take(&mut is_first))
            };
            self.input.values[var].extend(values);
        }
        self.arrange(scope, rows, domains);
        for var in (0..model.vars.len()).filter(|&var| model.vars[var].collection == Some(scope)) {
            if let Some([_, cells]) = model.grid(var) {
                let columns = usize::try_from(self.cursor().count(cells)).ok()?;
                count
                    .checked_mul(columns)
                    .filter(|&cells| cells <= 2 * MOST_ELEMENTS)?;
                let mut values = self.grid(var, count, columns, domains);
                if self.is_distinct(var) {
                    make_distinct(&mut values, domains.vars[var], Some(&mut self.random));
                }
                self.input.values[var].extend(values);
            }
        }
        Some(())
    }

    pub(super) fn is_distinct(&self, var: VarId) -> bool {
        self.model
            .distinct
            .iter()
            .any(|rule| !rule.strings && rule.vars == [var])
            || self.spec.roles.order(var).is_some_and(|order| order.strict)
    }

    /// Whether `var` has one value in the file or in each case. It is chosen once its range is known.
    fn is_single(&self, var: VarId) -> bool {
        let (roles, scope) = (&self.spec.roles, self.model.vars[var].scope);
        let is_outer = scope == FILE || roles.cases.is_some_and(|(cases, _)| cases == scope);
        is_outer
            && roles.order(var).is_none()
            && !self
                .model
                .distinct
                .iter()
                .any(|rule| rule.vars.contains(&var))
    }

    /// Whether `var` is a position that a query asks about. The elements of a list count as free values.
    fn is_position(&self, var: VarId) -> bool {
        self.spec.roles.bounded_by[var].is_some()
            && self.model.vars[var].collection.is_none()
            && !self.is_distinct(var)
    }

    /// The size `var` in row `at` of `count`.
    fn size(&mut self, var: VarId, at: usize, count: usize, range: Interval) -> i128 {
        let (planned, scope) = (self.plan.usual[var], self.model.vars[var].scope);
        let (at, count) = match self.spec.roles.cases {
            Some((_, own)) if own == var => return planned,
            Some((cases, _)) if cases != scope => (
                self.cursor().index(cases) as usize,
                self.input.row_count(cases),
            ),
            None if scope == FILE => (0, 1),
            _ => (at, count),
        };
        let least = range.clamp(1).min(planned);
        match (self.plan.cases, self.style.sizes) {
            (Cases::LargeFirst, _) if at == 0 => self.plan.alone[var],
            (Cases::LargeLast, _) if at + 1 == count => self.plan.alone[var],
            (Cases::LargeFirst | Cases::LargeLast, _) => {
                self.random.between(least, planned.min(least + 8))
            }
            (Cases::Varied, _) if self.random.percent(50) => {
                self.random.between(range.lo, planned.min(least + 5))
            }
            (Cases::Varied, _) | (_, Sizes::Random) => self.random.between(least, planned),
            (_, Sizes::NearGreatest) => {
                (planned - self.random.between(0, (planned / 8).clamp(1, 20))).max(least)
            }
            _ => planned,
        }
    }

    fn positions(&mut self) -> Positions {
        use Positions::{Ends, Random, Short, Wide};
        self.style.positions.unwrap_or_else(|| {
            self.choices
                .pick(&[Random, Random, Random, Random, Wide, Wide, Ends, Short])
        })
    }

    /// The value at `offset` in the range. The vertices of a graph are taken from one end of it to the other.
    fn position(&self, var: VarId, offset: i128, range: Interval) -> i128 {
        let bound = self.spec.roles.bounded_by[var].map(Expr::Var);
        let vertex = self
            .vertices
            .as_ref()
            .filter(|(count, order)| {
                Some(*count) == bound.as_ref() && range.width() + 1 == order.len() as i128
            })
            .and_then(|(_, order)| order.get(offset as usize));
        vertex.copied().unwrap_or(range.lo + offset)
    }

    fn draw_pairs(&mut self, pair: Pair, count: usize, domains: &Domains) {
        let mut range = domains.vars[pair.vars[0]].hull(domains.vars[pair.vars[1]]);
        if self.spec.roles.bounded_by[pair.vars[0]].is_none() {
            range = self.near_zero(pair.vars[0], range, 2);
        }
        let (positions, mirrored) = (
            self.positions(),
            self.style
                .mirrored
                .unwrap_or_else(|| self.choices.percent(50)),
        );
        for at in 0..count {
            let offsets = positions.pair(at, count, range.width(), &mut self.random);
            let [a, b] = offsets.map(|offset| self.position(pair.vars[0], offset, range));
            let values = match pair.gap {
                Some(gap) => {
                    let low = a.min(b).min(range.hi - gap);
                    [low, a.max(b).max(low + gap)]
                }
                None if mirrored => [b, a],
                None => [a, b],
            };
            for (var, value) in pair.vars.into_iter().zip(values) {
                self.input.values[var].push(domains.vars[var].clamp(value));
            }
        }
    }

    pub(super) fn tree(&mut self) -> Tree {
        use Tree::{Binary, Broom, Caterpillar, Deep, Fork, Path, Shallow, Star};
        match self.style.graph {
            Some(GraphShape::Tree(tree)) => tree,
            Some(GraphShape::Random) => Shallow,
            _ => self.choices.pick(&[
                Shallow,
                Shallow,
                Shallow,
                Deep,
                Deep,
                Path,
                Caterpillar,
                Broom,
                Binary,
                Star,
                Fork,
            ]),
        }
    }

    fn parents(&mut self, count: usize, range: Interval) -> Vec<i128> {
        let tree = self.tree();
        (1..=count)
            .map(|vertex| {
                range.clamp(range.lo + tree.parent(vertex, count + 1, &mut self.random) as i128)
            })
            .collect()
    }

    /// The part of `range` that the style's spread allows, with room for `count` different values.
    pub(super) fn near_zero(&self, var: VarId, range: Interval, count: usize) -> Interval {
        let unit = 10_i128.pow(self.model.decimals(var));
        self.style.spread.map_or(range, |spread| {
            let reach = spread.saturating_mul(unit).max(count as i128 - 1);
            range.meet(Interval::point(range.clamp(0)).apply(Op::Add, Interval::new(-reach, reach)))
        })
    }

    /// Lowers the top of the range so that values drawn from it are about as great as a limit on their sum allows.
    pub(super) fn fair_share(
        &self,
        var: VarId,
        range: Interval,
        pattern: Pattern,
        domains: &Domains,
    ) -> Interval {
        let mut sums = self
            .model
            .totals
            .iter()
            .enumerate()
            .filter(|(_, total)| total.fold == Fold::Sum && total.term == Expr::Var(var));
        let Some((id, total)) = sums.next().filter(|_| {
            range.lo >= 0 && !matches!(pattern, Pattern::Sparse | Pattern::OneDifferent)
        }) else {
            return range;
        };
        let rows = self
            .solver(FILE)
            .rows_within(self.model.home(id), total.inner, domains)
            .hi
            .max(1);
        let share = domains.totals[id].hi / rows;
        let is_top = matches!(
            pattern,
            Pattern::Greatest | Pattern::NearGreatest | Pattern::Equal
        );
        Interval::new(
            range.lo,
            range.clamp(if is_top {
                share
            } else {
                share.saturating_mul(2) - range.lo
            }),
        )
    }

    /// Puts drawn columns in order and makes them distinct, where the spec asks for it.
    fn arrange(&mut self, scope: ScopeId, rows: Range<usize>, domains: &Domains) {
        let model = self.model;
        for &var in model.scopes[scope]
            .vars
            .iter()
            .filter(|&&var| model.grid(var).is_none())
        {
            let is_distinct = self.is_distinct(var);
            let values = &mut self.input.values[var][rows.clone()];
            if is_distinct {
                let is_ordered = values.is_sorted();
                make_distinct(
                    values,
                    domains.vars[var],
                    (!is_ordered).then_some(&mut self.random),
                );
            }
            if let Some(order) = self.spec.roles.order(var) {
                values.sort_unstable();
                if order.descending {
                    values.reverse();
                }
            }
        }
        // A row of several values is one number in a mixed base.
        for rule in model
            .distinct
            .iter()
            .filter(|rule| rule.over == scope && rule.vars.len() > 1)
        {
            let ranges: Vec<_> = rule
                .vars
                .iter()
                .map(|&var| (var, domains.vars[var].lo, domains.vars[var].width() + 1))
                .collect();
            let room = ranges
                .iter()
                .try_fold(1_i128, |room, &(_, _, base)| room.checked_mul(base));
            let Some(room) =
                room.filter(|&room| room < 1 << 120 && model.vars[rule.vars[0]].scope == scope)
            else {
                continue;
            };
            let values = &mut self.input.values;
            let code = |row: usize| {
                ranges.iter().fold(0, |code, &(var, lo, base)| {
                    code * base + (values[var][row] - lo).clamp(0, base - 1)
                })
            };
            let mut codes: Vec<_> = rows.clone().map(code).collect();
            make_distinct(&mut codes, Interval::new(0, room - 1), None);
            for (row, mut code) in rows.clone().zip(codes) {
                for &(var, lo, base) in ranges.iter().rev() {
                    (values[var][row], code) = (lo + code.rem_euclid(base), code / base);
                }
            }
        }
    }

    /// A value for a variable that occurs once in the file or the case.
    pub(super) fn single_value(&mut self, var: VarId, range: Interval) -> i128 {
        use Pattern::{Digits, EdgeValues, Greatest, Magnitudes, Random, Repeated};
        let (model, roles) = (self.model, &self.spec.roles);
        if let Some(choices) = &roles.choices[var] {
            return range.clamp(self.random.pick(choices));
        }
        let own = &model.scopes[model.vars[var].scope].vars;
        if roles.bounded_by[var].is_some()
            && matches!(
                self.style.placement,
                Some(Placement::FarApart | Placement::Corners)
            )
        {
            let positions: Vec<_> = own
                .iter()
                .filter(|&&other| roles.bounded_by[other].is_some())
                .collect();
            return if positions[..positions.len() / 2].contains(&&var) {
                range.lo
            } else {
                range.hi
            };
        }
        let pattern = match self.style.numbers.filter(|pattern| pattern.is_pointwise()) {
            Some(pattern) => pattern,
            None if model.scopes.len() == 1 => self.choices.pick(&[
                Random, Random, EdgeValues, EdgeValues, Magnitudes, Magnitudes, Repeated, Digits,
            ]),
            None => self.choices.pick(&[
                Random, Random, Random, Greatest, Greatest, Magnitudes, EdgeValues,
            ]),
        };
        let range = if roles.bounded_by[var].is_some() {
            range
        } else {
            self.near_zero(var, range, 1)
        };
        let at = self.cursor();
        let is_alike = |other: &&VarId| model.vars[**other].kind == model.vars[var].kind;
        let earlier: Vec<_> = own
            .iter()
            .take_while(|&&other| other != var)
            .filter(is_alike)
            .map(|&other| at.var(other))
            .filter(|&value| value != ABSENT)
            .collect();
        if pattern == Repeated && !earlier.is_empty() && self.random.percent(75) {
            let [a, b] = [(); 2].map(|()| self.random.pick(&earlier));
            return range.clamp(self.random.pick(&[
                a,
                a,
                a,
                a,
                a + 1,
                a - 1,
                -a,
                a + b,
                (a - b).abs(),
                a.saturating_mul(b),
            ]));
        }
        let mut values = pattern.draw(1, range, &mut self.random);
        self.round_some(var, &mut values, range);
        values[0]
    }
}
