//! No platform: a file, an archive or a folder per student, perhaps within a folder per problem.

use super::reading::Reading;
use super::{Claim, Platform, Sorted};
use crate::intake::{Intake, Item};
use crate::names::{is_number, squeezed, stem_and_extension};

static PLATFORM: Platform = Platform::DEFAULT;

/// Sorts a download that is no platform's.
pub(crate) fn sort(items: &[Item], intake: &Intake) -> Sorted {
    let reading = Reading {
        platform: &PLATFORM,
        claims: Vec::new(),
        warnings: Vec::new(),
    };
    reading.sort(items, intake)
}

pub(crate) fn is_problem(name: &str, problems: &[String]) -> bool {
    problems
        .iter()
        .any(|problem| problem.eq_ignore_ascii_case(name))
}

/// The index of the part of an entry's path that names the student.
pub(super) fn student_depth(item: &Item, problems: &[String]) -> usize {
    usize::from((item.is_folder() || item.path.len() > 1) && is_problem(&item.path[0], problems))
}

pub(super) fn claim(item: &Item, problems: &[String]) -> Option<Claim> {
    let depth = student_depth(item, problems);
    let entry = item.path.get(depth)?;
    let is_file = depth + 1 == item.path.len() && !item.is_folder();
    if is_file && (is_teachers_file(entry) || item.escapes_archive()) {
        return None;
    }
    let stem = if is_file {
        without_copy_number(stem_and_extension(entry).0)
    } else {
        entry
    };
    let splits = problems.iter().filter(|_| problems.len() > 1);
    let splits =
        splits.filter_map(|problem| Some((without_problem(stem, problem)?, problem.as_str())));
    let (id, problem) = splits.min_by_key(|(id, _)| id.len()).unwrap_or((stem, ""));
    Some(Claim {
        folders: item.path[..depth].to_vec(),
        id: id.to_owned(),
        name: id.to_owned(),
        file: Some(item.path[depth + usize::from(!is_file)..].join("/")),
        problem: if is_file { "" } else { problem }.to_owned(),
        ..Claim::default()
    })
}

/// `ada` from `ada (1)`, as a browser names a second download.
fn without_copy_number(stem: &str) -> &str {
    let copy = stem
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" ("));
    copy.filter(|(id, number)| !id.is_empty() && number.len() < 3 && is_number(number))
        .map_or(stem, |(id, _)| id)
}

/// `ada` from `ada_knight` or `knight-ada`.
fn without_problem<'a>(name: &'a str, problem: &str) -> Option<&'a str> {
    let problem = squeezed(problem);
    let student = name
        .match_indices(['_', '-', ' ', '.'])
        .find_map(|(at, _)| {
            let (before, after) = (&name[..at], &name[at + 1..]);
            (squeezed(after) == problem)
                .then_some(before)
                .or((squeezed(before) == problem).then_some(after))
        })?;
    Some(student.trim_matches(['_', '-', ' '])).filter(|student| !student.is_empty())
}

fn is_teachers_file(name: &str) -> bool {
    const STEMS: [&str; 5] = [
        "readme",
        "license",
        "licence",
        "makefile",
        "submission_metadata",
    ];
    let name = name.to_lowercase();
    let (stem, extension) = stem_and_extension(&name);
    name == "index.html"
        || STEMS.contains(&stem)
        || [".csv", ".tsv", ".xls", ".xlsx"].contains(&extension)
}
