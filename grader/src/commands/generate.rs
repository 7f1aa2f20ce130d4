//! `salto gen`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use salto_authoring::{GenerateOptions, RunPurpose, Selection};
use salto_model::{Change, Problem, Progress, count};
use salto_report::{json, terminal, visible};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::error::{Error, Result, refuse};
use crate::flags::{Overrides, Running};
use crate::session::{self, Opened, Purpose, Session};
use crate::status::Status;

const MOST_CASES: i64 = 100_000;

/// Write a problem's tests and answers from its input spec or its plan
#[derive(Clone, clap::Args)]
#[command(after_help = "Examples:
  salto gen my-problem
  salto gen knight --seed 7 --out knight7
  salto gen my-problem --check
  salto gen my-problem --group TestB --count 500 --out more
  salto gen my-problem --list
  salto gen my-problem --family path size=1000")]
pub struct Args {
    /// A package folder, a zip, a plain folder of tests, a bundled problem's name, or a folder of problems
    problem: PathBuf,
    /// Make another suite of the same shapes; the seed is recorded in salto.yaml
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Make cases for this group only
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// How many cases to make for a group [default: 40, or 1 with --family]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_CASES))]
    count: Option<u32>,
    /// Make inputs of one family, with settings such as size=1000 or n=5. Without --out, print one
    #[arg(long, value_name = "NAME [KEY=VALUE]", num_args = 1.., conflicts_with_all = ["check", "replace", "prune", "hashes", "json"])]
    family: Vec<String>,
    /// List the families
    #[arg(long, conflicts_with_all = ["family", "out", "check", "replace", "count", "json"])]
    list: bool,
    /// Make the cases that came from the spec anew. Your own cases, and any that you edited, stay
    #[arg(long)]
    replace: bool,
    /// Write here, and leave the original alone: a whole package, or only cases with --group, --count or --family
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

pub fn run(args: Args) -> Result<Status> {
    let session = Session::new(&args.running, false)?;
    session::for_each_problem(&args.problem, |path, within| {
        let out = args
            .out
            .as_ref()
            .map(|out| within.map_or(out.clone(), |within| out.join(within)));
        generate(
            &session,
            Args {
                problem: path.to_owned(),
                out,
                ..args.clone()
            },
        )
    })
}

fn generate(session: &Session, args: Args) -> Result<Status> {
    let Opened {
        problem, is_copy, ..
    } = session.open(&args.problem, &args.overrides, Purpose::Generate)?;
    let selection = Selection {
        group: args.group,
        count: args.count.map(|count| count as usize),
        family: args.family,
        seed: args.seed,
    };
    if args.list {
        return list_families(session, &problem, selection.group.as_deref());
    }
    if !selection.family.is_empty()
        || args.out.is_some() && (selection.group.is_some() || selection.count.is_some())
    {
        return write_apart(
            session,
            &problem,
            &selection,
            args.out.as_deref(),
            args.json,
        );
    }
    if is_copy && !args.check && args.out.is_none() {
        refuse!(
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
    let options = GenerateOptions {
        selection,
        replace: args.replace,
        purpose,
        reuse: session.reuse,
    };
    let mut generation =
        salto_authoring::generate_with_spec(&session.judge, &problem, &options, &session.bar)?;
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
            match problem.spec {
                Some(_) => "nothing was written; mend the case, the spec or the reference. --replace makes the generated cases anew",
                None => "nothing was written; mend the plan, the validator or the reference",
            }.to_owned(),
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

fn list_families(session: &Session, problem: &Problem, group: Option<&str>) -> Result<Status> {
    if let Some(name) = crate::bundled::name_of(problem).filter(|_| problem.spec.is_none()) {
        session.print(
            &salto_generators::find_problem(name)
                .map_err(Error::fault)?
                .to_string(),
        )?;
        return Ok(Status::Fine);
    }
    let families = salto_authoring::list_families(problem, group)?;
    let width = families
        .iter()
        .map(|(name, _)| name.len())
        .max()
        .unwrap_or(0);
    let lines = families
        .iter()
        .map(|(name, about)| format!("{name:width$}  {about}\n"));
    session.print(&lines.collect::<String>())?;
    Ok(Status::Fine)
}

/// Writes cases into a folder of their own, or prints one input.
fn write_apart(
    session: &Session,
    problem: &Problem,
    selection: &Selection,
    out: Option<&Path>,
    json: bool,
) -> Result<Status> {
    if out.is_none() && selection.count.is_some_and(|count| count > 1) {
        refuse!("only one input can be printed; add --out DIR for more");
    }
    let cases = salto_authoring::loose_cases(&session.judge, problem, selection, &session.bar)?;
    match out {
        Some(out) => {
            salto_authoring::write_loose(&cases, out)?;
            if json {
                let names: Vec<_> = cases.iter().map(|case| &case.name).collect();
                session.print_json(std::collections::BTreeMap::from([("cases", names)]))?;
            } else {
                session.print(&format!(
                    "wrote {} to {}\n",
                    count(cases.len(), "case"),
                    visible(&out.to_string_lossy())
                ))?;
            }
        }
        None => session.print(&String::from_utf8_lossy(&cases[0].input.read()?))?,
    }
    Ok(Status::Fine)
}
