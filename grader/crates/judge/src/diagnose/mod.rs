//! Runs a program again to find the line at which it goes wrong: for the `memory` check, and for
//! `--explain`. No case's verdict depends on these runs.

mod sanitizer;
mod trace;
mod unset;

use std::path::Path;
use std::time::Duration;

use salto_files::store;
use salto_languages::{Executable, Request, Role, Sources, Syntax};
use salto_model::{
    BuildNote, ByteSize, Case, CaseResult, Detail, Diagnosis, FileChange, Framework,
    Instrumentation, Invocation, Program, Suite, Tier, Verdict,
};
use salto_sandbox::{Collect, Limits, Outcome};

use self::sanitizer::Goal;
use crate::unit_tests::{self, Batch};
use crate::{Built, Error, Job, Judge, input_key, launch};

/// Where the sanitizers and valgrind write.
const LOG: &str = ".salto-memory";
/// How many times slower than usual an instrumented program may be.
const SLOWDOWN: u32 = 10;
/// What they may need beyond three times the problem's own memory.
const MORE_MEMORY: ByteSize = ByteSize::mib(1024);
const VALGRIND: [&str; 2] = ["/usr/bin/valgrind", "/usr/local/bin/valgrind"];

/// One submission, as it is looked into.
struct Subject<'a> {
    judge: &'a Judge,
    suite: &'a Suite,
    program: &'a Program,
    sources: &'a Sources,
    /// Its usual build.
    built: &'a Built,
}

impl Subject<'_> {
    /// The path of the source that a report calls `name`.
    fn source(&self, name: &str) -> Option<&str> {
        let is_library = [
            "/usr/include/",
            "/usr/lib/",
            "/lib/python",
            "/.salto/",
            "/node_modules/",
        ]
        .iter()
        .any(|part| name.contains(part));
        let renamed = self.built.build.notes.iter().find_map(|note| match note {
            BuildNote::File {
                path,
                change: FileChange::Renamed { path: new, .. },
            } if Path::new(name).file_name() == Path::new(new).file_name() => Some(path.as_str()),
            _ => None,
        });
        self.sources
            .find(renamed.unwrap_or(name))
            .filter(|_| !is_library)
    }

    fn build(
        &self,
        instrumentation: Instrumentation,
        for_unit_tests: bool,
    ) -> Result<Built, Error> {
        let mut suite = if for_unit_tests {
            unit_tests::tests_alone(self.suite)
        } else {
            self.suite.clone()
        };
        suite.build.instrumentation = Some(instrumentation);
        self.judge.build(&suite, self.program, Role::Submission)
    }

    /// Runs one case with an input, or any number of unit tests, and gives the log too.
    fn run(
        &self,
        executable: &Executable,
        cases: &[&Case],
        time_limit: Duration,
    ) -> Result<(Outcome, String), Error> {
        let memory = ByteSize(self.suite.limits.memory.0.saturating_mul(3) + MORE_MEMORY.0);
        let ids: Vec<&str> = cases
            .iter()
            .filter_map(|case| match &case.invocation {
                Invocation::UnitTest(id) => Some(id.as_str()),
                _ => None,
            })
            .collect();
        let mut command = match cases {
            [case] if ids.is_empty() => {
                let output = self
                    .suite
                    .limits
                    .output
                    .max(ByteSize(2 * case.answer.size()));
                let limits = Limits {
                    cpu: time_limit,
                    wall: time_limit * 3,
                    memory,
                    output,
                    disk: output,
                    processes: launch::PROCESSES,
                };
                launch::invoke(
                    executable,
                    limits,
                    case,
                    &launch::text_blob(self.suite, &case.input)?,
                )?
            }
            _ => Batch {
                memory,
                ..Batch::new(self.suite, executable, time_limit)
            }
            .unreported(&ids)?,
        };
        command.collect = Collect::Under(LOG.into());
        let outcome = self.judge.run(&command)?;
        let log = launch::collected(&outcome, LOG)
            .map(|log| log.to_vec())
            .transpose()?
            .unwrap_or_default();
        Ok((outcome, String::from_utf8_lossy(&log).into_owned()))
    }

    fn time_limit(&self, case: &Case) -> Duration {
        self.suite
            .time_limit(&self.built.build.language, Some(case))
    }
}

