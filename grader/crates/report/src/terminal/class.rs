//! What `salto grade` says when it is done.

use std::fmt::Write;
use std::path::Path;

use salto_model::class::{Class, Entry, Student, by_name, out_of};

use super::{BAD, FAULT, WARNING, bold, dim, one_line, paint, table, verdict};
use crate::folder::MovedMark;
use crate::mark;
use crate::words::SETUP_HEADLINE;

/// A larger class gets no table here; its report has one.
const MOST_LISTED: usize = 40;

/// The signs that the set-up is at fault, to be printed before all else. Empty if there are none.
pub fn setup_warnings(class: &Class) -> String {
    if class.setup_warnings.is_empty() {
        return String::new();
    }
    let lines = class
        .setup_warnings
        .iter()
        .map(|warning| format!("  {}\n", one_line(&warning.to_string())));
    format!(
        "{}\n{}\n",
        paint(BAD.bold(), format!("WARNING: {SETUP_HEADLINE}:")),
        lines.collect::<String>()
    )
}

/// The marks, whom to look at, which marks moved, where the report is, and what to do with it.
pub fn class(class: &Class, moved: Option<&[MovedMark]>, out: &Path) -> String {
    let mut text = if class.students.len() <= MOST_LISTED {
        marks(class) + "\n"
    } else {
        String::new()
    };
    text += &class_summary(class);
    text.extend(moved.map(moved_marks));

    let roster = class
        .roster
        .as_ref()
        .map(|roster| format!("your roster, with the marks in {}", roster.columns));
    let files = [
        ("index.html", Some("the report, for you")),
        ("grades.csv", Some("the marks")),
        ("roster.csv", roster.as_deref()),
        (
            "feedback/",
            Some("a page for each student, also in feedback.zip"),
        ),
    ];
    text.push('\n');
    for (name, what) in files
        .into_iter()
        .filter_map(|(name, what)| Some((name, what?)))
    {
        let (path, padding) = (
            one_line(&out.join(name).to_string_lossy()),
            " ".repeat(12 - name.len()),
        );
        let _ = writeln!(text, "{path}{padding}{}", dim(one_line(what)));
    }
    if !class.setup_warnings.is_empty() {
        let advice = "See the warning about the set-up, above, before you upload anything.";
        let _ = writeln!(text, "\n{}", paint(BAD.bold(), advice));
    }
    if class.roster.is_some() && !class.upload_steps.is_empty() {
        let _ = writeln!(text, "\n{}", class.upload_steps.join("\n"));
    }
    text
}

/// The counts, everyone to look at, and every loose match.
pub fn class_summary(class: &Class) -> String {
    let totals = class.totals();
    let graded = bold(format!(
        "{} of {} graded",
        totals.len(),
        class.students.len()
    ));
    let mut text = format!("{graded} from {}", class.platform);
    if !totals.is_empty() {
        let mean = totals.iter().sum::<f64>() / totals.len() as f64;
        text += &format!(", mean {}", out_of(mean, class.max_total()));
    }
    let reasons = class
        .students
        .iter()
        .map(|student| (student, class.to_look_at(student)));
    let to_look_at: Vec<_> = reasons.filter(|(_, why)| !why.is_empty()).collect();
    let missing = class.missing();
    let _ = writeln!(text, "; {missing} missing, {} to look at", to_look_at.len());
    for (student, why) in to_look_at {
        let style = if student.entries.iter().any(Entry::is_fault) {
            FAULT
        } else {
            WARNING
        };
        let _ = writeln!(
            text,
            "  {}: {}",
            paint(style, who(&student.name, &student.id)),
            one_line(&why.join("; "))
        );
    }
    let loose = class
        .students
        .iter()
        .filter_map(|student| student.loose_match.as_ref());
    let loose: String = loose
        .map(|found| format!("  {}\n", one_line(&found.to_string())))
        .collect();
    if !loose.is_empty() {
        let _ = write!(
            text,
            "Matched to the roster by less than an equal id:\n{loose}"
        );
    }
    if !class.identical.is_empty() {
        text += "Identical programs, comments and spacing aside:\n";
    }
    for set in &class.identical {
        let students = by_name(set.students.iter().map(|&at| &class.students[at]));
        let names: Vec<String> = students.iter().map(|own| who(&own.name, &own.id)).collect();
        let problem = one_line(&class.problems[set.problem].suite.name);
        let _ = writeln!(text, "  {problem}: {}", names.join(", "));
    }
    for rule in class.policy.iter().flatten() {
        let _ = writeln!(text, "{}", dim(one_line(rule)));
    }
    text
}

/// Whose mark moved, from what to what. It has no colour codes.
pub fn moved_marks(moves: &[MovedMark]) -> String {
    if moves.is_empty() {
        return "No mark moved since the last report.\n".to_owned();
    }
    let shown = |score: Option<f64>| score.map_or("no mark".to_owned(), mark);
    let line = |moved: &MovedMark| {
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
        .chain(
            class
                .policy
                .iter()
                .flat_map(|_| ["tests", "penalty", "adjust"]),
        )
        .chain(["total"])
        .collect();
    let cell = |entry: &Entry| match &entry.result {
        Ok(judgement) if names.len() == 1 => verdict(judgement.verdict),
        Ok(judgement) => format!(
            "{} {}",
            verdict(judgement.verdict),
            judgement.score.map(mark).unwrap_or_default()
        ),
        Err(_) => dim(entry.status()),
    };
    let row = |student: &Student| {
        let name = who(&student.name, &student.id) + if student.late { ", late" } else { "" };
        let [tests, penalty, adjust, total] = crate::sum::columns(student);
        [name]
            .into_iter()
            .chain(student.entries.iter().map(cell))
            .chain(
                [tests, penalty, adjust]
                    .into_iter()
                    .filter(|_| class.policy.is_some()),
            )
            .chain([total])
            .collect()
    };
    table(
        &header,
        by_name(&class.students).into_iter().map(row),
        names.len() + 1,
    )
}
