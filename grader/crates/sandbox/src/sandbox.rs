//! salto's side of a run: prepare the scratch folder, ask the launcher, gather the outcome.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::process::Child;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustix::net::{Shutdown, shutdown};
use salto_model::{ByteSize, Tier};

use crate::error::Step;
use crate::protection::Protection;
use crate::protocol::{Channel, Greeting, Inspection, Reply, Request, RunRequest};
use crate::resident::Residents;
use crate::scratch::Scratch;
use crate::{
    Blob, Collect, Command, Config, Error, Limit, Limits, Outcome, ScratchFile, Server, Warm,
};
use crate::{launcher, system};

const LARGEST_PAGE: u64 = 64 << 10;

/// The sandbox that [`try_tier`] started, kept for the next [`Sandbox::new`].
static PROBED: Mutex<Option<Sandbox>> = Mutex::new(None);

/// Tries the whole set-up of `tier`.
pub fn try_tier(tier: Tier) -> Result<(), Error> {
    let sandbox = Sandbox::new(&Config::new(tier))?;
    *PROBED.lock().unwrap_or_else(PoisonError::into_inner) = Some(sandbox);
    Ok(())
}

/// The strongest tier that works here and, if that is not the first, why the first does not.
pub fn best_tier() -> Result<(Tier, Option<String>), Error> {
    let probe = |tier| match try_tier(tier) {
        Ok(()) => Ok(None),
        Err(Error::Unavailable { reason, .. }) => Ok(Some(reason)),
        Err(other) => Err(other),
    };
    let Some(namespaces) = probe(Tier::Namespaces)? else {
        return Ok((Tier::Namespaces, None));
    };
    match probe(Tier::Landlock)? {
        None => Ok((Tier::Landlock, Some(namespaces))),
        Some(landlock) => Err(Error::NoTier {
            namespaces,
            landlock,
        }),
    }
}

/// A run that has ended.
pub(crate) struct Finished {
    pub outcome: Outcome,
    /// On the monotonic clock, which all launchers share.
    pub ended_at: Duration,
}

/// Makes runs, one at a time. Each worker has its own.
#[derive(Debug)]
pub struct Sandbox {
    config: Config,
    launcher: Launcher,
    protections: Vec<Protection>,
    scratch: Scratch,
    environment: BTreeMap<OsString, OsString>,
    /// Whether the last run did not end cleanly, so that the launcher's state is unknown.
    needs_restart: bool,
    /// The bytes that surely fit in the scratch folder, which may still have the last run's cap.
    room: u64,
    /// The runtimes that stay started for its worker, each in a sandbox of its own.
    residents: Residents,
}

impl Sandbox {
    /// Starts a launcher and tries its whole set-up.
    pub fn new(config: &Config) -> Result<Self, Error> {
        let fits = |probed: &mut Self| {
            probed.config.tier == config.tier && config.landlock_abi_cap.is_none()
        };
        if let Some(mut probed) = PROBED
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take_if(fits)
        {
            probed.config = config.clone();
            return Ok(probed);
        }
        let unavailable = |reason| Error::Unavailable {
            tier: config.tier,
            reason,
        };
        let (child, channel) = launcher::start(config).step("start the launcher")?;
        let mut launcher = Launcher {
            child: Some(child),
            channel,
            tier: config.tier,
        };
        let greeting = launcher
            .channel
            .receive::<Greeting>()
            .step("receive from the launcher");
        let (greeting, mut fds) = greeting.map_err(|error| unavailable(error.to_string()))?;
        let (home, confinement, supervised) = match greeting {
            Greeting::Ready {
                home,
                confinement,
                supervised,
            } => (home, confinement, supervised),
            Greeting::Failed(reason) => return Err(unavailable(reason)),
        };
        let home = OsString::from_vec(home.into_bytes());

        let mut environment = BTreeMap::new();
        if config.tier == Tier::None {
            // salto's own variables may hold the queue's password.
            let is_own = |name: &OsString| name.as_encoded_bytes().starts_with(b"SALTO_");
            environment.extend(std::env::vars_os().filter(|(name, _)| !is_own(name)));
        }
        environment.extend(system::ENVIRONMENT.map(|(name, value)| (name.into(), value.into())));
        if config.tier != Tier::None {
            // There is no /etc/passwd to look the user up in.
            environment.extend(["USER", "LOGNAME"].map(|name| (name.into(), "nobody".into())));
        }
        environment.extend(["HOME", "TMPDIR"].map(|name| (name.into(), home.clone())));
        Ok(Self {
            config: config.clone(),
            launcher,
            protections: confinement.protections(supervised),
            scratch: Scratch::new(received(fds.pop())?)?,
            environment,
            needs_restart: false,
            room: 0,
            residents: Residents::default(),
        })
    }

