//! Measures a suite with mutants and real submissions, and finds the inputs that it lacks.

mod killers;
mod measure;
mod originals;
mod place;
mod redundant;
mod write;

use salto_judge::{Built, Job, StopRule};
use salto_model::search::{Hardening, MutantStatus, Submission};
use salto_model::{Judgement, Program, Progress, Until, Verdict};

use self::killers::Target;
use self::measure::Measured;
use crate::{Budget, Error, Search};

pub use write::write;

/// The most of the time that goes to measuring, so that some is left to search.
const MEASURING_SHARE: f64 = 0.75;

/// What to harden with.
pub struct Options<'a> {
    /// How many different mutants that compile are wanted.
    pub mutants: usize,
    /// Real submissions. Those that pass the suite are searched like surviving mutants.
    pub against: &'a [Program],
    /// Whether to search for inputs that catch the survivors.
    pub search: bool,
    /// Whether stored results may stand in for runs.
    pub reuse: bool,
}

/// Measures the suite and searches for what it misses, until `budget` is spent. Writes nothing.
pub fn harden(
    search: &Search,
    options: &Options,
    budget: Budget,
    progress: &dyn Progress,
) -> Result<Hardening, Error> {
    let mut warnings = Vec::from_iter(search.limitation());
    let passing = passing_submissions(search, options, &mut warnings, budget, progress)?;
    let originals = if options.mutants == 0 {
        Vec::new()
    } else {
        originals::choose(search, options, &mut warnings, budget, progress)?
    };
    if originals.is_empty() && options.against.is_empty() && !budget.is_spent() {
        return Err(Error::NothingToMutate {
            problem: search.suite.name.clone(),
            warnings,
        });
    }
    let share = if options.search { MEASURING_SHARE } else { 1.0 };
    let measuring = budget.part(budget.left().mul_f64(share));
    let Measured {
        mut mutants,
        uncompiled,
        identical,
        complete,
    } = measure::measure(search, &originals, options, measuring, progress)?;
    if !complete && !budget.is_interrupted() {
        warnings.push(format!(
            "there was time for only {} of {} mutants; a second run goes on from there",
            mutants.len(),
            options.mutants
        ));
    }
    let needless = match search.suite.build.unit_tests {
        Some(_) => None,
        None => redundant::find(
            search,
            &mutants,
            options,
            budget.part(budget.left() / 3),
            progress,
        )?,
    };

    let (mut submissions, built): (Vec<_>, Vec<_>) = passing.into_iter().unzip();
    let real = submissions
        .iter_mut()
        .zip(&built)
        .map(|(submission, built)| Target::submission(built, submission));
    let survivors = mutants.iter_mut().filter(|tried| tried.killer.is_none());
    let survivors = survivors
        .map(|tried| Target::mutant(&tried.built, tried.original, &mut tried.mutant.status));
    let mut targets: Vec<_> = real.chain(survivors).collect();
    let additions = if options.search {
        killers::find(
            search,
            &mut targets,
            options.reuse,
            &mut warnings,
            budget,
            progress,
        )?
    } else {
        Vec::new()
    };
    Ok(Hardening {
        problem: search.suite.name.clone(),
        validated: search.is_validated(),
        searched: options.search,
        cases: search.suite.cases.len(),
        mutants: mutants.into_iter().map(|tried| tried.mutant).collect(),
        uncompiled,
        identical,
        submitted: options.against.len(),
        submissions,
        additions,
        wrote: false,
        needless,
        warnings,
        elapsed: budget.used(),
        ending: budget.ending(),
    })
}

/// The real submissions that get full marks.
fn passing_submissions(
    search: &Search,
    options: &Options,
    warnings: &mut Vec<String>,
    budget: Budget,
    progress: &dyn Progress,
) -> Result<Vec<(Submission, Built)>, Error> {
    let programs: Vec<_> = options.against.iter().collect();
    let mut passing = Vec::new();
    for (program, judged) in programs.iter().zip(judge_all(
        search,
        "judging the submissions",
        &programs,
        (StopRule::AtFirstFailure, options.reuse),
        budget,
        progress,
    )) {
        match judged {
            Ok(judgement) if judgement.is_perfect() => {
                let built = search.judge.counted_build(&search.suite, program)?;
                passing.push((
                    Submission {
                        name: program.name.clone(),
                        status: MutantStatus::UNSEARCHED,
                        slowest: None,
                    },
                    built,
                ));
            }
            Ok(judgement) if judgement.verdict == Verdict::Je => {
                return Err(Error::JudgeError(judgement.fault.unwrap_or_default()));
            }
            Ok(_) => {}
            Err(error) => warnings.push(format!("{} is left out: {error}", program.name)),
        }
    }
    Ok(passing)
}

/// Judges `programs`, but starts no case once `budget` is spent.
fn judge_all(
    search: &Search,
    stage: &str,
    programs: &[&Program],
    (stop_rule, reuse): (StopRule, bool),
    budget: Budget,
    progress: &dyn Progress,
) -> Vec<Result<Judgement, Error>> {
    if !programs.is_empty() {
        progress.start(stage, programs.len() as u64);
    }
    search.judge.map(programs, |&program| {
        let too_late = || Err(Error::OutOfTime);
        if budget.is_spent() {
            return too_late();
        }
        let job = Job {
            suite: search.suite.clone(),
            program: program.clone(),
            stop_rule,
            reuse,
        };
        let judged = search.judge.judge(&job, &Until(|| budget.is_spent()));
        progress.advance(1);
        match judged {
            Ok(judgement) if judgement.verdict == Verdict::Je && budget.is_spent() => too_late(),
            judged => Ok(judged?),
        }
    })
}
