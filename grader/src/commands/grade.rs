//! `salto grade`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use salto_classroom::{Batch, Deadline, GradedProblem, Layout, Policy, Request, RosterOptions};
use salto_files::{Encoding, encoding_named};
use salto_judge::{ReadySuite, StopRule};
use salto_model::class::{Class, Entry};
use salto_model::{Progress, count};
use salto_report::folder::{self, MovedMark, ReportFolder};
use salto_report::{Reveal, terminal};

use crate::error::Result;
use crate::flags::{self, Overrides, Running};
use crate::open::Opened;
use crate::output;
use crate::queue::Queue;
use crate::session::Session;
use crate::status::Status;

const AFTER_HELP: &str = "\
Open DIR/index.html afterwards. To regrade, run the same command again: only what has changed is \
run. The exit status is 0 whatever the marks are.

Examples:
  salto grade tests/ --submissions download.zip --roster worksheet.csv --out marks
  salto grade knight robot --submissions clones/ --policy policy.yaml --out marks";

/// Grade a class: write a report, a gradebook, and a feedback page for each student
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[arg(required = true, value_name = "PROBLEM", help = flags::PROBLEM)]
    problems: Vec<PathBuf>,
    /// The download from your course platform, or a folder with a file, folder or archive for
    /// each student
    #[arg(long, value_name = "DIR_OR_ZIP")]
    submissions: PathBuf,
    /// How the download's files are named, if salto does not recognise the platform, such as
    /// '{id}_{attempt}_{file}'; {name}, {problem} and * may be used too
    #[arg(long, value_name = "PATTERN")]
    layout: Option<Layout>,
    /// The folder for the report; an earlier report there is replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The cases whose input and output students may see
    #[arg(long, value_name = "WHICH", default_value = "samples", value_parser = flags::reveal())]
    reveal: Reveal,
    /// Give each student whose program fails a small input that shows it; never a secret case
    #[arg(long)]
    explain: bool,
    /// A YAML file with the deadline, late penalties, weights, extensions, overrides and comments
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// The deadline, such as 2026-01-31 or "2026-01-31 17:00 Europe/Berlin"; it replaces the
    /// policy's. Late work is labelled, and only a policy takes points off
    #[arg(long, value_name = "TIME")]
    due: Option<Deadline>,
    /// The encoding of the roster and of file names, if they are not Unicode, such as
    /// windows-1252 [default: detected]
    #[arg(long, value_name = "NAME", value_parser = encoding_named)]
    encoding: Option<&'static Encoding>,
    /// Run every case, even in a group that has already failed and timed out twice
    #[arg(long)]
    all: bool,
    /// Print results.json instead of the summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    roster: RosterArgs,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    queue: Queue,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The roster")]
struct RosterArgs {
    /// The platform's gradebook export, or your own list of students. A copy with the marks filled
    /// in is written to DIR/roster.csv
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// The column of student ids, by header or number [default: the one with the download's ids]
    #[arg(long, value_name = "COLUMN", requires = "roster")]
    roster_id: Option<String>,
    /// The column that gets the total, by header or number. For a column per problem, repeat it in
    /// the order of the problems
    #[arg(long, value_name = "COLUMN", requires = "roster")]
    roster_column: Vec<String>,
    /// The mark that a full score is scaled to [default: the roster's own maximum]
    #[arg(long, value_name = "POINTS", requires = "roster", value_parser = points)]
    roster_max: Option<f64>,
}

fn points(text: &str) -> Result<f64, &'static str> {
    let points = text
        .parse()
        .ok()
        .filter(|points| (0.01..=1e9).contains(points));
    points.ok_or("expected a number above 0, such as 20 or 7.5")
}

