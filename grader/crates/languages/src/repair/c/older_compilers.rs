//! What older compilers and libraries let pass, where the program's meaning is not in doubt.

use std::collections::BTreeSet;

use salto_model::FileChange;

use crate::Syntax;
use crate::syntax::{Call, Code, Node};
use crate::working_copy::WorkingCopy;

/// The C library still has `gets`, and only no longer declares it.
pub(super) fn declare_gets(copy: &mut WorkingCopy, log: &str) -> bool {
    let is_undeclared = |name: &str, severity: &str| {
        let quoted = format!("'{name}'");
        let says_so = |line: &str| {
            ["not declared", "undeclared", "implicit declaration"]
                .iter()
                .any(|words| line.contains(words))
        };
        // A compiler's suggestion of another name comes after a semicolon.
        let mut messages = log.lines().filter_map(|line| line.split(';').next());
        messages.any(|line| line.contains(severity) && line.contains(&quoted) && says_so(line))
    };
    let mut changed = false;
    if is_undeclared("gets", "error: ") {
        let linkage = if copy.language.syntax == Syntax::Cpp {
            "extern \"C\" "
        } else {
            ""
        };
        changed |= copy.edit_all(FileChange::DeclaredGets, |code| {
            let declaration = format!("{linkage}char *gets(char *); ");
            let is_needed = !code.calls(&["gets"]).is_empty() && !code.contains(&declaration);
            let first = code
                .top_level()
                .find(|node| !node.kind().starts_with("preproc"));
            first
                .filter(|_| is_needed)
                .map(|first| first.preceded_by(declaration))
                .into_iter()
                .collect()
        });
    }
    if is_undeclared("gets_s", "") {
        let plain = |call: &Call| {
            Some(
                call.node
                    .replaced_by(format!("gets({})", call.arguments.first()?.text())),
            )
        };
        changed |= copy.edit_all(FileChange::ReplacedSecureGets, |code| {
            code.calls(&["gets_s"]).iter().filter_map(plain).collect()
        });
    }
    changed
}

/// A function that ends without `return` crashes or loops under today's C++ compilers. Where no
/// caller uses its result, it is a `void` function in all but name. Where one does, that is the
/// program's bug.
pub(super) fn add_returns(copy: &mut WorkingCopy, log: &str) -> bool {
    if copy.language.syntax != Syntax::Cpp || !log.contains("-Wreturn-type") {
        return false;
    }
    let warnings =
        regex!(r"(?m)^(?:\./)?(.+?):(\d+):\d+: warning: .*\[-Wreturn-type\]").captures_iter(log);
    let function_at = |parts: regex::Captures| {
        let index = copy
            .own()
            .into_iter()
            .find(|&index| copy.files[index].path == parts[1])?;
        let (code, line) = (
            copy.code(index),
            code_line(&copy.code(index), parts[2].parse().ok()?)?,
        );
        let ends_there =
            |node: &Node| is_typed_function(*node) && line.contains(&(node.range().end - 1));
        let functions = code
            .nodes()
            .filter(ends_there)
            .filter_map(Node::declared_name);
        Some(
            functions
                .map(|name| name.text().into_owned())
                .collect::<Vec<_>>(),
        )
    };
    let names: BTreeSet<String> = warnings
        .take(32)
        .filter_map(function_at)
        .flatten()
        .filter(|name| name != "main")
        .collect();
    let mut changed = false;
    for name in names {
        if copy
            .all_code()
            .into_iter()
            .all(|index| is_result_unused(&copy.code(index), &name))
        {
            changed |= copy.edit_all(FileChange::AddedReturn(name.clone()), |code| {
                let definitions = code
                    .definitions(&name)
                    .into_iter()
                    .filter(|(_, definition)| is_typed_function(*definition));
                let braces =
                    definitions.filter_map(|(_, definition)| definition.descendants().next_back());
                braces
                    .map(|brace| brace.preceded_by("return {};"))
                    .collect()
            });
        }
    }
    changed
}

/// The bytes of the line with this number, counted from 1.
fn code_line(code: &Code, number: usize) -> Option<std::ops::Range<usize>> {
    let mut lengths = code
        .source
        .split_inclusive(|&byte| byte == b'\n')
        .map(<[u8]>::len);
    let start: usize = lengths.by_ref().take(number.checked_sub(1)?).sum();
    Some(start..start + lengths.next()?)
}

/// A loop macro such as `rep(i, n) { … }` parses as a function without a type.
fn is_typed_function(node: Node) -> bool {
    node.kind() == "function_definition"
        && node
            .field("type")
            .is_some_and(|result| !result.is_text("void"))
}

fn is_result_unused(code: &Code, name: &str) -> bool {
    let definitions = code.definitions(name);
    let is_harmless = |word: Node| {
        let user = word.as_callee().and_then(|call| call.node.parent());
        match user
            .or_else(|| {
                word.ancestors()
                    .find(|node| node.kind() != "qualified_identifier")
            })
            .map(Node::kind)
        {
            // A call after a loop macro may parse as a declaration, or as an error.
            Some("expression_statement" | "function_declarator" | "ERROR") => true,
            Some("return_statement") => definitions
                .iter()
                .any(|(_, definition)| definition.contains(word)),
            _ => false,
        }
    };
    code.words(&[name]).into_iter().all(is_harmless)
}

/// Renames a global that has the name of something in the library, which its author's headers did not declare.
pub(super) fn rename_clashes(copy: &mut WorkingCopy, log: &str) -> bool {
    let clash = regex!(
        r"error: (?:reference to '(\w+)' is ambiguous|'[^'\n]*?(\w+)(?: ?\[[^'\n]*)?' redeclared as different kind|redefinition of '(\w+)' as different kind)"
    );
    let names: BTreeSet<&str> = clash
        .captures_iter(log)
        .filter_map(|parts| Some(parts.iter().skip(1).flatten().next()?.as_str()))
        .collect();
    let is_librarys = |word: &Node| {
        let is_method = word
            .parent()
            .is_some_and(|parent| parent.kind() == "field_expression")
            && word.as_callee().is_some();
        is_method
            || word
                .parent()
                .and_then(|parent| parent.field("scope"))
                .is_some_and(|scope| scope.is_text("std"))
    };
    // Two declarations of the program's own are its bug, and renaming both leaves them so.
    let mut changed = false;
    for name in names {
        let new = format!("{name}_");
        if !copy
            .own()
            .into_iter()
            .any(|index| copy.code(index).has_word(&[&new]))
        {
            changed |= copy.edit_all(FileChange::RenamedGlobal(name.to_owned()), |code| {
                let own = code
                    .words(&[name])
                    .into_iter()
                    .filter(|word| !is_librarys(word));
                own.map(|word| word.replaced_by(&new)).collect()
            });
        }
    }
    changed
}
