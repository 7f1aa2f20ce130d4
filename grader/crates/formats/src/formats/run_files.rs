//! Shell commands as tests, as OSTEP's projects keep them: `N.run`, with the expected `N.out`,
//! `N.err` and `N.rc`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use regex::{Captures, Regex};
use salto_model::{
    Case, Checker, Comparison, ExpectedStatus, Invocation, Matcher, Output, Problem, SourceFile,
    TimeLimit,
};

use super::{Format, Kind, course_problem};
use crate::error::{Error, Result};
use crate::groups::ScoredCase;
use crate::package::Package;
use crate::sources::has_extension;
use crate::yaml::scalars;

pub(super) const FORMAT: Format = Format {
    name: ".run files",
    kind: Kind::Course,
    recognises: |root| tests_folder(root).is_some(),
    load,
    documentation: &["test-*.sh", "*.md", "**/*.post", "tests-out/**"],
};

const TESTS: &str = "tests";
/// Where commands may write.
const SCRATCH: &str = "tests-out";
/// The format has no limit, and some of its tests read many megabytes.
const TIME_LIMIT: Duration = Duration::from_secs(10);
const EXPECTED: [&str; 4] = ["out", "err", "rc", "other"];
const SCRIPTS: [&str; 4] = ["run", "pre", "post", "desc"];

/// `./name` as a word of a command.
static LOCAL_PROGRAM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(^|[\s;|&(`])\./([\w.+-]+)($|[\s;|&)<>`])").expect("a valid pattern")
});

/// The folder in which every expected output has its command.
fn tests_folder(root: &Path) -> Option<PathBuf> {
    let holds_tests = |folder: &PathBuf| {
        let paths = folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let is_output =
            |path: &PathBuf| has_extension(path, &["out", "ans"]) && !path.ends_with("a.out");
        let mut outputs = paths
            .filter(is_output)
            .filter(|path| !salto_files::is_junk(&file_name(path)))
            .peekable();
        outputs.peek().is_some() && outputs.all(|path| path.with_extension("run").is_file())
    };
    [root.join(TESTS), root.to_owned()]
        .into_iter()
        .find(holds_tests)
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

struct Tests<'a> {
    package: &'a Package<'a>,
    folder: PathBuf,
    /// The tests' names, which are the stems of their files, with their commands.
    commands: Vec<(String, String)>,
    /// All that the folder holds.
    files: Vec<SourceFile>,
}

fn load(package: &Package) -> Result<Problem> {
    let folder = tests_folder(&package.root).unwrap_or_else(|| package.root.clone());
    let mut commands = Vec::new();
    for entry in package.list(&folder)? {
        if let Some(stem) = entry.name.strip_suffix(".run") {
            commands.push((
                stem.to_owned(),
                one_line(&package.text(&entry.path)?.unwrap_or_default()),
            ));
        }
    }
    commands.sort_by_key(|(stem, _)| (stem.parse::<u64>().unwrap_or(u64::MAX), stem.clone()));
    let tests = Tests {
        package,
        files: package.files(&folder)?,
        folder,
        commands,
    };
    let program = tests.program_name()?;
    let cases = tests.commands.iter().map(|(stem, command)| {
        tests
            .case(stem, command, &program)
            .map(ScoredCase::ungrouped)
    });
    let mut problem = course_problem(package, &FORMAT, cases.collect::<Result<_>>()?)?;
    problem.suite.checker = Some(Checker::Compare(Comparison::Exact));
    problem.suite.limits.time = TimeLimit::Fixed(TIME_LIMIT);
    Ok(problem)
}

/// The format's own runner joins a command's lines.
fn one_line(text: &str) -> String {
    text.trim().replace('\n', " ")
}

