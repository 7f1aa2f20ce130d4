//! A small failing input, in one sentence.

use salto_model::{Cause, Counterexample, Unmet, Verdict};

/// An output is quoted in the sentence if it is one line of at most this many characters.
const QUOTABLE: usize = 40;

/// How a call of a function went wrong, if that is the failure: "`f(1)` returned 4, expected 2".
pub(crate) fn failed_call(counterexample: &Counterexample) -> Option<String> {
    match &counterexample.result.detail.as_ref()?.cause {
        Some(Cause::Unmet(call @ Unmet::Call { .. })) => Some(call.to_string()),
        _ => None,
    }
}

/// `on this 3 × 4 grid your program prints 4; the answer is 2`, where `who` is `your program`; or
/// the [`failed_call`]. It quotes the program, so it has to be escaped like any output.
pub(crate) fn describe_counterexample(counterexample: &Counterexample, who: &str) -> String {
    if let Some(call) = failed_call(counterexample) {
        return call;
    }
    let Counterexample {
        shape,
        answer,
        result,
        ..
    } = counterexample;
    let difference = result
        .detail
        .as_ref()
        .and_then(|detail| detail.difference.as_ref());
    let output = difference.and_then(|difference| difference.actual.whole());
    let failure = match (result.verdict, output.as_deref().and_then(quotable)) {
        (Verdict::Wa, Some(output)) => &format!("prints {output}"),
        (Verdict::Pe, _) => "prints the answer with the wrong spacing",
        (Verdict::Tle, _) => "runs out of time",
        (Verdict::Mle, _) => "runs out of memory",
        (Verdict::Ole, _) => "prints too much",
        (Verdict::Rte, _) => "crashes",
        _ => "gives a wrong answer",
    };
    let article = if difference.is_some_and(|difference| difference.mode.is_none()) {
        "one right"
    } else {
        "the"
    };
    let answer = quotable(answer)
        .filter(|_| !answer.is_empty())
        .map(|answer| format!("; {article} answer is {answer}"));
    format!(
        "on this {} {who} {failure}{}",
        shape.as_deref().unwrap_or("input"),
        answer.unwrap_or_default()
    )
}

fn quotable(text: &str) -> Option<&str> {
    match text.trim() {
        "" => Some("nothing"),
        text => (!text.contains('\n') && text.chars().count() <= QUOTABLE).then_some(text),
    }
}
