//! What salto and the drivers of the test frameworks tell each other.
//!
//! The *plan* is the file `.salto-tests`. Its first line is `CPU_MS WALL_MS MODE`, with the limits
//! for one test. Each other line is `TOKEN ID`. In the mode `only`, those tests run. In the mode
//! `all`, every other test does, and `list` is like that but runs none. A driver reads the plan
//! and deletes it before any of the submission's code runs.
//!
//! The driver appends *events* to `.salto-report`, one a line: `KIND`, the CPU time so far in
//! microseconds, an id and a text, with tabs between. A test has passed only if the text starts
//! with its token. Tokens are random, and differ from test to test, so a submission gains nothing
//! by writing to the report or by reading it.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

pub(super) const PLAN_FILE: &str = ".salto-tests";
pub(super) const REPORT_FILE: &str = ".salto-report";
const LONGEST_TEXT: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Files are being loaded, or a class set up, for the tests whose ids start with this one.
    Enter,
    /// That has failed.
    Broken,
    Start,
    /// The text may have the share of the points that was earned, after the token.
    Pass,
    Fail,
    Error,
    /// The id is a test's, or ends with `::` and stands for all that start with it.
    Skip,
    /// The driver ends the process, since the current step has used its CPU time. Drivers that can
    /// do so let SIGPROF end it instead.
    Timeout,
    /// The same for its time on the clock, and SIGALRM.
    Idle,
    Weight,
    Visibility,
    HideErrors,
    /// The framework has finished.
    End,
}

pub(super) struct Event {
    pub kind: Kind,
    pub cpu: Duration,
    pub id: String,
    pub text: String,
}

/// The tokens of one run, by id.
pub(super) type Tokens<'a> = HashMap<&'a str, String>;

/// New tokens for these ids.
pub(super) fn tokens<'a>(ids: impl Iterator<Item = &'a String>) -> Tokens<'a> {
    // SipHash under a key from the system's generator.
    let secret = RandomState::new();
    ids.map(|id| (id.as_str(), format!("{:016x}", secret.hash_one(id))))
        .collect()
}

pub(super) fn plan<'a>(
    cpu: Duration,
    wall: Duration,
    mode: &str,
    lines: impl Iterator<Item = (&'a str, &'a str)>,
) -> String {
    let lines: String = lines.map(|(id, token)| format!("{token} {id}\n")).collect();
    format!(
        "{} {} {mode}\n{lines}",
        cpu.as_millis().max(1),
        wall.as_millis()
    )
}

/// The events in `report`. A line that is none is left out.
pub(super) fn events(report: &[u8]) -> Vec<Event> {
    String::from_utf8_lossy(report)
        .split('\n')
        .filter_map(event)
        .collect()
}

fn event(line: &str) -> Option<Event> {
    let mut fields = line.splitn(4, '\t');
    let kind = match fields.next()? {
        "enter" => Kind::Enter,
        "broken" => Kind::Broken,
        "start" => Kind::Start,
        "pass" => Kind::Pass,
        "fail" => Kind::Fail,
        "error" => Kind::Error,
        "skip" => Kind::Skip,
        "timeout" => Kind::Timeout,
        "idle" => Kind::Idle,
        "weight" => Kind::Weight,
        "visibility" => Kind::Visibility,
        "hide_errors" => Kind::HideErrors,
        "end" => Kind::End,
        _ => return None,
    };
    let cpu = Duration::from_micros(fields.next()?.parse().ok()?);
    let id = fields.next()?.to_owned();
    let pieces: Vec<_> = fields
        .next()?
        .split("\\\\")
        .map(|piece| piece.replace("\\n", "\n"))
        .collect();
    Some(Event {
        kind,
        cpu,
        id,
        text: shortened(&pieces.join("\\")),
    })
}

/// A test's message, cut to the length that is kept.
pub(super) fn shortened(text: &str) -> String {
    let text = text.trim_end().trim_start_matches('\n');
    text[..text.floor_char_boundary(LONGEST_TEXT)].to_owned()
}
