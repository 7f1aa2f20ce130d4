//! One submission's result: the groups, the first failure and the verdict.

use salto_model::{CaseResult, Cause, Detail, Difference, Judgement, Suite, Unmet, Verdict};

use super::{BAD, BOLD, DIM, GOOD, WARNING, one_line, paint, quote, style_of, table, verdict};
use crate::diff::{self, Side};
use crate::reveal::Reader;
use crate::{Reveal, describe, duration, input_preview, points};

const COMPILER_LINES: usize = 40;
const OTHER_FAILURES: usize = 8;
const STDERR_LINES: usize = 15;

/// The report on `judgement`; with `every_case`, it lists the cases too.
pub fn judgement(suite: &Suite, judgement: &Judgement, reveal: Reveal, every_case: bool) -> String {
    let reader = Reader::Operator(reveal);
    let mut text = format!(
        "{} on {}",
        paint(BOLD, one_line(&judgement.submission)),
        one_line(&judgement.problem)
    );
    if let Some(language) = &judgement.language {
        text += &paint(
            DIM,
            format!(
                "  ({}; limits {}, {})",
                one_line(language),
                duration(judgement.time_limit),
                judgement.memory_limit
            ),
        );
    }
    text += "\n";
    for note in &judgement.notes {
        text += &format!(
            "  {} {}\n",
            paint(WARNING, "note:"),
            one_line(&note.to_string())
        );
    }
    if judgement.verdict == Verdict::Ce {
        let log: Vec<_> = judgement.compiler_log.lines().collect();
        let more = if log.len() > COMPILER_LINES {
            "\n…"
        } else {
            ""
        };
        text += &quote(
            "it does not build:",
            &(log[..log.len().min(COMPILER_LINES)].join("\n") + more),
        );
    }
    if !judgement.cases.is_empty() {
        if every_case {
            let row = |case: &CaseResult| {
                vec![
                    one_line(&reader.case_name(suite, judgement, case.index)),
                    verdict(case.verdict),
                    duration(case.cpu),
                    case.memory.to_string(),
                ]
            };
            text += &(table(
                &["case", "verdict", "time", "memory"],
                judgement.cases.iter().map(row),
                2,
            ) + "\n");
        }
        text += &super::scored_rows::scored_rows(suite, judgement, reader);
        text += &groups(suite, judgement, reader);
    }
    let names = |cases: &[&CaseResult]| {
        let named = cases.iter().take(OTHER_FAILURES).map(|case| {
            format!(
                "{} ({})",
                one_line(&reader.case_name(suite, judgement, case.index)),
                verdict(case.verdict)
            )
        });
        let more = (cases.len() > OTHER_FAILURES)
            .then(|| format!("and {} more", cases.len() - OTHER_FAILURES));
        named.chain(more).collect::<Vec<_>>().join(", ")
    };
    let failures: Vec<_> = judgement
        .failures()
        .filter(|case| case.verdict != Verdict::Je)
        .collect();
    let first_shown = failures
        .iter()
        .find(|case| reader.sees_data(suite, judgement, case.index));
    let is_told = |case: &&CaseResult| {
        reveal == Reveal::All
            || [failures.first(), first_shown]
                .into_iter()
                .flatten()
                .any(|told| told.index == case.index)
    };
    let (told, mut others): (Vec<_>, Vec<_>) = failures.iter().copied().partition(is_told);
    // Unit tests and checks have rows of their own.
    others.retain(|case| {
        suite
            .cases
            .get(case.index)
            .is_none_or(|own| own.has_input())
    });
    for case in told {
        let (name, words) = (
            one_line(&reader.case_name(suite, judgement, case.index)),
            case.verdict.words(),
        );
        text += &format!(
            "\n  {}: {}\n",
            paint(BOLD, name),
            paint(style_of(case.verdict), words)
        );
        text += &failure(suite, judgement, case, reader);
    }
    if !others.is_empty() {
        text += &format!("\n  also failed: {}\n", names(&others));
    }
    let rerun: Vec<_> = judgement.cases.iter().filter(|case| case.rerun).collect();
    if !rerun.is_empty() {
        text += &format!(
            "\n  run again alone, to rule out a busy machine: {}\n",
            names(&rerun)
        );
    }
    text.extend(
        judgement
            .counterexample
            .iter()
            .map(|found| super::counterexample(found, "your program")),
    );
    if let Some(fault) = reader.fault(judgement) {
        text += &quote("not graded, through no fault of the submission:", fault);
    }
    let outcome = format!(
        "{} {}, {}",
        judgement.verdict,
        judgement.verdict.words(),
        points(judgement.score, judgement.max_score)
    );
    text + &format!("\n{}\n", paint(style_of(judgement.verdict).bold(), outcome))
}

