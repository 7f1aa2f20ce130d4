//! What only Microsoft's compiler and console take.

use salto_model::FileChange;

use crate::syntax::{Call, Code, Edit, Node};
use crate::working_copy::WorkingCopy;

/// Headers that a Visual Studio project includes whether it needs them or not.
const WINDOWS_HEADERS: &[&str] = &[
    "stdafx.h",
    "pch.h",
    "targetver.h",
    "tchar.h",
    "conio.h",
    "windows.h",
    "crtdbg.h",
    "io.h",
    "process.h",
    "intrin.h",
];

/// Microsoft's names, and the standard ones that mean the same.
const SPELLINGS: &[(&str, &str)] = &[
    ("__int64", "long long"),
    ("__int32", "int"),
    ("_tmain", "main"),
    ("_TCHAR", "char"),
    ("printf_s", "printf"),
    ("fprintf_s", "fprintf"),
    ("__forceinline", "inline"),
];

pub(super) fn repair(copy: &mut WorkingCopy) {
    copy.edit_all(FileChange::ReplacedVisualStudioNames, standard_names);
    copy.edit_all(FileChange::ReplacedWindowsFormats, standard_formats);
    copy.edit_all(FileChange::DroppedConsoleCall, drop_console_calls);
    if !copy.has_driver {
        copy.edit_all(FileChange::ReplacedVoidMain, int_main);
    }
}

fn standard_names(code: &Code) -> Vec<Edit> {
    let spellings = SPELLINGS.iter().filter(|(name, _)| !is_defined(code, name));
    let mut edits: Vec<Edit> = spellings
        .flat_map(|(name, standard)| code.renamed(name, standard))
        .collect();
    let calls = |names: [&str; 3]| {
        names
            .into_iter()
            .filter(|name| !is_defined(code, name))
            .flat_map(|name| code.calls(&[name]))
            .collect::<Vec<_>>()
    };
    edits.extend(
        calls(["scanf_s", "fscanf_s", "sscanf_s"])
            .iter()
            .flat_map(plain_scanf),
    );
    edits.extend(
        calls(["sprintf_s", "strcpy_s", "strcat_s"])
            .iter()
            .flat_map(plain_string_call),
    );
    if code.contains("scanf_s") {
        let is_alias = |node: &Node| {
            node.kind() == "preproc_def"
                && node
                    .text()
                    .split_whitespace()
                    .rev()
                    .take(2)
                    .eq(["scanf_s", "scanf"])
        };
        edits.extend(
            code.nodes()
                .filter(is_alias)
                .map(|alias| alias.replaced_by("")),
        );
    }
    edits
}

/// Whether the program has its own macro, type or function of this name.
fn is_defined(code: &Code, name: &str) -> bool {
    code.words(&[name]).into_iter().any(|word| {
        let definition = word.parent().filter(|parent| {
            parent.is(&["preproc_def", "preproc_function_def", "type_definition"])
        });
        definition.and_then(Node::declared_name) == Some(word)
            || name != "_tmain" && word.defined_function().is_some()
    })
}

/// The edit that removes the argument after `kept`.
fn drop_argument(kept: Node, dropped: Node) -> Edit {
    (kept.range().end..dropped.range().end, String::new())
}

/// `sprintf_s`, `strcpy_s` and `strcat_s` take the buffer's size second, or not at all.
fn plain_string_call(call: &Call) -> Vec<Edit> {
    let name = call.name.text();
    let renamed = call.name.replaced_by(name.trim_end_matches("_s"));
    match (&*name, &call.arguments[..]) {
        ("sprintf_s", [_, size, _, ..]) if size.strings().is_empty() => {
            vec![call.name.replaced_by("snprintf")]
        }
        ("strcpy_s" | "strcat_s", &[buffer, size, _]) => vec![renamed, drop_argument(buffer, size)],
        _ => vec![renamed],
    }
}

/// `scanf_s` takes a size after each string, set or character, which `scanf` must not be given.
fn plain_scanf(call: &Call) -> Vec<Edit> {
    let mut edits = vec![
        call.name
            .replaced_by(call.name.text().trim_end_matches("_s")),
    ];
    let Some([format, targets @ ..]) = call
        .arguments
        .get(usize::from(!call.name.is_text("scanf_s"))..)
    else {
        return edits;
    };
    let format = format.text();
    let conversions = regex!(r"%%|%(\*?)[0-9]*(?:I64|[hlLzjt]*)(\[\^?\]?[^\]]*\]|[a-zA-Z])")
        .captures_iter(&format);
    let assigning = conversions.filter(|parts| parts.get(1).is_some_and(|skip| skip.is_empty()));
    let takes_size: Vec<bool> = assigning
        .map(|parts| parts[2].starts_with(['s', 'c', '[']))
        .collect();
    if targets.len() == takes_size.len() + takes_size.iter().filter(|&&sized| sized).count() {
        let mut at = 0;
        for sized in takes_size {
            edits.extend(sized.then(|| drop_argument(targets[at], targets[at + 1])));
            at += 1 + usize::from(sized);
        }
    }
    edits
}

