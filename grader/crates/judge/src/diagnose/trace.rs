//! Cuts the trace of an uncaught exception down to the submission's own lines.

use salto_languages::Syntax;

use super::Subject;
use super::explain::Explanation;
use crate::launch;

const MOST_FRAMES: usize = 8;

/// The innermost of the submission's lines with the exception, and a trace of its lines alone.
pub(super) fn read(subject: &Subject, syntax: Syntax, stderr: &str) -> Option<Explanation> {
    let (message, trace, frame) = match syntax {
        Syntax::Python => {
            let trace = stderr
                .rsplit_once("Traceback (most recent call last):\n")?
                .1;
            (
                trace.lines().find(|line| !line.starts_with(' '))?,
                trace,
                regex!(r#"(?m)^  File "(.*)", line (\d+)"#),
            )
        }
        Syntax::Java => {
            let start = regex!(r#"(?m)(?:Exception in thread ".*?"|^Caused by:) "#)
                .find_iter(stderr)
                .last()?;
            let trace = &stderr[start.end()..];
            // A class of the JDK has its module's name before it.
            (
                trace.lines().next()?.trim_start_matches("java.lang."),
                trace,
                regex!(r"(?m)^\s+at [^/\s(]+\(([^:)]+):(\d+)\)"),
            )
        }
        Syntax::Javascript => {
            let start = regex!(r"(?m)^\w*(?:Error|Exception)\b.*$")
                .find_iter(stderr)
                .last()?;
            (
                start.as_str(),
                &stderr[start.end()..],
                regex!(r"(?m)^\s+at (?:.*\()?(?:file://)?(/.*):(\d+):\d+\)?"),
            )
        }
        Syntax::Rust => {
            let start = regex!(r"panicked at .*\n(.*)").captures(stderr)?;
            (
                start.get(1)?.as_str(),
                start.get(0)?.as_str(),
                regex!(r"panicked at ([^/:][^:]*):(\d+)"),
            )
        }
        _ => return None,
    };
    let own = |parts: regex::Captures| Some((subject.source(&parts[1])?, parts[2].parse().ok()?));
    let mut frames: Vec<(&str, usize)> = frame.captures_iter(trace).filter_map(own).collect();
    frames.dedup();
    if syntax == Syntax::Python {
        frames.reverse();
    }
    let (&(path, line), message) = (frames.first()?, launch::shortened(message));
    let quoted = frames.iter().take(MOST_FRAMES).map(|&(path, line)| {
        let text = subject.sources.line(path, line).unwrap_or_default();
        format!(
            "\n  at {path}, line {line}: {}",
            launch::shortened(text.trim())
        )
    });
    Some(Explanation {
        trace: Some(message.clone() + &quoted.collect::<String>()),
        diagnosis: subject.sources.remark(path, line, message),
    })
}
