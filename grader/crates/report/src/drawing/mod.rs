//! Boards with their routes, for the terminal and as SVG.

mod svg;
mod text;

use salto_model::{Drawing, count};

pub use svg::svg;
pub use text::text;

/// A wider board gets one character per cell in the terminal, and no numbers in SVG.
const WIDEST_NUMBERED: usize = 30;

/// `3 × 4: 2 jumps`, after the case's number if there are several.
fn caption(drawings: &[Drawing], index: usize) -> String {
    let drawing = &drawings[index];
    let number = if drawings.len() > 1 {
        format!("case {}, ", index + 1)
    } else {
        String::new()
    };
    let length = drawing
        .route
        .len()
        .checked_sub(1)
        .map_or("no route".to_owned(), |moves| count(moves, drawing.unit));
    format!(
        "{number}{} × {}: {length}",
        drawing.tiles.len(),
        drawing.width()
    )
}
