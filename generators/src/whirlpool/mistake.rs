//! Models of wrong whirlpool solutions, which the `trap` and `race` families search against.

use std::collections::VecDeque;

use salto_solver::grid::{COMPASS, Cell, Grid, Offset};
use salto_solver::search::Distances;
use salto_solver::whirlpool::{PERIOD, Pool, Square};

use crate::random::Random;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mistake {
    /// Lacks one of the four moves.
    WithoutMove(Offset),
    /// Never enters the outer row or column in this direction.
    WithoutEdge(Offset),
    /// Also moves diagonally.
    Diagonals,
    /// Enters whirlpools at this second of the three.
    WrongPhase(usize),
    /// Can enter whirlpools at any time after the first two seconds.
    CalmsForGood,
    /// Goes from one whirlpool to the next at any time.
    FreeBetweenWhirlpools,
    /// Never goes from one whirlpool to the next.
    NeverBetweenWhirlpools,
    /// Also leaves a whirlpool only every third second.
    HeldByWhirlpools,
    /// Must leave a whirlpool at once.
    NoWaitOnWhirlpool,
    /// Passes time only by swimming to and fro.
    NeverWaits,
    /// Puts arrival times in a plain queue, as if every move took as long as any other.
    PlainQueue {
        /// The order in which it tries the moves.
        moves: [Offset; 4],
        /// Whether it goes back to a cell that it finds a faster way to. Either way it stops at the goal.
        reopens: bool,
    },
}

pub(super) fn all() -> Vec<Mistake> {
    use Mistake::*;
    let mut all = vec![
        Diagonals,
        WrongPhase(0),
        WrongPhase(1),
        CalmsForGood,
        FreeBetweenWhirlpools,
        NeverBetweenWhirlpools,
        HeldByWhirlpools,
        NoWaitOnWhirlpool,
        NeverWaits,
    ];
    all.extend(COMPASS.map(WithoutMove));
    all.extend(COMPASS.map(WithoutEdge));
    all.extend([false, true].map(|reopens| PlainQueue {
        moves: COMPASS,
        reopens,
    }));
    all
}

/// One of the mistakes in the order of the search.
pub(super) fn of_order(rng: &mut Random) -> Mistake {
    let order = rng.shuffled(COMPASS);
    Mistake::PlainQueue {
        moves: std::array::from_fn(|index| order[index]),
        reopens: rng.percent(60),
    }
}

impl Mistake {
    /// What a solution with this mistake answers.
    pub(super) fn answer(self, pool: &Pool) -> Option<u32> {
        const DIAGONALS: [Offset; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
        if let Self::PlainQueue { moves, reopens } = self {
            return by_plain_queue(pool, moves, reopens);
        }
        let grid = &pool.squares;
        let state = |cell, phase| grid.number(cell) * PERIOD + phase;
        let extra: &[Offset] = if self == Self::Diagonals {
            &DIAGONALS
        } else {
            &[]
        };
        let distances = Distances::search(grid.area() * PERIOD, state(pool.start, 0), |from| {
            let (cell, phase) = (grid.cell(from / PERIOD), from % PERIOD);
            let next = if self == Self::CalmsForGood {
                (phase + 1).min(PERIOD - 1)
            } else {
                (phase + 1) % PERIOD
            };
            let waits = match self {
                Self::NeverWaits => false,
                Self::NoWaitOnWhirlpool => grid[cell] != Square::Whirlpool,
                _ => true,
            };
            let moves = COMPASS
                .iter()
                .chain(extra)
                .filter_map(move |&step| self.landing(grid, cell, step, phase));
            moves
                .chain(waits.then_some(cell))
                .map(move |to| state(to, next))
        });
        distances.to_any((0..PERIOD).map(|phase| state(pool.goal, phase)))
    }

    fn landing(self, grid: &Grid<Square>, from: Cell, step: Offset, phase: usize) -> Option<Cell> {
        let to = grid.shifted(from, step)?;
        let calm = phase == PERIOD - 1;
        let allowed = match (self, grid[from], grid[to]) {
            (_, _, Square::Obstacle) => false,
            (Self::WithoutMove(lacking), ..) if step == lacking => false,
            (Self::WithoutEdge(outwards), ..) if grid.shifted(to, outwards).is_none() => false,
            (Self::WrongPhase(wrong), _, Square::Whirlpool) => phase == wrong,
            (Self::FreeBetweenWhirlpools, Square::Whirlpool, _) => true,
            (Self::NeverBetweenWhirlpools, Square::Whirlpool, Square::Whirlpool) => false,
            (Self::HeldByWhirlpools, Square::Whirlpool, _) | (_, _, Square::Whirlpool) => calm,
            (_, _, Square::Water) => true,
        };
        allowed.then_some(to)
    }
}

fn by_plain_queue(pool: &Pool, moves: [Offset; 4], reopens: bool) -> Option<u32> {
    let grid = &pool.squares;
    let mut best = Grid::from_fn(grid.rows(), grid.columns(), |cell| {
        (cell == pool.start).then_some(0)
    });
    let mut waiting = VecDeque::from([(pool.start, 0u32)]);
    loop {
        let (from, time) = waiting.pop_front()?;
        if from == pool.goal {
            return best[from];
        }
        for to in moves.iter().filter_map(|&step| grid.shifted(from, step)) {
            let arrival = match grid[to] {
                Square::Obstacle => continue,
                Square::Water => time + 1,
                Square::Whirlpool => (time + 1).next_multiple_of(PERIOD as u32),
            };
            if best[to].is_none_or(|known| reopens && arrival < known) {
                best[to] = Some(arrival);
                waiting.push_back((to, arrival));
            }
        }
    }
}
