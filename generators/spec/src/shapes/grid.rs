//! Boards of open cells and walls.

use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Terrain {
    Open,
    Full,
    /// So many cells in a hundred are walls.
    Scattered(usize),
    Maze,
    /// A maze with some walls taken out, so that routes compete.
    Loops,
    Serpentine,
    Spiral,
    /// Straight walls across the board, most with a gap.
    Walls,
    Checkered,
}

/// Where the rare characters go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    Anywhere,
    Corners,
    FarApart,
    Close,
    /// As many as are allowed, up to a large share of the cells.
    Everywhere,
}

/// A board, row by row.
pub(crate) struct Board {
    pub rows: usize,
    pub columns: usize,
    pub walls: Vec<bool>,
}

impl Board {
    fn from_fn(rows: usize, columns: usize, mut is_wall: impl FnMut(usize, usize) -> bool) -> Self {
        let walls = (0..rows * columns)
            .map(|at| is_wall(at / columns, at % columns))
            .collect();
        Self {
            rows,
            columns,
            walls,
        }
    }

    fn neighbours(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let (row, column, columns) = (at / self.columns, at % self.columns, self.columns);
        [
            (row > 0).then(|| at - columns),
            (column > 0).then(|| at - 1),
            (column + 1 < columns).then_some(at + 1),
            (row + 1 < self.rows).then_some(at + columns),
        ]
        .into_iter()
        .flatten()
    }

    /// The open cell that takes the most steps to reach from `start`.
    pub fn farthest_from(&self, start: usize) -> usize {
        let (mut seen, mut queue, mut next) = (self.walls.clone(), vec![start], 0);
        seen[start] = true;
        while let Some(&at) = queue.get(next) {
            queue.extend(
                self.neighbours(at)
                    .filter(|&cell| !std::mem::replace(&mut seen[cell], true)),
            );
            next += 1;
        }
        queue[next - 1]
    }
}

/// Corridors and walls come in several widths, since what moves on a board may be wide or may jump.
#[derive(Clone, Copy)]
struct Widths {
    corridor: usize,
    wall: usize,
}

impl Widths {
    /// Numbers the corridors 0, 2, 4 and so on, and the walls between them 1, 3, 5.
    fn band(self, at: usize) -> usize {
        let period = self.corridor + self.wall;
        at / period * 2 + usize::from(at % period >= self.corridor)
    }

    /// The odd number of bands that fit, at least 1. Cells beyond them belong to the last.
    fn bands(self, cells: usize) -> usize {
        ((cells + self.wall) / (self.corridor + self.wall)).max(1) * 2 - 1
    }
}

impl Terrain {
    pub fn build(
        self,
        rows: usize,
        columns: usize,
        choices: &mut Random,
        random: &mut Random,
    ) -> Board {
        let (corridor, wall) = choices.pick(&[
            (1, 1),
            (1, 1),
            (1, 1),
            (2, 1),
            (2, 1),
            (2, 2),
            (3, 2),
            (3, 1),
        ]);
        let widths = Widths { corridor, wall };
        if choices.percent(50) {
            return self.upright(rows, columns, widths, random);
        }
        let turned = self.upright(columns, rows, widths, random);
        Board::from_fn(rows, columns, |row, column| {
            turned.walls[column * rows + row]
        })
    }

    fn upright(self, rows: usize, columns: usize, widths: Widths, random: &mut Random) -> Board {
        let (height, width) = (widths.bands(rows), widths.bands(columns));
        let plan = match self {
            Self::Open | Self::Full => {
                return Board::from_fn(rows, columns, |_, _| self == Self::Full);
            }
            Self::Scattered(percent) => {
                return Board::from_fn(rows, columns, |_, _| random.percent(percent));
            }
            Self::Checkered => {
                let dotted = random.percent(50);
                return Board::from_fn(rows, columns, |row, column| {
                    if dotted {
                        row % 2 + column % 2 == 2
                    } else {
                        (row + column) % 2 == 1
                    }
                });
            }
            Self::Maze | Self::Loops => {
                let mut maze = maze(height, width, random);
                maze.walls
                    .iter_mut()
                    .for_each(|wall| *wall &= self == Self::Maze || random.percent(85));
                maze
            }
            Self::Serpentine => Board::from_fn(height, width, |row, column| {
                row % 2 == 1 && column != [width - 1, 0][row / 2 % 2]
            }),
            Self::Spiral => Board::from_fn(height, width, |row, column| {
                let ring = row
                    .min(column)
                    .min(height - 1 - row)
                    .min(width - 1 - column);
                // One cell of each ring is flipped, which joins it to the ring inside.
                (ring % 2 == 1)
                    != (row == ring + 1 && column == ring && 2 * ring + 2 < height.min(width))
            }),
            Self::Walls => {
                let gaps: Vec<_> = (0..height)
                    .map(|_| random.below(width + width / 16 + 1))
                    .collect();
                let kept: Vec<_> = (0..height).map(|_| random.below(height / 6) == 0).collect();
                Board::from_fn(height, width, |row, column| {
                    row % 2 == 1 && kept[row] && column != gaps[row]
                })
            }
        };
        Board::from_fn(rows, columns, |row, column| {
            plan.walls
                [widths.band(row).min(height - 1) * width + widths.band(column).min(width - 1)]
        })
    }
}

/// A maze with one route between any two cells, dug depth first. Both sides are odd.
fn maze(rows: usize, columns: usize, random: &mut Random) -> Board {
    let mut board = Board::from_fn(rows, columns, |row, column| row + column > 0);
    let mut stack = vec![0];
    while let Some(&at) = stack.last() {
        let doors: Vec<_> = board
            .neighbours(at)
            .filter(|&door| board.walls[2 * door - at])
            .collect();
        if doors.is_empty() {
            stack.pop();
        } else {
            let door = random.pick(&doors);
            (board.walls[door], board.walls[2 * door - at]) = (false, false);
            stack.push(2 * door - at);
        }
    }
    board
}
