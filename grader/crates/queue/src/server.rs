//! The connection to the server.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use async_nats::connection::State;
use async_nats::{Client, ConnectError, ConnectErrorKind, ConnectOptions, Event, jetstream};
use futures_util::StreamExt;
use tokio::time::sleep;

use crate::{Address, Credentials, Error};

/// How long the server has to answer anything.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(5);
/// A server that was started along with this command needs a moment.
const STARTUP_WAIT: Duration = Duration::from_secs(2);
/// The smallest `max_payload` that the messages which cannot be split fit in.
const MIN_PAYLOAD: usize = 1024;
const RETRY: Duration = Duration::from_millis(200);

/// All that it takes to reach a server.
#[derive(Clone)]
pub struct Access {
    /// Where it is.
    pub address: Address,
    /// The user name and password, or the token.
    pub credentials: Option<Credentials>,
    /// The PEM file of the authority that signed its certificate, instead of the system's.
    pub authority: Option<PathBuf>,
    /// The PEM files of this machine's certificate and key.
    pub identity: Option<(PathBuf, PathBuf)>,
}

/// A connection that reconnects by itself.
pub(crate) struct Server {
    pub address: Address,
    pub client: Client,
    pub jetstream: jetstream::Context,
    last_error: Arc<Mutex<String>>,
}

/// Runs `work` to its end on this thread. Threads that it leaves running are not waited for.
pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> Result<T, Error> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(Error::Start)?;
    let result = runtime.block_on(work);
    runtime.shutdown_background();
    Ok(result)
}

impl Access {
    fn options(&self) -> Result<ConnectOptions, Error> {
        let readable = |path: &PathBuf| match std::fs::read(path) {
            Ok(_) => Ok(path.clone()),
            Err(cause) => Err(Error::File {
                path: path.clone(),
                cause,
            }),
        };
        let mut options = match self.credentials.clone() {
            Some(Credentials::User(user, password)) => {
                ConnectOptions::with_user_and_password(user, password)
            }
            Some(Credentials::Token(token)) => ConnectOptions::with_token(token),
            None => ConnectOptions::new(),
        };
        if let Some(path) = &self.authority {
            options = options.add_root_certificates(readable(path)?);
        }
        if let Some((certificate, key)) = &self.identity {
            options = options.add_client_certificate(readable(certificate)?, readable(key)?);
        }
        Ok(options
            .name("salto")
            .require_tls(self.wants_tls())
            .connection_timeout(TIMEOUT)
            .request_timeout(Some(TIMEOUT))
            // A server that loses power closes no connection.
            .ping_interval(TIMEOUT)
            .reconnect_delay_callback(|tries| RETRY * tries.saturating_sub(1).min(3) as u32))
    }

    fn wants_tls(&self) -> bool {
        self.address.tls || self.authority.is_some() || self.identity.is_some()
    }

    fn explain(&self, error: &ConnectError) -> Error {
        use ConnectErrorKind::{Authentication, AuthorizationViolation, Tls};
        let (server, cause) = (self.address.clone(), error.to_string());
        let says = |words: &[&str]| words.iter().any(|it| cause.to_lowercase().contains(it));
        // A server that rejects the handshake may just close the connection.
        let is_tls = says(&["certificate", "alert", "tls", "corrupt message"])
            || self.wants_tls() && says(&["broken pipe", "reset"]);
        match error.kind() {
            Authentication | AuthorizationViolation => match self.credentials {
                Some(_) => Error::WrongCredentials(server),
                None => Error::NoCredentials(server),
            },
            kind if kind == Tls || is_tls => Error::Tls { server, cause },
            _ => Error::Unreachable { server, cause },
        }
    }
}

impl Server {
    /// Connects, and makes sure that the server can keep a queue.
    pub async fn connect(access: &Access) -> Result<Self, Error> {
        let (started, last_error) = (Instant::now(), Arc::<Mutex<String>>::default());
        let client = loop {
            let latest = last_error.clone();
            let options = access.options()?.event_callback(move |event| {
                let mut latest = latest.lock().unwrap_or_else(PoisonError::into_inner);
                match event {
                    Event::ServerError(error) => *latest = error.to_string(),
                    Event::ClientError(error) => *latest = error.to_string(),
                    Event::Disconnected => *latest = "the connection was closed".into(),
                    _ => {}
                }
                async {}
            });
            let connected = options.connect(access.address.to_string()).await;
            match connected.map_err(|error| access.explain(&error)) {
                Err(Error::Unreachable { .. }) if started.elapsed() < STARTUP_WAIT => {
                    sleep(RETRY).await;
                }
                other => break other?,
            }
        };
        let mut jetstream = jetstream::new(client.clone());
        jetstream.set_timeout(TIMEOUT);
        let address = access.address.clone();
        if let Some(Err(error)) = jetstream.stream_names().next().await {
            return Err(Error::NoJetStream {
                server: address,
                cause: error.to_string(),
            });
        }
        let server = Self {
            address,
            client,
            jetstream,
            last_error,
        };
        server.require_payload(MIN_PAYLOAD)?;
        Ok(server)
    }

    /// Fails unless the server takes a message of `needed` bytes.
    pub fn require_payload(&self, needed: usize) -> Result<(), Error> {
        match self.client.max_payload() {
            size if size < needed => Err(Error::PayloadTooSmall {
                server: self.address.clone(),
                size,
                needed,
            }),
            _ => Ok(()),
        }
    }

    pub fn is_up(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// Returns once there is a connection.
    pub async fn until_up(&self) {
        while !self.is_up() {
            sleep(RETRY).await;
        }
    }

    /// The last thing that went wrong with the connection.
    pub fn last_error(&self) -> String {
        let latest = self.last_error.lock();
        latest.unwrap_or_else(PoisonError::into_inner).clone()
    }
}
