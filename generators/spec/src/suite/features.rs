//! What sets one input apart from others, and the choice of inputs that cover the most of it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::Spec;
use crate::input::{ABSENT, Input};
use crate::model::{FILE, Kind};

/// How much of an answer is looked at.
const ANSWER_BYTES: usize = 1 << 16;
/// A word of an answer is a label, rather than a result, if this many answers have it.
const LEAST_USES_OF_A_LABEL: usize = 2;
const MOST_LABELS: usize = 24;

/// Something that an input or its answer has, and what it is worth to have it in a suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Feature {
    key: u64,
    weight: u64,
    /// Whether a second input with it is worth anything.
    repeats: bool,
}

impl Feature {
    pub fn new(weight: u64, description: std::fmt::Arguments) -> Self {
        Self {
            key: key(description.to_string().as_bytes()),
            weight,
            repeats: true,
        }
    }

    /// A feature that one input is enough for.
    pub fn once(weight: u64, description: std::fmt::Arguments) -> Self {
        Self {
            repeats: false,
            ..Self::new(weight, description)
        }
    }

    /// Having both this and `other` at once.
    pub fn with(self, other: Self) -> Self {
        Self {
            key: self.key.rotate_left(17).wrapping_mul(31) ^ other.key,
            weight: self.weight * 2 / 3,
            ..self
        }
    }
}

pub(super) fn key(bytes: &[u8]) -> u64 {
    let hash = blake3::hash(bytes);
    u64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at]))
}

fn words(answer: &[u8]) -> impl Iterator<Item = &str> {
    let tokens = answer[..answer.len().min(ANSWER_BYTES)].split(u8::is_ascii_whitespace);
    tokens
        .filter(|token| !token.is_empty())
        .filter_map(|token| str::from_utf8(token).ok())
}

