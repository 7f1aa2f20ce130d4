//! A class as static pages that need no server and load nothing.
//!
//! The templates escape every value, and the pages' policy allows no script but the overview's own.

mod alike;
mod overview;
mod patterns;
mod student;

use askama::Template;
use salto_model::Verdict;

use crate::reveal::Reader;
use crate::{Reveal, visible};
use salto_model::class::{Class, Entry, Student};

/// The folder, beside the overview, in which it looks for [`teachers_page`]s.
pub(crate) const STUDENTS: &str = "students";
/// The folder, beside the overview, in which those look for [`feedback`].
pub(crate) const FEEDBACK: &str = "feedback";

/// If more students than this handed in nothing, as when the roster is a whole school's, they get a
/// row in `grades.csv`, but none on a page.
const MOST_PAGES_WITHOUT_WORK: usize = 1000;

/// A test of whether a student of `class` gets pages.
pub(crate) fn has_pages(class: &Class) -> impl Fn(&&Student) -> bool + use<> {
    let missing = class
        .students
        .iter()
        .filter(|student| student.is_missing())
        .count();
    move |student| {
        missing <= MOST_PAGES_WITHOUT_WORK
            || !student.is_missing()
            || !student.concerns.is_empty()
            || student.marking.is_personal()
    }
}

/// The teacher's overview of the class.
pub fn overview(class: &Class) -> String {
    render(&overview::Page::new(class))
}

/// All about one student, secret cases included. Its place is `STUDENTS/SLUG.html`.
pub fn teachers_page(class: &Class, student: &Student) -> String {
    render(&student::Page::new(class, student, Reader::Teacher))
}

/// The page to hand to one student. Its place is `FEEDBACK/SLUG.html`, but it stands alone.
pub fn feedback(class: &Class, student: &Student, reveal: Reveal) -> String {
    render(&student::Page::new(class, student, Reader::Student(reveal)))
}

/// The page, with the characters that would hide or reorder text spelt out.
fn render(page: &impl Template) -> String {
    let page = page.render().expect("writing to a string cannot fail");
    let is_odd = |letter: char| {
        (letter.is_control() && letter != '\n' && letter != '\t')
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut safe = String::with_capacity(page.len());
    let mut copied = 0;
    for (at, odd) in page.match_indices(is_odd) {
        safe += &page[copied..at];
        safe += &visible(odd).replace('<', "&lt;");
        copied = at + odd.len();
    }
    safe + &page[copied..]
}

/// The style class for a verdict, or for a case that did not run.
fn tone(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        Some(Verdict::Ac) => "ac",
        Some(Verdict::Wa | Verdict::Pe) => "wa",
        Some(Verdict::Tle | Verdict::Mle | Verdict::Ole) => "limit",
        Some(Verdict::Rte) => "crash",
        Some(Verdict::Ce) => "ce",
        Some(Verdict::Je) => "look",
        None => "none",
    }
}

/// The style class for a case with partial credit.
const PARTIAL_TONE: &str = "look";

/// A coloured label.
struct Badge {
    tone: &'static str,
    text: &'static str,
}

impl Badge {
    fn of_verdict(verdict: Verdict) -> Self {
        Self {
            tone: tone(Some(verdict)),
            text: verdict.words(),
        }
    }

    fn of(entry: &Entry) -> Self {
        match &entry.result {
            Ok(judgement) => Self {
                text: judgement.verdict_in_words(),
                ..Self::of_verdict(judgement.verdict)
            },
            Err(_) => Self {
                tone: if entry.is_withheld() { "look" } else { "none" },
                text: entry.status(),
            },
        }
    }
}

/// `part` as a percentage of `whole`, for a length on the page.
fn percent(part: f64, whole: f64) -> String {
    let share = if whole > 0.0 { part / whole } else { 0.0 };
    format!("{:.1}", (share * 100.0).clamp(0.0, 100.0))
}
