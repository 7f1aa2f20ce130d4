//! A problem as its solver sees it: statement, limits and samples.

use std::fmt;
use std::io;
use std::time::Duration;

use salto_files::ReadText;
use salto_model::{Case, Checker, Content, Group, Problem, TimeLimit, count};

use super::{bold, dim, one_line, quote, table};
use crate::preview::Preview;
use crate::{duration, mark, visible};

/// The most that is read of a statement or a sample.
const MOST_BYTES: usize = 64 << 10;

/// What `show` prints.
pub struct Overview<'a> {
    pub(crate) problem: &'a Problem,
    /// Unless there is none, or it is a PDF.
    pub(crate) statement: Option<String>,
    pub(crate) samples: Vec<Sample<'a>>,
    pub(crate) starters: Vec<Starter>,
}

/// The file that a student starts from in one language, for a problem that has functions.
#[derive(serde::Serialize)]
pub struct Starter {
    /// Its name.
    pub file: String,
    /// Its text.
    pub text: String,
}

/// A sample, as `show --json` prints it.
#[derive(serde::Serialize)]
pub(crate) struct Sample<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    input: String,
    answer: String,
    /// What is expected besides the answer, and of what.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    expectations: Vec<(String, String)>,
}

impl<'a> Overview<'a> {
    /// Reads the statement and the samples of `problem`.
    pub fn read(problem: &'a Problem, starters: Vec<Starter>) -> io::Result<Self> {
        let text = |content: &Content| {
            Preview::read(content.open_text()?, MOST_BYTES).map(Preview::with_ellipsis)
        };
        let text_or_error = |content: &Content| text(content).unwrap_or_else(|why| why.to_string());
        let sample = |case: &'a Case| {
            Ok(Sample {
                name: &case.name,
                command: crate::invocation::command_line(case),
                input: text(&case.input)?,
                answer: text(&case.answer)?,
                expectations: crate::invocation::expectations(case, &text_or_error),
            })
        };
        let samples = problem.suite.cases.iter().filter(|case| {
            case.sample && case.has_input() && case.input.exists() && case.answer.exists()
        });
        let statement = problem.statement.clone();
        let statement = statement.filter(|path| path.extension().is_none_or(|end| end != "pdf"));
        Ok(Self {
            problem,
            starters,
            statement: statement
                .map(|path| text(&Content::File(path)))
                .transpose()?,
            samples: samples.map(sample).collect::<io::Result<_>>()?,
        })
    }

    pub(crate) fn time_limit(&self) -> Option<Duration> {
        match self.problem.suite.limits.time {
            TimeLimit::Fixed(limit) => Some(limit),
            TimeLimit::Inferred => None,
        }
    }

    /// The groups that hold cases.
    pub(crate) fn groups(&self) -> Vec<&Group> {
        fn below(group: &Group) -> Vec<&Group> {
            let mut found = Vec::new();
            for child in group.children() {
                found.extend(child.own_cases().next().map(|_| child));
                found.extend(below(child));
            }
            found
        }
        below(&self.problem.suite.root)
    }

    fn write_limits(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suite = &self.problem.suite;
        let inferred = "inferred from the accepted submissions".to_owned();
        let time = self.time_limit().map_or(inferred, duration);
        write!(f, "{}\n  CPU time: {time}", bold("Limits"))?;
        for (language, factor) in &suite.limits.time_factors {
            write!(f, ", ×{} for {}", mark(*factor), one_line(language))?;
        }
        writeln!(f, "\n  memory:   {}", suite.limits.memory)?;
        if let Some(stack) = suite.limits.stack {
            writeln!(f, "  stack:    {stack}")?;
        }
        if let Some(depth) = suite.limits.recursion {
            writeln!(f, "  Python's recursion limit: {depth}")?;
        }
        let judged = match &suite.checker {
            _ if suite.build.unit_tests.is_some() && !suite.cases.iter().any(Case::has_input) => {
                "judged by unit tests".to_owned()
            }
            _ if suite.interactor.is_some() => "interactive".to_owned(),
            Some(Checker::Compare(comparison)) => {
                let own = suite.cases.last().and_then(|case| case.comparison.as_ref());
                format!("compared {}", own.unwrap_or(comparison).in_words())
            }
            _ => "judged by a checker program".to_owned(),
        };
        writeln!(f, "  output:   {judged}")
    }

    /// The tables of the unit tests and checks, and of the groups.
    fn write_points(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let points = |maximum: Option<f64>| maximum.map(mark).unwrap_or_default();
        let tests = self.problem.suite.cases.iter();
        let tests = tests.filter(|case| !case.has_input() && case.has_public_name);
        let row = |case: &Case| vec![one_line(&case.name), points(case.score.maximum())];
        let rows: Vec<_> = tests.map(row).collect();
        if !rows.is_empty() {
            write!(f, "\n{}", table(&["test", "points"], rows, 1))?;
        }
        let row = |group: &Group| {
            let cases = group.cases().len().to_string();
            vec![one_line(&group.name), cases, points(group.max_score)]
        };
        let rows: Vec<_> = self.groups().into_iter().map(row).collect();
        if !rows.is_empty() {
            write!(f, "\n{}", table(&["group", "cases", "points"], rows, 1))?;
        }
        Ok(())
    }
}

impl fmt::Display for Overview<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (problem, suite) = (self.problem, &self.problem.suite);
        let facts = format!("({}, {})", problem.format, count(suite.cases.len(), "case"));
        writeln!(f, "{}  {}\n", bold(one_line(&problem.title)), dim(facts))?;
        if let Some(text) = &self.statement {
            writeln!(f, "{}\n", visible(text.trim()))?;
        } else if let Some(path) = &problem.statement {
            let path = one_line(&path.to_string_lossy());
            writeln!(f, "The statement is {path}.\n")?;
        }
        if !suite.functions.is_empty() {
            writeln!(f, "{}", bold("Functions"))?;
            for function in &suite.functions {
                writeln!(f, "  {function}")?;
            }
            writeln!(f)?;
        }
        // Without a margin, so that they can be copied.
        for Starter { file, text } in &self.starters {
            writeln!(f, "{}\n{text}", bold(one_line(file)))?;
        }
        self.write_limits(f)?;
        self.write_points(f)?;
        self.samples.iter().try_for_each(|own| write!(f, "\n{own}"))
    }
}

impl fmt::Display for Sample<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", bold(one_line(self.name)))?;
        if let Some(command) = &self.command {
            f.write_str(&quote("command:", command))?;
        }
        if !self.input.is_empty() || self.command.is_none() {
            f.write_str(&quote("input:", &self.input))?;
        }
        if !self.answer.is_empty() || self.expectations.is_empty() {
            f.write_str(&quote("answer:", &self.answer))?;
        }
        for (subject, text) in &self.expectations {
            f.write_str(&quote(&format!("{}:", one_line(subject)), text))?;
        }
        Ok(())
    }
}
