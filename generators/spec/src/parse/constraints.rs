//! Adds the constraints to a model whose layout is known.

use std::cmp::Ordering;

use super::Declarations;
use super::lower::{Lowering, any, one_of};
use super::place::place;
use super::syntax::{Condition, Statement, Term};
use super::tokens::literal;
use crate::error::{Cause, Source, SpecError};
use crate::expr::{Expr, Op};
use crate::model::{
    Constraint, Distinct, FILE, Graph, Kind, Model, Origin, Promise, UnequalStrings, VarId,
};

pub(super) fn add(
    model: &mut Model,
    statements: &[Statement],
    declared: &Declarations,
) -> Result<(), SpecError> {
    let mut later = Vec::new();
    for statement in statements {
        let mut adder = Adder {
            model,
            declared,
            source: &statement.source,
            text: &statement.source.text,
        };
        let added = match &statement.alternatives[..] {
            [conditions] => conditions.iter().try_for_each(|(condition, text)| {
                adder.text = text;
                adder
                    .condition(condition)
                    .map(|rule| later.extend(rule.map(|rule| (rule, statement, text))))
            }),
            alternatives => adder.alternatives(alternatives),
        };
        added.map_err(|cause| cause.at(&statement.source))?;
    }
    for (rule, Statement { source, .. }, text) in later {
        let mut adder = Adder {
            model,
            declared,
            source,
            text,
        };
        adder.complete(rule).map_err(|cause| cause.at(source))?;
    }
    for var in 0..model.vars.len() {
        let source = &model.vars[var].source.clone();
        let mut adder = Adder {
            model,
            declared,
            source,
            text: "",
        };
        let room = adder.elements(var);
        adder
            .fit_counts(var, &[], room)
            .map_err(|cause| cause.at(source))?;
    }
    Ok(())
}

/// A rule whose consequences depend on the other constraints.
enum Pending {
    Permutation(VarId),
    Graph(usize),
    Border {
        grid: VarId,
        width: Expr,
        values: Vec<i128>,
    },
}

struct Adder<'a> {
    model: &'a mut Model,
    declared: &'a Declarations,
    source: &'a Source,
    text: &'a str,
}

