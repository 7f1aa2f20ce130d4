//! Adds the grades of a group's members up to the group's own.

use salto_model::{Aggregation, Group, Verdict, VerdictRule};

use super::runner::Runner;
use crate::Error;

/// A verdict and a score.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(super) struct Grade {
    pub(super) verdict: Verdict,
    pub(super) score: f64,
}

impl Grade {
    /// The score without the noise of adding fractions, or none under JE.
    pub(super) fn reported(self) -> Option<f64> {
        let rounded = (self.score * 1e9).round() / 1e9 + 0.0;
        (self.verdict != Verdict::Je).then_some(if self.score.abs() < 1e6 {
            rounded
        } else {
            self.score
        })
    }
}

pub(super) fn combine(
    runner: &dyn Runner,
    group: &Group,
    grades: &[Grade],
) -> Result<Grade, Error> {
    let mut grade = aggregate(runner, group, grades)?;
    if group.zero_unless_accepted && grade.verdict != Verdict::Ac {
        grade.score = 0.0;
    }
    Ok(grade)
}

fn aggregate(runner: &dyn Runner, group: &Group, grades: &[Grade]) -> Result<Grade, Error> {
    if grades.iter().any(|grade| grade.verdict == Verdict::Je) {
        return Ok(Grade {
            verdict: Verdict::Je,
            score: 0.0,
        });
    }
    let scores = grades.iter().map(|grade| grade.score);
    let score = match &group.aggregation {
        Aggregation::AllOrNothing if grades.iter().all(|grade| grade.verdict == Verdict::Ac) => {
            group.max_score.unwrap_or(0.0)
        }
        Aggregation::AllOrNothing => 0.0,
        Aggregation::Sum => scores.sum(),
        Aggregation::Deductions { total } => {
            (group.max_score.unwrap_or(0.0) - total + scores.sum::<f64>()).max(0.0)
        }
        Aggregation::Min => scores.reduce(f64::min).unwrap_or(0.0),
        Aggregation::Max => scores.reduce(f64::max).unwrap_or(0.0),
        Aggregation::Average => scores.sum::<f64>() / grades.len().max(1) as f64,
        Aggregation::Grader { program, args } => {
            return runner.ask_grader(program, args, grades);
        }
    };
    Ok(Grade {
        verdict: verdict(&group.verdict, grades),
        score,
    })
}

fn verdict(rule: &VerdictRule, grades: &[Grade]) -> Verdict {
    let has = |verdict: &Verdict| grades.iter().any(|grade| grade.verdict == *verdict);
    let first_failure = || {
        grades
            .iter()
            .map(|grade| grade.verdict)
            .find(|&verdict| verdict != Verdict::Ac)
    };
    match rule {
        VerdictRule::FirstFailure => first_failure().unwrap_or(Verdict::Ac),
        VerdictRule::Worst(order) => order
            .iter()
            .copied()
            .filter(|&verdict| verdict != Verdict::Ac)
            .find(has)
            .or_else(first_failure)
            .unwrap_or(Verdict::Ac),
        VerdictRule::AnyAccepted(otherwise) if !has(&Verdict::Ac) => verdict(otherwise, grades),
        VerdictRule::AnyAccepted(_) | VerdictRule::AlwaysAccept => Verdict::Ac,
    }
}
