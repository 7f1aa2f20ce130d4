//! The files that a case is given, which never include one that it is checked against.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use salto_model::{Case, Content, Invocation, Problem, SourceFile};

use crate::error::Result;
use crate::load::planned_cases;
use crate::package::{Package, path_within};
use crate::yaml::{Node, Value};

/// The files that a `files` key names.
#[derive(Default)]
pub(crate) struct GivenFiles(Vec<GivenFile>);

struct GivenFile {
    file: SourceFile,
    /// Where it is named, unless it only lies in a folder that is.
    named_at: Option<Node>,
}

impl GivenFiles {
    /// Reads a list of paths, or a map from names to texts, or a list of both.
    pub fn read(package: &Package, node: Option<&Node>) -> Result<Self> {
        let mut given = Self::default();
        for item in node.map_or(&[][..], Node::items) {
            let Value::Map(entries) = item.value() else {
                given.add_path(package, item)?;
                continue;
            };
            for (name, value) in entries {
                let file = SourceFile {
                    path: relative_path(value, name)?,
                    content: content(package, value)?,
                    executable: false,
                };
                given.0.push(GivenFile {
                    file,
                    named_at: Some(value.clone()),
                });
            }
        }
        Ok(given)
    }

    fn add_path(&mut self, package: &Package, node: &Node) -> Result<()> {
        let within = relative_path(node, node.text()?)?;
        let files = package
            .files_at(&within)
            .map_err(|cause| node.error(cause))?;
        self.0.extend(files.into_iter().map(|file| GivenFile {
            named_at: (file.path == within).then(|| node.clone()),
            file,
        }));
        Ok(())
    }

    /// Gives `case` the files of its own `files` key.
    pub fn give_own(&self, case: &mut Case, expected: &HashSet<PathBuf>) -> Result<()> {
        let own_expected = expected_files([&*case]);
        for GivenFile { file, named_at } in &self.0 {
            match named_at {
                Some(node) if would_leak(file, case, &own_expected) => {
                    return Err(node.error(format!(
                        "{} is also what this case expects, so a program could copy it; if \
                         that is meant, give it a copy",
                        file.path.display()
                    )));
                }
                None if would_leak(file, case, expected) => {}
                _ => case.files.push(file.clone()),
            }
        }
        keep_first_at_each_path(&mut case.files);
        Ok(())
    }

    /// Gives every case of `problem` the files of the top-level `files` key.
    pub fn give_to_all(&self, package: &Package, problem: &mut Problem) {
        if self.0.is_empty() {
            return;
        }
        let expected = expected_files(&problem.suite.cases);
        let planned = planned_cases(&mut problem.plan);
        for case in problem.suite.cases.iter_mut().chain(planned) {
            for GivenFile { file, named_at } in &self.0 {
                if !would_leak(file, case, &expected) {
                    case.files.push(file.clone());
                } else if let Some(node) = named_at {
                    let path = file.path.display();
                    let remark =
                        "is an expected output, so only a case whose arguments name it gets it";
                    package.irregular(node, format!("{path} {remark}"));
                }
            }
            keep_first_at_each_path(&mut case.files);
        }
    }
}

/// A case's own files come first, so they replace shared ones.
fn keep_first_at_each_path(files: &mut Vec<SourceFile>) {
    let mut paths = HashSet::new();
    files.retain(|file| paths.insert(file.path.clone()));
}

/// Whether `file` is an expected output, and not also what the case asks the program to read, as
/// a test of `cat` would.
fn would_leak(file: &SourceFile, case: &Case, expected: &HashSet<PathBuf>) -> bool {
    let is_argument = || {
        let command = match &case.invocation {
            Invocation::Shell(command) => command.as_str(),
            _ => "",
        };
        let words = command.split(|c: char| c.is_whitespace() || "<|;&()'\"".contains(c));
        let is_output = |(output, _): &(salto_model::Output, _)| {
            *output == salto_model::Output::File(file.path.clone())
        };
        let mut words = case.args.iter().map(String::as_str).chain(words);
        words.any(|word| Path::new(word.trim_start_matches("./")) == file.path)
            && !case.expected.outputs.iter().any(is_output)
    };
    file.content
        .path()
        .is_some_and(|path| expected.contains(path))
        && !is_argument()
}

/// The files of the problem that `cases` are checked against.
pub(crate) fn expected_files<'a>(cases: impl IntoIterator<Item = &'a Case>) -> HashSet<PathBuf> {
    let mut paths = HashSet::new();
    for case in cases {
        let mut expected = case.expected.clone();
        let contents = expected.contents_mut().into_iter().map(|content| &*content);
        paths.extend(
            contents
                .chain([&case.answer])
                .filter_map(|content| content.path().map(Path::to_owned)),
        );
    }
    paths
}

/// Text, or `{file: PATH}`.
pub(super) fn content(package: &Package, node: &Node) -> Result<Content> {
    if let Value::Scalar { text, .. } = node.value() {
        return Ok(text.as_str().into());
    }
    if node.is_map() {
        node.refuse_unknown_keys(&["file"])?;
    }
    let path = node
        .get("file")
        .ok_or_else(|| node.expected("text or {file: PATH}"))?;
    problem_file(package, path)
}

/// The file of the problem whose path is the text of `node`.
pub(super) fn problem_file(package: &Package, node: &Node) -> Result<Content> {
    let path = package.root.join(relative_path(node, node.text()?)?);
    package.file(&path).map_err(|cause| node.error(cause))
}

/// `text` as a path that stays within a folder. A mistake is reported at `node`.
pub(crate) fn relative_path(node: &Node, text: &str) -> Result<PathBuf> {
    path_within(text).map_err(|cause| node.error(cause))
}
