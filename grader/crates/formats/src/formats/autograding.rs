//! GitHub Classroom's `autograding.json`, whose tests are shell commands that run in the student's
//! repository.
//!
//! There, all tests share one folder, so a test may use what an earlier one built. Here the build
//! carries out every step that prepares something, and each case starts from a copy of the result.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use salto_model::{
    BuildCommand, ByteSize, Case, ExpectedStatus, Invocation, Matcher, Output, Problem, ShortList,
    TimeLimit,
};

use super::autograding_units::{self, FrameworkCall};
use super::{Format, Kind, course_problem};
use crate::error::Result;
use crate::groups::ScoredCase;
use crate::listed::MAX_CASES;
use crate::package::Package;
use crate::patterns;
use crate::unit_tests::commands::TestCommand;
use crate::yaml::{Node, scalars};

pub(super) const FORMAT: Format = Format {
    name: "GitHub Classroom",
    kind: Kind::Course,
    recognises: |root| tests_file(root).is_some(),
    load,
    // The rest of the folder is the starter code, of which each student has a copy.
    documentation: &["**"],
};

const KEYS: [&str; 8] = [
    "name",
    "setup",
    "run",
    "input",
    "output",
    "comparison",
    "timeout",
    "points",
];
/// The usual `timeout` is 10 minutes, which every endless loop would use up.
const MAX_TIME: Duration = Duration::from_secs(30);
/// A case may run a compiler.
const MEMORY: ByteSize = ByteSize::mib(2048);
const DISK: ByteSize = ByteSize::mib(256);

static INSTALLS: LazyLock<Regex> = LazyLock::new(|| {
    command_pattern(concat!(
        r"(?:sudo|apt|apt-get|curl|wget|conda|brew|npx|git (?:clone|submodule)",
        r"|(?:python[\d.]* -m )?(?:pip[\d.]*|pipenv|poetry|gem|bundle|composer|cargo|go) install",
        r"|(?:npm|pnpm|yarn) (?:install|ci|i|add))"
    ))
});
static FRAMEWORKS: LazyLock<Regex> = LazyLock::new(|| {
    command_pattern(concat!(
        r"(?:pytest|py\.test|python[\d.]* -m (?:pytest|unittest)|(?:\./)?(?:gradlew?|mvnw?)",
        r"|(?:npm|pnpm|yarn) (?:run )?test|jest|mocha|node --test",
        r"|(?:cargo|go|dotnet|stack|sbt) test|rspec|phpunit|java [^;&|]*junit\S*)"
    ))
});
static COMPILERS: LazyLock<Regex> = LazyLock::new(|| {
    command_pattern(
        r"(?:make|cmake|cc|gcc|g\+\+|c\+\+|clang|clang\+\+|javac|rustc|chmod|(?:cargo|go) build)",
    )
});

/// Finds one of `commands` at the start of a command, as its first group.
fn command_pattern(commands: &str) -> Regex {
    Regex::new(&format!(
        r"(?m)(?:^|[;&|(])\s*(?:\w+=\S*\s+)*({commands})(?:$|[\s;&|):])"
    ))
    .expect("a valid pattern")
}

fn tests_file(root: &Path) -> Option<PathBuf> {
    let places = [".github/classroom/autograding.json", "autograding.json"];
    places
        .iter()
        .map(|place| root.join(place))
        .find(|path| path.is_file())
}

struct Test<'a> {
    node: &'a Node,
    name: &'a str,
    setup: &'a str,
    run: &'a str,
    /// The unit tests that it runs, if it calls a framework.
    framework: Option<TestCommand>,
}

impl<'a> Test<'a> {
    fn read(package: &Package, node: &'a Node, npm_test: Option<&str>) -> Result<Self> {
        package.warn_of_unknown_keys(node, &KEYS)?;
        let text = |key| {
            node.text_of(key)
                .map(|text| text.unwrap_or_default().trim())
        };
        let test = Self {
            node,
            name: text("name")?,
            setup: text("setup")?,
            run: text("run")?,
            framework: TestCommand::parse(text("run")?, npm_test),
        };
        if test.run.is_empty() {
            return Err(node.error("this test has no `run` command"));
        }
        if test.framework.is_some() {
            if !test.setup.is_empty()
                && !INSTALLS.is_match(test.setup)
                && !COMPILERS.is_match(test.setup)
            {
                package.skip(
                    node,
                    "its `setup`, since salto builds and runs the unit tests itself",
                );
            }
            return Ok(test);
        }
        let commands = format!("{}\n{}", test.setup, test.run);
        let lacking = [
            (
                &FRAMEWORKS,
                "runs unit tests",
                "describe them with `unit_tests` in salto.yaml",
            ),
            (
                &INSTALLS,
                "needs the network or root",
                "install what it needs on this machine, and remove the command",
            ),
        ];
        for (pattern, what, advice) in lacking {
            if let Some(found) = pattern.captures(&commands) {
                return Err(node.unsupported(format!(
                    "the test `{}`, which {what} (`{}`); {advice}",
                    test.name, &found[1]
                )));
            }
        }
        Ok(test)
    }