impl Adder<'_> {
    fn lowering(&self) -> Lowering<'_> {
        Lowering::new(self.model, self.declared)
    }

    fn push(&mut self, expr: Expr, origin: Origin) -> Result<(), Cause> {
        let (scope, branch) = place(self.model, &[], &expr)?;
        let text = self.text.to_owned();
        self.model.constraints.push(Constraint {
            expr,
            scope,
            branch,
            origin,
            text,
        });
        Ok(())
    }

    fn condition(&mut self, condition: &Condition) -> Result<Option<Pending>, Cause> {
        let is_answer = |term: &Term| term.parts().contains(&&Term::Name("answer".into()));
        match condition {
            Condition::Characters(Term::Name(name), _) => self.lowering().var(name).map(|_| None),
            Condition::Compare(_, left, _) if let Some(name) = left.argument_of(&["decimals"]) => {
                self.lowering().var(name).map(|_| None)
            }
            Condition::Compare(op, left, right) if is_answer(left) || is_answer(right) => {
                self.model.promises.push(promise(*op, left, right)?);
                Ok(None)
            }
            Condition::Compare(Op::Eq, Term::Call(name, arguments), value) if name == "border" => {
                self.border(arguments, value).map(Some)
            }
            Condition::Compare(Op::Ne, left, right)
                if let (Some(a), Some(b)) = (self.string(left), self.string(right)) =>
            {
                self.unequal_strings([a, b]).map(|()| None)
            }
            Condition::Call(name, arguments) if name != "prime" => {
                self.rule(name, arguments, condition)
            }
            _ => self.plain(condition).map(|()| None),
        }
    }

    /// The string that `term` is the name of, if it is one.
    fn string(&self, term: &Term) -> Option<VarId> {
        let Term::Name(name) = term else {
            return None;
        };
        let var = self.lowering().var(name).ok()?;
        let is_text = matches!(self.model.vars[var].kind, Kind::Character { .. });
        (is_text && self.model.grid(var).is_none()).then_some(var)
    }

    fn unequal_strings(&mut self, vars: [VarId; 2]) -> Result<(), Cause> {
        let model = &mut *self.model;
        let [a, b] = vars.map(|var| model.scopes[model.vars[var].scope].parent);
        let (outer, scope) = (a.min(b), a.max(b));
        if !model.is_within(scope, outer) {
            return Err(Cause::Misuse(
                "it compares strings of different lists or repetitions",
            ));
        }
        let text = self.text.to_owned();
        model
            .unequal_strings
            .push(UnequalStrings { vars, scope, text });
        Ok(())
    }

    fn plain(&mut self, condition: &Condition) -> Result<(), Cause> {
        let mut lowering = self.lowering();
        lowering.prepare(&terms(condition), true)?;
        let expr = lowering.condition(condition)?;
        let Lowering {
            new_totals,
            exemptions,
            requirements,
            ..
        } = lowering;
        self.model.totals.extend(new_totals);
        let exempt = |expr| any(exemptions.iter().cloned().chain([expr]).collect());
        for requirement in requirements {
            self.push(requirement, Origin::Implied)?;
        }
        self.push(exempt(expr), Origin::Stated)
    }

    fn alternatives(&mut self, alternatives: &[Vec<(Condition, String)>]) -> Result<(), Cause> {
        let mut lowering = self.lowering();
        let all: Vec<_> = alternatives
            .iter()
            .flatten()
            .flat_map(|(condition, _)| terms(condition))
            .collect();
        lowering.prepare(&all, false)?;
        let mut options = Vec::new();
        for conditions in alternatives {
            let lowered = conditions
                .iter()
                .map(|(condition, _)| lowering.condition(condition));
            let lowered: Vec<_> = lowered.collect::<Result<_, _>>()?;
            options.extend(
                lowering
                    .requirements
                    .drain(..)
                    .chain(lowered)
                    .reduce(|a, b| Op::And.of(a, b)),
            );
        }
        let Lowering {
            new_totals,
            exemptions,
            ..
        } = lowering;
        self.model.totals.extend(new_totals);
        self.push(any([exemptions, options].concat()), Origin::Stated)
    }

    fn border(&mut self, arguments: &[Term], value: &Term) -> Result<Pending, Cause> {
        let usage = Cause::Usage("border(grid, 1) == \"#\"");
        let (subject, width) = match arguments {
            [subject] => (subject, Expr::Const(1)),
            [subject, width] => (subject, Lowering::size(self.model, self.declared, width)?),
            _ => return Err(usage),
        };
        let (Expr::Var(grid), values) = self.lowering().members(subject, value)? else {
            return Err(usage);
        };
        let mut outside = Vec::new();
        for scope in self.model.grid(grid).ok_or(usage)? {
            let (index, count) = (Expr::Index(scope), &self.model.scopes[scope].count);
            outside.push(Op::And.of(
                Op::Le.of(&width, &index),
                Op::Lt.of(Op::Add.of(&index, &width), count),
            ));
        }
        let inside = Op::And.of(&outside[0], &outside[1]);
        self.push(
            Op::Or.of(inside, one_of(&Expr::Var(grid), &values)),
            Origin::Stated,
        )?;
        Ok(Pending::Border {
            grid,
            width,
            values,
        })
    }

    /// A call that is a constraint of its own.
    fn rule(
        &mut self,
        name: &str,
        arguments: &[Term],
        condition: &Condition,
    ) -> Result<Option<Pending>, Cause> {
        let index = |name: &str| Term::Name(name.to_owned());
        let element =
            |name: &String, subscripts: &[Term]| Term::Element(name.clone(), subscripts.into());
        match (name, arguments) {
            ("distinct", _) => self.distinct(arguments).map(|_| None),
            ("permutation", [_]) => self
                .distinct(arguments)
                .map(|vars| Some(Pending::Permutation(vars[0]))),
            ("sorted", [Term::Name(own)]) => {
                let next = Term::binary(Op::Add, index("#i"), Term::integer(1));
                let ordered =
                    Condition::Compare(Op::Le, element(own, &[index("#i")]), element(own, &[next]));
                self.plain(&ordered).map(|()| None)
            }
            ("symmetric", [Term::Name(own)]) => {
                let cell = |row, column| element(own, &[index(row), index(column)]);
                self.plain(&Condition::Compare(
                    Op::Eq,
                    cell("#j", "#i"),
                    cell("#i", "#j"),
                ))
                .map(|()| None)
            }
            (
                "tree" | "graph" | "connected" | "digraph" | "dag" | "multigraph",
                [count, Term::Name(u), Term::Name(v)],
            ) => self.graph(name, count, [u, v]),
            _ => self.plain(condition).map(|()| None),
        }
    }

    fn distinct(&mut self, arguments: &[Term]) -> Result<Vec<VarId>, Cause> {
        let var = |argument: &Term| match argument {
            Term::Name(name) => self.lowering().var(name),
            _ => Err(Cause::Usage("distinct(a), or distinct(x, y) for pairs")),
        };
        let vars: Vec<_> = arguments.iter().map(var).collect::<Result<_, _>>()?;
        let (first, source) = (&self.model.vars[vars[0]], self.source.clone());
        if first.scope == FILE && vars.len() > 1 {
            for (at, &a) in vars.iter().enumerate() {
                for &b in &vars[..at] {
                    self.push(Op::Ne.of(Expr::Var(a), Expr::Var(b)), Origin::Implied)?;
                }
            }
            return Ok(vars);
        }
        if first.scope == FILE
            || vars
                .iter()
                .any(|&var| self.model.vars[var].scope != first.scope)
        {
            return Err(Cause::Misuse(
                "it needs a list, or values that are repeated together",
            ));
        }
        let around = self.model.scopes[first.scope].parent;
        let strings = matches!(first.kind, Kind::Character { .. })
            && vars.len() == 1
            && around != FILE
            && self.model.grid(vars[0]).is_none();
        let over = if strings {
            around
        } else {
            self.model.outermost(vars[0])
        };
        self.model.distinct.push(Distinct {
            vars: vars.clone(),
            over,
            strings,
            source,
        });
        Ok(vars)
    }

    fn graph(
        &mut self,
        name: &str,
        count: &Term,
        ends: [&String; 2],
    ) -> Result<Option<Pending>, Cause> {
        let vertices = Lowering::size(self.model, self.declared, count)?;
        let ends = [self.lowering().var(ends[0])?, self.lowering().var(ends[1])?];
        let model = &mut *self.model;
        let scope = model.vars[ends[0]].scope;
        let is_end = |&end: &VarId| {
            let var = &model.vars[end];
            var.kind == Kind::Integer
                && var.branch.is_none()
                && var.scope == scope
                && model.outermost(end) == scope
        };
        let around = model.scopes[scope].parent;
        if scope == FILE
            || ends[0] == ends[1]
            || !ends.iter().all(is_end)
            || !model.is_within(around, place(model, &[], &vertices)?.0)
        {
            return Err(Cause::Misuse(
                "it needs the number of vertices, and two integers that are repeated together outside any `either`",
            ));
        }
        let known = model
            .graphs
            .iter()
            .position(|graph| graph.ends == ends && graph.vertices == vertices);
        let index = known.unwrap_or(model.graphs.len());
        if known.is_none() {
            let source = self.source.clone();
            model.graphs.push(Graph {
                vertices,
                ends,
                base: 1,
                directed: false,
                multi: false,
                simple: false,
                connected: false,
                acyclic: false,
                tree: false,
                source,
            });
        } else {
            model.graphs[index].source.text += &format!("; {}", self.text);
        }
        let graph = &mut model.graphs[index];
        graph.multi |= name == "multigraph";
        graph.simple |= matches!(name, "tree" | "graph");
        graph.directed |= matches!(name, "digraph" | "dag");
        graph.acyclic |= name == "dag";
        graph.connected |= matches!(name, "tree" | "connected");
        graph.tree |= name == "tree";
        Ok(Some(Pending::Graph(index)))
    }

    /// 0 if the user has said that one of `vars` starts there, and otherwise 1.
    fn base(&self, vars: &[VarId]) -> i128 {
        let from_zero = |constraint: &Constraint| {
            constraint.origin == Origin::Stated
                && vars
                    .iter()
                    .any(|&var| constraint.expr == Op::Le.of(0, Expr::Var(var)))
        };
        i128::from(!self.model.constraints.iter().any(from_zero))
    }

    fn numbered(&mut self, var: VarId, base: i128, count: &Expr) -> Result<(), Cause> {
        self.push(Op::Le.of(base, Expr::Var(var)), Origin::Implied)?;
        self.push(
            [Op::Lt, Op::Le][base as usize].of(Expr::Var(var), count),
            Origin::Implied,
        )
    }

    /// How many elements the list or grid has.
    fn elements(&self, var: VarId) -> Expr {
        let around = self.model.scopes[self.model.outermost(var)].parent;
        let scopes = self.model.path(around, self.model.vars[var].scope);
        scopes.iter().fold(Expr::Const(1), |product, &scope| {
            Op::Mul.of(&self.model.scopes[scope].count, product)
        })
    }

    fn complete(&mut self, rule: Pending) -> Result<(), Cause> {
        match rule {
            Pending::Permutation(var) if self.model.vars[var].kind != Kind::Integer => {
                Err(Cause::Misuse("a permutation is a list of integers"))
            }
            Pending::Permutation(var) => self.numbered(var, self.base(&[var]), &self.elements(var)),
            Pending::Graph(index) => {
                let base = self.base(&self.model.graphs[index].ends);
                self.model.graphs[index].base = base;
                let graph = self.model.graphs[index].clone();
                let (n, m) = (&graph.vertices, self.elements(graph.ends[0]));
                for end in graph.ends {
                    self.numbered(end, base, n)?;
                }
                if graph.connected {
                    let op = if graph.tree { Op::Eq } else { Op::Le };
                    self.push(op.of(Op::Sub.of(n, 1), &m), Origin::Derived)?;
                }
                let has_loops = graph.has_repeats() && !graph.acyclic;
                if !has_loops {
                    self.push(
                        Op::Or.of(Op::Le.of(&m, 0), Op::Le.of(2, n)),
                        Origin::Derived,
                    )?;
                }
                let is_ordered = |constraint: &Constraint| {
                    let ordered = constraint.expr.as_ordered_vars();
                    ordered.is_some_and(|[a, b]| [a, b] == graph.ends || [b, a] == graph.ends)
                };
                let one_way = !graph.directed
                    || graph.acyclic
                    || self.model.constraints.iter().any(is_ordered);
                if !graph.has_repeats() && !graph.tree {
                    let pairs = Op::Mul.of(n, Op::Max.of(Op::Sub.of(n, 1), 0));
                    self.push(
                        Op::Le.of(Op::Mul.of(m, 1 + i128::from(one_way)), pairs),
                        Origin::Derived,
                    )?;
                }
                Ok(())
            }
            // What is counted, and cannot stand on the border, must fit inside it.
            Pending::Border {
                grid,
                width,
                values,
            } => {
                let mut inside = Expr::Const(1);
                for scope in self.model.grid(grid).into_iter().flatten() {
                    let side = Op::Sub.of(&self.model.scopes[scope].count, Op::Mul.of(&width, 2));
                    inside = Op::Mul.of(Op::Max.of(side, 0), inside);
                }
                self.fit_counts(grid, &values, inside)
            }
        }
    }

    /// The counts of single values of `var`, other than the `excluded` ones, add up to at most `room`.
    fn fit_counts(&mut self, var: VarId, excluded: &[i128], room: Expr) -> Result<(), Cause> {
        let is_word = self.model.outermost(var) != self.model.vars[var].scope
            && self.model.grid(var).is_none();
        let counts = self.model.totals.iter().enumerate().filter(|(_, total)| {
            total.counted.as_ref().is_some_and(|(own, values)| {
                *own == var && values.len() == 1 && !excluded.contains(&values[0])
            })
        });
        match counts
            .map(|(id, _)| Expr::Total(id))
            .reduce(|a, b| Op::Add.of(a, b))
        {
            Some(counted) if !is_word => self.push(Op::Le.of(counted, room), Origin::Derived),
            _ => Ok(()),
        }
    }
}

