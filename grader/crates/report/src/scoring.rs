//! Why a group has the score that it has, where the verdicts of its cases do not show that.

use salto_model::{Aggregation, Group, Suite, count};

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
