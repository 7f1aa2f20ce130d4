//! The scored rows that look beyond a program's output.

use salto_languages::{Request, Role, Sources, Unsearchable, Use};
use salto_model::{Case, CaseResult, Cause, CheckRule, Detail, Invocation, Unmet, Verdict};
use salto_sandbox::Blob;

use crate::{Built, Error, Job, Judge, diagnose, launch};

/// What a shell exits with when it cannot find or start a command.
const NOT_STARTED: [i32; 2] = [126, 127];
/// How many lines of a command's output are shown.
const MOST_LINES: usize = 20;
pub(crate) const NO_SOURCES: &str = "the submission has no source code to check";

/// The result of the check at `index`. `results` are those of the cases that are not checks.
pub(crate) fn run(
    judge: &Judge,
    job: &Job,
    built: &Built,
    index: usize,
    results: &[&CaseResult],
) -> CaseResult {
    let case = &job.suite.cases[index];
    let result = match failure(judge, job, built, case, results) {
        Ok(None) => CaseResult {
            score: case.score.maximum().unwrap_or(0.0),
            ..CaseResult::blank(case, Verdict::Ac)
        },
        Ok(Some(reason)) => {
            let detail = Detail {
                cause: Some(Cause::Unmet(Unmet::Check(reason))),
                ..Detail::default()
            };
            CaseResult {
                detail: Some(Box::new(detail)),
                ..CaseResult::blank(case, Verdict::Wa)
            }
        }
        Err(error) => CaseResult::fault(case, &error),
    };
    CaseResult { index, ..result }
}

/// Why the check fails, if it does. Students read this, so it tells nothing of a secret case.
fn failure(
    judge: &Judge,
    job: &Job,
    built: &Built,
    case: &Case,
    results: &[&CaseResult],
) -> Result<Option<String>, Error> {
    let Invocation::Check(rule) = &case.invocation else {
        return Ok(None);
    };
    // Otherwise an empty program would earn the points for style and for memory.
    if results.iter().all(|result| result.verdict != Verdict::Ac) {
        return Ok(Some(
            "a program that passes no case earns nothing from checks".into(),
        ));
    }
    let request = Request {
        program: &job.program,
        role: Role::Submission,
        suite: &job.suite,
        repair: false,
    };
    let sources = judge.builder().sources(&request)?;
    Ok(match rule {
        CheckRule::Memory => diagnose::memory_error(judge, job, built, &sources, results)?,
        CheckRule::Forbid(names) => search_failure(names, |name| {
            Ok(sources.first_use(name, Use::Certain)?.map(|(path, line)| {
                let message = format!("{} is not allowed", in_words(name));
                sources.remark(path, line, message).to_string()
            }))
        })?,
        CheckRule::Require(names) => {
            search_failure(names, |name| {
                let is_missing = sources.first_use(name, Use::Possible)?.is_none();
                Ok(is_missing
                    .then(|| format!("the program must use {}, and does not", in_words(name))))
            })?
        }
        CheckRule::Run(command) => {
            run_command(judge, job, &built.build.language, case, &sources, command)?
        }
    })
}

/// The first reason that `failure_for` gives for one of `names`.
fn search_failure(
    names: &[String],
    failure_for: impl Fn(&str) -> Result<Option<String>, Unsearchable>,
) -> Result<Option<String>, Error> {
    match names
        .iter()
        .find_map(|name| failure_for(name).transpose())
        .transpose()
    {
        Ok(reason) => Ok(reason),
        // It depends on the machine, so it decides no mark.
        Err(error @ Unsearchable::OutOfTime(_)) => Err(Error::Fault(error.to_string())),
        Err(error) => Ok(Some(error.to_string())),
    }
}

fn in_words(name: &str) -> String {
    match name {
        "loop" => "a loop".into(),
        "recursion" => name.into(),
        _ => format!("`{name}`"),
    }
}

/// The command finds the submission's sources and the case's files, and none of the submission's
/// settings, which could switch a linter off.
fn run_command(
    judge: &Judge,
    job: &Job,
    language: &str,
    case: &Case,
    sources: &Sources,
    script: &str,
) -> Result<Option<String>, Error> {
    let limits = launch::tool_limits(&job.suite, job.suite.limits.tool_time);
    let with_arguments = script.replace("{sources}", "\"$@\"");
    let shell = judge.builder().shell(&with_arguments, language)?;
    let mut command = launch::on_case(&shell, limits, &["sh".into()], case)?;
    let is_free = |path: &str| {
        case.files.iter().all(|file| {
            !file.path.starts_with(path) && !std::path::Path::new(path).starts_with(&file.path)
        })
    };
    for (path, text) in sources.files().filter(|(path, _)| is_free(path)) {
        // No name may be taken for an option.
        let prefix = if path.starts_with(char::is_alphanumeric) {
            ""
        } else {
            "./"
        };
        command.argv.push(format!("{prefix}{path}").into());
        command
            .files
            .push(launch::scratch_file(path, &Blob::from_bytes(text)?));
    }
    if command.files.len() == case.files.len() {
        return Ok(Some(NO_SOURCES.into()));
    }
    let outcome = judge.run(&command)?;
    let output = [launch::head(&outcome.stdout), launch::head(&outcome.stderr)].join("\n");
    let is_missing = |status| {
        NOT_STARTED.contains(&status)
            || output.lines().any(|line| {
                line.starts_with('/')
                    && line.contains("python")
                    && line.contains(": No module named")
            })
    };
    match launch::status(&outcome) {
        Some(0) => Ok(None),
        Some(status) if !is_missing(status) => Ok(Some(match output.trim() {
            "" => format!("the check's command exited with status {status}"),
            output => output
                .lines()
                .take(MOST_LINES)
                .collect::<Vec<_>>()
                .join("\n"),
        })),
        _ => Err(Error::Fault(format!(
            "the command `{script}` {}",
            launch::describe_failure(&outcome)
        ))),
    }
}
