//! A Polygon package: `problem.xml`, with testlib's checkers, validators and interactors.

mod claims;
mod testset;
mod xml;

use std::path::PathBuf;
use std::time::Duration;

use super::Format;
use crate::error::Result;
use crate::load::no_answer;
use crate::package::{Package, path_within};
use crate::sources::mentions;
use salto_model::{
    ByteSize, Checker, CheckerProgram, Comparison, Convention, Limits, MAX_SIZE_LIMIT,
    MAX_TIME_LIMIT, Problem, Program, Source, Suite, TimeLimit,
};
use testset::Points;
use xml::Element;

pub(super) const FORMAT: Format = Format {
    name: "Polygon",
    kind: super::Kind::Contest,
    recognises: |folder| folder.join(FILE).is_file(),
    load,
    // Polygon also ships its build scripts, its binaries, and the programs that made the tests.
    documentation: &[
        "{statements,statement-sections,documents,scripts}/**",
        "{doall.*,wipe.*,check.*,tags,files/*}",
        "**/*.{exe,desc}",
    ],
};

const FILE: &str = "problem.xml";

/// The stock checkers that a comparison can stand in for when their source is not in the package.
const STOCK_CHECKERS: [(&str, &str); 12] = [
    ("wcmp", "tokens"),
    ("ncmp", "tokens"),
    ("icmp", "tokens"),
    ("hcmp", "tokens"),
    ("lcmp", "lines"),
    ("yesno", "ignore-case"),
    ("nyesno", "ignore-case"),
    ("rcmp4", "float=1e-4"),
    ("rcmp6", "float=1e-6"),
    ("rcmp9", "float=1e-9"),
    ("dcmp", "float=1e-6"),
    ("rcmp", "absolute=1.5e-6"),
];

struct Reader<'a> {
    package: &'a Package<'a>,
    top: Element<'a>,
}

fn load(package: &Package) -> Result<Problem> {
    let file = package.root.join(FILE);
    let text = package.text(&file)?.unwrap_or_default();
    let document = xml::parse(&text, &file)?;
    let top = Element {
        node: document.root_element(),
        file: &file,
    };
    let reader = Reader { package, top };
    let tests = reader.main_testset()?;

    let programs = top
        .all("assets/validators/validator/source")
        .into_iter()
        .chain(top.all("assets/validator/source"));
    let validators = programs
        .map(|source| Ok(crate::sources::validator_of(reader.tool(source)?, &[0])))
        .collect::<Result<Vec<_>>>()?;
    let (mut cases, plan) = testset::cases(&reader, tests, &validators)?;
    let checker = reader.checker()?;
    let interactor = top
        .first("assets/interactor/source")
        .map(|source| reader.testlib(source))
        .transpose()?;
    let programs = if let Checker::Programs(programs) = &checker {
        &programs[..]
    } else {
        &[]
    };
    let says = |signs: &[&str]| {
        programs
            .iter()
            .chain(&interactor)
            .any(|own| mentions(&own.program, signs))
    };
    let is_percent =
        |element: Element| element.get("treat-points-from-checker-as-percent") == Some("true");
    let points = match says(&["quitp", "_points"]) {
        false => Points::None,
        true if is_percent(tests) || is_percent(top.child("judging")?) => Points::Percent,
        true => Points::Plain,
    };
    let gives_partial_scores = points != Points::None || says(&["_pc("]);
    // An older testlib would take these for the names of files.
    if interactor.is_none() && says(&["checker.group", "checker.testset"]) {
        for (case, test) in cases.iter_mut().zip(tests.all("tests/test")) {
            case.checker_args = testset::location_args(tests, test);
        }
    }
    let root = testset::groups(tests, &mut cases, points)?;
    let mut suite = Suite::new(top.get("short-name").unwrap_or(&package.name), cases, root);
    suite.limits = limits(tests)?;
    (suite.checker, suite.interactor) = (Some(checker), interactor);
    reader.graders(&mut suite)?;

    let mut problem = Problem {
        validators,
        ..Problem::new(package.root.clone(), FORMAT.name, suite)
    };
    reader.describe(&mut problem)?;
    reader.solutions(&mut problem, gives_partial_scores)?;
    reader.self_tests(&mut problem)?;
    let mut unanswered = plan
        .cases
        .iter()
        .filter(|planned| !planned.case.answer.exists());
    if let Some(planned) = unanswered.next().filter(|_| problem.reference.is_none()) {
        return Err(no_answer(
            planned.case.input.path().unwrap_or(&file),
            "its .a file or a main solution",
        ));
    }
    problem.plan = Some(plan).filter(|plan| !plan.cases.is_empty());
    Ok(problem)
}

fn limits(tests: Element) -> Result<Limits> {
    let limit = |name, bounds: std::ops::RangeInclusive<u64>| {
        let element = tests.child(name)?;
        element.parse(element.text(), |value| bounds.contains(value))
    };
    let milliseconds = limit("time-limit", 1..=MAX_TIME_LIMIT.as_millis() as u64)?;
    let bytes = limit("memory-limit", ByteSize::mib(1).0..=MAX_SIZE_LIMIT.0)?;
    Ok(Limits {
        time: TimeLimit::Fixed(Duration::from_millis(milliseconds)),
        memory: ByteSize(bytes),
        output: ByteSize::mib(64),
        ..Limits::default()
    })
}