/// A line per submission.
pub fn summary(judgements: &[Judgement]) -> String {
    let row = |judgement: &Judgement| {
        vec![
            one_line(&judgement.submission),
            verdict(judgement.verdict),
            points(judgement.score, judgement.max_score),
        ]
    };
    table(
        &["submission", "verdict", "score"],
        judgements.iter().map(row),
        2,
    )
}

fn groups(suite: &Suite, judgement: &Judgement, reader: Reader) -> String {
    let row = |name: &str, outcome: String, score: String, indices: &[usize]| {
        let ran: Vec<_> = judgement.cases_among(indices).collect();
        let passed = ran
            .iter()
            .filter(|case| case.verdict == Verdict::Ac)
            .count();
        let not_run = if ran.len() < indices.len() {
            format!(" ({} not run)", indices.len() - ran.len())
        } else {
            String::new()
        };
        let time = ran
            .iter()
            .map(|case| case.cpu)
            .max()
            .map(duration)
            .unwrap_or_default();
        let memory = ran
            .iter()
            .map(|case| case.memory)
            .max()
            .map(|most| most.to_string())
            .unwrap_or_default();
        vec![
            one_line(name),
            outcome,
            format!("{passed}/{}{not_run}", indices.len()),
            score,
            time,
            memory,
        ]
    };
    let mut rows: Vec<_> = judgement
        .listed_groups()
        .map(|group| {
            let outcome = group.skipped_for.as_ref().map_or_else(
                || verdict(group.verdict),
                |needed| format!("needs {}", one_line(needed)),
            );
            let is_scored = group
                .max_score
                .map_or(group.score != Some(0.0), |max| max > 0.0);
            row(
                &reader.group_name(suite, judgement, group),
                outcome,
                if is_scored {
                    points(group.score, group.max_score)
                } else {
                    String::new()
                },
                &group.cases,
            )
        })
        .collect();
    if rows.is_empty() {
        rows.push(row(
            "all cases",
            verdict(judgement.verdict),
            points(judgement.score, judgement.max_score),
            &suite.root.cases(),
        ));
    } else if let Some((score, maximum)) = crate::disclosure::loose_points(suite, judgement) {
        let loose: Vec<_> = suite.root.own_cases().collect();
        let failed = judgement
            .cases_among(&loose)
            .map(|case| case.verdict)
            .find(|own| *own != Verdict::Ac);
        rows.push(row(
            "other cases",
            verdict(failed.unwrap_or(Verdict::Ac)),
            points(Some(score), Some(maximum)),
            &loose,
        ));
    }
    table(
        &["group", "verdict", "passed", "score", "time", "memory"],
        rows,
        3,
    )
}

