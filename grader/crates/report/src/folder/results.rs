//! `results.json`, and what has moved since the last one.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use crate::Reveal;
use crate::json::{self, Document, Number, Results};
use crate::mark;
use salto_model::Verdict;
use salto_model::class::{Assignment, Class, Entry, Lateness, Student};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize, Serializer};

/// How many students with the same program one row names.
const MOST_IDENTICAL: usize = 20;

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

#[derive(Serialize)]
struct Row<'a> {
    student: &'a str,
    name: &'a str,
    status: &'a str,
    late: bool,
    total: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    marking: Option<Marking<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    identical_to: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    to_look_at: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    loose_match: Option<String>,
    #[serde(flatten)]
    outcome: Outcome<'a>,
}

/// The steps from the scores to the total, under a policy.
#[derive(Serialize)]
struct Marking<'a> {
    weight: Number,
    earned: Option<Number>,
    due: Option<&'a str>,
    uploaded: Option<&'a str>,
    days_late: Option<usize>,
    penalty: Number,
    adjust: Option<Number>,
    set_total: Option<Number>,
    excused: bool,
    comment: Option<&'a str>,
}

impl<'a> Marking<'a> {
    fn new(student: &'a Student, entry: &Entry) -> Self {
        let (marking, timing) = (&student.marking, student.marking.timing.as_ref());
        Self {
            weight: Number(entry.weight),
            earned: student.earned().map(Number),
            due: timing.and_then(|timing| timing.due.as_deref()),
            uploaded: timing.and_then(|timing| Some(timing.upload.as_ref()?.0.as_str())),
            days_late: timing.and_then(|timing| match timing.lateness {
                Lateness::Unknown | Lateness::Flagged => None,
                Lateness::OnTime | Lateness::WithinGrace => Some(0),
                Lateness::Days(days) => Some(days),
            }),
            penalty: Number(student.penalty()),
            adjust: marking.adjust.map(Number),
            set_total: marking.total.map(Number),
            excused: marking.excused,
            comment: marking.comment.as_deref(),
        }
    }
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
        let class = self.0;
        let mut sets = HashMap::new();
        for set in &class.identical {
            let problem = &class.problems[set.problem].suite.name;
            sets.extend(
                set.students
                    .iter()
                    .map(|&at| ((&class.students[at].slug, problem), set)),
            );
        }
        let identical_to = |student: &Student, problem: &Assignment| {
            let set = sets.get(&(&student.slug, &problem.suite.name));
            let all = set
                .iter()
                .flat_map(|set| &set.students)
                .map(|&at| &class.students[at]);
            let others = all.filter(|other| other.slug != student.slug);
            others
                .take(MOST_IDENTICAL)
                .map(|other| other.id.as_str())
                .collect()
        };
        serializer.collect_seq(entries(self.0).map(|(student, problem, entry)| Row {
            total: student.total().map(Number),
            marking: class.policy.is_some().then(|| Marking::new(student, entry)),
            identical_to: identical_to(student, problem),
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

/// A name, an earlier mark and a new one, by the student's id and the problem, or `None` for the total.
type Moves<'a> = BTreeMap<(&'a str, Option<&'a str>), (&'a str, [Option<f64>; 2])>;

/// The marks that differ from those in the file at `path`, if there is one.
pub(super) fn moved_marks(path: &Path, class: &Class) -> Option<Vec<MovedMark>> {
    let earlier: Earlier = serde_json::from_reader(BufReader::new(File::open(path).ok()?)).ok()?;
    let mut moves = Moves::new();
    let has_policy =
        class.policy.is_some() || earlier.results.iter().any(|row| row.marking.is_some());
    for row in &earlier.results {
        if row.score.is_some() {
            moves.insert(
                (&row.student, Some(&row.problem)),
                (&row.name, [row.score, None]),
            );
        }
        // Without a policy the total is the sum, which older reports do not state.
        if has_policy && (row.total.is_some() || row.score.is_some() && row.marking.is_none()) {
            let (_, [from, _]) = moves
                .entry((&row.student, None))
                .or_insert((&row.name, [None; 2]));
            *from = row
                .total
                .or(row.score.map(|score| score + from.unwrap_or_default()));
        }
    }
    for (student, problem, entry) in entries(class) {
        let total = student.total().filter(|_| has_policy);
        for (problem, score) in [
            (Some(problem.suite.name.as_str()), entry.score()),
            (None, total),
        ] {
            if score.is_some() {
                let (name, [_, to]) = moves.entry((&student.id, problem)).or_default();
                (*name, *to) = (&student.name, score);
            }
        }
    }
    moves.retain(|_, (_, [from, to])| from.map(mark) != to.map(mark));
    let moved = moves
        .into_iter()
        .map(|((student, problem), (name, [from, to]))| MovedMark {
            student: student.to_owned(),
            name: name.to_owned(),
            problem: problem.unwrap_or("total").to_owned(),
            from,
            to,
        });
    Some(moved.collect())
}
