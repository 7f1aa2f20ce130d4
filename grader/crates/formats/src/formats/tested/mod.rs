//! A TESTed suite, as Dodona's exercises have: tabs of contexts of testcases.
//!
//! A tab is a group, and each testcase that checks something is a case. The testcases of a context
//! share their variables, so a case repeats the earlier ones as its setup.

mod channels;
mod value;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use heck::ToUpperCamelCase;
use regex::{Captures, Regex};
use salto_model::{
    Call, Case, Checker, Comparison, ExpectedStatus, Invocation, Output, Problem, Signature,
    SourceFile, Value,
};

use super::{Format, Kind, course_problem};
use crate::error::{Error, Result};
use crate::groups::ScoredCase;
use crate::package::Package;
use crate::settings;
use crate::yaml::{Node, scalars};
use channels::Channels;

pub(super) const FORMAT: Format = Format {
    name: "TESTed",
    kind: Kind::Course,
    recognises: |root| suite_file(root).is_some(),
    load,
    documentation: &[
        "config.json",
        "description/**",
        "solution/**",
        "preparation/**",
    ],
};

const TESTCASE_KEYS: [&str; 14] = [
    "description",
    "stdin",
    "arguments",
    "statement",
    "expression",
    "exception",
    "files",
    "input_files",
    "return",
    "stderr",
    "stdout",
    "file",
    "output_files",
    "exit_code",
];
/// Each case repeats the earlier ones of its context, so the work grows with the square of this.
const MAX_IN_CONTEXT: usize = 1000;

/// TESTed's own types, as casts and in declarations. They are not Python.
static TESTED_TYPES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?:^|[\s(\[{,=])((?:u?int(?:8|16|32|64)|bigint",
        r"|(?:single|double|fixed)_precision|double_extended)\()"
    ))
    .expect("a valid pattern")
});
static HAS_TABS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^[\s\[{-]*(?:tabs|units|tab|unit)\s*:"#).expect("a valid pattern")
});

/// The suite that `config.json` names, or else one with a usual name.
fn suite_file(root: &Path) -> Option<PathBuf> {
    let text = |path: &Path| {
        crate::package::text_of(
            &salto_model::Content::File(path.is_file().then(|| path.into())?),
            path,
        )
        .ok()
    };
    let config = root.join("config.json");
    let config = text(&config).and_then(|text| Node::parse(&text, &config).ok());
    let evaluation = config.as_ref().and_then(|config| config.get("evaluation"));
    let named =
        evaluation.and_then(|own| own.get("test_suite").or(own.get("plan_name"))?.text().ok());
    let names = named
        .into_iter()
        .chain(["suite.yaml", "plan.yaml", "tests.yaml", "suite.yml"]);
    let mut paths = names.flat_map(|name| [root.join("evaluation").join(name), root.join(name)]);
    paths.find(|path| text(path).is_some_and(|text| HAS_TABS.is_match(&text)))
}

fn refuse_custom_oracle(channel: &Node) -> Result<()> {
    match channel.text_of("oracle")? {
        None | Some("builtin") => Ok(()),
        Some(oracle) => Err(channel.unsupported(format!(
            "the oracle `{oracle}`; list the cases in salto.yaml, with a `checker`"
        ))),
    }
}

/// What the testcases of a context have done so far.
#[derive(Default)]
struct History {
    statements: String,
    stdout: String,
    stderr: String,
}

/// A case that calls something, in the form that holds if it needs no setup.
struct PlainCall {
    entry: usize,
    code: String,
    result: Option<Value>,
    has_setup: bool,
}

struct Loader<'a> {
    package: &'a Package<'a>,
    /// The language that the statements are taken to be in.
    language: &'a str,
    workdir: Vec<SourceFile>,
    entries: Vec<ScoredCase>,
    calls: Vec<PlainCall>,
}

fn load(package: &Package) -> Result<Problem> {
    let path = suite_file(&package.root).unwrap_or_default();
    let document = package.yaml(&path)?;
    let language = document
        .text_of("language")?
        .filter(|name| *name != "tested");
    let mut loader = Loader {
        package,
        language: language.unwrap_or("python"),
        workdir: package.files(&package.root.join("workdir"))?,
        entries: Vec::new(),
        calls: Vec::new(),
    };
    let channels = Channels {
        package,
        folder: path.parent().unwrap_or(&package.root),
        configs: Vec::new(),
    }
    .within(&document);
    for tab in document
        .get("tabs")
        .or(document.get("units"))
        .unwrap_or(&document)
        .items()
    {
        loader.add_tab(tab, &channels.within(tab))?;
    }
    let functions = loader.find_signatures(&path)?;
    let only_language =
        (functions.is_empty() && !loader.calls.is_empty()).then_some(loader.language);
    let mut problem = course_problem(package, &FORMAT, loader.entries)?;
    problem.suite.checker = Some(Checker::Compare(Comparison::Exact));
    problem.suite.functions = functions;
    match only_language {
        Some("python") => problem.suite.languages = Some(vec!["python3".into()]),
        Some("javascript") => problem.suite.languages = Some(vec!["javascript".into()]),
        Some(other) => {
            return Err(document.unsupported(format!(
                "statements in {other}; only those in Python and JavaScript"
            )));
        }
        None => {}
    }
    if only_language.is_some() && language.is_none() {
        package.irregular(
            &path,
            "only Python is accepted, since these statements are more than separate \
             calls on literals of fixed types",
        );
    }
    Ok(problem)
}

