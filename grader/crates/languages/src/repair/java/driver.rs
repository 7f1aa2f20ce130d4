//! Connects a Java driver to the submitted method.

use std::collections::BTreeSet;

use salto_model::FileChange;

use super::entry::name_file_for_class;
use crate::syntax::{Call, Node, java};
use crate::working_copy::{Repairs, WorkingCopy};

/// Renames classes that the driver has too, and takes the submission out of its package.
pub(super) fn make_room_for_driver(copy: &mut WorkingCopy) {
    let class_names = |indices: Vec<usize>| -> BTreeSet<String> {
        indices
            .into_iter()
            .flat_map(|index| {
                java::top_classes(&copy.code(index))
                    .map(java::name)
                    .collect::<Vec<_>>()
            })
            .collect()
    };
    for name in &class_names(copy.included()) & &class_names(copy.own()) {
        copy.edit_all(FileChange::RenamedClashingClass(name.clone()), |code| {
            code.renamed(&name, &format!("Submitted{name}"))
        });
    }
    let package_of = |index| java::package(&copy.code(index)).map(|(_, name)| name);
    let mut packages: Vec<_> = copy.own().into_iter().map(package_of).collect();
    packages.dedup();
    if let [Some(package)] = &packages[..]
        && copy.repairs == Repairs::All
        && copy.included().into_iter().all(|index| package_of(index).is_none())
        // A class in no package can neither be imported nor named through one.
        && !copy.all_code().into_iter().any(|index| copy.code(index).contains(&format!(" {package}.")))
    {
        copy.edit_all(
            FileChange::DroppedPackageForDriver(package.clone()),
            super::imports::drop_package,
        );
    }
}

/// For a driver that names the method's class, and calls it as static or not.
pub(super) fn connect_driver(copy: &mut WorkingCopy, log: &str) -> bool {
    let mut unknown = regex!(r"symbol: +(?:class|variable) ([A-Z]\w*)").captures_iter(log);
    let is_drivers = |name: &str| {
        copy.included()
            .into_iter()
            .any(|index| copy.code(index).has_word(&[name]))
    };
    if let Some(parts) = unknown.find(|parts| is_drivers(&parts[1])) {
        return rename_called_class(copy, &parts[1]);
    }
    let Some(parts) = regex!(r"non-static method (\w+)\(").captures(log) else {
        return false;
    };
    let on_instance = |call: &Call| {
        let class = call
            .node
            .field("object")
            .filter(|object| object.is_word() && object.text().starts_with(char::is_uppercase))?;
        Some(class.replaced_by(format!("new {}()", class.text())))
    };
    let mut changed = false;
    for index in copy.included() {
        let edits = copy
            .code(index)
            .calls(&[&parts[1]])
            .iter()
            .filter_map(on_instance)
            .collect();
        changed |= copy.edit(
            index,
            edits,
            FileChange::CallsOnInstance(parts[1].to_owned()),
        );
    }
    changed
}

/// Gives the name `wanted` to the class that defines most of the methods that the driver calls.
fn rename_called_class(copy: &mut WorkingCopy, wanted: &str) -> bool {
    let codes = |indices: Vec<usize>| {
        indices
            .into_iter()
            .map(|index| copy.code(index))
            .collect::<Vec<_>>()
    };
    let (drivers, own) = (codes(copy.included()), codes(copy.own()));
    let calls = drivers
        .iter()
        .flat_map(|code| code.nodes())
        .filter(|node| node.kind() == "method_invocation");
    let called: BTreeSet<String> = calls
        .map(java::name)
        .filter(|name| name != "main")
        .collect();
    let score = |class: Node| {
        let members = class.field("body").into_iter().flat_map(Node::children);
        let count = members
            .filter(|member| called.contains(&java::name(*member)))
            .count();
        (count > 0).then(|| {
            (
                count,
                java::modifier(class, "public").is_some(),
                java::name(class),
            )
        })
    };
    let Some((.., from)) = own
        .iter()
        .flat_map(|code| java::top_classes(code))
        .filter_map(score)
        .max()
    else {
        return false;
    };
    copy.edit_all(
        FileChange::RenamedCalledClass {
            from: from.clone(),
            to: wanted.to_owned(),
        },
        |code| code.renamed(&from, wanted),
    );
    copy.own()
        .into_iter()
        .for_each(|index| name_file_for_class(copy, index));
    true
}

pub(in crate::repair) fn missing_signature(copy: &WorkingCopy, log: &str) -> Option<String> {
    let errors = regex!(r"(?m)^(.*):\d+: error: cannot find symbol\n(.*)\n.*\n *symbol: +(.*)")
        .captures_iter(log);
    let is_drivers = |path: &str| {
        copy.included()
            .into_iter()
            .any(|index| copy.files[index].path == path)
    };
    let (_, [_, line, symbol]) = errors
        .map(|parts| parts.extract::<3>())
        .find(|(_, [path, ..])| is_drivers(path))?;
    Some(format!(
        "{}, as used in `{}`",
        symbol.replace("variable", "class"),
        line.trim()
    ))
}
