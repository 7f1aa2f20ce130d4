//! Standard output and standard error.

use std::io::{self, BufWriter, Write};

use salto_report::terminal;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::status::Status;

/// A reader that has seen enough, such as `head`, is no failure.
fn finish(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.map_err(|cause| Error::from(cause).about("cannot write to standard output")),
    }
}

/// Prints a report, in colour only where that is wanted.
pub fn text(report: &str) -> Result<()> {
    finish(anstream::stdout().lock().write_all(report.as_bytes()))
}

/// Prints one line of JSON.
pub fn json(value: &impl Serialize) -> Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    finish(salto_report::json::write(&mut out, value).and_then(|()| out.flush()))
}

/// Tells of `error`, and returns the status that it calls for.
pub fn error(error: &Error) -> Status {
    let _ = anstream::stderr().write_all(terminal::error(&error.message).as_bytes());
    error.status
}
