//! Builds mutants and runs them on the suite, with as few runs as will settle each.

use std::collections::HashSet;
use std::time::Duration;

use salto_files::store;
use salto_judge::{Built, Job, StopRule};
use salto_languages::Role;
use salto_model::search::{Mutant, MutantStatus};
use salto_model::{Aggregation, Case, CaseScore, Program, Progress, Until, Verdict};

use super::Options;
use super::originals::{Original, schedule};
use crate::search::Subject;
use crate::{Budget, Error, Search};

/// The order of the cases changes only between batches, so it does not depend on the number of jobs.
const BATCH: usize = 16;
/// The first few cases in the order kill most mutants.
const LIKELY: usize = 4;
/// After this many runs past the short limit, they are settled under the real one.
const MOST_SLOW_RUNS: usize = 2;

/// A mutant that has been run on the suite.
pub(super) struct TestedMutant<'o> {
    pub mutant: Mutant,
    pub original: &'o Original,
    program: Program,
    pub built: Built,
    /// The index of a case that kills it.
    pub killer: Option<usize>,
}

pub(super) struct Measured<'o> {
    pub mutants: Vec<TestedMutant<'o>>,
    pub uncompiled: usize,
    pub identical: usize,
    /// Whether there was time for as many as were wanted.
    pub complete: bool,
}

/// The result of running a mutant on some cases.
pub(super) enum Outcome {
    Killed(usize, Verdict),
    Passed,
    /// Time ran out first.
    OutOfTime,
}

/// A limit that the original meets with room to spare, and that ends an endless loop early.
pub(super) fn short_limit(original: Duration) -> Duration {
    original * 5 + Duration::from_millis(50)
}

/// Builds mutants of `originals` and runs them on the suite, until there are enough or time is up.
pub(super) fn measure<'o>(
    search: &Search,
    originals: &'o [Original],
    options: &Options,
    budget: Budget,
    progress: &dyn Progress,
) -> Result<Measured<'o>, Error> {
    let planned = schedule(originals, search.seed);
    progress.start("trying mutants", options.mutants.min(planned.len()) as u64);
    let digest = |built: &Built| {
        built
            .build
            .executable
            .as_ref()
            .map(|executable| executable.digest())
            .transpose()
    };
    let mut programs = originals
        .iter()
        .map(|original| digest(&original.built))
        .collect::<Result<HashSet<_>, _>>()?;
    let mut measured = Measured {
        mutants: Vec::new(),
        uncompiled: 0,
        identical: 0,
        complete: true,
    };
    let mut kills = vec![0usize; search.suite.cases.len()];
    // A mutant that fails only a sample worth nothing still gets full marks.
    let is_scored = !matches!(search.suite.root.aggregation, Aggregation::AllOrNothing);
    let is_worth_nothing = |case: &Case| {
        is_scored
            && case.sample
            && matches!(
                case.score,
                CaseScore::Unscored | CaseScore::UpTo { max: 0.0 }
            )
    };
    let mut order = search.stored.by_size.clone();
    order.retain(|&index| !is_worth_nothing(&search.suite.cases[index]));
    let mut rest = &planned[..];
    while measured.mutants.len() < options.mutants && !rest.is_empty() && measured.complete {
        let batch;
        (batch, rest) = rest.split_at(
            BATCH
                .min(options.mutants - measured.mutants.len())
                .min(rest.len()),
        );
        let built = search.judge.map(batch, |planned| {
            (!budget.is_spent()).then(|| {
                search
                    .judge
                    .build(&search.suite, &planned.program(), Role::Submission)
            })
        });
        let mut fresh = Vec::new();
        for (planned, built) in batch.iter().zip(built) {
            let Some(built) = built.filter(|_| !budget.is_interrupted()).transpose()? else {
                measured.complete = false;
                continue;
            };
            match digest(&built)? {
                None => measured.uncompiled += 1,
                known if !programs.insert(known) => measured.identical += 1,
                Some(_) => fresh.push(TestedMutant {
                    mutant: planned.mutant(),
                    program: planned.program(),
                    original: planned.original,
                    built,
                    killer: None,
                }),
            }
        }
        // A batch that is begun is finished, or the survivors, which take longest, would be the ones left out.
        let grace = budget.extended(Duration::from_secs(10));
        let (likely, others) = order.split_at(order.len().min(LIKELY));
        let outcomes = search.judge.map(&fresh, |tried| {
            match run_cases(search, tried, likely, options.reuse, grace)? {
                Outcome::Passed => run_unit_tests(search, tried, options.reuse, grace),
                settled => Ok(settled),
            }
        });
        for (mut tried, outcome) in fresh.into_iter().zip(outcomes) {
            let outcome = match outcome? {
                Outcome::Passed => {
                    run_cases_in_parallel(search, &tried, others, options.reuse, grace)?
                }
                settled => settled,
            };
            progress.advance(1);
            match outcome {
                Outcome::Killed(index, verdict) => {
                    kills[index] += 1;
                    tried.killer = Some(index);
                    tried.mutant.status = MutantStatus::Killed {
                        case: search.suite.cases[index].name.clone(),
                        verdict,
                    };
                }
                Outcome::Passed => {}
                Outcome::OutOfTime => {
                    measured.complete = false;
                    continue;
                }
            }
            measured.mutants.push(tried);
        }
        order.sort_by_key(|&index| std::cmp::Reverse(kills[index]));
    }
    Ok(measured)
}

