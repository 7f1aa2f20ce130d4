//! Finds an input on which a submission fails, and shrinks it.

use std::time::Duration;

use salto_model::search::{Finding, Origin, Stress};
use salto_model::{Program, Progress, Verdict};

use crate::search::{
    Failure, InputSupply, NewCase, ShrinkOptions, Subject, Timings, compile, size,
};
use crate::{Budget, Error, Search};

/// Stored cases larger than this wait until some small new inputs have been tried.
const SMALL_CASE: usize = 1 << 10;
/// Random restarts of shrinking, per second of the time allowed.
const RESTARTS_PER_SECOND: f64 = 30.0;
/// How long measuring the growth of the time may go on, as a share of the time allowed.
const SHARE_FOR_GROWTH: f64 = 0.15;

/// Searches for the smallest input on which `program` fails, until `budget` is spent.
pub fn stress(
    search: &Search,
    program: &Program,
    budget: Budget,
    progress: &dyn Progress,
) -> Result<Stress, Error> {
    let built = compile(search.judge, &search.suite, program, &program.name)?;
    // A slow compiler must not use up the time.
    let budget = budget.restarted();
    let subject = Subject::new(search, &built, budget);
    let mut finder = FailureFinder {
        search,
        subject: &subject,
        budget,
        supply: None,
        timings: Timings::default(),
        cases_tried: 0,
    };
    search.limitation().inspect(|why| progress.warn(why));
    progress.start("searching for a failing input", 0);
    let found = match finder.find(progress) {
        Err(_) if budget.is_interrupted() => None,
        found => found?,
    };
    let mut slowest = None;
    if let Some(supply) = &finder.supply
        && found
            .as_ref()
            .is_none_or(|(failure, _)| failure.result.verdict == Verdict::Tle)
    {
        let length = budget
            .length()
            .mul_f64(SHARE_FOR_GROWTH)
            .min(Duration::from_secs(20));
        slowest = finder.timings.report(
            search,
            supply.spec,
            &subject,
            budget.restarted().part(length),
        )?;
    }
    let mut finding = None;
    if let Some((failure, origin)) = found {
        progress.start(
            &format!("shrinking an input that gets {}", failure.result.verdict),
            0,
        );
        let original_bytes = size(&failure.case.input);
        let options = ShrinkOptions {
            random_restarts: (budget.length().as_secs_f64().max(20.0) * RESTARTS_PER_SECOND)
                as usize,
            width: 4 * search.judge.jobs(),
            allowed: &|_| true,
        };
        let failure = subject.shrink(failure, options)?;
        finding = Some(Finding {
            shown: search.counterexample(&failure)?,
            case: failure.case,
            origin,
            original_bytes,
        });
    }
    let (made, refused) = finder
        .supply
        .as_ref()
        .map_or((0, 0), |supply| (supply.made, supply.refused));
    Ok(Stress {
        problem: search.suite.name.clone(),
        submission: program.name.clone(),
        validated: search.is_validated(),
        finding,
        cases: finder.cases_tried,
        made,
        refused,
        tried: finder.timings.runs(),
        largest_bytes: finder.timings.largest_bytes(),
        slowest,
        runs: subject.runs(),
        elapsed: budget.used(),
        ending: budget.ending(),
    })
}

struct FailureFinder<'f> {
    search: &'f Search<'f>,
    subject: &'f Subject<'f>,
    budget: Budget<'f>,
    /// Made only once the small stored cases are passed, since it may have to question the validator.
    supply: Option<InputSupply<'f>>,
    timings: Timings<'f>,
    cases_tried: usize,
}

impl<'f> FailureFinder<'f> {
    /// Tries the small stored cases, one round of new ones, the large stored cases, and then more rounds.
    fn find(&mut self, progress: &'f dyn Progress) -> Result<Option<(Failure, Origin)>, Error> {
        let search = self.search;
        let by_size = &search.stored.by_size;
        let (small, large) =
            by_size
                .split_at(by_size.partition_point(|&index| {
                    size(&search.suite.cases[index].input) <= SMALL_CASE
                }));
        if let found @ Some(_) = self.try_stored(small)? {
            return Ok(found);
        }
        self.supply = Some(InputSupply::new(
            search,
            search.seed,
            self.budget,
            progress,
        )?);
        let mut found = self.try_round()?;
        if found.is_none() {
            found = self.try_stored(large)?;
        }
        while found.is_none()
            && !self.budget.is_spent()
            && self.supply.as_ref().is_some_and(|supply| !supply.is_dry())
        {
            found = self.try_round()?;
        }
        Ok(found)
    }

    fn try_stored(&mut self, indices: &[usize]) -> Result<Option<(Failure, Origin)>, Error> {
        let (cases, runs_before) = (&self.search.suite.cases, self.subject.runs());
        let found = self
            .search
            .find_first(indices, |&index| match self.budget.is_spent() {
                true => Ok(None),
                false => self.subject.fails_on_stored(&cases[index]),
            })?;
        self.cases_tried += found.as_ref().map_or(
            indices.len().min(self.subject.runs() - runs_before),
            |(place, _)| place + 1,
        );
        Ok(found
            .map(|(place, failure)| (failure, Origin::Case(cases[indices[place]].name.clone()))))
    }

    fn try_round(&mut self) -> Result<Option<(Failure, Origin)>, Error> {
        let Some(supply) = self.supply.as_mut().filter(|supply| !supply.is_dry()) else {
            return Ok(None);
        };
        let mut round = supply.round(self.budget)?;
        let fails = |new: &NewCase<'f>| {
            let result = (!self.budget.is_spent())
                .then(|| self.subject.run(&new.case, self.subject.limit(&new.case)))
                .flatten();
            Failure::of(
                &new.case,
                result.inspect(|result| self.timings.record(new, result.cpu)),
            )
        };
        let found = self.search.find_first(&round, fails)?;
        self.timings.rank_families(supply);
        self.timings.steer(supply, self.subject);
        Ok(found.map(|(index, failure)| (failure, round.swap_remove(index).origin)))
    }
}
