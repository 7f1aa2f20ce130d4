//! Why a group has the score that it has, where the verdicts of its cases do not show that.

use salto_model::{Aggregation, CaseResult, CaseScore, Group, Judgement, Suite, Verdict, count};

/// What a case or a group earned, and could earn.
#[derive(Clone, Copy)]
pub(crate) struct Points {
    pub earned: f64,
    pub maximum: f64,
}

impl Points {
    /// `None` without a score, or if there is nothing to earn.
    pub fn new(earned: Option<f64>, maximum: Option<f64>) -> Option<Self> {
        let (earned, maximum) = (earned?, maximum?);
        (maximum > 0.0).then_some(Self { earned, maximum })
    }

    /// Those of the cases outside every group, where their points are simply added.
    pub fn of_ungrouped(suite: &Suite, judgement: &Judgement) -> Option<Self> {
        let is_sum = matches!(suite.root.aggregation, Aggregation::Sum);
        let own: Vec<_> = suite.root.own_cases().collect();
        let maxima = own.iter().map(|&index| suite.cases[index].score.maximum());
        let results = judgement.cases_among(&own);
        let earned = results.fold(0.0, |sum, case| sum + case.score);
        Self::new(Some(earned), maxima.sum()).filter(|_| is_sum && judgement.score.is_some())
    }
}

/// Whether a case is accepted with only a part of its points, as a unit test or a checker may give.
pub(crate) fn is_partial(suite: &Suite, result: &CaseResult) -> bool {
    let full = suite
        .cases
        .get(result.index)
        .and_then(|case| match case.score {
            CaseScore::Fixed { accepted, .. } => Some(accepted),
            other => other.maximum(),
        });
    result.verdict == Verdict::Ac
        && full.is_some_and(|full| 0.0 < result.score && result.score < full - 1e-9)
}

/// How many of a group's cases there are, and what became of them.
#[derive(Clone, Copy)]
pub(crate) struct Tally {
    pub cases: usize,
    pub passed: usize,
    pub not_run: usize,
}

/// The sentences on the group called `name`, which is empty for the whole problem. `needs` is what
/// the reader calls a group that had to be passed first, and was not.
pub(crate) fn explain(suite: &Suite, name: &str, needs: Option<&str>, tally: Tally) -> String {
    let mut sentences = Vec::new();
    let path = path_to(&suite.root, name).unwrap_or_default();
    let failed = tally.cases - tally.passed - tally.not_run;
    if let Some(needed) = needs {
        sentences.push(format!(
            "These cases earn points only once all of {needed} is passed."
        ));
    } else if let Some(own) = path.last().filter(|own| is_worth_points(own)) {
        let whole = if name.is_empty() { "problem" } else { "group" };
        let outer = path[..path.len() - 1]
            .iter()
            .find(|outer| is_all_or_nothing(outer));
        if is_all_or_nothing(own) && failed > 0 {
            sentences.push(format!(
                "This {whole} is all or nothing: it earns points only if every case passes, and {failed} did not."
            ));
        } else if outer.is_some() {
            sentences.push(
                "These cases belong to a larger group that is all or nothing: they earn points only if every case in that passes."
                    .to_owned(),
            );
        }
    }
    if tally.not_run > 0 {
        sentences.push(not_run(tally.not_run));
    }
    sentences.join(" ")
}

/// Cases are only ever left out once they cannot change the score.
pub(crate) fn not_run(cases: usize) -> String {
    let (verb, they) = if cases == 1 {
        ("was", "it")
    } else {
        ("were", "they")
    };
    format!(
        "{} {verb} not run: after the failures so far, {they} could not change the score.",
        count(cases, "case")
    )
}

/// The cases in or below `group` that earn nothing by themselves.
pub(crate) fn all_or_nothing_cases(group: &Group) -> Vec<usize> {
    match is_all_or_nothing(group) {
        true => group.cases(),
        false => group.children().flat_map(all_or_nothing_cases).collect(),
    }
}

fn is_worth_points(group: &Group) -> bool {
    group.counted && group.max_score != Some(0.0)
}

fn is_all_or_nothing(group: &Group) -> bool {
    matches!(
        group.aggregation,
        Aggregation::AllOrNothing | Aggregation::Min
    ) || group.zero_unless_accepted
}

/// The groups from `from` down to the one called `name`.
fn path_to<'a>(from: &'a Group, name: &str) -> Option<Vec<&'a Group>> {
    if from.name == name {
        return Some(vec![from]);
    }
    let mut path = from.children().find_map(|child| path_to(child, name))?;
    path.insert(0, from);
    Some(path)
}
