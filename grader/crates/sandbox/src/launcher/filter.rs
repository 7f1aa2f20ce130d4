//! The seccomp filter: an allow-list of system calls. Any other call fails with `ENOSYS`, as on an
//! older kernel, which runtimes know how to do without.

use std::ffi::c_long;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use libc::*;

use rustix::rand::{GetRandomFlags, getrandom};

use super::bpf::{Action, Program, Test};
use super::landlock;
use super::supervisor::PATH_CALLS;
use crate::error::checked;
use crate::protection::{Confinement, Identity};

/// Calls that affect only the caller, its children, or files that its view lets it open.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_splice, SYS_tee,
    SYS_copy_file_range, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_fstat, SYS_newfstatat,
    SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_mknodat, SYS_unlinkat,
    SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_umask,
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_membarrier,
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_restart_syscall,
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getrusage, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create,
    SYS_timerfd_settime, SYS_timerfd_gettime,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown,
    SYS_getsockname, SYS_getpeername, SYS_getsockopt, SYS_listen, SYS_accept, SYS_accept4,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getpgid, SYS_getsid, SYS_getpriority,
    SYS_setresuid, SYS_setresgid, SYS_setuid, SYS_setgid,
    SYS_uname, SYS_sysinfo, SYS_getrandom, SYS_getcpu, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_max, SYS_sched_get_priority_min,
    SYS_landlock_create_ruleset, SYS_landlock_add_rule,
];

const SIGNAL: &[c_long] = &[
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
];

/// Their objects would outlive the run, and hold memory that no process is charged for.
pub(super) const SHARED_IPC: &[c_long] = &[SYS_shmget, SYS_semget, SYS_msgget, SYS_mq_open];
pub(super) const NEW_SESSION: &[c_long] = &[SYS_setsid, SYS_setpgid];

#[cfg(target_arch = "x86_64")]
mod arch {
    use libc::*;
    #[rustfmt::skip]
    pub const HARMLESS_HERE: &[c_long] = &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir,
        SYS_rmdir, SYS_mknod, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_dup2,
        SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_alarm,
        SYS_pause, SYS_time, SYS_getpgrp, SYS_arch_prctl, SYS_getrlimit, SYS_setrlimit,
        SYS_sendfile, SYS_fadvise64,
    ];
    pub const FORK: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const CHMOD: &[c_long] = &[SYS_chmod, SYS_fchmod, SYS_fchmodat];
    pub const CHOWN: &[c_long] = &[SYS_chown, SYS_lchown, SYS_fchown, SYS_fchownat];
    /// Each with the position of its flags.
    pub const OPEN: &[(c_long, u32)] = &[(SYS_open, 1), (SYS_openat, 2)];
}

#[cfg(target_arch = "aarch64")]
mod arch {
    use libc::*;
    /// `renameat`, `sendfile`, `getrlimit`, `setrlimit` and `fadvise64`, which `libc` leaves out.
    pub const HARMLESS_HERE: &[c_long] = &[38, 71, 163, 164, 223];
    pub const FORK: &[c_long] = &[];
    pub const CHMOD: &[c_long] = &[SYS_fchmod, SYS_fchmodat];
    pub const CHOWN: &[c_long] = &[SYS_fchown, SYS_fchownat];
    /// Each with the position of its flags.
    pub const OPEN: &[(c_long, u32)] = &[(SYS_openat, 2)];
}

pub(super) use arch::{CHMOD, FORK};
use arch::{CHOWN, HARMLESS_HERE, OPEN};

const DENY: Action = Action::Fail(EPERM);
/// Reports success and does nothing.
const PRETEND: Action = Action::Fail(0);

/// Lets the launcher's own calls through the filter.
///
/// Between `vfork` and `exec`, a run's first process has the filter already, and makes a few calls
/// that a run may not. They carry these 64 random bits in an argument that the kernel ignores. A run
/// cannot learn them: `exec` clears its registers and memory, and it can read neither the launcher
/// nor the filter.
#[derive(Clone, Copy)]
pub(super) struct BypassKey(usize);

impl BypassKey {
    pub fn new() -> io::Result<Self> {
        let mut bytes = [0; size_of::<usize>()];
        getrandom(&mut bytes, GetRandomFlags::empty())?;
        Ok(Self(usize::from_ne_bytes(bytes)))
    }

    pub fn value(self) -> usize {
        self.0
    }

