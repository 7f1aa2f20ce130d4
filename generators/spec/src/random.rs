//! Random choices that are the same on every machine.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::interval::Interval;

pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    /// Streams with different purposes are unrelated, even under one seed.
    pub fn new(purpose: &str, seed: u64) -> Self {
        let hash = blake3::hash(format!("{purpose} {seed}").as_bytes());
        Self(Xoshiro256PlusPlus::from_seed(hash.into()))
    }

    pub fn seed(&mut self) -> u64 {
        self.0.random()
    }

    /// A number under `bound`, or 0 if `bound` is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound.max(1) as u64) as usize
    }

    /// A number from `least` to `most`, or `least` if that is the greater.
    pub fn between(&mut self, least: i128, most: i128) -> i128 {
        match u64::try_from(most.saturating_sub(least).max(0)) {
            Ok(width) => least + i128::from(self.0.random_range(0..=width)),
            Err(_) => self.0.random_range(least..=most),
        }
    }

    pub fn within(&mut self, range: Interval) -> i128 {
        self.between(range.lo, range.hi)
    }

    /// A number from 0 to `most`, with each number of binary digits equally likely.
    pub fn magnitude(&mut self, most: i128) -> i128 {
        let bits = self.below((128 - most.max(0).leading_zeros()) as usize + 1);
        match bits {
            0 => 0,
            _ => self.between(1 << (bits - 1), most.min(i128::MAX >> (127 - bits))),
        }
    }

    /// True this many times in a hundred.
    pub fn percent(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    /// One of `items`, which is not empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}
