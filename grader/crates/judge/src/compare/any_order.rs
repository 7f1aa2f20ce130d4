//! Comparing lines whose order is free. Blank lines do not count.

use std::cmp::Ordering;

use salto_model::Tokens;

use super::cursor::{offset_in, words};
use super::number::{Match, is_near, matches, parse};
use super::{Finding, Place};

/// Numbers that are near need not sort alike, so lines left unpaired are tried against each
/// other, as long as there are no more than this.
const MOST_UNPAIRED: usize = 2000;

pub(super) fn compare(rules: &Tokens, answer: &[u8], output: &[u8]) -> Finding {
    let (mut expected, mut actual) = (lines(answer), lines(output));
    let values = Values::new(rules, &expected);
    for lines in [&mut expected, &mut actual] {
        lines.sort_by(|a, b| order(rules, &values, a, b));
    }
    let (mut missing, mut extra) = (Vec::new(), Vec::new());
    let (mut i, mut j) = (0, 0);
    while let (Some(&a), Some(&b)) = (expected.get(i), actual.get(j)) {
        if same_line(rules, a, b) {
            (i, j) = (i + 1, j + 1);
        } else if order(rules, &values, a, b).is_le() {
            missing.push(a);
            i += 1;
        } else {
            extra.push(b);
            j += 1;
        }
    }
    missing.extend(&expected[i..]);
    extra.extend(&actual[j..]);
    if rules.tolerance.is_some() && missing.len().max(extra.len()) <= MOST_UNPAIRED {
        missing.retain(|a| {
            extra
                .iter()
                .position(|b| same_line(rules, a, b))
                .map(|at| extra.swap_remove(at))
                .is_none()
        });
    }
    if missing.is_empty() && extra.is_empty() {
        return Finding::Same;
    }
    let first = |text: &[u8], lines: &[&[u8]]| {
        lines
            .iter()
            .map(|line| offset_in(text, line))
            .min()
            .unwrap_or(text.len() as u64)
    };
    Finding::Different(Place {
        answer: first(answer, &missing),
        output: first(output, &extra),
    })
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| byte == b'\n')
        .filter(|line| words(line).next().is_some())
        .collect()
}

/// The answer's numbers, in order, without those that are near the one before.
struct Values(Vec<f64>);

impl Values {
    fn new(rules: &Tokens, lines: &[&[u8]]) -> Self {
        let Some(tolerance) = rules.tolerance else {
            return Self(Vec::new());
        };
        let mut values: Vec<_> = lines
            .iter()
            .flat_map(|line| words(line))
            .filter_map(parse)
            .collect();
        values.sort_by(f64::total_cmp);
        values.dedup_by(|next, kept| is_near(tolerance, *kept, *next));
        Self(values)
    }

    /// Which of them `value` is nearest to, so that noise in a number does not move its line.
    fn rank(&self, value: f64) -> usize {
        let above = self.0.partition_point(|&known| known < value);
        let below_is_nearer = above > 0
            && self
                .0
                .get(above)
                .is_none_or(|next| value - self.0[above - 1] < next - value);
        above - usize::from(below_is_nearer)
    }
}

fn same_line(rules: &Tokens, answer: &[u8], output: &[u8]) -> bool {
    let mut actual = words(output);
    words(answer).all(|a| {
        actual
            .next()
            .is_some_and(|b| matches(rules, a, b) != Match::No)
    }) && actual.next().is_none()
}

fn order(rules: &Tokens, values: &Values, a: &[u8], b: &[u8]) -> Ordering {
    let number = |word| {
        rules
            .tolerance
            .and_then(|_| parse(word))
            .map(|value| values.rank(value))
    };
    let fold = |&byte: &u8| {
        if rules.ignore_case {
            byte.to_ascii_lowercase()
        } else {
            byte
        }
    };
    let (mut a, mut b) = (words(a), words(b));
    loop {
        let ordering = match (a.next(), b.next()) {
            (Some(x), Some(y)) => match (number(x), number(y)) {
                (Some(x), Some(y)) => x.cmp(&y),
                (None, None) => x.iter().map(fold).cmp(y.iter().map(fold)),
                (x, y) => x.is_none().cmp(&y.is_none()),
            },
            (x, y) => return x.is_some().cmp(&y.is_some()),
        };
        if ordering.is_ne() {
            return ordering;
        }
    }
}
