//! `salto harden`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use salto_authoring::{Budget, RunPurpose, Search, harden};
use salto_model::search::StopReason;
use salto_model::{Case, Program, Progress};
use salto_report::{search_json, terminal};

use crate::error::{Result, refuse};
use crate::flags::{self, Overrides, Running};
use crate::interrupt;
use crate::session::{self, Purpose, Session};
use crate::status::Status;

/// Measure a suite with mutants and real submissions, and add the tests that it lacks
#[derive(clap::Args)]
#[command(after_help = "Examples:
  salto harden my-problem --write
  salto harden knight --against handed-in/ --mutants 0
  salto harden tests/ --reference solution.cpp --validator legal.py")]
pub struct Args {
    /// A package folder, a zip, a plain folder of tests, or a bundled problem's name
    problem: PathBuf,
    /// Real submissions, as `grade` takes them; those that pass are searched for a failing input
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// Stop after about this long, with what is known so far; so does Ctrl-C
    #[arg(long, value_name = "N", default_value = "240", value_parser = flags::seconds)]
    seconds: Duration,
    /// Add the inputs that were found to the data and the plan
    #[arg(long)]
    write: bool,
    /// With --write: write a whole package here, and leave the original alone
    #[arg(long, value_name = "DIR", requires = "write")]
    out: Option<PathBuf>,
    /// How many mutants to try
    #[arg(long, value_name = "N", default_value_t = 200)]
    mutants: usize,
    /// Only count the mutants killed, and search for nothing
    #[arg(long, conflicts_with_all = ["write", "against"])]
    measure_only: bool,
    /// Try other mutants and other random inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// List the killed mutants too
    #[arg(short, long)]
    verbose: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
}

pub fn run(args: Args) -> Result<Status> {
    let session = Session::new(&args.running, true)?;
    if args.mutants == 0 && args.against.is_none() {
        refuse!("with --mutants 0 there is nothing to measure the suite with; add --against DIR");
    }
    let (opened, suite) = session.ready_for_search(&args.problem, &args.overrides)?;
    if args.write && opened.is_copy && args.out.is_none() {
        refuse!(
            "{} cannot be changed where it is; add --out DIR to write a copy",
            args.problem.display()
        );
    }
    let has_inputs = suite.cases.iter().any(Case::has_input) || suite.build.unit_tests.is_none();
    if !has_inputs && (args.write || args.against.is_some()) {
        refuse!(
            "{} has only unit tests, which salto measures but cannot write; leave out --write and --against",
            args.problem.display()
        );
    }
    let against = args.against.as_deref().map_or(Ok(Vec::new()), |path| {
        submissions(&session, path, &suite.name)
    })?;
    let search = Search::new(&session.judge, &opened.problem, suite, args.seed)?;
    if let Some(out) = &args.out {
        salto_authoring::write_copy(
            &salto_authoring::generate(
                &session.judge,
                &opened.problem,
                None,
                RunPurpose::Generate,
                session.reuse,
                &session.bar,
            )?,
            session.judge.store(),
            out,
            false,
        )?;
    }
    let interrupted = interrupt::flag()?;
    let options = harden::Options {
        mutants: args.mutants,
        against: &against,
        search: !args.measure_only && has_inputs,
        reuse: session.reuse,
    };
    let mut hardening = harden::harden(
        &search,
        &options,
        Budget::new(args.seconds, &interrupted),
        &session.bar,
    )?;

    let target = args.out.as_ref().unwrap_or(&args.problem);
    let load = session::load_options(
        session.judge.store(),
        &args.overrides,
        session.languages_file.as_deref(),
        Purpose::Generate,
    )?;
    // What was found is reported even if it cannot be written.
    let written = if args.write {
        harden::write(&search, &mut hardening, target, &load)
    } else {
        Ok(())
    };
    if let Some(out) = args
        .out
        .as_ref()
        .filter(|_| hardening.ending != StopReason::Finished)
    {
        hardening.warnings.push(format!(
            "to go on, run `salto harden {} --write`",
            out.display()
        ));
    }
    if args.json {
        session.print_json(search_json::hardening(&hardening))?;
    } else {
        session.print(&terminal::hardening(&hardening, args.verbose))?;
    }
    written?;
    Ok(if hardening.found_a_gap() {
        Status::Finding
    } else {
        Status::Fine
    })
}

/// The programs in a folder or a class's download, each named by its student.
fn submissions(session: &Session, path: &Path, problem: &str) -> Result<Vec<Program>> {
    session.keep_private("the class's work", path)?;
    let download = session.intake(problem).read(path, &mut |_| Ok(()))?;
    download
        .warnings
        .iter()
        .for_each(|warning| session.bar.warn(&warning.to_string()));
    let mut programs = Vec::new();
    for upload in download.uploads {
        match upload.programs.into_iter().next() {
            Some(Ok(program)) if program.name.contains(&upload.id) => programs.push(program),
            Some(Ok(program)) => programs.push(Program {
                name: format!("{}: {}", upload.id, program.name),
                ..program
            }),
            _ => session.bar.warn(&format!(
                "{} is left out, since it has no program that can be read",
                upload.id
            )),
        }
    }
    Ok(programs)
}