impl Loader<'_> {
    fn add_tab(&mut self, tab: &Node, channels: &Channels) -> Result<()> {
        let name = tab
            .get("tab")
            .or(tab.get("unit"))
            .ok_or_else(|| tab.expected("a `tab` or a `unit`"))?;
        let contexts: Vec<&[Node]> = match (
            tab.get("contexts").or(tab.get("cases")),
            tab.get("testcases").or(tab.get("scripts")),
        ) {
            (Some(contexts), _) => contexts
                .items()
                .iter()
                .map(testcases_of)
                .collect::<Result<_>>()?,
            (None, Some(testcases)) => testcases.items().chunks(1).collect(),
            (None, None) => return Err(tab.error("this tab has no `testcases` or `contexts`")),
        };
        let (group, first) = (name.text()?.trim().replace('/', "-"), self.entries.len());
        for testcases in contexts {
            let mut history = History::default();
            for (index, testcase) in testcases.iter().enumerate() {
                let Some(mut case) = self.case(
                    testcase,
                    channels,
                    &mut history,
                    index + 1 == testcases.len(),
                )?
                else {
                    continue;
                };
                case.name = format!("{group} {}", self.entries.len() - first + 1);
                case.sample = tab.flag_of("hidden")? != Some(true);
                self.entries.push(ScoredCase {
                    group: group.clone(),
                    ..ScoredCase::ungrouped(case)
                });
                if self.entries.len() > crate::listed::MAX_CASES {
                    return Err(
                        testcase.error(format!("more than {} cases", crate::listed::MAX_CASES))
                    );
                }
            }
        }
        Ok(())
    }

    /// `None` for a statement that only sets up the later ones.
    fn case(
        &mut self,
        node: &Node,
        channels: &Channels,
        history: &mut History,
        is_last: bool,
    ) -> Result<Option<Case>> {
        node.refuse_unknown_keys(&TESTCASE_KEYS)?;
        let mut case = Case::new("", "".into(), "".into());
        case.files = channels.input_files(node)?;
        let is_replaced = |file: &&SourceFile| case.files.iter().any(|own| own.path == file.path);
        let shared: Vec<_> = self
            .workdir
            .iter()
            .filter(|file| !is_replaced(file))
            .cloned()
            .collect();
        case.files.extend(shared);
        case.expected.checks_answer = false;
        let mut stdout = channels.expected_text(node, "stdout")?;
        let mut stderr = channels.expected_text(node, "stderr")?;
        match node.get("expression").or(node.get("statement")) {
            Some(code) => {
                history.stdout += &stdout;
                history.stderr += &stderr;
                (stdout, stderr) = (history.stdout.clone(), history.stderr.clone());
                if !self.read_call(node, code, history, is_last, &mut case)? {
                    return Ok(None);
                }
            }
            None => {
                case.input = node
                    .get("stdin")
                    .map_or(Ok("".into()), |stdin| channels.data(stdin))?;
                case.args = node.words_of("arguments")?;
                if node.get("exception").is_some() {
                    case.expected.exit_status = ExpectedStatus::NonZero;
                }
            }
        }
        if let Some(code) = node.get("exit_code") {
            case.expected.exit_status = ExpectedStatus::Exactly(code.read(scalars::exit_status)?);
        }
        let outputs = &mut case.expected.outputs;
        outputs.push((
            Output::Stdout,
            channels.matcher(node, "stdout", node.get("stdout"), &stdout)?,
        ));
        match node.get("exception") {
            Some(exception) => self
                .package
                .unsupported(exception, "an exception's message is not compared"),
            // Earlier exceptions are caught, and print nothing.
            None => outputs.push((
                Output::Stderr,
                channels.matcher(node, "stderr", node.get("stderr"), &stderr)?,
            )),
        }
        outputs.extend(
            channels
                .output_files(node)?
                .into_iter()
                .map(|(path, matcher)| (Output::File(path), matcher)),
        );
        Ok(Some(case))
    }

    /// Makes a call of `case`. False if it is a statement that checks nothing itself.
    fn read_call(
        &mut self,
        node: &Node,
        code: &Node,
        history: &mut History,
        is_last: bool,
        case: &mut Case,
    ) -> Result<bool> {
        if node
            .get("exit_code")
            .is_some_and(|code| code.text().ok() != Some("0"))
        {
            return Err(node.unsupported("a statement that exits"));
        }
        let code = match code.is_map() {
            true => code.get(self.language).ok_or_else(|| {
                code.unsupported(format!("a statement with no {} version", self.language))
            })?,
            false => code,
        };
        let text = code.text()?.trim();
        if let Some(cast) = TESTED_TYPES.captures(text) {
            return Err(code.unsupported(format!("the cast `{})`", &cast[1])));
        }
        let text = with_submissions_names(&without_declared_type(text));
        let (exception, returned) = (node.get("exception"), node.get("return"));
        let result = match returned {
            Some(value) => Some(value::read(value)?),
            None => {
                (node.get("expression").is_some() && exception.is_none()).then_some(Value::None)
            }
        };
        let setup = history.statements.clone();
        history.statements += &match (exception, self.language) {
            (None, _) => format!("{text}\n"),
            (Some(_), "javascript") => format!("try {{ {text}\n}} catch {{}}\n"),
            (Some(_), _) => format!(
                "try:\n    {}\nexcept Exception:\n    pass\n",
                text.replace('\n', "\n    ")
            ),
        };
        let has_outputs = ["stdout", "stderr", "file", "output_files"]
            .iter()
            .any(|key| node.get(key).is_some());
        if result.is_none() && exception.is_none() && !has_outputs && !is_last {
            return Ok(false);
        }
        let class = exception
            .map(|own| {
                own.get("types")
                    .map_or(Ok(None), |types| types.text_of(self.language))
            })
            .transpose()?;
        let answer = class
            .map(|class| format!("raises {}\n", class.unwrap_or("Exception")))
            .or(result.as_ref().map(|value| format!("{value}\n")));
        case.expected.checks_answer = answer.is_some();
        case.answer = answer.unwrap_or_default().as_str().into();
        case.input = format!("{setup}{text}\n").as_str().into();
        case.invocation = Invocation::Call {
            stdin: String::new(),
        };
        self.calls.push(PlainCall {
            entry: self.entries.len(),
            code: text,
            result,
            has_setup: !setup.is_empty(),
        });
        Ok(true)
    }

    /// The signatures that `salto.yaml` states or the calls imply, which open the suite to every
    /// language that has a driver.
    fn find_signatures(&mut self, path: &Path) -> Result<Vec<Signature>> {
        let stated = settings::function::signatures(self.package)?;
        if stated.is_empty() {
            let calls: Vec<_> = self
                .calls
                .iter()
                .map(|call| (call.code.as_str(), call.result.as_ref()))
                .collect();
            let are_separate = self.calls.iter().all(|call| !call.has_setup);
            return Ok(are_separate
                .then(|| value::signatures(&calls))
                .flatten()
                .unwrap_or_default());
        }
        for call in &self.calls {
            let parsed = Call::parse(&call.code, &stated)
                .map_err(|cause| Error::invalid(path, format!("in `{}`: {cause}", call.code)))?;
            self.entries[call.entry].case.input = format!("{parsed}\n").as_str().into();
        }
        Ok(stated)
    }
}

