//! What an adapter needs to know of a C or C++ function's definition.

use std::iter::successors;

use crate::syntax::{Code, Node};

#[derive(Clone, Default)]
pub(super) struct Parameter {
    /// Its type, without `const`, pointers and references.
    pub base: String,
    /// How many `*` and `[]` it has.
    pub pointers: usize,
    /// Whether `base` is a type of the language itself, and so no container.
    pub is_primitive: bool,
    /// `&`, `&&` or nothing.
    pub reference: &'static str,
    pub has_default: bool,
}

pub(super) struct Definition {
    /// The expressions by which it may be called.
    pub callees: Vec<String>,
    /// The namespace that it is in, with a `::` after each part.
    pub namespace: String,
    pub parameters: Vec<Parameter>,
    pub is_template: bool,
    /// The type of its result, as [`Parameter::base`].
    pub result: String,
}

fn declarators(node: Node) -> impl Iterator<Item = Node> {
    successors(node.field("declarator"), |outer| match outer.kind() {
        "reference_declarator" | "abstract_reference_declarator" | "parenthesized_declarator" => {
            outer.children().next()
        }
        _ => outer.field("declarator"),
    })
}

impl Parameter {
    /// `None` for what no adapter can fill, such as `int grid[][10]` or a pointer to a function.
    fn of(node: Node) -> Option<Self> {
        let count = |ending: &str| {
            declarators(node)
                .filter(|declarator| declarator.kind().ends_with(ending))
                .count()
        };
        let base = node.field("type")?;
        let reference = declarators(node)
            .find(|declarator| declarator.kind().ends_with("reference_declarator"));
        (count("array_declarator") < 2 && count("parenthesized_declarator") == 0).then(|| Self {
            base: base.text().into_owned(),
            pointers: count("pointer_declarator") + count("array_declarator"),
            is_primitive: base.is(&["primitive_type", "sized_type_specifier"])
                || base.text().ends_with("size_t"),
            reference: reference.map_or("", |reference| {
                if reference.text().starts_with("&&") {
                    "&&"
                } else {
                    "&"
                }
            }),
            has_default: node.field("default_value").is_some(),
        })
    }
}

impl Definition {
    pub fn of(name: Node, definition: Node, is_cpp: bool) -> Option<Self> {
        let list = name
            .ancestor(&["function_declarator"])?
            .field("parameters")?;
        let parameters = list
            .children()
            .filter(|parameter| !parameter.is_text("void"))
            .map(Parameter::of)
            .collect::<Option<Vec<_>>>()?;
        let scopes = |kinds: &[&str]| {
            let names = definition
                .ancestors()
                .filter(|owner| owner.is(kinds))
                .filter_map(|owner| owner.field("name"));
            names.fold(String::new(), |inner, name| {
                format!("{}::{inner}", name.text())
            })
        };
        let (namespace, classes) = (
            scopes(&["namespace_definition"]),
            scopes(&["class_specifier", "struct_specifier"]),
        );
        // `Stats::` before the name may be a class or a namespace.
        let qualifier = name
            .ancestors()
            .take_while(|node| node.kind() == "qualified_identifier")
            .last();
        let owner = classes
            + &qualifier
                .map(|whole| whole.text_before(name))
                .unwrap_or_default();
        let name = name.text();
        let mut callees = vec![if is_cpp {
            format!("::{namespace}{owner}{name}")
        } else {
            format!("({name})")
        }];
        callees.extend(
            owner
                .strip_suffix("::")
                .map(|class| format!("(new ::{namespace}{class}())->{name}")),
        );
        Some(Self {
            callees,
            namespace,
            is_template: definition.ancestor(&["template_declaration"]).is_some()
                || parameters.iter().any(|parameter| parameter.base == "auto"),
            parameters,
            result: definition
                .field("type")
                .map(|base| base.text().into_owned())
                .unwrap_or_default(),
        })
    }
}

/// The names of the members of the structure `type_name`, if `code` defines it.
pub(super) fn members(code: &Code, type_name: &str) -> Option<Vec<String>> {
    let name = type_name.split_whitespace().last()?;
    let body = code.words(&[name]).into_iter().find_map(|word| {
        let parent = word.parent()?;
        let structure = if parent.kind() == "type_definition" {
            parent.field("type")?
        } else {
            parent
        };
        structure
            .field("body")
            .filter(|body| body.kind() == "field_declaration_list")
    })?;
    let fields = body
        .children()
        .filter(|field| field.kind() == "field_declaration")
        .flat_map(|field| field.fields("declarator"));
    let data = fields.filter(|declarator| declarator.kind() != "function_declarator");
    Some(
        data.filter_map(Node::declared_name)
            .map(|member| member.text().into_owned())
            .collect(),
    )
}
