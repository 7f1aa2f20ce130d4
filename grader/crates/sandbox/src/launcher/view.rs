//! A view is what a run sees of the host's files. The last few are cached, since consecutive runs
//! usually have the same readable paths.

use std::ffi::{CString, OsStr};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::layout::Layout;
use super::temporary::TemporaryFolders;
use super::{c_path, landlock, root};
use crate::error::Step;
use crate::protection::Confinement;
use crate::system;

const CACHED_VIEWS: usize = 8;

pub(super) struct View {
    pub enforcement: Enforcement,
    pub layout: Layout,
    pub temporary: TemporaryFolders,
    /// Whether it was made for the current run, and not taken from the cache.
    pub is_new: bool,
    /// The paths that it was made for.
    key: Vec<PathIdentity>,
}

/// What keeps a run to its view.
pub(super) enum Enforcement {
    /// A folder to make the run's root, and the mount that holds it.
    Root {
        folder: CString,
        base: PathBuf,
    },
    /// A Landlock ruleset.
    Rules(OwnedFd),
    None,
}

/// A path with its device and inode. A view keeps showing a file that has since been replaced, so
/// the path alone is not enough.
type PathIdentity = (CString, Option<(u64, u64)>);

pub(super) struct Views {
    confinement: Confinement,
    scratch: PathBuf,
    working_folder: PathBuf,
    /// What every run may read.
    system: Layout,
    /// The most recently used comes last.
    cache: Vec<View>,
    /// How many have been made; it gives each view's folders their names.
    count: u64,
}

impl Views {
    pub fn new(confinement: Confinement, scratch: &Path, working_folder: PathBuf) -> Self {
        let mut system = Layout::default();
        if confinement != Confinement::None {
            let devices = system::DEVICES.map(PathBuf::from);
            for path in system::subtrees().into_iter().chain(devices) {
                system.add(&path);
            }
        }
        Self {
            confinement,
            scratch: scratch.into(),
            working_folder,
            system,
            cache: Vec::new(),
            count: 0,
        }
    }

    /// The view in which `readable` can be read. It becomes the current one.
    pub fn get(&mut self, readable: &[CString]) -> io::Result<&View> {
        let identify = |path: &CString| {
            let stat = rustix::fs::stat(&**path).ok();
            (path.clone(), stat.map(|stat| (stat.st_dev, stat.st_ino)))
        };
        let key: Vec<_> = readable.iter().map(identify).collect();
        let view = match self.cache.iter().position(|view| view.key == key) {
            Some(index) => View {
                is_new: false,
                ..self.cache.remove(index)
            },
            None => self.make(key)?,
        };
        if self.cache.len() == CACHED_VIEWS {
            self.cache.remove(0).remove()?;
        }
        Ok(self.cache.push_mut(view))
    }

    /// The view that [`Self::get`] returned last.
    pub fn current(&self) -> io::Result<&View> {
        let view = self.cache.last();
        view.ok_or_else(|| io::Error::other("the run has no view"))
    }

    /// Removes the current view if a run has used its temporary folders, so that no later run
    /// finds what was left there.
    pub fn discard_if_written_to(&mut self) -> io::Result<()> {
        let used = self.cache.pop_if(|view| !view.temporary.are_untouched());
        used.map_or(Ok(()), View::remove)
    }

    fn make(&mut self, key: Vec<PathIdentity>) -> io::Result<View> {
        self.count += 1;
        let mut layout = self.system.clone();
        for (path, _) in &key {
            layout.add(Path::new(OsStr::from_bytes(path.to_bytes())));
        }
        let prefix = self.scratch.join(format!("tmp-{}", self.count));
        let make_temporary =
            |layout: &Layout| TemporaryFolders::new(&prefix, layout).step("make a private /tmp");
        let (enforcement, temporary) = match self.confinement {
            Confinement::Namespaces(_) => {
                let temporary = make_temporary(&layout)?;
                let base = PathBuf::from(format!("/proc/{}", self.count));
                let folder = root::build(&base, &layout, &self.working_folder, &temporary);
                let folder = c_path(folder.step("build a root folder")?)?;
                (Enforcement::Root { folder, base }, temporary)
            }
            Confinement::Landlock { abi, .. } => {
                layout.add(&self.working_folder);
                let temporary = make_temporary(&layout)?;
                let writable = temporary.iter().map(|folder| &folder.real);
                let writable: Vec<_> = writable.chain([&self.working_folder]).collect();
                writable.iter().for_each(|folder| layout.add(folder));
                let rules = landlock::ruleset(abi, layout.readable.keys(), &writable);
                let rules = rules.step("make Landlock rules")?;
                (Enforcement::Rules(rules), temporary)
            }
            Confinement::None => (Enforcement::None, TemporaryFolders::default()),
        };
        temporary.mark_untouched()?;
        Ok(View {
            enforcement,
            layout,
            temporary,
            is_new: true,
            key,
        })
    }
}

impl View {
    fn remove(self) -> io::Result<()> {
        if let Enforcement::Root { base, .. } = &self.enforcement {
            root::remove(base).step("remove an old root folder")?;
        }
        self.temporary.remove().step("remove a private /tmp")
    }
}
