//! How a problem's cases are made.

use std::collections::BTreeMap;
use std::path::PathBuf;

use sha2::{Digest, Sha512};

use crate::{Case, Content, Program};

/// The recipe for every generated case.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The file that it was read from.
    pub path: PathBuf,
    /// Whether it is meant to list every case in its folders, so that any other is left over.
    pub lists_every_case: bool,
    /// The seed that the stored data was made with.
    pub seed: u64,
    /// The generators, by the name that recipes call them.
    pub generators: BTreeMap<String, Program>,
    /// In the order of running.
    pub cases: Vec<PlannedCase>,
    /// Other files that the plan asks for, such as `test_group.yaml`, by path within the package.
    pub files: Vec<(PathBuf, Content)>,
}

/// One case of a plan.
#[derive(Clone, Debug)]
pub struct PlannedCase {
    /// The case as it will be. Its input and answer are the files to write, which may not exist yet.
    pub case: Case,
    /// Where its input comes from.
    pub recipe: Recipe,
    /// Its answer, where the plan states it rather than leaving it to the reference.
    pub answer: Option<Content>,
    /// What makes its answer, where the plan names another program than the reference.
    pub solution: Option<Program>,
}

/// Where an input comes from.
#[derive(Clone, Debug)]
pub enum Recipe {
    /// It is given.
    Given(Content),
    /// A generator prints it, or writes it to `testcase.in`.
    Generate {
        /// A key of [`Plan::generators`].
        generator: String,
        /// Its arguments, with `{seed}` still to be filled in.
        args: Vec<String>,
        /// What sets this case's seed apart from the others'.
        salt: String,
    },
}

impl Recipe {
    /// Whether another seed can give another input.
    pub fn is_seeded(&self) -> bool {
        matches!(self, Self::Generate { args, .. } if args.iter().any(|arg| arg.contains("{seed}")))
    }

    /// The generator's arguments under the plan-wide `seed`. As in BAPCtools, `{seed}` becomes the
    /// SHA-512 hash of the salt modulo 2³¹. A seed other than 0 follows the salt on a new line.
    pub fn arguments(&self, seed: u64) -> Vec<String> {
        let Self::Generate { args, salt, .. } = self else {
            return Vec::new();
        };
        let hash: [u8; 64] = match seed {
            0 => Sha512::digest(salt).into(),
            _ => Sha512::digest(format!("{salt}\n{seed}")).into(),
        };
        let [.., a, b, c, d] = hash;
        let own = (u32::from_be_bytes([a, b, c, d]) & 0x7fff_ffff).to_string();
        args.iter().map(|arg| arg.replace("{seed}", &own)).collect()
    }
}

impl Plan {
    /// A plan with no cases yet.
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            lists_every_case: false,
            seed: 0,
            generators: BTreeMap::new(),
            cases: Vec::new(),
            files: Vec::new(),
        }
    }
}

impl PlannedCase {
    /// A case whose answer is left to the reference.
    pub fn new(case: Case, recipe: Recipe) -> Self {
        Self {
            case,
            recipe,
            answer: None,
            solution: None,
        }
    }
}
