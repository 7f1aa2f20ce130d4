//! `salto completions` and `salto man`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::error::{Error, Result};
use crate::status::Status;
use crate::{Cli, output};

/// Print a tab-completion script for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  salto completions bash > ~/.local/share/bash-completion/completions/salto"
)]
pub struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

/// Print the man page of salto, or of one command
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  salto man > ~/.local/share/man/man1/salto.1\n  salto man judge | man -l -"
)]
pub struct ManArgs {
    /// A command, such as judge
    command: Option<String>,
}

pub fn completions(args: CompletionsArgs) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "salto", &mut script);
    output::text(&String::from_utf8_lossy(&script))?;
    Ok(Status::Fine)
}

pub fn man(args: ManArgs) -> Result<Status> {
    let mut salto = Cli::command();
    salto.build();
    let command = match &args.command {
        None => &salto,
        Some(name) => salto.find_subcommand(name).ok_or_else(|| {
            Error::mistake(format!(
                "salto has no command called {name}; salto --help lists them"
            ))
        })?,
    };
    let mut page = Vec::new();
    clap_mangen::Man::new(command.clone()).render(&mut page)?;
    output::text(&String::from_utf8_lossy(&page))?;
    Ok(Status::Fine)
}
