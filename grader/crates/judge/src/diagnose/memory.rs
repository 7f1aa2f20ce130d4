//! The `memory` check: runs a C or C++ program's cases again under AddressSanitizer.

use salto_files::store;
use salto_languages::{Sources, Syntax};
use salto_model::{Case, CaseResult, Instrumentation, Invocation, Suite, Verdict};

use super::sanitizer::{self, Goal};
use super::{Subject, can_rerun};
use crate::checks::NO_SOURCES;
use crate::{Built, Error, Job, Judge, input_key, launch};

/// How many times slower than usual an instrumented program may be.
const SLOWDOWN: u32 = 10;

/// One run under the sanitizer: of one case, or of all the unit tests that passed.
struct Rerun<'a> {
    cases: Vec<&'a Case>,
    goal: Goal,
}

impl Rerun<'_> {
    fn is_sample(&self) -> bool {
        self.cases.iter().all(|case| case.sample)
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
        _ if sources.files().next().is_none() => return Ok(Some(NO_SOURCES.into())),
        _ => return Ok(None),
    }
    let subject = Subject {
        judge,
        suite: &job.suite,
        program: &job.program,
        sources,
        built,
    };
    let reruns = plan(&job.suite, results);
    if reruns.is_empty() {
        return Err(Error::Fault(
            "`memory` cannot run an interactive problem's cases, or tests that a command runs"
                .into(),
        ));
    }
    let mut builds = [None, None];
    for rerun in reruns {
        let for_unit_tests = !rerun.cases[0].has_input();
        let instrumented: &Built = match &mut builds[usize::from(for_unit_tests)] {
            Some(built) => built,
            empty => empty.insert(subject.build(Instrumentation::Memory, for_unit_tests)?),
        };
        if let Some(found) = first_error(&subject, instrumented, &rerun, job.reuse)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The runs to make. Samples come first, since their messages may show values.
fn plan<'a>(suite: &'a Suite, results: &[&CaseResult]) -> Vec<Rerun<'a>> {
    let (mut reruns, mut passed_tests) = (Vec::new(), Vec::new());
    for result in results {
        let case = &suite.cases[result.index];
        let goal = match (case.has_input(), result.verdict) {
            _ if !can_rerun(suite, case) => continue,
            (true, Verdict::Ac | Verdict::Wa | Verdict::Pe | Verdict::Rte) => Goal::ErrorOrLeak,
            (false, Verdict::Ac) => {
                passed_tests.push(case);
                continue;
            }
            // A unit test that does not pass ends before it has freed anything.
            (false, Verdict::Pe | Verdict::Rte) => Goal::MemoryError,
            _ => continue,
        };
        reruns.push(Rerun {
            cases: vec![case],
            goal,
        });
    }
    if !passed_tests.is_empty() {
        reruns.push(Rerun {
            cases: passed_tests,
            goal: Goal::ErrorOrLeak,
        });
    }
    reruns.sort_by_key(|rerun| !rerun.is_sample());
    reruns
}

/// What the sanitizer finds in `rerun`, from the store if `reuse` allows that.
fn first_error(
    subject: &Subject,
    instrumented: &Built,
    rerun: &Rerun,
    reuse: bool,
) -> Result<Option<String>, Error> {
    let Some(executable) = &instrumented.build.executable else {
        return Err(Error::Fault(format!(
            "the program does not build with AddressSanitizer:\n{}",
            instrumented.build.log
        )));
    };
    let (store, suite, cases) = (subject.judge.store(), subject.suite, &rerun.cases);
    let time_limit = subject.time_limit(cases[0]) * SLOWDOWN;
    let inputs = cases.iter().map(|case| input_key(store, suite, case));
    let parts = (
        instrumented.key,
        inputs.collect::<Result<Vec<_>, _>>()?,
        (time_limit, suite.limits.memory),
        (rerun.is_sample(), rerun.goal == Goal::MemoryError),
    );
    let key = store::key("memory check", &parts);
    if let Some(known) = store.get(key).filter(|_| reuse) {
        return Ok(known);
    }
    let (outcome, log) = subject.run(executable, cases, time_limit)?;
    // A shell command may end without starting the program.
    if !log.contains("started\n") && !matches!(cases[0].invocation, Invocation::Shell(_)) {
        return Err(Error::Fault(format!(
            "the program was not checked: its build left AddressSanitizer out, or it {}",
            launch::describe_failure(&outcome)
        )));
    }
    let found = sanitizer::first_finding(subject, &log, rerun.goal)
        .map(|finding| finding.in_words(subject.sources, rerun.is_sample()));
    if outcome.exceeded.is_none() {
        store.put(key, &found);
    }
    Ok(found)
}
