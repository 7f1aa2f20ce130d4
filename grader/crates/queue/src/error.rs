//! Why the queue cannot be used. No error holds a secret.

use std::io;
use std::path::PathBuf;

use salto_model::Blame;

use crate::Address;

/// The user's mistake or a fault; it converts to the judge's error of the same kind.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The URL is wrong. It is not quoted, since any part of it may be a password.
    #[error("the queue's address {0}; expected nats://HOST:PORT or tls://HOST:PORT")]
    Address(AddressError),
    /// A file or variable does not hold credentials that salto can use.
    #[error("{place} {reason}; expected one line, USER:PASSWORD or a token")]
    Credentials {
        /// The file or variable.
        place: String,
        /// What is wrong with it.
        reason: CredentialsError,
    },
    /// A file of credentials or certificates cannot be read.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Nothing answers, or it is not a NATS server.
    #[error("cannot reach the queue at {server}: {cause}; is `nats-server -js` running there?")]
    Unreachable {
        /// The server.
        server: Address,
        /// What happened.
        cause: String,
    },
    /// The server does not take these credentials.
    #[error("the queue at {0} refused the user name and password, or the token")]
    WrongCredentials(Address),
    /// The server wants credentials.
    #[error(
        "the queue at {0} needs a user name and password, or a token; give them with --queue-credentials FILE"
    )]
    NoCredentials(Address),
    /// The handshake failed.
    #[error(
        "cannot set up TLS with the queue at {server}: {cause}; see --queue-ca, --queue-cert and --queue-key"
    )]
    Tls {
        /// The server.
        server: Address,
        /// What happened.
        cause: String,
    },
    /// The server cannot keep a queue.
    #[error("the server at {server} offers no JetStream ({cause}); start it as `nats-server -js`")]
    NoJetStream {
        /// The server.
        server: Address,
        /// What it said.
        cause: String,
    },
    /// The server's messages are too small for salto's.
    #[error(
        "the server at {server} has a max_payload of {size} bytes; raise it to at least {needed}"
    )]
    PayloadTooSmall {
        /// The server.
        server: Address,
        /// Its limit.
        size: usize,
        /// The least that will do.
        needed: usize,
    },
    /// The server went away and stayed away.
    #[error("the queue at {server} has been gone for {seconds} s ({cause}); {RESUME}")]
    Gone {
        /// The server.
        server: Address,
        /// How long it was waited for.
        seconds: u64,
        /// Why the last try to reach it failed.
        cause: String,
    },
    /// Nobody takes jobs.
    #[error(
        "the queue at {server} has no worker{others}; start `salto worker --queue {server}` on some machine, or wait longer with --queue-wait; {RESUME}"
    )]
    NoWorker {
        /// The server.
        server: Address,
        /// A remark on workers that cannot be used, or nothing.
        others: String,
    },
    /// The server is there, but keeps failing.
    #[error("the queue at {server} failed: {cause}; {RESUME}")]
    Server {
        /// The server.
        server: Address,
        /// What it said.
        cause: String,
    },
    /// This machine is out of threads or descriptors.
    #[error("cannot start the queue's client: {0}")]
    Start(io::Error),
}

/// What is wrong with a server's URL.
#[derive(Debug, thiserror::Error)]
pub enum AddressError {
    /// It is neither `nats` nor `tls`.
    #[error("has an unknown scheme")]
    Scheme,
    /// The port is not a number, or out of range.
    #[error("has no port from 1 to 65535 after its host")]
    Port,
    /// The host is missing or malformed.
    #[error("has no host name or IP address")]
    Host,
}

/// What is wrong with a text that should hold credentials.
#[derive(Debug, thiserror::Error)]
pub enum CredentialsError {
    /// It holds only white space.
    #[error("is empty")]
    Empty,
    /// It is a `.creds` file.
    #[error("is a NATS JWT, which salto cannot use")]
    Jwt,
    /// It has more than one line.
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
