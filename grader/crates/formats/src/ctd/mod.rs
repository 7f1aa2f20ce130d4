//! An interpreter for checktestdata, the language of `.ctd` input validators.

mod failure;
mod machine;
mod number;
mod parse;
mod pattern;
mod syntax;
mod tokens;

use crate::Error;
pub use failure::IllegalInput;

/// Whether `input` is legal by `script`, and if not, where and why.
///
/// The outer error is the script's fault: it is malformed, or passes a limit.
pub fn check_ctd(script: &[u8], input: &[u8]) -> Result<Result<(), IllegalInput>, Error> {
    let script = parse::script(script.strip_prefix(b"\xef\xbb\xbf").unwrap_or(script))?;
    machine::run(&script, input)
}
