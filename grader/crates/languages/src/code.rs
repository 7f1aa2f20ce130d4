//! Source text with its comments and strings blanked out, so that a pattern finds only code.
//!
//! This is no parser, on purpose: it must cope with programs that do not compile.

use std::ops::Range;

use regex::Regex;

use crate::Syntax;

/// A range of the source, and what to put in its place.
pub(crate) type Edit = (Range<usize>, String);

const NONE: u32 = u32::MAX;

pub(crate) struct Code {
    source: Vec<u8>,
    /// As long as the source, and ASCII. Comments and the insides of strings are spaces, and other
    /// bytes past ASCII are `_`, since they can only be parts of names.
    pub mask: String,
    /// For a bracket, the position of its partner.
    partner: Vec<u32>,
    /// For every position, that of the bracket that is open there.
    parent: Vec<u32>,
}

/// A name followed by arguments in parentheses.
pub(crate) struct Call {
    /// From the start of the match to just after the closing parenthesis.
    pub span: Range<usize>,
    pub open: usize,
    /// Each without the space around it.
    pub arguments: Vec<Range<usize>>,
}

/// `pattern` with `\w`, `\s`, `\d` and `\b` meaning ASCII, which compiles far faster.
pub(crate) fn ascii_classes(pattern: &str) -> String {
    pattern
        .replace(r"\w", "[0-9A-Za-z_]")
        .replace(r"\s", r"[ \t\r\n]")
        .replace(r"\d", "[0-9]")
        .replace(r"\b", r"(?-u:\b)")
}

pub(crate) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

impl Code {
    pub fn new(source: &[u8], dialect: Syntax) -> Self {
        let mut mask: Vec<u8> = source
            .iter()
            .map(|&byte| if byte.is_ascii() { byte } else { b'_' })
            .collect();
        let mut at = 0;
        while at < mask.len() {
            let (blank, next) = skip(&mask, at, dialect);
            mask[blank]
                .iter_mut()
                .filter(|byte| **byte != b'\n')
                .for_each(|byte| *byte = b' ');
            at = next;
        }
        if matches!(dialect, Syntax::C | Syntax::Cpp) {
            blank_inactive_lines(&mut mask);
        }
        let (mut partner, mut parent) = (vec![NONE; mask.len()], vec![NONE; mask.len()]);
        let mut open: Vec<u32> = Vec::new();
        for (at, byte) in mask.iter().enumerate() {
            if matches!(byte, b')' | b']' | b'}')
                && let Some(start) = open.pop()
            {
                (partner[at], partner[start as usize]) = (start, at as u32);
            }
            parent[at] = open.last().copied().unwrap_or(NONE);
            if matches!(byte, b'(' | b'[' | b'{') {
                open.push(at as u32);
            }
        }
        Self {
            source: source.to_vec(),
            mask: String::from_utf8_lossy(&mask).into_owned(),
            partner,
            parent,
        }
    }

    /// The source in this range, comments and strings included.
    pub fn text(&self, range: Range<usize>) -> String {
        String::from_utf8_lossy(&self.source[range]).into_owned()
    }

    pub fn partner(&self, bracket: usize) -> Option<usize> {
        self.partner
            .get(bracket)
            .filter(|&&at| at != NONE)
            .map(|&at| at as usize)
    }

    /// The bracket that is open at `at`.
    pub fn parent(&self, at: usize) -> Option<usize> {
        self.parent
            .get(at)
            .filter(|&&at| at != NONE)
            .map(|&at| at as usize)
    }

    /// The code before `at`, without the space at its end.
    pub fn before(&self, at: usize) -> &str {
        self.mask[..at].trim_end()
    }

    /// The code from `at` on, without the space at its start.
    pub fn after(&self, at: usize) -> &str {
        self.mask[at..].trim_start()
    }

