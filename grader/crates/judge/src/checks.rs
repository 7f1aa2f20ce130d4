//! The scored rows that look beyond a program's output.

use salto_languages::{Request, Role, Sources, Use};
use salto_model::{Case, CaseResult, Cause, CheckRule, Detail, Invocation, Unmet, Verdict};
use salto_sandbox::Blob;

use crate::{Built, Error, Job, Judge, diagnose, launch};

/// What a shell exits with when it cannot find or start a command.
const NOT_STARTED: [i32; 2] = [126, 127];
const MOST_LINES: usize = 20;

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
        CheckRule::Forbid(names) => {
            names
                .iter()
                .find_map(|name| match sources.first_use(name, Use::Certain) {
                    Ok(found) => found.map(|(path, line)| {
                        sources
                            .remark(path, line, format!("{} is not allowed", spelt(name)))
                            .to_string()
                    }),
                    Err(unparsed) => Some(unparsed.to_string()),
                })
        }
        CheckRule::Require(names) => {
            names
                .iter()
                .find_map(|name| match sources.first_use(name, Use::Possible) {
                    Ok(found) => found
                        .is_none()
                        .then(|| format!("the program must use {}, and does not", spelt(name))),
                    Err(unparsed) => Some(unparsed.to_string()),
                })
        }
        CheckRule::Run(command) => {
            run_command(judge, job, &built.build.language, case, &sources, command)?
        }
    })
}

fn spelt(name: &str) -> String {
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
    let mut command = launch::on_case(
        &judge
            .builder()
            .shell(&script.replace("{sources}", "\"$@\""), language)?,
        limits,
        &["sh".into()],
        case,
    )?;
    let is_free = |path: &str| {
        case.files.iter().all(|file| {
            !file.path.starts_with(path) && !std::path::Path::new(path).starts_with(&file.path)
        })
    };
    for (path, text) in sources.files().filter(|(path, _)| is_free(path)) {
        command
            .argv
            .push(if path.starts_with(char::is_alphanumeric) {
                path.into()
            } else {
                format!("./{path}").into()
            });
        command
            .files
            .push(launch::scratch_file(path, &Blob::from_bytes(text)?));
    }
    if command.files.len() == case.files.len() {
        return Ok(Some("the submission has no source code to check".into()));
    }
    let outcome = judge.run(&command)?;
    let said = [launch::head(&outcome.stdout), launch::head(&outcome.stderr)].join("\n");
    let is_missing = |status| {
        NOT_STARTED.contains(&status)
            || said.lines().any(|line| {
                line.starts_with('/')
                    && line.contains("python")
                    && line.contains(": No module named")
            })
    };
    match launch::status(&outcome) {
        Some(0) => Ok(None),
        Some(status) if !is_missing(status) => Ok(Some(match said.trim() {
            "" => format!("the check's command exited with status {status}"),
            said => said.lines().take(MOST_LINES).collect::<Vec<_>>().join("\n"),
        })),
        _ => Err(Error::Fault(format!(
            "the command `{script}` {}",
            launch::describe_failure(&outcome)
        ))),
    }
}
