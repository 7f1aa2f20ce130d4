//! What a worker's report means for its job: a result, or another try.

use salto_judge::{Error, Job};
use salto_model::{Judgement, Verdict};

use super::{JobTracker, Record, State, key};
use crate::message::{Attempt, Outcome, Refusal, Report};
use crate::profile::Profile;

/// A job that fails is tried on this many workers; where there is only one, twice.
const MAX_FAILURES: u32 = 3;

impl JobTracker<'_> {
    /// Handles a report, which may be a duplicate or out of date.
    pub fn report(&mut self, report: Report) {
        let (Attempt { job, round }, worker) = (report.number, &report.worker);
        let Some(Some(entry)) = self.entries.get_mut(job) else {
            return;
        };
        if !matches!(entry.state, State::Waiting | State::Sent) {
            return;
        }
        let Job { suite, program, .. } = &self.jobs[job];
        let by_worker = |judgement| Judgement {
            worker: Some(worker.name.clone()),
            ..judgement
        };
        let fault = |why: &str| by_worker(Judgement::fault(suite, &program.name, why));
        match report.outcome {
            Outcome::Judged { judgement, .. } if !fits(&judgement, &self.jobs[job]) => {
                self.fail(
                    job,
                    worker,
                    fault("the worker's result is not for this job"),
                );
            }
            Outcome::Judged { judgement, settled } if judgement.verdict != Verdict::Je => {
                let record = Record {
                    judgement: by_worker(*judgement),
                    setup: worker.setup(&entry.packed.needs),
                    tier: worker.tier,
                };
                if settled {
                    self.store.put(key(&entry.packed), &record);
                }
                self.fleet.used(record.tier);
                self.finish(job, Ok(record.judgement));
            }
            _ if round != entry.round => {}
            Outcome::Judged { judgement, .. } => self.fail(job, worker, by_worker(*judgement)),
            Outcome::Failed(why) => self.fail(job, worker, fault(&why)),
            Outcome::Exhausted(why) => self.finish(job, Ok(fault(&why))),
            Outcome::Returned => {
                let lane = entry.lane;
                self.send_again(job, lane);
            }
            Outcome::Declined(refusal) => {
                let (obstacle, error) = refused(&program.name, &worker.name, refusal);
                entry.fallback_result = Some(Err(error));
                let lane = self.lanes.excluding(entry.lane, obstacle, worker.id);
                self.send_again(job, lane);
            }
        }
    }

    /// Has a job that ended in JE tried again, by another worker if there is one.
    fn fail(&mut self, job: usize, worker: &Profile, judgement: Judgement) {
        let Some(entry) = &mut self.entries[job] else {
            return;
        };
        entry.failures += 1;
        let lane = &self.lanes.states[entry.lane].lane;
        let has_other = self.fleet.serving(lane).any(|it| it.id != worker.id);
        let lane = match entry.failures {
            ..MAX_FAILURES if has_other => {
                (self.lanes).excluding(entry.lane, format!("failed {}", worker.id), worker.id)
            }
            1 => entry.lane,
            _ => return self.finish(job, Ok(judgement)),
        };
        entry.fallback_result = Some(Ok(judgement));
        self.send_again(job, lane);
    }

    fn send_again(&mut self, job: usize, lane: usize) {
        if let Some(entry) = &mut self.entries[job] {
            self.lanes.states[entry.lane].open -= 1;
            (entry.state, entry.lane, entry.round) = (State::Waiting, lane, entry.round + 1);
            self.lanes.states[lane].open += 1;
            self.lanes.states[lane].waiting.push_front(job);
            self.review_lanes();
        }
    }
}

/// Whether `judgement` names the submission and problem of `job`, and only cases that exist.
fn fits(judgement: &Judgement, job: &Job) -> bool {
    let cases = judgement.cases.iter().map(|case| &case.index);
    let mut indices = cases.chain(judgement.groups.iter().flat_map(|group| &group.cases));
    judgement.submission == job.program.name
        && judgement.problem == job.suite.name
        && indices.all(|&index| index < job.suite.cases.len())
}

/// A key that is the same for all jobs refused for this reason, and the job's error if every worker
/// refuses.
fn refused(program: &str, worker: &str, refusal: Refusal) -> (String, Error) {
    match refusal {
        Refusal::Missing { language, reason } => {
            let obstacle = format!("missing {language}");
            let error = salto_languages::Error::MissingToolchain {
                program: program.to_owned(),
                language,
                reason: format!("no worker has that; on {worker}, {reason}"),
            };
            (obstacle, error.into())
        }
        Refusal::Forbidden(why) => {
            let error = format!("no worker takes {program}; on {worker}, {why}");
            (why.to_string(), Error::Mistake(error))
        }
    }
}
