//! One compiler command in the sandbox, and whose fault it is when that fails.

use std::path::PathBuf;
use std::time::Duration;

use salto_model::{ByteSize, End};
use salto_sandbox::{Collect, Command, Limit, Limits, Sandbox};

use crate::builder::Tools;
use crate::file::File;
use crate::registry::template::with_memory;
use crate::store::Store;
use crate::{Error, script};

/// The folder, beside the sources, for what a compiler makes.
pub(super) const OUT: &str = ".out";
const MOST_OUTPUT: ByteSize = ByteSize::mib(1);
const MOST_DISK: ByteSize = ByteSize::mib(512);
const MOST_PROCESSES: u32 = 256;
/// Words that may mean trouble with the machine, or may be quoted from the program.
const SIGNS_OF_TROUBLE: &[&str] = &[
    "No space left on device",
    "Disk quota exceeded",
    "Input/output error",
    "Resource temporarily unavailable",
    "Cannot allocate memory",
    "Too many open files",
    "Killed signal",
    "terminated with signal",
    "insufficient memory",
];

pub(crate) struct Runner<'a> {
    sandbox: &'a mut Sandbox,
    pub store: &'a Store,
    pub tools: &'a Tools,
    pub limits: Limits,
}

pub(crate) struct Step<'a> {
    pub argv: Vec<String>,
    pub files: &'a [File],
    /// The folder whose files are wanted afterwards; empty for all.
    pub keep: &'a str,
    /// One more folder that it may read.
    pub extra: Option<PathBuf>,
}

#[derive(Clone, Default)]
pub(crate) struct Attempt {
    pub succeeded: bool,
    /// Whether it was stopped at a limit, so that trying again is no use.
    pub stopped: bool,
    pub log: String,
    pub files: Vec<File>,
}

impl Attempt {
    /// Whether no change to the program is worth trying.
    pub fn is_final(&self) -> bool {
        self.succeeded || self.stopped || self.is_doubtful()
    }

    /// Whether it may have failed through the machine's fault.
    pub fn is_doubtful(&self) -> bool {
        !self.succeeded
            && !self.stopped
            && SIGNS_OF_TROUBLE.iter().any(|sign| self.log.contains(sign))
    }
}

/// The limits of a compiler that may take this much time and memory.
pub(super) fn limits(cpu: Duration, memory: ByteSize) -> Limits {
    let wall = cpu
        .saturating_mul(3)
        .saturating_add(Duration::from_secs(30));
    Limits {
        cpu,
        wall,
        memory,
        output: MOST_OUTPUT,
        disk: MOST_DISK,
        processes: MOST_PROCESSES,
    }
}

impl<'a> Runner<'a> {
    pub fn new(
        sandbox: &'a mut Sandbox,
        store: &'a Store,
        tools: &'a Tools,
        problem: &salto_model::Limits,
    ) -> Self {
        Self {
            sandbox,
            store,
            tools,
            limits: limits(problem.compile_time, problem.compile_memory),
        }
    }

    /// An error is a fault of the machine. A failed attempt is the program's, as far as can be seen.
    pub fn run(&mut self, step: Step) -> Result<Attempt, Error> {
        let fault = |cause: std::io::Error| Error::Compiler(cause.to_string());
        let limits = self.limits;
        let mut command = Command::new(
            step.argv
                .iter()
                .map(|word| with_memory(word, limits.memory)),
            limits,
        );
        let (name, value) = script::search_path(self.tools);
        command.env = vec![(name.into(), value.into())];
        command.readable = script::reads(self.tools.values());
        command.readable.extend(step.extra);
        command.files = step
            .files
            .iter()
            .map(File::to_scratch)
            .collect::<Result<_, _>>()
            .map_err(fault)?;
        command
            .folders
            .extend((!step.keep.is_empty()).then(|| step.keep.into()));
        command.collect = Collect::Under(step.keep.into());
        let outcome = self.sandbox.run(&command)?;

        let said = [
            outcome.stdout.to_vec().map_err(fault)?,
            outcome.stderr.to_vec().map_err(fault)?,
        ]
        .concat();
        let mut log = String::from_utf8_lossy(&said).into_owned();
        let passed = match (outcome.exceeded, outcome.end) {
            (Some(Limit::Wall), _) if !outcome.idle => {
                return Err(Error::Compiler(format!(
                    "the machine is too busy: it got {:.1?} of processor time in {:.0?}",
                    outcome.cpu, outcome.wall
                )));
            }
            (None, end @ End::Signaled(signal)) if end.may_be_from_outside() => {
                return Err(Error::Compiler(format!(
                    "it was ended from outside, by signal {signal}"
                )));
            }
            (None, _) => None,
            (Some(Limit::Wall), _) => Some(format!("waiting for {:?}", limits.wall)),
            (Some(Limit::Cpu), _) => Some(format!("its time limit of {:?}", limits.cpu)),
            (Some(Limit::Memory), _) => Some(format!("its memory limit of {}", limits.memory)),
            (Some(Limit::Output), _) => Some(format!("{} of messages", limits.output)),
            (Some(Limit::Disk), _) => Some(format!("{} of files", limits.disk)),
        };
        if let Some(limit) = &passed {
            log.insert_str(0, &format!("The compiler was stopped after {limit}.\n"));
        }
        let succeeded = passed.is_none() && outcome.end == End::Exited(0);
        let made = outcome
            .files
            .iter()
            .filter(|_| succeeded)
            .map(|file| File::collected(file, step.keep));
        Ok(Attempt {
            succeeded,
            stopped: passed.is_some(),
            log,
            files: made.collect::<Result<_, _>>().map_err(fault)?,
        })
    }
}
