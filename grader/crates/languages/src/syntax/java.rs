//! The package and the classes of a Java file.

use super::{Code, Node};

pub(crate) const CLASSES: &[&str] = &[
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
];

/// The `package` statement, and the name in it. The name may be one that Java does not allow.
pub(crate) fn package(code: &Code) -> Option<(std::ops::Range<usize>, String)> {
    let keyword = code.words(&["package"]).first()?.range();
    let rest = &code.source[keyword.end..];
    let length = rest.iter().position(|&byte| byte == b';')?;
    let name = String::from_utf8_lossy(&rest[..length])
        .split_whitespace()
        .collect();
    Some((keyword.start..keyword.end + length + 1, name))
}

/// The top-level classes, interfaces, enums and records.
pub(crate) fn top_classes(code: &Code) -> impl Iterator<Item = Node<'_>> {
    code.nodes()
        .filter(|node| node.is(CLASSES) && node.ancestor(CLASSES).is_none())
}

/// The name of a class or a method.
pub(crate) fn name(declaration: Node) -> String {
    declaration
        .field("name")
        .map(|name| name.text().into_owned())
        .unwrap_or_default()
}

/// The keyword `word` among the modifiers of a class or a method.
pub(crate) fn modifier<'a>(declaration: Node<'a>, word: &str) -> Option<Node<'a>> {
    let modifiers = declaration
        .children()
        .find(|child| child.kind() == "modifiers")?;
    modifiers.descendants().find(|node| node.kind() == word)
}

/// The class of which `method` is a member.
pub(crate) fn owner(method: Node<'_>) -> Option<Node<'_>> {
    let holder = method
        .ancestors()
        .find(|node| node.is(CLASSES) || node.kind() == "object_creation_expression");
    holder.filter(|node| node.is(CLASSES))
}

/// Whether it has a method outside any class. From Java 25 on, the file itself is then the class.
pub(crate) fn is_compact_source(code: &Code) -> bool {
    code.top_level()
        .any(|node| node.kind() == "method_declaration" && name(node) == "main")
}
