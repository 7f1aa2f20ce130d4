//! How C and C++ open files.

use crate::code::{Call, Code};
use crate::dialect::redirect::{Habits, Opening, Stream};

pub(super) fn habits() -> Habits {
    Habits {
        openings,
        reads: pattern!(r"\b(cin|stdin|scanf|getchar\w*|gets|STDIN_FILENO)\b|\bread\s*\(\s*0"),
        writes: |code| {
            pattern!(r"\b(cout|stdout|printf|puts|putchar\w*|STDOUT_FILENO)\b|\bwrite\s*\(\s*1")
                .is_match(&code.mask)
        },
    }
}

fn openings(code: &Code) -> Vec<Opening> {
    if !code.mask.contains("open") && !code.mask.contains("fstream") {
        return Vec::new();
    }
    let mut found: Vec<Opening> = code
        .calls(pattern!(r"(?:std::|::)?\bf(?:re)?open(?:_s)?\s*\("))
        .filter_map(|call| stdio(code, &call))
        .collect();
    for parts in pattern!(r"\b([io]?)fstream\s+(\w+)")
        .captures_iter(&code.mask)
        .take(100)
    {
        let (kind, variable) = (&parts[1], &parts[2]);
        let rest = code.after(parts.get_match().end());
        let open = code.mask.len() - rest.len();
        let constructed = rest
            .starts_with(['(', '{'])
            .then(|| code.call(open, open))
            .flatten();
        let opened = code
            .calls(pattern!(r"\b\w+\s*\.\s*open\s*\("))
            .filter(|call| code.mask[call.span.clone()].split(['.', ' ']).next() == Some(variable));
        for call in constructed.into_iter().chain(opened) {
            let Some(path) = call.arguments.first().cloned() else {
                continue;
            };
            let mode = call
                .arguments
                .get(1)
                .map_or("", |mode| &code.mask[mode.clone()]);
            let (stream, standard, device) =
                match (kind, mode.contains("::in"), mode.contains("::out")) {
                    ("i", ..) | ("", _, false) => (Stream::Input, "cin", "\"/dev/stdin\""),
                    ("o", ..) | ("", false, true) => (Stream::Output, "cout", "\"/dev/stdout\""),
                    _ => continue,
                };
            let takes_over = |call: Call| {
                code.before(call.span.start)
                    .trim_end_matches('.')
                    .ends_with(standard)
                    && code.mask[call.span].contains(variable)
            };
            let is_macro = pattern!(r"#[ \t]*define[ \t]+(\w+)[ \t]+(\w+)")
                .captures_iter(&code.mask)
                .any(|parts| &parts[1] == standard && &parts[2] == variable);
            let replaces_stream =
                variable == standard || is_macro || code.calls_of("rdbuf").any(takes_over);
            found.push(Opening {
                stream,
                path: path.clone(),
                replaces_stream,
                edits: vec![(path, device.into())],
            });
        }
    }
    found
}

/// `fopen` or `freopen`, or Microsoft's forms of them, which put the result in their first argument.
fn stdio(code: &Code, call: &Call) -> Option<Opening> {
    let is_secure = code.before(call.open).ends_with("_s");
    let (result, rest) = call.arguments.split_at_checked(usize::from(is_secure))?;
    let (path, mode) = (rest.first()?.clone(), code.text(rest.get(1)?.clone()));
    let (stream, name) = match rest.get(2).map(|target| &code.mask[target.clone()]) {
        Some("stdin") => (Stream::Input, "stdin"),
        Some("stdout") => (Stream::Output, "stdout"),
        None if mode.contains('+') => return None,
        // A stream of its own, since programs often open the file only to see whether it is there.
        None if mode.starts_with("\"r") => (Stream::Input, "fopen(\"/dev/stdin\", \"r\")"),
        None if mode.starts_with("\"w") || mode.starts_with("\"a") => (Stream::Output, "stdout"),
        _ => return None,
    };
    let text = match result.first() {
        Some(result) => format!("(*({}) = {name}, 0)", code.text(result.clone())),
        None => format!("({name})"),
    };
    Some(Opening {
        stream,
        path,
        replaces_stream: rest.len() == 3,
        edits: vec![(call.span.clone(), text)],
    })
}
