//! Runs salto's jobs on many machines, over NATS JetStream. Internal to salto, with no stable API.
//!
//! A [`Coordinator`] opens a `run` on the `server`: a work queue, and a bucket of files named by
//! hash (`objects`). Jobs with the same needs share a lane, which is a consumer of that queue. A
//! [`Worker`] takes jobs from the lanes that its `profile` suits. The server keeps the leases and
//! delivers a dead worker's job again. Their messages are in `message`.

mod address;
mod contents;
mod coordinator;
mod error;
mod message;
mod objects;
mod profile;
mod run;
mod server;
mod worker;

pub use address::{Address, Credentials};
pub use coordinator::{Coordinator, CoordinatorOptions};
pub use error::{AddressError, CredentialsError, Error};
pub use server::Access;
pub use worker::{Caps, Worker, WorkerOptions};
