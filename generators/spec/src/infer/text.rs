//! An input as lines of tokens, before anything is known of its meaning.

/// A longer run of digits is taken for a string.
const LONGEST_INTEGER: usize = 20;

/// One line, without its line end.
#[derive(Clone, Debug)]
pub(crate) struct Line<'a> {
    pub raw: &'a [u8],
    pub tokens: Vec<&'a [u8]>,
    /// It may be a string rather than numbers: it has a word, or only one token.
    pub wordy: bool,
}

/// What stands in for the lines past the end, since files drop their final empty lines.
pub(crate) static BLANK: Line<'static> = Line {
    raw: b"",
    tokens: Vec::new(),
    wordy: false,
};

pub(crate) fn lines(input: &[u8]) -> Vec<Line<'_>> {
    let line = |raw| {
        let tokens: Vec<_> = tokens(raw).collect();
        let wordy = tokens.len() == 1 || tokens.iter().any(|token| !is_decimal(token));
        Line { raw, tokens, wordy }
    };
    input
        .split_inclusive(|&byte| byte == b'\n')
        .map(|raw| line(raw.strip_suffix(b"\n").unwrap_or(raw)))
        .collect()
}

pub(crate) fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}

/// The value of a token that is an integer as a program would print it: `007` is a word.
pub(crate) fn integer(token: &[u8]) -> Option<i128> {
    match token {
        [b'0'] => Some(0),
        [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] if token.len() <= LONGEST_INTEGER => {
            str::from_utf8(token).ok()?.parse().ok()
        }
        _ => None,
    }
}

pub(crate) fn is_decimal(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    digits.first().is_some_and(u8::is_ascii_digit)
        && digits
            .iter()
            .all(|byte| byte.is_ascii_digit() || *byte == b'.')
        && digits.iter().filter(|&&byte| byte == b'.').count() <= 1
}

/// Orders characters from plain to unusual: `.`, digits, lower case, upper case, the rest.
pub(crate) fn plainness(byte: u8) -> (u8, u8) {
    let class = match byte {
        b'.' => 0,
        b'0'..=b'9' => 1,
        b'a'..=b'z' => 2,
        b'A'..=b'Z' => 3,
        _ => 4,
    };
    (class, byte)
}
