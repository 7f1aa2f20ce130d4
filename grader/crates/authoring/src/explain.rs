//! Gives each failing submission a small input of its own that shows the failure.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use blake3::{Hash, Hasher};
use rand::RngExt;
use rand::seq::IndexedRandom;
use salto_files::store;
use salto_model::{Case, Counterexample, Judgement, NoCounterexample, Program, Progress, Verdict};

use crate::search::{Failure, ShrinkOptions, Subject, size};
use crate::{Budget, Error, Search};

/// The time that one submission may take.
const TIME_EACH: Duration = Duration::from_secs(5);
/// A longer input is too long to help a student, and is not shown.
const LONGEST: usize = 2 << 10;
/// A shrunk input up to this size is too small to give a secret case away.
const SAFE_TO_SHOW: usize = 200;
/// How many of the inputs found for others are tried.
const MOST_SHARED: usize = 24;
const RANDOM_RESTARTS: usize = 200;
/// Time or memory runs out on a larger case because it is large, and no small input will show that.
const TOO_SLOW_FROM: usize = 4 << 10;

/// What a search found, or why it found nothing.
type Found<T> = Result<T, NoCounterexample>;

struct Explainer<'l> {
    search: &'l Search<'l>,
    secrets: HashSet<Hash>,

    /// The inputs found so far, smallest first.
    shared: Mutex<Vec<Case>>,
    width: usize,
    reuse: bool,
}

/// Sets the counterexample of each judgement that failed a case, where a small one can be found.
/// None is a secret case, however it is spaced.
pub fn explain(
    search: &Search,
    judged: &mut [(Program, &mut Judgement)],
    reuse: bool,
    progress: &dyn Progress,
) -> Result<(), Error> {
    let stored = search.stored.by_size.iter().zip(&search.stored.inputs);
    let secrets = stored
        .filter(|&(&index, _)| !search.suite.cases[index].sample)
        .map(|(_, input)| token_hash(input));
    let mut failed: Vec<_> = judged
        .iter_mut()
        .filter(|(_, j)| {
            j.verdict != Verdict::Je
                && j.failures()
                    .any(|own| search.suite.cases[own.index].has_input())
        })
        .collect();
    let explainer = Explainer {
        search,
        secrets: secrets.collect(),
        shared: Mutex::default(),
        width: if failed.len() == 1 {
            4 * search.judge.jobs()
        } else {
            1
        },
        reuse,
    };
    search.limitation().inspect(|why| progress.warn(why));
    if !search.is_validated() && !failed.is_empty() {
        progress.warn("there is no validator, so an input that is shown may break the problem's rules; name one with --validator FILE");
    }
    progress.start("explaining", failed.len() as u64);
    let found = search.judge.map(&failed, |(program, judgement)| {
        // The marks must not be lost to a flaw in a heuristic.
        let found = catch_unwind(AssertUnwindSafe(|| explainer.explain(program, judgement)));
        let found = found.unwrap_or_else(|_| Err(Error::JudgeError("salto has a bug".into())));
        progress.advance(1);
        found
    });
    for ((program, judgement), found) in failed.iter_mut().zip(found) {
        match found {
            Ok(Ok(found)) => judgement.counterexample = Some(found),
            Ok(Err(reason)) => judgement.no_counterexample = Some(reason),
            Err(error) => progress.warn(&format!(
                "no small failing input was sought for {}: {error}",
                program.name
            )),
        }
    }
    Ok(())
}

