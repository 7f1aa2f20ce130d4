//! A runtime that stays started, and carries out one command after another.
//!
//! To the launcher a *resident* is one long run, so it is confined and measured like any other. All
//! its commands together must stay well inside the limits of one. Keeping each command from the
//! memory of the next is the server's work; processes, files and output are checked here.
//!
//! The server's standard input is a socket. A request is one byte, `1` if there are arguments and
//! else `0`. The input and the arguments lie in the working folder, and the server removes them. It
//! replies once when it is ready, and after each request, with a line of three numbers: the exit
//! status (-1 if it is unsure, -2 if asking again may settle that), then the microseconds and KiB of a child that did the work.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use salto_model::{ByteSize, End, Tier};

use crate::{Blob, Command, Config, Limits, Outcome, Sandbox, ScratchFile};

/// The launcher ends a resident after this long, so that an idle worker keeps none.
const LIFETIME: Duration = Duration::from_secs(300);
/// With more to read than this, starting a runtime is the lesser cost.
const LARGEST_INPUT: ByteSize = ByteSize::mib(2);
const ASK_AGAIN: i64 = -2;
const LONGEST_REPLY: u64 = 64;

/// What a server is for. A sandbox keeps one of each kind.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    /// It is a compiler.
    Compiling,
    /// It runs one program.
    Running,
    /// It runs the unit tests of one program after another.
    Testing,
}

/// How to start a runtime that stands in for a command's own.
#[derive(Clone, Debug)]
pub struct Server {
    /// What it is for.
    pub purpose: Purpose,
    /// It gets the command's environment and readable paths.
    pub argv: Vec<OsString>,
    /// What it needs to read beside those.
    pub readable: Vec<PathBuf>,
    /// How many of the command's first words it stands for. The rest are passed on as arguments.
    pub replaces: usize,
}

/// What came of giving a command to a server.
#[derive(Debug)]
pub enum Warm {
    /// It exited, within a third of its CPU limit and half of its limits on memory, output and disk.
    Exited {
        /// Its times and memory are estimates of a fresh run's.
        outcome: Outcome,
        /// The CPU time that starting the server had taken.
        saved: Duration,
    },
    /// Only a fresh run can tell. This is about the CPU time that was lost in trying.
    Unsure(Duration),
    /// The server or its sandbox does not work, so asking again is no use.
    Refused,
}

/// A sandbox, and the resident that runs in it.
type Place = (Sandbox, Option<Resident>);

/// A place per [`Purpose`], once it was needed.
#[derive(Debug, Default)]
pub(crate) struct Residents([Option<Box<Place>>; 3]);

#[derive(Debug)]
struct Resident {
    command: Command,
    socket: UnixStream,
    started: Instant,
    /// Its CPU time when it was ready.
    startup: Duration,
    /// Its CPU time after the last command.
    used: Duration,
}

struct Reply {
    status: i64,
    child_cpu: Duration,
    child_memory: ByteSize,
}

impl Residents {
    pub fn run(&mut self, config: &Config, server: &Server, command: &Command) -> Warm {
        // With no sandbox, nothing shows whether a command has left a process behind.
        if config.tier == Tier::None {
            return Warm::Refused;
        }
        let Ok(Some((request, command))) = as_request(server, command) else {
            return Warm::Unsure(Duration::ZERO);
        };
        let slot = &mut self.0[server.purpose as usize];
        let new = || Some(Box::new((Sandbox::new(config).ok()?, None)));
        let Some(mut place) = slot.take().or_else(new) else {
            return Warm::Refused;
        };
        // A sandbox that saw an error is dropped, which ends its run.
        let (sandbox, resident) = &mut *place;
        let Ok(warm) = serve(sandbox, resident, server, request, &command, true) else {
            return Warm::Refused;
        };
        *slot = Some(place);
        warm
    }
}

/// The request's byte, and `command` with its input and arguments as files. `None` if it is unsuitable.
fn as_request(server: &Server, command: &Command) -> io::Result<Option<(u8, Command)>> {
    let arguments = &command.argv[server.replaces..];
    let mut command = command.clone();
    let input = command.stdin.take();
    let mut add = |path: &str, content| {
        command.files.push(ScratchFile {
            path: path.into(),
            content,
            executable: false,
        });
    };
    if !matches!(server.purpose, Purpose::Compiling) {
        add(".salto-input", input.unwrap_or_default());
    }
    if !arguments.is_empty() {
        let words = arguments
            .iter()
            .map(|word| [word.as_encoded_bytes(), b"\0"].concat());
        add(
            ".salto-arguments",
            Blob::from_bytes(&words.collect::<Vec<_>>().concat())?,
        );
    }
    let size: u64 = command.files.iter().map(|file| file.content.len()).sum();
    // Runtimes differ in how they decode other arguments.
    let is_suitable = arguments.iter().all(|word| word.is_ascii())
        && size <= LARGEST_INPUT.0.min(command.limits.disk.0 / 4);
    let request = if arguments.is_empty() { b'0' } else { b'1' };
    Ok(is_suitable.then_some((request, command)))
}

