//! How each kind of checker program is called, and how its answer is read.

use std::path::{Path, PathBuf};

use salto_model::{
    Cause, CheckerScale, Convention, Detail, Hint, SourceFile, Suite, Unmet, Verdict,
};
use salto_sandbox::{Blob, Collect, Command, Limits, Outcome, ScratchFile};

use super::CheckerInput;
use crate::Error;
use crate::judge::Tool;
use crate::launch::{self, collected, head, scratch_file};

const INPUT: &str = "testcase.in";
const ANSWER: &str = "testcase.ans";
pub(super) const OUTPUT: &str = "testcase.out";
const FEEDBACK: &str = "feedback/";
const NEXT_PASS: &str = "feedback/nextpass.in";

/// The verdict and score of one pass over a case.
pub(crate) struct CheckerResult {
    pub(crate) verdict: Verdict,
    pub(super) score: Option<f64>,
    /// A share of the case's maximum.
    pub(super) share: Option<f64>,
    pub(crate) detail: Detail,
    /// The input of another pass, if the checker asks for one.
    pub(super) next_input: Option<Blob>,
    /// The files that the checker gets back in that pass.
    pub(super) feedback: Vec<ScratchFile>,
}

impl CheckerResult {
    pub(super) fn unmet(verdict: Verdict, unmet: Unmet) -> Self {
        let mut checked = Self::new(verdict);
        checked.detail.cause = Some(Cause::Unmet(unmet));
        checked
    }

    pub(super) fn new(verdict: Verdict) -> Self {
        Self {
            verdict,
            score: None,
            share: None,
            detail: Detail::default(),
            next_input: None,
            feedback: Vec::new(),
        }
    }
}

/// The run of a checker on `output`, or of an interactor if there is none.
pub(super) fn command(
    tool: &Tool,
    convention: Convention,
    limits: Limits,
    checker_input: &CheckerInput,
    output: Option<&Blob>,
) -> Result<Command, Error> {
    let mut command = tool.executable.command(limits);
    let answer = launch::text_blob(checker_input.suite, &checker_input.case.answer)?;
    command.files.extend([
        scratch_file(INPUT, checker_input.input),
        scratch_file(ANSWER, &answer),
    ]);
    let files = match convention {
        Convention::Icpc => [INPUT, ANSWER, FEEDBACK],
        Convention::Cms => [INPUT, ANSWER, OUTPUT],
        Convention::Testlib | Convention::Jutge | Convention::ExitStatus => [INPUT, OUTPUT, ANSWER],
    };
    let own = checker_input.case.checker_args.iter().map(String::as_str);
    if convention == Convention::Icpc {
        command
            .argv
            .extend(files.into_iter().chain(own).map(Into::into));
        command.stdin = output.cloned();
        command.folders.push(FEEDBACK.trim_end_matches('/').into());
        command.files.extend_from_slice(checker_input.feedback);
        if checker_input.suite.checker_sees_sources {
            add_sources(&mut command, checker_input.sources)?;
        }
        command.collect = Collect::Under(FEEDBACK.trim_end_matches('/').into());
    } else {
        command.argv.extend(own.chain(files).map(Into::into));
        match output {
            Some(output) => command.files.push(scratch_file(OUTPUT, output)),
            None => command.collect = Collect::Under(OUTPUT.into()),
        }
    }
    Ok(command)
}

/// Puts a submission's files beside the checker's. None may replace one of those, or pose as feedback.
fn add_sources(command: &mut Command, sources: &[SourceFile]) -> Result<(), Error> {
    let top = |path: &Path| path.iter().next().map(PathBuf::from);
    let own = command.files.iter().map(|file| file.path.as_path());
    let taken: Vec<_> = own.chain([Path::new(FEEDBACK)]).map(top).collect();
    for source in sources
        .iter()
        .filter(|source| !taken.contains(&top(&source.path)))
    {
        command.files.push(launch::copy_of(source)?);
    }
    Ok(())
}

