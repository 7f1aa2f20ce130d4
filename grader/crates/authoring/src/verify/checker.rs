//! Checks of the checker: right on the known outputs, and not fooled by junk.

use salto_files::{ReadText, store};
use salto_judge::{ReadySuite, input_key};
use salto_model::{Case, Check, CheckStatus, Content, Part, Problem, count};
use salto_sandbox::Blob;

use super::Verifier;
use crate::Error;

const JUNK: [(&str, &[u8]); 3] = [
    ("an empty output", b""),
    ("junk text", b"lorem ipsum ?! nan\n"),
    ("binary junk", b"\x00\xff\x01(\xc3\n"),
];
/// How many cases the junk is tried on, spread over the suite.
const JUNK_CASES: usize = 4;

pub(super) fn check(verifier: &Verifier, problem: &Problem, suite: &ReadySuite) -> Vec<Check> {
    let part = Part::Checker;
    if !problem.suite.has_answers() {
        return Vec::new();
    }
    let known = verifier.judge.map(&problem.known_outputs, |known| {
        match accepts(verifier, suite, &known.case, &known.output) {
            Ok(accepted) if accepted == known.accepted => None,
            Ok(true) => Some(part.check(
                &known.case.name,
                CheckStatus::Failed,
                "the checker accepts an output that is filed as wrong",
            )),
            Ok(false) => Some(part.check(
                &known.case.name,
                CheckStatus::Failed,
                "the checker rejects an output that is filed as right",
            )),
            Err(error) => Some(part.fault(&known.case.name, &error)),
        }
    });
    let mut findings: Vec<_> = known.into_iter().flatten().collect();
    let mut passed: Vec<_> = (!problem.known_outputs.is_empty())
        .then(|| {
            format!(
                "right on {}",
                count(problem.known_outputs.len(), "known output")
            )
        })
        .into_iter()
        .collect();

    let by_program = suite
        .cases
        .iter()
        .filter(|case| suite.comparison(case).is_none() && case.expected.checks_answer);
    let probes: Vec<_> = by_program
        .step_by(suite.cases.len().div_ceil(JUNK_CASES).max(1))
        .collect();
    let has_answer = |case: &Case| {
        case.answer
            .read_text()
            .is_ok_and(|text| !text.trim_ascii().is_empty())
    };
    let fooled = verifier.judge.map(&JUNK, |&(what, junk)| {
        let mut probes = probes
            .iter()
            .filter(|case| !junk.is_empty() || has_answer(case));
        probes.find_map(
            |case| match accepts(verifier, suite, case, &junk.to_vec().into()) {
                Ok(false) => None,
                Ok(true) => Some(part.check(
                    &case.name,
                    CheckStatus::Warning,
                    format!("the checker accepts {what}"),
                )),
                Err(error) => Some(part.check(
                    &case.name,
                    CheckStatus::Warning,
                    format!("{what} would be JE rather than WA: {error}"),
                )),
            },
        )
    });
    if !probes.is_empty() && fooled.iter().all(Option::is_none) {
        passed.push("rejects empty output and junk".to_owned());
    }
    findings.extend(fooled.into_iter().flatten());
    if passed.is_empty() {
        findings
    } else {
        part.with_summary(findings, passed.join(", and "))
    }
}

fn accepts(
    verifier: &Verifier,
    suite: &ReadySuite,
    case: &Case,
    output: &Content,
) -> Result<bool, Error> {
    let store = verifier.judge.store();
    let digest = |content| store.digest(content).map_err(Error::reading(content));
    let parts = (
        verifier.judge.checker_key(suite)?,
        input_key(store, suite, case)?,
        digest(&case.answer)?,
        digest(output)?,
        &case.checker_args,
        suite.comparison(case),
    );
    let key = store::key("accepts", &parts);
    if let Some(accepted) = store.get(key).filter(|_| verifier.reuse) {
        return Ok(accepted);
    }
    let output = output
        .open()
        .and_then(Blob::from_reader)
        .map_err(Error::reading(output))?;
    let accepted = verifier.judge.accepts(suite, case, &output)?;
    store.put(key, &accepted);
    Ok(accepted)
}
