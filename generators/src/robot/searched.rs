//! Robot boards that are built up wall by wall, or found by local search.

use salto_solver::grid::{Cell, Grid};
use salto_solver::robot::{Board, MOVES, Pose};

use super::mistake::Mistake;
use crate::climb::{climb, expose};
use crate::random::Random;

/// A board that takes only those walls that leave it an answer.
struct Site {
    board: Board,
    /// The cells that one best route covers or sweeps. A wall elsewhere needs no new search.
    route: Vec<Cell>,
}

impl Site {
    fn open(size: usize, rng: &mut Random) -> Self {
        let board = Board {
            walls: Grid::from_fn(size, size, |_| false),
        };
        let route = route(&board, rng).unwrap_or_default();
        Self { board, route }
    }

    fn try_wall(&mut self, cell: Cell, rng: &mut Random) -> bool {
        if is_start(cell) {
            return false;
        }
        self.board.walls[cell] = true;
        if self.route.contains(&cell) {
            match route(&self.board, rng) {
                Some(route) => self.route = route,
                None => self.board.walls[cell] = false,
            }
        }
        self.board.walls[cell]
    }
}

fn is_start(cell: Cell) -> bool {
    cell.row == 0 && cell.column < 2
}

fn route(board: &Board, rng: &mut Random) -> Option<Vec<Cell>> {
    let distances = board.distances();
    let time = |pose| distances.to(board.number(pose));
    let mut pose = board
        .goals()
        .into_iter()
        .filter(|&goal| time(goal).is_some())
        .min_by_key(|&goal| time(goal))?;
    let mut cells = vec![pose.cell, board.beside(pose, (0, 1))?];
    // Every move can be undone, by one that needs the same cells or those just left.
    while pose != Pose::START {
        let mut steps = MOVES
            .iter()
            .cycle()
            .skip(rng.below(MOVES.len()))
            .take(MOVES.len());
        let step = steps.find(|step| {
            board
                .after(pose, step)
                .is_some_and(|before| time(before) < time(pose))
        })?;
        cells.extend(
            step.needs
                .iter()
                .filter_map(|&need| board.beside(pose, need)),
        );
        pose = board.after(pose, step)?;
    }
    Some(cells)
}

pub(super) fn random(size: usize, rng: &mut Random, walls: usize) -> Board {
    let mut site = Site::open(size, rng);
    for cell in rng
        .shuffled(site.board.walls.cells())
        .into_iter()
        .take(size * size * walls / 100)
    {
        site.try_wall(cell, rng);
    }
    site.board
}

pub(super) fn winding(size: usize, rng: &mut Random, steps: usize) -> Board {
    let board = random(size, rng, 15);
    let mut site = Site {
        route: route(&board, rng).unwrap_or_default(),
        board,
    };
    let mut needed = Grid::from_fn(size, size, |_| false);
    for _ in 0..steps {
        let untried: Vec<Cell> = site
            .route
            .iter()
            .copied()
            .filter(|&cell| !needed[cell])
            .collect();
        if untried.is_empty() {
            break;
        }
        let cell = rng.pick(&untried);
        needed[cell] = !site.try_wall(cell, rng);
    }
    site.board
}

pub(super) fn longest(size: usize, rng: &mut Random, steps: usize) -> Board {
    let start = winding(size, rng, steps);
    climb(rng, steps, start, change, Board::least_time)
}

pub(super) fn trap(size: usize, rng: &mut Random, mistakes: &[Mistake], steps: usize) -> Board {
    const STARTS: usize = 4;
    // A long route makes many moves and passes many short cuts that are not allowed.
    let fresh = |rng: &mut Random| longest(size, rng, steps);
    let exposed = |board: &Board| {
        let answer = Some(board.least_time()?);
        Some(
            mistakes
                .iter()
                .filter(|mistake| mistake.answer(board) != answer)
                .count(),
        )
    };
    expose(rng, steps, STARTS, mistakes.len(), fresh, change, exposed)
}

/// Flips up to three cells that lie close together.
fn change(board: &mut Board, rng: &mut Random) {
    let centre = rng.cell(&board.walls);
    for _ in 0..rng.between(1, 3) {
        let offset = (rng.pick(&[-1, 0, 1]), rng.pick(&[-1, 0, 1]));
        if let Some(cell) = board
            .walls
            .shifted(centre, offset)
            .filter(|&cell| !is_start(cell))
        {
            board.walls[cell] ^= true;
        }
    }
}
