//! The part of the host's file tree that a run may see.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// The most symbolic links that the kernel follows in one path.
const MAX_LINKS: u32 = 40;

/// Readable paths, resolved into real paths and the symbolic links that lead to them.
#[derive(Clone, Default)]
pub(super) struct Layout {
    /// Each link with its target.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// Folders that must exist, though nothing in them is readable.
    pub folders: BTreeSet<PathBuf>,
    /// The real paths of the readable files and folders, with whether each is a folder.
    pub readable: BTreeMap<PathBuf, bool>,
}

impl Layout {
    /// Adds `path`, unless it does not exist.
    pub fn add(&mut self, path: &Path) {
        let mut links_left = MAX_LINKS;
        if let Some(real) = self.resolve(PathBuf::from("/"), path, &mut links_left) {
            let is_folder = real.is_dir();
            self.readable.insert(real, is_folder);
        }
    }

    /// Whether the real path `path` is at or below a readable one.
    pub fn contains(&self, path: &Path) -> bool {
        path.ancestors()
            .any(|above| self.readable.contains_key(above))
    }

    /// The entries of `folder` that are readable, or that lead to something readable.
    pub fn entries_of(&self, folder: &Path) -> BTreeSet<OsString> {
        let paths = self.links.keys().chain(&self.folders);
        paths
            .chain(self.readable.keys())
            .filter_map(|path| path.strip_prefix(folder).ok()?.iter().next())
            .map(OsStr::to_owned)
            .collect()
    }

    fn resolve(&mut self, mut real: PathBuf, path: &Path, links_left: &mut u32) -> Option<PathBuf> {
        for part in path.components() {
            if part == Component::ParentDir {
                self.folders.insert(real.clone());
                real.pop();
            } else if part != Component::CurDir {
                let next = real.join(part);
                if next.starts_with("/proc") {
                    return None;
                }
                real = match fs::read_link(&next) {
                    Ok(target) => {
                        *links_left = links_left.checked_sub(1)?;
                        let end = self.resolve(real, &target, links_left)?;
                        self.links.insert(next, target);
                        end
                    }
                    Err(error) if error.kind() == io::ErrorKind::InvalidInput => next,
                    Err(_) => return None,
                };
            }
        }
        Some(real)
    }
}
