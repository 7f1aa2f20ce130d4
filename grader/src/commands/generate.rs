//! `salto gen`.

use std::path::{Path, PathBuf};

use salto_authoring::{GenerateOptions, RunPurpose, Selection};
use salto_model::{Change, Generation, Problem, Progress, count};
use salto_report::{json, terminal, visible};

use crate::error::{Error, Result, refuse};
use crate::flags::{self, Overrides, Running};
use crate::interrupt;
use crate::open::{Opened, Purpose, for_each_problem};
use crate::session::Session;
use crate::status::Status;

const MOST_CASES: i64 = 100_000;

const AFTER_HELP: &str = "\
The inputs come from the problem's input spec or from its plan. A spec, in salto.yaml, describes \
the input's layout and bounds; a plan lists generators and their arguments. The reference \
solution supplies the answers. A family is a kind of input that a spec can make, such as a path \
or a star.

Examples:
  salto gen my-problem
  salto gen knight --seed 7 --out knight7
  salto gen my-problem --check
  salto gen my-problem --group TestB --count 500 --out more
  salto gen my-problem --list
  salto gen my-problem --family path size=1000";

/// Generate a problem's test inputs and answers
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[arg(help = flags::PROBLEM_OR_FOLDER)]
    problem: PathBuf,
    /// Make other cases of the same kinds; the seed is recorded in salto.yaml
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Make cases for this group only
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// How many cases to make for a group [default: 40, or 1 with --family]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_CASES))]
    count: Option<u32>,
    /// Make inputs of one family, with settings such as size=1000 or n=5. Without --out, one input
    /// is printed
    #[arg(long, value_name = "NAME [KEY=VALUE]", num_args = 1..)]
    #[arg(conflicts_with_all = ["check", "replace", "prune", "hashes", "json"])]
    family: Vec<String>,
    /// List the families of inputs that this problem has
    #[arg(long, conflicts_with_all = ["family", "out", "check", "replace", "count", "json"])]
    list: bool,
    /// Replace the cases that were generated from the spec. Cases that you wrote or edited stay
    #[arg(long)]
    replace: bool,
    /// Write a whole package here, and leave the problem unchanged. With --group, --count or
    /// --family, only the cases are written
    #[arg(long, value_name = "DIR", conflicts_with = "check")]
    out: Option<PathBuf>,
    /// Write nothing; exit with 1 if the stored tests differ from those that would be generated
    #[arg(long)]
    check: bool,
    /// Replace stored answers that differ from what the reference solution now prints
    #[arg(long, conflicts_with = "check")]
    update_answers: bool,
    /// Delete the cases that are in a folder of generated cases but not in the plan
    #[arg(long, conflicts_with = "check")]
    prune: bool,
    /// Also write data.sha256, so that `verify` notices a changed answer even if the tests are not
    /// kept in version control
    #[arg(long, conflicts_with = "check")]
    hashes: bool,
    /// List every case that is new or changed
    #[arg(short, long)]
    verbose: bool,
    /// Print what became of each case as JSON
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
    for_each_problem(&args.problem, |path, within| {
        let out = args.out.clone();
        let out = out.map(|out| within.map_or(out.clone(), |within| out.join(within)));
        generate(&session, &args, path, out.as_deref())
    })
}

/// Does what `args` ask for the problem at `path`.
fn generate(session: &Session, args: &Args, path: &Path, out: Option<&Path>) -> Result<Status> {
    let Opened {
        problem, is_copy, ..
    } = session.open(path, &args.overrides, Purpose::Generate)?;
    if args.list {
        return list_families(session, &problem, args.group.as_deref());
    }
    let selection = Selection {
        group: args.group.clone(),
        count: args.count.map(|count| count as usize),
        family: args.family.clone(),
        seed: args.seed,
    };
    if !args.family.is_empty() || out.is_some() && (args.group.is_some() || args.count.is_some()) {
        return write_cases_only(session, &problem, &selection, out, args.json);
    }
    if is_copy && !args.check && out.is_none() {
        refuse!(
            "{} cannot be changed where it is; add --out DIR to write a copy",
            path.display()
        );
    }
    session.bar.warn_all(&problem.warnings);
    let options = GenerateOptions {
        selection,
        replace: args.replace,
        purpose: match args.check {
            true => RunPurpose::Check,
            false => RunPurpose::Generate,
        },
        reuse: session.reuse,
    };
    let mut generation =
        salto_authoring::generate_with_spec(&session.judge, &problem, &options, &session.bar)?;
    salto_authoring::update_baseline(&problem, &mut generation, args.hashes)?;

    let finding = finding(args, &problem, &generation);
    let outcome = match finding {
        Some(finding) => finding.to_owned(),
        None if args.check => "the stored data is what the plan makes".to_owned(),
        None => write(session, args, &generation, path, out)?,
    };
    if args.json {
        let is_written = finding.is_none() && !args.check;
        session.print_json(json::generation(&problem, &generation, is_written))?;
    } else {
        let changes = terminal::generation(&generation, args.verbose);
        session.print(&format!("{changes}{}\n", visible(&outcome)))?;
    }
    Ok(finding.map_or(Status::Fine, |_| Status::Finding))
}

