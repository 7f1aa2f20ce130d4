//! The JSON that scripts read. Fields may be added; none is ever changed or removed.

use std::io;
use std::time::Duration;

use salto_model::{
    CaseResult, Change, Check, CheckStatus, Excerpt, Generation, Judgement, Problem, Suite, Tier,
    Verdict, Verification,
};
use serde::{Serialize, Serializer};

use crate::preview::Preview;
use crate::reveal::{Reader, View};
use crate::{Reveal, invocation};

/// The version of this layout.
pub const FORMAT: u32 = 1;

/// A number that is written without a fraction when it has none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 as i64 {
            whole if whole as f64 == self.0 => serializer.serialize_i64(whole),
            _ => serializer.serialize_f64(self.0),
        }
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}

/// The top level of what a command prints: the version, the sandbox, and the fields of `body`.
#[derive(Serialize)]
pub struct Document<T> {
    format: u32,
    sandbox: String,
    #[serde(flatten)]
    body: T,
}

impl<T> Document<T> {
    /// `body`, made under the sandbox `tier`.
    pub fn new(tier: Tier, body: T) -> Self {
        Self {
            format: FORMAT,
            sandbox: tier.to_string(),
            body,
        }
    }
}

/// The body of `judge --json` and of `results.json`.
#[derive(Serialize)]
pub struct Results<T> {
    /// In the order of the arguments.
    pub results: T,
}

/// One submission's result.
#[derive(Serialize)]
pub struct Entry<'a> {
    problem: &'a str,
    submission: &'a str,
    language: Option<&'a str>,
    verdict: Verdict,
    score: Option<Number>,
    max_score: Option<Number>,
    notes: Vec<String>,
    time_limit_ms: Number,
    memory_limit_kib: u64,
    #[serde(skip_serializing_if = "str::is_empty")]
    compiler_log: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    worker: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<serde_json::Value>,
    groups: Vec<Group<'a>>,
    cases: Vec<Case<'a>>,
}

#[derive(Serialize)]
struct Group<'a> {
    name: &'a str,
    verdict: Verdict,
    score: Option<Number>,
    max_score: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped_for: Option<&'a str>,
}

#[derive(Serialize)]
struct Case<'a> {
    name: &'a str,
    verdict: Verdict,
    /// Only for unit tests and checks.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<Number>,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    rerun: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    warm: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    revealed: Option<Revealed<'a>>,
}

#[derive(Serialize)]
struct Revealed<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    input: Option<String>,
    expected: Option<&'a Excerpt>,
    actual: Option<&'a Excerpt>,
    stderr: &'a str,
    judge_message: &'a str,
    team_message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    diagnosis: Option<&'a salto_model::Diagnosis>,
}

impl<'a> Case<'a> {
    fn new(view: &View, result: &'a CaseResult) -> Self {
        let (case, detail) = (view.case(result.index), result.detail.as_deref());
        let is_revealed = result.verdict != Verdict::Ac && view.sees_data(result.index);
        let revealed = detail.filter(|_| is_revealed).map(|detail| Revealed {
            command: case.and_then(invocation::command_line),
            input: case
                .and_then(|case| Preview::of_test_file(view.suite, &case.input).ok()?.whole()),
            expected: detail.difference.as_ref().map(|own| &own.expected),
            actual: detail.difference.as_ref().map(|own| &own.actual),
            stderr: &detail.stderr,
            judge_message: &detail.judge_message,
            team_message: &detail.team_message,
            diagnosis: detail.diagnosis.as_ref(),
        });
        let scored = case.filter(|case| !case.has_input());
        Self {
            name: &result.name,
            verdict: result.verdict,
            score: scored.map(|_| Number(result.score)),
            max_score: scored.and_then(|case| case.score.maximum()).map(Number),
            cpu_ms: milliseconds(result.cpu),
            wall_ms: milliseconds(result.wall),
            memory_kib: result.memory.as_kib(),
            rerun: result.rerun,
            warm: result.warm,
            cause: view.cause(result),
            hint: detail.and_then(|detail| Some(detail.hint?.to_string())),
            revealed,
        }
    }
}

