//! Chooses the sizes of an input, so that coupled limits such as `n * m <= 1e6` are used up.

use super::style::{Cases, Sizes, Style};
use crate::Spec;
use crate::domains::{Domains, Solver};
use crate::expr::Expr;
use crate::interval::Interval;
use crate::model::{FILE, VarId};
use crate::random::Random;

/// The most elements that a generated list, table or grid has, over all the cases of a file.
pub const MOST_ELEMENTS: usize = 10_000_000;
/// A file of many cases stops at this many, if the spec would allow it to pass [`MOST_ELEMENTS`].
const MOST_IN_CASES: usize = 2_000_000;

/// The value that each size should have. Sizes within cases differ from case to case by [`Cases`].
pub(super) struct Plan {
    pub cases: Cases,
    /// Indexed by variable.
    pub usual: Vec<i128>,
    /// The sizes of a case that has the file to itself.
    pub alone: Vec<i128>,
    /// How many rows the largest scope has with the usual sizes.
    pub elements: usize,
}

impl Plan {
    pub fn new(spec: &Spec, style: &Style, size: Option<usize>, random: &mut Random) -> Self {
        let cases = style.cases.unwrap_or(if style.sizes == Sizes::Least {
            Cases::One
        } else {
            Cases::Full
        });
        let seed = random.seed();
        let plan = |cases, elements: usize| {
            let mut planner = Planner::new(spec, elements, size);
            planner.run(style, cases, &mut Random::new("sizes", seed));
            planner
        };
        let most = size.unwrap_or(MOST_ELEMENTS).min(MOST_ELEMENTS);
        let alone = plan(Cases::One, most);
        let mut usual = plan(cases, most);
        if size.is_none() && usual.elements(&usual.domains) > MOST_ELEMENTS as i128 / 2 {
            usual = plan(
                cases,
                MOST_IN_CASES.max(alone.elements(&alone.domains) as usize),
            );
        }
        Self {
            cases,
            elements: usual
                .elements(&usual.domains)
                .clamp(1, MOST_ELEMENTS as i128) as usize,
            usual: usual.sizes(style),
            alone: alone.sizes(style),
        }
    }
}

/// Raises the lower bounds of the sizes for as long as the constraints can still be met.
struct Planner<'a> {
    spec: &'a Spec,
    solver: Solver<'a>,
    domains: Domains,
    most_elements: i128,
    /// No size is raised above this.
    ceiling: i128,
}

impl<'a> Planner<'a> {
    fn new(spec: &'a Spec, elements: usize, size: Option<usize>) -> Self {
        let mut planner = Self {
            spec,
            solver: Solver::new(&spec.model, &spec.rules[FILE]),
            domains: spec.finite.clone(),
            most_elements: 0,
            ceiling: size.map_or(i128::MAX, |size| size as i128),
        };
        planner.most_elements = planner.elements(&planner.domains).max(elements as i128);
        planner
    }

    /// The least number of rows that the largest scope has.
    fn elements(&self, domains: &Domains) -> i128 {
        let model = &self.spec.model;
        let least = |scope: usize| {
            self.solver
                .range(&model.scopes[scope].count, domains)
                .lo
                .max(0)
        };
        let rows = |scope| {
            model
                .upwards(scope)
                .map(least)
                .fold(1, i128::saturating_mul)
        };
        (0..model.scopes.len()).map(rows).max().unwrap_or(1)
    }

    fn raised(&self, vars: &[VarId], level: i128) -> Option<Domains> {
        let mut domains = self.domains.clone();
        for &var in vars {
            domains.vars[var].lo = domains.vars[var].clamp(level);
        }
        (self.solver.propagate(&mut domains) && self.elements(&domains) <= self.most_elements)
            .then_some(domains)
    }

    /// Raises `vars` together, to at most `level`.
    fn raise(&mut self, vars: &[VarId], level: i128) {
        let highest = vars
            .iter()
            .map(|&var| self.domains.vars[var].hi)
            .max()
            .unwrap_or(0);
        let mut levels = Interval::new(0, level.min(highest).min(self.ceiling.max(1)));
        let mut middle = levels.hi;
        while !levels.is_empty() {
            match self.raised(vars, middle) {
                Some(domains) => (self.domains, levels.lo) = (domains, middle + 1),
                None => levels.hi = middle - 1,
            }
            middle = levels.lo.midpoint(levels.hi);
        }
    }

    fn run(&mut self, style: &Style, cases: Cases, random: &mut Random) {
        const ALL: i128 = i128::MAX;
        let roles = &self.spec.roles;
        let count: Vec<_> = roles.cases.iter().map(|&(_, count)| count).collect();
        let sizes = self.spec.case_sizes();
        if style.sizes == Sizes::Least {
            return self.raise(&count, if cases == Cases::One { 1 } else { ALL });
        }
        count
            .iter()
            .chain(&sizes)
            .for_each(|&var| self.raise(&[var], 1));
        match cases {
            Cases::Most => self.raise(&count, ALL),
            Cases::Varied => {
                self.raise(&sizes, 6);
                self.raise(&count, ALL);
            }
            Cases::LargeFirst | Cases::LargeLast => self.raise(&count, random.between(3, 20)),
            Cases::One | Cases::Full => {}
        }
        if let Sizes::Only(first) | Sizes::First(first) = style.sizes {
            self.raise(sizes.get(first..=first).unwrap_or_default(), ALL);
        }
        if !matches!(style.sizes, Sizes::Only(_)) {
            self.raise(&sizes, ALL);
            sizes.iter().for_each(|&var| self.raise(&[var], ALL));
        }
        if cases == Cases::Full {
            self.raise(&count, ALL);
        }
    }

    fn sizes(&self, style: &Style) -> Vec<i128> {
        let model = &self.spec.model;
        let mut sizes: Vec<_> = self.domains.vars.iter().map(|range| range.lo).collect();
        for graph in model.graphs.iter().filter(|graph| !graph.tree) {
            let edges = &model.scopes[model.vars[graph.ends[0]].scope].count;
            if let (Some(shape), &Expr::Var(n), &Expr::Var(m)) =
                (style.graph, &graph.vertices, edges)
                && n != m
            {
                (sizes[n], sizes[m]) = shape.proportions(sizes[n].max(0), sizes[m].max(0));
            }
        }
        sizes
    }
}
