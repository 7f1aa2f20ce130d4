//! What Microsoft's compiler and console teach, and no other compiler takes.

use crate::code::{Call, Code, Edit};
use crate::draft::Draft;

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

pub(super) fn repair(draft: &mut Draft) {
    draft.edit_all(
        "replaced Visual Studio's own functions and types with the standard ones",
        |code| {
            let spelled = SPELLINGS.iter().filter(|(name, _)| !is_defined(code, name));
            let mut edits: Vec<Edit> = spelled
                .flat_map(|(name, standard)| {
                    code.words(name).map(|word| (word, standard.to_string()))
                })
                .collect();
            for name in ["scanf_s", "fscanf_s", "sscanf_s"]
                .into_iter()
                .filter(|name| !is_defined(code, name))
            {
                edits.extend(
                    code.calls_of(name)
                        .flat_map(|call| plain_scanf(code, &call, name)),
                );
            }
            let aliases =
                pattern!(r"#[ \t]*define[ \t]+scanf[ \t]+scanf_s\b").find_iter(&code.mask);
            edits.extend(aliases.map(|line| (line.range(), String::new())));
            edits.extend(plain_string_calls(code));
            edits
        },
    );
    draft.edit_all("replaced Windows' `%I64` in formats with `%ll`", |code| {
        let formats = code
            .calls(pattern!(r"\b\w*(?:printf|scanf)\s*\("))
            .filter_map(|call| code.strings(call.span).into_iter().next());
        let edit = |format: std::ops::Range<usize>| {
            let text = code.text(format.clone());
            let standard = pattern!(r"(%[-+0-9.*]*)I64([diuxXo])").replace_all(&text, "${1}ll$2");
            (standard != text).then(|| (format, standard.into_owned()))
        };
        formats.filter_map(edit).collect()
    });
    draft.edit_all(
        "dropped a call that only pauses or clears the Windows console",
        |code| {
            let is_console = |call: &Call| {
                pattern!(r#"(?i-u)^"\s*(pause|cls|chcp|color|mode con)"#)
                    .is_match(&code.text(call.open + 1..call.span.end))
            };
            let commands = code
                .calls(pattern!(r"(?:std::|::)?\bsystem\s*\("))
                .filter(is_console);
            let is_pause = |call: &Call| {
                code.mask.contains("conio.h")
                    && code.is_statement(call)
                    && code.after(call.span.end + 1).starts_with(['}', 'r'])
            };
            let keys = code.calls(pattern!(r"\b_?getche?\s*\(")).filter(is_pause);
            commands
                .chain(keys)
                .map(|call| (call.span, "0".into()))
                .collect()
        },
    );
    if !draft.driven {
        draft.edit_all("`void main` became `int main`", int_main);
    }
}

/// Whether the program has its own macro, type or function of this name.
fn is_defined(code: &Code, name: &str) -> bool {
    let is_typedef = |at: usize| {
        code.mask[..at]
            .rsplit([';', '\n'])
            .next()
            .is_some_and(|line| line.contains("typedef"))
    };
    code.words(name).any(|word| {
        code.before(word.start).ends_with("define")
            || code.after(word.end).starts_with(';') && is_typedef(word.start)
    }) || name != "_tmain"
        && code
            .calls_of(name)
            .any(|call| code.parent(call.span.start).is_none() && code.body(&call).is_some())
}

/// `sprintf_s`, `strcpy_s` and `strcat_s`, which take the buffer's size second or not at all.
fn plain_string_calls(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    for name in ["sprintf_s", "strcpy_s", "strcat_s"]
        .into_iter()
        .filter(|name| !is_defined(code, name))
    {
        for call in code.calls_of(name) {
            let mut plain = name.trim_end_matches("_s");
            match &call.arguments[..] {
                [_, size, _, ..]
                    if name == "sprintf_s" && !code.mask[size.clone()].starts_with('"') =>
                {
                    plain = "snprintf"
                }
                [buffer, size, _] if name != "sprintf_s" => {
                    edits.push((buffer.end..size.end, String::new()))
                }
                _ => {}
            }
            edits.push((
                call.span.start..call.span.start + name.len(),
                plain.to_owned(),
            ));
        }
    }
    edits
}

/// `scanf_s` takes a size after each string, set or character, which `scanf` must not be given.
fn plain_scanf(code: &Code, call: &Call, name: &str) -> Vec<Edit> {
    let mut edits = vec![(
        call.span.start..call.span.start + name.len(),
        name.trim_end_matches("_s").to_owned(),
    )];
    let format = usize::from(name != "scanf_s");
    let Some(text) = call
        .arguments
        .get(format)
        .map(|range| code.text(range.clone()))
    else {
        return edits;
    };
    let conversions =
        pattern!(r"%%|%(\*?)\d*(?:I64|[hlLzjt]*)(\[\^?\]?[^\]]*\]|[a-zA-Z])").captures_iter(&text);
    let sized: Vec<bool> = conversions
        .filter(|parts| parts.get(1).is_some_and(|skip| skip.is_empty()))
        .map(|parts| parts[2].starts_with(['s', 'c', '[']))
        .collect();
    let targets = &call.arguments[format + 1..];
    if targets.len() == sized.len() + sized.iter().filter(|&&sized| sized).count() {
        let mut at = 0;
        for has_size in sized {
            edits.extend(has_size.then(|| (targets[at].end..targets[at + 1].end, String::new())));
            at += 1 + usize::from(has_size);
        }
    }
    edits
}

fn int_main(code: &Code) -> Vec<Edit> {
    let Some(main) =
        super::main_of(code).filter(|main| code.before(main.span.start).ends_with("void"))
    else {
        return Vec::new();
    };
    let (end, body) = (
        code.before(main.span.start).len(),
        code.body(&main).unwrap_or_default(),
    );
    // A bare `return` in a lambda is not `main`'s.
    let in_lambda = |at: usize| {
        std::iter::successors(code.parent(at), |&open| code.parent(open))
            .take_while(|&open| open > body.start)
            .any(|open| {
                let before = code
                    .before(open)
                    .trim_end_matches("void")
                    .trim_end()
                    .trim_end_matches("->")
                    .trim_end();
                let head = if before.ends_with(')') {
                    code.partner(before.len() - 1)
                        .map_or(before, |open| code.before(open))
                } else {
                    before
                };
                head.ends_with(']')
            })
    };
    let returns = code.words("return").filter(|word| {
        body.contains(&word.start)
            && code.after(word.end).starts_with(';')
            && !in_lambda(word.start)
    });
    returns
        .map(|word| (word, "return 0".into()))
        .chain([(end - "void".len()..end, "int".into())])
        .collect()
}

pub(super) fn drop_missing_headers(draft: &mut Draft, log: &str) -> bool {
    let Some(parts) =
        pattern!(r"fatal error: '?([0-9A-Za-z_.+\\/]+?)(?:: No such file|' file not found)")
            .captures(log)
    else {
        return false;
    };
    let header = &parts[1];
    let plain = header.to_ascii_lowercase().replace('\\', "/");
    if !WINDOWS_HEADERS.contains(&plain.as_str()) {
        let spelling = format!("<{header}>");
        return plain != header
            && draft.edit_all(
                &format!("{spelling} became <{plain}>, which Windows takes for the same"),
                |code| {
                    let places = code.mask.match_indices(&spelling);
                    places
                        .map(|(at, _)| (at..at + spelling.len(), format!("<{plain}>")))
                        .collect()
                },
            );
    }
    draft.edit_all(
        &format!("dropped its #include of {header}, which only Windows has"),
        |code| {
            let lines = pattern!(r#"#[ \t]*include[ \t]*[<"][^>"\n]*[>"]"#).find_iter(&code.mask);
            // A precompiled header is where Visual Studio's own template includes stdio.h.
            let instead = if header.eq_ignore_ascii_case("stdafx.h") {
                "#include <stdio.h>"
            } else {
                ""
            };
            lines
                .filter(|line| code.text(line.range()).contains(header))
                .map(|line| (line.range(), instead.into()))
                .collect()
        },
    )
}
