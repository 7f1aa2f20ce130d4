//! Decides which opened files are leftovers from testing at home, and stand for a standard stream.
//!
//! A file stays a file if the problem supplies it, if the program both writes and reads it, or if
//! the program plainly uses the stream as well and the file is something else.

use std::ops::Range;

use regex::Regex;

use crate::code::{Code, Edit};
use crate::draft::{Draft, Repairs};
use crate::file::Origin;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stream {
    Input,
    Output,
}

/// A place where a program opens a file.
pub(super) struct Opening {
    pub stream: Stream,
    /// The expression that names the file.
    pub path: Range<usize>,
    /// Whether the file is put in the stream's place, as by `freopen`.
    pub replaces_stream: bool,
    /// What makes it use the stream.
    pub edits: Vec<Edit>,
}

/// One language's ways with files and streams.
pub(super) struct Habits {
    pub openings: fn(&Code) -> Vec<Opening>,
    /// Code that reads standard input.
    pub reads: &'static Regex,
    /// Whether code writes standard output.
    pub writes: fn(&Code) -> bool,
}

pub(super) fn repair(draft: &mut Draft, habits: &Habits) {
    if draft.repairs != Repairs::All {
        return;
    }
    let codes: Vec<(usize, Code)> = draft
        .own()
        .into_iter()
        .map(|index| (index, draft.code(index)))
        .collect();
    let openings: Vec<Vec<(Opening, Name)>> = codes
        .iter()
        .map(|(_, code)| {
            (habits.openings)(code)
                .into_iter()
                .take(MOST_OPENINGS)
                .map(|opening| (Name::of(code, opening.path.clone()), opening))
                .map(|(name, opening)| (opening, name))
                .collect()
        })
        .collect();
    let reads = codes
        .iter()
        .any(|(_, code)| habits.reads.is_match(&code.mask));
    let writes = codes.iter().any(|(_, code)| (habits.writes)(code));
    let all = || openings.iter().flatten();
    let replaced =
        |stream| all().any(|(opening, _)| opening.stream == stream && opening.replaces_stream);

    let inputs = all()
        .filter(|(opening, _)| opening.stream == Stream::Input)
        .count();

    for ((index, code), found) in codes.iter().zip(&openings) {
        // As in `new FastReader("input.txt")`, which opens the file somewhere else.
        let passes_input_name = found.iter().any(|(_, name)| !name.is_literal)
            && code.strings(0..code.mask.len()).into_iter().any(|range| {
                let text = code.text(range.clone());
                pattern!(r"^[^ ]*\.\w{2,4}$").is_match(&text)
                    && names_input(base_name(&text))
                    && found
                        .iter()
                        .all(|(opening, _)| !opening.path.contains(&range.start))
            });
        let is_leftover = |(opening, name): &&(Opening, Name)| {
            let is_scratch = all().any(|(other, other_name)| {
                other.stream != opening.stream
                    && other_name.base == name.base
                    && !(other.replaces_stream && opening.replaces_stream)
            });
            let is_from = |origin| {
                draft
                    .files
                    .iter()
                    .any(|file| file.origin == origin && file.name() == name.base)
            };
            let is_supplied = if name.is_literal {
                is_from(Origin::Package)
                    || draft
                        .given
                        .files
                        .iter()
                        .any(|path| base_name(path) == name.base)
            } else {
                draft.given.arguments || !draft.given.files.is_empty()
            };
            let stands_for_stream = match opening.stream {
                _ if reads && is_probe(code, opening) => false,
                _ if opening.replaces_stream => true,
                Stream::Input if name.is_literal && names_input(&name.base) => true,
                Stream::Input if !name.is_literal && passes_input_name => true,
                Stream::Input => {
                    !reads
                        && !replaced(Stream::Input)
                        && !draft.driven
                        && (inputs == 1 || !is_from(Origin::Program))
                }
                Stream::Output => {
                    // One that reads a file for its input prints only to debug.
                    let is_pair = !reads
                        && inputs > 0
                        && pattern!(r"(?i-u)output|\.out$").is_match(&name.base);
                    (!writes || is_pair)
                        && !replaced(Stream::Output)
                        && !draft.driven
                        && !pattern!("(?i-u)log|debug|err").is_match(&name.base)
                }
            };
            let is_real =
                is_scratch || name.is_device || is_supplied && opening.stream == Stream::Input;
            stands_for_stream && !is_real
        };
        let leftovers: Vec<_> = found.iter().filter(is_leftover).collect();
        if leftovers.is_empty() {
            continue;
        }
        draft.files[*index].bytes = code.edited(
            leftovers
                .iter()
                .flat_map(|(opening, _)| opening.edits.clone())
                .collect(),
        );
        for (opening, name) in leftovers {
            let what = match opening.stream {
                Stream::Input => "reads standard input",
                Stream::Output => "writes to standard output",
            };
            draft.note(
                *index,
                &format!("{what} instead of the local file {}", name.base),
            );
        }
    }
}

