//! Runs one compiler command in the sandbox, and tells whose fault it is when that fails.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use salto_files::Store;
use salto_model::{ByteSize, End};
use salto_sandbox::{Collect, Command, Limit, Limits, Outcome, Sandbox, Warm};

use super::capped;
use crate::file::File;
use crate::inputs::Inputs;
use crate::registry::template::with_memory;
use crate::toolchain::{self, Tools};
use crate::{Error, Executable, resident};

/// The folder, beside the sources, for what a compiler makes.
pub(crate) const OUT: &str = ".out";
/// What a compiler says when the machine has failed it.
const HOST_ERRORS: &[&str] = &[
    "No space left on device",
    "Disk quota exceeded",
    "Input/output error",
    "Resource temporarily unavailable",
    "Cannot allocate memory",
    "Too many open files",
    "Killed signal",
    "terminated with signal 9",
    "insufficient memory",
];

pub(crate) struct Runner<'a> {
    sandbox: &'a mut Sandbox,
    pub store: &'a Store,
    pub tools: &'a Tools,
    pub libraries: Option<blake3::Hash>,
    limits: Limits,
    /// The stack that the problem states for the program.
    pub stack: Option<ByteSize>,
}

pub(crate) struct Step<'a> {
    pub argv: Vec<String>,
    pub files: &'a [File],
    /// The folder whose files are wanted afterwards; empty for all.
    pub keep: &'a str,
    pub also_readable: Option<PathBuf>,
}

#[derive(Clone, Default)]
pub(crate) struct Attempt {
    pub succeeded: bool,
    /// Whether it was stopped at a limit, so that trying again is no use.
    pub hit_limit: bool,
    /// Whether the log has one of [`HOST_ERRORS`], which may also be quoted from the source.
    pub may_be_hosts_fault: bool,
    pub log: String,
    pub files: Vec<File>,
    /// The numbers of the problem's functions for which no adapter compiled.
    pub missing_functions: Vec<usize>,
}

impl Attempt {
    pub fn success() -> Self {
        Self {
            succeeded: true,
            ..Self::default()
        }
    }

    /// Whether no change to the program is worth trying.
    pub fn is_final(&self) -> bool {
        self.succeeded || self.hit_limit
    }
}

fn limits(cpu: Duration, memory: ByteSize) -> Limits {
    let wall = cpu
        .saturating_mul(3)
        .saturating_add(Duration::from_secs(30));
    Limits {
        cpu,
        wall,
        memory,
        output: ByteSize::mib(1),
        disk: ByteSize::mib(512),
        processes: 256,
    }
}

fn usual_limits() -> Limits {
    let usual = salto_model::Limits::default();
    limits(usual.compile_time, usual.compile_memory)
}

fn log_of(outcome: &Outcome) -> io::Result<String> {
    Ok(
        String::from_utf8_lossy(&[outcome.stdout.to_vec()?, outcome.stderr.to_vec()?].concat())
            .into_owned(),
    )
}

/// Runs `executable` without input. If it fails, gives what it printed and how it ended.
pub(crate) fn failure_of(
    sandbox: &mut Sandbox,
    executable: &Executable,
) -> Result<Option<String>, Error> {
    let outcome = sandbox.run(&executable.command(Limits {
        memory: ByteSize::mib(512),
        ..usual_limits()
    }))?;
    let ending = match outcome.end {
        End::Exited(0) => return Ok(None),
        End::Exited(status) => format!("exit status {status}"),
        End::Signaled(signal) => format!("signal {signal}"),
    };
    Ok(Some(format!("{}({ending})", capped(&log_of(&outcome)?))))
}

impl<'a> Runner<'a> {
    pub fn new(sandbox: &'a mut Sandbox, store: &'a Store, inputs: &'a Inputs) -> Self {
        Self {
            sandbox,
            store,
            tools: &inputs.tools,
            libraries: inputs.libraries,
            limits: limits(inputs.compile_time, inputs.compile_memory),
            stack: inputs.stack,
        }
    }

