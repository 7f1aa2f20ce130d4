//! Runs a program again to find the line at which it goes wrong: for the `memory` check, and for
//! `--explain`. No case's verdict depends on these runs.

mod explain;
mod memory;
mod sanitizer;
mod trace;
mod unset;

use std::path::Path;
use std::time::Duration;

use salto_languages::{Executable, Role, Sources};
use salto_model::{
    BuildNote, ByteSize, Case, FileChange, Framework, Instrumentation, Invocation, Program, Suite,
};
use salto_sandbox::{Collect, Limits, Outcome};

pub(crate) use self::memory::memory_error;
use crate::unit_tests::{self, Batch};
use crate::{Built, Error, Judge, launch};

/// Where the sanitizers and valgrind write.
const LOG: &str = ".salto-memory";
/// What an instrumented program may need beyond three times the problem's own memory.
const MORE_MEMORY: ByteSize = ByteSize::mib(1024);

/// The submission that is being diagnosed.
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

    /// Runs one case with an input, or any number of unit tests, and also returns the sanitizer's log.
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
