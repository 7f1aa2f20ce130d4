//! An interpreter for checktestdata, the language of `.ctd` input validators.

mod failure;
mod machine;
mod number;
mod parse;
mod pattern;
mod syntax;
mod tokens;

pub use failure::{CtdError, IllegalInput};

/// Checks that `input` is legal by `script`.
pub fn check_ctd(script: &[u8], input: &[u8]) -> Result<(), CtdError> {
    machine::run(&parse::script(script)?, input)
}
