//! The flags for a queue. clap parses no value that may hold a secret, since its errors quote values.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use salto_queue::{Access, Address, CoordinatorOptions, Credentials};

use crate::error::{Result, refuse};
use crate::flags;
use crate::session::Session;

const CREDENTIALS_VARIABLE: &str = "SALTO_QUEUE_CREDENTIALS";

/// How the server is reached.
#[derive(clap::Args)]
#[command(next_help_heading = "Many machines")]
pub struct Server {
    /// The NATS server that passes jobs to workers: nats://HOST:PORT or tls://HOST:PORT
    #[arg(long, value_name = "URL")]
    queue: Option<String>,
    /// A file with USER:PASSWORD or a token [default: the text of $SALTO_QUEUE_CREDENTIALS]
    #[arg(long, value_name = "FILE", requires = "queue")]
    queue_credentials: Option<PathBuf>,
    /// The certificate authority that signed the server's certificate, in PEM [default: the
    /// system's]
    #[arg(long, value_name = "FILE", requires = "queue")]
    queue_ca: Option<PathBuf>,
    /// This machine's certificate, in PEM, for a server that asks for one
    #[arg(long, value_name = "FILE", requires_all = ["queue", "queue_key"])]
    queue_cert: Option<PathBuf>,
    /// The key of that certificate, in PEM
    #[arg(long, value_name = "FILE", requires = "queue_cert")]
    queue_key: Option<PathBuf>,
}

/// Whether and how a command hands its jobs to workers.
#[derive(clap::Args)]
#[command(next_help_heading = "Many machines")]
pub struct Queue {
    #[command(flatten)]
    server: Server,
    /// How long to wait for a worker or the server [default: 10 for a first worker, otherwise 30]
    #[arg(long, value_name = "SECONDS", requires = "queue", value_parser = flags::seconds)]
    queue_wait: Option<Duration>,
    /// How long a worker may be silent before its job goes to another [default: 10]
    #[arg(long, value_name = "SECONDS", requires = "queue", value_parser = lease)]
    queue_lease: Option<Duration>,
}

impl Server {
    /// `None` without `--queue`.
    pub fn access(&self, session: &Session) -> Result<Option<Access>> {
        let Some(url) = &self.queue else {
            return Ok(None);
        };
        let (address, in_url) = Address::parse(url)?;
        let credentials = match (&self.queue_credentials, in_url) {
            (Some(_), Some(_)) => {
                refuse!(
                    "there are credentials both in --queue and in --queue-credentials; keep one"
                )
            }
            // The "path" may be a password that was meant for the file.
            (Some(path), None) if !path.exists() => refuse!(
                "the file given to --queue-credentials does not exist; it should hold USER:PASSWORD or a token"
            ),
            (Some(path), None) => Some(Credentials::read(path)?),
            (None, Some(credentials)) => Some(credentials),
            (None, None) => env::var_os(CREDENTIALS_VARIABLE)
                .filter(|text| !text.is_empty())
                .map(|text| Credentials::parse(&text.to_string_lossy(), CREDENTIALS_VARIABLE))
                .transpose()?,
        };
        for path in [&self.queue_credentials, &self.queue_key]
            .into_iter()
            .flatten()
        {
            session.keep_private("the queue's secret", path)?;
        }
        Ok(Some(Access {
            address,
            credentials,
            authority: self.queue_ca.clone(),
            identity: self.queue_cert.clone().zip(self.queue_key.clone()),
        }))
    }
}

impl Queue {
    /// `None` without `--queue`.
    pub fn options(&self, session: &Session) -> Result<Option<CoordinatorOptions>> {
        Ok(self
            .server
            .access(session)?
            .map(|access| CoordinatorOptions {
                access,
                lease: self.queue_lease.unwrap_or(CoordinatorOptions::LEASE),
                wait: self.queue_wait,
            }))
    }
}

fn lease(text: &str) -> Result<Duration, &'static str> {
    let lease = flags::seconds(text).ok().filter(|it| it.as_secs() >= 1);
    lease.ok_or("expected seconds from 1 to 86400")
}

/// Refuses a URL with credentials anywhere but after `--queue`, where an error would quote it.
pub fn refuse_stray_secret() -> Result<()> {
    let mut is_expected = false;
    for word in env::args_os() {
        let word = word.to_string_lossy();
        let is_value = is_expected && !word.starts_with('-') || word.starts_with("--queue=");
        if !is_value && Address::has_secret(&word) {
            refuse!("a queue's address belongs right after --queue");
        }
        is_expected = word == "--queue";
    }
    Ok(())
}
