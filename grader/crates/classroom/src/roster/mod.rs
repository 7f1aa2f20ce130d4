//! The teacher's own export: who is in the class, and where their marks go.

mod error;
mod fill;
mod headers;
mod ids;
mod loose;
mod marks;
mod matching;
mod sheet;
mod status;
mod table;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use salto_files::Encoding;
use salto_model::class::{ClassWarning, Concern, LooseMatch, RosterRow};

use crate::intake::Download;
use crate::limits;
use crate::platform::Gradebook;
use crate::time::Moment;
pub use error::RosterError;
pub(crate) use headers::{Heading, heading};
use ids::DownloadIds;
use marks::MarkColumn;
use sheet::Sheet;
use status::Status;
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
}

/// A student on a roster.
#[derive(Debug)]
pub struct Member {
    row: usize,
    line: usize,
    /// The id, in the download's form.
    pub id: String,
    /// Empty if the roster has none.
    pub name: String,
    /// Whether the roster says that the work was late.
    pub late: bool,
    /// Whether the roster says that they handed something in.
    pub submitted: bool,
    /// Their work in the download.
    pub work: Work,
    /// When the roster says that their work was handed in.
    pub(crate) time: Option<Moment>,
    /// Whether the roster shows an extension.
    pub(crate) has_extension: bool,
    /// The student whose mark they get, if that is not the one of their upload.
    pub(crate) student: Option<usize>,
}

/// Which upload is a member's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// None is.
    Missing,
    /// The one with this index.
    Own(usize),
    /// The one with this index, which is their team's.
    Team(usize),
    /// Some upload may be theirs, but it is not certain, so the row gets no mark.
    Unclear,
}

impl Work {
    /// The index of the upload whose mark the member gets.
    pub fn upload(self) -> Option<usize> {
        match self {
            Self::Own(index) | Self::Team(index) => Some(index),
            Self::Missing | Self::Unclear => None,
        }
    }
}

impl Member {
    /// The name, or the id if the roster has no names.
    pub fn name_or_id(&self) -> &str {
        if self.name.is_empty() {
            &self.id
        } else {
            &self.name
        }
    }

    /// The index of the student whose mark they get.
    pub(crate) fn student(&self) -> Option<usize> {
        self.student.or(self.work.upload())
    }

    pub(crate) fn roster_row(&self) -> RosterRow {
        RosterRow {
            name: self.name_or_id().to_owned(),
            line: self.line,
        }
    }
}

impl RosterFile {
    /// Reads a CSV file. `encoding` counts if the file is not Unicode.
    pub fn read(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self, RosterError> {
        let mut bytes = Vec::new();
        if File::open(path)?
            .take(limits::ROSTER.0 + 1)
            .read_to_end(&mut bytes)? as u64
            > limits::ROSTER.0
        {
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
            members: members(&table, &ids),
            mark_columns: Vec::new(),
            gradebook: ids.gradebook,
            concerns: vec![Vec::new(); ids.uploads.len()],
            loose_matches: vec![None; ids.uploads.len()],
            warnings: Vec::new(),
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

    /// Notes who is late, has only a draft, has a locked grade, or is said to have submitted.
    fn read_statuses(&mut self) {
        let table = &self.table;
        let cell = |member: &Member, column: Option<usize>| {
            column.map_or("", |column| table.sheet.rows[member.row].get(column))
        };
        let grade = self.mark_columns.first().map(|column| column.column);
        // In any language, a worksheet has the grade, its maximum, and whether it can be changed.
        let by_place = grade.filter(|_| table.is_worksheet).map(|grade| grade + 2);
        let changeable = table.columns(Heading::Changeable).next().or(by_place);
        let (status, submitted_at) = (
            table.columns(Heading::Status).next(),
            table.columns(Heading::SubmittedAt).next(),
        );
        let uploaded_at = submitted_at
            .or(table.columns(Heading::ModifiedAt).next())
            .or_else(|| {
                // The time of the work comes next, and that of the grade after it.
                let column = by_place? + 1;
                (column + 1 < table.sheet.width && table.heading_of(column).is_none())
                    .then_some(column)
            });
        // And what most of those who have an upload are called is its word for "submitted".
        let mut states: BTreeMap<&str, usize> = BTreeMap::new();
        for member in self
            .members
            .iter()
            .filter(|member| table.is_worksheet && member.work.upload().is_some())
        {
            *states
                .entry(status::state(cell(member, status)))
                .or_default() += 1;
        }
        let usual = states
            .into_iter()
            .max_by_key(|(_, count)| *count)
            .map(|(state, _)| state)
            .filter(|state| !state.is_empty());
        let mut known: HashMap<&str, Status> = HashMap::new();
        for member in &mut self.members {
            let (text, old_mark) = (cell(member, status), cell(member, grade));
            let status = *known.entry(text).or_insert_with(|| Status::read(text));
            (member.late, member.has_extension) = (status.late, status.extended);
            member.submitted = status.submitted
                || (usual == Some(status::state(text)) && !status.draft && !status.denied)
                || cell(member, submitted_at).contains(char::is_numeric)
                || known
                    .entry(old_mark)
                    .or_insert_with(|| Status::read(old_mark))
                    .submitted;
            if let Some(upload) = member.work.upload() {
                member.time = Moment::read(cell(member, uploaded_at));
                self.concerns[upload]
                    .extend(status.draft.then(|| Concern::Draft(member.roster_row())));
                self.concerns[upload].extend(
                    status::is_no(cell(member, changeable))
                        .then(|| Concern::Locked(member.roster_row())),
                );
            }
        }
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

fn members(table: &Table, ids: &DownloadIds) -> Vec<Member> {
    let column = |wanted| table.columns(wanted).next();
    let name_columns: Vec<usize> = match (column(Heading::FirstName), column(Heading::LastName)) {
        (Some(first), Some(last)) => vec![first, last],
        (first, last) => {
            // A worksheet's second column is the name, unless marking is blind.
            let by_place =
                (table.is_worksheet && table.sheet.width > 8 && table.heading_of(1).is_none())
                    .then_some(1);
            first
                .into_iter()
                .chain(column(Heading::Name).or(last).or(by_place))
                .collect()
        }
    };
    let keeps_domain =
        ids.gradebook.numeric_ids || ids.uploads.iter().any(|upload| upload.id.contains('@'));
    let member = |&row: &usize| {
        let cells = &table.sheet.rows[row];
        let id = ids.id_in(cells.get(table.id_column));
        let name: Vec<&str> = name_columns
            .iter()
            .map(|&column| cells.get(column))
            .collect();
        Member {
            row,
            line: cells.line,
            id: ids::local_part(id)
                .filter(|_| !keeps_domain)
                .unwrap_or(id)
                .to_owned(),
            name: name.join(" ").trim().to_owned(),
            late: false,
            submitted: false,
            work: Work::Missing,
            time: None,
            has_extension: false,
            student: None,
        }
    };
    table.students.iter().map(member).collect()
}
