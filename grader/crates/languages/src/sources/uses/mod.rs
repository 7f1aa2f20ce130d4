//! Finds the uses of a name or a construct in syntax trees, where comments and strings do not count.

mod recursion;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use super::Use;
use crate::Syntax;
use crate::syntax::{Call, Code, Node};

const IMPORTS: &[&str] = &[
    "import_statement",
    "import_from_statement",
    "import_declaration",
    "use_declaration",
    "using_declaration",
];
const FUNCTIONS: &[&str] = &[
    "function_definition",
    "function_declaration",
    "method_declaration",
    "method_definition",
    "function_item",
    "constructor_declaration",
];
const LAMBDAS: &[&str] = &[
    "arrow_function",
    "function_expression",
    "lambda",
    "lambda_expression",
];
const TYPES: &[&str] = &[
    "class_definition",
    "class_declaration",
    "class_specifier",
    "struct_specifier",
    "struct_item",
    "enum_item",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
];
const SELF: &[&str] = &["self", "this", "cls", "Self"];

/// The index of a file, and an offset in it.
type Place = (usize, usize);

/// A function that the submission defines.
struct Function<'a> {
    file: usize,
    name: String,
    node: Node<'a>,
    is_method: bool,
}

/// Whether a call is of one of the submission's functions.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum IsOwn {
    No,
    /// It is called on an object whose type is not known.
    Perhaps,
    Yes,
}

struct Program<'a> {
    codes: &'a [Arc<Code>],
    syntax: Syntax,
    functions: Vec<Function<'a>>,
    /// The names of its classes and modules.
    types: HashSet<String>,
    deadline: Instant,
}

/// The search gives up at `deadline`, and its result then means nothing.
pub(super) fn first(
    codes: &[Arc<Code>],
    name: &str,
    certainty: Use,
    deadline: Instant,
) -> Option<Place> {
    let program = Program::new(codes, deadline)?;
    let is_keyword = |node: Node| node.kind() == node.text();
    match name {
        "recursion" => program.recursion(certainty),
        "loop" => program.find(&["for", "while", "do", "loop"], |node| {
            is_keyword(node)
                && !node
                    .parent()
                    .is_some_and(|parent| parent.is(&["impl_item", "higher_ranked_trait_bound"]))
        }),
        _ => {
            let dotted = name
                .trim_end_matches("()")
                .replace("::", ".")
                .replace("->", ".");
            let (qualifier, last) = dotted.rsplit_once('.').unwrap_or(("", &dotted));
            let used = program.find(&[last], |node| match qualifier {
                "" => is_keyword(node) || program.is_use(node, certainty),
                _ => program.has_qualifier(node, qualifier, certainty),
            });
            used.into_iter().chain(program.import_by_path(name)).min()
        }
    }
}

/// What stands before the dot or the `::` in front of `name`, with dots throughout.
fn qualifier_of(name: Node) -> Option<String> {
    name.previous_token()
        .filter(|token| [".", "::", "->", "?."].contains(&&*token.text()))?;
    let whole = name
        .ancestors()
        .find(|node| node.range().start < name.range().start)?;
    let before: String = whole.text_before(name).split_whitespace().collect();
    Some(
        before
            .replace("::", ".")
            .replace("->", ".")
            .trim_end_matches(['.', '?'])
            .to_owned(),
    )
}

/// Whether this identifier gives a variable, a parameter or a field its name.
fn is_binding(name: Node) -> bool {
    let Some(parent) = name.parent() else {
        return false;
    };
    let is = |field| parent.field(field) == Some(name);
    let is_member_target = parent.is(&["attribute", "member_expression"])
        && parent.children().last() == Some(name)
        && is_binding(parent);
    parent.fields("declarator").any(|own| own == name)
        || is_member_target
        || is("pattern")
        || is("left")
            && parent.is(&[
                "assignment",
                "assignment_expression",
                "for_statement",
                "for_in_clause",
                "for_in_statement",
            ])
        || is("name")
            && parent.is(&[
                "variable_declarator",
                "formal_parameter",
                "default_parameter",
                "typed_default_parameter",
                "keyword_argument",
                "enhanced_for_statement",
                "field_declaration",
                "preproc_def",
                "preproc_function_def",
            ])
        || parent.is(&[
            "parameters",
            "lambda_parameters",
            "formal_parameters",
            "typed_parameter",
            "pattern_list",
            "reference_declarator",
            "as_pattern_target",
        ])
}

