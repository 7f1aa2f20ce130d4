//! What is particular to cases that call a function.

use std::io::{self, Read};

use salto_model::{CallResult, Case, Invocation, Suite, is_same_exception};
use salto_sandbox::Blob;

/// Enough of a result to tell what kind it is.
const START: u64 = 500;

pub(crate) fn is_call(case: &Case) -> bool {
    matches!(case.invocation, Invocation::Call { .. })
}

fn start_of(result: impl Read) -> io::Result<String> {
    let mut start = Vec::new();
    result.take(START).read_to_end(&mut start)?;
    Ok(salto_files::to_text(&start))
}

/// The names of the exception that `case` expects, if it has such an answer already.
pub(super) fn expected_exception(case: &Case) -> Option<String> {
    let answer = is_call(case)
        .then(|| case.answer.open().and_then(start_of))?
        .ok()?;
    match CallResult::parse(&answer) {
        CallResult::Raises { names, .. } => Some(names.to_owned()),
        _ => None,
    }
}

/// Why the reference's `report` on `case` is no answer, if it is not. On a new input, an exception
/// that no case expects is taken for a crash, which students must not be asked to repeat.
pub(super) fn failure(suite: &Suite, case: &Case, report: &Blob) -> io::Result<Option<String>> {
    if !is_call(case) {
        return Ok(None);
    }
    let is_teachers = suite.cases.iter().any(|own| own.name == case.name);
    Ok(match CallResult::parse(&start_of(report.reader_at(0))?) {
        CallResult::NoSuchFunction => Some("has no function that fits the signature".into()),
        CallResult::NotCalled { class, message } => {
            Some(format!("raised {class} ({message}) before the call"))
        }
        CallResult::Raises { names, message } if !is_teachers => {
            let is_expected = suite
                .cases
                .iter()
                .filter_map(expected_exception)
                .any(|expected| is_same_exception(&expected, names));
            let class = names.split(' ').next().unwrap_or_default();
            (!is_expected).then(|| {
                format!("raised {class} ({message}); if that is meant, list a case with `raises`")
            })
        }
        _ => None,
    })
}
