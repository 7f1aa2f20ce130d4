//! `salto gen`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::bail;
use salto_authoring::RunPurpose;
use salto_model::{Change, Progress};
use salto_report::{json, terminal, visible};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::flags::{Overrides, Running};
use crate::session::{Opened, Purpose, Session};
use crate::status::Status;

/// Write a problem's tests and answers from its plan
#[derive(clap::Args)]
#[command(after_help = "Examples:
  salto gen my-problem
  salto gen knight --seed 7 --out knight7
  salto gen my-problem --check")]
pub struct Args {
    /// A package folder, a zip, a plain folder of tests, or a bundled problem's name
    problem: PathBuf,
    /// Make another suite of the same shapes; the seed is recorded in salto.yaml
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write a whole package here, and leave the original alone
    #[arg(long, value_name = "DIR", conflicts_with = "check")]
    out: Option<PathBuf>,
    /// Write nothing, and fail if the stored data differs from the plan
    #[arg(long)]
    check: bool,
    /// Replace stored answers that the reference no longer agrees with
    #[arg(long, conflicts_with = "check")]
    update_answers: bool,
    /// Remove the cases that lie among planned ones but are not in the plan
    #[arg(long, conflicts_with = "check")]
    prune: bool,
    /// Also write data.sha256, which lets `verify` guard the reference when the data is not committed
    #[arg(long, conflicts_with = "check")]
    hashes: bool,
    /// Name every case that differs
    #[arg(short, long)]
    verbose: bool,
    /// Print what became of each case as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let session = Session::new(&args.running, false)?;
    let Opened {
        problem, is_copy, ..
    } = session.open(&args.problem, &args.overrides, Purpose::Generate)?;
    if is_copy && !args.check && args.out.is_none() {
        bail!(
            "{} cannot be changed where it is; add --out DIR to write a copy",
            args.problem.display()
        );
    }
    problem
        .warnings
        .iter()
        .for_each(|warning| session.bar.warn(&warning.to_string()));
    let purpose = if args.check {
        RunPurpose::Check
    } else {
        RunPurpose::Generate
    };
    let mut generation = salto_authoring::generate(
        &session.judge,
        &problem,
        args.seed,
        purpose,
        session.reuse,
        &session.bar,
    )?;
    salto_authoring::update_baseline(&problem, &mut generation, args.hashes)?;
    let any = |is: fn(&Change) -> bool| generation.cases.iter().any(|case| is(&case.change));

    let (status, written, outcome) = if args.check {
        match any(|change| *change != Change::Unchanged) || !generation.other_files.is_empty() {
            true => (
                Status::Finding,
                false,
                "the stored data differs from the plan".to_owned(),
            ),
            false => (
                Status::Fine,
                false,
                "the stored data is what the plan makes".to_owned(),
            ),
        }
    } else if any(|change| matches!(change, Change::Rejected(_))) {
        (
            Status::Finding,
            false,
            "nothing was written; mend the plan, the validator or the reference".to_owned(),
        )
    } else if any(|change| *change == Change::AnswerChanged) && !args.update_answers {
        let why = "nothing was written: the reference gives another answer for an unchanged input. If it is right, add --update-answers";
        (Status::Finding, false, why.to_owned())
    } else {
        // Writing is brief and safe to interrupt, but finishing it leaves no staging folder behind.
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::default())?;
        }
        match &args.out {
            Some(out) => {
                salto_authoring::write_copy(&generation, session.judge.store(), out, args.prune)?
            }
            None => salto_authoring::write_in_place(&generation, args.prune)?,
        }
        let mut outcome = format!(
            "{} is up to date",
            args.out.as_ref().unwrap_or(&args.problem).display()
        );
        match any(|change| *change == Change::Unplanned) {
            true if args.prune => outcome += ", and the cases that are not in the plan were removed",
            true => session.bar.warn("the cases that are not in the plan were kept; add them to it, or remove them with --prune"),
            false => {}
        }
        (Status::Fine, true, outcome)
    };
    if args.json {
        session.print_json(json::generation(&problem, &generation, written))?;
    } else {
        session.print(&format!(
            "{}{}\n",
            terminal::generation(&generation, args.verbose),
            visible(&outcome)
        ))?;
    }
    Ok(status)
}
