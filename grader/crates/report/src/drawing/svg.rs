//! Boards as one SVG picture.

use std::fmt::Write;

use salto_model::{Drawing, Tile};

use super::{WIDEST_NUMBERED, caption};

/// One picture of all the boards, one below the other.
pub fn svg(drawings: &[Drawing]) -> String {
    const MARGIN: usize = 12;
    const CAPTION: usize = 26;
    let (mut body, mut top, mut width) = (String::new(), MARGIN, 260);
    for (index, drawing) in drawings.iter().enumerate() {
        let side = (1000 / drawing.width().max(drawing.tiles.len()).max(1)).clamp(4, 36);
        let caption = caption(drawings, index);
        // Writing to a string cannot fail.
        let _ = write!(
            body,
            "<text x=\"{MARGIN}\" y=\"{}\" font-size=\"15\">{caption}</text>\n<g transform=\"translate({MARGIN} {}) scale({side})\">\n{}</g>\n",
            top + 16,
            top + CAPTION,
            svg_board(drawing)
        );
        top += CAPTION + side * drawing.tiles.len() + MARGIN;
        width = width.max(side * drawing.width() + 2 * MARGIN);
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{top}\" viewBox=\"0 0 {width} {top}\" font-family=\"sans-serif\">\n<rect width=\"{width}\" height=\"{top}\" fill=\"white\"/>\n{body}</svg>\n"
    )
}

/// The elements of one board, on which a cell is a unit square.
fn svg_board(drawing: &Drawing) -> String {
    let (rows, columns) = (drawing.tiles.len(), drawing.width());
    let cells = || (0..rows).flat_map(move |row| (0..columns).map(move |column| [row, column]));
    let path = |style: &str, data: String| match data.is_empty() {
        true => data,
        false => format!("<path {style} d=\"{data}\"/>\n"),
    };
    let mut svg = path("fill=\"#f6f4ee\"", format!("M0 0h{columns}v{rows}H0z"));
    for (tile, colour) in [
        (Tile::Blocked, "#474b52"),
        (Tile::Whirlpool, "#8cc4ee"),
        (Tile::Start, "#4db56a"),
        (Tile::Goal, "#e8594f"),
    ] {
        let own = cells().filter(|&[row, column]| drawing.tiles[row][column] == tile);
        svg += &path(
            &format!("fill=\"{colour}\""),
            own.map(|[row, column]| format!("M{column} {row}h1v1h-1z"))
                .collect(),
        );
    }
    let lines = (0..=rows)
        .map(|row| format!("M0 {row}h{columns}"))
        .chain((0..=columns).map(|column| format!("M{column} 0v{rows}")));
    svg += &path("stroke=\"#b9b6ad\" stroke-width=\".03\"", lines.collect());

    let centre = |cells: &[[usize; 2]]| {
        let [y, x] = [0, 1].map(|axis| {
            cells
                .iter()
                .map(|cell| cell[axis] as f64 + 0.5)
                .sum::<f64>()
                / cells.len() as f64
        });
        format!("{x} {y}")
    };
    let stroke = "fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\"";
    let bodies = drawing.route.iter().filter(|cells| cells.len() == 2);
    let bodies = bodies.map(|cells| format!("M{}L{}", centre(&cells[..1]), centre(&cells[1..])));
    svg += &path(
        &format!("{stroke} stroke=\"#f6cf8d\" stroke-width=\".55\""),
        bodies.collect(),
    );
    let points = drawing
        .route
        .iter()
        .enumerate()
        .map(|(time, cells)| format!("{}{}", if time == 0 { 'M' } else { 'L' }, centre(cells)));
    let is_numbered = columns.max(rows) <= WIDEST_NUMBERED;
    svg += &path(
        &format!(
            "{stroke} stroke=\"#e08a00\" stroke-width=\"{}\"",
            if is_numbered { ".1" } else { ".3" }
        ),
        points.collect(),
    );

    let arrivals = drawing.arrivals();
    for [row, column] in cells().filter(|_| is_numbered) {
        if let Some(time) = arrivals[row][column] {
            // Text is set at a usual size and scaled down, since renderers round tiny fonts.
            svg += &format!(
                "<g transform=\"translate({}) scale(.03)\"><circle r=\"11\" fill=\"white\" stroke=\"#e08a00\"/><text y=\"4\" font-size=\"11\" text-anchor=\"middle\">{time}</text></g>\n",
                centre(&[[row, column]])
            );
        }
    }
    svg
}
