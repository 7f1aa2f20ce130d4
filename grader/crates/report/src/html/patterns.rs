//! What a class has in common on one problem: the heat map, the hardest cases, shared mistakes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use salto_model::{Judgement, Verdict};

use super::alike::{self, Alike};
use super::{percent, tone};
use crate::mark;
use salto_model::class::{Class, Student, by_name};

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

/// A student, their judgement, and its verdict on each case of the suite.
pub(super) type Judged<'a> = (&'a Student, &'a Judgement, Vec<Option<Verdict>>);

impl<'a> Patterns<'a> {
    pub fn new(class: &'a Class, index: usize) -> Self {
        let problem = &class.problems[index];
        let cases: Vec<&str> = problem
            .suite
            .cases
            .iter()
            .map(|case| case.name.as_str())
            .collect();
        let graded = class
            .students
            .iter()
            .filter(|student| student.entries[index].score().is_some());
        let judged = by_name(graded).into_iter().filter_map(|student| {
            let judgement = student.entries[index].result.as_ref().ok()?;
            let mut verdicts =
                vec![(judgement.verdict == Verdict::Ce).then_some(Verdict::Ce); cases.len()];
            for case in judgement
                .cases
                .iter()
                .filter(|case| case.index < cases.len())
            {
                verdicts[case.index] = Some(case.verdict);
            }
            Some((student, judgement, verdicts))
        });
        let mut judged: Vec<Judged> = judged.collect();
        judged.sort_by(|(_, a, left), (_, b, right)| {
            let passed = |verdicts: &[Option<Verdict>]| {
                verdicts
                    .iter()
                    .filter(|verdict| **verdict == Some(Verdict::Ac))
                    .count()
            };
            let by_score = b
                .score
                .unwrap_or_default()
                .total_cmp(&a.score.unwrap_or_default());
            by_score.then_with(|| (passed(right), left).cmp(&(passed(left), right)))
        });
        let folder = |name: &'a str| name.rsplit_once('/').map_or("", |(folder, _)| folder);
        let bands = cases.chunk_by(|a, b| folder(a) == folder(b));
        let row = |(student, judgement, verdicts): &Judged<'a>| Row {
            student,
            score: judgement.score.map(mark).unwrap_or_default(),
            runs: (verdicts.chunk_by(PartialEq::eq))
                .map(|run| Run {
                    tone: tone(run[0]),
                    code: run[0].map_or("not run", Verdict::code),
                    len: run.len(),
                })
                .collect(),
        };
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
            rows: judged.iter().map(row).collect(),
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
            .filter_map(|(.., verdicts)| verdicts[index])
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
