//! `results.json`, and what has moved since the last one.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use crate::Reveal;
use crate::json::{self, Document, Number, Results};
use crate::mark;
use salto_model::Verdict;
use salto_model::class::{Assignment, Class, Entry, Student};
use serde::{Deserialize, Serialize, Serializer};

/// A score that is not what the earlier report had.
#[derive(Clone, Debug, PartialEq)]
pub struct MovedMark {
    /// The student's id.
    pub student: String,
    /// The student's name.
    pub name: String,
    /// The problem's name.
    pub problem: String,
    /// The earlier score, if there was one.
    pub from: Option<f64>,
    /// The new score, if there is one.
    pub to: Option<f64>,
}

#[derive(Serialize)]
struct Row<'a> {
    student: &'a str,
    name: &'a str,
    status: &'a str,
    late: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    to_look_at: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    loose_match: Option<String>,
    #[serde(flatten)]
    outcome: Outcome<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome<'a> {
    Judged(json::Entry<'a>),
    /// The same fields, so that a script need not tell the two apart.
    Ungraded {
        problem: &'a str,
        submission: Option<&'a str>,
        language: Option<&'a str>,
        verdict: Option<Verdict>,
        score: Option<Number>,
        max_score: Option<Number>,
        notes: [String; 1],
        groups: [(); 0],
        cases: [(); 0],
    },
}

/// Made one at a time, as they are written.
struct Rows<'a>(&'a Class);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(entries(self.0).map(|(student, problem, entry)| Row {
            student: &student.id,
            name: &student.name,
            status: entry.status(),
            late: student.late,
            to_look_at: self.0.to_look_at(student),
            loose_match: student.loose_match.as_ref().map(ToString::to_string),
            outcome: match &entry.result {
                // Under JE the teacher needs to hear what the checker said.
                Ok(judgement) => Outcome::Judged(json::entry(
                    &problem.suite,
                    judgement,
                    if entry.is_fault() {
                        Reveal::FirstFailure
                    } else {
                        Reveal::None
                    },
                )),
                Err(ungraded) => Outcome::Ungraded {
                    problem: &problem.suite.name,
                    submission: entry.program.as_ref().map(|program| program.name.as_str()),
                    language: None,
                    verdict: None,
                    score: None,
                    max_score: problem.suite.root.max_score.map(Number),
                    notes: [ungraded.to_string()],
                    groups: [],
                    cases: [],
                },
            },
        }))
    }
}

fn entries(class: &Class) -> impl Iterator<Item = (&Student, &Assignment, &Entry)> {
    class.students.iter().flat_map(|student| {
        class
            .problems
            .iter()
            .zip(&student.entries)
            .map(move |(problem, entry)| (student, problem, entry))
    })
}

/// The document that `results.json` holds.
pub fn results(class: &Class) -> impl Serialize {
    Document::new(
        class.sandbox,
        Results {
            results: Rows(class),
        },
    )
}

/// All that is read of an earlier `results.json`. These fields are in every release's.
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
}

/// The marks that differ from those in the file at `path`, if there is one.
pub(super) fn moved_marks(path: &Path, class: &Class) -> Option<Vec<MovedMark>> {
    let earlier: Earlier = serde_json::from_reader(BufReader::new(File::open(path).ok()?)).ok()?;
    let moved = |row: EarlierRow| MovedMark {
        student: row.student,
        name: row.name,
        problem: row.problem,
        from: row.score,
        to: None,
    };
    let mut moves: BTreeMap<_, MovedMark> = earlier
        .results
        .into_iter()
        .map(|row| ((row.student.clone(), row.problem.clone()), moved(row)))
        .collect();
    for (student, problem, entry) in entries(class) {
        let key = (student.id.clone(), problem.suite.name.clone());
        let from = moves.get(&key).and_then(|earlier| earlier.from);
        moves.insert(
            key.clone(),
            MovedMark {
                student: key.0,
                name: student.name.clone(),
                problem: key.1,
                from,
                to: entry.score(),
            },
        );
    }
    Some(
        moves
            .into_values()
            .filter(|moved| moved.from.map(mark) != moved.to.map(mark))
            .collect(),
    )
}
