//! Gives each failing submission a small input of its own that shows the failure.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use blake3::{Hash, Hasher};
use salto_files::store;
use salto_judge::Error;
use salto_languages::Role;
use salto_model::{Case, Counterexample, Judgement, Program, Progress, Verdict};

use crate::input::text::tokens;
use crate::lab::size;
use crate::suspect::{Effort, Suspect};
use crate::{Budget, Failure, Lab, Variation};

/// The time that one submission may take.
const TIME_EACH: Duration = Duration::from_secs(5);
/// A longer input explains nothing.
const LONGEST: usize = 2 << 10;
/// A shrunk input up to this size is too small to give a secret case away.
const HARMLESS: usize = 200;
/// How many of the inputs found for others are tried.
const MOST_SHARED: usize = 24;
const LEAPS: usize = 200;
/// Time or memory runs out on a larger case because it is large, and no small input will show that.
const TOO_SLOW_FROM: usize = 4 << 10;

struct Explainer<'l> {
    lab: &'l Lab<'l>,
    secrets: HashSet<Hash>,
    /// A hash of the whole suite, since what may be shown depends on it.
    suite_key: Hash,
    /// The inputs found so far, smallest first.
    shared: Mutex<Vec<Case>>,
    width: usize,
    reuse: bool,
}

impl Lab<'_> {
    /// Sets the counterexample of each judgement that failed a case, where a small one can be found.
    /// None is a secret case, however it is spaced.
    pub fn explain(
        &self,
        judged: &mut [(Program, &mut Judgement)],
        reuse: bool,
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        let stored = self.by_size.iter().zip(&self.inputs);
        let secrets = stored
            .filter(|&(&index, _)| !self.suite.cases[index].sample)
            .map(|(_, input)| essence(input));
        let keys = (0..self.suite.cases.len()).map(|index| {
            Ok((
                self.judge.case_key(&self.suite, index)?,
                self.suite.cases[index].sample,
            ))
        });
        let mut failed: Vec<_> = judged
            .iter_mut()
            .filter(|(_, j)| j.verdict != Verdict::Je && j.failures().next().is_some())
            .collect();
        let explainer = Explainer {
            lab: self,
            secrets: secrets.collect(),
            suite_key: store::key("suite", &keys.collect::<Result<Vec<_>, Error>>()?),
            shared: Mutex::default(),
            width: if failed.len() == 1 {
                4 * self.judge.jobs()
            } else {
                1
            },
            reuse,
        };
        self.handicap().inspect(|why| progress.warn(why));
        if !self.is_validated() && !failed.is_empty() {
            progress.warn("there is no validator, so an input that is shown may break the problem's rules; name one with --validator FILE");
        }
        progress.start("explaining", failed.len() as u64);
        let found = self.judge.map(&failed, |(program, judgement)| {
            // The marks must not be lost to a flaw in a heuristic.
            let found = catch_unwind(AssertUnwindSafe(|| explainer.explain(program, judgement)));
            let found = found.unwrap_or_else(|_| Err(Error::Fault("salto has a bug".into())));
            progress.advance(1);
            found
        });
        for ((program, judgement), found) in failed.iter_mut().zip(found) {
            match found {
                Ok(found) => judgement.counterexample = found,
                Err(error) => progress.warn(&format!(
                    "no small failing input was sought for {}: {error}",
                    program.name
                )),
            }
        }
        Ok(())
    }
}

