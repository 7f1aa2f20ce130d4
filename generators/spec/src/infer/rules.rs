//! The constraints, other than constant bounds, that the known inputs of a problem all meet.

use std::collections::BTreeSet;

use super::Examples;
use super::claim::{Claim, GraphKind, Rule};
use super::quoting::quoted_alphabet;
use crate::expr::Expr;
use crate::input::ABSENT;
use crate::model::{Kind, Model, VarId};
use crate::write::number;

/// Relations are looked for among at most this many of the values.
const MOST_RELATED: usize = 24;
/// An order that holds this many times, and never the other way, is unlikely to be chance.
const TELLING_RISES: usize = 7;

/// Every rule of the known forms that holds for all of `examples`.
pub(super) fn find(examples: &Examples) -> Vec<Rule> {
    let mut finder = Finder {
        examples,
        model: examples.model(),
        rules: Vec::new(),
    };
    let model = finder.model;
    let vars = || 0..model.vars.len();
    let integers: Vec<_> = vars()
        .filter(|&var| model.vars[var].kind == Kind::Integer)
        .take(MOST_RELATED)
        .collect();
    for &var in &integers {
        finder.orders(var, &integers);
    }
    for pair in integers.windows(2) {
        finder.graph([pair[0], pair[1]]);
    }
    for &[left, right, rank] in integers.array_windows() {
        finder.rank_in_range(left, right, rank);
    }
    for var in vars().filter(|&var| !model.is_count(var)) {
        match (&model.vars[var].kind, model.grid(var)) {
            (Kind::Length | Kind::Choice { .. }, _) => {}
            (_, Some(scopes)) => finder.grid(var, scopes.map(|scope| &model.scopes[scope].count)),
            (Kind::Integer, None) => finder.list(var),
            _ => {}
        }
        finder.markers(var);
    }
    finder.rules
}

struct Finder<'f> {
    examples: &'f Examples,
    model: &'f Model,
    rules: Vec<Rule>,
}

impl<'f> Finder<'f> {
    /// Keeps `claim` if it makes sense for the layout and all examples meet it.
    fn consider(&mut self, claim: Claim, is_likely: bool) -> bool {
        self.consider_with(claim, "", is_likely)
    }

    /// Like [`Self::consider`], for a claim whose meaning depends on the constraints in `context`.
    fn consider_with(&mut self, claim: Claim, context: &str, is_likely: bool) -> bool {
        let source = format!("{context}\n{}", claim.text(self.model));
        let Ok(model) = self.examples.model_with(&source) else {
            return false;
        };
        let rule = Rule {
            claim,
            is_likely,
            source,
            model,
        };
        let holds = self.examples.inputs.iter().all(|input| rule.holds(input));
        self.rules.extend(holds.then_some(rule));
        holds
    }

    /// The values of `var` in each of its lists, grids or tables.
    fn series(&self, var: VarId) -> impl Iterator<Item = &'f [i128]> + use<'f> {
        let model = self.model;
        let (around, scope) = (
            model.scopes[model.outermost(var)].parent,
            model.vars[var].scope,
        );
        self.examples.inputs.iter().flat_map(move |input| {
            (0..input.row_count(around))
                .map(move |row| &input.values[var][input.rows_below(model, around, row, scope)])
        })
    }

