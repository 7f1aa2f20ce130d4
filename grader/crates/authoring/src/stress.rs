//! Finds an input on which a submission fails, and shrinks it.

use salto_model::search::{Finding, Origin, Stress};
use salto_model::{Program, Progress};

use crate::search::{Failure, InputSupply, NewCase, ShrinkOptions, Subject, compile, size};
use crate::{Budget, Error, Search};

/// Cases larger than this wait until some small random inputs have been tried.
const SMALL_CASE: usize = 1 << 10;
/// Leaps per second of the time allowed.
const RANDOM_RESTARTS: f64 = 30.0;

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
    let mut supply = InputSupply::new(search, search.seed);
    let mut cases = 0;
    search.limitation().inspect(|why| progress.warn(why));
    progress.start("searching for a failing input", 0);
    let found = match find_failure(search, &subject, &mut supply, &mut cases, budget) {
        Err(_) if budget.is_interrupted() => None,
        found => found?,
    };
    let mut finding = None;
    if let Some((failure, origin)) = found {
        progress.start(
            &format!("shrinking an input that gets {}", failure.result.verdict),
            0,
        );
        let original_bytes = size(&failure.case.input);
        let random_restarts = (budget.length().as_secs_f64().max(20.0) * RANDOM_RESTARTS) as usize;
        let failure = subject.shrink(
            failure,
            ShrinkOptions {
                random_restarts,
                width: 4 * search.judge.jobs(),
                allowed: &|_| true,
            },
        )?;
        finding = Some(Finding {
            shown: search.counterexample(&failure)?,
            case: failure.case,
            origin,
            original_bytes,
        });
    }
    Ok(Stress {
        problem: search.suite.name.clone(),
        submission: program.name.clone(),
        validated: search.is_validated(),
        finding,
        cases,
        made: supply.made,
        refused: supply.refused,
        runs: subject.runs(),
        elapsed: budget.used(),
        ending: budget.ending(),
    })
}

fn find_failure(
    search: &Search,
    subject: &Subject,
    supply: &mut InputSupply,
    tried: &mut usize,
    budget: Budget,
) -> Result<Option<(Failure, Origin)>, Error> {
    let cases: Vec<_> = search
        .stored
        .by_size
        .iter()
        .map(|&index| &search.suite.cases[index])
        .collect();
    let (small, large) =
        cases.split_at(cases.partition_point(|case| size(&case.input) <= SMALL_CASE));
    let mut stages = [small, large].into_iter();
    let can_probe = |supply: &InputSupply| !supply.is_dry() && search.limitation().is_none();
    while !budget.is_spent() && (stages.len() > 0 || can_probe(supply)) {
        let cases = stages.next().unwrap_or_default();
        let before = subject.runs();
        let found = search.find_first(cases, |case| {
            if budget.is_spent() {
                Ok(None)
            } else {
                subject.fails_on_stored(case)
            }
        })?;
        *tried += found
            .as_ref()
            .map_or(cases.len().min(subject.runs() - before), |(index, _)| {
                index + 1
            });
        if let Some((index, failure)) = found {
            return Ok(Some((failure, Origin::Case(cases[index].name.clone()))));
        }
        let mut round = supply.round(budget)?;
        let fails = |probe: &NewCase| {
            if budget.is_spent() {
                Ok(None)
            } else {
                subject.fails(&probe.case)
            }
        };
        if let Some((index, failure)) = search.find_first(&round, fails)? {
            return Ok(Some((failure, round.swap_remove(index).origin)));
        }
    }
    Ok(None)
}
