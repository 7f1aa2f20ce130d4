//! Makes paths behave under Landlock as they do in a root folder of the run's own.
//!
//! Landlock only allows or refuses access. The supervisor adds two things. A file outside the view
//! does not exist, so its size cannot be looked up, and a runtime takes an optional file there for
//! absent rather than broken. And `/tmp` leads to the run's private temporary folder.

use std::ffi::{CStr, CString, OsStr, c_long};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use libc::*;
use rustix::fs::{
    self, Access, AtFlags, CWD, FileType, Mode, OFlags, RenameFlags, ResolveFlags, openat2,
};
use rustix::io::Errno;

use super::Supervisor;
use super::call::{Answer, Call};
use crate::Denied;
use crate::error::checked;
use crate::launcher::c_path;
use crate::launcher::processes::real_path;
use crate::launcher::root::STREAM_LINKS;
use crate::scratch::file_type;

/// The calls that [`Operation::decode`] knows.
#[rustfmt::skip]
pub(in crate::launcher) const PATH_CALLS: &[c_long] = &[
    SYS_openat, SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_mkdirat, SYS_unlinkat,
    SYS_renameat2, SYS_linkat, SYS_chdir, SYS_execve, SYS_mknodat, SYS_symlinkat, RENAMEAT,
    #[cfg(target_arch = "x86_64")] SYS_open,
    #[cfg(target_arch = "x86_64")] SYS_creat,
    #[cfg(target_arch = "x86_64")] SYS_stat,
    #[cfg(target_arch = "x86_64")] SYS_lstat,
    #[cfg(target_arch = "x86_64")] SYS_access,
    #[cfg(target_arch = "x86_64")] SYS_mkdir,
    #[cfg(target_arch = "x86_64")] SYS_rmdir,
    #[cfg(target_arch = "x86_64")] SYS_unlink,
    #[cfg(target_arch = "x86_64")] SYS_rename,
    #[cfg(target_arch = "x86_64")] SYS_link,
    #[cfg(target_arch = "x86_64")] SYS_mknod,
    #[cfg(target_arch = "x86_64")] SYS_symlink,
];

/// `libc` has no name for it on aarch64.
const RENAMEAT: c_long = if cfg!(target_arch = "x86_64") {
    264
} else {
    38
};
const HERE: u64 = AT_FDCWD as u64;

/// A path argument: the descriptor that it is relative to, and its address.
#[derive(Clone, Copy)]
struct PathArg(u64, u64);

/// What a call does with its first path. Each field is an argument of the call.
#[derive(Clone, Copy)]
enum Operation {
    Open {
        flags: u64,
        mode: u64,
    },
    /// `mask` is that of `statx`.
    Stat {
        buffer: u64,
        flags: u64,
        mask: Option<u64>,
    },
    Access {
        mode: u64,
        flags: u64,
    },
    MakeFolder {
        mode: u64,
    },
    Remove {
        flags: u64,
    },
    Rename {
        to: PathArg,
        flags: u64,
    },
    Link {
        to: PathArg,
    },
    /// It cannot be done on the run's behalf.
    Unsupported,
}

