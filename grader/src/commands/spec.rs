//! `salto spec`.

use std::path::{Path, PathBuf};

use salto_model::Progress;

use crate::error::{Error, Result, refuse};
use crate::flags::{self, Overrides, Running};
use crate::open::Purpose;
use crate::session::Session;
use crate::status::Status;

const AFTER_HELP: &str = "\
An input spec describes the layout and the bounds of a problem's input, and `salto gen` makes \
tests from it. With a validator, the bounds are those that it accepts; without one, those that \
the existing tests reach. Check the draft against the statement.

Examples:
  salto spec tests/
  salto spec tests/ --validator legal.py --write";

/// Draft a description of a problem's input from its existing tests
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[arg(help = flags::PROBLEM)]
    problem: PathBuf,
    /// Add the draft to the problem's salto.yaml
    #[arg(long)]
    write: bool,
    /// Print the draft as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
}

pub fn run(args: Args) -> Result<Status> {
    let session = Session::new(&args.running)?;
    let opened = session.open(&args.problem, &args.overrides, Purpose::Generate)?;
    let (mut problem, path) = (opened.problem, args.problem.join("salto.yaml"));
    if args.write && opened.is_copy {
        refuse!(
            "{} cannot be changed where it is; leave out --write",
            args.problem.display()
        );
    }
    if args.write && problem.spec.is_some() {
        refuse!(
            "{} has a spec already; leave out --write to see the draft",
            path.display()
        );
    }
    session.bar.warn_all(&problem.warnings);
    if problem.suite.cases.iter().any(|case| !case.input.exists()) {
        salto_authoring::supply_data(&session.judge, &mut problem, &session.bar)?;
    }
    let draft = salto_authoring::draft_spec(&session.judge, &problem, &session.bar)?;
    let validated = !problem.validators.is_empty();
    let source = match validated {
        true => {
            "Each bound was widened until the validator refused. A wrong layout or a missing rule can leave one too narrow."
        }
        false => "The bounds are only those that the cases reach.",
    };
    let indented = |text: &str| {
        text.lines()
            .map(|line| format!("  {line}\n"))
            .collect::<String>()
    };
    let yaml = format!(
        "# Drafted from the cases; check it against the statement.\n# {source}\ninput: |\n{}constraints: |\n{}",
        indented(&draft.input),
        indented(&draft.constraints)
    );
    if draft.is_doubtful {
        session
            .bar
            .warn("the layout is a guess: there are few cases, or lines that no count explains");
    }
    if draft.allows_illegal_inputs {
        session.bar.warn("the validator refuses some inputs that this draft allows: its layout is wrong, or it lacks a rule");
    }
    if args.write {
        append(&path, &yaml)
            .map_err(|error| error.about(format!("cannot add the draft to {}", path.display())))?;
        session
            .bar
            .say(&format!("added the draft to {}", path.display()));
    }
    if args.json {
        session.print_json(serde_json::json!({
            "problem": problem.suite.name,
            "input": draft.input,
            "constraints": draft.constraints,
            "validated": validated,
            "written": args.write,
        }))?;
    } else {
        session.print(&yaml)?;
    }
    Ok(Status::Fine)
}

/// Adds `yaml` to the end of the settings at `path`, in their own encoding.
fn append(path: &Path, yaml: &str) -> Result<()> {
    let old = if path.exists() {
        std::fs::read(path).map_err(Error::user_path("cannot read it"))?
    } else {
        Vec::new()
    };
    let decoded = salto_files::decode(&old, None);
    if decoded.text.trim_start().starts_with('{') {
        refuse!("it is written in braces; paste the draft in yourself");
    }
    let gap = if decoded.text.is_empty() { "" } else { "\n" };
    let update = salto_files::FolderUpdate::begin(path.parent().unwrap_or(path), || ())?;
    update.copy(
        "salto.yaml",
        &decoded
            .encode(&format!("{}{gap}{yaml}", decoded.text))
            .into(),
    )?;
    Ok(update.commit()?)
}
