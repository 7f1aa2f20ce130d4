//! Decides the system calls that the seccomp filter passes to the launcher.
//!
//! A run can change its memory and its descriptors between a check and the call. So where a promise
//! of the sandbox depends on a path, the supervisor makes the call itself, on its own copy.

mod call;
mod paths;
mod sockets;

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};

use rustix::fs::{FileType, fstat};
use rustix::process::Pid;

pub(super) use self::call::can_inspect_children;
use self::call::{Answer, Call};
pub(super) use self::paths::PATH_CALLS;
use super::Launcher;
use super::disk::DiskMeter;
use super::filter::{CHMOD, FORK, NEW_SESSION, SHARED_IPC};
use super::processes::{self, Members, in_group};
use super::view::View;
use crate::protection::Confinement;
use crate::scratch::file_type;
use crate::{Denied, Limits};

/// The supervisor's state during one run.
pub(super) struct Supervisor<'a> {
    launcher: &'a Launcher,
    view: &'a View,
    group: Pid,
    limits: &'a Limits,
    /// An upper bound on the processes and threads that are alive.
    tasks: u64,
    has_forked: bool,
    /// An upper bound on the bytes of anonymous shared memory, which can be held without being
    /// resident.
    shared_memory: u64,
    /// How many such mappings of each size the run has made.
    shared_sizes: BTreeMap<u64, usize>,
    /// How many sockets the supervisor has bound or connected.
    sockets: u32,
    has_bound: bool,
    denied: Option<Denied>,
}

impl<'a> Supervisor<'a> {
    pub fn new(launcher: &'a Launcher, group: Pid, limits: &'a Limits) -> io::Result<Self> {
        Ok(Self {
            launcher,
            view: launcher.views.current()?,
            group,
            limits,
            tasks: 1,
            has_forked: false,
            shared_memory: 0,
            shared_sizes: BTreeMap::new(),
            sockets: 0,
            has_bound: false,
            denied: None,
        })
    }

    pub fn members(&self) -> Members {
        match self.launcher.confinement {
            Confinement::Namespaces(_) => Members::All,
            Confinement::Landlock { .. } if !self.has_forked => Members::Only(self.group),
            Confinement::Landlock { .. } | Confinement::None => Members::Group(self.group),
        }
    }

    /// The last thing that the run was refused.
    pub fn denied(&self) -> Option<Denied> {
        self.denied
    }

    /// Whether the run may have left a file in the scratch folder where nothing looks for one.
    /// `bind` takes only a path, which a run can redirect with a link after it has been checked.
    pub fn may_have_left_files(&self) -> bool {
        self.has_bound
    }

    /// The run's shared memory, if that alone is more than its limit.
    pub fn excess_shared_memory(&self) -> Option<u64> {
        Some(self.shared_memory).filter(|bytes| *bytes > self.limits.memory.0)
    }

    /// Answers the call that is waiting.
    pub fn answer(&mut self, listener: BorrowedFd, disk: &mut DiskMeter) -> io::Result<()> {
        if let Some(call) = Call::receive(listener, self.launcher.proc.as_fd()) {
            call.answer(self.decide(&call, disk)?);
        }
        Ok(())
    }

    /// An error is a fault of the sandbox. What the run is told is in the answer.
    fn decide(&mut self, call: &Call, disk: &mut DiskMeter) -> io::Result<Answer> {
        Ok(match call.number {
            number if PATH_CALLS.contains(&number) => self.path_call(call),
            libc::SYS_mmap => self.shared_mapping(call, disk)?,
            libc::SYS_flock | libc::SYS_fcntl => self.lock(call),
            libc::SYS_bind => self.bind(call).into(),
            libc::SYS_connect => self.connect(call).into(),
            libc::SYS_socket => self.deny(Denied::Network, libc::EACCES),
            number if SHARED_IPC.contains(&number) => self.deny(Denied::SharedIpc, libc::ENOSYS),
            number if NEW_SESSION.contains(&number) => self.deny(Denied::NewSession, libc::EPERM),
            libc::SYS_rt_sigaction => {
                let _ = restart_after_handler(call);
                Answer::Proceed
            }
            number if CHMOD.contains(&number) => {
                self.launcher.disk.make_all_executable();
                Answer::Return(0)
            }
            number if number == libc::SYS_clone || FORK.contains(&number) => {
                self.has_forked |=
                    number != libc::SYS_clone || call.args[0] & libc::CLONE_THREAD as u64 == 0;
                self.new_task()?
            }
            // The rest send a signal to their first argument.
            _ => match call.args[0] as i32 {
                id if id == 0 || id == -self.group.as_raw_pid() || in_group(id, self.group) => {
                    Answer::Proceed
                }
                _ => Answer::Fail(libc::ESRCH),
            },
        })
    }