impl<'a> Program<'a> {
    fn new(codes: &'a [Arc<Code>], deadline: Instant) -> Option<Self> {
        let (mut functions, mut types) = (Vec::new(), HashSet::new());
        for (file, code) in codes.iter().enumerate() {
            for node in code.nodes() {
                let name = if node.is(FUNCTIONS) && node.field("body").is_some() {
                    node.declared_name()
                } else if node.is(LAMBDAS) {
                    node.binding()
                        .filter(|(_, whole)| node.parent() == Some(*whole))
                        .map(|(target, _)| target)
                } else {
                    let name = node
                        .field("name")
                        .filter(|_| node.is(TYPES) && node.field("body").is_some());
                    types.extend(name.map(|name| name.text().into_owned()));
                    None
                };
                let outer = || {
                    node.ancestors().find(|outer| {
                        outer.is(TYPES) || outer.is(FUNCTIONS) || outer.kind() == "impl_item"
                    })
                };
                functions.extend(name.map(|name| Function {
                    file,
                    name: name.text().into_owned(),
                    node,
                    is_method: outer().is_some_and(|outer| !outer.is(FUNCTIONS))
                        || qualifier_of(name).is_some(),
                }));
            }
        }
        Some(Self {
            codes,
            syntax: codes.first()?.syntax,
            functions,
            types,
            deadline,
        })
    }

    fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    fn find(&self, words: &[&str], is_wanted: impl Fn(Node<'a>) -> bool) -> Option<Place> {
        let codes = self.codes.iter().take_while(|_| self.has_time());
        codes.enumerate().find_map(|(file, code)| {
            let found = code
                .words(words)
                .into_iter()
                .take_while(|_| self.has_time())
                .filter(|node| is_wanted(*node));
            Some((file, found.map(|node| node.range().start).min()?))
        })
    }

    fn has_anywhere(&self, word: &str, is_wanted: impl Fn(Node<'a>) -> bool) -> bool {
        self.find(&[word], is_wanted).is_some()
    }

    /// `#include <string.h>`, `require("lodash")` and `import … from "lodash"`.
    fn import_by_path(&self, name: &str) -> Option<Place> {
        let bare = |path: &str| {
            path.trim_matches(['<', '>', '"', '\''])
                .trim_start_matches("node:")
                .to_owned()
        };
        self.codes.iter().enumerate().find_map(|(file, code)| {
            let required = code
                .calls(&["require"])
                .into_iter()
                .filter_map(|call| call.arguments.first().copied());
            let imported = code
                .nodes()
                .filter(|node| node.kind() == "import_statement")
                .filter_map(|node| node.field("source"));
            let mut paths = code.includes().chain(required).chain(imported);
            Some((
                file,
                paths
                    .find(|path| bare(&path.text()) == bare(name))?
                    .range()
                    .start,
            ))
        })
    }

    /// Whether `node` is the last part of a dotted name that ends with `wanted`, or was imported from there.
    fn has_qualifier(&self, node: Node<'a>, wanted: &str, certainty: Use) -> bool {
        match qualifier_of(node) {
            Some(own) => (self.without_alias(&own).into_iter().chain([own]))
                .any(|own| own == wanted || own.ends_with(&format!(".{wanted}"))),
            None => match node.ancestor(IMPORTS) {
                Some(import) => import.compact_text().replace("::", ".").contains(wanted),
                None => {
                    let opens = |import: Node| {
                        let text = import.compact_text().replace("::", ".");
                        import.is(IMPORTS)
                            && text.contains(wanted)
                            && (text.contains('*') || text.contains("namespace"))
                    };
                    self.codes.iter().any(|code| code.top_level().any(opens))
                        && self.is_use(node, certainty)
                }
            },
        }
    }

    /// `numpy.linalg` for `np.linalg`, after `import numpy as np`.
    fn without_alias(&self, qualifier: &str) -> Option<String> {
        let (first, rest) = qualifier.split_at(qualifier.find('.').unwrap_or(qualifier.len()));
        let words = self.codes.iter().flat_map(|code| code.words(&[first]));
        let mut imports = words.filter_map(|word| {
            word.parent()
                .filter(|import| import.field("alias") == Some(word))
        });
        imports.find_map(|import| Some(format!("{}{rest}", import.field("name")?.text())))
    }

    /// Whether the identifier `node` uses what its name stands for in the language or a library.
    fn is_use(&self, node: Node<'a>, certainty: Use) -> bool {
        let name = node.text();
        let is_definition = self
            .functions
            .iter()
            .any(|own| own.name == name && own.node.declared_name() == Some(node));
        if is_definition || is_binding(node) {
            return false;
        }
        let is_own_import = node.ancestor(IMPORTS).is_some()
            && (self.types.contains(&*name)
                || self
                    .functions
                    .iter()
                    .any(|own| own.name == name && !own.is_method));
        match node.as_callee() {
            // A required function may be the submission's own.
            Some(_) if certainty == Use::Possible => true,
            Some(call) => {
                !self.types.contains(&*name)
                    && self
                        .functions
                        .iter()
                        .all(|own| self.calls(&call, own) == IsOwn::No)
            }
            None if node.ancestor(IMPORTS).is_some() => {
                !is_own_import || certainty == Use::Possible
            }
            None => {
                let is_own = self.types.contains(&*name)
                    || self.functions.iter().any(|own| own.name == name);
                (certainty == Use::Possible || !is_own) && !self.has_anywhere(&name, is_binding)
            }
        }
    }

    fn calls(&self, call: &Call<'a>, function: &Function<'a>) -> IsOwn {
        if !call.name.is_text(&function.name) || !self.fits(call, function) {
            return IsOwn::No;
        }
        let has_implicit_this = matches!(self.syntax, Syntax::Java | Syntax::Cpp);
        match qualifier_of(call.name) {
            None if function.is_method && !has_implicit_this => IsOwn::No,
            None => IsOwn::Yes,
            Some(own) if SELF.contains(&own.as_str()) || self.types.contains(&own) => {
                if function.is_method {
                    IsOwn::Yes
                } else {
                    IsOwn::No
                }
            }
            Some(own) if self.is_foreign(&own) => IsOwn::No,
            Some(_) if function.is_method => IsOwn::Perhaps,
            // One of the submission's other modules may be imported under any name.
            Some(own)
                if self.codes.len() > 1
                    && self.has_anywhere(&own, |node| node.ancestor(IMPORTS).is_some()) =>
            {
                IsOwn::Perhaps
            }
            Some(_) => IsOwn::No,
        }
    }

    /// Whether `qualifier` is sure to be the library's: its namespace or class, or a variable that
    /// is declared with one of its types.
    fn is_foreign(&self, qualifier: &str) -> bool {
        let name = qualifier.rsplit('.').next().unwrap_or(qualifier);
        let is_class = name.starts_with(char::is_uppercase)
            && name.chars().all(char::is_alphanumeric)
            && !self.has_anywhere(name, is_binding);
        let declared_type = |node: Node<'a>| {
            node.ancestors()
                .take(3)
                .find_map(|outer| outer.field("type"))
                .filter(|_| is_binding(node))
        };
        let is_foreign_type = |own: Node| {
            let first = own
                .descendants()
                .filter(|part| part.is_word())
                .find(|part| !part.is_text("std"));
            first.is_some_and(|first| {
                !self.types.contains(&*first.text())
                    && !["auto", "var", "unique_ptr", "shared_ptr", "Box", "Option"]
                        .contains(&&*first.text())
            })
        };
        let is_foreign_variable = matches!(self.syntax, Syntax::Java | Syntax::Cpp)
            && self.has_anywhere(name, |node| {
                declared_type(node).is_some_and(is_foreign_type)
            })
            && !self.has_anywhere(name, |node| {
                declared_type(node).is_some_and(|own| !is_foreign_type(own))
            });
        ["std", "ranges", "super", "super()"].contains(&name) || is_class || is_foreign_variable
    }

    /// Whether the number of arguments fits, in a language that overloads by it.
    fn fits(&self, call: &Call, function: &Function) -> bool {
        let list = function
            .node
            .descendants()
            .find_map(|node| node.field("parameters"));
        let Some(list) = list.filter(|_| matches!(self.syntax, Syntax::Java | Syntax::Cpp)) else {
            return true;
        };
        let count = list.children().filter(|own| !own.is_text("void")).count();
        let optional = list
            .children()
            .filter(|own| own.kind() == "optional_parameter_declaration")
            .count();
        list.text().contains("...") || (count - optional..=count).contains(&call.arguments.len())
    }
}