    /// Every use of the name `word`.
    pub fn words<'a>(&'a self, word: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let masked: String = word
            .bytes()
            .map(|byte| if byte.is_ascii() { byte as char } else { '_' })
            .collect();
        let found: Vec<_> = self
            .mask
            .match_indices(&masked)
            .map(|(at, _)| at..at + word.len())
            .collect();
        let is_inside = |at: Option<usize>| {
            at.and_then(|at| self.mask.as_bytes().get(at))
                .is_some_and(|&byte| is_word(byte))
        };
        found.into_iter().filter(move |range| {
            !is_inside(range.start.checked_sub(1))
                && !is_inside(Some(range.end))
                && self.source[range.clone()] == *word.as_bytes()
        })
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words(word).next().is_some()
    }

    /// The calls whose start `pattern` matches, up to and with the opening parenthesis.
    pub fn calls<'a>(&'a self, pattern: &'a Regex) -> impl Iterator<Item = Call> + 'a {
        pattern
            .find_iter(&self.mask)
            .filter_map(|found| self.call(found.start(), found.end() - 1))
    }

    /// The calls, declarations and definitions of the function `name`.
    pub fn calls_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Call> + 'a {
        self.words(name).filter_map(|word| {
            let rest = self.after(word.end);
            rest.starts_with('(')
                .then(|| self.call(word.start, self.mask.len() - rest.len()))?
        })
    }

    /// The call whose arguments begin at the bracket `open`.
    pub fn call(&self, start: usize, open: usize) -> Option<Call> {
        let close = self.partner(open)?;
        let mut arguments = Vec::new();
        let (mut from, mut at) = (open + 1, open + 1);
        while at <= close {
            if at == close || self.mask.as_bytes()[at] == b',' {
                let piece = &self.mask[from..at];
                let start = at - piece.trim_start().len();
                arguments.extend((start < at).then(|| start..start + piece.trim().len()));
                from = at + 1;
            }
            at = self.partner(at).filter(|&end| end > at).unwrap_or(at) + 1;
        }
        Some(Call {
            span: start..close + 1,
            open,
            arguments,
        })
    }

    /// The braces of the body that follows `call`, if it is a definition.
    pub fn body(&self, call: &Call) -> Option<Range<usize>> {
        let rest = &self.mask[call.span.end..];
        let open = call.span.end
            + rest.find(|c: char| {
                !(c.is_ascii_alphanumeric() || c.is_ascii_whitespace() || "_.,->".contains(c))
            })?;
        (self.mask.as_bytes()[open] == b'{').then_some(open..self.partner(open)?)
    }

    /// Whether the result of `call`, in C or C++, is thrown away.
    pub fn is_statement(&self, call: &Call) -> bool {
        let near = call.span.start.saturating_sub(200);
        let receiver = pattern!(r"(?:\w+(?:\[[^\]\n]*\])*\s*(?:\.|->|::)\s*)*$")
            .find(&self.mask[near..call.span.start]);
        let before = self.before(receiver.map_or(call.span.start, |found| near + found.start()));
        let is_loop = |head: &str| {
            let name = &head[head.trim_end_matches(|c: char| is_word(c as u8)).len()..];
            let mut macros =
                pattern!(r"#[ \t]*define[ \t]+(\w+)\([^)\n]*\)[ \t]*(?:for|while|if)\b")
                    .captures_iter(&self.mask);
            ["if", "for", "while"].contains(&name) || macros.any(|parts| &parts[1] == name)
        };
        let follows_condition = || {
            before.ends_with(')')
                && self
                    .partner(before.len() - 1)
                    .is_some_and(|open| is_loop(self.before(open)))
        };
        let follows_label = || {
            pattern!(r"\b(?:case\b[^;?{}]*|default\s*):$")
                .is_match(&before[before.len().saturating_sub(100)..])
        };
        self.parent(call.span.start)
            .is_some_and(|open| self.mask.as_bytes()[open] == b'{')
            && self.after(call.span.end).starts_with(';')
            && (before.ends_with([';', '{', '}'])
                || before.ends_with("else")
                || follows_condition()
                || follows_label())
    }

    /// The contents of the strings in `range`, with their escapes as written.
    pub fn strings(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let quotes: Vec<usize> = self.mask[range.clone()]
            .match_indices(['"', '\'', '`'])
            .map(|(at, _)| range.start + at)
            .collect();
        quotes
            .chunks_exact(2)
            .map(|pair| pair[0] + 1..pair[1])
            .collect()
    }

    /// The source with `edits` made. Every line keeps its number, and an edit within another is dropped.
    pub fn edited(&self, mut edits: Vec<Edit>) -> Vec<u8> {
        edits.sort_by_key(|(range, _)| range.start);
        let (mut result, mut done) = (Vec::new(), 0);
        for (range, text) in edits {
            if range.start >= done {
                result.extend(&self.source[done..range.start]);
                result.extend(text.bytes());
                for line in self.source[range.clone()]
                    .split_inclusive(|&byte| byte == b'\n')
                    .filter(|line| line.ends_with(b"\n"))
                {
                    result.extend(
                        if line.ends_with(b"\\\n") {
                            "\\\n"
                        } else {
                            "\n"
                        }
                        .bytes(),
                    );
                }
                done = range.end;
            }
        }
        result.extend(&self.source[done..]);
        result
    }
}

