//! Decides whether a submission counts as it was handed in, or as its repaired copy.
//!
//! The better of the two counts, so a repair can never lower a score. The copy is judged first,
//! since for most programs nothing more is then needed.

use std::collections::BTreeMap;

use salto_languages::Difference;
use salto_model::{CaseResult, Judgement, Suite, Verdict};

use super::Evaluation;
use crate::{Built, Error, StopRule};

pub(super) fn judge_better_version(evaluation: &Evaluation) -> Result<(Judgement, Built), Error> {
    let Evaluation { judge, job, .. } = *evaluation;
    let repaired_build = judge.build_submission(job)?;
    let repaired = evaluation.judge_build(&repaired_build, job.stop_rule, BTreeMap::new())?;
    // A repair with a note has to do better to count. One without, such as a compiler flag that
    // makes runs repeatable, also wins a tie.
    let wins_tie = repaired_build.build.difference != Difference::Noted;
    let has_all_points = repaired.is_perfect() && repaired.failures().next().is_none();
    if wins_tie && has_all_points {
        return Ok((repaired, repaired_build));
    }
    let Some(original_build) = judge.build_unrepaired(job, &repaired_build)? else {
        return Ok((repaired, repaired_build));
    };
    let original_counts = |original: &Judgement| {
        if wins_tie {
            mark(original) > mark(&repaired)
        } else {
            (mark(original), progress(original)) >= (mark(&repaired), progress(&repaired))
        }
    };

    // An upper bound on the original's mark is cheap, and rules most originals out. If the copy has
    // full marks, the first failure settles it. Otherwise the cases that the copy passed are assumed
    // to pass, and only the others are run.
    let stop_rule = match has_all_points {
        true => StopRule::AtFirstFailure,
        false => job.stop_rule.min(StopRule::WhenGroupFails),
    };
    let assumed = match stop_rule {
        StopRule::AtFirstFailure => BTreeMap::new(),
        _ => full_passes(&job.suite, &repaired),
    };
    let at_best = evaluation.judge_build(&original_build, stop_rule, assumed)?;
    let is_ruled_out = match wins_tie {
        true => mark(&at_best) <= mark(&repaired),
        false => mark(&at_best) < mark(&repaired),
    };
    if is_ruled_out && (at_best.verdict != Verdict::Je || repaired.is_perfect()) {
        return Ok((repaired, repaired_build));
    }

    let original = evaluation.judge_build(&original_build, job.stop_rule, BTreeMap::new())?;
    // While either has a judge error, only full marks are known to be the better result.
    let counts = match (original.verdict, repaired.verdict) {
        (Verdict::Je, _) => !repaired.is_perfect(),
        (_, Verdict::Je) => original.is_perfect(),
        _ => original_counts(&original),
    };
    Ok(if counts {
        (original, original_build)
    } else {
        (repaired, repaired_build)
    })
}

/// What decides a mark. The greater is the better.
fn mark(judgement: &Judgement) -> (Option<f64>, bool) {
    (judgement.score, judgement.verdict == Verdict::Ac)
}

/// How far a program got, which decides between equal marks: it compiled, it passed cases, and it
/// ended well on those that it failed.
fn progress(judgement: &Judgement) -> (bool, usize, bool) {
    let passed = judgement.cases.len() - judgement.failures().count();
    let ended_well = matches!(judgement.verdict, Verdict::Ac | Verdict::Wa | Verdict::Pe);
    (judgement.verdict != Verdict::Ce, passed, ended_well)
}

/// The results in `judgement` that no other program could improve on, by the index of their case.
fn full_passes(suite: &Suite, judgement: &Judgement) -> BTreeMap<usize, CaseResult> {
    let is_full = |result: &&CaseResult| {
        result.verdict == Verdict::Ac
            && suite.cases[result.index].score.maximum() == Some(result.score)
    };
    let full = judgement.cases.iter().filter(is_full);
    full.map(|result| (result.index, result.clone())).collect()
}
