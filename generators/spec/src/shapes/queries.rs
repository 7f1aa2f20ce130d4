//! The positions that queries ask about, and the order in which their kinds come.

use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Positions {
    Random,
    Whole,
    Wide,
    Short,
    /// Prefixes, suffixes, single points and the whole.
    Ends,
    Nested,
    /// Each position with the next, and then the two ends again and again.
    Chain,
    /// The first position with each other in turn.
    Fan,
    /// Equal blocks merged pairwise, which gives union by size its greatest depth.
    Merges,
}

impl Positions {
    /// The pair for query `at` of `count`, as offsets from 0 to `last`.
    pub fn pair(self, at: usize, count: usize, last: i128, random: &mut Random) -> [i128; 2] {
        let (at, count) = (at as i128, count as i128);
        let pair = match self {
            Self::Random => [random.between(0, last), random.between(0, last)],
            Self::Whole => [0, last],
            Self::Wide => [
                random.between(0, last / 16 + 1),
                last - random.between(0, last / 16 + 1),
            ],
            Self::Short => {
                let first = random.between(0, last);
                [first, first + random.magnitude(7)]
            }
            Self::Ends => {
                let any = random.between(0, last);
                random.pick(&[
                    [0, any],
                    [any, last],
                    [any, any],
                    [0, last],
                    [0, 0],
                    [last, last],
                ])
            }
            Self::Nested => {
                let inset = at % (last / 2 + 1);
                [inset, last - inset]
            }
            Self::Chain if at < last.min(count * 2 / 3) => [at, at + 1],
            Self::Chain => [
                random.between(0, 1),
                last.min(count * 2 / 3) - random.between(0, 1),
            ],
            Self::Fan => [0, 1 + at % last.max(1)],
            Self::Merges => {
                let blocks = 1_i128 << (last + 1).min(count * 2 / 3 + 1).ilog2();
                let left = blocks - 1 - at;
                match left.checked_ilog2() {
                    Some(level) => {
                        let (size, first) = (blocks >> level, left - (1 << level));
                        [first * size, first * size + size / 2]
                    }
                    None => [random.between(0, blocks - 1), random.between(0, blocks - 1)],
                }
            }
        };
        pair.map(|offset| offset.clamp(0, last))
    }
}

/// How the lines of an `either` are mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mix {
    Even,
    /// Nearly all are of one kind: this one, counted round.
    Mostly(usize),
    /// All of the first kind, then all of the second, and so on.
    Phases,
    PhasesReversed,
    Alternating,
    /// The first kind is never outnumbered, so that a "pop" finds something pushed.
    FirstAhead,
}

impl Mix {
    pub fn draw(self, count: usize, kinds: usize, random: &mut Random) -> Vec<i128> {
        let mut lead = 0;
        let kind = |at: usize| match self {
            Self::Even => random.below(kinds),
            Self::Mostly(kind) if random.percent(95) => kind % kinds,
            Self::Mostly(_) => random.below(kinds),
            Self::Phases => at * kinds / count,
            Self::PhasesReversed => kinds - 1 - at * kinds / count,
            Self::Alternating => at % kinds,
            Self::FirstAhead => {
                let kind = if lead <= 1 || random.percent(30) {
                    0
                } else {
                    random.below(kinds)
                };
                lead += if kind == 0 { 1 } else { -1 };
                kind
            }
        };
        (0..count).map(kind).map(|kind| kind as i128).collect()
    }
}
