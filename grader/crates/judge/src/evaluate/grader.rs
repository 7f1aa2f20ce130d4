//! Asks a problem's own grader program, as legacy ICPC packages have, for a group's grade.

use salto_files::store;
use salto_languages::Role;
use salto_model::{Program, Suite, Verdict};
use salto_sandbox::Blob;

use super::score::Grade;
use crate::{Error, Judge, launch};

/// The four verdicts that a legacy grader knows.
fn legacy(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac | Verdict::Wa | Verdict::Tle => verdict.code(),
        Verdict::Pe | Verdict::Ole => "WA",
        Verdict::Mle | Verdict::Rte | Verdict::Ce | Verdict::Je => "RTE",
    }
}

pub(super) fn ask(
    judge: &Judge,
    suite: &Suite,
    program: &Program,
    args: &[String],
    grades: &[Grade],
) -> Result<Grade, Error> {
    let grader = judge.tool(suite, program, Role::Tool, "grader")?;
    let lines: String = grades
        .iter()
        .map(|grade| format!("{} {}\n", legacy(grade.verdict), grade.score))
        .collect();
    let key = store::key("grader", &(grader.key, args, grades));
    if let Some(grade) = judge.store().get(key) {
        return Ok(grade);
    }
    let mut command = grader
        .executable
        .command(launch::tool_limits(suite, suite.limits.tool_time));
    command.argv.extend(args.iter().map(Into::into));
    command.stdin = Some(Blob::from_bytes(lines.as_bytes())?);
    let outcome = judge.run(&command)?;
    if launch::status(&outcome) != Some(0) {
        return Err(Error::Fault(format!(
            "{} {}",
            grader.name,
            launch::describe_failure(&outcome)
        )));
    }
    let message = launch::head(&outcome.stdout);
    let read = |code, score: &str| {
        // The grader's RTE may stand for a member's MLE, which says more.
        let known = grades.iter().map(|grade| grade.verdict).chain([
            Verdict::Ac,
            Verdict::Wa,
            Verdict::Tle,
            Verdict::Rte,
        ]);
        let verdict = known.into_iter().find(|&verdict| legacy(verdict) == code)?;
        Some(Grade {
            verdict,
            score: score.parse().ok().filter(|score: &f64| score.is_finite())?,
        })
    };
    let grade = match message.split_whitespace().collect::<Vec<_>>()[..] {
        [code, score] => read(code, score),
        _ => None,
    };
    let grade = grade.ok_or_else(|| {
        Error::Fault(format!(
            "{} must print AC, WA, RTE or TLE and a score, but printed {message:?}",
            grader.name
        ))
    })?;
    judge.store().put(key, &grade);
    Ok(grade)
}
