//! The results of a whole class, from which its pages and gradebooks are made.

mod marking;
mod slug;
mod ungraded;
mod warning;

use std::sync::Arc;

pub use marking::{Lateness, Marking, RosterMark, TimeSource, Timing};
pub use slug::Slugs;
pub use ungraded::{SkippedFile, Ungraded, UngradedKind};
pub use warning::{ClassWarning, Concern, LooseMatch, MatchBasis, RosterRow, SetupWarning};

use crate::{Judgement, Program, SourceFile, Suite, Tier, Verdict};

/// A graded class.
pub struct Class {
    /// What it was graded on, in the order of the arguments.
    pub problems: Vec<Assignment>,
    /// Everybody who handed something in, then those on the roster who did not.
    pub students: Vec<Student>,
    /// Where the download came from, in words: `a Moodle download`.
    pub platform: &'static str,
    /// The steps by which the marks and the feedback go back to the platform.
    pub upload_steps: &'static [&'static str],
    /// The teacher's roster with the marks filled in, if one was given.
    pub roster: Option<FilledRoster>,
    /// The sandbox tier that judged it.
    pub sandbox: Tier,
    /// Signs that the tests or the machine are at fault, and not the students.
    pub setup_warnings: Vec<SetupWarning>,
    /// Remarks on the download and the roster as a whole.
    pub warnings: Vec<ClassWarning>,
    /// The rules of the marking policy, a sentence each; `None` without a policy.
    pub policy: Option<Vec<String>>,
    /// The programs that more than one student handed in.
    pub identical: Vec<Identical>,
}

/// Students whose programs are the same but for comments, spacing and starter code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identical {
    /// An index into [`Class::problems`].
    pub problem: usize,
    /// Indices into [`Class::students`].
    pub students: Vec<usize>,
}

/// One of the problems that a class was set.
#[derive(Clone)]
pub struct Assignment {
    /// Its name for people.
    pub title: String,
    /// Its cases and groups.
    pub suite: Arc<Suite>,
    /// What its score is multiplied by.
    pub weight: f64,
}

/// A roster with the marks filled in.
#[derive(Clone, Debug)]
pub struct FilledRoster {
    /// The file, in its original encoding.
    pub bytes: Vec<u8>,
    /// Which columns got the marks, in words.
    pub columns: String,
    /// Its path in the feedback zip, for a platform that takes marks and feedback as one file.
    pub path_in_zip: Option<String>,
}

/// One student or team.
#[derive(Clone, Debug, Default)]
pub struct Student {
    /// The platform's id, or the name of the file or folder.
    pub id: String,
    /// The fullest name known.
    pub name: String,
    /// A safe file name, unique in the class.
    pub slug: String,
    /// Whether the work was late. It never changes a score.
    pub late: bool,
    /// One per problem.
    pub entries: Vec<Entry>,
    /// The path of their page in the feedback zip; `None` if the platform could not deliver it.
    pub feedback_path: Option<String>,
    /// What the teacher should check. It may name other students, so it is not for feedback.
    pub concerns: Vec<Concern>,
    /// Their row of the roster, if it was found by anything less than an equal id.
    pub loose_match: Option<LooseMatch>,
    /// What the marking policy says of them.
    pub marking: Marking,
    /// The path and the text of a file in the feedback zip that holds the teacher's comment.
    pub comment_file: Option<(String, String)>,
    /// Equal for students who handed in their work together.
    pub team: Option<String>,
    /// The source files that they handed in, if it is unclear which is the program.
    pub candidates: Vec<SourceFile>,
}

/// One student's result on one problem.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The program that was judged.
    pub program: Option<Program>,
    /// The judgement, which may be a judge error, or why there is none.
    pub result: Result<Judgement, Ungraded>,
    /// What its score is multiplied by.
    pub weight: f64,
}

/// A score as a gradebook has it: to two decimals, without trailing zeros.
pub fn mark(score: f64) -> String {
    ((score * 100.0).round() / 100.0 + 0.0).to_string()
}

/// `20 of 100`, or `20` if there is no maximum.
pub fn out_of(points: f64, maximum: Option<f64>) -> String {
    match maximum {
        Some(maximum) => format!("{} of {}", mark(points), mark(maximum)),
        None => mark(points),
    }
}

