//! The fewest jumps that take a chess knight to any target.

use std::fmt;

use crate::grid::{Cell, Grid, Offset};
use crate::route::{Route, Tile};
use crate::search::Distances;
use crate::{Error, Input, Reader};

/// The most rows or columns.
pub const MAX_SIDE: usize = 250;

/// A knight's jumps, clockwise from the top.
pub const JUMPS: [Offset; 8] = [
    (-2, 1),
    (-1, 2),
    (1, 2),
    (2, 1),
    (2, -1),
    (1, -2),
    (-1, -2),
    (-2, -1),
];

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    /// `.`, or the `C` of the start.
    Free,
    /// `#`
    Obstacle,
    /// `X`
    Target,
}

/// One input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// The cells.
    pub squares: Grid<Square>,
    /// A free cell.
    pub start: Cell,
}

impl Board {
    /// The cells that a knight on `from` can land on.
    pub fn jumps(&self, from: Cell) -> impl Iterator<Item = Cell> {
        let on_board = JUMPS
            .iter()
            .filter_map(move |&jump| self.squares.shifted(from, jump));
        on_board.filter(|&to| self.squares[to] != Square::Obstacle)
    }

    /// The jumps from the start to each cell, by [`Grid::number`].
    pub fn distances(&self) -> Distances {
        let grid = &self.squares;
        Distances::search(grid.area(), grid.number(self.start), |from| {
            self.successors(from)
        })
    }

    fn successors(&self, from: usize) -> impl Iterator<Item = usize> {
        self.jumps(self.squares.cell(from))
            .map(|to| self.squares.number(to))
    }

    /// The answer, by breadth-first search.
    pub fn fewest_jumps(&self) -> Option<u32> {
        let targets = self.squares.cells_of(Square::Target);
        self.distances()
            .to_any(targets.map(|target| self.squares.number(target)))
    }

    /// The answer as a fixed point: a target costs nothing, and any other cell one more than the
    /// cheapest cell at the far corner of a 2 × 3 rectangle.
    pub fn fewest_jumps_by_oracle(&self) -> Option<u32> {
        let (rows, columns) = (self.squares.rows(), self.squares.columns());
        let mut cost = Grid::from_fn(rows, columns, |cell| {
            (self.squares[cell] == Square::Target).then_some(0)
        });
        loop {
            let before = cost.clone();
            for cell in self.squares.cells_of(Square::Free) {
                for row in cell.row.saturating_sub(2)..rows.min(cell.row + 3) {
                    for column in cell.column.saturating_sub(2)..columns.min(cell.column + 3) {
                        if row.abs_diff(cell.row) * column.abs_diff(cell.column) == 2 {
                            let through = cost[Cell { row, column }].map(|rest| rest + 1);
                            cost[cell] = cost[cell].into_iter().chain(through).min();
                        }
                    }
                }
            }
            if cost == before {
                return cost[self.start];
            }
        }
    }
}

impl Input for Board {
    const PROBLEM: &'static str = "knight";

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let [rows, columns] = reader.numbers([
            ("the number of rows", 1..=MAX_SIDE),
            ("the number of columns", 1..=MAX_SIDE),
        ])?;
        let mut squares = Grid::from_fn(rows, columns, |_| Square::Free);
        let mut start = None;
        for row in 0..rows {
            for (column, character) in reader.characters(columns)?.into_iter().enumerate() {
                let cell = Cell { row, column };
                match character {
                    '.' => {}
                    '#' => squares[cell] = Square::Obstacle,
                    'X' => squares[cell] = Square::Target,
                    'C' if start.is_none() => start = Some(cell),
                    'C' => return Err(reader.error("a second start `C`; a board has exactly one")),
                    _ => {
                        return Err(reader.error(format!(
                            "{character:?} in column {} is none of `.#CX`",
                            column + 1
                        )));
                    }
                }
            }
        }
        let start = start.ok_or_else(|| reader.error("the board ends with no start `C`"))?;
        if squares.cells_of(Square::Target).next().is_none() {
            return Err(reader.error("the board ends with no target `X`"));
        }
        Ok(Self { squares, start })
    }

    fn output(&self) -> String {
        output(self.fewest_jumps())
    }

    fn routes(&self) -> Vec<Route> {
        let grid = &self.squares;
        let tiles = Grid::from_fn(grid.rows(), grid.columns(), |cell| match grid[cell] {
            _ if cell == self.start => Tile::Start,
            Square::Free => Tile::Free,
            Square::Obstacle => Tile::Blocked,
            Square::Target => Tile::Goal,
        });
        let states = self.distances().route(
            |state| grid[grid.cell(state)] == Square::Target,
            |from| self.successors(from),
        );
        let stops = states
            .into_iter()
            .map(|state| vec![grid.cell(state)])
            .collect();
        vec![Route {
            tiles,
            stops,
            unit: "jump",
        }]
    }

    fn oracle_output(&self) -> String {
        output(self.fewest_jumps_by_oracle())
    }
}

fn output(jumps: Option<u32>) -> String {
    format!("{}\n", jumps.map_or(-1, i64::from))
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{} {}", self.squares.rows(), self.squares.columns())?;
        self.squares.draw(out, "", |cell| match self.squares[cell] {
            _ if cell == self.start => 'C',
            Square::Free => '.',
            Square::Obstacle => '#',
            Square::Target => 'X',
        })
    }
}
