//! Tells test files from a submission's own, and puts the latter where the tests look for them.

use salto_model::{BuildNote, FileChange, Framework, RenameReason};

use super::{TestBuild, TestedCopy, text};
use crate::file::File;
use crate::path;
use crate::working_copy::Repairs;

/// Files that change which tests run, or how.
const SETTINGS: &[&str] = &[
    "conftest.py",
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    ".pytest.toml",
    "tox.ini",
    "setup.cfg",
    "pyproject.toml",
    "sitecustomize.py",
    "usercustomize.py",
    "pytest.py",
    "unittest.py",
    "junit-platform.properties",
];

pub(super) fn is_code(name: &str) -> bool {
    [
        "py", "java", "c", "cc", "cpp", "cxx", "h", "hh", "hpp", "js", "mjs", "cjs", "rs",
    ]
    .contains(&path::extension(name))
}

/// Whether a file with this path is part of a framework that assignments carry a copy of.
pub fn is_framework_file(name: &str) -> bool {
    regex!(r"^(?:unity(?:_internals|_config)?\.[ch]|catch\.hpp|catch_amalgamated\.[ch]pp|doctest\.h|gtest\.h)$").is_match(path::name(name))
}

/// The framework that the source file with this path and text is written for.
pub fn framework_of(name: &str, text: &str) -> Option<Framework> {
    let (sign, framework) = match path::extension(name) {
        _ if is_framework_file(name) => return None,
        "py" if regex!(r"(?m)^\s*(?:import|from) +pytest|^(?:async )?def test").is_match(text) => {
            return Some(Framework::Pytest);
        }
        "py" if text.contains("TestCase") || text.contains("unittest") => {
            (regex!(r"def test|TestCase"), Framework::Unittest)
        }
        "py" => (regex!(r"(?ms)^class Test.*def test"), Framework::Pytest),
        "java" => (
            regex!(r"import +(?:static +)?(?:org\.junit|junit\.framework)\.|@org\.junit\."),
            Framework::Junit,
        ),
        "js" | "mjs" | "cjs" => (regex!(r#"["']node:test["']"#), Framework::Node),
        "rs" => (regex!(r"#\[test\]"), Framework::Cargo),
        "c" | "cc" | "cpp" | "cxx" => {
            let header =
                regex!(r#"#\s*include\s*["<][^">]*\b(unity|gtest|gmock|catch|doctest)[^">]*[">]"#)
                    .captures(text)?;
            return Some(match &header[1] {
                "unity" => Framework::Unity,
                "catch" => Framework::Catch2,
                "doctest" => Framework::Doctest,
                _ => Framework::Gtest,
            });
        }
        _ => return None,
    };
    sign.is_match(text).then_some(framework)
}

/// Whether a file is named as tests are, and written for a framework.
pub fn is_test_file(name: &str, text: &str) -> bool {
    regex!(r"(?:^|[/_.-])(?:[Tt]ests?|spec)(?:[/_.A-Z0-9-])|[a-z0-9]Test(?:s|er)?\.").is_match(name)
        && framework_of(name, text).is_some()
}

/// Whether the teacher's `file` is one that the driver of `framework` is to load.
pub(super) fn holds_tests(framework: &Framework, file: &File) -> bool {
    let found = framework_of(&file.path, &text(file));
    match framework {
        Framework::Unittest | Framework::Pytest => {
            file.extension() == "py"
                && !["conftest", "__init__"].contains(&file.stem())
                && (found.is_some() || text(file).contains("def test"))
        }
        Framework::Unity => {
            found.is_some()
                && !file.stem().to_lowercase().ends_with("_runner")
                && text(file).contains("TEST")
        }
        _ => found.is_some(),
    }
}

/// Whether a submission's `file` gives way to the `teachers` files: it is a copy of one, or a test
/// or a setting of its own. `is_alone` says that it is all that was handed in.
pub(crate) fn is_set_aside<'a>(
    file: &File,
    is_alone: bool,
    mut teachers: impl Iterator<Item = &'a str>,
) -> bool {
    // Where modules go by their paths, `tests/util.py` and `util.py` are different ones.
    let goes_by_name =
        is_code(&file.path) && !["py", "js", "mjs", "cjs", "rs"].contains(&file.extension());
    let is_copy =
        |other: &str| file.path == other || goes_by_name && file.name() == path::name(other);
    file.path == "__init__.py"
        || SETTINGS.contains(&file.name())
        || is_framework_file(&file.path)
        || teachers.any(is_copy)
        || !is_alone && is_code(&file.path) && is_test_file(&file.path, &text(file))
}

/// The `submitted` files that are used, and notes on those that are not.
pub(super) fn without_tests(submitted: &[File], tests: &TestBuild) -> (Vec<File>, Vec<BuildNote>) {
    let (mut own, mut notes) = (Vec::new(), Vec::new());
    for file in submitted {
        let is_expected = tests
            .solution_paths
            .iter()
            .any(|own| path::name(own) == file.name());
        let teachers = tests.files.iter().map(|file| file.path.as_str());
        if !is_set_aside(
            file,
            submitted.len() == 1 || is_expected && !tests.starters.is_empty(),
            teachers,
        ) {
            own.push(file.clone());
            continue;
        }
        let change = match tests.files.iter().find(|other| other.name() == file.name()) {
            Some(original)
                if salto_files::to_text(original.bytes()) == salto_files::to_text(file.bytes()) =>
            {
                continue;
            }
            Some(_) => FileChange::ReplacedByTeachers,
            None if file.bytes().is_empty() => continue,
            None => FileChange::UnusedTests,
        };
        notes.push(BuildNote::File {
            path: file.path.clone(),
            change,
        });
    }
    own.retain(|file| !clashes(file, &tests.files));
    (own, notes)
}

/// Whether `file` cannot lie in one folder with `others` and salto's own files.
fn clashes(file: &File, others: &[File]) -> bool {
    let (own, overlaps) = (&file.path, |a: &str, b: &str| {
        a.strip_prefix(b)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    });
    own.starts_with(".salto")
        || overlaps(own, super::OUT)
        || others
            .iter()
            .any(|other| overlaps(own, &other.path) || overlaps(&other.path, own))
}

/// `relative`, as `file` would find it.
pub(super) fn resolve(file: &File, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in file.folder().split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    parts.join("/")
}

impl TestedCopy<'_> {
    /// Moves the submission's files to the `wanted` paths: a file of the same name, with those
    /// around it, or else its only file of the kind. Then adds the starter files that it lacks.
    pub(super) fn place(&mut self, mut wanted: Vec<String>) {
        wanted.sort();
        wanted.dedup();
        let mut moves: Vec<(usize, &String)> = Vec::new();
        for path in wanted
            .iter()
            .filter(|path| self.own.iter().all(|file| file.path != **path))
        {
            let among = |test: &dyn Fn(&File) -> bool| -> Vec<usize> {
                (0..self.own.len())
                    .filter(|&index| {
                        !wanted.contains(&self.own[index].path) && test(&self.own[index])
                    })
                    .collect()
            };
            let is_of_kind =
                |name: &str| path::extension(name).eq_ignore_ascii_case(path::extension(path));
            let mut found = among(&|file| file.name().eq_ignore_ascii_case(path::name(path)));
            let may_rename = self.inputs.repairs != Repairs::None
                && wanted.iter().filter(|other| is_of_kind(other)).count() == 1;
            if found.is_empty() && may_rename {
                found = among(&|file| is_of_kind(&file.path));
            }
            if let [index] = found[..] {
                moves.push((index, path));
            }
        }
        let shift = moves
            .first()
            .map(|&(index, path)| (self.own[index].folder().to_owned(), path::folder(path)));
        let mut placed: Vec<File> = Vec::new();
        for (index, mut file) in std::mem::take(&mut self.own).into_iter().enumerate() {
            if let Some((_, path)) = moves.iter().find(|(moved, _)| *moved == index) {
                if file.name() != path::name(path) {
                    let change = FileChange::Renamed {
                        path: (*path).clone(),
                        reason: RenameReason::WantedByTests,
                    };
                    self.notes.push(BuildNote::File {
                        path: file.path.clone(),
                        change,
                    });
                }
                file.path.clone_from(path);
            } else if let Some((from, to)) = shift.as_ref().filter(|_| !wanted.contains(&file.path))
                && let Some(rest) = file.path.strip_prefix(from)
            {
                file.path = format!("{to}{rest}");
            }
            if !clashes(&file, &self.tests.files) && !clashes(&file, &placed) {
                placed.push(file);
            }
        }
        for starter in self
            .tests
            .starters
            .iter()
            .filter(|_| !self.inputs.files.is_empty())
        {
            if placed.iter().all(|file| file.name() != starter.name())
                && !clashes(starter, &placed)
                && !clashes(starter, &self.tests.files)
            {
                placed.push(starter.clone());
            }
        }
        self.own = placed;
    }
}