    /// For each value of `outer`: it, and the greatest value of `var` that goes with it.
    fn greatest_beside(
        &self,
        var: VarId,
        outer: VarId,
    ) -> impl Iterator<Item = (i128, i128)> + use<'f> {
        let model = self.model;
        self.examples.inputs.iter().flat_map(move |input| {
            input.values[outer]
                .iter()
                .enumerate()
                .filter_map(move |(row, &bound)| {
                    let rows = input.rows_below(
                        model,
                        model.vars[outer].scope,
                        row,
                        model.vars[var].scope,
                    );
                    let greatest = *input.values[var][rows].iter().max()?;
                    (bound != ABSENT && greatest != ABSENT).then_some((bound, greatest))
                })
        })
    }

    fn orders(&mut self, var: VarId, integers: &[VarId]) {
        let (model, own) = (self.model, &self.model.vars[var]);
        let least = self.examples.range(var).map_or(0, |(least, _)| least);
        // The size that bounds it most tightly, as the sum of its values.
        let mut tightest: Option<(f64, VarId)> = None;
        for &other in integers.iter().filter(|&&other| other != var) {
            let bound = &model.vars[other];
            let is_beside = bound.scope == own.scope;
            let in_other_lines = bound.branch.is_some() && bound.branch != own.branch;
            if !model.is_within(own.scope, bound.scope)
                || bound.collection.is_some()
                || in_other_lines
            {
                continue;
            }
            let rises = self
                .greatest_beside(var, other)
                .filter(|(bound, value)| value < bound)
                .count();
            let is_range = is_beside
                && other == var + 1
                && rises >= TELLING_RISES
                && !model.is_count(var)
                && !model.is_count(other);
            let order = |strict| Claim::Order {
                lesser: var,
                greater: other,
                strict,
            };
            if !self.consider(order(false), is_range) {
                continue;
            }
            self.consider(order(true), is_range);
            if is_beside && other > var {
                continue;
            }
            let sums = self
                .greatest_beside(var, other)
                .fold((0.0, 0.0), |sums, (bound, value)| {
                    (sums.0 + bound as f64, sums.1 + value as f64 + 1.0)
                });
            let is_size = model.is_count(other) || !is_beside;
            let is_position = least >= 0
                && !model.is_count(var)
                && model.grid(var).is_none()
                && sums.1 >= 0.2 * sums.0;
            if is_size && is_position && tightest.is_none_or(|(sum, _)| sums.0 < sum) {
                tightest = Some((sums.0, other));
            }
        }
        // Positions count from 0 if they, or their neighbours on the line, are ever 0.
        let beside = integers
            .iter()
            .filter(|&&other| model.vars[other].source.line == own.source.line);
        let from_zero = beside
            .filter_map(|&other| self.examples.range(other))
            .any(|(least, _)| least == 0);
        for rule in &mut self.rules {
            if let Claim::Order {
                lesser,
                greater,
                strict,
            } = rule.claim
                && lesser == var
                && tightest.is_some_and(|(_, size)| size == greater)
            {
                rule.is_likely = !strict || from_zero;
            }
        }
    }

    fn graph(&mut self, ends: [VarId; 2]) {
        let model = self.model;
        let [u, v] = ends.map(|end| &model.vars[end]);
        let has_count = ends.iter().any(|&end| model.is_count(end));
        if has_count || u.scope != v.scope || u.source.line != v.source.line {
            return;
        }
        let has_order = |rules: &[Rule], claim: Claim| {
            rules
                .iter()
                .find(|rule| rule.claim == claim)
                .map(|rule| rule.is_likely)
        };
        let order = |lesser, greater| Claim::Order {
            lesser,
            greater,
            strict: false,
        };
        let bounds_both = |&size: &VarId| {
            model.vars[size].scope != u.scope
                && ends
                    .iter()
                    .all(|&end| has_order(&self.rules, order(end, size)).is_some())
        };
        let sizes: Vec<_> = (0..ends[0]).filter(bounds_both).collect();
        let is_likely_size = |size: VarId| {
            ends.iter()
                .any(|&end| has_order(&self.rules, order(end, size)) == Some(true))
        };
        let vertices = sizes
            .iter()
            .copied()
            .find(|&size| is_likely_size(size))
            .or(sizes.first().copied());
        let is_likely = vertices.is_some_and(is_likely_size);
        let is_range = has_order(&self.rules, order(ends[0], ends[1])) == Some(true);
        let pairs = self
            .examples
            .inputs
            .iter()
            .map(|input| input.values[ends[0]].len())
            .sum::<usize>();
        self.consider(Claim::Unequal(ends), is_likely && pairs >= TELLING_RISES);
        let Some(vertices) = vertices else {
            return;
        };
        let from_zero = ends.iter().any(|&end| {
            self.examples
                .range(end)
                .is_some_and(|(least, _)| least == 0)
        });
        let base = if from_zero {
            format!("0 <= {}, {}", u.name, v.name)
        } else {
            String::new()
        };
        let claim = |kind| Claim::Graph {
            kind,
            vertices,
            ends,
        };
        if !self.consider_with(claim(GraphKind::Multigraph), &base, is_likely && !is_range) {
            return;
        }
        let is_tree = model.scopes[u.scope].count.vars() == [vertices];
        let graphs = self.series(ends[0]).count();
        let multigraph = format!("{base}\n{}", claim(GraphKind::Multigraph).text(model));
        let is_connected = self.consider_with(
            claim(GraphKind::Connected),
            &multigraph,
            is_likely && (is_tree || !is_range && graphs >= 3),
        );
        for kind in [GraphKind::Digraph, GraphKind::Graph] {
            self.consider_with(claim(kind), &base, is_likely && (!is_range || is_connected));
        }
        self.consider_with(claim(GraphKind::Dag), &base, false);
    }

    /// A value that follows a range may count within it.
    fn rank_in_range(&mut self, left: VarId, right: VarId, rank: VarId) {
        let is_range = self.rules.iter().any(|rule| {
            rule.claim
                == Claim::Order {
                    lesser: left,
                    greater: right,
                    strict: false,
                }
        });
        let [left, right, rank] = [left, right, rank].map(|var| &self.model.vars[var]);
        if is_range && left.source.line == rank.source.line {
            for (relation, extra) in [("<", ""), ("<=", " + 1")] {
                self.consider(
                    Claim::Other(format!(
                        "{} {relation} {} - {}{extra}",
                        rank.name, right.name, left.name
                    )),
                    false,
                );
            }
        }
    }

    fn list(&mut self, var: VarId) {
        let name = &self.model.vars[var].name;
        if self.series(var).all(|list| list.len() <= 1) {
            return;
        }
        let rises = self
            .series(var)
            .flat_map(|list| list.windows(2))
            .filter(|pair| pair[0] < pair[1])
            .count();
        // The order of a graph's edges comes from its generator, and is seldom a rule.
        let is_end = self.rules.iter().any(|rule| {
            rule.is_likely && matches!(rule.claim, Claim::Graph { ends, .. } if ends.contains(&var))
        });
        self.consider(
            Claim::Other(format!("sorted({name})")),
            !is_end && rises >= TELLING_RISES,
        );
        let expected_repeats = |list: &[i128]| {
            let spread = list
                .iter()
                .max()
                .zip(list.iter().min())
                .map_or(0, |(most, least)| most.abs_diff(*least));
            (list.len() * list.len().saturating_sub(1)) as f64 / 2.0 / (spread as f64 + 1.0)
        };
        self.consider(
            Claim::Distinct(var),
            !is_end && self.series(var).map(expected_repeats).sum::<f64>() >= 4.0,
        );
        // The parents of a rooted tree come before their children.
        let elements = self.series(var).map(<[i128]>::len).sum::<usize>();
        for bound in ["i", "i + 1"] {
            let is_varied = self
                .examples
                .range(var)
                .is_some_and(|(least, most)| least >= 0 && most > least + 2);
            self.consider(
                Claim::Other(format!("{name}[i] <= {bound}")),
                !is_end && is_varied && elements >= 2 * TELLING_RISES,
            );
        }
    }

    fn grid(&mut self, var: VarId, [rows, columns]: [&Expr; 2]) {
        let own = &self.model.vars[var];
        let name = &own.name;
        let (Some(first), Some((least, most))) = (
            self.series(var).find(|cells| !cells.is_empty()),
            self.examples.range(var),
        ) else {
            return;
        };
        let (grids, cells) = (
            self.series(var).count(),
            self.series(var).map(<[i128]>::len).sum::<usize>(),
        );
        let is_varied = least < most;
        let value = |value: i128| match own.kind {
            Kind::Character { .. } => quoted_alphabet(&[value as u8]),
            _ => number(value, &own.kind),
        };
        let corner = value(first[0]);
        let is_symmetric = rows == columns
            && self.consider(
                Claim::Other(format!("symmetric({name})")),
                is_varied && cells >= 16,
            );
        if rows == columns {
            self.consider(
                Claim::Other(format!("{name}[i][i] == {corner}")),
                is_varied && (is_symmetric || cells >= 48),
            );
        }
        if self.consider(
            Claim::Other(format!("border({name}, 1) == {corner}")),
            is_varied && cells >= 48,
        ) {
            return;
        }
        self.consider(
            Claim::Other(format!("{name}[0][0] == {corner}")),
            is_varied && grids >= 8,
        );
        self.consider(
            Claim::Other(format!("{name}[0][1] == {corner}")),
            is_varied && grids >= 12,
        );
        if let (Expr::Var(rows), Expr::Var(columns)) = (rows, columns) {
            let [rows, columns] = [rows, columns].map(|&size| &self.model.vars[size].name);
            let last = value(first[first.len() - 1]);
            self.consider(
                Claim::Other(format!("{name}[{rows} - 1][{columns} - 1] == {last}")),
                is_varied && grids >= 8,
            );
        }
    }

    /// The characters that every map has, such as its start.
    fn markers(&mut self, var: VarId) {
        let own = &self.model.vars[var];
        let Kind::Character { alphabet } = &own.kind else {
            return;
        };
        let is_map =
            alphabet.len() <= 12 && alphabet.iter().any(|byte| !byte.is_ascii_alphabetic());
        if !is_map || self.series(var).all(|cells| cells.len() < 6) {
            return;
        }
        for &character in &alphabet[1..] {
            let count = |cells: &[i128]| {
                cells
                    .iter()
                    .filter(|&&cell| cell == character.into())
                    .count()
            };
            let counts: BTreeSet<_> = self.series(var).map(count).collect();
            let (is_unique, total) = (
                counts.last() == Some(&1),
                format!("count({}, {})", own.name, quoted_alphabet(&[character])),
            );
            if is_unique {
                self.consider(Claim::Other(format!("{total} <= 1")), counts.len() == 1);
            }
            if is_unique || character.is_ascii_uppercase() {
                self.consider(
                    Claim::Other(format!("{total} >= 1")),
                    counts.first() == Some(&1),
                );
            }
        }
    }
}
