//! A run's own `/tmp`, `/var/tmp` and `/dev/shm`. They are folders in the scratch folder, so what
//! is written there counts against the run's limits.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustix::fs::CWD;

use super::layout::Layout;
use super::make_folder;
use crate::scratch::{Scratch, is_untouched, mark_untouched, open_folder};

const PATHS: [&str; 3] = ["/tmp", "/var/tmp", "/dev/shm"];

/// One of the three.
pub(super) struct TemporaryFolder {
    /// Where runs find it.
    pub path: &'static Path,
    /// Where it really is.
    pub real: PathBuf,
    pub fd: OwnedFd,
    /// The entries that are the host's, since a readable path such as a build lies below them.
    pub host_entries: BTreeSet<OsString>,
}

/// The temporary folders of one view.
#[derive(Clone, Default)]
pub(super) struct TemporaryFolders(Rc<[TemporaryFolder]>);

impl TemporaryFolders {
    /// Makes them, with names that start with `prefix`. One that `layout` makes readable as a whole
    /// stays the host's.
    pub fn new(prefix: &Path, layout: &Layout) -> io::Result<Self> {
        let paths = PATHS.into_iter().map(Path::new);
        let own = paths.filter(|path| !layout.contains(path) && !layout.links.contains_key(*path));
        let make = |(index, path): (usize, &'static Path)| {
            let real = prefix.with_extension(index.to_string());
            make_folder(&real)?;
            Ok(TemporaryFolder {
                path,
                fd: open_folder(CWD, &real)?,
                real,
                host_entries: layout.entries_of(path),
            })
        };
        let folders: io::Result<_> = own.enumerate().map(make).collect();
        folders.map(Self)
    }

    pub fn iter(&self) -> impl Iterator<Item = &TemporaryFolder> {
        self.0.iter()
    }

    /// The folder that holds a run's absolute `path`, and the path within it.
    pub fn find<'a>(&self, path: &'a Path) -> Option<(&TemporaryFolder, &'a Path)> {
        self.iter().find_map(|folder| {
            let within = path.strip_prefix(folder.path).ok()?;
            match within.iter().next() {
                None => Some((folder, Path::new("."))),
                Some(name) if name == ".." || folder.host_entries.contains(name) => None,
                Some(_) => Some((folder, within)),
            }
        })
    }

    pub fn mark_untouched(&self) -> io::Result<()> {
        self.iter()
            .try_for_each(|folder| mark_untouched(folder.fd.as_fd()))
    }

    pub fn are_untouched(&self) -> bool {
        self.iter().all(|folder| is_untouched(folder.fd.as_fd()))
    }

    pub fn remove(&self) -> io::Result<()> {
        for folder in self.iter() {
            Scratch::new(folder.fd.try_clone()?)?.remove_entries()?;
            std::fs::remove_dir(&folder.real)?;
        }
        Ok(())
    }
}
