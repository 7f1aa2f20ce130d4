//! Makes new legal inputs from old ones.

use std::ops::Range;

use crate::Spec;
use crate::input::{ABSENT, Input};
use crate::interval::Interval;
use crate::model::{FILE, Kind, VarId};
use crate::random::Random;
use crate::shapes::numbers::edge_value;

/// How many changes are tried before giving up. Each costs a pass over the input.
const TRIES: usize = 24;

impl Spec {
    /// A legal input with the same sizes that differs a little, if one is found.
    pub fn mutate(&self, input: &Input, seed: u64) -> Option<Input> {
        let random = &mut Random::new("mutate", seed);
        let is_free = |&var: &VarId| {
            let counts = self
                .model
                .scopes
                .iter()
                .any(|scope| scope.count.vars().contains(&var));
            !counts
                && !matches!(self.model.vars[var].kind, Kind::Choice { .. })
                && !input.values[var].is_empty()
        };
        // A list is chosen more often than a single value, but not in proportion to its length.
        let weight = |var: VarId| 1 + input.values[var].len().ilog2() as usize;
        let vars: Vec<_> = (0..self.model.vars.len())
            .filter(is_free)
            .flat_map(|var| vec![var; weight(var)])
            .collect();
        (0..if vars.is_empty() { 0 } else { TRIES }).find_map(|_| {
            let mut changed = input.clone();
            for _ in 0..=random.magnitude(3) {
                self.change(&mut changed, random.pick(&vars), random);
            }
            (changed != *input && self.holds(&changed)).then_some(changed)
        })
    }

    fn change(&self, input: &mut Input, var: VarId, random: &mut Random) {
        let (model, row) = (&self.model, random.below(input.values[var].len()));
        let (own, around) = (
            model.vars[var].scope,
            model.scopes[model.outermost(var)].parent,
        );
        let around_row = model
            .upwards(own)
            .take_while(|&scope| scope != around)
            .fold(row, |row, scope| input.parent_row(scope, row));
        let all = input.rows_below(model, around, around_row, own);
        let line = input.rows(own, input.parent_row(own, row));
        let width = if model.grid(var).is_some() {
            line.len()
        } else {
            1
        };
        let values = &mut input.values[var];
        let anywhere = all.start + random.below(all.len());
        let value = self.other_value(var, &values[all.clone()], values[row], random);
        let stretch = |random: &mut Random, within: &Range<usize>| {
            row..(row + 2 + random.magnitude(within.len() as i128) as usize).min(within.end)
        };
        let before = values[all.clone()].to_vec();
        match random.below(if all.len() > 1 { 10 } else { 1 }) {
            0..=3 => values[row] = value,
            4 => values.swap(row, anywhere),
            5 => {
                // The rarest value moves, as the start on a board does.
                let count = |value: &i128| before.iter().filter(|&other| other == value).count();
                let rare = self.roles.choices[var]
                    .iter()
                    .flatten()
                    .filter(|value| count(value) > 0)
                    .min_by_key(|value| count(value) + random.below(2));
                let from = rare
                    .and_then(|rare| before.iter().position(|value| value == rare))
                    .map_or(row, |at| all.start + at);
                let near = (from + random.below(3) * width + random.below(3))
                    .saturating_sub(width + 1)
                    .clamp(all.start, all.end - 1);
                values.swap(from, random.pick(&[near, anywhere]));
            }
            6 => values[stretch(random, &line)].fill(value),
            7 if width > 1 => (row..all.end)
                .step_by(width)
                .take(2 + random.below(all.len() / width))
                .for_each(|at| values[at] = value),
            7 => values[stretch(random, &line)].sort_unstable(),
            8 => values[stretch(random, &line)].reverse(),
            _ => values[row] = values[anywhere],
        }
        for (value, old) in values[all]
            .iter_mut()
            .zip(before)
            .filter(|(value, old)| **value == ABSENT || *old == ABSENT)
        {
            *value = old;
        }
    }

    fn other_value(&self, var: VarId, list: &[i128], old: i128, random: &mut Random) -> i128 {
        let range = self.finite.vars[var];
        if let Some(choices) = &self.roles.choices[var] {
            let [listed, seen] = [choices, list].map(|values| random.pick(values));
            return random.pick(&[listed, seen]);
        }
        let seen = list
            .iter()
            .filter(|&&value| value != ABSENT)
            .map(|&value| Interval::point(value))
            .reduce(Interval::hull)
            .unwrap_or(range);
        let step = 1 + random.magnitude(seen.abs().hi.min(range.width()));
        range.clamp(match random.below(6) {
            0 => old.saturating_add(random.pick(&[-1, 1])),
            1 | 2 => old.saturating_add(random.pick(&[-step, step])),
            3 => random.within(seen),
            4 => random.within(range),
            _ => edge_value(range, random),
        })
    }

    /// One file with all the cases of `inputs`. `None` if a file holds one case, or may not hold so much.
    pub fn join(&self, inputs: &[&Input]) -> Option<Input> {
        let (cases, count) = self.roles.cases?;
        let mut joined = Input::empty(&self.model);
        for input in inputs {
            for scope in (0..self.model.scopes.len()).filter(|&scope| scope != FILE) {
                let offset = joined.row_count(scope);
                joined.ends[scope].extend(input.ends[scope].iter().map(|end| end + offset));
            }
            for (all, own) in joined.values.iter_mut().zip(&input.values) {
                all.extend(own);
            }
        }
        let total = joined.row_count(cases);
        (joined.ends[cases], joined.values[count]) = (vec![total], vec![total as i128]);
        (self.finite.vars[count].contains(total as i128) && self.holds(&joined)).then_some(joined)
    }
}
