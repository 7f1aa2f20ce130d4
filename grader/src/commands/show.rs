//! `salto show`.

use std::path::{Path, PathBuf};

use salto_files::ReadText;
use salto_languages::{Language, Registry, starter};
use salto_model::{Case, Content, Problem, Progress, Suite};
use salto_report::terminal::Overview;
use salto_report::{Bar, drawing, json, visible};

use crate::error::{Error, Result, refuse};
use crate::flags::{Overrides, Running};
use crate::session::{self, Purpose, Session};
use crate::status::Status;
use crate::{bundled, output};

/// Read a problem's statement, limits and samples, or look at one case
#[derive(clap::Args)]
#[command(after_help = "Examples:
  salto show knight
  salto show knight TestB/20-detour --svg detour.svg
  salto show robot found/smallest.in")]
pub struct Args {
    /// A package folder, a zip, a plain folder of tests, or a bundled problem's name
    problem: PathBuf,
    /// A case's name or the end of it, or an input file. A bundled problem's is drawn, with a best route
    case: Option<String>,
    /// Also write the drawing to this file
    #[arg(long, value_name = "FILE", requires = "case")]
    svg: Option<PathBuf>,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let mut opened = session::open(
        &session::store()?,
        &args.problem,
        &Overrides::default(),
        None,
        Purpose::Read,
    )?;
    let bar = Bar::new(false);
    if opened.problem.suite.build.unit_tests.is_some() {
        // Only a run of the reference tells the tests.
        opened = Session::new(&Running::default(), false)?.open(
            &args.problem,
            &Overrides::default(),
            Purpose::Read,
        )?;
    } else {
        bar.say(&format!("problem: {}", opened.origin));
    }
    opened
        .problem
        .warnings
        .iter()
        .for_each(|warning| bar.warn(&warning.to_string()));
    if let Some(case) = &args.case {
        return show_case(&opened.problem, case, &args);
    }
    let mut overview = Overview::read(&opened.problem)?;
    overview.starters = starters(&opened.problem.suite);
    if args.json {
        output::json(&json::overview(&overview))?
    } else {
        output::text(&overview.to_string())?
    }
    Ok(Status::Fine)
}

/// The name and the text of a starter file in each language that the problem takes.
fn starters(suite: &Suite) -> Vec<(String, String)> {
    let registry = Registry::built_in();
    let is_allowed = |language: &&Language| {
        !suite.functions.is_empty()
            && suite
                .languages
                .as_ref()
                .is_none_or(|codes| codes.contains(&language.id))
    };
    let starters = registry
        .iter()
        .filter(is_allowed)
        .filter_map(|language| starter(language, &suite.functions));
    starters
        .map(|starter| (starter.file_name, starter.text))
        .collect()
}

fn show_case(problem: &Problem, name: &str, args: &Args) -> Result<Status> {
    let case = find_case(problem, name)?;
    let read = |content: &Content| {
        content.read_text().map_err(Error::user_path(format!(
            "cannot read {}; `salto gen` writes missing data",
            case.name
        )))
    };
    let input = read(&case.input)?;
    let Some(drawings) = bundled::draw(problem, &input) else {
        if args.svg.is_some() {
            refuse!(
                "only the bundled problems can be drawn, and {} is not one",
                problem.suite.name
            );
        }
        let answer = read(&case.answer)?;
        let [input, answer] = [&input, &answer].map(|text| String::from_utf8_lossy(text));
        match args.json {
            true => output::json(
                &serde_json::json!({"case": case.name, "input": input, "answer": answer}),
            )?,
            false => output::text(&visible(&format!(
                "{}\ninput:\n{input}\nanswer:\n{answer}",
                case.name
            )))?,
        }
        return Ok(Status::Fine);
    };
    let drawings = drawings.map_err(|cause| {
        Error::mistake(cause).about(format!("{} is not a legal input", case.name))
    })?;
    if let Some(path) = &args.svg {
        std::fs::write(path, drawing::svg(&drawings))
            .map_err(Error::user_path(format!("cannot write {}", path.display())))?;
    }
    match args.json {
        true => output::json(&serde_json::json!({"case": case.name, "boards": drawings}))?,
        false => output::text(&format!(
            "{}\n\n{}",
            visible(&case.name),
            drawing::text(&drawings)
        ))?,
    }
    Ok(Status::Fine)
}

/// The case with this name, or the file at this path, or the only case whose name holds `name`.
fn find_case(problem: &Problem, name: &str) -> Result<Case> {
    let cases = &problem.suite.cases;
    if let Some(case) = cases.iter().find(|case| case.name == name) {
        return Ok(case.clone());
    }
    if Path::new(name).is_file() {
        return Ok(Case::new(name, Content::File(name.into()), "".into()));
    }
    let matching =
        |test: &dyn Fn(&Case) -> bool| cases.iter().filter(|case| test(case)).collect::<Vec<_>>();
    let found = Some(matching(&|case| Path::new(&case.name).ends_with(name)))
        .filter(|found| !found.is_empty());
    let names = |cases: &mut dyn Iterator<Item = &Case>| {
        cases
            .map(|case| format!("\n  {}", case.name))
            .collect::<String>()
    };
    match found.unwrap_or_else(|| matching(&|case| case.name.contains(name)))[..] {
        [case] => Ok(case.clone()),
        [] => refuse!(
            "{name} is neither a file nor a case of {}, whose cases are:{}",
            problem.suite.name,
            names(&mut cases.iter())
        ),
        ref several => refuse!(
            "{name} may be any of these cases:{}",
            names(&mut several.iter().copied())
        ),
    }
}
