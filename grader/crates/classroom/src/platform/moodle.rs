//! Moodle: `NAME_ID_assignsubmission_file`, as a folder or as the start of a file's name.

use std::collections::HashMap;

use super::{Claim, Gradebook, Platform};
use crate::names::squeezed;

pub(super) const PLATFORM: Platform = Platform {
    description: "a Moodle download",
    // The default team has no number.
    patterns: &[
        r"(?<name>[^/]*?)_(?:(?<id>[0-9]*)_)?assignsubmission_[a-z0-9]+(?:[_/]|$)(?<file>.*)",
    ],
    max_depth: 4,
    feedback_path: Some(feedback_path),
    upload_steps: &[
        "In Moodle, upload roster.csv first (Upload grading worksheet), and feedback.zip after it. Moodle skips a row whose grade changed after the worksheet was downloaded, and uploading feedback counts as a change.",
        "For a regrade, download a new worksheet and grade with that, or tick \"Allow updating records that have been modified more recently in Moodle than in the spreadsheet\".",
    ],
    gradebook: Gradebook {
        is_id_column,
        id_in: |cell| Some(participant(cell)?.1),
        numeric_ids: true,
        // Participants and teams are each numbered from 1, anew for every assignment.
        check_names: true,
        team_name: Some(team_name),
        is_worksheet: true,
        html_comments: true,
        advice: "Moodle numbers its participants anew for each assignment, so use the grading worksheet of this one",
        ..Gradebook::DEFAULT
    },
    ..Platform::DEFAULT
};

/// Moodle goes by the number in the folder's name, and ignores a name that starts with `.` or `~`.
fn feedback_path(claim: &Claim) -> Option<String> {
    let (student, plugin) = claim.entry.split_once("_assignsubmission_")?;
    let student = student.trim_start_matches(['.', '~', ' ']);
    let underscore = if plugin.contains('_') { "_" } else { "" };
    Some(format!(
        "{student}_assignsubmission_file{underscore}/feedback.html"
    ))
}

/// The word and the number of `Participant 4711`, in any language.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let (word, number) = cell.split_at(cell.trim_end_matches(char::is_numeric).len());
    let is_word = word.contains(char::is_alphabetic)
        && !word.contains(|letter: char| letter.is_ascii_digit());
    (is_word && !number.is_empty()).then_some((word.trim(), number))
}

fn is_id_column(column: usize, header: &str, cells: &[&str]) -> bool {
    let mut words: HashMap<&str, usize> = HashMap::new();
    for (word, _) in cells
        .iter()
        .filter(|_| column == 0)
        .filter_map(|cell| participant(cell))
    {
        *words.entry(word).or_default() += 1;
    }
    words.values().any(|count| count * 2 > cells.len()) || squeezed(header) == "identifier"
}

/// Moodle turns underscores into spaces, and drops what it does not allow in a file's name.
fn team_name(group: &str) -> String {
    let name = group
        .replace('_', " ")
        .replace(|letter| "&<>\"`|':\\/".contains(letter), "");
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}
