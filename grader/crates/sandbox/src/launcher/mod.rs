//! The launcher, which is salto's own executable started again under another name.
//!
//! ```text
//! salto ── socket ──────────────┐
//!   └─ keeper (`entry`)         │   outside the sandbox: maps users, tidies up at the end
//!        └─ launcher (here) ────┘   confined once, and PID 1 if there are namespaces
//!             └─ run                inherits the confinement; `vfork`, a few calls, `exec`
//! ```
//! Both have one thread. The launcher ends the run and exits when the socket closes, however salto
//! went. Its faults travel on that socket, so they never look like a run's.

mod bpf;
mod capture;
mod census;
mod disk;
mod entry;
mod filter;
mod footprint;
mod gate;
mod key;
mod landlock;
mod namespaces;
mod root;
mod spawn;
mod view;
mod watch;

use std::ffi::CString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, Mode};
use rustix::process::{DumpableBehavior, getpid, set_child_subreaper, set_dumpable_behavior};
use salto_model::Tier;

pub(crate) use entry::start;

use crate::error::Step;
use crate::protection::Means;
use crate::scratch::open_folder;
use crate::wire::{Channel, Greeting, Order, Reply, Request};
use capture::Capture;
use key::Key;
use namespaces::Identity;
use spawn::{Plan, Spawner};

/// The means of confinement, with what the keeper has settled about it.
#[derive(Clone, Copy)]
enum Walls {
    Namespaces(Identity),
    Landlock { abi: u32 },
    None,
}

impl Walls {
    fn tier(self) -> Tier {
        match self {
            Self::Namespaces(_) => Tier::Namespaces,
            Self::Landlock { .. } => Tier::Landlock,
            Self::None => Tier::None,
        }
    }
}

struct Launcher {
    walls: Walls,
    key: Key,
    /// The `/proc` in which runs appear.
    proc: OwnedFd,
    disk: disk::Disk,
    /// The scratch folder, as runs see it.
    home: CString,
    views: view::Views,
    /// Where the filter sends the calls that need a decision.
    listener: Option<OwnedFd>,
    spawner: Spawner,
}

/// Sets up, then makes runs until the socket closes.
fn serve(mut channel: Channel, walls: Walls, scratch: &Path) -> io::Result<()> {
    let footprint = footprint::Footprint::new();
    let mut launcher = match Launcher::new(walls, scratch) {
        Ok(launcher) => launcher,
        Err(error) => return channel.send(&Greeting::Err(error.to_string()), &[]),
    };
    channel.send(
        &Greeting::Ok((launcher.home.clone(), launcher.means())),
        &[launcher.disk.folder()],
    )?;
    footprint.shed();
    loop {
        let (Order::Run(request), streams) = channel.receive()? else {
            launcher.disk.make_room()?;
            channel.send(&(), &[])?;
            continue;
        };
        match launcher.run(&request, streams, &channel) {
            Ok((reply, files)) => {
                channel.send(&reply, &files.iter().map(AsFd::as_fd).collect::<Vec<_>>())?;
                if matches!(reply, Reply::Ran(report) if report.wall >= watch::SAMPLE) {
                    footprint.shed();
                }
            }
            Err(error) => return channel.send(&Reply::Fault(error.to_string()), &[]),
        }
    }
}

impl Launcher {
    fn new(walls: Walls, scratch: &Path) -> io::Result<Self> {
        let key = Key::new().step("get random bytes")?;
        rustix::process::umask(Mode::from_raw_mode(0o022));
        let (proc, scratch, home): (&Path, &Path, PathBuf) = match walls {
            Walls::Namespaces(identity) => {
                namespaces::settle_in(identity)?;
                root::prepare(key)?;
                (
                    root::PROC.as_ref(),
                    root::SCRATCH.as_ref(),
                    root::HOME.into(),
                )
            }
            Walls::Landlock { .. } => {
                landlock::drop_capabilities().step("drop capabilities")?;
                set_child_subreaper(Some(getpid())).step("adopt orphans")?;
                ("/proc".as_ref(), scratch, scratch.into())
            }
            Walls::None => ("/proc".as_ref(), scratch, scratch.into()),
        };
        set_dumpable_behavior(DumpableBehavior::NotDumpable).step("hide the launcher")?;
        let mut launcher = Self {
            walls,
            key,
            proc: open_folder(CWD, proc).step("open /proc")?,
            disk: disk::Disk::new(scratch, walls.tier(), key).step("open the scratch folder")?,
            home: CString::new(home.as_os_str().as_encoded_bytes())?,
            views: view::Views::new(walls, key, home),
            spawner: Spawner::new().step("set resource limits")?,
            listener: filter::install(walls, key).step("install the seccomp filter")?,
        };
        // Some hosts refuse only a late step, so take them all, up to an `exec` that must fail.
        let trial = Plan::trial(walls, key, launcher.views.get(&[])?, &launcher.home);
        launcher.spawner.spawn(&trial)?.err();
        launcher.disk.make_room().step("size the scratch folder")?;
        Ok(launcher)
    }

    fn means(&self) -> Means {
        match self.walls {
            Walls::Namespaces(identity) => Means::Namespaces {
                as_nobody: identity == Identity::Nobody,
                listening: self.listener.is_some(),
            },
            Walls::Landlock { abi } => Means::Landlock { abi },
            Walls::None => Means::None,
        }
    }

    fn run(
        &mut self,
        request: &Request,
        streams: Vec<OwnedFd>,
        channel: &Channel,
    ) -> io::Result<(Reply, Vec<OwnedFd>)> {
        let limits = &request.limits;
        self.disk
            .begin(limits.disk)
            .step("size the scratch folder")?;
        let (stdout, stdout_end) = Capture::new(limits.output, self.key).step("make a pipe")?;
        let (stderr, stderr_end) = Capture::new(limits.output, self.key).step("make a pipe")?;
        let stdin = streams
            .first()
            .ok_or_else(|| io::Error::other("no input came"))?;
        let plan = Plan {
            walls: self.walls,
            key: self.key,
            view: self.views.get(&request.readable)?,
            home: &self.home,
            argv: &request.argv,
            env: &request.env,
            streams: Some(
                [stdin, streams.get(1).unwrap_or(&stdout_end), &stderr_end].map(AsFd::as_fd),
            ),
            limits: Some(limits),
        };
        let child = match self.spawner.spawn(&plan)? {
            Ok(child) => child,
            Err(number) => return Ok((Reply::NotStarted(number), Vec::new())),
        };
        drop((streams, stdout_end, stderr_end));
        let (report, files) = watch::watch(self, child, limits, [stdout, stderr], channel.as_fd())?;
        Ok((Reply::Ran(report), files))
    }
}