    /// A runner that borrows this one's sandbox.
    pub fn reborrow(&mut self) -> Runner<'_> {
        Runner {
            sandbox: self.sandbox,
            ..*self
        }
    }

    /// An error is a fault of the machine. A failed attempt is the program's, as far as can be seen.
    pub fn run(&mut self, step: Step) -> Result<Attempt, Error> {
        self.run_with(step, self.limits)
    }

    /// For a step that holds nothing of the program's, so that the problem's limits do not bind it.
    pub fn run_with_usual_limits(&mut self, step: Step) -> Result<Attempt, Error> {
        self.run_with(step, usual_limits())
    }

    /// Gives a `javac` step to the compiler that stays running. Only a success counts.
    pub fn run_in_shared_javac(&mut self, step: &Step) -> Option<Attempt> {
        let servers = resident::java_servers(self)?;
        let mut command = self.command(step, self.limits).ok()?;
        let server = resident::javac(&mut command, &self.tools.get("java")?.path, servers);
        let Warm::Exited { outcome, .. } = self.sandbox.run_warm(&server, &command) else {
            return None;
        };
        attempt_of(step, &outcome, &self.limits)
            .ok()
            .filter(|attempt| attempt.succeeded)
    }

    fn run_with(&mut self, step: Step, limits: Limits) -> Result<Attempt, Error> {
        let command = self.command(&step, limits)?;
        attempt_of(&step, &self.sandbox.run(&command)?, &limits)
    }

    fn command(&self, step: &Step, limits: Limits) -> Result<Command, Error> {
        let mut command = Command::new(
            step.argv
                .iter()
                .map(|word| with_memory(word, limits.memory, None)),
            limits,
        );
        let (name, value) = toolchain::search_path(self.tools);
        command.env = vec![(name.into(), value.into())];
        command.readable = toolchain::readable(self.tools.values());
        command.readable.extend(step.also_readable.clone());
        command.files = step
            .files
            .iter()
            .map(File::to_scratch)
            .collect::<Result<_, _>>()?;
        command
            .folders
            .extend((!step.keep.is_empty()).then(|| step.keep.into()));
        command.collect = Collect::Under(step.keep.into());
        Ok(command)
    }
}

fn attempt_of(step: &Step, outcome: &Outcome, limits: &Limits) -> Result<Attempt, Error> {
    let mut attempt = Attempt {
        log: log_of(outcome)?,
        ..Attempt::default()
    };
    if let Some(limit) = exceeded_limit(outcome, limits)? {
        attempt
            .log
            .insert_str(0, &format!("The compiler was stopped after {limit}.\n"));
        attempt.hit_limit = true;
    } else if outcome.end == End::Exited(0) {
        attempt.succeeded = true;
        attempt.files = outcome
            .files
            .iter()
            .map(|file| File::collected(file, step.keep))
            .collect::<Result<_, _>>()?;
    } else if let Some(words) = HOST_ERRORS
        .iter()
        .find(|words| attempt.log.contains(*words))
    {
        if !step
            .files
            .iter()
            .any(|file| memchr::memmem::find(file.bytes(), words.as_bytes()).is_some())
        {
            return Err(Error::OutOfResources {
                log: capped(&attempt.log),
            });
        }
        attempt.may_be_hosts_fault = true;
    }
    Ok(attempt)
}

/// The limit at which the compiler was stopped, in words. An error if the machine stopped it.
fn exceeded_limit(outcome: &Outcome, limits: &Limits) -> Result<Option<String>, Error> {
    Ok(Some(match (outcome.exceeded, outcome.end) {
        (Some(Limit::Wall), _) if !outcome.idle => {
            return Err(Error::Overloaded {
                cpu: outcome.cpu,
                wall: outcome.wall,
            });
        }
        (None, end @ End::Signaled(signal)) if end.may_be_from_outside() => {
            return Err(Error::CompilerKilled(signal));
        }
        (None, _) => return Ok(None),
        (Some(Limit::Wall), _) => format!("waiting for {:?}", limits.wall),
        (Some(Limit::Cpu), _) => format!("its time limit of {:?}", limits.cpu),
        (Some(Limit::Memory), _) => format!("its memory limit of {}", limits.memory),
        (Some(Limit::Output), _) => format!("{} of messages", limits.output),
        (Some(Limit::Disk), _) => format!("{} of files", limits.disk),
    }))
}
