//! Rust: local files, and a driver's way to the function.

use salto_model::FileChange;

use super::local_files::{self, FileApi, Opening, Stream};
use crate::Syntax;
use crate::driver::ExpectedFunction;
use crate::refusal::Refusal;
use crate::syntax::{Call, Code, Node};
use crate::working_copy::WorkingCopy;

const API: FileApi = FileApi {
    openings: |code| {
        code.calls(&["open", "create", "read_to_string", "read", "write"])
            .iter()
            .filter_map(opening)
            .collect()
    },
    reads_stdin: |code| code.has_word(&["stdin"]),
    writes_stdout: |code| code.has_word(&["print", "println", "stdout"]),
};

pub(super) fn arrange(copy: &mut WorkingCopy) -> Result<(), Refusal> {
    local_files::redirect(copy, &API);
    if copy
        .included()
        .into_iter()
        .any(|index| copy.code(index).contains("include!"))
    {
        copy.edit_all(FileChange::DroppedCrateAttributes, |code| {
            let is_inner = |node: &Node| {
                node.kind() == "inner_attribute_item"
                    || node.is_comment() && node.field("inner").is_some()
            };
            let of_crate = code
                .nodes()
                .filter(is_inner)
                .filter(|node| node.ancestors().count() == 1);
            of_crate.map(|node| node.replaced_by("")).collect()
        });
    }
    copy.choose_main()
}

/// Lets a driver reach a function that is private, or belongs to a type.
pub(super) fn connect_driver(copy: &mut WorkingCopy, log: &str) -> bool {
    if let Some(parts) = regex!(r"error\[E0603\]: function `(\w+)` is private").captures(log) {
        return copy.edit_all(FileChange::MadePublic(parts[1].to_owned()), |code| {
            let functions = code
                .definitions(&parts[1])
                .into_iter()
                .map(|(_, function)| function);
            functions
                .filter(|function| function.ancestors().count() == 1)
                .map(|function| function.preceded_by("pub "))
                .collect()
        });
    }
    let is_missing = |expected: &ExpectedFunction| {
        log.contains(&format!("cannot find function `{}`", expected.name))
    };
    let Some(ExpectedFunction { name, signature }) =
        ExpectedFunction::stated_in(&copy.files).filter(is_missing)
    else {
        return false;
    };
    let declaration = Code::new(format!("{signature} {{}}").into_bytes(), Syntax::Rust);
    let parameters = declaration
        .nodes()
        .filter(|node| node.kind() == "parameter");
    let arguments: Vec<_> = parameters
        .filter_map(|parameter| parameter.field("pattern"))
        .map(Node::text)
        .collect();
    copy.edit_all(FileChange::ForwardedFunction(name.clone()), |code| {
        let owner = code
            .definitions(&name)
            .into_iter()
            .find_map(|(_, function)| function.ancestor(&["impl_item"])?.field("type"));
        let forwarder = |owner: Node| {
            format!(
                "\npub {signature} {{ {}::{name}({}) }}\n",
                owner.text(),
                arguments.join(", ")
            )
        };
        owner
            .map(|owner| code.appended(forwarder(owner)))
            .into_iter()
            .collect()
    })
}

fn opening<'a>(call: &Call<'a>) -> Option<Opening<'a>> {
    let (stream, module, device) = match &*call.name.text() {
        "open" => (Stream::Input, "File::", "\"/dev/stdin\""),
        "create" => (Stream::Output, "File::", "\"/dev/stdout\""),
        "write" => (Stream::Output, "fs::", "\"/dev/stdout\""),
        _ => (Stream::Input, "fs::", "\"/dev/stdin\""),
    };
    let path = *call
        .arguments
        .first()
        .filter(|_| call.qualifier().ends_with(module))?;
    Some(Opening {
        stream,
        path,
        replaces_stream: false,
        edit: path.replaced_by(device),
    })
}
