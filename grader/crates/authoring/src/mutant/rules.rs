//! Which mutations a node of a syntax tree gives. The six grammars name most nodes alike.

use std::collections::BTreeMap;
use std::ops::Range;

use tree_sitter::Node;

use super::{Language, Mutation, MutationKind};

const TABLES: [&str; 7] = [
    "initializer_list",
    "array_initializer",
    "array",
    "list",
    "tuple",
    "array_expression",
    "tuple_expression",
];
const NUMBERS: [&str; 8] = [
    "number_literal",
    "decimal_integer_literal",
    "decimal_floating_point_literal",
    "number",
    "integer",
    "float",
    "integer_literal",
    "float_literal",
];
/// Statements that are not meant to change what is printed, so that no case could miss them.
const INCIDENTAL: [&str; 9] = [
    "sync_with_stdio",
    ".tie(",
    "assert",
    "setrecursionlimit",
    "cerr",
    "stderr",
    ".close()",
    "free(",
    ".reserve(",
];

pub(super) struct Rules<'s> {
    language: Language,
    source: &'s str,
    found: Vec<Mutation>,
    /// Where each type stands, in a language that needs all of them changed at once.
    types: BTreeMap<&'s str, Vec<Range<usize>>>,
}

impl<'s> Rules<'s> {
    pub fn new(language: Language, source: &'s str) -> Self {
        Self {
            language,
            source,
            found: Vec::new(),
            types: BTreeMap::new(),
        }
    }

    pub fn finish(mut self) -> Vec<Mutation> {
        for (name, spans) in self.types {
            let narrowed = |narrow: &&str| Mutation {
                kind: MutationKind::Type,
                spans: spans.clone(),
                replacement: (*narrow).into(),
            };
            self.found
                .extend(self.language.narrower(name).iter().map(narrowed));
        }
        self.found
    }

