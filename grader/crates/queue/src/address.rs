//! A server's address, and separately its credentials.

use std::fmt;
use std::net::Ipv6Addr;
use std::path::Path;

use percent_encoding::percent_decode_str;

use crate::{AddressError, CredentialsError, Error};

const DEFAULT_PORT: u16 = 4222;

/// A server's address. It holds no credentials, so it may be shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub(crate) tls: bool,
    host: String,
    port: u16,
}

/// Credentials for a server. It has no `Debug`, so that nothing can print it.
#[derive(Clone, PartialEq, Eq)]
pub enum Credentials {
    /// A user's name and password.
    User(String, String),
    /// A token.
    Token(String),
}

impl Address {
    /// Reads `[nats://|tls://][USER:PASSWORD@|TOKEN@]HOST[:PORT]`.
    ///
    /// The credentials reach to the last `@`. A URL library would end them at a `/` or `#` in a
    /// password, and take the rest of it for the host, which messages show.
    pub fn parse(url: &str) -> Result<(Self, Option<Credentials>), Error> {
        let (scheme, rest) = url.trim().split_once("://").unwrap_or(("nats", url.trim()));
        let tls = scheme.eq_ignore_ascii_case("tls");
        if !tls && !scheme.eq_ignore_ascii_case("nats") {
            return Err(Error::Address(AddressError::Scheme));
        }
        let (secret, place) = rest.rsplit_once('@').unwrap_or(("", rest));
        let place = place.trim_end_matches('/');
        let (host, port) = match place.rsplit_once(':').filter(|_| !place.ends_with(']')) {
            Some((host, port)) => (host, port.parse().ok().filter(|&port| port != 0)),
            None => (place, Some(DEFAULT_PORT)),
        };
        let port = port.ok_or(Error::Address(AddressError::Port))?;
        let is_host = match host.strip_prefix('[').and_then(|ip| ip.strip_suffix(']')) {
            Some(ip) => ip.parse::<Ipv6Addr>().is_ok(),
            None => host
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-._".contains(c)),
        };
        if host.is_empty() || !is_host {
            return Err(Error::Address(AddressError::Host));
        }
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let credentials = (!secret.is_empty()).then(|| Credentials::split(secret, decode));
        let host = host.to_owned();
        Ok((Self { tls, host, port }, credentials))
    }

    /// Whether `text` holds a server's address with credentials, so that it must not be quoted.
    pub fn has_secret(text: &str) -> bool {
        text.rsplit_once('@').is_some_and(|(before, _)| {
            let before = before.to_ascii_lowercase();
            let is_bare =
                before.contains(':') && !Path::new(text).exists() && !before.contains('/');
            is_bare || before.contains("nats://") || before.contains("tls://")
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.tls { "tls" } else { "nats" };
        write!(f, "{scheme}://{}:{}", self.host, self.port)
    }
}

impl Credentials {
    /// Reads `USER:PASSWORD` or a token, with no escapes. An error names `place`.
    pub fn parse(text: &str, place: &str) -> Result<Self, Error> {
        let reason = match text.trim() {
            "" => CredentialsError::Empty,
            text if text.contains("BEGIN NATS") => CredentialsError::Jwt,
            text if text.contains('\n') => CredentialsError::SeveralLines,
            line => return Ok(Self::split(line, str::to_owned)),
        };
        let place = place.to_owned();
        Err(Error::Credentials { place, reason })
    }

    /// Reads the credentials in the file at `path`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(|cause| Error::File {
            path: path.to_owned(),
            cause,
        })?;
        Self::parse(&salto_files::to_text(&bytes), &path.to_string_lossy())
    }

    fn split(text: &str, decode: impl Fn(&str) -> String) -> Self {
        match text.split_once(':') {
            Some((user, password)) => Self::User(decode(user), decode(password)),
            None => Self::Token(decode(text)),
        }
    }
}
