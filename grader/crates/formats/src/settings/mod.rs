//! `salto.yaml`: the settings of a plain folder, and those that a package's format cannot state.

mod build;
pub(crate) mod function;
#[cfg(test)]
mod json_schema;
pub(crate) mod schema;
mod spec;
pub(crate) mod write;

use std::fmt::Display;
use std::path::Path;

use salto_model::{
    Checker, CheckerProgram, CheckerScale, Convention, MAX_TIME_LIMIT, Matcher, Problem, Program,
    Source, Suite, TimeLimit, Validator, Warning, WarningKind,
};

use crate::error::{Error, Result};
use crate::load::planned_cases;
use crate::package::Package;
use crate::sources::validator_of;
use crate::testlib;
use crate::yaml::Node;
pub(crate) use schema::{Award, Settings};
use schema::{CheckerSettings, Located, TextOr};

pub(crate) const FILE: &str = "salto.yaml";

/// Gives `package` its settings.
pub(crate) fn read(package: &mut Package) -> Result<()> {
    let near_miss = package.root.join("salto.yml");
    if near_miss.exists() {
        let cause = format!("rename this file to {FILE}");
        return Err(Error::invalid(&near_miss, cause));
    }
    let path = package.root.join(FILE);
    let text = package.text(&path)?.unwrap_or_default();
    package.document = Node::parse(&text, &path)?;
    package.settings = crate::yaml::deserialize(&text, &package.document)?;
    Ok(())
}

/// The error for a mistake in `value`.
pub(crate) fn error_at<T>(package: &Package, value: &Located<T>, cause: impl Display) -> Error {
    Error::at_line(
        &package.root.join(FILE),
        value.referenced.line() as usize,
        cause,
    )
}

/// Overrides what the package's format said. `award` and the groups' points are left to the
/// loader of plain folders.
pub(crate) fn apply(package: &Package, problem: &mut Problem) -> Result<()> {
    let settings = &package.settings;
    if let Some(name) = &settings.name {
        problem.title.clone_from(name);
    }
    apply_limits(package, problem)?;
    apply_judging(package, problem)?;
    function::apply(package, problem)?;
    if let Some(keys) = &settings.build {
        let earlier = std::mem::replace(&mut problem.suite.build, build::read(package, keys)?);
        problem.suite.build.unit_tests = earlier.unit_tests;
        for (language, flags) in earlier.flags {
            problem.suite.build.flags.entry(language).or_insert(flags);
        }
    }
    problem.starter = starter(package)?;
    if let Some(names) = &settings.languages {
        let codes = languages(package, names.value.items());
        problem.suite.languages = codes.map_err(|cause| error_at(package, names, cause))?;
        if problem.suite.languages.as_ref().is_some_and(Vec::is_empty) {
            return Err(error_at(
                package,
                names,
                "name at least one language, or `all`",
            ));
        }
    }
    if let Some(path) = &settings.reference {
        let program = reference(package, problem, &path.value);
        problem.reference = Some(program.map_err(|cause| error_at(package, path, cause))?);
    }
    if let Some(paths) = &settings.validators {
        for path in paths.value.items() {
            let program =
                program(package, path).map_err(|cause| error_at(package, paths, cause))?;
            add_validator(problem, validator_of(program, &[0, 42]));
        }
    }
    problem.suite.raw = settings.raw.is_some_and(|raw| raw.0);
    spec::apply(package, problem)?;
    if let (Some(seed), Some(plan)) = (settings.seed, &mut problem.plan) {
        plan.seed = seed.0;
    }
    Ok(())
}

/// The files that students are given. Afterwards they count as used, and so as no tests.
pub(crate) fn starter(package: &Package) -> Result<Vec<salto_model::SourceFile>> {
    build::files(package, package.settings.starter.as_ref())
}