/// `judgement`, with the data of the failed cases that `reveal` allows.
pub fn entry<'a>(suite: &'a Suite, judgement: &'a Judgement, reveal: Reveal) -> Entry<'a> {
    let view = View::new(Reader::Operator(reveal), suite, judgement);
    let case = |result| Case::new(&view, result);
    let groups = judgement.listed_groups().map(|group| Group {
        name: &group.name,
        verdict: group.verdict,
        score: group.score.map(Number),
        max_score: group.max_score.map(Number),
        skipped_for: group.skipped_for.as_deref(),
    });
    Entry {
        problem: &judgement.problem,
        submission: &judgement.submission,
        language: judgement.language.as_deref(),
        verdict: judgement.verdict,
        score: judgement.score.map(Number),
        max_score: judgement.max_score.map(Number),
        notes: judgement.notes.iter().map(ToString::to_string).collect(),
        time_limit_ms: Number(milliseconds(judgement.time_limit)),
        memory_limit_kib: judgement.memory_limit.as_kib(),
        compiler_log: &judgement.compiler_log,
        fault: view.fault(),
        worker: judgement.worker.as_deref(),
        counterexample: judgement
            .counterexample
            .as_ref()
            .map(crate::search_json::counterexample),
        groups: groups.collect(),
        cases: judgement.cases.iter().map(case).collect(),
    }
}

/// A package that `verify` could not load.
#[derive(Serialize)]
pub struct Unusable {
    /// Its path.
    pub package: String,
    /// The message of the error.
    pub error: String,
}

/// The body of `verify --json`.
pub fn verifications<'a>(
    verifications: &'a [Verification],
    unusable: &'a [Unusable],
) -> impl Serialize + 'a {
    #[derive(Serialize)]
    struct Package<'a> {
        problem: &'a str,
        #[serde(rename = "standing")]
        status: CheckStatus,
        checks: &'a [Check],
    }
    #[derive(Serialize)]
    struct Body<'a> {
        packages: Vec<Package<'a>>,
        unusable: &'a [Unusable],
        results: Vec<Entry<'a>>,
    }
    let package = |found: &'a Verification| Package {
        problem: &found.suite.name,
        status: found.status(),
        checks: &found.checks,
    };
    let entries = |found: &'a Verification| {
        found
            .examples
            .iter()
            .map(|judgement| entry(&found.suite, judgement, Reveal::None))
    };
    Body {
        packages: verifications.iter().map(package).collect(),
        unusable,
        results: verifications.iter().flat_map(entries).collect(),
    }
}

/// The body of `gen --json`.
pub fn generation<'a>(
    problem: &'a Problem,
    generation: &'a Generation,
    written: bool,
) -> impl Serialize + 'a {
    #[derive(Serialize)]
    struct Case<'a> {
        name: &'a str,
        #[serde(flatten)]
        change: &'a Change,
    }
    #[derive(Serialize)]
    struct Body<'a> {
        problem: &'a str,
        seed: u64,
        written: bool,
        cases: Vec<Case<'a>>,
    }
    let cases = generation
        .cases
        .iter()
        .map(|case| Case {
            name: &case.name,
            change: &case.change,
        })
        .collect();
    Body {
        problem: &problem.suite.name,
        seed: generation.seed,
        written,
        cases,
    }
}

/// All of `show --json`.
pub fn overview(overview: &crate::terminal::Overview) -> serde_json::Value {
    let (problem, suite) = (overview.problem, &overview.problem.suite);
    let group = |group: &salto_model::Group| {
        let (cases, max_score) = (group.cases().len(), group.max_score.map(Number));
        serde_json::json!({"name": group.name, "cases": cases, "max_score": max_score})
    };
    serde_json::json!({
        "format": FORMAT,
        "problem": suite.name,
        "title": problem.title,
        "package_format": problem.format,
        "statement": overview.statement,
        "time_limit_ms": overview.time_limit().map(|limit| Number(milliseconds(limit))),
        "time_factors": suite.limits.time_factors,
        "memory_limit_kib": suite.limits.memory.as_kib(),
        "stack_limit_kib": suite.limits.stack.map(|stack| stack.as_kib()),
        "recursion_limit": suite.limits.recursion,
        "max_score": suite.root.max_score.map(Number),
        "cases": suite.cases.len(),
        "groups": overview.groups().into_iter().map(group).collect::<Vec<_>>(),
        "samples": overview.samples,
        "functions": suite.functions.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "starters": overview.starters,
    })
}

/// Writes `value` as one line. JSON itself would let the control characters above 0x1F through to a
/// terminal, so they are escaped too.
pub fn write(mut out: impl io::Write, value: &impl Serialize) -> io::Result<()> {
    struct EscapeControls;
    impl serde_json::ser::Formatter for EscapeControls {
        fn write_string_fragment<W: io::Write + ?Sized>(
            &mut self,
            out: &mut W,
            text: &str,
        ) -> io::Result<()> {
            let mut start = 0;
            for (at, control) in text.char_indices().filter(|(_, c)| c.is_control()) {
                write!(out, "{}\\u{:04x}", &text[start..at], control as u32)?;
                start = at + control.len_utf8();
            }
            out.write_all(&text.as_bytes()[start..])
        }
    }
    value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut out,
        EscapeControls,
    ))?;
    out.write_all(b"\n")
}
