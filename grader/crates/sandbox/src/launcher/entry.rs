//! How a process becomes a launcher: salto executes itself under a marker name, and a constructor
//! takes over before `main`. So any binary that links this crate can make runs, with no hook.

use std::env;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::ptr;

use rustix::fs::{CWD, Mode};
use rustix::io::{fcntl_dupfd_cloexec, retry_on_intr};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitOptions, getpid, getrlimit, kill_process_group,
    set_child_subreaper, setrlimit, waitpid,
};
use salto_model::Tier;

use super::{namespaces, processes, root, serve};
use crate::Config;
use crate::error::{Step, checked};
use crate::protection::Confinement;
use crate::protocol::{Channel, Greeting};
use crate::scratch::{Scratch, open_folder};

/// Holds the tier and the Landlock ABI cap. Its presence makes the process a launcher.
const MARKER: &str = "SALTO_INTERNAL_LAUNCHER";

#[used]
// SAFETY: the section holds pointers to C functions, which the loader calls before `main`.
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = run_if_launcher;

/// Starts a launcher in a process group of its own, out of reach of the terminal's signals.
pub(crate) fn start(config: &Config) -> io::Result<(Child, Channel)> {
    // The reference keeps the linker from leaving the constructor out.
    std::hint::black_box(&CONSTRUCTOR);
    let (ours, theirs) = UnixStream::pair()?;
    let cap = config.landlock_abi_cap.unwrap_or(u32::MAX);
    let child = Command::new("/proc/self/exe")
        .arg0("salto-launcher")
        .env_clear()
        .envs(env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)))
        .env(
            "TMPDIR",
            std::path::absolute(env::temp_dir()).unwrap_or_else(|_| "/tmp".into()),
        )
        .env(MARKER, format!("{} {cap}", config.tier))
        .stdin(OwnedFd::from(theirs))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()?;
    Ok((child, Channel::new(ours.into())))
}

extern "C" fn run_if_launcher() {
    let Ok(marker) = env::var(MARKER) else { return };
    let Some((Ok(tier), Ok(cap))) = marker
        .split_once(' ')
        .map(|(tier, cap)| (tier.parse(), cap.parse()))
    else {
        return;
    };
    reset_inherited_state();
    // SAFETY: `start` made descriptor 0 the socket, and nothing closes it.
    let socket = unsafe { BorrowedFd::borrow_raw(0) };
    let channel = || fcntl_dupfd_cloexec(socket, 3).map(Channel::new);
    if let Err(error) = channel()
        .map_err(io::Error::from)
        .and_then(|channel| run_outer_process(channel, tier, cap))
        && let Ok(channel) = channel()
    {
        let _ = channel.send(&Greeting::Failed(error.to_string()), &[]);
    }
    exit();
}

/// Drops the descriptors, ignored signals and low limits that salto's caller passed down.
///
/// Signals are blocked, so that one sent to all of salto's processes leaves these alive to clean up.
fn reset_inherited_state() {
    for resource in [
        Resource::Stack,
        Resource::As,
        Resource::Data,
        Resource::Fsize,
        Resource::Cpu,
    ] {
        let raise = |limit| {
            setrlimit(
                resource,
                Rlimit {
                    current: limit,
                    maximum: limit,
                },
            )
        };
        let _ = raise(None).or_else(|_| raise(getrlimit(resource).maximum));
    }
    // SAFETY: before `main` nothing owns a descriptor above 2 or relies on a signal's handling,
    // and an all-zero signal set is a valid, empty one.
    unsafe {
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
            for fd in 3..libc::sysconf(libc::_SC_OPEN_MAX).min(1 << 20) {
                libc::close(fd as i32);
            }
        }
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut all = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, ptr::null_mut());
    }
}

/// Forks the launcher, waits for it, and removes its scratch folder.
///
/// It is not confined, so it can clean up after a launcher that was killed.
fn run_outer_process(channel: Channel, tier: Tier, abi_cap: u32) -> io::Result<()> {
    let confinement = match tier {
        Tier::Namespaces => {
            return match namespaces::fork()? {
                namespaces::Side::Outside(launcher) => wait(launcher),
                namespaces::Side::Inside(identity) => become_launcher(
                    channel,
                    Confinement::Namespaces(identity),
                    root::SCRATCH.as_ref(),
                ),
            };
        }
        Tier::Landlock => match crate::system::landlock_abi().map(|abi| abi.min(abi_cap)) {
            Some(abi @ 1..) => Confinement::Landlock {
                abi,
                sees_paths: false,
            },
            _ => {
                return Err(io::Error::other(
                    "the kernel has no Landlock, or it is switched off",
                ));
            }
        },
        Tier::None => Confinement::None,
    };
    let folder = tempfile::Builder::new().prefix("salto-run-").tempdir();
    let folder = folder.step("make a scratch folder (set TMPDIR to a writable folder)")?;
    let path = folder.path().canonicalize()?;
    rustix::fs::chmod(&path, Mode::RWXU)?;
    if tier == Tier::Landlock {
        set_child_subreaper(Some(getpid()))?;
    }
    // SAFETY: this process has one thread.
    let forked = checked(unsafe { libc::fork() }).step("fork")?;
    let Some(launcher) = Pid::from_raw(forked as i32) else {
        become_launcher(channel, confinement, &path)
    };
    wait(launcher)?;
    end_orphans()?;
    Scratch::new(open_folder(CWD, &path)?)?.remove_entries()
}

/// Ends what is left of a run whose launcher was killed.
fn end_orphans() -> io::Result<()> {
    while rustix::process::wait(WaitOptions::NOHANG).is_ok() {
        for group in processes::groups_of_children(open_folder(CWD, c"/proc")?.as_fd())? {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
    Ok(())
}

fn become_launcher(channel: Channel, confinement: Confinement, scratch: &Path) -> ! {
    // An error here means that salto has gone, so there is nobody to tell.
    let _ = serve(channel, confinement, scratch);
    exit()
}

fn wait(launcher: Pid) -> io::Result<()> {
    retry_on_intr(|| waitpid(Some(launcher), WaitOptions::empty()))?;
    Ok(())
}

pub(super) fn exit() -> ! {
    // SAFETY: ends the process at once, without the exit handlers of a `main` that never ran.
    unsafe { libc::_exit(0) }
}
