//! How C and C++ open files.

use crate::repair::local_files::{FileApi, Opening, Stream};
use crate::syntax::{Call, Code, Node};

pub(super) const API: FileApi = FileApi {
    openings: |code| {
        let calls = code.calls(&["fopen", "fopen_s", "freopen", "freopen_s"]);
        let streams = code
            .words(&["ifstream", "ofstream", "fstream"])
            .into_iter()
            .take(100);
        (calls.iter().filter_map(stdio_opening))
            .chain(streams.flat_map(|class| stream_openings(code, class)))
            .collect()
    },
    reads_stdin: |code| {
        code.has_word(&[
            "cin",
            "stdin",
            "scanf",
            "getchar",
            "getchar_unlocked",
            "gets",
            "STDIN_FILENO",
        ]) || code
            .calls(&["read"])
            .iter()
            .any(|call| call.has_first_argument("0"))
    },
    writes_stdout: |code| {
        code.has_word(&[
            "cout",
            "stdout",
            "printf",
            "puts",
            "putchar",
            "putchar_unlocked",
            "STDOUT_FILENO",
        ]) || code
            .calls(&["write"])
            .iter()
            .any(|call| call.has_first_argument("1"))
    },
};

/// `fopen` or `freopen`, or Microsoft's forms of them, which put the result in their first argument.
fn stdio_opening<'a>(call: &Call<'a>) -> Option<Opening<'a>> {
    let is_secure = call.name.text().ends_with("_s");
    let (result, arguments) = call.arguments.split_at_checked(usize::from(is_secure))?;
    let (path, mode) = (
        *arguments.first()?,
        arguments.get(1)?.string().unwrap_or_default(),
    );
    let (stream, instead) = match arguments.get(2).map(|target| target.text()).as_deref() {
        Some("stdin") => (Stream::Input, "stdin"),
        Some("stdout") => (Stream::Output, "stdout"),
        None if mode.contains('+') => return None,
        // A stream of its own, since programs often open the file only to see whether it is there.
        None if mode.starts_with('r') => (Stream::Input, "fopen(\"/dev/stdin\", \"r\")"),
        None if mode.starts_with(['w', 'a']) => (Stream::Output, "stdout"),
        _ => return None,
    };
    let text = match result.first() {
        Some(result) => format!("(*({}) = {instead}, 0)", result.text()),
        None => format!("({instead})"),
    };
    Some(Opening {
        stream,
        path,
        replaces_stream: arguments.len() == 3,
        edit: call.node.replaced_by(text),
    })
}

/// Where the variables of the declaration with the type `class` are opened: there, or by `.open(…)`.
fn stream_openings<'a>(code: &'a Code, class: Node<'a>) -> Vec<Opening<'a>> {
    let declaration = class
        .ancestors()
        .take(2)
        .find(|node| node.is(&["declaration", "field_declaration"]));
    let mut openings = Vec::new();
    for declarator in declaration
        .into_iter()
        .flat_map(|declaration| declaration.fields("declarator"))
    {
        let Some(variable) = declarator.declared_name().map(Node::text) else {
            continue;
        };
        // `ifstream in(name)` parses as a function's declaration.
        let constructed = declarator
            .field("value")
            .or_else(|| declarator.field("parameters"));
        let opened = code
            .calls(&["open"])
            .into_iter()
            .filter(|call| call.qualifier() == format!("{variable}."));
        let constructed = constructed.map(|list| list.children().collect::<Vec<_>>());
        for arguments in constructed
            .into_iter()
            .chain(opened.map(|call| call.arguments))
        {
            let has_mode = |flag| arguments.get(1).is_some_and(|mode| mode.has_word(flag));
            let (stream, standard, device) = match (&*class.text(), has_mode("in"), has_mode("out"))
            {
                ("ifstream", ..) | ("fstream", _, false) => {
                    (Stream::Input, "cin", "\"/dev/stdin\"")
                }
                ("ofstream", ..) | ("fstream", false, true) => {
                    (Stream::Output, "cout", "\"/dev/stdout\"")
                }
                _ => continue,
            };
            openings.extend(arguments.first().map(|&path| Opening {
                stream,
                path,
                replaces_stream: takes_the_place_of(code, &variable, standard),
                edit: path.replaced_by(device),
            }));
        }
    }
    openings
}

/// As by `ifstream cin(…)`, `#define cin in` or `cin.rdbuf(in.rdbuf())`.
fn takes_the_place_of(code: &Code, variable: &str, standard: &str) -> bool {
    let is_alias = |name: &Node| {
        let definition = name
            .parent()
            .filter(|parent| parent.kind() == "preproc_def");
        definition
            .and_then(|definition| definition.field("value"))
            .is_some_and(|value| value.text().trim() == variable)
    };
    let swaps_buffer = |call: &Call| {
        call.qualifier().ends_with(&format!("{standard}.")) && call.node.has_word(variable)
    };
    variable == standard
        || code.words(&[standard]).iter().any(is_alias)
        || code.calls(&["rdbuf"]).iter().any(swaps_buffer)
}
