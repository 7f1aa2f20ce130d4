//! What hardening found.

use std::time::Duration;

use salto_model::{Case, Counterexample, Verdict};
use serde::Serialize;

use crate::Ending;
use crate::mutant::{Kind, LineDiff};

/// The strength of a suite, and what would add to it.
#[derive(Debug)]
pub struct Hardening {
    /// The problem's short name.
    pub problem: String,
    /// Whether a validator vouches for the additions.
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
    /// What the user should hear besides.
    pub warnings: Vec<String>,
    /// The time taken.
    pub elapsed: Duration,
    /// Why it stopped.
    pub ending: Ending,
}

/// An accepted solution with one fault put in.
#[derive(Clone, Debug, Serialize)]
pub struct Mutant {
    /// The solution's name, and its file if it has several.
    pub source: String,
    /// Its language's code.
    pub language: String,
    /// The kind of fault.
    pub kind: Kind,
    /// The fault.
    pub diff: LineDiff,
    /// What became of it.
    #[serde(flatten)]
    pub fate: Fate,
}

/// A real submission that passes the suite.
#[derive(Clone, Debug, Serialize)]
pub struct Submission {
    /// Its name.
    pub name: String,
    /// Never [`Fate::Killed`].
    #[serde(flatten)]
    pub fate: Fate,
}

/// How a program fared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "status")]
pub enum Fate {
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
    },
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

/// How many of some mutants met each fate.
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
            match mutant.fate {
                Fate::Killed { .. } => tally.killed += 1,
                Fate::Killable { .. } => tally.killable += 1,
                Fate::Survived { .. } => tally.survived += 1,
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
