//! Prepares jobs for sending: every file is replaced by its hash, and what they need is worked out.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use blake3::Hash;
use salto_judge::{Error, Job, Judge, ReadySuite};
use salto_languages::{Request, Role};
use salto_model::{Content, Program, Suite};

use crate::contents::{self, Parts, Slot};
use crate::message::{self, Problem, Task};
use crate::profile::Requirements;

/// A test file up to this long is sent within its problem's description, which costs less than an
/// object of its own.
const MAX_INLINE_FILE: u64 = 256;

/// Bytes for the object store.
pub(super) type Uploads = Vec<(Hash, Content)>;

/// A job, ready to be sent.
#[derive(Clone)]
pub(super) struct Packed {
    pub task: Task,
    pub needs: Requirements,
    /// The submission's files.
    pub sources: Uploads,
    /// The problem and its files.
    pub data: Arc<Uploads>,
}

struct PackedSuite {
    hash: Hash,
    tools: Vec<Program>,
    /// `None` if a tool's language is unknown, which each job then reports for itself.
    needs: Option<Requirements>,
    data: Arc<Uploads>,
}

/// An inner error is that of one job, as the local executor would give it.
pub(super) fn all(judge: &Judge, jobs: &[Job]) -> Result<Vec<Result<Packed, Error>>, Error> {
    let mut suites = HashMap::new();
    for job in jobs {
        if let Entry::Vacant(place) = suites.entry(Arc::as_ptr(&job.suite).addr()) {
            place.insert(suite(judge, &job.suite)?);
        }
    }
    Ok(judge.map(jobs, |job| {
        let suite = &suites[&Arc::as_ptr(&job.suite).addr()];
        let needs = suite.needs.clone();
        let mut needs = needs.map_or_else(|| of_tools(judge, &job.suite, &suite.tools), Ok)?;
        let language = add_needs(
            judge,
            &job.suite,
            &job.program,
            Role::Submission,
            &mut needs,
        )?;
        let mut program = job.program.clone();
        let sources = name_by_hash(judge, contents::of_program(&mut program))?;
        let task = Task {
            problem: suite.hash,
            program,
            language,
            stop_rule: job.stop_rule,
            strict: judge.is_strict(),
        };
        Ok(Packed {
            task,
            needs,
            sources,
            data: suite.data.clone(),
        })
    }))
}

fn suite(judge: &Judge, ready: &ReadySuite) -> Result<PackedSuite, Error> {
    let mut suite = Suite::clone(ready);
    let mut beside_runs = suite.cases.iter().flat_map(|case| &case.files);
    if let Some(file) = beside_runs.find(|file| file.path.to_str().is_none()) {
        return Err(Error::Mistake(format!(
            "the name of {} in {} is not UTF-8, so it cannot be sent to a worker; rename it",
            file.path.display(),
            suite.name
        )));
    }
    let parts = Parts::of(&mut suite);
    let tools: Vec<_> = parts.programs.iter().map(|it| (*it).clone()).collect();
    let mut data = name_by_hash(judge, parts.slots())?;
    let time_limit = ready.base_time_limit();
    let json = message::write(&Problem { suite, time_limit });
    let hash = blake3::hash(&json);
    data.push((hash, json.into()));
    Ok(PackedSuite {
        hash,
        needs: of_tools(judge, ready, &tools).ok(),
        tools,
        data: Arc::new(data),
    })
}

fn of_tools(judge: &Judge, suite: &Suite, tools: &[Program]) -> Result<Requirements, Error> {
    let mut needs = Requirements::default();
    for tool in tools {
        add_needs(judge, suite, tool, Role::Tool, &mut needs)?;
    }
    Ok(needs)
}

/// Adds what `program` needs, and returns its language. What a script needs shows only on a
/// worker, which declines the job if it must.
fn add_needs(
    judge: &Judge,
    suite: &Suite,
    program: &Program,
    role: Role,
    needs: &mut Requirements,
) -> Result<String, Error> {
    let language = judge.builder().language(&Request {
        program,
        role,
        suite,
        repair: false,
    })?;
    let allowed = suite.languages.as_ref();
    match language.as_str() {
        "builtin" => {}
        "executable" => {
            if program.files().iter().any(|file| is_elf(&file.content)) {
                needs.processor = Some(std::env::consts::ARCH.into());
            }
        }
        // Any worker can say that the problem does not take this language.
        _ if role == Role::Submission && allowed.is_some_and(|it| !it.contains(&language)) => {}
        id => drop((needs.languages).insert(id.to_owned(), judge.builder().recipe(id))),
    }
    Ok(language)
}

fn is_elf(content: &Content) -> bool {
    let mut start = [0; 4];
    let read = content.open().and_then(|mut it| it.read_exact(&mut start));
    read.is_ok() && start == *b"\x7fELF"
}

/// Replaces the content of each slot by its hash, and returns the contents to upload.
fn name_by_hash(judge: &Judge, slots: Vec<Slot>) -> Result<Uploads, Error> {
    let mut uploads = Vec::new();
    for Slot { name, content } in slots {
        let mut pack = || {
            let length = match &*content {
                Content::File(path) => path.metadata()?.len(),
                Content::Bytes(bytes) => bytes.len() as u64,
            };
            if name.is_none() && length <= MAX_INLINE_FILE {
                return content.read().map(Content::from);
            }
            let hash = judge.store().digest(content)?;
            uploads.push((hash, content.clone()));
            io::Result::Ok(contents::by_hash(hash))
        };
        *content = pack().map_err(|cause| Error::File {
            path: content.path().map(Path::to_owned).unwrap_or_default(),
            cause,
        })?;
        if let Some(name) = name {
            *name = escape_name(name);
        }
    }
    Ok(uploads)
}

/// `name` as the builder would have it, with `%FF` for a byte that is not UTF-8.
fn escape_name(name: &Path) -> PathBuf {
    let mut text = String::new();
    for chunk in name.as_os_str().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text.into()
}
