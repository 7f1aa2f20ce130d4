//! Primality of numbers below 2⁶⁴.

/// The Miller-Rabin test with these bases is exact below 2⁶⁴.
const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// False for anything of more than 64 bits.
pub(crate) fn is_prime(n: i128) -> bool {
    let Ok(n @ 2..) = u64::try_from(n).map(u128::from) else {
        return false;
    };
    if let Some(&base) = BASES.iter().find(|&&base| n % base == 0) {
        return n == base;
    }
    let twos = (n - 1).trailing_zeros();
    BASES.iter().all(|&base| {
        let first = power(base, (n - 1) >> twos, n);
        let mut squares = std::iter::successors(Some(first), |x| Some(x * x % n));
        first == 1 || (0..twos).any(|_| squares.next() == Some(n - 1))
    })
}

fn power(base: u128, exponent: u128, modulus: u128) -> u128 {
    (0..64).rev().fold(1, |result, bit| {
        let square = result * result % modulus;
        match exponent >> bit & 1 {
            1 => square * base % modulus,
            _ => square,
        }
    })
}

/// The greatest prime that is at most `n` and has at most 64 bits.
pub(crate) fn prime_at_most(n: i128) -> Option<i128> {
    (2..=n.min(u64::MAX.into())).rev().find(|&n| is_prime(n))
}
