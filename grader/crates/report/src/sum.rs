//! How a student's mark adds up, line by line.

use salto_model::UploadNote;
use salto_model::class::{Class, Entry, Lateness, RosterMark, Student, out_of};

use crate::mark;

/// One line of the sum.
pub(crate) struct Term {
    pub label: String,
    /// How the value comes about.
    pub detail: String,
    pub value: String,
    /// Whether the lines above lead to it.
    pub is_result: bool,
}

/// `+5` or `−2.5`.
fn signed(points: f64) -> String {
    format!(
        "{}{}",
        if points < 0.0 { "−" } else { "+" },
        mark(points.abs())
    )
}

/// The tests with their weights, the penalty, the adjustment, the total, and the platform's mark.
pub(crate) fn terms(class: &Class, student: &Student) -> Vec<Term> {
    let (marking, mut terms) = (&student.marking, Vec::new());
    let mut add = |label: &str, detail: String, value: String, is_result| {
        terms.push(Term {
            label: label.to_owned(),
            detail,
            value,
            is_result,
        });
    };
    for (problem, entry) in class.problems.iter().zip(&student.entries) {
        let score = entry
            .score()
            .map(|score| out_of(score, problem.suite.root.max_score));
        let mut detail = match score {
            Some(score) => format!("{}: {score}", problem.title),
            None if entry.is_missing() => format!("{}: not handed in", problem.title),
            None => format!("{}: no score", problem.title),
        };
        if entry.weight != 1.0 {
            detail += &format!(", weight {}", entry.weight);
        }
        let value = entry.score().map(|score| mark(score * entry.weight));
        add("Tests", detail, value.unwrap_or("–".into()), false);
    }
    if let Some(timing) = marking.timing.as_ref().filter(|_| !marking.is_settled()) {
        match student.earned().filter(|_| timing.penalty > 0.0) {
            Some(earned) => {
                let share = mark(timing.penalty * 100.0);
                let detail = format!("{share}% of {}; {timing}", mark(earned));
                add(
                    "Late penalty",
                    detail,
                    format!("−{}", mark(student.penalty())),
                    false,
                );
            }
            None => add("Late penalty", timing.to_string(), "none".into(), false),
        }
    }
    if let Some((points, earned)) = marking.adjust.zip(student.earned()) {
        let stops = earned - student.penalty() + points < 0.0;
        let detail = if stops {
            "by the teacher; a total stops at 0"
        } else {
            "by the teacher"
        };
        add("Adjustment", detail.into(), signed(points), false);
    }
    let (detail, total) = match student.total() {
        Some(total) if marking.total.is_some() => (
            "set by the teacher, in place of the tests",
            out_of(total, class.max_total()),
        ),
        Some(total) => ("", out_of(total, class.max_total())),
        None if marking.excused => ("", "excused".into()),
        None => ("", "no mark".into()),
    };
    add("Total", detail.into(), total, true);
    for RosterMark {
        problem,
        value,
        maximum,
    } in &marking.roster_marks
    {
        let detail = problem.map(|index| class.problems[index].title.clone());
        add(
            "In the gradebook",
            detail.unwrap_or_default(),
            out_of(*value, *maximum),
            true,
        );
    }
    terms
}

/// The notes on one program, without the one on lateness, which tables show once per student.
pub(crate) fn notes(entry: &Entry) -> impl Iterator<Item = String> {
    let notes = entry.result.iter().flat_map(|judgement| &judgement.notes);
    let notes = notes.filter(|note| **note != UploadNote::Late.into());
    notes.map(ToString::to_string)
}

/// What the policy did to a mark, in a few words each.
pub(crate) fn remarks(student: &Student) -> Vec<String> {
    let marking = &student.marking;
    let timing = marking.timing.as_ref().filter(|_| !marking.is_settled());
    let is_usual = |lateness, is_extension: bool| lateness == Lateness::OnTime && !is_extension;
    let timing = timing.filter(|own| !is_usual(own.lateness, own.is_extension));
    let penalty = marking.penalty();
    let remarks = [
        marking.excused.then(|| "excused".to_owned()),
        marking.total.map(|_| "total set by the policy".to_owned()),
        timing.map(ToString::to_string),
        (penalty > 0.0).then(|| format!("penalty {}%", mark(penalty * 100.0))),
        marking
            .adjust
            .map(|points| format!("adjusted by {}", mark(points))),
        marking
            .comment
            .as_ref()
            .map(|text| format!("comment: {text}")),
    ];
    remarks.into_iter().flatten().collect()
}

/// What the tests gave, the penalty, the adjustment and the total, for a table. Any may be empty.
pub(crate) fn columns(student: &Student) -> [String; 4] {
    let (marking, penalty) = (&student.marking, student.penalty());
    let set = marking.total.map(|_| "set".to_owned());
    let excused = marking.excused.then(|| "excused".to_owned());
    [
        student.earned().map(mark),
        (penalty > 0.0).then(|| signed(-penalty)),
        marking.adjust.map(signed).or(set).or(excused),
        student.total().map(mark),
    ]
    .map(Option::unwrap_or_default)
}