impl Operation {
    #[rustfmt::skip]
    #[allow(non_upper_case_globals)]
    fn decode(call: &Call) -> Option<(PathArg, Self)> {
        use Operation::*;
        let [a, b, c, d, e, _] = call.args;
        let (at, here) = (PathArg(a, b), PathArg(HERE, a));
        #[cfg(target_arch = "x86_64")]
        let stat = |flags: i32| Stat { buffer: b, flags: flags as u64, mask: None };
        Some(match call.number {
            SYS_openat => (at, Open { flags: c, mode: d }),
            SYS_newfstatat => (at, Stat { buffer: c, flags: d, mask: None }),
            SYS_statx => (at, Stat { buffer: e, flags: c, mask: Some(d) }),
            SYS_faccessat => (at, Access { mode: c, flags: 0 }),
            SYS_faccessat2 => (at, Access { mode: c, flags: d }),
            SYS_mkdirat => (at, MakeFolder { mode: c }),
            SYS_unlinkat => (at, Remove { flags: c }),
            RENAMEAT => (at, Rename { to: PathArg(c, d), flags: 0 }),
            SYS_renameat2 => (at, Rename { to: PathArg(c, d), flags: e }),
            SYS_linkat => (at, Link { to: PathArg(c, d) }),
            SYS_chdir | SYS_execve => (here, Unsupported),
            SYS_mknodat => (at, Unsupported),
            SYS_symlinkat => (PathArg(b, c), Unsupported),
            #[cfg(target_arch = "x86_64")]
            number => match number {
                SYS_open => (here, Open { flags: b, mode: c }),
                SYS_creat => (here, Open { flags: (O_CREAT | O_WRONLY | O_TRUNC) as u64, mode: b }),
                SYS_stat => (here, stat(0)),
                SYS_lstat => (here, stat(AT_SYMLINK_NOFOLLOW)),
                SYS_access => (here, Access { mode: b, flags: 0 }),
                SYS_mkdir => (here, MakeFolder { mode: b }),
                SYS_rmdir => (here, Remove { flags: AT_REMOVEDIR as u64 }),
                SYS_unlink => (here, Remove { flags: 0 }),
                SYS_rename => (here, Rename { to: PathArg(HERE, b), flags: 0 }),
                SYS_link => (here, Link { to: PathArg(HERE, b) }),
                SYS_mknod => (here, Unsupported),
                SYS_symlink => (PathArg(HERE, b), Unsupported),
                _ => return None,
            },
            #[cfg(not(target_arch = "x86_64"))]
            _ => return None,
        })
    }
}

