//! The `checks` key of `salto.yaml`.

use salto_model::{Case, CheckRule, Invocation};

use crate::error::Result;
use crate::groups::ScoredCase;
use crate::listed::{GivenFiles, keys, one_line, scored};
use crate::package::Package;

use crate::yaml::Node;

const RULES: [&str; 4] = ["memory", "forbid", "require", "run"];
const MOST_CHECKS: usize = 100;

/// Adds the checks after the `entries` that there are.
pub(crate) fn add(package: &Package, entries: &mut Vec<ScoredCase>) -> Result<()> {
    let Some(list) = package.document.get("checks") else {
        return Ok(());
    };
    if !list.is_list() {
        return Err(list.expected("a list of checks, each starting with `- `"));
    }
    if let Some(node) = list.items().get(MOST_CHECKS) {
        return Err(node.error(format!("more than {MOST_CHECKS} checks")));
    }
    for node in list.items() {
        let entry = entry(package, node)?;
        if entries
            .iter()
            .any(|other| other.case.name == entry.case.name)
        {
            return Err(node.error(format!(
                "a case or another check is also called `{}`",
                entry.case.name
            )));
        }
        entries.push(entry);
    }
    Ok(())
}

fn entry(package: &Package, node: &Node) -> Result<ScoredCase> {
    node.refuse_unknown_keys(&keys::names(keys::CHECK))?;
    let stated: Vec<_> = RULES
        .iter()
        .filter_map(|key| Some((*key, node.get(key)?)))
        .collect();
    let [(key, value)] = stated[..] else {
        return Err(
            node.error("a check has exactly one of `memory`, `forbid`, `require` and `run`")
        );
    };
    let (rule, usual_name) = match key {
        "memory" if value.text()?.trim() != "clean" => return Err(value.expected("`clean`")),
        "memory" if package.settings.interactor.is_some() => {
            return Err(value.error("`memory` cannot check an interactive problem"));
        }
        "memory" => (CheckRule::Memory, "no memory errors or leaks".to_owned()),
        "forbid" => {
            let names = names(value)?;
            let name = format!("does not use {}", names.join(", "));
            (CheckRule::Forbid(names), name)
        }
        "require" => {
            let names = names(value)?;
            let name = format!("uses {}", names.join(", "));
            (CheckRule::Require(names), name)
        }
        _ if value.is_map() => {
            return Err(value.error("put the command in quotes, since it starts with `{`"));
        }
        _ if value.text()?.trim().is_empty() || value.text()?.contains('\0') => {
            return Err(value.expected("a shell command"));
        }
        _ => (
            CheckRule::Run(value.text()?.to_owned()),
            value.text()?.split_whitespace().take(1).collect(),
        ),
    };
    let name = node.get("name").map(one_line).transpose()?;
    let mut case = Case::new(name.map_or(usual_name, Into::into), "".into(), "".into());
    // It has no data to keep secret.
    case.sample = true;
    case.has_public_name = true;
    case.expected.checks_answer = false;
    case.invocation = Invocation::Check(rule);
    case.hint = node.text_of("hint")?.map(Into::into);
    GivenFiles::read(package, node.get("files"))?.give_own(&mut case, &Default::default())?;
    scored(node, case)
}

/// Text that is no name could never be found, and so a check for it could never fail.
fn names(node: &Node) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for item in node.items() {
        for name in item.text()?.split(',').map(str::trim) {
            let bare = name.trim_end_matches("()").trim_matches(['<', '>']);
            let is_part = |letter: char| letter.is_alphanumeric() || "_$.:/+-@".contains(letter);
            if !bare.starts_with(|letter: char| letter.is_alphabetic() || "_$@".contains(letter))
                || !bare.chars().all(is_part)
            {
                return Err(item.expected(
                    "the name of a function, a type, a module or a keyword, or `loop` or \
                     `recursion`",
                ));
            }
            names.push(if bare == "loops" { "loop" } else { bare }.to_owned());
        }
    }
    Some(names)
        .filter(|names| !names.is_empty())
        .ok_or_else(|| node.expected("at least one name"))
}