/// Why `--check` fails, or why nothing may be written.
fn finding(args: &Args, problem: &Problem, generation: &Generation) -> Option<&'static str> {
    let any = |is: fn(&Change) -> bool| generation.cases.iter().any(|case| is(&case.change));
    if args.check {
        let differs = any(|own| *own != Change::Unchanged) || !generation.other_files.is_empty();
        differs.then_some("the stored data differs from the plan")
    } else if any(|change| matches!(change, Change::Rejected(_))) {
        Some(match problem.spec {
            Some(_) => {
                "nothing was written; mend the case, the spec or the reference. \
                --replace makes the generated cases anew"
            }
            None => "nothing was written; mend the plan, the validator or the reference",
        })
    } else {
        (any(|change| *change == Change::AnswerChanged) && !args.update_answers).then_some(
            "nothing was written: the reference gives another answer for an unchanged input. \
            If it is right, add --update-answers",
        )
    }
}

/// Writes the data to `out`, or else to the problem at `path`, and returns the closing line.
fn write(
    session: &Session,
    args: &Args,
    generation: &Generation,
    path: &Path,
    out: Option<&Path>,
) -> Result<String> {
    // Writing is brief and safe to interrupt, but finishing it leaves no staging folder behind.
    interrupt::ignore_during(|| match out {
        Some(out) => {
            salto_authoring::write_copy(generation, session.judge.store(), out, args.prune)
        }
        None => salto_authoring::write_in_place(generation, args.prune),
    })??;
    let mut outcome = format!("{} is up to date", out.unwrap_or(path).display());
    if generation
        .cases
        .iter()
        .any(|case| case.change == Change::Unplanned)
    {
        match args.prune {
            true => outcome += ", and the cases that are not in the plan were removed",
            false => session.bar.warn(
                "the cases that are not in the plan were kept; \
                add them to it, or remove them with --prune",
            ),
        }
    }
    Ok(outcome)
}

fn list_families(session: &Session, problem: &Problem, group: Option<&str>) -> Result<Status> {
    if let Some(name) = crate::bundled::name_of(problem).filter(|_| problem.spec.is_none()) {
        session.print(
            &salto_generators::find_problem(name)
                .map_err(Error::fault)?
                .to_string(),
        )?;
        return Ok(Status::Fine);
    }
    let families = salto_authoring::list_families(problem, group)?;
    let width = families
        .iter()
        .map(|(name, _)| name.len())
        .max()
        .unwrap_or(0);
    let lines = families
        .iter()
        .map(|(name, about)| format!("{name:width$}  {about}\n"));
    session.print(&lines.collect::<String>())?;
    Ok(Status::Fine)
}

/// Writes cases into a folder of their own, or prints one input.
fn write_cases_only(
    session: &Session,
    problem: &Problem,
    selection: &Selection,
    out: Option<&Path>,
    json: bool,
) -> Result<Status> {
    if out.is_none() && selection.count.is_some_and(|count| count > 1) {
        refuse!("only one input can be printed; add --out DIR for more");
    }
    let cases = salto_authoring::loose_cases(&session.judge, problem, selection, &session.bar)?;
    match out {
        Some(out) => {
            salto_authoring::write_loose(&cases, out)?;
            if json {
                let names: Vec<_> = cases.iter().map(|case| &case.name).collect();
                session.print_json(std::collections::BTreeMap::from([("cases", names)]))?;
            } else {
                session.print(&format!(
                    "wrote {} to {}\n",
                    count(cases.len(), "case"),
                    visible(&out.to_string_lossy())
                ))?;
            }
        }
        None => session.print(&String::from_utf8_lossy(&cases[0].input.read()?))?,
    }
    Ok(Status::Fine)
}