    fn text(&self, node: Node) -> &'s str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn replace(&mut self, kind: MutationKind, node: Node, replacement: impl Into<String>) {
        if self.source.get(node.byte_range()).is_some() {
            self.found.push(Mutation {
                kind,
                spans: vec![node.byte_range()],
                replacement: replacement.into(),
            });
        }
    }

    /// Notes the mutations of `node` itself, and says whether those within it are wanted.
    pub fn visit(&mut self, node: Node) -> bool {
        let text = self.text(node);
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            _ if !node.is_named() => {}
            "assert_statement" | "attribute_item" | "static_assert_declaration" => return false,
            "expression_statement"
                if INCIDENTAL.iter().any(|word| text.contains(word)) && !text.contains('{') =>
            {
                return false;
            }
            "expression_statement" => self.statement(node),
            "break_statement" | "break_expression" => self.leap(node, "break", "continue"),
            "continue_statement" | "continue_expression" => self.leap(node, "continue", "break"),
            "binary_expression"
            | "binary_operator"
            | "boolean_operator"
            | "comparison_operator"
            | "update_expression"
            | "assignment_expression"
            | "augmented_assignment"
            | "augmented_assignment_expression"
            | "compound_assignment_expr"
            | "range_expression" => self.operators(node),
            "unary_expression" | "not_operator" if text.starts_with(['!', 'n']) => {
                node.named_child(0).into_iter().for_each(|operand| {
                    self.replace(MutationKind::Operator, node, self.text(operand))
                });
            }
            "if_statement"
            | "if_expression"
            | "elif_clause"
            | "conditional_expression"
            | "ternary_expression" => {
                field("condition")
                    .into_iter()
                    .for_each(|condition| self.condition(condition));
            }
            "array_declarator" => self.size(field("size")),
            "array_expression" | "array_type" => self.size(field("length")),
            "dimensions_expr" => self.size(node.named_child(0)),
            "new_expression"
                if field("constructor").is_some_and(|name| self.text(name).ends_with("Array")) =>
            {
                self.size(field("arguments").and_then(|arguments| arguments.named_child(0)));
            }
            "call" if field("function").is_some_and(|name| self.text(name) == "range") => {
                self.range(field("arguments"))
            }
            "true" | "false" | "boolean_literal" => {
                let opposite = !text.eq_ignore_ascii_case("true");
                self.replace(MutationKind::Constant, node, self.language.truth(opposite));
            }
            "preproc_arg" => self.number(node),
            kind if NUMBERS.contains(&kind) => self.number(node),
            "identifier" | "field_identifier" | "property_identifier"
                if matches!(text, "min" | "max") =>
            {
                self.replace(
                    MutationKind::Operator,
                    node,
                    if text == "min" { "max" } else { "min" },
                );
            }
            "sized_type_specifier"
            | "primitive_type"
            | "integral_type"
            | "floating_point_type"
            | "type_identifier"
            | "identifier" => {
                self.narrow(node);
                return false;
            }
            _ => {}
        }
        true
    }

    fn operators(&mut self, node: Node) {
        let mut cursor = node.walk();
        for operator in node.children(&mut cursor).filter(|child| !child.is_named()) {
            let (left, right) = (operator.prev_named_sibling(), operator.next_named_sibling());
            let is_string =
                |side: Option<Node>| side.is_some_and(|side| side.kind().contains("string"));
            let (kind, others): (_, &[&str]) = match self.text(operator) {
                "<" => (MutationKind::Comparison, &["<=", "!="]),
                "<=" => (MutationKind::Comparison, &["<", "=="]),
                ">" => (MutationKind::Comparison, &[">=", "!="]),
                ">=" => (MutationKind::Comparison, &[">", "=="]),
                "==" => (MutationKind::Comparison, &["!=", "<=", ">="]),
                "===" => (MutationKind::Comparison, &["!==", "<=", ">="]),
                "!=" => (MutationKind::Comparison, &["==", "<", ">"]),
                "!==" => (MutationKind::Comparison, &["===", "<", ">"]),
                ".." if right.is_some() => (MutationKind::Bound, &["..="]),
                "..=" => (MutationKind::Bound, &[".."]),
                _ if is_string(left) || is_string(right) => continue,
                "*" if left.is_some_and(|left| left.kind() == "list") => {
                    self.size(right);
                    continue;
                }
                "+" => (MutationKind::Operator, &["-"]),
                "-" => (MutationKind::Operator, &["+"]),
                "*" => (MutationKind::Operator, &["+"]),
                "/" | "//" => (MutationKind::Operator, &["%"]),
                "%" => (MutationKind::Operator, &["/"]),
                "&" => (MutationKind::Operator, &["|"]),
                "|" | "^" => (MutationKind::Operator, &["&"]),
                "+=" => (MutationKind::Operator, &["-=", "="]),
                "-=" => (MutationKind::Operator, &["+="]),
                "*=" | "|=" | "^=" => (MutationKind::Operator, &["="]),
                "++" => (MutationKind::Operator, &["--"]),
                "--" => (MutationKind::Operator, &["++"]),
                "&&" => (MutationKind::Operator, &["||"]),
                "||" => (MutationKind::Operator, &["&&"]),
                "and" => (MutationKind::Operator, &["or"]),
                "or" => (MutationKind::Operator, &["and"]),
                _ => continue,
            };
            others
                .iter()
                .for_each(|&other| self.replace(kind, operator, other));
            let Some((left, right)) = left.zip(right) else {
                continue;
            };
            match self.text(operator) {
                "&&" | "||" | "and" | "or" => [left, right]
                    .into_iter()
                    .for_each(|half| self.replace(MutationKind::Condition, node, self.text(half))),
                "%" => self.replace(MutationKind::Operator, node, self.text(left)),
                "<" | "<=" | ">" | ">=" | ".." if !NUMBERS.contains(&right.kind()) => {
                    self.replace(
                        MutationKind::Bound,
                        right,
                        format!("{} - 1", self.operand(right)),
                    );
                }
                _ => {}
            }
        }
    }

    /// The text of `node`, bracketed if an operator after it could bind to a part of it.
    fn operand(&self, node: Node) -> String {
        let text = self.text(node);
        if text.contains([' ', '+', '-', '<', '?']) {
            format!("({text})")
        } else {
            text.to_owned()
        }
    }

    fn range(&mut self, arguments: Option<Node>) {
        let Some(arguments) = arguments else { return };
        let count = arguments.named_child_count();
        let Some(end) = arguments.named_child(if count > 1 { 1 } else { 0 }) else {
            return;
        };
        for change in ["- 1", "+ 1"] {
            self.replace(
                MutationKind::Bound,
                end,
                format!("{} {change}", self.operand(end)),
            );
        }
        if count == 1 {
            self.replace(MutationKind::Bound, end, format!("1, {}", self.text(end)));
        }
    }

    fn size(&mut self, size: Option<Node>) {
        let Some(size) = size else { return };
        let half = if self.language == Language::Python {
            "// 2"
        } else {
            "/ 2"
        };
        // A table's size cannot shrink without its entries, so only room for data is cut.
        if self.text(size).parse::<u64>().is_ok_and(|size| size <= 9) {
            return;
        }
        for change in ["- 1", half] {
            self.replace(
                MutationKind::ArraySize,
                size,
                format!("{} {change}", self.operand(size)),
            );
        }
    }

    fn condition(&mut self, condition: Node) {
        let is_bracketed = matches!(
            condition.kind(),
            "parenthesized_expression" | "condition_clause"
        );
        let inner = if is_bracketed {
            condition.named_child(0)
        } else {
            Some(condition)
        };
        let Some(inner) = inner.filter(|inner| {
            !inner.kind().starts_with("let_") && !self.text(*inner).contains("__name__")
        }) else {
            return;
        };
        for value in [false, true] {
            self.replace(MutationKind::Condition, inner, self.language.truth(value));
        }
    }

    fn statement(&mut self, node: Node) {
        let is_simple = self.language == Language::Python
            || self.text(node).ends_with(';')
            || self.language == Language::JavaScript;
        let does_something = node
            .named_child(0)
            .is_some_and(|inner| !inner.kind().contains("string"));
        if is_simple && does_something {
            self.replace(
                MutationKind::Statement,
                node,
                self.language.empty_statement(),
            );
        }
    }

    fn leap(&mut self, node: Node, word: &str, other: &str) {
        self.replace(
            MutationKind::Operator,
            node,
            self.text(node).replacen(word, other, 1),
        );
        if node.kind().ends_with("statement") {
            self.replace(
                MutationKind::Statement,
                node,
                self.language.empty_statement(),
            );
        }
    }

    fn number(&mut self, literal: Node) {
        let is_negation = |parent: &Node| {
            parent.kind().starts_with("unary") && self.text(*parent).starts_with('-')
        };
        let node = literal.parent().filter(is_negation).unwrap_or(literal);
        let text = self.text(node).trim_end();
        let digits = text.trim_end_matches(['L', 'l', 'U', 'u', 'n']);
        let (digits, suffix) = text.split_at(digits.find(['i', 'u']).unwrap_or(digits.len()));
        let parent = node.parent();
        let is_size = parent.is_some_and(|p| {
            ["size", "length"]
                .iter()
                .any(|&name| p.child_by_field_name(name) == Some(node))
        });
        let is_status =
            parent.is_some_and(|p| p.kind() == "return_statement" && self.is_in_main(p));
        if is_size || is_status {
            return;
        }
        let Ok(value) = digits.replace(['_', '\''], "").parse::<i64>() else {
            // An infinity or a tolerance.
            match digits.parse::<f64>() {
                Ok(value) if value.abs() >= 1e4 => self.replace(
                    MutationKind::Constant,
                    node,
                    format!("{:e}", value.abs().sqrt().round().copysign(value)),
                ),
                Ok(value) if value != 0.0 && value.abs() < 1e-3 => self.replace(
                    MutationKind::Constant,
                    node,
                    format!("{:e}", 0.1f64.copysign(value)),
                ),
                Ok(value) => {
                    self.replace(MutationKind::Constant, node, format!("{:?}", value + 1.0))
                }
                Err(_) => {}
            }
            return;
        };
        let in_table =
            parent.is_some_and(|p| TABLES.contains(&p.kind()) && p.named_child_count() > 1);
        let (kind, others) = match value {
            _ if in_table => (
                MutationKind::TableEntry,
                vec![
                    value.saturating_neg(),
                    if value == 0 {
                        1
                    } else {
                        value - value.signum()
                    },
                ],
            ),
            -9..=15 => (MutationKind::Constant, vec![value + 1, value - 1]),
            16..10_000 => (MutationKind::Constant, vec![value - 1, value / 2]),
            _ => (
                MutationKind::Constant,
                vec![value - value.signum(), value / 1000],
            ),
        };
        for other in others {
            let after_sign = self.source[..node.start_byte()].ends_with('-');
            let other = if other < 0 && after_sign {
                format!("({other}{suffix})")
            } else {
                format!("{other}{suffix}")
            };
            self.replace(kind, node, other);
        }
    }

    fn is_in_main(&self, node: Node) -> bool {
        let function = std::iter::successors(Some(node), Node::parent)
            .find(|outer| outer.kind() == "function_definition");
        function
            .and_then(|f| f.child_by_field_name("declarator"))
            .is_some_and(|name| self.text(name).starts_with("main"))
    }

    fn narrow(&mut self, node: Node) {
        let name = self.text(node);
        let narrower = self.language.narrower(name);
        let is_mains = node.parent().is_some_and(|parent| {
            parent.kind() == "function_definition" && self.is_in_main(parent)
        });
        if narrower.is_empty() || is_mains {
        } else if self.language.has_strict_numbers() {
            self.types.entry(name).or_default().push(node.byte_range());
        } else {
            narrower
                .iter()
                .for_each(|&narrow| self.replace(MutationKind::Type, node, narrow));
        }
    }
}
