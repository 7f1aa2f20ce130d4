//! Writes a [`Generation`] so that an interruption leaves the old data whole: the new tree is made
//! beside the old one, and the two are exchanged in one step.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use salto_files::{ReadText, Store};
use salto_model::{Change, Content, Generation};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::same_text;
use crate::Error;

const SETTINGS: &str = "salto.yaml";
/// Hidden, so that what an interrupted command leaves is no part of a package.
const STAGING: &str = ".salto-gen-";

/// By path within the package: what a file will hold, or `None` to remove it.
type Edits = BTreeMap<PathBuf, Option<Content>>;

/// Writes the generation into its package. `prune` removes the unplanned cases.
pub fn write_in_place(generation: &Generation, prune: bool) -> Result<(), Error> {
    let mut edits = edits_of(generation, prune)?;
    let settings = edits.remove_entry(Path::new(SETTINGS));
    let mut by_top = BTreeMap::<PathBuf, Edits>::new();
    for (path, content) in edits {
        let folders = path
            .ancestors()
            .skip(1)
            .filter(|folder| !folder.as_os_str().is_empty());
        if let Some(link) = folders
            .map(|folder| generation.root.join(folder))
            .find(|folder| folder.is_symlink())
        {
            return Err(Error::LinkInTheWay(link));
        }
        let mut parts = path.iter();
        by_top
            .entry(parts.next().unwrap_or_default().into())
            .or_default()
            .insert(parts.collect(), content);
    }
    by_top.extend(settings.map(|(path, content)| (path, Edits::from([(PathBuf::new(), content)]))));

    let staging = stage_in(&generation.root)?;
    for (top, edits) in &by_top {
        let (old, new) = (generation.root.join(top), staging.path().join(top));
        if old.is_dir() {
            copy_tree(&old, &new, Sharing::Links)?;
        }
        apply(edits, &new)?;
    }
    by_top
        .keys()
        .try_for_each(|top| replace(&generation.root.join(top), &staging.path().join(top)))
}

/// Writes the whole package with the generation's data to `out`, which must be free, or hold no more
/// than an earlier copy of the package.
pub fn write_copy(
    generation: &Generation,
    store: &Store,
    out: &Path,
    prune: bool,
) -> Result<(), Error> {
    let out = std::path::absolute(out).map_err(Error::at(out))?;
    let parent = out.parent().unwrap_or(&out);
    let real = |path: &Path| path.ancestors().find_map(|known| known.canonicalize().ok());
    if real(&out)
        .zip(real(&generation.root))
        .is_some_and(|(out, root)| out.starts_with(root))
    {
        return Err(Error::OutInsidePackage(out));
    }
    fs::create_dir_all(parent).map_err(Error::at(parent))?;
    let staging = stage_in(parent)?;
    let new = staging.path().join("package");
    copy_tree(&generation.root, &new, Sharing::Nothing)?;
    apply(&edits_of(generation, prune)?, &new)?;
    expect_earlier_copy(generation, store, &out, &new)?;
    replace(&out, &new)
}

fn edits_of(generation: &Generation, prune: bool) -> Result<Edits, Error> {
    let mut edits: Edits = generation
        .other_files
        .iter()
        .map(|(path, content)| (path.clone(), Some(content.clone())))
        .collect();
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
    if !out.exists() {
        return Ok(());
    }
    let settings = |path: &Path| {
        let text = fs::read_to_string(path).unwrap_or_default();
        text.lines()
            .filter(|line| !line.starts_with("seed:"))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    for entry in WalkDir::new(out)
        .into_iter()
        .filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.path().is_dir()))
    {
        let old = entry
            .map_err(|error| Error::at(out)(error.into()))?
            .into_path();
        let within = old.strip_prefix(out).unwrap_or(&old);
        let twin = new.join(within);
        let content = Content::File(old.clone());
        let is_ours = twin.is_file()
            && (same_text(&Content::File(twin.clone()), &content)?
                || same_text(&Content::File(generation.root.join(within)), &content)?
                || within == Path::new(SETTINGS) && settings(&old) == settings(&twin)
                || store
                    .digest(&content)
                    .is_ok_and(|hash| store.blob(hash).is_some()));
        if !is_ours {
            return Err(Error::WouldBeLost(old));
        }
    }
    Ok(())
}

fn stage_in(folder: &Path) -> Result<TempDir, Error> {
    tempfile::Builder::new()
        .prefix(STAGING)
        .tempdir_in(folder)
        .map_err(Error::at(folder))
}

/// What a copy may have in common with its original.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sharing {
    /// Files are hard links, and symbolic links stay. Good for a copy that takes the original's place.
    Links,
    Nothing,
}

fn copy_tree(from: &Path, to: &Path, sharing: Sharing) -> Result<(), Error> {
    let is_ours = |entry: &walkdir::DirEntry| {
        entry
            .file_name()
            .as_encoded_bytes()
            .starts_with(STAGING.as_bytes())
    };
    for entry in WalkDir::new(from)
        .follow_links(sharing == Sharing::Nothing)
        .into_iter()
        .filter_entry(|entry| !is_ours(entry))
    {
        let entry = entry.map_err(|error| Error::at(from)(error.into()))?;
        let target = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        let copied = match entry.file_type() {
            kind if kind.is_dir() || entry.depth() == 0 => fs::create_dir_all(&target),
            kind if kind.is_symlink() => fs::read_link(entry.path())
                .and_then(|link| std::os::unix::fs::symlink(link, &target)),
            kind if kind.is_file()
                && sharing == Sharing::Links
                && fs::hard_link(entry.path(), &target).is_ok() =>
            {
                Ok(())
            }
            kind if kind.is_file() => fs::copy(entry.path(), &target).map(drop),
            _ => Ok(()),
        };
        copied.map_err(Error::at(entry.path()))?;
    }
    Ok(())
}

fn apply(edits: &Edits, top: &Path) -> Result<(), Error> {
    for (within, content) in edits {
        let path: PathBuf = top.iter().chain(within).collect();
        let edit = || {
            // What is there may be a link to the old file, which must not change.
            fs::remove_file(&path).or_else(|error| {
                if error.kind() == io::ErrorKind::NotFound {
                    Ok(())
                } else {
                    Err(error)
                }
            })?;
            let Some(content) = content else {
                return Ok(());
            };
            fs::create_dir_all(path.parent().unwrap_or(top))?;
            let mut file = File::create(&path)?;
            io::copy(&mut content.open()?, &mut file)?;
            file.flush()
        };
        edit().map_err(Error::at(&path))?;
    }
    Ok(())
}

/// Puts `new` in the place of `old`, and leaves what was there in the staging folder.
fn replace(old: &Path, new: &Path) -> Result<(), Error> {
    let swap = || {
        if !new.exists() {
            return fs::remove_file(old);
        }
        if !old.is_dir() {
            return fs::rename(new, old);
        }
        renameat_with(CWD, new, CWD, old, RenameFlags::EXCHANGE).or_else(|_| {
            // Some file systems, NFS among them, cannot exchange.
            let aside = new.with_added_extension("old");
            fs::rename(old, &aside)?;
            fs::rename(new, old).inspect_err(|_| drop(fs::rename(&aside, old)))
        })
    };
    swap().map_err(Error::at(old))
}
