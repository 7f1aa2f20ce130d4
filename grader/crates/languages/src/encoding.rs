//! Source files as editors save them, turned into plain UTF-8.

use encoding_rs::{Encoding, UTF_8};

use crate::Syntax;
use crate::charset::decode;
use crate::code::Code;
use crate::file::File;

const BOM: &[u8] = b"\xef\xbb\xbf";
/// Spaces and invisible marks that come along when code is copied from a web page.
const ODD_SPACES: [char; 10] = [
    '\u{a0}', '\u{2002}', '\u{2003}', '\u{2005}', '\u{2009}', '\u{202f}', '\u{3000}', '\u{200b}',
    '\u{2060}', '\u{feff}',
];

/// Rewrites a source file as plain UTF-8, and says what that took.
pub(crate) fn clean_source(file: &mut File, dialect: Syntax) -> Vec<String> {
    let mut notes = Vec::new();
    let declaration = (dialect == Syntax::Python)
        .then(|| python_declaration(&String::from_utf8_lossy(&file.bytes)))
        .flatten();
    let declared = declaration.and_then(|(_, label)| {
        Encoding::for_label(
            label
                .replace("cp949", "euc-kr")
                .replace('_', "-")
                .as_bytes(),
        )
    });
    let (mut text, encoding) = decode(&file.bytes, declared.filter(|&encoding| encoding != UTF_8));
    if encoding != UTF_8 {
        let name = if encoding == encoding_rs::EUC_KR {
            "CP949"
        } else {
            encoding.name()
        };
        notes.push(format!("converted from {name} to UTF-8"));
    } else if file.bytes.starts_with(BOM) {
        notes.push("dropped its byte order mark".into());
    }
    if dialect == Syntax::Python
        && let Some((range, label)) = python_declaration(&text)
        && !label.starts_with("utf-8")
        && label != "utf8"
    {
        text.replace_range(range, "utf-8");
        notes.extend(
            (encoding == UTF_8).then(|| format!("read as UTF-8, though it declares {label}")),
        );
    }
    let end = text.trim_end_matches(['\0', '\x1a', '\n']).len();
    if text[end..].contains(['\0', '\x1a']) {
        text.replace_range(end.., "\n");
        notes.push("dropped the end-of-file marks after its last line".into());
    }
    if !matches!(dialect, Syntax::Plain | Syntax::Shell) && text.contains(ODD_SPACES) {
        let code = Code::new(text.as_bytes(), dialect);
        let in_code = text
            .match_indices(ODD_SPACES)
            .filter(|(at, _)| code.mask.as_bytes()[*at] == b'_');
        let width = |odd: &str| {
            if odd.starts_with(['\u{200b}', '\u{2060}', '\u{feff}']) {
                ""
            } else {
                " "
            }
        };
        let edits: Vec<_> = in_code
            .map(|(at, odd)| (at..at + odd.len(), width(odd).to_owned()))
            .collect();
        notes.extend(
            (!edits.is_empty())
                .then(|| "replaced non-breaking or invisible spaces in its code".into()),
        );
        text = String::from_utf8_lossy(&code.edited(edits)).into_owned();
    }
    file.bytes = text.into_bytes();
    notes
        .into_iter()
        .map(|note| format!("{}: {note}", file.path))
        .collect()
}

/// The label in a `# coding: LABEL` line, and where it stands.
fn python_declaration(text: &str) -> Option<(std::ops::Range<usize>, String)> {
    let label = pattern!(r"\A(?:[^\n]*\n)??[ \t]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")
        .captures(text)?
        .get(1)?;
    Some((label.range(), label.as_str().to_ascii_lowercase()))
}

/// Undoes what a Windows editor does to a script. One whose first line is sound may hold binary
/// data further down, and is left alone.
pub(crate) fn clean_script(file: &mut File) -> Option<String> {
    let first_line = file.bytes.split(|&byte| byte == b'\n').next()?;
    if file.is_elf() || !(first_line.starts_with(BOM) || first_line.contains(&b'\r')) {
        return None;
    }
    file.bytes = decode(&file.bytes, None).0.into_bytes();
    Some(format!(
        "{}: converted to plain UTF-8 with Unix line ends",
        file.path
    ))
}
