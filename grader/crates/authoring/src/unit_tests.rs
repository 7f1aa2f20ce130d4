//! Lists a problem's unit tests: by running the reference, or else from the teacher's files. A
//! submission never has a say in it.

use std::collections::HashSet;
use std::time::Duration;

use salto_judge::{Judge, TestResult};
use salto_model::{
    Cause, Framework, ListedTest, Problem, Program, ShortList, Source, Suite, TestFailure,
    UnitTests, Unmet, Verdict, Warning, WarningKind,
};

use crate::Error;

/// A problem's unit tests.
pub struct TestList {
    /// In the order of running.
    pub tests: Vec<ListedTest>,
    /// What the teacher should hear about them.
    pub warnings: Vec<Warning>,
    /// Whether the program that was found beside the tests is no solution.
    pub reference_is_stub: bool,
}

/// What came of asking which tests there are.
enum Listing<T> {
    Listed(Vec<T>),
    /// What the compiler or the framework said instead.
    Failed(String),
}

/// `None` if `problem` has no unit tests.
pub fn list_unit_tests(judge: &Judge, problem: &Problem) -> Result<Option<TestList>, Error> {
    let (suite, Some(tests)) = (&problem.suite, &problem.suite.build.unit_tests) else {
        return Ok(None);
    };
    let Some(reference) = &problem.reference else {
        return match list_without_solution(judge, suite, tests)? {
            Listing::Listed(tests) => Ok(Some(TestList {
                tests,
                warnings: Vec::new(),
                reference_is_stub: true,
            })),
            Listing::Failed(cause) => Err(Error::TestsNeedReference {
                problem: suite.name.clone(),
                cause,
            }),
        };
    };
    let by_reference = run(judge, suite, reference)?;
    let failure = match &by_reference {
        Listing::Listed(results) => failing_tests(results),
        Listing::Failed(_) => Some("the tests".to_owned()),
    };
    let reference_is_stub = failure.is_some() && tests.reference_may_be_stub;
    let warning = failure.map(|failing| match reference_is_stub {
        true => WarningKind::Irregular(format!(
            "{} does not pass {failing}, so it is taken for a stub; \
             name a solution as `reference` in salto.yaml",
            reference.name
        )),
        false => WarningKind::ReferenceFailsTests(failing),
    });
    let without_solution = reference_is_stub
        .then(|| list_without_solution(judge, suite, tests))
        .transpose()?;
    let tests = match (without_solution, by_reference) {
        (Some(Listing::Listed(tests)), _) => tests,
        (_, Listing::Listed(results)) => results.into_iter().map(timed_if_passed).collect(),
        (_, Listing::Failed(cause)) => {
            return Err(Error::TestsFailOnReference {
                reference: reference.name.clone(),
                cause,
            });
        }
    };
    Ok(Some(TestList {
        tests,
        warnings: Vec::from_iter(warning.map(|kind| Warning::new(&suite.name, kind))),
        reference_is_stub,
    }))
}

/// Python's tests are collected against stand-ins. The others are read off the teacher's files.
fn list_without_solution(
    judge: &Judge,
    suite: &Suite,
    tests: &UnitTests,
) -> Result<Listing<ListedTest>, Error> {
    if let Framework::Unittest | Framework::Pytest = tests.framework {
        let stand_ins = Program::new("stand-ins", Source::Files(Vec::new()));
        let untimed = |result: TestResult| ListedTest {
            cpu: Duration::ZERO,
            ..result.test
        };
        return Ok(match run(judge, suite, &stand_ins)? {
            Listing::Listed(results) => Listing::Listed(results.into_iter().map(untimed).collect()),
            Listing::Failed(cause) => Listing::Failed(cause),
        });
    }
    let Some(mut listed) = salto_languages::read_test_list(&suite.name, tests)? else {
        return Ok(Listing::Failed("only a run can tell their names".into()));
    };
    let mut seen = HashSet::new();
    listed.retain(|test| seen.insert(test.id.clone()));
    Ok(Listing::Listed(listed))
}

/// Runs all tests on `program`. The list fails if some are missing from it since a file did not load.
fn run(judge: &Judge, suite: &Suite, program: &Program) -> Result<Listing<TestResult>, Error> {
    let results = match judge.list_unit_tests(suite, program)? {
        Ok(results) => results,
        Err(log) => return Ok(Listing::Failed(log)),
    };
    let is_broken = |result: &&TestResult| result.is_scope() && !result.test.is_switched_off;
    if let Some(broken) = results.iter().find(is_broken) {
        let cause = match &broken.cause {
            Some(Cause::Unmet(Unmet::Test(TestFailure::NotLoaded(cause)))) => cause.clone(),
            _ => format!(
                "{} before a test could start\n{}",
                broken.verdict.words(),
                broken.stderr
            ),
        };
        let place = broken.test.id.replace("::", ":");
        return Ok(Listing::Failed(format!("{place} {cause}")));
    }
    Ok(match results.is_empty() {
        true => Listing::Failed("the framework found no test".into()),
        false => Listing::Listed(results),
    })
}

/// Names some of the tests that failed, if any did.
fn failing_tests(results: &[TestResult]) -> Option<String> {
    let failed = results
        .iter()
        .filter(|result| result.verdict != Verdict::Ac && !result.test.is_switched_off);
    let ids: Vec<_> = failed.map(|result| result.test.id.clone()).collect();
    (!ids.is_empty()).then(|| ShortList(ids).to_string())
}

/// The time of a failure says nothing of what a solution needs.
fn timed_if_passed(result: TestResult) -> ListedTest {
    let mut test = result.test;
    if result.verdict != Verdict::Ac {
        test.cpu = Duration::ZERO;
    }
    test
}
