//! A student's attempts, and the programs of the latest.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use jiff::civil::DateTime;
use salto_model::ShortList;
use salto_model::class::{TimeSource, Ungraded, UngradedKind};
use salto_model::{Program, SourceFile, UploadNote};

use super::archive::Unpacker;
use super::data::Spool;
use super::expand::expand;
use super::item::Item;
use super::junk::is_junk;
use super::{Intake, Upload, UploadedFile, assign, renamed};
use crate::error::Result;
use crate::limits;
use crate::time::date_time;

/// One of a student's attempts. Later ones are greater.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Attempt {
    pub time: Option<DateTime>,
    number: Option<u64>,
    /// What the download calls it; empty if the platform keeps only one.
    pub label: String,
}

impl Attempt {
    pub fn new(label: &str) -> Self {
        Self {
            time: date_time(label, [0; 3]),
            number: label.parse().ok(),
            label: label.to_owned(),
        }
    }

    /// Whether it is known which of the two is the later.
    pub fn is_comparable_to(&self, other: &Self) -> bool {
        self == other
            || self.time.and(other.time).is_some()
            || self.number.and(other.number).is_some()
    }
}

/// Fills in `upload.programs`, each from the latest attempt that has anything for its problem. An
/// attempt that cannot be read is not passed over for an earlier one.
pub(crate) fn read_latest(
    upload: &mut Upload,
    files: Vec<UploadedFile>,
    intake: &Intake,
    spool: &mut Spool,
) -> Result<()> {
    let mut attempts = by_attempt(files);
    let count = attempts.len();
    let mut unpacker = Unpacker::new(spool, limits::UPLOAD, intake.encoding);
    upload.programs = vec![Err(Ungraded::NothingHandedIn); intake.problems.len()];
    while upload.programs.iter().any(has_no_source)
        && let Some((attempt, files)) = attempts.pop_last()
    {
        let mut notes = Vec::new();
        if count > 1 {
            notes.push(UploadNote::Attempt {
                number: attempts.len() + 1,
                count,
                label: attempt.label,
            });
        }
        let files = renamed::restore(files, intake, &mut notes);
        let is_late = files.iter().any(|file| file.late);
        let time = files.iter().filter_map(|file| file.time).max();
        let time = time.map(|time| (time, TimeSource::Download));
        let items = files.into_iter().map(|file| file.item).collect();
        let items = expand(items, intake, &mut unpacker, 0)?;
        // On some platforms a student may hand in a program's files one at a time.
        let names: BTreeSet<&str> = items.iter().map(Item::name).collect();
        let earlier = attempts.values().flatten().map(|file| file.item.name());
        let dropped: BTreeSet<&str> = earlier
            .filter(|name| !names.contains(name) && intake.is_source(name) && !is_junk(name))
            .collect();
        let sources = items.iter().filter(|item| intake.is_source(item.name()));
        let sources: Vec<Item> = sources.take(limits::CANDIDATE_FILES).cloned().collect();
        let programs = assign::programs(items, intake, &notes);
        if programs.iter().any(is_unclear) && upload.candidates.is_empty() {
            upload.candidates = sources.iter().filter_map(candidate).collect();
        }
        for (index, mut found) in programs.into_iter().enumerate() {
            if let Ok(program) = &mut found {
                note_dropped_files(program, &dropped, index, intake);
            }
            let so_far = &mut upload.programs[index];
            let is_missing = so_far
                .as_ref()
                .is_err_and(|why| why.kind() == UngradedKind::Missing);
            if is_missing || (has_no_source(so_far) && !has_no_source(&found)) {
                if count == 1 || !has_no_source(&found) {
                    upload.late |= is_late;
                    upload.time = upload.time.max(time);
                }
                *so_far = found;
            }
        }
    }
    Ok(())
}

/// Notes those of the files of earlier attempts that may be for the problem at `index`.
fn note_dropped_files(
    program: &mut Program,
    files: &BTreeSet<&str>,
    index: usize,
    intake: &Intake,
) {
    let is_for_it = |name: &String| assign::is_for(slice::from_ref(name), index, &intake.problems);
    let files = files.iter().map(|&name| name.to_owned());
    let files: ShortList = files.filter(is_for_it).collect();
    if !files.0.is_empty() {
        program.notes.push(UploadNote::EarlierFiles(files).into());
    }
}

/// Whether the teacher may have to choose among the student's files.
fn is_unclear(program: &Result<Program, Ungraded>) -> bool {
    match program {
        Ok(program) => super::has_other_candidates(program),
        Err(why) => why.kind() == UngradedKind::Ambiguous,
    }
}

/// The start of a source file, to be shown and not built.
fn candidate(item: &Item) -> Option<SourceFile> {
    Some(SourceFile {
        path: item.label().into(),
        content: item.head(limits::CANDIDATE_BYTES.0)?.into(),
        executable: false,
    })
}

/// Whether an attempt has nothing that may be a program for the problem.
fn has_no_source(program: &Result<Program, Ungraded>) -> bool {
    matches!(
        program,
        Err(Ungraded::NothingHandedIn | Ungraded::NoSource(_))
    )
}

/// If the order of the attempts is not known, they become the folders of a single one. Programs that
/// differ are then left for the teacher to choose from.
fn by_attempt(files: Vec<UploadedFile>) -> BTreeMap<Attempt, Vec<UploadedFile>> {
    let is_ordered = files
        .iter()
        .all(|file| file.attempt.is_comparable_to(&files[0].attempt));
    let mut attempts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for mut file in files {
        if !is_ordered {
            let label = std::mem::replace(&mut file.attempt, Attempt::new("")).label;
            file.item
                .path
                .insert(0, format!("attempt {label}").trim_end().to_owned());
        }
        attempts.entry(file.attempt.clone()).or_default().push(file);
    }
    attempts
}
