//! What older compilers and libraries let pass, where the program's meaning is not in doubt.

use std::collections::BTreeSet;

use crate::Syntax;
use crate::code::{Call, Code};
use crate::draft::Draft;

/// The C library still has `gets`, and only no longer declares it.
pub(super) fn declare_gets(draft: &mut Draft, log: &str) -> bool {
    let mut changed = false;
    if pattern!(r"error: ('gets' was not declared|use of undeclared identifier 'gets'|implicit declaration of function 'gets')").is_match(log) {
        let linkage = if draft.language.syntax == Syntax::Cpp { "extern \"C\" " } else { "" };
        changed |= draft.edit_all("declared `gets`, which only older standards have", |code| {
            let first = code.calls_of("gets").next().filter(|call| !code.before(call.span.start).ends_with('*'));
            first.map(|_| (0..0, format!("{linkage}char *gets(char *);\n#line 1\n"))).into_iter().collect()
        });
    }
    if pattern!(r"'gets_s' was not declared|identifier 'gets_s'|function 'gets_s'").is_match(log) {
        changed |= draft.edit_all("replaced Visual Studio's `gets_s` with `gets`", |code| {
            let plain = |call: Call| {
                Some((
                    call.span.clone(),
                    format!("gets({})", code.text(call.arguments.first()?.clone())),
                ))
            };
            code.calls_of("gets_s").filter_map(plain).collect()
        });
    }
    changed
}

/// A function that ends without `return` crashes or loops under today's g++. Where no caller looks
/// at its result, it is a `void` function in all but name. Where one does, that is the program's bug.
pub(super) fn add_returns(draft: &mut Draft, log: &str) -> bool {
    if draft.language.syntax != Syntax::Cpp || !log.contains("-Wreturn-type") {
        return false;
    }
    let mut names = BTreeSet::new();
    let mut function = "";
    for line in log.lines() {
        if line.contains(": In ") {
            function = pattern!(r"(\w+)\(")
                .captures(line)
                .and_then(|parts| parts.get(1))
                .map_or("", |name| name.as_str());
        } else if pattern!(
            "warning: (no return statement in function|control reaches end of non-void)"
        )
        .is_match(line)
        {
            names.insert(function);
        }
    }
    let all: Vec<usize> = [draft.own(), draft.of(crate::file::Origin::Package)].concat();
    let mut changed = false;
    for name in names.into_iter().filter(|name| !name.is_empty()).take(32) {
        if all
            .iter()
            .all(|&index| result_is_unused(&draft.code(index), name))
        {
            changed |= draft.edit_all(
                &format!(
                    "added the missing `return` at the end of `{name}`, whose result is never used"
                ),
                |code| {
                    let is_void = |call: &Call| code.before(call.span.start).ends_with("void");
                    let bodies = code
                        .calls_of(name)
                        .filter(|call| !is_void(call))
                        .filter_map(|call| code.body(&call));
                    bodies
                        .map(|body| (body.end..body.end, "return {};".into()))
                        .collect()
                },
            );
        }
    }
    changed
}

fn result_is_unused(code: &Code, name: &str) -> bool {
    let calls: Vec<Call> = code.calls_of(name).collect();
    let bodies: Vec<_> = calls.iter().filter_map(|call| code.body(call)).collect();
    let is_harmless = |call: &Call| {
        let start = call.span.start;
        let is_passed_up = code.before(start).ends_with("return")
            && code.after(call.span.end).starts_with(';')
            && bodies.iter().any(|body| body.contains(&start));
        let is_prototype = code.parent(start).is_none()
            && code
                .before(start)
                .bytes()
                .last()
                .is_some_and(crate::code::is_word)
            && code.after(call.span.end).starts_with(';');
        code.body(call).is_some() || is_prototype || is_passed_up || code.is_statement(call)
    };
    calls.len() == code.words(name).count() && calls.iter().all(is_harmless)
}

/// A global that has the name of something in the library, which its author's headers did not declare.
pub(super) fn rename_clashes(draft: &mut Draft, log: &str) -> bool {
    let clash = pattern!(
        r"error: (?:reference to '(\w+)' is ambiguous|'[^'\n]*?(\w+)(?: ?\[[^'\n]*)?' redeclared as different kind|redefinition of '(\w+)' as different kind)"
    );
    let names: BTreeSet<&str> = clash
        .captures_iter(log)
        .filter_map(|parts| Some(parts.iter().skip(1).flatten().next()?.as_str()))
        .collect();
    // Two declarations of the program's own are its bug, and renaming both leaves them so.
    let mut changed = false;
    for name in names {
        let new = format!("{name}_");
        if draft
            .own()
            .into_iter()
            .any(|index| draft.code(index).has_word(&new))
        {
            continue;
        }
        changed |= draft.edit_all(
            &format!("renamed `{name}` to `{new}`, since the library has that name too"),
            |code| {
                let is_librarys = |word: &std::ops::Range<usize>| {
                    let (before, after) = (code.before(word.start), code.after(word.end));
                    let is_method =
                        (before.ends_with('.') || before.ends_with("->")) && after.starts_with('(');
                    is_method
                        || before.ends_with("std::")
                        || before
                            .rsplit('\n')
                            .next()
                            .is_some_and(|line| line.contains("include") && line.ends_with('<'))
                };
                code.words(name)
                    .filter(|word| !is_librarys(word))
                    .map(|word| (word, new.clone()))
                    .collect()
            },
        );
    }
    changed
}
