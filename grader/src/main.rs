//! The salto command: arguments and wiring. The work is done by the crates under `crates/`.

mod builtin;
mod bundled;
mod commands;
mod error;
mod flags;
mod interrupt;
mod open;
mod output;
mod queue;
mod session;
mod status;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::status::Status;

/// Grade programs, generate test suites, and check reference solutions for regressions.
#[derive(Parser)]
#[command(name = "salto", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  salto show knight
  salto judge knight attempt.cpp
  salto grade tests/ --submissions download.zip --out marks

Exit status:
  0  nothing is wrong
  1  a submission is not accepted, a check fails, or a failing input was found
  2  there is a mistake in the command or its files
  3  the grader or a checker failed";

fn main() -> ExitCode {
    if let Some(status) = builtin::run_if_asked() {
        return status;
    }
    if let Err(error) = queue::refuse_stray_secret() {
        return output::error(&error).into();
    }
    let command = Cli::parse().command;
    // A panic has printed its message; its own status would be none of the four.
    let status = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| command.run())) {
        Ok(Ok(status)) => status,
        Ok(Err(error)) => output::error(&error),
        Err(_) => Status::Fault,
    };
    status.into()
}
