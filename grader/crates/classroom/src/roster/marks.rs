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
        [] => find(table, problems, assignment)?,
        named if named.len() == 1 || named.len() == problems.len() => {
            let column = |(index, wanted): (usize, &String)| {
                let column =
                    column_named(header, wanted, table.sheet.width + 1, "--roster-column")?;
                Ok::<_, RosterError>((column, (named.len() > 1).then_some(index)))
            };
            named
                .iter()
                .enumerate()
                .map(column)
                .collect::<Result<_, _>>()?
        }
        _ => return Err(RosterError::ColumnCount),
    };
    for (at, (column, _)) in columns.iter().enumerate() {
        if *column == table.id_column || columns[..at].iter().any(|(other, _)| other == column) {
            return Err(RosterError::ColumnTaken(
                table.header_of(*column).to_owned(),
            ));
        }
    }
    columns
        .into_iter()
        .map(|(column, problem)| mark_column(table, column, problem, options.maximum))
        .collect()
}

fn find(
    table: &Table,
    problems: &[String],
    assignment: Option<&str>,
) -> Result<Vec<(usize, Option<usize>)>, RosterError> {
    let width = table.sheet.width;
    let all = || (0..width).filter(|&column| column != table.id_column);
    let title = |column| assignment_in(table.header_of(column)).unwrap_or(table.header_of(column));
    let only = |columns: Vec<usize>| (columns.len() == 1).then(|| columns[0]);
    let headers = |columns: &[usize]| {
        columns
            .iter()
            .map(|&column| table.header_of(column).to_owned())
            .collect()
    };
    if table.is_worksheet {
        // In any language, the grade stands just before the one maximum that everybody has.
        let by_place = || {
            only(
                all()
                    .filter(|&column| {
                        is_one_number(table, column + 1) && !is_one_number(table, column + 2)
                    })
                    .collect(),
            )
        };
        let column = only(table.columns(Heading::Grade).collect()).or_else(by_place);
        return column
            .map(|column| vec![(column, None)])
            .ok_or_else(|| RosterError::NoGradeColumn(headers(&all().collect::<Vec<_>>())));
    }

    let mut candidates: Vec<usize> = all()
        .filter(|&column| assignment_in(table.header_of(column)).is_some())
        .collect();
    let is_platforms = !candidates.is_empty();
    let holds_marks = |column: usize| {
        table
            .cells(column)
            .all(|cell| cell.is_empty() || cell == "-" || number(cell).is_some())
    };
    let could_be = |column: &usize| {
        if is_platforms {
            candidates.contains(column)
        } else {
            holds_marks(*column)
        }
    };
    let named = |name: &str, test: fn(&str, &str) -> bool| {
        only(
            all()
                .filter(could_be)
                .filter(|&column| test(title(column), name))
                .collect(),
        )
    };
    // A column that holds marks is not overwritten on a likeness of names.
    let has_marks = |column: usize| table.cells(column).any(|cell| number(cell).is_some());
    let by_problem = |problem: &String| {
        const GENERIC: [&str; 7] = [
            "test",
            "tests",
            "data",
            "cases",
            "testcases",
            "problem",
            "secret",
        ];
        let is_safe =
            |&column: &usize| !has_marks(column) || squeezed(title(column)) == squeezed(problem);
        named(problem, mentions)
            .filter(is_safe)
            .filter(|_| !GENERIC.contains(&squeezed(problem).as_str()))
    };
    let own: Option<Vec<usize>> = problems.iter().map(by_problem).collect();
    if let Some(column) = assignment.and_then(|name| named(name, |a, b| squeezed(a) == squeezed(b)))
    {
        return Ok(vec![(column, None)]);
    }
    match own {
        Some(own) if own.iter().all(|column| *column == own[0]) => return Ok(vec![(own[0], None)]),
        Some(own) => {
            return Ok(own
                .into_iter()
                .enumerate()
                .map(|(index, column)| (column, Some(index)))
                .collect());
        }
        None => {}
    }
    if !is_platforms {
        candidates = table
            .columns(Heading::Grade)
            .filter(|&column| holds_marks(column))
            .collect();
    }
    if let Some(column) = only(candidates.clone()) {
        if let Some(assignment) = assignment.filter(|_| is_platforms && has_marks(column)) {
            return Err(RosterError::OtherAssignment {
                title: assignment.to_owned(),
                candidates: headers(&candidates),
            });
        }
        return Ok(vec![(column, None)]);
    } else if !candidates.is_empty() {
        return Err(RosterError::SeveralMarkColumns(headers(&candidates)));
    }
    let is_unknown = |&column: &usize| {
        !table.header_of(column).is_empty()
            && heading(table.header_of(column)).is_none()
            && holds_marks(column)
    };
    let unknown: Vec<usize> = all().filter(is_unknown).collect();
    match unknown[..] {
        [] => Ok(vec![(width, None)]),
        [column]
            if points_possible(table, column).is_some()
                || maximum_in(table.header_of(column)).is_some() =>
        {
            Ok(vec![(column, None)])
        }
        _ => Err(RosterError::NoMarkColumn {
            candidates: headers(&unknown),
            next: width + 1,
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
