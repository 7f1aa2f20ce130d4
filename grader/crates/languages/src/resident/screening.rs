//! Signs in a program's source that a server could change what it does.
//!
//! A server's cases share its addresses and identity hashes. If those decide the order of a set, one
//! lucky order would pass every case, where each fresh process draws its own.

use crate::Syntax;
use crate::file::File;
use crate::syntax::{Code, Node};

/// The files with this extension, without salto's own.
fn sources<'f>(files: &'f [File], extension: &str) -> impl Iterator<Item = &'f File> {
    files
        .iter()
        .filter(move |file| file.extension() == extension && !file.path.starts_with(".salto/"))
}

/// Whether the Python code among `files` could notice the `__hash__` that a server gives its classes.
pub(crate) fn python_inspects_classes(files: &[File]) -> bool {
    let sign = regex!(r"__hash__|__dict__|Hashable|\binspect\b|\b(?:vars|dir)\s*\(");
    sources(files, "py").any(|file| sign.is_match(&String::from_utf8_lossy(file.bytes())))
}

/// Whether the Python code among `files` asks for a hash or an address, or has sets and also values
/// that are hashed by their address: `None` and types.
pub(super) fn python_may_hash_addresses(files: &[File]) -> bool {
    let any =
        |has: fn(&Code) -> bool| sources(files, "py").any(|file| has(&file.code(Syntax::Python)));
    let has_address_values = |code: &Code| {
        let is_value = |node: Node| {
            node.kind() == "none"
                && !node
                    .parent()
                    .is_some_and(|parent| parent.is(&["comparison_operator", "type"]))
        };
        code.contains("None") && code.nodes().any(is_value) || !code.calls(&["type"]).is_empty()
    };
    let has_sets = |code: &Code| {
        code.has_word(&["set", "frozenset"])
            || code
                .nodes()
                .any(|node| node.is(&["set", "set_comprehension"]))
    };
    any(|code| !code.calls(&["hash", "id"]).is_empty()) || any(has_address_values) && any(has_sets)
}

/// Whether the Java code among `files` has hash tables, and also objects that may have their identity
/// hash before a case starts: classes and the library's enums. The server notices all other such hashes.
pub(super) fn java_may_hash_lasting_objects(files: &[File]) -> bool {
    let texts = || sources(files, "java").map(|file| String::from_utf8_lossy(file.bytes()));
    let hashing = regex!(r"(?i)hash|toSet|toMap|groupingBy");
    // The first two alternatives skip the usual harmless uses: `equals`, and a class's name.
    let lasting = regex!(
        r"getClass\(\)\s*[!=]=\s*\w+\.getClass|getClass\(\)\.get|(getClass|getDeclaringClass|\.class\b|RoundingMode|MathContext)"
    );
    texts().any(|text| hashing.is_match(&text))
        && texts().any(|text| {
            lasting
                .captures_iter(&text)
                .any(|found| found.get(1).is_some())
        })
}