impl Explainer<'_> {
    fn explain(
        &self,
        program: &Program,
        judgement: &Judgement,
    ) -> Result<Found<Counterexample>, Error> {
        let (search, store) = (self.search, self.search.judge.store());
        let built = search.judge.counted_build(&search.suite, program)?;
        let key = store::key(
            "small input",
            &(search.key, built.key, judgement.time_limit),
        );
        if let Some(known) = store.get(key).filter(|_| self.reuse) {
            return Ok(known);
        }
        let never = AtomicBool::new(false);
        let budget = Budget::new(TIME_EACH, &never);
        let subject = Subject::new(search, &built, budget);
        let failure = match self.try_shared_inputs(&subject, judgement, budget)? {
            Some(borrowed) => Ok(self.shrink(&subject, borrowed)?),
            None => self.shrink_failed_case(&subject, judgement, budget)?,
        };
        let found = match failure {
            Ok(mut failure) => {
                self.share(&failure.case);
                search.judge.diagnose(
                    &search.suite,
                    program,
                    &built,
                    &failure.case,
                    &mut failure.result,
                    self.reuse,
                )?;
                let mut found = search.counterexample(&failure)?;
                if let Some(detail) = &mut found.result.detail {
                    // The checker's message is for the teacher, and students see all of a counterexample.
                    detail.judge_message.clear();
                }
                Ok(found)
            }
            Err(reason) => Err(reason),
        };
        // A search in vain is stored too, so that grading again runs nothing.
        store.put(key, &found);
        Ok(found)
    }

    fn is_allowed(&self, input: &[u8]) -> bool {
        !self.secrets.contains(&token_hash(input))
    }

    fn shrink(&self, subject: &Subject, failure: Failure) -> Result<Failure, Error> {
        let options = ShrinkOptions {
            random_restarts: RANDOM_RESTARTS,
            width: self.width,
            allowed: &|input| self.is_allowed(input),
        };
        subject.shrink(failure, options)
    }

    fn share(&self, case: &Case) {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        if shared.iter().all(|other| other.input != case.input) {
            let place = shared.partition_point(|other| size(&other.input) <= size(&case.input));
            shared.insert(place, case.clone());
        }
    }

    fn try_shared_inputs(
        &self,
        subject: &Subject,
        judgement: &Judgement,
        budget: Budget,
    ) -> Result<Option<Failure>, Error> {
        let shared = self
            .shared
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        let budget = budget.part(TIME_EACH / 2);
        for case in shared
            .iter()
            .take(MOST_SHARED)
            .take_while(|_| !budget.is_spent())
        {
            let has_known_verdict = |failure: &Failure| {
                judgement
                    .failures()
                    .any(|own| own.verdict == failure.result.verdict)
            };
            if let Some(failure) = subject.fails(case)?.filter(has_known_verdict) {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    fn shrink_failed_case(
        &self,
        subject: &Subject,
        judgement: &Judgement,
        budget: Budget,
    ) -> Result<Found<Failure>, Error> {
        let search = self.search;
        let failed = judgement
            .failures()
            .filter_map(|result| Some((search.suite.cases.get(result.index)?, result.verdict)))
            .filter(|(case, _)| case.has_input());
        // A new input would come with the case's files and arguments, which a program can print.
        let usable: Vec<_> = failed
            .filter(|(case, _)| case.sample || (case.files.is_empty() && case.args.is_empty()))
            .collect();
        let promising = usable.iter().filter(|(case, verdict)| {
            !matches!(verdict, Verdict::Tle | Verdict::Mle) || size(&case.input) < TOO_SLOW_FROM
        });
        let Some((case, _)) =
            promising.min_by_key(|(case, verdict)| (*verdict == Verdict::Tle, size(&case.input)))
        else {
            return Ok(Err(match usable.is_empty() {
                true => NoCounterexample::SecretSetting,
                false => NoCounterexample::OnlyLargeInputs,
            }));
        };
        let Some(start) = subject.fails_on_stored(case)? else {
            return Ok(Err(NoCounterexample::NotFound));
        };
        let mut failure = self.shrink(subject, start)?;
        if size(&failure.case.input) > LONGEST {
            return Ok(Err(NoCounterexample::NotFound));
        }
        let input = search.read(&failure.case.input)?;
        if !self.is_allowed(&input) {
            match self.neighbour(subject, &failure, &input, budget)? {
                Some(other) => failure = self.shrink(subject, other)?,
                None => return Ok(Err(NoCounterexample::WouldReveal)),
            }
        }
        if !case.sample && size(&failure.case.input) > SAFE_TO_SHOW.max(size(&case.input) / 2) {
            return Ok(Err(NoCounterexample::WouldReveal));
        }
        Ok(Ok(failure))
    }

    /// Another input with the same failure, for when a secret case is already the smallest.
    fn neighbour(
        &self,
        subject: &Subject,
        failure: &Failure,
        input: &[u8],
        budget: Budget,
    ) -> Result<Option<Failure>, Error> {
        let search = self.search;
        let (spec, random) = (&search.model.spec, &mut crate::random(search.seed, input));
        let Some(parent) = spec.read_loosely(input) else {
            return Ok(None);
        };
        for attempt in (0..4 * RANDOM_RESTARTS).take_while(|_| !budget.is_spent()) {
            let other = match spec.families().choose(random).filter(|_| attempt % 3 == 2) {
                Some(family) => {
                    spec.generate(family, Some(parent.size() + attempt % 8), random.random())
                }
                None => spec.mutate(&parent, random.random()),
            };
            if let Some(other) = other
                .map(|other| spec.write(&other))
                .filter(|other| self.is_allowed(other))
                && let Some(case) = search.new_case(&Arc::from(other), Some(&failure.case))?
                && let Some(other) = subject.fails(&case)?
                && other.result.verdict == failure.result.verdict
            {
                return Ok(Some(other));
            }
        }
        Ok(None)
    }
}

/// A hash that ignores spacing.
fn token_hash(input: &[u8]) -> Hash {
    let mut hasher = Hasher::new();
    for token in input
        .split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
    {
        hasher.update(token).update(b" ");
    }
    hasher.finalize()
}
