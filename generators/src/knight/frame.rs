//! The limits that every knight family works within: size, a margin of obstacles, and a cap on
//! the free cells. `margin=2 free=15` makes a board of the TestA kind.

use salto_solver::grid::{Cell, Grid};
use salto_solver::knight::{Board, MAX_SIDE, Square};

use crate::family::Settings;
use crate::random::Random;
use crate::{Error, Parameter};

const MAX_AREA: usize = MAX_SIDE * MAX_SIDE;

pub(super) const ROWS: Parameter =
    Parameter::number("rows", "height of the board", 1..=MAX_SIDE, 20);
pub(super) const COLUMNS: Parameter =
    Parameter::number("columns", "width of the board", 1..=MAX_SIDE, 20);
pub(super) const MARGIN: Parameter = Parameter::number(
    "margin",
    "outer rows and columns that are all obstacles",
    0..=124,
    0,
);
pub(super) const FREE: Parameter = Parameter::number(
    "free",
    "most cells that are not obstacles",
    2..=MAX_AREA,
    MAX_AREA,
);

/// The part of the board inside the margin. It has at least two cells.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) free: usize,
}

impl Frame {
    /// Has `draw` make the inside, then applies the cap and adds the margin.
    pub(super) fn fill(
        settings: &Settings,
        rng: &mut Random,
        draw: impl FnOnce(Self, &mut Random) -> Result<Board, Error>,
    ) -> Result<String, Error> {
        let (rows, columns, margin) = (
            settings.get(ROWS),
            settings.get(COLUMNS),
            settings.get(MARGIN),
        );
        let frame = Self {
            rows: rows.saturating_sub(2 * margin),
            columns: columns.saturating_sub(2 * margin),
            free: settings.get(FREE),
        };
        if frame.rows * frame.columns < 2 {
            return Err(Error::Impossible(
                "a start and a target need two cells inside the margin",
            ));
        }
        let inside = frame.thinned(draw(frame, rng)?, rng);
        let outwards = |cell: Cell| Cell::new(cell.row + margin, cell.column + margin);
        let mut squares = Grid::from_fn(rows, columns, |_| Square::Obstacle);
        inside
            .squares
            .cells()
            .for_each(|cell| squares[outwards(cell)] = inside.squares[cell]);
        Ok(Board {
            squares,
            start: outwards(inside.start),
        }
        .to_string())
    }

    pub(super) fn grid_of(self, square: Square) -> Grid<Square> {
        Grid::from_fn(self.rows, self.columns, |_| square)
    }

    /// The board with no more free cells than the cap. It keeps a best route, cut short if it
    /// must be, and then the cells nearest to the start.
    pub(super) fn thinned(self, board: Board, rng: &mut Random) -> Board {
        let grid = &board.squares;
        if grid.area() - grid.cells_of(Square::Obstacle).count() <= self.free {
            return board;
        }
        let distances = board.distances();
        let jumps_to = |cell| distances.to(grid.number(cell)).unwrap_or(u32::MAX);
        let mut others = rng.shuffled(grid.cells().filter(|&cell| grid[cell] != Square::Obstacle));
        others.sort_by_key(|&cell| jumps_to(cell));

        let nearest_target = others
            .iter()
            .copied()
            .find(|&cell| grid[cell] == Square::Target);
        let back = |&cell: &Cell| {
            board
                .jumps(cell)
                .find(|&before| jumps_to(before) < jumps_to(cell))
        };
        let mut route: Vec<Cell> = std::iter::successors(nearest_target, back).collect();
        route.drain(..route.len().saturating_sub(self.free));

        let mut squares = self.grid_of(Square::Obstacle);
        let mut room = self.free;
        for &cell in route.iter().chain(&others) {
            if room > 0 && squares[cell] == Square::Obstacle {
                squares[cell] = grid[cell];
                room -= 1;
            }
        }
        squares[route[0]] = Square::Target;
        Board {
            squares,
            start: board.start,
        }
    }
}
