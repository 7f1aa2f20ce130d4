//! Robot boards that are drawn directly.

use std::ops::Range;

use salto_solver::grid::{COMPASS, Cell, Grid};
use salto_solver::robot::Board;

use crate::Error;
use crate::random::Random;

fn solid(size: usize) -> Board {
    Board {
        walls: Grid::from_fn(size, size, |_| true),
    }
}

fn clear(board: &mut Board, rows: Range<usize>, columns: Range<usize>) {
    for row in rows {
        columns
            .clone()
            .for_each(|column| board.walls[Cell { row, column }] = false);
    }
}

/// The board, mirrored in its diagonal if `down`, with room at the start to turn either way.
pub(super) fn facing(board: Board, down: bool) -> Board {
    let size = board.walls.rows();
    let source = |cell: Cell| {
        if down {
            Cell::new(cell.column, cell.row)
        } else {
            cell
        }
    };
    let mut board = Board {
        walls: Grid::from_fn(size, size, |cell| board.walls[source(cell)]),
    };
    clear(&mut board, 0..2, 0..2);
    board
}

pub(super) fn serpentine(size: usize, width: usize) -> Board {
    let mut board = solid(size);
    let mut top = 0;
    // Lanes are walled off two at a time, so that the last one runs towards the goal.
    while top + 2 * (width + 1) < size {
        for gap in [size - 2..size, 0..2] {
            clear(&mut board, top..top + width, 0..size);
            clear(&mut board, top + width..top + width + 1, gap);
            top += width + 1;
        }
    }
    clear(&mut board, top..size, 0..size);
    board
}

/// Lanes one cell wide lie on the odd rows and columns. A crossing has a wall on each corner, so
/// the robot goes straight over it: first along every row, then along every column.
pub(super) fn weave(size: usize) -> Result<Board, Error> {
    if size < 9 {
        return Err(Error::Impossible("a weave needs a size of 9"));
    }
    let lanes = (size - 5) / 4 * 2;
    let last = 2 * lanes + 1;
    let (near, far) = (0..2, size - 2..size);
    let mut board = solid(size);
    for lane in (3..=last).step_by(2) {
        clear(&mut board, lane..lane + 1, 0..size);
        clear(&mut board, 0..size, lane..lane + 1);
        if lane < last {
            let (row_end, column_end) = if lane % 4 == 3 {
                (&far, &near)
            } else {
                (&near, &far)
            };
            clear(&mut board, lane + 1..lane + 2, row_end.clone());
            clear(&mut board, column_end.clone(), lane + 1..lane + 2);
        }
    }
    // From the start to the first row, from the last row to the first column, and on to the goal.
    clear(&mut board, 0..3, near.clone());
    clear(&mut board, last..size, near);
    clear(&mut board, far.clone(), 0..3);
    clear(&mut board, far, last..size);
    Ok(board)
}

/// The route splits round an island, and its halves meet head on above the only door. By then each
/// cell of the pose that fits the door has been covered, but not the pose itself.
pub(super) fn ring(size: usize, rng: &mut Random) -> Result<Board, Error> {
    if size < 8 {
        return Err(Error::Impossible("a ring needs a size of 8"));
    }
    let (half, bottom) = (rng.between(3, size / 2), rng.between(5, size - 3));
    let (door, width) = (half - 1..half + 1, 2 * half);
    let mut board = solid(size);
    clear(&mut board, 0..1, 0..size);
    clear(&mut board, 1..3, door.clone());
    for lane in [3, bottom] {
        clear(&mut board, lane..lane + 1, 0..width);
    }
    for side in [0..2, width - 2..width] {
        clear(&mut board, 3..bottom, side);
    }
    clear(&mut board, bottom + 1..bottom + 2, door);
    clear(&mut board, bottom + 2..size, 0..size);
    Ok(board)
}

pub(super) fn maze(size: usize, rng: &mut Random, gaps: usize) -> Board {
    let count = (size + 1) / 3;
    // The last room of a row or column takes up the cells that are left over.
    let span = |room: usize| {
        3 * room..if room + 1 == count {
            size
        } else {
            3 * room + 2
        }
    };
    let mut board = solid(size);
    let mut seen = Grid::from_fn(count, count, |_| false);
    let mut trail = vec![Cell::new(0, 0)];
    while let Some(&room) = trail.last() {
        seen[room] = true;
        clear(&mut board, span(room.row), span(room.column));
        let near = COMPASS.iter().filter_map(|&step| seen.shifted(room, step));
        let Some(&next) = rng.shuffled(near.filter(|&next| !seen[next])).first() else {
            trail.pop();
            continue;
        };
        let mut door = |here: usize, there: usize| {
            3 * here.min(there) + if here == there { rng.below(2) } else { 2 }
        };
        board.walls[Cell::new(door(room.row, next.row), door(room.column, next.column))] = false;
        trail.push(next);
    }
    for cell in board.walls.cells() {
        board.walls[cell] &= !rng.percent(gaps);
    }
    board
}
