//! A built program, ready to be run any number of times.

use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use salto_model::{ByteSize, CallError, End, Signature};
use salto_sandbox::{Blob, Command, Limit, Limits, Outcome, ScratchFile, Server};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::function::encode_call;
use crate::registry::template::with_memory;
use crate::resident::{self, Runtime};

const SIGSEGV: i32 = 11;
/// How much of each end of standard error is searched for a runtime's out-of-memory message.
const SEARCHED_BYTES: u64 = 128 << 10;

/// How a stored build is started. `{build}` and the memory placeholders are still to be filled in.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Launch {
    pub argv: Vec<String>,
    /// Replaces `argv` for a call of a function.
    pub call_argv: Option<Vec<String>>,
    /// The functions that its driver can call.
    pub functions: Vec<Signature>,
    pub env: Vec<(String, String)>,
    /// The toolchain's folders.
    pub reads: Vec<PathBuf>,
    /// Files of the build that every run finds in its working folder.
    pub data: Vec<String>,
    pub out_of_memory: Vec<String>,
    /// The stack that the problem states.
    pub stack: Option<ByteSize>,
    /// The runtime whose server may stand in for `argv` and `call_argv`.
    pub runtime: Option<Runtime>,
}

/// A program that can be run.
#[derive(Clone, Debug)]
pub struct Executable {
    launch: Launch,
    build: String,
    data: Vec<ScratchFile>,
}

impl Executable {
    /// `launch`, with its files in the folder `build` if it has any.
    pub(crate) fn new(mut launch: Launch, build: Option<&Path>) -> Result<Self, Error> {
        let mut data = Vec::new();
        if let Some(build) = build {
            for name in &launch.data {
                let path = build.join(name);
                let content = Blob::from_reader(std::fs::File::open(&path)?)?;
                data.push(ScratchFile {
                    path: name.into(),
                    content,
                    executable: std::fs::metadata(path)?.mode() & 0o100 != 0,
                });
            }
            launch.reads.push(build.to_owned());
        }
        let build = build
            .map(|build| build.to_string_lossy().into_owned())
            .unwrap_or_default();
        Ok(Self {
            launch,
            build,
            data,
        })
    }

    /// One run under `limits`. The caller appends arguments and files, and gives it its input.
    pub fn command(&self, limits: Limits) -> Command {
        let fill = |word: &String| self.fill(word, limits.memory);
        let mut command = Command::new(self.launch.argv.iter().map(fill), limits);
        command.env = self
            .launch
            .env
            .iter()
            .map(|(name, value)| (name.into(), fill(value).into()))
            .collect();
        command.readable.clone_from(&self.launch.reads);
        command.files.clone_from(&self.data);
        command.stack = self.launch.stack;
        command
    }

    /// Whether a server may run it, and would pay off on this many cases.
    pub fn has_fast_path(&self, cases: usize) -> bool {
        (self.launch.runtime).is_some_and(|runtime| cases >= runtime.fewest_cases())
    }

    /// The server for one of its commands, which may be changed to suit the server.
    pub(crate) fn server(
        &self,
        command: &mut Command,
        java_servers: impl FnOnce() -> Option<PathBuf>,
    ) -> Option<Server> {
        match self.launch.runtime? {
            Runtime::Python => resident::python(command, &self.build),
            Runtime::PythonTests => resident::python_tests(command, &self.build),
            Runtime::Java => {
                let has_driver = self.launch.call_argv.is_some();
                resident::java(command, &self.build, has_driver, java_servers)
            }
        }
    }

    /// The same program, started by a tool such as valgrind.
    pub fn under(&self, tool: &[&str]) -> Self {
        let mut wrapped = self.clone();
        for argv in [&mut wrapped.launch.argv]
            .into_iter()
            .chain(&mut wrapped.launch.call_argv)
        {
            argv.splice(..0, tool.iter().map(|&word| word.to_owned()));
        }
        wrapped
    }

    fn fill(&self, word: &str, memory: ByteSize) -> String {
        with_memory(word, memory, self.launch.stack).replace("{build}", &self.build)
    }

    /// Turns a [`Self::command`] into one that carries out `call`, and reports in `.salto-result`.
    /// The inner error is a mistake in `call`.
    pub fn make_call(
        &self,
        command: &mut Command,
        call: &str,
    ) -> std::io::Result<Result<(), CallError>> {
        let encoded = match encode_call(call, &self.launch.functions) {
            Ok(encoded) => encoded,
            Err(mistake) => return Ok(Err(mistake)),
        };
        if let Some(argv) = &self.launch.call_argv {
            command.argv = argv
                .iter()
                .map(|word| self.fill(word, command.limits.memory).into())
                .collect();
        }
        command.files.push(ScratchFile {
            path: ".salto-call".into(),
            content: Blob::from_bytes(&encoded)?,
            executable: false,
        });
        Ok(Ok(()))
    }

    /// A hash of the built files, which two sources share if they compile to the same program.
    pub fn digest(&self) -> Result<blake3::Hash, Error> {
        let mut hasher = blake3::Hasher::new();
        let entries = walkdir::WalkDir::new(&self.build).sort_by_file_name();
        for file in entries
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            let bytes = std::fs::read(file.path())?;
            hasher
                .update(file.file_name().as_encoded_bytes())
                .update(blake3::hash(&bytes).as_bytes());
        }
        Ok(hasher.finalize())
    }

    /// Whether a run failed for lack of memory: it passed `limit`, its runtime gave up first, or
    /// its stack grew until it had taken all.
    pub fn ran_out_of_memory(&self, outcome: &Outcome, limit: ByteSize) -> bool {
        if outcome.exceeded.is_some() {
            return outcome.exceeded == Some(Limit::Memory);
        }
        // A Java program whose work is done in a thread ends with status 0 when that thread dies.
        let died_in_thread = "\" java.lang.OutOfMemoryError";
        if outcome.stderr.is_empty() || self.launch.out_of_memory.is_empty() {
            return overflowed_stack(outcome, limit);
        }
        let mut ends = Vec::new();
        for start in [0, outcome.stderr.len().saturating_sub(SEARCHED_BYTES)] {
            // An unreadable log counts as an empty one.
            let _ = outcome
                .stderr
                .reader_at(start)
                .take(SEARCHED_BYTES)
                .read_to_end(&mut ends);
        }
        let said = String::from_utf8_lossy(&ends);
        if outcome.end == End::Exited(0) {
            return said.contains(died_in_thread);
        }
        overflowed_stack(outcome, limit)
            || self
                .launch
                .out_of_memory
                .iter()
                .any(|words| said.contains(words))
    }
}

fn overflowed_stack(outcome: &Outcome, limit: ByteSize) -> bool {
    outcome.end == End::Signaled(SIGSEGV) && outcome.memory.0 >= limit.0 - limit.0 / 32
}
