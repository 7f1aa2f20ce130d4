//! Imports, tests and package names that only worked, if at all, in the author's editor.

use crate::code::Code;
use crate::draft::Draft;

/// No class may be in a package under `java`, and no part of a name may start with a digit.
pub(super) fn drop_illegal_package(draft: &mut Draft) {
    draft.edit_all(
        "dropped its `package` line, whose name Java does not allow",
        |code| {
            let lines =
                pattern!(r"(?m)^[ \t]*package\s+(?:java\b|(?:[0-9A-Za-z_$]+\.)*\d)[^;\n]*;")
                    .find_iter(&code.mask);
            lines.map(|line| (line.range(), String::new())).collect()
        },
    );
}

pub(in crate::dialect) fn mend(draft: &mut Draft, log: &str) -> bool {
    log.contains("error:")
        && (drop_unit_tests(draft, log)
            | drop_imports(draft, log, |code, name| {
                name == "*" || code.words(name).count() <= 1
            }))
}

/// Its author's JUnit tests would never be run here.
fn drop_unit_tests(draft: &mut Draft, log: &str) -> bool {
    pattern!(r"package org\.junit[\w.]* does not exist").is_match(log)
        && draft.edit_all("dropped its JUnit tests", |code| {
            let marks = pattern!(
                r"@(Test|ParameterizedTest|DisplayName|(Before|After)(Each|All|Class)?)\b"
            )
            .find_iter(&code.mask);
            let method = |start: usize| {
                let braces = code.mask[start..]
                    .match_indices('{')
                    .map(|(at, _)| start + at);
                let open = braces
                    .take(100)
                    .find(|&open| code.parent(open) == code.parent(start))?;
                code.parent(start)
                    .and(code.partner(open))
                    .map(|close| (start..close + 1, String::new()))
            };
            marks
                .take(1000)
                .filter_map(|mark| method(mark.start()))
                .collect()
        })
}

/// An editor adds an import for any name that was once typed, from whatever library it has.
pub(in crate::dialect) fn drop_imports(
    draft: &mut Draft,
    log: &str,
    is_unused: fn(&Code, &str) -> bool,
) -> bool {
    let blamed: Vec<&str> = log
        .lines()
        .zip(log.lines().skip(1))
        .filter(|(line, _)| line.contains(": error: "))
        .map(|(_, quoted)| quoted)
        .collect();
    draft.edit_all(
        "dropped an import that it does not use and this JDK does not have",
        |code| {
            let imports = pattern!(r"\bimport\s+(?:static\s+)?[\w$.]+\.([\w$]+|\*)\s*;")
                .captures_iter(&code.mask);
            let is_dead = |parts: &regex::Captures| {
                blamed
                    .iter()
                    .any(|line| line.contains(&code.text(parts.get_match().range())))
                    && is_unused(code, &parts[1])
            };
            imports
                .filter(is_dead)
                .map(|parts| (parts.get_match().range(), String::new()))
                .collect()
        },
    )
}
