//! Starts a run's first process: `vfork`, the few steps that cannot be inherited, `exec`.
//!
//! Loading a seccomp filter costs about as much as a whole run. So it is loaded once, on a thread
//! that does nothing but start runs, and they inherit it. The launcher's main thread has no filter,
//! which leaves it free to answer the calls that the filter passes on.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{ptr, thread};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions, getrlimit, setrlimit};

use super::filter::{self, BypassKey};
use super::view::{Enforcement, View};
use crate::Limits;
use crate::error::{Step, checked};
use crate::protection::{Confinement, Identity};
use crate::protocol::RunRequest;

/// Bounds the memory that a process can hold in pipes and sockets.
const OPEN_FILES: u64 = 256;
const STACK_SIZE: usize = 128 << 10;
const LAUNCHER_THREADS: u64 = 2;

/// What to start.
pub(super) struct Spawn<'a> {
    pub view: &'a View,
    pub home: &'a CStr,
    /// The run and its standard streams. With `None`, every step is taken and `exec` fails.
    pub request: Option<(&'a RunRequest, [BorrowedFd<'a>; 3])>,
}

pub(super) struct Child {
    /// Also the run's process group.
    pub pid: Pid,
    pub started: Instant,
}

#[derive(derive_more::From)]
pub(super) enum SpawnError {
    /// `execve` failed with this error number.
    Exec(i32),
    /// An earlier step failed.
    #[from]
    Setup(io::Error),
}

/// The main thread's handle on the thread that starts runs.
pub(super) struct Spawner {
    /// Takes the address of a [`ChildArgs`].
    requests: PipeWriter,
    /// Yields a byte when the thread has finished with it.
    replies: PipeReader,
    confinement: Confinement,
    key: BypassKey,
    /// glibc gives each thread a stack as large as the limit, which fails beyond the machine's memory.
    largest_stack: u64,
}

/// Shared with the thread and the child, which report through it.
struct ChildArgs<'a> {
    spawner: &'a Spawner,
    spawn: &'a Spawn<'a>,
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    pid: Option<Pid>,
    /// The step that was begun last; `None` is `execve`.
    step: Option<&'static str>,
    error: Option<io::Error>,
}

impl Spawner {
    /// Starts the thread. Also returns the filter's listener, if it has one.
    pub fn start(confinement: Confinement) -> io::Result<(Self, Option<OwnedFd>)> {
        // A limit of 1, unlike 0, also keeps a crash from being piped to the host's crash reporter.
        lower_if_supported(Resource::Core, 1).step("set resource limits")?;
        lower_if_supported(Resource::Sigpending, 1024).step("set resource limits")?;
        let key = BypassKey::new().step("get random bytes")?;
        let (incoming, requests) = io::pipe()?;
        let (replies, outgoing) = io::pipe()?;
        let (installed, listener) = mpsc::sync_channel(1);
        let filter = filter::Filter::new(confinement, key);
        let mut stack = Vec::with_capacity(STACK_SIZE / size_of::<u128>());
        let work = move || {
            // Nothing may be allocated or freed from here on: the allocator can open files, and
            // the filter would make it wait for the main thread, which is waiting for this one.
            let _ = installed.send(filter.install());
            let _ = start_children(&incoming, &outgoing, &mut stack);
        };
        let thread = thread::Builder::new().stack_size(STACK_SIZE);
        thread.spawn(work).step("start a thread")?;
        let listener = listener.recv().map_err(io::Error::other)?;
        let machine = rustix::system::sysinfo();
        let spawner = Self {
            requests,
            replies,
            confinement,
            key,
            largest_stack: machine.totalram * u64::from(machine.mem_unit) / 2,
        };
        Ok((spawner, listener.step("install the seccomp filter")?))
    }

    pub fn spawn(&self, spawn: &Spawn) -> Result<Child, SpawnError> {
        // A program that salto has just written stays busy while another of salto's threads is
        // between `fork` and `exec`.
        for _ in 0..200 {
            match self.attempt(spawn) {
                Err(SpawnError::Exec(libc::ETXTBSY)) => thread::sleep(Duration::from_millis(5)),
                result => return result,
            }
        }
        Err(SpawnError::Exec(libc::ETXTBSY))
    }

    fn attempt(&self, spawn: &Spawn) -> Result<Child, SpawnError> {
        let pointers = |words: fn(&RunRequest) -> &[CString]| {
            let words = spawn.request.iter().flat_map(|it| words(it.0));
            let pointers = words.map(|word| word.as_ptr());
            pointers.chain([ptr::null()]).collect()
        };
        let mut args = ChildArgs {
            spawner: self,
            spawn,
            argv: pointers(|request| &request.argv),
            env: pointers(|request| &request.env),
            pid: None,
            step: Some("start a process"),
            error: None,
        };
        let started = Instant::now();
        let address = (&raw mut args).expose_provenance();
        (&self.requests).write_all(&address.to_ne_bytes())?;
        (&self.replies).read_exact(&mut [0])?;

        let error = match (args.pid, args.error) {
            (Some(pid), None) => return Ok(Child { pid, started }),
            (_, error) => error.unwrap_or(io::ErrorKind::InvalidData.into()),
        };
        if args.pid.is_some() {
            process::waitpid(args.pid, WaitOptions::empty()).map_err(io::Error::from)?;
        }
        match args.step {
            Some(step) => Ok(Err(error).step(step)?),
            None => Err(SpawnError::Exec(error.raw_os_error().unwrap_or_default())),
        }
    }
}

