//! The formats of problems. Each is a module that recognises its folders and loads them.

mod autograding;
mod autograding_units;
pub(crate) mod icpc;
mod jutge;
pub(crate) mod plain;
mod polygon;
mod run_files;
mod tested;
mod vpl;

use std::collections::HashSet;
use std::path::Path;

use salto_model::Problem;

use crate::error::{Error, Result};
use crate::groups::{self, ScoredCase};
use crate::listed::MAX_CASES;
use crate::package::Package;

pub(crate) struct Format {
    pub name: &'static str,
    pub kind: Kind,
    recognises: fn(&Path) -> bool,
    pub load: fn(&Package) -> Result<Problem>,
    /// Globs of the files that the format keeps for people or other tools. Any other file that
    /// the loader does not read is reported as unused.
    pub documentation: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// A contest system's package, which states its own scores.
    Contest,
    /// The tests of another course tool. `salto.yaml` may score them, or list cases in their place.
    Course,
    Plain,
}

impl Format {
    pub fn is_package(&self) -> bool {
        self.kind != Kind::Plain
    }
}

/// The first to recognise a folder loads it.
const FORMATS: &[Format] = &[
    polygon::FORMAT,
    jutge::FORMAT,
    icpc::FORMAT,
    vpl::FORMAT,
    autograding::FORMAT,
    tested::FORMAT,
    run_files::FORMAT,
];

/// The format of the problem in `folder`.
pub(crate) fn of(folder: &Path) -> &'static Format {
    let found = FORMATS.iter().find(|format| (format.recognises)(folder));
    found.unwrap_or(&plain::FORMAT)
}

/// The problem of a course tool's cases. Their names are for students to read, and may repeat.
fn course_problem(
    package: &Package,
    format: &Format,
    mut entries: Vec<ScoredCase>,
) -> Result<Problem> {
    if !(1..=MAX_CASES).contains(&entries.len()) {
        let cause = format!(
            "{} tests ({}); salto takes 1 to {MAX_CASES}",
            entries.len(),
            format.name
        );
        return Err(Error::invalid(&package.root, cause));
    }
    let mut names = HashSet::new();
    for (number, ScoredCase { case, .. }) in (1..).zip(&mut entries) {
        while !names.insert(case.name.clone()) {
            case.name += &format!(" ({number})");
        }
        case.has_public_name = true;
    }
    let mut problem = Problem::new(
        package.root.clone(),
        format.name,
        groups::suite(package, entries)?,
    );
    icpc::add_examples_to_plain_folder(package, &mut problem)?;
    Ok(problem)
}
