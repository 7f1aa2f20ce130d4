//! Splits `vpl_evaluate.cases` into cases, line by line as VPL's default evaluator does.

use std::path::Path;

use crate::error::{Error, Result};
use crate::listed::MAX_CASES;

/// A value, and the line on which it starts.
#[derive(Clone, Default)]
pub(super) struct Field {
    pub text: String,
    pub line: usize,
}

#[derive(Clone, Default)]
pub(super) struct WrittenCase {
    pub line: usize,
    pub description: String,
    pub input: String,
    /// Alternatives.
    pub outputs: Vec<Field>,
    pub grade_reduction: Option<Field>,
    pub exit_code: Option<Field>,
    pub program: Option<Field>,
    /// Otherwise a case with both passes if either is right.
    pub needs_code_and_output: bool,
    pub time_limit: Option<Field>,
    pub arguments: Vec<String>,
    pub fail_message: String,
    pub variation: String,
}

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
    let mut parser = Parser::default();
    for (number, line) in (1..).zip(text.lines()) {
        let refuse = |cause| Error::Invalid {
            path: path.into(),
            line: Some(number),
            cause,
        };
        let (name, value) = line.split_once('=').unzip();
        let letters = |name: &str| {
            name.chars()
                .filter(char::is_ascii_alphabetic)
                .collect::<String>()
        };
        let tag = name.map(|name| letters(name).to_ascii_lowercase());
        if parser.continue_value(line, tag.as_deref()) {
            continue;
        }
        if let Some((tag, value)) = tag.zip(value)
            && !parser.read_tag(&tag, value, number)
        {
            let name = name.unwrap_or_default().trim();
            return Err(refuse(format!(
                "`{name:.60} =` is not a tag of VPL's default evaluator; {}",
                salto_model::suggest(&name.to_lowercase(), &TAGS)
            )));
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

const TAGS: [&str; 11] = [
    "case",
    "input",
    "output",
    "grade reduction",
    "expected exit code",
    "program to run",
    "program arguments",
    "fail message",
    "variation",
    "input end",
    "output end",
];

impl Parser {
    /// Adds `line` to the open value, if it belongs there. Only a few tags end a value; any other
    /// is part of its text.
    fn continue_value(&mut self, line: &str, tag: Option<&str>) -> bool {
        let (end_mark, ends_at_input) = match self.open {
            Open::Nothing => return false,
            Open::Input => (&self.input_end, false),
            Open::Output => (&self.output_end, true),
        };
        let is_ending = matches!(tag, Some("output" | "gradereduction" | "case"))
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

    /// False if there is no such tag.
    fn read_tag(&mut self, tag: &str, value: &str, line: usize) -> bool {
        let text = value.trim().to_owned();
        match tag {
            "case" => {
                if self.has_started {
                    self.cases.push(std::mem::take(&mut self.case));
                }
                (self.case.description, self.case.line) = (text, line);
            }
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
            "gradereduction" => self.case.grade_reduction = Some(Field { text, line }),
            "expectedexitcode" => self.case.exit_code = Some(Field { text, line }),
            "programtorun" => {
                self.case.program = (!text.is_empty()).then_some(Field { text, line })
            }
            "programarguments" => self.case.arguments = split_arguments(&text),
            "failmessage" => self.case.fail_message = text,
            "variation" => self.case.variation = text.to_lowercase(),
            "inputend" => self.input_end = text,
            "outputend" => self.output_end = text,
            _ => return false,
        }
        self.has_started |= ["case", "input", "output", "gradereduction"].contains(&tag);
        true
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