/// What to blank of the comment or string that starts at `at`, if one does, and where to go on.
fn skip(text: &[u8], at: usize, dialect: Syntax) -> (Range<usize>, usize) {
    let rest = &text[at..];
    let find = |from: usize, end: &[u8]| {
        text.get(from..)?
            .windows(end.len())
            .position(|window| window == end)
            .map(|found| from + found)
    };
    let until =
        |from: usize, end: &[u8]| find(from, end).map_or(text.len(), |found| found + end.len());
    let comment = |end: usize| (at..end, end);
    let quoted = |from: usize, end: &[u8], one_line: bool| {
        let mut stop = from;
        while stop < text.len()
            && !text[stop..].starts_with(end)
            && !(one_line && text[stop] == b'\n')
        {
            stop += if text[stop] == b'\\' { 2 } else { 1 };
        }
        (from..stop.min(text.len()), stop + end.len())
    };
    let raw = |end: &[u8]| {
        let next = until(at + 1, end);
        let quote = end.iter().position(|&byte| byte == b'"').unwrap_or(0);
        (
            at + 1..(next + quote).saturating_sub(end.len()).max(at + 1),
            next,
        )
    };
    let previous = at.checked_sub(1).map(|before| text[before]);
    let is_c = matches!(dialect, Syntax::C | Syntax::Cpp);
    match (rest, dialect) {
        ([b'#', ..], Syntax::Python) => comment(until(at, b"\n")),
        ([b'/', b'/', ..], _) if dialect != Syntax::Python => comment(until(at, b"\n")),
        ([b'/', b'*', ..], _) if dialect != Syntax::Python => comment(until(at + 2, b"*/")),
        ([b'"', b'"', b'"', ..], Syntax::Python | Syntax::Java)
        | ([b'\'', b'\'', b'\'', ..], Syntax::Python) => quoted(at + 3, &rest[..3], false),
        ([b'"', ..], Syntax::Cpp) if previous == Some(b'R') => {
            let tag = rest[1..].iter().take(16).take_while(|&&byte| byte != b'(');
            raw(&[b')']
                .iter()
                .chain(tag)
                .chain(b"\"")
                .copied()
                .collect::<Vec<u8>>())
        }
        ([b'"', ..], Syntax::Rust) if matches!(previous, Some(b'r' | b'#')) => {
            let hashes = text[..at].iter().rev().take_while(|&&byte| byte == b'#');
            raw(&b"\"".iter().chain(hashes).copied().collect::<Vec<u8>>())
        }
        ([b'"', ..], _) => quoted(at + 1, b"\"", dialect != Syntax::Rust),
        // A lifetime or a label.
        ([b'\'', first, second, ..], Syntax::Rust) if *first != b'\\' && *second != b'\'' => {
            (at..at + 1, at + 1)
        }
        // The separator in 1'000.
        ([b'\'', ..], _)
            if is_c
                && text[..at]
                    .iter()
                    .rev()
                    .take(32)
                    .take_while(|byte| is_word(**byte))
                    .last()
                    .is_some_and(u8::is_ascii_digit) =>
        {
            (at..at, at + 1)
        }
        ([b'\'', ..], _) => quoted(at + 1, b"'", true),
        ([b'`', ..], Syntax::Javascript) => quoted(at + 1, b"`", false),
        ([b'/', ..], Syntax::Javascript)
            if text[..at]
                .trim_ascii_end()
                .last()
                .is_none_or(|last| b"(,=:[!&|?{;".contains(last)) =>
        {
            quoted(at + 1, b"/", true)
        }
        _ => (at..at, at + 1),
    }
}

/// Blanks what the preprocessor surely drops: `#if 0`, `#ifndef ONLINE_JUDGE`, and `#ifdef` of a
/// name that only the author's machine defines.
fn blank_inactive_lines(mask: &mut [u8]) {
    let text = String::from_utf8_lossy(mask).into_owned();
    let directives = pattern!(r"(?m)^[ \t]*#[ \t]*(\w+)[ \t]*(.*)$");
    let defined: Vec<&str> = directives
        .captures_iter(&text)
        .filter(|parts| &parts[1] == "define")
        .filter_map(|parts| parts.get(2)?.as_str().split_whitespace().next())
        .collect();
    let is_set = |name: &str| match name {
        "ONLINE_JUDGE" => Some(true),
        "LOCAL" | "DEBUG" | "_DEBUG" | "_WIN32" | "WIN32" | "_MSC_VER" | "__APPLE__"
            if !defined.contains(&name) =>
        {
            Some(false)
        }
        _ => None,
    };
    // For each open `#if`: whether its present branch is taken, if that is known, and its start.
    let mut open: Vec<(Option<bool>, usize)> = Vec::new();
    for parts in directives.captures_iter(&text) {
        let (line, condition) = (parts.get_match().range(), parts[2].trim());
        let taken = match &parts[1] {
            "ifdef" => is_set(condition),
            "ifndef" => is_set(condition).map(|set| !set),
            "if" => (condition == "0").then_some(false),
            "else" | "elif" | "endif" => {
                let Some((taken, start)) = open.pop() else {
                    continue;
                };
                if taken == Some(false) {
                    mask[start..line.start]
                        .iter_mut()
                        .filter(|byte| **byte != b'\n')
                        .for_each(|byte| *byte = b' ');
                }
                match &parts[1] {
                    "endif" => continue,
                    "else" => taken.map(|taken| !taken),
                    _ => None,
                }
            }
            _ => continue,
        };
        open.push((taken, line.end));
    }
}
