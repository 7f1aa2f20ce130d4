//! Searches for inputs that catch the programs which the suite misses.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use blake3::Hash;
use salto_files::store;
use salto_judge::Built;
use salto_model::search::{Addition, MutantStatus, Slowest, Submission};
use salto_model::{Case, CaseResult, Progress, Verdict};
use serde::{Deserialize, Serialize};

use super::measure::short_limit;
use super::originals::Original;
use crate::search::{Failure, InputSupply, NewCase, ShrinkOptions, Subject, Timings};
use crate::{Budget, Error, Search};

/// Each program runs for this share of the whole time, and at least for `LEAST_TIME`.
const SHARE: f64 = 1.0 / 80.0;
/// The real submissions together run for at least this share, and each meets every family at the
/// largest size.
const SUBMISSIONS_SHARE: f64 = 0.25;
/// How long the growth of one submission's time is measured.
const TIME_FOR_GROWTH: Duration = Duration::from_secs(3);
const LEAST_TIME: Duration = Duration::from_secs(2);
/// Its search ends sooner if it passes this many inputs per second of that time.
const INPUTS_PER_SECOND: f64 = 1000.0;
const TIME_TO_SHRINK: Duration = Duration::from_secs(4);
const RANDOM_RESTARTS: usize = 160;

/// A program that passes the suite.
pub(super) struct Target<'t> {
    built: &'t Built,
    /// What it is a mutant of, unless it is a real submission.
    original: Option<&'t Original>,
    status: &'t mut MutantStatus,
    /// Where to report a real submission's slowest input.
    slowest: Option<&'t mut Option<Slowest>>,
    record: Record,
}

/// What is stored of a target's search, so that a later command goes on from there.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    tried: usize,
    time: Duration,
    largest_bytes: usize,
    /// It has been run on every family at the largest size.
    has_met_every_family: bool,
    /// The stored input that caught it.
    killer: Option<Hash>,
}

impl<'t> Target<'t> {
    pub fn mutant(built: &'t Built, original: &'t Original, status: &'t mut MutantStatus) -> Self {
        Self {
            built,
            original: Some(original),
            status,
            slowest: None,
            record: Record::default(),
        }
    }

    pub fn submission(built: &'t Built, submission: &'t mut Submission) -> Self {
        Self {
            built,
            original: None,
            status: &mut submission.status,
            slowest: Some(&mut submission.slowest),
            record: Record::default(),
        }
    }

    fn survives(&self) -> bool {
        matches!(self.status, MutantStatus::Survived { .. })
    }
}

/// Searches for inputs that catch `targets`, sets the status of each, and returns those inputs.
pub(super) fn find(
    search: &Search,
    targets: &mut [Target],
    reuse: bool,
    warnings: &mut Vec<String>,
    budget: Budget,
    progress: &dyn Progress,
) -> Result<Vec<Addition>, Error> {
    let store = search.judge.store();
    let key = |target: &Target| store::key("killer search", &(search.key, target.built.key));
    for target in targets.iter_mut().filter(|_| reuse) {
        target.record = store.get(key(target)).unwrap_or_default();
    }
    let mut finder = KillerFinder {
        search,
        budget,
        additions: Vec::new(),
        warnings,
    };
    let outcome = finder
        .try_stored_killers(targets)
        .and_then(|()| finder.try_new_inputs(targets, progress));
    for target in targets {
        store.put(key(target), &target.record);
        if let MutantStatus::Survived {
            tried,
            largest_bytes,
        } = target.status
        {
            (*tried, *largest_bytes) = (target.record.tried, target.record.largest_bytes);
        }
    }
    if !budget.is_interrupted() {
        outcome?;
    }
    Ok(finder.additions)
}

struct KillerFinder<'f> {
    search: &'f Search<'f>,
    budget: Budget<'f>,
    additions: Vec<Addition>,
    warnings: &'f mut Vec<String>,
}