/// What the checker decided. Anything but a proper answer is a fault, never a verdict.
pub(super) fn read_result(
    tool: &Tool,
    convention: Convention,
    suite: &Suite,
    outcome: &Outcome,
) -> Result<CheckerResult, Error> {
    let read = match convention {
        Convention::Icpc => icpc,
        Convention::Testlib => testlib,
        Convention::Cms => cms,
        Convention::Jutge => jutge,
        Convention::ExitStatus => exit_status,
    };
    let status =
        launch::status(outcome).ok_or_else(|| BadAnswer(launch::describe_failure(outcome)));
    let mut checked = status
        .and_then(|status| read(status, outcome))
        .map_err(|BadAnswer(why)| Error::Fault(format!("{} {why}", tool.name)))?;
    match (convention, checked.score, suite.checker_scale) {
        (Convention::Testlib, Some(points), CheckerScale::OutOf(full)) => {
            if !(0.0..=full).contains(&points) {
                return Err(Error::Fault(format!(
                    "{} reports {points} points, but its scale is from 0 to {full}",
                    tool.name
                )));
            }
            (checked.score, checked.share) = (None, (points < full).then_some(points / full));
        }
        (Convention::Testlib, Some(_), CheckerScale::Unstated) => {
            checked.detail.hint = Some(Hint::UnstatedCheckerScale);
        }
        _ => {}
    }
    Ok(checked)
}

/// How a checker broke its convention, in words that follow its name.
struct BadAnswer(String);

fn number(text: &str) -> Option<f64> {
    text.split_whitespace()
        .next()?
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

fn with_message(verdict: Verdict, message: String) -> CheckerResult {
    let mut checked = CheckerResult::new(verdict);
    // Their message on an accepted output says nothing, and would be stored for every case.
    if verdict != Verdict::Ac {
        checked.detail.judge_message = message;
    }
    checked
}

fn icpc(status: i32, outcome: &Outcome) -> Result<CheckerResult, BadAnswer> {
    let text = |name: &str| collected(outcome, format!("{FEEDBACK}{name}")).map(head);
    let mut checked = CheckerResult::new(match status {
        42 => Verdict::Ac,
        43 => Verdict::Wa,
        _ => {
            let message = text("judgeerror.txt")
                .or_else(|| text("judgemessage.txt"))
                .map(|message| format!("\n{message}"));
            return Err(BadAnswer(format!(
                "must exit with status 42 or 43, but {}{}",
                launch::describe_failure(outcome),
                message.unwrap_or_default()
            )));
        }
    });
    let value = |name| {
        text(name)
            .map(|text| {
                number(&text).ok_or_else(|| {
                    BadAnswer(format!("wrote {text:?} to {name}, which is not a number"))
                })
            })
            .transpose()
    };
    (checked.score, checked.share) = (value("score.txt")?, value("score_multiplier.txt")?);
    checked.detail.judge_message = text("judgemessage.txt").unwrap_or_default();
    if checked.detail.judge_message.is_empty() && checked.verdict != Verdict::Ac {
        checked.detail.judge_message = head(&outcome.stderr);
    }
    checked.detail.team_message = text("teammessage.txt").unwrap_or_default();
    checked.next_input = collected(outcome, NEXT_PASS).cloned();
    if checked.next_input.is_some() {
        if checked.verdict != Verdict::Ac {
            return Err(BadAnswer(
                "rejected the output, yet asks for another pass".to_owned(),
            ));
        }
        checked.feedback = outcome
            .files
            .iter()
            .filter(|file| file.path != Path::new(NEXT_PASS))
            .cloned()
            .collect();
    }
    Ok(checked)
}

/// The exit status decides. The checker's message may quote the submission, so it is used only where
/// the status is ambiguous: "partially correct (n)" exits with n or 50 + n, as other verdicts do.
fn testlib(status: i32, outcome: &Outcome) -> Result<CheckerResult, BadAnswer> {
    const PREFIXES: [&str; 7] = [
        "ok",
        "wrong answer",
        "wrong output format",
        "unexpected eof",
        "FAIL",
        "points ",
        "partially correct (",
    ];
    let message = head(&outcome.stderr);
    let prefix = |line: &'_ str| {
        PREFIXES.into_iter().find_map(|prefix| {
            Some((
                prefix,
                number(line.strip_prefix(prefix)?.split(')').next()?),
            ))
        })
    };
    let crashed = has_trace(outcome);
    // A checker may log at length before it prints its verdict.
    let end = launch::tail(&outcome.stderr);
    let (score, share) = match (status, message.lines().chain(end.lines()).find_map(prefix)) {
        (_, Some(("partially correct (", Some(n)))) if [n, n + 50.0].contains(&status.into()) => {
            (None, Some(n / 100.0))
        }
        (7, Some(("points ", Some(points)))) => (Some(points), None),
        (0, _) => (None, None),
        // Its "presentation error" means output that could not be read, which is simply wrong.
        (_, Some(("wrong answer" | "wrong output format" | "unexpected eof", _))) => {
            (None, Some(0.0))
        }
        (1 | 2 | 4 | 8, found) if !crashed && !matches!(found, Some(("FAIL", _))) => {
            (None, Some(0.0))
        }
        _ => return Err(BadAnswer(launch::describe_failure(outcome))),
    };
    if score.or(share) == Some(0.0) {
        return Ok(with_message(Verdict::Wa, message));
    }
    Ok(CheckerResult {
        score,
        share: share.filter(|&share| share != 1.0),
        ..CheckerResult::new(Verdict::Ac)
    })
}

