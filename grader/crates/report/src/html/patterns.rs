//! What a class has in common on one problem: the heat map, the hardest cases, shared mistakes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use salto_model::{Judgement, Verdict};

use super::{Badge, percent, tone};
use crate::mark;
use salto_model::class::{Class, Student};

/// How many of the hardest cases and of the shared mistakes are shown.
const HARDEST: usize = 6;
const SHARED: usize = 12;

pub(super) struct Patterns<'a> {
    pub title: &'a str,
    pub cases: Vec<&'a str>,
    /// Neighbouring cases with one folder, and how many they are.
    pub bands: Vec<(&'a str, usize)>,
    /// Best first.
    pub rows: Vec<Row<'a>>,
    pub hardest: Vec<Hard<'a>>,
    pub shared: Vec<Shared<'a>>,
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

/// Students with the same verdict on every case.
pub(super) struct Shared<'a> {
    pub badge: Badge,
    pub what: String,
    pub hint: Option<String>,
    pub students: Vec<&'a Student>,
}

type Judged<'a> = (&'a Student, &'a Judgement, Vec<Option<Verdict>>);

impl<'a> Patterns<'a> {
    pub fn new(class: &'a Class, index: usize) -> Self {
        let problem = &class.problems[index];
        let cases: Vec<&str> = problem
            .suite
            .cases
            .iter()
            .map(|case| case.name.as_str())
            .collect();
        let judged = class.students.iter().filter_map(|student| {
            let judgement = student.entries[index]
                .result
                .as_ref()
                .ok()
                .filter(|judgement| judgement.score.is_some())?;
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
        Self {
            title: &problem.title,
            bands: bands
                .map(|band| (folder(band[0]).trim_start_matches("secret/"), band.len()))
                .collect(),
            rows: judged.iter().map(row).collect(),
            hardest: hardest(&cases, &judged),
            shared: shared(&judged),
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

fn shared<'a>(judged: &[Judged<'a>]) -> Vec<Shared<'a>> {
    let alike = judged
        .chunk_by(|a, b| a.2 == b.2)
        .filter(|alike| alike.len() > 1 && alike[0].1.verdict != Verdict::Ac);
    let mut shared: Vec<Shared> = alike
        .map(|alike| {
            let (_, judgement, verdicts) = &alike[0];
            let hint_of =
                |judgement: &Judgement| judgement.failures().next()?.detail.as_ref()?.hint;
            let hint = hint_of(judgement).filter(|hint| {
                alike
                    .iter()
                    .all(|(_, other, _)| hint_of(other) == Some(*hint))
            });
            Shared {
                badge: Badge::of_verdict(judgement.verdict),
                what: match (judgement.failures().next(), judgement.failures().count()) {
                    (None, _) => "No case was run.".to_owned(),
                    (Some(first), 1) => format!("Only {} fails.", first.name),
                    (Some(_), count) if count == verdicts.len() => "Every case fails.".to_owned(),
                    (Some(first), count) => {
                        format!("The same {count} cases fail, starting with {}.", first.name)
                    }
                },
                hint: hint.map(|hint| hint.to_string()),
                students: alike.iter().map(|(student, ..)| *student).collect(),
            }
        })
        .collect();
    shared.sort_by_key(|shared| Reverse(shared.students.len()));
    shared.truncate(SHARED);
    shared
}
