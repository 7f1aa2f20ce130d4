//! Searches for inputs that catch the programs which the suite misses.

use std::sync::Arc;
use std::time::{Duration, Instant};

use blake3::Hash;
use salto_files::store;
use salto_judge::{Built, Error};
use salto_model::{Case, Progress, Verdict};
use serde::{Deserialize, Serialize};

use super::measure::short_limit;
use super::originals::Original;
use super::{Addition, Fate};
use crate::lab::size;
use crate::probes::Probes;
use crate::suspect::{Effort, Suspect};
use crate::{Budget, Failure, Lab};

/// Each program is searched for this share of the whole time, within these bounds.
const SHARE: f64 = 1.0 / 80.0;
const LEAST_TIME: Duration = Duration::from_secs(2);
/// It is given up sooner if it passes this many inputs per second of that time.
const INPUTS_PER_SECOND: f64 = 1000.0;
/// All programs get a turn of this length before any gets its next.
const TURN: Duration = Duration::from_millis(250);
const TIME_TO_SHRINK: Duration = Duration::from_secs(4);
const POOL_BYTES: usize = 256 << 20;

/// A program that passes the suite.
pub(super) struct Quarry<'q> {
    built: &'q Built,
    /// What it is a mutant of, unless it is a real submission.
    original: Option<&'q Original>,
    fate: &'q mut Fate,
    record: Record,
    /// How far it has come in this run's inputs.
    next: usize,
}

/// What is remembered of a search, so that a later one goes on from there.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    tried: usize,
    time: Duration,
    /// The stored input that caught it.
    killer: Option<Hash>,
}

impl<'q> Quarry<'q> {
    pub fn new(built: &'q Built, original: Option<&'q Original>, fate: &'q mut Fate) -> Self {
        Self {
            built,
            original,
            fate,
            record: Record::default(),
            next: 0,
        }
    }

    fn is_free(&self) -> bool {
        matches!(self.fate, Fate::Survived { .. })
    }
}

struct Hunt<'h> {
    lab: &'h Lab<'h>,
    budget: Budget<'h>,
    additions: Vec<Addition>,
    warnings: &'h mut Vec<String>,
}

impl Lab<'_> {
    pub(super) fn hunt(
        &self,
        quarries: &mut [Quarry],
        reuse: bool,
        warnings: &mut Vec<String>,
        budget: Budget,
        progress: &dyn Progress,
    ) -> Result<Vec<Addition>, Error> {
        let store = self.judge.store();
        let key = |quarry: &Quarry| store::key("hunt", &(self.key, quarry.built.key));
        for quarry in quarries.iter_mut().filter(|_| reuse) {
            quarry.record = store.get(key(quarry)).unwrap_or_default();
        }
        let mut hunt = Hunt {
            lab: self,
            budget,
            additions: Vec::new(),
            warnings,
        };
        let outcome = hunt
            .recall(quarries)
            .and_then(|()| hunt.search(quarries, progress));
        for quarry in quarries {
            store.put(key(quarry), &quarry.record);
            if let Fate::Survived { tried } = quarry.fate {
                *tried = quarry.record.tried;
            }
        }
        if !budget.is_interrupted() {
            outcome?;
        }
        Ok(hunt.additions)
    }
}

