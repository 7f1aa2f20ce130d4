//! A board with a route on it, as `salto show` draws a case of a bundled problem.

/// What a cell of a [`Drawing`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tile {
    /// Nothing is there.
    Free,
    /// It cannot be entered.
    Blocked,
    /// It can be entered only at some times.
    Whirlpool,
    /// The route starts there.
    Start,
    /// The route may end there.
    Goal,
}

/// A board with a best route across it.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Drawing {
    /// The rows, from the top.
    pub tiles: Vec<Vec<Tile>>,
    /// The cells that are covered at the start and after each move, as row and column from 0.
    /// Empty if there is no route.
    pub route: Vec<Vec<[usize; 2]>>,
    /// What one move is called: `jump` or `second`.
    pub unit: &'static str,
}

impl Drawing {
    /// The number of columns.
    pub fn width(&self) -> usize {
        self.tiles.first().map_or(0, Vec::len)
    }

    /// For each cell, the move with which the route first covers it.
    pub fn arrivals(&self) -> Vec<Vec<Option<usize>>> {
        let mut arrivals = vec![vec![None; self.width()]; self.tiles.len()];
        for (time, cells) in self.route.iter().enumerate() {
            for &[row, column] in cells {
                arrivals[row][column].get_or_insert(time);
            }
        }
        arrivals
    }
}