    /// Those of its commands that a later test may depend on.
    fn preparations(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let builds = COMPILERS.is_match(self.run) && !self.run.contains("./");
        [self.setup, if builds { self.run } else { "" }]
            .into_iter()
            .filter(|step| !step.is_empty())
    }

    fn matcher(&self) -> Result<Option<Matcher>> {
        let written = self.node.text_of("output")?.unwrap_or_default();
        if written.is_empty() && self.node.text_of("input")?.unwrap_or_default().is_empty() {
            return Ok(None);
        }
        let expected = written.replace("\r\n", "\n");
        let expected = expected.trim();
        let comparison = self
            .node
            .choices_of("comparison", &["included", "exact", "regex"])?;
        let pattern = match comparison.first().map(String::as_str) {
            Some("exact") => patterns::checked(
                format!(r"\A\s*{}\s*\z", regex::escape(expected)),
                format!("{} and nothing else", patterns::quoted(expected)),
            ),
            _ if expected.is_empty() => return Ok(None),
            Some("regex") => patterns::checked(
                patterns::from_javascript(written),
                patterns::match_of(written),
            ),
            _ => patterns::text(expected, false),
        };
        Ok(Some(Matcher::Contains(
            pattern.map_err(|cause| self.node.error(cause))?,
        )))
    }

    /// `preparation` is the shell text that comes before its `run`.
    fn case(&self, number: usize, preparation: &str) -> Result<Case> {
        let name = if self.name.is_empty() {
            format!("test {number}")
        } else {
            self.name.into()
        };
        let mut case = Case::new(
            name,
            self.node.text_of("input")?.unwrap_or_default().into(),
            "".into(),
        );
        // The file is in every student's repository.
        case.sample = true;
        case.invocation = Invocation::Shell(format!(
            "{{program}} || exit # copies the built repository here\n{preparation}{}",
            self.run
        ));
        case.expected.checks_answer = false;
        case.expected.exit_status = ExpectedStatus::Exactly(0);
        case.expected
            .outputs
            .extend(self.matcher()?.map(|matcher| (Output::Stdout, matcher)));
        let minutes = self.node.read_of("timeout", scalars::number)?;
        let limit = minutes
            .filter(|minutes| *minutes > 0.0)
            .and_then(|minutes| Duration::try_from_secs_f64(minutes * 60.0).ok());
        case.time_limit = limit.filter(|limit| *limit < MAX_TIME);
        Ok(case)
    }
}

