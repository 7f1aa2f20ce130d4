//! `salto judge`.

use std::fs;
use std::path::{Path, PathBuf};

use salto_judge::{Job, StopRule};
use salto_languages::{Request, Role};
use salto_model::{Judgement, Program, Suite, Verdict};
use salto_report::json::{self, Results};
use salto_report::{Reveal, gradescope, terminal};

use crate::error::{Error, Result, refuse};
use crate::flags::{self, Overrides, Running};
use crate::queue::Queue;
use crate::session::Session;
use crate::status::Status;

/// Run programs on a problem's tests, and show each one's verdict, score and first failure
#[derive(clap::Args)]
#[command(after_help = "Examples:
  salto judge knight attempt.cpp
  salto judge tests/ first.py second.java --time-limit 1 --compare float=1e-6")]
pub struct Args {
    #[arg(help = flags::PROBLEM)]
    problem: PathBuf,
    /// A source file, a folder of sources, or an executable
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Run every case, even after its group has already failed
    #[arg(long)]
    all: bool,
    /// The cases whose input and output are shown [default: first-failure; samples with --gradescope]
    #[arg(long, value_name = "WHICH", value_parser = flags::reveal())]
    reveal: Option<Reveal>,
    /// For each program that fails, find a small input that shows it (never a secret case), and
    /// the line at which it goes wrong
    #[arg(long)]
    explain: bool,
    /// List every case, with its verdict, time and memory
    #[arg(short, long)]
    verbose: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Also write the result of one submission to this file, in Gradescope's format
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
    if gradescope.is_some() && args.submissions.len() > 1 {
        refuse!("--gradescope takes one submission; give the folder that holds its files");
    }
    // However this run ends, no earlier score is left standing.
    tell_gradescope(gradescope, gradescope::not_graded)?;
    let mut session = Session::new(&args.running)?.with_queue(&args.queue)?;
    if args.submissions.len() > 1 {
        session.bar.log_when_piped();
    }
    let upload = gradescope.and(args.submissions.first().filter(|path| path.is_dir()));
    let paths = args.submissions.iter().filter(|_| upload.is_none());
    let programs = paths.map(|path| session.submission(path));
    let mut programs: Vec<Program> = programs.collect::<Result<_>>()?;
    let (opened, suite) = session.ready(&args.problem, &args.overrides)?;
    if let Some(upload) = upload {
        session.keep_private("the submission", upload)?;
        for found in session.intake(&suite).read_one(upload)?.programs {
            match found {
                Ok(program) => programs.push(program),
                Err(ungraded) => {
                    tell_gradescope(gradescope, || gradescope::no_program(&ungraded.to_string()))?;
                    refuse!("{}: {ungraded}", upload.display());
                }
            }
        }
    }
    let search = match args.explain {
        true => session.search_to_explain(&opened, &suite)?,
        false => None,
    };
    // A mistake in the last argument should not wait for all the others to be judged.
    for program in &programs {
        check_language(&session, &suite, program, gradescope)?;
    }
    let job = |program: &Program| Job {
        suite: suite.clone(),
        program: program.clone(),
        stop_rule: flags::stop_rule(args.all, StopRule::WhenGroupFails),
        reuse: session.reuse,
    };
    let jobs: Vec<Job> = programs.iter().map(job).collect();
    let results = session.executor().execute(&jobs, &session.bar)?;
    let mut judgements: Vec<Judgement> = results.into_iter().collect::<Result<_, _>>()?;
    if args.explain {
        let mut judged: Vec<_> = programs.into_iter().zip(&mut judgements).collect();
        session.explain(search.as_ref(), &suite, &mut judged)?;
    }
    report(&session, &args, &suite, &judgements)?;
    Ok(judgements.iter().map(status).max().unwrap_or(Status::Fine))
}

fn check_language(
    session: &Session,
    suite: &Suite,
    program: &Program,
    gradescope: Option<&Path>,
) -> Result<()> {
    let language = session.judge.builder().language(&Request {
        program,
        role: Role::Submission,
        suite,
        repair: false,
    });
    if let Err(error @ salto_languages::Error::UnknownLanguage { .. }) = &language {
        tell_gradescope(gradescope, || gradescope::no_program(&error.to_string()))?;
    }
    Ok(language.map(drop)?)
}

fn report(session: &Session, args: &Args, suite: &Suite, judgements: &[Judgement]) -> Result<()> {
    let file = args.gradescope.as_deref();
    let reveal = (args.reveal).unwrap_or(file.map_or(Reveal::FirstFailure, |_| Reveal::Samples));
    tell_gradescope(file, || gradescope::results(suite, &judgements[0], reveal))?;
    if args.json {
        let entries = judgements.iter().map(|own| json::entry(suite, own, reveal));
        let results: Vec<_> = entries.collect();
        return session.print_json(Results { results });
    }
    let report = |own| terminal::judgement(suite, own, reveal, args.verbose);
    let mut reports: Vec<_> = judgements.iter().map(report).collect();
    reports.extend((judgements.len() > 1).then(|| terminal::summary(judgements)));
    session.print(&reports.join("\n"))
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