fn testcases_of(context: &Node) -> Result<&[Node]> {
    let list = context.get("testcases").or(context.get("script"));
    match list
        .ok_or_else(|| context.error("this context has no `testcases`"))?
        .items()
    {
        testcases if testcases.len() > MAX_IN_CONTEXT => Err(context.error(format!(
            "more than {MAX_IN_CONTEXT} testcases in one context"
        ))),
        testcases => Ok(testcases),
    }
}

/// `statement` with the names that a submission uses. As in TESTed, `submission.f()` becomes `f()`
/// and `Equal_checker(5)` becomes `EqualChecker(5)`. Strings stay as they are.
fn with_submissions_names(statement: &str) -> String {
    static STRING_OR_NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?:\\.|[^"])*"|'(?:\\.|[^'])*'|\bsubmission\.|\b([A-Z]\w*_\w+)\("#)
            .expect("a valid pattern")
    });
    let respelt = STRING_OR_NAME.replace_all(statement, |found: &Captures| match found.get(1) {
        Some(class) => class.as_str().to_upper_camel_case() + "(",
        None if &found[0] == "submission." => String::new(),
        None => found[0].to_owned(),
    });
    respelt.into_owned()
}

/// `x = 1` for `x: integer = 1`, since Python would look the type's name up.
fn without_declared_type(statement: &str) -> String {
    static DECLARATION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(\w+)\s*:\s*[\w\[\], ]+=").expect("a valid pattern"));
    DECLARATION.replace(statement, "$1 =").into_owned()
}