    /// Makes a call of up to five arguments.
    ///
    /// # Safety
    /// The arguments must be valid for that call.
    pub unsafe fn call<const N: usize>(self, number: c_long, given: [usize; N]) -> io::Result<()> {
        let mut all = [0; 5];
        all[..N].copy_from_slice(&given);
        let [a, b, c, d, e] = all;
        // SAFETY: the caller vouches for the arguments, and the sixth is ignored.
        checked(unsafe { syscall(number, a, b, c, d, e, self.0) }).map(drop)
    }
}

/// The filter of one tier, ready to be installed.
pub(super) struct Filter {
    /// `None` if the tier has no filter.
    supervised: Option<Vec<sock_filter>>,
    /// For a tier that can do without a supervisor. A process can have only one listener, and WSL
    /// and some container engines install their own.
    unsupervised: Option<Vec<sock_filter>>,
}

impl Filter {
    pub fn new(confinement: Confinement, key: BypassKey) -> Self {
        let code = |supervised| rules(confinement, supervised, key).finish();
        Self {
            supervised: (confinement != Confinement::None).then(|| code(true)),
            unsupervised: (!counts_forks(confinement)).then(|| code(false)),
        }
    }

    /// Confines the calling thread and all that it starts, without allocating. Returns the listener
    /// on which the supervisor receives calls, if there is one.
    pub fn install(&self) -> io::Result<Option<OwnedFd>> {
        const SYNC_WAKE_UP: u64 = 1;
        let Some(code) = &self.supervised else {
            return Ok(None);
        };
        rustix::thread::set_no_new_privs(true)?;
        let listen = SECCOMP_FILTER_FLAG_NEW_LISTENER;
        let loaded = load(code, listen | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
        match (loaded.or_else(|_| load(code, listen)), &self.unsupervised) {
            // SAFETY: under that flag the result is a new descriptor, which nothing else owns.
            // The request takes no pointer.
            (Ok(listener), _) => unsafe {
                let listener = OwnedFd::from_raw_fd(listener as i32);
                // Since Linux 6.6, this makes a supervised call several times cheaper.
                let request = SECCOMP_IOCTL_NOTIF_SET_FLAGS;
                ioctl(listener.as_raw_fd(), request, SYNC_WAKE_UP);
                Ok(Some(listener))
            },
            (Err(_), Some(code)) => load(code, 0).map(|_| None),
            (Err(error), None) => Err(error),
        }
    }
}

fn load(code: &[sock_filter], flags: c_ulong) -> io::Result<i64> {
    let program = sock_fprog {
        len: code.len() as u16,
        filter: code.as_ptr().cast_mut(),
    };
    // Without SPEC_ALLOW, kernels before 5.16 slow every filtered program down.
    let flags = flags | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: `program` points to `code`, both outlive the call, and the kernel only reads them.
    checked(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) })
}

/// Whether the supervisor caps processes, because `RLIMIT_NPROC` cannot.
fn counts_forks(confinement: Confinement) -> bool {
    !matches!(
        confinement,
        Confinement::Namespaces(Identity::Caller | Identity::Nobody)
    )
}