/// The one long run that serves commands such as `command`.
fn long_run(server: &Server, command: &Command) -> Command {
    let limits = Limits {
        cpu: command.limits.cpu / 3,
        wall: LIFETIME,
        output: ByteSize(command.limits.output.0 / 2),
        disk: ByteSize(command.limits.disk.0 / 2),
        // The limit on memory also sizes the stack, so its half is checked afterwards.
        ..command.limits
    };
    Command {
        env: command.env.clone(),
        readable: [&command.readable[..], &server.readable].concat(),
        stack: command.stack,
        ..Command::new(&server.argv, limits)
    }
}

fn serve(
    sandbox: &mut Sandbox,
    slot: &mut Option<Resident>,
    server: &Server,
    request: u8,
    command: &Command,
    may_ask_again: bool,
) -> io::Result<Warm> {
    let wanted = long_run(server, command);
    if slot
        .take_if(|resident| !resident.can_serve(&wanted))
        .is_some()
    {
        sandbox.stop()?;
    }
    let resident = match slot.take() {
        Some(resident) => Some(resident),
        None => Resident::start(sandbox, wanted, command.limits.wall)?,
    };
    let Some(mut resident) = resident else {
        return Ok(Warm::Refused);
    };

    sandbox.add_files(command)?;
    let began = Instant::now();
    let (saved, most) = (resident.startup, resident.command.limits.cpu);
    let lost = || Warm::Unsure(saved + began.elapsed().min(most));
    let sent = resident.socket.write_all(&[request]).ok();
    let Some(reply) = sent.and_then(|()| resident.reply(command.limits.cpu)) else {
        return sandbox.stop().map(|()| lost());
    };
    let wall = began.elapsed();
    let Some((inspection, [stdout, stderr])) = sandbox.inspect()? else {
        return Ok(lost());
    };
    let memory = inspection.memory.max(reply.child_memory);
    if !inspection.is_clean || memory.0 > command.limits.memory.0 / 2 {
        return sandbox.stop().map(|()| lost());
    }
    let files = sandbox.clear(command)?;
    // A child's own figures are more exact than the launcher's, and owe nothing to earlier commands.
    let (cpu, memory) = match reply.child_cpu {
        Duration::ZERO => (inspection.cpu.saturating_sub(resident.used), memory),
        exact => (exact, reply.child_memory),
    };
    resident.used = inspection.cpu;
    *slot = Some(resident);
    if reply.status == ASK_AGAIN && may_ask_again {
        return serve(sandbox, slot, server, request, command, false);
    }
    let (Some(files), status @ 0..=255, true) = (files, reply.status, saved + cpu <= most) else {
        return Ok(Warm::Unsure(cpu));
    };
    let outcome = Outcome {
        end: End::Exited(status as i32),
        exceeded: None,
        cpu: saved + cpu,
        wall: saved + wall,
        idle: false,
        memory,
        denied: None,
        stdout,
        stderr,
        files,
    };
    Ok(Warm::Exited { outcome, saved })
}

impl Resident {
    /// `None` if the server does not get ready in `patience`, or prints something as it starts.
    fn start(
        sandbox: &mut Sandbox,
        command: Command,
        patience: Duration,
    ) -> io::Result<Option<Self>> {
        let (socket, theirs) = UnixStream::pair()?;
        (sandbox.begin(&command, &[theirs.as_fd()])).map_err(io::Error::other)?;
        drop(theirs);
        let mut resident = Self {
            command,
            socket,
            started: Instant::now(),
            startup: Duration::ZERO,
            used: Duration::ZERO,
        };
        if resident.reply(patience).is_some() {
            let Some((inspection, streams)) = sandbox.inspect()? else {
                return Ok(None);
            };
            if inspection.is_clean && streams.iter().all(Blob::is_empty) {
                (resident.startup, resident.used) = (inspection.cpu, inspection.cpu);
                return Ok(Some(resident));
            }
        }
        sandbox.stop().map(|()| None)
    }

    /// Whether it is the run that is `wanted`, and has used at most half of the time that it had to spare.
    fn can_serve(&self, wanted: &Command) -> bool {
        let own = &self.command;
        (&own.argv, &own.env, &own.readable) == (&wanted.argv, &wanted.env, &wanted.readable)
            && (own.limits, own.stack) == (wanted.limits, wanted.stack)
            && self.used * 2 <= own.limits.cpu + self.startup
            && self.started.elapsed() < LIFETIME / 2
    }

    /// `None` if the server has ended, or has not replied in `patience`.
    fn reply(&self, patience: Duration) -> Option<Reply> {
        self.socket.set_read_timeout(Some(patience)).ok()?;
        let mut line = String::new();
        let mut reader =
            BufReader::with_capacity(LONGEST_REPLY as usize, (&self.socket).take(LONGEST_REPLY));
        reader.read_line(&mut line).ok()?;
        let mut words = line.strip_suffix('\n')?.split(' ');
        Some(Reply {
            status: words.next()?.parse().ok()?,
            child_cpu: Duration::from_micros(words.next()?.parse().ok()?),
            child_memory: ByteSize(words.next()?.parse::<u64>().ok()?.saturating_mul(1024)),
        })
    }
}
