//! Finding a roster's header, its column of ids, and its students.

use std::collections::HashSet;

use super::RosterError;
use super::headers::{Heading, assignment_in, heading};
use super::ids::DownloadIds;
use super::sheet::{Row, Sheet};
use crate::names::squeezed;

/// A sheet, with its header and its students found.
#[derive(Debug)]
pub(super) struct Table {
    pub sheet: Sheet,
    /// The header's row; a bare list has none.
    pub header: Option<usize>,
    headings: Vec<Option<Heading>>,
    pub id_column: usize,
    /// The students' rows.
    pub students: Vec<usize>,
    /// Whether the platform exported it, as far as its column of ids shows.
    pub is_platforms: bool,
    /// Whether it is a platform's export for one assignment.
    pub is_worksheet: bool,
}

/// The column that `name` refers to, by its header or its number from 1.
pub(super) fn column_named(
    header: Option<&Row>,
    name: &str,
    width: usize,
    flag: &'static str,
) -> Result<usize, RosterError> {
    let headers: Vec<String> = header
        .iter()
        .flat_map(|row| row.values())
        .map(str::to_owned)
        .collect();
    let tests: [&dyn Fn(&str) -> bool; 3] = [
        &|header| header == name,
        &|header| squeezed(header) == squeezed(name),
        &|header| assignment_in(header).is_some_and(|title| squeezed(title) == squeezed(name)),
    ];
    for test in tests {
        match (0..headers.len())
            .filter(|&column| test(&headers[column]))
            .collect::<Vec<_>>()[..]
        {
            [] => {}
            [column] => return Ok(column),
            _ => {
                return Err(RosterError::RepeatedHeader {
                    flag,
                    name: name.to_owned(),
                });
            }
        }
    }
    let number = name
        .parse::<usize>()
        .ok()
        .filter(|number| (1..=width).contains(number));
    number
        .map(|number| number - 1)
        .ok_or(RosterError::NoSuchColumn {
            flag,
            name: name.to_owned(),
            headers,
        })
}

impl Table {
    pub fn new(
        sheet: Sheet,
        ids: &DownloadIds,
        id_flag: Option<&str>,
    ) -> Result<Self, RosterError> {
        let header = find_header(&sheet, |cell| ids.find(cell).is_some());
        let first = header.map_or(0, |header| header + 1);
        if first >= sheet.rows.len() {
            return Err(RosterError::Empty);
        }
        let headings = (0..sheet.width)
            .map(|column| heading(sheet.rows[header?].get(column)))
            .collect();
        let students = (first..sheet.rows.len()).collect();
        let mut table = Self {
            sheet,
            header,
            headings,
            id_column: 0,
            students,
            is_platforms: false,
            is_worksheet: false,
        };
        let usual = (0..table.sheet.width).find(|&column| {
            (ids.gradebook.is_id_column)(
                column,
                table.header_of(column),
                &table.cells(column).collect::<Vec<_>>(),
            )
        });
        table.id_column = match id_flag {
            Some(name) => column_named(
                header.map(|header| &table.sheet.rows[header]),
                name,
                table.sheet.width,
                "--roster-id",
            )?,
            None => usual.map_or_else(|| table.find_id_column(ids), Ok)?,
        };
        table.is_platforms = usual.is_some();

        let cells: Vec<&str> = table
            .cells(table.id_column)
            .filter(|cell| !cell.is_empty())
            .collect();
        let most = |test: &dyn Fn(&str) -> bool| {
            cells.iter().filter(|cell| test(cell)).count() * 2 > cells.len()
        };
        let is_worksheet =
            ids.gradebook.is_worksheet && most(&|cell| (ids.gradebook.id_in)(cell).is_some());
        let has_comments = !most(&|cell| cell.starts_with('#'));
        let needs_digit =
            ids.gradebook.numeric_ids && most(&|cell| cell.contains(char::is_numeric));
        let is_student = |row: &usize| {
            const SUMMARIES: [&str; 6] = [
                "total",
                "totals",
                "average",
                "mean",
                "sum",
                "pointspossible",
            ];
            let cell = table.sheet.rows[*row].get(table.id_column);
            let is_other = cell.is_empty()
                || cell.starts_with('`')
                || (has_comments && cell.starts_with('#'))
                || (!cell.contains(char::is_numeric)
                    && SUMMARIES.contains(&squeezed(cell).as_str()))
                || cell == table.header_of(table.id_column)
                || (needs_digit && !cell.contains(char::is_numeric));
            !is_other || ids.find(cell).is_some()
        };
        let students = table.students.iter().copied().filter(is_student).collect();
        Ok(Self {
            students,
            is_worksheet,
            ..table
        })
    }

