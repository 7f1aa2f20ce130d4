//! A system call that waits for the supervisor, and access to the process that made it.

use std::cell::OnceCell;
use std::ffi::{OsStr, OsString, c_long};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat, openat2, readlinkat};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use crate::error::checked;

pub(super) enum Answer {
    /// Let the kernel make the call.
    Proceed,
    /// Return this value, without making the call.
    Return(i64),
    /// Fail with this error number.
    Fail(i32),
}

impl From<io::Result<Answer>> for Answer {
    fn from(result: io::Result<Self>) -> Self {
        result.unwrap_or_else(|error| Self::Fail(error.raw_os_error().unwrap_or(libc::EINVAL)))
    }
}

pub(super) struct Call<'a> {
    pub number: c_long,
    pub args: [u64; 6],
    /// The calling thread, which is also the name of its folder in `proc`.
    pub thread: u32,
    pub proc: BorrowedFd<'a>,
    listener: BorrowedFd<'a>,
    id: u64,
    memory: OnceCell<File>,
}

impl<'a> Call<'a> {
    /// `None` if the caller has been killed meanwhile.
    pub fn receive(listener: BorrowedFd<'a>, proc: BorrowedFd<'a>) -> Option<Self> {
        // SAFETY: all zeros is a valid `seccomp_notif`, and the request writes one.
        let waiting = unsafe {
            let mut waiting: libc::seccomp_notif = std::mem::zeroed();
            ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut waiting).ok()?;
            waiting
        };
        Some(Self {
            number: waiting.data.nr.into(),
            args: waiting.data.args,
            thread: waiting.pid,
            proc,
            listener,
            id: waiting.id,
            memory: OnceCell::new(),
        })
    }

    pub fn answer(&self, answer: Answer) {
        let (val, error, flags) = match answer {
            Answer::Proceed => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Answer::Return(value) => (value, 0, 0),
            Answer::Fail(number) => (0, -number, 0),
        };
        let mut response = libc::seccomp_notif_resp {
            id: self.id,
            val,
            error,
            flags,
        };
        // SAFETY: the request reads one `seccomp_notif_resp`. It fails only if the caller is gone.
        let _ = unsafe { ioctl(self.listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    /// Gives the caller a copy of `file`, as the descriptor `number` or else as its lowest free one.
    pub fn install(&self, file: &OwnedFd, number: Option<u32>, flags: OFlags) -> io::Result<i64> {
        let mut request = libc::seccomp_notif_addfd {
            id: self.id,
            flags: number.map_or(0, |_| libc::SECCOMP_ADDFD_FLAG_SETFD as u32),
            srcfd: file.as_raw_fd() as u32,
            newfd: number.unwrap_or(0),
            newfd_flags: (flags & OFlags::CLOEXEC).bits(),
        };
        // SAFETY: the request reads one `seccomp_notif_addfd`.
        unsafe { ioctl(self.listener, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut request) }
    }

    /// The name in `proc` of the caller's descriptor `fd`, or of its working folder for `AT_FDCWD`.
    pub fn link_to(&self, fd: u64) -> String {
        match fd as i32 {
            libc::AT_FDCWD => format!("{}/cwd", self.thread),
            fd => format!("{}/fd/{fd}", self.thread),
        }
    }

    /// An `O_PATH` descriptor for what the caller has open as `fd`.
    pub fn descriptor(&self, fd: u64) -> io::Result<OwnedFd> {
        let flags = OFlags::PATH | OFlags::CLOEXEC;
        Ok(openat(self.proc, self.link_to(fd), flags, Mode::empty()).map_err(|_| Errno::BADF)?)
    }

    /// `path` made absolute, given that it is relative to the caller's descriptor `folder`.
    pub fn absolute(&self, folder: u64, path: PathBuf) -> io::Result<PathBuf> {
        if path.is_absolute() {
            return Ok(path);
        }
        let base = readlinkat(self.proc, self.link_to(folder), Vec::new());
        let base = PathBuf::from(OsString::from_vec(base.map_err(|_| Errno::BADF)?.into()));
        match base.is_absolute() {
            true => Ok(base.join(path)),
            false => Err(Errno::NOTDIR.into()),
        }
    }

    /// The C string at `address` in the caller's memory.
    pub fn read_path(&self, address: u64) -> io::Result<PathBuf> {
        let memory = self.memory()?;
        let mut buffer = [0; libc::PATH_MAX as usize];
        // Most paths are short. A read that meets an unmapped page returns what came before it.
        for size in [256, buffer.len()] {
            let count = memory.read_at(&mut buffer[..size], address);
            let bytes = &buffer[..count.map_err(|_| Errno::FAULT)?];
            if let Some(end) = bytes.iter().position(|byte| *byte == 0) {
                return Ok(OsStr::from_bytes(&bytes[..end]).into());
            }
        }
        Err(Errno::NAMETOOLONG.into())
    }

    pub fn read(&self, address: u64, bytes: &mut [u8]) -> io::Result<()> {
        let read = self.memory()?.read_exact_at(bytes, address);
        Ok(read.map_err(|_| Errno::FAULT)?)
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> io::Result<()> {
        let written = self.memory()?.write_all_at(bytes, address);
        Ok(written.map_err(|_| Errno::FAULT)?)
    }

    fn memory(&self) -> io::Result<&File> {
        if let Some(memory) = self.memory.get() {
            return Ok(memory);
        }
        let path = format!("{}/mem", self.thread);
        let open = |access| openat(self.proc, &path, access | OFlags::CLOEXEC, Mode::empty());
        // The /proc of the `namespaces` tier is read-only.
        let memory = open(OFlags::RDWR).or_else(|_| open(OFlags::RDONLY))?;
        // If the call still waits, its thread id has not passed to another process.
        // SAFETY: the request reads one `u64`.
        unsafe {
            ioctl(self.listener, libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut {
                self.id
            })
        }?;
        Ok(self.memory.get_or_init(|| memory.into()))
    }
}

/// # Safety
/// `request` must take a pointer to a `T`.
unsafe fn ioctl<T>(listener: BorrowedFd, request: libc::Ioctl, value: &mut T) -> io::Result<i64> {
    // SAFETY: the caller vouches for the type, and the pointer is to a live value.
    checked(unsafe { libc::ioctl(listener.as_raw_fd(), request, std::ptr::from_mut(value)) })
}

/// Whether the host lets this process open a child's memory with `openat2`, as following a run's
/// paths requires. Yama's stricter modes do not. The process must have one thread.
pub(in crate::launcher) fn can_inspect_children() -> io::Result<bool> {
    let (mut until_closed, parent_end) = io::pipe()?;
    // SAFETY: the process has one thread.
    let Some(child) = Pid::from_raw(checked(unsafe { libc::fork() })? as i32) else {
        drop(parent_end);
        let _ = io::Read::read(&mut until_closed, &mut [0]);
        crate::launcher::entry::exit()
    };
    let (path, flags) = (format!("/proc/{child}/mem"), OFlags::RDWR | OFlags::CLOEXEC);
    let opened = openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_MAGICLINKS);
    kill_process(child, Signal::KILL)?;
    waitpid(Some(child), WaitOptions::empty())?;
    Ok(opened.is_ok())
}
