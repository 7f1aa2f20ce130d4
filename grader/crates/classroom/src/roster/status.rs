//! What a roster says about a submission, in the languages met most.

use std::collections::{BTreeMap, HashMap};

use salto_model::class::Concern;

use super::headers::Heading;
use super::{Member, Roster};
use crate::names::{is_number, words};
use crate::time::Moment;

const LATE: &str = "late|zu spät|verspätet|en retard|después|de retraso|tarde|in ritardo|te laat";
const DRAFT: &str = "draft|not submitted|reopened|entwurf|brouillon|borrador|rascunho|bozza|concept|utkast|luonnos|esborrany|wersja robocza|черновик|草稿|下書き|초안";
const SUBMITTED: &str = "submitted|needs grading|abgegeben|remis pour évaluation|enviado para|consegnato per|ingestuurd";
const EXTENSION: &str = "extension|verlängert|verlängerung|prolongation|prórroga|proroga|uitstel";
const NO: &str =
    "no|not|never|nein|nicht|non|não|nee|nie|nej|nei|ei|ne|нет|否|いいえ|아니요|아니오";

/// Whether `text` has one of `phrases` as whole words.
fn says(text: &str, phrases: &str) -> bool {
    let text = words(text);
    !text.iter().all(|word| is_number(word))
        && phrases
            .split('|')
            .map(words)
            .any(|phrase| text.windows(phrase.len()).any(|run| run == phrase))
}

/// What a status cell says.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Status {
    pub late: bool,
    pub extended: bool,
    pub draft: bool,
    pub submitted: bool,
    /// Whether it starts with a denial, as `No submission` does.
    pub denied: bool,
}

impl Status {
    pub fn read(cell: &str) -> Self {
        let state = state(cell);
        let (draft, denied) = (says(state, DRAFT), says(state, NO));
        Self {
            late: says(cell, LATE),
            extended: says(cell, EXTENSION),
            draft,
            submitted: says(state, SUBMITTED) && !draft && !denied,
            denied,
        }
    }
}

/// `Submitted for grading` from `Submitted for grading - 2 hours late - Graded`.
fn state(cell: &str) -> &str {
    cell.split(" - ").next().unwrap_or(cell)
}

fn is_no(cell: &str) -> bool {
    !cell.is_empty() && NO.split('|').any(|no| no == cell.to_lowercase())
}

impl Roster {
    /// Notes who is late, has only a draft, has a locked grade, or is said to have submitted.
    pub(super) fn read_statuses(&mut self) {
        let table = &self.table;
        let cell = |member: &Member, column: Option<usize>| {
            column.map_or("", |column| table.sheet.rows[member.row].get(column))
        };
        let column = |heading| table.columns(heading).next();
        let (status, submitted_at) = (column(Heading::Status), column(Heading::SubmittedAt));
        let grade = self.mark_columns.first().map(|own| own.column);
        // In any language, a worksheet has the grade, its maximum, whether it can be changed, the
        // time of the work and the time of the grade.
        let after_grade = |by: usize| grade.filter(|_| table.is_worksheet).map(|own| own + by);
        let changeable = column(Heading::Changeable).or(after_grade(2));
        let is_unnamed =
            |&own: &usize| own + 1 < table.sheet.width && table.heading_of(own).is_none();
        let uploaded_at = submitted_at
            .or(column(Heading::ModifiedAt))
            .or(after_grade(3).filter(is_unnamed));
        // A worksheet's word for "submitted" is the one that most students with an upload have.
        let mut states: BTreeMap<&str, usize> = BTreeMap::new();
        for member in &self.members {
            if table.is_worksheet && member.work.upload().is_some() {
                *states.entry(state(cell(member, status))).or_default() += 1;
            }
        }
        let usual = states.into_iter().max_by_key(|(_, count)| *count);
        let usual = usual.map(|(own, _)| own).filter(|own| !own.is_empty());
        let mut known: HashMap<&str, Status> = HashMap::new();
        let mut read = |text| *known.entry(text).or_insert_with(|| Status::read(text));
        for member in &mut self.members {
            let text = cell(member, status);
            let status = read(text);
            (member.late, member.has_extension) = (status.late, status.extended);
            member.submitted = status.submitted
                || (usual == Some(state(text)) && !status.draft && !status.denied)
                || cell(member, submitted_at).contains(char::is_numeric)
                || read(cell(member, grade)).submitted;
            let Some(upload) = member.work.upload() else {
                continue;
            };
            let time = cell(member, uploaded_at);
            member.time = Moment::read(time);
            if member.time.is_none() && time.contains(char::is_numeric) {
                self.unreadable_time = Some(time.chars().take(60).collect());
            }
            if status.draft {
                self.concerns[upload].push(Concern::Draft(member.roster_row()));
            }
            if is_no(cell(member, changeable)) {
                self.concerns[upload].push(Concern::Locked(member.roster_row()));
            }
        }
    }
}
