//! What a case earns, from its verdict and what the checker reports.

use salto_model::{Case, CaseScore, Verdict};

use super::conventions::CheckerResult;
use crate::Error;

pub(super) fn points(case: &Case, checked: &CheckerResult) -> Result<f64, Error> {
    let fault = |why: &str| Err(Error::Fault(format!("the checker {why}")));
    let is_accepted = checked.verdict == Verdict::Ac;
    let share_of = |max: f64, share: f64| match share {
        0.0..=1.0 => Ok(share * max),
        _ => fault(&format!(
            "reports the multiplier {share}, which is not between 0 and 1"
        )),
    };
    match (case.score, checked.score, checked.share) {
        (CaseScore::Unscored, None, None) => Ok(0.0),
        (CaseScore::Unscored, ..) if case.sample => Ok(0.0),
        (_, Some(_), Some(_)) => fault("reports both a score and a multiplier"),
        // Older checkers write a zero as they reject, which says nothing else.
        (_, Some(score), _) | (_, _, Some(score)) if !is_accepted && score != 0.0 => {
            fault("reports a score for an output that it rejects")
        }
        (
            CaseScore::Fixed { rejected, .. }
            | CaseScore::FromChecker { rejected }
            | CaseScore::Offered { rejected, .. },
            ..,
        ) if !is_accepted => Ok(rejected),
        _ if !is_accepted => Ok(0.0),
        (CaseScore::Fixed { accepted, .. }, None, None) => Ok(accepted),
        (CaseScore::Fixed { .. } | CaseScore::Unscored, ..) => fault(
            "reports a score, but this case is scored by its verdict alone; \
             a legacy ICPC package needs `validation: custom score` for that",
        ),
        (CaseScore::FromChecker { .. } | CaseScore::Offered { .. }, Some(score), _) => Ok(score),
        (CaseScore::FromChecker { .. }, ..) => fault("reports no score, which this case needs"),
        (CaseScore::UpTo { max: 0.0 }, ..) => Ok(0.0),
        (CaseScore::UpTo { max }, Some(score), _) if (0.0..=max + 1e-9).contains(&score) => {
            Ok(score.min(max))
        }
        (CaseScore::UpTo { max }, Some(score), _) => fault(&format!(
            "reports the score {score}, which is not between 0 and {max}; \
             if it is a testlib checker, give its full points with --checker-scale"
        )),
        (CaseScore::Percent { max }, Some(percent), _) => share_of(max, percent / 100.0),
        (
            CaseScore::UpTo { max }
            | CaseScore::Percent { max }
            | CaseScore::Offered { accepted: max, .. },
            None,
            share,
        ) => share_of(max, share.unwrap_or(1.0)),
    }
}