fn apply_limits(package: &Package, problem: &mut Problem) -> Result<()> {
    let (settings, suite) = (&package.settings, &mut problem.suite);
    if let Some(time) = settings.time_limit {
        suite.limits.time = TimeLimit::Fixed(time.0);
        // It replaces the limits of a package's cases. A listed case's own limit is more specific.
        if settings.cases.is_none() {
            (suite.cases.iter_mut()).for_each(|case| case.time_limit = None);
        }
    }
    if let Some(memory) = settings.memory_limit {
        suite.limits.memory = memory.0;
        (suite.cases.iter_mut()).for_each(|case| case.memory_limit = None);
    }
    suite.limits.stack = settings.stack_limit.map(|stack| stack.0);
    if let Some(depth) = &settings.recursion_limit {
        if !(50..=100_000_000).contains(&depth.value) {
            let cause = "expected a depth from 50 to 100000000, such as 1000";
            return Err(error_at(package, depth, cause.to_owned()));
        }
        suite.limits.recursion = Some(depth.value);
    }
    if let Some(output) = settings.output_limit {
        suite.limits.output = output.0;
    }
    for (language, factor) in settings.time_factors.iter().flatten() {
        if suite.base_time_limit().mul_f64(factor.value.0) > MAX_TIME_LIMIT {
            let most = MAX_TIME_LIMIT.as_secs();
            let cause = format!("this makes the time limit more than {most} seconds");
            return Err(error_at(package, factor, cause));
        }
        let code = language_code(package, language).unwrap_or_else(|unknown| {
            package.add_warning(Warning {
                line: Some(factor.referenced.line() as usize),
                ..Warning::new(
                    package.root.join(FILE),
                    WarningKind::Skipped(unknown.to_string()),
                )
            });
            language.clone()
        });
        suite.limits.time_factors.insert(code, factor.value.0);
    }
    Ok(())
}

fn apply_judging(package: &Package, problem: &mut Problem) -> Result<()> {
    let settings = &package.settings;
    if let Some(value) = &settings.interactor {
        let interactor = checker(package, value)?;
        if ![Convention::Icpc, Convention::Testlib].contains(&interactor.convention) {
            let cause = "an interactor's convention is `icpc` or `testlib`";
            return Err(error_at(package, value, cause));
        }
        (problem.suite.interactor, problem.suite.checker) = (Some(interactor), None);
    }
    match (&settings.compare, &settings.checker) {
        (Some(_), Some(value)) => {
            let cause = "give `compare` or `checker`, not both";
            return Err(error_at(package, value, cause));
        }
        (Some(words), None) => {
            let comparison = words.value.items().join(" ").parse();
            let checker =
                Checker::Compare(comparison.map_err(|cause| error_at(package, words, cause))?);
            match settings.cases {
                // A listed case keeps its own `compare`.
                Some(_) => problem.suite.checker = Some(checker),
                None => replace_checker(problem, checker),
            }
        }
        (None, Some(value)) => {
            replace_checker(problem, Checker::Programs(vec![checker(package, value)?]));
        }
        (None, None) => {}
    }
    if let Some(passes) = settings.passes {
        problem.suite.passes = passes.0.get();
    }
    Ok(())
}

/// Refuses `award` and `points` for a package, whose format has its own way to score.
pub(crate) fn refuse_scoring(package: &Package) -> Result<()> {
    let cause = "`award` and `points` are for plain folders; a package states its own scores";
    if let Some(key) = package
        .settings
        .unit_tests
        .as_ref()
        .or(package.settings.checks.as_ref())
    {
        return Err(error_at(
            package,
            key,
            "`unit_tests` and `checks` are for plain folders; a package states its own scores",
        ));
    }
    if let Some(award) = &package.settings.award {
        return Err(error_at(package, award, cause));
    }
    for (_, group) in package.settings.groups.iter().flatten() {
        if (group.value.as_ref()).is_some_and(|own| own.points.is_some() || own.award.is_some()) {
            return Err(error_at(package, group, cause));
        }
    }
    Ok(())
}

