//! What one batch of jobs keeps on the server: a work queue, its lanes and a bucket.

use std::collections::HashSet;
use std::fmt;
use std::time::Duration;

use async_nats::RequestErrorKind;
use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use async_nats::jetstream::context::GetStreamErrorKind;
use async_nats::jetstream::stream::{self, RetentionPolicy};
use async_nats::jetstream::{ErrorCode, object_store};
use futures_util::TryStreamExt;
use serde::{Deserialize, Serialize};

use crate::error::RequestError;
use crate::objects::Objects;
use crate::server::Server;

/// How many jobs of a lane may be running. With the server's default of 1,000, further workers
/// would be idle.
const MAX_ACK_PENDING: i64 = 1 << 20;

/// Names everything of one run, so that any number of coordinators can share a server.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct RunId(u64);

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl RunId {
    pub fn new() -> Self {
        Self(crate::profile::unique())
    }

    /// The name of both its queue and its bucket.
    fn name(self) -> String {
        format!("salto-{self}")
    }

    fn bucket_stream(self) -> String {
        format!("OBJ_{}", self.name())
    }

    fn of_stream(name: &str) -> Option<Self> {
        let digits = name.trim_start_matches("OBJ_").strip_prefix("salto-")?;
        let run = Self(u64::from_str_radix(digits, 16).ok()?);
        (run.to_string() == digits).then_some(run)
    }

    /// The subject of the jobs in `lane`.
    pub fn job_subject(self, lane: impl fmt::Display) -> String {
        format!("salto.{self}.jobs.{lane}")
    }

    /// The subject of reports. The coordinator listens to it for as long as it lives.
    pub fn reports(self) -> String {
        format!("salto.{self}.reports")
    }

    /// Makes its queue and bucket, unless they are there.
    pub async fn open(self, server: &Server) -> Result<Objects, RequestError> {
        let queue = stream::Config {
            name: self.name(),
            subjects: vec![self.job_subject("*")],
            retention: RetentionPolicy::WorkQueue,
            ..Default::default()
        };
        let bucket = object_store::Config {
            bucket: self.name(),
            ..Default::default()
        };
        server.jetstream.create_stream(queue).await?;
        let bucket = server.jetstream.create_object_store(bucket).await?;
        Ok(Objects::new(bucket, server))
    }

    /// Its bucket.
    pub async fn objects(self, server: &Server) -> Result<Objects, RequestError> {
        let bucket = server.jetstream.get_object_store(self.name()).await?;
        Ok(Objects::new(bucket, server))
    }

    /// Makes a lane, unless it is there.
    pub async fn open_lane(
        self,
        server: &Server,
        lane: usize,
        lease: Duration,
    ) -> Result<(), RequestError> {
        let create = |max_ack_pending| {
            let config = pull::Config {
                durable_name: Some(format!("lane-{lane}")),
                filter_subject: self.job_subject(lane),
                ack_policy: AckPolicy::Explicit,
                ack_wait: lease,
                max_ack_pending,
                max_waiting: MAX_ACK_PENDING,
                ..Default::default()
            };
            (server.jetstream).create_consumer_on_stream(config, self.name())
        };
        // A server with a lower cap refuses the first. With 0 it chooses a number within its cap.
        if create(MAX_ACK_PENDING).await.is_err() {
            create(0).await?;
        }
        Ok(())
    }

    pub async fn lane(self, server: &Server, lane: usize) -> Result<PullConsumer, RequestError> {
        let (jetstream, name) = (&server.jetstream, format!("lane-{lane}"));
        Ok((jetstream.get_consumer_from_stream(name, self.name())).await?)
    }

    /// How many jobs are waiting or running; `None` if its queue or bucket is gone.
    pub async fn jobs_held(self, server: &Server) -> Result<Option<u64>, RequestError> {
        let mut held = None;
        for name in [self.bucket_stream(), self.name()] {
            match server.jetstream.get_stream(name).await {
                Ok(stream) => held = Some(stream.cached_info().state.messages),
                Err(error) => {
                    return match error.kind() {
                        GetStreamErrorKind::JetStream(cause)
                            if cause.error_code() == ErrorCode::STREAM_NOT_FOUND =>
                        {
                            Ok(None)
                        }
                        _ => Err(error.into()),
                    };
                }
            }
        }
        Ok(held)
    }

    /// Deletes all its data. What this fails to delete is found by [`abandoned`] later.
    pub async fn delete(self, server: &Server) {
        let delete = |name| server.jetstream.delete_stream(name);
        let _ = tokio::join!(delete(self.name()), delete(self.bucket_stream()));
    }
}

/// The runs that have data on the server, and no coordinator. A coordinator that was only
/// disconnected finds its data gone, and opens another run.
pub(crate) async fn abandoned(server: &Server) -> Result<HashSet<RunId>, RequestError> {
    let names: Vec<String> = server.jetstream.stream_names().try_collect().await?;
    let mut runs: HashSet<_> = names.iter().filter_map(|it| RunId::of_stream(it)).collect();
    for run in runs.clone() {
        let reply = server.client.request(run.reports(), "".into()).await;
        if !reply.is_err_and(|error| error.kind() == RequestErrorKind::NoResponders) {
            runs.remove(&run);
        }
    }
    Ok(runs)
}
