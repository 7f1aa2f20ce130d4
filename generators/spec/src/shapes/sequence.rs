//! Lists of numbers. A string is a list of positions in its alphabet.

use super::numbers;
use crate::interval::Interval;
use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    Random,
    Least,
    Greatest,
    NearGreatest,
    Extremes,
    Alternating,
    Equal,
    TwoValues,
    FewValues,
    Sorted,
    Reversed,
    NearlySorted,
    Rotated,
    OrganPipe,
    Valley,
    Zigzag,
    Consecutive,
    EdgeValues,
    Magnitudes,
    Digits,
    Negative,
    Sparse,
    HardToFactor,
    LibstdcxxCollisions,
    PythonCollisions,
    LowBitsEqual,
    MiddlePivotKiller,
    MedianOfThreeKiller,
    Periodic,
    Palindrome,
    Fibonacci,
    ThueMorse,
    Ruler,
    OneDifferent,
    Runs,
    Brackets,
    /// Values that occurred earlier in the input. The generator supplies them; here it is `Random`.
    Repeated,
}

impl Pattern {
    /// Whether it is about the size of each value and not their order, so that it suits a single value too.
    pub fn is_pointwise(self) -> bool {
        use Pattern::*;
        matches!(
            self,
            Random
                | Least
                | Greatest
                | NearGreatest
                | Extremes
                | EdgeValues
                | Magnitudes
                | Digits
                | Negative
                | HardToFactor
                | Repeated
        )
    }

