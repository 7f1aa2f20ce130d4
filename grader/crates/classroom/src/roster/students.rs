//! Finding a roster's header, its column of ids, and its students.

use std::collections::{HashMap, HashSet};

use salto_model::class::Platform;
use unicode_normalization::UnicodeNormalization;

use super::headers::{Heading, heading};
use super::sheet::{Row, Sheet};
use crate::intake::Download;
use crate::words::{is_number, some_of, squeezed};

/// A sheet, with its header and its students found.
#[derive(Debug)]
pub(super) struct Table {
    pub sheet: Sheet,
    /// The header's row; a bare list has none.
    pub header: Option<usize>,
    pub id_column: usize,
    /// The students' rows, with the id that each gives.
    pub students: Vec<(usize, String)>,
    /// Whether it is Moodle's grading worksheet.
    pub is_worksheet: bool,
}

/// An id as it is compared: spreadsheets drop leading zeros and add `.0`, and people differ on case.
pub(super) fn key(id: &str) -> String {
    let id: String = id.nfkc().collect();
    let id = id.trim_start_matches(['\'', '=']).trim_matches('"');
    let digits = id
        .strip_suffix(".0")
        .or(id.strip_suffix(",0"))
        .unwrap_or(id);
    if is_number(digits) {
        return format!("{:0>1}", digits.trim_start_matches('0'));
    }
    let id = id.to_lowercase();
    id.split(|letter: char| letter == '_' || letter.is_whitespace())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The prefix and number of `Participant 4711`, in any language.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let (prefix, number) = cell.split_at(cell.trim_end_matches(char::is_numeric).len());
    let is_word = prefix.chars().any(char::is_alphabetic)
        && !prefix.contains(|letter: char| letter.is_ascii_digit());
    (is_word && !number.is_empty()).then_some((prefix.trim(), number))
}

/// The id in a cell, in the form that the download has.
fn id_in<'a>(cell: &'a str, platform: Platform, known: &HashSet<String>) -> &'a str {
    let before_at = cell
        .split_once('@')
        .map(|(user, _)| user)
        .filter(|_| platform != Platform::Moodle && platform != Platform::Canvas);
    let number = participant(cell)
        .map(|(_, number)| number)
        .filter(|_| platform == Platform::Moodle);
    match before_at.or(number) {
        Some(part) if !known.contains(&key(cell)) => part,
        _ => cell,
    }
}

/// The column that `wanted` names, by its header or its number from 1.
pub(super) fn column_named(
    header: Option<&Row>,
    wanted: &str,
    width: usize,
    flag: &str,
) -> Result<usize, String> {
    let headers: Vec<&str> = header.iter().flat_map(|row| row.values()).collect();
    let title = |header: &str| {
        super::headers::assignment_in(header)
            .is_some_and(|title| squeezed(title) == squeezed(wanted))
    };
    let tests: [&dyn Fn(&str) -> bool; 3] = [
        &|header| header == wanted,
        &|header| squeezed(header) == squeezed(wanted),
        &title,
    ];
    for test in tests {
        match (0..headers.len())
            .filter(|&column| test(headers[column]))
            .collect::<Vec<_>>()[..]
        {
            [] => {}
            [column] => return Ok(column),
            _ => {
                return Err(format!(
                    "{flag} {wanted}: more than one column has that name; give its number, from 1"
                ));
            }
        }
    }
    let number = wanted
        .parse::<usize>()
        .ok()
        .filter(|number| (1..=width).contains(number));
    number.map(|number| number - 1).ok_or_else(|| {
        format!(
            "{flag} {wanted}: there is no such column. The columns are: {}",
            headers.join(", ")
        )
    })
}

impl Table {
    pub fn new(sheet: Sheet, download: &Download, id_flag: Option<&str>) -> Result<Self, String> {
        let platform = download.platform;
        let known: HashSet<String> = download
            .uploads
            .iter()
            .map(|upload| key(&upload.id))
            .collect();
        let is_known =
            |cell: &str| !cell.is_empty() && known.contains(&key(id_in(cell, platform, &known)));
        let header = find_header(&sheet, is_known);
        let first = header.map_or(0, |header| header + 1);
        let header_row = header.map(|header| &sheet.rows[header]);
        let rows = &sheet.rows[first..];
        if rows.is_empty() {
            return Err("it lists no students".into());
        }
        let id_column = match id_flag {
            Some(wanted) => column_named(header_row, wanted, sheet.width(), "--roster-id")?,
            None => find_ids(header_row, rows, download, is_known)?,
        };

        let cells = || {
            rows.iter()
                .map(|row| row.get(id_column))
                .filter(|cell| !cell.is_empty())
        };
        let most = |test: &dyn Fn(&str) -> bool| {
            cells().filter(|cell| test(cell)).count() * 2 > cells().count()
        };
        let has_digit = |cell: &str| cell.contains(char::is_numeric);
        let is_worksheet =
            platform == Platform::Moodle && most(&|cell| participant(cell).is_some());
        let is_a_students = |cell: &str| {
            const SUMMARIES: [&str; 6] = [
                "total",
                "totals",
                "average",
                "mean",
                "sum",
                "pointspossible",
            ];
            let is_remark = cell.starts_with(['#', '`'])
                || SUMMARIES.contains(&squeezed(cell).as_str())
                || header_row.is_some_and(|row| row.get(id_column) == cell);
            is_known(cell)
                || !(cell.is_empty()
                    || is_remark
                    || (matches!(platform, Platform::Moodle | Platform::Canvas)
                        && !has_digit(cell)))
        };
        let ids = rows
            .iter()
            .enumerate()
            .map(|(at, row)| (first + at, row.get(id_column)));
        let students = ids
            .filter(|(_, cell)| is_a_students(cell))
            .map(|(at, cell)| (at, id_in(cell, platform, &known).to_owned()))
            .collect();
        Ok(Self {
            sheet,
            header,
            id_column,
            students,
            is_worksheet,
        })
    }

