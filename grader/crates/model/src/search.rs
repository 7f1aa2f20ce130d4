//! The results of `stress` and `harden`.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use crate::{Case, Counterexample, Verdict};

/// Why a search stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    /// It had nothing left to try.
    Finished,
    /// Its time was up.
    OutOfTime,
    /// The user stopped it.
    Interrupted,
}

/// Where an input came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "kind", content = "case")]
pub enum Origin {
    /// It is this case of the suite.
    Case(String),
    /// The recipe of this case made it, with another seed.
    Generator(String),
    /// This family of the spec made it.
    Family(String),
    /// It is a changed copy of other inputs.
    Mutation,
}

/// The result of a search for a failing input.
#[derive(Debug)]
pub struct Stress {
    /// The problem's short name.
    pub problem: String,
    /// The submission's name.
    pub submission: String,
    /// Whether a validator or a declared spec accepted the inputs.
    pub validated: bool,
    /// The failing input, if there is one.
    pub finding: Option<Finding>,
    /// The suite's cases that were tried.
    pub cases: usize,
    /// The new inputs that were made in the search for a failure.
    pub made: usize,
    /// Those of them that a validator refused or the reference did not solve.
    pub refused: usize,
    /// The new inputs that the submission was run on. One may hold several that were made.
    pub tried: usize,
    /// The size of the largest new input that the submission was run on.
    pub largest_bytes: usize,
    /// The new input that took longest, unless the submission fails in another way than by time.
    pub slowest: Option<Slowest>,
    /// The runs of the submission, shrinking included.
    pub runs: usize,
    /// The time taken.
    pub elapsed: Duration,
    /// Why it stopped.
    pub ending: StopReason,
}

/// The input on which a program was slowest.
#[derive(Clone, Debug)]
pub struct Slowest {
    /// The input, with the reference's answer.
    pub case: Case,
    /// Where it came from.
    pub origin: Origin,
    /// The program's time on it.
    pub cpu: Duration,
    /// The program's time limit.
    pub limit: Duration,
    /// By what factor the time grows when an input of that shape doubles, if that could be measured.
    pub growth: Option<f64>,
}

/// The smallest failing input found.
#[derive(Debug)]
pub struct Finding {
    /// Its exact bytes, with the reference's answer.
    pub case: Case,
    /// The same for reports.
    pub shown: Counterexample,
    /// What it was shrunk from.
    pub origin: Origin,
    /// The size of that.
    pub original_bytes: usize,
}

/// The strength of a suite, and what would add to it.
#[derive(Debug)]
pub struct Hardening {
    /// The problem's short name.
    pub problem: String,
    /// Whether a validator or a declared spec accepted the additions.
    pub validated: bool,
    /// Whether inputs that catch the survivors were searched for.
    pub searched: bool,
    /// How many cases the suite has.
    pub cases: usize,
    /// The mutants that were tried.
    pub mutants: Vec<Mutant>,
    /// The mutants left out because they do not compile.
    pub uncompiled: usize,
    /// The mutants left out because they compile to the same program as the original or another mutant.
    pub identical: usize,
    /// How many real submissions were given.
    pub submitted: usize,
    /// Those of them that pass the suite.
    pub submissions: Vec<Submission>,
    /// The inputs that catch what the suite misses.
    pub additions: Vec<Addition>,
    /// Whether writing them into the package has been tried.
    pub wrote: bool,
    /// Secret cases that could all go without any mutant or wrong example being caught less.
    /// `None` if there was no time to find out.
    pub needless: Option<Vec<String>>,
    /// What else the user should know.
    pub warnings: Vec<String>,
    /// The time taken.
    pub elapsed: Duration,
    /// Why it stopped.
    pub ending: StopReason,
}