fn standard_formats(code: &Code) -> Vec<Edit> {
    if !code.contains("I64") {
        return Vec::new();
    }
    let is_format = |literal: &Node| {
        let call = literal.receiving_call().filter(|_| literal.is_quoted());
        call.is_some_and(|call| {
            ["printf", "scanf"]
                .iter()
                .any(|ending| call.name.text().ends_with(ending))
        })
    };
    let edit = |format: Node| {
        let text = format.text();
        let standard = regex!(r"(%[-+0-9.*]*)I64([diuxXo])").replace_all(&text, "${1}ll$2");
        (standard != text).then(|| format.replaced_by(standard))
    };
    code.nodes().filter(is_format).filter_map(edit).collect()
}

/// Drops `system("pause")` and the like, and a `getch()` that only keeps the window open.
fn drop_console_calls(code: &Code) -> Vec<Edit> {
    let is_console_command = |call: &Call| {
        let command = call.node.strings().concat().trim().to_lowercase();
        ["pause", "cls", "chcp", "color", "mode con"]
            .iter()
            .any(|start| command.starts_with(start))
    };
    let is_last_statement = |call: &Call| {
        let statement = call
            .node
            .parent()
            .filter(|parent| parent.kind() == "expression_statement");
        code.contains("conio.h")
            && statement
                .and_then(Node::next_token)
                .is_some_and(|next| next.is(&["}", "return"]))
    };
    let commands = code
        .calls(&["system"])
        .into_iter()
        .filter(is_console_command);
    let keys = code
        .calls(&["getch", "getche", "_getch", "_getche"])
        .into_iter()
        .filter(is_last_statement);
    commands
        .chain(keys)
        .map(|call| call.node.replaced_by("0"))
        .collect()
}

fn int_main(code: &Code) -> Vec<Edit> {
    let main = code
        .contains("void")
        .then(|| code.main_function())
        .flatten();
    let Some((main, void)) = main.and_then(|main| {
        Some((
            main,
            main.previous_token()
                .filter(|result| result.is_text("void"))?,
        ))
    }) else {
        return Vec::new();
    };
    let is_bare_return = |node: &Node| {
        node.kind() == "return_statement"
            && node.children().next().is_none()
            && node.ancestor(&["lambda_expression"]).is_none()
    };
    let returns = main
        .defined_function()
        .into_iter()
        .flat_map(Node::descendants)
        .filter(is_bare_return);
    returns
        .map(|statement| statement.replaced_by("return 0;"))
        .chain([void.replaced_by("int")])
        .collect()
}

/// Drops the header that the compiler did not find if only Windows has it, or else corrects its spelling.
pub(super) fn repair_missing_header(copy: &mut WorkingCopy, log: &str) -> bool {
    let Some(parts) =
        regex!(r"fatal error: '?([0-9A-Za-z_.+\\/]+?)(?:: No such file|' file not found)")
            .captures(log)
    else {
        return false;
    };
    let header = &parts[1];
    let is_named = |path: &Node| path.text().trim_matches(['<', '>', '"']) == header;
    let plain = header.to_ascii_lowercase().replace('\\', "/");
    if WINDOWS_HEADERS.contains(&plain.as_str()) {
        // A precompiled header is where Visual Studio's own template includes stdio.h.
        let instead = if plain == "stdafx.h" {
            "#include <stdio.h>"
        } else {
            ""
        };
        return copy.edit_all(
            FileChange::DroppedWindowsHeader(header.to_owned()),
            |code| {
                code.includes()
                    .filter(is_named)
                    .filter_map(Node::parent)
                    .map(|line| line.replaced_by(instead))
                    .collect()
            },
        );
    }
    let (written, real) = (
        format!("<{header}>"),
        format!(
            "<{}>",
            crate::repair::real_spelling(copy, header).unwrap_or(plain)
        ),
    );
    written != real
        && copy.edit_all(
            FileChange::CorrectedFileName {
                written: written.clone(),
                real: real.clone(),
            },
            |code| {
                code.includes()
                    .filter(|path| path.is_text(&written))
                    .map(|path| path.replaced_by(&real))
                    .collect()
            },
        )
}
