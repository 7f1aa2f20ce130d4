//! The one description of a problem that every format is loaded into.

mod build;
mod case;
mod checker;
mod comparison;
mod example;
mod expected;
mod group;
mod limits;
mod plan;
mod program;
mod unit_tests;
mod warning;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use build::{BuildCommand, BuildSettings};
pub use case::{Case, CaseScore};
pub use checker::{
    Checker, CheckerProgram, CheckerScale, Comparison, Convention, Interactor, JutgeKind, Tokens,
    Tolerance,
};
pub use comparison::{ComparisonError, parse_tolerance};
pub use example::{Example, Expectation, Validator};
pub use expected::{Expected, ExpectedStatus, Invocation, Matcher, Output, Pattern};
pub use group::{Aggregation, Group, Member, VerdictRule};
pub use limits::{
    Inference, LimitError, Limits, MAX_SIZE_LIMIT, MAX_TIME_LIMIT, TimeLimit, parse_mebibytes,
    parse_seconds,
};
pub use plan::{Plan, PlannedCase, Recipe};
pub use program::{Program, Source, SourceFile};
pub use unit_tests::{CheckRule, Framework, Instrumentation, ListedTest, UnitTests, Visibility};
pub use warning::{Warning, WarningKind};

use crate::Content;

/// A problem, whatever format it came in.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Its folder.
    pub root: PathBuf,
    /// The format, in words: `ICPC 2025-09`, `plain folder`.
    pub format: String,
    /// Whether a case's group follows from the start of its name, rather than from its folder.
    pub groups_by_name_prefix: bool,
    /// The name for people.
    pub title: String,
    /// The statement, in English where there is a choice.
    pub statement: Option<PathBuf>,
    /// All that judging needs.
    pub suite: Suite,
    /// What decides whether an input is legal.
    pub validators: Vec<Validator>,
    /// Inputs that some validator must refuse.
    pub invalid_inputs: Vec<Case>,
    /// Outputs that the checker must accept or reject.
    pub known_outputs: Vec<KnownOutput>,
    /// The package's own submissions.
    pub examples: Vec<Example>,
    /// The program whose output is the answer.
    pub reference: Option<Program>,
    /// The files that students are given.
    pub starter: Vec<SourceFile>,
    /// How the cases are made.
    pub plan: Option<Plan>,
    /// What a legal input looks like, where `salto.yaml` says.
    pub spec: Option<SpecText>,
    /// What the user should hear about its files.
    pub warnings: Vec<Warning>,
}

/// An input spec as it is written, not yet parsed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecText {
    /// The layout of an input.
    pub input: String,
    /// What holds for every input.
    pub constraints: String,
    /// Every group that `salto.yaml` declares, in order of name, with the constraints that it adds.
    pub groups: Vec<(String, String)>,
    /// Whether the inputs are calls. `input` then holds the functions' signatures.
    pub describes_calls: bool,
    /// What comes before a group's name in the names of its cases: `secret/` in a package.
    pub name_prefix: String,
    /// The folder in which a case's name is the path of its files. `None` if the format lists its cases.
    pub folder: Option<PathBuf>,
}

/// The spec's key in [`Case::validator_args`]. Its arguments are the declared groups that the case is in.
pub const SPEC_VALIDATOR: &str = "the input spec";

impl SpecText {
    /// The name in the suite of the declared group `name`.
    pub fn full_name(&self, name: &str) -> String {
        match name.starts_with(&self.name_prefix) {
            true => name.to_owned(),
            false => format!("{}{name}", self.name_prefix),
        }
    }

    /// The declared groups in whose folders the case with this name lies, outermost first.
    pub fn groups_of(&self, case: &str) -> Vec<String> {
        let names = self.groups.iter().map(|(name, _)| name.clone());
        names
            .filter(|name| case.starts_with(&(self.full_name(name) + "/")))
            .collect()
    }
}

