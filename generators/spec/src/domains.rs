//! Constraint propagation: narrows the range of each value to what the constraints still allow.
//!
//! It never drops a legal value. It may keep illegal ones, so what is generated is checked at the end.

use crate::expr::{Expr, INFINITY, Op, Values};
use crate::input::Cursor;
use crate::interval::Interval;
use crate::model::{Branch, Constraint, FILE, Fold, Kind, Model, ScopeId, TotalId};
use crate::primes::is_prime;

/// `a < b` and `b < a` narrow each other by 1 in each round, so there must be a last round.
const MOST_ROUNDS: usize = 24;

/// The range of each variable and total. Below the current scope, a range covers all the rows to come.
#[derive(Clone, Debug)]
pub(crate) struct Domains {
    pub vars: Vec<Interval>,
    pub totals: Vec<Interval>,
}

impl Domains {
    /// The ranges in any legal input. `None` if there is certainly no such input.
    pub fn of(model: &Model) -> Option<Self> {
        let range = |kind: &Kind| match kind {
            Kind::Character { alphabet } => alphabet
                .iter()
                .map(|&c| Interval::point(c.into()))
                .reduce(Interval::hull),
            Kind::Choice { lines } => Some(Interval::new(0, *lines as i128 - 1)),
            Kind::Length => Some(Interval::at_least(0)),
            Kind::Integer | Kind::Real { .. } => Some(Interval::ALL),
        };
        let mut domains = Self {
            vars: model
                .vars
                .iter()
                .map(|var| range(&var.kind))
                .collect::<Option<_>>()?,
            totals: vec![Interval::ALL; model.totals.len()],
        };
        let all = Rules::all(model);
        Solver::new(model, &all)
            .propagate(&mut domains)
            .then_some(domains)
    }
}

/// The constraints and totals that are worth propagating in some scope.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub constraints: Vec<usize>,
    pub totals: Vec<TotalId>,
}

impl Rules {
    pub fn all(model: &Model) -> Self {
        Self {
            constraints: (0..model.constraints.len()).collect(),
            totals: (0..model.totals.len()).collect(),
        }
    }
}

/// Propagates in one row of one scope.
pub(crate) struct Solver<'a> {
    pub model: &'a Model,
    pub rules: &'a Rules,
    /// The scope whose current row is being filled.
    pub scope: ScopeId,
    pub position: Option<Position<'a>>,
}

/// How far generation has come.
pub(crate) struct Position<'a> {
    pub cursor: Cursor<'a>,
    /// For each variable, how many of its values are final.
    pub settled: &'a [usize],
    /// For each total that runs over the current row, what all other rows contribute.
    pub others: &'a [Interval],
}

/// Why a constraint might not apply, which limits what it may narrow.
#[derive(Clone, Copy, Default)]
struct Guard {
    /// The deepest scope around it that may have no rows.
    scope: Option<ScopeId>,
    branch: Option<Branch>,
}

impl Guard {
    fn covers(self, model: &Model, scope: ScopeId, branch: Option<Branch>) -> bool {
        let is_part = |guard: Branch| {
            branch.is_some_and(|own| own.choice == guard.choice && own.lines & !guard.lines == 0)
        };
        self.scope.is_none_or(|guard| model.is_within(scope, guard))
            && self.branch.is_none_or(is_part)
    }
}

/// The state of one round.
struct Narrowing<'d> {
    domains: &'d mut Domains,
    changed: bool,
}

impl<'a> Solver<'a> {
    /// A solver for the whole file, before any value is chosen.
    pub fn new(model: &'a Model, rules: &'a Rules) -> Self {
        Self {
            model,
            rules,
            scope: FILE,
            position: None,
        }
    }

