//! Reads what the sanitizers wrote, and says it in a student's terms.

use salto_languages::Sources;
use salto_model::{Diagnosis, count};

use super::Subject;

/// Which findings are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Only what is surely an error, since points depend on it.
    MemoryError,
    ErrorOrLeak,
    /// Whatever may be why a case failed.
    Explanation,
}

pub(super) struct Finding<'a> {
    /// The source and the line, unless the trace has none of the submission's.
    place: Option<(&'a str, usize)>,
    message: String,
    /// The same for a secret case. A program can write to the log, so this quotes nothing from it.
    concealed: String,
}

impl Finding<'_> {
    pub fn diagnosis(self, sources: &Sources) -> Option<Diagnosis> {
        let (path, line) = self.place?;
        Some(sources.remark(path, line, self.message))
    }

    pub fn in_words(self, sources: &Sources, is_sample: bool) -> String {
        let text = if is_sample {
            self.message
        } else {
            self.concealed
        };
        match self.place {
            Some((path, line)) => sources.remark(path, line, text).to_string(),
            None => text,
        }
    }
}

/// A finding whose message is fit for a secret case too.
fn plain<'a>(place: Option<(&'a str, usize)>, message: impl Into<String>) -> Finding<'a> {
    let message = message.into();
    Finding {
        place,
        concealed: message.clone(),
        message,
    }
}

/// The submission's innermost frame in the first trace of `text`.
fn own_frame<'a>(subject: &'a Subject, text: &str) -> Option<(&'a str, usize)> {
    let trace = text
        .lines()
        .skip_while(|line| !line.starts_with('#'))
        .take_while(|line| line.starts_with('#'));
    let frames = trace.filter_map(|line| regex!(r"^#\d+ (.*?)\|(.*):([1-9]\d*)$").captures(line));
    // A library may have a source with the name of one of the submission's.
    frames
        .filter(|parts| !regex!(r"\.so[.\d]*$").is_match(&parts[1]))
        .find_map(|parts| Some((subject.source(&parts[2])?, parts[3].parse().ok()?)))
        .filter(|&(path, line)| subject.sources.line(path, line).is_some())
}

pub(super) fn first_finding<'a>(
    subject: &'a Subject,
    log: &str,
    goal: Goal,
) -> Option<Finding<'a>> {
    regex!(r"(?m)^(?:undefined |leak \d|==\d+==ERROR: )")
        .find_iter(log)
        .find_map(|start| {
            let rest = &log[start.start()..];
            let (first_line, after) = rest.split_once('\n')?;
            match rest.as_bytes()[0] {
                b'u' => undefined_behaviour(subject, first_line),
                b'l' if goal == Goal::ErrorOrLeak && after.starts_with('#') => {
                    let size: usize = first_line[5..].parse().ok()?;
                    let finding = plain(
                        Some(own_frame(subject, after)?),
                        "memory that is allocated here is never freed",
                    );
                    Some(Finding {
                        message: format!("{} ({})", finding.message, count(size, "byte")),
                        ..finding
                    })
                }
                b'l' => None,
                _ => address_error(subject, first_line, after.split("\nSUMMARY").next()?, goal),
            }
        })
}

/// The array that `line` indexes at `column`, as it is declared: `int dist[250]`.
fn array_at(line: &str, column: usize, kind: &str) -> String {
    let (element, sizes) = kind.split_at(kind.find('[').unwrap_or(kind.len()));
    // gcc points at the opening bracket.
    let before = line.get(..column.min(line.len())).unwrap_or_default();
    let mut name = before.strip_suffix('[').unwrap_or(before).trim_end();
    let mut rows = 0;
    while name.ends_with(']') {
        let mut depth = 0;
        let opening = name.rfind(|letter| {
            depth += i32::from(letter == ']') - i32::from(letter == '[');
            depth == 0
        });
        (name, rows) = (name[..opening.unwrap_or(0)].trim_end(), rows + 1);
    }
    let name = regex!(r"[A-Za-z_]\w*$")
        .find(name)
        .map(|name| name.as_str());
    let is_indexed = line
        .get(before.len().saturating_sub(1)..)
        .is_some_and(|rest| regex!(r"^.?\s*\[").is_match(rest));
    match name.filter(|_| is_indexed) {
        Some(name) if rows > 0 && sizes.contains('*') => format!("a row of `{name}`"),
        Some(name) if rows > 0 => {
            format!("a row of `{name}`, which is `{}{sizes}`", element.trim())
        }
        Some(name) if sizes.contains('*') => format!("the array `{name}`"),
        Some(name) => format!("`{} {name}{sizes}`", element.trim()),
        None => format!("an array of type `{}{sizes}`", element.trim()),
    }
}

