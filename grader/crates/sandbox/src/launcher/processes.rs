//! Finds the processes of a run, and reads what `/proc` says of them.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{AtFlags, Mode, OFlags, Stat, openat, readlinkat, statat};
use rustix::process::{Pid, getpid};

use super::filter::FORK;
use crate::scratch::{names, open_folder};

/// The unit of the times in `/proc`, on both supported architectures.
const TICKS_PER_SECOND: u64 = 100;

/// Past this, the page tables are worth measuring.
const HUGE_ADDRESS_SPACE: u64 = 16 << 30;

/// The most that is read of a file in `/proc`.
const MAX_FILE_SIZE: usize = 256 << 10;

/// Which processes in `/proc` are the run's.
#[derive(Clone, Copy)]
pub(super) enum Members {
    /// All but the launcher, in a PID namespace.
    All,
    Group(Pid),
    /// The first process, which is known not to have forked.
    Only(Pid),
}

pub(super) struct Process<'a> {
    proc: BorrowedFd<'a>,
    pub pid: i32,
    /// The folder in `/proc` of one of its live threads.
    folder: String,
    pub threads: u64,
    pub resident: u64,
    /// The CPU time of the children that it has waited for.
    pub children_cpu: Duration,
    /// Whether it has had more system time than user time.
    pub mostly_in_kernel: bool,
}

