//! Python: local files, a closing `input()`, and file names that hide the standard library.

use salto_model::{FileChange, RenameReason};

use super::local_files::{self, FileApi, Opening, Stream};
use crate::refusal::Refusal;
use crate::syntax::{Call, Code, Edit, Node, is_python_library};
use crate::working_copy::{Repairs, WorkingCopy};

const API: FileApi = FileApi {
    openings: |code| {
        let is_builtin = |call: &Call| ["", "io."].contains(&call.qualifier().as_str());
        let files = code
            .calls(&["open"])
            .into_iter()
            .filter(is_builtin)
            .take(200)
            .filter_map(|call| file_opening(code, &call));
        files
            .chain(code.calls(&["Path"]).iter().filter_map(path_opening))
            .collect()
    },
    reads_stdin: |code| {
        code.has_word(&["stdin", "fileinput"])
            || !code.calls(&["input", "raw_input"]).is_empty()
            || code
                .calls(&["open", "read"])
                .iter()
                .any(|call| call.has_first_argument("0"))
    },
    writes_stdout: |code| {
        let is_python2_print =
            |node: Node| node.kind() == "print_statement" && !node.text().contains(">>");
        code.has_word(&["stdout"])
            || code
                .calls(&["print"])
                .iter()
                .any(|call| keyword_argument(call, "file").is_none())
            || code
                .calls(&["write"])
                .iter()
                .any(|call| call.has_first_argument("1"))
            || code.nodes().any(is_python2_print)
    },
};

pub(super) fn arrange(copy: &mut WorkingCopy) -> Result<(), Refusal> {
    local_files::redirect(copy, &API);
    if let [only] = copy.own()[..]
        && copy.repairs != Repairs::None
        && is_python_library(copy.files[only].stem())
    {
        copy.rename(
            only,
            &format!("submitted_{}", copy.files[only].name()),
            RenameReason::HidesLibrary,
        );
    }
    if copy.repairs == Repairs::All && !copy.has_driver {
        copy.edit_all(
            FileChange::DroppedClosingRead("input".into()),
            drop_closing_input,
        );
    }
    copy.choose_main()
}

/// An `input()` whose result is unused, and after which the program ends, keeps a console window
/// open. At the end of a file it raises `EOFError`.
fn drop_closing_input(code: &Code) -> Vec<Edit> {
    let is_exit = |statement: Node| {
        let call = statement.children().next().and_then(Node::as_call);
        statement.kind() == "expression_statement"
            && call.is_some_and(|call| ["exit", "quit"].contains(&&*call.name.text()))
    };
    let ends_program = |statement: Node| {
        for node in std::iter::once(statement).chain(statement.ancestors()) {
            match node.kind() {
                "function_definition" => {
                    return node.field("name").is_some_and(|name| name.is_text("main"));
                }
                "for_statement" | "while_statement" => return false,
                _ => {}
            }
            let block = node
                .parent()
                .filter(|parent| parent.is(&["module", "block"]));
            if let Some(next) = block.and_then(|block| {
                block
                    .children()
                    .find(|next| next.range().start >= node.range().end)
            }) {
                return is_exit(next);
            }
        }
        true
    };
    let is_closing = |call: &Call| {
        let statement = call
            .node
            .parent()
            .filter(|parent| parent.kind() == "expression_statement");
        call.qualifier().is_empty() && statement.is_some_and(ends_program)
    };
    code.calls(&["input", "raw_input"])
        .into_iter()
        .filter(is_closing)
        .map(|call| (call.node.range(), "None".into()))
        .collect()
}

fn keyword_argument<'a>(call: &Call<'a>, name: &str) -> Option<Node<'a>> {
    let is_named = |argument: &&Node| {
        argument.kind() == "keyword_argument"
            && argument.field("name").is_some_and(|own| own.is_text(name))
    };
    call.arguments.iter().find(is_named)?.field("value")
}

/// Whether `value` is part of what is assigned to one of `names`, such as `sys.stdin`.
fn is_assigned_to(value: Node, names: &[&str]) -> bool {
    value.binding().is_some_and(|(target, _)| {
        !target.contains(value) && names.contains(&target.text().trim_start_matches("sys."))
    })
}

/// `Path(…)`, where that is read at once.
fn path_opening<'a>(call: &Call<'a>) -> Option<Opening<'a>> {
    let &[path] = &call.arguments[..] else {
        return None;
    };
    let method = call.node.parent()?.field("attribute")?.as_callee()?;
    let has_mode = method
        .arguments
        .iter()
        .any(|argument| !argument.text().starts_with("encoding"));
    let is_read =
        method.name.text().starts_with("read_") || method.name.is_text("open") && !has_mode;
    is_read.then(|| Opening {
        stream: Stream::Input,
        path,
        replaces_stream: is_assigned_to(call.node, &["stdin"]),
        edit: path.replaced_by("'/dev/stdin'"),
    })
}

fn file_opening<'a>(code: &'a Code, call: &Call<'a>) -> Option<Opening<'a>> {
    let positional = |index| {
        call.arguments
            .get(index)
            .copied()
            .filter(|argument: &Node| argument.kind() != "keyword_argument")
    };
    let path = keyword_argument(call, "file").or(positional(0))?;
    let mode = keyword_argument(call, "mode")
        .or(positional(1))
        .map_or(Some("r".to_owned()), Node::string)?;
    let (stream, arguments, standard): (_, _, &[&str]) = if mode.contains(['w', 'a', 'x']) {
        (Stream::Output, "1), 'w", &["stdout"])
    } else {
        (Stream::Input, "0), 'r", &["stdin", "input"])
    };
    let is_set_later = |(variable, _): (Node, Node)| {
        code.words(&[&variable.text()])
            .into_iter()
            .any(|word| is_assigned_to(word, standard))
    };
    let is_itself_bound = |(_, binding): &(Node, Node)| Some(*binding) == call.node.parent();
    // `open("words.txt").read()` is no stream, even where it is assigned to `input`.
    let is_stream = !call
        .node
        .parent()
        .and_then(|parent| parent.field("attribute"))
        .is_some_and(|method| method.is_text("read"));
    let replaces_stream = is_stream && is_assigned_to(call.node, standard)
        || call
            .node
            .binding()
            .filter(is_itself_bound)
            .is_some_and(is_set_later);
    let binary = if mode.contains('b') { "b" } else { "" };
    (replaces_stream || !mode.contains('+')).then(|| Opening {
        stream,
        path,
        replaces_stream,
        edit: (
            call.inside.clone(),
            format!("__import__('os').dup({arguments}{binary}'"),
        ),
    })
}
