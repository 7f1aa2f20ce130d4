//! An interpreter for checktestdata, the language of `.ctd` input validators.

mod machine;
mod number;
mod parse;
mod pattern;
mod syntax;
mod tokens;

use crate::Error;

/// Whether `input` is legal by `script`, and if not, where and why.
///
/// The outer error is the script's fault: it is malformed, or runs on and on without reading.
pub fn check_ctd(script: &[u8], input: &[u8]) -> Result<Result<(), String>, Error> {
    let script = parse::script(script.strip_prefix(b"\xef\xbb\xbf").unwrap_or(script))?;
    machine::run(&script, input)
}
