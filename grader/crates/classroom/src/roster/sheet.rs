//! A CSV file whose cells can be replaced while every other byte stays.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::limits;

#[derive(Clone, Debug)]
pub(super) struct Sheet {
    text: String,
    encoding: &'static Encoding,
    byte_order_mark: Vec<u8>,
    pub separator: char,
    /// Those that have a cell with something in it.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// Its first line in the file, from 1.
    pub line: usize,
    cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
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
    /// `is_header` says which cells are evidence that a separator is the right one.
    pub fn read(
        bytes: &[u8],
        stated: Option<&'static Encoding>,
        is_header: fn(&str) -> bool,
    ) -> Result<Self, String> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err("it is a workbook, not CSV; save it as CSV, or use the platform's export as it came".into());
        }
        let (encoding, mark) = salto_languages::charset::detect(bytes, stated);
        let (byte_order_mark, body) = bytes.split_at(mark);
        let decoded = encoding.decode_without_bom_handling_and_without_replacement(body);
        let (text, encoding) = match decoded.filter(|text| *encode(text, encoding) == *body) {
            Some(text) => (text.into_owned(), encoding),
            None if [UTF_16LE, UTF_16BE].contains(&encoding) => {
                return Err("its UTF-16 is damaged or cut short; export it again".into());
            }
            // This one has a letter for every byte, so the cells go back as they came.
            None => (
                WINDOWS_1252
                    .decode_without_bom_handling(body)
                    .0
                    .into_owned(),
                WINDOWS_1252,
            ),
        };
        if text.contains('\0') {
            return Err("it is not text; save it as CSV".into());
        }
        let first_line = text.lines().next().unwrap_or_default().trim_matches('"');
        let separators = match first_line
            .strip_prefix("sep=")
            .and_then(|rest| rest.chars().next())
        {
            Some(declared) if declared.is_ascii() => vec![declared],
            _ => vec!['|', '\t', ';', ','],
        };
        let readings = separators
            .into_iter()
            .map(|separator| (separator, parse(&text, separator)));
        let best = readings.max_by_key(|(_, rows)| {
            let has_header = rows
                .iter()
                .take(30)
                .any(|row| row.width() > 1 && row.values().any(is_header));
            (has_header, regularity(rows))
        });
        let (separator, mut rows) = best.unwrap_or((',', Vec::new()));
        if let Some(row) = rows.iter().find(|row| row.width() > limits::ROSTER_COLUMNS) {
            return Err(format!(
                "line {} has more than {} cells",
                row.line,
                limits::ROSTER_COLUMNS
            ));
        }
        if let Some(line) = rows
            .iter()
            .find(|row| {
                row.cells
                    .iter()
                    .any(|cell| is_open_quote(&text[cell.span.clone()]))
            })
            .map(|row| row.line)
        {
            return Err(format!(
                "line {line}: a quoted cell is not closed where it should be; export the file again"
            ));
        }
        rows.retain(|row| {
            row.values().any(|value| !value.is_empty())
                && !(row.line == 1 && row.get(0).starts_with("sep="))
        });
        Ok(Self {
            text,
            encoding,
            byte_order_mark: byte_order_mark.to_vec(),
            separator,
            rows,
        })
    }

    pub fn width(&self) -> usize {
        self.rows.iter().map(Row::width).max().unwrap_or(0)
    }

    /// The file with these cells, given by row and column, replaced or added.
    pub fn with(&self, cells: &BTreeMap<(usize, usize), String>) -> Vec<u8> {
        let (mut text, mut copied) = (String::new(), 0);
        let mut reached = (usize::MAX, 0);
        for (&(index, column), value) in cells {
            let row = &self.rows[index].cells;
            let end = row.last().map_or(copied, |cell| cell.span.end);
            let span = row.get(column).map_or(end..end, |cell| cell.span.clone());
            text += &self.text[copied..span.start];
            let last = if reached.0 == index {
                reached.1.max(row.len() - 1)
            } else {
                row.len() - 1
            };
            text.extend(std::iter::repeat_n(
                self.separator,
                column.saturating_sub(last),
            ));
            if value.contains([self.separator, '"']) || self.text[span.clone()].starts_with('"') {
                text += &format!("\"{}\"", value.replace('"', "\"\""));
            } else {
                text += value;
            }
            (copied, reached) = (span.end, (index, column));
        }
        text += &self.text[copied..];
        [&self.byte_order_mark[..], &encode(&text, self.encoding)].concat()
    }
}

/// A quote that swallows the following lines would hide their students.
fn is_open_quote(raw: &str) -> bool {
    raw.starts_with('"')
        && raw.contains(['\n', '\r'])
        && (!raw.trim_end().ends_with('"') || raw.matches('"').count() % 2 == 1)
}

fn encode<'a>(text: &'a str, encoding: &'static Encoding) -> Cow<'a, [u8]> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else if encoding == UTF_8 {
        text.as_bytes().into()
    } else {
        encoding.encode(text).0
    }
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