    /// How its runs are confined.
    pub fn tier(&self) -> Tier {
        self.config.tier
    }

    /// What its runs are held to.
    pub fn protections(&self) -> Vec<Protection> {
        self.protections.clone()
    }

    /// Runs `command` to its end. After an error the sandbox can be used again.
    pub fn run(&mut self, command: &Command) -> Result<Outcome, Error> {
        let stdin = command.stdin.clone().unwrap_or_default();
        let stdin = stdin.for_one_run().step("prepare the input")?;
        self.begin(command, &[stdin.as_fd()])?;
        Ok(self.finish(command)?.outcome)
    }

    /// Has `server` carry out `command`, which saves starting a runtime. The server is started if need
    /// be, and kept for the next such command. If anything goes wrong, use [`Self::run`] instead.
    pub fn run_warm(&mut self, server: &Server, command: &Command) -> Warm {
        self.residents.run(&self.config, server, command)
    }

    /// Starts a run with `streams` as its standard input and, if there are two, output.
    pub(crate) fn begin(&mut self, command: &Command, streams: &[BorrowedFd]) -> Result<(), Error> {
        let request = self.request(command).step("pass on the command")?;
        if self.needs_restart {
            *self = Self::new(&self.config)?;
        }
        self.needs_restart = true;
        let needed = command
            .files
            .iter()
            .map(|file| file.content.len().next_multiple_of(LARGEST_PAGE));
        if needed.sum::<u64>() > self.room {
            self.launcher
                .channel
                .send(&Request::RemoveDiskCap, &[])
                .step("send to the launcher")?;
            self.launcher
                .channel
                .receive::<()>()
                .step("receive from the launcher")?;
        }
        self.room = request.limits.disk.0;
        self.add_files(command)?;
        Ok(self
            .launcher
            .channel
            .send(&Request::Run(request), streams)
            .step("send to the launcher")?)
    }

    /// Puts the files and folders of `command` into the scratch folder.
    pub(crate) fn add_files(&self, command: &Command) -> io::Result<()> {
        for folder in &command.folders {
            let made = self.scratch.add_folder(folder);
            made.step(&format!("make {} in the scratch folder", folder.display()))?;
        }
        for file in &command.files {
            let made = self.scratch.add_file(file);
            made.step(&format!(
                "put {} in the scratch folder",
                file.path.display()
            ))?;
        }
        Ok(())
    }

    /// The files that `command` asks for, or `None` if they pass its limit.
    fn collect(&self, command: &Command) -> io::Result<Option<Vec<ScratchFile>>> {
        let Collect::Under(path) = &command.collect else {
            return Ok(Some(Vec::new()));
        };
        let given: u64 = command.files.iter().map(|file| file.content.len()).sum();
        let budget = given.saturating_add(command.limits.disk.0);
        self.scratch
            .collect(path, budget)
            .step("read the scratch folder")
    }

    /// How the run that was begun stands, and what it has printed since it was last asked.
    /// If it has ended instead, that is `None`, and the sandbox is ready for another.
    pub(crate) fn inspect(&mut self) -> io::Result<Option<(Inspection, [Blob; 2])>> {
        self.launcher.channel.send(&Request::Inspect, &[])?;
        match self.launcher.channel.receive()? {
            (Reply::Inspected(mut inspection), fds) => {
                let streams = blobs(std::mem::take(&mut inspection.streams), fds)?;
                Ok(Some((inspection, streams)))
            }
            (reply, _) => {
                self.recover(&reply);
                Ok(None)
            }
        }
    }

    /// Ends the run that was begun.
    pub(crate) fn stop(&mut self) -> io::Result<()> {
        self.launcher.channel.send(&Request::Stop, &[])?;
        let (reply, _) = self.launcher.channel.receive()?;
        self.recover(&reply);
        Ok(())
    }

    fn recover(&mut self, reply: &Reply) {
        let is_sound = matches!(reply, Reply::Ran(report) if !report.needs_restart);
        self.needs_restart = !is_sound || self.scratch.empty().is_err();
    }

    /// Collects what `command` asks for, and empties the scratch folder. Only a server may be alive.
    pub(crate) fn clear(&self, command: &Command) -> io::Result<Option<Vec<ScratchFile>>> {
        let files = self.collect(command)?;
        self.scratch.empty()?;
        Ok(files)
    }

