//! Adapters for Rust.

use salto_model::{Signature, Type};

use super::{Adapter, files_to_search, label, spellings, starter};
use crate::file::File;
use crate::syntax::Node;
use crate::working_copy::WorkingCopy;

/// The ways to call `function`, the likeliest first.
pub(super) fn adapters(copy: &WorkingCopy, _number: usize, function: &Signature) -> Vec<Adapter> {
    let mut adapters = Vec::new();
    for name in spellings(function) {
        for file in files_to_search(copy) {
            for (_, definition) in copy.code(file).definitions(&name) {
                let calls = calls(&module_of(copy, file), definition, &name, function);
                adapters.extend(calls.into_iter().map(|code| Adapter {
                    file,
                    types: String::new(),
                    code,
                }));
            }
        }
    }
    adapters
}

/// The path of the module that is the file `index`, from the crate's root.
fn module_of(copy: &WorkingCopy, index: usize) -> String {
    let (path, root) = (&copy.files[index].path, crate::path::folder(&copy.main));
    match path.strip_prefix(root).filter(|_| *path != copy.main) {
        Some(within) => format!(
            "crate::{}::",
            within
                .trim_end_matches(".rs")
                .trim_end_matches("/mod")
                .replace('/', "::")
        ),
        None => "crate::".into(),
    }
}

fn calls(module: &str, definition: Node, name: &str, function: &Signature) -> Vec<String> {
    let all: Vec<Node> = definition
        .field("parameters")
        .into_iter()
        .flat_map(Node::children)
        .collect();
    let parameters: Vec<Node> = all
        .iter()
        .filter_map(|parameter| parameter.field("type"))
        .collect();
    if parameters.len() != function.parameters.len() || definition.ancestor(&["block"]).is_some() {
        return Vec::new();
    }
    let owners = definition
        .ancestors()
        .filter_map(|owner| match owner.kind() {
            "mod_item" => owner.field("name"),
            "impl_item" => owner.field("type"),
            _ => None,
        });
    let path = module.to_owned()
        + &owners.fold(String::new(), |inner, owner| {
            format!("{}::{inner}", owner.text())
        });
    let callees = match path.strip_suffix("::").filter(|_| {
        all.iter()
            .any(|parameter| parameter.kind() == "self_parameter")
    }) {
        Some(owner) => ["{}", "::new()", "::default()"]
            .map(|receiver| format!("({owner}{receiver}).{name}"))
            .into(),
        None => vec![path + name],
    };
    // The types of a generic function's arguments cannot be inferred, so it gets the usual ones.
    let is_generic = definition.field("type_parameters").is_some()
        || parameters
            .iter()
            .any(|parameter| parameter.has_word("impl"));
    let arguments = function
        .parameters
        .iter()
        .zip(parameters)
        .map(|(parameter, declared)| {
            let (shape, owned) = (
                shape(&parameter.ty),
                starter::rust_type(&parameter.ty).replace("HashMap", "std::collections::HashMap"),
            );
            match declared.kind() {
                _ if !is_generic => format!("Argument::<{shape}>::read(input)"),
                "reference_type" => format!("&mut <{owned} as Argument<{shape}>>::read(input)"),
                _ => format!("<{owned} as Argument<{shape}>>::read(input)"),
            }
        });
    let arguments = arguments.collect::<Vec<_>>().join(", ");
    callees
        .iter()
        .map(|callee| format!("Literal::report(&{callee}({arguments}))"))
        .collect()
}

/// The driver's name for `ty`.
fn shape(ty: &Type) -> String {
    match ty {
        Type::Int | Type::Long => "Int".into(),
        Type::Float => "Float".into(),
        Type::Bool => "Bool".into(),
        Type::Str => "Str".into(),
        Type::List(item) => format!("List<{}>", shape(item)),
        Type::Map(key, item) => format!("Map<{}, {}>", shape(key), shape(item)),
        Type::Tuple(items) => format!(
            "({})",
            items
                .iter()
                .map(|item| shape(item) + ",")
                .collect::<String>()
        ),
    }
}

/// Adds the driver as a module, and has `main` start with it.
pub(super) fn attach(
    copy: &mut WorkingCopy,
    functions: &[Signature],
    adapters: &[(usize, &Adapter)],
) {
    let Some(root) = copy.files.iter().position(|file| file.path == copy.main) else {
        return;
    };
    let folder = format!("{}.salto/", copy.files[root].folder());
    let (mut arms, mut ending) = (
        String::new(),
        "\n#[allow(warnings)] #[path = \".salto/driver.rs\"] mod salto_driver;\n".to_owned(),
    );
    let code = copy.code(root);
    for &(number, adapter) in adapters {
        arms += &format!(
            "{:?} => Some(include!(\"{}rs\")),\n",
            functions[number].name,
            label(number)
        );
        // A library beside the program is no module of it yet.
        let holder = &copy.files[adapter.file];
        let declaration = format!("#[allow(warnings)] mod {};\n", holder.stem());
        if adapter.file != root
            && holder.name() == "lib.rs"
            && !code.imported_paths().contains(&"lib.rs".into())
            && !ending.contains(&declaration)
        {
            ending += &declaration;
        }
        copy.files.push(File::generated(
            &format!("{folder}{}rs", label(number)),
            adapter.code.as_str(),
        ));
    }
    let dispatch =
        format!("pub fn start() {{ serve(|name, input| match name {{\n{arms}_ => None }}) }}\n");
    copy.files.push(File::generated(
        &format!("{folder}driver.rs"),
        include_str!("drivers/driver.rs").to_owned() + &dispatch,
    ));

    let mains = code
        .definitions("main")
        .into_iter()
        .filter(|(_, main)| main.ancestors().count() == 1);
    let starts = mains.filter_map(|(_, main)| Some(main.field("body")?.range().start + 1));
    let mut edits: Vec<_> = starts
        .map(|start| (start..start, " salto_driver::start();".to_owned()))
        .collect();
    if edits.is_empty() {
        ending += "fn main() { salto_driver::start(); eprintln!(\"The program has no `main`.\"); std::process::exit(1) }\n";
    }
    edits.push(code.appended(ending));
    copy.files[root].set_bytes(code.edited(edits));
}
