//! The launcher, which is salto's own executable started again under another name.
//!
//! ```text
//! salto ── socket ─────────────────────┐
//!   └─ outer process (`entry`)         │   not confined: maps users, cleans up at the end
//!        └─ launcher (this module) ────┘   PID 1 if there are namespaces; monitors each run
//!             └─ its `spawn` thread        has the seccomp filter, which runs inherit
//!                  └─ run                  `vfork`, a few calls, `exec`
//! ```
//! When the socket closes, for whatever reason, the launcher ends the run and exits. It reports its
//! own errors on that socket, so they are never mistaken for a crash of the run.

mod bpf;
mod capture;
mod disk;
mod entry;
mod filter;
mod landlock;
mod layout;
mod memory;
mod monitor;
mod namespaces;
mod own_memory;
mod processes;
mod root;
mod spawn;
mod supervisor;
mod temporary;
mod view;

use std::ffi::CString;
use std::fs::DirBuilder;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, Mode};
use rustix::process::{DumpableBehavior, getpid, set_child_subreaper, set_dumpable_behavior};

use self::capture::Capture;
use self::disk::Disk;
pub(crate) use self::entry::start;
use self::monitor::ChildSignals;
use self::own_memory::OwnMemory;
use self::spawn::{Spawn, SpawnError, Spawner};
use self::view::Views;
use crate::error::Step;
use crate::protection::Confinement;
use crate::protocol::{Channel, Greeting, Reply, Request, RunRequest};
use crate::scratch::open_folder;

struct Launcher {
    confinement: Confinement,
    /// The `/proc` in which runs appear.
    proc: OwnedFd,
    disk: Disk,
    /// The working folder, as runs see it.
    home: CString,
    views: Views,
    /// Where the filter sends the system calls that the supervisor decides.
    listener: Option<OwnedFd>,
    spawner: Spawner,
    child_signals: ChildSignals,
    own_memory: OwnMemory,
}

/// Sets up, then makes runs until the socket closes. `scratch` holds all that runs can write.
fn serve(mut channel: Channel, confinement: Confinement, scratch: &Path) -> io::Result<()> {
    let mut launcher = match Launcher::new(confinement, scratch) {
        Ok(launcher) => launcher,
        Err(error) => return channel.send(&Greeting::Failed(error.to_string()), &[]),
    };
    let greeting = Greeting::Ready {
        home: launcher.home.clone(),
        confinement: launcher.confinement,
        supervised: launcher.listener.is_some(),
    };
    channel.send(&greeting, &[launcher.disk.working_folder()])?;
    loop {
        let (request, streams) = match channel.receive()? {
            (Request::Run(request), streams) => (request, streams),
            (Request::RemoveDiskCap, _) => {
                launcher.disk.remove_cap()?;
                channel.send(&(), &[])?;
                continue;
            }
            // The run that they were meant for had ended by itself.
            (Request::Inspect | Request::Stop, _) => continue,
        };
        match launcher.run(&request, streams, &mut channel) {
            Ok((reply, files)) => {
                channel.send(&reply, &files.iter().map(AsFd::as_fd).collect::<Vec<_>>())?;
                if matches!(reply, Reply::Ran(report) if report.wall >= monitor::SAMPLE_INTERVAL) {
                    launcher.own_memory.release();
                }
            }
            Err(error) => return channel.send(&Reply::Failed(error.to_string()), &[]),
        }
    }
}

impl Launcher {
    fn new(mut confinement: Confinement, scratch: &Path) -> io::Result<Self> {
        let own_memory = OwnMemory::new();
        rustix::process::umask(Mode::from_raw_mode(0o022));
        let working_folder = scratch.join("work");
        let (proc, home): (&str, PathBuf) = match confinement {
            Confinement::Namespaces(identity) => {
                namespaces::assume(identity)?;
                root::prepare()?;
                (root::PROC, root::HOME.into())
            }
            Confinement::Landlock { abi, .. } => {
                landlock::drop_capabilities().step("drop capabilities")?;
                landlock::confine_launcher(abi, scratch).step("confine the launcher")?;
                set_child_subreaper(Some(getpid())).step("adopt orphans")?;
                let sees_paths = supervisor::can_inspect_children().step("start a process")?;
                confinement = Confinement::Landlock { abi, sees_paths };
                ("/proc", working_folder.clone())
            }
            Confinement::None => ("/proc", working_folder.clone()),
        };
        if confinement != Confinement::None {
            set_dumpable_behavior(DumpableBehavior::NotDumpable).step("hide the launcher")?;
        }
        make_folder(&working_folder).step("make a scratch folder")?;
        let (spawner, listener) = Spawner::start(confinement)?;
        let mut launcher = Self {
            confinement,
            proc: open_folder(CWD, proc).step("open /proc")?,
            disk: Disk::new(scratch, &working_folder, confinement)
                .step("open the scratch folder")?,
            home: c_path(&home)?,
            views: Views::new(confinement, scratch, working_folder),
            listener,
            spawner,
            own_memory,
            child_signals: ChildSignals::new().step("listen for the end of processes")?,
        };
        // Some hosts refuse only a late step, so take them all, up to an `exec` of no program.
        let trial = Spawn {
            view: launcher.views.get(&[])?,
            home: &launcher.home,
            request: None,
        };
        if let Err(SpawnError::Setup(error)) = launcher.spawner.spawn(&trial) {
            return Err(error);
        }
        launcher.disk.remove_cap().step("size the scratch folder")?;
        launcher.own_memory.release();
        Ok(launcher)
    }

    /// Makes one run. Returns the reply, and the memory files to send with it.
    fn run(
        &mut self,
        request: &RunRequest,
        streams: Vec<OwnedFd>,
        channel: &mut Channel,
    ) -> io::Result<(Reply, Vec<OwnedFd>)> {
        let limits = &request.limits;
        let view = self.views.get(&request.readable)?;
        self.disk
            .begin(limits.disk, &view.temporary)
            .step("size the scratch folder")?;
        let (stdout, stdout_end) = Capture::new(limits.output).step("make a pipe")?;
        let (stderr, stderr_end) = Capture::new(limits.output).step("make a pipe")?;
        let stdin = streams
            .first()
            .ok_or_else(|| io::Error::other("the request has no standard input"))?;
        let standard = [stdin, streams.get(1).unwrap_or(&stdout_end), &stderr_end];
        let spawn = Spawn {
            view,
            home: &self.home,
            request: Some((request, standard.map(AsFd::as_fd))),
        };
        if view.is_new {
            self.own_memory.release();
        }
        let child = match self.spawner.spawn(&spawn) {
            Ok(child) => child,
            Err(SpawnError::Exec(number)) => return Ok((Reply::NotStarted(number), Vec::new())),
            Err(SpawnError::Setup(error)) => return Err(error),
        };
        drop((streams, stdout_end, stderr_end));
        let ended = monitor::monitor(self, child, limits, [stdout, stderr], channel)?;
        self.views.discard_if_written_to()?;
        Ok(ended)
    }
}

/// Makes a folder that only its owner can enter.
fn make_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

fn c_path(path: impl AsRef<Path>) -> io::Result<CString> {
    Ok(CString::new(path.as_ref().as_os_str().as_encoded_bytes())?)
}
