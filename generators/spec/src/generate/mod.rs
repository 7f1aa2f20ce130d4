//! Builds a legal input of a given style.
//!
//! Each scope is filled in two steps. `draw` proposes whole columns of values, by shape. `fit` then
//! goes through the rows and moves each value that breaks a constraint to the nearest one that does not.

mod counts;
mod draw;
mod edges;
mod fit;
mod palette;
mod sizes;
pub(crate) mod style;

pub(crate) use palette::MOST_CELL_KINDS;
pub use sizes::MOST_ELEMENTS;
use sizes::Plan;
use style::{Sizes, Style};

use crate::domains::{Domains, Position, Rules, Solver};
use crate::expr::Expr;
use crate::input::{Cursor, Input};
use crate::interval::Interval;
use crate::model::{FILE, Model, ScopeId, VarId};
use crate::random::Random;
use crate::roles::is_met_afterwards;
use crate::shapes::sequence::Pattern;
use crate::{Family, Spec};

/// Propagation does not foresee every conflict between constraints, so an attempt may fail.
const ATTEMPTS: usize = 6;

/// Up to this size, values are often small too, so that they tie and a person can follow them.
const SMALL: usize = 64;

impl Spec {
    /// A legal input of the family, if one is found. It may break a promise about the answer.
    ///
    /// `size` limits the elements of each list, table or grid, unless nothing so small is legal. With
    /// `None` the input is as large as the family can be. A seed gives the same shape at every large size.
    pub fn generate(&self, family: &Family, size: Option<usize>, seed: u64) -> Option<Input> {
        self.generate_styled(family.style, size, Random::new(&family.name, seed).seed())
    }

    pub(crate) fn generate_styled(
        &self,
        mut style: Style,
        size: Option<usize>,
        seed: u64,
    ) -> Option<Input> {
        let random = &mut Random::new("small", seed);
        if size.is_some_and(|size| size <= SMALL) {
            let spread = random
                .percent(70)
                .then(|| random.pick(&[1, 2, 3, 5, 5, 10, 10, 20, 100, 1000]));
            let sizes = random.pick(&[Sizes::Greatest, Sizes::NearGreatest, Sizes::Random]);
            style = style.or(Style {
                spread,
                sizes,
                ..Style::default()
            });
        }
        self.build(style, size, seed)
    }

    fn build(&self, mut style: Style, mut size: Option<usize>, seed: u64) -> Option<Input> {
        if let Some(spec) = self
            .calls
            .as_ref()
            .and_then(|calls| calls.spec_of_one(seed))
        {
            return spec.build(style, size, seed);
        }
        for attempt in 0..ATTEMPTS {
            let input = Builder::run(self, style, size, seed.wrapping_add(attempt as u64));
            if let Some(input) = input.filter(|input| self.holds(input)) {
                return Some(input);
            }
            if style.sizes == Sizes::Least {
                (style.sizes, size) = (Sizes::Random, Some(1));
            }
            size = size.map(|size| {
                if size < SMALL {
                    size + 1 + attempt * size / 2
                } else {
                    size
                }
            });
            if attempt >= 1 {
                (style.spread, style.numbers, style.text) =
                    (None, Some(Pattern::Random), Some(Pattern::Random));
                style.terrain = None;
            }
            if attempt >= 3 && style.sizes != Sizes::Random {
                style.sizes = Sizes::NearGreatest;
            }
        }
        None
    }

    /// How many elements the largest list, table or grid has in the largest input of this style.
    pub(crate) fn greatest_size(&self, style: Style) -> usize {
        Plan::new(self, &style, None, &mut Random::new("sizes", 0)).elements
    }

    /// The sizes, without the number of cases.
    pub(crate) fn case_sizes(&self) -> Vec<VarId> {
        let is_count = |var: &VarId| self.roles.cases.is_some_and(|(_, count)| count == *var);
        self.roles
            .sizes
            .iter()
            .copied()
            .filter(|var| !is_count(var))
            .collect()
    }
}

