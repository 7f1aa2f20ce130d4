//! One source file and its syntax tree, which is parsed only when a query needs it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::node::NodeData;
use super::{Call, Node, Syntax};

/// A larger file is not parsed, so nothing is found in it and it is compiled as it is.
pub(crate) const LARGEST_PARSED: usize = 2 << 20;
/// Nodes that are nested deeper are left out, which bounds the cost of walking up the tree.
const DEEPEST: usize = 500;
/// Macros that are set on an author's own machine, and never here.
const UNSET_MACROS: &[&str] = &[
    "LOCAL",
    "DEBUG",
    "_DEBUG",
    "_WIN32",
    "WIN32",
    "_MSC_VER",
    "__APPLE__",
];

/// A range of the source, and the text to put in its place.
pub(crate) type Edit = (Range<usize>, String);

#[derive(Debug)]
pub(crate) struct Code {
    pub source: Arc<[u8]>,
    pub syntax: Syntax,
    nodes: OnceLock<Vec<NodeData>>,
}

impl Code {
    pub fn new(source: impl Into<Arc<[u8]>>, syntax: Syntax) -> Self {
        Self {
            source: source.into(),
            syntax,
            nodes: OnceLock::new(),
        }
    }

    /// The tree in pre-order, without the branches that the C preprocessor is sure to drop. The
    /// grammar takes a macro's body for plain text, so those are parsed into a second tree.
    pub(super) fn data(&self) -> &[NodeData] {
        self.nodes.get_or_init(|| {
            let mut nodes = Vec::new();
            if self.source.len() > LARGEST_PARSED {
                return nodes;
            }
            self.append_tree(&self.source, &mut nodes);
            if nodes.iter().any(|node| node.kind == "preproc_arg") {
                let mut bodies = vec![b' '; self.source.len() + 2];
                for body in nodes.iter().filter(|node| node.kind == "preproc_arg") {
                    bodies[body.range.clone()].copy_from_slice(&self.source[body.range.clone()]);
                    bodies[body.range.end..][..2].copy_from_slice(b"\n;");
                }
                self.append_tree(&bodies, &mut nodes);
            }
            nodes
        })
    }

    fn append_tree(&self, text: &[u8], nodes: &mut Vec<NodeData>) {
        let Some((tree, grammar)) = self.syntax.parse(text).zip(self.syntax.grammar()) else {
            return;
        };
        let mut macros = Vec::new();
        let mut cursor = tree.walk();
        // The ancestors of the cursor's node, each with its condition's value if it is an `#if`.
        let mut open: Vec<(usize, Option<bool>)> = Vec::new();
        loop {
            let node = cursor.node();
            let field = cursor
                .field_id()
                .and_then(|id| grammar.field_name_for_id(id.get()))
                .unwrap_or_default();
            let condition = open.last().and_then(|(_, condition)| *condition);
            let is_dropped = condition == Some(field == "alternative");
            if !is_dropped && !node.is_missing() && open.len() < DEEPEST {
                let kind = grammar.node_kind_for_id(node.kind_id()).unwrap_or("ERROR");
                let length = self.source.len();
                nodes.push(NodeData {
                    kind,
                    field,
                    is_named: node.is_named(),
                    range: node.start_byte().min(length)..node.end_byte().min(length),
                    parent: open.last().map(|(index, _)| *index),
                    subtree_end: nodes.len() + 1,
                });
                if cursor.goto_first_child() {
                    let condition = kind
                        .starts_with("preproc")
                        .then(|| preprocess(node, text, &mut macros));
                    open.push((nodes.len() - 1, condition.flatten()));
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some((parent, _)) = open.pop() else {
                    return;
                };
                nodes[parent].subtree_end = nodes.len();
                cursor.goto_parent();
            }
        }
    }

    /// Whether `text` occurs anywhere, even in a comment. This needs no parsing.
    pub fn contains(&self, text: &str) -> bool {
        memchr::memmem::find(&self.source, text.as_bytes()).is_some()
    }

    /// Whether it has a grammar, and is not too large or too costly to parse.
    pub fn is_parsed(&self) -> bool {
        !self.data().is_empty()
    }

    pub fn is_parsed_cleanly(&self) -> bool {
        self.is_parsed() && self.nodes().all(|node| node.kind() != "ERROR")
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.data().len()).map(|index| Node::new(self, index))
    }

    /// The file's top-level statements and declarations.
    pub fn top_level(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes().take(1).flat_map(Node::children)
    }

