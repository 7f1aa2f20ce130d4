//! One job on a worker: from its delivery to its acknowledgement.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::{AckKind, Message};
use salto_judge::{Error, Job, Judge};
use salto_languages::{Request, Role};
use salto_model::{Progress, Until};
use tokio::sync::SemaphorePermit;
use tokio::time::sleep;

use super::WorkerSession;
use super::fetch::FetchError;
use super::runs::Run;
use crate::error::RequestError;
use crate::message::{JobMessage, MAX_DELIVERIES, Outcome, Refusal, Rejection, Report};
use crate::objects::Objects;

/// How often a lease is renewed before it would end.
const RENEWALS: u32 = 5;
const RETRY: Duration = Duration::from_millis(500);

impl WorkerSession<'_> {
    /// Does the job in `message` and reports it. The `slot` is free again before the report.
    pub(super) async fn handle(&self, run: Rc<Run>, message: Message, slot: SemaphorePermit<'_>) {
        let renew = async {
            loop {
                sleep((run.lease / RENEWALS).max(Duration::from_millis(50))).await;
                if self.server.is_up() {
                    let _ = message.ack_with(AckKind::Progress).await;
                }
            }
        };
        let end = tokio::select! {
            end = self.process(&run, &message, slot) => end,
            never = renew => never,
        };
        let _ = message.ack_with(end).await;
        // A server with a low `max_ack_pending` holds the next job back until now.
        self.runs.wake();
    }

    /// Does the job, and returns the acknowledgement for its message.
    async fn process(&self, run: &Run, message: &Message, slot: SemaphorePermit<'_>) -> AckKind {
        let deliveries = message.info().map_or(1, |info| info.delivered);
        let give_back = |error: &RequestError| {
            (self.log)(&format!("cannot fetch a job: {error}"));
            AckKind::Nak(Some(RETRY))
        };
        let read = async {
            let objects = run.objects(&self.server).await?;
            Ok((
                objects,
                objects.decode::<JobMessage>(&message.payload).await?,
            ))
        };
        let (objects, request) = match read.await {
            Ok(read) => read,
            Err(error) if deliveries < MAX_DELIVERIES => return give_back(&error),
            // The coordinator will miss the job.
            Err(_) => return AckKind::Ack,
        };
        let name = &request.task.program.name;
        let work = async {
            if deliveries > MAX_DELIVERIES {
                return Ok(Outcome::Exhausted(format!(
                    "it was given to a worker {MAX_DELIVERIES} times, and each time that worker died or was cut off"
                )));
            }
            match self.fetcher.job(run, objects, &request).await {
                Ok(job) => Ok(self.judge(job, &request).await),
                Err(FetchError::Forbidden(why)) => Ok(Outcome::Declined(Refusal::Forbidden(why))),
                Err(FetchError::Request(error)) if deliveries < MAX_DELIVERIES => Err(error),
                Err(FetchError::Request(error)) => Ok(Outcome::Failed(format!(
                    "the worker cannot fetch the job's files: {error}"
                ))),
            }
        };
        let outcome = tokio::select! {
            biased;
            () = self.until_leaving() => Outcome::Returned,
            () = run.until_abandoned(&self.server) => {
                (self.log)(&format!("{name}: dropped, since its coordinator is gone"));
                return AckKind::Nak(None);
            }
            outcome = work => match outcome {
                Ok(outcome) => outcome,
                Err(error) => return give_back(&error),
            },
        };
        drop(slot);
        (self.log)(&format!("{name}: {}", describe(&outcome)));
        let report = Report {
            number: request.number,
            worker: self.profile.clone(),
            outcome,
        };
        match run.unless_over(self.report(run, objects, report)).await {
            Some(()) => AckKind::Ack,
            None => AckKind::Nak(None),
        }
    }

    /// Sends `report` until the coordinator confirms it.
    async fn report(&self, run: &Run, objects: &Objects, mut report: Report) {
        let mut refusals = 0;
        loop {
            self.server.until_up().await;
            match objects.encode(&report).await {
                Ok(payload) => {
                    let sent = self.server.client.request(run.id.reports(), payload.into());
                    if sent.await.is_ok() {
                        return;
                    }
                }
                Err(error) if refusals >= MAX_DELIVERIES => {
                    let why = format!("the server cannot hold the result: {error}");
                    (self.log)(&why);
                    report.outcome = Outcome::Failed(why);
                }
                Err(_) => refusals += i64::from(self.server.is_up()),
            }
            sleep(RETRY).await;
        }
    }

    async fn judge(&self, mut job: Job, request: &JobMessage) -> Outcome {
        let judge = self.worker.judges[usize::from(request.task.strict)].clone();
        let language = request.task.language.clone();
        job.reuse &= self.worker.options.reuse;
        (self.log)(&format!(
            "{}: judging on {}",
            job.program.name, job.suite.name
        ));
        // On the pool, so that compilers and runs together keep to --jobs.
        // The thread outlives this future if that is dropped, and then stops after its current case.
        let wanted = Arc::new(());
        let watched = Arc::downgrade(&wanted);
        let progress = Until(move || watched.strong_count() == 0);
        let work = move || {
            judge
                .map(&[job], |job| outcome(&judge, job, &language, &progress))
                .pop()
        };
        let outcome = tokio::task::spawn_blocking(work).await.ok().flatten();
        outcome.unwrap_or_else(|| Outcome::Failed("the worker panicked; see its log".into()))
    }
}

fn outcome(judge: &Judge, job: &Job, language: &str, progress: &dyn Progress) -> Outcome {
    let own = judge.builder().language(&Request {
        program: &job.program,
        role: Role::Submission,
        suite: &job.suite,
        repair: false,
    });
    if !own.is_ok_and(|own| own == language) {
        let why = Rejection::OtherLanguage(language.into());
        return Outcome::Declined(Refusal::Forbidden(why));
    }
    match judge.judge(job, progress) {
        Ok(judgement) => Outcome::Judged {
            settled: judge.is_settled(job, &judgement),
            judgement: Box::new(judgement),
        },
        Err(Error::Build(salto_languages::Error::MissingToolchain {
            language, reason, ..
        })) => Outcome::Declined(Refusal::Missing { language, reason }),
        Err(error) => Outcome::Failed(error.to_string()),
    }
}

fn describe(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Judged { judgement, .. } => match &judgement.fault {
            Some(fault) => format!("{}, {fault}", judgement.verdict),
            None => judgement.verdict.to_string(),
        },
        Outcome::Declined(Refusal::Missing { reason, .. }) => format!("declined, since {reason}"),
        Outcome::Declined(Refusal::Forbidden(why)) => format!("declined, since {why}"),
        Outcome::Failed(why) | Outcome::Exhausted(why) => format!("failed: {why}"),
        Outcome::Returned => "given back".into(),
    }
}
