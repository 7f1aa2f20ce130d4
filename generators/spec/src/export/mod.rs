//! Writes a spec as a validator that needs only Python 3.
//!
//! The model becomes Python data, and `validator.py` reads and checks by it as this crate does.

use std::fmt::Display;

use crate::Specs;
use crate::expr::{Expr, Op};
use crate::model::{Branch, Fold, Item, Kind, Model, Node, Origin, Until};

const PROGRAM: &str = include_str!("validator.py");
const PLACEHOLDER: &str = "PROBLEM, GROUPS = Spec._make([]), dict[bytes, Spec]()";

impl Specs {
    /// An input validator in the ICPC convention: it exits with 42 for a legal input and 43 for another.
    /// It applies the spec of each group that its arguments name, and otherwise the problem's.
    pub fn python_validator(&self) -> String {
        let groups = self
            .groups
            .iter()
            .map(|(name, spec)| format!("{}: {}", bytes(name.as_bytes()), spec.model.python()));
        let data = format!(
            "PROBLEM = {}\nGROUPS = {{{}}}",
            self.problem.model.python(),
            groups.collect::<Vec<_>>().join(", ")
        );
        PROGRAM.replacen(PLACEHOLDER, &data, 1)
    }
}

fn bytes(text: &[u8]) -> String {
    format!("b\"{}\"", text.escape_ascii())
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!(
        "[{}]",
        items
            .into_iter()
            .map(|item| item.to_string())
            .collect::<Vec<_>>()
            .join(", ")
    )
}

fn lines(items: impl IntoIterator<Item = String>) -> String {
    format!(
        "[{}\n    ]",
        items
            .into_iter()
            .map(|item| format!("\n        {item},"))
            .collect::<String>()
    )
}

fn optional(value: Option<impl Display>) -> String {
    value.map_or_else(|| "None".to_owned(), |value| value.to_string())
}

fn boolean(value: bool) -> &'static str {
    if value { "True" } else { "False" }
}

fn branch(branch: Option<Branch>) -> String {
    optional(branch.map(|Branch { choice, lines }| format!("({choice}, {lines})")))
}

fn nodes(nodes: &[Node]) -> String {
    let items = |items: &Vec<Item>| list(items.iter().map(item));
    list(nodes.iter().map(|node| match node {
        Node::Line(own) => format!("(\"line\", {})", items(own)),
        Node::Repeat {
            scope,
            until: None,
            body,
        } => format!("(\"repeat\", {scope}, {})", self::nodes(body)),
        Node::Repeat {
            scope,
            until: Some(until),
            body,
        } => {
            let last = if let Until::Line(last) = until {
                Some(bytes(last))
            } else {
                None
            };
            format!(
                "(\"until\", {scope}, {}, {})",
                optional(last),
                self::nodes(body)
            )
        }
        Node::Either { choice, lines } => {
            let lines = lines
                .iter()
                .map(|own| format!("({}, {})", bytes(&Item::prefix(own)), items(own)));
            format!("(\"either\", {choice}, {})", list(lines))
        }
    }))
}

fn item(own: &Item) -> String {
    match own {
        Item::Literal(text) => format!("(\"literal\", {})", bytes(text)),
        Item::Number(var) => format!("(\"number\", {var})"),
        Item::Text {
            var,
            length,
            whole_line,
        } => format!(
            "(\"text\", {var}, {}, {})",
            optional(*length),
            boolean(*whole_line)
        ),
        Item::List {
            scope,
            item: inner,
            length,
        } => format!(
            "(\"items\", {scope}, {}, {})",
            item(inner),
            optional(*length)
        ),
    }
}

