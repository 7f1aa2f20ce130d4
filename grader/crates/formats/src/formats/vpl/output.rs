//! VPL's four ways to compare, of which the form of the expected output picks one.

use salto_model::{Comparison, Matcher, VplNumber};

use crate::patterns::{self, BadPattern};

/// What separates words. Anything beyond ASCII is a letter to VPL.
const SEPARATOR: &str = r"[\x00-/:-@\[-`{-\x7f]";

pub(super) fn matcher(expected: &str) -> Result<Matcher, BadPattern> {
    let trimmed = expected.trim_ascii();
    let in_quotes = |start| trimmed.strip_prefix(start)?.strip_suffix('"');
    if let Some(text) = in_quotes("\"") {
        return Ok(exact(text));
    }
    if let Some(text) = in_quotes("*\"").filter(|text| !text.is_empty()) {
        let line_end = if text.ends_with('\n') { "" } else { r"\n?" };
        let regex = format!(r"{}{line_end}\z", regex::escape(text));
        return patterns::checked(regex, format!("{} at its end", patterns::quoted(text)))
            .map(Matcher::Contains);
    }
    let between_slashes = trimmed
        .strip_prefix('/')
        .and_then(|rest| rest.rsplit_once('/'));
    if let Some((regex, flags)) = between_slashes.filter(|_| trimmed.len() > 2) {
        return patterns::checked(translated(regex, flags)?, patterns::match_of(regex))
            .map(Matcher::Contains);
    }
    let mut words = expected.split(|c: char| c.is_ascii_whitespace() || c == '*');
    if words.all(|word| word.is_empty() || VplNumber::parse(word).is_some()) {
        return Ok(Matcher::VplNumbers {
            numbers: VplNumber::all_in(expected),
            at_end: trimmed.starts_with('*'),
        });
    }
    last_words(expected)
}

/// The output may have one more line end than `text`, if that has none.
fn exact(text: &str) -> Matcher {
    let equals = |text: &str| Matcher::Equals {
        content: text.into(),
        comparison: Some(Comparison::Exact),
    };
    match text.is_empty() || text.ends_with('\n') {
        true => equals(text),
        false => Matcher::AnyOf(vec![equals(&format!("{text}\n")), equals(text)]),
    }
}

/// The output ends with these words, whatever their case and the punctuation between them.
fn last_words(expected: &str) -> Result<Matcher, BadPattern> {
    let words = expected.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let letter = |c: char| match c.is_ascii_alphabetic() {
        true => format!("[{}{}]", c.to_ascii_lowercase(), c.to_ascii_uppercase()),
        false => c.to_string(),
    };
    let spelt: Vec<String> = words
        .iter()
        .map(|word| word.chars().map(letter).collect())
        .collect();
    let regex = match spelt.is_empty() {
        true => String::new(),
        false => format!(
            r"(?:\A|{SEPARATOR}){}{SEPARATOR}*\z",
            spelt.join(&format!("{SEPARATOR}+"))
        ),
    };
    let description = format!(
        "the words {} at its end",
        patterns::quoted(&words.join(" "))
    );
    patterns::checked(regex, description).map(Matcher::Contains)
}

/// A POSIX extended regular expression, as glibc reads it, in the syntax of the `regex` crate.
fn translated(posix: &str, flags: &str) -> Result<String, BadPattern> {
    if let Some(flag) = flags.chars().find(|flag| !"im ".contains(*flag)) {
        return Err(BadPattern(format!(
            "`{flag}` is not a flag; VPL has `i` and `m`"
        )));
    }
    let by_line = flags.contains('m');
    let mut regex = format!(
        "(?{}{})",
        if by_line { "m" } else { "s" },
        if flags.contains('i') { "i" } else { "" }
    );
    let mut rest = posix;
    while let Some(c) = take_char(&mut rest) {
        match c {
            '\\' => match take_char(&mut rest) {
                Some('1'..='9') => return Err(BadPattern("salto has no back references".into())),
                Some(class @ ('w' | 'W' | 's' | 'S' | 'b' | 'B' | '<' | '>')) => {
                    regex.extend(['\\', class])
                }
                Some('`') => regex += r"\A",
                Some('\'') => regex += r"\z",
                Some(other) => regex += &escaped(other),
                None => regex.push('\\'),
            },
            '[' => regex += &bracket(&mut rest, by_line)?,
            '{' if rest.starts_with(',') => regex += "{0",
            '(' if rest.starts_with('?') => return Err(BadPattern("POSIX has no `(?`".into())),
            _ => regex.push(c),
        }
    }
    Ok(regex)
}

/// Translates what follows a `[`. A backslash is an ordinary character there.
fn bracket(rest: &mut &str, by_line: bool) -> Result<String, BadPattern> {
    let is_negated = rest.starts_with('^') && take_char(rest).is_some();
    let mut members = String::new();
    loop {
        match take_char(rest).ok_or_else(|| BadPattern("a `[` is not closed".into()))? {
            ']' if !members.is_empty() => break,
            '[' if rest.starts_with(':') && rest.contains(":]") => {
                let (name, after) = rest.split_once(":]").unwrap_or_default();
                members += &format!("[{name}:]");
                *rest = after;
            }
            '-' if !members.is_empty() && !rest.starts_with(']') => members.push('-'),
            c => members += &escaped(c),
        }
    }
    Ok(match (is_negated, by_line) {
        (true, true) => format!(r"[^\n{members}]"),
        (true, false) => format!("[^{members}]"),
        (false, _) => format!("[{members}]"),
    })
}

fn take_char(rest: &mut &str) -> Option<char> {
    let c = rest.chars().next()?;
    *rest = &rest[c.len_utf8()..];
    Some(c)
}

fn escaped(c: char) -> String {
    regex::escape(c.encode_utf8(&mut [0; 4]))
}
