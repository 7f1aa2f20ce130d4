//! Unit tests: the `unit_tests` key of `salto.yaml`, and folders that hold tests and no settings.
//!
//! Listing the tests can take a run, so such a problem is loaded twice. The first time it has one
//! stand-in case. The caller then lists the tests, and gives them as [`LoadOptions::unit_tests`].
//!
//! [`LoadOptions::unit_tests`]: crate::LoadOptions::unit_tests

pub(crate) mod commands;
mod find;
mod names;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use salto_model::{
    ByteSize, Case, Framework, Invocation, ListedTest, Problem, Program, SourceFile, TimeLimit,
    UnitTests, Visibility, WarningKind, suggest,
};

pub(crate) use self::find::{holds_tests, is_exercism};
use self::names::Names;
use crate::error::{At, Error, Result};
use crate::groups::ScoredCase;
use crate::listed::keys::{UNIT_TESTS, names};
use crate::listed::{MAX_CASES, relative_path};
use crate::package::Package;
use crate::settings;
use crate::yaml::{Node, scalars};

/// The limits where none are stated. A framework needs memory of its own, and a command may compile.
const TEST_LIMITS: (Duration, ByteSize) = (Duration::from_secs(3), ByteSize::mib(512));
const COMMAND_LIMITS: (Duration, ByteSize) = (Duration::from_secs(30), ByteSize::mib(2048));
/// The time limit is raised to this many times the reference's time on its slowest test.
const TIME_FACTOR: u32 = 4;

/// A problem's unit tests, before they are cases.
pub(crate) struct FoundTests {
    tests: UnitTests,
    /// A model solution that lies beside them.
    reference: Option<Program>,
    /// The compiler's flags that the assignment's makefile states.
    flags: Vec<String>,
    /// Whether students have the tests anyway.
    is_public: bool,
    /// The `unit_tests` key.
    keys: Option<Node>,
}

impl FoundTests {
    fn new(framework: Framework, files: Vec<SourceFile>) -> Self {
        let tests = UnitTests {
            framework,
            files,
            starters: Vec::new(),
            solution_paths: Vec::new(),
            reference_may_be_stub: false,
            separates_groups: false,
            unlisted: None,
        };
        Self {
            tests,
            reference: None,
            flags: Vec::new(),
            is_public: false,
            keys: None,
        }
    }
}

/// The tests that `salto.yaml` states.
pub(crate) fn stated(package: &Package) -> Result<Option<FoundTests>> {
    let Some(key) = &package.settings.unit_tests else {
        return Ok(None);
    };
    let keys = package
        .document
        .get("unit_tests")
        .filter(|keys| keys.is_map());
    let keys = keys.ok_or_else(|| {
        settings::error_at(
            package,
            key,
            "expected `key: value` lines under `unit_tests`, such as `files: [test_stack.py]`",
        )
    })?;
    keys.refuse_unknown_keys(&names(UNIT_TESTS))?;
    let framework = framework(keys)?;
    let mut files = Vec::new();
    for item in keys.items_of("files") {
        files.extend(
            find::named(package, &relative_path(item, item.text()?)?)
                .map_err(|cause| item.error(cause))?,
        );
    }
    let found = match keys.get("files") {
        None if !matches!(framework, Some(Framework::Command { .. })) => {
            find::in_folder(package, framework)?
        }
        _ => find::around(package, files, framework).map_err(|cause| keys.error(cause))?,
    };
    let mut found = found.ok_or_else(|| {
        keys.error("no file with tests was found; list them as `files`, and name their `framework`")
    })?;
    if keys.flag_of("run_disabled")? == Some(true) {
        if ![Framework::Junit, Framework::Unity, Framework::Cargo].contains(&found.tests.framework)
        {
            return Err(keys.error("`run_disabled` is for junit, unity and cargo"));
        }
        for file in found
            .tests
            .files
            .iter_mut()
            .filter(|file| find::holds_tests(file))
        {
            switch_on(file)?;
        }
    }
    Ok(Some(FoundTests {
        keys: Some(keys.clone()),
        ..found
    }))
}

