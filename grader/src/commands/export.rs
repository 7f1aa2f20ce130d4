//! `salto export`.

use std::path::{Path, PathBuf};

use salto_formats::ExportFormat;
use salto_judge::{Job, StopRule};
use salto_model::{Silent, count};
use salto_report::visible;

use crate::error::Result;
use crate::flags::{self, Overrides, Running};
use crate::open::{Purpose, for_each_problem};
use crate::session::Session;
use crate::status::Status;

/// Write a problem as an ICPC package for another judge, or as a copy for students
#[derive(clap::Args)]
#[command(after_help = "Examples:
  salto export knight --format legacy --out knight.zip
  salto export tests/ --reference good.cpp --validator legal.py --out sums
  salto export lab3 --public --out lab3-for-students.zip")]
pub struct Args {
    #[arg(help = flags::PROBLEM_OR_FOLDER)]
    problem: PathBuf,
    /// The folder or .zip to write, which must be new or empty. Several problems each get a folder
    /// in it
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The version of the ICPC format: legacy (Kattis, DOMjudge, problemtools) or 2025-09 (BAPCtools)
    #[arg(long, default_value_t = ExportFormat::Current)]
    format: ExportFormat,
    /// Write a copy on which students can run `salto judge`: the samples and the files that a
    /// program needs, and nothing secret
    #[arg(long, conflicts_with = "format")]
    public: bool,
    /// Print the path and the notes as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
}

pub fn run(args: Args) -> Result<Status> {
    salto_formats::check_vacant(&args.out)?;
    let session = Session::new(&args.running)?;
    for_each_problem(&args.problem, |path, within| {
        let export = if args.public { export_public } else { export };
        export(
            &session,
            &args,
            path,
            &within.map_or(args.out.clone(), |within| args.out.join(within)),
        )
    })
}

fn export(session: &Session, args: &Args, path: &Path, out: &Path) -> Result<Status> {
    let mut problem = session.open(path, &args.overrides, Purpose::Read)?.problem;
    session.bar.warn_all(&problem.warnings);
    salto_authoring::supply_data(&session.judge, &mut problem, &session.bar)?;
    if args.format == ExportFormat::Legacy {
        salto_authoring::measure_examples(&session.judge, &mut problem, &session.bar)?;
    }
    let notes = salto_formats::export(&problem, args.format, out)?;
    let (out, format) = (out.display().to_string(), args.format.to_string());
    if args.json {
        session.print_json(
            serde_json::json!({"package": out, "package_format": format, "notes": notes}),
        )?;
    } else {
        let notes: String = notes
            .iter()
            .map(|note| format!("note: {}\n", visible(note)))
            .collect();
        session.print(&format!(
            "{notes}wrote {} in the {format} format\n",
            visible(&out)
        ))?;
    }
    Ok(Status::Fine)
}

fn export_public(session: &Session, args: &Args, path: &Path, out: &Path) -> Result<Status> {
    let (opened, suite) = session.ready(path, &args.overrides)?;
    let mut copy = salto_formats::export_public(&opened.problem, &suite, out)?;
    let (_, suite) = session
        .ready(out, &Overrides::default())
        .map_err(|error| error.about("the copy was written, but students could not use it"))?;
    let cases = suite.cases.len();
    if let Some(program) = opened.problem.reference {
        let job = Job {
            suite,
            program,
            stop_rule: StopRule::AtFirstFailure,
            reuse: session.reuse,
        };
        let judgement = session.judge.judge(&job, &Silent)?;
        copy.notes.extend((!judgement.is_perfect()).then(|| {
            format!(
                "the reference does not pass the copy ({}); `salto judge` on the copy shows why",
                judgement.verdict.words()
            )
        }));
    }
    let out = out.display().to_string();
    let files: Vec<_> = copy
        .files
        .iter()
        .map(|path| path.to_string_lossy())
        .collect();
    if args.json {
        session.print_json(serde_json::json!({
            "package": out,
            "package_format": "public",
            "cases": cases,
            "files": files,
            "notes": copy.notes,
        }))?;
    } else {
        let mut lines: Vec<_> = copy
            .notes
            .iter()
            .map(|note| format!("note: {note}\n"))
            .collect();
        lines.push(format!(
            "wrote {out} with {}\n",
            count(cases, "public case")
        ));
        lines.extend(
            (!files.is_empty()).then(|| format!("students can also read: {}\n", files.join(", "))),
        );
        session.print(&visible(&lines.concat()))?;
    }
    Ok(Status::Fine)
}
