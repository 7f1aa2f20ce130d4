//! Writes a [`Generation`] in one step, so that an interruption leaves the old data whole.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use salto_files::{FolderUpdate, ReadText, Store, WORK_FOLDER};
use salto_model::{Case, Change, Content, Generation};
use walkdir::{DirEntry, WalkDir};

use super::same_text;
use crate::Error;

const SETTINGS: &str = "salto.yaml";

/// By path within the package: what a file will hold, or `None` to remove it.
type Edits = BTreeMap<PathBuf, Option<Content>>;

/// Writes `generation` into its package. `prune` removes the unplanned cases.
pub fn write_in_place(generation: &Generation, prune: bool) -> Result<(), Error> {
    let mut update = FolderUpdate::begin(&generation.root, || ())?;
    for (path, content) in edits_of(generation, prune)? {
        match content {
            Some(content) => update.copy(path, &content)?,
            None => update.remove(path),
        }
    }
    Ok(update.commit()?)
}

/// Writes the whole package with the data of `generation` to `out`, which must be free, or hold no
/// more than an earlier copy of the package.
pub fn write_copy(
    generation: &Generation,
    store: &Store,
    out: &Path,
    prune: bool,
) -> Result<(), Error> {
    let (root, out) = (
        &generation.root,
        std::path::absolute(out).map_err(Error::at(out))?,
    );
    let real = |path: &Path| path.ancestors().find_map(|known| known.canonicalize().ok());
    if real(&out)
        .zip(real(root))
        .is_some_and(|(out, root)| out.starts_with(root))
    {
        return Err(Error::OutInsidePackage(out));
    }
    let (update, edits) = (
        FolderUpdate::begin(&out, || ())?,
        edits_of(generation, prune)?,
    );
    for entry in files_in(root) {
        let entry = entry?;
        let within = entry.path().strip_prefix(root).unwrap_or(entry.path());
        if !edits.contains_key(within) {
            let mode =
                fs::metadata(entry.path()).map_or(0o666, |metadata| metadata.permissions().mode());
            update.create(within, mode, |file| {
                std::io::copy(&mut fs::File::open(entry.path())?, file).map(drop)
            })?;
        }
    }
    for (path, content) in &edits {
        if let Some(content) = content {
            update.copy(path, content)?;
        }
    }
    expect_earlier_copy(generation, store, &out, &update.staged())?;
    Ok(update.commit()?)
}

/// Writes each case as `NAME.in` and `NAME.ans` into `out`, which must be free or empty.
pub fn write_loose(cases: &[Case], out: &Path) -> Result<(), Error> {
    let update = FolderUpdate::begin(out, || ())?;
    if let Some(old) = files_in(out).next() {
        return Err(Error::OutNotEmpty(old?.into_path()));
    }
    for case in cases {
        update.copy(format!("{}.in", case.name), &case.input)?;
        update.copy(format!("{}.ans", case.name), &case.answer)?;
    }
    Ok(update.commit()?)
}

/// The files in and below `folder`, through links, without the work folder of an update.
fn files_in(folder: &Path) -> impl Iterator<Item = Result<DirEntry, Error>> {
    let entries = WalkDir::new(folder).follow_links(true).into_iter();
    entries
        .filter_entry(|entry| entry.file_name() != WORK_FOLDER)
        .filter(|entry| {
            entry
                .as_ref()
                .map_or(true, |entry| entry.file_type().is_file())
        })
        .map(|entry| entry.map_err(|error| Error::at(folder)(error.into())))
}

fn edits_of(generation: &Generation, prune: bool) -> Result<Edits, Error> {
    let mut edits: Edits = generation
        .other_files
        .iter()
        .map(|(path, content)| (path.clone(), Some(content.clone())))
        .collect();
    let removed = generation
        .removed
        .iter()
        .filter_map(|path| path.strip_prefix(&generation.root).ok());
    edits.extend(removed.map(|path| (path.to_owned(), None)));
    for case in &generation.cases {
        let keep = match case.change {
            Change::New | Change::InputChanged | Change::AnswerChanged => true,
            Change::Unplanned if prune => false,
            Change::Unplanned | Change::Unchanged | Change::Rejected(_) => continue,
        };
        for (path, content) in &case.files {
            let outside = |_| Error::OutsidePackage(path.clone());
            edits.insert(
                path.strip_prefix(&generation.root)
                    .map_err(outside)?
                    .to_owned(),
                keep.then(|| content.clone()),
            );
        }
    }
    if generation.seed_changed {
        let path = generation.root.join(SETTINGS);
        let old = if path.exists() {
            Content::File(path.clone())
                .read_text()
                .map_err(Error::at(&path))?
        } else {
            Vec::new()
        };
        let old = String::from_utf8_lossy(&old);
        let mut lines: Vec<_> = old.lines().map(str::to_owned).collect();
        let line = format!("seed: {}", generation.seed);
        match lines.iter_mut().find(|line| line.starts_with("seed:")) {
            Some(old) => *old = line,
            None => lines.push(line),
        }
        edits.insert(
            SETTINGS.into(),
            Some((lines.join("\n") + "\n").as_str().into()),
        );
    }
    Ok(edits)
}

/// Fails if replacing `out` by `new` would lose anything but generated data.
fn expect_earlier_copy(
    generation: &Generation,
    store: &Store,
    out: &Path,
    new: &Path,
) -> Result<(), Error> {
    let settings = |path: &Path| {
        let text = fs::read_to_string(path).unwrap_or_default();
        text.lines()
            .filter(|line| !line.starts_with("seed:"))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    for entry in files_in(out) {
        let old = entry?.into_path();
        let within = old.strip_prefix(out).unwrap_or(&old);
        let replacement = new.join(within);
        let content = Content::File(old.clone());
        let is_replaceable = replacement.is_file()
            && (same_text(&Content::File(replacement.clone()), &content)?
                || same_text(&Content::File(generation.root.join(within)), &content)?
                || within == Path::new(salto_model::HASHES_FILE)
                || within == Path::new(super::record::FILE)
                || within == Path::new(SETTINGS) && settings(&old) == settings(&replacement)
                || store
                    .digest(&content)
                    .is_ok_and(|hash| store.blob(hash).is_some()));
        if !is_replaceable {
            return Err(Error::WouldBeLost(old));
        }
    }
    Ok(())
}
