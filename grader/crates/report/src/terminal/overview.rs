//! A problem as its solver sees it: statement, limits and samples.

use std::fmt;
use std::io::{self, Read};
use std::time::Duration;

use salto_files::ReadText;
use salto_model::{Checker, Content, Group, Member, Problem, TimeLimit, count};

use super::{BOLD, DIM, one_line, paint, quote, table};
use crate::{duration, mark, visible};

/// The most that is read of a statement or a sample.
const MOST: u64 = 64 << 10;

/// What `show` prints.
pub struct Overview<'a> {
    pub(crate) problem: &'a Problem,
    /// Unless there is none, or it is a PDF.
    pub(crate) statement: Option<String>,
    pub(crate) samples: Vec<Sample<'a>>,
    /// The name and the text of a starter file in each language, for a problem that has functions.
    pub starters: Vec<(String, String)>,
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
    pub fn read(problem: &'a Problem) -> io::Result<Self> {
        let text = |content: &Content| {
            let mut bytes = Vec::new();
            let count = content.open_text()?.take(MOST).read_to_end(&mut bytes)?;
            io::Result::Ok(
                String::from_utf8_lossy(&bytes).into_owned()
                    + if count as u64 == MOST { "…" } else { "" },
            )
        };
        let readable = problem
            .statement
            .clone()
            .filter(|path| path.extension().is_none_or(|end| end != "pdf"));
        let samples = problem.suite.cases.iter().filter(|case| {
            case.sample && case.has_input() && case.input.exists() && case.answer.exists()
        });
        Ok(Self {
            problem,
            starters: Vec::new(),
            statement: readable
                .map(|path| text(&Content::File(path)))
                .transpose()?,
            samples: samples
                .map(|case| {
                    Ok(Sample {
                        name: &case.name,
                        command: crate::invocation::command_line(case),
                        input: text(&case.input)?,
                        answer: text(&case.answer)?,
                        expectations: crate::invocation::expectations(case, &|content| {
                            text(content).unwrap_or_else(|error| error.to_string())
                        }),
                    })
                })
                .collect::<io::Result<_>>()?,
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
            let holds_cases = |group: &&Group| {
                group
                    .members
                    .iter()
                    .any(|member| matches!(member, Member::Case(_)))
            };
            group
                .children()
                .flat_map(|child| {
                    Some(child)
                        .filter(holds_cases)
                        .into_iter()
                        .chain(below(child))
                })
                .collect()
        }
        below(&self.problem.suite.root)
    }
}

impl fmt::Display for Overview<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (problem, suite) = (self.problem, &self.problem.suite);
        writeln!(
            f,
            "{}  {}\n",
            paint(BOLD, one_line(&problem.title)),
            paint(
                DIM,
                format!("({}, {})", problem.format, count(suite.cases.len(), "case"))
            )
        )?;
        match (&self.statement, &problem.statement) {
            (Some(text), _) => writeln!(f, "{}\n", visible(text.trim()))?,
            (None, Some(path)) => writeln!(
                f,
                "The statement is {}.\n",
                one_line(&path.to_string_lossy())
            )?,
            (None, None) => {}
        }
        if !suite.functions.is_empty() {
            let signatures: String = suite
                .functions
                .iter()
                .map(|function| format!("  {function}\n"))
                .collect();
            writeln!(f, "{}\n{signatures}", paint(BOLD, "Functions"))?;
        }
        // Without a margin, so that they can be copied.
        for (name, text) in &self.starters {
            writeln!(f, "{}\n{text}", paint(BOLD, one_line(name)))?;
        }
        let time = self.time_limit().map_or(
            "inferred from the accepted submissions".to_owned(),
            duration,
        );
        let factors: String = suite
            .limits
            .time_factors
            .iter()
            .map(|(language, factor)| format!(", ×{} for {}", mark(*factor), one_line(language)))
            .collect();
        writeln!(
            f,
            "{}\n  CPU time: {time}{factors}\n  memory:   {}",
            paint(BOLD, "Limits"),
            suite.limits.memory
        )?;
        if let Some(stack) = suite.limits.stack {
            writeln!(f, "  stack:    {stack}")?;
        }
        if let Some(depth) = suite.limits.recursion {
            writeln!(f, "  Python's recursion limit: {depth}")?;
        }
        let judged = match &suite.checker {
            _ if suite.build.unit_tests.is_some()
                && !suite.cases.iter().any(|case| case.has_input()) =>
            {
                "judged by unit tests".to_owned()
            }
            _ if suite.interactor.is_some() => "interactive".to_owned(),
            Some(Checker::Compare(comparison)) => {
                let own = suite.cases.last().and_then(|case| case.comparison.as_ref());
                format!("compared {}", own.unwrap_or(comparison).in_words())
            }
            _ => "judged by a checker program".to_owned(),
        };
        writeln!(f, "  output:   {judged}")?;
        let scored = suite
            .cases
            .iter()
            .filter(|case| !case.has_input() && case.has_public_name);
        let rows: Vec<_> = scored
            .map(|case| {
                vec![
                    one_line(&case.name),
                    case.score.maximum().map(mark).unwrap_or_default(),
                ]
            })
            .collect();
        if !rows.is_empty() {
            write!(f, "\n{}", table(&["test", "points"], rows, 1))?;
        }
        let row = |group: &Group| {
            vec![
                one_line(&group.name),
                group.cases().len().to_string(),
                group.max_score.map(mark).unwrap_or_default(),
            ]
        };
        if !self.groups().is_empty() {
            write!(
                f,
                "\n{}",
                table(
                    &["group", "cases", "points"],
                    self.groups().into_iter().map(row),
                    1
                )
            )?;
        }
        for sample in &self.samples {
            writeln!(
                f,
                "
{}",
                paint(BOLD, one_line(sample.name))
            )?;
            if let Some(command) = &sample.command {
                f.write_str(&quote("command:", command))?;
            }
            if !sample.input.is_empty() || sample.command.is_none() {
                f.write_str(&quote("input:", &sample.input))?;
            }
            if !sample.answer.is_empty() || sample.expectations.is_empty() {
                f.write_str(&quote("answer:", &sample.answer))?;
            }
            for (subject, text) in &sample.expectations {
                f.write_str(&quote(&format!("{}:", one_line(subject)), text))?;
            }
        }
        Ok(())
    }
}
