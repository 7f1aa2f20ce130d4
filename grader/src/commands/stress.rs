//! `salto stress`.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use salto_authoring::{Budget, Search};
use salto_report::{search_json, terminal};

use crate::error::{Error, Result, refuse};
use crate::flags::{self, Overrides, Running};
use crate::interrupt;
use crate::session::Session;
use crate::status::Status;

const AFTER_HELP: &str = "\
The submission is compared with the problem's reference solution, or with --reference, on the \
stored tests and on new random inputs. The exit status is 1 if it fails on one.

Examples:
  salto stress knight attempt.cpp --out found
  salto stress tests/ attempt.py --reference slow.py --validator legal.py --seconds 60";

/// Find a small input on which a submission fails
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[arg(help = flags::PROBLEM)]
    problem: PathBuf,
    /// A source file, a folder of sources, or an executable
    submission: PathBuf,
    /// Stop after this many seconds and show the smallest input so far, as Ctrl-C does
    #[arg(long, value_name = "N", default_value = "30", value_parser = flags::seconds)]
    seconds: Duration,
    /// Write the input and its answer to DIR/smallest.in and DIR/smallest.ans
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The random seed; another one gives other inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
}

pub fn run(args: Args) -> Result<Status> {
    let session = Session::new(&args.running)?;
    let program = session.submission(&args.submission)?;
    let (opened, suite) = session.ready_for_search(&args.problem, &args.overrides)?;
    if suite.build.unit_tests.is_some() && !suite.cases.iter().any(salto_model::Case::has_input) {
        refuse!(
            "{} has only unit tests, and no input to vary; `salto harden` measures them",
            suite.name
        );
    }
    let search = Search::new(&session.judge, &opened.problem, suite, args.seed)?;
    let interrupted = interrupt::flag()?;
    if let Some(out) = &args.out {
        fs::create_dir_all(out).map_err(Error::user_path(format!("--out {}", out.display())))?;
    }
    let stress = salto_authoring::stress(
        &search,
        &program,
        Budget::new(args.seconds, &interrupted),
        &session.bar,
    )?;

    if args.json {
        session.print_json(search_json::stress(&stress))?;
    } else {
        session.print(&terminal::stress(&stress))?;
    }
    let Some(finding) = &stress.finding else {
        return Ok(Status::Fine);
    };
    if let Some(out) = &args.out {
        let case = &finding.case;
        for (path, content) in [
            (out.join("smallest.in"), &case.input),
            (out.join("smallest.ans"), &case.answer),
        ] {
            content
                .read()
                .and_then(|bytes| fs::write(&path, bytes))
                .map_err(Error::user_path(format!("cannot write {}", path.display())))?;
        }
        session.bar.say(&format!(
            "wrote smallest.in and smallest.ans in {}",
            out.display()
        ));
    }
    Ok(Status::Finding)
}
