//! Measures what a run adds to its scratch folder.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::fs::{AtFlags, CWD, FileType, Mode, OFlags, Stat, fstatfs, openat, statat};
use salto_model::{ByteSize, Tier};

use super::census::Process;
use super::key::Key;
use super::root;
use crate::scratch::{MAX_DEPTH, MAX_ENTRIES, is_untouched, kind, names, open_folder};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Use {
    bytes: u64,
    entries: u64,
}

pub(super) struct Disk {
    folder: OwnedFd,
    path: CString,
    key: Key,
    /// If the folder is a tmpfs of its own, its present size. Otherwise it has to be walked.
    tmpfs: Option<Use>,
    /// What salto put there.
    given: Use,
    /// The limit, rounded up to whole blocks.
    limit: u64,
}

impl Disk {
    pub fn new(path: &Path, tier: Tier, key: Key) -> io::Result<Self> {
        Ok(Self {
            folder: open_folder(CWD, path)?,
            path: root::text(path)?,
            key,
            tmpfs: (tier == Tier::Namespaces).then(Use::default),
            given: Use::default(),
            limit: 0,
        })
    }

    pub fn folder(&self) -> BorrowedFd<'_> {
        self.folder.as_fd()
    }

    pub fn begin(&mut self, limit: ByteSize) -> io::Result<()> {
        self.limit = limit.0.next_multiple_of(crate::system::page_size());
        self.given = self
            .measure(&[])
            .ok_or_else(|| io::Error::other("it holds too many files"))?;
        // A little more than is allowed, so that passing the limit can be told from meeting it.
        self.resize(Use {
            bytes: self.given.bytes + self.limit + 1,
            entries: self.given.entries + MAX_ENTRIES + 1,
        })
    }

    /// Lifts the cap, so that salto can put in the next run's files whatever their size.
    pub fn make_room(&mut self) -> io::Result<()> {
        self.resize(Use {
            bytes: 1 << 50,
            entries: 1 << 30,
        })
    }

    fn resize(&mut self, size: Use) -> io::Result<()> {
        if self.tmpfs.is_some_and(|present| present != size) {
            let options = CString::new(format!("size={},nr_inodes={}", size.bytes, size.entries))?;
            let flags = libc::MS_REMOUNT | libc::MS_NOSUID | libc::MS_NODEV;
            self.key.mount(c"tmpfs", &self.path, flags, &options)?;
            self.tmpfs = Some(size);
        }
        Ok(())
    }

    /// The bytes that the run has added, or `None` if it has passed the limit.
    pub fn added(&self, processes: &[Process]) -> Option<u64> {
        let now = self.measure(processes)?;
        let bytes = now.bytes.saturating_sub(self.given.bytes);
        (bytes <= self.limit && now.entries <= self.given.entries + MAX_ENTRIES).then_some(bytes)
    }

    /// `None` if the folder has been made too deep, too crowded or unreadable to be measured.
    fn measure(&self, processes: &[Process]) -> Option<Use> {
        if self.tmpfs.is_some() {
            let stat = fstatfs(&self.folder).ok()?;
            return Some(Use {
                bytes: (stat.f_blocks - stat.f_bfree) * stat.f_bsize as u64,
                entries: stat.f_files - stat.f_ffree,
            });
        }
        let mut sizes = BTreeMap::new();
        let mut entries = 0;
        let mut note = |stat: &Stat| {
            let size = (stat.st_size as u64).min(stat.st_blocks as u64 * 512);
            sizes.insert(stat.st_ino, size.next_multiple_of(4096));
        };
        if !is_untouched(self.folder()) {
            walk(self.folder(), 0, &mut entries, &mut |_, _, stat| note(stat))?;
        }
        // A file without a name still takes up space while it is open or mapped.
        for process in processes {
            process
                .nameless_files(self.path.to_bytes())
                .iter()
                .for_each(&mut note);
        }
        for process in processes {
            for inode in process.nameless_mappings(self.path.to_bytes()) {
                // Its size cannot be learnt, so it counts as the largest that a file can be.
                sizes.entry(inode).or_insert(self.limit);
            }
        }
        Some(Use {
            bytes: sizes
                .values()
                .fold(0, |sum, size| sum.saturating_add(*size)),
            entries,
        })
    }

    /// Stands in for `chmod`, which Landlock cannot keep to the scratch folder.
    pub fn make_all_executable(&self) {
        walk(self.folder(), 0, &mut 0, &mut |folder, name, stat| {
            let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
            if stat.st_mode & 0o100 == 0
                && let Ok(file) = openat(folder, name, flags, Mode::empty())
            {
                let _ = self.key.set_mode(file.as_fd(), 0o755);
            }
        });
    }
}

/// Visits the regular files below `folder`, while a run may be changing it.
fn walk(
    folder: BorrowedFd,
    depth: usize,
    entries: &mut u64,
    visit: &mut dyn FnMut(BorrowedFd, &CStr, &Stat),
) -> Option<()> {
    let vanished = |error: &io::Error| {
        matches!(
            error.raw_os_error(),
            Some(libc::ENOENT | libc::ENOTDIR | libc::ELOOP)
        )
    };
    let listed = match names(folder) {
        Ok(listed) => listed,
        Err(error) => return vanished(&error).then_some(()),
    };
    *entries += listed.len() as u64;
    if depth > MAX_DEPTH || *entries > 4 * MAX_ENTRIES {
        return None;
    }
    for name in listed {
        let Ok(stat) = statat(folder, &*name, AtFlags::SYMLINK_NOFOLLOW) else {
            continue;
        };
        match kind(&stat) {
            FileType::RegularFile => visit(folder, &name, &stat),
            FileType::Directory => match open_folder(folder, &*name) {
                Ok(inner) => walk(inner.as_fd(), depth + 1, entries, visit)?,
                Err(error) => vanished(&error).then_some(())?,
            },
            _ => {}
        }
    }
    Some(())
}
