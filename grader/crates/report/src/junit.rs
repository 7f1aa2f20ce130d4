//! The checks of `verify` as JUnit XML, for CI.

use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};
use salto_model::{Check, CheckStatus, Verification};

use crate::json::Unusable;
use crate::terminal::part_name;
use crate::visible;

/// A test suite per package, and a test case per check.
pub fn report(
    verifications: &[Verification],
    unusable: &[Unusable],
) -> Result<String, SerializeError> {
    let mut report = Report::new("salto verify");
    for found in verifications {
        let mut suite = TestSuite::new(visible(&found.suite.name));
        suite.add_test_cases(
            found
                .checks
                .iter()
                .map(|check| test_case(&found.suite.name, check)),
        );
        report.add_test_suite(suite);
    }
    for Unusable { package, error } in unusable {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(visible(error));
        let mut suite = TestSuite::new(visible(package));
        suite.add_test_case(TestCase::new("package", status));
        report.add_test_suite(suite);
    }
    report.to_string()
}

fn test_case(problem: &str, check: &Check) -> TestCase {
    let mut status = match check.status {
        CheckStatus::Passed | CheckStatus::Warning => TestCaseStatus::success(),
        CheckStatus::Skipped => TestCaseStatus::skipped(),
        CheckStatus::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        CheckStatus::Fault => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let (part, message) = (part_name(check.part), visible(&check.message));
    status.set_message(message.as_str());
    let mut case = TestCase::new(
        visible(if check.subject.is_empty() {
            part
        } else {
            &check.subject
        }),
        status,
    );
    case.set_classname(visible(&format!("{problem}.{part}")));
    if check.status == CheckStatus::Warning {
        case.set_system_out(format!("warning: {message}"));
    }
    case
}