    /// False if the constraints cannot be met.
    pub fn propagate(&self, domains: &mut Domains) -> bool {
        let mut state = Narrowing {
            domains,
            changed: true,
        };
        for _ in 0..MOST_ROUNDS {
            if !std::mem::take(&mut state.changed) {
                break;
            }
            let mut constraints = self
                .rules
                .constraints
                .iter()
                .map(|&at| &self.model.constraints[at]);
            if !constraints.all(|constraint| self.require(constraint, &mut state))
                || !self
                    .rules
                    .totals
                    .iter()
                    .all(|&total| self.link(total, &mut state))
            {
                return false;
            }
        }
        self.has_room_for_distinct(&mut state)
    }

    pub fn range(&self, expr: &Expr, domains: &Domains) -> Interval {
        match expr {
            Expr::Const(value) => Interval::point(*value),
            Expr::Var(var) => domains.vars[*var],
            Expr::Total(total) => domains.totals[*total],
            Expr::Index(scope) => match &self.position {
                Some(position) if self.model.is_within(self.scope, *scope) => {
                    Interval::point(position.cursor.index(*scope))
                }
                _ => Interval::new(0, (self.count(*scope, domains).hi - 1).max(0)),
            },
            Expr::Element(var, subscripts) => {
                let known = self.position.as_ref().and_then(
                    |Position {
                         cursor, settled, ..
                     }| {
                        let home = self.model.scopes[self.model.outermost(*var)].parent;
                        let positions = subscripts
                            .iter()
                            .map(|at| self.range(at, domains).as_point().unwrap_or(-1));
                        let row = cursor
                            .row_at(*var, positions)
                            .filter(|_| self.model.is_within(self.scope, home))?;
                        (row < settled[*var]).then(|| cursor.input.values[*var][row])
                    },
                );
                known.map_or(Interval::ALL, |value| Interval::point(value.max(-INFINITY)))
            }
            Expr::Abs(inner) => self.range(inner, domains).abs(),
            Expr::Prime(inner) => match self.range(inner, domains) {
                range if range.hi < 2 || range.lo == range.hi => {
                    Interval::point(is_prime(range.hi).into())
                }
                _ => Interval::new(0, 1),
            },
            Expr::Binary(op, sides) => self
                .range(&sides[0], domains)
                .apply(*op, self.range(&sides[1], domains)),
        }
    }

    /// How many rows `scope` may have in one row of its parent.
    pub fn count(&self, scope: ScopeId, domains: &Domains) -> Interval {
        let scope = &self.model.scopes[scope];
        let count = self.range(&scope.count, domains);
        match self.is_taken(scope.branch, domains) {
            Some(false) => Interval::point(0),
            taken => Interval::new(
                if taken.is_some() { count.lo.max(0) } else { 0 },
                count.hi.max(0),
            ),
        }
    }

    /// How many rows of `inner` there may be in one row of `outer`.
    pub fn rows_within(&self, outer: ScopeId, inner: ScopeId, domains: &Domains) -> Interval {
        let scopes = self.model.upwards(inner).take_while(|&scope| scope > outer);
        scopes.fold(Interval::point(1), |rows, scope| {
            rows.apply(Op::Mul, self.count(scope, domains))
        })
    }

    fn is_taken(&self, branch: Option<Branch>, domains: &Domains) -> Option<bool> {
        match branch {
            Some(branch) => domains.vars[branch.choice]
                .as_point()
                .map(|choice| branch.has(choice)),
            None => Some(true),
        }
    }

    /// `None` if there is certainly no such row.
    fn guard(&self, scope: ScopeId, branch: Option<Branch>, domains: &Domains) -> Option<Guard> {
        let mut guard = match self.is_taken(branch, domains) {
            Some(false) => return None,
            Some(true) => Guard::default(),
            None => Guard {
                scope: None,
                branch,
            },
        };
        for scope in self
            .model
            .upwards(scope)
            .take_while(|&scope| scope > self.scope)
        {
            match self.count(scope, domains) {
                Interval { hi: 0, .. } => return None,
                Interval { lo: 0, .. } => guard.scope = guard.scope.or(Some(scope)),
                _ => {}
            }
        }
        Some(guard)
    }