fn rules(confinement: Confinement, supervised: bool, key: BypassKey) -> Program {
    use Action::{Allow, Fail, Notify};
    let notify_or = |otherwise| if supervised { Notify } else { otherwise };
    let sees_paths = matches!(
        confinement,
        Confinement::Landlock {
            sees_paths: true,
            ..
        }
    );
    let is_supervised_path = |call: &c_long| sees_paths && PATH_CALLS.contains(call);
    let (paths, harmless): (Vec<_>, Vec<_>) = (HARMLESS.iter().chain(HARMLESS_HERE))
        .copied()
        .partition(is_supervised_path);
    let mut program = Program::new();
    // These come first, so that the kernel sees that they need no filtering at all.
    program.always(&harmless, Allow);
    program.allow_if_argument(5, key.0 as u64);
    program.always(&paths, Notify);

    // New namespaces would bring capabilities. `clone3` stays unknown: its flags cannot be read.
    let fork = if counts_forks(confinement) {
        Notify
    } else {
        Allow
    };
    let escapes = CLONE_NEWUSER
        | CLONE_NEWNS
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_NEWIPC
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP
        | CLONE_PARENT;
    program.when(
        SYS_clone,
        &[
            (Test::IsWide(4, key.0 as u64), Allow),
            (Test::HasAny(0, escapes), DENY),
        ],
        fork,
    );
    program.always(FORK, fork);
    let only_reads = Test::IsWide(1, 0);
    program.when(
        SYS_rt_sigaction,
        &[(only_reads, Allow), (Test::Is(0, SIGCHLD), fork)],
        Allow,
    );
    let share = notify_or(Allow);
    program.when(SYS_mmap, &[(Test::HasAny(3, MAP_SHARED), share)], Allow);

    // No network. A datagram socket could send to a named one without connecting.
    let socket = [
        (Test::HasAny(0, !AF_UNIX), notify_or(Fail(EACCES))),
        (Test::Masked(1, 0xf, SOCK_STREAM), Allow),
    ];
    program.when(SYS_socket, &socket, Fail(EACCES));
    program.always(&[SYS_connect], notify_or(Fail(EACCES)));
    let connected = [SOCK_STREAM, SOCK_SEQPACKET].map(|kind| (Test::Masked(1, 0xf, kind), Allow));
    program.when(SYS_socketpair, &connected, Fail(EACCES));
    // Larger buffers would hide memory.
    program.always(&[SYS_setsockopt], PRETEND);
    program.always(SHARED_IPC, notify_or(Fail(ENOSYS)));

    // These would reach salto and the launcher, given their ids.
    program.when(SYS_prlimit64, &[(Test::Is(0, 0), Allow)], DENY);
    program.always(&[SYS_setpriority, SYS_sched_setaffinity], DENY);
    // Mono asks for the usual policy for each thread, and complains on standard output if refused.
    let is_usual = Test::Is(1, SCHED_OTHER);
    program.when(SYS_sched_setscheduler, &[(is_usual, PRETEND)], DENY);
    let own_state = [
        PR_SET_NAME,
        PR_GET_NAME,
        PR_GET_DUMPABLE,
        PR_SET_PDEATHSIG,
        PR_GET_NO_NEW_PRIVS,
    ];
    program.when(
        SYS_prctl,
        &own_state.map(|option| (Test::Is(0, option), Allow)),
        Fail(EINVAL),
    );

    // Locks on a shared file would carry messages between runs, and F_SETOWN would send signals.
    program.always(&[SYS_flock], notify_or(PRETEND));
    let commands = [
        F_GETFD,
        F_SETFD,
        F_GETFL,
        F_SETFL,
        F_DUPFD,
        F_DUPFD_CLOEXEC,
        F_GETPIPE_SZ,
    ]
    .map(|command| (Test::Is(1, command), Allow));
    let locks = [F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW]
        .map(|command| (Test::Is(1, command), notify_or(PRETEND)));
    let queries = [F_GETLK, F_OFD_GETLK].map(|command| (Test::Is(1, command), notify_or(Allow)));
    let commands = [&commands[..], &locks, &queries].concat();
    program.when(SYS_fcntl, &commands, Fail(EINVAL));
    // Other requests can change a file's attributes through a read-only descriptor.
    let requests = [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    program.when(
        SYS_ioctl,
        &requests.map(|request| (Test::Is(1, request as i32), Allow)),
        Fail(ENOTTY),
    );

    // Landlock guards none of these, and `fallocate` can fill a disk between two samples.
    program.always(CHOWN, PRETEND);
    program.always(&[SYS_utimensat], PRETEND);
    program.always(
        &[
            SYS_fallocate,
            SYS_getxattr,
            SYS_lgetxattr,
            SYS_fgetxattr,
            SYS_setxattr,
            SYS_lsetxattr,
            SYS_fsetxattr,
            SYS_listxattr,
            SYS_llistxattr,
            SYS_flistxattr,
        ],
        Fail(EOPNOTSUPP),
    );

    if let Confinement::Landlock { abi, .. } = confinement {
        program.always(&[SYS_bind], Notify);
        program.always(CHMOD, Notify);
        program.always(
            SIGNAL,
            if abi >= landlock::SCOPED {
                Allow
            } else {
                Notify
            },
        );
        // The process group is how the launcher finds and ends a run.
        program.always(NEW_SESSION, Notify);
        // Before ABI 3, Landlock lets a file be truncated by name, or by an open that cannot write.
        program.always(&[SYS_truncate], if abi >= 3 { Allow } else { DENY });
        for &(open, flags) in OPEN {
            let tests = [
                Test::Masked(flags, O_ACCMODE | O_TRUNC, O_TRUNC),
                Test::Masked(flags, 3, 3),
                // Nor does it guard `O_PATH`, through which `fstat` would tell any file's size.
                Test::Masked(flags, O_PATH | O_DIRECTORY, O_PATH),
            ];
            let otherwise = if sees_paths { Notify } else { Allow };
            program.when(open, &tests.map(|test| (test, Fail(EACCES))), otherwise);
        }
    } else {
        program.always(CHMOD, Allow);
        program.always(SIGNAL, Allow);
        program.always(NEW_SESSION, Allow);
        program.always(&[SYS_bind, SYS_truncate], Allow);
        OPEN.iter()
            .for_each(|&(open, _)| program.always(&[open], Allow));
    }
    program
}
