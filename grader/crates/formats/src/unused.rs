//! Reports every file of a problem that its loader did not use.
//!
//! A loader can get at a file only through [`Package`], which records it in [`UsedFiles`]. The
//! folder is then walked once more, so a file that a loader overlooks is reported without its help.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use globset::{GlobBuilder, GlobSet};
use salto_files::is_junk;
use salto_model::{Checker, Problem, WarningKind};
use walkdir::{DirEntry, WalkDir};

use crate::formats::{Format, plain};
use crate::package::Package;

/// The starts of the names that are documentation in any format, in small letters.
const DOCUMENTATION: [&str; 4] = ["readme", "license", "licence", "copying"];

/// The files that were read or put into the problem. Clones share one set.
#[derive(Clone, Default)]
pub(crate) struct UsedFiles(Rc<RefCell<HashSet<PathBuf>>>);

impl UsedFiles {
    pub fn add(&self, path: &Path) {
        let goes_up = path.components().any(|part| part == Component::ParentDir);
        let real = goes_up.then(|| path.canonicalize().ok()).flatten();
        self.0.borrow_mut().insert(real.unwrap_or(path.into()));
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.borrow().contains(path)
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.borrow().iter().cloned().collect()
    }
}

pub(crate) fn report(package: &Package, format: &Format, problem: &Problem) {
    let root = &package.root;
    let mut known = package.used.paths();
    known.extend(package.reported_as_unused());

    known.push(root.join(salto_model::HASHES_FILE));
    let named = package.options.named_by_user.iter();
    known.extend(named.filter_map(|path| path.canonicalize().ok()));
    known.retain(|path| path.starts_with(root) && path != root);
    let mut unused = unknown_entries(root, &known);
    if unused.is_empty() {
        return;
    }
    // Only now is it worth finding the files that are used through a link.
    let targets = known.iter().filter_map(|path| path.canonicalize().ok());
    let targets: Vec<_> = targets.filter(|path| path.starts_with(root)).collect();
    if targets.iter().any(|path| is_below_any(path, &unused)) {
        known.extend(targets);
        unused = unknown_entries(root, &known);
    }

    let glob = |text| GlobBuilder::new(text).literal_separator(true).build();
    let globs = format.documentation.iter().flat_map(|text| glob(text));
    let documentation = GlobSet::new(globs).unwrap_or_default();
    let matters = |entry: DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        !entry.file_type().is_dir()
            && !DOCUMENTATION.iter().any(|start| name.starts_with(start))
            && !documentation.is_match(entry.path().strip_prefix(root).unwrap_or(entry.path()))
    };
    for path in unused {
        let below = WalkDir::new(&path).follow_root_links(false).into_iter();
        if below.filter_entry(is_visible).flatten().any(matters) {
            package.warn(&path, kind_of(&path, format, problem));
        }
    }
}

fn is_visible(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !is_junk(&entry.file_name().to_string_lossy())
}

fn is_below_any(path: &Path, sorted: &[PathBuf]) -> bool {
    let before = &sorted[..sorted.partition_point(|other| other <= path)];
    before.last().is_some_and(|last| path.starts_with(last))
}

/// The files below `root` that are not `known`, sorted. A folder with nothing known in it is one entry.
fn unknown_entries(root: &Path, known: &[PathBuf]) -> Vec<PathBuf> {
    let files: HashSet<&Path> = known.iter().map(PathBuf::as_path).collect();
    let parents: HashSet<&Path> = known.iter().filter_map(|path| path.parent()).collect();
    let folders: HashSet<&Path> = parents.iter().flat_map(|path| path.ancestors()).collect();
    let searched = (folders
        .iter()
        .chain([&root])
        .collect::<HashSet<_>>()
        .into_iter())
    .filter(|folder| folder.starts_with(root))
    .filter(|folder| !folder.ancestors().any(|above| files.contains(above)));
    let entries = searched.flat_map(|folder| WalkDir::new(folder).min_depth(1).max_depth(1));
    let paths = entries
        .flatten()
        .filter(is_visible)
        .map(DirEntry::into_path);
    let mut unknown: Vec<_> = paths
        .filter(|path| !files.contains(&**path) && !folders.contains(&**path))
        .collect();
    unknown.sort();
    unknown
}

/// The warning for an unused file, with advice where its name shows what it was meant for.
fn kind_of(path: &Path, format: &Format, problem: &Problem) -> WarningKind {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.split('.').next().unwrap_or_default();
    let compares = matches!(problem.suite.checker, Some(Checker::Compare(_)));
    let advice = if path.is_dir() {
        return WarningKind::Unused;
    } else if ["check", "checker"].contains(&stem) && compares {
        "to judge by it, give --checker, or `checker` in salto.yaml"
    } else if !format.is_package() && plain::looks_like_a_test(&name) {
        "name a test like 1.in and 1.out, or input1.txt and output1.txt"
    } else {
        return WarningKind::Unused;
    };
    WarningKind::Skipped(advice.into())
}
