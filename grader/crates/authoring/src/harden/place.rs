//! Chooses the group that a new case belongs in.

use salto_judge::{Job, StopRule};
use salto_languages::Role;
use salto_model::{Aggregation, Case, CaseScore, Example, Expectation, Group, Silent, Verdict};

use super::write::NotAdded;
use crate::search::{Subject, is_judged_alike, with_input};
use crate::{Budget, Error, Search};

/// A case of the group that `new` should join, or why it should join none. That is the first
/// group whose validators accept it and in which every example still gets what it declares.
pub(super) fn find_sibling<'s>(
    search: &'s Search,
    new: &Case,
    budget: Budget,
) -> Result<Result<&'s Case, NotAdded>, Error> {
    let verdict_of = |example: &Example| {
        let built = search
            .judge
            .build(&search.suite, &example.program, Role::Submission)
            .ok()?;
        Subject::new(search, &built, budget)
            .verdict(new)
            .filter(|verdict| !matches!(verdict, Verdict::Ac | Verdict::Ce))
    };
    let examples = &search.problem.examples;
    let verdicts = search.judge.map(examples, verdict_of);
    let failing: Vec<_> = examples
        .iter()
        .zip(verdicts)
        .filter_map(|(example, verdict)| Some((example, verdict?)))
        .collect();
    let mut groups = Vec::new();
    collect_groups(&search.suite.root, &mut groups);
    let mut objection = None;
    'groups: for group in groups {
        let own = group
            .own_cases()
            .rev()
            .map(|index| (index, &search.suite.cases[index]));
        let mut own = own.filter(|(_, case)| {
            !case.sample && case.files.is_empty() && is_judged_alike(case, new)
        });
        let Some((index, sibling)) = own.next() else {
            continue;
        };
        if search
            .factory
            .validators
            .check(&with_input(sibling, new.input.clone()))?
            .is_err()
        {
            continue;
        }
        let has_own_points = match sibling.score {
            CaseScore::Fixed { accepted, .. } => accepted != 0.0,
            score => matches!(
                score,
                CaseScore::FromChecker { .. } | CaseScore::Offered { .. }
            ),
        };
        if has_own_points && matches!(group.aggregation, Aggregation::Sum) {
            objection = Some(NotAdded::AddsPoints(group.name.clone()));
            continue;
        }
        for &(example, verdict) in &failing {
            if breaks_a_claim(search, example, verdict, group, index)? {
                objection = Some(NotAdded::BreaksClaim {
                    example: example.program.name.clone(),
                    verdict,
                });
                continue 'groups;
            }
        }
        return Ok(Ok(sibling));
    }
    // A suite of samples alone has no secret case to stand beside.
    let only_samples = search
        .suite
        .cases
        .last()
        .filter(|_| objection.is_none() && search.suite.cases.iter().all(|case| case.sample));
    Ok(only_samples.ok_or(objection.unwrap_or(NotAdded::NoGroup)))
}

/// Whether getting `verdict` on a new neighbour of the case `sibling` breaks a claim of `example`.
fn breaks_a_claim(
    search: &Search,
    example: &Example,
    verdict: Verdict,
    group: &Group,
    sibling: usize,
) -> Result<bool, Error> {
    let forbids = |claim: &Expectation| match claim {
        Expectation::Permitted { cases, verdicts } => {
            cases.contains(&sibling) && !verdicts.contains(&verdict)
        }
        _ => false,
    };
    if example.accepted || example.expectations.iter().any(forbids) {
        return Ok(true);
    }
    let is_about_the_whole =
        |claim: &Expectation| matches!(claim, Expectation::Score { .. } | Expectation::Overall(_));
    if !example.expectations.iter().any(is_about_the_whole) {
        return Ok(false);
    }
    let job = Job {
        suite: search.suite.clone(),
        program: example.program.clone(),
        stop_rule: StopRule::WhenGroupFails,
        reuse: true,
    };
    let judgement = search.judge.judge(&job, &Silent)?;
    let passed = judgement
        .groups
        .iter()
        .any(|result| result.name == group.name && result.verdict == Verdict::Ac);
    let keeps_verdict = |claim: &Expectation| match claim {
        Expectation::Overall(verdicts) => verdicts.contains(&verdict),
        Expectation::Score { .. } => false,
        _ => true,
    };
    Ok(passed && !example.expectations.iter().all(keeps_verdict))
}

fn collect_groups<'g>(group: &'g Group, all: &mut Vec<&'g Group>) {
    all.push(group);
    group
        .children()
        .for_each(|child| collect_groups(child, all));
}
