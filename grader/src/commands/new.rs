//! `salto new`.

use std::path::{Path, PathBuf};

use salto_authoring::{GenerateOptions, RunPurpose, Selection};
use salto_formats::{Judging, LoadOptions, Template};
use salto_model::Change;
use salto_report::visible;

use crate::error::{Result, refuse};
use crate::flags::Running;
use crate::session::Session;
use crate::status::Status;

/// Create a small example problem, with tests and solutions, to turn into your own
#[derive(clap::Args)]
#[command(after_help = "Examples:
  salto new sums && salto verify sums
  salto new sums --spec --groups --checker")]
pub struct Args {
    /// The folder to make
    name: PathBuf,
    /// Generate the cases from a description of the input in salto.yaml, so that there is no
    /// generator or validator to write
    #[arg(long)]
    spec: bool,
    /// Divide the cases into scored groups
    #[arg(long)]
    groups: bool,
    /// Add a checker, for a problem with several right outputs
    #[arg(long, conflicts_with = "interactor")]
    checker: bool,
    /// Add an interactor: a program that exchanges messages with a submission while it runs
    #[arg(long)]
    interactor: bool,
    /// Print the folder and the number of cases as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Running,
}

pub fn run(args: Args) -> Result<Status> {
    let session = Session::new(&args.running)?;
    let judging = match (args.checker, args.interactor) {
        (true, _) => Judging::Checker,
        (_, true) => Judging::Interactor,
        _ => Judging::Comparison,
    };
    salto_formats::scaffold(
        &args.name,
        Template {
            spec: args.spec,
            groups: args.groups,
            judging,
        },
    )?;
    let name = args.name.display();
    let cases = write_data(&session, &args.name).map_err(|error| {
        error.about(format!(
            "{name} was made without its data, which `salto gen {name}` writes once this is mended"
        ))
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

fn write_data(session: &Session, folder: &Path) -> Result<usize> {
    let problem = salto_formats::load(
        folder,
        &LoadOptions {
            allow_missing_data: true,
            ..LoadOptions::default()
        },
    )?;
    let options = GenerateOptions {
        // The example is there to be replaced, so a few cases from its spec will do.
        selection: Selection {
            count: problem.spec.as_ref().map(|_| 10),
            ..Selection::default()
        },
        replace: false,
        purpose: RunPurpose::Generate,
        reuse: session.reuse,
    };
    let generation =
        salto_authoring::generate_with_spec(&session.judge, &problem, &options, &session.bar)?;
    for case in &generation.cases {
        if let Change::Rejected(why) = &case.change {
            refuse!("{}: {why}", case.name);
        }
    }
    salto_authoring::write_in_place(&generation, false)?;
    Ok(generation.cases.len())
}
