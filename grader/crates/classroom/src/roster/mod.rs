//! The teacher's own export: who is in the class, and where their marks go.

mod headers;
mod marks;
mod pairing;
mod sheet;
mod students;

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::Encoding;
use salto_model::class::Student;
use salto_report::mark;

use crate::error::{Error, Result};
use crate::intake::Download;
use crate::limits;
use crate::words::some_of;
use headers::{Heading, heading, says_late};
use marks::Target;
use pairing::other_readings;
use sheet::Sheet;
use students::{Table, key};

/// What the teacher says about a roster, where salto cannot tell.
#[derive(Clone, Debug, Default)]
pub struct RosterOptions {
    /// The column of ids, by header or number.
    pub id_column: Option<String>,
    /// The column for the total, or one for each problem.
    pub columns: Vec<String>,
    /// The mark for a full score.
    pub maximum: Option<f64>,
    /// The encoding, if the file is not Unicode; guessed if `None`.
    pub encoding: Option<&'static Encoding>,
}

/// A roster, matched to a download.
#[derive(Debug)]
pub struct Roster {
    table: Table,
    targets: Vec<Target>,
    /// Its students, in its order.
    pub members: Vec<Member>,
    /// What the teacher should hear.
    pub warnings: Vec<String>,
}

/// A student on a roster.
#[derive(Debug)]
pub struct Member {
    row: usize,
    /// The id, in the download's form.
    pub id: String,
    /// Empty if the roster has none.
    pub name: String,
    /// Whether the roster says that the work was late.
    pub late: bool,
    /// Their work in the download.
    pub work: Work,
}

/// Which upload is a member's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// None is.
    Missing,
    /// The one with this index.
    Own(usize),
    /// The one with this index, which is their team's.
    Teams(usize),
    /// The id fits two uploads or two people, so the row gets no mark.
    Unclear,
}

impl Roster {
    /// Reads the file and settles where every mark will go, so that a doubt is raised before any judging.
    pub fn read(
        path: &Path,
        download: &Download,
        problems: &[String],
        options: &RosterOptions,
    ) -> Result<Self> {
        let invalid = |cause| Error::invalid(path, cause);
        let mut bytes = Vec::new();
        let read = File::open(path)
            .and_then(|file| file.take(limits::ROSTER.0 + 1).read_to_end(&mut bytes));
        if read.map_err(|cause| invalid(cause.to_string()))? as u64 > limits::ROSTER.0 {
            return Err(invalid(format!(
                "a roster may not be larger than {}",
                limits::ROSTER
            )));
        }
        let sheet = Sheet::read(&bytes, options.encoding, |cell| heading(cell).is_some())
            .map_err(invalid)?;
        let others = other_readings(download, &sheet);
        let fit = |download: &Download, table: &Table| {
            let ids: HashSet<String> = table.students.iter().map(|(_, id)| key(id)).collect();
            download
                .uploads
                .iter()
                .filter(|upload| ids.contains(&key(&upload.id)))
                .count()
        };
        let table_for =
            |download| Table::new(sheet.clone(), download, options.id_column.as_deref());
        let mut best = (download, table_for(download));
        for other in &others {
            let so_far = best.1.as_ref().map_or(0, |table| fit(best.0, table));
            if let Some(table) = table_for(other)
                .ok()
                .filter(|table| fit(other, table) > so_far)
            {
                best = (other, Ok(table));
            }
        }
        let (download, table) = (best.0, best.1.map_err(invalid)?);
        let mut roster = Self {
            members: members(&table),
            table,
            targets: Vec::new(),
            warnings: Vec::new(),
        };
        roster.check_rows().map_err(invalid)?;
        roster.targets = marks::targets(
            &roster.table,
            problems,
            download.assignment.as_deref(),
            options,
        )
        .map_err(invalid)?;
        for target in roster
            .targets
            .iter()
            .filter(|target| target.maximum.is_none())
        {
            if let Some(title) = headers::assignment_in(roster.table.header_of(target.column)) {
                roster.warnings.push(format!("the roster has no maximum for {title}, so its marks are not scaled; --roster-max gives one"));
            }
        }
        roster.pair(download, options.id_column.is_some());
        Ok(roster)
    }

    /// Where the marks go, in words.
    pub fn describe(&self) -> String {
        let describe = |target: &Target| {
            let column = match self.table.header_of(target.column) {
                "" if target.column >= self.table.sheet.width() => "a new column".to_owned(),
                "" => format!("column {}", target.column + 1),
                header => format!("\"{header}\""),
            };
            target
                .maximum
                .map_or(format!("{column}, not scaled"), |maximum| {
                    format!("{column}, out of {}", mark(maximum))
                })
        };
        self.targets
            .iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join("; ")
    }

