//! A best route through one case, in a form that can be drawn whatever the problem.

use crate::grid::{Cell, Grid};

/// What a cell shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// One case with a best route through it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    /// The board.
    pub tiles: Grid<Tile>,
    /// The cells that are covered at the start and after each move. Empty if there is no route.
    pub stops: Vec<Vec<Cell>>,
    /// What one move is called: `jump` or `second`.
    pub unit: &'static str,
}
