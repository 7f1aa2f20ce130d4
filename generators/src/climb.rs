//! Local search, for shapes that cannot be drawn directly.
//!
//! A `score` of `None` marks a candidate that is not allowed.

use crate::random::Random;

/// Tries `steps` changes, and keeps each that does not lower the score.
pub(crate) fn climb<T: Clone, S: Ord>(
    rng: &mut Random,
    steps: usize,
    start: T,
    change: impl Fn(&mut T, &mut Random),
    score: impl Fn(&T) -> Option<S>,
) -> T {
    climb_until(|_| false, rng, steps, start, change, score)
}

/// Searches for an input on which all of `mistakes` give a wrong answer, and gives the best one
/// found. `exposed` counts those that do. The steps are shared among several `starts`, since an
/// input can be a dead end.
pub(crate) fn expose<T: Clone>(
    rng: &mut Random,
    steps: usize,
    starts: usize,
    mistakes: usize,
    fresh: impl Fn(&mut Random) -> T,
    change: impl Fn(&mut T, &mut Random),
    exposed: impl Fn(&T) -> Option<usize>,
) -> T {
    let done = |&count: &usize| count == mistakes;
    let attempt = |rng: &mut Random| {
        let start = fresh(rng);
        climb_until(done, rng, steps / starts, start, &change, &exposed)
    };
    let first = attempt(rng);
    let again = |input: &mut T, rng: &mut Random| *input = attempt(rng);
    climb_until(done, rng, starts - 1, first, again, &exposed)
}

fn climb_until<T: Clone, S: Ord>(
    done: impl Fn(&S) -> bool,
    rng: &mut Random,
    steps: usize,
    mut best: T,
    change: impl Fn(&mut T, &mut Random),
    score: impl Fn(&T) -> Option<S>,
) -> T {
    let mut best_score = score(&best);
    for _ in 0..steps {
        if best_score.as_ref().is_some_and(&done) {
            break;
        }
        let mut next = best.clone();
        change(&mut next, rng);
        let next_score = score(&next);
        if next_score >= best_score {
            (best, best_score) = (next, next_score);
        }
    }
    best
}
