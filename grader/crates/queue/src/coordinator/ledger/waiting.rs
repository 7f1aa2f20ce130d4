//! Which lanes have a worker, which stored results still hold, and when to stop waiting.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use blake3::Hash;
use salto_model::count;

use super::{Ledger, State};
use crate::coordinator::lanes::Line;
use crate::message::Versioned;
use crate::profile::Profile;

/// Every worker that is there has answered by then.
const ALL_ANSWERED: Duration = Duration::from_millis(1500);

impl Ledger<'_> {
    /// Starts the wait for workers afresh, since none could be heard until now.
    pub fn listen(&mut self) {
        self.listening = Instant::now();
        self.fleet.clear();
        for line in &mut self.lanes.lines {
            line.unserved = Some(self.listening);
        }
    }

    /// Takes in a worker's answer to a call.
    pub fn hear(&mut self, answer: Versioned<Option<Profile>>) {
        if self.fleet.hear(answer) {
            let languages = self.lanes.lines.iter();
            let languages = languages.flat_map(|line| line.lane.needs.languages.keys());
            let languages: BTreeSet<_> = languages.collect();
            for warning in self.fleet.warnings(languages.into_iter()) {
                self.progress.warn(&warning);
            }
            self.review_lanes();
            self.review_records();
        }
    }

    /// Looks at the clock. Jobs are given up only when nothing else is left to wait for.
    pub fn tick(&mut self) -> Result<(), crate::Error> {
        self.fleet.age();
        self.review_lanes();
        self.review_records();
        let mut all_overdue = true;
        for number in 0..self.lanes.lines.len() {
            let line = &self.lanes.lines[number];
            let waited = line.unserved.map_or(Duration::ZERO, |it| it.elapsed());
            let patience = match self.fleet.waited_in_vain && !line.was_served {
                true => ALL_ANSWERED,
                false => self.options.patience(line.was_served).max(ALL_ANSWERED),
            };
            all_overdue &= line.open == 0 || waited >= patience;
            if line.open > 0 && !line.told && (ALL_ANSWERED..patience).contains(&waited) {
                self.progress.warn(&format!(
                    "no worker at {} can take {}{}; waiting at least {} s for one",
                    self.options.access.address,
                    count(line.open, "job"),
                    (self.lack(line).map(|it| format!(", for lack of {it}"))).unwrap_or_default(),
                    patience.as_secs_f64(),
                ));
                self.lanes.lines[number].told = true;
            }
        }
        if all_overdue && !self.is_complete() {
            self.give_up()?;
        }
        Ok(())
    }

    /// What the workers that are there lack for `line`.
    fn lack(&self, line: &Line) -> Option<String> {
        let lacks = self.fleet.workers().map(|it| it.lacks(&line.lane.needs));
        let lacks: BTreeSet<_> = lacks.collect::<Option<_>>()?;
        (!lacks.is_empty()).then(|| Vec::from_iter(lacks).join(" and "))
    }

    fn give_up(&mut self) -> Result<(), crate::Error> {
        self.fleet.waited_in_vain = true;
        let server = self.options.access.address.clone();
        if self.fleet.workers().next().is_none() {
            let others = self.fleet.remark();
            return Err(crate::Error::NoWorker { server, others });
        }
        let lacks: Vec<_> = self.lanes.lines.iter().map(|it| self.lack(it)).collect();
        for job in 0..self.jobs.len() {
            if let (Some(entry), None) = (&mut self.entries[job], &self.results[job]) {
                let missing = salto_languages::Error::MissingToolchain {
                    program: self.jobs[job].program.name.clone(),
                    language: lacks[entry.lane].clone().unwrap_or_default(),
                    reason: format!(
                        "no worker at {server} has that; `salto doctor` on a worker's machine says what it has"
                    ),
                };
                let result = entry.setback.take().unwrap_or(Err(missing.into()));
                self.finish(job, result);
            }
        }
        Ok(())
    }

    pub(super) fn review_lanes(&mut self) {
        for line in self.lanes.lines.iter_mut().filter(|line| line.open > 0) {
            if self.fleet.serving(&line.lane).next().is_some() {
                (line.unserved, line.was_served, line.told) = (None, true, false);
            } else {
                line.unserved.get_or_insert_with(Instant::now);
            }
        }
    }

    /// Takes the records that a worker of today would repeat, or that none could improve on, and
    /// drops the others.
    fn review_records(&mut self) {
        let all_answered = self.listening.elapsed() >= ALL_ANSWERED;
        let mut setups: Vec<Option<Vec<Hash>>> = vec![None; self.lanes.lines.len()];
        for job in 0..self.jobs.len() {
            let Some(entry) = &mut self.entries[job] else {
                continue;
            };
            let State::Recorded(record) = &entry.state else {
                continue;
            };
            let line = &mut self.lanes.lines[entry.lane];
            let setups = setups[entry.lane].get_or_insert_with(|| {
                let workers = self.fleet.serving(&line.lane);
                workers.map(|it| it.setup(&line.lane.needs)).collect()
            });
            if setups.contains(&record.setup) || all_answered && setups.is_empty() {
                let mut judgement = record.judgement.clone();
                (judgement.cases.iter_mut()).for_each(|case| case.cached = true);
                self.fleet.used(record.tier);
                self.finish(job, Ok(judgement));
            } else if all_answered {
                entry.state = State::Waiting;
                line.waiting.push_back(job);
            }
        }
    }
}
