//! The families of numbers and lists of them.

use super::{Aspect, List};
use crate::Spec;
use crate::model::{FILE, Kind, VarId};
use crate::shapes::sequence::Pattern;

impl Spec {
    pub(super) fn number_families(&self, list: &mut List) {
        use Pattern::*;
        let is_free = |&var: &VarId| {
            matches!(self.model.vars[var].kind, Kind::Integer | Kind::Real { .. })
                && !self.is_board(var)
                && !self.roles.sizes.contains(&var)
                && !self.roles.parents.contains(&var)
                && !self.roles.pairs.iter().any(|pair| pair.vars.contains(&var))
                && !self
                    .model
                    .graphs
                    .iter()
                    .any(|graph| graph.ends.contains(&var))
        };
        let free: Vec<_> = self.vars().filter(is_free).collect();
        let (any, lists) = (
            !free.is_empty(),
            free.iter().any(|&var| self.model.vars[var].scope != FILE),
        );
        let wide = free
            .iter()
            .any(|&var| self.finite.vars[var].width() > 10_000);
        let signed = free.iter().any(|&var| self.finite.vars[var].lo < 0);
        let patterns = [
            (lists, "sorted", "ascending values", Sorted),
            (lists, "reversed", "descending values", Reversed),
            (
                any,
                "near-greatest",
                "values just under their bound",
                NearGreatest,
            ),
            (
                lists && wide,
                "hash-collisions",
                "keys that collide in C++'s unordered containers",
                LibstdcxxCollisions,
            ),
            (
                any,
                "extremes",
                "each value is its least or its greatest",
                Extremes,
            ),
            (lists, "organ-pipe", "rising, then falling", OrganPipe),
            (
                wide,
                "hard-to-factor",
                "large primes, their products, and numbers with many divisors",
                HardToFactor,
            ),
            (lists, "sparse", "zeros with a few other values", Sparse),
            (lists, "few-values", "each value occurs often", FewValues),
            (
                lists && wide,
                "python-collisions",
                "keys that collide in Python's dict and set",
                PythonCollisions,
            ),
            (
                lists,
                "middle-pivot",
                "the worst order for quicksort on the middle element",
                MiddlePivotKiller,
            ),
            (
                any,
                "edge-values",
                "bounds, 0, ±1, powers of two and their neighbours",
                EdgeValues,
            ),
            (lists, "two-values", "two values at random", TwoValues),
            (lists, "all-equal", "one value throughout", Equal),
            (
                lists,
                "median-of-three",
                "the worst order for quicksort on a median of three",
                MedianOfThreeKiller,
            ),
            (
                lists,
                "rotated",
                "sorted and then rotated; as a permutation, long cycles",
                Rotated,
            ),
            (signed, "negative", "only negative values", Negative),
            (lists, "consecutive", "1, 2, 3 and so on", Consecutive),
            (
                lists && wide,
                "low-bits-equal",
                "multiples of a power of two",
                LowBitsEqual,
            ),
            (lists, "zigzag", "low and high values in turn", Zigzag),
            (
                lists,
                "nearly-sorted",
                "sorted but for a few swaps",
                NearlySorted,
            ),
            (
                any,
                "magnitudes",
                "values of every number of digits",
                Magnitudes,
            ),
            (
                any,
                "ties",
                "values that occurred earlier in the input, or nearly",
                Repeated,
            ),
            (lists, "valley", "falling, then rising", Valley),
            (
                lists,
                "alternating",
                "the greatest and least value in turn",
                Alternating,
            ),
            (lists, "mirrored", "the same from both ends", Palindrome),
            (
                lists,
                "one-greatest",
                "the least value, but for one place",
                OneDifferent,
            ),
            (
                any,
                "digit-patterns",
                "palindromes, repeated digits and round numbers",
                Digits,
            ),
        ];
        for (_, name, about, pattern) in patterns.into_iter().filter(|pattern| pattern.0) {
            list.add(Aspect::Numbers, name, about, |style| {
                style.numbers = Some(pattern)
            });
        }
    }
}
