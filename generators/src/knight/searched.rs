//! Knight boards that are found by local search.

use salto_solver::grid::Cell;
use salto_solver::knight::{Board, JUMPS, Square};

use super::drawn;
use super::frame::Frame;
use super::mistake::Mistake;
use crate::climb::{climb, expose};
use crate::random::Random;

/// What `extreme` makes greatest.
#[derive(Clone, Copy)]
pub(super) enum Objective {
    /// The answer.
    Longest,
    /// The cells that are nearer than any target.
    Visited,
    /// The number of shortest routes.
    Ties,
}

impl Objective {
    pub(super) const ALL: [Self; 3] = [Self::Longest, Self::Visited, Self::Ties];
    pub(super) const NAMES: [&str; 3] = ["longest", "visited", "ties"];

    fn measure(self, board: &Board) -> Option<u64> {
        let grid = &board.squares;
        let distances = board.distances();
        let targets = || grid.cells_of(Square::Target).map(|cell| grid.number(cell));
        let answer = distances.to_any(targets())?;
        let nearer = distances
            .reached()
            .iter()
            .take_while(|&&cell| distances.to(cell) < Some(answer));
        Some(match self {
            Self::Longest => answer.into(),
            Self::Visited => nearer.count() as u64,
            Self::Ties => {
                let mut routes = vec![0u64; grid.area()];
                routes[grid.number(board.start)] = 1;
                for &from in nearer {
                    let onward = board.jumps(grid.cell(from)).map(|to| grid.number(to));
                    for to in onward.filter(|&to| distances.to(to) > distances.to(from)) {
                        routes[to] = routes[to].saturating_add(routes[from]);
                    }
                }
                targets().map(|target| routes[target]).max()?
            }
        })
    }
}

pub(super) fn extreme(frame: Frame, rng: &mut Random, objective: Objective, steps: usize) -> Board {
    let start = match objective {
        Objective::Longest => drawn::corridor(frame, rng, steps),
        Objective::Visited | Objective::Ties => drawn::far(frame, rng, 0, 1),
    };
    let start = frame.thinned(start, rng);
    climb(
        rng,
        steps,
        start,
        |board, rng| change(frame, board, rng),
        |board| objective.measure(board),
    )
}

pub(super) fn trap(frame: Frame, rng: &mut Random, mistakes: &[Mistake], steps: usize) -> Board {
    const STARTS: usize = 24;
    let fresh = |rng: &mut Random| {
        let obstacles = rng.between(30, 70);
        let start = match rng.percent(50) {
            true => drawn::corridor(frame, rng, 0),
            false => drawn::far(frame, rng, obstacles, 1),
        };
        frame.thinned(start, rng)
    };
    let exposed = |board: &Board| {
        let answer = Some(board.fewest_jumps()?);
        Some(
            mistakes
                .iter()
                .filter(|mistake| mistake.answer(board) != answer)
                .count(),
        )
    };
    expose(
        rng,
        steps,
        STARTS,
        mistakes.len(),
        fresh,
        |board, rng| change(frame, board, rng),
        exposed,
    )
}

/// Changes a cell near those in play. The start stays free, a target stays, and the cap holds.
fn change(frame: Frame, board: &mut Board, rng: &mut Random) {
    let grid = &board.squares;
    let open: Vec<Cell> = grid
        .cells()
        .filter(|&cell| grid[cell] != Square::Obstacle)
        .collect();
    let near = grid.shifted(rng.pick(&open), rng.pick(&JUMPS));
    let cell = near
        .filter(|_| rng.percent(80))
        .unwrap_or_else(|| rng.cell(grid));
    let mut changed = board.clone();
    if grid[cell] == Square::Obstacle && open.len() >= frame.free {
        changed.squares[rng.pick(&open)] = Square::Obstacle;
    }
    changed.squares[cell] = match rng.below(10) {
        0 => {
            changed.start = cell;
            Square::Free
        }
        1 => {
            grid.cells_of(Square::Target)
                .for_each(|old| changed.squares[old] = Square::Free);
            Square::Target
        }
        2 => Square::Target,
        _ if grid[cell] == Square::Free => Square::Obstacle,
        _ => Square::Free,
    };
    let within_cap = changed.squares.cells_of(Square::Obstacle).count() + frame.free >= grid.area();
    let has_target = changed.squares.cells_of(Square::Target).next().is_some();
    if within_cap && has_target && changed.squares[changed.start] == Square::Free {
        *board = changed;
    }
}
