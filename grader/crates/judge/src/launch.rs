//! Makes the sandbox's commands for submissions and tools, and reads what came of them.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use salto_languages::{Builder, Executable};
use salto_model::{ByteSize, Case, Content, End, Invocation, Output, SourceFile, Suite};
use salto_sandbox::{Blob, Collect, Command, Limit, Limits, Outcome, ScratchFile, Warm};

use crate::Error;
use crate::compare::lossless;
use crate::pool::RunPermit;

/// Processes and threads per run.
pub(crate) const PROCESSES: u32 = 128;
/// The most that a generator, the reference or a checker may print or write.
const TOOL_OUTPUT: ByteSize = ByteSize::mib(1024);
/// How much is kept of standard error and of a checker's message.
const KEPT: usize = 1000;
/// How much of it is read, since it shrinks when the store's paths are taken out.
const READ: u64 = 8000;

/// The most characters of a call or a value that a message quotes.
const QUOTED: usize = 200;
const RESULT_FILE: &str = ".salto-result";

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

/// A run of a submission or the reference as `case` invokes it, on `input`.
pub fn invoke(
    executable: &Executable,
    limits: Limits,
    case: &Case,
    input: &Blob,
) -> Result<Command, Error> {
    let mut command = on_case(executable, limits, &[], case)?;
    command.stdin = Some(input.clone());
    match &case.invocation {
        Invocation::Program => {}
        Invocation::UnitTest(_) | Invocation::Check(_) => {
            return Err(Error::Fault(format!(
                "{} has no input to run a program on",
                case.name
            )));
        }
        Invocation::Shell(script) => {
            let words = command.argv.iter().map(|word| word.as_encoded_bytes());
            let program = shlex::bytes::try_join(words)
                .map_err(|error| Error::Mistake(format!("{}: {error}", case.name)))?;
            let script = script.replace("{program}", &String::from_utf8_lossy(&program));
            let shell = if Path::new("/bin/bash").exists() {
                "/bin/bash"
            } else {
                "/bin/sh"
            };
            command.argv = vec![shell.into(), "-c".into(), script.into()];
        }
        Invocation::Call { stdin } => {
            let call = input.to_vec()?;
            let made = executable.make_call(&mut command, &String::from_utf8_lossy(&call))?;
            made.map_err(|cause| Error::Mistake(format!("the call of {}: {cause}", case.name)))?;
            command.stdin = Some(Blob::from_bytes(stdin.as_bytes())?);
            command.collect = Collect::Under(RESULT_FILE.into());
        }
    }
    if case
        .expected
        .outputs
        .iter()
        .any(|(output, _)| matches!(output, Output::File(_)))
    {
        command.collect = Collect::Under(PathBuf::new());
    }
    Ok(command)
}

/// What is compared with the answer of `case`: standard output, or the report on a call. `None` if
/// the program exited during the call.
pub fn result_of<'a>(case: &Case, outcome: &'a Outcome) -> Option<&'a Blob> {
    match case.invocation {
        Invocation::Program | Invocation::Shell(_) => Some(&outcome.stdout),
        Invocation::UnitTest(_) | Invocation::Check(_) => None,
        Invocation::Call { .. } => {
            collected(outcome, RESULT_FILE).filter(|report| !report.is_empty())
        }
    }
}

/// `text`, cut to the length that a message quotes.
pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(QUOTED) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The file that a run left at `path`.
pub fn collected(outcome: &Outcome, path: impl AsRef<Path>) -> Option<&Blob> {
    outcome
        .files
        .iter()
        .find(|file| file.path == path.as_ref())
        .map(|file| &file.content)
}

/// `text` with each path into a stored build cut down to the path within the program, so that a
/// stack trace names a file as its author does.
pub(crate) fn without_store_paths(text: &str) -> String {
    if !text.contains("/builds/") {
        return text.to_owned();
    }
    regex!(r#"(?:file://)?(?:/[^/\n"'():]*[^/\s"'():])*/builds/[0-9a-f]{64}/files/"#)
        .replace_all(text, "")
        .into_owned()
}

fn message_at(blob: &Blob, offset: u64) -> String {
    let mut bytes = Vec::new();
    // A message that cannot be read changes no verdict.
    let _ = blob.reader_at(offset).take(READ).read_to_end(&mut bytes);
    without_store_paths(&lossless(&bytes))
}

/// The start of a message.
pub fn head(blob: &Blob) -> String {
    let text = message_at(blob, 0);
    let kept = &text[..text.floor_char_boundary(KEPT)];
    kept.trim_end().to_owned() + if kept.len() < text.len() { "…" } else { "" }
}

/// The end of a message.
pub fn tail(blob: &Blob) -> String {
    let text = message_at(blob, blob.len().saturating_sub(READ));
    match text.ceil_char_boundary(text.len().saturating_sub(KEPT)) {
        0 => text.trim_end().to_owned(),
        start => format!("…{}", text[start..].trim_end()),
    }
}

/// How a tool's run ended, in words that follow the tool's name, and the end of its standard error.
pub fn describe_failure(outcome: &Outcome) -> String {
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

/// Gives `command`, which is a run of `executable`, to a runtime that is started already.
pub(crate) fn run_warm(
    builder: &Builder,
    permit: &RunPermit,
    executable: &Executable,
    command: &mut Command,
) -> Result<Warm, Error> {
    permit.sandbox(|sandbox| {
        let server = builder.server(sandbox, executable, command);
        Ok(server.map_or(Warm::Refused, |server| sandbox.run_warm(&server, command)))
    })
}