/// The processes of a run, as they are now.
pub(super) fn list(proc: BorrowedFd<'_>, members: Members) -> io::Result<Vec<Process<'_>>> {
    let pids = match members {
        Members::Only(pid) => vec![pid.as_raw_pid()],
        Members::All => numbers(proc)?.filter(|pid| *pid != 1).collect(),
        Members::Group(group) => numbers(proc)?.filter(|pid| in_group(*pid, group)).collect(),
    };
    Ok(pids
        .into_iter()
        .filter_map(|pid| Process::read(proc, pid))
        .collect())
}

/// The most memory that a process has had resident.
pub(super) fn peak_resident(proc: BorrowedFd, pid: Pid) -> u64 {
    let status = contents(proc, &format!("{}/status", pid.as_raw_pid()));
    status
        .and_then(|text| size_after(&text, "\nVmHWM:"))
        .unwrap_or(0)
}

fn size_after(text: &str, label: &str) -> Option<u64> {
    let kib = text.split_once(label)?.1.split_whitespace().next()?;
    Some(kib.parse::<u64>().ok()? << 10)
}

/// The process groups of this process's children, other than its own.
pub(super) fn groups_of_children(proc: BorrowedFd) -> io::Result<Vec<Pid>> {
    let parent = getpid().as_raw_pid().to_string();
    let all = numbers(proc)?.filter_map(|pid| stat_fields(proc, &pid.to_string()));
    let children = all.filter(|fields| fields.get(1) == Some(&parent));
    let groups = children.filter_map(|fields| Pid::from_raw(fields.get(2)?.parse().ok()?));
    Ok(groups.filter(|group| *group != getpid()).collect())
}

/// Whether the process or thread `id` is in `group`.
pub(super) fn in_group(id: i32, group: Pid) -> bool {
    // SAFETY: no argument is a pointer. rustix's version cannot return the kernel threads' group, 0.
    id > 0 && unsafe { libc::getpgid(id) } == group.as_raw_pid()
}

pub(super) fn clock(id: libc::clockid_t) -> Option<Duration> {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the pointer is to a live `timespec`.
    let result = unsafe { libc::clock_gettime(id, &mut time) };
    (result == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

fn numbers(folder: BorrowedFd) -> io::Result<impl Iterator<Item = i32> + use<>> {
    Ok(names(folder)?
        .into_iter()
        .filter_map(|name| name.to_str().ok()?.parse().ok()))
}

fn contents(proc: BorrowedFd, path: &str) -> Option<String> {
    let file = File::from(openat(proc, path, OFlags::CLOEXEC, Mode::empty()).ok()?);
    let mut bytes = Vec::with_capacity(1024);
    file.take(MAX_FILE_SIZE as u64)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The fields of a `stat` file from the third on. The second is a name that may hold anything.
fn stat_fields(proc: BorrowedFd, folder: &str) -> Option<Vec<String>> {
    let text = contents(proc, &format!("{folder}/stat"))?;
    Some(
        text.rsplit_once(") ")?
            .1
            .split(' ')
            .take(22)
            .map(String::from)
            .collect(),
    )
}

impl<'a> Process<'a> {
    fn read(proc: BorrowedFd<'a>, pid: i32) -> Option<Self> {
        let number = |fields: &[String], field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        let fields = stat_fields(proc, &pid.to_string())?;
        let ticks = number(&fields, 16)? + number(&fields, 17)?;
        let mut process = Self {
            proc,
            pid,
            folder: pid.to_string(),
            threads: number(&fields, 20)?.max(1),
            resident: number(&fields, 24)?,
            children_cpu: Duration::from_millis(ticks * 1000 / TICKS_PER_SECOND),
            mostly_in_kernel: number(&fields, 15)? > number(&fields, 14)?,
        };
        // Once its first thread has exited, a process shows no memory and no files.
        if process.resident == 0 && process.threads > 1 {
            for folder in process.thread_folders() {
                if let Some(pages @ 1..) =
                    stat_fields(proc, &folder).and_then(|fields| number(&fields, 24))
                {
                    (process.folder, process.resident) = (folder, pages);
                    break;
                }
            }
        }
        process.resident *= crate::system::page_size();
        // Reading untouched memory costs page tables and nothing else, which adds up in a huge mapping.
        if number(&fields, 23)? > HUGE_ADDRESS_SPACE {
            process.resident += process.size_in("status", "\nVmPTE:").unwrap_or(0);
        }
        Some(process)
    }

    fn thread_folders(&self) -> Vec<String> {
        let tasks = format!("{}/task", self.pid);
        let ids = open_folder(self.proc, &tasks).and_then(|folder| numbers(folder.as_fd()));
        ids.into_iter()
            .flatten()
            .map(|id| format!("{tasks}/{id}"))
            .collect()
    }

    /// The CPU time of all its threads, to the nanosecond.
    pub fn cpu(&self) -> Option<Duration> {
        // The kernel's encoding of "the scheduler's clock for this process".
        clock((!self.pid << 3) | 2)
    }

    /// Whether any of its threads is running, or waiting for a core or a disk.
    pub fn is_busy(&self) -> bool {
        self.thread_folders().iter().any(|folder| {
            let fields = stat_fields(self.proc, folder).unwrap_or_default();
            match fields.first().map(String::as_str) {
                Some("R") => true,
                // A thread that waits for its `vfork` child is in the same state as for a disk.
                Some("D") => !self.is_in_fork(folder),
                _ => false,
            }
        })
    }

    fn is_in_fork(&self, thread: &str) -> bool {
        let call = contents(self.proc, &format!("{thread}/syscall")).unwrap_or_default();
        let number = call.split(' ').next().and_then(|word| word.parse().ok());
        number.is_some_and(|number| {
            [libc::SYS_clone, libc::SYS_clone3].contains(&number) || FORK.contains(&number)
        })
    }

    /// The private, writable memory that it has asked for, whether or not it has touched it.
    pub fn allocated(&self) -> u64 {
        self.size_in("status", "\nVmData:").unwrap_or(0)
    }

    /// Its resident memory, with each shared page divided among the sharers. Slow.
    pub fn proportional(&self) -> u64 {
        // The file is unreadable if the process has just exited, or is not dumpable.
        let plain = || Self::read(self.proc, self.pid).map_or(0, |now| now.resident);
        self.size_in("smaps_rollup", "\nPss:").unwrap_or_else(plain)
    }

    fn size_in(&self, file: &str, label: &str) -> Option<u64> {
        let text = contents(self.proc, &format!("{}/{file}", self.folder))?;
        size_after(&text, label)
    }

    /// The deleted files from below `folder` that it has open.
    pub fn deleted_files(&self, folder: &[u8]) -> Vec<Stat> {
        let Ok(fds) = open_folder(self.proc, format!("{}/fd", self.folder)) else {
            return Vec::new();
        };
        let open = names(fds.as_fd()).unwrap_or_default().into_iter();
        open.filter(|name| {
            readlinkat(&fds, &**name, Vec::new())
                .is_ok_and(|path| path.to_bytes().starts_with(folder))
        })
        .filter_map(|name| statat(&fds, &*name, AtFlags::empty()).ok())
        .filter(|stat| stat.st_nlink == 0)
        .collect()
    }

    /// The inodes of the deleted files from below `folder` that it has mapped.
    pub fn deleted_mappings(&self, folder: &[u8]) -> Vec<u64> {
        deleted_inodes(&self.maps().unwrap_or_default(), folder).collect()
    }

    fn maps(&self) -> Option<String> {
        contents(self.proc, &format!("{}/maps", self.folder))
    }
}

/// The inodes of the deleted files in `maps` whose paths start with `prefix`.
fn deleted_inodes(maps: &str, prefix: &[u8]) -> impl Iterator<Item = u64> {
    let prefix = format!(" {}", String::from_utf8_lossy(prefix));
    maps.lines()
        .filter(move |line| line.ends_with(" (deleted)") && line.contains(&prefix))
        .filter_map(|line| line.split_whitespace().nth(4)?.parse().ok())
}

/// How many anonymous shared mappings `processes` have between them, if all could be seen.
pub(super) fn count_shared_mappings(processes: &[Process]) -> Option<usize> {
    let mut inodes = BTreeSet::new();
    for process in processes {
        let maps = process.maps().filter(|maps| maps.len() < MAX_FILE_SIZE)?;
        inodes.extend(deleted_inodes(&maps, b"/dev/zero"));
    }
    Some(inodes.len())
}

/// The flags of the descriptor `number` of `thread`.
pub(super) fn descriptor_flags(proc: BorrowedFd, thread: u32, number: u32) -> Option<OFlags> {
    let text = contents(proc, &format!("{thread}/fdinfo/{number}"))?;
    let octal = text.split_once("flags:")?.1.split_whitespace().next()?;
    let bits = u32::from_str_radix(octal, 8).ok()?;
    Some(OFlags::from_bits_retain(bits))
}

/// Where the launcher's `file` is. It needs the host's `/proc`.
pub(super) fn real_path(file: BorrowedFd) -> io::Result<PathBuf> {
    std::fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd()))
}
