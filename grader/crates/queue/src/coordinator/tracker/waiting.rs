//! Which lanes have a worker, which stored results still hold, and when to stop waiting.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use blake3::Hash;
use salto_model::count;

use super::{JobTracker, State};
use crate::coordinator::lanes::LaneState;
use crate::message::Versioned;
use crate::profile::Profile;

/// The time in which every running worker answers an announcement.
const ALL_ANSWERED: Duration = Duration::from_millis(1500);

impl JobTracker<'_> {
    /// Restarts the wait for workers, after connecting or reconnecting.
    pub fn restart_waiting(&mut self) {
        self.listening = Instant::now();
        self.fleet.clear();
        for state in &mut self.lanes.states {
            state.unserved = Some(self.listening);
        }
    }

    /// Handles a worker's reply to an announcement.
    pub fn on_reply(&mut self, answer: Versioned<Option<Profile>>) {
        if self.fleet.on_reply(answer) {
            let languages = self.lanes.states.iter();
            let languages = languages.flat_map(|state| state.lane.needs.languages.keys());
            let languages: BTreeSet<_> = languages.collect();
            for warning in self.fleet.warnings(languages.into_iter()) {
                self.progress.warn(&warning);
            }
            self.review_lanes();
            self.review_records();
        }
    }

    /// Checks for timeouts. Jobs are given up only when nothing else is left to wait for.
    pub fn tick(&mut self) -> Result<(), crate::Error> {
        self.fleet.expire();
        self.review_lanes();
        self.review_records();
        let mut all_overdue = true;
        for number in 0..self.lanes.states.len() {
            let state = &self.lanes.states[number];
            let waited = state.unserved.map_or(Duration::ZERO, |it| it.elapsed());
            let wait_limit = match self.fleet.has_timed_out && !state.was_served {
                true => ALL_ANSWERED,
                false => self.options.wait_limit(state.was_served).max(ALL_ANSWERED),
            };
            all_overdue &= state.open == 0 || waited >= wait_limit;
            if state.open > 0 && !state.reported && (ALL_ANSWERED..wait_limit).contains(&waited) {
                self.progress.warn(&format!(
                    "no worker at {} can take {}{}; waiting at least {} s for one",
                    self.options.access.address,
                    count(state.open, "job"),
                    (self.lack(state).map(|it| format!(", for lack of {it}"))).unwrap_or_default(),
                    wait_limit.as_secs_f64(),
                ));
                self.lanes.states[number].reported = true;
            }
        }
        if all_overdue && !self.is_complete() {
            self.give_up()?;
        }
        Ok(())
    }

    /// What the workers that are there lack for the lane.
    fn lack(&self, state: &LaneState) -> Option<String> {
        let lacks = self.fleet.workers().map(|it| it.lacks(&state.lane.needs));
        let lacks: BTreeSet<_> = lacks.collect::<Option<_>>()?;
        (!lacks.is_empty()).then(|| Vec::from_iter(lacks).join(" and "))
    }

    fn give_up(&mut self) -> Result<(), crate::Error> {
        self.fleet.has_timed_out = true;
        let server = self.options.access.address.clone();
        if self.fleet.workers().next().is_none() {
            let others = self.fleet.other_version_note();
            return Err(crate::Error::NoWorker { server, others });
        }
        let lacks: Vec<_> = self.lanes.states.iter().map(|it| self.lack(it)).collect();
        for job in 0..self.jobs.len() {
            if let (Some(entry), None) = (&mut self.entries[job], &self.results[job]) {
                let missing = salto_languages::Error::MissingToolchain {
                    program: self.jobs[job].program.name.clone(),
                    language: lacks[entry.lane].clone().unwrap_or_default(),
                    reason: format!(
                        "no worker at {server} has that; `salto doctor` on a worker's machine says what it has"
                    ),
                };
                let result = entry.fallback_result.take().unwrap_or(Err(missing.into()));
                self.finish(job, result);
            }
        }
        Ok(())
    }

    pub(super) fn review_lanes(&mut self) {
        for state in self.lanes.states.iter_mut().filter(|state| state.open > 0) {
            if self.fleet.serving(&state.lane).next().is_some() {
                (state.unserved, state.was_served, state.reported) = (None, true, false);
            } else {
                state.unserved.get_or_insert_with(Instant::now);
            }
        }
    }

    /// Uses each stored result whose set-up a present worker has, or whose job no worker can take.
    /// The other jobs are sent again.
    fn review_records(&mut self) {
        let all_answered = self.listening.elapsed() >= ALL_ANSWERED;
        let mut setups: Vec<Option<Vec<Hash>>> = vec![None; self.lanes.states.len()];
        for job in 0..self.jobs.len() {
            let Some(entry) = &mut self.entries[job] else {
                continue;
            };
            let State::Recorded(record) = &entry.state else {
                continue;
            };
            let state = &mut self.lanes.states[entry.lane];
            let setups = setups[entry.lane].get_or_insert_with(|| {
                let workers = self.fleet.serving(&state.lane);
                workers.map(|it| it.setup(&state.lane.needs)).collect()
            });
            if setups.contains(&record.setup) || all_answered && setups.is_empty() {
                let mut judgement = record.judgement.clone();
                (judgement.cases.iter_mut()).for_each(|case| case.cached = true);
                self.fleet.used(record.tier);
                self.finish(job, Ok(judgement));
            } else if all_answered {
                entry.state = State::Waiting;
                state.waiting.push_back(job);
            }
        }
    }
}
