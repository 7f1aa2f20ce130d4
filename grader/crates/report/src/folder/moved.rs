//! The marks that have moved since the last report.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use salto_model::class::{Class, mark};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::results::entries;

/// A score or a total that is not what the earlier report had.
#[derive(Clone, Debug, PartialEq)]
pub struct MovedMark {
    /// The student's id.
    pub student: String,
    /// The student's name.
    pub name: String,
    /// The problem's name, or `total`.
    pub problem: String,
    /// The earlier score, if there was one.
    pub from: Option<f64>,
    /// The new score, if there is one.
    pub to: Option<f64>,
}

/// All that is read of an earlier `results.json`.
#[derive(Deserialize)]
struct Earlier {
    results: Vec<EarlierRow>,
}

#[derive(Deserialize)]
struct EarlierRow {
    student: String,
    name: String,
    problem: String,
    score: Option<f64>,
    total: Option<f64>,
    marking: Option<IgnoredAny>,
}

/// Marks by the student's id and the problem, which is `None` for the total.
#[derive(Default)]
struct Marks<'a>(BTreeMap<(&'a str, Option<&'a str>), MovedMark>);

impl<'a> Marks<'a> {
    fn of(&mut self, id: &'a str, name: &str, problem: Option<&'a str>) -> &mut MovedMark {
        let found = self.0.entry((id, problem)).or_insert_with(|| MovedMark {
            student: id.to_owned(),
            name: String::new(),
            problem: problem.unwrap_or("total").to_owned(),
            from: None,
            to: None,
        });
        name.clone_into(&mut found.name);
        found
    }
}

/// The marks that differ from those in the `results.json` at `path`, if there is one.
pub(super) fn moved_marks(path: &Path, class: &Class) -> Option<Vec<MovedMark>> {
    let earlier: Earlier = serde_json::from_reader(BufReader::new(File::open(path).ok()?)).ok()?;
    let has_policy =
        class.policy.is_some() || earlier.results.iter().any(|row| row.marking.is_some());
    let mut marks = Marks::default();
    for row in &earlier.results {
        if row.score.is_some() {
            marks.of(&row.student, &row.name, Some(&row.problem)).from = row.score;
        }
        // Without a policy the total is the sum, which older reports do not state.
        if has_policy && (row.total.is_some() || row.score.is_some() && row.marking.is_none()) {
            let total = marks.of(&row.student, &row.name, None);
            let sum = row.score.map(|own| own + total.from.unwrap_or_default());
            total.from = row.total.or(sum);
        }
    }
    for (student, problem, entry) in entries(class) {
        let total = student.total().filter(|_| has_policy);
        let problem = problem.suite.name.as_str();
        for (problem, score) in [(Some(problem), entry.score()), (None, total)] {
            if score.is_some() {
                marks.of(&student.id, &student.name, problem).to = score;
            }
        }
    }
    let has_moved = |own: &MovedMark| own.from.map(mark) != own.to.map(mark);
    Some(marks.0.into_values().filter(has_moved).collect())
}