impl Supervisor<'_> {
    pub(super) fn path_call(&mut self, call: &Call) -> Answer {
        let Some((path, operation)) = Operation::decode(call) else {
            return Answer::Fail(ENOSYS);
        };
        if let Operation::Stat {
            buffer,
            flags,
            mask,
        } = operation
        {
            // Landlock does not guard this call, so it never proceeds.
            let status = self.stat(call, path, flags as i32, mask);
            let written = status.and_then(|status| call.write(buffer, &status));
            return written.map(|()| Answer::Return(0)).into();
        }
        // Landlock guards the others, and the kernel reports a bad argument.
        match absolute(call, path) {
            Ok(path) => self.carry_out(call, &path, operation).into(),
            Err(_) => Answer::Proceed,
        }
    }

    /// Where the run's absolute `path` really is.
    pub(super) fn redirect(&self, path: &Path) -> PathBuf {
        match self.view.temporary.find(path) {
            Some((folder, within)) => folder.real.join(within),
            None => path.into(),
        }
    }

    /// The launcher's own Landlock rules keep every change that is made here in the scratch folder.
    fn carry_out(&mut self, call: &Call, path: &Path, operation: Operation) -> io::Result<Answer> {
        // The C library finds the first thread's stack there, and Mono does not start without it.
        match operation {
            _ if path != Path::new("/proc/self/maps") => {}
            Operation::Access { mode: 0, .. } => return Ok(Answer::Return(0)),
            Operation::Open { flags, .. } => {
                let own = format!("{}/maps", call.thread);
                let maps = fs::openat(call.proc, own, OFlags::CLOEXEC, Mode::empty())?;
                let flags = OFlags::from_bits_retain(flags as u32);
                return call.install(&maps, None, flags).map(Answer::Return);
            }
            _ => {}
        }
        let temporary = &self.view.temporary;
        let to = match operation {
            Operation::Rename { to, .. } | Operation::Link { to } => Some(absolute(call, to)?),
            _ => None,
        };
        let found = temporary.find(path);
        if found.is_none() && to.as_ref().and_then(|to| temporary.find(to)).is_none() {
            let is_lookup = match operation {
                Operation::Open { flags, .. } => flags & O_CREAT as u64 == 0,
                other => matches!(other, Operation::Access { .. }),
            };
            return Ok(match is_lookup && self.is_hidden(path) {
                true => Answer::Fail(ENOENT),
                false => Answer::Proceed,
            });
        }
        let mode = |bits: u64| Mode::from_raw_mode(bits as u32 & 0o777);
        let at_flags = |bits: u64| AtFlags::from_bits_retain(bits as u32);
        let to = to.unwrap_or_default();
        match (operation, found) {
            (Operation::Open { flags, mode: bits }, Some((folder, within))) => {
                let flags = OFlags::from_bits_retain(flags as u32);
                let file = open_beneath(folder.fd.as_fd(), within, flags, mode(bits))?;
                return call.install(&file, None, flags).map(Answer::Return);
            }
            (Operation::Access { mode, flags }, _) => {
                let mode = Access::from_bits_retain(mode as _);
                let flags = at_flags(flags) & AtFlags::SYMLINK_NOFOLLOW;
                fs::accessat(CWD, self.redirect(path), mode, flags)?;
            }
            (Operation::MakeFolder { mode: bits }, _) => {
                let (parent, name) = self.writable_entry(path, Errno::EXIST)?;
                fs::mkdirat(parent, name, mode(bits))?;
            }
            (Operation::Remove { flags }, _) => {
                let (parent, name) = self.writable_entry(path, Errno::BUSY)?;
                fs::unlinkat(parent, name, at_flags(flags))?;
            }
            (Operation::Rename { .. } | Operation::Link { .. }, _) => {
                let (old_parent, old) = self.writable_entry(path, Errno::BUSY)?;
                let (new_parent, new) = self.writable_entry(&to, Errno::BUSY)?;
                if let Operation::Rename { flags, .. } = operation {
                    let flags = RenameFlags::from_bits_retain(flags as u32);
                    fs::renameat_with(old_parent, old, new_parent, new, flags)?;
                } else {
                    fs::linkat(old_parent, old, new_parent, new, AtFlags::empty())?;
                }
            }
            // The host's /tmp will do as a working folder, since paths relative to it come here too.
            _ if call.number == SYS_chdir && found.is_some_and(|it| it.1 == Path::new(".")) => {
                return Ok(Answer::Proceed);
            }
            _ => return Ok(self.deny(Denied::TemporaryFolderUse, EACCES)),
        }
        Ok(Answer::Return(0))
    }

    /// The folder that holds `path` and its name there, provided that the run may change that
    /// folder. For a temporary folder itself, the error is `if_top`.
    pub(super) fn writable_entry(
        &self,
        path: &Path,
        if_top: Errno,
    ) -> io::Result<(OwnedFd, PathBuf)> {
        let home = OsStr::from_bytes(self.launcher.home.to_bytes());
        let (top, within) = match self.view.temporary.find(path) {
            Some((folder, within)) => (folder.fd.as_fd(), within),
            None => {
                let within = path.strip_prefix(home).map_err(|_| Errno::XDEV)?;
                (self.launcher.disk.working_folder(), within)
            }
        };
        let (parent, name) = within.parent().zip(within.file_name()).ok_or(if_top)?;
        let flags = OFlags::DIRECTORY;
        let parent = open_beneath(top, &Path::new(".").join(parent), flags, Mode::empty())?;
        Ok((parent, name.into()))
    }

    /// Whether `path` leads to a regular file outside the view.
    fn is_hidden(&self, path: &Path) -> bool {
        let is_plainly_inside =
            self.view.layout.contains(path) && !path.iter().any(|part| part == "..");
        !is_plainly_inside
            && locate(path, OFlags::empty()).is_ok_and(|file| !self.is_visible(&file))
    }

    fn is_visible(&self, file: &OwnedFd) -> bool {
        fs::fstat(file).is_ok_and(|stat| file_type(&stat) != FileType::RegularFile)
            || real_path(file.as_fd()).is_ok_and(|real| self.view.layout.contains(&real))
    }

    /// The bytes of the `struct stat` or `struct statx` that the call asks for.
    fn stat(&self, call: &Call, at: PathArg, flags: i32, mask: Option<u64>) -> io::Result<Vec<u8>> {
        let may_be_empty = flags & AT_EMPTY_PATH != 0;
        let path = match at.1 {
            0 if may_be_empty => PathBuf::new(),
            address => call.read_path(address)?,
        };
        if path.as_os_str().is_empty() {
            if !may_be_empty {
                return Err(Errno::NOENT.into());
            }
            let link = CString::new(call.link_to(at.0))?;
            return Ok(status(call.proc, &link, 0, mask).map_err(|_| Errno::BADF)?);
        }
        let path = call.absolute(at.0, path)?;
        let follow = flags & AT_SYMLINK_NOFOLLOW == 0;
        if let Some(link) = own_link(&path).filter(|_| follow) {
            let link = c_path(Path::new(&call.thread.to_string()).join(link))?;
            return status(call.proc, &link, 0, mask);
        }
        let flags = if follow {
            OFlags::empty()
        } else {
            OFlags::NOFOLLOW
        };
        let file = locate(&self.redirect(&path), flags)?;
        if !self.is_visible(&file) {
            return Err(Errno::NOENT.into());
        }
        status(file.as_fd(), c"", AT_EMPTY_PATH, mask)
    }
}

