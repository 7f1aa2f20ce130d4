//! The least time for a robot that covers two cells to reach the far corner.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use crate::grid::{Cell, Grid, Offset};
use crate::route::{Route, Tile};
use crate::search::Distances;
use crate::{Error, Input, Reader};

/// How wide a board may be.
pub const SIZES: RangeInclusive<usize> = 5..=100;

/// One input. It is legal if it has an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// As many rows as columns.
    pub walls: Grid<bool>,
}

/// Where the robot is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    /// Its top or left cell.
    pub cell: Cell,
    /// Whether the other cell is below that one, and not to its right.
    pub upright: bool,
}

/// A move of a robot that lies flat, as offsets from its left cell. An upright robot has the same
/// moves with rows and columns swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// Its top or left cell afterwards.
    pub to: Offset,
    /// Whether it turns.
    pub turns: bool,
    /// The cells that must be empty. For a turn: the one it lands on, then the one it sweeps.
    pub needs: [Offset; 2],
}

/// The four shifts, then the four turns.
#[rustfmt::skip]
pub const MOVES: [Move; 8] = [
    Move { to: (-1, 0), turns: false, needs: [(-1, 0), (-1, 1)] },
    Move { to: (1, 0),  turns: false, needs: [(1, 0), (1, 1)] },
    Move { to: (0, -1), turns: false, needs: [(0, -1), (0, 0)] },
    Move { to: (0, 1),  turns: false, needs: [(0, 1), (0, 2)] },
    Move { to: (-1, 0), turns: true,  needs: [(-1, 0), (-1, 1)] },
    Move { to: (-1, 1), turns: true,  needs: [(-1, 1), (-1, 0)] },
    Move { to: (0, 0),  turns: true,  needs: [(1, 0), (1, 1)] },
    Move { to: (0, 1),  turns: true,  needs: [(1, 1), (1, 0)] },
];

impl Pose {
    /// On the first two cells of the top row.
    pub const START: Self = Self {
        cell: Cell::new(0, 0),
        upright: false,
    };
}

impl Board {
    /// The cell at one of a [`Move`]'s offsets from a pose, if it is on the board.
    pub fn beside(&self, pose: Pose, (down, right): Offset) -> Option<Cell> {
        self.walls.shifted(
            pose.cell,
            if pose.upright {
                (right, down)
            } else {
                (down, right)
            },
        )
    }

    /// The pose after a move, if the move is allowed.
    pub fn after(&self, pose: Pose, step: &Move) -> Option<Pose> {
        for need in step.needs {
            self.beside(pose, need).filter(|&cell| !self.walls[cell])?;
        }
        Some(Pose {
            cell: self.beside(pose, step.to)?,
            upright: pose.upright != step.turns,
        })
    }

    /// The two poses that cover the bottom right corner: flat, then upright.
    pub fn goals(&self) -> [Pose; 2] {
        let last = self.walls.rows() - 1;
        [
            Pose {
                cell: Cell::new(last, last - 1),
                upright: false,
            },
            Pose {
                cell: Cell::new(last - 1, last),
                upright: true,
            },
        ]
    }

    /// A pose's number as a state of the search.
    pub fn number(&self, pose: Pose) -> usize {
        self.walls.number(pose.cell) * 2 + usize::from(pose.upright)
    }

    /// The seconds from the start to each pose, by [`Board::number`].
    pub fn distances(&self) -> Distances {
        Distances::search(self.walls.area() * 2, self.number(Pose::START), |from| {
            self.successors(from)
        })
    }

    fn pose(&self, number: usize) -> Pose {
        Pose {
            cell: self.walls.cell(number / 2),
            upright: number % 2 == 1,
        }
    }

    fn successors(&self, from: usize) -> impl Iterator<Item = usize> {
        let pose = self.pose(from);
        MOVES
            .iter()
            .filter_map(move |step| self.after(pose, step))
            .map(|to| self.number(to))
    }

    /// The answer, by breadth-first search.
    pub fn least_time(&self) -> Option<u32> {
        self.distances()
            .to_any(self.goals().map(|goal| self.number(goal)))
    }

    /// The answer as a fixed point over the robot's two ends, which are moved and swung about each
    /// other as vectors, with no table of moves.
    pub fn least_time_by_oracle(&self) -> Option<u32> {
        let origin = Cell::new(0, 0);
        let empty = |point| {
            self.walls
                .shifted(origin, point)
                .is_some_and(|cell| !self.walls[cell])
        };
        let add = |a: Offset, b: Offset| (a.0 + b.0, a.1 + b.1);
        let mut times = BTreeMap::from([(((0, 0), (0, 1)), 0)]);
        loop {
            let before = times.clone();
            for (&(a, b), &time) in &before {
                let mut reach = |ends: (Offset, Offset), swept| {
                    if empty(ends.0) && empty(ends.1) && empty(swept) {
                        let best = times.entry(ends).or_insert(u32::MAX);
                        *best = (time + 1).min(*best);
                    }
                };
                let along = (b.0 - a.0, b.1 - a.1);
                let sideways = [(along.1, -along.0), (-along.1, along.0)];
                for step in sideways.into_iter().chain([along, (-along.0, -along.1)]) {
                    reach((add(a, step), add(b, step)), a);
                }
                for side in sideways {
                    reach((a, add(a, side)), add(b, side));
                    reach((add(b, side), b), add(a, side));
                }
            }
            if times == before {
                let last = self.walls.rows().cast_signed() - 1;
                times.retain(|&(a, b), _| [a, b].contains(&(last, last)));
                return times.into_values().min();
            }
        }
    }
}

impl Input for Board {
    const PROBLEM: &'static str = "robot";

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let [size] = reader.numbers([("the board's size", SIZES)])?;
        let mut walls = Grid::from_fn(size, size, |_| false);
        for row in 0..size {
            let cells = reader.row(size, &[false, true])?;
            if row == 0 && cells[..2].contains(&true) {
                return Err(
                    reader.error("the robot starts on the first two cells, which must be 0")
                );
            }
            for (column, wall) in cells.into_iter().enumerate() {
                walls[Cell { row, column }] = wall;
            }
        }
        let board = Self { walls };
        match board.least_time() {
            Some(_) => Ok(board),
            None => Err(reader.error("the robot cannot reach the bottom right corner")),
        }
    }

    fn output(&self) -> String {
        output(self.least_time())
    }

    fn routes(&self) -> Vec<Route> {
        let size = self.walls.rows();
        let tiles = Grid::from_fn(size, size, |cell| match (cell.row, cell.column) {
            _ if self.walls[cell] => Tile::Blocked,
            (0, 0 | 1) => Tile::Start,
            corner if corner == (size - 1, size - 1) => Tile::Goal,
            _ => Tile::Free,
        });
        let states = self.distances().route(
            |state| self.goals().contains(&self.pose(state)),
            |from| self.successors(from),
        );
        let cells = |pose: Pose| {
            [pose.cell]
                .into_iter()
                .chain(self.beside(pose, (0, 1)))
                .collect()
        };
        let stops = states
            .into_iter()
            .map(|state| cells(self.pose(state)))
            .collect();
        vec![Route {
            tiles,
            stops,
            unit: "second",
        }]
    }

    fn oracle_output(&self) -> String {
        output(self.least_time_by_oracle())
    }
}

fn output(time: Option<u32>) -> String {
    format!("{}\n", time.map_or(-1, i64::from))
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.walls.rows())?;
        self.walls
            .draw(out, " ", |cell| if self.walls[cell] { '1' } else { '0' })
    }
}
