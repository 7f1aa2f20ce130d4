//! Finding the column that is to get the marks, and its maximum.

use super::headers::{Heading, assignment_in, heading, maximum_in, number};
use super::table::{Table, column_named};
use super::{RosterError, RosterOptions};
use crate::names::{mentions, squeezed};

/// A column to fill.
#[derive(Debug)]
pub(super) struct MarkColumn {
    pub column: usize,
    /// The problem whose score goes here; `None` for the total.
    pub problem: Option<usize>,
    /// `None` leaves scores as they are.
    pub maximum: Option<f64>,
    /// Whether numbers are written with a decimal comma.
    pub comma: bool,
}

/// The columns to fill: one for the total, or one for each problem.
pub(super) fn mark_columns(
    table: &Table,
    problems: &[String],
    assignment: Option<&str>,
    options: &RosterOptions,
) -> Result<Vec<MarkColumn>, RosterError> {
    let header = table.header.map(|header| &table.sheet.rows[header]);
    let columns = match options.columns.as_slice() {
        [] if table.is_worksheet => vec![worksheet_grade(table)?],
        [] => find(table, problems, assignment)?,
        named if named.len() == 1 || named.len() == problems.len() => {
            let width = table.sheet.width + 1;
            let column = |name: &String| column_named(header, name, width, "--roster-column");
            named.iter().map(column).collect::<Result<_, _>>()?
        }
        _ => return Err(RosterError::ColumnCount),
    };
    let to_fill = |(at, &column): (usize, &usize)| {
        if column == table.id_column || columns[..at].contains(&column) {
            return Err(RosterError::ColumnTaken(table.header_of(column).to_owned()));
        }
        let problem = (columns.len() > 1).then_some(at);
        mark_column(table, column, problem, options.maximum)
    };
    columns.iter().enumerate().map(to_fill).collect()
}

/// The columns other than the ids that pass `test`.
fn columns_where(table: &Table, test: impl Fn(usize) -> bool) -> Vec<usize> {
    let all = 0..table.sheet.width;
    all.filter(|&column| column != table.id_column && test(column))
        .collect()
}

fn only(columns: &[usize]) -> Option<usize> {
    (columns.len() == 1).then(|| columns[0])
}

fn headers(table: &Table, columns: &[usize]) -> Vec<String> {
    columns
        .iter()
        .map(|&own| table.header_of(own).to_owned())
        .collect()
}

fn has_a_mark(table: &Table, column: usize) -> bool {
    table.cells(column).any(|cell| number(cell).is_some())
}

fn has_only_marks(table: &Table, column: usize) -> bool {
    let mut cells = table.cells(column);
    cells.all(|cell| cell.is_empty() || cell == "-" || number(cell).is_some())
}

fn worksheet_grade(table: &Table) -> Result<usize, RosterError> {
    // In any language, the grade stands just before the one maximum that everybody has.
    let is_before_maximum = |own| is_one_number(table, own + 1) && !is_one_number(table, own + 2);
    only(&Vec::from_iter(table.columns(Heading::Grade)))
        .or_else(|| only(&columns_where(table, is_before_maximum)))
        .ok_or_else(|| RosterError::NoGradeColumn(headers(table, &columns_where(table, |_| true))))
}

/// The column for the total, or one for each problem, in a gradebook or in the teacher's own list.
fn find(
    table: &Table,
    problems: &[String],
    assignment: Option<&str>,
) -> Result<Vec<usize>, RosterError> {
    let mut candidates = columns_where(table, |own| assignment_in(table.header_of(own)).is_some());
    let is_platforms = !candidates.is_empty();
    if !is_platforms {
        candidates = columns_where(table, |column| has_only_marks(table, column));
    }
    if let Some(columns) = by_title(table, &candidates, problems, assignment) {
        return Ok(columns);
    }
    candidates.retain(|&own| is_platforms || table.heading_of(own) == Some(Heading::Grade));
    match (&candidates[..], assignment) {
        ([], _) => Ok(vec![unlabelled_or_new(table)?]),
        (&[column], Some(title)) if is_platforms && has_a_mark(table, column) => {
            Err(RosterError::OtherAssignment {
                title: title.to_owned(),
                candidates: headers(table, &candidates),
            })
        }
        ([_], _) => Ok(candidates),
        _ => Err(RosterError::SeveralMarkColumns(headers(table, &candidates))),
    }
}

