//! `salto verify`.

use std::path::{Path, PathBuf};

use salto_authoring::Verifier;
use salto_judge::StopRule;
use salto_model::{CheckStatus, Verification, count};
use salto_report::{json, junit, terminal};

use crate::error::{Error, Result, refuse};
use crate::flags::{self, Overrides, Running};
use crate::open::Purpose;
use crate::output;
use crate::queue::Queue;
use crate::session::Session;
use crate::status::Status;

const AFTER_HELP: &str = "\
It checks that every input is legal, that the reference solution gives the stored answers, and \
that each example submission gets the verdict and the score that the problem expects of it. The \
exit status is 1 if a check fails.

Examples:
  salto verify
  salto verify knight my-problem --junit report.xml";

/// Check that a problem's tests, answers and example solutions agree with each other
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// Problem packages, folders of them, or bundled problems [default: every package in or below
    /// the current folder]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Run every case, even in a group that has already failed and timed out
    #[arg(long)]
    all: bool,
    /// Also write the checks as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// List every warning and failed check
    #[arg(short, long)]
    verbose: bool,
    /// Print the checks and results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    queue: Queue,
}

pub fn run(args: Args) -> Result<Status> {
    let packages = packages(&args.problems)?;
    let session = Session::new(&args.running)?.with_queue(&args.queue)?;
    let verifier = Verifier {
        judge: &session.judge,
        executor: session.executor(),
        stop_rule: flags::stop_rule(args.all, StopRule::AfterTimeouts),
        reuse: session.reuse,
        progress: &session.bar,
    };
    let verify = |path| {
        Ok::<_, Error>(
            verifier.verify(&mut session.open(path, &args.overrides, Purpose::Read)?.problem)?,
        )
    };
    let (mut verified, mut unusable, mut statuses) = (Vec::new(), Vec::new(), Vec::new());
    for path in &packages {
        match verify(path) {
            Ok(found) => {
                if !args.json {
                    session.print(
                        &(terminal::verification(&found, args.verbose)
                            + if packages.len() > 1 { "\n" } else { "" }),
                    )?;
                }
                statuses.push(status(&found));
                verified.push(found);
            }
            Err(error) => {
                session.bar.clear();
                statuses.push(output::error(&error));
                unusable.push(json::Unusable {
                    package: path.display().to_string(),
                    error: error.message,
                });
            }
        }
    }
    if let Some(path) = &args.junit {
        std::fs::write(
            path,
            junit::report(&verified, &unusable).map_err(Error::fault)?,
        )
        .map_err(Error::user_path(format!("cannot write {}", path.display())))?;
    }
    if args.json {
        session.print_json(json::verifications(&verified, &unusable))?;
    } else if packages.len() > 1 {
        let fine = statuses
            .iter()
            .filter(|&&status| status == Status::Fine)
            .count();
        session.print(&format!(
            "{fine} of {} verified\n",
            count(packages.len(), "package")
        ))?;
    }
    Ok(statuses.into_iter().max().unwrap_or(Status::Fine))
}

/// What `arguments` name, where a folder of packages stands for them all.
fn packages(arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
    if arguments.is_empty() {
        let found = salto_formats::find_packages(Path::new("."));
        if found.is_empty() {
            refuse!(
                "there is no package in or below the current folder; name one, or a bundled problem: salto verify knight"
            );
        }
        return Ok(found);
    }
    let expand = |path: &PathBuf| {
        Some(salto_formats::find_packages(path))
            .filter(|found| path.is_dir() && !found.is_empty())
            .unwrap_or_else(|| vec![path.clone()])
    };
    Ok(arguments.iter().flat_map(expand).collect())
}

fn status(found: &Verification) -> Status {
    match found.status() {
        CheckStatus::Passed | CheckStatus::Skipped | CheckStatus::Warning => Status::Fine,
        CheckStatus::Failed => Status::Finding,
        CheckStatus::Fault => Status::Fault,
    }
}
