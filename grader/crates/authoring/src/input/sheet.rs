//! A series as cells: its numbers, or the letters of its words, in rows where it is a grid.

use super::document::{Document, Series};
use super::grammar::Place;

/// A token, or one letter of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub place: Place,
    pub letter: Option<usize>,
}

impl From<Place> for Cell {
    fn from(place: Place) -> Self {
        Self {
            place,
            letter: None,
        }
    }
}

/// The cells of a series that may change, row by row.
pub(crate) struct Sheet {
    pub cells: Vec<Cell>,
    /// The length of each row, if they all have the same.
    pub width: Option<usize>,
}

/// Cells of a grid that often hold the same in every input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Region {
    First,
    Last,
    Border,
    Diagonal,
}

impl Sheet {
    pub fn new(document: &Document, series: &Series, letters: bool) -> Self {
        let mut cells = Vec::new();
        for &place in &series.places {
            if letters {
                let letters = 0..document.token(place).len();
                cells.extend(letters.map(|letter| Cell {
                    place,
                    letter: Some(letter),
                }));
            } else if !document.is_count(place) {
                cells.push(place.into());
            }
        }
        let mut rows = cells
            .chunk_by(|a, b| a.place.line == b.place.line)
            .map(<[Cell]>::len);
        let width = rows.next().filter(|&first| rows.all(|len| len == first));
        Self { cells, width }
    }

    /// Rows and columns, if there are several of both.
    pub fn grid(&self) -> Option<(usize, usize)> {
        let width = self.width?;
        Some((self.cells.len() / width, width)).filter(|&(rows, _)| rows > 1 && width > 1)
    }

    /// The cells above the diagonal of a square, each with its mirror image.
    pub fn mirrored(&self) -> impl Iterator<Item = (Cell, Cell)> {
        let side = self
            .grid()
            .filter(|(rows, width)| rows == width)
            .map_or(0, |(side, _)| side);
        (0..side).flat_map(move |row| {
            (row + 1..side)
                .map(move |at| (self.cells[row * side + at], self.cells[at * side + row]))
        })
    }

    pub fn region(&self, region: Region) -> impl Iterator<Item = Cell> {
        let (count, width) = (self.cells.len(), self.width.unwrap_or(self.cells.len()));
        let within = move |index: &usize| match region {
            Region::First => *index == 0,
            Region::Last => index + 1 == count,
            Region::Border => *index < width || index + width >= count || (index + 1) % width <= 1,
            Region::Diagonal => count == width * width && index / width == index % width,
        };
        (0..count).filter(within).map(|index| self.cells[index])
    }
}

impl<'a> Document<'a> {
    pub fn cell(&self, cell: Cell) -> &'a [u8] {
        let token = self.token(cell.place);
        cell.letter.map_or(token, |letter| &token[letter..=letter])
    }
}
