//! Finding the students in a download, below any wrapping folders, sections and outer archives.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use salto_model::class::ClassWarning;

use super::archive::{Unpacker, is_archive, paths_in_zip};
use super::data::{Data, Spool};
use super::item::{FileError, Item};
use super::junk::{could_be_work, is_junk};
use super::{Intake, folder};
use crate::error::{DownloadError, Error, Result};
use crate::limits;
use crate::names::{mentions, stem_and_extension, words};
use crate::platform::{self, Sorted, is_platform_name, is_platform_path};

/// Whether students give this name to their own files and folders.
fn is_usual_in_a_project(name: &str) -> bool {
    const NAMES: [&str; 6] = ["src", "main", "include", "lib", "test", "solution"];
    NAMES.contains(&stem_and_extension(name).0.to_lowercase().as_str())
}

impl Intake<'_> {
    /// The download at `path`, sorted by student.
    pub(super) fn sort(&self, path: &Path, spool: &mut Spool) -> Result<Sorted> {
        let metadata =
            fs::metadata(path).map_err(|cause| Error::download(path, FileError::from(cause)))?;
        let mut unpacker = Unpacker::new(spool, limits::DOWNLOAD, self.encoding);
        let mut items = if metadata.is_dir() {
            folder::list(path, &self.excluded, self.encoding)?
        } else if metadata.is_file() {
            let refused = |cause| Error::download(path, DownloadError::NotAClass(cause));
            let unpacked = unpacker.unpack(&Data::Disk(path.to_owned()));
            unpacked.map_err(|error| error.into_error(refused))?
        } else {
            return Err(Error::download(path, DownloadError::SpecialFile));
        };
        let root = path.file_stem().unwrap_or_default().to_string_lossy();
        let (mut warnings, mut may_be_wrapped) = (Vec::new(), true);
        let mut sorted = loop {
            let names = items.iter().map(|item| &item.path[0]);
            let hidden: BTreeSet<&String> = names.filter(|name| could_be_work(name)).collect();
            if !hidden.is_empty() {
                warnings.push(ClassWarning::HiddenFiles(
                    hidden.into_iter().cloned().collect(),
                ));
            }
            items.retain(|item| !is_junk(&item.path[0]));
            if let Some(sorted) = platform::sort(&items, &root, self) {
                break sorted;
            } else if self.layout.is_some() {
                if items.is_empty() || items.iter().any(|item| item.path[0] != items[0].path[0]) {
                    let names: BTreeSet<String> = items.iter().map(Item::label).collect();
                    return Err(Error::download(
                        path,
                        DownloadError::LayoutMismatch(names.into_iter().collect()),
                    ));
                }
                strip_top_folder(&mut items);
            } else if !may_be_wrapped {
                break platform::plain::sort(&items, self);
            } else if self.is_wrapped(&items, path, metadata.is_file()) {
                strip_top_folder(&mut items);
            } else if let Some(sections) = self.sections(&items) {
                warnings.push(ClassWarning::Sections(
                    sections.into_iter().map(str::to_owned).collect(),
                ));
                strip_top_folder(&mut items);
                may_be_wrapped = false;
            } else {
                may_be_wrapped = false;
                if items
                    .iter()
                    .all(|item| is_a_platforms_zip(item, items.len()))
                {
                    for item in std::mem::take(&mut items) {
                        let Some(data) = item.data() else { continue };
                        let refused = |cause| Error::download(&path.join(item.label()), cause);
                        items.extend(
                            unpacker
                                .unpack(data)
                                .map_err(|why| why.into_error(refused))?,
                        );
                    }
                }
            }
        };
        sorted.warnings.splice(..0, warnings);
        Ok(sorted)
    }

    /// The folders at the top, if each holds students rather than one student's files.
    fn sections<'a>(&self, items: &'a [Item]) -> Option<Vec<&'a str>> {
        // Per folder, each name within it, and whether that can hold several files.
        let mut folders: BTreeMap<&str, BTreeMap<&str, bool>> = BTreeMap::new();
        for item in items {
            let within = folders.entry(&item.path[0]).or_default();
            let holds_files = item.path.len() > 2 || is_archive(item.name());
            if let Some(name) = item.path.get(1).filter(|name| !is_junk(name))
                && (holds_files || self.is_source(name) || is_platform_name(name))
            {
                within.insert(name, holds_files);
            }
        }
        let is_no_student = |name: &str| {
            is_usual_in_a_project(name)
                || self.problems.iter().any(|problem| mentions(name, problem))
        };
        let is_section = |(folder, within): (&&str, &BTreeMap<&str, bool>)| {
            let says_so = words(folder)
                .iter()
                .any(|word| ["section", "period", "cohort"].contains(&word.as_str()));
            let is_student = |(name, holds_files): (&&str, &bool)| {
                is_platform_name(name) || (!is_no_student(name) && (*holds_files || says_so))
            };
            !is_no_student(folder)
                && !is_platform_name(folder)
                && within.len() > usize::from(!says_so)
                && within.iter().all(is_student)
        };
        // Students' own folders share names, such as `old` and `v2`.
        let names = || folders.values().flat_map(BTreeMap::keys);
        let differ = names().collect::<BTreeSet<_>>().len() == names().count();
        (folders.len() > 1 && differ && folders.iter().all(is_section))
            .then(|| folders.into_keys().collect())
    }

    /// Whether everything is in one folder that is not a student's. An archive is expected to have
    /// such a folder, so less evidence is asked of it.
    fn is_wrapped(&self, items: &[Item], download: &Path, from_archive: bool) -> bool {
        let Some(top) = items.first().map(|item| &item.path[0]) else {
            return false;
        };
        let is_problem =
            |name: &str| platform::plain::is_problem(stem_and_extension(name).0, &self.problems);
        if items.iter().any(|item| item.path[0] != *top) || is_platform_name(top) {
            return false;
        }
        let is_named_as_class = top.eq_ignore_ascii_case("submissions")
            || download
                .file_stem()
                .is_some_and(|stem| stem == top.as_str());
        if is_named_as_class && !is_problem(top) && items.iter().any(|item| item.path.len() > 1) {
            return true;
        }
        // Each name within, and whether it can hold several files.
        let mut within: HashMap<&str, bool> = HashMap::new();
        for item in items
            .iter()
            .filter(|item| item.path.get(1).is_some_and(|name| !is_junk(name)))
        {
            let holds_files = item.path.len() > 2 || item.is_folder() || is_archive(item.name());
            within.insert(&item.path[1], holds_files);
        }
        let is_a_students = |(name, holds_files): (&&str, &bool)| {
            is_usual_in_a_project(name) || (is_problem(name) && !(from_archive && *holds_files))
        };
        // One such name among many is the teacher's own solution.
        let like_a_students = within.iter().filter(|entry| is_a_students(*entry)).count();
        let is_a_class =
            like_a_students == 0 || (from_archive && like_a_students == 1 && within.len() > 3);
        let folders = within.values().filter(|holds_files| **holds_files).count();
        let has_several_students = match from_archive {
            true => within.len() > 1 || folders == 1,
            false => folders > 1,
        };
        let names_a_problem = |name: &&str| self.problems.iter().any(|own| mentions(name, own));
        let is_one_program = within.len() == 1 && within.keys().any(names_a_problem);
        within.keys().any(|name| is_platform_name(name))
            || (is_a_class && has_several_students && !is_one_program)
    }
}

fn strip_top_folder(items: &mut Vec<Item>) {
    items.retain(|item| item.path.len() > 1);
    items.iter_mut().for_each(|item| drop(item.path.remove(0)));
}

/// Whether `item`, one of `count` in the download, is itself a platform's download.
fn is_a_platforms_zip(item: &Item, count: usize) -> bool {
    let is_candidate =
        item.path.len() == 1 && is_archive(item.name()) && !is_platform_name(item.name());
    let paths = item
        .data()
        .filter(|_| is_candidate)
        .map(paths_in_zip)
        .unwrap_or_default();
    if count == 1 {
        return paths.iter().any(|path| is_platform_path(path));
    }
    // Among several archives, a student's own files may happen to look like a platform's.
    paths
        .iter()
        .filter(|path| path.split('/').any(is_platform_name))
        .count()
        * 2
        > paths.len()
}
