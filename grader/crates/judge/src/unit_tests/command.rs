//! Unit tests that a teacher's command runs, and whose report is JUnit XML or TAP.

use std::path::Path;

use salto_model::{ByteSize, Cause, End, TestFailure, Verdict};
use salto_sandbox::{Collect, Limit};

use super::batch::Batch;
use super::protocol::shortened;
use super::results::{Results, Selection, TestResult, failed};
use crate::case::WallLimit;
use crate::pool::RunPermit;
use crate::{Error, launch};

/// The command may run a compiler.
const DISK: ByteSize = ByteSize::mib(512);
const LARGEST_REPORT: ByteSize = ByteSize::mib(16);
/// The XML parser recurses, and a submission can write the report.
const DEEPEST_XML: usize = 100;

/// The time limit is for the whole command. What it reported before it was stopped still counts.
pub(super) fn run(
    batch: &Batch,
    permit: &RunPermit,
    report: &Path,
    selection: Selection,
) -> Result<Results, Error> {
    let mut command = batch.command(
        batch.time_limit,
        WallLimit::Normal.duration(batch.time_limit) * batch.patience,
    )?;
    (command.limits.disk, command.collect) = (DISK, Collect::Under(report.to_owned()));
    let mut outcome = permit.run(&command)?;
    outcome.files.sort_by(|a, b| a.path.cmp(&b.path));
    let mut results = Results::default();
    for file in outcome
        .files
        .iter()
        .filter(|file| file.content.len() <= LARGEST_REPORT.0)
    {
        let text = salto_files::to_text(&file.content.to_vec()?);
        for mut result in if text.trim_start().starts_with('<') {
            junit(&text)
        } else {
            tap(&text)
        } {
            (result.memory, result.test.cpu) = (outcome.memory, outcome.cpu);
            results.add(result);
        }
    }
    results.is_in_doubt = outcome.exceeded == Some(Limit::Wall) && !outcome.idle;
    let failure = match outcome.exceeded {
        Some(Limit::Cpu) => Some((Verdict::Tle, Cause::Cpu(batch.time_limit))),
        Some(Limit::Wall) => Some((Verdict::Tle, Cause::Idle(command.limits.wall))),
        Some(Limit::Memory) => Some((Verdict::Mle, Cause::Memory(batch.memory))),
        Some(Limit::Output) => Some((Verdict::Ole, Cause::Output(batch.output))),
        Some(Limit::Disk) => Some((Verdict::Ole, Cause::Disk(DISK))),
        None if results.all.is_empty() => failed(TestFailure::NotLoaded(format!(
            "the command left no report in {}, and {}",
            report.display(),
            launch::describe_failure(&outcome)
        ))),
        None if outcome.end == End::Exited(0) => None,
        None => failed(TestFailure::NotReported),
    };
    if failure.is_some()
        && (matches!(selection, Selection::Only(_))
            || outcome.exceeded.is_some()
            || results.all.is_empty())
    {
        let mut result = TestResult::new("", failure);
        (result.stderr, result.test.cpu) = (launch::tail(&outcome.stderr), outcome.cpu);
        results.add_to_scope(selection, &result);
    }
    Ok(results)
}

fn is_too_deep(xml: &str) -> bool {
    let tags =
        regex!(r#"(?s)<!\[CDATA\[.*?\]\]>|<!--.*?-->|<[^!?](?:[^<>"']|"[^"<]*"|'[^'<]*')*>"#);
    let mut depth = 0usize;
    tags.find_iter(xml).map(|tag| tag.as_str()).any(|tag| {
        if tag.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with("<!") && !tag.ends_with("/>") {
            depth += 1;
        }
        depth > DEEPEST_XML
    })
}

fn junit(xml: &str) -> Vec<TestResult> {
    let Some(document) = (!is_too_deep(xml))
        .then(|| roxmltree::Document::parse(xml).ok())
        .flatten()
    else {
        return Vec::new();
    };
    let result = |case: roxmltree::Node| {
        let name = case.attribute("name")?;
        let class = case
            .attribute("classname")
            .filter(|class| !class.is_empty() && *class != name);
        let child = |tag| case.children().find(|child| child.has_tag_name(tag));
        let message = |node: roxmltree::Node| {
            shortened(
                node.attribute("message")
                    .filter(|text| !text.is_empty())
                    .or(node.text())
                    .unwrap_or_default(),
            )
        };
        let is_skipped = child("skipped").is_some()
            || matches!(
                case.attribute("status"),
                Some("notrun" | "disabled" | "skipped")
            );
        let failure = (child("failure").map(|node| TestFailure::Assertion(message(node))))
            .or_else(|| child("error").map(|node| TestFailure::Exception(message(node))))
            .or(is_skipped.then_some(TestFailure::Skipped));
        let id = class.map_or(name.to_owned(), |class| format!("{class}::{name}"));
        Some(TestResult::new(
            &id.replace(char::is_control, " "),
            failure.and_then(failed),
        ))
    };
    document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"))
        .filter_map(result)
        .collect()
}

/// Only the outermost level counts: a subtest is part of its test.
fn tap(text: &str) -> Vec<TestResult> {
    let result_line =
        regex!(r"^(not )?ok\b *(\d+)? *-? *(.*?) *(?:(?:^| )# *((?i:skip|todo)).*)?$");
    let (mut results, mut lines) = (Vec::new(), text.lines().peekable());
    while let Some(line) = lines.next() {
        let Some(parts) = result_line.captures(line) else {
            continue;
        };
        let number = parts
            .get(2)
            .map_or((results.len() + 1).to_string(), |number| {
                number.as_str().to_owned()
            });
        let id = if parts[3].is_empty() {
            format!("test {number}")
        } else {
            parts[3].to_owned()
        };
        let remarks = std::iter::from_fn(|| {
            lines.next_if(|next| next.starts_with([' ', '#']) && !next.contains("# Subtest"))
        });
        let remarks: Vec<_> = remarks
            .map(|line| line.trim_start_matches(['#', ' ']))
            .filter(|line| !["---", "..."].contains(line))
            .collect();
        let failure = match (parts.get(4), parts.get(1)) {
            (Some(_), _) => Some(TestFailure::Skipped),
            (None, Some(_)) => Some(TestFailure::Assertion(shortened(&remarks.join("\n")))),
            (None, None) => None,
        };
        results.push(TestResult::new(&id, failure.and_then(failed)));
    }
    results
}