    pub fn header_of(&self, column: usize) -> &str {
        self.header
            .map_or("", |header| self.sheet.rows[header].get(column))
    }

    pub fn heading_of(&self, column: usize) -> Option<Heading> {
        *self.headings.get(column)?
    }

    pub fn columns(&self, wanted: Heading) -> impl Iterator<Item = usize> {
        (0..self.sheet.width).filter(move |&column| self.headings[column] == Some(wanted))
    }

    /// The students' cells in a column.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.students
            .iter()
            .map(move |row| self.sheet.rows[*row].get(column))
    }

    /// The column with most of the download's ids. If none has any, the students may yet be known by
    /// name, so it is the first that identifies them at all.
    fn find_id_column(&self, ids: &DownloadIds) -> Result<usize, RosterError> {
        use Heading::{Email, FirstName, Id, LastName, Name, Username};
        let candidate = |column: usize| {
            let heading = self.heading_of(column);
            let is_about_ids = heading.is_some_and(Heading::holds_ids);
            if !is_about_ids && !matches!(heading, None | Some(Name | FirstName | LastName)) {
                return None;
            }
            let found = self
                .cells(column)
                .enumerate()
                .filter_map(|(row, cell)| Some((row, cell, ids.find(cell)?)));
            let found: Vec<(usize, &str, usize)> = found.collect();
            // Row numbers can equal small ids by chance.
            let is_count = self.header.is_some()
                && found
                    .iter()
                    .all(|(row, cell, _)| cell.parse() == Ok(row + 1));
            let uploads = found
                .iter()
                .map(|found| found.2)
                .collect::<HashSet<_>>()
                .len();
            let exact = found
                .iter()
                .filter(|(_, cell, upload)| *cell == ids.trimmed[*upload])
                .count();
            let pairs: Vec<(usize, usize)> = found
                .iter()
                .map(|(row, _, upload)| (*row, *upload))
                .collect();
            (uploads > 0 && (is_about_ids || !is_count)).then_some((
                (uploads, is_about_ids),
                exact,
                column,
                pairs,
            ))
        };
        let candidates: Vec<_> = (0..self.sheet.width).filter_map(candidate).collect();
        let Some((rank, _, best, pairs)) = candidates
            .iter()
            .rev()
            .max_by_key(|(rank, exact, ..)| (rank, exact))
        else {
            let column = [Id, Username, Email, Name, LastName]
                .into_iter()
                .find_map(|wanted| self.columns(wanted).next());
            return column.ok_or_else(|| super::no_ids(ids));
        };
        match candidates
            .iter()
            .find(|other| other.0 == *rank && other.3 != *pairs)
        {
            Some(other) => Err(RosterError::TwoIdColumns(
                self.header_of(*best).to_owned(),
                self.header_of(other.2).to_owned(),
            )),
            None => Ok(*best),
        }
    }
}

/// Of the rows before the first student, the one with most known headings, and then most cells.
pub(super) fn find_header(sheet: &Sheet, is_id: impl Fn(&str) -> bool) -> Option<usize> {
    let headings = |row: &Row| row.values().filter(|cell| heading(cell).is_some()).count();
    let filled = |row: &Row| row.values().filter(|cell| !cell.is_empty()).count();
    let top = &sheet.rows[..sheet.rows.len().min(30)];
    let fullest = |rows: &[Row]| {
        (0..rows.len())
            .rev()
            .max_by_key(|&at| (headings(&rows[at]), filled(&rows[at])))
    };
    // A title such as `Lab 1` may look like a student, so known headings are believed first.
    fullest(top)
        .filter(|&at| headings(&top[at]) > 1)
        .or_else(|| {
            let is_student =
                |row: &Row| (filled(row) > 1 || sheet.width < 3) && row.values().any(&is_id);
            fullest(&top[..top.iter().position(is_student).unwrap_or(top.len())])
        })
}
