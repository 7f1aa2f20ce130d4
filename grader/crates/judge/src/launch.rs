//! Makes the sandbox's commands for submissions and tools, and reads what came of them.

use std::io::Read;
use std::time::Duration;

use salto_languages::Executable;
use salto_model::{ByteSize, Case, Content, End, SourceFile, Suite};
use salto_sandbox::{Blob, Command, Limit, Limits, Outcome, ScratchFile};

use crate::Error;
use crate::compare::lossless;

/// Processes and threads per run.
pub(crate) const PROCESSES: u32 = 128;
/// The most that a generator, the reference or a checker may print or write.
const TOOL_OUTPUT: ByteSize = ByteSize::mib(1024);
/// How much is kept of standard error and of a checker's message.
const KEPT: u64 = 1000;

/// The limits of a checker, validator, generator or reference that may compute for `cpu`.
pub fn tool_limits(suite: &Suite, cpu: Duration) -> Limits {
    Limits {
        cpu,
        wall: cpu * 2 + Duration::from_secs(5),
        memory: suite.limits.tool_memory.max(suite.limits.memory),
        output: TOOL_OUTPUT,
        disk: TOOL_OUTPUT,
        processes: PROCESSES,
    }
}

/// An input or an answer, as a run gets it.
pub fn text_blob(suite: &Suite, content: &Content) -> Result<Blob, Error> {
    salto_files::open_test_file(suite, content)
        .and_then(Blob::from_reader)
        .map_err(Error::reading(content))
}

pub(crate) fn scratch_file(path: &str, content: &Blob) -> ScratchFile {
    ScratchFile {
        path: path.into(),
        content: content.clone(),
        executable: false,
    }
}

pub(crate) fn copy_of(file: &SourceFile) -> Result<ScratchFile, Error> {
    let content = file.content.open().and_then(Blob::from_reader);
    Ok(ScratchFile {
        path: file.path.clone(),
        content: content.map_err(Error::reading(&file.content))?,
        executable: file.executable,
    })
}

/// A run of `executable` among the case's files, with `args` and then the case's own arguments.
pub fn on_case(
    executable: &Executable,
    limits: Limits,
    args: &[String],
    case: &Case,
) -> Result<Command, Error> {
    let mut command = executable.command(limits);
    command
        .argv
        .extend(args.iter().chain(&case.args).map(Into::into));
    for file in &case.files {
        command.files.push(copy_of(file)?);
    }
    Ok(command)
}

/// The file that a run left at `path`.
pub fn collected<'a>(outcome: &'a Outcome, path: &str) -> Option<&'a Blob> {
    outcome
        .files
        .iter()
        .find(|file| file.path == std::path::Path::new(path))
        .map(|file| &file.content)
}

fn kept(blob: &Blob, offset: u64) -> String {
    let mut bytes = Vec::new();
    // A message that cannot be read changes no verdict.
    let _ = blob.reader_at(offset).take(KEPT).read_to_end(&mut bytes);
    lossless(&bytes).trim_end().to_owned()
}

/// The start of a message.
pub fn head(blob: &Blob) -> String {
    kept(blob, 0) + if blob.len() > KEPT { "…" } else { "" }
}

/// The end of a message.
pub fn tail(blob: &Blob) -> String {
    match blob.len().saturating_sub(KEPT) {
        0 => kept(blob, 0),
        offset => format!("…{}", kept(blob, offset)),
    }
}

/// How a tool's run ended, to follow the tool's name, with the end of what it message.
pub fn misfortune(outcome: &Outcome) -> String {
    let what = match outcome.exceeded {
        Some(Limit::Cpu | Limit::Wall) => {
            format!("did not finish in {:.1} s", outcome.wall.as_secs_f64())
        }
        Some(Limit::Memory) => "ran out of memory".to_owned(),
        Some(Limit::Output | Limit::Disk) => "wrote more than its limit".to_owned(),
        None => outcome.end.in_words(),
    };
    match tail(&outcome.stderr) {
        message if message.is_empty() => what,
        message => format!("{what}:\n{message}"),
    }
}

/// The exit status of a run that kept its limits.
pub fn status(outcome: &Outcome) -> Option<i32> {
    match (outcome.exceeded, outcome.end) {
        (None, End::Exited(status)) => Some(status),
        _ => None,
    }
}