/// Runs a mutant on the suite's unit tests, if it has any.
fn run_unit_tests(
    search: &Search,
    tried: &TestedMutant,
    reuse: bool,
    budget: Budget,
) -> Result<Outcome, Error> {
    let job = Job {
        suite: search.suite.clone(),
        program: tried.program.clone(),
        stop_rule: StopRule::AtFirstFailure,
        reuse,
    };
    let results =
        match search
            .judge
            .run_unit_tests(&job, &tried.built, &Until(|| budget.is_spent()))
        {
            Err(_) if budget.is_spent() => return Ok(Outcome::OutOfTime),
            results => results?,
        };
    // The tests that were not reached come after the one that ended the run.
    let failure = results
        .values()
        .find(|result| result.verdict != Verdict::Ac);
    Ok(failure.map_or(Outcome::Passed, |result| {
        Outcome::Killed(result.index, result.verdict)
    }))
}

/// Like [`run_cases`] on all workers, so that none waits for a survivor in a slow language.
fn run_cases_in_parallel(
    search: &Search,
    tried: &TestedMutant,
    cases: &[usize],
    reuse: bool,
    budget: Budget,
) -> Result<Outcome, Error> {
    let unless_passed = |cases: &&[usize]| {
        let outcome = run_cases(search, tried, cases, reuse, budget)?;
        Ok((!matches!(outcome, Outcome::Passed)).then_some(outcome))
    };
    let first = search.find_first(&cases.chunks(LIKELY).collect::<Vec<_>>(), unless_passed)?;
    Ok(first.map_or(Outcome::Passed, |(_, outcome)| outcome))
}

/// Runs a mutant on `cases` until one kills it. A timeout counts only under the problem's own limit.
pub(super) fn run_cases(
    search: &Search,
    tried: &TestedMutant,
    cases: &[usize],
    reuse: bool,
    budget: Budget,
) -> Result<Outcome, Error> {
    let (subject, store) = (
        Subject::new(search, &tried.built, budget),
        search.judge.store(),
    );
    let key = |index: usize| {
        let parts = (
            tried.built.key,
            search.judge.case_key(&search.suite, index)?,
            subject.limit(&search.suite.cases[index]),
        );
        Ok::<_, Error>(store::key("mutant", &parts))
    };
    let mut unknown = Vec::new();
    for &index in cases {
        match store.get(key(index)?).filter(|_| reuse) {
            Some(Verdict::Ac) => {}
            Some(verdict) => return Ok(Outcome::Killed(index, verdict)),
            None => unknown.push(index),
        }
    }
    let mut slow = Vec::new();
    let mut unknown = unknown.into_iter().peekable();
    loop {
        let settle = slow.len() >= MOST_SLOW_RUNS || unknown.peek().is_none();
        let Some(index) = (if settle { slow.pop() } else { unknown.next() }) else {
            return Ok(Outcome::Passed);
        };
        if budget.is_spent() {
            return Ok(Outcome::OutOfTime);
        }
        let case = &search.suite.cases[index];
        let limit = if settle {
            subject.limit(case)
        } else {
            short_limit(tried.original.times[index]).min(subject.limit(case))
        };
        let verdict = match subject.run(case, limit).map(|result| result.verdict) {
            None | Some(Verdict::Tle) if !settle => {
                slow.push(index);
                continue;
            }
            None => return Ok(Outcome::OutOfTime),
            // A checker that fails on a mutant's output has not caught it.
            Some(Verdict::Je) => continue,
            Some(verdict) => verdict,
        };
        store.put(key(index)?, &verdict);
        if verdict != Verdict::Ac {
            return Ok(Outcome::Killed(index, verdict));
        }
    }
}
