//! A node of a syntax tree, and the questions about it that are the same in every grammar.

use std::borrow::Cow;
use std::iter::successors;
use std::ops::Range;

use super::{Code, Edit};

const STRINGS: &[&str] = &[
    "string_literal",
    "raw_string_literal",
    "string",
    "template_string",
];
const CALLS: &[&str] = &[
    "call_expression",
    "call",
    "method_invocation",
    "object_creation_expression",
];
const FUNCTIONS: &[&str] = &[
    "function_definition",
    "function_declaration",
    "method_declaration",
    "function_item",
];
/// The nodes that give a variable or a macro its value, each with the field of its target.
const BINDINGS: &[(&str, &str)] = &[
    ("assignment", "left"),
    ("assignment_expression", "left"),
    ("as_pattern", "alias"),
    ("init_declarator", "declarator"),
    ("variable_declarator", "name"),
    ("resource", "name"),
    ("let_declaration", "pattern"),
    ("const_item", "name"),
    ("static_item", "name"),
    ("preproc_def", "name"),
];

#[derive(Debug)]
pub(super) struct NodeData {
    pub kind: &'static str,
    /// Its role in its parent, or empty.
    pub field: &'static str,
    pub is_named: bool,
    pub range: Range<usize>,
    pub parent: Option<usize>,
    /// The index after its last descendant.
    pub subtree_end: usize,
}

/// Unlike tree-sitter's own node, it finds its parent in constant time, and knows its text.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    code: &'a Code,
    index: usize,
}

/// A call of a function, method or constructor.
pub(crate) struct Call<'a> {
    pub node: Node<'a>,
    /// The last identifier before the parentheses.
    pub name: Node<'a>,
    pub arguments: Vec<Node<'a>>,
    /// What lies between the parentheses.
    pub inside: Range<usize>,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.code, other.code)
    }
}

impl<'a> Node<'a> {
    pub(super) fn new(code: &'a Code, index: usize) -> Self {
        Self { code, index }
    }