    pub fn header_of(&self, column: usize) -> &str {
        self.header
            .map_or("", |header| self.sheet.rows[header].get(column))
    }

    pub fn columns(&self, wanted: Heading) -> impl Iterator<Item = usize> {
        (0..self.sheet.width())
            .filter(move |&column| heading(self.header_of(column)) == Some(wanted))
    }

    /// The students' cells in a column.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.students
            .iter()
            .map(move |(row, _)| self.sheet.rows[*row].get(column))
    }
}

/// Of the rows before the first student, the one with most known headings, and then most cells.
fn find_header(sheet: &Sheet, is_known: impl Fn(&str) -> bool) -> Option<usize> {
    let headings = |row: &Row| row.values().filter(|cell| heading(cell).is_some()).count();
    let filled = |row: &Row| row.values().filter(|cell| !cell.is_empty()).count();
    let top = &sheet.rows[..sheet.rows.len().min(30)];
    let fullest = |rows: &[Row], test: &dyn Fn(&Row) -> bool| {
        let rows = rows.iter().enumerate().rev().filter(|(_, row)| test(row));
        rows.max_by_key(|(_, row)| (headings(row), filled(row)))
            .map(|(at, _)| at)
    };
    // A title such as `Lab 1` may look like a student, so known headings are believed first.
    fullest(top, &|row| headings(row) > 1).or_else(|| {
        let is_student =
            |row: &Row| (filled(row) > 1 || sheet.width() < 3) && row.values().any(&is_known);
        fullest(
            &top[..top.iter().position(is_student).unwrap_or(top.len())],
            &|_| true,
        )
    })
}

/// The column that the platform's ids are known to be in; failing that, the one with most of them.
fn find_ids(
    header: Option<&Row>,
    rows: &[Row],
    download: &Download,
    is_known: impl Fn(&str) -> bool,
) -> Result<usize, String> {
    let header_of = |column| header.map_or("", |row| row.get(column));
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    let matches = |column: usize| -> Vec<(usize, &str)> {
        rows.iter()
            .map(|row| row.get(column))
            .enumerate()
            .filter(|(_, cell)| is_known(cell))
            .collect()
    };
    let is_usual = |column: usize| match download.platform {
        Platform::Moodle => {
            let mut prefixes: HashMap<&str, usize> = HashMap::new();
            rows.iter()
                .filter_map(|row| participant(row.get(column)))
                .for_each(|(prefix, _)| *prefixes.entry(prefix).or_default() += 1);
            column == 0 && prefixes.values().any(|count| count * 2 > rows.len())
                || squeezed(header_of(column)) == "identifier"
        }
        Platform::Canvas => header_of(column).eq_ignore_ascii_case("id"),
        Platform::Blackboard => heading(header_of(column)) == Some(Heading::Username),
        Platform::Plain => false,
    };
    // Teams have no id in the worksheet, and are found by their name.
    let has_teams = || {
        rows.iter()
            .flat_map(Row::values)
            .any(|cell| download.uploads.iter().any(|upload| upload.name == cell))
    };
    let usual = (0..width).find(|&column| is_usual(column));
    if let Some(column) = usual.filter(|&column| {
        !matches(column).is_empty() || (download.platform == Platform::Moodle && has_teams())
    }) {
        return Ok(column);
    }
    let is_about_people = |column| {
        matches!(
            heading(header_of(column)),
            Some(Heading::Id | Heading::Username | Heading::Email)
        )
    };
    // Row numbers, marks and groups can equal small ids by chance.
    let may_hold_ids = |&column: &usize| {
        let found = matches(column);
        let is_count =
            found.iter().all(|(row, cell)| cell.parse() == Ok(row + 1)) && header.is_some();
        let is_other = heading(header_of(column)).is_some_and(|heading| {
            !matches!(
                heading,
                Heading::Name | Heading::FirstName | Heading::LastName
            )
        });
        !found.is_empty() && usual.is_none() && (is_about_people(column) || !(is_count || is_other))
    };
    let mut candidates: Vec<usize> = (0..width).filter(may_hold_ids).collect();
    let rank = |column: usize| {
        (
            matches(column)
                .iter()
                .map(|(_, cell)| cell)
                .collect::<HashSet<_>>()
                .len(),
            is_about_people(column),
        )
    };
    candidates.sort_by_cached_key(|&column| std::cmp::Reverse(rank(column)));
    let Some(&best) = candidates.first() else {
        let ids = some_of(download.uploads.iter().map(|upload| &upload.id));
        let advice = match download.platform {
            Platform::Moodle => {
                "Moodle numbers its participants anew for each assignment, so use the grading worksheet of this one"
            }
            _ => "Check that it is this class's roster",
        };
        return Err(format!(
            "no column holds the ids of the submissions ({ids}). {advice}, or name the column of ids with --roster-id"
        ));
    };
    let known = download
        .uploads
        .iter()
        .map(|upload| key(&upload.id))
        .collect();
    let pairing = |column| -> Vec<_> {
        matches(column)
            .iter()
            .map(|(row, cell)| (*row, key(id_in(cell, download.platform, &known))))
            .collect()
    };
    match candidates
        .iter()
        .find(|&&other| rank(other) == rank(best) && pairing(other) != pairing(best))
    {
        Some(&other) => Err(format!(
            "the ids fit both \"{}\" and \"{}\"; name the right column with --roster-id",
            header_of(best),
            header_of(other)
        )),
        None => Ok(best),
    }
}