fn number(word: &str) -> Option<f64> {
    word.trim_end_matches([',', '.'])
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

/// The sum of the numbers in an answer, which climbing raises. `None` if it has none.
pub(super) fn height(answer: &[u8]) -> Option<f64> {
    words(answer).filter_map(number).reduce(|a, b| a + b)
}

/// Sorts answers into kinds, such as "YES", "-1", and "a positive number".
pub(super) struct AnswerKinds {
    labels: Vec<String>,
}

impl AnswerKinds {
    pub fn learn<'a>(answers: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut uses = HashMap::<&str, usize>::new();
        for answer in answers {
            let mut own: Vec<_> = words(answer)
                .filter(|word| number(word).is_none())
                .collect();
            own.sort_unstable();
            own.dedup();
            own.into_iter()
                .for_each(|word| *uses.entry(word).or_default() += 1);
        }
        let few = uses.len() <= MOST_LABELS;
        let mut labels: Vec<_> = uses
            .into_iter()
            .filter(|&(_, uses)| few || uses >= LEAST_USES_OF_A_LABEL)
            .collect();
        labels.sort_unstable_by_key(|&(word, uses)| (Reverse(uses), word));
        let labels = labels
            .into_iter()
            .take(if few { MOST_LABELS } else { MOST_LABELS / 4 });
        Self {
            labels: labels.map(|(word, _)| word.to_owned()).collect(),
        }
    }

    pub fn of(&self, answer: &[u8]) -> Feature {
        let kind = |word| match number(word) {
            Some(-1.0) => "-1",
            Some(0.0) => "0",
            Some(..0.0) => "negative",
            Some(_) => "positive",
            None if self.labels.iter().any(|label| label == word) => word,
            None => "",
        };
        let mut kinds: Vec<_> = words(answer).map(kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        Feature::new(40, format_args!("answer of kind {kinds:?}"))
    }
}

pub(super) fn of_answer(answer: &[u8]) -> Vec<Feature> {
    // The exponent of a float is the same on every machine, which a logarithm need not be.
    let magnitude = height(answer).map(|height| height.to_bits() >> 52);
    vec![
        Feature::new(6, format_args!("answer {}", key(answer))),
        Feature::new(
            6,
            format_args!(
                "answer of magnitude {:?}",
                magnitude.map(|bits| if bits > 1031 { bits / 4 } else { bits })
            ),
        ),
        Feature::new(
            5,
            format_args!(
                "answer of length {:?}",
                words(answer).count().checked_ilog2()
            ),
        ),
    ]
}

/// Properties that programs tend to branch on.
pub(super) fn of_input(spec: &Spec, input: &Input) -> Vec<Feature> {
    let (model, mut features, mut singles) = (&spec.model, Vec::new(), Vec::new());
    for (var, own) in model.vars.iter().enumerate() {
        let mut add = |weight, property: std::fmt::Arguments| {
            features.push(Feature::new(weight, format_args!("{var} {property}")))
        };
        let values: Vec<_> = input.values[var]
            .iter()
            .copied()
            .filter(|&value| value != ABSENT)
            .take(1000)
            .collect();
        let unit = 10_i128.pow(model.decimals(var));
        match values[..] {
            [] => add(9, format_args!("empty")),
            [value] if own.collection.is_none() => {
                add(
                    9,
                    format_args!(
                        "is {}",
                        (value / unit).clamp(
                            -2,
                            if spec.roles.sizes.contains(&var) {
                                5
                            } else {
                                3
                            }
                        )
                    ),
                );
                add(
                    4,
                    format_args!(
                        "has sign {} and remainder {}",
                        value.signum(),
                        value.rem_euclid(2 * unit).min(unit + 1) / unit
                    ),
                );
                add(
                    3,
                    format_args!(
                        "has {:?} digits",
                        value
                            .unsigned_abs()
                            .checked_ilog10()
                            .map(|digits| digits.min(4))
                    ),
                );
                if model.scopes.len() == 1 && value != 0 {
                    let zeros = (1..=3)
                        .take_while(|&power| value % (unit * 10_i128.pow(power)) == 0)
                        .count();
                    add(
                        8,
                        format_args!(
                            "is round {zeros} {}",
                            (value / unit).trailing_zeros().min(2 + zeros as u32)
                        ),
                    );
                }
                if unit > 1 {
                    add(6, format_args!("is whole: {}", value % unit == 0));
                }
                if own.kind != Kind::Length && (own.scope == FILE || spec.roles.cases.is_some()) {
                    singles.push(value as f64 / unit as f64);
                }
            }
            _ => {
                let mut sorted = values.clone();
                sorted.sort_unstable();
                let (least, most) = (sorted[0], sorted[sorted.len() - 1]);
                let ends = |wanted: i128| [values[0] == wanted, values[values.len() - 1] == wanted];
                let repeats = sorted.windows(2).filter(|pair| pair[0] == pair[1]).count();
                add(
                    7,
                    format_args!("has signs {} {}", least.signum(), most.signum()),
                );
                add(
                    5,
                    format_args!("repeats {} {}", repeats.min(2), least == most),
                );
                add(
                    4,
                    format_args!(
                        "is ordered {} {}",
                        values == sorted,
                        values.iter().rev().eq(&sorted)
                    ),
                );
                add(4, format_args!("is greatest at {:?}", ends(most)));
                add(4, format_args!("is least at {:?}", ends(least)));
            }
        }
    }
    for (at, few) in singles.windows(singles.len().clamp(2, 3)).enumerate() {
        let ranks: Vec<_> = few
            .iter()
            .map(|value| few.iter().filter(|other| *other < value).count())
            .collect();
        features.push(Feature::new(14, format_args!("order {at} {ranks:?}")));
        if let [a, b, c] = *few {
            let sums = [a == b + c, b == a + c, c == a + b];
            features.push(Feature::new(14, format_args!("sums {at} {sums:?}")));
        }
    }
    features
}

/// How often each feature occurs among the inputs chosen so far.
#[derive(Default)]
pub(super) struct Covered(HashMap<u64, u32>);

impl Covered {
    /// A feature is worth a quarter as much each time that it is repeated.
    pub fn gain(&self, features: &[Feature]) -> u64 {
        let worth = |feature: &Feature| match self.0.get(&feature.key) {
            None => feature.weight << 12,
            Some(times) if feature.repeats => (feature.weight << 12) >> (2 * times).min(40),
            Some(_) => 0,
        };
        features.iter().map(worth).sum()
    }

    pub fn add(&mut self, features: &[Feature]) {
        features
            .iter()
            .for_each(|feature| *self.0.entry(feature.key).or_default() += 1);
    }

    /// The positions of `count` of the candidates, each the one that adds most. Earlier ones win ties.
    pub fn choose(&mut self, candidates: &[&[Feature]], count: usize) -> Vec<usize> {
        // Gains only fall, so a stale gain is an upper bound.
        let mut heap: BinaryHeap<_> = candidates
            .iter()
            .enumerate()
            .map(|(at, own)| (self.gain(own), Reverse(at)))
            .collect();
        let mut chosen = Vec::new();
        while let Some((stale, Reverse(at))) = heap.pop().filter(|_| chosen.len() < count) {
            match self.gain(candidates[at]) {
                gain if gain < stale => heap.push((gain, Reverse(at))),
                _ => {
                    self.add(candidates[at]);
                    chosen.push(at);
                }
            }
        }
        chosen
    }
}
