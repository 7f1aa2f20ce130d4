//! Opening one student's upload: their attempts, and the archives within them.

use std::collections::{BTreeMap, BTreeSet};

use salto_model::class::{TimeSource, Ungraded, UngradedKind};
use salto_model::{SourceFile, UploadNote};

use super::archive::{Unpacker, is_archive, starts_an_archive};
use super::item::{Body, FileError, Item, Spool, could_be_work, is_junk, is_within_venv};
use super::{Attempt, Intake, Upload, UploadedFile, assign, renamed};
use crate::error::Result;
use crate::limits;
use crate::names::stem_and_extension;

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
    while let Some((attempt, files)) = attempts
        .pop_last()
        .filter(|_| upload.programs.iter().any(is_vacant))
    {
        let mut notes = Vec::new();
        if count > 1 {
            notes.push(UploadNote::Attempt {
                number: attempts.len() + 1,
                count,
                label: attempt.label.clone(),
            });
        }
        let files = renamed::restore(files, intake, &mut notes);
        let is_late = files.iter().any(|file| file.late);
        let time = files.iter().filter_map(|file| file.time).max();
        let time = time.map(|time| (time, TimeSource::Download));
        let items = expand(
            files.into_iter().map(|file| file.item).collect(),
            intake,
            &mut unpacker,
            0,
        )?;
        // On some platforms a student may hand in a program's files one at a time.
        let names: BTreeSet<&str> = items.iter().map(Item::name).collect();
        let earlier = attempts.values().flatten().map(|file| file.item.name());
        let dropped: BTreeSet<&str> = earlier
            .filter(|name| !names.contains(name) && intake.is_source(name) && !is_junk(name))
            .collect();
        let sources = items.iter().filter(|item| intake.is_source(item.name()));
        let sources: Vec<Item> = sources.take(limits::CANDIDATE_FILES).cloned().collect();
        let programs = assign::programs(items, intake, &notes);
        let is_unclear = programs.iter().any(|program| match program {
            Ok(program) => super::has_other_candidates(program),
            Err(why) => why.kind() == UngradedKind::Ambiguous,
        });
        if is_unclear && upload.candidates.is_empty() {
            upload.candidates = sources.iter().filter_map(candidate).collect();
        }
        for (index, mut found) in programs.into_iter().enumerate() {
            let is_for_it =
                |name: &&&str| assign::is_for(&[(**name).to_owned()], index, &intake.problems);
            let dropped: Vec<String> = dropped
                .iter()
                .filter(is_for_it)
                .map(|name| (*name).to_owned())
                .collect();
            if let Ok(program) = &mut found
                && !dropped.is_empty()
            {
                program
                    .notes
                    .push(UploadNote::EarlierFiles(dropped.into_iter().collect()).into());
            }
            let so_far = &mut upload.programs[index];
            let is_missing = so_far
                .as_ref()
                .is_err_and(|why| why.kind() == UngradedKind::Missing);
            if is_missing || (is_vacant(so_far) && !is_vacant(&found)) {
                if count == 1 || !is_vacant(&found) {
                    upload.late |= is_late;
                    upload.time = upload.time.max(time);
                }
                *so_far = found;
            }
        }
    }
    Ok(())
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
fn is_vacant<T>(program: &std::result::Result<T, Ungraded>) -> bool {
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

/// The files among `items` without junk, and with each archive turned into a folder of its name.
fn expand(
    items: Vec<Item>,
    intake: &Intake,
    unpacker: &mut Unpacker,
    depth: usize,
) -> Result<Vec<Item>> {
    let environments = virtual_environments(&items);
    let is_installed = |path: &[String]| {
        is_within_venv(path)
            || environments
                .iter()
                .any(|folder| path.starts_with(folder) && path.len() > folder.len() + 1)
    };
    let mut files = Vec::new();
    for mut item in items
        .into_iter()
        .filter(|item| !item.is_folder() && !is_installed(&item.path))
    {
        if let Some(junk) = item.path.iter().position(|part| is_junk(part)) {
            if junk + 1 == item.path.len() && is_backup_of_source(item.name(), intake) {
                files.push(Item {
                    body: Body::Backup,
                    ..item
                });
            }
            continue;
        }
        item.path.iter_mut().for_each(shorten);
        if item.path.is_empty() {
            item.path.push("the upload".into());
        }
        // Some platforms give every upload the same name, whatever it is.
        let (name, extension) = (item.name(), stem_and_extension(item.name()).1);
        let may_be_misnamed = intake.is_source(name) || extension.is_empty() || extension == ".txt";
        let is_packed = is_archive(name)
            || (may_be_misnamed && item.head(512).is_some_and(|head| starts_an_archive(&head)));
        let inner = match item.data().filter(|_| is_packed) {
            None => {
                files.push(item);
                continue;
            }
            Some(_) if depth >= limits::NESTING => Err(FileError::NestedTooDeep),
            Some(data) => unpacker.unpack(data)?.and_then(refuse_escapes),
        };
        match inner {
            Ok(mut inner) => {
                inner
                    .iter_mut()
                    .for_each(|entry| drop(entry.path.splice(..0, item.path.clone())));
                files.extend(expand(inner, intake, unpacker, depth + 1)?);
            }
            Err(cause) => files.push(Item {
                body: Body::Unreadable(cause),
                ..item
            }),
        }
    }
    Ok(files)
}

/// An archive with a path that leaves it is refused whole.
fn refuse_escapes(items: Vec<Item>) -> std::result::Result<Vec<Item>, FileError> {
    match items.iter().find(|item| item.escapes_archive()) {
        Some(item) => Err(FileError::HoldsEscapingPath(
            item.label().replace('\u{2215}', "/"),
        )),
        None => Ok(items),
    }
}

/// Cuts a name that is too long for Linux.
fn shorten(name: &mut String) {
    if name.len() > limits::NAME {
        let (stem, extension) = stem_and_extension(name);
        let start = |text: &'_ str, most| text[..text.floor_char_boundary(most)].to_owned();
        *name = start(stem, limits::NAME - 55) + &start(extension, 20);
    }
}

/// The folders of Python's virtual environments.
fn virtual_environments(items: &[Item]) -> Vec<Vec<String>> {
    let folder = |item: &Item| match item.path.as_slice() {
        [.., parent, name] if name == "pyvenv.cfg" && !is_archive(parent) => {
            Some(item.path[..item.path.len() - 1].to_vec())
        }
        _ => None,
    };
    items.iter().filter_map(folder).take(20).collect()
}

/// `main.py.bak`, `main.c~` or `.main.py`.
fn is_backup_of_source(name: &str, intake: &Intake) -> bool {
    let originals = [name.trim_matches(['~', '#']), stem_and_extension(name).0];
    could_be_work(name) && originals.iter().any(|name| intake.is_source(name))
}
