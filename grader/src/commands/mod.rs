//! The commands, a file each.

mod doctor;
mod export;
mod generate;
mod grade;
mod harden;
mod judge;
mod manual;
mod new;
mod show;
mod spec;
mod stress;
mod verify;
mod worker;

use crate::error::Result;
use crate::status::Status;

/// What salto is asked to do.
#[derive(clap::Subcommand)]
pub enum Command {
    Judge(judge::Args),
    Grade(grade::Args),
    Gen(generate::Args),
    Spec(spec::Args),
    Verify(verify::Args),
    New(new::Args),
    Export(export::Args),
    Stress(stress::Args),
    Harden(harden::Args),
    Show(show::Args),
    Doctor(doctor::Args),
    Worker(worker::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    /// Does it.
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Judge(args) => judge::run(args),
            Self::Grade(args) => grade::run(args),
            Self::Gen(args) => generate::run(args),
            Self::Spec(args) => spec::run(args),
            Self::Verify(args) => verify::run(args),
            Self::New(args) => new::run(args),
            Self::Export(args) => export::run(args),
            Self::Stress(args) => stress::run(args),
            Self::Harden(args) => harden::run(args),
            Self::Show(args) => show::run(args),
            Self::Doctor(args) => doctor::run(args),
            Self::Worker(args) => worker::run(args),
            Self::Completions(args) => manual::completions(args),
            Self::Man(args) => manual::man(args),
        }
    }
}
