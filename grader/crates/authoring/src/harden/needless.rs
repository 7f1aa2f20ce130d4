//! Finds cases that catch nothing that the others miss.

use std::collections::BTreeSet;

use salto_judge::{Coverage, Error};
use salto_model::Progress;

use super::Options;
use super::measure::{Trial, Tried};
use crate::{Budget, Lab};

impl Lab<'_> {
    /// Secret cases that can all go at once: the rest still kill every killed mutant, and fail every
    /// wrong example in every group that it fails now. `None` if there is no time to tell.
    pub(super) fn needless(
        &self,
        mutants: &[Tried],
        options: &Options,
        budget: Budget,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<String>>, Error> {
        if mutants.is_empty() || !options.search || budget.is_spent() {
            return Ok(None);
        }
        let cases = &self.suite.cases;
        let mut needed: BTreeSet<_> = (0..cases.len())
            .filter(|&index| cases[index].sample)
            .collect();
        let wrong = self
            .problem
            .examples
            .iter()
            .filter(|example| !example.accepted);
        let wrong: Vec<_> = wrong.map(|example| &example.program).collect();
        let how = (Coverage::UntilLost, options.reuse);
        let judged = self.judge_all("judging the wrong examples", &wrong, how, budget, progress);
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
        // A case's victims are shown to the other killers, starting with the case that has fewest.
        let mut killers: Vec<_> = mutants.iter().map(|tried| tried.killer).collect();
        let mut doubtful: Vec<_> = killers
            .iter()
            .flatten()
            .copied()
            .collect::<BTreeSet<_>>()
            .difference(&needed)
            .copied()
            .collect();
        doubtful.sort_by_key(|&index| {
            killers
                .iter()
                .filter(|&&killer| killer == Some(index))
                .count()
        });
        for (place, &index) in doubtful.iter().enumerate() {
            let others: Vec<_> = doubtful[place + 1..]
                .iter()
                .rev()
                .chain(&needed)
                .copied()
                .filter(|&other| !cases[other].sample || killers.contains(&Some(other)))
                .collect();
            let victims: Vec<_> = (0..mutants.len())
                .filter(|&mutant| killers[mutant] == Some(index))
                .collect();
            for mutant in victims {
                let Trial::Killed(other, _) =
                    self.trial(&mutants[mutant], &others, options.reuse, budget)?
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
}