/// The thread's loop. Each child uses `stack` until it has executed its program.
fn start_children(
    mut requests: &PipeReader,
    mut replies: &PipeWriter,
    stack: &mut Vec<u128>,
) -> io::Result<()> {
    let top = stack.spare_capacity_mut().as_mut_ptr_range().end;
    loop {
        let mut address = [0; size_of::<usize>()];
        requests.read_exact(&mut address)?;
        let args: *mut ChildArgs = ptr::with_exposed_provenance_mut(usize::from_ne_bytes(address));
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the main thread keeps `args` alive and leaves it alone until the reply. The child
        // has a stack of its own, and this thread sleeps until the child has executed or exited.
        // The kernel ignores the last three arguments under these flags; they carry the key.
        unsafe {
            let key = (*args).spawner.key.value();
            match checked(libc::clone(
                child,
                top.cast(),
                flags,
                args.cast(),
                key,
                key,
                key,
            )) {
                Ok(pid) => (*args).pid = Pid::from_raw(pid as i32),
                Err(error) => (*args).error = Some(error),
            }
        }
        replies.write_all(&[0])?;
    }
}

extern "C" fn child(args: *mut c_void) -> c_int {
    // SAFETY: this is the pointer that was given to `clone`, and both threads of the launcher
    // sleep for as long as this function runs.
    let args = unsafe { &mut *args.cast::<ChildArgs>() };
    args.error = args.execute().err();
    127
}

impl ChildArgs<'_> {
    /// Returns only on failure. It runs in the launcher's memory, so it must not allocate.
    fn execute(&mut self) -> io::Result<()> {
        let (spawn, key) = (self.spawn, self.spawner.key);
        self.step = Some("make a process group");
        // SAFETY: no argument is a pointer.
        unsafe { key.call(libc::SYS_setpgid, [0, 0]) }?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;

        if let Some((request, streams)) = spawn.request {
            self.step = Some("connect the standard streams");
            for (number, stream) in (0..).zip(streams) {
                // SAFETY: the child has its own table of descriptors, and every stream is above 2.
                checked(unsafe { libc::dup2(stream.as_raw_fd(), number) })?;
            }
            self.step = Some("set resource limits");
            self.set_limits(&request.limits)?;
            if let Some(stack) = request.stack {
                lower(Resource::Stack, stack.0.min(self.spawner.largest_stack))?;
            }
        }

        self.step = Some("confine the run");
        // SAFETY: each pointer is to a C string that outlives the call.
        unsafe {
            match &spawn.view.enforcement {
                Enforcement::Root { folder, .. } => {
                    key.call(libc::SYS_chroot, [folder.as_ptr() as usize])?;
                }
                Enforcement::Rules(rules) => {
                    let rules = rules.as_raw_fd() as usize;
                    key.call(libc::SYS_landlock_restrict_self, [rules])?;
                }
                Enforcement::None => {}
            }
            key.call(libc::SYS_chdir, [spawn.home.as_ptr() as usize])?;
        }

        self.step = None;
        // SAFETY: an all-zero signal set is a valid, empty one.
        unsafe { libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), ptr::null_mut()) };
        let program = spawn.request.and_then(|(request, _)| request.argv.first());
        let arguments = [
            program.map_or(c"", |program| program).as_ptr() as usize,
            self.argv.as_ptr() as usize,
            self.env.as_ptr() as usize,
        ];
        // SAFETY: both arrays end in null, and point to C strings that the request keeps alive.
        unsafe { key.call(libc::SYS_execve, arguments) }
    }

    fn set_limits(&self, limits: &Limits) -> io::Result<()> {
        // Programs that recurse deeply often raise this, and resident memory caps it anyway.
        let maximum = getrlimit(Resource::Stack).maximum;
        let size = limits.memory.0.min(self.spawner.largest_stack).max(1 << 20);
        let current = Some(maximum.map_or(size, |hard| hard.min(size)));
        setrlimit(Resource::Stack, Rlimit { current, maximum })?;
        // One byte more than is allowed, so that passing the limit can be told from meeting it.
        lower_if_supported(Resource::Fsize, limits.disk.0 + 1)?;
        // In case the launcher dies. Otherwise it stops the run well before this.
        let cpu = super::memory::extended(limits.cpu);
        lower_if_supported(Resource::Cpu, cpu.as_secs() + 3)?;
        lower_if_supported(Resource::Nofile, OPEN_FILES)?;
        if let Confinement::Namespaces(Identity::Caller | Identity::Nobody) =
            self.spawner.confinement
        {
            // The count is per user namespace, so it includes the launcher.
            let tasks = u64::from(limits.processes.max(1)) + LAUNCHER_THREADS;
            lower(Resource::Nproc, tasks)?;
        }
        Ok(())
    }
}

/// Sets both the soft and the hard limit to `value`, or to the present hard limit if that is lower.
fn lower(resource: Resource, value: u64) -> io::Result<()> {
    let hard = getrlimit(resource).maximum;
    let value = Some(hard.map_or(value, |hard| hard.min(value)));
    let limit = Rlimit {
        current: value,
        maximum: value,
    };
    Ok(setrlimit(resource, limit)?)
}

/// [`lower`], for a limit that no verdict depends on. Linux never refuses to lower a limit, but
/// emulations of it such as gVisor refuse the ones that they lack.
fn lower_if_supported(resource: Resource, value: u64) -> io::Result<()> {
    lower(resource, value).or_else(|error| match error.raw_os_error() {
        Some(libc::EPERM | libc::EINVAL | libc::ENOSYS) => Ok(()),
        _ => Err(error),
    })
}
