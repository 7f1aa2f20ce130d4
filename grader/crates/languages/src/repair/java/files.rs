//! How Java opens files. The constructors stay in the code, since `catch` clauses count on them.

use crate::repair::local_files::{FileApi, Opening, Stream, is_test_input_name};
use crate::syntax::{Call, Code, Node};

pub(super) const API: FileApi = FileApi {
    openings,
    reads_stdin: |code| {
        ["System.in", "FileDescriptor.in"]
            .iter()
            .any(|name| !code.members(name).is_empty())
    },
    writes_stdout: |code| {
        code.contains("System.*")
            || ["System.out", "FileDescriptor.out"]
                .iter()
                .any(|name| !code.members(name).is_empty())
    },
};

const OPENERS: &[&str] = &[
    "File",
    "FileInputStream",
    "FileReader",
    "FileOutputStream",
    "FileWriter",
    "PrintStream",
    "PrintWriter",
    "get",
    "of",
    "getResourceAsStream",
];

fn openings(code: &Code) -> Vec<Opening<'_>> {
    let is_opener = |call: &Call| match &*call.name.text() {
        "get" => call
            .node
            .field("object")
            .is_some_and(|class| class.text().ends_with("Paths")),
        "of" => call
            .node
            .field("object")
            .is_some_and(|class| class.text().ends_with("Path")),
        _ => true,
    };
    let setters = code.calls(&["setIn", "setOut"]);
    let mut found = Vec::new();
    let mut outer: Option<Node> = None;
    for call in code.calls(OPENERS).into_iter().filter(is_opener).take(1000) {
        // In `new FileReader(new File(…))`, the outer call stands for both.
        if !outer.is_some_and(|outer| outer.contains(call.node))
            && let Some(opening) = opening(code, &call, &setters)
        {
            outer = Some(call.node);
            found.push(opening);
        }
    }
    found
}

fn opening<'a>(code: &'a Code, call: &Call<'a>, setters: &[Call<'a>]) -> Option<Opening<'a>> {
    let (name, path) = (call.name.text(), *call.arguments.first()?);
    let setter = setters
        .iter()
        .find(|setter| setter.node.contains(call.node));
    let variable = call.node.binding().map(|(target, _)| target.text());
    let has_input_name = path.string().is_some_and(|name| is_test_input_name(&name));
    let stream = match &*name {
        "FileInputStream" | "FileReader" => Stream::Input,
        "FileOutputStream" | "FileWriter" => Stream::Output,
        // These also wrap other streams.
        "PrintStream" | "PrintWriter" => path.text().starts_with('"').then_some(Stream::Output)?,
        "getResourceAsStream" => (setter.is_some() || has_input_name).then_some(Stream::Input)?,
        _ => use_of_path(code, call, variable.as_deref())
            .or(has_input_name.then_some(Stream::Input))?,
    };
    let (device, standard, setter_name) = match stream {
        Stream::Input => ("\"/dev/stdin\"", "System.in", "setIn"),
        Stream::Output => ("\"/dev/stdout\"", "System.out", "setOut"),
    };
    let edit = match (setter, &*name) {
        (Some(setter), _) => setter
            .arguments
            .first()?
            .preceded_by(format!("true ? {standard} : ")),
        (None, "getResourceAsStream") => call.node.replaced_by(standard),
        (None, "File" | "get" | "of") => (call.inside.clone(), device.to_owned()),
        (None, _) => path.replaced_by(device),
    };
    let is_set_later = variable.is_some_and(|variable| {
        setters
            .iter()
            .any(|setter| setter.name.is_text(setter_name) && setter.node.has_word(&variable))
    });
    // The last part of `Path.of("data", "input.txt")` is the file's name.
    let path = if ["File", "get", "of"].contains(&&*name) {
        *call.arguments.last()?
    } else {
        path
    };
    Some(Opening {
        stream,
        path,
        replaces_stream: setter.is_some() || is_set_later,
        edit,
    })
}

/// What a bare `File` or `Path` is for, as told by the call that takes it.
fn use_of_path(code: &Code, call: &Call, variable: Option<&str>) -> Option<Stream> {
    const READERS: [&str; 7] = [
        "Scanner",
        "Reader",
        "Lines",
        "lines",
        "readString",
        "Bytes",
        "InputStream",
    ];
    let taker = call.node.receiving_call().or_else(|| {
        let later = code
            .words(&[variable?])
            .into_iter()
            .filter(|word| word.range().start > call.inside.end);
        later
            .filter_map(Node::receiving_call)
            .find(|taker| taker.name.is_text("Scanner"))
    })?;
    let taker = taker.name.text();
    if ["PrintStream", "Writer", "write"]
        .iter()
        .any(|ending| taker.ends_with(ending))
    {
        return Some(Stream::Output);
    }
    READERS
        .iter()
        .any(|ending| taker.ends_with(ending))
        .then_some(Stream::Input)
}