/// Whether the judge can run `case` again by itself.
fn can_rerun(suite: &Suite, case: &Case) -> bool {
    let has_command = matches!(
        suite
            .build
            .unit_tests
            .as_ref()
            .map(|tests| &tests.framework),
        Some(Framework::Command { .. })
    );
    match case.invocation {
        Invocation::Check(_) => false,
        Invocation::UnitTest(_) => !has_command,
        _ => suite.interactor.is_none(),
    }
}

/// The first memory error or leak on the cases that have `results`, in words for the student.
pub(crate) fn memory_error(
    judge: &Judge,
    job: &Job,
    built: &Built,
    sources: &Sources,
    results: &[&CaseResult],
) -> Result<Option<String>, Error> {
    match sources.syntax() {
        Syntax::C | Syntax::Cpp => {}
        _ if sources.files().next().is_none() => {
            return Ok(Some("the submission has no source code to check".into()));
        }
        _ => return Ok(None),
    }
    let suite: &Suite = &job.suite;
    let subject = Subject {
        judge,
        suite,
        program: &job.program,
        sources,
        built,
    };
    let case_of = |result: &CaseResult| &suite.cases[result.index];
    let ended = results.iter().filter(|result| {
        matches!(
            result.verdict,
            Verdict::Ac | Verdict::Wa | Verdict::Pe | Verdict::Rte
        ) && can_rerun(suite, case_of(result))
    });
    // A failed assertion leaves its test before that has freed anything.
    let (passed_tests, others): (Vec<&&CaseResult>, Vec<_>) = ended
        .filter(|result| case_of(result).has_input() || result.verdict != Verdict::Wa)
        .partition(|result| !case_of(result).has_input() && result.verdict == Verdict::Ac);
    let mut runs: Vec<(Vec<&Case>, Goal)> = others
        .iter()
        .map(|result| {
            (
                vec![case_of(result)],
                if case_of(result).has_input() {
                    Goal::ErrorOrLeak
                } else {
                    Goal::MemoryError
                },
            )
        })
        .collect();
    runs.extend((!passed_tests.is_empty()).then(|| {
        (
            passed_tests.iter().map(|result| case_of(result)).collect(),
            Goal::ErrorOrLeak,
        )
    }));
    runs.sort_by_key(|(cases, _)| !cases.iter().all(|case| case.sample));
    if runs.is_empty() {
        return Err(Error::Fault(
            "`memory` cannot run an interactive problem's cases, or tests that a command runs"
                .into(),
        ));
    }
    let mut builds = [None, None];
    for (cases, goal) in runs {
        let for_unit_tests = !cases[0].has_input();
        let instrumented: &Built = match &mut builds[usize::from(for_unit_tests)] {
            Some(built) => built,
            empty => empty.insert(subject.build(Instrumentation::Memory, for_unit_tests)?),
        };
        let Some(executable) = &instrumented.build.executable else {
            return Err(Error::Fault(format!(
                "the program does not build with AddressSanitizer:\n{}",
                instrumented.build.log
            )));
        };
        let (time_limit, is_sample) = (
            subject.time_limit(cases[0]) * SLOWDOWN,
            cases.iter().all(|case| case.sample),
        );
        let inputs = cases
            .iter()
            .map(|case| input_key(judge.store(), suite, case))
            .collect::<Result<Vec<_>, _>>()?;
        let key = store::key(
            "memory check",
            &(
                instrumented.key,
                inputs,
                time_limit,
                suite.limits.memory,
                is_sample,
                goal == Goal::MemoryError,
            ),
        );
        let found: Option<String> = match judge.store().get(key).filter(|_| job.reuse) {
            Some(known) => known,
            None => {
                let (outcome, log) = subject.run(executable, &cases, time_limit)?;
                // A shell command may have a way out that never starts the program.
                if !log.contains("started\n")
                    && !matches!(cases[0].invocation, Invocation::Shell(_))
                {
                    return Err(Error::Fault(format!(
                        "the program was not checked: its build left AddressSanitizer out, or it {}",
                        launch::describe_failure(&outcome)
                    )));
                }
                let found = sanitizer::first_finding(&subject, &log, goal)
                    .map(|finding| finding.in_words(sources, is_sample));
                if outcome.exceeded.is_none() {
                    judge.store().put(key, &found);
                }
                found
            }
        };
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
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
        // Text around a submission would shift its lines.
        let Some(executable) = built
            .build
            .executable
            .as_ref()
            .filter(|_| can_rerun(suite, case) && suite.wrappers.is_empty())
        else {
            return Ok(());
        };
        let key = store::key(
            "diagnosis",
            &(
                built.key,
                input_key(self.store(), suite, case)?,
                result.verdict,
                self.sandbox_key,
            ),
        );
        let found: Option<(Diagnosis, Option<String>)> =
            match self.store().get(key).filter(|_| reuse) {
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
                    let found = match sources.syntax() {
                        Syntax::C | Syntax::Cpp => diagnose_native(&subject, case, result.verdict)?
                            .map(|found| (found, None)),
                        // A unit test's message has its trace already.
                        syntax if case.has_input() && result.verdict == Verdict::Rte => {
                            let (outcome, _) =
                                subject.run(executable, &[case], subject.time_limit(case) * 2)?;
                            trace::read(
                                &subject,
                                syntax,
                                &String::from_utf8_lossy(&outcome.stderr.to_vec()?),
                            )
                            .map(|(found, trace)| (found, Some(trace)))
                        }
                        _ => None,
                    };
                    self.store().put(key, &found);
                    found
                }
            };
        if let Some((diagnosis, trace)) = found {
            let detail: &mut Detail = result.detail.get_or_insert_default();
            detail.diagnosis = Some(diagnosis);
            detail.stderr = trace.unwrap_or(std::mem::take(&mut detail.stderr));
        }
        Ok(())
    }
}

