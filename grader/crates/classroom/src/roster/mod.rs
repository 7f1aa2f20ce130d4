//! The teacher's own export: who is in the class, and where their marks go.

mod error;
mod fill;
mod headers;
mod ids;
mod loose;
mod marks;
mod matching;
mod member;
mod sheet;
mod status;
mod table;
mod teams;

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use salto_files::Encoding;
use salto_model::class::{ClassWarning, Concern, LooseMatch};

use crate::intake::Download;
use crate::limits;
use crate::platform::Gradebook;
pub use error::RosterError;
pub(crate) use headers::{Heading, heading};
use ids::DownloadIds;
use marks::MarkColumn;
pub use member::{Member, Work};
use sheet::Sheet;
use table::Table;

/// What the teacher says about a roster, where salto cannot tell.
#[derive(Clone, Debug, Default)]
pub struct RosterOptions {
    /// The column of ids, by header or number.
    pub id_column: Option<String>,
    /// The column for the total, or one for each problem.
    pub columns: Vec<String>,
    /// The mark for a full score.
    pub maximum: Option<f64>,
}

/// A roster as it was read, before it is matched to a download.
#[derive(Debug)]
pub struct RosterFile(Sheet);

/// A roster, matched to a download.
#[derive(Debug)]
pub struct Roster {
    table: Table,
    mark_columns: Vec<MarkColumn>,
    gradebook: &'static Gradebook,
    /// Its students, in its order.
    pub members: Vec<Member>,
    /// For each upload, what the teacher should check.
    pub concerns: Vec<Vec<Concern>>,
    /// For each upload, its row, if that was found by less than an equal id.
    pub loose_matches: Vec<Option<LooseMatch>>,
    /// What the teacher should hear of the roster as a whole.
    pub warnings: Vec<ClassWarning>,
    /// A cell that seems to hold the time of an upload, in a form that is not read.
    pub(crate) unreadable_time: Option<String>,
}

impl RosterFile {
    /// Reads a CSV file. `encoding` counts if the file is not Unicode.
    pub fn read(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self, RosterError> {
        let mut bytes = Vec::new();
        let mut file = File::open(path)?.take(limits::ROSTER.0 + 1);
        if file.read_to_end(&mut bytes)? as u64 > limits::ROSTER.0 {
            return Err(RosterError::TooLarge);
        }
        Sheet::read(&bytes, encoding).map(Self)
    }

    /// The cells of every column whose header says that it holds ids or logins.
    pub fn ids(&self) -> HashSet<String> {
        let rows = &self.0.rows;
        let Some(header) = table::find_header(&self.0, |_| false) else {
            return HashSet::new();
        };
        let columns = (0..self.0.width)
            .filter(|&column| heading(rows[header].get(column)).is_some_and(Heading::holds_ids));
        columns
            .flat_map(|column| {
                rows[header + 1..]
                    .iter()
                    .map(move |row| row.get(column).to_owned())
            })
            .collect()
    }
}

fn no_ids(ids: &DownloadIds) -> RosterError {
    RosterError::NoIds {
        ids: ids.uploads.iter().map(|upload| upload.id.clone()).collect(),
        advice: ids.gradebook.advice,
    }
}

impl Roster {
    /// Settles where every mark will go, so that a doubt is raised before any judging.
    pub fn new(
        file: RosterFile,
        download: &Download,
        problems: &[String],
        options: &RosterOptions,
    ) -> Result<Self, RosterError> {
        let ids = DownloadIds::new(download, &file.0);
        let table = Table::new(file.0, &ids, options.id_column.as_deref())?;
        let mut roster = Self {
            members: member::members(&table, &ids),
            mark_columns: Vec::new(),
            gradebook: ids.gradebook,
            concerns: vec![Vec::new(); ids.uploads.len()],
            loose_matches: vec![None; ids.uploads.len()],
            warnings: Vec::new(),
            unreadable_time: None,
            table,
        };
        roster.match_uploads(&ids, problems, options.id_column.is_some());
        if options.id_column.is_none()
            && roster
                .members
                .iter()
                .all(|member| member.work == Work::Missing)
        {
            return Err(no_ids(&ids));
        }
        roster.check_rows()?;
        roster.mark_columns =
            marks::mark_columns(&roster.table, problems, download.title.as_deref(), options)?;
        let unscaled = roster
            .mark_columns
            .iter()
            .filter(|column| column.maximum.is_none());
        for header in unscaled.map(|column| roster.table.header_of(column.column)) {
            let title =
                headers::assignment_in(header).or(roster.table.is_platforms.then_some(header));
            let warning = title
                .filter(|title| !title.is_empty())
                .map(|title| ClassWarning::NoMaximum(title.to_owned()));
            roster.warnings.extend(warning);
        }
        roster.read_statuses();
        Ok(roster)
    }

    /// In a row that is wider than the header, a cell has been split, and the mark would land elsewhere.
    fn check_rows(&mut self) -> Result<(), RosterError> {
        let Table {
            sheet,
            header: Some(header),
            students,
            ..
        } = &self.table
        else {
            return Ok(());
        };
        let headers = sheet.rows[*header].width();
        let mut rows = students.iter().map(|&row| &sheet.rows[row]);
        if let Some(row) = rows.find(|row| row.values().skip(headers).any(|cell| !cell.is_empty()))
        {
            return Err(RosterError::WideRow {
                line: row.line,
                cells: row.width(),
                headers,
            });
        }
        let below_first = students
            .first()
            .map_or(0..0, |first| *first..sheet.rows.len());
        let others = below_first.filter(|row| students.binary_search(row).is_err());
        let lines: Vec<usize> = others.map(|row| sheet.rows[row].line).collect();
        if !lines.is_empty() {
            self.warnings
                .push(ClassWarning::RowsWithoutId(lines.into_iter().collect()));
        }
        Ok(())
    }

    /// Every id, login and address in a member's row.
    pub(crate) fn ids_of<'a>(&'a self, member: &Member) -> impl Iterator<Item = &'a str> + use<'a> {
        let (table, row) = (&self.table, member.row);
        let holds_ids = move |&column: &usize| {
            column == table.id_column || table.heading_of(column).is_some_and(Heading::holds_ids)
        };
        let columns = (0..table.sheet.width).filter(holds_ids);
        columns.map(move |column| table.sheet.rows[row].get(column))
    }

    /// A member's group, if the roster has a column for that.
    pub(crate) fn group_of(&self, member: &Member) -> Option<&str> {
        let column = self.table.columns(Heading::Group).next()?;
        Some(self.table.sheet.rows[member.row].get(column))
    }
}
