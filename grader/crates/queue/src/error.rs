//! Why the queue cannot be used. No error holds a secret.

use std::io;
use std::path::PathBuf;

use salto_model::Blame;

use crate::Address;

/// The user's mistake or a fault; it converts to the judge's error of the same kind.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    /// The URL is not quoted, since any part of it may be a password.
    #[error("the queue's address {0}; expected nats://HOST:PORT or tls://HOST:PORT")]
    Address(AddressError),
    #[error("{place} {reason}; expected one line, USER:PASSWORD or a token")]
    Credentials {
        place: String,
        reason: CredentialsError,
    },
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("cannot reach the queue at {server}: {cause}; is `nats-server -js` running there?")]
    Unreachable { server: Address, cause: String },
    #[error("the queue at {0} refused the user name and password, or the token")]
    WrongCredentials(Address),
    #[error(
        "the queue at {0} needs a user name and password, or a token; give them with --queue-credentials FILE"
    )]
    NoCredentials(Address),
    #[error(
        "cannot set up TLS with the queue at {server}: {cause}; see --queue-ca, --queue-cert and --queue-key"
    )]
    Tls { server: Address, cause: String },
    #[error("the server at {server} offers no JetStream ({cause}); start it as `nats-server -js`")]
    NoJetStream { server: Address, cause: String },
    #[error(
        "the server at {server} has a max_payload of {size} bytes; raise it to at least {needed}"
    )]
    PayloadTooSmall {
        server: Address,
        size: usize,
        needed: usize,
    },
    #[error("the queue at {server} has been gone for {seconds} s ({cause}); {RESUME}")]
    Gone {
        server: Address,
        seconds: u64,
        cause: String,
    },
    #[error(
        "the queue at {server} has no worker{others}; start `salto worker --queue {server}` on some machine, or wait longer with --queue-wait; {RESUME}"
    )]
    NoWorker {
        server: Address,
        /// A remark on workers that cannot be used, or nothing.
        others: String,
    },
    #[error("the queue at {server} failed: {cause}; {RESUME}")]
    Server { server: Address, cause: String },
    #[error("cannot start the queue's client: {0}")]
    Start(io::Error),
}

/// What is wrong with a server's URL.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum AddressError {
    #[error("has an unknown scheme")]
    Scheme,
    #[error("has no port from 1 to 65535 after its host")]
    Port,
    #[error("has no host name or IP address")]
    Host,
}

/// What is wrong with a text that should hold credentials.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum CredentialsError {
    #[error("is empty")]
    Empty,
    #[error("is a NATS JWT, which salto cannot use")]
    Jwt,
    #[error("has several lines")]
    SeveralLines,
}

const RESUME: &str = "finished jobs are stored, so the same command will go on from here";

impl Blame for Error {
    fn is_users_mistake(&self) -> bool {
        !matches!(
            self,
            Self::Gone { .. } | Self::Server { .. } | Self::Start(_)
        )
    }
}

impl From<Error> for salto_judge::Error {
    fn from(error: Error) -> Self {
        match error.is_users_mistake() {
            true => Self::Mistake(error.to_string()),
            false => Self::Fault(error.to_string()),
        }
    }
}

/// Why a file could not be taken from the server.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TransferError {
    #[error(
        "what arrived does not match its hash: it was damaged on the way, or the file changed while the command ran"
    )]
    Damaged,
    #[error("it is larger than this machine allows")]
    TooLarge,
}

/// Why one request to the server failed; it may work the next time. It is boxed, as in the NATS
/// client, which has an error type per request.
pub(crate) type RequestError = async_nats::Error;