impl Tests<'_> {
    /// What the commands call the submission: the one `./name` that they all agree on.
    fn program_name(&self) -> Result<String> {
        let words = self
            .commands
            .iter()
            .flat_map(|(_, command)| LOCAL_PROGRAM.captures_iter(command));
        let mut names: BTreeSet<_> = words.map(|parts| parts[2].to_owned()).collect();
        if names.len() > 1 {
            names.retain(|name| !self.folder.join(name).exists());
        }
        let found = match &Vec::from_iter(names)[..] {
            [name] => return Ok(name.clone()),
            [] => "none".into(),
            several => format!("./{}", several.join(", ./")),
        };
        Err(Error::Unsupported {
            path: self.folder.clone(),
            feature: format!(
                "these .run files: they must start the submission as one ./NAME, and start {found}"
            ),
        })
    }

    fn case(&self, stem: &str, command: &str, program: &str) -> Result<Case> {
        let package = self.package;
        let beside = |extension| self.folder.join(format!("{stem}.{extension}"));
        let description = package.text(&beside("desc"))?.unwrap_or_default();
        let name = match description.trim().lines().next() {
            Some(line) => format!("{stem}: {line:.100}"),
            None => stem.to_owned(),
        };
        let mut case = Case::new(name, "".into(), "".into());
        case.expected.checks_answer = false;
        let other = Output::File(Path::new(SCRATCH).join(format!("{stem}.other")));
        for (extension, output) in [
            ("out", Output::Stdout),
            ("err", Output::Stderr),
            ("other", other),
        ] {
            if extension == "out" || beside(extension).exists() {
                let content = package.file(&beside(extension))?;
                case.expected.outputs.push((
                    output,
                    Matcher::Equals {
                        content,
                        comparison: None,
                    },
                ));
            }
        }
        if beside("rc").exists() {
            let status = package.yaml(&beside("rc"))?.read(scalars::exit_status)?;
            case.expected.exit_status = ExpectedStatus::Exactly(status);
        }

        if names_own_result(stem, command) {
            return Err(Error::Unsupported {
                path: beside("run"),
                feature: "a command that reads its own expected output".into(),
            });
        }
        // A test that expects an error may name a file that is missing on purpose.
        let must_succeed = matches!(
            case.expected.exit_status,
            ExpectedStatus::Unstated | ExpectedStatus::Exactly(0)
        );
        if must_succeed
            && mentions(command, &format!("{stem}.in"))
            && !beside("in").exists()
            && !beside("pre").exists()
        {
            package.irregular(
                beside("in"),
                format!("{stem}.run names this file, but it is missing"),
            );
        }
        let script = self.script(stem, command)?;
        case.files = self.files_for(stem, &script, program);
        let start = |parts: &Captures| match &parts[2] == program {
            true => format!("{}{{program}}{}", &parts[1], &parts[3]),
            false => parts[0].to_owned(),
        };
        // Two matches may share the character between them, so that one pass misses the second.
        let script = LOCAL_PROGRAM.replace_all(&script, start);
        case.invocation = Invocation::Shell(LOCAL_PROGRAM.replace_all(&script, start).into());
        Ok(case)
    }

    /// `command`, after the preparation that the test `stem` has in its `.pre` file.
    fn script(&self, stem: &str, command: &str) -> Result<String> {
        let (package, path) = (self.package, self.folder.join(format!("{stem}.pre")));
        let mut script = command.to_owned();
        match package.text(&path)?.map(|text| one_line(&text)) {
            Some(pre) if names_own_result(stem, &pre) => package.unsupported(
                path,
                "it is not run, since it uses the expected output; the stored one counts",
            ),
            Some(pre) if !pre.is_empty() => {
                script = format!("{{ {pre}\n}} >/dev/null 2>&1\n{script}")
            }
            _ => {}
        }
        if script.contains(SCRATCH) {
            script = format!("mkdir -p {SCRATCH}\n{script}");
        }
        Ok(script)
    }

    /// The files that the test `stem` may read, where its `script` looks for them: its own inputs,
    /// those that it names, and those in a folder called `tests` that belong to no test.
    fn files_for(&self, stem: &str, script: &str, program: &str) -> Vec<SourceFile> {
        let is_in_tests = self.folder.ends_with(TESTS);
        let is_given = |file: &&SourceFile| {
            let top = file
                .path
                .iter()
                .next()
                .unwrap_or_default()
                .to_string_lossy();
            let owns = |test: &str| {
                top.strip_prefix(test)
                    .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
            };
            let is_input =
                !has_extension(&file.path, &EXPECTED) && !has_extension(&file.path, &SCRIPTS);
            let may_be_a_solution = self.package.language_of(&file.path).is_some()
                && !has_extension(&file.path, &["sh"]);
            let is_shared = || {
                is_in_tests
                    && !may_be_a_solution
                    && top != crate::settings::FILE
                    && !self.commands.iter().any(|(test, _)| owns(test))
            };
            let is_own_result = owns(stem) && !is_input;
            top != program
                && !is_own_result
                && (mentions(script, &top) || is_input && (owns(stem) || is_shared()))
        };
        let under = if self.folder != self.package.root || script.contains("tests/") {
            TESTS
        } else {
            ""
        };
        let placed = |file: &SourceFile| SourceFile {
            path: Path::new(under).join(&file.path),
            ..file.clone()
        };
        self.files.iter().filter(is_given).map(placed).collect()
    }
}

/// Whether `script` names a file that holds what the test `stem` expects.
fn names_own_result(stem: &str, script: &str) -> bool {
    let script = script.replace(&format!("{SCRATCH}/{stem}."), "");
    (EXPECTED.iter()).any(|extension| mentions(&script, &format!("{stem}.{extension}")))
}

/// Whether `name` is a word of `script`, or a part of a path in it.
fn mentions(script: &str, name: &str) -> bool {
    script
        .split(|c: char| c.is_whitespace() || "/<>|;&()'\"`=".contains(c))
        .any(|word| word == name)
}
