//! The flags that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use salto_judge::StopRule;
use salto_model::{
    ByteSize, Checker, CheckerProgram, CheckerScale, Comparison, Convention, Problem, Tier,
    TimeLimit,
};
pub use salto_model::{parse_mebibytes as mebibytes, parse_seconds as seconds};
use salto_report::Reveal;

use crate::error::{Result, refuse};

const MOST_JOBS: usize = 1024;

/// How this machine runs programs.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Programs to run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = jobs)]
    pub jobs: Option<NonZeroUsize>,
    /// Judge afresh; compiled programs may still be reused
    #[arg(long)]
    pub no_cache: bool,
    /// How programs are confined [default: the strongest that works here]
    #[arg(long, value_name = "TIER", value_parser = tier())]
    pub sandbox: Option<Tier>,
    /// Let every program read this file or folder
    #[arg(long, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
    /// Build submissions as they are, with no repairs to their packaging
    #[arg(long)]
    pub strict: bool,
    /// A table of languages to lay over the built-in one
    #[arg(long, value_name = "FILE", env = "SALTO_LANGUAGES")]
    pub languages: Option<PathBuf>,
}

/// What the command line says in place of the package.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "The problem")]
pub struct Overrides {
    /// CPU time per case; the problem's factors for slower languages still apply
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Resident memory per case
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    memory_limit: Option<ByteSize>,
    /// Output per case; twice the answer's size is always allowed
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    output_limit: Option<ByteSize>,
    /// How output is compared: tokens, lines, exact, any-order or prompts, and any of float=E,
    /// absolute=E, relative=E, exact-integers, ignore-case, same-spacing
    #[arg(long, value_name = "MODE")]
    compare: Option<Comparison>,
    /// A program that judges output, instead of a comparison
    #[arg(long, value_name = "FILE", conflicts_with = "compare")]
    checker: Option<PathBuf>,
    /// How the checker is called: icpc, testlib, cms, jutge or exit-status
    #[arg(long, value_name = "NAME", requires = "checker")]
    convention: Option<Convention>,
    /// The points with which a testlib checker gives a case full marks, such as 1 or 100
    #[arg(long, value_name = "POINTS", value_parser = positive)]
    checker_scale: Option<f64>,
    /// The solution whose output is the answer
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that exits 0 or 42 on a legal input, or a .ctd script
    #[arg(long, value_name = "FILE")]
    validator: Vec<PathBuf>,
    /// Keep the encoding and line ends of the test files
    #[arg(long)]
    pub raw: bool,
}

impl Overrides {
    /// The way of judging output that was asked for.
    pub fn checker(&self) -> Result<Option<Checker>> {
        let Some(path) = &self.checker else {
            return Ok(self.compare.clone().map(Checker::Compare));
        };
        let program = salto_formats::read_tool(path)?;
        let has_testlib = program
            .files()
            .iter()
            .any(|file| file.path.ends_with("testlib.h"));
        // A wrong guess could accept anything.
        let Some(convention) = self
            .convention
            .or(has_testlib.then_some(Convention::Testlib))
        else {
            refuse!(
                "{}: say how this checker is called, with --convention icpc, testlib, cms, jutge or exit-status",
                path.display()
            );
        };
        Ok(Some(Checker::Programs(vec![CheckerProgram {
            program,
            convention,
        }])))
    }

    /// Lays the other flags over `problem`.
    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let limits = &mut problem.suite.limits;
        limits.time = self.time_limit.map_or(limits.time, TimeLimit::Fixed);
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
        limits.output = self.output_limit.unwrap_or(limits.output);
        for case in &mut problem.suite.cases {
            case.time_limit.take_if(|_| self.time_limit.is_some());
            case.memory_limit.take_if(|_| self.memory_limit.is_some());
        }
        if let Some(points) = self.checker_scale {
            problem.suite.checker_scale = CheckerScale::OutOf(points);
        }
        if let Some(path) = &self.reference {
            problem.reference = Some(salto_formats::read_program(path)?);
            problem
                .plan
                .iter_mut()
                .flat_map(|plan| &mut plan.cases)
                .for_each(|planned| planned.solution = None);
        }
        for path in &self.validator {
            salto_formats::add_validator(problem, salto_formats::read_validator(path)?);
        }
        Ok(())
    }
}

/// Every case if `--all` is given, else `usual`.
pub fn stop_rule(all: bool, usual: StopRule) -> StopRule {
    if all { StopRule::Never } else { usual }
}

/// The parser of `--sandbox`.
pub fn tier() -> impl TypedValueParser<Value = Tier> {
    PossibleValuesParser::new(Tier::ALL.map(Tier::name)).try_map(|name| name.parse::<Tier>())
}

/// The parser of `--reveal`.
pub fn reveal() -> impl TypedValueParser<Value = Reveal> {
    PossibleValuesParser::new(Reveal::NAMES).try_map(|name| name.parse::<Reveal>())
}

fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0);
    number.ok_or("expected a number above 0")
}

fn jobs(text: &str) -> Result<NonZeroUsize, String> {
    text.parse()
        .ok()
        .filter(|jobs: &NonZeroUsize| jobs.get() <= MOST_JOBS)
        .ok_or_else(|| format!("expected a whole number from 1 to {MOST_JOBS}"))
}