/// The part of a problem that decides a verdict. It can travel to another machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suite {
    /// The problem's short name.
    pub name: String,
    /// What a submission may use.
    pub limits: Limits,
    /// Every case once, in the order of running.
    pub cases: Vec<Case>,
    /// The group that holds all others. Its verdict and score are the submission's.
    pub root: Group,
    /// What judges a submission's output. `None` leaves that to the interactor.
    pub checker: Option<Checker>,
    /// What a testlib checker's points are out of.
    pub checker_scale: CheckerScale,
    /// Whether the checker finds the submission's files in its working folder.
    pub checker_sees_sources: bool,
    /// What a submission talks to, instead of reading the input.
    pub interactor: Option<Interactor>,
    /// The most runs that the checker may ask for on one case; 1 unless the problem is multi-pass.
    pub passes: u32,
    /// Files laid over a submission before it is built, by ICPC language code or `default`.
    pub includes: BTreeMap<String, Vec<SourceFile>>,
    /// The teacher's files, flags and command for building a submission.
    pub build: BuildSettings,
    /// The functions that cases call. With none, a call is any expression.
    pub functions: Vec<crate::Signature>,
    /// Text put around a submission's main source before it is built, by ICPC language code.
    pub wrappers: BTreeMap<String, Wrapper>,
    /// The ICPC codes of the languages allowed; `None` allows all.
    pub languages: Option<Vec<String>>,
    /// Keep the encoding and line ends of the test files. Otherwise text is cleaned as it is read.
    pub raw: bool,
    /// The encoding of those test files that are text but not Unicode. They are read as UTF-8;
    /// without it their bytes pass unchanged.
    pub encoding: Option<String>,
}

/// A driver that shares one source file with the submission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wrapper {
    /// Comes before the submission's text.
    pub before: String,
    /// Comes after it.
    pub after: String,
}

impl Suite {
    /// A suite with a plain folder's limits, compared token by token.
    pub fn new(name: impl Into<String>, cases: Vec<Case>, root: Group) -> Self {
        Self {
            name: name.into(),
            limits: Limits::default(),
            cases,
            root,
            checker: Some(Checker::Compare(Comparison::Tokens(Tokens::default()))),
            checker_scale: CheckerScale::ByFormat,
            checker_sees_sources: false,
            interactor: None,
            passes: 1,
            includes: BTreeMap::new(),
            build: BuildSettings::default(),
            functions: Vec::new(),
            wrappers: BTreeMap::new(),
            languages: None,
            raw: false,
            encoding: None,
        }
    }

    /// The time limit before any factor for a language. It is zero while still to be inferred.
    pub fn base_time_limit(&self) -> Duration {
        match self.limits.time {
            TimeLimit::Fixed(limit) => limit,
            TimeLimit::Inferred => Duration::ZERO,
        }
    }

    /// The time limit for `language`, on `case` or on cases that have none of their own.
    pub fn time_limit(&self, language: &str, case: Option<&Case>) -> Duration {
        let base = case
            .and_then(|case| case.time_limit)
            .unwrap_or(self.base_time_limit());
        let factor = self
            .limits
            .time_factors
            .get(language)
            .copied()
            .unwrap_or(1.0);
        Duration::try_from_secs_f64(base.as_secs_f64() * factor).unwrap_or(base)
    }

    /// The built-in comparison that judges `case`, if one does.
    pub fn comparison<'a>(&'a self, case: &'a Case) -> Option<&'a Comparison> {
        match &self.checker {
            Some(Checker::Compare(comparison)) => {
                Some(case.comparison.as_ref().unwrap_or(comparison))
            }
            _ => None,
        }
    }

    /// Whether the cases have answers that a solution can make, and a checker can read.
    pub fn has_answers(&self) -> bool {
        self.passes <= 1 && (self.interactor.is_none() || self.recording_interactor().is_some())
    }

    /// The interactor, if it writes a file for a checker to judge.
    pub fn recording_interactor(&self) -> Option<&Interactor> {
        let records =
            |own: &&Interactor| own.convention == Convention::Testlib && self.checker.is_some();
        self.interactor.as_ref().filter(records)
    }
}

impl Problem {
    /// A problem that is a suite and nothing more.
    pub fn new(root: PathBuf, format: impl Into<String>, suite: Suite) -> Self {
        Self {
            root,
            format: format.into(),
            groups_by_name_prefix: false,
            title: suite.name.clone(),
            statement: None,
            suite,
            validators: Vec::new(),
            invalid_inputs: Vec::new(),
            known_outputs: Vec::new(),
            examples: Vec::new(),
            reference: None,
            starter: Vec::new(),
            plan: None,
            spec: None,
            warnings: Vec::new(),
        }
    }
}

/// An output with a known verdict, which tests the checker.
#[derive(Clone, Debug)]
pub struct KnownOutput {
    /// The input and answer.
    pub case: Case,
    /// The output.
    pub output: Content,
    /// Whether the checker must accept it.
    pub accepted: bool,
}
