//! `salto.yaml`: what a package's format cannot say, and all that a plain folder has.

use std::path::Path;
use std::time::Duration;

use salto_model::{
    ByteSize, Checker, CheckerProgram, Convention, Problem, Program, Source, TimeLimit, Validator,
};

use crate::error::Result;
use crate::package::Package;
use crate::sources::included_headers;
use crate::yaml::Node;

pub(crate) const FILE: &str = "salto.yaml";

const KEYS: [&str; 14] = [
    "name",
    "time_limit",
    "memory_limit",
    "output_limit",
    "time_factors",
    "languages",
    "compare",
    "checker",
    "interactor",
    "passes",
    "reference",
    "validators",
    "raw",
    "seed",
];

/// Lays the package's `salto.yaml` over what its format said.
pub(crate) fn apply(package: &Package, problem: &mut Problem) -> Result<()> {
    let near_miss = package.root.join("salto.yml");
    if near_miss.exists() {
        return Err(crate::Error::invalid(
            &near_miss,
            format!("rename this file to {FILE}"),
        ));
    }
    let yaml = package.yaml(&package.root.join(FILE))?;
    yaml.refuse_unknown_keys(&KEYS)?;
    if let (Some(_), Some(checker)) = (yaml.get("compare"), yaml.get("checker")) {
        return Err(checker.error("give `compare` or `checker`, not both"));
    }
    for (key, value) in yaml.entries()?.iter().filter(|(_, value)| !value.is_null()) {
        let limits = &mut problem.suite.limits;
        match key.as_str() {
            "name" => problem.title = value.text()?.into(),
            "time_limit" => {
                limits.time = TimeLimit::Fixed(seconds(value)?);
                problem
                    .suite
                    .cases
                    .iter_mut()
                    .for_each(|case| case.time_limit = None);
            }
            "memory_limit" => {
                limits.memory = mebibytes(value)?;
                problem
                    .suite
                    .cases
                    .iter_mut()
                    .for_each(|case| case.memory_limit = None);
            }
            "output_limit" => limits.output = mebibytes(value)?,
            "time_factors" => {
                for (language, factor) in value.entries()? {
                    let code = language_code(language);
                    if let Some(meant) = slip_for(&code) {
                        package.warn(factor.remark(format!(
                            "no language is called `{language}`; did you mean `{meant}`?"
                        )));
                    }
                    limits.time_factors.insert(code, factor.positive()?);
                }
            }
            "languages" => problem.suite.languages = languages(value)?,
            "compare" => {
                let comparison = value
                    .words()?
                    .join(" ")
                    .parse()
                    .map_err(|cause| value.error(cause))?;
                replace_checker(problem, Checker::Compare(comparison));
            }
            "checker" => {
                replace_checker(problem, Checker::Programs(vec![checker(package, value)?]))
            }
            "interactor" => {
                let interactor = checker(package, value)?;
                if !matches!(
                    interactor.convention,
                    Convention::Icpc | Convention::Testlib
                ) {
                    return Err(value.error("an interactor's convention is `icpc` or `testlib`"));
                }
                problem.suite.interactor = Some(interactor);
                if yaml.get("checker").or(yaml.get("compare")).is_none() {
                    problem.suite.checker = None;
                }
            }
            "passes" => problem.suite.passes = value.whole::<std::num::NonZeroU32>()?.get(),
            "reference" => problem.reference = Some(reference(package, problem, value)?),
            "validators" => {
                for item in value.items() {
                    crate::add_validator(
                        problem,
                        crate::sources::validator_of(program(package, item)?, &[0, 42]),
                    );
                }
            }
            "raw" => problem.suite.raw = value.flag()?,
            _ => {
                let seed = value.whole()?;
                problem.plan.iter_mut().for_each(|plan| plan.seed = seed);
            }
        }
    }
    Ok(())
}

/// Judges every case by `checker`, whatever the package said of each.
pub(crate) fn replace_checker(problem: &mut Problem, checker: Checker) {
    problem.suite.checker = Some(checker);
    problem.suite.checker_scale = salto_model::CheckerScale::Unstated;
    let known = problem
        .known_outputs
        .iter_mut()
        .map(|known| &mut known.case);
    let planned = problem
        .plan
        .iter_mut()
        .flat_map(|plan| &mut plan.cases)
        .map(|planned| &mut planned.case);
    for case in problem.suite.cases.iter_mut().chain(known).chain(planned) {
        case.comparison = None;
        // They were meant for the package's own checker, and would shift another's arguments.
        case.checker_args.clear();
    }
}

/// Adds `validator`, unless the problem has it already.
pub fn add_validator(problem: &mut Problem, validator: Validator) {
    if problem
        .validators
        .iter()
        .any(|other| same_files(other, &validator))
    {
        return;
    }
    let planned = problem
        .plan
        .iter_mut()
        .flat_map(|plan| &mut plan.cases)
        .map(|planned| &mut planned.case);
    // A case keeps the arguments that are meant for any validator under the empty name.
    for case in problem
        .suite
        .cases
        .iter_mut()
        .chain(&mut problem.invalid_inputs)
        .chain(planned)
    {
        if let Some(args) = case.validator_args.get("").cloned() {
            case.validator_args.insert(validator.name().into(), args);
        }
    }
    problem.validators.push(validator);
}

