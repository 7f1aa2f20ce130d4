//! Finds cases that catch nothing that the others miss.

use super::measure::Outcome;
use salto_judge::StopRule;
use salto_model::Progress;
use std::collections::BTreeSet;

use super::Options;
use super::measure::TestedMutant;
use crate::Error;
use crate::{Budget, Search};

/// Secret cases that can all go at once: the rest still kill every killed mutant, and fail every
/// wrong example in every group that it fails now. `None` if there is no time to tell.
pub(super) fn find(
    search: &Search,
    mutants: &[TestedMutant],
    options: &Options,
    budget: Budget,
    progress: &dyn Progress,
) -> Result<Option<Vec<String>>, Error> {
    if mutants.is_empty() || !options.search || budget.is_spent() {
        return Ok(None);
    }
    let cases = &search.suite.cases;
    let mut needed: BTreeSet<_> = (0..cases.len())
        .filter(|&index| cases[index].sample)
        .collect();
    let wrong = search
        .problem
        .examples
        .iter()
        .filter(|example| !example.accepted);
    let wrong: Vec<_> = wrong.map(|example| &example.program).collect();
    let how = (StopRule::WhenGroupFails, options.reuse);
    let judged = super::judge_all(
        search,
        "judging the wrong examples",
        &wrong,
        how,
        budget,
        progress,
    );
    if budget.is_spent() {
        return Ok(None);
    }
    for judgement in judged.into_iter().flatten() {
        for group in judgement.listed_groups() {
            needed.extend(
                judgement
                    .failures()
                    .map(|case| case.index)
                    .find(|index| group.cases.contains(index)),
            );
        }
    }
    // A case can go if other cases kill all its mutants. The cases that kill fewest are tried first.
    let mut killers: Vec<_> = mutants.iter().map(|tried| tried.killer).collect();
    let mut candidates: Vec<_> = killers
        .iter()
        .flatten()
        .copied()
        .collect::<BTreeSet<_>>()
        .difference(&needed)
        .copied()
        .collect();
    candidates.sort_by_key(|&index| {
        killers
            .iter()
            .filter(|&&killer| killer == Some(index))
            .count()
    });
    for (place, &index) in candidates.iter().enumerate() {
        let others: Vec<_> = candidates[place + 1..]
            .iter()
            .rev()
            .chain(&needed)
            .copied()
            .filter(|&other| !cases[other].sample || killers.contains(&Some(other)))
            .collect();
        let killed_here: Vec<_> = (0..mutants.len())
            .filter(|&mutant| killers[mutant] == Some(index))
            .collect();
        for mutant in killed_here {
            let Outcome::Killed(other, _) = super::measure::run_cases(
                search,
                &mutants[mutant],
                &others,
                options.reuse,
                budget,
            )?
            else {
                needed.insert(index);
                break;
            };
            killers[mutant] = Some(other);
        }
    }
    let spare = (0..cases.len()).filter(|index| !needed.contains(index));
    Ok(Some(spare.map(|index| cases[index].name.clone()).collect()))
}
