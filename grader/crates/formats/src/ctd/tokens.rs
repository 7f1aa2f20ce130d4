//! The words of a script.

use super::CtdError;

const SYMBOLS: [&str; 21] = [
    "<=", ">=", "==", "!=", "&&", "||", "<", ">", "=", "!", "+", "-", "*", "/", "%", "^", "(", ")",
    "[", "]", ",",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    /// In capitals.
    Keyword(String),
    Variable(String),
    Number(String),
    Text(Vec<u8>),
    Symbol(&'static str),
    End,
}

impl std::fmt::Display for Token {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Keyword(word) | Self::Variable(word) | Self::Number(word) => {
                write!(f, "`{word:.40}`")
            }
            Self::Symbol(symbol) => write!(f, "`{symbol}`"),
            Self::Text(_) => f.write_str("a string"),
            Self::End => f.write_str("the end of the script"),
        }
    }
}

/// Each token with its line. The last is [`Token::End`].
pub(super) fn split(script: &[u8]) -> Result<Vec<(Token, usize)>, CtdError> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), script, 1);
    while let Some(&first) = rest.first() {
        let run = |test: fn(&u8) -> bool| rest.iter().take_while(|byte| test(byte)).count();
        let word = |length: usize| String::from_utf8_lossy(&rest[..length]).into_owned();
        let (token, length) = match first {
            b'#' => (None, run(|byte| *byte != b'\n')),
            _ if first.is_ascii_whitespace() => (None, 1),
            b'A'..=b'Z' => {
                let length = run(u8::is_ascii_uppercase);
                (Some(Token::Keyword(word(length))), length)
            }
            b'a'..=b'z' => {
                let length = run(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
                (Some(Token::Variable(word(length))), length)
            }
            b'0'..=b'9' => {
                let length = super::number::scan(rest, true).length;
                (Some(Token::Number(word(length))), length)
            }
            b'"' => {
                let (text, length) = string(rest).ok_or(CtdError::Script {
                    line,
                    cause: "a string is not closed".into(),
                })?;
                (Some(Token::Text(text)), length)
            }
            _ => match SYMBOLS
                .iter()
                .find(|symbol| rest.starts_with(symbol.as_bytes()))
            {
                Some(symbol) => (Some(Token::Symbol(symbol)), symbol.len()),
                None => {
                    return Err(CtdError::Script {
                        line,
                        cause: format!("unexpected `{}`", first.escape_ascii()),
                    });
                }
            },
        };
        tokens.extend(token.map(|token| (token, line)));
        line += memchr::memchr_iter(b'\n', &rest[..length]).count();
        rest = &rest[length..];
    }
    tokens.push((Token::End, line));
    Ok(tokens)
}

/// The value and the length of the quoted string that `source` starts with.
fn string(source: &[u8]) -> Option<(Vec<u8>, usize)> {
    let (mut text, mut at) = (Vec::new(), 1);
    loop {
        let byte = *source.get(at)?;
        at += 1;
        match (byte, source.get(at)) {
            (b'"', _) => return Some((text, at)),
            (b'\\', Some(b'0'..=b'7')) => {
                let digits = source[at..]
                    .iter()
                    .take(3)
                    .take_while(|digit| matches!(digit, b'0'..=b'7'));
                at += digits.clone().count();
                text.push(digits.fold(0u8, |value, digit| value.wrapping_mul(8) + (digit - b'0')));
            }
            (b'\\', Some(&escaped)) => {
                at += 1;
                match escaped {
                    b'\n' => {}
                    b'n' => text.push(b'\n'),
                    b't' => text.push(b'\t'),
                    b'r' => text.push(b'\r'),
                    b'b' => text.push(8),
                    b'"' | b'\\' => text.push(escaped),
                    _ => text.extend([b'\\', escaped]),
                }
            }
            _ => text.push(byte),
        }
    }
}
