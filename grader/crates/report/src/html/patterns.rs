//! What a class has in common on one problem: the heat map, the hardest cases, shared mistakes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use salto_model::class::{Class, Student, by_name};
use salto_model::{Judgement, Suite, Verdict};

use super::alike::{self, Alike};
use super::{PARTIAL_TONE, percent, tone};
use crate::{mark, scoring};

/// How many of the hardest cases are shown.
const HARDEST: usize = 6;

pub(super) struct Patterns<'a> {
    pub title: &'a str,
    pub cases: Vec<&'a str>,
    /// Neighbouring cases with one folder, and how many they are.
    pub bands: Vec<(&'a str, usize)>,
    /// Best first.
    pub rows: Vec<Row<'a>>,
    pub hardest: Vec<Hard<'a>>,
    pub shared: Vec<Alike<'a>>,
    /// Each set of students with one program, and whether that earns nothing.
    pub identical: Vec<(Vec<&'a Student>, bool)>,
}

pub(super) struct Row<'a> {
    pub student: &'a Student,
    pub score: String,
    /// Neighbouring cases with one verdict are one element, which keeps a large class's page light.
    pub runs: Vec<Run>,
}

pub(super) struct Run {
    pub tone: &'static str,
    pub code: &'static str,
    pub len: usize,
}

pub(super) struct Hard<'a> {
    pub name: &'a str,
    pub failed: usize,
    pub ran: usize,
    /// The tone and width of each part of its bar.
    pub parts: Vec<(&'static str, String)>,
}

/// A student who has a score on the problem.
pub(super) struct Judged<'a> {
    pub student: &'a Student,
    pub judgement: &'a Judgement,
    /// On each case of the suite; `None` if it did not run.
    pub verdicts: Vec<Option<Verdict>>,
}

impl<'a> Judged<'a> {
    fn new(student: &'a Student, problem: usize, cases: usize) -> Option<Self> {
        let judgement = student.entries[problem].result.as_ref().ok()?;
        let mut verdicts = vec![(judgement.verdict == Verdict::Ce).then_some(Verdict::Ce); cases];
        for case in judgement.cases.iter().filter(|case| case.index < cases) {
            verdicts[case.index] = Some(case.verdict);
        }
        judgement.score.map(|_| Self {
            student,
            judgement,
            verdicts,
        })
    }

    fn score(&self) -> f64 {
        self.judgement.score.unwrap_or_default()
    }

    fn passed(&self) -> usize {
        self.judgement.cases.len() - self.judgement.failures().count()
    }

    fn row(&self, suite: &Suite) -> Row<'a> {
        let cell = |own: &Option<Verdict>| (tone(*own), own.map_or("not run", Verdict::code));
        let mut cells: Vec<_> = self.verdicts.iter().map(cell).collect();
        for case in &self.judgement.cases {
            if scoring::is_partial(suite, case) {
                cells[case.index] = (PARTIAL_TONE, "partial credit");
            }
        }
        let run = |run: &[(&'static str, &'static str)]| Run {
            tone: run[0].0,
            code: run[0].1,
            len: run.len(),
        };
        Row {
            student: self.student,
            score: mark(self.score()),
            runs: cells.chunk_by(PartialEq::eq).map(run).collect(),
        }
    }
}

impl<'a> Patterns<'a> {
    pub fn new(class: &'a Class, index: usize) -> Self {
        let problem = &class.problems[index];
        let cases = problem.suite.cases.iter();
        let cases: Vec<&str> = cases.map(|case| case.name.as_str()).collect();
        let graded = class.students.iter();
        let graded = by_name(graded.filter(|student| student.entries[index].score().is_some()));
        let judged = |student| Judged::new(student, index, cases.len());
        let mut judged: Vec<Judged> = graded.into_iter().filter_map(judged).collect();
        judged.sort_by(|a, b| {
            let by_cases = || (b.passed(), &a.verdicts).cmp(&(a.passed(), &b.verdicts));
            b.score().total_cmp(&a.score()).then_with(by_cases)
        });
        let folder = |name: &'a str| name.rsplit_once('/').map_or("", |(folder, _)| folder);
        let bands = cases.chunk_by(|a, b| folder(a) == folder(b));
        let identical = class.identical.iter().filter(|set| set.problem == index);
        let identical = identical.map(|set| {
            let students = by_name(set.students.iter().map(|&at| &class.students[at]));
            let earns_nothing = students[0].entries[index].score() == Some(0.0);
            (students, earns_nothing)
        });
        Self {
            title: &problem.title,
            bands: bands
                .map(|band| (folder(band[0]).trim_start_matches("secret/"), band.len()))
                .collect(),
            rows: judged.iter().map(|one| one.row(&problem.suite)).collect(),
            hardest: hardest(&cases, &judged),
            shared: alike::find(&problem.suite, &judged),
            identical: identical.collect(),
            cases,
        }
    }
}

fn hardest<'a>(cases: &[&'a str], judged: &[Judged]) -> Vec<Hard<'a>> {
    let hard = |(index, name): (usize, &&'a str)| {
        let ran: Vec<Verdict> = judged
            .iter()
            .filter_map(|one| one.verdicts[index])
            .filter(|verdict| *verdict != Verdict::Ce)
            .collect();
        let mut failures: BTreeMap<Verdict, usize> = BTreeMap::new();
        ran.iter()
            .filter(|verdict| **verdict != Verdict::Ac)
            .for_each(|verdict| *failures.entry(*verdict).or_default() += 1);
        Hard {
            name: name.trim_start_matches("secret/"),
            failed: failures.values().sum(),
            ran: ran.len(),
            parts: failures
                .iter()
                .map(|(verdict, count)| {
                    (
                        tone(Some(*verdict)),
                        percent(*count as f64, ran.len() as f64),
                    )
                })
                .collect(),
        }
    };
    let mut all: Vec<Hard> = cases
        .iter()
        .enumerate()
        .map(hard)
        .filter(|hard| hard.failed > 0)
        .collect();
    all.sort_by_key(|hard| Reverse(hard.failed));
    all.truncate(HARDEST);
    all
}
