//! Single numbers on which programs go wrong.

use crate::interval::Interval;
use crate::primes::prime_at_most;
use crate::random::Random;

/// Where types end, where a square overflows one, and the usual moduli.
const LANDMARKS: [i128; 12] = [
    1 << 7,
    1 << 8,
    1 << 15,
    46_341,
    1 << 16,
    1 << 24,
    998_244_353,
    1_000_000_007,
    1 << 31,
    1 << 32,
    1 << 53,
    1 << 63,
];

/// A bound or a neighbour of one, 0, ±1, or a power or a landmark or a neighbour of one.
pub(crate) fn edge_value(range: Interval, random: &mut Random) -> i128 {
    let size = range.abs().hi.max(1);
    let magnitude = match random.below(16) {
        0..=2 => return range.lo,
        3..=5 => return range.hi,
        6 => return range.clamp(range.lo + 1),
        7 => return range.clamp(range.hi - 1),
        8 | 9 => return range.clamp(0),
        10 | 11 => random.between(1, 2),
        kind => {
            random.between(-1, 1)
                + match kind {
                    12 => 1 << random.below(size.ilog2() as usize + 1),
                    13 => 10_i128.pow(random.below(size.ilog10() as usize + 1) as u32),
                    14 => random.magnitude(size.isqrt()).pow(2),
                    _ => {
                        LANDMARKS[random.below(LANDMARKS.partition_point(|&mark| mark <= size + 1))]
                    }
                }
        }
    };
    signed(magnitude, range, random)
}

/// `magnitude` or its negative, moved into the range.
fn signed(magnitude: i128, range: Interval, random: &mut Random) -> i128 {
    let negative = range.contains(-magnitude) && (!range.contains(magnitude) || random.percent(50));
    range.clamp(if negative { -magnitude } else { magnitude })
}

/// A number with any number of digits equally likely.
pub(crate) fn any_magnitude(range: Interval, random: &mut Random) -> i128 {
    let sizes = range.abs();
    signed(sizes.lo + random.magnitude(sizes.width()), range, random)
}

/// A number with a pattern in its decimal digits: a palindrome, one digit repeated, or many zeros.
pub(crate) fn digit_pattern(range: Interval, random: &mut Random) -> i128 {
    let mut digits = any_magnitude(range, random)
        .unsigned_abs()
        .to_string()
        .into_bytes();
    let (kind, length) = (random.below(4), digits.len());
    for at in 1..length {
        digits[at] = match kind {
            0 => digits[at.min(length - 1 - at)],
            1 => digits[0],
            2 if at == 1 && length > 2 => digits[at],
            2 => b'0',
            _ => random.pick(&[b'0', digits[at]]),
        };
    }
    signed(
        digits
            .iter()
            .fold(0, |value, digit| value * 10 + i128::from(digit - b'0')),
        range,
        random,
    )
}

/// Large primes, a product of two, the square of one, and numbers with many divisors or long runs of Euclid's algorithm.
pub(crate) fn hard_to_factor(range: Interval, random: &mut Random) -> Vec<i128> {
    let most = range.hi.max(2);
    let root = prime_at_most(most.isqrt()).unwrap_or(1);
    let mut values = vec![prime_at_most(most).unwrap_or(2), root * root];
    for _ in 0..4 {
        values.extend(prime_at_most(random.between(most / 2, most)));
        let factor = prime_at_most(random.between(root / 2, root)).unwrap_or(1);
        values.push(factor * prime_at_most(most / factor).unwrap_or(1));
    }
    let factors = [
        2, 3, 2, 5, 7, 3, 2, 11, 13, 2, 5, 17, 19, 3, 23, 2, 29, 31, 7, 37,
    ];
    values.push(factors.iter().cycle().take(60).fold(1, |product, factor| {
        if product <= most / factor {
            product * factor
        } else {
            product
        }
    }));
    let fibonacci = std::iter::successors(Some((1, 1)), |&(a, b)| {
        (a + b <= most).then_some((b, a + b))
    });
    values.extend(fibonacci.last().into_iter().flat_map(|(a, b)| [a, b]));
    values.into_iter().map(|value| range.clamp(value)).collect()
}

/// Keys that fall into one bucket of libstdc++'s hash tables, and few enough that the table stays that size.
pub(crate) fn libstdcxx_collisions(length: usize, range: Interval) -> Vec<i128> {
    const BUCKET_COUNTS: [i128; 16] = [
        1, 13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933,
        351_061,
    ];
    let keys = |buckets: i128| buckets.min(range.width() / buckets + 1).min(length as i128);
    let reached = BUCKET_COUNTS
        .windows(2)
        .filter(|pair| keys(pair[1]) > pair[0]);
    let buckets = reached
        .map(|pair| pair[1])
        .max_by_key(|&buckets| keys(buckets))
        .unwrap_or(1);
    (0..length as i128)
        .map(|at| range.hi - (keys(buckets) - 1 - at % keys(buckets)) * buckets)
        .collect()
}

/// Keys that fill the slots which CPython's tables probe for the key 1, and then that key many times.
pub(crate) fn python_collisions(length: usize, range: Interval) -> Vec<i128> {
    let most_slots = (length as i128).min(range.hi / 2).clamp(8, 1 << 17);
    let mask = (1 << most_slots.ilog2()) - 1;
    let probes = std::iter::successors(Some(6), |slot| Some((slot * 5 + 1) & mask));
    let filling = [mask + 2]
        .into_iter()
        .chain(probes.take(mask as usize / 3 + 1));
    filling
        .chain(std::iter::repeat(1))
        .take(length)
        .map(|key| range.clamp(key))
        .collect()
}
