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
        table.is_worksheet = ids.gradebook.is_worksheet
            && table.most_ids(|cell| (ids.gradebook.id_in)(cell).is_some());
        table.students = table.student_rows(ids);
        Ok(table)
    }

    /// Whether more than half of the filled cells in the column of ids pass `test`.
    fn most_ids(&self, test: impl Fn(&str) -> bool) -> bool {
        let filled = || self.cells(self.id_column).filter(|cell| !cell.is_empty());
        filled().filter(|cell| test(cell)).count() * 2 > filled().count()
    }

    /// The rows below the header that are no comment, summary or repeated header.
    fn student_rows(&self, ids: &DownloadIds) -> Vec<usize> {
        const SUMMARIES: &str = "total totals average mean sum pointspossible";
        let is_summary = |cell: &str| {
            let cell = squeezed(cell);
            SUMMARIES.split(' ').any(|word| word == cell)
        };
        let has_digit = |cell: &str| cell.contains(char::is_numeric);
        let has_comments = !self.most_ids(|cell| cell.starts_with('#'));
        let needs_digit = ids.gradebook.numeric_ids && self.most_ids(has_digit);
        let is_student = |row: &usize| {
            let cell = self.sheet.rows[*row].get(self.id_column);
            let is_other = cell.is_empty()
                || cell.starts_with('`')
                || (has_comments && cell.starts_with('#'))
                || cell == self.header_of(self.id_column)
                || (!has_digit(cell) && (needs_digit || is_summary(cell)));
            !is_other || ids.find(cell).is_some()
        };
        self.students.iter().copied().filter(is_student).collect()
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
        use Heading::{Email, Id, LastName, Name, Username};
        let all = (0..self.sheet.width).filter_map(|column| self.id_candidate(column, ids));
        let all: Vec<IdColumn> = all.collect();
        let Some(best) = all.iter().rev().max_by_key(|own| (own.rank(), own.exact)) else {
            let mut headings = [Id, Username, Email, Name, LastName].into_iter();
            let column = headings.find_map(|wanted| self.columns(wanted).next());
            return column.ok_or_else(|| super::no_ids(ids));
        };
        let disagrees =
            |other: &&IdColumn| other.rank() == best.rank() && other.found != best.found;
        match all.iter().find(disagrees) {
            Some(other) => Err(RosterError::TwoIdColumns(
                self.header_of(best.column).to_owned(),
                self.header_of(other.column).to_owned(),
            )),
            None => Ok(best.column),
        }
    }

    fn id_candidate(&self, column: usize, ids: &DownloadIds) -> Option<IdColumn> {
        use Heading::{FirstName, LastName, Name};
        let heading = self.heading_of(column);
        let has_id_header = heading.is_some_and(Heading::holds_ids);
        if !has_id_header && !matches!(heading, None | Some(Name | FirstName | LastName)) {
            return None;
        }
        let (mut found, mut exact) = (Vec::new(), 0);
        // Row numbers can equal small ids by chance.
        let mut is_row_number = self.header.is_some();
        for (row, cell) in self.cells(column).enumerate() {
            if let Some(upload) = ids.find(cell) {
                found.push((row, upload));
                exact += usize::from(cell == ids.trimmed[upload]);
                is_row_number &= cell.parse() == Ok(row + 1);
            }
        }
        let uploads: HashSet<usize> = found.iter().map(|(_, upload)| *upload).collect();
        (!found.is_empty() && (has_id_header || !is_row_number)).then_some(IdColumn {
            column,
            has_id_header,
            uploads: uploads.len(),
            exact,
            found,
        })
    }
}

/// A column that has some of the download's ids.
struct IdColumn {
    column: usize,
    has_id_header: bool,
    /// How many uploads it has the id of.
    uploads: usize,
    /// How many of its cells spell an id just as the download does.
    exact: usize,
    /// Each student who has such an id, with the upload.
    found: Vec<(usize, usize)>,
}

impl IdColumn {
    fn rank(&self) -> (usize, bool) {
        (self.uploads, self.has_id_header)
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