fn terms(condition: &Condition) -> Vec<&Term> {
    match condition {
        Condition::Compare(_, left, right) => vec![left, right],
        Condition::Characters(term, _) => vec![term],
        Condition::OneOf(term, values) => [term].into_iter().chain(values).collect(),
        Condition::Call(_, arguments) => arguments.iter().collect(),
    }
}

fn promise(op: Op, left: &Term, right: &Term) -> Result<Promise, Cause> {
    let usage = Cause::Usage("answer != -1, answer <= 1e18, or answer != \"NO\"");
    let (constant, below) = match (left, right) {
        (Term::Name(_), constant) if constant.is_constant() => (constant, Ordering::Less),
        (constant, Term::Name(_)) if constant.is_constant() => (constant, Ordering::Greater),
        _ => return Err(usage),
    };
    if let (Term::Quoted(text), Op::Eq | Op::Ne) = (constant, op) {
        return Ok(Promise::Line {
            text: literal(text),
            equal: op == Op::Eq,
        });
    }
    let (digits, decimals) = Lowering::constant(constant).ok_or(usage)?;
    let allowed = match op {
        Op::Lt => vec![below],
        Op::Le => vec![below, Ordering::Equal],
        Op::Eq => vec![Ordering::Equal],
        _ => vec![Ordering::Less, Ordering::Greater],
    };
    let value = digits as f64 / 10_i128.pow(decimals) as f64;
    Ok(Promise::Number {
        value,
        exact: (decimals == 0).then_some(digits),
        allowed,
    })
}
