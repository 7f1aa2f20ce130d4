//! The JSON of `stress`, `harden` and `--explain`.

use salto_model::search::{Addition, Hardening, Slowest, Stress, Submission, Tally};
use salto_model::{Counterexample, Excerpt};
use serde_json::{Value, json};

use crate::{describe, describe_counterexample};

/// A failing input. `output` is `null` where the program did not end well or printed too much to keep.
pub(crate) fn counterexample(counterexample: &Counterexample) -> Value {
    let detail = counterexample.result.detail.as_deref();
    let actual = detail.and_then(|detail| Some(&detail.difference.as_ref()?.actual));
    json!({
        "verdict": counterexample.result.verdict,
        "input": counterexample.input,
        "answer": counterexample.answer,
        "output": actual.and_then(Excerpt::whole),
        "actual": actual,
        "cause": detail.and_then(|detail| detail.cause.clone()).map(describe),
        "stderr": detail.map_or("", |detail| &detail.stderr),
        "diagnosis": detail.and_then(|detail| detail.diagnosis.as_ref()),
        "message": describe_counterexample(counterexample, "your program"),
    })
}

fn slowest(slowest: &Slowest) -> Value {
    json!({
        "origin": slowest.origin,
        "bytes": slowest.case.input.size(),
        "cpu_ms": slowest.cpu.as_millis() as u64,
        "time_limit_ms": slowest.limit.as_millis() as u64,
        "growth": slowest.growth,
    })
}

/// The body of `stress --json`.
pub fn stress(stress: &Stress) -> Value {
    let finding = stress.finding.as_ref();
    json!({
        "problem": stress.problem,
        "submission": stress.submission,
        "found": finding.is_some(),
        "counterexample": finding.map(|finding| counterexample(&finding.shown)),
        "origin": finding.map(|finding| &finding.origin),
        "original_bytes": finding.map(|finding| finding.original_bytes),
        "validated": stress.validated,
        "cases_tried": stress.cases,
        "inputs_made": stress.made,
        "inputs_refused": stress.refused,
        "inputs_tried": stress.tried,
        "largest_input_bytes": stress.largest_bytes,
        "slowest": stress.slowest.as_ref().map(slowest),
        "runs": stress.runs,
        "elapsed_ms": stress.elapsed.as_millis() as u64,
        "ending": stress.ending,
    })
}

/// The body of `harden --json`.
pub fn hardening(found: &Hardening) -> Value {
    let addition = |addition: &Addition| {
        let Addition { shown, written, .. } = addition;
        json!({"input": shown.input, "answer": shown.answer, "written": written})
    };
    let submission = |submission: &Submission| {
        let mut json = json!(submission);
        json["slowest"] = submission.slowest.as_ref().map(slowest).into();
        json
    };
    json!({
        "problem": found.problem,
        "cases": found.cases,
        "validated": found.validated,
        "searched": found.searched,
        "tally": Tally::of(&found.mutants),
        "uncompiled": found.uncompiled,
        "identical": found.identical,
        "mutants": found.mutants,
        "submitted": found.submitted,
        "submissions": found.submissions.iter().map(submission).collect::<Vec<_>>(),
        "additions": found.additions.iter().map(addition).collect::<Vec<_>>(),
        "needless": found.needless,
        "warnings": found.warnings,
        "elapsed_ms": found.elapsed.as_millis() as u64,
        "ending": found.ending,
    })
}