    /// In a row that is wider than the header, a cell has been split, and the mark would land elsewhere.
    fn check_rows(&mut self) -> std::result::Result<(), String> {
        let Some(header) = self.table.header else {
            return Ok(());
        };
        let rows = &self.table.sheet.rows;
        let students: HashSet<usize> = self.members.iter().map(|member| member.row).collect();
        let width = rows[header].width();
        if let Some(row) = students
            .iter()
            .map(|&row| &rows[row])
            .filter(|row| row.values().skip(width).any(|cell| !cell.is_empty()))
            .min_by_key(|row| row.line)
        {
            return Err(format!(
                "line {} has {} cells, but the header has {width}; put a cell that holds the separator in quotes",
                row.line,
                row.width()
            ));
        }
        let first = self.members.first().map_or(rows.len(), |member| member.row);
        let others: Vec<String> = (first..rows.len())
            .filter(|row| !students.contains(row))
            .map(|row| rows[row].line.to_string())
            .collect();
        if !others.is_empty() {
            self.warnings.push(format!(
                "the roster has no student's id on line {}; left as it is",
                some_of(others)
            ));
        }
        Ok(())
    }

    /// The filled-in file, and how many marks that it held were changed. `students` starts with
    /// one for each upload, and `maxima` has each problem's full score. A student with no mark
    /// keeps their cell, as does one who is excused.
    pub fn fill(&self, students: &[Student], maxima: &[Option<f64>]) -> (Vec<u8>, usize) {
        let (mut cells, mut changed) = (BTreeMap::new(), 0);
        for target in &self.targets {
            let is_new = target.column >= self.table.sheet.width();
            if let Some(header) = self.table.header.filter(|_| is_new) {
                cells.insert((header, target.column), "total".to_owned());
            }
            let full = target
                .problem
                .map_or_else(|| maxima.iter().copied().sum(), |problem| maxima[problem]);
            for member in &self.members {
                let score = match member.work {
                    Work::Own(index) | Work::Teams(index) => target.problem.map_or_else(
                        || students[index].total(),
                        |problem| students[index].entries[problem].score(),
                    ),
                    Work::Missing | Work::Unclear => None,
                };
                let old = self.table.sheet.rows[member.row].get(target.column);
                let Some(score) = score.filter(|_| !old.eq_ignore_ascii_case("EX")) else {
                    cells.extend(is_new.then(|| ((member.row, target.column), String::new())));
                    continue;
                };
                let new = match (target.maximum, full) {
                    // Rounding must not carry a mark past the maximum, or the platform skips it.
                    (Some(maximum), Some(full)) if full > 0.0 => {
                        mark((score / full * maximum).min((maximum * 100.0 + 1e-6).floor() / 100.0))
                    }
                    _ => mark(score),
                };
                changed +=
                    usize::from(headers::number(old).is_some_and(|(old, _)| mark(old) != new));
                cells.insert(
                    (member.row, target.column),
                    if target.comma {
                        new.replace('.', ",")
                    } else {
                        new
                    },
                );
            }
        }
        (self.table.sheet.with(&cells), changed)
    }
}

fn members(table: &Table) -> Vec<Member> {
    let column = |wanted| table.columns(wanted).next();
    let names: Vec<usize> = match (
        column(Heading::FirstName),
        column(Heading::LastName),
        column(Heading::Name),
    ) {
        (Some(first), Some(last), _) => vec![first, last],
        (first, last, _) => {
            let name = table
                .columns(Heading::Name)
                .find(|&column| column != table.id_column);
            // Moodle's second column is the name, unless marking is blind.
            let by_place = (table.is_worksheet
                && table.sheet.width() > 8
                && heading(table.header_of(1)).is_none())
            .then_some(1);
            first
                .into_iter()
                .chain(name.or(last).or(by_place))
                .collect()
        }
    };
    let status = column(Heading::Status);
    let member = |(row, id): &(usize, String)| {
        let cells = &table.sheet.rows[*row];
        Member {
            row: *row,
            id: id.clone(),
            name: names
                .iter()
                .map(|&column| cells.get(column))
                .collect::<Vec<_>>()
                .join(" ")
                .trim()
                .to_owned(),
            late: status.is_some_and(|column| says_late(cells.get(column))),
            work: Work::Missing,
        }
    };
    table.students.iter().map(member).collect()
}
