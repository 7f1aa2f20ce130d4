//! One student's page, as the teacher or the student may see it.

use askama::Template;
use salto_model::{Difference, Excerpt, Note, SourceFile, Verdict};

use super::{Badge, FEEDBACK};
use crate::diff::{self, Side};
use crate::disclosure::Disclosure;
use crate::duration;
use crate::mark;
use crate::reveal::Reader;
use salto_model::class::{Assignment, Entry, Student};

/// The most source that one problem's part of a page shows.
const SOURCE_BYTES: usize = 256 << 10;
const SOURCE_LINES: usize = 5000;

#[derive(Template)]
#[template(path = "student.html")]
pub(super) struct Page<'a> {
    student: &'a Student,
    for_teacher: bool,
    total: Option<String>,
    max_total: Option<String>,
    parts: Vec<Part<'a>>,
}

/// One problem.
struct Part<'a> {
    title: &'a str,
    badge: Badge,
    points: Option<String>,
    /// The file, its language and its limits.
    facts: String,
    /// Why there is no mark.
    trouble: Option<String>,
    notes: &'a [Note],
    compiler_log: &'a str,
    failed_to_compile: bool,
    disclosure: Option<Disclosure<'a>>,
    sources: Vec<Listing>,
}

struct Listing {
    path: String,
    lines: Vec<String>,
    /// Why the rest is not shown.
    cut: Option<&'static str>,
}

/// A line of an output.
struct Line {
    number: u64,
    text: String,
    differs: bool,
}

impl<'a> Page<'a> {
    pub fn new(problems: &'a [Assignment], student: &'a Student, reader: Reader) -> Self {
        let max_total: Option<f64> = problems
            .iter()
            .map(|problem| problem.suite.root.max_score)
            .sum();
        Self {
            student,
            for_teacher: reader == Reader::Teacher,
            total: student.total().map(mark),
            max_total: max_total.map(mark),
            parts: problems
                .iter()
                .zip(&student.entries)
                .map(|(problem, entry)| Part::new(problem, entry, reader))
                .collect(),
        }
    }

    fn feedback_folder(&self) -> &'static str {
        FEEDBACK
    }

    fn tone(&self, verdict: &Option<Verdict>) -> &'static str {
        super::tone(*verdict)
    }

    fn badge(&self, verdict: &Verdict) -> Badge {
        Badge::of_verdict(*verdict)
    }

    fn points(&self, points: &Option<(f64, f64)>) -> String {
        points
            .map(|(score, max)| format!("{} / {}", mark(score), mark(max)))
            .unwrap_or_default()
    }

    /// The lines of `excerpt`, which is one `side` of `difference`.
    fn lines(&self, difference: &Difference, excerpt: &Excerpt, side: &Side) -> Vec<Line> {
        let rows = diff::rows(difference);
        let line = |(text, number): (&String, u64)| {
            // A row has the spacing made visible where that is what differs.
            let row = rows
                .iter()
                .find(|row| row.side == *side && row.line == number);
            Line {
                number,
                text: row
                    .map_or(text.trim_end_matches('\n'), |row| &row.text)
                    .to_owned(),
                differs: number == excerpt.line,
            }
        };
        excerpt
            .lines
            .iter()
            .zip(excerpt.first_line.max(1)..)
            .map(line)
            .collect()
    }
}

impl<'a> Part<'a> {
    fn new(problem: &'a Assignment, entry: &'a Entry, reader: Reader) -> Self {
        let judgement = entry.result.as_ref().ok();
        let facts = judgement.map(|judgement| {
            let limits = format!(
                "{} and {} per case",
                duration(judgement.time_limit),
                judgement.memory_limit
            );
            let facts = [
                Some(judgement.submission.clone()),
                judgement.language.clone(),
                (!judgement.cases.is_empty()).then_some(limits),
            ];
            facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
        });
        let is_withheld = entry.is_fault() && !reader.sees_faults();
        let trouble = match &entry.result {
            _ if is_withheld => Some(
                "The grader failed, which says nothing about your program. It has no mark yet."
                    .to_owned(),
            ),
            Ok(judgement) => judgement.fault.clone(),
            Err(ungraded) => Some(ungraded.to_string()),
        };
        let mut room = SOURCE_BYTES;
        let files = entry.program.iter().flat_map(|program| program.files());
        Self {
            title: &problem.title,
            badge: Badge::of(entry),
            points: entry
                .score()
                .map(|score| match problem.suite.root.max_score {
                    Some(max) => format!("{} / {}", mark(score), mark(max)),
                    None => mark(score),
                }),
            facts: facts.unwrap_or_default(),
            trouble,
            notes: judgement.map_or(&[], |judgement| &judgement.notes),
            compiler_log: judgement
                .filter(|_| !is_withheld)
                .map_or("", |judgement| judgement.compiler_log.trim_end()),
            failed_to_compile: judgement.is_some_and(|judgement| judgement.verdict == Verdict::Ce),
            disclosure: (judgement.filter(|judgement| !is_withheld && !judgement.cases.is_empty()))
                .map(|judgement| Disclosure::new(&problem.suite, judgement, reader)),
            sources: files.map(|file| Listing::new(file, &mut room)).collect(),
        }
    }
}

impl Listing {
    fn new(file: &SourceFile, room: &mut usize) -> Self {
        let path = file.path.to_string_lossy().into_owned();
        let without_text = |why| Self {
            path: path.clone(),
            lines: Vec::new(),
            cut: Some(why),
        };
        let text = match file
            .content
            .read()
            .map(|bytes| salto_files::to_text(&bytes))
        {
            Ok(text) if text.contains('\0') => return without_text("This is not a text file."),
            Ok(text) => text,
            Err(_) => return without_text("The file can no longer be read."),
        };
        let shown = &text[..text.floor_char_boundary(*room)];
        *room -= shown.len();
        let is_cut = shown.len() < text.len() || shown.lines().count() > SOURCE_LINES;
        Self {
            path,
            lines: shown
                .lines()
                .take(SOURCE_LINES)
                .map(str::to_owned)
                .collect(),
            cut: is_cut.then_some("The rest is too long to show."),
        }
    }
}
