//! `salto export`.

use std::path::{Path, PathBuf};

use salto_formats::ExportFormat;
use salto_model::Progress;
use salto_report::visible;

use crate::error::Result;
use crate::flags::{Overrides, Running};
use crate::session::{self, Purpose, Session};
use crate::status::Status;

/// Write a problem as a self-contained ICPC package, for another judge
#[derive(clap::Args)]
#[command(after_help = "Examples:
  salto export knight --format legacy --out knight.zip
  salto export tests/ --reference good.cpp --validator legal.py --out sums")]
pub struct Args {
    /// A package folder, a zip, a plain folder of tests, a bundled problem's name, or a folder of problems
    problem: PathBuf,
    /// The folder or .zip to make; it must not hold anything yet. Several problems get a folder each in it
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// legacy (Kattis, DOMjudge, problemtools) or 2025-09 (BAPCtools)
    #[arg(long, default_value_t = ExportFormat::Current)]
    format: ExportFormat,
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
    let session = Session::new(&args.running, false)?;
    session::for_each_problem(&args.problem, |path, within| {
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
    problem
        .warnings
        .iter()
        .for_each(|warning| session.bar.warn(&warning.to_string()));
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