fn diagnose_native(
    subject: &Subject,
    case: &Case,
    verdict: Verdict,
) -> Result<Option<Diagnosis>, Error> {
    let (for_unit_tests, usual) = (!case.has_input(), subject.time_limit(case));
    // What makes a program run for ever shows early, if at all.
    let is_endless = matches!(verdict, Verdict::Tle | Verdict::Ole);
    let time_limit = if is_endless {
        usual.max(Duration::from_secs(2))
    } else {
        usual * 3 + Duration::from_secs(3)
    };
    if let Some(executable) = &subject
        .build(Instrumentation::Undefined, for_unit_tests)?
        .build
        .executable
    {
        let (_, log) = subject.run(executable, &[case], time_limit)?;
        if let Some(found) = sanitizer::first_finding(subject, &log, Goal::Explanation)
            .and_then(|finding| finding.diagnosis(subject.sources, true))
        {
            return Ok(Some(found));
        }
    }
    // It reads /proc, which Landlock closes.
    let valgrind = VALGRIND
        .into_iter()
        .find(|path| Path::new(path).is_file())
        .filter(|_| subject.judge.tier() != Tier::Landlock);
    let mut used_at = None;
    if let Some(valgrind) = valgrind {
        let Some(executable) = subject
            .build(Instrumentation::Valgrind, for_unit_tests)?
            .build
            .executable
        else {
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
    let warnings = subject
        .build(Instrumentation::Warnings, for_unit_tests)?
        .build
        .log;
    Ok(unset::diagnosis(subject, used_at, &warnings))
}
