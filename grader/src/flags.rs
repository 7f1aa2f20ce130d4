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

/// The help for an argument that names one problem.
pub const PROBLEM: &str = "A folder of tests, a problem package (a folder or a zip), \
    or a bundled problem such as knight";
/// The help for an argument that may also name several.
pub const PROBLEM_OR_FOLDER: &str = "A folder of tests, a problem package (a folder or a zip), \
    a bundled problem such as knight, or a folder of several problems";

/// How this machine runs programs.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Running programs")]
pub struct Running {
    /// How many programs to run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = jobs)]
    pub jobs: Option<NonZeroUsize>,
    /// Run everything again, instead of using stored results; compiled programs may be reused
    #[arg(long)]
    pub no_cache: bool,
    /// Which sandbox programs run in [default: the strongest that works here]
    #[arg(long, value_name = "TIER", value_parser = tier())]
    pub sandbox: Option<Tier>,
    /// Let programs in the sandbox read this file or folder; may be repeated
    #[arg(long, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
    /// Build submissions exactly as handed in, without repairs such as renaming a Java file
    #[arg(long)]
    pub strict: bool,
    /// A YAML file that adds languages or changes their commands
    #[arg(long, value_name = "FILE", env = "SALTO_LANGUAGES")]
    pub languages: Option<PathBuf>,
}

/// The flags that override a problem's settings.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Overriding the problem's settings")]
pub struct Overrides {
    /// CPU time per case; extra time that the problem gives to slower languages still applies
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Memory per case
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    memory_limit: Option<ByteSize>,
    /// Output per case; twice the size of the expected output is always allowed
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    output_limit: Option<ByteSize>,
    /// How output is compared: tokens, lines, exact, any-order or prompts. Options may follow,
    /// as in "lines float=1e-6": float=E, absolute=E, relative=E, exact-integers, ignore-case,
    /// same-spacing
    #[arg(long, value_name = "MODE")]
    compare: Option<Comparison>,
    /// A program that decides whether an output is right, instead of a comparison
    #[arg(long, value_name = "FILE", conflicts_with = "compare")]
    checker: Option<PathBuf>,
    /// How the checker is called: icpc, testlib, cms, jutge or exit-status
    #[arg(long, value_name = "NAME", requires = "checker")]
    convention: Option<Convention>,
    /// The points that a testlib checker reports for a perfect output, such as 1 or 100
    #[arg(long, value_name = "POINTS", value_parser = positive)]
    checker_scale: Option<f64>,
    /// A correct solution, which supplies the expected output for new inputs
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that reads an input and exits with 0 or 42 if it is legal, or a .ctd script
    #[arg(long, value_name = "FILE")]
    validator: Vec<PathBuf>,
    /// Use the test files byte for byte, instead of converting them to UTF-8 with Unix line ends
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

    /// Applies the other flags to `problem`.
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
    let names = PossibleValuesParser::new(["none", "samples", "first-failure", "all"]);
    names.map(|name| match name.as_str() {
        "samples" => Reveal::Samples,
        "first-failure" => Reveal::FirstFailure,
        "all" => Reveal::All,
        _ => Reveal::None,
    })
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
