//! The patterns of `REGEX`: extended regular expressions over bytes, matched at one position.

use std::fmt::Write;
use std::ops::RangeInclusive;

use regex::bytes::{Regex, RegexBuilder};

use super::failure::Failure;

const MAX_SIZE: usize = 256 << 20;

pub(super) enum Pattern {
    /// One set of bytes, repeated. `[a-z]{1,100000}` is common, and huge as an automaton.
    Run {
        set: Box<[bool; 256]>,
        count: RangeInclusive<usize>,
    },
    General(Regex),
}

impl Pattern {
    pub fn new(source: &[u8]) -> Result<Self, Failure> {
        let compile = |pattern: &str| {
            let mut builder = RegexBuilder::new(&format!(r"\A(?:{pattern})"));
            let regex = builder
                .unicode(false)
                .dot_matches_new_line(true)
                .size_limit(MAX_SIZE)
                .build();
            regex.map_err(|_| Failure::BadPattern(source.escape_ascii().to_string().into()))
        };
        let pattern = translate(source);
        // Literal brackets are in hex by now, so the first `]` ends the set.
        let set_end = if pattern.starts_with('[') {
            pattern.find(']')
        } else {
            pattern.starts_with('.').then_some(0)
        };
        if let Some((set, rest)) = set_end.map(|end| pattern.split_at(end + 1))
            && let Some(count) = repetition(rest)
        {
            let one = compile(set)?;
            return Ok(Self::Run {
                set: Box::new(std::array::from_fn(|byte| one.is_match(&[byte as u8]))),
                count,
            });
        }
        compile(&pattern).map(Self::General)
    }

    /// The length of the match that `text` starts with.
    pub fn length(&self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Run { set, count } => {
                let length = text
                    .iter()
                    .take(*count.end())
                    .take_while(|byte| set[usize::from(**byte)])
                    .count();
                count.contains(&length).then_some(length)
            }
            Self::General(regex) => regex.find(text).map(|found| found.end()),
        }
    }
}

fn repetition(text: &str) -> Option<RangeInclusive<usize>> {
    Some(match text {
        "" => 1..=1,
        "?" => 0..=1,
        "*" => 0..=usize::MAX,
        "+" => 1..=usize::MAX,
        _ => {
            let inside = text.strip_prefix('{')?.strip_suffix('}')?;
            let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
            least.parse().ok()?..=if most.is_empty() {
                usize::MAX
            } else {
                most.parse().ok()?
            }
        }
    })
}

/// In the `regex` crate's syntax, with every literal in hex so that none gains a meaning.
fn translate(source: &[u8]) -> String {
    let (mut pattern, mut at) = (String::new(), 0);
    // Where the members of the open set start, and whether a count is open.
    let (mut set, mut counting) = (None, false);
    while let Some(&byte) = source.get(at) {
        let next = source.get(at + 1).copied();
        let mut literal = None;
        match (byte, set) {
            (b'\\', _) if next.is_some_and(|next| next.is_ascii_punctuation()) => {
                literal = next;
                at += 1;
            }
            (b'[', Some(_))
                if next == Some(b':')
                    && let Some(end) = memchr::memmem::find(&source[at..], b":]") =>
            {
                pattern.push_str(&String::from_utf8_lossy(&source[at..at + end + 2]));
                at += end + 1;
            }
            (b'[', None) => set = Some(at + 1 + usize::from(next == Some(b'^'))),
            (b'^', Some(start)) if at < start => {}
            (b']', Some(start)) if at > start => set = None,
            (b'-', Some(start)) if at > start && next != Some(b']') => {}
            (b'{' | b'}', None) => counting = byte == b'{',
            (b'(' | b')' | b'|' | b'*' | b'+' | b'?' | b'.', None) => {}
            (b',', None) if counting && pattern.ends_with('{') => pattern.push('0'),
            _ if counting => {}
            _ => literal = Some(byte),
        }
        match literal {
            Some(byte) => drop(write!(pattern, r"\x{byte:02x}")),
            None if source[at] == byte => pattern.push(byte.into()),
            None => {}
        }
        at += 1;
    }
    pattern
}
