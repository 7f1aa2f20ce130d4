//! Splits `vpl_evaluate.cases` into cases, line by line as VPL's default evaluator does.

use std::path::Path;

use super::case::{Field, SHARED_TAGS, WrittenCase};
use crate::error::{Error, Result};
use crate::listed::MAX_CASES;

const OWN_TAGS: [&str; 2] = ["input end", "output end"];

/// The value that the next line continues, unless it ends it.
#[derive(Clone, Copy, Default, PartialEq)]
enum Open {
    #[default]
    Nothing,
    Input,
    Output,
}

#[derive(Default)]
struct Parser {
    cases: Vec<WrittenCase>,
    case: WrittenCase,
    has_started: bool,
    open: Open,
    input_end: String,
    output_end: String,
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Vec<WrittenCase>> {
    let tags = [&SHARED_TAGS[..], &OWN_TAGS].concat();
    let mut parser = Parser::default();
    for (number, line) in (1..).zip(text.lines()) {
        let refuse = |cause| Error::at_line(path, number, cause);
        let (name, value) = line.split_once('=').unzip();
        let tag = name.and_then(|name| tags.iter().copied().find(|tag| is_tag(name, tag)));
        if parser.continue_value(line, tag) {
            continue;
        }
        match (tag.zip(value), name.map(str::trim)) {
            (Some((tag, value)), _) => parser.read_tag(tag, value, number),
            (None, Some(name)) => {
                return Err(refuse(format!(
                    "`{name:.60} =` is not a tag of VPL's default evaluator; {}",
                    salto_model::suggest(&name.to_lowercase(), &tags)
                )));
            }
            (None, None) => {}
        }
        if parser.cases.len() >= MAX_CASES {
            return Err(refuse(format!("more than {MAX_CASES} cases")));
        }
    }
    parser.close_value();
    parser
        .cases
        .extend(parser.has_started.then_some(parser.case));
    Ok(parser.cases)
}

/// Only the letters of a tag count, in either case.
fn is_tag(name: &str, tag: &str) -> bool {
    let letters = name.chars().filter(char::is_ascii_alphabetic);
    letters
        .map(|c| c.to_ascii_lowercase())
        .eq(tag.chars().filter(|c| *c != ' '))
}

impl Parser {
    /// Adds `line` to the open value, if it belongs there. Only a few tags end a value; any other
    /// is part of its text.
    fn continue_value(&mut self, line: &str, tag: Option<&str>) -> bool {
        let (end_mark, ends_at_input) = match self.open {
            Open::Nothing => return false,
            Open::Input => (&self.input_end, false),
            Open::Output => (&self.output_end, true),
        };
        let is_ending = matches!(tag, Some("output" | "grade reduction" | "case"))
            || ends_at_input && tag == Some("input");
        if end_mark.is_empty() && is_ending {
            self.close_value();
            return false;
        }
        self.append(line);
        true
    }

    fn append(&mut self, line: &str) {
        let (end_mark, text) = match self.case.outputs.last_mut() {
            Some(output) if self.open == Open::Output => (&self.output_end, &mut output.text),
            _ => (&self.input_end, &mut self.case.input),
        };
        match line
            .split_once(end_mark.as_str())
            .filter(|_| !end_mark.is_empty())
        {
            Some((last, _)) => {
                text.push_str(last);
                self.open = Open::Nothing;
            }
            None => text.extend([line, "\n"]),
        }
    }

    /// An output that no mark ends loses its last line end.
    fn close_value(&mut self) {
        if let Some(output) = self
            .case
            .outputs
            .last_mut()
            .filter(|_| self.open == Open::Output)
        {
            output.text.pop();
        }
        self.open = Open::Nothing;
    }

    fn read_tag(&mut self, tag: &str, value: &str, line: usize) {
        let text = value.trim().to_owned();
        if tag == "case" && self.has_started {
            self.cases.push(std::mem::take(&mut self.case));
        }
        match tag {
            "input" => {
                self.open = Open::Input;
                self.append(value);
            }
            "output" => {
                self.open = Open::Output;
                self.case.outputs.push(Field {
                    text: String::new(),
                    line,
                });
                self.append(value);
            }
            "program arguments" => self.case.arguments = split_arguments(&text),
            "input end" => self.input_end = text,
            "output end" => self.output_end = text,
            _ => self.case.set(tag, Field { text, line }),
        }
        self.has_started |= ["case", "input", "output", "grade reduction"].contains(&tag);
    }
}

/// Words, of which one that starts with a quote runs to the next such quote.
fn split_arguments(text: &str) -> Vec<String> {
    let (mut arguments, mut rest) = (Vec::new(), text.trim_start_matches(' '));
    while let Some(first) = rest.chars().next() {
        let (end, start) = if ['\'', '"'].contains(&first) {
            (first, 1)
        } else {
            (' ', 0)
        };
        let (argument, after) = rest[start..]
            .split_once(end)
            .unwrap_or((&rest[start..], ""));
        arguments.push(argument.to_owned());
        rest = after.trim_start_matches(' ');
    }
    arguments
}