/// An accepted solution with one fault put in.
#[derive(Clone, Debug, Serialize)]
pub struct Mutant {
    /// The solution's name, and its file if it has several.
    pub source: String,
    /// Its language's code.
    pub language: String,
    /// The kind of fault.
    pub kind: MutationKind,
    /// The fault.
    pub diff: LineDiff,
    /// Whether the suite or a new input catches it.
    #[serde(flatten)]
    pub status: MutantStatus,
}

/// A real submission that passes the suite.
#[derive(Clone, Debug, Serialize)]
pub struct Submission {
    /// Its name.
    pub name: String,
    /// Never [`MutantStatus::Killed`].
    #[serde(flatten)]
    pub status: MutantStatus,
    /// The new input that it took longest on, if it survived a search by this command.
    #[serde(skip)]
    pub slowest: Option<Slowest>,
}

/// Whether a mutant or a real submission is caught, and by what.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "status")]
pub enum MutantStatus {
    /// The suite catches it.
    Killed {
        /// A case that it fails.
        case: String,
        /// How.
        verdict: Verdict,
    },
    /// The suite misses it, but a new input catches it.
    Killable {
        /// An index into [`Hardening::additions`].
        addition: usize,
        /// How it fails there.
        verdict: Verdict,
    },
    /// The suite misses it, and no input was found that catches it. It may be correct.
    Survived {
        /// The new input files that it passed.
        tried: usize,
        /// The size of the largest of them.
        largest_bytes: usize,
    },
}

impl MutantStatus {
    /// It passes the suite, and no new input has been tried on it.
    pub const UNSEARCHED: Self = Self::Survived {
        tried: 0,
        largest_bytes: 0,
    };
}

/// An input that the suite lacks.
#[derive(Debug)]
pub struct Addition {
    /// The input and its answer.
    pub case: Case,
    /// The same for reports, with the failure of the program that it was found for.
    pub shown: Counterexample,
    /// The case that it was written as.
    pub written: Option<String>,
}

/// How many of some mutants have each status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// All of them.
    pub tried: usize,
    /// Those that the suite catches.
    pub killed: usize,
    /// Those that only a new input catches.
    pub killable: usize,
    /// Those that nothing was found to catch.
    pub survived: usize,
}

impl Tally {
    /// Counts `mutants`.
    pub fn of<'m>(mutants: impl IntoIterator<Item = &'m Mutant>) -> Self {
        let mut tally = Self::default();
        for mutant in mutants {
            tally.tried += 1;
            match mutant.status {
                MutantStatus::Killed { .. } => tally.killed += 1,
                MutantStatus::Killable { .. } => tally.killable += 1,
                MutantStatus::Survived { .. } => tally.survived += 1,
            }
        }
        tally
    }
}

impl Hardening {
    /// Whether a wrong program is known to pass the suite as it was.
    pub fn found_a_gap(&self) -> bool {
        !self.additions.is_empty()
    }
}

/// What a mutation does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MutationKind {
    /// Another comparison: `<` for `<=`.
    Comparison,
    /// A loop or a test that ends one early or starts one late.
    Bound,
    /// Another number or truth value.
    Constant,
    /// A smaller array.
    ArraySize,
    /// Another operator, or `min` for `max`.
    Operator,
    /// A wrong entry in a table.
    TableEntry,
    /// A condition, or half of one, left out.
    Condition,
    /// A statement left out.
    Statement,
    /// A narrower type.
    Type,
}

impl fmt::Display for MutationKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Comparison => "comparison",
            Self::Bound => "bound",
            Self::Constant => "constant",
            Self::ArraySize => "array size",
            Self::Operator => "operator",
            Self::TableEntry => "table entry",
            Self::Condition => "dropped condition",
            Self::Statement => "dropped statement",
            Self::Type => "narrower type",
        })
    }
}

/// A mutation as a change to one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LineDiff {
    /// The line's number, from 1.
    pub line: usize,
    /// What stands before the change.
    pub before: String,
    /// What goes.
    pub old: String,
    /// What comes.
    pub new: String,
    /// What stands after it.
    pub after: String,
    /// How many more places change in the same way.
    pub elsewhere: usize,
}
