//! How each kind of checker program is called, and how its answer is read.

use std::path::Path;

use salto_model::{Convention, Detail, Verdict};
use salto_sandbox::{Blob, Collect, Command, Interaction, Limits, Outcome, ScratchFile};

use super::Exhibit;
use crate::Error;
use crate::judge::Tool;
use crate::launch::{self, collected, head, scratch_file};
use crate::pool::Turn;

const INPUT: &str = "testcase.in";
const ANSWER: &str = "testcase.ans";
pub(super) const OUTPUT: &str = "testcase.out";
const FEEDBACK: &str = "feedback/";
const NEXT_PASS: &str = "feedback/nextpass.in";

/// The decision on one pass.
pub(crate) struct Ruling {
    pub(crate) verdict: Verdict,
    pub(super) score: Option<f64>,
    /// A share of the case's maximum.
    pub(super) share: Option<f64>,
    pub(crate) detail: Detail,
    /// The input of another pass, if the checker asks for one.
    pub(super) next_input: Option<Blob>,
    /// What the checker wants to find again in that pass.
    pub(super) feedback: Vec<ScratchFile>,
}

impl Ruling {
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
    exhibit: &Exhibit,
    output: Option<&Blob>,
) -> Result<Command, Error> {
    let mut command = tool.executable.command(limits);
    let answer = launch::text_blob(exhibit.suite, &exhibit.case.answer)?;
    command.files.extend([
        scratch_file(INPUT, exhibit.input),
        scratch_file(ANSWER, &answer),
    ]);
    let files = match convention {
        Convention::Icpc => [INPUT, ANSWER, FEEDBACK],
        Convention::Cms => [INPUT, ANSWER, OUTPUT],
        Convention::Testlib | Convention::Jutge | Convention::ExitStatus => [INPUT, OUTPUT, ANSWER],
    };
    let own = exhibit.case.checker_args.iter().map(String::as_str);
    if convention == Convention::Icpc {
        command
            .argv
            .extend(files.into_iter().chain(own).map(Into::into));
        command.stdin = output.cloned();
        command.folders.push(FEEDBACK.trim_end_matches('/').into());
        command.files.extend_from_slice(exhibit.feedback);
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

/// Lets `submission` talk to `interactor`, which has its own time on top of the submission's.
pub(super) fn interact(
    turn: &Turn,
    submission: &Command,
    interactor: &Tool,
    convention: Convention,
    exhibit: &Exhibit,
) -> Result<Interaction, Error> {
    let time = exhibit.suite.limits.tool_time;
    let limits = Limits {
        wall: submission.limits.wall + time,
        ..launch::tool_limits(exhibit.suite, time)
    };
    turn.interact(
        submission,
        &command(interactor, convention, limits, exhibit, None)?,
    )
}

/// What the checker decided. Anything but a proper answer is a fault, never a verdict.
pub(super) fn ruling(
    tool: &Tool,
    convention: Convention,
    outcome: &Outcome,
) -> Result<Ruling, Error> {
    let read = match convention {
        Convention::Icpc => icpc,
        Convention::Testlib => testlib,
        Convention::Cms => cms,
        Convention::Jutge => jutge,
        Convention::ExitStatus => exit_status,
    };
    let answered = launch::status(outcome).ok_or_else(|| launch::misfortune(outcome));
    answered
        .and_then(|status| read(status, outcome))
        .map_err(|why| Error::Fault(format!("{} {why}", tool.name)))
}

fn number(text: &str) -> Option<f64> {
    text.split_whitespace()
        .next()?
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

fn with_message(verdict: Verdict, message: String) -> Ruling {
    let mut ruling = Ruling::new(verdict);
    // What these checkers say of an accepted output is of no use, and there is one per case.
    if verdict != Verdict::Ac {
        ruling.detail.judge_message = message;
    }
    ruling
}

fn icpc(status: i32, outcome: &Outcome) -> Result<Ruling, String> {
    let text = |name: &str| collected(outcome, &format!("{FEEDBACK}{name}")).map(head);
    let mut ruling = Ruling::new(match status {
        42 => Verdict::Ac,
        43 => Verdict::Wa,
        _ => {
            let said = text("judgeerror.txt")
                .or_else(|| text("judgemessage.txt"))
                .map(|said| format!("\n{said}"));
            return Err(format!(
                "must exit with status 42 or 43, but {}{}",
                launch::misfortune(outcome),
                said.unwrap_or_default()
            ));
        }
    });
    let value = |name| {
        text(name)
            .map(|text| {
                number(&text)
                    .ok_or_else(|| format!("wrote {text:?} to {name}, which is not a number"))
            })
            .transpose()
    };
    (ruling.score, ruling.share) = (value("score.txt")?, value("score_multiplier.txt")?);
    ruling.detail.judge_message = text("judgemessage.txt").unwrap_or_default();
    if ruling.detail.judge_message.is_empty() && ruling.verdict != Verdict::Ac {
        ruling.detail.judge_message = head(&outcome.stderr);
    }
    ruling.detail.team_message = text("teammessage.txt").unwrap_or_default();
    ruling.next_input = collected(outcome, NEXT_PASS).cloned();
    if ruling.next_input.is_some() {
        if ruling.verdict != Verdict::Ac {
            return Err("rejected the output, yet asks for another pass".to_owned());
        }
        ruling.feedback = outcome
            .files
            .iter()
            .filter(|file| file.path != Path::new(NEXT_PASS))
            .cloned()
            .collect();
    }
    Ok(ruling)
}

/// The status decides. The checker's words may quote the submission, so they only settle what a
/// status leaves open: "partially correct (n)" exits with n or 50 + n, which collides with the rest.
fn testlib(status: i32, outcome: &Outcome) -> Result<Ruling, String> {
    const OPENINGS: [&str; 7] = [
        "ok",
        "wrong answer",
        "wrong output format",
        "unexpected eof",
        "FAIL",
        "points ",
        "partially correct (",
    ];
    let said = head(&outcome.stderr);
    let opening = |line: &'_ str| {
        OPENINGS.into_iter().find_map(|opening| {
            Some((
                opening,
                number(line.strip_prefix(opening)?.split(')').next()?),
            ))
        })
    };
    let crashed = has_trace(outcome);
    // A checker may log at length before it gives its word.
    let end = launch::tail(&outcome.stderr);
    let (score, share) = match (status, said.lines().chain(end.lines()).find_map(opening)) {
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
        _ => return Err(launch::misfortune(outcome)),
    };
    if score.or(share) == Some(0.0) {
        return Ok(with_message(Verdict::Wa, said));
    }
    Ok(Ruling {
        score,
        share: share.filter(|&share| share != 1.0),
        ..Ruling::new(Verdict::Ac)
    })
}

fn cms(status: i32, outcome: &Outcome) -> Result<Ruling, String> {
    let share =
        number(&head(&outcome.stdout)).filter(|share| status == 0 && (0.0..=1.0).contains(share));
    let share = share.ok_or_else(|| {
        format!(
            "must print a number from 0 to 1, but printed {:?} and {}",
            head(&outcome.stdout),
            launch::misfortune(outcome)
        )
    })?;
    let mut ruling = Ruling::new(if share > 0.0 {
        Verdict::Ac
    } else {
        Verdict::Wa
    });
    ruling.share = (share > 0.0 && share < 1.0).then_some(share);
    if share < 1.0 {
        ruling.detail.team_message = head(&outcome.stderr);
    }
    Ok(ruling)
}

fn jutge(status: i32, outcome: &Outcome) -> Result<Ruling, String> {
    let said = head(&outcome.stdout);
    let verdict = match (status, said.split_whitespace().next()) {
        (0, Some("AC")) => Verdict::Ac,
        (0, Some("WA" | "IC")) => Verdict::Wa,
        (0, Some("PE")) => Verdict::Pe,
        _ => {
            return Err(format!(
                "must print AC, WA, PE or IC, but printed {said:?} and {}",
                launch::misfortune(outcome)
            ));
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

fn exit_status(status: i32, outcome: &Outcome) -> Result<Ruling, String> {
    let said = [head(&outcome.stdout), head(&outcome.stderr)].join("\n");
    let crashed = has_trace(outcome);
    match status {
        0 => Ok(Ruling::new(Verdict::Ac)),
        1 if !crashed => Ok(with_message(Verdict::Wa, said.trim().to_owned())),
        _ => Err(launch::misfortune(outcome)),
    }
}
