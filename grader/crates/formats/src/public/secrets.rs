//! Recognising a secret among the files that seem to be for students, as when a folder under
//! `build` or `files` holds the reference or a secret input too.

use std::io::Read;
use std::path::{Path, PathBuf};

use salto_model::{Case, Content, Invocation, Problem, Program, SourceFile, Suite, Validator};

use crate::error::Result;
use crate::package::Package;
use crate::sources::{are_equal, judging_programs};
use crate::unit_tests::holds_tests;
use crate::yaml::{Node, Value};

const SOLUTION: &str = "it is, or equals, part of a solution";
const CASE: &str = "it is, or equals, the data of a secret case";
const TOOL: &str = "it is one of the problem's own settings, tests or tools";
/// The keys of `salto.yaml` whose files are sorted into public and secret by what they are used for.
/// A file that any other key names is secret.
const UNDERSTOOD: [&str; 12] = [
    "name",
    "languages",
    "cases",
    "files",
    "build",
    "starter",
    "groups",
    "reference",
    "checker",
    "interactor",
    "unit_tests",
    "checks",
];
/// How much of an input is searched for the names of files.
const SEARCHED: u64 = 64 << 10;

pub(super) struct Secrets<'a> {
    problem: &'a Problem,
    suite: &'a Suite,
    /// Real paths of files and folders, each with why it is secret.
    paths: Vec<(PathBuf, &'static str)>,
    /// What is secret under any name, with its size.
    contents: Vec<(u64, Content, &'static str)>,
    /// The arguments, commands and inputs of the samples, and of the other cases.
    words_of_samples: String,
    words_of_others: String,
}

impl<'a> Secrets<'a> {
    pub fn new(
        problem: &'a Problem,
        suite: &'a Suite,
        source: &Package,
        keys: &Node,
    ) -> Result<Self> {
        let (samples, others): (Vec<&Case>, Vec<&Case>) =
            suite.cases.iter().partition(|case| case.sample);
        let words = |cases: &[&Case]| {
            cases
                .iter()
                .filter(|case| !case.files.is_empty())
                .map(|case| words_of(case))
                .collect()
        };
        let mut secrets = Self {
            problem,
            suite,
            paths: Vec::new(),
            contents: Vec::new(),
            words_of_samples: words(&samples),
            words_of_others: words(&others),
        };
        let public: Vec<Content> = samples.iter().flat_map(|case| data_of(case)).collect();
        for content in others.iter().flat_map(|case| data_of(case)) {
            if !public.iter().any(|other| are_equal(other, &content)) {
                secrets.add(&content, CASE);
            }
        }
        secrets.add_solutions(source);
        secrets.add_tools(source, keys)?;
        Ok(secrets)
    }

    fn add_solutions(&mut self, source: &Package) {
        let problem = self.problem;
        let accepted = problem.examples.iter().filter(|example| example.accepted);
        for solution in accepted
            .map(|example| &example.program)
            .chain(&problem.reference)
        {
            let own = solution
                .files()
                .iter()
                .filter(|file| !self.is_supplied(file, source));
            let own: Vec<&SourceFile> = own.collect();
            // If the students' files are all of a solution, they give it away.
            let all = solution.files().iter().filter(|_| own.is_empty());
            (own.iter().copied().chain(all)).for_each(|file| self.add(&file.content, SOLUTION));
        }
        // A wrong example may be a copy of the starter code, so only its path is secret.
        let wrong = problem.examples.iter().filter(|example| !example.accepted);
        for file in wrong.flat_map(|example| example.program.files()) {
            let path = file
                .content
                .path()
                .filter(|_| !source.is_header(&file.path));
            path.into_iter()
                .for_each(|path| self.add_path(path, SOLUTION));
        }
    }

    /// Adds the checkers, validators and hidden tests, and the files that the settings `keys` name.
    fn add_tools(&mut self, source: &Package, keys: &Node) -> Result<()> {
        let (problem, suite) = (self.problem, self.suite);
        for tool in tools(problem, suite) {
            if !self.is_in_starter(tool, source) {
                let own = tool
                    .files()
                    .iter()
                    .filter(|file| !source.is_header(&file.path));
                own.for_each(|file| self.add(&file.content, TOOL));
            }
        }
        let is_built_with = |file: &SourceFile| {
            suite
                .build
                .files
                .iter()
                .any(|own| own.content == file.content)
        };
        for file in super::unit_tests::sort_files(problem, suite, keys).1 {
            if holds_tests(file) || !is_built_with(file) {
                self.add(&file.content, TOOL);
                self.add(&Content::File(problem.root.join(&file.path)), TOOL);
            }
        }
        let checks = keys.items_of("checks");
        for value in checks
            .iter()
            .flat_map(|check| [check.get("run"), check.get("files")])
            .flatten()
        {
            self.add_named(value);
        }
        self.add(
            &Content::File(problem.root.join(crate::settings::FILE)),
            TOOL,
        );
        for (key, value) in keys.entries()? {
            if !UNDERSTOOD.contains(&key.as_str()) {
                self.add_named(value);
            }
        }
        Ok(())
    }

    /// Why `content` must stay out of the copy, if it must.
    pub fn reason(&self, content: &Content) -> Option<&'static str> {
        let real = content.path().and_then(|path| path.canonicalize().ok());
        let mut paths = self.paths.iter();
        let by_path =
            paths.find(|(path, _)| real.as_ref().is_some_and(|real| real.starts_with(path)));
        let size = content.size();
        let mut contents = self.contents.iter().filter(|(own, ..)| *own == size);
        let mut by_content = || contents.find(|(_, secret, _)| are_equal(secret, content));
        by_path
            .map(|(_, reason)| *reason)
            .or_else(|| by_content().map(|(.., reason)| *reason))
    }

    /// The same for a file that a sample is given. The top-level `files` go to every case, and may
    /// be there for the secret ones.
    pub fn reason_in_sample(&self, file: &SourceFile) -> Option<&'static str> {
        let is_shared =
            |case: &Case| !case.sample && case.files.iter().any(|own| own.content == file.content);
        let is_starter = self
            .problem
            .starter
            .iter()
            .any(|own| own.content == file.content);
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        let names = |text: &str, wanted: &dyn Fn(&Path) -> bool| {
            let words = text
                .split(|letter: char| letter.is_whitespace() || "<>|;&()'\",=".contains(letter));
            words
                .map(|word| Path::new(word.trim_start_matches("./")))
                .any(|word| word != Path::new("") && wanted(word))
        };
        let is_its_name = |word: &Path| word == file.path || word == Path::new(&*name);
        let has_odd_name = name.contains(' ');
        let named_by =
            |text: &str| names(text, &is_its_name) || has_odd_name && text.contains(&*name);
        let in_named_folder = || names(&self.words_of_samples, &|word| file.path.starts_with(word));
        let is_loose = file.path.components().count() == 1;
        let is_for_secret_cases = self.suite.cases.iter().any(is_shared)
            && !is_starter
            && !named_by(&self.words_of_samples)
            && (named_by(&self.words_of_others) || !is_loose && !in_named_folder());
        let unnamed = "secret cases get it too, and no sample names it; list it under `starter` if \
             it is public";
        self.reason(&file.content)
            .or(is_for_secret_cases.then_some(unnamed))
    }

    /// Whether the teacher has listed `program` among the files that students are given.
    pub fn is_in_starter(&self, program: &Program, source: &Package) -> bool {
        let mut own = program
            .files()
            .iter()
            .filter(|file| !source.is_header(&file.path));
        own.all(|file| {
            self.problem
                .starter
                .iter()
                .any(|given| given.content == file.content)
        })
    }

    /// Whether a solution's `file` is just its copy of one that every submission gets.
    fn is_supplied(&self, file: &SourceFile, source: &Package) -> bool {
        let is_copy = |given: &SourceFile| {
            given.path.file_name() == file.path.file_name()
                && given.content != file.content
                && are_equal(&given.content, &file.content)
        };
        let build = &self.suite.build.files;
        let mut given = build
            .iter()
            .chain(&self.problem.starter)
            .chain(self.suite.includes.values().flatten());
        // A solution of one file brings along the headers that lie beside it.
        given.any(is_copy)
            || source.is_header(&file.path) && build.iter().any(|own| own.content == file.content)
    }

    fn add(&mut self, content: &Content, reason: &'static str) {
        content
            .path()
            .into_iter()
            .for_each(|path| self.add_path(path, reason));
        if content.size() > 0 {
            self.contents
                .push((content.size(), content.clone(), reason));
        }
    }

    fn add_path(&mut self, path: &Path, reason: &'static str) {
        self.paths
            .extend(path.canonicalize().map(|real| (real, reason)));
    }

    /// Adds every file or folder of the problem that a word within `node` names.
    fn add_named(&mut self, node: &Node) {
        match node.value() {
            Value::Null => {}
            Value::Scalar { text, .. } => {
                for word in text.split_whitespace().chain([text.as_str()]) {
                    let path = self
                        .problem
                        .root
                        .join(word)
                        .canonicalize()
                        .unwrap_or_default();
                    if path.starts_with(&self.problem.root) && path != self.problem.root {
                        self.add(&Content::File(path), TOOL);
                    }
                }
            }
            Value::List(items) => items.iter().for_each(|item| self.add_named(item)),
            Value::Map(entries) => entries.iter().for_each(|(_, value)| self.add_named(value)),
        }
    }
}

/// The checkers, the interactor and the validators.
fn tools<'a>(problem: &'a Problem, suite: &'a Suite) -> impl Iterator<Item = &'a Program> {
    let validators = problem
        .validators
        .iter()
        .filter_map(|validator| match validator {
            Validator::Program { program, .. } => Some(program),
            _ => None,
        });
    judging_programs(suite)
        .map(|judge| &judge.program)
        .chain(validators)
}

/// A case's input and all that it is checked against.
fn data_of(case: &Case) -> Vec<Content> {
    let mut expected = case.expected.clone();
    let expected = expected
        .contents_mut()
        .into_iter()
        .map(|content| content.clone());
    expected
        .chain([case.input.clone(), case.answer.clone()])
        .collect()
}

/// The text in which a case may name a file.
fn words_of(case: &Case) -> String {
    let mut input = Vec::new();
    let _ = case
        .input
        .open()
        .and_then(|own| own.take(SEARCHED).read_to_end(&mut input));
    let command = match &case.invocation {
        Invocation::Shell(command) => command.as_str(),
        Invocation::Call { stdin } => stdin.as_str(),
        _ => "",
    };
    format!(
        "{} {command} {}\n",
        case.args.join(" "),
        String::from_utf8_lossy(&input)
    )
}
