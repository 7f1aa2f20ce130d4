//! `salto grade`.

use std::path::PathBuf;

use salto_authoring::Search;
use salto_classroom::{Batch, Deadline, GradedProblem, Layout, Request, RosterOptions};
use salto_files::{Encoding, encoding_named};
use salto_judge::StopRule;
use salto_model::Progress;
use salto_model::class::Entry;
use salto_report::folder::{self, ReportFolder};
use salto_report::{Reveal, terminal};

use crate::error::Result;
use crate::flags::{self, Overrides, Running};
use crate::output;
use crate::queue::Queue;
use crate::session::Session;
use crate::status::Status;

/// Grade a whole class: the platform's download in, gradebook and feedback out
#[derive(clap::Args)]
#[command(after_help = "Examples:
  salto grade tests/ --submissions download.zip --roster worksheet.csv --out marks
  salto grade knight robot --submissions clones/ --policy policy.yaml --out marks")]
pub struct Args {
    /// A package folder, a zip, a plain folder of tests, or a bundled problem's name
    #[arg(required = true, value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// A course platform's download, or a file, folder or archive per student
    #[arg(long, value_name = "DIR_OR_ZIP")]
    submissions: PathBuf,
    /// The form of the download's names, such as '{id}_{attempt}_{file}'; also {name}, {problem} and * [default: recognised]
    #[arg(long, value_name = "PATTERN")]
    layout: Option<Layout>,
    /// The folder for the report; an earlier report there is replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Which cases' data the students' feedback shows
    #[arg(long, value_name = "WHICH", default_value = "samples", value_parser = flags::reveal())]
    reveal: Reveal,
    /// Give each failing student a small input that shows the failure; it is never a secret case
    #[arg(long)]
    explain: bool,
    /// A YAML file with the deadline, late penalties, weights, extensions, overrides and comments
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Mark work after this time as late, in place of the policy's `due`: 2026-01-31, or "2026-01-31 17:00 Europe/Berlin"
    #[arg(long, value_name = "TIME")]
    due: Option<Deadline>,
    /// The encoding of file names and of a roster that are not Unicode [default: guessed]
    #[arg(long, value_name = "NAME", value_parser = encoding_named)]
    encoding: Option<&'static Encoding>,
    /// Run every test, even after a group has already timed out several times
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
    /// The platform's gradebook export or your own list, to be filled in as DIR/roster.csv
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// The column of ids, by header or number [default: the one that has the download's ids]
    #[arg(long, value_name = "COLUMN", requires = "roster")]
    roster_id: Option<String>,
    /// The column for the total; or, given once for each problem, for its score
    #[arg(long, value_name = "COLUMN", requires = "roster")]
    roster_column: Vec<String>,
    /// The mark for a full score [default: the roster's own maximum]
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
    let policy = args
        .policy
        .as_deref()
        .map(salto_formats::read_yaml)
        .transpose()?;
    let session = Session::new(&args.running, false)?.with_queue(&args.queue)?;
    session.keep_private("the class's work", &args.submissions)?;
    session.keep_private("the report", &args.out)?;
    if let Some(path) = &args.policy {
        session.keep_private("the policy", path)?;
        if path.metadata().is_ok_and(|about| about.len() == 0) {
            salto_model::Progress::warn(
                &session.bar,
                &format!("{}: the policy is empty", path.display()),
            );
        }
    }
    let ready = |argument: &PathBuf| session.ready(argument, &args.overrides);
    let opened: Vec<_> = args.problems.iter().map(ready).collect::<Result<_, _>>()?;
    let (mut problems, mut searches) = (Vec::new(), Vec::new());
    for (opened, suite) in &opened {
        if args.explain {
            searches.push((
                suite,
                Search::for_explaining(
                    &session.judge,
                    &opened.problem,
                    suite.clone(),
                    &session.bar,
                )?,
            ));
        }
        problems.push(GradedProblem {
            title: opened.problem.title.clone(),
            suite: suite.clone(),
            reference: opened.problem.reference.clone(),
            starter: opened.problem.starter.clone(),
        });
    }
    folder::check_apart(&args.out, &args.submissions)?;
    let has_roster = args.roster.roster.is_some();
    let request = Request {
        problems,
        layout: args.layout,
        submissions: args.submissions,
        out: args.out.clone(),
        roster: args.roster.roster,
        roster_options: RosterOptions {
            id_column: args.roster.roster_id,
            columns: args.roster.roster_column,
            maximum: args.roster.roster_max,
        },
        encoding: args.encoding,
        due: args.due,
        policy: args.policy.zip(policy),
    };
    let (judge, bar) = (&session.judge, &session.bar);
    let mut batch = Batch::read(
        request,
        judge.builder().registry(),
        judge.tier(),
        judge.store(),
    )?;
    let report = ReportFolder::open(&args.out, has_roster, bar)?;
    bar.say(&format!(
        "class: {}, from {}",
        salto_model::count(batch.class.students.len(), "student"),
        batch.class.platform
    ));
    batch.judge(
        session.executor(),
        flags::stop_rule(args.all, StopRule::AfterTimeouts),
        session.reuse,
        bar,
    )?;
    for (index, (suite, search)) in searches.iter().enumerate() {
        if let Some(search) = search {
            salto_authoring::explain(search, &mut batch.judged(index), session.reuse, bar)?;
        }
        salto_authoring::diagnose(judge, suite, &mut batch.judged(index), session.reuse, bar);
    }
    let mut class = batch.finish();
    class.sandbox = session.tier();
    let moved = report.write(&class, args.reveal)?;

    // With --json, standard output is for the document alone.
    let show = |text: &str| {
        if args.json {
            bar.show(text);
            return Ok(());
        }
        session.print(text)
    };
    show(&terminal::setup_warnings(&class))?;
    for warning in &class.warnings {
        bar.warn(&warning.to_string().replace('\n', " "));
    }
    if args.json {
        show(&terminal::class_summary(&class))?;
        show(
            &moved
                .as_deref()
                .map(terminal::moved_marks)
                .unwrap_or_default(),
        )?;
        bar.clear();
        output::json(&folder::results(&class))?;
    } else {
        show(&terminal::class(&class, moved.as_deref(), &args.out))?;
    }
    let mut entries = class.students.iter().flat_map(|student| &student.entries);
    Ok(if entries.any(Entry::is_fault) {
        Status::Fault
    } else {
        Status::Fine
    })
}
