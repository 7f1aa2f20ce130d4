//! One student's page, as the teacher or the student may see it.

use askama::Template;
use salto_model::ShortList;
use salto_model::class::{Assignment, Class, Entry, Student, UngradedKind};
use salto_model::{Case, CaseResult, Difference, Excerpt, Judgement, Note, SourceFile, Verdict};

use super::{Badge, FEEDBACK, PARTIAL_TONE};
use crate::diff::{self, Side};
use crate::disclosure::{CaseSummary, Disclosure};
use crate::reveal::{Reader, View};
use crate::scoring::Points;
use crate::sum::{self, Term};
use crate::words::{first_chars, last_chars};
use crate::{duration, mark};

/// The most source that one problem's part of a page shows.
const SOURCE_BYTES: usize = 256 << 10;
const SOURCE_LINES: usize = 5000;
/// The characters that are shown on each side of the first difference.
const CONTEXT: usize = 30;

#[derive(Template)]
#[template(path = "student.html")]
pub(super) struct Page<'a> {
    student: &'a Student,
    for_teacher: bool,
    total: Option<String>,
    max_total: Option<String>,
    sum: Vec<Term>,
    /// For the teacher: what to check, and who has the same program.
    to_check: Vec<String>,
    parts: Vec<Part<'a>>,
    /// The files among which the program could not be chosen.
    candidates: Vec<Listing>,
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
    notes: Vec<&'a Note>,
    /// Why there is no small input that shows the failure.
    no_small_input: Option<String>,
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
    /// Its text before the token that differs, that token, and the rest.
    parts: [String; 3],
    differs: bool,
}

impl<'a> Page<'a> {
    pub fn new(class: &'a Class, student: &'a Student, reader: Reader) -> Self {
        let (problems, max_total) = (&class.problems, class.max_total());
        let mut room = SOURCE_BYTES;
        let candidates = student
            .candidates
            .iter()
            .filter(|_| student.entries.iter().any(is_ambiguous));
        Self {
            sum: sum::terms(class, student),
            to_check: match reader {
                Reader::Teacher => to_check(class, student),
                _ => Vec::new(),
            },
            candidates: candidates
                .map(|file| Listing::new(file, &mut room))
                .collect(),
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

    fn tone(&self, case: &CaseSummary) -> &'static str {
        match case.is_partial {
            true => PARTIAL_TONE,
            false => super::tone(case.verdict),
        }
    }

    fn badge(&self, verdict: &Verdict) -> Badge {
        Badge::of_verdict(*verdict)
    }

    fn points(&self, points: &Option<Points>) -> String {
        let words = |own: Points| format!("{} / {}", mark(own.earned), mark(own.maximum));
        points.map(words).unwrap_or_default()
    }

    fn passed(&self, cases: &[CaseSummary]) -> usize {
        cases.iter().filter(|case| case.has_passed()).count()
    }

    fn failed(&self, cases: &[CaseSummary]) -> usize {
        cases.iter().filter(|case| case.has_failed()).count()
    }

    fn partial(&self, cases: &[CaseSummary]) -> usize {
        cases.iter().filter(|case| case.is_partial).count()
    }

    /// Whether the case at `index` is shown in full.
    fn is_detailed(&self, disclosure: &Disclosure, index: &usize) -> bool {
        let mut failures = disclosure.failures.iter();
        failures.any(|failure| failure.index == Some(*index))
    }

    /// The pieces of a sentence, each with whether it is code, which messages put in backticks.
    fn pieces<'t>(&self, text: &'t str) -> Vec<(&'t str, bool)> {
        match text.matches('`').count() % 2 {
            0 => text
                .split('`')
                .zip([false, true].into_iter().cycle())
                .collect(),
            _ => vec![(text, false)],
        }
    }

