//! Checks of the test data: legal, and not repeating itself.

use std::collections::hash_map::{Entry, HashMap};
use std::collections::{BTreeSet, HashSet};

use salto_judge::input_key;
use salto_model::{Check, CheckStatus, Group, Part, Problem, count};

use super::Verifier;
use crate::Error;
use crate::tools::Validators;

pub(super) fn check_validity(verifier: &Verifier, problem: &Problem) -> Vec<Check> {
    let part = Part::Inputs;
    let cases: Vec<_> = problem
        .suite
        .cases
        .iter()
        .filter(|case| case.has_input())
        .collect();
    if cases.is_empty() && problem.suite.build.unit_tests.is_some() {
        return Vec::new();
    }
    let (mut findings, mut validators) = (Vec::new(), Vec::new());
    let runner = Validators::new(verifier.judge, problem);
    let all: Vec<_> = problem.validators.iter().collect();
    for (validator, built) in all
        .iter()
        .zip(verifier.judge.map(&all, |validator| runner.key(validator)))
    {
        match built {
            Ok(_) => validators.push(*validator),
            Err(error) => findings.push(super::skipped_or_fault(part, validator.name(), &error)),
        }
    }
    if validators.is_empty() {
        findings.push(part.check(
            "",
            CheckStatus::Warning,
            "the inputs are unchecked, for lack of an input validator",
        ));
        return findings;
    }
    verifier.progress.start(
        &format!("validating the inputs of {}", problem.suite.name),
        cases.len() as u64,
    );
    let refusal = |case| {
        validators.iter().find_map(|validator| {
            runner
                .check_cached(validator, case, verifier.reuse)
                .map(Result::err)
                .transpose()
        })
    };
    let of_case = |&case: &_| {
        verifier.progress.advance(1);
        refusal(case).map(|found| match found {
            Ok(why) => part.check(&case.name, CheckStatus::Failed, why.to_string()),
            Err(error) => part.fault(&case.name, &error),
        })
    };
    findings.extend(verifier.judge.map(&cases, of_case).into_iter().flatten());
    if validators.len() == all.len() {
        let of_invalid = |&case: &_| match refusal(case) {
            None => Some(part.check(
                &case.name,
                CheckStatus::Failed,
                "it is filed as invalid, but every validator accepts it",
            )),
            Some(found) => found.err().map(|error| part.fault(&case.name, &error)),
        };
        findings.extend(
            verifier
                .judge
                .map(
                    &problem.invalid_inputs.iter().collect::<Vec<_>>(),
                    of_invalid,
                )
                .into_iter()
                .flatten(),
        );
    }
    part.with_summary(
        findings,
        format!(
            "{} accepted by {}",
            count(cases.len(), "input"),
            count(validators.len(), "validator")
        ),
    )
}

/// Cases that add nothing, and groups that a constant would pass.
pub(super) fn check_duplicates(
    verifier: &Verifier,
    problem: &Problem,
) -> Result<Vec<Check>, Error> {
    let (store, suite) = (verifier.judge.store(), &problem.suite);
    let hashes = verifier.judge.map(&suite.cases, |case| {
        Ok((
            input_key(store, suite, case)?,
            store
                .digest(&case.answer)
                .map_err(Error::reading(&case.answer))?,
        ))
    });
    let hashes = hashes.into_iter().collect::<Result<Vec<_>, Error>>()?;
    let (mut findings, mut pairs) = (Vec::new(), BTreeSet::new());
    let mut groups: Vec<&Group> = vec![&suite.root];
    while let Some(group) = groups.pop() {
        groups.extend(group.children());
        let own = group.own_cases();
        let secret: Vec<_> = own
            .filter(|&index| !suite.cases[index].sample && suite.cases[index].has_input())
            .collect();
        // Groups share cases on purpose, so only a repeat within one counts.
        let mut first_with = HashMap::new();
        for &index in &secret {
            match first_with.entry(hashes[index].0) {
                Entry::Occupied(first) => drop(pairs.insert((index, *first.get()))),
                Entry::Vacant(place) => drop(place.insert(index)),
            }
        }
        let answers: HashSet<_> = secret.iter().map(|&index| hashes[index].1).collect();
        let compared = problem.suite.has_answers()
            && secret
                .iter()
                .map(|&index| &suite.cases[index])
                .all(|case| suite.comparison(case).is_some() && case.expected.checks_answer);
        if compared && secret.len() > 1 && answers.len() == 1 {
            let message = format!(
                "all {} answers are equal, so printing a constant passes",
                secret.len()
            );
            findings.push(Part::Answers.check(&group.name, CheckStatus::Warning, message));
        }
    }
    let duplicate = |(index, first): (usize, usize)| {
        Part::Inputs.check(
            &suite.cases[index].name,
            CheckStatus::Warning,
            format!("a duplicate of {}", suite.cases[first].name),
        )
    };
    findings.extend(pairs.into_iter().map(duplicate));
    Ok(findings)
}
