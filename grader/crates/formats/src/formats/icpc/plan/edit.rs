//! Adds a case to the text of a `generators.yaml`, leaving every other line as it is.

use std::ops::Range;

/// How the plan is to give a case's input.
pub enum PlannedInput<'a> {
    /// This text.
    Literal(&'a str),
    /// A path from the plan's folder, without the extension.
    Copy(&'a str),
}

/// `plan` with the case `name` at the end of the folder `folder` (such as `secret/small`). `None` if
/// that folder is not there in block style.
pub fn with_planned_case(
    plan: &str,
    folder: &[&str],
    name: &str,
    given: &PlannedInput,
) -> Option<String> {
    let lines: Vec<_> = plan.lines().collect();
    let mut block = child(&lines, 0..lines.len(), "data")?;
    for part in folder {
        block = child(&lines, child(&lines, block, part)?, "data")?;
    }
    let first = lines[block.clone()].iter().find(|line| is_content(line))?;
    let margin = " ".repeat(indent(first));
    let (head, margin) = match first.trim_start().starts_with("- ") {
        // A list numbers its cases itself.
        true => (
            format!("{margin}- {}:", unnumbered(name)),
            format!("{margin}    "),
        ),
        false => (format!("{margin}{name}:"), format!("{margin}  ")),
    };
    let is_plain = |text: &str| {
        text.ends_with('\n')
            && text.lines().all(|line| {
                !line.is_empty() && line.trim() == line && !line.contains(char::is_control)
            })
            && !text.contains('\r')
    };
    let mut entry = vec![head];
    match given {
        PlannedInput::Literal(text) if is_plain(text) => {
            entry.push(format!("{margin}in: |"));
            entry.extend(text.lines().map(|line| format!("{margin}  {line}")));
        }
        PlannedInput::Literal(text) => {
            entry.push(format!("{margin}in: {}", crate::yaml::scalar(text, true)))
        }
        PlannedInput::Copy(path) => entry.push(format!("{margin}copy: {path}")),
    }
    let ending = if plan.contains("\r\n") { "\r\n" } else { "\n" };
    let (before, after) = lines.split_at(block.end);
    let all = before
        .iter()
        .copied()
        .chain(entry.iter().map(String::as_str))
        .chain(after.iter().copied());
    Some(all.flat_map(|line| [line, ending]).collect())
}

/// The lines below the entry `key` of the mapping or list in `block`.
fn child(lines: &[&str], block: Range<usize>, key: &str) -> Option<Range<usize>> {
    let level = indent(lines[block.clone()].iter().find(|line| is_content(line))?);
    let is_key = |&at: &usize| {
        let entry = lines[at].trim_start().trim_start_matches('\u{feff}');
        let (entry, key) = entry
            .strip_prefix("- ")
            .map_or((entry, key), |entry| (entry, unnumbered(key)));
        indent(lines[at]) == level
            && entry
                .split_once(':')
                .is_some_and(|(own, _)| own.trim().trim_matches(['"', '\'']) == key)
    };
    let start = block.clone().find(is_key)?;
    // A list may stand at the same depth as the key that holds it.
    let is_item = |line: &str| line.trim_start().starts_with("- ");
    let is_within = |line: &str| {
        indent(line) > level || indent(line) == level && is_item(line) && !is_item(lines[start])
    };
    let below =
        (start + 1..block.end).take_while(|&at| !is_content(lines[at]) || is_within(lines[at]));
    let last = below
        .filter(|&at| {
            !lines[at].trim().is_empty() && indent(lines[at]) > level || is_content(lines[at])
        })
        .last()?;
    Some(start + 1..last + 1)
}

fn is_content(line: &str) -> bool {
    let text = line.trim().trim_start_matches('\u{feff}');
    !text.is_empty() && !text.starts_with('#') && text != "---"
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn unnumbered(name: &str) -> &str {
    name.trim_start_matches(|c: char| c.is_ascii_digit())
        .strip_prefix('-')
        .unwrap_or(name)
}
