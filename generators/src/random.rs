//! The random choices of one case.

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use salto_solver::grid::{Cell, Grid};

/// A stream of choices that is the same on every machine.
pub(crate) struct Random(ChaCha8Rng);

impl Random {
    pub(crate) fn new(problem: &str, family: &str, seed: u64) -> Self {
        let hash = blake3::hash(format!("{problem} {family} {seed}").as_bytes());
        Self(ChaCha8Rng::from_seed(hash.into()))
    }

    /// A number from `least` to `most`, both included.
    pub(crate) fn between(&mut self, least: usize, most: usize) -> usize {
        self.0.random_range(least..=most)
    }

    /// A number under `bound`, which is positive.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound)
    }

    /// True this many times in a hundred.
    pub(crate) fn percent(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    /// One of `items`, which is not empty.
    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub(crate) fn cell<T>(&mut self, grid: &Grid<T>) -> Cell {
        grid.cell(self.below(grid.area()))
    }

    /// One of the four ways to flip a rectangle onto itself.
    pub(crate) fn mirror(&mut self, rows: usize, columns: usize) -> impl Fn(Cell) -> Cell + use<> {
        let (top, left) = (self.pick(&[0, rows - 1]), self.pick(&[0, columns - 1]));
        move |cell| Cell::new(cell.row.abs_diff(top), cell.column.abs_diff(left))
    }

    pub(crate) fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        items.shuffle(&mut self.0);
        items
    }
}
