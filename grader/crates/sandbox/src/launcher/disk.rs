//! Caps and measures what a run adds to the scratch folder: its working and temporary folders.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::time::Instant;

use rustix::fs::{
    AtFlags, CWD, FallocateFlags, FileType, Mode, OFlags, Stat, fallocate, fchmod, fstat, fstatfs,
    openat, statat,
};
use rustix::io::Errno;
use rustix::mount::mount_remount;
use salto_model::ByteSize;

use super::processes::Process;
use super::root::SCRATCH_FLAGS;
use super::temporary::TemporaryFolders;
use crate::protection::Confinement;
use crate::scratch::{MAX_DEPTH, MAX_ENTRIES, file_type, is_untouched, names, open_folder};

/// More than a run can write between two samples. With this much free, no write of its has failed.
const AMPLE_SPACE: u64 = 64 << 20;
const AMPLE_INODES: u64 = 64;
/// The most that is allocated to find out whether a quota is used up.
const QUOTA_PROBE: u64 = 4 << 20;
/// With more entries than this, a walk takes long enough to hold the run up.
const MANY_ENTRIES: u64 = 500;
/// The most mapped files that are held open for one run.
const MAX_MAPPED_FILES: usize = 512;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Usage {
    bytes: u64,
    entries: u64,
}

pub(super) struct Disk {
    /// The scratch folder, which holds the others.
    path: PathBuf,
    working_folder: OwnedFd,
    temporary: TemporaryFolders,
    /// If the scratch folder is a tmpfs of its own, its present cap. Otherwise it has to be walked.
    tmpfs_cap: Option<Usage>,
    /// What was there before the run.
    given: Usage,
    /// The limit, rounded up to whole pages.
    limit: u64,
}

impl Disk {
    pub fn new(path: &Path, working_folder: &Path, confinement: Confinement) -> io::Result<Self> {
        Ok(Self {
            path: path.into(),
            working_folder: open_folder(CWD, working_folder)?,
            temporary: TemporaryFolders::default(),
            tmpfs_cap: matches!(confinement, Confinement::Namespaces(_)).then(Usage::default),
            given: Usage::default(),
            limit: 0,
        })
    }

    pub fn working_folder(&self) -> BorrowedFd<'_> {
        self.working_folder.as_fd()
    }

    /// Whether the launcher's `file` is in the scratch folder.
    pub fn holds(&self, file: BorrowedFd) -> io::Result<bool> {
        Ok(match self.tmpfs_cap {
            Some(_) => fstat(file)?.st_dev == fstat(&self.working_folder)?.st_dev,
            None => super::processes::real_path(file)?.starts_with(&self.path),
        })
    }

    /// Prepares for a run that may add `limit`.
    pub fn begin(&mut self, limit: ByteSize, temporary: &TemporaryFolders) -> io::Result<()> {
        self.temporary = temporary.clone();
        self.limit = limit.0.next_multiple_of(crate::system::page_size());
        let given = DiskMeter::new(self).measure(&[])?;
        self.given = given.ok_or_else(|| io::Error::other("it holds too many files"))?;
        // A little more than is allowed, so that passing the limit can be told from meeting it.
        self.set_cap(Usage {
            bytes: self.given.bytes + self.limit + 1,
            entries: self.given.entries + MAX_ENTRIES + 1,
        })
    }

    /// Lets salto put in the next run's files, whatever their size.
    pub fn remove_cap(&mut self) -> io::Result<()> {
        self.set_cap(Usage {
            bytes: 1 << 50,
            entries: 1 << 30,
        })
    }

    fn set_cap(&mut self, cap: Usage) -> io::Result<()> {
        if self.tmpfs_cap.is_some_and(|present| present != cap) {
            let options = CString::new(format!("size={},nr_inodes={}", cap.bytes, cap.entries))?;
            mount_remount(&self.path, SCRATCH_FLAGS, &*options)?;
            self.tmpfs_cap = Some(cap);
        }
        Ok(())
    }

    /// The working and temporary folders that are no longer as they were made.
    fn touched_folders(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        let temporary = self.temporary.iter().map(|folder| folder.fd.as_fd());
        (temporary.chain([self.working_folder()])).filter(|folder| !is_untouched(*folder))
    }

    /// Stands in for `chmod`, which Landlock cannot keep to the scratch folder.
    pub fn make_all_executable(&self) {
        for folder in self.touched_folders() {
            let _ = walk(folder, 0, &mut 0, &mut |folder, name, stat| {
                let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
                if stat.st_mode & 0o100 == 0
                    && let Ok(file) = openat(folder, name, flags, Mode::empty())
                {
                    let _ = fchmod(file, Mode::from_raw_mode(0o755));
                }
            });
        }
    }
}

