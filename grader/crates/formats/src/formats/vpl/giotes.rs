//! Splits `vpl_evaluate.cases` into cases as GIOTES, VPL's newer evaluator, does.
//!
//! There, any tag ends the value before it, and the tags before the first case are every case's defaults.

use std::iter::Peekable;
use std::path::Path;

use super::case::{Field, SHARED_TAGS, WrittenCase};
use crate::error::{Error, Result};
use crate::listed::MAX_CASES;

const OWN_TAGS: [&str; 12] = [
    "multiline end",
    "time limit",
    "fail output message",
    "pass message",
    "timeout message",
    "fail exit code message",
    "final report message",
    "case title format",
    "fail mark",
    "pass mark",
    "error mark",
    "timeout mark",
];

/// The tag that starts `line`, and the rest of the line.
fn split_tag(line: &str) -> Option<(&'static str, &str)> {
    let (name, value) = line.split_once('=')?;
    let name = Vec::from_iter(name.split_whitespace())
        .join(" ")
        .to_lowercase();
    let tag = SHARED_TAGS
        .into_iter()
        .chain(OWN_TAGS)
        .find(|tag| *tag == name)?;
    Some((tag, value))
}

/// The number of the first line that only GIOTES understands.
pub(super) fn first_own_line(text: &str) -> Option<usize> {
    let is_own = |(tag, value): (&str, &str)| {
        OWN_TAGS.contains(&tag) || tag == "expected exit code" && value.trim().starts_with('-')
    };
    text.lines()
        .position(|line| split_tag(line).is_some_and(is_own))
        .map(|index| index + 1)
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Vec<WrittenCase>> {
    let refuse = |line, cause| Error::at_line(path, line, cause);
    let (mut defaults, mut cases) = (WrittenCase::default(), Vec::new());
    let mut end_mark = "";
    let mut lines = (1..).zip(text.lines()).peekable();
    while let Some((line, written)) = lines.next() {
        let Some((tag, value)) = split_tag(written) else {
            if written.trim().is_empty() || written.trim().starts_with('#') {
                continue;
            }
            return Err(refuse(
                line,
                format!("`{written:.60}` is neither a tag of GIOTES nor part of a value"),
            ));
        };
        let text = match matches!(tag, "input" | "output") || tag.ends_with("message") {
            true => long_value(tag, value, std::mem::take(&mut end_mark), &mut lines),
            false => value.trim().to_owned(),
        };
        if tag == "case" {
            if cases.len() == MAX_CASES {
                return Err(refuse(line, format!("more than {MAX_CASES} cases")));
            }
            cases.push(defaults.clone());
            end_mark = "";
        }
        let case = cases.last_mut().unwrap_or(&mut defaults);
        match tag {
            "input" => case.input = text,
            "output" => case.outputs.push(Field {
                text: unescaped_regex(text),
                line,
            }),

            "expected exit code" => {
                // 0 has no sign, so it keeps the rule that is in force.
                if text != "0" {
                    case.needs_code_and_output = text.starts_with('-');
                }
                case.exit_code = Some(Field {
                    text: text.trim_start_matches('-').into(),
                    line,
                });
            }
            "program arguments" => case.arguments = split_arguments(&text),
            // A message with placeholders is a template for showing the case, which salto does itself.
            "fail message" | "fail output message" if text.contains("<<<input") => {
                case.fail_message.clear()
            }
            "fail message" | "fail output message" => case.fail_message = text.trim().into(),

            "time limit" => case.time_limit = Some(Field { text, line }),
            "multiline end" => end_mark = value.trim(),
            // The rest of GIOTES' own tags only change the wording of VPL's report.
            _ => case.set(tag, Field { text, line }),
        }
    }
    for case in cases.iter_mut().filter(|case| case.outputs.is_empty()) {
        case.outputs.push(Field {
            text: String::new(),
            line: case.line,
        });
    }
    Ok(cases)
}

/// A value that starts with `first` and runs to the end `mark`, or without one to the next tag.
fn long_value<'a>(
    tag: &str,
    first: &'a str,
    mark: &str,
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
) -> String {
    let (mut text, mut line) = (String::new(), first.strip_prefix(' ').unwrap_or(first));
    loop {
        if !mark.is_empty()
            && let Some(last) = line.trim_end().strip_suffix(mark)
        {
            return text + last + if tag == "input" { "\n" } else { "" };
        }
        text.extend([line, "\n"]);
        match lines.next_if(|(_, next)| !mark.is_empty() || split_tag(next).is_none()) {
            Some((_, next)) => line = next,
            None => return text,
        }
    }
}

/// GIOTES reads `\n`, `\t`, `\r` and `\\` in a regular expression before it compiles it.
fn unescaped_regex(output: String) -> String {
    if !output.trim_start().starts_with('/') {
        return output;
    }
    let pieces = output.split(r"\\").map(|piece| {
        piece
            .replace(r"\n", "\n")
            .replace(r"\t", "\t")
            .replace(r"\r", "\r")
    });
    Vec::from_iter(pieces).join(r"\")
}

/// As for the default evaluator, except that a backslash keeps the next separator in the word.
fn split_arguments(text: &str) -> Vec<String> {
    let (mut arguments, mut chars) = (Vec::new(), text.chars().peekable());
    while let Some(first) = chars.find(|c| *c != ' ') {
        let (end, mut word) = match first {
            '\'' | '"' => (first, String::new()),
            _ => (' ', first.to_string()),
        };
        while let Some(c) = chars.next().filter(|c| *c != end) {
            word.push(chars.next_if(|next| c == '\\' && *next == end).unwrap_or(c));
        }
        arguments.push(word);
    }
    arguments
}

/// The first line of `value` that GIOTES would take for a tag.
pub(super) fn tag_within(value: &str) -> Option<&str> {
    value.lines().skip(1).find(|line| split_tag(line).is_some())
}
