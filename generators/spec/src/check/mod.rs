//! Checks the values of an input against the constraints.

mod graph;

use std::ops::ControlFlow;

use crate::error::{Fault, Violation, excerpt};
use crate::expr::{Expr, INFINITY, Op, Values};
use crate::input::{ABSENT, Cursor, Input, each_row};
use crate::model::{
    Constraint, Distinct, FILE, Fold, Kind, Model, Origin, ScopeId, UnequalStrings, VarId,
};
use crate::write::{Writer, number};

/// A broken constraint.
pub(crate) struct Broken {
    /// The variable and the row to point at.
    place: Option<(VarId, usize)>,
    facts: String,
    constraint: String,
}

impl Broken {
    pub fn violation(self, model: &Model, input: &Input) -> Violation {
        Violation {
            line: Writer::run(model, input, self.place).line(),
            fault: Fault::Constraint {
                facts: self.facts,
                constraint: excerpt(self.constraint.as_bytes(), 120),
            },
        }
    }
}

/// An input with its totals worked out.
pub(crate) struct Checker<'a> {
    model: &'a Model,
    input: &'a Input,
    totals: Vec<Vec<i128>>,
}

impl<'a> Checker<'a> {
    pub fn new(model: &'a Model, input: &'a Input) -> Self {
        let mut checker = Self {
            model,
            input,
            totals: Vec::new(),
        };
        for (id, total) in model.totals.iter().enumerate() {
            let (op, none) = match total.fold {
                Fold::Sum => (Op::Add, 0),
                Fold::Min => (Op::Min, INFINITY),
                Fold::Max => (Op::Max, -INFINITY),
            };
            let home = model.home(id);
            let mut values = vec![none; input.row_count(home)];
            checker.find(total.inner, |at| {
                if at.is_in(total.branch) {
                    values[at.rows[home]] = op.apply(values[at.rows[home]], total.term.eval(at));
                }
                None::<()>
            });
            checker.totals.push(values);
        }
        checker
    }

    /// The first result that `visit` gives in a row of `scope`.
    pub fn find<T>(
        &self,
        scope: ScopeId,
        mut visit: impl FnMut(&Cursor) -> Option<T>,
    ) -> Option<T> {
        let (model, input, totals) = (self.model, self.input, &self.totals[..]);
        let mut step = |rows: &[usize]| {
            visit(&Cursor {
                model,
                input,
                totals,
                rows,
            })
            .map_or(ControlFlow::Continue(()), ControlFlow::Break)
        };
        each_row(
            model,
            input,
            &model.path(FILE, scope),
            &mut vec![0; model.scopes.len()],
            &mut step,
        )
        .break_value()
    }

    fn checked(&self) -> impl Iterator<Item = &'a Constraint> + use<'a> {
        self.model
            .constraints
            .iter()
            .filter(|constraint| constraint.origin != Origin::Derived)
    }

    pub fn first_broken(&self) -> Option<Broken> {
        self.checked()
            .find_map(|constraint| self.constraint(constraint, |_| true))
            .or_else(|| {
                self.model
                    .distinct
                    .iter()
                    .find_map(|rule| self.distinct(rule))
            })
            .or_else(|| {
                let mut rules = self.model.unequal_strings.iter();
                rules.find_map(|rule| self.unequal_strings(rule))
            })
            .or_else(|| self.model.graphs.iter().find_map(|graph| self.graph(graph)))
    }

    /// For an input that was read only in part: a wrong size is often why the rest does not fit.
    pub fn first_broken_so_far(&self) -> Option<Broken> {
        let is_compound = |part: &&Expr| matches!(part, Expr::Total(_) | Expr::Element(..));
        self.checked()
            .filter(|constraint| !constraint.expr.parts().iter().any(is_compound))
            .find_map(|constraint| {
                let vars = constraint.expr.vars();
                self.constraint(constraint, |at| {
                    vars.iter().all(|&var| at.var(var) != ABSENT)
                })
            })
    }

    fn constraint(
        &self,
        constraint: &Constraint,
        applies: impl Fn(&Cursor) -> bool,
    ) -> Option<Broken> {
        self.find(constraint.scope, |at| {
            (at.is_in(constraint.branch) && !at.holds(&constraint.expr) && applies(at))
                .then(|| self.describe(constraint, at))
        })
    }