impl Model {
    fn python(&self) -> String {
        let vars = self.vars.iter().enumerate().map(|(id, var)| {
            let (alphabet, padded) = match &var.kind {
                Kind::Character { alphabet } => (Some(bytes(alphabet)), true),
                kind => (None, !matches!(kind, Kind::Real { padded: false, .. })),
            };
            let (name, own) = (bytes(var.name.as_bytes()), branch(var.branch));
            format!(
                "Var({name}, {}, {}, {own}, {}, {}, {})",
                var.scope,
                self.outermost(id),
                self.decimals(id),
                boolean(padded),
                optional(alphabet)
            )
        });
        let scopes = self.scopes.iter().map(|scope| {
            let counter = if let Expr::Var(var) = scope.count {
                Some(var)
            } else {
                None
            };
            format!(
                "Scope({}, {}, {}, {})",
                scope.parent,
                self.function(&scope.count),
                optional(counter),
                branch(scope.branch)
            )
        });
        let totals = self.totals.iter().map(|total| {
            let fold = match total.fold {
                Fold::Sum => "operator.add, 0",
                Fold::Min => "min, INFINITY",
                Fold::Max => "max, -INFINITY",
            };
            format!(
                "Total({fold}, {}, {}, {}, {})",
                self.function(&total.term),
                total.over,
                total.inner,
                branch(total.branch)
            )
        });
        let constraints = self
            .constraints
            .iter()
            .filter(|own| own.origin != Origin::Derived)
            .map(|own| {
                format!(
                    "Constraint({}, {}, {}, {})",
                    bytes(own.text.as_bytes()),
                    self.function(&own.expr),
                    own.scope,
                    branch(own.branch)
                )
            });
        let distinct = self.distinct.iter().map(|rule| {
            format!(
                "Distinct({}, {}, {}, {})",
                bytes(rule.source.text.as_bytes()),
                list(&rule.vars),
                rule.over,
                boolean(rule.strings)
            )
        });
        let unequal = self.unequal_strings.iter().map(|rule| {
            let text = bytes(rule.text.as_bytes());
            format!("Unequal({text}, {}, {})", list(rule.vars), rule.scope)
        });
        let graphs = self.graphs.iter().map(|graph| {
            let flags = [
                graph.directed,
                graph.has_repeats(),
                graph.connected,
                graph.acyclic,
                graph.tree,
            ]
            .map(boolean);
            format!(
                "Graph({}, {}, {}, {})",
                bytes(graph.source.text.as_bytes()),
                self.function(&graph.vertices),
                list(graph.ends),
                flags.join(", ")
            )
        });
        let parts = [
            lines(vars),
            lines(scopes),
            nodes(&self.layout),
            lines(totals),
            lines(constraints),
            lines(distinct),
            lines(unequal),
            lines(graphs),
        ];
        format!("Spec(\n    {},\n)", parts.join(",\n    "))
    }

    fn function(&self, expr: &Expr) -> String {
        format!("lambda: {}", self.expression(expr))
    }

    fn expression(&self, expr: &Expr) -> String {
        match expr {
            Expr::Const(value) => value.to_string(),
            Expr::Var(var) => format!("values[{var}][rows[{}]]", self.vars[*var].scope),
            Expr::Total(total) => format!("totals[{total}][rows[{}]]", self.home(*total)),
            Expr::Index(scope) => format!(
                "(rows[{scope}] - starts[{scope}][rows[{}]])",
                self.scopes[*scope].parent
            ),
            Expr::Element(var, subscripts) => {
                let outermost = self.outermost(*var);
                let steps = subscripts
                    .iter()
                    .zip([outermost, self.vars[*var].scope])
                    .map(|(at, scope)| format!("({scope}, {})", self.expression(at)));
                format!(
                    "element({var}, rows[{}], {})",
                    self.scopes[outermost].parent,
                    list(steps)
                )
            }
            Expr::Abs(inner) => format!("abs({})", self.expression(inner)),
            Expr::Prime(inner) => format!("is_prime({})", self.expression(inner)),
            Expr::Binary(op, sides) => {
                let (a, b) = (self.expression(&sides[0]), self.expression(&sides[1]));
                let symbol = match op {
                    Op::Div => return format!("divide({a}, {b})[0]"),
                    Op::Rem => return format!("divide({a}, {b})[1]"),
                    Op::Pow => return format!("power({a}, {b})"),
                    Op::Min => return format!("min({a}, {b})"),
                    Op::Max => return format!("max({a}, {b})"),
                    Op::Add => "+",
                    Op::Sub => "-",
                    Op::Mul => "*",
                    Op::Eq => "==",
                    Op::Ne => "!=",
                    Op::Lt => "<",
                    Op::Le => "<=",
                    Op::And => "and",
                    Op::Or => "or",
                };
                // Python limits how deep parentheses nest, so a long chain shares one pair.
                match sides[0].as_binary() {
                    Some((inner @ (Op::Add | Op::Mul | Op::And | Op::Or), ..)) if inner == *op => {
                        format!("{} {symbol} {b})", &a[..a.len() - 1])
                    }
                    _ => format!("({a} {symbol} {b})"),
                }
            }
        }
    }
}
