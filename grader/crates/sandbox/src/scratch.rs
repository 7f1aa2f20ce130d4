//! Fills, reads and empties a scratch folder while no run is alive. Whatever a run left there is
//! hostile: no link is followed, only regular files are opened, and depth and size are bounded.

use std::ffi::{CStr, CString, OsStr};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::fchown;
use std::path::{Component, Path};

use rustix::fs::{
    AtFlags, Dir, FileType, Mode, OFlags, Stat, Timespec, Timestamps, chmodat, fchmod, fstat,
    futimens, mkdirat, openat, renameat, statat, unlinkat,
};
use rustix::io::Errno;

use crate::{Blob, ScratchFile};

/// A run that makes more files and folders than this has passed its disk limit.
pub(crate) const MAX_ENTRIES: u64 = 10_000;
/// So has one whose folders nest deeper than this.
pub(crate) const MAX_DEPTH: usize = 64;

/// The time that an empty scratch folder is stamped with. Any change to its entries replaces it.
const UNTOUCHED_TIME: Timespec = Timespec {
    tv_sec: 946_684_800,
    tv_nsec: 0,
};

/// Whether `folder` is still as [`mark_untouched`] left it.
pub(crate) fn is_untouched(folder: BorrowedFd) -> bool {
    fstat(folder)
        .is_ok_and(|stat| stat.st_mtime == UNTOUCHED_TIME.tv_sec && stat.st_mode & 0o7777 == 0o700)
}

/// Stamps `folder` so that [`is_untouched`] holds until its entries change.
pub(crate) fn mark_untouched(folder: BorrowedFd) -> io::Result<()> {
    let times = Timestamps {
        last_access: UNTOUCHED_TIME,
        last_modification: UNTOUCHED_TIME,
    };
    Ok(futimens(folder, &times)?)
}

/// A handle on a folder that runs write to.
#[derive(Debug)]
pub(crate) struct Scratch {
    root: OwnedFd,
    /// The user and group that runs have, where those are not salto's.
    owner: Option<(u32, u32)>,
}

impl Scratch {
    pub fn new(root: OwnedFd) -> io::Result<Self> {
        let stat = fstat(&root)?;
        let foreign = stat.st_uid != rustix::process::geteuid().as_raw();
        let owner = foreign.then_some((stat.st_uid, stat.st_gid));
        Ok(Self { root, owner })
    }

    pub fn add_folder(&self, path: &Path) -> io::Result<OwnedFd> {
        let mut folder = self.root.try_clone()?;
        for part in path.components() {
            let name = match part {
                Component::Normal(name) => name,
                Component::CurDir => continue,
                _ => return Err(io::Error::other("the path leads outside it")),
            };
            match mkdirat(&folder, name, Mode::RWXU) {
                Ok(()) | Err(Errno::EXIST) => {}
                Err(error) => return Err(error.into()),
            }
            folder = open_folder(folder.as_fd(), name)?;
            self.give_to_runs(folder.as_fd())?;
        }
        Ok(folder)
    }

    pub fn add_file(&self, file: &ScratchFile) -> io::Result<()> {
        let (Some(parent), Some(name)) = (file.path.parent(), file.path.file_name()) else {
            return Err(io::Error::other("the path names no file"));
        };
        let flags =
            OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let mode = Mode::from_raw_mode(if file.executable { 0o755 } else { 0o644 });
        let target = File::from(openat(self.add_folder(parent)?, name, flags, mode)?);
        self.give_to_runs(target.as_fd())?;
        file.content.write_to(&target)
    }

    fn give_to_runs(&self, fd: BorrowedFd) -> io::Result<()> {
        self.owner
            .map_or(Ok(()), |(user, group)| fchown(fd, Some(user), Some(group)))
    }

    /// The regular files at or below `under`, in name order; `None` if they come to more than
    /// `budget` bytes, as sparse files and hard links can, or lie too deep.
    pub fn collect(&self, under: &Path, budget: u64) -> io::Result<Option<Vec<ScratchFile>>> {
        fchmod(&self.root, Mode::RWXU)?;
        let mut collector = Collector {
            under: under.strip_prefix(".").unwrap_or(under),
            budget,
            files: Vec::new(),
        };
        let whole = collector.folder(self.root.as_fd(), Path::new(""))?;
        collector.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(whole.then_some(collector.files))
    }