fn cms(status: i32, outcome: &Outcome) -> Result<CheckerResult, BadAnswer> {
    let share =
        number(&head(&outcome.stdout)).filter(|share| status == 0 && (0.0..=1.0).contains(share));
    let share = share.ok_or_else(|| {
        BadAnswer(format!(
            "must print a number from 0 to 1, but printed {:?} and {}",
            head(&outcome.stdout),
            launch::describe_failure(outcome)
        ))
    })?;
    let mut checked = CheckerResult::new(if share > 0.0 {
        Verdict::Ac
    } else {
        Verdict::Wa
    });
    checked.share = (share > 0.0 && share < 1.0).then_some(share);
    if share < 1.0 {
        checked.detail.team_message = head(&outcome.stderr);
    }
    Ok(checked)
}

fn jutge(status: i32, outcome: &Outcome) -> Result<CheckerResult, BadAnswer> {
    let message = head(&outcome.stdout);
    let verdict = match (status, message.split_whitespace().next()) {
        (0, Some("AC")) => Verdict::Ac,
        (0, Some("WA" | "IC")) => Verdict::Wa,
        (0, Some("PE")) => Verdict::Pe,
        _ => {
            return Err(BadAnswer(format!(
                "must print AC, WA, PE or IC, but printed {message:?} and {}",
                launch::describe_failure(outcome)
            )));
        }
    };
    Ok(with_message(verdict, head(&outcome.stderr)))
}

/// Python, Java and Node exit with 1 when they crash, so a stack trace tells that from a rejection.
/// Within a line, the words may be quoted from the submission.
fn has_trace(outcome: &Outcome) -> bool {
    const TRACES: [&str; 4] = [
        "Traceback (most recent call last)",
        "SyntaxError: ",
        "Exception in thread \"",
        "Node.js v",
    ];
    let ends = [head(&outcome.stderr), launch::tail(&outcome.stderr)];
    let mut lines = ends.iter().flat_map(|end| end.lines());
    lines.any(|line| TRACES.iter().any(|trace| line.starts_with(trace)))
}

fn exit_status(status: i32, outcome: &Outcome) -> Result<CheckerResult, BadAnswer> {
    let message = [head(&outcome.stdout), head(&outcome.stderr)].join("\n");
    let crashed = has_trace(outcome);
    match status {
        0 => Ok(CheckerResult::new(Verdict::Ac)),
        1 if !crashed => Ok(with_message(Verdict::Wa, message.trim().to_owned())),
        _ => Err(BadAnswer(launch::describe_failure(outcome))),
    }
}