/// `cell`, with a `'` before it if a spreadsheet would take it for a formula.
pub fn escape_formula(cell: &str) -> String {
    let start = cell.trim_start_matches([' ', '"']);
    match start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        true => format!("'{cell}"),
        false => cell.to_owned(),
    }
}

/// `students` in the order of their names, with `2` before `10`.
pub fn by_name<'a>(students: impl IntoIterator<Item = &'a Student>) -> Vec<&'a Student> {
    let mut students = Vec::from_iter(students);
    students.sort_by_cached_key(|student| crate::natural_key(&student.name.to_lowercase()));
    students
}

impl Entry {
    /// `None` under a judge error too.
    pub fn score(&self) -> Option<f64> {
        self.result.as_ref().ok()?.score
    }

    /// The `status` of `results.json`.
    pub fn status(&self) -> &'static str {
        match self.result.as_ref().map_err(Ungraded::kind) {
            Ok(_) => "graded",
            Err(UngradedKind::Missing) => "missing",
            Err(UngradedKind::Unreadable) => "unreadable",
            Err(UngradedKind::Ambiguous) => "ambiguous",
        }
    }

    /// Whether the grader failed on it.
    pub fn is_fault(&self) -> bool {
        (self.result.as_ref()).is_ok_and(|judgement| judgement.verdict == Verdict::Je)
    }

    /// Whether nothing was handed in.
    pub fn is_missing(&self) -> bool {
        (self.result.as_ref()).is_err_and(|ungraded| ungraded.kind() == UngradedKind::Missing)
    }

    /// Whether work was handed in that has no mark yet.
    pub fn is_withheld(&self) -> bool {
        self.score().is_none() && !self.is_missing()
    }

    /// Why it has no mark, for the teacher.
    pub fn why_no_mark(&self) -> Option<String> {
        match &self.result {
            Ok(judgement) if judgement.score.is_some() => None,
            Ok(judgement) => {
                let fault = judgement.fault.as_deref().unwrap_or_default();
                let fault = fault.lines().next().unwrap_or("judge error");
                Some(format!(
                    "not graded, through no fault of the student: {fault}"
                ))
            }
            Err(ungraded) => Some(format!("{}: {ungraded}", self.status())),
        }
    }
}

impl Student {
    /// Whether they handed in nothing for any problem.
    pub fn is_missing(&self) -> bool {
        self.entries.iter().all(Entry::is_missing)
    }
}

impl Class {
    /// How many handed in nothing, and are neither excused nor given a total.
    pub fn missing(&self) -> usize {
        let is_missing = |student: &&Student| student.is_missing() && !student.marking.is_settled();
        self.students.iter().filter(is_missing).count()
    }

    /// The greatest possible total, if there is one.
    pub fn max_total(&self) -> Option<f64> {
        let weighted = |problem: &Assignment| Some(problem.suite.root.max_score? * problem.weight);
        self.problems.iter().map(weighted).sum()
    }

    /// The totals of those who have one, least first.
    pub fn totals(&self) -> Vec<f64> {
        let mut totals: Vec<f64> = self.students.iter().filter_map(Student::total).collect();
        totals.sort_by(f64::total_cmp);
        totals
    }

    /// Why the teacher should look at `student` before handing out marks; empty if there is no need.
    pub fn to_look_at(&self, student: &Student) -> Vec<String> {
        let mut reasons = Vec::new();
        if !student.marking.is_settled() && student.entries.iter().any(Entry::is_withheld) {
            let withheld = |entry: &Entry| entry.why_no_mark().filter(|_| entry.is_withheld());
            reasons = self.remarks(student, |entry| withheld(entry).into_iter().collect());
        }
        reasons.extend(student.concerns.iter().map(ToString::to_string));
        reasons
    }

    /// What `about` says of each of a student's entries. A remark that does not hold for every
    /// problem starts with its problem's name.
    pub fn remarks(&self, student: &Student, about: impl Fn(&Entry) -> Vec<String>) -> Vec<String> {
        let all: Vec<Vec<String>> = student.entries.iter().map(about).collect();
        let mut remarks = Vec::new();
        for (problem, own) in self.problems.iter().zip(&all) {
            for remark in own {
                if !all.iter().all(|other| other.contains(remark)) {
                    remarks.push(format!("{}: {remark}", problem.suite.name));
                } else if !remarks.contains(remark) {
                    remarks.push(remark.clone());
                }
            }
        }
        remarks
    }
}
