//! The results of a whole class, from which its pages and gradebooks are made.

use std::fmt;
use std::sync::Arc;

use crate::{Judgement, Program, Suite, Tier, Verdict};

/// A graded class.
pub struct Class {
    /// What it was graded on, in the order of the arguments.
    pub problems: Vec<Assignment>,
    /// Everybody who handed something in, then those on the roster who did not.
    pub students: Vec<Student>,
    /// Where the download came from.
    pub platform: Platform,
    /// The sandbox tier that judged it.
    pub sandbox: Tier,
    /// What the teacher should hear. It may name any student.
    pub warnings: Vec<String>,
}

/// One of the problems that a class was set.
#[derive(Clone)]
pub struct Assignment {
    /// Its name for people.
    pub title: String,
    /// Its cases and groups.
    pub suite: Arc<Suite>,
}

/// The form of a download.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// A Moodle assignment.
    Moodle,
    /// Canvas.
    Canvas,
    /// Blackboard's Original view.
    Blackboard,
    /// A file, an archive or a folder per student.
    Plain,
}

/// One student or team. Nothing here tells of anybody else.
#[derive(Clone, Debug)]
pub struct Student {
    /// The platform's id, or the name of the file or folder.
    pub id: String,
    /// The fullest name known.
    pub name: String,
    /// A harmless file name, unique in the class.
    pub slug: String,
    /// Whether the work was late. It never changes a score.
    pub late: bool,
    /// One per problem.
    pub entries: Vec<Entry>,
}

/// What became of one student on one problem.
#[derive(Clone, Debug)]
pub struct Entry {
    /// What was put to the judge.
    pub program: Option<Program>,
    /// The judgement, which may be a judge error, or why there is none.
    pub result: Result<Judgement, Ungraded>,
}

/// Why there was nothing to judge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ungraded {
    /// The kind of reason.
    pub absence: Absence,
    /// The reason, which the student may see too.
    pub reason: String,
}

/// The kinds of [`Ungraded`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absence {
    /// Nothing was handed in.
    Missing,
    /// Something was, but no program could be had from it.
    Unreadable,
    /// It is unclear which program is meant, or whose it is.
    Ambiguous,
}

/// A mark that is not what the earlier report had.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    /// The student's id.
    pub student: String,
    /// The student's name.
    pub name: String,
    /// The problem's name.
    pub problem: String,
    /// The earlier mark, if there was one.
    pub from: Option<f64>,
    /// The new mark, if there is one.
    pub to: Option<f64>,
}

impl Ungraded {
    /// An absence with its reason.
    pub fn new(absence: Absence, reason: impl Into<String>) -> Self {
        Self {
            absence,
            reason: reason.into(),
        }
    }
}

impl Entry {
    /// `None` under a judge error too.
    pub fn score(&self) -> Option<f64> {
        self.result.as_ref().ok()?.score
    }

    /// The `status` of `results.json`.
    pub fn status(&self) -> &'static str {
        match self.result.as_ref().map_err(|ungraded| ungraded.absence) {
            Ok(_) => "graded",
            Err(Absence::Missing) => "missing",
            Err(Absence::Unreadable) => "unreadable",
            Err(Absence::Ambiguous) => "ambiguous",
        }
    }

    /// Whether the grader failed on it.
    pub fn is_fault(&self) -> bool {
        self.result
            .as_ref()
            .is_ok_and(|judgement| judgement.verdict == Verdict::Je)
    }

    /// Whether work was handed in that has no mark yet.
    pub fn needs_a_look(&self) -> bool {
        match &self.result {
            Ok(judgement) => judgement.score.is_none(),
            Err(ungraded) => ungraded.absence != Absence::Missing,
        }
    }

    /// Why it has no mark, for the teacher.
    pub fn trouble(&self) -> Option<String> {
        match &self.result {
            Ok(judgement) if judgement.score.is_some() => None,
            Ok(judgement) => {
                let fault = judgement
                    .fault
                    .as_deref()
                    .and_then(|fault| fault.lines().next());
                Some(format!(
                    "not graded, through no fault of the student: {}",
                    fault.unwrap_or("judge error")
                ))
            }
            Err(ungraded) => Some(format!("{}: {}", self.status(), ungraded.reason)),
        }
    }
}

impl Student {
    /// The sum of the scores. A problem not handed in adds nothing; but there is no total while any
    /// work needs a look, or if nothing was handed in at all.
    pub fn total(&self) -> Option<f64> {
        let scores = self
            .entries
            .iter()
            .filter_map(Entry::score)
            .reduce(|sum, score| sum + score);
        scores.filter(|_| !self.needs_a_look())
    }

    /// Whether any of their work has no mark yet.
    pub fn needs_a_look(&self) -> bool {
        self.entries.iter().any(Entry::needs_a_look)
    }
}

impl Class {
    /// The greatest total, if there is one.
    pub fn max_total(&self) -> Option<f64> {
        self.problems
            .iter()
            .map(|problem| problem.suite.root.max_score)
            .sum()
    }

    /// The totals that there are, least first.
    pub fn totals(&self) -> Vec<f64> {
        let mut totals: Vec<f64> = self.students.iter().filter_map(Student::total).collect();
        totals.sort_by(f64::total_cmp);
        totals
    }

    /// What `about` says of each of a student's entries, under its problem's name if there are several.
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

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Moodle => "a Moodle download",
            Self::Canvas => "a Canvas download",
            Self::Blackboard => "a Blackboard download",
            Self::Plain => "a file or folder per student",
        })
    }
}
