//! The teacher's first page: the figures, the distribution and the table of students.

use askama::Template;
use salto_model::class::{Class, Entry, LooseMatch, Student, by_name};

use super::patterns::Patterns;
use super::{Badge, STUDENTS, percent};
use crate::{mark, sum};

#[derive(Template)]
#[template(path = "overview.html")]
pub(super) struct Page<'a> {
    class: &'a Class,
    title: String,
    max_total: Option<String>,
    graded: usize,
    mean: String,
    median: String,
    full_marks: usize,
    /// Those whose mark the teacher should check, with the reasons.
    to_look_at: Vec<(&'a Student, String)>,
    loose_matches: Vec<&'a LooseMatch>,
    missing: usize,
    bins: Vec<Bin>,
    patterns: Vec<Patterns<'a>>,
    rows: Vec<Row<'a>>,
}

/// A bar of the distribution.
struct Bin {
    label: String,
    range: String,
    count: usize,
    height: String,
}

struct Row<'a> {
    student: &'a Student,
    /// Each problem's score, or nothing, and its verdict.
    cells: Vec<(String, Badge)>,
    /// The verdicts' short forms, for the search.
    codes: String,
    /// What the tests gave, the penalty and the adjustment.
    steps: [String; 3],
    total: String,
    /// The marks on the platform's scale.
    in_roster: String,
    width: String,
    notes: String,
}

impl<'a> Page<'a> {
    pub fn new(class: &'a Class) -> Self {
        let totals = class.totals();
        let top = class
            .max_total()
            .or(totals.last().copied())
            .unwrap_or_default();
        let figure = |value: f64| {
            if totals.is_empty() {
                "–".to_owned()
            } else {
                mark((value * 10.0).round() / 10.0)
            }
        };
        let middle = |at: usize| totals.get(at).copied().unwrap_or_default();
        let students = by_name(class.students.iter().filter(super::has_pages(class)));
        let reasons = students
            .iter()
            .map(|student| (*student, class.to_look_at(student).join("; ")));
        Self {
            class,
            title: class
                .problems
                .iter()
                .map(|problem| problem.title.as_str())
                .collect::<Vec<_>>()
                .join(" · "),
            max_total: class.max_total().map(mark),
            graded: totals.len(),
            mean: figure(totals.iter().sum::<f64>() / totals.len().max(1) as f64),
            median: figure(
                middle(totals.len().saturating_sub(1) / 2).midpoint(middle(totals.len() / 2)),
            ),
            full_marks: totals
                .iter()
                .filter(|total| class.max_total().is_some_and(|max| **total >= max - 1e-9))
                .count(),
            missing: class.missing(),
            to_look_at: reasons.filter(|(_, why)| !why.is_empty()).collect(),
            loose_matches: students
                .iter()
                .filter_map(|student| student.loose_match.as_ref())
                .collect(),
            bins: bins(&totals, top),
            patterns: (0..class.problems.len())
                .map(|index| Patterns::new(class, index))
                .collect(),
            rows: students
                .iter()
                .map(|student| Row::new(class, student, top))
                .collect(),
        }
    }

    /// How many of the table's columns are narrow ones, for a step of the sum or the roster's mark.
    fn steps(&self) -> usize {
        3 * usize::from(self.class.policy.is_some()) + usize::from(self.class.roster.is_some())
    }

    fn link(&self, student: &Student) -> String {
        format!("{STUDENTS}/{}.html", student.slug)
    }
}

impl<'a> Row<'a> {
    /// `top` is the total that fills the row's bar.
    fn new(class: &Class, student: &'a Student, top: f64) -> Self {
        let notes = |entry: &Entry| match &entry.result {
            Ok(_) => Vec::from_iter(entry.why_no_mark().into_iter().chain(sum::notes(entry))),
            Err(ungraded) => vec![ungraded.to_string()],
        };
        let cell = |entry: &Entry| {
            (
                entry.score().map(mark).unwrap_or_default(),
                Badge::of(entry),
            )
        };
        let [tests, penalty, adjust, total] = sum::columns(student);
        let judgements = student.entries.iter().flat_map(|entry| &entry.result);
        let codes: Vec<&str> = judgements.map(|own| own.verdict.code()).collect();
        let in_roster = student.marking.roster_marks.iter();
        let in_roster: Vec<String> = in_roster.map(|own| mark(own.value)).collect();
        let notes = [class.remarks(student, notes), sum::remarks(student)].concat();
        Self {
            student,
            cells: student.entries.iter().map(cell).collect(),
            codes: codes.join(" "),
            steps: [tests, penalty, adjust],
            total,
            in_roster: in_roster.join(", "),
            width: percent(student.total().unwrap_or_default(), top),
            notes: notes.join("; "),
        }
    }
}

/// A bin for each tenth of `top`, and one for `top` itself.
fn bins(totals: &[f64], top: f64) -> Vec<Bin> {
    let mut counts = [0; 11];
    for total in totals {
        counts[((total / top * 10.0 + 1e-9) as usize).min(10)] += 1;
    }
    let most = counts.iter().copied().max().unwrap_or_default();
    let edge = |tenth: usize| mark(top * tenth as f64 / 10.0);
    let bin = |(tenth, count): (usize, usize)| Bin {
        label: edge(tenth),
        range: if tenth == 10 {
            edge(10)
        } else {
            format!("{} to under {}", edge(tenth), edge(tenth + 1))
        },
        count,
        height: percent(count as f64, most as f64),
    };
    counts.into_iter().enumerate().map(bin).collect()
}
