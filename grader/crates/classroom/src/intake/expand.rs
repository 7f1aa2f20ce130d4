//! Unpacking the archives within one attempt, and leaving out its junk.

use super::Intake;
use super::archive::{UnpackError, Unpacker, is_archive, starts_an_archive};
use super::item::{Body, FileError, Item};
use super::junk::{could_be_work, is_junk, is_within_venv};
use crate::error::Result;
use crate::limits;
use crate::names::stem_and_extension;

/// The files among `items` without junk, and with each archive turned into a folder of its name.
pub(super) fn expand(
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
            Some(data) => match unpacker.unpack(data) {
                Ok(inner) => refuse_escapes(inner),
                Err(UnpackError::Archive(cause)) => Err(cause),
                Err(UnpackError::Scratch(error)) => return Err(error),
            },
        };
        match inner {
            Ok(mut inner) => {
                for entry in &mut inner {
                    entry.path.splice(..0, item.path.clone());
                }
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
fn refuse_escapes(items: Vec<Item>) -> Result<Vec<Item>, FileError> {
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
