//! Why a roster cannot be filled in safely.

use std::io;

use salto_model::ShortList;

use crate::limits;

/// What is wrong with a roster, or with what the user said about it.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum RosterError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("a roster may not be larger than {}", limits::ROSTER)]
    TooLarge,
    #[error("it is a workbook, not CSV; save it as CSV, or use the platform's export as it came")]
    Workbook,
    #[error(
        "it is not text, or it is damaged or cut short; save it as CSV in UTF-8, or export it again"
    )]
    NotText,
    #[error("line {line} has more than {} cells", limits::ROSTER_COLUMNS)]
    TooManyColumns { line: usize },
    #[error("line {line}: a quoted cell is not closed where it should be; export the file again")]
    OpenQuote { line: usize },
    #[error(
        "line {line} has {cells} cells, but the header has {headers}; put a cell that holds the separator in quotes"
    )]
    WideRow {
        line: usize,
        cells: usize,
        headers: usize,
    },
    #[error("it lists no students")]
    Empty,
    #[error("{flag} {name}: more than one column has that name; give its number, from 1")]
    RepeatedHeader { flag: &'static str, name: String },
    #[error("{flag} {name}: there is no such column. The columns are: {}", headers.join(", "))]
    NoSuchColumn {
        flag: &'static str,
        name: String,
        headers: Vec<String>,
    },
    #[error(
        "no column holds the ids of the submissions ({ids}). {advice}, or name the column of ids with --roster-id"
    )]
    NoIds {
        ids: ShortList,
        advice: &'static str,
    },
    #[error("the ids fit both \"{0}\" and \"{1}\"; name the right column with --roster-id")]
    TwoIdColumns(String, String),
    #[error("give --roster-column once, for the total, or once for each problem")]
    ColumnCount,
    #[error("--roster-column: \"{0}\" holds the ids, or is named twice")]
    ColumnTaken(String),
    #[error("no column is known as the worksheet's grade; {}", ask(.0))]
    NoGradeColumn(Vec<String>),
    #[error(
        "the download is of \"{title}\", but no column is; {}",
        ask(candidates)
    )]
    OtherAssignment {
        title: String,
        candidates: Vec<String>,
    },
    #[error("more than one column could take the marks; {}", ask(.0))]
    SeveralMarkColumns(Vec<String>),
    #[error(
        "no column is known as the one for marks; {}, or {next} for a new column",
        ask(candidates)
    )]
    NoMarkColumn {
        candidates: Vec<String>,
        next: usize,
    },
    #[error(
        "the maximum for \"{header}\" is unclear: \"{cell}\" is not one number above 0 for the whole class. Give it with --roster-max"
    )]
    UnclearMaximum { header: String, cell: String },
    #[error(
        "the assignment is graded on a scale of labels; set it to points, and export the worksheet again"
    )]
    Scale,
    #[error("no column is known as the maximum grade; give it with --roster-max")]
    NoMaximum,
}

fn ask(candidates: &[String]) -> String {
    format!(
        "name the column for the marks with --roster-column. It may be: \"{}\"",
        candidates.join("\", \"")
    )
}