/// What can still narrow a value while a row of `scope` is filled. `domains` holds in every input.
pub(crate) fn rules(model: &Model, domains: &Domains, scope: ScopeId) -> Rules {
    let is_open = |&id: &usize| {
        let total = &model.totals[id];
        let is_below = model.is_within(model.home(id), scope);
        is_below || model.is_within(total.inner, scope) && !is_met_afterwards(model, id)
    };
    let totals: Vec<_> = (0..model.totals.len()).filter(is_open).collect();
    let none = Rules::default();
    let is_useful = |&at: &usize| {
        let constraint = &model.constraints[at];
        let is_around = model.is_within(scope, constraint.scope)
            && constraint
                .expr
                .totals()
                .iter()
                .any(|id| totals.contains(id));
        (is_around || model.is_within(constraint.scope, scope))
            && Solver::new(model, &none).range(&constraint.expr, domains) != Interval::TRUE
    };
    Rules {
        constraints: (0..model.constraints.len()).filter(is_useful).collect(),
        totals,
    }
}

struct Builder<'a> {
    spec: &'a Spec,
    model: &'a Model,
    style: Style,
    plan: Plan,
    /// Decides between shapes. It is apart from `random` so that a seed gives one shape at every size.
    choices: Random,
    random: Random,
    input: Input,
    rows: Vec<usize>,
    /// For each variable, how many of its values are final.
    settled: Vec<usize>,
    /// For each total, what the finished rows contribute.
    done: Vec<i128>,
    /// For each total, what the rows after the current one may contribute.
    later: Vec<Interval>,
    /// Those two together.
    others: Vec<Interval>,
    /// The latest list of free values, which a later one may repeat.
    latest: Option<(VarId, std::ops::Range<usize>)>,
    /// The vertices of the latest graph from one end to the other, and the expression that counts them.
    vertices: Option<(&'a Expr, Vec<i128>)>,
}

impl<'a> Builder<'a> {
    fn run(spec: &'a Spec, style: Style, size: Option<usize>, seed: u64) -> Option<Input> {
        let (model, mut choices) = (&spec.model, Random::new("choices", seed));
        let mut builder = Self {
            spec,
            model,
            style,
            plan: Plan::new(spec, &style, size, &mut choices),
            choices,
            random: Random::new("values", seed),
            input: Input::empty(model),
            rows: vec![0; model.scopes.len()],
            settled: vec![0; model.vars.len()],
            done: vec![0; model.totals.len()],
            later: vec![Interval::ALL; model.totals.len()],
            others: vec![Interval::ALL; model.totals.len()],
            latest: None,
            vertices: None,
        };
        builder.fill_rows(FILE, 0..1, &spec.finite)?;
        Some(builder.input)
    }

    fn cursor(&self) -> Cursor<'_> {
        Cursor {
            model: self.model,
            input: &self.input,
            totals: &[],
            rows: &self.rows,
        }
    }

    /// A solver for the current row of `scope`.
    fn solver(&self, scope: ScopeId) -> Solver<'_> {
        let position = Position {
            cursor: self.cursor(),
            settled: &self.settled,
            others: &self.others,
        };
        Solver {
            model: self.model,
            rules: &self.spec.rules[scope],
            scope,
            position: Some(position),
        }
    }

    /// Fills the scopes within the current row of `scope`, whose own values `domains` holds.
    fn fill_children(&mut self, scope: ScopeId, domains: &mut Domains) -> Option<()> {
        for &child in &self.model.scopes[scope].children {
            let (first, count) = (
                self.input.row_count(child),
                usize::try_from(self.cursor().count(child)).ok()?,
            );
            let end = first
                .checked_add(count)
                .filter(|&end| end <= 2 * MOST_ELEMENTS)?;
            self.input.ends[child].push(end);
            self.fill_rows(child, first..end, domains)?;
            self.meet_counts(child, domains)?;
            for id in 0..self.model.totals.len() {
                if self.model.totals[id].over == child && !is_met_afterwards(self.model, id) {
                    domains.totals[id] = Interval::point(self.done[id]);
                    self.solver(scope).propagate(domains).then_some(())?;
                }
            }
        }
        Some(())
    }
}