    fn require(&self, constraint: &Constraint, state: &mut Narrowing) -> bool {
        self.guard(constraint.scope, constraint.branch, state.domains)
            .is_none_or(|guard| {
                self.narrow(&constraint.expr, Interval::TRUE, guard, state)
                    || self.avoid(guard, state)
            })
    }

    /// Leaves out the rows that cannot be filled, if they may be left out.
    fn avoid(&self, guard: Guard, state: &mut Narrowing) -> bool {
        match (
            guard.branch,
            guard.scope.map(|scope| &self.model.scopes[scope]),
        ) {
            (Some(_), _) => true,
            (None, None) => false,
            (None, Some(scope)) => self
                .guard(scope.parent, scope.branch, state.domains)
                .is_none_or(|outer| {
                    self.narrow(&scope.count, Interval::at_most(0), outer, state)
                        || self.avoid(outer, state)
                }),
        }
    }

    /// Narrows the values in `expr` so that it lies in `wanted`. False if it cannot.
    fn narrow(&self, expr: &Expr, wanted: Interval, guard: Guard, state: &mut Narrowing) -> bool {
        if let Expr::Binary(op, sides) = expr {
            let [a, b] = [0, 1].map(|side| self.range(&sides[side], state.domains));
            let possible = a.apply(*op, b);
            let met = possible.meet(wanted);
            if *op == Op::Or && met == Interval::TRUE && [a, b].iter().all(|side| side.lo < side.hi)
            {
                return self.narrow_either(sides, guard, state);
            }
            return met == possible
                || !met.is_empty()
                    && sides
                        .iter()
                        .zip(met.operands(*op, a, b))
                        .all(|(side, wanted)| self.narrow(side, wanted, guard, state));
        }
        let possible = self.range(expr, state.domains);
        let met = possible.meet(wanted);
        if met == possible || met.is_empty() {
            return !met.is_empty();
        }
        let model = self.model;
        match *expr {
            Expr::Var(var)
                if guard.covers(model, model.vars[var].scope, model.vars[var].branch) =>
            {
                (state.domains.vars[var], state.changed) = (met, true);
            }
            Expr::Total(id)
                if guard.covers(
                    model,
                    model.home(id),
                    model.scopes[model.totals[id].over].branch,
                ) =>
            {
                (state.domains.totals[id], state.changed) = (met, true);
            }
            Expr::Abs(ref inner) => {
                return self.narrow(inner, Interval::new(-met.hi, met.hi), guard, state);
            }
            Expr::Prime(ref inner) if met == Interval::TRUE => {
                return self.narrow(inner, Interval::at_least(2), guard, state);
            }
            _ => {}
        }
        true
    }

    /// Narrows each value to what one side or the other allows.
    fn narrow_either(&self, sides: &[Expr; 2], guard: Guard, state: &mut Narrowing) -> bool {
        let possible = sides.iter().filter_map(|side| {
            let mut domains = state.domains.clone();
            let mut trial = Narrowing {
                domains: &mut domains,
                changed: false,
            };
            self.narrow(side, Interval::TRUE, guard, &mut trial)
                .then_some(domains.vars)
        });
        let Some(vars) = possible.reduce(|a, b| a.iter().zip(b).map(|(a, b)| a.hull(b)).collect())
        else {
            return false;
        };
        state.changed |= vars != state.domains.vars;
        state.domains.vars = vars;
        true
    }

    /// The total of no rows, and the operator that adds one.
    pub fn fold(&self, id: TotalId) -> (Interval, Op) {
        match self.model.totals[id].fold {
            Fold::Sum => (Interval::point(0), Op::Add),
            Fold::Min => (Interval::point(INFINITY), Op::Min),
            Fold::Max => (Interval::point(-INFINITY), Op::Max),
        }
    }

