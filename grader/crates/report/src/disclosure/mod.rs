//! A judgement cut down to what its reader may see. Pages and Gradescope's file are made from
//! this alone, so what it leaves out cannot leak through them.

mod failure;

use std::collections::HashSet;

use salto_model::{GroupResult, Verdict};

use crate::duration;
use crate::reveal::View;
use crate::scoring::{self, Points, Tally};
pub(crate) use failure::Failure;

pub(crate) struct Disclosure<'a> {
    pub groups: Vec<Group>,
    /// Those that are shown in full.
    pub failures: Vec<Failure<'a>>,
    /// Every case once, in order.
    pub cases: Vec<CaseSummary>,
    /// What to say of the cases that are in none of `groups`, since theirs was never reached.
    pub unreached: Option<String>,
}

pub(crate) struct Group {
    pub name: String,
    pub verdict: Verdict,
    pub points: Option<Points>,
    pub skipped: bool,
    /// Why it has these points, and why cases were not run. It may be empty.
    pub explanation: String,
    pub cases: Vec<CaseSummary>,
}

/// A case, in brief.
#[derive(Clone)]
pub(crate) struct CaseSummary {
    pub index: usize,
    /// `7`, or `S2` for a sample.
    pub label: String,
    pub name: String,
    /// `None` if it did not run.
    pub verdict: Option<Verdict>,
    /// Whether it is accepted with only a part of its points.
    pub is_partial: bool,
    /// Time and memory, which a program can use to spell out its input.
    pub usage: Option<String>,
    /// Only if its name is public and its points are its own.
    pub points: Option<Points>,
    /// Why it failed, if it has a name and there is more to say than the verdict.
    pub cause: Option<String>,
}

impl CaseSummary {
    pub fn has_passed(&self) -> bool {
        self.verdict == Some(Verdict::Ac)
    }

    pub fn has_failed(&self) -> bool {
        self.verdict.is_some() && !self.has_passed()
    }

    /// The verdict in words.
    pub fn outcome(&self) -> &'static str {
        match self.is_partial {
            true => "partial credit",
            false => self.verdict.map_or("not run", Verdict::words),
        }
    }
}

impl<'a> Disclosure<'a> {
    pub fn new(view: &View<'a>) -> Self {
        let (judgement, cases) = (view.judgement, summaries(view));
        let listed = judgement.listed_groups();
        let mut groups: Vec<Group> = listed.map(|own| Group::new(view, own, &cases)).collect();
        // The root is not among the groups, and in a plain folder it holds every case.
        let grouped = groups.iter().flat_map(|group| &group.cases);
        let grouped: HashSet<usize> = grouped.map(|case| case.index).collect();
        let others = cases.iter().filter(|case| !grouped.contains(&case.index));
        let others: Vec<CaseSummary> = others.cloned().collect();
        let mut unreached = None;
        if groups.is_empty() {
            groups.push(Group {
                name: "all cases".to_owned(),
                verdict: judgement.verdict,
                points: Points::new(judgement.score, judgement.max_score),
                ..Group::of_ungrouped(view, others)
            });
        } else if others.iter().any(|case| case.verdict.is_some()) {
            groups.push(Group::of_ungrouped(view, others));
        } else if !others.is_empty() {
            unreached = Some(scoring::not_run(others.len()));
        }
        Self {
            groups,
            cases,
            unreached,
            failures: failure::select(view),
        }
    }
}

impl Group {
    fn new(view: &View, group: &GroupResult, all: &[CaseSummary]) -> Self {
        let cases = group.cases.iter().filter_map(|&index| all.get(index));
        let cases: Vec<CaseSummary> = cases.cloned().collect();
        let needs = view.needed_group_name(group);
        Self {
            name: view.group_name(group),
            verdict: group.verdict,
            points: Points::new(group.score, group.max_score),
            skipped: group.skipped_for.is_some(),
            explanation: explain(view, &group.name, needs.as_deref(), &cases),
            cases,
        }
    }

    fn of_ungrouped(view: &View, cases: Vec<CaseSummary>) -> Self {
        let first_failure = cases.iter().find(|case| case.has_failed());
        Self {
            name: "other cases".to_owned(),
            verdict: first_failure
                .and_then(|case| case.verdict)
                .unwrap_or(Verdict::Ac),
            points: Points::of_ungrouped(view.suite, view.judgement),
            skipped: false,
            explanation: explain(view, "", None, &cases),
            cases,
        }
    }
}

fn summaries(view: &View) -> Vec<CaseSummary> {
    let suite = view.suite;
    let mut results = vec![None; suite.cases.len()];
    for result in &view.judgement.cases {
        if let Some(slot) = results.get_mut(result.index) {
            *slot = Some(result);
        }
    }
    let unscored: HashSet<usize> = HashSet::from_iter(scoring::all_or_nothing_cases(&suite.root));
    let summary = |index: usize| {
        let (case, result) = (&suite.cases[index], results[index]);
        let named = result.filter(|_| case.has_public_name);
        let scored = named.filter(|_| !unscored.contains(&index));
        let measured = result.filter(|own| view.sees_data(index) && own.memory.0 > 0);
        CaseSummary {
            index,
            label: view.case_label(index),
            name: view.case_name(index),
            verdict: result.map(|own| own.verdict),
            is_partial: result.is_some_and(|own| scoring::is_partial(suite, own)),
            usage: measured.map(|own| format!("{}, {}", duration(own.cpu), own.memory)),
            points: Points::new(scored.map(|own| own.score), case.score.maximum()),
            cause: named.and_then(|own| view.cause(own)),
        }
    };
    (0..suite.cases.len()).map(summary).collect()
}

/// See [`scoring::explain`].
fn explain(view: &View, group: &str, needs: Option<&str>, cases: &[CaseSummary]) -> String {
    let tally = Tally {
        cases: cases.len(),
        passed: cases.iter().filter(|case| case.has_passed()).count(),
        not_run: cases.iter().filter(|case| case.verdict.is_none()).count(),
    };
    match view.judgement.verdict {
        Verdict::Ac if tally.passed == tally.cases => String::new(),
        Verdict::Ce => String::new(),
        _ => scoring::explain(view.suite, group, needs, tally),
    }
}