    fn deny(&mut self, what: Denied, error: i32) -> Answer {
        self.denied = Some(what);
        Answer::Fail(error)
    }

    fn new_task(&mut self) -> io::Result<Answer> {
        let limit = self.limits.processes.into();
        if self.tasks >= limit {
            let processes = processes::list(self.launcher.proc.as_fd(), self.members())?;
            self.tasks = processes.iter().map(|process| process.threads).sum();
        }
        if self.tasks >= limit {
            return Ok(Answer::Fail(libc::EAGAIN));
        }
        self.tasks += 1;
        Ok(Answer::Proceed)
    }

    fn shared_mapping(&mut self, call: &Call, disk: &mut DiskMeter) -> io::Result<Answer> {
        let [_, length, _, flags, fd, _] = call.args;
        if flags & libc::MAP_ANONYMOUS as u64 == 0 {
            let Ok(file) = call.descriptor(fd) else {
                return Ok(Answer::Proceed);
            };
            // A shared mapping of /dev/zero is anonymous too.
            if file_type(&fstat(&file)?) != FileType::CharacterDevice {
                let _ = disk.note_mapping(file);
                return Ok(Answer::Proceed);
            }
        }
        if self.shared_memory.saturating_add(length) > self.limits.memory.0 {
            self.recount_shared_memory()?;
        }
        self.shared_memory = self.shared_memory.saturating_add(length);
        *self.shared_sizes.entry(length).or_default() += 1;
        Ok(Answer::Proceed)
    }

    /// Leaves out the mappings that are gone. One that is partly unmapped keeps all its memory and
    /// no longer shows its size, so those that remain count as the largest that were made.
    fn recount_shared_memory(&mut self) -> io::Result<()> {
        let processes = processes::list(self.launcher.proc.as_fd(), self.members())?;
        if let Some(alive) = processes::count_shared_mappings(&processes) {
            let sizes = self.shared_sizes.iter().rev();
            let sizes = sizes.flat_map(|(size, count)| std::iter::repeat_n(*size, *count));
            self.shared_memory = sizes.take(alive).fold(0, u64::saturating_add);
        }
        Ok(())
    }

    /// Locks work on the run's own files. On others they would be seen by other runs.
    fn lock(&self, call: &Call) -> Answer {
        let file = call.descriptor(call.args[0]);
        let is_query = call.number == libc::SYS_fcntl
            && matches!(call.args[1] as i32, libc::F_GETLK | libc::F_OFD_GETLK);
        match file.and_then(|file| self.launcher.disk.holds(file.as_fd())) {
            Ok(true) => Answer::Proceed,
            _ if is_query => Answer::Fail(libc::EINVAL),
            _ => Answer::Return(0),
        }
    }
}

/// Adds `SA_RESTART` to the `SIGCHLD` handler that is being set, in the C library's temporary copy.
/// Without it a `fork` that waits for the supervisor fails with `EINTR` when an earlier child ends,
/// which a real `fork` never does and shells do not expect.
fn restart_after_handler(call: &Call) -> io::Result<()> {
    let address = call.args[1].saturating_add(size_of::<usize>() as u64);
    let mut flags = [0; 4];
    call.read(address, &mut flags)?;
    let flags = i32::from_ne_bytes(flags) | libc::SA_RESTART;
    call.write(address, &flags.to_ne_bytes())
}
