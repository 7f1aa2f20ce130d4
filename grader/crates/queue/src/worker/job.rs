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

use super::Shift;
use super::fetch::Unfit;
use super::runs::Run;
use crate::error::Trouble;
use crate::message::{MOST_DELIVERIES, Outcome, Refusal, Report, Ticket};

/// How often a lease is renewed before it would end.
const RENEWALS: u32 = 5;
const RETRY: Duration = Duration::from_millis(500);

impl Shift<'_> {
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
            end = self.attend(&run, &message, slot) => end,
            never = renew => never,
        };
        let _ = message.ack_with(end).await;
    }

    /// What the server is to be told about the message.
    async fn attend(&self, run: &Run, message: &Message, slot: SemaphorePermit<'_>) -> AckKind {
        let deliveries = message.info().map_or(1, |info| info.delivered);
        let give_back = |trouble: &Trouble| {
            (self.log)(&format!("cannot fetch a job: {trouble}"));
            AckKind::Nak(Some(RETRY))
        };
        let read = async {
            let objects = run.objects(&self.server).await?;
            Ok((objects, objects.unwrap::<Ticket>(&message.payload).await?))
        };
        let (objects, ticket) = match read.await {
            Ok(read) => read,
            Err(trouble) if deliveries < MOST_DELIVERIES => return give_back(&trouble),
            // The coordinator will miss the ticket.
            Err(_) => return AckKind::Ack,
        };
        let work = async {
            if deliveries > MOST_DELIVERIES {
                return Ok(Outcome::Exhausted(format!(
                    "it was given to a worker {MOST_DELIVERIES} times, and each time that worker died or was cut off"
                )));
            }
            match self.fetcher.job(run, objects, &ticket).await {
                Ok(job) => Ok(self.judge(job, &ticket).await),
                Err(Unfit::Forbidden(why)) => Ok(Outcome::Declined(Refusal::Forbidden(why))),
                Err(Unfit::Trouble(trouble)) if deliveries < MOST_DELIVERIES => Err(trouble),
                Err(Unfit::Trouble(trouble)) => Ok(Outcome::Failed(format!(
                    "the worker cannot fetch the job's files: {trouble}"
                ))),
            }
        };
        let outcome = tokio::select! {
            biased;
            () = self.until_leaving() => Outcome::Returned,
            () = run.until_abandoned(&self.server) => {
                (self.log)(&format!("{}: dropped, since its coordinator is gone", ticket.task.program.name));
                return AckKind::Nak(None);
            }
            outcome = work => match outcome {
                Ok(outcome) => outcome,
                Err(trouble) => return give_back(&trouble),
            },
        };
        drop(slot);
        (self.log)(&format!(
            "{}: {}",
            ticket.task.program.name,
            words(&outcome)
        ));
        let mut report = Report {
            number: ticket.number,
            worker: self.profile.clone(),
            outcome,
        };
        let insist = async {
            let mut refusals = 0;
            loop {
                self.server.until_up().await;
                match objects.wrap(&report).await {
                    Ok(payload) => {
                        if self
                            .server
                            .client
                            .request(run.id.reports(), payload.into())
                            .await
                            .is_ok()
                        {
                            return;
                        }
                    }
                    Err(trouble) if refusals >= MOST_DELIVERIES => {
                        let why = format!("the server cannot hold the result: {trouble}");
                        (self.log)(&why);
                        report.outcome = Outcome::Failed(why);
                    }
                    Err(_) => refusals += i64::from(self.server.is_up()),
                }
                sleep(RETRY).await;
            }
        };
        match run.unless_over(insist).await {
            Some(()) => AckKind::Ack,
            None => AckKind::Nak(None),
        }
    }

    async fn judge(&self, mut job: Job, ticket: &Ticket) -> Outcome {
        let judge = self.worker.judges[usize::from(ticket.task.strict)].clone();
        let language = ticket.task.language.clone();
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
        let why = format!("the language table does not take it for {language}");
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

fn words(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Judged { judgement, .. } => match &judgement.fault {
            Some(fault) => format!("{}, {fault}", judgement.verdict),
            None => judgement.verdict.to_string(),
        },
        Outcome::Declined(Refusal::Missing { reason: why, .. } | Refusal::Forbidden(why)) => {
            format!("declined, since {why}")
        }
        Outcome::Failed(why) | Outcome::Exhausted(why) => format!("failed: {why}"),
        Outcome::Returned => "given back".into(),
    }
}