impl Hunt<'_> {
    fn recall(&mut self, quarries: &mut [Quarry]) -> Result<(), Error> {
        for index in 0..quarries.len() {
            let quarry = &quarries[index];
            if let Some(path) = quarry
                .record
                .killer
                .filter(|_| quarry.is_free())
                .and_then(|hash| self.lab.judge.store().blob(hash))
                && let Some(case) = self.lab.admit(&Arc::from(std::fs::read(path)?), None)?
                && let Some(failure) = self.catches(quarry, &case)
            {
                self.add(failure, quarries, index)?;
            }
        }
        Ok(())
    }

    fn search(&mut self, quarries: &mut [Quarry], progress: &dyn Progress) -> Result<(), Error> {
        let time = self.budget.length().mul_f64(SHARE).max(LEAST_TIME);
        let inputs = (time.as_secs_f64() * INPUTS_PER_SECOND) as usize;
        // A search that goes on from an earlier one needs other inputs.
        let earlier: usize = quarries.iter().map(|quarry| quarry.record.tried).sum();
        let mut probes = Probes::new(self.lab, self.lab.seed.wrapping_add(earlier as u64));
        let (mut pool, mut pool_bytes) = (Vec::new(), 0);
        let mut open = quarries.len();
        progress.start("searching for inputs that catch the survivors", open as u64);
        while !self.budget.is_spent() {
            let can_grow = !probes.is_dry() && pool_bytes < POOL_BYTES;
            let is_open = |q: &Quarry| {
                q.is_free()
                    && q.record.time < time
                    && q.record.tried < inputs
                    && (can_grow || q.next < pool.len())
            };
            let turns: Vec<_> = (0..quarries.len())
                .filter(|&index| is_open(&quarries[index]))
                .collect();
            progress.advance(open.saturating_sub(turns.len()) as u64);
            open = turns.len();
            let Some(furthest) = turns.iter().map(|&index| quarries[index].next).max() else {
                break;
            };
            for _ in (0..4)
                .take_while(|_| can_grow && furthest + 100 > pool.len())
                .collect::<Vec<_>>()
            {
                for probe in probes.round(self.budget)? {
                    pool_bytes += size(&probe.case.input) + size(&probe.case.answer);
                    pool.push(probe.case);
                }
            }
            let results = self
                .lab
                .judge
                .map(&turns, |&index| self.turn(&quarries[index], &pool));
            for (index, (tried, spent, failure)) in turns.into_iter().zip(results) {
                let quarry = &mut quarries[index];
                (quarry.next, quarry.record.tried) =
                    (quarry.next + tried, quarry.record.tried + tried);
                quarry.record.time += spent;
                if let Some(failure) = failure.filter(|_| quarry.is_free()) {
                    let suspect =
                        Suspect::new(self.lab, quarry.built, self.budget.part(TIME_TO_SHRINK));
                    let effort = Effort {
                        leaps: 160,
                        width: 4 * self.lab.judge.jobs(),
                        allowed: &|_| true,
                    };
                    let small = suspect.shrink(failure.clone(), effort)?;
                    if !self.add(small, quarries, index)? {
                        self.add(failure, quarries, index)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// How many more inputs `quarry` was run on, for how long, and the one that caught it.
    fn turn(&self, quarry: &Quarry, pool: &[Case]) -> (usize, Duration, Option<Failure>) {
        let start = Instant::now();
        let (mut tried, mut failure) = (0, None);
        for case in &pool[quarry.next..] {
            if failure.is_some() || start.elapsed() > TURN || self.budget.is_spent() {
                break;
            }
            tried += 1;
            failure = self.catches(quarry, case);
        }
        (tried, start.elapsed(), failure)
    }

    /// A timeout counts only under the problem's own limit, and a checker's fault not at all.
    fn catches(&self, quarry: &Quarry, case: &Case) -> Option<Failure> {
        let suspect = Suspect::new(self.lab, quarry.built, self.budget);
        let slowest = quarry
            .original
            .and_then(|original| original.times.iter().copied().max());
        let limit = slowest
            .map_or(Duration::MAX, short_limit)
            .min(suspect.limit(case));
        match suspect.fails_within(case, limit).ok()?? {
            failure if failure.result.verdict == Verdict::Tle && limit < suspect.limit(case) => {
                suspect.fails(case).ok()?
            }
            failure => Some(failure),
        }
    }

    /// Keeps an input if it catches its quarry a second time and the original passes it, and shows it to all the others.
    fn add(
        &mut self,
        failure: Failure,
        quarries: &mut [Quarry],
        own: usize,
    ) -> Result<bool, Error> {
        let (lab, case) = (self.lab, &failure.case);
        let others: Vec<_> = (0..quarries.len())
            .filter(|&index| quarries[index].is_free())
            .collect();
        if self.catches(&quarries[own], case).is_none() {
            return Ok(false);
        }
        if let Some(original) = quarries[own].original
            && let Some(also) = Suspect::new(lab, &original.built, self.budget)
                .fails(case)
                .ok()
                .flatten()
        {
            let name = &original.program.name;
            let warning = format!(
                "the accepted solution {name} gets {} on a new input; `salto stress` on it finds one",
                also.result.verdict
            );
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
            return Ok(false);
        }
        let verdict_of = |&index: &usize| {
            let quarry = &quarries[index];
            let original_fails = |original: &Original| {
                Suspect::new(lab, &original.built, self.budget).verdict(case) != Some(Verdict::Ac)
            };
            match index == own {
                true => Some(failure.result.verdict),
                false => self
                    .catches(quarry, case)
                    .filter(|_| !quarry.original.is_some_and(original_fails))
                    .map(|f| f.result.verdict),
            }
        };
        let verdicts = lab.judge.map(&others, verdict_of);
        let input = lab.read(&case.input)?;
        lab.judge.store().put_blob(&input[..])?;
        for (index, verdict) in others.into_iter().zip(verdicts) {
            if let Some(verdict) = verdict {
                *quarries[index].fate = Fate::Killable {
                    addition: self.additions.len(),
                    verdict,
                };
                quarries[index].record.killer = Some(blake3::hash(&input));
            }
        }
        self.additions.push(Addition {
            shown: lab.present(&failure)?,
            case: failure.case,
            written: None,
        });
        Ok(true)
    }
}