/// Takes out the marks with which an exercise has its tests start switched off.
fn switch_on(file: &mut SourceFile) -> Result<()> {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r#"@(?:Disabled|Ignore)\b(?:\("(?:\\.|[^"\\\n])*"\)|\(\))?"#,
            r"|\bTEST_IGNORE\(\);|#\[ignore[^\]\n]*\]"
        ))
        .expect("a valid pattern")
    });
    let text = salto_files::to_text(&file.content.read().at(&file.path)?);
    file.content = MARK.replace_all(&text, "").as_ref().into();
    Ok(())
}

/// The tests in a folder that says nothing of them.
pub(crate) fn unstated(package: &Package) -> Result<Option<FoundTests>> {
    find::in_folder(package, None)
}

/// The same, where their framework is known.
pub(crate) fn for_framework(package: &Package, framework: Framework) -> Result<Option<FoundTests>> {
    find::in_folder(package, Some(framework))
}

fn framework(keys: &Node) -> Result<Option<Framework>> {
    match (
        keys.get("framework"),
        keys.get("command"),
        keys.get("report"),
    ) {
        (Some(name), None, None) => named_framework(name).map(Some),
        (None, Some(command), Some(report)) if !command.text()?.contains('\0') => {
            Ok(Some(Framework::Command {
                command: command.text()?.to_owned(),
                report: relative_path(report, report.text()?)?,
            }))
        }
        (None, None, None) => Ok(None),
        (Some(name), ..) => Err(name.error("give `framework`, or else `command` and `report`")),
        _ => Err(keys.error(
            "`command` runs the tests, and `report` names the JUnit XML or TAP file that \
             it writes; give both",
        )),
    }
}

fn named_framework(node: &Node) -> Result<Framework> {
    let text = node.text()?.trim().to_lowercase();
    let name = match text.as_str() {
        "junit4" | "junit5" => "junit",
        "googletest" => "gtest",
        "catch" => "catch2",
        name => name,
    };
    let found = Framework::NAMED
        .into_iter()
        .find(|framework| framework.name() == name);
    found.ok_or_else(|| {
        node.error(format!(
            "unknown framework `{}`; {}. Any other is run with `command` and `report`",
            name.escape_debug(),
            suggest(name, &Framework::NAMED.each_ref().map(Framework::name))
        ))
    })
}

fn case(name: &str, id: &str) -> Case {
    let mut case = Case::new(name, "".into(), "".into());
    case.invocation = Invocation::UnitTest(id.to_owned());
    case.has_public_name = true;
    case.expected.checks_answer = false;
    case
}

impl FoundTests {
    /// As on GitHub Classroom, students have the tests and so see every failure message, and each
    /// group is a command of its own.
    pub fn run_as_on_classroom(&mut self) {
        self.is_public = true;
        self.tests.separates_groups = true;
    }

    /// A case for each test that is switched on. Until they are listed, one stands in for them all.
    pub fn entries(&self, package: &Package) -> Result<Vec<ScoredCase>> {
        let Some(all) = &package.options.unit_tests else {
            return Ok(vec![ScoredCase::ungrouped(case("unit tests", ""))]);
        };
        let names = Names::new(all, self.tests.framework.has_scoped_ids());
        self.check_switched_off(package, all, &names)?;
        let key = |name| self.keys.as_ref().and_then(|keys| keys.get(name));
        let mut points: Vec<Option<f64>> = vec![None; all.len()];
        let mut patterns = Vec::from_iter(
            key("points")
                .map(Node::entries)
                .transpose()?
                .unwrap_or_default(),
        );
        // A test's own name says more than a pattern. Of patterns, the first counts.
        patterns.sort_by_key(|(pattern, _)| pattern.contains(['*', '?']));
        for (pattern, value) in patterns {
            let worth = value.read(scalars::points)?;
            for index in names
                .matching(pattern)
                .map_err(|cause| value.error(cause))?
            {
                points[index].get_or_insert(worth);
            }
        }
        let mut is_visible = vec![false; all.len()];
        for pattern in key("visible").map_or(&[][..], Node::items) {
            for index in names
                .matching(pattern.text()?)
                .map_err(|cause| pattern.error(cause))?
            {
                is_visible[index] = true;
            }
        }
        // Where Gradescope is given weights, a test without one earns nothing.
        let unweighted = all.iter().any(|test| test.weight.is_some()).then_some(0.0);
        let entry = |(index, test): (usize, &ListedTest)| {
            // Gradescope shows a test unless it says otherwise.
            let is_usually_visible =
                key("visible").is_none() && (self.is_public || test.weight.is_some());
            let mut case = case(names.shown(index), &test.id);
            case.sample = test
                .visibility
                .map_or(is_visible[index] || is_usually_visible, |own| {
                    own == Visibility::Visible
                });
            case.has_public_name = test.visibility != Some(Visibility::Hidden);
            ScoredCase {
                points: points[index].or(test.weight).or(unweighted),
                ..ScoredCase::ungrouped(case)
            }
        };
        Ok(all
            .iter()
            .enumerate()
            .filter(|(_, test)| !test.is_switched_off)
            .map(entry)
            .collect())
    }

