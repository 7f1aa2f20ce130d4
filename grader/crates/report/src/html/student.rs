//! One student's page, as the teacher or the student may see it.

use askama::Template;
use salto_model::{Case, Difference, Excerpt, Note, SourceFile, Verdict};

use super::{Badge, FEEDBACK};
use crate::diff::{self, Side};
use crate::disclosure::{CaseSummary, Disclosure};
use crate::duration;
use crate::mark;
use crate::reveal::Reader;
use crate::sum::{self, Term};
use salto_model::class::{Assignment, Class, Entry, Student, UngradedKind};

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

    fn has_failed(&self, case: &CaseSummary) -> bool {
        case.verdict.is_some_and(|verdict| verdict != Verdict::Ac)
    }

    fn passed(&self, cases: &[CaseSummary]) -> usize {
        let verdicts = cases.iter().map(|case| case.verdict);
        verdicts.filter(|own| *own == Some(Verdict::Ac)).count()
    }

    fn failed(&self, cases: &[CaseSummary]) -> usize {
        cases.iter().filter(|case| self.has_failed(case)).count()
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
    let start = before
        .char_indices()
        .nth_back(CONTEXT)
        .filter(|_| !token.is_empty());
    let end = after.char_indices().nth(CONTEXT + 1);
    [
        match start {
            Some((at @ 1.., _)) => format!("…{}", &before[at..]),
            _ => before.to_owned(),
        },
        token.to_owned(),
        end.map_or_else(|| after.to_owned(), |(at, _)| format!("{}…", &after[..at])),
    ]
}

fn to_check(class: &Class, student: &Student) -> Vec<String> {
    let mut remarks: Vec<String> = student.concerns.iter().map(ToString::to_string).collect();
    remarks.extend(student.loose_match.iter().map(ToString::to_string));
    for set in &class.identical {
        let all = set.students.iter().map(|&at| &class.students[at]);
        if all.clone().any(|other| other.slug == student.slug) {
            let others = all.filter(|other| other.slug != student.slug);
            let names: salto_model::class::ShortList<_> = others.map(|other| &other.name).collect();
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
            Err(ungraded) if reader.sees_advice() => Some(ungraded.to_string()),
            Err(ungraded) if entry.is_missing() => Some(format!("{}.", ungraded.for_student())),
            Err(ungraded) => Some(format!(
                "there is no score, because {}.",
                ungraded.for_student()
            )),
        };
        let mut room = SOURCE_BYTES;
        let files = entry.program.iter().filter(|_| !is_ambiguous(entry));
        let files = files.flat_map(|program| program.files());
        let unexplained =
            judgement.filter(|own| own.counterexample.is_none() && own.failures().next().is_some());
        let no_small_input = unexplained.and_then(|own| match own.no_counterexample {
            Some(reason) => Some(format!(
                "There is no small input that shows the failure: {reason}."
            )),
            None if own
                .failures()
                .any(|case| case.sample && reader.sees_data(&problem.suite, own, case.index)) =>
            {
                None
            }
            None if !own.failures().any(|case| {
                problem
                    .suite
                    .cases
                    .get(case.index)
                    .is_some_and(Case::has_input)
            }) =>
            {
                None
            }
            None if reader.sees_advice() => {
                Some("No small failing input was looked for; --explain does that.".to_owned())
            }
            None => Some(
                "There is no small input that shows the failure: none was looked for.".to_owned(),
            ),
        });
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
            notes: judgement.iter().flat_map(|own| reader.notes(own)).collect(),
            no_small_input,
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
