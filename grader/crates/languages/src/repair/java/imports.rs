//! Imports, tests and package names that only worked, if at all, in the author's editor.

use salto_model::FileChange;

use crate::syntax::{Code, Edit, Node, java};
use crate::working_copy::{Repairs, WorkingCopy};

const JUNIT_ANNOTATIONS: &[&str] = &[
    "Test",
    "ParameterizedTest",
    "DisplayName",
    "Before",
    "BeforeEach",
    "BeforeAll",
    "BeforeClass",
    "After",
    "AfterEach",
    "AfterAll",
    "AfterClass",
];

pub(super) fn drop_package(code: &Code) -> Vec<Edit> {
    java::package(code)
        .map(|(statement, _)| (statement, String::new()))
        .into_iter()
        .collect()
}

/// No class may be in a package under `java`, no part of a package's name may start with a digit,
/// and a file without a class may be in no package at all.
pub(super) fn drop_illegal_packages(copy: &mut WorkingCopy) {
    for index in copy.own() {
        let code = copy.code(index);
        let Some((_, name)) = java::package(&code) else {
            continue;
        };
        if name.split('.').next() == Some("java")
            || name
                .split('.')
                .any(|part| part.starts_with(char::is_numeric))
        {
            copy.edit(
                index,
                drop_package(&code),
                FileChange::DroppedIllegalPackage,
            );
        } else if copy.repairs != Repairs::None && java::is_compact_source(&code) {
            copy.edit(
                index,
                drop_package(&code),
                FileChange::DroppedPackageOfCompactSource,
            );
        }
    }
}

/// Its author's JUnit tests would never be run here.
pub(super) fn drop_unit_tests(copy: &mut WorkingCopy, log: &str) -> bool {
    let annotated_method = |name: Node<'_>| {
        let annotation = name
            .parent()
            .filter(|parent| parent.is(&["annotation", "marker_annotation"]))?;
        let method = annotation
            .parent()?
            .parent()
            .filter(|owner| owner.kind() == "method_declaration");
        Some(method.unwrap_or(annotation).replaced_by(""))
    };
    log.contains("package org.junit")
        && copy.edit_all(FileChange::DroppedUnitTests, |code| {
            let mut edits: Vec<Edit> = code
                .words(JUNIT_ANNOTATIONS)
                .into_iter()
                .filter_map(annotated_method)
                .collect();
            edits.dedup();
            edits
        })
}

/// An editor adds an import for any name that was once typed, from whatever library it has.
pub(super) fn drop_failed_imports(
    copy: &mut WorkingCopy,
    log: &str,
    is_unused: fn(&Code, &str) -> bool,
) -> bool {
    let errors = log
        .lines()
        .zip(log.lines().skip(1))
        .filter(|(line, _)| line.contains(": error: "));
    let quoted_lines: Vec<&str> = errors.map(|(_, quoted)| quoted).collect();
    copy.edit_all(FileChange::DroppedImport, |code| {
        let is_dead = |import: &Node| {
            let text = import.text();
            let name = text
                .trim_end_matches(';')
                .rsplit('.')
                .next()
                .unwrap_or_default()
                .trim();
            import.kind() == "import_declaration"
                && quoted_lines.iter().any(|line| line.contains(&*text))
                && is_unused(code, name)
        };
        code.top_level()
            .filter(is_dead)
            .map(|import| import.replaced_by(""))
            .collect()
    })
}
