//! From a path to a [`Problem`]: unpack, choose the format, then apply the user's settings.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use salto_files::is_junk;
use salto_languages::Registry;
use salto_model::{Case, Checker, CheckerScale, Convention, ListedTest, Plan, Problem};
use walkdir::WalkDir;

use crate::error::{At, Error, Result};
use crate::formats::{self, Kind};
use crate::package::{LinkScope, Package};
use crate::{archive, settings, test_files, unit_tests, unused};

/// What the caller decides about loading.
#[derive(Clone, Debug)]
pub struct LoadOptions {
    /// Zips are unpacked here, each into a folder named by its hash.
    pub unpack_dir: PathBuf,
    /// The languages that salto knows.
    pub languages: Arc<Registry>,
    /// Replaces the package's way of judging output.
    pub checker: Option<Checker>,
    /// Keep the encoding and line ends of the test files.
    pub raw: bool,
    /// The data is about to be written: the plan overrides what is stored, and an input that
    /// lacks its answer joins the plan.
    pub allow_missing_data: bool,
    /// Paths that the command uses in some other way, such as a submission. They are not reported
    /// as unused if they lie within the problem.
    pub named_by_user: Vec<PathBuf>,
    /// The problem's unit tests, once they have been listed. Without them, one case stands in.
    pub unit_tests: Option<Vec<ListedTest>>,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            unpack_dir: std::env::temp_dir().join("salto-packages"),
            languages: Arc::new(Registry::built_in()),
            checker: None,
            raw: false,
            allow_missing_data: false,
            named_by_user: Vec::new(),
            unit_tests: None,
        }
    }
}

/// The problem in a package folder, a zip of one, or a plain folder of tests.
///
/// A case's files may not exist yet; [`Problem::plan`] then says how to make them.
pub fn load(path: &Path, options: &LoadOptions) -> Result<Problem> {
    let is_folder = fs::metadata(path).at(path)?.is_dir();
    let (root, name) = if is_folder {
        let root = path.canonicalize().at(path)?;
        let name = root
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        (root, name)
    } else {
        archive::unpack(path, &options.unpack_dir)?
    };
    let mut format = formats::of(&root);
    let link_scope = match (is_folder, format.kind == Kind::Contest) {
        (false, _) => LinkScope::Package,
        (true, true) => LinkScope::Repository,
        (true, false) => LinkScope::Anywhere,
    };
    let mut package = Package::new(root, name, link_scope, options);
    settings::read(&mut package)?;
    match (format.kind, &package.settings.cases) {
        (Kind::Contest, Some(cases)) => {
            let cause = format!(
                "`cases` is for plain folders, and this one has its own ({})",
                format.name
            );
            return Err(settings::error_at(&package, cases, cause));
        }
        (Kind::Contest, None) => settings::refuse_scoring(&package)?,
        _ if package.settings.states_tests() => format = &formats::plain::FORMAT,
        _ => {}
    }
    let mut problem = (format.load)(&package)?;
    let own_command = problem.suite.build.command.clone();
    settings::apply(&package, &mut problem)?;
    // A `build` that only adds files leaves the format's command in force.
    problem.suite.build.command = problem.suite.build.command.take().or(own_command);
    crate::listed::give_shared_files(&package, &mut problem)?;
    if let Some(checker) = &options.checker {
        settings::replace_checker(&mut problem, checker.clone());
    }
    if let Some(scale) = package.settings.checker_scale {
        problem.suite.checker_scale = CheckerScale::OutOf(scale.0);
    }
    let interactor = problem.suite.interactor.as_ref();
    if problem.suite.checker.is_some()
        && interactor.is_some_and(|interactor| interactor.convention == Convention::Icpc)
    {
        let cause = "its interactor alone gives the verdict, so it takes no checker or comparison";
        return Err(Error::invalid(path, cause));
    }
    problem.suite.raw |= options.raw;
    if problem.reference.is_none() {
        let accepted = problem.examples.iter().find(|example| example.accepted);
        problem.reference = accepted.map(|example| example.program.clone());
    }
    unit_tests::complete(&package, &mut problem)?;
    settings::warn_of_unused_checker(&package, &problem.suite);
    test_files::check(&package, &mut problem)?;
    unused::report(&package, format, &problem);
    problem.warnings = package.into_warnings();
    Ok(problem)
}

/// Every package folder in or below `below`, by name. A plain folder counts if it has a
/// `salto.yaml`. Hidden folders and build output are not searched.
pub fn find_packages(below: &Path) -> Vec<PathBuf> {
    let mut packages = Vec::new();
    let mut walk = WalkDir::new(below).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        if entry.depth() > 0 && !entry.file_type().is_dir() {
            continue;
        }
        let name = entry.file_name().to_string_lossy();
        let is_output = name == "node_modules" || entry.path().join("CACHEDIR.TAG").exists();
        if entry.depth() > 0 && (is_junk(&name) || is_output) {
            walk.skip_current_dir();
        } else if formats::of(entry.path()).is_package()
            || entry.path().join(settings::FILE).is_file()
            || unit_tests::is_exercism(entry.path())
        {
            packages.push(entry.into_path());
            walk.skip_current_dir();
        }
    }
    packages
}

pub(crate) fn no_answer(input: &Path, expected: &str) -> Error {
    Error::invalid(
        input,
        format!("this case has no answer; add {expected}, or remove the input"),
    )
}

/// The cases of `plan`, which are copies of the suite's and so need every change that those get.
pub(crate) fn planned_cases(plan: &mut Option<Plan>) -> impl Iterator<Item = &mut Case> {
    let planned = plan.iter_mut().flat_map(|plan| &mut plan.cases);
    planned.map(|planned| &mut planned.case)
}
