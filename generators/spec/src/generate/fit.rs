//! Goes through the rows of a scope, and makes the drawn values meet the constraints.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Builder;
use crate::domains::Domains;
use crate::expr::{Expr, Op, Values};
use crate::input::ABSENT;
use crate::interval::Interval;
use crate::model::{Constraint, Distinct, FILE, Kind, ScopeId, TotalId, VarId};
use crate::shapes::sequence::Pattern;

/// How often a row is drawn anew before the attempt is given up.
const REDRAWS: usize = 40;
/// How many ranges the search for one value may try.
const SEARCH_STEPS: usize = 600;

/// The rows of one scope in one row of its parent.
struct Table<'a> {
    scope: ScopeId,
    rows: Range<usize>,
    /// The ranges that hold for all of the rows.
    domains: &'a Domains,
    /// The constraints that some row could break.
    constraints: Vec<&'a Constraint>,
    /// The totals that run over these rows, with what the rows beyond them may contribute.
    totals: Vec<(TotalId, Interval)>,
    /// For each variable whose values must differ, the row that holds each.
    holders: Vec<(VarId, HashMap<i128, usize>)>,
    /// For each rule about pairs or strings, those that earlier rows hold.
    keys: Vec<(&'a Distinct, HashSet<Vec<i128>>)>,
}

impl<'a> Builder<'a> {
    pub(super) fn fill_rows(
        &mut self,
        scope: ScopeId,
        rows: Range<usize>,
        domains: &Domains,
    ) -> Option<()> {
        let own = &self.model.scopes[scope];
        self.draw(scope, rows.clone(), domains)?;
        let mut table = self.table(scope, rows.clone(), domains);
        let has_branches = own
            .vars
            .iter()
            .any(|&var| self.model.vars[var].branch.is_some());
        let is_plain = scope != FILE
            && own.children.is_empty()
            && table.totals.is_empty()
            && table.constraints.iter().all(|c| c.expr.totals().is_empty());
        if !is_plain || has_branches || !table.constraints.is_empty() {
            self.index_distinct(&mut table);
            for row in rows.clone() {
                self.rows[scope] = row;
                own.vars.iter().for_each(|&var| self.settled[var] = row);
                let at = self.cursor();
                let is_fine = is_plain
                    && table
                        .constraints
                        .iter()
                        .all(|c| !at.is_in(c.branch) || at.holds(&c.expr));
                if !is_fine || !self.is_new(&mut table) {
                    (0..REDRAWS).find_map(|redraw| self.fit_row(&mut table, redraw > 0))??;
                }
                self.finish_row(&table);
            }
        }
        own.vars
            .iter()
            .for_each(|&var| self.settled[var] = rows.end);
        for (id, beyond) in table.totals {
            self.later[id] = beyond;
        }
        Some(())
    }

