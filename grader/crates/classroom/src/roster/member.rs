//! The students on a roster.

use salto_model::class::RosterRow;

use super::headers::Heading;
use super::ids::{self, DownloadIds};
use super::table::Table;
use crate::time::Moment;

/// A student on a roster.
#[derive(Debug)]
pub struct Member {
    pub(super) row: usize,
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

/// One for each student's row, with no work as yet.
pub(super) fn members(table: &Table, ids: &DownloadIds) -> Vec<Member> {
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
