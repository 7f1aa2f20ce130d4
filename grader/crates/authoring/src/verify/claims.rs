//! Whether a judgement agrees with what an example declares, and if not, how.

use salto_model::{CaseResult, Cause, Difference, Excerpt, Expectation, Judgement, Verdict};

/// Scores are sums of fractions, so they are compared with this tolerance.
pub(super) const SCORE_TOLERANCE: f64 = 1e-6;

/// A case's verdict, with a short reason.
pub(super) fn describe_result(case: &CaseResult) -> String {
    let line = |excerpt: &Excerpt| match excerpt
        .lines
        .get((excerpt.line - excerpt.first_line) as usize)
    {
        Some(line) => format!("`{}`", line.trim_end()),
        None => "nothing".to_owned(),
    };
    let why =
        case.detail
            .as_ref()
            .and_then(|detail| match (&detail.difference, detail.cause.clone()) {
                _ if !detail.judge_message.is_empty() => Some(detail.judge_message.clone()),
                (Some(Difference { mode: None, .. }), _) => {
                    Some("the checker rejects its output".to_owned())
                }
                (Some(difference), _) => {
                    let (expected, actual) = (&difference.expected, &difference.actual);
                    Some(format!(
                        "line {} of the stored answer is {}, and it prints {}",
                        expected.line,
                        line(expected),
                        line(actual)
                    ))
                }
                (_, Some(Cause::Crash(end))) => Some(
                    format!("it {}\n{}", end.in_words(), detail.stderr)
                        .trim_end()
                        .to_owned(),
                ),
                _ => None,
            });
    why.map_or_else(
        || case.verdict.to_string(),
        |why| format!("{} ({why})", case.verdict),
    )
}

pub(super) fn needs_more_cases(claim: &Expectation, judgement: &Judgement) -> bool {
    let (Expectation::Required { cases, .. } | Expectation::Message { cases, .. }) = claim else {
        return false;
    };
    !judgement.cases.is_empty()
        && violation(claim, judgement).is_some()
        && judgement.cases_among(cases).count() < cases.len()
}

/// How `judgement` breaks `claim`, if it does.
pub(super) fn violation(claim: &Expectation, judgement: &Judgement) -> Option<String> {
    let either = |verdicts: &[Verdict]| {
        verdicts
            .iter()
            .map(|verdict| verdict.code())
            .collect::<Vec<_>>()
            .join(" or ")
    };
    let first_failure = || {
        judgement
            .failures()
            .find(|case| case.verdict == judgement.verdict)
            .map(|case| format!(" (first on {})", case.name))
            .unwrap_or_default()
    };
    match claim {
        Expectation::Overall(verdicts) => (!verdicts.contains(&judgement.verdict)).then(|| {
            format!(
                "it gets {}{}, but should get {}",
                judgement.verdict,
                first_failure(),
                either(verdicts)
            )
        }),
        Expectation::Permitted { cases, verdicts } => {
            let case = judgement
                .cases_among(cases)
                .find(|case| !verdicts.contains(&case.verdict))?;
            Some(format!(
                "on {} it gets {}, but may only get {}",
                case.name,
                describe_result(case),
                either(verdicts)
            ))
        }
        Expectation::Required { cases, verdicts } => (!judgement
            .cases_among(cases)
            .any(|case| verdicts.contains(&case.verdict)))
        .then(|| {
            format!(
                "it should get {} on some case, but does not",
                either(verdicts)
            )
        }),
        Expectation::Score { group, range } => {
            let (score, place) = match judgement.groups.iter().find(|result| result.name == *group)
            {
                _ if group.is_empty() => (judgement.score?, String::new()),
                result => (
                    result.and_then(|result| result.score).unwrap_or(0.0),
                    format!(" on {group}"),
                ),
            };
            let (low, high) = (*range.start(), *range.end());
            let wanted = if low == high {
                low.to_string()
            } else {
                format!("{low} to {high}")
            };
            (score < low - SCORE_TOLERANCE || score > high + SCORE_TOLERANCE)
                .then(|| format!("it scores {score}{place}, but should score {wanted}"))
        }
        Expectation::Full => {
            let (score, max) = judgement.score.zip(judgement.max_score)?;
            (score < max - SCORE_TOLERANCE)
                .then(|| format!("it scores {score} of {max}, so it belongs in partially_accepted"))
        }
        Expectation::Partial => (judgement.score? >= judgement.max_score? - SCORE_TOLERANCE)
            .then(|| "it gets the full score, but should not".to_owned()),
        Expectation::Message { cases, text } => {
            let said = judgement
                .cases_among(cases)
                .filter_map(|case| case.detail.as_ref())
                .any(|detail| detail.judge_message.contains(text));
            (!said).then(|| format!("the checker should say {text:?} on some case, but does not"))
        }
    }
}
