//! Decides which opened files are left over from testing at home, and stand for a standard stream.
//!
//! A file stays a file if the problem supplies or expects it, if the program both writes and reads
//! it, or if the program plainly uses the stream as well and the file is something else.

use std::sync::Arc;

use salto_model::FileChange;

use crate::file::Origin;
use crate::syntax::{Code, Edit, Node};
use crate::working_copy::{Repairs, WorkingCopy};

/// No real program has more, and comparing each with each stays quick.
const MOST_OPENINGS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stream {
    Input,
    Output,
}

/// A place where a program opens a file.
pub(super) struct Opening<'a> {
    pub stream: Stream,
    /// The expression that names the file.
    pub path: Node<'a>,
    /// Whether the file is put in the stream's place, as by `freopen`.
    pub replaces_stream: bool,
    /// The edit that makes it use the stream.
    pub edit: Edit,
}

/// How one language opens files and uses the standard streams.
pub(super) struct FileApi {
    pub openings: fn(&Code) -> Vec<Opening<'_>>,
    pub reads_stdin: fn(&Code) -> bool,
    pub writes_stdout: fn(&Code) -> bool,
}

struct OpenedFile<'a> {
    /// The index of the source that opens it.
    source: usize,
    code: &'a Code,
    opening: Opening<'a>,
    name: FileName,
}

/// All that a program does with files and streams.
struct Usage<'a> {
    files: Vec<OpenedFile<'a>>,
    reads_stdin: bool,
    writes_stdout: bool,
}

pub(super) fn redirect(copy: &mut WorkingCopy, api: &FileApi) {
    if copy.repairs != Repairs::All {
        return;
    }
    let codes: Vec<(usize, Arc<Code>)> = copy
        .own()
        .into_iter()
        .map(|index| (index, copy.code(index)))
        .collect();
    let opened = codes.iter().flat_map(|(source, code)| {
        let describe = move |opening| OpenedFile {
            source: *source,
            code,
            name: FileName::of(code, &opening),
            opening,
        };
        (api.openings)(code).into_iter().map(describe)
    });
    let files: Vec<OpenedFile> = opened.take(MOST_OPENINGS).collect();
    if files.is_empty() {
        return;
    }
    let usage = Usage {
        files,
        reads_stdin: codes.iter().any(|(_, code)| (api.reads_stdin)(code)),
        writes_stdout: codes.iter().any(|(_, code)| (api.writes_stdout)(code)),
    };
    for (source, _) in &codes {
        let repairs = usage
            .files
            .iter()
            .filter(|file| file.source == *source)
            .filter_map(|file| {
                let name = file.name.base.clone();
                if usage.is_real(copy, file) || !usage.stands_for_stream(copy, file) {
                    let literal = file.opening.path;
                    return super::correct_spelling(copy, literal, literal.string()?);
                }
                let change = match file.opening.stream {
                    Stream::Input => FileChange::ReadsStandardInput(name),
                    Stream::Output => FileChange::WritesStandardOutput(name),
                };
                Some((file.opening.edit.clone(), change))
            });
        let (edits, changes) = repairs.unzip();
        copy.edit_with_notes(*source, edits, changes);
    }
}

impl Usage<'_> {
    /// Whether it is a device, a file that the problem supplies or expects, or one that is both
    /// written and read.
    fn is_real(&self, copy: &WorkingCopy, OpenedFile { opening, name, .. }: &OpenedFile) -> bool {
        let is_scratch = self.files.iter().any(|other| {
            other.opening.stream != opening.stream
                && other.name.base == name.base
                && !(other.opening.replaces_stream && opening.replaces_stream)
        });
        let extras = copy.case_extras;
        let of_cases = match opening.stream {
            Stream::Input => &extras.files,
            Stream::Output => &extras.output_files,
        };
        let is_problems = if name.is_literal {
            of_cases.iter().any(|path| base_name(path) == name.base)
                || opening.stream == Stream::Input && has_file(copy, Origin::Package, name)
        } else {
            extras.has_arguments || !of_cases.is_empty()
        };
        is_scratch || name.is_device || is_problems
    }

    fn stands_for_stream(&self, copy: &WorkingCopy, file: &OpenedFile) -> bool {
        let OpenedFile { opening, name, .. } = file;
        let inputs = self
            .files
            .iter()
            .filter(|other| other.opening.stream == Stream::Input)
            .count();
        let is_taken = copy.has_driver
            || self.files.iter().any(|other| {
                other.opening.stream == opening.stream && other.opening.replaces_stream
            });
        let lower = name.base.to_lowercase();
        match opening.stream {
            _ if self.reads_stdin && only_checks_existence(opening) => false,
            _ if opening.replaces_stream => true,
            Stream::Input if name.is_literal && is_test_input_name(&name.base) => true,
            Stream::Input if !name.is_literal && self.passes_input_name(file.code) => true,
            Stream::Input => {
                !self.reads_stdin
                    && !is_taken
                    && (inputs == 1 || !has_file(copy, Origin::Program, name))
            }
            Stream::Output => {
                // A program that reads `a.in` and writes `a.out` prints only to debug.
                let is_pair = !self.reads_stdin
                    && inputs > 0
                    && (lower.contains("output") || lower.ends_with(".out"));
                (!self.writes_stdout || is_pair)
                    && !is_taken
                    && !["log", "debug", "err"]
                        .iter()
                        .any(|part| lower.contains(part))
            }
        }
    }

    /// As in `new FastReader("input.txt")`, which opens the file somewhere else.
    fn passes_input_name(&self, code: &Code) -> bool {
        let is_opened = |node: Node| {
            self.files
                .iter()
                .any(|file| std::ptr::eq(file.code, code) && file.opening.path.contains(node))
        };
        let is_input = |text: String| {
            !text.contains(' ')
                && (2..=4).contains(&crate::path::extension(&text).len())
                && is_test_input_name(base_name(&text))
        };
        code.nodes()
            .any(|node| node.string().is_some_and(is_input) && !is_opened(node))
    }
}