    fn describe(&self, constraint: &Constraint, at: &Cursor) -> Broken {
        let model = self.model;
        let (mut facts, mut place) = (Vec::new(), None);
        // What only selects the rows that a constraint is about explains nothing.
        let is_selector = |expr: &Expr| {
            expr.parts()
                .iter()
                .any(|part| matches!(part, Expr::Index(_)))
        };
        let stated = match constraint.expr.as_binary() {
            Some((Op::Or, selector, stated)) if is_selector(selector) => stated,
            _ => &constraint.expr,
        };
        for part in stated.parts() {
            let (name, kind, own) = match *part {
                Expr::Var(var) => (
                    self.name(var, at),
                    model.vars[var].kind.clone(),
                    Some((var, at.rows[model.vars[var].scope])),
                ),
                Expr::Element(var, ref subscripts) => {
                    let positions = || subscripts.iter().map(|subscript| subscript.eval(at));
                    if at.row_at(var, positions()).is_none() {
                        continue;
                    }
                    let name = positions().fold(model.vars[var].name.clone(), |name, at| {
                        format!("{name}[{at}]")
                    });
                    (name, model.vars[var].kind.clone(), None)
                }
                Expr::Total(id) => {
                    let (total, home) = (&model.totals[id], model.home(id));
                    let last = self
                        .input
                        .rows_below(model, home, at.rows[home], total.inner)
                        .last();
                    let var = total
                        .term
                        .vars()
                        .into_iter()
                        .rfind(|&var| model.vars[var].scope == total.inner);
                    (
                        total.name.clone(),
                        Kind::Real {
                            decimals: total.decimals,
                            padded: true,
                        },
                        var.zip(last),
                    )
                }
                _ => continue,
            };
            let fact = format!("{name} is {}", number(part.eval(at), &kind));
            if !facts.contains(&fact) {
                facts.push(fact);
            }
            place = place.max(own);
        }
        if facts.is_empty() {
            facts.push("there is such a value".to_owned());
        }
        Broken {
            place,
            facts: facts.join(" and "),
            constraint: constraint.text.clone(),
        }
    }

    /// `a[3]` for an element of a list, and the plain name for a single value.
    fn name(&self, var: VarId, at: &Cursor) -> String {
        let own = &self.model.vars[var];
        let scopes = own
            .collection
            .map(|first| self.model.path(self.model.scopes[first].parent, own.scope));
        let name = if own.name.is_empty() {
            "the number of repetitions"
        } else {
            &own.name
        };
        scopes
            .into_iter()
            .flatten()
            .fold(name.to_owned(), |name, scope| {
                format!("{name}[{}]", at.index(scope))
            })
    }

    fn distinct(&self, rule: &Distinct) -> Option<Broken> {
        let (model, input) = (self.model, self.input);
        let (home, own) = (
            model.scopes[rule.over].parent,
            model.vars[rule.vars[0]].scope,
        );
        let span = |row: usize| {
            if rule.strings {
                input.rows(own, row)
            } else {
                row..row + 1
            }
        };
        let key = |row: usize| {
            rule.vars
                .iter()
                .map(move |&var| &input.values[var][span(row)])
        };
        (0..input.row_count(home)).find_map(|home_row| {
            let rows = input.rows_below(
                model,
                home,
                home_row,
                if rule.strings { rule.over } else { own },
            );
            let is_present = |&row: &usize| match rule.strings {
                true => model.vars[rule.vars[0]]
                    .branch
                    .is_none_or(|branch| branch.has(input.values[branch.choice][row])),
                false => key(row).all(|values| values != [ABSENT]),
            };
            let mut rows: Vec<_> = rows.filter(is_present).collect();
            rows.sort_by(|&a, &b| key(a).cmp(key(b)));
            let repeated = rows
                .windows(2)
                .filter(|pair| key(pair[0]).eq(key(pair[1])))
                .map(|pair| pair[1])
                .min()?;
            let shown =
                rule.vars
                    .iter()
                    .zip(key(repeated))
                    .map(|(&var, values)| match rule.strings {
                        true => quoted(values),
                        false => number(values[0], &model.vars[var].kind),
                    });
            Some(Broken {
                place: Some((rule.vars[0], span(repeated).start)),
                facts: format!("{} is repeated", shown.collect::<Vec<_>>().join(" ")),
                constraint: rule.source.text.clone(),
            })
        })
    }

    fn unequal_strings(&self, rule: &UnequalStrings) -> Option<Broken> {
        let (model, input) = (self.model, self.input);
        let [a, b] = rule.vars;
        self.find(rule.scope, |at| {
            let characters = |var: VarId| {
                let scope = model.vars[var].scope;
                input.rows(scope, at.rows[model.scopes[scope].parent])
            };
            let text = |var: VarId| &input.values[var][characters(var)];
            let are_present = rule
                .vars
                .iter()
                .all(|&var| at.is_in(model.vars[var].branch));
            (are_present && text(a) == text(b)).then(|| {
                let [first, second] = rule.vars.map(|var| &model.vars[var].name);
                Broken {
                    place: characters(a.max(b)).next().map(|row| (a.max(b), row)),
                    facts: format!("{first} and {second} are both {}", quoted(text(a))),
                    constraint: rule.text.clone(),
                }
            })
        })
    }
}

fn quoted(characters: &[i128]) -> String {
    let bytes: Vec<_> = characters
        .iter()
        .map(|&character| character as u8)
        .collect();
    format!("\"{}\"", excerpt(&bytes, 40))
}
