//! Makes the patterns that outputs are searched for, and refuses those that the judge could not run.

use salto_model::Pattern;

/// How much of a pattern a message quotes, in characters.
const QUOTED: usize = 200;

/// Why a text is not a usable regular expression.
#[derive(Debug, thiserror::Error)]
#[error("bad regular expression: {0}")]
pub(crate) struct BadPattern(pub String);

/// `regex`, which messages call `description`.
pub(crate) fn checked(regex: String, description: String) -> Result<Pattern, BadPattern> {
    match regex::Regex::new(&regex) {
        Ok(_) => Ok(Pattern { regex, description }),
        // The lines before the last draw the pattern with salto's flags in it.
        Err(error) => {
            let message = error.to_string();
            let cause = message.lines().last().unwrap_or_default();
            Err(BadPattern(cause.trim_start_matches("error: ").into()))
        }
    }
}

/// `text` itself, anywhere in the output.
pub(crate) fn text(text: &str, ignore_case: bool) -> Result<Pattern, BadPattern> {
    let flags = if ignore_case { "(?i)" } else { "" };
    checked(format!("{flags}{}", regex::escape(text)), quoted(text))
}

/// A match of `regex` anywhere in the output, where `^` and `$` match at every line.
pub(crate) fn in_any_line(regex: &str, ignore_case: bool) -> Result<Pattern, BadPattern> {
    let flags = if ignore_case { "(?mi)" } else { "(?m)" };
    checked(format!("{flags}{regex}"), match_of(regex))
}

/// What messages call `text`.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", shortened(text))
}

/// What messages call `regex`.
pub(crate) fn match_of(regex: &str) -> String {
    format!("a match of /{}/", shortened(regex).replace('\n', "\\n"))
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(QUOTED) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A JavaScript regular expression for the trimmed output, as one for the whole output.
pub(crate) fn from_javascript(javascript: &str) -> String {
    let (mut regex, mut is_in_class) = (String::new(), false);
    let mut chars = javascript.chars();
    while let Some(c) = chars.next() {
        let is_count = || {
            chars.as_str().split_once('}').is_some_and(|(count, _)| {
                count.starts_with(|c: char| c.is_ascii_digit())
                    && count.chars().all(|c| c.is_ascii_digit() || c == ',')
            })
        };
        match c {
            '\\' => match chars.next() {
                Some(angle @ ('<' | '>')) => regex.push(angle),
                next => regex.extend(['\\'].into_iter().chain(next)),
            },
            '[' if !is_in_class && chars.as_str().starts_with("^]") => {
                chars.nth(1);
                regex += "(?s:.)";
            }
            '[' | '&' | '~' if is_in_class => regex.extend(['\\', c]),
            '[' | ']' => {
                is_in_class = c == '[';
                regex.push(c);
            }
            '^' if !is_in_class => regex += r"(?:\A\s*)",
            '$' if !is_in_class => regex += r"(?:\s*\z)",
            '{' if !is_count() => regex += r"\{",
            _ => regex.push(c),
        }
    }
    regex
}
