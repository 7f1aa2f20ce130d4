//! A driver's way to the submitted function.

use super::entry::name_file_for_class;
use super::outline::{self, Outline};
use crate::code::{Code, Edit};
use crate::draft::{Draft, Repairs};
use crate::file::Origin;

pub(super) fn make_room_for_driver(draft: &mut Draft) {
    let outlines: Vec<Outline> = draft
        .of(Origin::Package)
        .into_iter()
        .map(|index| Outline::of(&draft.code(index)))
        .collect();
    for name in outlines
        .iter()
        .flat_map(Outline::top)
        .map(|class| &class.name)
    {
        if draft.own().into_iter().any(|index| {
            Outline::of(&draft.code(index))
                .top()
                .any(|class| class.name == *name)
        }) {
            let new = format!("Submitted{name}");
            draft.edit_all(
                &format!("renamed class {name} to {new}, since the problem's driver has that name"),
                |code| code.words(name).map(|word| (word, new.clone())).collect(),
            );
        }
    }
    let package_of = |index| {
        Outline::of(&draft.code(index))
            .package
            .map(|(name, _)| name)
    };
    let mut packages: Vec<_> = draft.own().into_iter().map(package_of).collect();
    packages.dedup();
    if let [Some(package)] = &packages[..]
        && draft.repairs == Repairs::All
        && outlines.iter().all(|outline| outline.package.is_none())
        // A class in no package can neither be imported nor named through one.
        && ![draft.own(), draft.of(Origin::Package)].concat().into_iter().any(|index| draft.code(index).mask.contains(&format!(" {package}.")))
    {
        draft.edit_all(
            &format!("dropped `package {package}`, so that the problem's driver finds its class"),
            |code| {
                Outline::of(code)
                    .package
                    .map(|(_, line)| (line, String::new()))
                    .into_iter()
                    .collect()
            },
        );
    }
}

/// The class that a driver uses and nobody defines.
fn missing_class<'a>(draft: &Draft, log: &'a str) -> Option<&'a str> {
    let names = pattern!(r"symbol: +(?:class|variable) ([A-Z]\w*)")
        .captures_iter(log)
        .filter_map(|parts| parts.get(1));
    names.map(|name| name.as_str()).find(|name| {
        draft
            .of(Origin::Package)
            .into_iter()
            .any(|index| draft.code(index).has_word(name))
    })
}

/// For a driver that names the function's class, and calls it as static or not.
pub(in crate::dialect) fn connect_driver(draft: &mut Draft, log: &str) -> bool {
    let drivers: Vec<(usize, Code)> = draft
        .of(Origin::Package)
        .into_iter()
        .map(|index| (index, draft.code(index)))
        .collect();
    let calls = drivers
        .iter()
        .flat_map(|(_, code)| pattern!(r"\.\s*(\w+)\s*\(").captures_iter(&code.mask));
    let methods: std::collections::BTreeSet<String> = calls
        .map(|parts| parts[1].to_owned())
        .filter(|name| name != "main")
        .collect();
    if let Some(wanted) = missing_class(draft, log) {
        let mut owners = Vec::new();
        for index in draft.own() {
            let code = draft.code(index);
            let outline = Outline::of(&code);
            let count = |class: &outline::Class| {
                methods
                    .iter()
                    .filter(|method| {
                        outline
                            .defining(&code, method)
                            .any(|(owner, ..)| owner.open == class.open)
                    })
                    .count()
            };
            owners.extend(
                outline
                    .top()
                    .map(|class| ((count(class), class.public.is_some()), class.name.clone()))
                    .filter(|((count, _), _)| *count > 0),
            );
        }
        let Some((_, owner)) = owners.into_iter().max() else {
            return false;
        };
        draft.edit_all(
            &format!("renamed class {owner} to {wanted}, which the problem's driver calls"),
            |code| {
                code.words(&owner)
                    .map(|word| (word, wanted.to_owned()))
                    .collect()
            },
        );
        draft
            .own()
            .into_iter()
            .for_each(|index| name_file_for_class(draft, index));
        return true;
    }
    let Some(parts) = pattern!(r"non-static method (\w+)\(").captures(log) else {
        return false;
    };
    let mut changed = false;
    for (index, code) in &drivers {
        let instance = |call: crate::code::Call| -> Option<Edit> {
            let class = pattern!(r"\b([A-Z]\w*)\s*\.$")
                .captures(code.before(call.span.start))?
                .get(1)?;
            Some((class.range(), format!("new {}()", class.as_str())))
        };
        changed |= draft.edit(
            *index,
            code,
            code.calls_of(&parts[1]).filter_map(instance).collect(),
            &format!("calls `{}` on an object, since it is not static", &parts[1]),
        );
    }
    changed
}

pub(in crate::dialect) fn missing_signature(draft: &Draft, log: &str) -> Option<String> {
    let blames_driver = |error: &&str| {
        draft
            .of(Origin::Package)
            .into_iter()
            .any(|index| error.starts_with(&draft.files[index].path))
    };
    let error = &log[log.find(
        log.lines()
            .filter(|line| line.contains("cannot find symbol"))
            .find(blames_driver)?,
    )?..];
    let symbol = pattern!(r"symbol: +(.*)")
        .captures(error)?
        .get(1)?
        .as_str()
        .replace("variable", "class");
    Some(format!(
        "{symbol}, as used in `{}`",
        error.lines().nth(1)?.trim()
    ))
}
