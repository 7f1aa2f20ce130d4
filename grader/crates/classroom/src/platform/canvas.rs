//! Canvas: `NAME[_LATE]_USER_ATTACHMENT_FILE`, all in one folder.

use std::collections::{HashMap, HashSet};

use salto_model::class::ClassWarning;

use super::{Claim, Context, Gradebook, Platform, distinct};
use crate::names::is_number;

pub(super) const PLATFORM: Platform = Platform {
    description: "a Canvas download",
    patterns: &[
        r"(?<late>LATE_)?(?<id>anon_[0-9A-Za-z]+)_(?:(?<version>[0-9]+)_)?(?<file>.+)",
        r"(?<name>[^/ 0-9]*?)_?(?<id>[0-9]+)_question_[0-9]+_(?<version>[0-9]+)_(?<file>.+)",
        r"(?<name>[^/ ]*?)(?<late>_LATE|_late)?_(?<id>[1-9][0-9]*)_(?<version>[0-9]+)_(?<file>.+)",
        r"(?<name>[^/ ]*?)(?<late>_LATE|_late)?_(?<id>[0-9]+)_(?<file>(?:text|link)\.html)",
    ],
    refine,
    feedback_path: Some(feedback_path),
    upload_steps: &[
        "In Canvas, import roster.csv in the gradebook, and give feedback.zip to Re-Upload Submissions on the assignment's page.",
    ],
    gradebook: Gradebook {
        is_id_column: |_, header, _| header.eq_ignore_ascii_case("id"),
        numeric_ids: true,
        excused: Some("EX"),
        names_one_member: true,
        mark_header: Some(r"(?<title>.*?) *[(（]\d+[)）]"),
        ..Gradebook::DEFAULT
    },
    ..Platform::DEFAULT
};

/// Canvas takes the first two numbers of a name for the user and the attachment, so the name of a
/// group must not give it another.
fn feedback_path(claim: &Claim) -> Option<String> {
    let (id, attachment) = (&claim.id, claim.version?);
    let name = match claim.name.replace('_', "-") {
        _ if id.starts_with("anon_") => String::new(),
        name if is_number(&name) || name == "anon" => format!("student{name}_"),
        name => name + "_",
    };
    Some(format!("{name}{id}_{attachment}_feedback.html"))
}

fn refine(claims: &mut Vec<Claim>, context: &mut Context) {
    choose_splits(claims, context);
    // `ada_2026_01_lab.py` has Canvas's shape too, so the ids must tell the students apart.
    let ids = distinct(claims, |claim| &claim.id);
    let people = distinct(claims, |claim| (&claim.id, &claim.name));
    // Canvas never gives one student two files of one name, so `cs_101_2001_main.c` and
    // `cs_101_2002_main.c` are two students' files. So are those under a tiny id, as in `lab_1_…`.
    let repeats = distinct(claims, |claim| (&claim.folders, &claim.file)) < claims.len();
    let is_a_label = ids == 1
        && distinct(claims, |claim| &claim.entry) > 1
        && (repeats || claims[0].id.len() < 3);
    if is_a_label || ids * 4 <= people * 3 {
        claims.clear();
    }
}

/// A group's name may end in a number, and a file's name may start with one, so
/// `team_12_4567_98765_main.py` can be split in two ways. The roster decides, and failing that the
/// rest of the download.
fn choose_splits(claims: &mut [Claim], context: &mut Context) {
    let all: Vec<Vec<Claim>> = claims.iter().map(splits).collect();
    let digits = |claim: &Claim| claim.version.map_or(0, |number| number.to_string().len());
    let certain = all.iter().filter(|splits| splits.len() == 1).flatten();
    let certain_ids: HashSet<&str> = certain.clone().map(|claim| claim.id.as_str()).collect();
    let attachment_digits: HashSet<usize> = certain.map(digits).collect();
    let mut ids_by_name: HashMap<&str, HashSet<&str>> = HashMap::new();
    for split in all.iter().flatten() {
        ids_by_name
            .entry(&split.name)
            .or_default()
            .insert(&split.id);
    }
    for (claim, splits) in claims
        .iter_mut()
        .zip(&all)
        .filter(|(_, splits)| splits.len() > 1)
    {
        let is_known = |split: &Claim| {
            context.roster_ids.contains(&split.id) || certain_ids.contains(split.id.as_str())
        };
        let is_plausible = |split: &Claim| split.id.len() > 1 && digits(split) > 2;
        let likelihood = |split: &&Claim| {
            let is_unnumbered_group = ["team", "group"]
                .iter()
                .any(|word| split.name.ends_with(word));
            (
                is_known(split),
                is_plausible(split),
                attachment_digits.contains(&digits(split)),
                ids_by_name[split.name.as_str()].len() == 1 && !is_unnumbered_group,
            )
        };
        let best = splits
            .iter()
            .rev()
            .max_by_key(likelihood)
            .unwrap_or(&splits[0]);
        let count =
            |test: &dyn Fn(&Claim) -> bool| splits.iter().filter(|split| test(split)).count();
        if count(&is_known) != 1 && count(&is_plausible) != 1 {
            let (file, id) = (best.entry.clone(), best.id.clone());
            context
                .warnings
                .push(ClassWarning::AmbiguousName { file, id });
        }
        *claim = best.clone();
    }
}

/// `first`, and each reading of its name in which the two numbers stand further to the right.
fn splits(first: &Claim) -> Vec<Claim> {
    let parts: Vec<&str> = first.entry.split('_').collect();
    let below = first
        .file
        .as_deref()
        .and_then(|file| Some(&file[file.find('/')?..]))
        .unwrap_or_default();
    let split = |at: usize| {
        let late = parts[at - 1].eq_ignore_ascii_case("late");
        Some(Claim {
            name: parts[..at - usize::from(late)].join("_"),
            id: Some(parts[at].to_owned()).filter(|id| is_number(id) && !id.starts_with('0'))?,
            version: Some(parts[at + 1].parse().ok()?),
            file: Some(parts[at + 2..].join("_") + below),
            late,
            ..first.clone()
        })
    };
    let is_later = |split: &Claim| split.name.len() > first.name.len() && !split.name.contains(' ');
    let is_plain =
        !first.late && !first.id.starts_with("anon_") && !first.entry.contains("_question_");
    let later = (1..parts.len().saturating_sub(2))
        .filter(|_| is_plain)
        .filter_map(split);
    [first.clone()]
        .into_iter()
        .chain(later.filter(is_later))
        .collect()
}