fn has_file(copy: &WorkingCopy, origin: Origin, name: &FileName) -> bool {
    copy.files
        .iter()
        .any(|file| file.origin == origin && file.name().eq_ignore_ascii_case(&name.base))
}

/// Whether the file is opened to learn if the program runs at home, where it may well print more.
fn only_checks_existence(opening: &Opening) -> bool {
    let Some(call) = opening.path.receiving_call() else {
        return false;
    };
    let wrappers = [
        "unary_expression",
        "parenthesized_expression",
        "condition_clause",
    ];
    let is_condition = call.name.is_text("fopen")
        && call
            .node
            .ancestors()
            .find(|node| !node.is(&wrappers))
            .is_some_and(|node| node.kind() == "if_statement");
    let method = call
        .node
        .next_token()
        .filter(|dot| dot.is_text("."))
        .and_then(Node::next_token);
    let is_asked = method.is_some_and(|method| {
        ["exists", "isFile", "is_file", "canRead"].contains(&&*method.text())
    });
    // `try { open(…); at_home = true; }`, or with a fixed message in place of the flag.
    let is_flag_or_message = |statement: Node| {
        let Some(action) = statement.children().next() else {
            return false;
        };
        action
            .field("right")
            .is_some_and(|value| ["true", "True", "1"].contains(&&*value.text()))
            || action.as_call().is_some_and(|call| {
                call.name.text().starts_with("print")
                    && call
                        .arguments
                        .iter()
                        .all(|argument| argument.string().is_some())
            })
    };
    let attempt = call
        .node
        .ancestor(&["try_statement"])
        .and_then(|statement| statement.field("body"));
    let statements: Vec<Node> = attempt.into_iter().flat_map(Node::children).collect();
    let only_sets_flag = match statements[..] {
        [first, second, ref rest @ ..] => {
            first.contains(call.node)
                && is_flag_or_message(second)
                && (rest.is_empty() || second.strings().is_empty())
        }
        _ => false,
    };
    is_condition || is_asked || only_sets_flag
}

/// What an expression says about a file's name.
struct FileName {
    /// The name without its folders, or else the expression.
    base: String,
    is_literal: bool,
    /// Whether it is a stream already, or nothing on disk.
    is_device: bool,
}

impl FileName {
    fn of(code: &Code, Opening { path, .. }: &Opening) -> Self {
        const STREAMS: &[&str] = &[
            "stdin",
            "stdout",
            "stderr",
            "STDIN",
            "STDOUT",
            "STDERR",
            "FileDescriptor",
            "System.",
            "devnull",
        ];
        let expression = path.text();
        let mut strings = path.strings();
        if strings.is_empty() {
            // A constant or a variable: see what it is given.
            let uses = code.words(&[&expression]).into_iter().take(MOST_OPENINGS);
            let bindings =
                uses.filter_map(|name| name.binding().filter(|(target, _)| target.contains(name)));
            strings = bindings
                .flat_map(|(_, binding)| binding.strings())
                .collect();
        }
        let is_device = |text: &String| text.starts_with("/dev/") || text.starts_with("/proc/");
        let file = strings
            .iter()
            .rfind(|text| !is_device(text) && text.contains(char::is_alphanumeric));
        let is_descriptor = expression.parse::<u32>().is_ok()
            || ["NULL", "nullptr"].contains(&&*expression)
            || STREAMS.iter().any(|name| expression.contains(name));
        // `platform === "linux" ? 0 : "input.txt"` chooses well by itself, unless both branches name files.
        let names_files = |choice: Node| {
            ["consequence", "alternative"].iter().all(|branch| {
                choice
                    .field(branch)
                    .is_some_and(|branch| !branch.strings().is_empty())
            })
        };
        let chooses_stream =
            expression.contains("platform") && !path.descendants().any(names_files);
        Self {
            base: file
                .map_or(&*expression, |text| base_name(text))
                .chars()
                .take(80)
                .collect(),
            is_literal: file.is_some(),
            is_device: strings.iter().any(is_device)
                || strings.is_empty() && is_descriptor
                || chooses_stream,
        }
    }
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether a file's name says that it holds a test's input.
pub(crate) fn is_test_input_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let words: Vec<&str> = name
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    let has_word = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    // `test1.txt` is a test, and `test_words.txt` may be anything.
    let is_bare_test = has_word(&["test", "tc"])
        && words
            .iter()
            .all(|word| ["test", "tc", "case", "data", "txt", "dat"].contains(word));
    let is_input = ["input", "sample", "testcase", "entrada", "입력", "예제"]
        .iter()
        .any(|part| name.contains(part))
        || has_word(&["in", "inp", "stdin"])
        || is_bare_test;
    is_input && !name.contains("output") && !has_word(&["out", "ans", "answer", "expected"])
}
