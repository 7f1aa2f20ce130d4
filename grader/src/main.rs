//! The salto command: arguments and wiring. The work is done by the crates under `crates/`.

mod builtin;
mod bundled;
mod commands;
mod error;
mod flags;
mod interrupt;
mod output;
mod queue;
mod session;
mod status;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::status::Status;

/// Grade programs, generate test suites and keep reference solutions honest.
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

Exit status: 0 nothing wrong, 1 a finding, 2 a mistake in the command or its files, 3 a fault of the grader or a checker.";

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
