//! Opening one student's upload: attempts, archives within archives, and what cannot be read.

use std::collections::BTreeMap;

use salto_model::class::{Absence, Ungraded};

use super::archive::{LEAVES, Unpacker, is_archive};
use super::deal::{self, Share};
use super::item::{Body, Item, Spool, could_be_work, is_litter, is_within_venv};
use super::platform::{Handed, Owner};
use super::source::Kind;
use super::{Intake, Upload, renamed};
use crate::error::Result;
use crate::limits;
use crate::words::stem_and_ending;

/// For each problem, takes the latest attempt that has anything for it. An attempt that cannot be
/// read is not passed over for an earlier one.
pub(crate) fn open(
    owner: Owner,
    files: Vec<Handed>,
    intake: &Intake,
    spool: &mut Spool,
) -> Result<Upload> {
    let mut attempts: BTreeMap<String, Vec<Handed>> = BTreeMap::new();
    for file in files {
        attempts.entry(file.attempt.clone()).or_default().push(file);
    }
    let count = attempts.len();
    let mut unpacker = Unpacker::new(spool, limits::UPLOAD, intake.encoding);
    let nothing = Share::Nothing(Ungraded::new(Absence::Missing, "nothing was handed in"));
    let mut shares = vec![nothing; intake.problems.len()];
    let mut late = false;
    for (index, (time, files)) in attempts.into_iter().enumerate().rev() {
        let mut notes = Vec::new();
        if count > 1 {
            let which = if index + 1 == count {
                "the latest"
            } else {
                "the latest with a program for this problem"
            };
            notes.push(format!(
                "attempt {} of {count} counts ({time}), as {which}",
                index + 1
            ));
        }
        let files = renamed::restore(files, &intake.problems, &mut notes);
        let is_late = files.iter().any(|file| file.late)
            || intake
                .due
                .as_ref()
                .is_some_and(|due| due.is_missed_at(&time));
        let items = expand(
            files.into_iter().map(|file| file.item).collect(),
            &mut unpacker,
            0,
        )?;
        for (share, found) in shares
            .iter_mut()
            .zip(deal::deal(items, &intake.problems, notes))
        {
            let Share::Nothing(so_far) = share else {
                continue;
            };
            if !matches!(found, Share::Nothing(_)) {
                late |= is_late;
                *share = found;
            } else if so_far.absence == Absence::Missing {
                late |= is_late && count == 1;
                *share = found;
            }
        }
        if !shares
            .iter()
            .any(|share| matches!(share, Share::Nothing(_)))
        {
            break;
        }
    }
    let settle = |share| match share {
        Share::Program(program) => Ok(program),
        Share::Trouble(ungraded) | Share::Nothing(ungraded) => Err(ungraded),
    };
    Ok(Upload {
        id: owner.id,
        name: owner.name,
        late,
        moodle_folder: owner.moodle_folder,
        programs: shares.into_iter().map(settle).collect(),
    })
}

/// The files among `items` without litter, and with each archive turned into a folder of its name.
fn expand(items: Vec<Item>, unpacker: &mut Unpacker, depth: usize) -> Result<Vec<Item>> {
    let mut files = Vec::new();
    let settings = items.iter().filter(|item| {
        item.path.len() > 1
            && item.name() == "pyvenv.cfg"
            && !is_archive(&item.path[item.path.len() - 2])
    });
    let environments: Vec<Vec<String>> = settings
        .take(20)
        .map(|item| item.path[..item.path.len() - 1].to_vec())
        .collect();
    for mut item in items {
        if is_installed(&item.path, &environments) || item.is_folder() {
            continue;
        }
        if let Some(litter) = item.path.iter().position(|part| is_litter(part)) {
            if litter + 1 == item.path.len() && is_a_sources_backup(item.name()) {
                files.push(Item {
                    body: Body::Backup,
                    ..item
                });
            }
            continue;
        }
        for part in item
            .path
            .iter_mut()
            .filter(|part| part.len() > limits::NAME)
        {
            let (stem, ending) = stem_and_ending(part);
            let start = |text: &'_ str, most| text[..text.floor_char_boundary(most)].to_owned();
            *part = start(stem, limits::NAME - 55) + &start(ending, 20);
        }
        if item.path.is_empty() {
            item.path.push("the upload".into());
        }
        let Some(data) = item.data().filter(|_| is_archive(item.name())) else {
            files.push(item);
            continue;
        };
        let inner = match depth < limits::NESTING {
            true => unpacker.unpack(data)?,
            false => Err(format!(
                "archives are nested more than {} deep",
                limits::NESTING
            )),
        };
        let inner = inner.and_then(|inner| {
            match inner
                .iter()
                .find(|item| matches!(&item.body, Body::Refused(why) if why == LEAVES))
            {
                Some(leaver) => Err(format!(
                    "the path {} leaves the archive",
                    leaver.label().replace('\u{2215}', "/")
                )),
                None => Ok(inner),
            }
        });
        match inner {
            Ok(mut inner) => {
                inner
                    .iter_mut()
                    .for_each(|entry| drop(entry.path.splice(..0, item.path.clone())));
                files.extend(expand(inner, unpacker, depth + 1)?);
            }
            Err(why) => files.push(Item {
                body: Body::Refused(why),
                ..item
            }),
        }
    }
    Ok(files)
}

/// Whether `path` is a part of one of Python's virtual `environments`, or of one named as usual.
fn is_installed(path: &[String], environments: &[Vec<String>]) -> bool {
    let is_within =
        |folder: &Vec<String>| path.starts_with(folder) && path.len() > folder.len() + 1;
    environments.iter().any(is_within) || is_within_venv(path)
}

/// `main.py.bak`, `main.c~` or `.main.py`.
fn is_a_sources_backup(name: &str) -> bool {
    let mut meant = [name.trim_matches(['~', '#']), stem_and_ending(name).0].into_iter();
    could_be_work(name) && meant.any(|name| Kind::of(name).is_some())
}