/// Judges every case by `checker`, whatever the package said of each.
pub(crate) fn replace_checker(problem: &mut Problem, checker: Checker) {
    problem.suite.checker = Some(checker);
    problem.suite.checker_scale = CheckerScale::Unstated;
    let known = problem
        .known_outputs
        .iter_mut()
        .map(|known| &mut known.case);
    let planned = planned_cases(&mut problem.plan);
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
    let planned = planned_cases(&mut problem.plan);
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

/// No language has this name.
#[derive(Debug, thiserror::Error)]
#[error("no language is called `{0}`; did you mean `{1}`?")]
pub(crate) struct UnknownLanguage(String, String);

/// The codes of the languages that `texts` list, or `None` for all.
pub(crate) fn languages(
    package: &Package,
    texts: &[String],
) -> Result<Option<Vec<String>>, UnknownLanguage> {
    let names = texts.iter().flat_map(|text| text.split([',', ' ', '\n']));
    let names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
    if names.iter().any(|name| name.eq_ignore_ascii_case("all")) {
        return Ok(None);
    }
    let codes = names.iter().map(|name| language_code(package, name));
    codes.collect::<Result<_, _>>().map(Some)
}

/// A name that is neither known nor close to one stays, since a package may allow languages that
/// salto lacks.
fn language_code(package: &Package, name: &str) -> Result<String, UnknownLanguage> {
    let registry = &package.options.languages;
    match (registry.by_code(name), registry.closest_code(name)) {
        (Some(language), _) => Ok(language.id.clone()),
        (None, Some(meant)) => Err(UnknownLanguage(name.into(), meant.into())),
        (None, None) => Ok(name.to_lowercase()),
    }
}

/// The built-in that `text` names, if it names one.
pub(crate) fn builtin(text: &str) -> Option<Program> {
    let name = text.strip_prefix("builtin:")?;
    Some(Program::new(text, Source::Builtin(name.into())))
}

fn program(package: &Package, path: &str) -> Result<Program> {
    builtin(path).map_or_else(|| package.tool(&package.root.join(path)), Ok)
}

/// The solution at `path`. If it is an example, it keeps the language and entry point stated for that.
pub(crate) fn reference(package: &Package, problem: &Problem, path: &str) -> Result<Program> {
    let path = match path.strip_prefix('/') {
        Some(within) if package.root.join(within).exists() => within,
        _ => path,
    };
    let is_named =
        |program: &&Program| Path::new("submissions").join(&program.name) == Path::new(path);
    let mut examples = problem.examples.iter().map(|example| &example.program);
    let example = examples.find(is_named).cloned();
    example.map_or_else(|| program(package, path), Ok)
}

/// The convention must be stated unless the program includes `testlib.h`, since a wrong one could
/// accept any output.
fn checker(package: &Package, value: &Located<TextOr<CheckerSettings>>) -> Result<CheckerProgram> {
    let (path, stated) = match &value.value {
        TextOr::Text(path) => (path, None),
        TextOr::Full(full) => (&full.program, full.convention.map(|name| name.0)),
    };
    let program = program(package, path).map_err(|cause| error_at(package, value, cause))?;
    let testlib = || testlib::includes_header(&program).then_some(Convention::Testlib);
    let convention = stated.or_else(testlib).ok_or_else(|| {
        let cause = format!(
            "say how it is called: `{{program: {path}, convention: exit-status}}`, \
             or icpc, testlib, cms or jutge"
        );
        error_at(package, value, cause)
    })?;
    Ok(CheckerProgram {
        program,
        convention,
    })
}

/// Whether a flag or `salto.yaml` says how output is judged, in place of the package.
pub(crate) fn overrides_checker(package: &Package) -> bool {
    let settings = &package.settings;
    package.options.checker.is_some()
        || settings.compare.is_some()
        || settings.checker.is_some()
        || settings.interactor.is_some()
}

/// Warns if the user has chosen a comparison or a checker, and every case has a rule of its own.
pub(crate) fn warn_of_unused_checker(package: &Package, suite: &Suite) {
    fn follows_comparison(matcher: &Matcher) -> bool {
        match matcher {
            Matcher::Equals { comparison, .. } => comparison.is_none(),
            Matcher::Numbers { tolerance, .. } => tolerance.is_none(),
            Matcher::AnyOf(all) | Matcher::AllOf(all) => all.iter().any(follows_comparison),
            Matcher::Contains(_) | Matcher::NotContains(_) | Matcher::VplNumbers { .. } => false,
        }
    }
    let is_comparison = matches!(suite.checker, Some(Checker::Compare(_)));
    let is_used = suite.cases.iter().any(|case| {
        let mut matchers = case.expected.outputs.iter().map(|(_, matcher)| matcher);
        case.has_input() && case.expected.checks_answer
            || is_comparison && matchers.any(follows_comparison)
    });
    let may_get_cases = suite.cases.is_empty() || package.settings.input.is_some();
    if overrides_checker(package) && suite.interactor.is_none() && !is_used && !may_get_cases {
        let what = if is_comparison {
            "comparison"
        } else {
            "checker"
        };
        let how =
            format!("the {what} that you chose has no effect, since each test has its own rule");
        package.irregular(&*package.root, how);
    }
}