impl<'a> Reader<'a> {
    /// Answers may be written to such a path, so it must not leave the package.
    fn path(&self, element: Element, within: &str) -> Result<PathBuf> {
        let leaves = |_| element.error(format!("`{within}` leads out of the package"));
        Ok(self.package.root.join(path_within(within).map_err(leaves)?))
    }

    fn main_testset(&self) -> Result<Element<'a>> {
        let judging = self.top.child("judging")?;
        for (attribute, stream) in [("input-file", "stdin"), ("output-file", "stdout")] {
            if let Some(name) = judging.get(attribute).filter(|name| *name != stream) {
                return Err(judging.unsupported(format!(
                    "problems that use the file {name} in place of {stream}"
                )));
            }
        }
        if judging.get("run-count").is_some_and(|count| count != "1") {
            return Err(judging.unsupported("Polygon's run-twice problems"));
        }
        let sets = judging.all("testset");
        let main = sets
            .iter()
            .find(|set| set.get("name") == Some("tests"))
            .copied()
            .map_or_else(|| judging.child("testset"), Ok)?;
        for other in sets.iter().filter(|set| set.node != main.node) {
            self.package
                .skip(*other, "only the main test set is judged");
        }
        Ok(main)
    }

    fn program(&self, source: Element) -> Result<Program> {
        let mut program = self
            .package
            .program(&self.path(source, source.attribute("path")?)?)?;
        if source
            .get("type")
            .is_some_and(|kind| matches!(kind, "python.2" | "python.pypy2"))
        {
            program.language = Some("python2".into());
        }
        Ok(program)
    }

    /// A program with the package's headers, or its Python modules.
    fn tool(&self, source: Element) -> Result<Program> {
        let mut program = self.program(source)?;
        let Source::Files(files) = &mut program.source else {
            return Ok(program);
        };
        let main = files[0].path.clone();
        let language = self.package.language_of(&main);
        let is_python = language == Some("python3");
        for resource in self.top.all("files/resources/file") {
            let path = self.path(resource, resource.attribute("path")?)?;
            let is_wanted = if is_python {
                self.package.language_of(&path) == language
            } else {
                self.package.is_header(&path) && matches!(language, Some("c" | "cpp"))
            };
            if is_wanted && path.is_file() {
                files.extend_from_slice(self.package.program(&path)?.files());
            }
        }
        if is_python && files.len() > 1 {
            program.entry_point = Some(main.to_string_lossy().into_owned());
        }
        Ok(program)
    }

    fn testlib(&self, source: Element) -> Result<CheckerProgram> {
        Ok(CheckerProgram {
            program: self.tool(source)?,
            convention: Convention::Testlib,
        })
    }

    fn checker(&self) -> Result<Checker> {
        let checker = self.top.child("assets/checker")?;
        let is_stored = |source: &Element| {
            source
                .get("path")
                .is_some_and(|path| self.package.root.join(path).is_file())
        };
        let source = checker
            .all("source")
            .into_iter()
            .chain(checker.all("copy"))
            .find(is_stored);
        let name = checker
            .get("name")
            .and_then(|name| name.strip_prefix("std::")?.strip_suffix(".cpp"));
        let stock = STOCK_CHECKERS
            .iter()
            .find(|(stock, _)| Some(*stock) == name)
            .and_then(|(_, like)| like.parse::<Comparison>().ok());
        match stock {
            Some(comparison)
                if source.is_none() || !self.package.root.join("files/testlib.h").exists() =>
            {
                let text = format!(
                    "its source or testlib.h is missing, so output is compared by `{comparison}`"
                );
                self.package.irregular(checker, text);
                Ok(Checker::Compare(comparison))
            }
            _ => Ok(Checker::Programs(vec![self.testlib(
                source.map_or_else(|| checker.child("source"), Ok)?,
            )?])),
        }
    }

    /// Resources that are compiled with a solution.
    fn graders(&self, suite: &mut Suite) -> Result<()> {
        for resource in self.top.all("files/resources/file") {
            if resource
                .all("assets/asset")
                .iter()
                .any(|asset| asset.get("name") == Some("solution"))
            {
                let types = resource.attribute("for-types")?;
                let language = match types.split(['.', '*']).next().unwrap_or_default() {
                    "python" => "python3",
                    java if java.starts_with("java") => "java",
                    other => other,
                };
                suite
                    .includes
                    .entry(language.into())
                    .or_default()
                    .extend_from_slice(self.program(resource)?.files());
            }
        }
        Ok(())
    }

    fn describe(&self, problem: &mut Problem) -> Result<()> {
        let english_first = |path| {
            let mut all = self.top.all(path);
            all.sort_by_key(|element| element.get("language") != Some("english"));
            all
        };
        if let Some(title) = english_first("names/name")
            .iter()
            .find_map(|name| name.get("value"))
        {
            problem.title = title.into();
        }
        for statement in english_first("statements/statement") {
            let path = self.path(statement, statement.attribute("path")?)?;
            if problem.statement.is_none() && self.package.file(&path).is_ok() {
                problem.statement = Some(path);
            }
        }
        Ok(())
    }
}
