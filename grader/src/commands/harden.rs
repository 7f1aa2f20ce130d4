//! `salto harden`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use salto_authoring::{Budget, RunPurpose, Search, harden};
use salto_model::search::StopReason;
use salto_model::{Case, Program, Progress, Suite};
use salto_report::{search_json, terminal};

use crate::error::{Result, refuse};
use crate::flags::{self, Overrides, Running};
use crate::interrupt;
use crate::open::Purpose;
use crate::session::Session;
use crate::status::Status;

const AFTER_HELP: &str = "\
A mutant is a correct solution with one small bug put in, and the tests kill it if it fails one \
of them. For each mutant or submission that passes them all, salto searches for an input that it \
fails on. The exit status is 1 if it finds one.

Examples:
  salto harden my-problem --write
  salto harden knight --against handed-in/ --mutants 0
  salto harden tests/ --reference solution.cpp --validator legal.py";

/// Find wrong programs that pass a problem's tests, and add tests that catch them
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[arg(help = flags::PROBLEM)]
    problem: PathBuf,
    /// Also try students' submissions, from a download or a folder as for `grade`
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// Stop after about this many seconds and report what was found, as Ctrl-C does
    #[arg(long, value_name = "N", default_value = "240", value_parser = flags::seconds)]
    seconds: Duration,
    /// Add the inputs that were found to the problem, as new cases
    #[arg(long)]
    write: bool,
    /// With --write: write a whole package here, and leave the problem unchanged
    #[arg(long, value_name = "DIR", requires = "write")]
    out: Option<PathBuf>,
    /// How many mutants to try
    #[arg(long, value_name = "N", default_value_t = 200)]
    mutants: usize,
    /// Only count the mutants that the tests kill, and search for no new input
    #[arg(long, conflicts_with_all = ["write", "against"])]
    measure_only: bool,
    /// The random seed; another one gives other mutants and inputs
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
    let mut session = Session::new(&args.running)?;
    session.bar.log_when_piped();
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
    let against = args
        .against
        .as_deref()
        .map_or(Ok(Vec::new()), |path| submissions(&session, path, &suite))?;
    let search = Search::new(&session.judge, &opened.problem, suite, args.seed)?;
    if let Some(out) = &args.out {
        let (judge, bar, purpose) = (&session.judge, &session.bar, RunPurpose::Generate);
        let data =
            salto_authoring::generate(judge, &opened.problem, None, purpose, session.reuse, bar)?;
        salto_authoring::write_copy(&data, judge.store(), out, false)?;
    }
    let interrupted = interrupt::flag()?;
    let options = harden::Options {
        mutants: args.mutants,
        against: &against,
        search: !args.measure_only && has_inputs,
        reuse: session.reuse,
    };
    let budget = Budget::new(args.seconds, &interrupted);
    let mut hardening = harden::harden(&search, &options, budget, &session.bar)?;

    let target = args.out.as_ref().unwrap_or(&args.problem);
    let load = session
        .loader(&args.overrides, Purpose::Generate)
        .options()?;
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
fn submissions(session: &Session, path: &Path, suite: &Suite) -> Result<Vec<Program>> {
    session.keep_private("the class's work", path)?;
    let download = session.intake(suite).read(path, &mut |_| Ok(()))?;
    session.bar.warn_all(&download.warnings);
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