fn same_files(a: &Validator, b: &Validator) -> bool {
    match (a, b) {
        (Validator::Program { program: a, .. }, Validator::Program { program: b, .. }) => {
            a.source == b.source
        }
        (Validator::Ctd { script: a, .. }, Validator::Ctd { script: b, .. }) => a == b,
        _ => false,
    }
}

pub(crate) fn seconds(node: &Node) -> Result<Duration> {
    Ok(Duration::from_secs_f64(node.positive()?))
}

pub(crate) fn mebibytes(node: &Node) -> Result<ByteSize> {
    Ok(ByteSize(
        (node.positive()? * ByteSize::mib(1).0 as f64) as u64,
    ))
}

pub(crate) fn languages(node: &Node) -> Result<Option<Vec<String>>> {
    let words = node.words()?;
    let names = words
        .iter()
        .flat_map(|word| word.split(','))
        .filter(|name| !name.is_empty());
    let codes: Vec<_> = names.map(language_code).collect();
    // Every submission in the language that was meant would get CE.
    if let Some((code, meant)) = codes.iter().find_map(|code| Some((code, slip_for(code)?))) {
        return Err(node.error(format!(
            "no language is called `{code}`; did you mean `{meant}`?"
        )));
    }
    Ok((codes != ["all"]).then_some(codes))
}

/// The ICPC code for a language's everyday name.
fn language_code(name: &str) -> String {
    match name.to_ascii_lowercase().as_str() {
        "python" | "py" => "python3",
        "c++" | "cc" => "cpp",
        "js" | "node" => "javascript",
        "rs" => "rust",
        other => other,
    }
    .into()
}

/// The usual language that `code` seems a slip for. Any other code may be in the user's own table.
fn slip_for(code: &str) -> Option<&'static str> {
    let usual = [
        "python3",
        "python2",
        "java",
        "javascript",
        "typescript",
        "rust",
    ];
    let is_near = |known: &&str| {
        code.len() < 16 && strsim::damerau_levenshtein(code, known) <= known.len() / 3
    };
    usual
        .into_iter()
        .find(is_near)
        .filter(|_| !usual.contains(&code))
}

/// The built-in that `text` names, if it names one.
pub(crate) fn builtin(text: &str) -> Option<Program> {
    let name = text.strip_prefix("builtin:")?;
    Some(Program::new(text, Source::Builtin(name.into())))
}

fn program(package: &Package, node: &Node) -> Result<Program> {
    let text = node.text()?;
    builtin(text).map_or_else(
        || {
            package
                .tool(&package.root.join(text))
                .map_err(|cause| node.error(cause))
        },
        Ok,
    )
}

/// The solution that `node` names: a built-in, an example with all that is said of it, or a path.
pub(crate) fn reference(package: &Package, problem: &Problem, node: &Node) -> Result<Program> {
    let text = node.text()?;
    let path = match text.strip_prefix('/') {
        Some(within) if package.root.join(within).exists() => within,
        _ => text,
    };
    let is_named =
        |program: &&Program| Path::new("submissions").join(&program.name) == Path::new(path);
    let mut examples = problem.examples.iter().map(|example| &example.program);
    match examples.find(is_named).cloned().or_else(|| builtin(text)) {
        Some(program) => Ok(program),
        None => package
            .tool(&package.root.join(path))
            .map_err(|cause| node.error(cause)),
    }
}

/// The convention is never guessed from less than `testlib.h`: a wrong one could accept anything.
fn checker(package: &Package, node: &Node) -> Result<CheckerProgram> {
    let mut path = node;
    if node.is_map() {
        node.refuse_unknown_keys(&["program", "convention"])?;
        path = node
            .get("program")
            .ok_or_else(|| node.error("`program` is missing"))?;
    }
    let program = program(package, path)?;
    if let Some(convention) = node.get("convention") {
        let convention = convention
            .text()?
            .parse()
            .map_err(|cause| convention.error(cause))?;
        return Ok(CheckerProgram {
            program,
            convention,
        });
    }
    for file in program.files() {
        if included_headers(file)?
            .iter()
            .any(|header| header == "testlib.h")
        {
            return Ok(CheckerProgram {
                program,
                convention: Convention::Testlib,
            });
        }
    }
    Err(node.error(format!(
        "say how it is called: `{{program: {}, convention: exit-status}}`, or icpc, testlib, cms or jutge",
        path.text()?
    )))
}

/// Whether a flag or `salto.yaml` says how output is judged, in place of the package.
pub(crate) fn choose_the_judge(package: &Package) -> Result<bool> {
    let yaml = package.yaml(&package.root.join(FILE))?;
    let is_set = |key| yaml.get(key).is_some();
    Ok(package.options.checker.is_some()
        || ["compare", "checker", "interactor"].into_iter().any(is_set))
}
