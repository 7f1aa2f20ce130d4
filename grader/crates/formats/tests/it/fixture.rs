//! A package in a temporary folder, and short descriptions of what was loaded from it.

use std::fs;
use std::path::{Path, PathBuf};

use salto_formats::{LoadOptions, load};
use salto_model::{Group, Member, Problem};
use tempfile::TempDir;

pub const CURRENT: &str = "problem_format_version: 2025-09\n";

pub struct Fixture(TempDir);

impl Fixture {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let fixture = Self(TempDir::new().unwrap());
        fs::create_dir(fixture.root()).unwrap();
        files
            .iter()
            .fold(fixture, |fixture, (path, text)| fixture.with(path, text))
    }

    /// An ICPC package with these cases, each of which holds its own name.
    pub fn icpc(problem_yaml: &str, cases: &[&str]) -> Self {
        cases.iter().fold(
            Self::new(&[("problem.yaml", problem_yaml)]),
            |fixture, case| {
                fixture
                    .with(&format!("data/{case}.in"), format!("{case}\n"))
                    .with(&format!("data/{case}.ans"), case)
            },
        )
    }

    pub fn with(self, path: &str, text: impl AsRef<[u8]>) -> Self {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    pub fn link(self, path: &str, target: &str) -> Self {
        std::os::unix::fs::symlink(target, self.root().join(path)).unwrap();
        self
    }

    /// The folder that holds the package.
    pub fn outside(&self) -> &Path {
        self.0.path()
    }

    pub fn root(&self) -> PathBuf {
        self.0.path().join("task")
    }

    pub fn load(&self) -> Problem {
        load(&self.root(), &LoadOptions::default()).unwrap()
    }

    #[track_caller]
    pub fn is_refused(&self, words: &[&str]) {
        let message = load(&self.root(), &LoadOptions::default())
            .unwrap_err()
            .to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }

    #[track_caller]
    pub fn warns(&self, words: &[&str]) {
        let warnings = Vec::from_iter(self.load().warnings.iter().map(ToString::to_string));
        assert!(
            warnings
                .iter()
                .any(|warning| words.iter().all(|word| warning.contains(word))),
            "{warnings:#?}"
        );
    }
}

pub fn names(problem: &Problem) -> Vec<&str> {
    problem
        .suite
        .cases
        .iter()
        .map(|case| case.name.as_str())
        .collect()
}

/// `name=Aggregation/max[members]`, with a case as its index.
pub fn outline(group: &Group) -> String {
    let member = |member: &Member| match member {
        Member::Case(index) => index.to_string(),
        Member::Group(group) => outline(group),
    };
    let members: Vec<_> = group.members.iter().map(member).collect();
    let aggregation = format!("{:?}", group.aggregation);
    let max = group.max_score.map_or("?".into(), |max| max.to_string());
    format!(
        "{}={}/{max}[{}]",
        group.name,
        aggregation.split(' ').next().unwrap(),
        members.join(" ")
    )
}
