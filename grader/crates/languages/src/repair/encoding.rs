//! Turns source files, as editors save them, into plain UTF-8.

use std::ops::Range;

use salto_model::FileChange;

use crate::Syntax;
use crate::file::File;
use crate::syntax::{Code, LARGEST_PARSED};
use crate::working_copy::WorkingCopy;

/// These appear when code is copied from a web page.
const ODD_SPACES: [char; 7] = [
    '\u{a0}', '\u{2002}', '\u{2003}', '\u{2005}', '\u{2009}', '\u{202f}', '\u{3000}',
];
const INVISIBLE: [char; 3] = ['\u{200b}', '\u{2060}', '\u{feff}'];

pub(crate) fn convert_encodings(copy: &mut WorkingCopy) {
    for index in copy.own() {
        if copy.files[index].bytes().len() <= LARGEST_PARSED {
            for change in convert_source(&mut copy.files[index], copy.language.syntax) {
                copy.note(index, change);
            }
        }
    }
}

fn convert_source(file: &mut File, syntax: Syntax) -> Vec<FileChange> {
    let mut changes = Vec::new();
    let coding_line = |text: &str| python_coding_line(text).filter(|_| syntax == Syntax::Python);
    let declared = coding_line(&String::from_utf8_lossy(file.bytes()))
        .and_then(|(_, label)| salto_files::encoding_named(&label).ok());
    let decoded = salto_files::decode(
        file.bytes(),
        declared.filter(|encoding| encoding.name() != "UTF-8"),
    );
    match decoded.encoding.name() {
        "UTF-8" => changes.extend(decoded.has_bom.then_some(FileChange::DroppedByteOrderMark)),
        "EUC-KR" => changes.push(FileChange::ConvertedEncoding("CP949".into())),
        name => changes.push(FileChange::ConvertedEncoding(name.into())),
    }
    let mut text = decoded.with_unix_line_ends();
    if let Some((range, label)) =
        coding_line(&text).filter(|(_, label)| !label.starts_with("utf-8") && label != "utf8")
    {
        text.replace_range(range, "utf-8");
        if decoded.encoding.name() == "UTF-8" && !text.is_ascii() {
            changes.push(FileChange::IgnoredDeclaredEncoding(label));
        }
    }
    let end = text.trim_end_matches(['\0', '\x1a', '\n']).len();
    if text[end..].contains(['\0', '\x1a']) {
        text.replace_range(end.., "\n");
        changes.push(FileChange::DroppedEndMarks);
    }
    if let Some(cleaned) = without_odd_spaces(&text, syntax) {
        text = cleaned;
        changes.push(FileChange::ReplacedOddSpaces);
    }
    // The compilers of the languages with a grammar take CRLF, so such a file needs no repair.
    if !changes.is_empty() || !syntax.has_grammar() || decoded.text.replace("\r\n", "\n") != text {
        file.set_bytes(text.into_bytes());
    }
    changes
}

/// The text without the odd spaces outside its strings and comments, if it has any there.
fn without_odd_spaces(text: &str, syntax: Syntax) -> Option<String> {
    let is_odd = |letter: char| ODD_SPACES.contains(&letter) || INVISIBLE.contains(&letter);
    if !syntax.has_grammar() || !text.contains(is_odd) {
        return None;
    }
    // They would derail the parser, so it sees as many plain spaces as they have bytes.
    let mut parsable = text.as_bytes().to_vec();
    for (start, odd) in text.match_indices(is_odd) {
        parsable[start..][..odd.len()].fill(b' ');
    }
    let mut is_text = vec![false; text.len()];
    for node in Code::new(parsable, syntax)
        .nodes()
        .filter(|node| node.is_comment() || node.is_quoted())
    {
        is_text[node.range()].fill(true);
    }
    let letters = text.char_indices().filter_map(|(at, letter)| match letter {
        _ if is_text[at] || !is_odd(letter) => Some(letter),
        _ => ODD_SPACES.contains(&letter).then_some(' '),
    });
    Some(letters.collect()).filter(|cleaned| cleaned != text)
}

/// Where the label of a `# coding: LABEL` line stands, and the label. PEP 263 gives the pattern.
fn python_coding_line(text: &str) -> Option<(Range<usize>, String)> {
    if !text.contains("coding") {
        return None;
    }
    let label = regex!(r"\A(?:[^\n]*\n)??[ \t]*#[^\n]*?coding[:=][ \t]*([-_.a-zA-Z0-9]+)")
        .captures(text)?
        .get(1)?;
    Some((label.range(), label.as_str().to_ascii_lowercase()))
}

/// Undoes what a Windows editor does to a script, and returns whether it had to. A script whose
/// first line is sound may hold binary data further down, and is left alone.
pub(crate) fn convert_script(file: &mut File) -> bool {
    let first_line = file
        .bytes()
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    let is_damaged = !file.is_elf()
        && (first_line.starts_with("\u{feff}".as_bytes()) || first_line.contains(&b'\r'));
    if is_damaged {
        file.set_bytes(salto_files::to_text(file.bytes()).into_bytes());
    }
    is_damaged
}