fn absolute(call: &Call, PathArg(folder, address): PathArg) -> io::Result<PathBuf> {
    match call.read_path(address)? {
        path if path.as_os_str().is_empty() => Err(Errno::NOENT.into()),
        path => call.absolute(folder, path),
    }
}

/// If `path` is a link to a process's own executable, working folder or descriptor: that link,
/// relative to the process's folder in `/proc`.
fn own_link(path: &Path) -> Option<PathBuf> {
    let stream = STREAM_LINKS.iter().find_map(|(link, target)| {
        let rest = path.strip_prefix(link).ok()?;
        Some(Path::new(target).iter().chain(rest).collect::<PathBuf>())
    });
    let path = stream.as_deref().unwrap_or(path);
    let link = path.strip_prefix("/proc/self").ok()?;
    let is_descriptor = link.parent() == Some(Path::new("fd")) && link.file_name().is_some();
    (is_descriptor || link == Path::new("exe") || link == Path::new("cwd")).then(|| link.into())
}

/// An `O_PATH` descriptor for `path`. The links in `/proc` would lead to the launcher's own files,
/// so they are not followed.
fn locate(path: &Path, flags: OFlags) -> io::Result<OwnedFd> {
    let flags = flags | OFlags::PATH | OFlags::CLOEXEC;
    Ok(openat2(
        CWD,
        path,
        flags,
        Mode::empty(),
        ResolveFlags::NO_MAGICLINKS,
    )?)
}

/// Opens a file as `openat` would, but only below `folder`, and without ever waiting.
fn open_beneath(folder: BorrowedFd, path: &Path, flags: OFlags, mode: Mode) -> io::Result<OwnedFd> {
    // Unlike `openat`, `openat2` refuses a mode that it has no use for.
    let creates = flags.contains(OFlags::CREATE) || flags.contains(OFlags::TMPFILE);
    let mode = if creates { mode } else { Mode::empty() };
    // An `O_PATH` descriptor cannot be given to another process.
    let own = flags.difference(OFlags::PATH) | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = openat2(folder, path, own, mode, ResolveFlags::BENEATH)?;
    fs::fcntl_setfl(&file, flags)?;
    Ok(file)
}

/// Calls `statx` if there is a `mask`, and otherwise `fstatat`.
fn status(folder: BorrowedFd, path: &CStr, flags: i32, mask: Option<u64>) -> io::Result<Vec<u8>> {
    const STATX_SIZE: usize = 256;
    let mut bytes = vec![0u8; mask.map_or(size_of::<stat>(), |_| STATX_SIZE)];
    let (folder, path, buffer) = (folder.as_raw_fd(), path.as_ptr(), bytes.as_mut_ptr());
    // SAFETY: the path is a C string, and the buffer is as large as the structure that is written.
    checked(unsafe {
        match mask {
            Some(mask) => syscall(SYS_statx, folder, path, flags, mask, buffer),
            None => syscall(SYS_newfstatat, folder, path, buffer, flags),
        }
    })?;
    Ok(bytes)
}
