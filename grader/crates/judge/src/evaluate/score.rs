//! Adds the marks of a group's members up to the group's own.

use salto_files::store;
use salto_languages::Role;
use salto_model::{Aggregation, Group, Program, Suite, Verdict, VerdictRule};
use salto_sandbox::Blob;

use crate::{Error, Judge, launch};

/// A verdict and a score.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(super) struct Mark {
    pub(super) verdict: Verdict,
    pub(super) score: f64,
}

impl Mark {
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
    judge: &Judge,
    suite: &Suite,
    group: &Group,
    marks: &[Mark],
) -> Result<Mark, Error> {
    if marks.iter().any(|mark| mark.verdict == Verdict::Je) {
        return Ok(Mark {
            verdict: Verdict::Je,
            score: 0.0,
        });
    }
    let scores = marks.iter().map(|mark| mark.score);
    let score = match &group.aggregation {
        Aggregation::AllOrNothing if marks.iter().all(|mark| mark.verdict == Verdict::Ac) => {
            group.max_score.unwrap_or(0.0)
        }
        Aggregation::AllOrNothing => 0.0,
        Aggregation::Sum => scores.sum(),
        Aggregation::Min => scores.reduce(f64::min).unwrap_or(0.0),
        Aggregation::Max => scores.reduce(f64::max).unwrap_or(0.0),
        Aggregation::Average => scores.sum::<f64>() / marks.len().max(1) as f64,
        Aggregation::Grader { program, args } => {
            return ask_grader(judge, suite, program, args, marks);
        }
    };
    Ok(Mark {
        verdict: verdict(&group.verdict, marks),
        score,
    })
}

fn verdict(rule: &VerdictRule, marks: &[Mark]) -> Verdict {
    let has = |verdict: &Verdict| marks.iter().any(|mark| mark.verdict == *verdict);
    let first_failure = || {
        marks
            .iter()
            .map(|mark| mark.verdict)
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
        VerdictRule::AnyAccepted(otherwise) if !has(&Verdict::Ac) => verdict(otherwise, marks),
        VerdictRule::AnyAccepted(_) | VerdictRule::AlwaysAccept => Verdict::Ac,
    }
}

/// The four verdicts that a legacy grader knows.
fn legacy(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac | Verdict::Wa | Verdict::Tle => verdict.code(),
        Verdict::Pe | Verdict::Ole => "WA",
        Verdict::Mle | Verdict::Rte | Verdict::Ce | Verdict::Je => "RTE",
    }
}

fn ask_grader(
    judge: &Judge,
    suite: &Suite,
    program: &Program,
    args: &[String],
    marks: &[Mark],
) -> Result<Mark, Error> {
    let grader = judge.tool(suite, program, Role::Tool, "grader")?;
    let lines: String = marks
        .iter()
        .map(|mark| format!("{} {}\n", legacy(mark.verdict), mark.score))
        .collect();
    let key = store::key("grader", &(grader.key, args, marks));
    if let Some(mark) = judge.store().get(key) {
        return Ok(mark);
    }
    let mut command = grader
        .executable
        .command(launch::tool_limits(suite, suite.limits.tool_time));
    command.argv.extend(args.iter().map(Into::into));
    command.stdin = Some(Blob::from_bytes(lines.as_bytes())?);
    let outcome = judge.pool.together(|turn| turn.run(&command))?;
    if launch::status(&outcome) != Some(0) {
        return Err(Error::Fault(format!(
            "{} {}",
            grader.name,
            launch::misfortune(&outcome)
        )));
    }
    let said = launch::head(&outcome.stdout);
    let read = |code, score: &str| {
        // The grader's RTE may stand for a member's MLE, which says more.
        let known = marks.iter().map(|mark| mark.verdict).chain([
            Verdict::Ac,
            Verdict::Wa,
            Verdict::Tle,
            Verdict::Rte,
        ]);
        let verdict = known.into_iter().find(|&verdict| legacy(verdict) == code)?;
        Some(Mark {
            verdict,
            score: score.parse().ok().filter(|score: &f64| score.is_finite())?,
        })
    };
    let mark = match said.split_whitespace().collect::<Vec<_>>()[..] {
        [code, score] => read(code, score),
        _ => None,
    };
    let mark = mark.ok_or_else(|| {
        Error::Fault(format!(
            "{} must print AC, WA, RTE or TLE and a score, but printed {said:?}",
            grader.name
        ))
    })?;
    judge.store().put(key, &mark);
    Ok(mark)
}
