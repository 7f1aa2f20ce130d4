//! `salto show`.

use std::path::{Path, PathBuf};

use salto_files::ReadText;
use salto_languages::{Language, Registry, starter};
use salto_model::{Case, Content, Problem, Suite};
use salto_report::terminal::{Overview, Starter};
use salto_report::{Bar, drawing, json, visible};

use crate::error::{Error, Result, refuse};
use crate::flags::{self, Overrides, Running};
use crate::open::{Loader, Purpose};
use crate::session::{self, Session};
use crate::status::Status;
use crate::{bundled, output};

/// Show a problem's statement, limits, samples and starter files, or one of its cases
#[derive(clap::Args)]
#[command(after_help = "Examples:
  salto show knight
  salto show knight TestB/20-detour --svg detour.svg
  salto show robot found/smallest.in")]
pub struct Args {
    #[arg(help = flags::PROBLEM)]
    problem: PathBuf,
    /// A case's name, a part of that, or an input file. For a bundled problem, the board is drawn
    /// with a shortest route
    case: Option<String>,
    /// Also write the drawing to this SVG file
    #[arg(long, value_name = "FILE", requires = "case")]
    svg: Option<PathBuf>,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let (overrides, bar) = (&Overrides::default(), Bar::default());
    let loader = Loader {
        store: &session::store()?,
        overrides,
        languages_file: None,
        purpose: Purpose::Read,
    };
    let mut opened = loader.open(&args.problem, None)?;
    if opened.problem.suite.build.unit_tests.is_some() {
        // The tests are listed by running them on the reference, which needs a sandbox.
        let session = Session::new(&Running::default())?;
        opened = session.open(&args.problem, overrides, Purpose::Read)?;
    } else {
        bar.say(&format!("problem: {}", opened.origin));
    }
    bar.warn_all(&opened.problem.warnings);
    if let Some(case) = &args.case {
        return show_case(&opened.problem, case, &args);
    }
    let overview = Overview::read(&opened.problem, starters(&opened.problem.suite))?;
    if args.json {
        output::json(&json::overview(&overview))?
    } else {
        output::text(&overview.to_string())?
    }
    Ok(Status::Fine)
}

/// A starter file in each language that the problem takes.
fn starters(suite: &Suite) -> Vec<Starter> {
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
        .map(|starter| Starter {
            file: starter.file_name,
            text: starter.text,
        })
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