    /// What so many rows of its innermost scope may contribute to a total.
    pub fn contribution(&self, id: TotalId, rows: Interval, domains: &Domains) -> Interval {
        let (total, (nothing, op)) = (&self.model.totals[id], self.fold(id));
        let term = self.range(&total.term, domains);
        match self.is_taken(total.branch, domains) {
            Some(false) => nothing,
            _ if rows.hi <= 0 => nothing,
            None if op == Op::Add => term.hull(nothing).apply(Op::Mul, rows),
            _ if op == Op::Add => term.apply(Op::Mul, rows),
            Some(true) if rows.lo > 0 => term,
            _ => term.hull(nothing),
        }
    }

    /// Relates a total to its term and to the number of its rows.
    fn link(&self, id: TotalId, state: &mut Narrowing) -> bool {
        let (total, (nothing, op), home) =
            (&self.model.totals[id], self.fold(id), self.model.home(id));
        let (top, others) = match &self.position {
            Some(position) if self.scope > home => (self.scope, position.others[id]),
            _ => (home, nothing),
        };
        let Some(guard) = self.guard(top, self.model.scopes[total.over].branch, state.domains)
        else {
            return true;
        };
        let rows = self.rows_within(top, total.inner, state.domains);
        let own = self.contribution(id, rows, state.domains);
        if !self.narrow(&Expr::Total(id), others.apply(op, own), guard, state) {
            return self.avoid(guard, state);
        }
        let allowed = state.domains.totals[id].operands(op, others, own)[1];
        if let (Op::Add, Some(first)) = (
            op,
            self.model
                .upwards(total.inner)
                .take_while(|&scope| scope > top)
                .last(),
        ) {
            let each = self.contribution(
                id,
                self.rows_within(first, total.inner, state.domains),
                state.domains,
            );
            let mut count = allowed.operands(Op::Mul, Interval::at_least(0), each)[0];
            if each.contains(0) {
                count.hi = INFINITY;
            }
            if self.model.scopes[first].branch.is_none()
                && !self.narrow(&self.model.scopes[first].count, count, guard, state)
            {
                return self.avoid(guard, state);
            }
        }
        let siblings = self.contribution(
            id,
            Interval::new((rows.lo - 1).max(0), rows.hi - 1),
            state.domains,
        );
        let term = allowed.operands(op, siblings, Interval::ALL)[1];
        self.guard(total.inner, total.branch, state.domains)
            .is_none_or(|guard| {
                self.narrow(&total.term, term, guard, state) || self.avoid(guard, state)
            })
    }

    /// There must be as many possible values as there are rows that must differ.
    fn has_room_for_distinct(&self, state: &mut Narrowing) -> bool {
        let model = self.model;
        model.distinct.iter().all(|rule| {
            let (home, own) = (model.scopes[rule.over].parent, &model.vars[rule.vars[0]]);
            if own.branch.is_some() || !model.is_within(home, self.scope) {
                return true;
            }
            let choices = |&var: &usize| match &model.vars[var].kind {
                Kind::Character { alphabet } => alphabet.len() as i128,
                _ => state.domains.vars[var].width().saturating_add(1),
            };
            let mut room = rule.vars.iter().map(choices).fold(1, i128::saturating_mul);
            if rule.strings {
                let lengths = self.count(own.scope, state.domains);
                let each = (lengths.lo.min(128)..=lengths.hi.min(lengths.lo.min(128) + 128))
                    .map(|length| Op::Pow.apply(room, length));
                room = if lengths.width() > 128 {
                    INFINITY
                } else {
                    each.fold(0, i128::saturating_add)
                };
            }
            let rows = self.rows_within(
                home,
                if rule.strings { rule.over } else { own.scope },
                state.domains,
            );
            rows.lo <= room
                || self
                    .guard(home, None, state.domains)
                    .is_none_or(|guard| self.avoid(guard, state))
        })
    }
}
