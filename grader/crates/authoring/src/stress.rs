//! Finds an input on which a submission fails, and shrinks it.

use std::time::Duration;

use salto_judge::Error;
use salto_languages::Role;
use salto_model::{Case, Counterexample, Program, Progress};

use crate::lab::{LARGEST_INPUT, size};
use crate::probes::{Probe, Probes};
use crate::suspect::{Effort, Suspect};
use crate::{Budget, Ending, Failure, Lab, Origin};

/// Cases larger than this wait until some small random inputs have been tried.
const SMALL_CASE: usize = 1 << 10;
/// Leaps per second of the time allowed.
const LEAPS: f64 = 30.0;

/// What a search for a failing input came to.
#[derive(Debug)]
pub struct Stress {
    /// The problem's short name.
    pub problem: String,
    /// The submission's name.
    pub submission: String,
    /// Whether a validator vouches for the inputs.
    pub validated: bool,
    /// The failing input, if there is one.
    pub finding: Option<Finding>,
    /// The suite's cases that were tried.
    pub cases: usize,
    /// The new inputs that were made in the search for a failure.
    pub made: usize,
    /// Those of them that a validator refused or the reference did not solve.
    pub refused: usize,
    /// The runs of the submission, shrinking included.
    pub runs: usize,
    /// The time taken.
    pub elapsed: Duration,
    /// Why it stopped.
    pub ending: Ending,
}

/// The smallest failing input found.
#[derive(Debug)]
pub struct Finding {
    /// Its exact bytes.
    pub failure: Failure,
    /// The same for reports.
    pub shown: Counterexample,
    /// What it was shrunk from.
    pub origin: Origin,
    /// The size of that.
    pub original_bytes: usize,
}

impl Lab<'_> {
    /// Searches for the smallest input on which `program` fails, until `budget` is spent.
    pub fn stress(
        &self,
        program: &Program,
        budget: Budget,
        progress: &dyn Progress,
    ) -> Result<Stress, Error> {
        let built = self.judge.build(&self.suite, program, Role::Submission)?;
        if built.build.executable.is_none() {
            return Err(Error::Mistake(format!(
                "{} does not compile:\n{}",
                program.name,
                built.build.log.trim_end()
            )));
        }
        // A slow compiler must not use up the time.
        let budget = budget.restarted();
        let suspect = Suspect::new(self, &built, budget);
        let mut probes = Probes::new(self, self.seed);
        let mut cases = 0;
        self.handicap().inspect(|why| progress.warn(why));
        progress.start("searching for a failing input", 0);
        let found = match self.find(&suspect, &mut probes, &mut cases, budget) {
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
            let leaps = (budget.length().as_secs_f64().max(20.0) * LEAPS) as usize;
            let failure = suspect.shrink(
                failure,
                Effort {
                    leaps,
                    width: 4 * self.judge.jobs(),
                    allowed: &|_| true,
                },
            )?;
            finding = Some(Finding {
                shown: self.present(&failure)?,
                failure,
                origin,
                original_bytes,
            });
        }
        Ok(Stress {
            problem: self.suite.name.clone(),
            submission: program.name.clone(),
            validated: self.is_validated(),
            finding,
            cases,
            made: probes.made,
            refused: probes.refused,
            runs: suspect.runs(),
            elapsed: budget.used(),
            ending: budget.ending(),
        })
    }

    fn find(
        &self,
        suspect: &Suspect,
        probes: &mut Probes,
        tried: &mut usize,
        budget: Budget,
    ) -> Result<Option<(Failure, Origin)>, Error> {
        let cases: Vec<_> = self
            .by_size
            .iter()
            .map(|&index| &self.suite.cases[index])
            .collect();
        let (small, large) =
            cases.split_at(cases.partition_point(|case| size(&case.input) <= SMALL_CASE));
        let mut stages = [small, large].into_iter();
        let can_probe = |probes: &Probes| !probes.is_dry() && self.handicap().is_none();
        while !budget.is_spent() && (stages.len() > 0 || can_probe(probes)) {
            let cases = stages.next().unwrap_or_default();
            let before = suspect.runs();
            let found = self.first(cases, |case| {
                if budget.is_spent() {
                    Ok(None)
                } else {
                    self.fails_on_case(suspect, case)
                }
            })?;
            *tried += found
                .as_ref()
                .map_or(cases.len().min(suspect.runs() - before), |(index, _)| {
                    index + 1
                });
            if let Some((index, failure)) = found {
                return Ok(Some((failure, Origin::Case(cases[index].name.clone()))));
            }
            let mut round = probes.round(budget)?;
            let fails = |probe: &Probe| {
                if budget.is_spent() {
                    Ok(None)
                } else {
                    suspect.fails(&probe.case)
                }
            };
            if let Some((index, failure)) = self.first(&round, fails)? {
                return Ok(Some((failure, round.swap_remove(index).origin)));
            }
        }
        Ok(None)
    }

    /// A stored case counts like any other candidate: only if it is legal, and by the reference's answer.
    pub(crate) fn fails_on_case(
        &self,
        suspect: &Suspect,
        case: &Case,
    ) -> Result<Option<Failure>, Error> {
        let Some(failure) = suspect.fails(case)? else {
            return Ok(None);
        };
        let if_legal = |failure| Ok(self.toolkit.validate(case)?.ok().map(|()| failure));
        if size(&case.input) > LARGEST_INPUT || !self.suite.has_answers() {
            return if_legal(failure);
        }
        match self.admit(&self.read(&case.input)?, Some(case))? {
            Some(fresh) if self.read(&fresh.answer)? == self.read(&case.answer)? => {
                Ok(Some(Failure {
                    case: fresh,
                    ..failure
                }))
            }
            Some(fresh) => suspect.fails(&fresh),
            // The reference may just be too slow for it.
            None => if_legal(failure),
        }
    }
}