    /// Readable once [`Self::finish`] would not wait.
    pub(crate) fn socket(&self) -> BorrowedFd<'_> {
        self.launcher.channel.as_fd()
    }

    /// Waits for the run that was begun.
    pub(crate) fn finish(&mut self, command: &Command) -> Result<Finished, Error> {
        let (reply, fds) = self
            .launcher
            .channel
            .receive()
            .step("receive from the launcher")?;
        let report = match reply {
            Reply::Ran(report) => report,
            Reply::Failed(reason) => return Err(io::Error::other(reason).into()),
            Reply::Inspected(_) => return Err(io::Error::other("the run has not ended").into()),
            Reply::DiskFull => {
                return Err(Error::DiskFull(std::env::temp_dir()));
            }
            Reply::NotStarted(number) => {
                self.needs_restart = self.scratch.empty().is_err();
                return Err(Error::Start {
                    program: command.argv[0].clone().into(),
                    cause: io::Error::from_raw_os_error(number),
                });
            }
        };
        let [stdout, stderr] = blobs(report.streams, fds)?;
        let files = self.collect(command)?;
        // A folder that cannot be emptied is replaced, along with its launcher.
        self.needs_restart = self.scratch.empty().is_err() || report.needs_restart;
        let outcome = Outcome {
            end: report.end,
            exceeded: report.exceeded.or(files.is_none().then_some(Limit::Disk)),
            cpu: report.cpu,
            wall: report.wall,
            idle: report.idle,
            memory: report.memory,
            denied: report.denied,
            stdout,
            stderr,
            files: files.unwrap_or_default(),
        };
        Ok(Finished {
            outcome,
            ended_at: report.ended_at,
        })
    }

    fn request(&self, command: &Command) -> io::Result<RunRequest> {
        if command.argv.is_empty() {
            return Err(io::Error::other("it names no program"));
        }
        let text = |text: &OsStr| Ok(CString::new(text.as_encoded_bytes())?);
        let mut env: BTreeMap<_, _> = self.environment.iter().collect();
        env.extend(command.env.iter().map(|(name, value)| (name, value)));
        let env = env.into_iter().map(|(name, value)| {
            CString::new([name.as_encoded_bytes(), value.as_encoded_bytes()].join(&b'='))
        });
        let readable = self.config.allow_read.iter().chain(&command.readable);
        let readable = readable.map(|path| text(std::path::absolute(path)?.as_os_str()));
        // Far beyond any real limit, and small enough that sums of limits cannot overflow.
        let time = |limit: Duration| limit.min(Duration::from_secs(1 << 30));
        let size = |limit: ByteSize| limit.min(ByteSize(1 << 50));
        let Limits {
            cpu,
            wall,
            memory,
            output,
            disk,
            processes,
        } = command.limits;
        Ok(RunRequest {
            argv: command
                .argv
                .iter()
                .map(|word| text(word))
                .collect::<io::Result<_>>()?,
            env: env.collect::<Result<_, _>>()?,
            readable: readable.collect::<io::Result<_>>()?,
            limits: Limits {
                cpu: time(cpu),
                wall: time(wall),
                memory: size(memory),
                output: size(output),
                disk: size(disk),
                processes,
            },
            stack: command.stack,
        })
    }
}

/// The streams of a report, and the memory files that came with it.
fn blobs(streams: [Option<Vec<u8>>; 2], fds: Vec<OwnedFd>) -> io::Result<[Blob; 2]> {
    let mut fds = fds.into_iter();
    let [stdout, stderr] = streams.map(|stream| match stream {
        Some(bytes) => Ok(Blob::small(bytes)),
        None => Blob::from_memory_file(received(fds.next())?.into()),
    });
    Ok([stdout?, stderr?])
}

fn received(fd: Option<OwnedFd>) -> io::Result<OwnedFd> {
    fd.ok_or_else(|| io::Error::other("too many files are open; raise `ulimit -n`"))
}

/// A launcher process, which ends when this is dropped.
#[derive(Debug)]
struct Launcher {
    child: Option<Child>,
    channel: Channel,
    tier: Tier,
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = shutdown(&self.channel, Shutdown::Both);
        let Some(mut child) = self.child.take() else {
            return;
        };
        if self.tier == Tier::Namespaces {
            // The kernel takes milliseconds to dismantle namespaces, and nothing depends on it.
            let _ = std::thread::Builder::new().spawn(move || child.wait());
        } else {
            let _ = child.wait();
        }
    }
}
