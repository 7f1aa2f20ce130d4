//! What a roster says about a submission, in the languages met most.

use crate::names::words;

const LATE: &str = "late|zu spät|verspätet|en retard|después|de retraso|tarde|in ritardo|te laat";
const DRAFT: &str = "draft|not submitted|reopened|entwurf|brouillon|borrador|rascunho|bozza|concept|utkast|luonnos|esborrany|wersja robocza|черновик|草稿|下書き|초안";
const SUBMITTED: &str = "submitted|needs grading|abgegeben|remis pour évaluation|enviado para|consegnato per|ingestuurd";
const EXTENSION: &str = "extension|verlängert|verlängerung|prolongation|prórroga|proroga|uitstel";
const NO: &str =
    "no|not|never|nein|nicht|non|não|nee|nie|nej|nei|ei|ne|нет|否|いいえ|아니요|아니오";

/// Whether `text` has one of `phrases` as whole words.
fn says(text: &str, phrases: &str) -> bool {
    let text = words(text);
    !text.is_empty()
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
pub(super) fn state(cell: &str) -> &str {
    cell.split(" - ").next().unwrap_or(cell)
}

pub(super) fn is_no(cell: &str) -> bool {
    !cell.is_empty() && NO.split('|').any(|no| no == cell.to_lowercase())
}
