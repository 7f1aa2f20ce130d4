//! `salto new`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use salto_authoring::RunPurpose;
use salto_formats::LoadOptions;
use salto_model::Change;
use salto_report::visible;

use crate::flags::Running;
use crate::session::Session;
use crate::status::Status;

/// Start a problem: a small package with a plan, a validator and solutions, which passes verify
#[derive(clap::Args)]
#[command(after_help = "Example:
  salto new sums && salto verify sums")]
pub struct Args {
    /// The folder to make
    name: PathBuf,
    /// Print the folder and the number of cases as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Running,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let session = Session::new(&args.running, false)?;
    salto_formats::scaffold(&args.name)?;
    let name = args.name.display();
    let cases = write_data(&session, &args.name).with_context(|| {
        format!(
            "{name} was made without its data, which `salto gen {name}` writes once this is mended"
        )
    })?;
    if args.json {
        session.print_json(serde_json::json!({"package": name.to_string(), "cases": cases}))?;
    } else {
        let name = name.to_string();
        let name = visible(&name);
        session.print(&format!(
            "made {name}, with {cases} cases; {name}/README.md says what to change\nnext: salto verify {name}\n"
        ))?;
    }
    Ok(Status::Fine)
}

fn write_data(session: &Session, folder: &Path) -> anyhow::Result<usize> {
    let problem = salto_formats::load(folder, &LoadOptions::default())?;
    let generation = salto_authoring::generate(
        &session.judge,
        &problem,
        None,
        RunPurpose::Generate,
        session.reuse,
        &session.bar,
    )?;
    for case in &generation.cases {
        if let Change::Rejected(why) = &case.change {
            bail!("{}: {why}", case.name);
        }
    }
    salto_authoring::write_in_place(&generation, false)?;
    Ok(generation.cases.len())
}