pub fn run(args: Args) -> Result<Status> {
    let policy = args.policy.as_deref().map(salto_formats::read_yaml);
    let policy: Option<Policy> = policy.transpose()?;
    let session = Session::new(&args.running)?.with_queue(&args.queue)?;
    let (judge, bar) = (&session.judge, &session.bar);
    session.keep_private("the class's work", &args.submissions)?;
    session.keep_private("the report", &args.out)?;
    if let Some(path) = &args.policy {
        session.keep_private("the policy", path)?;
        if path.metadata().is_ok_and(|about| about.len() == 0) {
            bar.warn(&format!("{}: the policy is empty", path.display()));
        }
    }
    let ready = |argument: &PathBuf| session.ready(argument, &args.overrides);
    let problems: Vec<_> = args.problems.iter().map(ready).collect::<Result<_>>()?;
    let mut searches = Vec::new();
    for (opened, suite) in problems.iter().filter(|_| args.explain) {
        searches.push((suite, session.search_to_explain(opened, suite)?));
    }
    folder::check_apart(&args.out, &args.submissions)?;
    let (request, registry) = (
        request(&args, &problems, policy),
        judge.builder().registry(),
    );
    let mut batch = Batch::read(request, registry, judge.tier(), judge.store())?;
    let report = ReportFolder::open(&args.out, args.roster.roster.is_some(), bar)?;
    let students = count(batch.class.students.len(), "student");
    bar.say(&format!("class: {students}, from {}", batch.class.platform));

    let stop_rule = flags::stop_rule(args.all, StopRule::AfterTimeouts);
    batch.judge(session.executor(), stop_rule, session.reuse, bar)?;
    for (index, (suite, search)) in searches.iter().enumerate() {
        session.explain(search.as_ref(), suite, &mut batch.judged(index))?;
    }
    let mut class = batch.finish();
    class.sandbox = session.tier();
    let moved = report.write(&class, args.reveal)?;
    match args.json {
        true => print_json(&session, &class, moved.as_deref())?,
        false => print(&session, &class, moved.as_deref(), &args.out)?,
    }
    let mut entries = class.students.iter().flat_map(|student| &student.entries);
    Ok(match entries.any(Entry::is_fault) {
        true => Status::Fault,
        false => Status::Fine,
    })
}

fn request(args: &Args, problems: &[(Opened, Arc<ReadySuite>)], policy: Option<Policy>) -> Request {
    let problem = |(opened, suite): &(Opened, Arc<ReadySuite>)| GradedProblem {
        title: opened.problem.title.clone(),
        suite: suite.clone(),
        reference: opened.problem.reference.clone(),
        starter: opened.problem.starter.clone(),
    };
    Request {
        problems: problems.iter().map(problem).collect(),
        layout: args.layout.clone(),
        submissions: args.submissions.clone(),
        out: args.out.clone(),
        roster: args.roster.roster.clone(),
        roster_options: RosterOptions {
            id_column: args.roster.roster_id.clone(),
            columns: args.roster.roster_column.clone(),
            maximum: args.roster.roster_max,
        },
        encoding: args.encoding,
        due: args.due.clone(),
        policy: args.policy.clone().zip(policy),
    }
}

fn warn(session: &Session, class: &Class) {
    for warning in &class.warnings {
        session.bar.warn(&warning.to_string().replace('\n', " "));
    }
}

fn print(session: &Session, class: &Class, moved: Option<&[MovedMark]>, out: &Path) -> Result<()> {
    session.print(&terminal::setup_warnings(class))?;
    warn(session, class);
    session.print(&terminal::class(class, moved, out))
}

/// Standard output is for the document alone, so the summary goes to standard error.
fn print_json(session: &Session, class: &Class, moved: Option<&[MovedMark]>) -> Result<()> {
    let bar = &session.bar;
    bar.show(&terminal::setup_warnings(class));
    warn(session, class);
    bar.show(&terminal::class_summary(class));
    bar.show(&moved.map(terminal::moved_marks).unwrap_or_default());
    bar.clear();
    output::json(&folder::results(class))
}
