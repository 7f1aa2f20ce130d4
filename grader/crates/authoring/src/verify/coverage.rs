//! Finds, for each group, the bounds of the spec that no case reaches.

use salto_judge::launch;
use salto_model::{Case, Check, CheckStatus, Part, Problem, SPEC_VALIDATOR, count};
use salto_spec::Spec;

use super::Verifier;
use crate::Error;
use crate::tools::parse_specs;

pub(super) fn check(verifier: &Verifier, problem: &Problem) -> Result<Vec<Check>, Error> {
    let Some(text) = &problem.spec else {
        return Ok(Vec::new());
    };
    let cases: Vec<Case> = problem
        .suite
        .cases
        .iter()
        .filter(|case| case.has_input())
        .cloned()
        .collect();
    let (specs, cases) = (parse_specs(text)?, &cases);
    let mut checks = Vec::new();
    for (name, spec) in specs.innermost() {
        let is_member = |case: &&Case| {
            case.validator_args
                .get(SPEC_VALIDATOR)
                .is_some_and(|groups| groups.contains(name))
        };
        checks.push(of_group(
            verifier,
            problem,
            name,
            spec,
            cases.iter().filter(is_member).collect(),
        )?);
    }
    if specs.groups.is_empty() {
        checks.push(of_group(
            verifier,
            problem,
            "",
            &specs.problem,
            cases.iter().collect(),
        )?);
    }
    let broken = verifier.judge.map(cases, |case| {
        let groups = case
            .validator_args
            .get(SPEC_VALIDATOR)
            .map_or(&[][..], Vec::as_slice);
        let specs = specs.of_groups(groups);
        if !problem.suite.has_answers() || !specs.iter().any(|spec| spec.has_promises()) {
            return Ok(None);
        }
        let answer = launch::text_blob(&problem.suite, &case.answer)?.to_vec()?;
        let message = "its answer breaks what the spec promises of `answer`";
        Ok((!specs.iter().all(|spec| spec.keeps_promises(&answer)))
            .then(|| Part::Inputs.check(&case.name, CheckStatus::Failed, message)))
    });
    checks.extend(
        broken
            .into_iter()
            .filter_map(Result::transpose)
            .collect::<Result<Vec<_>, Error>>()?,
    );
    Ok(checks)
}

/// An illegal case reaches nothing.
fn of_group(
    verifier: &Verifier,
    problem: &Problem,
    name: &str,
    spec: &Spec,
    cases: Vec<&Case>,
) -> Result<Check, Error> {
    let bounds = spec.bounds();
    let reached = verifier.judge.map(&cases, |case| {
        let text = launch::text_blob(&problem.suite, &case.input)?.to_vec()?;
        Ok(spec
            .read(&text)
            .ok()
            .map(|input| spec.reached(&bounds, &input)))
    });
    let reached: Vec<_> = reached
        .into_iter()
        .filter_map(Result::transpose)
        .collect::<Result<_, Error>>()?;
    let missed = bounds
        .iter()
        .enumerate()
        .filter(|(at, _)| !reached.iter().any(|own| own[*at]));
    let missed: Vec<_> = missed
        .map(|(_, bound)| format!("`{}`", bound.text()))
        .collect();
    let all = count(bounds.len(), "bound");
    Ok(match &missed[..] {
        [] => Part::Inputs.check(
            name,
            CheckStatus::Passed,
            format!("the cases reach every bound of the spec ({all})"),
        ),
        _ => Part::Inputs.check(
            name,
            CheckStatus::Warning,
            format!(
                "no case reaches {} of the spec's {all}: {}",
                missed.len(),
                missed.join(", ")
            ),
        ),
    })
}