    /// Every identifier or keyword that is one of `words`.
    pub fn words(&self, words: &[&str]) -> Vec<Node<'_>> {
        if !words.iter().any(|word| self.contains(word)) {
            return Vec::new();
        }
        let is_wanted = |node: &Node| words.iter().any(|word| node.is_text(word)) && node.is_word();
        self.nodes().filter(is_wanted).collect()
    }

    pub fn has_word(&self, words: &[&str]) -> bool {
        !self.words(words).is_empty()
    }

    /// Every use of a dotted name such as `System.in`.
    pub fn members(&self, dotted: &str) -> Vec<Node<'_>> {
        let last = dotted.rsplit('.').next().unwrap_or(dotted);
        let parents = self.words(&[last]).into_iter().filter_map(Node::parent);
        parents
            .filter(|node| node.compact_text().ends_with(dotted))
            .collect()
    }

    /// Every call of a function, method or constructor with one of these names.
    pub fn calls(&self, names: &[&str]) -> Vec<Call<'_>> {
        self.words(names)
            .into_iter()
            .filter_map(Node::as_callee)
            .collect()
    }

    /// The name and the whole definition of every function or method called `name`.
    pub fn definitions(&self, name: &str) -> Vec<(Node<'_>, Node<'_>)> {
        let names = self.words(&[name]).into_iter();
        names
            .filter_map(|name| Some((name, name.defined_function()?)))
            .collect()
    }

    /// The name in the definition of a `main` at which the program can start.
    pub fn main_function(&self) -> Option<Node<'_>> {
        const BODIES: &[&str] = &[
            "compound_statement",
            "field_declaration_list",
            "declaration_list",
            "block",
        ];
        if self.syntax == Syntax::Java {
            return self.definitions("main").first().map(|(name, _)| *name);
        }
        // The C grammar knows no function without a return type, so this goes by tokens.
        let is_definition = |name: &Node| {
            name.next_token().is_some_and(|token| token.is_text("("))
                && name.ancestor(BODIES).is_none()
                && (name.defined_function().is_some() || name.ancestor(&["declaration"]).is_none())
        };
        self.words(&["main", "_tmain"])
            .into_iter()
            .find(is_definition)
    }

    /// The edits that replace every use of the name `from`.
    pub fn renamed(&self, from: &str, to: &str) -> Vec<Edit> {
        self.words(&[from])
            .into_iter()
            .map(|word| word.replaced_by(to))
            .collect()
    }

    /// The edit that adds `text` at the end.
    pub fn appended(&self, text: String) -> Edit {
        (self.source.len()..self.source.len(), text)
    }

    /// The source with `edits` made. Every line keeps its number. An edit that overlaps an
    /// earlier one is dropped.
    pub fn edited(&self, mut edits: Vec<Edit>) -> Vec<u8> {
        edits.sort_by_key(|(range, _)| range.start);
        let (mut result, mut done) = (Vec::new(), 0);
        for (range, text) in edits {
            if range.start < done {
                continue;
            }
            result.extend(&self.source[done..range.start]);
            result.extend(text.bytes());
            let replaced = self.source[range.clone()].split_inclusive(|&byte| byte == b'\n');
            for line in replaced.filter(|line| line.ends_with(b"\n")) {
                let is_continued = line.trim_ascii_end().ends_with(b"\\");
                result.extend(if is_continued { "\\\n" } else { "\n" }.bytes());
            }
            done = range.end;
        }
        result.extend(&self.source[done..]);
        result
    }
}

/// Adds the name of a `#define` to `macros`. For an `#if`, gives its condition's value if that is known.
fn preprocess<'a>(
    node: tree_sitter::Node,
    text: &'a [u8],
    macros: &mut Vec<&'a str>,
) -> Option<bool> {
    let field = |name| node.child_by_field_name(name)?.utf8_text(text).ok();
    match node.kind() {
        "preproc_def" => {
            macros.extend(field("name").filter(|name| UNSET_MACROS.contains(name)));
            None
        }
        "preproc_if" => (field("condition")? == "0").then_some(false),
        "preproc_ifdef" => {
            let is_set = match field("name")? {
                "ONLINE_JUDGE" => true,
                name if UNSET_MACROS.contains(&name) && !macros.contains(&name) => false,
                _ => return None,
            };
            Some(is_set == (node.child(0)?.kind() == "#ifdef"))
        }
        _ => None,
    }
}
