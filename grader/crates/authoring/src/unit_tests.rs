//! Lists a problem's unit tests: by running the reference, or else from the teacher's files. A
//! submission never has a say in it.

use salto_judge::{Judge, TestResult};
use salto_model::{
    Cause, Framework, ListedTest, Problem, Program, Source, Unmet, Verdict, Warning, WarningKind,
    some_of,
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

/// `None` if `problem` has no unit tests.
pub fn list_unit_tests(judge: &Judge, problem: &Problem) -> Result<Option<TestList>, Error> {
    let (suite, Some(tests)) = (&problem.suite, &problem.suite.build.unit_tests) else {
        return Ok(None);
    };
    let run = |program: &Program| -> Result<Result<Vec<TestResult>, String>, Error> {
        Ok(judge.list_unit_tests(suite, program)?.and_then(usable))
    };
    let list = |results: Vec<TestResult>, warnings, reference_is_stub| {
        // The time of a failure says nothing of what a solution needs.
        let listed = |result: TestResult| ListedTest {
            cpu: if result.verdict == Verdict::Ac {
                result.test.cpu
            } else {
                Default::default()
            },
            ..result.test
        };
        Ok(Some(TestList {
            tests: results.into_iter().map(listed).collect(),
            warnings,
            reference_is_stub,
        }))
    };
    let by_reference = problem.reference.as_ref().map(run).transpose()?;
    let failing = |results: &[TestResult]| -> Vec<String> {
        let failed = results
            .iter()
            .filter(|result| result.verdict != Verdict::Ac && !result.test.is_switched_off);
        failed.map(|result| result.test.id.clone()).collect()
    };
    let name = problem
        .reference
        .as_ref()
        .map_or("", |program| &program.name);
    let warning = |kind| vec![Warning::new(&suite.name, kind)];
    match by_reference {
        Some(Ok(results)) if failing(&results).is_empty() => {
            return list(results, Vec::new(), false);
        }
        Some(Ok(results)) if !tests.reference_may_be_stub => {
            let warnings = warning(WarningKind::ReferenceFailsTests(some_of(&failing(
                &results,
            ))));
            return list(results, warnings, false);
        }
        Some(Err(cause)) if !tests.reference_may_be_stub => {
            return Err(Error::TestsFailOnReference {
                reference: name.to_owned(),
                cause,
            });
        }
        _ => {}
    }
    let warnings = match by_reference {
        Some(_) => warning(WarningKind::Irregular(format!(
            "{name} does not pass the tests, so it is taken for a stub; name a solution as `reference` in salto.yaml"
        ))),
        None => Vec::new(),
    };
    let cause = match tests.framework {
        Framework::Unittest | Framework::Pytest => {
            match run(&Program::new("stand-ins", Source::Files(Vec::new())))? {
                Ok(results) => {
                    return list(
                        results
                            .into_iter()
                            .map(|mut result| {
                                result.test.cpu = Default::default();
                                result
                            })
                            .collect(),
                        warnings,
                        true,
                    );
                }
                Err(cause) => cause,
            }
        }
        _ => match salto_languages::read_test_list(&suite.name, tests)
            .map_err(salto_judge::Error::from)?
        {
            Some(mut tests) => {
                let mut seen = std::collections::HashSet::new();
                tests.retain(|test| seen.insert(test.id.clone()));
                return Ok(Some(TestList {
                    tests,
                    warnings,
                    reference_is_stub: true,
                }));
            }
            None => "only a run can tell their names".into(),
        },
    };
    match by_reference {
        Some(Ok(results)) => list(results, warnings, true),
        Some(Err(cause)) => Err(Error::TestsFailOnReference {
            reference: name.to_owned(),
            cause,
        }),
        None => Err(Error::TestsNeedReference {
            problem: suite.name.clone(),
            cause,
        }),
    }
}

/// The results, unless some tests are missing from them since a file did not load.
fn usable(results: Vec<TestResult>) -> Result<Vec<TestResult>, String> {
    match results
        .iter()
        .find(|result| result.is_scope() && !result.test.is_switched_off)
    {
        Some(broken) => Err(format!(
            "{} {}",
            broken.test.id.replace("::", ":"),
            match &broken.cause {
                Some(Cause::Unmet(Unmet::Test(salto_model::TestFailure::NotLoaded(cause)))) =>
                    cause.clone(),
                _ => format!(
                    "{} before a test could start\n{}",
                    broken.verdict.words(),
                    broken.stderr
                ),
            }
        )),
        None if results.is_empty() => Err("the framework found no test".into()),
        None => Ok(results),
    }
}