    /// Leaves the folder as new, down to its mode and times.
    pub fn empty(&self) -> io::Result<()> {
        if is_untouched(self.root.as_fd()) {
            return Ok(());
        }
        self.remove_entries()?;
        mark_untouched(self.root.as_fd())
    }

    /// Removes all that it holds.
    pub fn remove_entries(&self) -> io::Result<()> {
        let root = self.root.as_fd();
        fchmod(root, Mode::RWXU)?;
        let mut moved = 0u64;
        let mut pending = names(root)?;
        // Nested folders are moved to the top rather than entered, so that depth costs no descriptors.
        while let Some(name) = pending.pop() {
            if remove_unless_folder(root, &name)? {
                continue;
            }
            let folder = open_folder(root, &*name)?;
            for inner in names(folder.as_fd())? {
                if remove_unless_folder(folder.as_fd(), &inner)? {
                    continue;
                }
                let free = loop {
                    moved += 1;
                    let free = CString::new(moved.to_string())?;
                    if statat(root, &*free, AtFlags::SYMLINK_NOFOLLOW).is_err() {
                        break free;
                    }
                };
                renameat(&folder, &*inner, root, &*free)?;
                pending.push(free);
            }
            unlinkat(root, &*name, AtFlags::REMOVEDIR)?;
        }
        Ok(())
    }
}

struct Collector<'a> {
    under: &'a Path,
    budget: u64,
    files: Vec<ScratchFile>,
}

impl Collector<'_> {
    /// Returns whether everything fitted.
    fn folder(&mut self, folder: BorrowedFd, prefix: &Path) -> io::Result<bool> {
        for name in names(folder)? {
            let path = prefix.join(OsStr::from_bytes(name.to_bytes()));
            let wanted = path.starts_with(self.under);
            if !wanted && !self.under.starts_with(&path) {
                continue;
            }
            let stat = statat(folder, &*name, AtFlags::SYMLINK_NOFOLLOW)?;
            match file_type(&stat) {
                FileType::Directory => {
                    chmodat(folder, &*name, Mode::RWXU, AtFlags::empty())?;
                    if path.components().count() > MAX_DEPTH
                        || !self.folder(open_folder(folder, &*name)?.as_fd(), &path)?
                    {
                        return Ok(false);
                    }
                }
                FileType::RegularFile if wanted => {
                    let size = stat.st_size as u64;
                    let Some(left) = self.budget.checked_sub(size) else {
                        return Ok(false);
                    };
                    self.budget = left;
                    if stat.st_mode & 0o400 == 0 {
                        chmodat(folder, &*name, Mode::RUSR, AtFlags::empty())?;
                    }
                    let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
                    let file = File::from(openat(folder, &*name, flags, Mode::empty())?);
                    self.files.push(ScratchFile {
                        path,
                        content: Blob::from_reader(file.take(size))?,
                        executable: stat.st_mode & 0o100 != 0,
                    });
                }
                _ => {}
            }
        }
        Ok(true)
    }
}

/// Returns whether `name` is gone. A folder stays, and is made accessible.
fn remove_unless_folder(parent: BorrowedFd, name: &CStr) -> io::Result<bool> {
    match unlinkat(parent, name, AtFlags::empty()) {
        Ok(()) => Ok(true),
        Err(Errno::ISDIR) => {
            Ok(chmodat(parent, name, Mode::RWXU, AtFlags::empty()).map(|()| false)?)
        }
        Err(error) => Err(error.into()),
    }
}

pub(crate) fn file_type(stat: &Stat) -> FileType {
    FileType::from_raw_mode(stat.st_mode)
}

pub(crate) fn open_folder(parent: BorrowedFd, name: impl rustix::path::Arg) -> io::Result<OwnedFd> {
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(openat(parent, name, flags, Mode::empty())?)
}

/// The entries of a folder, without `.` and `..`.
pub(crate) fn names(folder: BorrowedFd) -> io::Result<Vec<CString>> {
    let mut names = Vec::new();
    for entry in Dir::new(open_folder(folder, c".")?)? {
        let entry = entry?;
        if ![c".", c".."].contains(&entry.file_name()) {
            names.push(entry.file_name().to_owned());
        }
    }
    Ok(names)
}
