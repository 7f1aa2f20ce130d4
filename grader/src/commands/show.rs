//! `salto show`.

use std::path::PathBuf;

use salto_model::Progress;
use salto_report::terminal::Overview;
use salto_report::{Bar, json};

use crate::flags::Overrides;
use crate::output;
use crate::session::{self, Purpose};
use crate::status::Status;

/// Read a problem's statement, limits and samples
#[derive(clap::Args)]
#[command(after_help = "Example:\n  salto show knight")]
pub struct Args {
    /// A package folder, a zip, a plain folder of tests, or a bundled problem's name
    problem: PathBuf,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let opened = session::open(
        &session::store()?,
        &args.problem,
        &Overrides::default(),
        None,
        Purpose::Read,
    )?;
    let bar = Bar::new(false);
    bar.say(&format!("problem: {}", opened.origin));
    opened
        .problem
        .warnings
        .iter()
        .for_each(|warning| bar.warn(&warning.to_string()));
    let overview = Overview::read(&opened.problem)?;
    if args.json {
        output::json(&json::overview(&overview))?
    } else {
        output::text(&overview.to_string())?
    }
    Ok(Status::Fine)
}