    fn table<'t>(&mut self, scope: ScopeId, rows: Range<usize>, domains: &'t Domains) -> Table<'t>
    where
        'a: 't,
    {
        let (model, rules) = (self.model, &self.spec.rules[scope]);
        let parent = model.scopes[scope].parent;
        let mut totals = Vec::new();
        for &id in rules.totals.iter().filter(|&&id| model.home(id) < scope) {
            if model.totals[id].over == scope {
                self.later[id] = self.solver(parent).fold(id).0;
                self.done[id] = self.later[id].lo;
            }
            totals.push((id, self.later[id]));
        }
        let solver = self.solver(parent);
        let constraints = rules.constraints.iter().map(|&at| &model.constraints[at]);
        // A grid was drawn before the ranges of this row were known.
        let has_grid = model.scopes[scope]
            .vars
            .iter()
            .any(|&var| model.grid(var).is_some());
        let constraints = constraints.filter(|c| {
            c.scope == scope && (has_grid || solver.range(&c.expr, domains) != Interval::TRUE)
        });
        Table {
            scope,
            rows,
            domains,
            constraints: constraints.collect(),
            totals,
            holders: Vec::new(),
            keys: Vec::new(),
        }
    }

    fn index_distinct<'t>(&self, table: &mut Table<'t>)
    where
        'a: 't,
    {
        for rule in self
            .model
            .distinct
            .iter()
            .filter(|rule| rule.over == table.scope)
        {
            match rule.vars[..] {
                _ if self.model.grid(rule.vars[0]).is_some() => {}
                [var] if !rule.strings => {
                    let holders = table
                        .rows
                        .clone()
                        .map(|row| (self.input.values[var][row], row));
                    table.holders.push((var, holders.collect()));
                }
                _ => table.keys.push((rule, HashSet::new())),
            }
        }
    }

    /// Records the pairs and strings of the current row. False if an earlier row has one of them.
    fn is_new(&self, table: &mut Table) -> bool {
        let row = self.rows[table.scope];
        table.keys.iter_mut().all(|(rule, seen)| {
            let own = &self.model.vars[rule.vars[0]];
            let rows = self
                .input
                .rows_below(self.model, table.scope, row, own.scope);
            !self.cursor().is_in(own.branch)
                || seen.insert(
                    rule.vars
                        .iter()
                        .flat_map(|&var| &self.input.values[var][rows.clone()])
                        .copied()
                        .collect(),
                )
        })
    }

    /// `None` if the row is worth drawing again, and `Some(None)` if the whole attempt has failed.
    fn fit_row(&mut self, table: &mut Table, redraw: bool) -> Option<Option<()>> {
        let (model, scope, row) = (self.model, table.scope, self.rows[table.scope]);
        for &(id, beyond) in &table.totals {
            let solver = self.solver(model.scopes[scope].parent);
            let each = solver.rows_within(scope, model.totals[id].inner, table.domains);
            let rows = each.apply(Op::Mul, Interval::point((table.rows.end - 1 - row) as i128));
            let op = solver.fold(id).1;
            self.later[id] = beyond.apply(op, solver.contribution(id, rows, table.domains));
            self.others[id] = self.later[id].apply(op, Interval::point(self.done[id]));
        }
        let mut domains = table.domains.clone();
        if !self.solver(scope).propagate(&mut domains) {
            return Some(None);
        }
        for &var in &model.scopes[scope].vars {
            if self.cursor().is_in(model.vars[var].branch) {
                let preferred = self.preferred_value(table, var, domains.vars[var], redraw);
                let value = self.nearest(table, var, preferred, &mut domains)?;
                self.assign(table, var, value);
            }
        }
        model.scopes[scope]
            .vars
            .iter()
            .for_each(|&var| self.settled[var] = row + 1);
        let (style, done) = (self.style, self.done.clone());
        if redraw && !table.keys.is_empty() {
            self.style.text = Some(Pattern::Random);
        }
        let filled = self.fill_children(scope, &mut domains);
        self.style = style;
        if filled.is_none() || self.is_new(table) {
            return Some(filled);
        }
        for &child in &model.scopes[scope].children {
            self.input
                .remove_rows(model, child, self.input.rows(child, row));
            self.input.ends[child].pop();
        }
        self.done = done;
        None
    }

    /// The value that `var` should have in the current row, now that it must lie in `range`.
    fn preferred_value(
        &mut self,
        table: &Table,
        var: VarId,
        range: Interval,
        redraw: bool,
    ) -> i128 {
        let drawn = self.input.values[var][self.rows[table.scope]];
        let is_size = self.spec.roles.sizes.contains(&var);
        let usual = table.domains.vars[var];
        match drawn {
            ABSENT if !redraw => self.single_value(var, range),
            _ if redraw && is_size => self
                .random
                .between(range.lo, range.clamp(drawn.saturating_add(4)))
                .max(range.clamp(drawn.saturating_sub(4))),
            _ if redraw => self.random.within(range),
            _ if is_size || range.contains(drawn) || drawn >= usual.hi || drawn <= usual.lo => {
                range.clamp(drawn)
            }
            _ if self.spec.roles.order(var).is_some() => range.clamp(drawn),
            // Clamping would pile the values up at one end.
            _ => range.lo + (drawn - usual.lo) % range.width().saturating_add(1),
        }
    }

    /// The legal value that is about nearest to `preferred`. It narrows `domains` to that choice.
    fn nearest(
        &self,
        table: &Table,
        var: VarId,
        preferred: i128,
        domains: &mut Domains,
    ) -> Option<i128> {
        let (solver, row) = (self.solver(table.scope), self.rows[table.scope]);
        let narrowed = |range: Interval| {
            let mut trial = domains.clone();
            trial.vars[var] = range;
            solver.propagate(&mut trial).then_some(trial)
        };
        let is_available = |value: i128| {
            let is_taken = |(own, holders): &(VarId, HashMap<_, _>)| {
                *own == var && holders.get(&value).is_some_and(|&at: &usize| at < row)
            };
            let is_letter = match &self.model.vars[var].kind {
                Kind::Character { alphabet } => alphabet.contains(&(value as u8)),
                _ => true,
            };
            is_letter && !table.holders.iter().any(is_taken)
        };
        let range = domains.vars[var];
        let mut ranges = vec![
            Interval::new(preferred.saturating_add(5), range.hi),
            Interval::new(range.lo, preferred.saturating_sub(5)),
        ];
        ranges.extend(
            [4, -4, 3, -3, 2, -2, 1, -1, 0]
                .map(|step| Interval::point(preferred.saturating_add(step)).meet(range)),
        );
        for _ in 0..SEARCH_STEPS {
            let part = ranges.pop()?;
            if part.is_empty() || part.as_point().is_some_and(|value| !is_available(value)) {
                continue;
            }
            let Some(trial) = narrowed(part) else {
                continue;
            };
            let Interval { lo, hi } = trial.vars[var];
            if part.lo == part.hi {
                *domains = trial;
                return Some(lo);
            }
            let middle = lo + trial.vars[var].width() / 2;
            let halves = [Interval::new(lo, middle), Interval::new(middle + 1, hi)];
            ranges.extend(if preferred < lo {
                [halves[1], halves[0]]
            } else {
                halves
            });
        }
        None
    }

    /// Sets the value in the current row. A later row that must differ from it gets the old value.
    fn assign(&mut self, table: &mut Table, var: VarId, value: i128) {
        let row = self.rows[table.scope];
        let old = std::mem::replace(&mut self.input.values[var][row], value);
        for (_, holders) in table
            .holders
            .iter_mut()
            .filter(|(own, _)| *own == var && old != value)
        {
            holders.remove(&old);
            if let Some(other) = holders.insert(value, row) {
                self.input.values[var][other] = old;
                holders.insert(old, other);
            }
        }
    }

    fn finish_row(&mut self, table: &Table) {
        let model = self.model;
        for &var in &model.scopes[table.scope].vars {
            if !self.cursor().is_in(model.vars[var].branch) {
                self.input.values[var][self.rows[table.scope]] = ABSENT;
            }
        }
        for &(id, _) in &table.totals {
            let (total, at) = (&model.totals[id], self.cursor());
            if total.inner == table.scope && at.is_in(total.branch) {
                self.done[id] = self
                    .solver(table.scope)
                    .fold(id)
                    .1
                    .apply(self.done[id], total.term.eval(&at));
            }
        }
    }

    /// Whether the value in this row of `var` meets the constraints that can be checked on the spot.
    pub(super) fn is_allowed(&mut self, var: VarId, row: usize) -> bool {
        let (model, scope) = (self.model, self.model.vars[var].scope);
        crate::input::seek(model, &self.input, &mut self.rows, scope, row);
        let at = self.cursor();
        let has_total = |expr: &Expr| !expr.totals().is_empty();
        let mut constraints = self.spec.rules[scope]
            .constraints
            .iter()
            .map(|&at| &model.constraints[at]);
        at.var(var) != ABSENT
            && constraints.all(|c| {
                c.scope != scope
                    || !model.totals.is_empty() && has_total(&c.expr)
                    || !at.is_in(c.branch)
                    || at.holds(&c.expr)
            })
    }
}