fn failure(suite: &Suite, judgement: &Judgement, result: &CaseResult, reader: Reader) -> String {
    let shown = reader.sees_data(suite, judgement, result.index);
    let cause = || reader.cause(suite, judgement, result);
    let Some(case) = suite.cases.get(result.index).filter(|_| shown) else {
        let detail = result
            .detail
            .as_deref()
            .map(|detail| detail_with(detail, cause(), false));
        let named = suite
            .cases
            .get(result.index)
            .filter(|case| case.has_public_name);
        let hint = named
            .and_then(|case| case.hint.as_deref())
            .map(|hint| quote("the setter's hint:", hint));
        return detail.into_iter().chain(hint).collect();
    };
    let command = crate::invocation::command_line(case);
    let mut text = command
        .iter()
        .map(|command| quote("command:", command))
        .collect::<String>();
    text += &match (input_preview(suite, result.index), case.input.path()) {
        (Ok(Some(input)), _) if input.is_empty() && (command.is_some() || !case.has_input()) => {
            String::new()
        }
        (Ok(Some(input)), _) => quote("input:", &input),
        (_, Some(path)) => format!(
            "  input: too large to show; see {}\n",
            one_line(&path.to_string_lossy())
        ),
        _ => String::new(),
    };
    text.extend(
        result
            .detail
            .as_deref()
            .map(|detail| detail_with(detail, cause(), true)),
    );
    text.extend(
        case.hint
            .as_deref()
            .map(|hint| quote("the setter's hint:", hint)),
    );
    text
}

/// Why a run failed on an input that is no secret.
pub(super) fn case_detail(detail: &Detail) -> String {
    detail_with(detail, detail.cause.clone().map(describe), true)
}

/// Why a case failed, with the `cause` in the reader's words. Unless the case is `shown`, the rest
/// gives nothing of it away.
fn detail_with(detail: &Detail, cause: Option<String>, shown: bool) -> String {
    let mut text = String::new();
    text.extend(cause.map(|cause| match detail.cause {
        Some(Cause::Unmet(Unmet::Test(_) | Unmet::Check(_))) if shown => quote("why:", &cause),
        _ => format!("  {}\n", one_line(&cause)),
    }));
    if shown {
        text.extend(
            detail
                .diagnosis
                .iter()
                .map(|found| format!("  {}\n", paint(BOLD, one_line(&found.to_string())))),
        );
        text.extend(detail.difference.as_ref().map(difference));
        let stderr: Vec<_> = detail.stderr.lines().collect();
        let stderr = stderr[stderr.len().saturating_sub(STDERR_LINES)..].join("\n");
        let said = [
            ("the checker says:", &detail.judge_message),
            ("the checker tells the student:", &detail.team_message),
            ("the end of standard error:", &stderr),
        ];
        text.extend(
            said.into_iter()
                .filter(|(_, said)| !said.is_empty())
                .map(|(heading, said)| quote(heading, said)),
        );
    }
    text.extend(
        detail
            .hint
            .map(|hint| format!("  {} {hint}\n", paint(WARNING, "hint:"))),
    );
    text
}

fn difference(difference: &Difference) -> String {
    let Difference {
        mode,
        expected,
        actual,
    } = difference;
    let Some(mode) = mode else {
        let start = |excerpt: &salto_model::Excerpt| {
            excerpt.lines.concat() + if excerpt.more { "…" } else { "" }
        };
        return quote("an answer:", &start(expected)) + &quote("the output:", &start(actual));
    };
    let legend = format!("{}, {}", paint(GOOD, "- expected"), paint(BAD, "+ output"));
    let mut text = format!(
        "  first difference at line {}, column {} of the output, compared {mode} ({legend}):\n",
        actual.line, actual.column
    );
    let rows = diff::rows(difference);
    let width = rows
        .iter()
        .map(|row| row.line.to_string().len())
        .max()
        .unwrap_or(1);
    for row in rows {
        let marked = |style: anstyle::Style, sign: char| {
            let [before, token, after] = row.parts();
            let start = paint(style, format!("{sign} {before}"));
            match token {
                "" => start,
                _ => start + &paint(style.invert(), token) + &paint(style, after),
            }
        };
        let line = match row.side {
            Side::Both => format!("  {}", row.text),
            Side::Expected => marked(GOOD, '-'),
            Side::Actual => marked(BAD, '+'),
        };
        text += &format!(
            "    {} {line}\n",
            paint(DIM, format!("{:>width$}", row.line))
        );
    }
    text
}
