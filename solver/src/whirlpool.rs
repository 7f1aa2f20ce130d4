//! The least time to swim across a pool whose whirlpools can be entered every third second.

use std::fmt;
use std::ops::RangeInclusive;

use crate::grid::{COMPASS, Cell, Grid};
use crate::route::{Route, Tile};
use crate::search::Distances;
use crate::{Error, Input, Reader};

/// The most pools in one input.
pub const MAX_CASES: usize = 50;
/// How wide a pool may be.
pub const SIZES: RangeInclusive<usize> = 2..=15;
/// The seconds after which the whirlpools repeat.
pub const PERIOD: usize = 3;

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    /// `0`
    Water,
    /// `1`
    Obstacle,
    /// `2`
    Whirlpool,
}

/// One case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    /// As many rows as columns.
    pub squares: Grid<Square>,
    /// Water.
    pub start: Cell,
    /// Water.
    pub goal: Cell,
}

/// One input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pools(pub Vec<Pool>);

impl Pool {
    /// The earliest second at which each cell can be reached, by breadth-first search over the
    /// cell and the time modulo the period.
    pub fn arrivals(&self) -> Grid<Option<u32>> {
        let (grid, distances) = (&self.squares, self.distances());
        Grid::from_fn(grid.rows(), grid.columns(), |cell| {
            distances.to_any((0..PERIOD).map(|phase| self.state(cell, phase)))
        })
    }

    fn state(&self, cell: Cell, phase: usize) -> usize {
        self.squares.number(cell) * PERIOD + phase
    }

    fn successors(&self, from: usize) -> impl Iterator<Item = usize> {
        let grid = &self.squares;
        let (cell, phase) = (grid.cell(from / PERIOD), from % PERIOD);
        let near = COMPASS
            .iter()
            .filter_map(move |&step| grid.shifted(cell, step));
        let allowed = near.filter(move |&to| match grid[to] {
            Square::Water => true,
            Square::Obstacle => false,
            Square::Whirlpool => phase == PERIOD - 1,
        });
        allowed
            .chain([cell])
            .map(move |to| self.state(to, (phase + 1) % PERIOD))
    }

    fn distances(&self) -> Distances {
        Distances::search(
            self.squares.area() * PERIOD,
            self.state(self.start, 0),
            |from| self.successors(from),
        )
    }

    fn route(&self) -> Route {
        let grid = &self.squares;
        let tiles = Grid::from_fn(grid.rows(), grid.columns(), |cell| match grid[cell] {
            _ if cell == self.start => Tile::Start,
            _ if cell == self.goal => Tile::Goal,
            Square::Water => Tile::Free,
            Square::Obstacle => Tile::Blocked,
            Square::Whirlpool => Tile::Whirlpool,
        });
        let states = self.distances().route(
            |state| grid.cell(state / PERIOD) == self.goal,
            |from| self.successors(from),
        );
        let stops = states
            .into_iter()
            .map(|state| vec![grid.cell(state / PERIOD)])
            .collect();
        Route {
            tiles,
            stops,
            unit: "second",
        }
    }

    /// The answer.
    pub fn least_time(&self) -> Option<u32> {
        self.arrivals()[self.goal]
    }

    /// The answer as a fixed point of arrival times. Waiting is free, so earlier is never worse,
    /// and one arrives on a whirlpool at the next multiple of three.
    pub fn least_time_by_oracle(&self) -> Option<u32> {
        let size = self.squares.rows();
        let mut arrival = Grid::from_fn(size, size, |cell| (cell == self.start).then_some(0u32));
        loop {
            let before = arrival.clone();
            for to in self.squares.cells() {
                let near = self.squares.cells().filter(|from| from.distance(to) == 1);
                let earliest = near.filter_map(|from| arrival[from]).min();
                let through = earliest.and_then(|time| match self.squares[to] {
                    Square::Water => Some(time + 1),
                    Square::Obstacle => None,
                    Square::Whirlpool => Some((time + 1).next_multiple_of(3)),
                });
                arrival[to] = arrival[to].into_iter().chain(through).min();
            }
            if arrival == before {
                return arrival[self.goal];
            }
        }
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let [size] = reader.numbers([("the pool's size", SIZES)])?;
        let mut squares = Grid::from_fn(size, size, |_| Square::Water);
        for row in 0..size {
            for (column, square) in reader
                .row(size, &[Square::Water, Square::Obstacle, Square::Whirlpool])?
                .into_iter()
                .enumerate()
            {
                squares[Cell { row, column }] = square;
            }
        }
        let mut water = |name: &str| {
            let (row, column) = (format!("the {name}'s row"), format!("the {name}'s column"));
            let [row, column] = reader.numbers([(&row, 0..=size - 1), (&column, 0..=size - 1)])?;
            match squares[Cell { row, column }] {
                Square::Water => Ok(Cell { row, column }),
                _ => Err(reader.error(format!("the {name} is not on water"))),
            }
        };
        let (start, goal) = (water("start")?, water("goal")?);
        Ok(Self {
            squares,
            start,
            goal,
        })
    }
}

impl Pools {
    fn output_by(&self, least_time: fn(&Pool) -> Option<u32>) -> String {
        let line =
            |(pool, number)| format!("#{number} {}\n", least_time(pool).map_or(-1, i64::from));
        self.0.iter().zip(1..).map(line).collect()
    }
}

impl Input for Pools {
    const PROBLEM: &'static str = "whirlpool";

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let [cases] = reader.numbers([("the number of cases", 1..=MAX_CASES)])?;
        (0..cases)
            .map(|_| Pool::read(reader))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    fn output(&self) -> String {
        self.output_by(Pool::least_time)
    }

    fn routes(&self) -> Vec<Route> {
        self.0.iter().map(Pool::route).collect()
    }

    fn oracle_output(&self) -> String {
        self.output_by(Pool::least_time_by_oracle)
    }
}

impl fmt::Display for Pools {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.0.len())?;
        for Pool {
            squares,
            start,
            goal,
        } in &self.0
        {
            writeln!(out, "{}", squares.rows())?;
            squares.draw(out, " ", |cell| match squares[cell] {
                Square::Water => '0',
                Square::Obstacle => '1',
                Square::Whirlpool => '2',
            })?;
            writeln!(
                out,
                "{} {}\n{} {}",
                start.row, start.column, goal.row, goal.column
            )?;
        }
        Ok(())
    }
}