    /// Whether an output needs more than a third of the page's width.
    fn is_wide(&self, difference: &Option<&Difference>) -> bool {
        let sides = difference
            .iter()
            .flat_map(|own| [&own.expected, &own.actual]);
        sides
            .flat_map(|side| &side.lines)
            .any(|line| line.len() > CONTEXT)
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
                parts: centred(row.map_or([text.trim_end_matches('\n'), "", ""], diff::Row::parts)),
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

fn is_ambiguous(entry: &Entry) -> bool {
    (entry.result.as_ref()).is_err_and(|why| why.kind() == UngradedKind::Ambiguous)
}

/// A line's parts, without what is far from the token.
fn centred([before, token, after]: [&str; 3]) -> [String; 3] {
    let before = match token {
        "" => before.to_owned(),
        _ => last_chars(before, CONTEXT + 1),
    };
    [before, token.to_owned(), first_chars(after, CONTEXT + 1)]
}

fn to_check(class: &Class, student: &Student) -> Vec<String> {
    let mut remarks: Vec<String> = student.concerns.iter().map(ToString::to_string).collect();
    remarks.extend(student.loose_match.iter().map(ToString::to_string));
    for set in &class.identical {
        let all = set.students.iter().map(|&at| &class.students[at]);
        if all.clone().any(|other| other.slug == student.slug) {
            let others = all.filter(|other| other.slug != student.slug);
            let names: ShortList<_> = others.map(|other| &other.name).collect();
            let title = &class.problems[set.problem].title;
            remarks.push(format!(
                "{title}: the same program as {names}, comments and spacing aside"
            ));
        }
    }
    remarks
}

impl<'a> Part<'a> {
    fn new(problem: &'a Assignment, entry: &'a Entry, reader: Reader) -> Self {
        let judgement = entry.result.as_ref().ok();
        let view = judgement.map(|judgement| View::new(reader, &problem.suite, judgement));
        let is_withheld = entry.is_fault() && !reader.sees_faults();
        let trouble = match &entry.result {
            _ if is_withheld => Some(
                "The grader failed, which says nothing about your program. It has no mark yet."
                    .to_owned(),
            ),
            Ok(judgement) => judgement.fault.clone(),
            Err(ungraded) if reader.sees_advice() => Some(ungraded.to_string()),
            Err(ungraded) if entry.is_missing() => Some(format!("{}.", ungraded.for_student())),
            Err(ungraded) => Some(format!(
                "there is no score, because {}.",
                ungraded.for_student()
            )),
        };
        let points = |score| match problem.suite.root.max_score {
            Some(max) => format!("{} / {}", mark(score), mark(max)),
            None => mark(score),
        };
        let mut room = SOURCE_BYTES;
        let files = entry.program.iter().filter(|_| !is_ambiguous(entry));
        let files = files.flat_map(|program| program.files());
        let shown = view.as_ref().filter(|_| !is_withheld);
        let with_cases = shown.filter(|view| !view.judgement.cases.is_empty());
        Self {
            title: &problem.title,
            badge: Badge::of(entry),
            points: entry.score().map(points),
            facts: judgement.map(facts).unwrap_or_default(),
            trouble,
            notes: view.iter().flat_map(View::notes).collect(),
            no_small_input: shown.and_then(why_no_small_input),
            compiler_log: shown.map_or("", |view| view.judgement.compiler_log.trim_end()),
            failed_to_compile: judgement.is_some_and(|judgement| judgement.verdict == Verdict::Ce),
            disclosure: with_cases.map(Disclosure::new),
            sources: files.map(|file| Listing::new(file, &mut room)).collect(),
        }
    }
}

fn facts(judgement: &Judgement) -> String {
    let mut facts = vec![judgement.submission.clone()];
    facts.extend(judgement.language.clone());
    if !judgement.cases.is_empty() {
        let (time, memory) = (duration(judgement.time_limit), judgement.memory_limit);
        facts.push(format!("{time} and {memory} per case"));
    }
    facts.join(" · ")
}

/// `None` if there is a small input, or no need for one.
fn why_no_small_input(view: &View) -> Option<String> {
    let judgement = view.judgement;
    if judgement.counterexample.is_some() || judgement.failures().next().is_none() {
        return None;
    }
    let is_shown_sample = |case: &CaseResult| case.sample && view.sees_data(case.index);
    let has_input = |case: &CaseResult| view.case(case.index).is_some_and(Case::has_input);
    let reason = match judgement.no_counterexample {
        Some(reason) => reason.to_string(),
        None if judgement.failures().any(is_shown_sample) => return None,
        None if !judgement.failures().any(has_input) => return None,
        None if view.reader.sees_advice() => {
            return Some("No small failing input was looked for; --explain does that.".to_owned());
        }
        None => "none was looked for".to_owned(),
    };
    Some(format!(
        "There is no small input that shows the failure: {reason}."
    ))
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