impl KillerFinder<'_> {
    fn try_stored_killers(&mut self, targets: &mut [Target]) -> Result<(), Error> {
        for index in 0..targets.len() {
            let target = &targets[index];
            if let Some(hash) = target.record.killer.filter(|_| target.survives())
                && let Some(path) = self.search.judge.store().blob(hash)
                && let Some(case) = self
                    .search
                    .new_case(&Arc::from(std::fs::read(path)?), None)?
                && let Some(failure) = self.failure_on(target, &case)
            {
                self.add(failure, targets, index)?;
            }
        }
        Ok(())
    }

    /// Runs every target that still has time on each round of new cases.
    fn try_new_inputs(
        &mut self,
        targets: &mut [Target],
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        let (search, whole) = (self.search, self.budget.length());
        let submissions = targets
            .iter()
            .filter(|target| target.original.is_none())
            .count();
        let is_open = |target: &Target| {
            let Record {
                tried,
                time,
                has_met_every_family,
                ..
            } = target.record;
            let is_real = target.original.is_none();
            let share = if is_real {
                SHARE.max(SUBMISSIONS_SHARE / submissions as f64)
            } else {
                SHARE
            };
            let allowed = whole.mul_f64(share).max(LEAST_TIME);
            let has_time =
                time < allowed && (tried as f64) < allowed.as_secs_f64() * INPUTS_PER_SECOND;
            target.survives() && (has_time || is_real && !has_met_every_family)
        };
        let mut open: Vec<_> = (0..targets.len())
            .filter(|&index| is_open(&targets[index]))
            .collect();
        if open.is_empty() {
            return Ok(());
        }
        // A search that goes on from an earlier one needs other inputs.
        let earlier: usize = targets.iter().map(|target| target.record.tried).sum();
        let mut supply = InputSupply::new(
            search,
            search.seed.wrapping_add(earlier as u64),
            self.budget,
            progress,
        )?;
        let timings: Vec<_> = targets.iter().map(|_| Timings::default()).collect();
        progress.start(
            "searching for inputs that catch the survivors",
            open.len() as u64,
        );
        for number in 0.. {
            if open.is_empty() || self.budget.is_spent() || supply.is_dry() {
                break;
            }
            let round = supply.round(self.budget)?;
            for &index in &open {
                if targets[index].survives()
                    && let Some(failure) =
                        self.first_failure(&mut targets[index], &round, &timings[index])?
                {
                    self.shrink_and_add(failure, targets, index)?;
                }
                targets[index].record.has_met_every_family |=
                    supply.has_tried_every_family() && !self.budget.is_spent();
            }
            let before = open.len();
            open.retain(|&index| is_open(&targets[index]));
            progress.advance((before - open.len()) as u64);
            let real = open
                .iter()
                .filter(|&&index| targets[index].original.is_none());
            for &index in real.clone() {
                timings[index].rank_families(&mut supply);
            }
            // The real submissions take turns at steering toward their slowest input.
            if let Some(&index) = real.cycle().nth(number / 2) {
                timings[index].steer(
                    &mut supply,
                    &Subject::new(search, targets[index].built, self.budget),
                );
            }
        }
        // All of the measuring together may pass the deadline only by a little.
        let late = self.budget.extended(TIME_FOR_GROWTH);
        for (target, timings) in targets
            .iter_mut()
            .zip(&timings)
            .filter(|(target, _)| target.survives())
        {
            if let Some(slowest) = &mut target.slowest {
                **slowest = timings.report(
                    search,
                    supply.spec,
                    &Subject::new(search, target.built, late),
                    late.part(TIME_FOR_GROWTH),
                )?;
            }
        }
        Ok(())
    }

    /// Runs `target` on `round` up to its first failure, and records the effort.
    fn first_failure<'s>(
        &self,
        target: &mut Target,
        round: &[NewCase<'s>],
        timings: &Timings<'s>,
    ) -> Result<Option<Failure>, Error> {
        let (start, tried) = (Instant::now(), AtomicUsize::new(0));
        let found = self.search.find_first(round, |new| {
            let result = (!self.budget.is_spent())
                .then(|| self.run(target, &new.case))
                .flatten();
            if let Some(result) = &result {
                tried.fetch_add(1, Ordering::Relaxed);
                timings.record(new, result.cpu);
            }
            Ok(Failure::of(&new.case, result).unwrap_or_default())
        })?;
        target.record.tried += tried.into_inner();
        target.record.time += start.elapsed() * self.search.judge.jobs().min(round.len()) as u32;
        target.record.largest_bytes = target.record.largest_bytes.max(timings.largest_bytes());
        Ok(found.map(|(_, failure)| failure))
    }

    /// A mutant first runs under a short limit, but a timeout counts only under the problem's own.
    fn run(&self, target: &Target, case: &Case) -> Option<CaseResult> {
        let subject = Subject::new(self.search, target.built, self.budget);
        let slowest = target
            .original
            .and_then(|original| original.times.iter().copied().max());
        let limit = slowest
            .map_or(Duration::MAX, short_limit)
            .min(subject.limit(case));
        match subject.run(case, limit) {
            Some(result) if result.verdict != Verdict::Tle => Some(result),
            _ if limit < subject.limit(case) => subject.run(case, subject.limit(case)),
            result => result,
        }
    }

    /// A checker's fault is no failure of the target.
    fn failure_on(&self, target: &Target, case: &Case) -> Option<Failure> {
        Failure::of(case, self.run(target, case)).ok()?
    }

    fn shrink_and_add(
        &mut self,
        failure: Failure,
        targets: &mut [Target],
        own: usize,
    ) -> Result<(), Error> {
        let subject = Subject::new(
            self.search,
            targets[own].built,
            self.budget.part(TIME_TO_SHRINK),
        );
        let options = ShrinkOptions {
            random_restarts: RANDOM_RESTARTS,
            width: 4 * self.search.judge.jobs(),
            allowed: &|_| true,
        };
        // A shrunk input would leave a slow program only just over the limit.
        let small = match failure.is_timeout_by_size() {
            true => failure.clone(),
            false => subject.shrink(failure.clone(), options)?,
        };
        if !self.add(small, targets, own)? {
            self.add(failure, targets, own)?;
        }
        Ok(())
    }

    /// Keeps an input if it catches the target `own` a second time and that target's original
    /// passes it. The other survivors are run on it too. Returns whether it was kept.
    fn add(&mut self, failure: Failure, targets: &mut [Target], own: usize) -> Result<bool, Error> {
        let (search, case) = (self.search, &failure.case);
        let verdict_of =
            |original: &Original| Subject::new(search, &original.built, self.budget).verdict(case);
        if let Some(original) = targets[own].original
            && let Some(verdict) =
                verdict_of(original).filter(|verdict| !matches!(verdict, Verdict::Ac | Verdict::Je))
        {
            let name = &original.program.name;
            let warning = format!(
                "the accepted solution {name} gets {verdict} on a new input; `salto stress` on it finds one"
            );
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
            return Ok(false);
        }
        let others = (0..targets.len()).filter(|&index| index != own && targets[index].survives());
        let survivors: Vec<_> = [own].into_iter().chain(others).collect();
        let verdicts = search.judge.map(&survivors, |&index| {
            let target = &targets[index];
            let verdict = self.failure_on(target, case)?.result.verdict;
            if index == own {
                return Some(failure.result.verdict);
            }
            target
                .original
                .is_none_or(|original| verdict_of(original) == Some(Verdict::Ac))
                .then_some(verdict)
        });
        if verdicts[0].is_none() {
            return Ok(false);
        }
        let (hash, _) = search
            .judge
            .store()
            .put_blob(&search.read(&case.input)?[..])?;
        for (index, verdict) in survivors.into_iter().zip(verdicts) {
            if let Some(verdict) = verdict {
                *targets[index].status = MutantStatus::Killable {
                    addition: self.additions.len(),
                    verdict,
                };
                targets[index].record.killer = Some(hash);
            }
        }
        self.additions.push(Addition {
            shown: search.counterexample(&failure)?,
            case: failure.case,
            written: None,
        });
        Ok(true)
    }
}