/// The measurements of one run.
pub(super) struct DiskMeter<'a> {
    disk: &'a Disk,
    /// The files that the run has mapped, by inode. Once one is deleted and closed, only a
    /// descriptor that was kept can tell its size.
    mapped: BTreeMap<u64, OwnedFd>,
    /// What the run had added at the last sample.
    added: u64,
    /// Whether a sample found less room on the host's disk than the run was entitled to.
    was_short: bool,
    /// When the next walk is due, if the last one was long.
    next_walk: Option<Instant>,
}

impl<'a> DiskMeter<'a> {
    pub fn new(disk: &'a Disk) -> Self {
        Self {
            disk,
            mapped: BTreeMap::new(),
            added: 0,
            was_short: false,
            next_walk: None,
        }
    }

    /// Notes that the run is about to map `file`.
    pub fn note_mapping(&mut self, file: OwnedFd) -> io::Result<()> {
        if self.disk.tmpfs_cap.is_none()
            && self.mapped.len() < MAX_MAPPED_FILES
            && self.disk.holds(file.as_fd())?
        {
            self.mapped.insert(fstat(&file)?.st_ino, file);
        }
        Ok(())
    }

    /// [`Self::sample`], or its last result soon after a long walk. A run that opens a file waits
    /// until a walk is over, so walks may take only a quarter of the time.
    pub fn sample_if_due(&mut self, processes: &[Process]) -> io::Result<Option<u64>> {
        match self.next_walk {
            Some(due) if Instant::now() < due => Ok(Some(self.added)),
            _ => self.sample(processes),
        }
    }

    /// The bytes that the run has added, or `None` if it has passed the limit.
    pub fn sample(&mut self, processes: &[Process]) -> io::Result<Option<u64>> {
        let Disk { given, limit, .. } = *self.disk;
        let started = Instant::now();
        let Some(now) = self.measure(processes)? else {
            return Ok(None);
        };
        self.added = now.bytes.saturating_sub(given.bytes);
        if self.added > limit || now.entries > given.entries + MAX_ENTRIES {
            return Ok(None);
        }
        if self.disk.tmpfs_cap.is_none() {
            self.next_walk = (now.entries > MANY_ENTRIES).then(|| started + started.elapsed() * 4);
            let host = fstatfs(&self.disk.working_folder)?;
            let free = host.f_bavail * host.f_bsize as u64;
            // A file system with no cap on blocks or inodes reports a total of 0.
            self.was_short |= host.f_blocks > 0 && free < (limit - self.added).min(AMPLE_SPACE)
                || host.f_files > 0 && host.f_ffree < AMPLE_INODES;
        }
        Ok(Some(self.added))
    }

    /// Whether a write may have failed for lack of room on the host, and not because of the limit.
    pub fn host_was_full(&self, run_failed: bool) -> bool {
        let has_written = || self.disk.touched_folders().next().is_some();
        if self.disk.tmpfs_cap.is_some() || !self.was_short && !run_failed {
            return false;
        }
        // A file that has no name, or that could not be made, leaves no trace in its folder.
        self.was_short || has_written() && self.is_over_quota()
    }