impl Explainer<'_> {
    fn explain(
        &self,
        program: &Program,
        judgement: &Judgement,
    ) -> Result<Option<Counterexample>, Error> {
        let (lab, store) = (self.lab, self.lab.judge.store());
        let built = lab.judge.build(&lab.suite, program, Role::Submission)?;
        let key = store::key(
            "explanation",
            &(lab.key, self.suite_key, built.key, judgement.time_limit),
        );
        if let Some(known) = store.get(key).filter(|_| self.reuse) {
            return Ok(Some(known));
        }
        let never = AtomicBool::new(false);
        let budget = Budget::new(TIME_EACH, &never);
        let suspect = Suspect::new(lab, &built, budget);
        let failure = match self.among_shared(&suspect, judgement, budget)? {
            Some(failure) => Some(failure),
            None => self.by_shrinking(&suspect, judgement, budget)?,
        };
        let mut found = failure.map(|failure| lab.present(&failure)).transpose()?;
        if let Some(detail) = found
            .as_mut()
            .and_then(|found| found.result.detail.as_mut())
        {
            // That is what the checker says to the teacher.
            detail.judge_message.clear();
        }
        Ok(found.inspect(|found| store.put(key, found)))
    }

    fn among_shared(
        &self,
        suspect: &Suspect,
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
            let is_familiar = |failure: &Failure| {
                judgement
                    .failures()
                    .any(|own| own.verdict == failure.result.verdict)
            };
            if let Some(failure) = suspect.fails(case)?.filter(is_familiar) {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    fn by_shrinking(
        &self,
        suspect: &Suspect,
        judgement: &Judgement,
        budget: Budget,
    ) -> Result<Option<Failure>, Error> {
        let lab = self.lab;
        let failed = judgement
            .failures()
            .filter_map(|result| Some((lab.suite.cases.get(result.index)?, result.verdict)));
        let promising = failed.filter(|(case, verdict)| {
            // A new input would come with the case's files and arguments, which a program can print.
            (case.sample || (case.files.is_empty() && case.args.is_empty()))
                && (!matches!(verdict, Verdict::Tle | Verdict::Mle)
                    || size(&case.input) < TOO_SLOW_FROM)
        });
        let Some((case, _)) =
            promising.min_by_key(|(case, verdict)| (*verdict == Verdict::Tle, size(&case.input)))
        else {
            return Ok(None);
        };
        let Some(start) = lab.fails_on_case(suspect, case)? else {
            return Ok(None);
        };
        let allowed = |input: &[u8]| !self.secrets.contains(&essence(input));
        let effort = Effort {
            leaps: LEAPS,
            width: self.width,
            allowed: &allowed,
        };
        let mut failure = suspect.shrink(start, effort)?;
        if size(&failure.case.input) > LONGEST {
            return Ok(None);
        }
        let input = lab.read(&failure.case.input)?;
        if !allowed(&input) {
            match self.neighbour(suspect, &failure, &input, effort, budget)? {
                Some(other) => failure = suspect.shrink(other, effort)?,
                None => return Ok(None),
            }
        }
        let bytes = size(&failure.case.input);
        if !case.sample && bytes > HARMLESS.max(size(&case.input) / 2) {
            return Ok(None);
        }
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        let place = shared.partition_point(|other| size(&other.input) <= bytes);
        shared.insert(place, failure.case.clone());
        Ok(Some(failure))
    }

    /// Another input with the same failure, for when a secret case is already the smallest.
    fn neighbour(
        &self,
        suspect: &Suspect,
        failure: &Failure,
        input: &[u8],
        effort: Effort,
        budget: Budget,
    ) -> Result<Option<Failure>, Error> {
        let lab = self.lab;
        for seed in (0..4 * LEAPS).take_while(|_| !budget.is_spent()) {
            let variation = Variation {
                bytes: input.len() + seed % 24,
                bold: false,
            };
            let is_fit = |other: &Vec<u8>| {
                (effort.allowed)(other) && (lab.is_validated() || lab.format.admits(other))
            };
            if let Some(other) = lab
                .format
                .vary(input, variation, seed as u64)
                .filter(is_fit)
                && let Some(case) = lab.admit(&Arc::from(other), Some(&failure.case))?
                && let Some(other) = suspect.fails(&case)?
                && other.result.verdict == failure.result.verdict
            {
                return Ok(Some(other));
            }
        }
        Ok(None)
    }
}

/// A hash that ignores spacing.
fn essence(input: &[u8]) -> Hash {
    let mut hasher = Hasher::new();
    for token in tokens(input) {
        hasher.update(token).update(b" ");
    }
    hasher.finalize()
}
