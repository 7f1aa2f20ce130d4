//! Knight boards that are drawn directly.

use salto_solver::grid::{Cell, Grid};
use salto_solver::knight::{Board, JUMPS, Square};

use super::frame::Frame;
use crate::Error;
use crate::random::Random;
use crate::snake::snake;

pub(super) fn random(frame: Frame, rng: &mut Random, obstacles: usize, targets: usize) -> Board {
    let square = |_| {
        if rng.percent(obstacles) {
            Square::Obstacle
        } else {
            Square::Free
        }
    };
    let mut squares = Grid::from_fn(frame.rows, frame.columns, square);
    let cells = rng.shuffled(squares.cells());
    squares[cells[0]] = Square::Free;
    cells[1..]
        .iter()
        .take(targets)
        .for_each(|&cell| squares[cell] = Square::Target);
    Board {
        squares,
        start: cells[0],
    }
}

pub(super) fn far(frame: Frame, rng: &mut Random, obstacles: usize, targets: usize) -> Board {
    let mut board = random(frame, rng, obstacles, 1);
    // On a crowded board most cells lie in tiny pockets, so try several starts.
    let starts = rng
        .shuffled(board.squares.cells_of(Square::Free))
        .into_iter()
        .take(12);
    let reach = |&start: &Cell| {
        Board {
            start,
            ..board.clone()
        }
        .distances()
        .reached()
        .len()
    };
    board.start = starts.max_by_key(reach).unwrap_or(board.start);

    let distances = board.distances();
    let farthest = distances.reached()[1..].iter().rev().take(targets);
    let farthest: Vec<Cell> = farthest.map(|&number| board.squares.cell(number)).collect();
    if !farthest.is_empty() {
        let old: Vec<Cell> = board.squares.cells_of(Square::Target).collect();
        old.into_iter()
            .for_each(|cell| board.squares[cell] = Square::Free);
        farthest
            .into_iter()
            .for_each(|cell| board.squares[cell] = Square::Target);
    }
    board
}

/// `corner` counts in reading order.
pub(super) fn corners(frame: Frame, corner: usize) -> Board {
    let (bottom, right) = (frame.rows - 1, frame.columns - 1);
    let start = Cell::new(corner / 2 * bottom, corner % 2 * right);
    let mut squares = frame.grid_of(Square::Free);
    squares[Cell::new(bottom - start.row, right - start.column)] = Square::Target;
    Board { squares, start }
}

pub(super) fn detour(frame: Frame, rng: &mut Random) -> Result<Board, Error> {
    if frame.rows < 6 || frame.columns < 4 {
        return Err(Error::Impossible(
            "a detour needs 6 rows and 4 columns inside the margin",
        ));
    }
    let wall = frame.rows / 2 - 1;
    let (near, gap) = rng.pick(&[(0, frame.columns - 1), (frame.columns - 1, 0)]);
    let mut squares = Grid::from_fn(frame.rows, frame.columns, |cell| {
        let in_wall = (wall..wall + 2).contains(&cell.row) && cell.column != gap;
        if in_wall {
            Square::Obstacle
        } else {
            Square::Free
        }
    });
    let (start, target) = rng.pick(&[(wall - 1, wall + 2), (wall + 2, wall - 1)]);
    squares[Cell::new(target, near)] = Square::Target;
    Ok(Board {
        squares,
        start: Cell::new(start, near),
    })
}

pub(super) fn corridor(frame: Frame, rng: &mut Random, steps: usize) -> Board {
    let route = snake(rng, frame.rows, frame.columns, &JUMPS, steps);
    let [start, .., target] = route[..] else {
        // No jump fits on the board.
        return corners(frame, 0);
    };
    let mut squares = frame.grid_of(Square::Obstacle);
    route.iter().for_each(|&cell| squares[cell] = Square::Free);
    squares[target] = Square::Target;
    Board { squares, start }
}

/// What keeps the knight from the targets.
#[derive(Clone, Copy)]
pub(super) enum Barrier {
    /// Obstacles on every cell a jump from a target. The knight roams over all the rest.
    WalledTargets,
    /// The same with the start in the middle, where the search's queue grows longest.
    FromCentre,
    /// Obstacles on every cell a jump from the start.
    StuckStart,
    /// Two rows or columns of obstacles, too many to jump.
    Wall,
}

impl Barrier {
    pub(super) const ALL: [Self; 4] = [
        Self::WalledTargets,
        Self::FromCentre,
        Self::StuckStart,
        Self::Wall,
    ];
    pub(super) const NAMES: [&str; 4] = ["walled-targets", "from-centre", "stuck-start", "wall"];
}

pub(super) fn unreachable(
    frame: Frame,
    rng: &mut Random,
    barrier: Barrier,
    targets: usize,
) -> Result<Board, Error> {
    let mut squares = frame.grid_of(Square::Free);
    // The start comes first, and the best places for targets last.
    let mut cells = rng.shuffled(squares.cells());
    let centre = Cell::new(frame.rows / 2, frame.columns / 2);
    match barrier {
        Barrier::WalledTargets | Barrier::StuckStart => {}
        Barrier::FromCentre => cells.sort_by_key(|cell| cell.distance(centre)),
        Barrier::Wall if frame.rows.max(frame.columns) < 5 => {
            return Err(Error::Impossible(
                "a wall needs 5 rows or columns inside the margin",
            ));
        }
        Barrier::Wall => {
            let depth = |cell: Cell| {
                if frame.rows > frame.columns {
                    cell.row
                } else {
                    cell.column
                }
            };
            let wall = depth(centre)..depth(centre) + 2;
            for cell in cells.extract_if(.., |cell| wall.contains(&depth(*cell))) {
                squares[cell] = Square::Obstacle;
            }
            cells.sort_by_key(|&cell| depth(cell) >= wall.end);
        }
    }
    let mut board = Board {
        squares,
        start: cells[0],
    };
    let first_jumps: Vec<Cell> = board.jumps(board.start).collect();
    let places = cells[1..]
        .iter()
        .rev()
        .filter(|cell| !first_jumps.contains(cell));
    places
        .take(targets)
        .for_each(|&cell| board.squares[cell] = Square::Target);

    let closed = match barrier {
        Barrier::StuckStart => first_jumps,
        _ if board.fewest_jumps().is_none() => Vec::new(),
        _ => {
            let around = board
                .squares
                .cells_of(Square::Target)
                .flat_map(|target| board.jumps(target));
            around
                .filter(|&cell| board.squares[cell] == Square::Free)
                .collect()
        }
    };
    closed
        .into_iter()
        .for_each(|cell| board.squares[cell] = Square::Obstacle);
    Ok(board)
}
