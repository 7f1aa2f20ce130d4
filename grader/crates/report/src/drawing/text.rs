//! Boards for the terminal.

use anstyle::{AnsiColor, Style};
use salto_model::{Drawing, Tile};

use super::{WIDEST_NUMBERED, caption};
use crate::terminal::{BAD, BOLD, DIM, GOOD, WARNING, paint};

/// A longer route is not also listed cell by cell.
const LONGEST_LISTED: usize = 40;
const WATER: Style = AnsiColor::Blue.on_default();

/// Each board, with the move that first reaches each cell of its route.
pub fn text(drawings: &[Drawing]) -> String {
    let mut text = String::new();
    for (index, drawing) in drawings.iter().enumerate() {
        text += &format!("{}\n", paint(BOLD, caption(drawings, index)));
        let is_numbered = drawing.width() <= WIDEST_NUMBERED;
        let has_whirlpools = drawing
            .tiles
            .iter()
            .flatten()
            .any(|&tile| tile == Tile::Whirlpool);
        let digits = drawing.route.len().saturating_sub(1).to_string().len();
        let width = if is_numbered {
            digits + 1 + usize::from(has_whirlpools)
        } else {
            1
        };
        for (tiles, arrivals) in drawing.tiles.iter().zip(drawing.arrivals()) {
            for (tile, arrival) in tiles.iter().zip(arrivals) {
                let (style, symbol) = match (tile, arrival) {
                    (Tile::Start, _) => (GOOD.bold(), "S".to_owned()),
                    (Tile::Goal, _) => (BAD.bold(), "X".to_owned()),
                    (Tile::Whirlpool, Some(time)) if is_numbered => {
                        (WATER.bold(), format!("~{time}"))
                    }
                    (_, Some(time)) if is_numbered => (WARNING, time.to_string()),
                    (_, Some(_)) => (WARNING, "o".to_owned()),
                    (Tile::Whirlpool, None) => (WATER, "~".to_owned()),
                    (Tile::Blocked, None) => (Style::new(), "#".to_owned()),
                    (Tile::Free, None) => (DIM, ".".to_owned()),
                };
                text += &paint(style, format!("{symbol:>width$}"));
            }
            text.push('\n');
        }
        if (2..=LONGEST_LISTED).contains(&drawing.route.len()) {
            let stop = |cells: &Vec<[usize; 2]>| {
                cells
                    .iter()
                    .map(|[row, column]| format!("({row},{column})"))
                    .collect::<String>()
            };
            text += &format!(
                "route: {}\n",
                drawing
                    .route
                    .iter()
                    .map(stop)
                    .collect::<Vec<_>>()
                    .join(" → ")
            );
        }
        text.push('\n');
    }
    let key = "S start, X goal, # blocked, ~ whirlpool; \
        a number is the move that first reaches a cell, and o a cell of the route.\n\
        Cells are (row,column) from 0. A repeated cell is a wait or a turn.";
    text + &paint(DIM, key) + "\n"
}
