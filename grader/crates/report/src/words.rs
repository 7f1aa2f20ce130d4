//! Numbers, causes and untrusted text, as people read them.

use std::fmt::Write;
use std::time::Duration;

pub(crate) use salto_model::class::mark;
use salto_model::{Cause, End};

/// What a class's report says first if it has set-up warnings.
pub(crate) const SETUP_HEADLINE: &str =
    "The set-up is the likely cause of these marks. Check it before you hand them out";

/// `text` with every character that could act on a terminal, or that cannot be seen, replaced by a
/// sign for it. Line ends and tabs stay.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\t' | ' ' => shown.push(c),
            '\0'..='\x1f' => shown.extend(char::from_u32(0x2400 + c as u32)),
            _ if c.is_control() || c.is_whitespace() || is_unseen(c) => code_point(&mut shown, c),
            _ => shown.push(c),
        }
    }
    shown
}

pub(crate) fn code_point(text: &mut String, c: char) {
    let _ = write!(text, "<U+{:04X}>", c as u32);
}

/// Characters of no width, those that change the direction of text, and the two that XML forbids
/// besides the control characters.
fn is_unseen(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
    ) || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The first `most` characters of `text`, with `…` if it has more.
pub(crate) fn first_chars(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The last `most` characters of `text`, after `…` if it has more.
pub(crate) fn last_chars(text: &str, most: usize) -> String {
    match text.char_indices().nth_back(most) {
        Some((at, cut)) => format!("…{}", &text[at + cut.len_utf8()..]),
        None => text.to_owned(),
    }
}

/// `20/100`, `20` if there is no maximum, or `no score`.
pub(crate) fn points(score: Option<f64>, max: Option<f64>) -> String {
    match (score, max) {
        (None, _) => "no score".to_owned(),
        (Some(score), None) => mark(score),
        (Some(score), Some(max)) => format!("{}/{}", mark(score), mark(max)),
    }
}

/// `0.9 ms`, `45 ms`, `1.5 s`.
pub(crate) fn duration(time: Duration) -> String {
    match time.as_secs_f64() * 1e3 {
        ms if ms < 10.0 => format!("{ms:.1} ms"),
        ms if ms < 999.5 => format!("{ms:.0} ms"),
        ms => format!("{} s", mark(ms / 1e3)),
    }
}

/// What ended a run, as a sentence without its capital and full stop.
pub(crate) fn describe(cause: Cause) -> String {
    match cause {
        Cause::Cpu(limit) => format!(
            "the program needed more than {} of CPU time",
            duration(limit)
        ),
        Cause::Idle(limit) => format!(
            "the program had not ended after {} on the clock",
            duration(limit)
        ),
        Cause::Memory(limit) => format!("the program needed more than {limit} of memory"),
        Cause::Output(limit) => format!("the program printed more than {limit}"),
        Cause::Disk(limit) => format!("the program wrote more than {limit} to files"),
        Cause::Unmet(unmet) => unmet.to_string(),
        Cause::Crash(end) => format!("the program {}", end.in_words()),
    }
}

/// Like [`describe`] for a case that is not revealed, where an exit status could carry its data out.
pub(crate) fn describe_secret(cause: Cause) -> String {
    match cause {
        Cause::Crash(End::Exited(_)) => "the program exited with a status other than 0".to_owned(),
        Cause::Unmet(unmet) => unmet.concealed().to_owned(),
        cause => describe(cause),
    }
}
