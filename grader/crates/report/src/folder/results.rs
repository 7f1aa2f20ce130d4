//! `results.json`.

use std::collections::HashMap;

use salto_model::Verdict;
use salto_model::class::{Assignment, Class, Entry, Lateness, Student};
use serde::{Serialize, Serializer};

use crate::Reveal;
use crate::json::{self, Document, Number, Results};

/// How many students with the same program one row names.
const MOST_IDENTICAL: usize = 20;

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

impl<'a> Outcome<'a> {
    fn new(problem: &'a Assignment, entry: &'a Entry) -> Self {
        let suite = &problem.suite;
        match &entry.result {
            // Under JE the teacher needs to hear what the checker said.
            Ok(own) if entry.is_fault() => {
                Self::Judged(json::entry(suite, own, Reveal::FirstFailure))
            }
            Ok(own) => Self::Judged(json::entry(suite, own, Reveal::None)),
            Err(ungraded) => Self::Ungraded {
                problem: &suite.name,
                submission: entry.program.as_ref().map(|program| program.name.as_str()),
                language: None,
                verdict: None,
                score: None,
                max_score: suite.root.max_score.map(Number),
                notes: [ungraded.to_string()],
                groups: [],
                cases: [],
            },
        }
    }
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
        serializer.collect_seq(entries(class).map(|(student, problem, entry)| Row {
            total: student.total().map(Number),
            marking: class.policy.is_some().then(|| Marking::new(student, entry)),
            identical_to: identical_to(student, problem),
            student: &student.id,
            name: &student.name,
            status: entry.status(),
            late: student.late,
            to_look_at: class.to_look_at(student),
            loose_match: student.loose_match.as_ref().map(ToString::to_string),
            outcome: Outcome::new(problem, entry),
        }))
    }
}

pub(super) fn entries(class: &Class) -> impl Iterator<Item = (&Student, &Assignment, &Entry)> {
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