    fn data(self) -> &'a NodeData {
        &self.code.data()[self.index]
    }

    pub fn kind(self) -> &'static str {
        self.data().kind
    }

    pub fn is(self, kinds: &[&str]) -> bool {
        kinds.contains(&self.kind())
    }

    pub fn range(self) -> Range<usize> {
        self.data().range.clone()
    }

    pub fn text(self) -> Cow<'a, str> {
        String::from_utf8_lossy(&self.code.source[self.range()])
    }

    /// Its text up to its descendant `inner`.
    pub fn text_before(self, inner: Self) -> Cow<'a, str> {
        String::from_utf8_lossy(&self.code.source[self.range().start..inner.range().start])
    }

    /// Its text after its descendant `inner`.
    pub fn text_after(self, inner: Self) -> Cow<'a, str> {
        String::from_utf8_lossy(&self.code.source[inner.range().end..self.range().end])
    }

    pub fn is_text(self, text: &str) -> bool {
        self.code.source[self.range()] == *text.as_bytes()
    }

    /// Its text without white space.
    pub fn compact_text(self) -> String {
        self.text().split_whitespace().collect()
    }

    pub fn replaced_by(self, text: impl Into<String>) -> Edit {
        (self.range(), text.into())
    }

    pub fn preceded_by(self, text: impl Into<String>) -> Edit {
        (self.range().start..self.range().start, text.into())
    }

    pub fn parent(self) -> Option<Self> {
        Some(Self::new(self.code, self.data().parent?))
    }

    /// From its parent up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(self.parent(), |node| node.parent())
    }

    /// The nearest ancestor of one of these kinds.
    pub fn ancestor(self, kinds: &[&str]) -> Option<Self> {
        self.ancestors().find(|node| node.is(kinds))
    }

    /// Itself and all below it.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.index..self.data().subtree_end).map(move |index| Self::new(self.code, index))
    }

    pub fn contains(self, other: Self) -> bool {
        (self.index..self.data().subtree_end).contains(&other.index)
    }

    /// Its children, without punctuation, keywords and comments.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let within =
            move |index| (index < self.data().subtree_end).then(|| Self::new(self.code, index));
        successors(within(self.index + 1), move |child| {
            within(child.data().subtree_end)
        })
        .filter(|child| child.data().is_named && !child.is_comment())
    }

    /// Its children in the role `name`.
    pub fn fields(self, name: &str) -> impl Iterator<Item = Self> {
        self.children()
            .filter(move |child| child.data().field == name)
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.fields(name).next()
    }

    pub fn is_comment(self) -> bool {
        self.kind().ends_with("comment")
    }

    /// Whether it is a string or a character literal.
    pub fn is_quoted(self) -> bool {
        self.is(STRINGS) || self.is(&["char_literal", "character_literal", "regex"])
    }

    fn is_token(self) -> bool {
        self.data().subtree_end == self.index + 1 && !self.is_comment()
    }

    /// Whether it is an identifier or a keyword.
    pub fn is_word(self) -> bool {
        let is_keyword = || !self.data().is_named && self.kind().starts_with(char::is_alphabetic);
        self.is_token()
            && (self.kind().ends_with("identifier")
                || self.kind() == "primitive_type"
                || is_keyword())
    }

    pub fn has_word(self, word: &str) -> bool {
        self.descendants()
            .any(|node| node.is_text(word) && node.is_word())
    }

    pub fn next_token(self) -> Option<Self> {
        let later = self.data().subtree_end..self.code.data().len();
        later
            .map(|index| Self::new(self.code, index))
            .find(|node| node.is_token())
    }

    pub fn previous_token(self) -> Option<Self> {
        let earlier = (0..self.index).rev();
        earlier
            .map(|index| Self::new(self.code, index))
            .find(|node| node.is_token())
    }

    /// What lies between its quotes, with escapes as written, if it is a string literal or the
    /// body of a macro that is one.
    pub fn string(self) -> Option<String> {
        let is_macro = self.kind() == "preproc_arg" && self.text().starts_with('"');
        let text = (self.is(STRINGS) || is_macro).then(|| self.text())?;
        let (start, quote) = text.match_indices(['"', '\'', '`']).next()?;
        Some(text[start + 1..].rsplit_once(quote)?.0.to_owned())
    }

    /// The contents of all string literals within it.
    pub fn strings(self) -> Vec<String> {
        self.descendants().filter_map(Self::string).collect()
    }

    /// The call in which this identifier names what is called.
    pub fn as_callee(self) -> Option<Call<'a>> {
        let node = self.ancestors().take(4).find(|node| node.is(CALLS))?;
        let list = node.field("arguments")?;
        let Range { start, end } = list.range();
        (list.previous_token()? == self && start + 1 < end).then(|| Call {
            node,
            name: self,
            arguments: list.children().collect(),
            inside: start + 1..end - 1,
        })
    }

    pub fn as_call(self) -> Option<Call<'a>> {
        self.field("arguments")?.previous_token()?.as_callee()
    }

    /// The call of which this expression is an argument.
    pub fn receiving_call(self) -> Option<Call<'a>> {
        self.parent()
            .filter(|list| list.data().field == "arguments")?
            .parent()?
            .as_call()
    }

    /// The definition in which this identifier names the function.
    pub fn defined_function(self) -> Option<Self> {
        let is_name = |node: &Self| {
            matches!(node.data().field, "name" | "declarator")
                || node
                    .parent()
                    .is_some_and(|parent| parent.kind() == "reference_declarator")
        };
        let definition =
            successors(Some(self), |node| node.parent()).find(|node| !is_name(node))?;
        (definition.is(FUNCTIONS) && definition.field("body").is_some()).then_some(definition)
    }

    /// The identifier that this definition or C declarator declares.
    pub fn declared_name(self) -> Option<Self> {
        let inner = |node: &Self| match node.kind() {
            "reference_declarator" | "parenthesized_declarator" => node.children().next(),
            _ => node.field("declarator").or_else(|| node.field("name")),
        };
        successors(Some(self), inner)
            .last()
            .filter(|name| name.is_word())
    }

    /// The target and the whole of the nearest assignment or initialisation within its statement.
    pub fn binding(self) -> Option<(Self, Self)> {
        let mut within = self
            .ancestors()
            .take_while(|node| !node.kind().ends_with("statement") && node.kind() != "block");
        within.find_map(|node| {
            let (_, target) = BINDINGS.iter().find(|(kind, _)| *kind == node.kind())?;
            Some((node.field(target)?, node))
        })
    }
}

impl Call<'_> {
    /// What stands before the name, without white space: `std::`, `fs.`, `new`.
    pub fn qualifier(&self) -> String {
        self.node
            .text_before(self.name)
            .split_whitespace()
            .collect()
    }

    pub fn has_first_argument(&self, text: &str) -> bool {
        self.arguments
            .first()
            .is_some_and(|first| first.is_text(text))
    }
}
