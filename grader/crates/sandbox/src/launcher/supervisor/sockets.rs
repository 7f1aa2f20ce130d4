//! Unix sockets between the processes of one run, as Python's `multiprocessing` uses them.
//!
//! Neither a read-only mount nor Landlock keeps a run from connecting to a socket of the host. So
//! the supervisor checks the address, connects a socket itself, and puts it in place of the run's.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, fcntl_setfl, openat, openat2};
use rustix::io::Errno;
use rustix::net::sockopt::set_socket_send_buffer_size;
use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

use super::Supervisor;
use super::call::{Answer, Call};
use crate::launcher::{processes, root};
use crate::protection::Confinement;

/// A connection that nobody has accepted holds memory without using a descriptor. These two bound
/// that memory to 64 MiB, since the kernel doubles the size of a buffer.
const MAX_SOCKETS: u32 = 4096;
const SEND_BUFFER: usize = 8 << 10;

impl Supervisor<'_> {
    /// Only under Landlock, where an abstract name would be bound in the host's network namespace.
    /// The launcher's own Landlock rules keep the socket's file in the scratch folder.
    pub(super) fn bind(&mut self, call: &Call) -> io::Result<Answer> {
        let path = call.absolute(libc::AT_FDCWD as u64, address(call)?)?;
        if self.writable_entry(&path, Errno::ACCESS).is_err() || self.sockets == MAX_SOCKETS {
            return Err(Errno::ACCESS.into());
        }
        let (path, socket) = (self.redirect(&path), new_socket()?);
        self.sockets += 1;
        self.has_bound = true;
        net::bind(&socket, &SocketAddrUnix::new(path)?)?;
        replace(call, &socket)
    }

    pub(super) fn connect(&mut self, call: &Call) -> io::Result<Answer> {
        let path = call.absolute(libc::AT_FDCWD as u64, address(call)?)?;
        let flags = OFlags::PATH | OFlags::CLOEXEC;
        let (target, proc) = if let Confinement::Namespaces(_) = self.launcher.confinement {
            // To the launcher, the run's current folder is a path below the run's root folder.
            let link = format!("{}/root", call.thread);
            let prefix = rustix::fs::readlinkat(call.proc, &link, Vec::new())?;
            let prefix = OsStr::from_bytes(prefix.to_bytes());
            let path = path.strip_prefix(prefix).unwrap_or(&path);
            let root = openat(call.proc, link, flags, Mode::empty())?;
            let target = openat2(root, path, flags, Mode::empty(), ResolveFlags::IN_ROOT)?;
            (target, root::PROC)
        } else {
            let (path, resolve) = (self.redirect(&path), ResolveFlags::NO_MAGICLINKS);
            (openat2(CWD, path, flags, Mode::empty(), resolve)?, "/proc")
        };
        if !self.launcher.disk.holds(target.as_fd())? || self.sockets == MAX_SOCKETS {
            return Err(Errno::ACCESS.into());
        }
        let socket = new_socket()?;
        set_socket_send_buffer_size(&socket, SEND_BUFFER)?;
        let checked = format!("{proc}/self/fd/{}", target.as_raw_fd());
        net::connect(&socket, &SocketAddrUnix::new(checked)?)?;
        self.sockets += 1;
        replace(call, &socket)
    }
}

/// The path in the `sockaddr_un` of a `bind` or `connect`.
fn address(call: &Call) -> io::Result<PathBuf> {
    let mut buffer = [0; size_of::<libc::sockaddr_un>()];
    let bytes = buffer.get_mut(..call.args[2] as u32 as usize);
    let bytes = bytes.ok_or(Errno::INVAL)?;
    call.read(call.args[1], bytes)?;
    let path = bytes.strip_prefix(&(libc::AF_UNIX as u16).to_ne_bytes());
    match path.and_then(|path| path.split(|byte| *byte == 0).next()) {
        Some(path @ [_, ..]) => Ok(Path::new(OsStr::from_bytes(path)).into()),
        _ => Err(Errno::ACCESS.into()),
    }
}

/// It does not block, since the launcher must never wait for a run.
fn new_socket() -> io::Result<OwnedFd> {
    let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
    Ok(net::socket_with(
        AddressFamily::UNIX,
        SocketType::STREAM,
        flags,
        None,
    )?)
}

/// Puts `socket` in place of the one that `call` names, with the same flags.
fn replace(call: &Call, socket: &OwnedFd) -> io::Result<Answer> {
    let number = call.args[0] as u32;
    let flags = processes::descriptor_flags(call.proc, call.thread, number).ok_or(Errno::BADF)?;
    fcntl_setfl(socket, flags & OFlags::NONBLOCK)?;
    call.install(socket, Some(number), flags)?;
    Ok(Answer::Return(0))
}
