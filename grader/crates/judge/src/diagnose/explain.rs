//! Finds the line at which a program goes wrong on a case that it failed, for `--explain`.

use std::path::Path;
use std::time::Duration;

use salto_files::store;
use salto_languages::{Executable, Request, Role, Syntax};
use salto_model::{Case, CaseResult, Diagnosis, Instrumentation, Program, Suite, Tier, Verdict};
use serde::{Deserialize, Serialize};

use super::sanitizer::{self, Goal};
use super::{LOG, Subject, can_rerun, trace, unset};
use crate::{Built, Error, Judge, input_key};

const VALGRIND: [&str; 2] = ["/usr/bin/valgrind", "/usr/local/bin/valgrind"];

#[derive(Serialize, Deserialize)]
pub(super) struct Explanation {
    pub(super) diagnosis: Diagnosis,
    /// The stack trace of an exception, with the program's own lines only.
    pub(super) trace: Option<String>,
}

impl Judge {
    /// Adds the line at which `program` goes wrong on `case` to its `result`, if one is found, and
    /// cuts a trace down to the program's own lines. `built` is its build that counts.
    pub fn diagnose(
        &self,
        suite: &Suite,
        program: &Program,
        built: &Built,
        case: &Case,
        result: &mut CaseResult,
        reuse: bool,
    ) -> Result<(), Error> {
        let Some(executable) = &built.build.executable else {
            return Ok(());
        };
        // Text around a submission would shift its lines.
        if !can_rerun(suite, case) || !suite.wrappers.is_empty() {
            return Ok(());
        }
        let input = input_key(self.store(), suite, case)?;
        let key = store::key(
            "diagnosis",
            &(built.key, input, result.verdict, self.sandbox_key),
        );
        let found = match self.store().get(key).filter(|_| reuse) {
            Some(known) => known,
            None => {
                let sources = &self.builder().sources(&Request {
                    program,
                    role: Role::Submission,
                    suite,
                    repair: false,
                })?;
                let subject = Subject {
                    judge: self,
                    suite,
                    program,
                    sources,
                    built,
                };
                let found = explain(&subject, executable, case, result.verdict)?;
                self.store().put(key, &found);
                found
            }
        };
        if let Some(Explanation { diagnosis, trace }) = found {
            let detail = result.detail.get_or_insert_default();
            detail.diagnosis = Some(diagnosis);
            if let Some(trace) = trace {
                detail.stderr = trace;
            }
        }
        Ok(())
    }
}

fn explain(
    subject: &Subject,
    executable: &Executable,
    case: &Case,
    verdict: Verdict,
) -> Result<Option<Explanation>, Error> {
    match subject.sources.syntax() {
        Syntax::C | Syntax::Cpp => {
            let found = diagnose_native(subject, case, verdict)?;
            Ok(found.map(|diagnosis| Explanation {
                diagnosis,
                trace: None,
            }))
        }
        // A unit test's message has its trace already.
        syntax if case.has_input() && verdict == Verdict::Rte => {
            let (outcome, _) = subject.run(executable, &[case], subject.time_limit(case) * 2)?;
            let stderr = outcome.stderr.to_vec()?;
            Ok(trace::read(
                subject,
                syntax,
                &String::from_utf8_lossy(&stderr),
            ))
        }
        _ => Ok(None),
    }
}

/// Asks the sanitizers, and then valgrind and the compiler about variables that were never set.
fn diagnose_native(
    subject: &Subject,
    case: &Case,
    verdict: Verdict,
) -> Result<Option<Diagnosis>, Error> {
    let build = |instrumentation| {
        let built = subject.build(instrumentation, !case.has_input());
        built.map(|built| built.build)
    };
    let time_limit = match verdict {
        // What makes a program run for ever shows early, if at all.
        Verdict::Tle | Verdict::Ole => subject.time_limit(case).max(Duration::from_secs(2)),
        _ => subject.time_limit(case) * 3 + Duration::from_secs(3),
    };
    if let Some(executable) = build(Instrumentation::Undefined)?.executable {
        let (_, log) = subject.run(&executable, &[case], time_limit)?;
        let finding = sanitizer::first_finding(subject, &log, Goal::Explanation);
        if let Some(found) = finding.and_then(|finding| finding.diagnosis(subject.sources)) {
            return Ok(Some(found));
        }
    }
    // valgrind reads /proc, which Landlock closes.
    let valgrind = VALGRIND.into_iter().find(|path| Path::new(path).is_file());
    let mut used_at = None;
    if let Some(valgrind) = valgrind.filter(|_| subject.judge.tier() != Tier::Landlock) {
        let Some(executable) = build(Instrumentation::Valgrind)?.executable else {
            return Ok(None);
        };
        let tool = [
            valgrind,
            "-q",
            "--vgdb=no",
            "--fullpath-after=",
            "--read-inline-info=no",
            &format!("--log-file=%q{{HOME}}/{LOG}"),
        ];
        let (_, log) = subject.run(&executable.under(&tool), &[case], time_limit)?;
        used_at = unset::first_use(subject, &log);
        if used_at.is_none() {
            return Ok(None);
        }
    }
    let warnings = build(Instrumentation::Warnings)?.log;
    Ok(unset::diagnosis(subject, used_at, &warnings))
}