    /// `length` values within `range`, which is finite and not empty.
    pub fn draw(self, length: usize, range: Interval, random: &mut Random) -> Vec<i128> {
        let Interval { lo, hi } = range;
        let each = |value: &mut dyn FnMut(usize) -> i128| {
            (0..length)
                .map(|at| range.clamp(value(at)))
                .collect::<Vec<_>>()
        };
        let sorted = |random: &mut Random| {
            let mut values = Self::Random.draw(length, range, random);
            values.sort_unstable();
            values
        };
        // Spreads the ranks of a permutation over the range.
        let spread = |ranks: Vec<usize>| {
            let (width, last) = (range.width(), length as i128 - 1);
            each(&mut |at| match width / last.max(1) {
                0 => lo + ranks[at] as i128 * (width + 1) / (last + 1),
                step => lo + ranks[at] as i128 * step,
            })
        };
        match self {
            Self::Random | Self::Repeated => each(&mut |_| random.within(range)),
            Self::Least => vec![lo; length],
            Self::Greatest => vec![hi; length],
            Self::NearGreatest => {
                each(&mut |_| hi - random.between(0, (range.width() / 8).clamp(1, 1000)))
            }
            Self::Extremes => each(&mut |_| random.pick(&[lo, hi])),
            Self::Alternating => each(&mut |at| [hi, lo][at % 2]),
            Self::Equal => vec![random.within(range); length],
            Self::TwoValues | Self::FewValues => {
                let count = if self == Self::TwoValues {
                    2
                } else {
                    length.isqrt() + 1
                };
                let mut values = Self::Random.draw(count, range, random);
                if values[0] == values[count - 1] {
                    values[0] = if values[0] == lo { hi } else { lo };
                }
                each(&mut |_| random.pick(&values))
            }
            Self::Sorted => sorted(random),
            Self::Reversed => sorted(random).into_iter().rev().collect(),
            Self::NearlySorted => {
                let mut values = sorted(random);
                for _ in 0..(1 + random.below(3)).min(length) {
                    values.swap(random.below(length), random.below(length));
                }
                values
            }
            Self::Rotated => {
                let (mut values, anywhere) = (sorted(random), random.below(length));
                values.rotate_left(random.pick(&[1, anywhere]).min(length));
                values
            }
            Self::OrganPipe => spread(
                (0..length)
                    .map(|at| (2 * at).min(2 * (length - at) - 1))
                    .collect(),
            ),
            Self::Valley => spread(
                (0..length)
                    .map(|at| length - 1 - (2 * at).min(2 * (length - at) - 1))
                    .collect(),
            ),
            Self::Zigzag => spread(
                (0..length)
                    .map(|at| [at / 2, length - 1 - at / 2][at % 2])
                    .collect(),
            ),
            Self::Consecutive => {
                each(&mut |at| lo + (range.clamp(1) - lo + at as i128) % (range.width() + 1))
            }
            Self::EdgeValues => each(&mut |_| numbers::edge_value(range, random)),
            Self::Magnitudes => each(&mut |_| numbers::any_magnitude(range, random)),
            Self::Digits => each(&mut |_| numbers::digit_pattern(range, random)),
            Self::Negative => each(&mut |_| {
                random.between(
                    lo,
                    if lo < 0 {
                        hi.min(-1)
                    } else {
                        lo + range.width() / 8
                    },
                )
            }),
            Self::Sparse => {
                let mut values = vec![range.clamp(0); length];
                for _ in 0..(1 + random.magnitude(length.isqrt() as i128) as usize).min(length) {
                    values[random.below(length)] = random.within(range);
                }
                values
            }
            Self::HardToFactor => {
                let values = numbers::hard_to_factor(range, random);
                each(&mut |_| random.pick(&values))
            }
            Self::LibstdcxxCollisions => numbers::libstdcxx_collisions(length, range),
            Self::PythonCollisions => numbers::python_collisions(length, range),
            Self::LowBitsEqual => {
                let step = 1
                    << (range.width() / (length as i128 / 8 + 1))
                        .max(1)
                        .ilog2()
                        .min(32);
                each(&mut |_| random.between(lo.div_euclid(step) + 1, hi.div_euclid(step)) * step)
            }
            Self::MiddlePivotKiller => {
                let mut ranks: Vec<_> = (0..length).collect();
                (2..length).for_each(|at| ranks.swap(at, at / 2));
                spread(ranks)
            }
            Self::MedianOfThreeKiller => {
                let half = length / 4 * 2;
                let rank = |at: usize| match at {
                    _ if at >= 2 * half => at,
                    _ if at >= half => 2 * (at - half) + 1,
                    _ if at.is_multiple_of(2) => at,
                    _ => half + at - 1,
                };
                spread((0..length).map(rank).collect())
            }
            Self::Periodic => {
                let period = 2 + random.magnitude(length.isqrt() as i128) as usize;
                let unit = Self::TwoValues.draw(
                    period - 2,
                    Interval::new(lo, range.clamp(lo + 2)),
                    random,
                );
                each(&mut |at| {
                    unit.get(at % period)
                        .copied()
                        .unwrap_or(lo + (at % period % 2) as i128)
                })
            }
            Self::Palindrome => {
                let half = Self::Random.draw(length.div_ceil(2), range, random);
                each(&mut |at| half[at.min(length - 1 - at)])
            }
            Self::Fibonacci => {
                let (mut word, mut previous) = (vec![lo, lo + 1], 1);
                while word.len() < length {
                    let before = word.len();
                    word.extend_from_within(..previous);
                    previous = before;
                }
                each(&mut |at| word[at])
            }
            Self::ThueMorse => each(&mut |at| lo + i128::from(at.count_ones() % 2)),
            Self::Ruler => each(&mut |at| lo + i128::from(at.trailing_ones())),
            Self::OneDifferent => {
                let odd = random.pick(&[
                    0,
                    length / 2,
                    length.saturating_sub(1),
                    length.saturating_sub(1),
                ]);
                each(&mut |at| if at == odd { hi } else { lo })
            }
            Self::Runs => {
                let (run, mut value) = (2 + random.magnitude(length as i128 / 2) as usize, lo);
                each(&mut |at| {
                    if at == 0 || random.below(run) == 0 {
                        value = random.within(range);
                    }
                    value
                })
            }
            // Each even position in the alphabet opens a bracket, and the next closes it.
            Self::Brackets => {
                let (opening, mut open) = (random.pick(&[50, 100]), Vec::new());
                each(&mut |at| match open
                    .pop_if(|_| !random.percent(opening))
                    .or_else(|| (open.len() + 1 >= length - at).then(|| open.pop())?)
                {
                    Some(bracket) => bracket + 1,
                    None => {
                        open.push(lo + 2 * random.between(0, (range.width() - 1) / 2));
                        open[open.len() - 1]
                    }
                })
            }
        }
    }
}

/// Moves the values as little as possible to make them distinct. Their order stays, and ties are
/// broken by position unless `shuffle_ties` gives a source of chance. The range must have room.
pub(crate) fn make_distinct(
    values: &mut [i128],
    range: Interval,
    shuffle_ties: Option<&mut Random>,
) {
    let mut order: Vec<_> = (0..values.len()).collect();
    if let Some(random) = shuffle_ties {
        random.shuffle(&mut order);
    }
    let mut sorted: Vec<_> = order.into_iter().map(|at| (values[at], at)).collect();
    sorted.sort_by_key(|&(value, _)| value);
    let mut least = range.lo;
    for (rank, &(value, at)) in sorted.iter().enumerate() {
        let above = (sorted.len() - 1 - rank) as i128;
        values[at] = value.max(least).min(range.hi - above);
        least = values[at] + 1;
    }
}
