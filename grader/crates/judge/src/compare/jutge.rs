//! Jutge.org's checkers. Its verdict for invalid characters is WA here.

use salto_model::JutgeKind;

use super::cursor::{offset_in, words};
use super::number::parse;
use super::{Finding, Place};

/// Judges an output that first differs from the answer at `place`.
pub(super) fn compare(kind: &JutgeKind, answer: &[u8], output: &[u8], place: Place) -> Finding {
    if let JutgeKind::Epsilon { epsilon, relative } = *kind {
        return numbers(epsilon, relative, answer, output);
    }
    let text = |bytes| {
        String::from_utf8_lossy(bytes)
            .replace("\r\n", "\n")
            .replace('\r', "\n")
    };
    let (expected, actual) = (text(answer), text(output));
    if expected == actual && str::from_utf8(output).is_ok() {
        return Finding::Same;
    }
    if !output
        .iter()
        .all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t'))
    {
        return Finding::Different(place);
    }
    let (same, alike) = match kind {
        JutgeKind::Elastic { separator } => {
            let pieces = |text: &str, each: fn(&str) -> String| {
                sorted(text.split(separator.as_str()).map(each))
            };
            (
                pieces(&expected, str::to_owned) == pieces(&actual, str::to_owned),
                pieces(&expected, normalised) == pieces(&actual, normalised),
            )
        }
        JutgeKind::Elastic2 {
            outer,
            inner,
            starting,
            ending,
        } => {
            let form = Items {
                outer,
                inner,
                starting,
                ending,
            };
            let Some((wanted, _)) = form.read(&expected, str::to_owned) else {
                return Finding::BadAnswer(
                    "an item of the answer lacks its opening or closing text",
                );
            };
            let same = form
                .read(&actual, str::to_owned)
                .is_some_and(|(found, tidy)| tidy && found == wanted);
            let loosely = |text| form.read(text, normalised).map(|(items, _)| items);
            (same, loosely(&expected) == loosely(&actual))
        }
        JutgeKind::Loosy => (normalised(&expected) == normalised(&actual), false),
        JutgeKind::Std | JutgeKind::Epsilon { .. } => {
            (false, normalised(&expected) == normalised(&actual))
        }
    };
    match (same, alike) {
        (true, _) => Finding::Same,
        (false, true) => Finding::Presentation(place),
        (false, false) => Finding::Different(place),
    }
}

fn normalised(text: &str) -> String {
    text.split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_uppercase()
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items
}

/// The separators and brackets with which `elastic2` writes a set of sets.
struct Items<'a> {
    outer: &'a str,
    inner: &'a str,
    starting: &'a str,
    ending: &'a str,
}

impl Items<'_> {
    /// The items in a fixed order, and whether they had no stray white space around them.
    fn read(&self, text: &str, each: fn(&str) -> String) -> Option<(Vec<Vec<String>>, bool)> {
        let body = text.strip_suffix(self.outer).or(text.strip_suffix('\n'));
        let mut tidy = body.is_some();
        let mut items = Vec::new();
        for piece in body.unwrap_or(text).split(self.outer) {
            let item = piece.trim();
            tidy &= item == piece && !item.is_empty();
            if !item.is_empty() {
                let elements = item
                    .strip_prefix(self.starting)?
                    .strip_suffix(self.ending)?;
                items.push(sorted(elements.split(self.inner).map(each)));
            }
        }
        Some((sorted(items.into_iter()), tidy))
    }
}

fn numbers(epsilon: f64, relative: bool, answer: &[u8], output: &[u8]) -> Finding {
    let lines = |text| <[u8]>::split_inclusive(text, |&byte| byte == b'\n');
    let number = |line| match words(line).collect::<Vec<_>>()[..] {
        [word] => parse(word),
        _ => None,
    };
    let (mut expected, mut actual) = (lines(answer), lines(output));
    loop {
        let (a, b) = (expected.next(), actual.next());
        let near = match (a, b) {
            (None, None) => return Finding::Same,
            (Some(a), Some(b)) => match (number(a), number(b)) {
                (Some(x), Some(y)) if relative => {
                    (x - y).abs() <= x.abs() * 2.0 * epsilon / (1.0 - epsilon)
                }
                (Some(x), Some(y)) => (x - y).abs() <= epsilon,
                _ => words(a).eq(words(b)),
            },
            _ => false,
        };
        if !near {
            let at = |text: &[u8], line: Option<&[u8]>| {
                line.map_or(text.len() as u64, |line| offset_in(text, line))
            };
            return Finding::Different(Place {
                answer: at(answer, a),
                output: at(output, b),
            });
        }
    }
}