/// Whether the file is opened to learn if the program is at home, where it may well print more.
fn is_probe(code: &Code, opening: &Opening) -> bool {
    let open = code.parent(opening.path.start);
    let Some((open, close)) = open.and_then(|open| Some((open, code.partner(open)?))) else {
        return false;
    };
    let (before, after) = (
        &code.mask[open.saturating_sub(200)..open],
        &code.mask[close..],
    );
    let sets_flag = pattern!(r"\btry\s*[:{]\s*[^;{}\n]*$").is_match(before)
        && pattern!(r"^[ \t\r\n);]*\w+\s*=\s*(true|True|1)\b").is_match(after);
    sets_flag
        || pattern!(r"\bif\s*\(\s*!?\s*(std::)?fopen\s*$").is_match(before)
        || pattern!(r"^\)\s*\.\s*(exists|isFile|is_file|canRead)\s*\(").is_match(after)
}

/// No real program has more, and the comparison of each with each stays quick.
const MOST_OPENINGS: usize = 200;

/// What an expression says about a file's name.
struct Name {
    /// The name without its folders, or else the expression.
    base: String,
    is_literal: bool,
    /// Whether it is a stream already, or nothing on disk.
    is_device: bool,
}

impl Name {
    fn of(code: &Code, path: Range<usize>) -> Self {
        let expression = code.text(path.clone());
        let mut strings = code.strings(path.clone());
        if strings.is_empty() && pattern!(r"^\w+$").is_match(&code.mask[path]) {
            // A constant or variable: see what it is given.
            let values = code.words(&expression).filter_map(|word| {
                let value = pattern!(r"^(?:\[\w*\])?[ \t]*=[^=][^;\n]*|^[ \t]+\x22.*")
                    .find(&code.mask[word.end..])?;
                Some(code.strings(word.end..word.end + value.end()))
            });
            strings = values.take(MOST_OPENINGS).flatten().collect();
        }
        let texts: Vec<String> = strings.into_iter().map(|range| code.text(range)).collect();
        let is_device = |text: &&String| text.starts_with("/dev/") || text.starts_with("/proc/");
        let file = texts
            .iter()
            .rfind(|text| !is_device(text) && text.contains(|c: char| c.is_alphanumeric()));
        let is_descriptor = pattern!(
            r"^(\d+|NULL|nullptr)$|std(in|out|err)|STD(IN|OUT|ERR)|FileDescriptor|System\."
        )
        .is_match(&expression);
        // `linux ? "/dev/stdin" : "input.txt"` chooses well by itself.
        let is_device = texts.iter().any(|text| is_device(&text))
            || texts.is_empty() && is_descriptor
            || expression.contains("platform")
                && !pattern!(r#"\?[^:]*["'`]\s*:\s*["'`]"#).is_match(&expression);
        let base = file.map_or(expression.clone(), |text| base_name(text).to_owned());
        Self {
            base: base.chars().take(80).collect(),
            is_literal: file.is_some(),
            is_device,
        }
    }
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether a file's name says that it holds a test's input.
pub(crate) fn names_input(name: &str) -> bool {
    let name = name.to_lowercase();
    let has_word = |words: &[&str]| {
        name.split(|c: char| !c.is_alphabetic())
            .any(|word| words.contains(&word))
    };
    let is_input = ["input", "sample", "testcase", "entrada", "입력", "예제"]
        .iter()
        .any(|part| name.contains(part))
        || has_word(&["in", "inp", "stdin", "test", "tc"]);
    is_input && !name.contains("output") && !has_word(&["out", "ans", "answer", "expected"])
}
