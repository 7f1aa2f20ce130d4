//! Connects a driver to a function that is there, but not quite as declared: it takes a reference,
//! is `static`, or is a member of a class.

use salto_model::FileChange;

use crate::Syntax;
use crate::syntax::{Code, Edit, Node};
use crate::working_copy::WorkingCopy;

/// A function that a driver declares and the linker did not find.
struct Prototype {
    name: String,
    result: String,
    /// Each as it is declared.
    parameters: Vec<String>,
    /// Each with the name `salto_N`.
    numbered_parameters: Vec<String>,
}

impl Prototype {
    fn missing(copy: &WorkingCopy, log: &str) -> Option<Self> {
        let mut symbols =
            regex!(r"undefined (?:reference to|symbol:) [`']?(\w+)").captures_iter(log);
        symbols.find_map(|parts| {
            let declared_in = |index| {
                copy.code(index)
                    .words(&[&parts[1]])
                    .into_iter()
                    .find_map(Self::declared_at)
            };
            copy.included().into_iter().find_map(declared_in)
        })
    }

    fn declared_at(name: Node) -> Option<Self> {
        let declarator = name
            .parent()
            .filter(|parent| parent.kind() == "function_declarator")?;
        let declaration = declarator.ancestor(&["declaration"])?;
        let parameters = declarator
            .field("parameters")?
            .children()
            .filter(|parameter| !parameter.is_text("void"));
        let parameters: Vec<Node> = parameters.collect();
        let numbered = |(number, parameter): (usize, &Node)| {
            let text = parameter.text();
            let (before, after) = match parameter.declared_name() {
                Some(name) => (parameter.text_before(name), parameter.text_after(name)),
                None => {
                    let (kind, bounds) = text.split_at(text.find('[').unwrap_or(text.len()));
                    (kind.into(), bounds.into())
                }
            };
            format!(
                "{before} salto_{number}{}",
                after.split('=').next().unwrap_or_default()
            )
        };
        Some(Self {
            name: name.text().into_owned(),
            result: declaration
                .text_before(name)
                .trim_start_matches("extern ")
                .trim()
                .to_owned(),
            parameters: parameters
                .iter()
                .map(|parameter| parameter.text().into_owned())
                .collect(),
            numbered_parameters: parameters.iter().enumerate().map(numbered).collect(),
        })
    }
}

pub(in crate::repair) fn missing_signature(copy: &WorkingCopy, log: &str) -> Option<String> {
    let Prototype {
        name,
        result,
        parameters,
        ..
    } = Prototype::missing(copy, log)?;
    Some(format!("{result} {name}({})", parameters.join(", ")))
}

/// Renames the submitted function, and adds one with the declared signature that calls it.
pub(super) fn forward_function(copy: &mut WorkingCopy, log: &str) -> bool {
    let prototype = Prototype::missing(copy, log).filter(|_| copy.language.syntax == Syntax::Cpp);
    let Some(Prototype {
        name,
        result,
        numbered_parameters,
        ..
    }) = prototype
    else {
        return false;
    };
    let new_name = format!("{name}_of_submission");
    let passed: Vec<String> = (0..numbered_parameters.len())
        .map(|number| format!("salto_{number}"))
        .collect();
    let (declared, passed) = (numbered_parameters.join(", "), passed.join(", "));
    copy.edit_all(FileChange::ForwardedFunction(name.clone()), |code| {
        let definitions = code.definitions(&name);
        let Some((defined, _)) = definitions.first().filter(|_| !code.contains(&new_name)) else {
            return Vec::new();
        };
        let body = format!("return {}{new_name}({passed});", receiver(*defined));
        let forwarder =
            format!("\nusing namespace std;\n{result} {name}({declared}) {{ {body} }}\n");
        let mut edits = code.renamed(&name, &new_name);
        edits.push(code.appended(forwarder));
        edits
    })
}

/// What must stand before the function that is defined at `name`, to call it from outside.
fn receiver(name: Node) -> String {
    let owner = name.ancestor(&[
        "qualified_identifier",
        "class_specifier",
        "struct_specifier",
        "namespace_definition",
    ]);
    let scope = owner.and_then(|owner| owner.field("scope").or(owner.field("name")));
    match owner.map(Node::kind).zip(scope.map(Node::text)) {
        Some(("namespace_definition", namespace)) => format!("{namespace}::"),
        Some((_, class)) => format!("(new {class}())->"),
        None => String::new(),
    }
}

/// Gets the submission's own `main` out of the driver's way.
pub(super) fn rename_main(code: &Code) -> Vec<Edit> {
    let Some(main) = code.main_function() else {
        return Vec::new();
    };
    // Only `main` may go without a return type.
    let is_typed = main.previous_token().is_some_and(Node::is_word);
    let uses = code
        .words(&["main"])
        .into_iter()
        .filter(|name| name.next_token().is_some_and(|next| next.is_text("(")));
    let renamed = |name: Node| {
        name.replaced_by(if name == main && !is_typed {
            "int main_of_submission"
        } else {
            "main_of_submission"
        })
    };
    uses.map(renamed).collect()
}