    /// Warns of the tests that are switched off, and refuses a suite with none left or too many.
    fn check_switched_off(
        &self,
        package: &Package,
        all: &[ListedTest],
        names: &Names,
    ) -> Result<()> {
        let place = self
            .tests
            .files
            .iter()
            .find_map(|file| file.content.path().filter(|_| find::holds_tests(file)))
            .map_or(package.root.clone(), PathBuf::from);
        let off: Vec<_> = (0..all.len())
            .filter(|&index| all[index].is_switched_off)
            .map(|index| names.shown(index))
            .collect();
        if off.len() == all.len() || all.len() > MAX_CASES {
            return Err(Error::invalid(
                &place,
                format!(
                    "{} tests are switched on, and salto takes 1 to {MAX_CASES}; \
                     `run_disabled` under `unit_tests` switches them all on",
                    all.len() - off.len()
                ),
            ));
        }
        if !off.is_empty() {
            package.warn(
                &place,
                WarningKind::TestsSwitchedOff(salto_model::ShortList(off).to_string()),
            );
        }
        Ok(())
    }

    /// Gives `problem` the tests, with the reference and the limits that `salto.yaml` may still replace.
    pub fn add_to(mut self, package: &Package, problem: &mut Problem) {
        let has_examples = problem.examples.iter().any(|example| example.accepted);
        self.tests.reference_may_be_stub &= package.settings.reference.is_none() && !has_examples;
        self.tests.unlisted = package
            .options
            .unit_tests
            .is_none()
            .then(|| "the unit tests have not been listed".into());
        problem.reference = self.reference.filter(|_| !has_examples);
        let suite = &mut problem.suite;
        if !suite.cases.iter().any(Case::has_input) {
            let (least, memory) = if self.tests.framework.language().is_some() {
                TEST_LIMITS
            } else {
                COMMAND_LIMITS
            };
            let slowest = package
                .options
                .unit_tests
                .iter()
                .flatten()
                .map(|test| test.cpu)
                .max()
                .unwrap_or_default();
            let time = least.max(Duration::from_secs((slowest * TIME_FACTOR).as_secs() + 1));
            (suite.limits.time, suite.limits.memory) = (TimeLimit::Fixed(time), memory);
            problem.format = format!(
                "{}, {}",
                problem.format,
                match self.tests.framework.name() {
                    "command" => "tests run by a command".to_owned(),
                    name => format!("{name} tests"),
                }
            );
        }
        if let Some(language) = self
            .tests
            .framework
            .language()
            .filter(|_| !self.flags.is_empty())
        {
            suite.build.flags.insert(language.to_owned(), self.flags);
        }
        suite.build.unit_tests = Some(self.tests);
    }
}

/// The last step, once the reference and the build are settled.
pub(crate) fn complete(package: &Package, problem: &mut Problem) -> Result<()> {
    let has_inputs = problem.suite.cases.iter().any(Case::has_input);
    let build = &mut problem.suite.build;
    let Some(tests) = &mut build.unit_tests else {
        return Ok(());
    };
    let files = problem.reference.iter().flat_map(Program::files);
    tests.solution_paths = files
        .map(|file| file.path.to_string_lossy().into_owned())
        .collect();
    if let Some(command) = package
        .settings
        .build
        .as_ref()
        .and_then(|keys| keys.command.as_ref())
        .filter(|_| !has_inputs && tests.framework.language().is_some())
    {
        return Err(settings::error_at(
            package,
            command,
            "salto builds unit tests itself; to build them with a command, give \
             `unit_tests` a `command` and a `report`",
        ));
    }
    Ok(())
}