fn load(package: &Package) -> Result<Problem> {
    let document = package.yaml(&tests_file(&package.root).unwrap_or_default())?;
    let list = document.get("tests").filter(|list| list.is_list());
    let nodes = list
        .ok_or_else(|| document.error("expected a list of `tests`"))?
        .items();
    if let Some(node) = nodes.get(MAX_CASES) {
        return Err(node.error(format!("more than {MAX_CASES} tests")));
    }
    let npm_test = autograding_units::npm_test(package);
    let tests: Vec<_> = nodes
        .iter()
        .map(|node| Test::read(package, node, npm_test.as_deref()))
        .collect::<Result<_>>()?;
    let points = |test: &Test| {
        test.node
            .get("points")
            .map_or(Ok(0.0), |own| own.read(scalars::points))
    };
    let points: Vec<f64> = tests.iter().map(points).collect::<Result<_>>()?;
    let has_points = points.iter().any(|points| *points > 0.0);

    let (mut calls, mut others) = (Vec::<FrameworkCall>::new(), Vec::new());
    for (index, (mut test, points)) in tests.into_iter().zip(points).enumerate() {
        let Some(command) = test.framework.take() else {
            others.push((test, points));
            continue;
        };
        let mut name = test.name.replace('/', " ").trim().to_owned();
        if name.is_empty() || calls.iter().any(|call| call.name == name) {
            name = format!("{name} (test {})", index + 1).trim().to_owned();
        }
        calls.push(FrameworkCall {
            node: test.node,
            name,
            command,
            points: has_points.then_some(points),
        });
    }
    let (tests, points): (Vec<_>, Vec<_>) = others.into_iter().unzip();
    let build = Preparation::of(&tests);
    let (mut entries, mut latest) = (Vec::new(), None);
    for (index, test) in tests.iter().enumerate() {
        let case = test.case(index + 1, &build.before(test, latest))?;
        latest = test.preparations().last().or(latest);
        entries.push(ScoredCase {
            points: has_points.then_some(points[index]),
            ..ScoredCase::ungrouped(case)
        });
    }
    warn_of_unchecked_output(package, &document, &entries);
    let found = autograding_units::entries(package, &calls)?.map(|(found, mut own)| {
        entries.append(&mut own);
        found
    });
    let mut problem = course_problem(package, &FORMAT, entries)?;
    if let Some(found) = found {
        autograding_units::score(&mut problem.suite, &calls);
        found.add_to(package, &mut problem);
    }
    if tests.is_empty() {
        return Ok(problem);
    }
    let limits = &mut problem.suite.limits;
    (limits.time, limits.memory, limits.output) = (TimeLimit::Fixed(MAX_TIME), MEMORY, DISK);
    problem.suite.build.command = Some(BuildCommand {
        command: build.command(),
        program: copy_command(&tests),
    });
    Ok(problem)
}

/// The commands that prepare something for the tests, and so make up the build.
struct Preparation<'a> {
    /// Each once, in the order of the tests.
    steps: Vec<&'a str>,
    /// Whether there is one step, which is the `setup` of every test.
    is_shared: bool,
}

impl<'a> Preparation<'a> {
    fn of(tests: &[Test<'a>]) -> Self {
        let mut seen = BTreeSet::new();
        let all = tests.iter().flat_map(Test::preparations);
        let steps = Vec::from_iter(all.filter(|step| seen.insert(*step)));
        let is_shared = steps.len() == 1 && tests.iter().all(|test| test.setup == steps[0]);
        Self { steps, is_shared }
    }

    /// Only the failure of a shared step fails the build.
    fn command(&self) -> String {
        match self.is_shared {
            true => self.steps[0].into(),
            false => {
                String::from_iter(self.steps.iter().map(|step| format!("({step}\n)\n"))) + "true"
            }
        }
    }

    /// The shell text that comes before `test`. `latest` is the last step of the tests before it.
    fn before(&self, test: &Test, latest: Option<&str>) -> String {
        match (test.setup, latest) {
            _ if self.is_shared => String::new(),
            // A later step may have overwritten what this one built.
            ("", Some(step)) if self.steps.last() != Some(&step) => {
                format!("({step}\n) </dev/null >/dev/null 2>&1\n")
            }
            ("", _) => String::new(),
            (setup, _) => format!("({setup}\n) </dev/null >&2 || exit\n"),
        }
    }
}

fn warn_of_unchecked_output(package: &Package, document: &Node, entries: &[ScoredCase]) {
    let cases = entries.iter().map(|entry| &entry.case);
    let unchecked = cases.filter(|case| case.expected.outputs.is_empty());
    let names = Vec::from_iter(unchecked.map(|case| format!("`{}`", case.name)));
    if !names.is_empty() {
        let remark = "a test with no `output` passes whenever its command exits with 0";
        package.irregular(document.file(), format!("{remark}: {}", ShortList(names)));
    }
}

/// The "program" of the build, which copies the built tree into the working folder. Its further
/// arguments do nothing but name the tests' tools, so that the sandbox makes those available.
fn copy_command(tests: &[Test]) -> Vec<String> {
    let words = tests.iter().flat_map(|test| {
        test.run
            .split(|c: char| c.is_whitespace() || ";&|()".contains(c))
    });
    let is_name = |word: &&str| {
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_alphanumeric() || c == '+')
    };
    let tools: BTreeSet<_> = words.filter(is_name).collect();
    let copy = ["/bin/sh", "-c", r#"cp -Rf "$0" ./ && chmod -R u+w ./"#, "."];
    copy.into_iter().chain(tools).map(Into::into).collect()
}