/// The one of `candidates` that is named for the assignment, or those that are named for the problems.
fn by_title(
    table: &Table,
    candidates: &[usize],
    problems: &[String],
    assignment: Option<&str>,
) -> Option<Vec<usize>> {
    const GENERIC: &str = "test tests data cases testcases problem secret";
    let title = |column| assignment_in(table.header_of(column)).unwrap_or(table.header_of(column));
    let is_same = |title: &str, name: &str| squeezed(title) == squeezed(name);
    let named = |name: &str, fits: fn(&str, &str) -> bool| {
        let fitting = candidates.iter().filter(|&&own| fits(title(own), name));
        only(&Vec::from_iter(fitting.copied()))
    };
    if let Some(column) = assignment.and_then(|name| named(name, is_same)) {
        return Some(vec![column]);
    }
    let of_problem = |problem: &String| {
        // A column that holds marks is not overwritten on a likeness of names.
        let is_safe = |&own: &usize| !has_a_mark(table, own) || is_same(title(own), problem);
        let is_generic = GENERIC.split(' ').any(|word| word == squeezed(problem));
        named(problem, mentions).filter(|own| is_safe(own) && !is_generic)
    };
    let mut columns: Vec<usize> = problems.iter().map(of_problem).collect::<Option<_>>()?;
    if columns.iter().all(|column| *column == columns[0]) {
        columns.truncate(1);
    }
    Some(columns)
}

/// Where no column is plainly the one for marks: the only one that may be and that states a maximum,
/// or a new one if none may be.
fn unlabelled_or_new(table: &Table) -> Result<usize, RosterError> {
    let has_maximum = |column| {
        points_possible(table, column).is_some() || maximum_in(table.header_of(column)).is_some()
    };
    let may_be = |column| match table.heading_of(column) {
        None => !table.header_of(column).is_empty() && has_only_marks(table, column),
        // It has a word, such as `absent`, among its marks.
        Some(Heading::Grade) => has_a_mark(table, column) || has_maximum(column),
        Some(_) => false,
    };
    match columns_where(table, may_be)[..] {
        [] => Ok(table.sheet.width),
        [column] if has_maximum(column) => Ok(column),
        ref several => Err(RosterError::NoMarkColumn {
            candidates: headers(table, several),
            next: table.sheet.width + 1,
        }),
    }
}

/// Whether every student has the same positive number in `column`.
fn is_one_number(table: &Table, column: usize) -> bool {
    let first = table
        .cells(column)
        .next()
        .filter(|cell| number(cell).is_some_and(|(value, _)| value > 0.0));
    first.is_some_and(|first| table.cells(column).all(|cell| cell == first))
}

/// The cell in a row of maxima. In English that row says what it is; in any language it is
/// above the students, has no id, and has numbers.
fn points_possible(table: &Table, column: usize) -> Option<&str> {
    let rows = &table.sheet.rows[table.header? + 1..];
    let above = &table.sheet.rows[table.header? + 1..table.students.first().copied()?];
    let labelled = rows.iter().find(|row| {
        !row.get(0).contains(char::is_numeric) && heading(row.get(0)) == Some(Heading::Maximum)
    });
    let unlabelled = || {
        above.iter().find(|row| {
            row.get(table.id_column).is_empty() && row.values().any(|cell| number(cell).is_some())
        })
    };
    Some(labelled.or_else(unlabelled)?.get(column)).filter(|cell| !cell.is_empty())
}

fn mark_column(
    table: &Table,
    column: usize,
    problem: Option<usize>,
    stated: Option<f64>,
) -> Result<MarkColumn, RosterError> {
    let header = table.header_of(column);
    let by_place =
        || (table.is_worksheet && is_one_number(table, column + 1)).then_some(column + 1);
    let maximum_column = table.columns(Heading::Maximum).next().or_else(by_place);
    let mut written: Vec<&str> = maximum_column
        .iter()
        .flat_map(|&column| table.cells(column))
        .filter(|cell| !cell.is_empty())
        .collect();
    if let Some(own) = points_possible(table, column).or(maximum_in(header)) {
        written = vec![own];
    }
    written.dedup();
    let cells = written.iter().copied().chain(table.cells(column));
    let mut fractions = cells
        .filter(|cell| cell.contains(['.', ',']))
        .filter_map(number)
        .peekable();
    // Spreadsheets separate with semicolons where the comma is the decimal mark.
    let comma = match fractions.peek() {
        Some(_) => fractions.any(|(_, comma)| comma),
        None => table.sheet.separator == ';',
    };
    let value = |text| number(text).map(|(value, _)| value);
    let maximum = match (stated, written.first()) {
        (Some(stated), _) => Some(stated),
        (None, Some(first)) => {
            let odd = written.iter().find(|text| {
                value(text).is_none_or(|maximum| maximum <= 0.0) || value(text) != value(first)
            });
            if let Some(odd) = odd {
                return Err(RosterError::UnclearMaximum {
                    header: header.to_owned(),
                    cell: (*odd).to_owned(),
                });
            }
            value(first)
        }
        (None, None) if table.columns(Heading::Scale).next().is_some() => {
            return Err(RosterError::Scale);
        }
        (None, None) if table.is_worksheet => return Err(RosterError::NoMaximum),
        (None, None) => None,
    };
    Ok(MarkColumn {
        column,
        problem,
        maximum,
        comma,
    })
}
