//! Splits a line of a spec into tokens.

use std::ops::Range;

use crate::error::{Cause, excerpt};

const MOST_TOKENS: usize = 400;
/// So that a value, and the difference of two, fits in an `i128`.
pub(crate) const MOST_DIGITS: usize = 36;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Name(String),
    Number(Number),
    /// What stands between quotes, with its backslashes.
    Quoted(String),
    Symbol(&'static str),
}

/// `digits` divided by ten to the power of `decimals`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Number {
    pub digits: i128,
    pub decimals: u32,
}

/// Each spelling with its meaning, longest first. Statements are often pasted with typeset symbols.
const SYMBOLS: [(&str, &str); 35] = [
    ("<=", "<="),
    (">=", ">="),
    ("==", "=="),
    ("!=", "!="),
    ("**", "^"),
    ("≤", "<="),
    ("≦", "<="),
    ("⩽", "<="),
    ("≥", ">="),
    ("≧", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("·", "*"),
    ("⋅", "*"),
    ("−", "-"),
    ("–", "-"),
    ("=", "=="),
    ("<", "<"),
    (">", ">"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("%", "%"),
    ("^", "^"),
    ("(", "("),
    (")", ")"),
    ("[", "["),
    ("]", "]"),
    ("{", "{"),
    ("}", "}"),
    (",", ","),
    (":", ":"),
    (";", ";"),
    ("|", "|"),
];

/// The tokens of `line` with their places in it, up to a `#` that starts a comment.
pub(super) fn tokens(line: &str) -> Result<Vec<(Token, Range<usize>)>, Cause> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
        let (token, length) = if first.is_ascii_digit() {
            number(rest)?
        } else if first.is_alphabetic() || first == '_' {
            let length = run(rest, |c| {
                c.is_alphabetic() || c.is_ascii_digit() || c == '_'
            });
            (Token::Name(rest[..length].to_owned()), length)
        } else if first == '"' || first == '\'' {
            quoted(rest, first)?
        } else {
            let (spelling, symbol) = SYMBOLS
                .iter()
                .find(|(spelling, _)| rest.starts_with(spelling))
                .ok_or_else(|| Cause::Syntax {
                    expected: "a name, a number or an operator",
                    found: format!("`{}`", excerpt(rest.as_bytes(), 10)),
                })?;
            (Token::Symbol(symbol), spelling.len())
        };
        let start = line.len() - rest.len();
        tokens.push((token, start..start + length));
        if tokens.len() > MOST_TOKENS {
            return Err(Cause::TooLarge {
                what: "tokens on a line",
                most: MOST_TOKENS,
            });
        }
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// The length of the start of `text` whose characters pass `test`.
fn run(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|c| !test(c)).unwrap_or(text.len())
}

fn number(text: &str) -> Result<(Token, usize), Cause> {
    let digits_at = |at: usize| run(&text[at..], |c| c.is_ascii_digit());
    let mut end = run(text, |c| c.is_ascii_digit() || c == '_');
    let mut digits = text[..end].replace('_', "");
    let mut exponent = 0;
    if text[end..].starts_with('.') && digits_at(end + 1) > 0 {
        let fraction = &text[end + 1..][..digits_at(end + 1)];
        digits += fraction;
        exponent -= fraction.len() as i64;
        end += 1 + fraction.len();
    }
    let marker = ["e-", "e+", "e", "E-", "E+", "E"]
        .iter()
        .find(|marker| text[end..].starts_with(**marker) && digits_at(end + marker.len()) > 0);
    if let Some(marker) = marker {
        let start = end + 1;
        end += marker.len() + digits_at(end + marker.len());
        exponent += i64::from(text[start..end].parse::<i32>().unwrap_or(i32::MAX));
    }
    while exponent < 0 && digits.len() > 1 && digits.ends_with('0') {
        digits.pop();
        exponent += 1;
    }
    let too_large = Cause::TooLarge {
        what: "digits in a number",
        most: MOST_DIGITS,
    };
    if digits.len() as i64 + exponent.max(0) > MOST_DIGITS as i64 || exponent < -18 {
        return Err(too_large);
    }
    let number = Number {
        digits: digits.parse::<i128>().map_err(|_| too_large)?
            * 10_i128.pow(exponent.max(0) as u32),
        decimals: (-exponent).max(0) as u32,
    };
    Ok((Token::Number(number), end))
}

fn quoted(text: &str, quote: char) -> Result<(Token, usize), Cause> {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == quote {
            return Ok((Token::Quoted(text[1..at].to_owned()), at + 1));
        } else if character == '\\' {
            characters.next();
        }
    }
    Err(Cause::Syntax {
        expected: "a closing quote",
        found: "the end of the line".into(),
    })
}

/// The bytes of a quoted text, each with whether it was escaped.
fn unescaped(text: &str) -> Vec<(u8, bool)> {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    let hex = |digits: &[u8]| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
    while let Some(&first) = rest.first() {
        let (byte, length) = match *rest {
            [b'\\', b'x', high, low, ..] if let Some(byte) = hex(&[high, low]) => (byte, 4),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', byte, ..] => (byte, 2),
            _ => (first, 1),
        };
        bytes.push((byte, length > 1));
        rest = &rest[length..];
    }
    bytes
}

/// The bytes that a quoted text stands for.
pub(super) fn literal(text: &str) -> Vec<u8> {
    unescaped(text).into_iter().map(|(byte, _)| byte).collect()
}

/// The characters of a class such as `a-z0-9_`, each once.
pub(super) fn character_class(text: &str) -> Result<Vec<u8>, Cause> {
    if !text.is_ascii() {
        return Err(Cause::Misuse("only ASCII characters can be listed"));
    }
    let (bytes, mut class) = (unescaped(text), Vec::new());
    let mut rest = &bytes[..];
    while let Some(&(first, _)) = rest.first() {
        let (last, length) = match *rest {
            [_, (b'-', false), (last, _), ..] => (last, 3),
            _ => (first, 1),
        };
        if last < first {
            return Err(Cause::Misuse(
                "a range of characters runs backwards; put a `-` that stands for itself last",
            ));
        }
        for byte in first..=last {
            if byte != b'\n' && !class.contains(&byte) {
                class.push(byte);
            }
        }
        rest = &rest[length..];
    }
    if class.is_empty() {
        return Err(Cause::Misuse("there are no characters between the quotes"));
    }
    Ok(class)
}