fn undefined_behaviour<'a>(subject: &'a Subject, report: &str) -> Option<Finding<'a>> {
    let parts = regex!(r"^undefined (.*?):(\d+):(\d+): (.*)").captures(report)?;
    let (path, line, description) = (
        subject.source(&parts[1])?,
        parts[2].parse().ok()?,
        &parts[4],
    );
    let (place, text) = (Some((path, line)), subject.sources.line(path, line)?);
    if let Some(index) =
        regex!(r"(?i)index (-?\d+) out of bounds for type '([^']*)'").captures(description)
    {
        let array = array_at(&text, parts[3].parse().ok()?, &index[2]);
        return Some(Finding {
            message: format!("index {} is outside {array}", &index[1]),
            ..plain(place, "an index is outside its array")
        });
    }
    let overflow = regex!(
        r"(?i)^(?:signed integer overflow: )?(.*) (?:cannot be represented in|is outside the range of representable values of) type '([^']*)'"
    );
    let message = match description.to_lowercase() {
        _ if let Some(parts) = overflow.captures(description) => format!(
            "overflow: {} does not fit in `{}`",
            parts[1].to_lowercase(),
            &parts[2]
        ),
        description if description.contains("null pointer") => "a null pointer is used".into(),
        description if description.contains("variable length array") => format!(
            "an array is declared with the length {}",
            description.rsplit(' ').next()?
        ),
        description if description.contains("without returning") => {
            "this function ends without returning a value".into()
        }
        description => description,
    };
    Some(Finding {
        message,
        ..plain(place, "the behaviour of this line is undefined")
    })
}

/// Reads a report of AddressSanitizer's.
fn address_error<'a>(
    subject: &'a Subject,
    headline: &str,
    body: &str,
    goal: Goal,
) -> Option<Finding<'a>> {
    let place = own_frame(subject, body);
    // `words` and the line of the trace below `heading`, if that has one of the submission's.
    let related_line = |words: &str, heading: &str| {
        let trace = body.split_once(heading).map_or("", |(_, trace)| trace);
        match (own_frame(subject, trace), place) {
            (None, _) => String::new(),
            (Some((path, line)), Some((own, _))) if path == own => format!("{words} line {line}"),
            (Some((path, line)), _) => format!("{words} line {line} of {path}"),
        }
    };
    let verb = if body.contains("WRITE") {
        "writes"
    } else {
        "reads"
    };
    let kind = regex!(r"Sanitizer:? (?:attempting )?([\w-]+)").captures(headline)?;
    let message = match &kind[1] {
        "heap-buffer-overflow" => {
            let allocated = related_line(" that was allocated at", "allocated by");
            let outside = |size: &str| format!("this {verb} outside a block of {size}{allocated}");
            let size = regex!(r"(\d+)-byte region").captures(body);
            let size = size.and_then(|parts| Some(count(parts[1].parse().ok()?, "byte")));
            return Some(Finding {
                message: outside(size.as_deref().unwrap_or("memory")),
                ..plain(place, outside("memory"))
            });
        }
        "stack-buffer-overflow"
        | "stack-buffer-underflow"
        | "dynamic-stack-buffer-overflow"
        | "global-buffer-overflow" => {
            let mut finding = plain(place, format!("this {verb} outside an array"));
            if let Some(name) = overflowed_variable(body) {
                finding.message = format!("this {verb} outside `{name}`");
            }
            return Some(finding);
        }
        "heap-use-after-free" => {
            let freed = related_line(", at", "freed by");
            format!("this {verb} memory that has been freed{freed}")
        }
        "double-free" => {
            let freed = related_line("; the first was at", "freed by");
            format!("this frees memory a second time{freed}")
        }
        "stack-use-after-scope" | "stack-use-after-return" => {
            format!("this {verb} a local variable that no longer exists")
        }
        "SEGV" | "BUS" if body.contains("zero page") => {
            format!("this {verb} through a null pointer, or a small number that is used as one")
        }
        "SEGV" | "BUS" | "unknown-crash" => {
            format!("this {verb} through a pointer that points nowhere")
        }
        kind => fixed_message(kind, body, goal)?.to_owned(),
    };
    Some(plain(place, message))
}

fn overflowed_variable(body: &str) -> Option<&str> {
    let global = regex!(r"(?:right of|after) global variable '(\w+)'");
    let local = regex!(r"'(\w+)'.*<== Memory access at offset \d+ (?:partially )?overflows");
    let parts = global.captures(body).or_else(|| local.captures(body))?;
    Some(parts.get(1)?.as_str())
}

/// The message for the kinds of error that need nothing from the report.
fn fixed_message(kind: &str, body: &str, goal: Goal) -> Option<&'static str> {
    let is_in_container = || {
        body.contains("__glibcxx_assert_fail")
            || regex!(r"/bits/(?:stl_\w+|basic_string)\.h|/array:").is_match(body)
    };
    Some(match kind {
        "free" | "bad-free" => "this frees a pointer that is not the start of an allocated block",
        "alloc-dealloc-mismatch" => {
            "this frees memory in another way than it was allocated: `malloc` goes with `free`, \
             `new` with `delete`, and `new[]` with `delete[]`"
        }
        "new-delete-type-mismatch" => {
            "this deletes an object as another type than it has; a base class needs a virtual \
             destructor"
        }
        "negative-size-param" => "this passes a negative size",
        _ if kind.ends_with("param-overlap") => "this copies between places that overlap",
        // The rest cost no points: an instrumented program needs more stack, and the case may
        // expect an `abort`.
        _ if goal != Goal::Explanation => return None,
        "stack-overflow" => {
            "the stack overflows here: a recursion does not end, or a local array is too large"
        }
        "FPE" => "division by zero",
        "ABRT" if is_in_container() => {
            "a container is used outside its bounds, or while it is empty"
        }
        "ABRT" => "the program aborts here: an assertion failed, or an exception was not caught",
        _ => return None,
    })
}
