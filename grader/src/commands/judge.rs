//! `salto judge`.

use std::fs;
use std::path::{Path, PathBuf};

use salto_authoring::Search;
use salto_judge::{Job, StopRule};
use salto_languages::{Request, Role};
use salto_model::{Judgement, Verdict};
use salto_report::json::{self, Results};
use salto_report::{Reveal, gradescope, terminal};

use crate::error::{Error, Result, refuse};
use crate::flags::{self, Overrides, Running};
use crate::queue::Queue;
use crate::session::Session;
use crate::status::Status;

/// Judge submissions: the verdict, the score per group, and the first failure
#[derive(clap::Args)]
#[command(after_help = "Examples:
  salto judge knight attempt.cpp
  salto judge tests/ first.py second.java --time-limit 1 --compare float=1e-6")]
pub struct Args {
    /// A package folder, a zip, a plain folder of tests, or a bundled problem's name
    problem: PathBuf,
    /// A source file, a folder of sources, or an executable
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Run every case, also after a group has failed
    #[arg(long)]
    all: bool,
    /// Which cases' data is shown [default: first-failure; samples with --gradescope]
    #[arg(long, value_name = "WHICH", value_parser = flags::reveal())]
    reveal: Option<Reveal>,
    /// Show a small input on which each failing submission fails, and the line at which it goes wrong; it is never a secret case
    #[arg(long)]
    explain: bool,
    /// List every case
    #[arg(short, long)]
    verbose: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Write Gradescope's results.json too, for one submission
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    queue: Queue,
}

pub fn run(args: Args) -> Result<Status> {
    let gradescope = args.gradescope.as_deref();
    if !(gradescope.is_none() || args.submissions.len() == 1) {
        refuse!("--gradescope takes one submission; give the folder that holds its files");
    }
    // However this run ends, no earlier score is left standing.
    tell_gradescope(gradescope, gradescope::not_graded)?;
    let session =
        Session::new(&args.running, args.submissions.len() > 1)?.with_queue(&args.queue)?;
    let mut programs = Vec::new();
    let upload = gradescope.and(args.submissions.first().filter(|path| path.is_dir()));
    if upload.is_none() {
        for path in &args.submissions {
            programs.push(session.submission(path)?);
        }
    }
    let (opened, suite) = session.ready(&args.problem, &args.overrides)?;
    if let Some(upload) = upload {
        session.keep_private("the submission", upload)?;
        match session.intake(&suite.name).read_one(upload)?.programs.remove(0) {
            Ok(program) => programs.push(program),
            Err(ungraded) => {
                tell_gradescope(gradescope, || gradescope::no_program(&ungraded.to_string()))?;
                refuse!("{}: {}", upload.display(), ungraded);
            }
        }
    }
    let search = args
        .explain
        .then(|| {
            Search::for_explaining(&session.judge, &opened.problem, suite.clone(), &session.bar)
        })
        .transpose()?
        .flatten();
    let stop_rule = flags::stop_rule(args.all, StopRule::WhenGroupFails);
    let mut jobs = Vec::new();
    for program in programs {
        // A mistake in the last argument should not wait for all the others to be judged.
        session
            .judge
            .builder()
            .language(&Request {
                program: &program,
                role: Role::Submission,
                suite: &suite,
                repair: false,
            })
            .or_else(|error| {
                if let salto_languages::Error::UnknownLanguage { .. } = error {
                    tell_gradescope(gradescope, || gradescope::no_program(&error.to_string()))?;
                }
                Err(Error::from(error))
            })?;
        jobs.push(Job {
            suite: suite.clone(),
            program,
            stop_rule,
            reuse: session.reuse,
        });
    }
    let mut judgements = session
        .executor()
        .execute(&jobs, &session.bar)?
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    if args.explain {
        let mut judged: Vec<_> = jobs
            .iter()
            .map(|job| job.program.clone())
            .zip(&mut judgements)
            .collect();
        if let Some(search) = search {
            salto_authoring::explain(&search, &mut judged, session.reuse, &session.bar)?;
        }
        salto_authoring::diagnose(
            &session.judge,
            &suite,
            &mut judged,
            session.reuse,
            &session.bar,
        );
    }

    let reveal = args
        .reveal
        .unwrap_or(gradescope.map_or(Reveal::FirstFailure, |_| Reveal::Samples));
    tell_gradescope(gradescope, || {
        gradescope::results(&suite, &judgements[0], reveal)
    })?;
    if args.json {
        let results: Vec<_> = judgements
            .iter()
            .map(|judgement| json::entry(&suite, judgement, reveal))
            .collect();
        session.print_json(Results { results })?;
    } else {
        let mut reports: Vec<_> = judgements
            .iter()
            .map(|judgement| terminal::judgement(&suite, judgement, reveal, args.verbose))
            .collect();
        reports.extend((judgements.len() > 1).then(|| terminal::summary(&judgements)));
        session.print(&reports.join("\n"))?;
    }
    Ok(judgements.iter().map(status).max().unwrap_or(Status::Fine))
}

fn tell_gradescope(file: Option<&Path>, results: impl FnOnce() -> String) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    let folder = file.parent().map_or(Ok(()), fs::create_dir_all);
    folder
        .and_then(|()| fs::write(file, results()))
        .map_err(Error::user_path(format!("--gradescope {}", file.display())))
}

fn status(judgement: &Judgement) -> Status {
    match judgement.verdict {
        Verdict::Je => Status::Fault,
        Verdict::Ac => Status::Fine,
        _ => Status::Finding,
    }
}
