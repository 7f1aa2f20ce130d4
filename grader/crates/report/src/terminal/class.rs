//! What `salto grade` says when it is done.

use std::fmt::Write;
use std::path::Path;

use super::{BOLD, DIM, FAULT, WARNING, one_line, paint, table, verdict};
use crate::mark;
use salto_model::class::{Class, Entry, Move, Student};

/// A larger class gets no table here; its report has one.
const LISTED: usize = 40;

/// The marks, whose work has none, which moved, and where the report is. `roster` says where in
/// the roster the marks went.
pub fn class(class: &Class, moves: Option<&[Move]>, out: &Path, roster: Option<&str>) -> String {
    let mut text = if class.students.len() <= LISTED {
        marks(class) + "\n"
    } else {
        String::new()
    };
    let totals = class.totals();
    let waiting: Vec<&Student> = class
        .students
        .iter()
        .filter(|student| student.needs_a_look())
        .collect();
    let missing = class.students.len() - totals.len() - waiting.len();
    let _ = write!(
        text,
        "{} from {}",
        paint(
            BOLD,
            format!("{} of {} graded", totals.len(), class.students.len())
        ),
        class.platform
    );
    if !totals.is_empty() {
        let out_of = class
            .max_total()
            .map(|max| format!(" of {}", mark(max)))
            .unwrap_or_default();
        let _ = write!(
            text,
            ", mean {}{out_of}",
            mark(totals.iter().sum::<f64>() / totals.len() as f64)
        );
    }
    let _ = writeln!(text, "; {missing} missing, {} to look at", waiting.len());
    for student in waiting {
        let why = class
            .remarks(student, |entry| entry.trouble().into_iter().collect())
            .join("; ");
        let style = if student.entries.iter().any(Entry::is_fault) {
            FAULT
        } else {
            WARNING
        };
        let _ = writeln!(
            text,
            "  {}: {}",
            paint(style, who(&student.name, &student.id)),
            one_line(&why)
        );
    }

    text.extend(moves.map(moved_marks));

    let mut files = vec![
        ("index.html", "the report, for you".to_owned()),
        ("grades.csv", "the marks".to_owned()),
    ];
    files.extend(roster.map(|target| {
        (
            "roster.csv",
            format!("your roster, with the marks in {target}"),
        )
    }));
    files.push((
        "feedback/",
        "a page for each student, also in feedback.zip".to_owned(),
    ));
    text.push('\n');
    for (name, what) in files {
        let _ = writeln!(
            text,
            "{}{:pad$}{}",
            one_line(&out.join(name).to_string_lossy()),
            "",
            paint(DIM, one_line(&what)),
            pad = 12 - name.len()
        );
    }
    text
}

/// Whose mark moved, from what to what. It has no colour codes.
pub fn moved_marks(moves: &[Move]) -> String {
    if moves.is_empty() {
        return "No mark moved since the last report.\n".to_owned();
    }
    let shown = |score: Option<f64>| score.map_or("no mark".to_owned(), mark);
    let line = |moved: &Move| {
        let (who, problem) = (who(&moved.name, &moved.student), one_line(&moved.problem));
        format!(
            "  {who}, {problem}: {} -> {}\n",
            shown(moved.from),
            shown(moved.to)
        )
    };
    "Marks that moved since the last report:\n".to_owned()
        + &moves.iter().map(line).collect::<String>()
}

fn who(name: &str, id: &str) -> String {
    one_line(&if name == id {
        id.to_owned()
    } else {
        format!("{name} ({id})")
    })
}

fn marks(class: &Class) -> String {
    let names: Vec<String> = class
        .problems
        .iter()
        .map(|problem| one_line(&problem.suite.name))
        .collect();
    let header: Vec<&str> = ["student"]
        .into_iter()
        .chain(names.iter().map(String::as_str))
        .chain(["total"])
        .collect();
    let cell = |entry: &Entry| match &entry.result {
        Ok(judgement) if names.len() == 1 => verdict(judgement.verdict),
        Ok(judgement) => format!(
            "{} {}",
            verdict(judgement.verdict),
            judgement.score.map(mark).unwrap_or_default()
        ),
        Err(_) => paint(DIM, entry.status()),
    };
    let row = |student: &Student| {
        let name = who(&student.name, &student.id) + if student.late { ", late" } else { "" };
        [name]
            .into_iter()
            .chain(student.entries.iter().map(cell))
            .chain([student.total().map(mark).unwrap_or_default()])
            .collect()
    };
    table(&header, class.students.iter().map(row), names.len() + 1)
}