    fn is_over_quota(&self) -> bool {
        let (folder, flags) = (&self.disk.working_folder, OFlags::TMPFILE | OFlags::WRONLY);
        let size = (self.disk.limit.saturating_sub(self.added)).min(QUOTA_PROBE);
        let probe = openat(folder, c".", flags | OFlags::CLOEXEC, Mode::RUSR)
            .and_then(|file| fallocate(file, FallocateFlags::empty(), 0, size));
        matches!(probe, Err(Errno::DQUOT | Errno::NOSPC))
    }

    /// `None` if the run has made a folder too deep, too crowded or unreadable to be measured.
    fn measure(&mut self, processes: &[Process]) -> io::Result<Option<Usage>> {
        let disk = self.disk;
        if disk.tmpfs_cap.is_some() {
            let stat = fstatfs(&disk.working_folder)?;
            return Ok(Some(Usage {
                bytes: (stat.f_blocks - stat.f_bfree) * stat.f_bsize as u64,
                entries: stat.f_files - stat.f_ffree,
            }));
        }
        let size = |stat: &Stat| {
            let bytes = (stat.st_size as u64).min(stat.st_blocks as u64 * 512);
            bytes.next_multiple_of(4096)
        };
        let (mut sizes, mut entries) = (BTreeMap::new(), 0);
        let mut record = |stat: &Stat| {
            sizes.insert(stat.st_ino, size(stat));
        };
        for folder in disk.touched_folders() {
            if !walk(folder, 0, &mut entries, &mut |_, _, stat| record(stat))? {
                return Ok(None);
            }
        }
        // A deleted file still takes up space while it is open or mapped.
        let prefix = disk.path.as_os_str().as_encoded_bytes();
        let open = processes.iter().flat_map(|it| it.deleted_files(prefix));
        open.for_each(|stat| record(&stat));
        let mappings = processes.iter().flat_map(|it| it.deleted_mappings(prefix));
        for inode in mappings.collect::<BTreeSet<_>>() {
            // If its size is unknown, it counts as the largest that a file can be.
            let known = self.mapped.get(&inode).and_then(|file| fstat(file).ok());
            (sizes.entry(inode)).or_insert(known.as_ref().map_or(disk.limit, size));
        }
        self.mapped.retain(|inode, _| sizes.contains_key(inode));
        let bytes = sizes.values().copied().fold(0, u64::saturating_add);
        Ok(Some(Usage { bytes, entries }))
    }
}

/// Visits the regular files below `folder`, while a run may be changing it. Returns whether it
/// could visit them all.
fn walk(
    folder: BorrowedFd,
    depth: usize,
    entries: &mut u64,
    visit: &mut dyn FnMut(BorrowedFd, &CStr, &Stat),
) -> io::Result<bool> {
    let after = |error: io::Error| match error.raw_os_error() {
        // It has just been removed or replaced.
        Some(libc::ENOENT | libc::ENOTDIR | libc::ELOOP) => Ok(true),
        Some(libc::EACCES) => Ok(false),
        _ => Err(error),
    };
    let listed = match names(folder) {
        Ok(listed) => listed,
        Err(error) => return after(error),
    };
    *entries += listed.len() as u64;
    if depth > MAX_DEPTH || *entries > 4 * MAX_ENTRIES {
        return Ok(false);
    }
    for name in listed {
        let Ok(stat) = statat(folder, &*name, AtFlags::SYMLINK_NOFOLLOW) else {
            continue;
        };
        match file_type(&stat) {
            FileType::RegularFile => visit(folder, &name, &stat),
            FileType::Directory => {
                let is_whole = match open_folder(folder, &*name) {
                    Ok(inner) => walk(inner.as_fd(), depth + 1, entries, visit)?,
                    Err(error) => after(error)?,
                };
                if !is_whole {
                    return Ok(false);
                }
            }
            _ => {}
        }
    }
    Ok(true)
}
