//! The least time to ride to a target and arrive with the wheel's first colour down.

use std::collections::BTreeMap;
use std::fmt;

use crate::grid::{COMPASS, Cell, Grid};
use crate::route::{Route, Tile};
use crate::search::Distances;
use crate::{Error, Input, Reader};

/// The most courses in one input.
pub const MAX_CASES: usize = 50;
/// The most rows or columns.
pub const MAX_SIDE: usize = 25;
/// The wheel's colours.
pub const COLOURS: usize = 5;

/// One case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Course {
    /// The cells that are `#`.
    pub blocked: Grid<bool>,
    /// Not blocked.
    pub start: Cell,
    /// Not blocked, and not the start.
    pub target: Cell,
}

/// One input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Courses(pub Vec<Course>);

impl Course {
    /// The cell one step from another towards `COMPASS[heading]`, if it can be ridden on.
    pub fn ahead(&self, cell: Cell, heading: usize) -> Option<Cell> {
        self.blocked
            .shifted(cell, COMPASS[heading])
            .filter(|&to| !self.blocked[to])
    }

    /// The least time to stand on each cell with colour 0 down, by breadth-first search over the
    /// cell, the heading and the colour.
    pub fn arrivals(&self) -> Grid<Option<u32>> {
        let (grid, distances) = (&self.blocked, self.distances());
        Grid::from_fn(grid.rows(), grid.columns(), |cell| {
            distances.to_any((0..4).map(|heading| self.state(cell, heading, 0)))
        })
    }

    fn state(&self, cell: Cell, heading: usize, colour: usize) -> usize {
        (self.blocked.number(cell) * 4 + heading % 4) * COLOURS + colour % COLOURS
    }

    fn cell_of(&self, state: usize) -> Cell {
        self.blocked.cell(state / COLOURS / 4)
    }

    fn successors(&self, from: usize) -> impl Iterator<Item = usize> {
        let (cell, heading, colour) = (self.cell_of(from), from / COLOURS % 4, from % COLOURS);
        let forward = self
            .ahead(cell, heading)
            .map(|to| self.state(to, heading, colour + 1));
        forward.into_iter().chain([
            self.state(cell, heading + 1, colour),
            self.state(cell, heading + 3, colour),
        ])
    }

    fn distances(&self) -> Distances {
        Distances::search(
            self.blocked.area() * 4 * COLOURS,
            self.state(self.start, 0, 0),
            |from| self.successors(from),
        )
    }

    fn route(&self) -> Route {
        let tiles = Grid::from_fn(
            self.blocked.rows(),
            self.blocked.columns(),
            |cell| match self.blocked[cell] {
                true => Tile::Blocked,
                false if cell == self.start => Tile::Start,
                false if cell == self.target => Tile::Goal,
                false => Tile::Free,
            },
        );
        let is_goal =
            |state: usize| self.cell_of(state) == self.target && state.is_multiple_of(COLOURS);
        let states = self
            .distances()
            .route(is_goal, |from| self.successors(from));
        let stops = states
            .into_iter()
            .map(|state| vec![self.cell_of(state)])
            .collect();
        Route {
            tiles,
            stops,
            unit: "second",
        }
    }

    /// The answer.
    pub fn least_time(&self) -> Option<u32> {
        self.arrivals()[self.target]
    }

    /// The answer as a fixed point over walks. A step costs 1, 2 or 3 by its angle with the step
    /// before, and a walk counts if its length is a multiple of five.
    pub fn least_time_by_oracle(&self) -> Option<u32> {
        let mut times = BTreeMap::from([((self.start, (-1, 0), 0), 0)]);
        loop {
            let before = times.clone();
            for (&(cell, last, length), &time) in &before {
                for step in [(0, 1), (0, -1), (1, 0), (-1, 0)] {
                    if let Some(to) = self
                        .blocked
                        .shifted(cell, step)
                        .filter(|&to| !self.blocked[to])
                    {
                        let cosine = step.0 * last.0 + step.1 * last.1;
                        let best = times
                            .entry((to, step, (length + 1) % 5))
                            .or_insert(u32::MAX);
                        *best = (time + cosine.abs_diff(2) as u32).min(*best);
                    }
                }
            }
            if times == before {
                times.retain(|&(cell, _, length), _| cell == self.target && length == 0);
                return times.into_values().min();
            }
        }
    }

    fn read(reader: &mut Reader, rows: usize, columns: usize) -> Result<Self, Error> {
        let mut blocked = Grid::from_fn(rows, columns, |_| false);
        let (mut start, mut target) = (None, None);
        for row in 0..rows {
            for (column, character) in reader.characters(columns)?.into_iter().enumerate() {
                let cell = Cell { row, column };
                match character {
                    '#' => blocked[cell] = true,
                    'S' if start.is_none() => start = Some(cell),
                    'T' if target.is_none() => target = Some(cell),
                    'S' | 'T' => {
                        return Err(
                            reader.error(format!("a second `{character}`; a case has exactly one"))
                        );
                    }
                    // As in the original problem, anything else is free.
                    _ => {}
                }
            }
        }
        Ok(Self {
            blocked,
            start: start.ok_or_else(|| reader.error("the case ends with no start `S`"))?,
            target: target.ok_or_else(|| reader.error("the case ends with no target `T`"))?,
        })
    }
}

impl Courses {
    fn output_by(&self, least_time: fn(&Course) -> Option<u32>) -> String {
        let case = |(course, number)| match least_time(course) {
            Some(time) => format!("Case #{number}\nminimum time = {time} sec\n"),
            None => format!("Case #{number}\ndestination not reachable\n"),
        };
        self.0
            .iter()
            .zip(1..)
            .map(case)
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl Input for Courses {
    const PROBLEM: &'static str = "monocycle";

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let mut courses = Vec::new();
        loop {
            match reader.numbers([
                ("the number of rows", 0..=MAX_SIDE),
                ("the number of columns", 0..=MAX_SIDE),
            ])? {
                [0, 0] if courses.is_empty() => {
                    return Err(reader.error("there is no case before `0 0`"));
                }
                [0, 0] => return Ok(Self(courses)),
                [0, _] | [_, 0] => {
                    return Err(reader.error("a case has at least one row and one column"));
                }
                _ if courses.len() == MAX_CASES => {
                    return Err(reader.error(format!("more than {MAX_CASES} cases")));
                }
                [rows, columns] => courses.push(Course::read(reader, rows, columns)?),
            }
        }
    }

    fn output(&self) -> String {
        self.output_by(Course::least_time)
    }

    fn routes(&self) -> Vec<Route> {
        self.0.iter().map(Course::route).collect()
    }

    fn oracle_output(&self) -> String {
        self.output_by(Course::least_time_by_oracle)
    }
}

impl fmt::Display for Courses {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Course {
            blocked,
            start,
            target,
        } in &self.0
        {
            writeln!(out, "{} {}", blocked.rows(), blocked.columns())?;
            blocked.draw(out, "", |cell| match blocked[cell] {
                true => '#',
                false if cell == *start => 'S',
                false if cell == *target => 'T',
                false => '.',
            })?;
        }
        writeln!(out, "0 0")
    }
}
