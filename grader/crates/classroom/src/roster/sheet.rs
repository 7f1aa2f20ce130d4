//! A CSV file whose cells can be replaced while every other byte stays.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use salto_files::{Decoded, Encoding};

use super::RosterError;
use super::headers::heading;
use crate::limits;

#[derive(Debug)]
pub(super) struct Sheet {
    decoded: Decoded,
    /// The number of cells in the widest row.
    pub width: usize,
    pub separator: char,
    /// Those that have a cell with something in it.
    pub rows: Vec<Row>,
}

#[derive(Debug)]
pub(super) struct Row {
    /// Its first line in the file, from 1.
    pub line: usize,
    cells: Vec<Cell>,
}

#[derive(Debug)]
struct Cell {
    value: String,
    /// With its quotes, without its separator.
    span: Range<usize>,
}

impl Row {
    /// The cell's value without surrounding space; empty past the row's end.
    pub fn get(&self, column: usize) -> &str {
        let value = self.cells.get(column).map_or("", |cell| &cell.value);
        value.trim_matches(|letter: char| {
            letter.is_whitespace() || ['\u{feff}', '\u{200b}'].contains(&letter)
        })
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).map(|column| self.get(column))
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }
}

impl Sheet {
    pub fn read(bytes: &[u8], stated: Option<&'static Encoding>) -> Result<Self, RosterError> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(RosterError::Workbook);
        }
        let decoded = salto_files::decode(bytes, stated);
        let text = &decoded.text;
        // Every other cell must go back as it came.
        if text.contains('\0') || decoded.encode(text) != bytes {
            return Err(RosterError::NotText);
        }
        let separator = separator(text);
        let mut rows = parse(text, separator);
        for Row { line, cells } in &rows {
            if cells.len() > limits::ROSTER_COLUMNS {
                return Err(RosterError::TooManyColumns { line: *line });
            } else if cells
                .iter()
                .any(|cell| is_open_quote(&text[cell.span.clone()]))
            {
                return Err(RosterError::OpenQuote { line: *line });
            }
        }
        rows.retain(|row| {
            row.values().any(|value| !value.is_empty())
                && !(row.line == 1 && row.get(0).starts_with("sep="))
        });
        let width = rows.iter().map(Row::width).max().unwrap_or(0);
        Ok(Self {
            decoded,
            width,
            separator,
            rows,
        })
    }

    /// The file with these cells, given by row and column, replaced or added.
    pub fn with(&self, cells: &BTreeMap<(usize, usize), String>) -> Vec<u8> {
        let (mut text, mut copied) = (String::new(), 0);
        let mut reached = (usize::MAX, 0);
        for (&(index, column), value) in cells {
            let row = &self.rows[index].cells;
            let end = row.last().map_or(copied, |cell| cell.span.end);
            let span = row.get(column).map_or(end..end, |cell| cell.span.clone());
            text += &self.decoded.text[copied..span.start];
            let last = if reached.0 == index {
                reached.1.max(row.len() - 1)
            } else {
                row.len() - 1
            };
            text.extend(std::iter::repeat_n(
                self.separator,
                column.saturating_sub(last),
            ));
            if value.contains([self.separator, '"', '\n'])
                || self.decoded.text[span.clone()].starts_with('"')
            {
                text += &format!("\"{}\"", value.replace('"', "\"\""));
            } else {
                text += value;
            }
            (copied, reached) = (span.end, (index, column));
        }
        text += &self.decoded.text[copied..];
        self.decoded.encode(&text)
    }
}

/// A quote that swallows the following lines would hide their students.
fn is_open_quote(raw: &str) -> bool {
    raw.starts_with('"')
        && raw.contains(['\n', '\r'])
        && (!raw.trim_end().ends_with('"') || raw.matches('"').count() % 2 == 1)
}

/// The separator that Excel's `sep=` line declares. Without one, that which gives the start of the
/// text a known header and the most regular rows.
fn separator(text: &str) -> char {
    let first_line = text.lines().next().unwrap_or_default().trim_matches('"');
    let declared = first_line
        .strip_prefix("sep=")
        .and_then(|rest| rest.chars().next());
    let fit = |separator: &char| {
        let rows = parse(&text[..text.floor_char_boundary(1 << 17)], *separator);
        let is_header =
            |row: &Row| row.width() > 1 && row.values().any(|cell| heading(cell).is_some());
        (rows.iter().take(30).any(is_header), regularity(&rows))
    };
    let likeliest = || ['|', '\t', ';', ','].into_iter().max_by_key(fit);
    declared
        .filter(char::is_ascii)
        .or_else(likeliest)
        .unwrap_or(',')
}

/// The separators in the rows of the commonest width.
fn regularity(rows: &[Row]) -> usize {
    let mut separators: HashMap<usize, usize> = HashMap::new();
    rows.iter()
        .for_each(|row| *separators.entry(row.width()).or_default() += row.width() - 1);
    separators.into_values().max().unwrap_or(0)
}

fn parse(text: &str, separator: char) -> Vec<Row> {
    let mut reader = ReaderBuilder::new().delimiter(separator as u8).build();
    let (mut rows, mut cells) = (Vec::new(), Vec::<Cell>::new());
    let mut value = vec![0; text.len() + 1];
    let (mut start, mut read, mut written) = (0, 0, 0);
    let (mut line, mut counted) = (1, 0);
    loop {
        let (result, taken, given) =
            reader.read_field(&text.as_bytes()[read..], &mut value[written..]);
        (read, written) = (read + taken, written + given);
        let record_end = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::InputEmpty => continue,
            ReadFieldResult::OutputFull | ReadFieldResult::End => return rows,
        };
        // The byte that ended the cell is not its own, nor are blank lines before a row.
        let end = read - usize::from(taken > 0);
        if cells.is_empty() {
            start = end - text[start..end].trim_start_matches(['\r', '\n']).len();
            let passed = &text[counted..start];
            line += passed
                .matches('\n')
                .count()
                .max(passed.matches('\r').count());
            counted = start;
        }
        cells.push(Cell {
            value: String::from_utf8_lossy(&value[..written]).into_owned(),
            span: start..end,
        });
        (start, written) = (read, 0);
        if record_end {
            rows.push(Row {
                line,
                cells: std::mem::take(&mut cells),
            });
        }
    }
}
