//! Reference solvers for salto's bundled problems. Internal to salto, with no stable API.
//!
//! A problem is a module with a type that implements [`Input`], and a line in `PROBLEMS`.

pub mod grid;
pub mod knight;
pub mod monocycle;
mod reader;
pub mod robot;
pub mod route;
pub mod search;
pub mod whirlpool;

use std::fmt::Display;

pub use reader::Reader;
use route::Route;

const PROBLEMS: &[Solver] = &[
    Solver::of::<knight::Board>(),
    Solver::of::<whirlpool::Pools>(),
    Solver::of::<robot::Board>(),
    Solver::of::<monocycle::Courses>(),
];

/// The contents of one input file. `Display` writes it in its one clean form.
pub trait Input: Display + Sized {
    /// The problem's name.
    const PROBLEM: &'static str;

    /// Reads as many lines as the input takes.
    fn read(reader: &mut Reader) -> Result<Self, Error>;

    /// The output, by the fast method.
    fn output(&self) -> String;

    /// The output, by a slow method that shares no reasoning with the fast one.
    fn oracle_output(&self) -> String;

    /// Each case with a route that takes as long as the output says.
    fn routes(&self) -> Vec<Route>;

    /// Reads a whole file. A BOM, any line ends, blank lines and extra spaces are let through.
    fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes)?;
        let input = Self::read(&mut reader)?;
        reader.end()?;
        Ok(input)
    }
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// No bundled problem has this name.
    #[error("no problem is called `{0}`; choose from {known}", known = names().collect::<Vec<_>>().join(", "))]
    UnknownProblem(String),
    /// The input breaks the problem's rules.
    #[error("line {line}: {cause}")]
    Input {
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
}

/// The names of the problems.
pub fn names() -> impl Iterator<Item = &'static str> {
    PROBLEMS.iter().map(|solver| solver.name)
}

/// The right output for an input of the named problem.
pub fn solve(problem: &str, input: &[u8]) -> Result<String, Error> {
    (Solver::named(problem)?.fast)(input)
}

/// The same as [`solve`], by the problem's slow second method.
pub fn solve_by_oracle(problem: &str, input: &[u8]) -> Result<String, Error> {
    (Solver::named(problem)?.oracle)(input)
}

/// Each case of an input of the named problem, with a best route through it.
pub fn routes(problem: &str, input: &[u8]) -> Result<Vec<Route>, Error> {
    (Solver::named(problem)?.routes)(input)
}

struct Solver {
    name: &'static str,
    fast: fn(&[u8]) -> Result<String, Error>,
    oracle: fn(&[u8]) -> Result<String, Error>,
    routes: fn(&[u8]) -> Result<Vec<Route>, Error>,
}

impl Solver {
    const fn of<I: Input>() -> Self {
        Self {
            name: I::PROBLEM,
            fast: |bytes| Ok(I::parse(bytes)?.output()),
            oracle: |bytes| Ok(I::parse(bytes)?.oracle_output()),
            routes: |bytes| Ok(I::parse(bytes)?.routes()),
        }
    }

    fn named(name: &str) -> Result<&'static Self, Error> {
        let found = PROBLEMS.iter().find(|solver| solver.name == name);
        found.ok_or_else(|| Error::UnknownProblem(name.to_owned()))
    }
}
