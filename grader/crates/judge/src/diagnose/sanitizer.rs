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
    /// The same without values, which a secret case may have supplied.
    concealed: String,
}

impl Finding<'_> {
    fn text(&self, shows_values: bool) -> String {
        if shows_values {
            self.message.clone()
        } else {
            self.concealed.clone()
        }
    }

    pub fn diagnosis(&self, sources: &Sources, shows_values: bool) -> Option<Diagnosis> {
        self.place
            .map(|(path, line)| sources.remark(path, line, self.text(shows_values)))
    }

    pub fn in_words(&self, sources: &Sources, shows_values: bool) -> String {
        self.diagnosis(sources, shows_values)
            .map_or_else(|| self.text(shows_values), |found| found.to_string())
    }
}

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
                b'u' => undefined(subject, first_line),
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
                _ => address(subject, first_line, after.split("\nSUMMARY").next()?, goal),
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

fn undefined<'a>(subject: &'a Subject, report: &str) -> Option<Finding<'a>> {
    let parts = regex!(r"^undefined (.*?):(\d+):(\d+): (.*)").captures(report)?;
    let (path, line, said) = (
        subject.source(&parts[1])?,
        parts[2].parse().ok()?,
        &parts[4],
    );
    let place = Some((path, line));
    if let Some(index) =
        regex!(r"(?i)index (-?\d+) out of bounds for type '([^']*)'").captures(said)
    {
        let array = array_at(
            &subject.sources.line(path, line).unwrap_or_default(),
            parts[3].parse().ok()?,
            &index[2],
        );
        return Some(Finding {
            place,
            message: format!("index {} is outside {array}", &index[1]),
            concealed: format!("an index is outside {array}"),
        });
    }
    let overflow = regex!(
        r"(?i)^(?:signed integer overflow: )?(.*) (?:cannot be represented in|is outside the range of representable values of) type '([^']*)'"
    );
    let message = match said.to_lowercase() {
        _ if let Some(parts) = overflow.captures(said) => format!(
            "overflow: {} does not fit in `{}`",
            parts[1].to_lowercase(),
            &parts[2]
        ),
        said if said.contains("null pointer") => "a null pointer is used".into(),
        said if said.contains("variable length array") => format!(
            "an array is declared with the length {}",
            said.rsplit(' ').next()?
        ),
        said if said.contains("without returning") => {
            "this function ends without returning a value".into()
        }
        said => said,
    };
    Some(Finding {
        message,
        ..plain(place, "the behaviour of this line is undefined")
    })
}

fn address<'a>(
    subject: &'a Subject,
    headline: &str,
    body: &str,
    goal: Goal,
) -> Option<Finding<'a>> {
    let place = own_frame(subject, body);
    let at = |heading: &str| {
        let (path, line) = own_frame(subject, body.split_once(heading)?.1)?;
        Some(format!(
            "line {line}{}",
            if place.is_some_and(|(own, _)| own == path) {
                String::new()
            } else {
                format!(" of {path}")
            }
        ))
    };
    let with = |words: &str, heading| {
        at(heading)
            .map(|place| format!("{words} {place}"))
            .unwrap_or_default()
    };
    let verb = if body.contains("WRITE") {
        "writes"
    } else {
        "reads"
    };
    let kind = regex!(r"Sanitizer:? (?:attempting )?([\w-]+)")
        .captures(headline)?
        .get(1)?
        .as_str();
    let message = match kind {
        "heap-buffer-overflow" => {
            let concealed = format!("this {verb} outside a block of memory{}", with(" that was allocated at", "allocated by"));
            let size = regex!(r"(\d+)-byte region").captures(body).and_then(|parts| parts[1].parse().ok());
            let message = size.map_or(concealed.clone(), |size| concealed.replace("of memory", &format!("of {}", count(size, "byte"))));
            return Some(Finding { place, message, concealed });
        }
        "stack-buffer-overflow" | "stack-buffer-underflow" | "dynamic-stack-buffer-overflow" | "global-buffer-overflow" => {
            let name = regex!(r"(?:right of|after) global variable '(\w+)'|'(\w+)'.*<== Memory access at offset \d+ (?:partially )?overflows").captures(body);
            let name = name.and_then(|parts| Some(format!("`{}`", parts.get(1).or(parts.get(2))?.as_str())));
            format!("this {verb} outside {}", name.as_deref().unwrap_or("an array"))
        }
        "heap-use-after-free" => format!("this {verb} memory that has been freed{}", with(", at", "freed by")),
        "double-free" => format!("this frees memory a second time{}", with("; the first was at", "freed by")),
        "free" | "bad-free" => "this frees a pointer that is not the start of an allocated block".into(),
        "alloc-dealloc-mismatch" => "this frees memory in another way than it was allocated: `malloc` goes with `free`, `new` with `delete`, and `new[]` with `delete[]`".into(),
        "new-delete-type-mismatch" => "this deletes an object as another type than it has; a base class needs a virtual destructor".into(),
        "stack-use-after-scope" | "stack-use-after-return" => format!("this {verb} a local variable that no longer exists"),
        "SEGV" | "BUS" if body.contains("zero page") => format!("this {verb} through a null pointer, or a small number that is used as one"),
        "SEGV" | "BUS" | "unknown-crash" => format!("this {verb} through a pointer that points nowhere"),
        "negative-size-param" => "this passes a negative size".into(),
        _ if kind.ends_with("param-overlap") => "this copies between places that overlap".into(),
        // An instrumented program needs more stack, and stops at an `abort` that the case may expect.
        _ if goal != Goal::Explanation => return None,
        "stack-overflow" => "the stack overflows here: a recursion does not end, or a local array is too large".into(),
        "FPE" => "division by zero".into(),
        "ABRT" if body.contains("__glibcxx_assert_fail") || regex!(r"/bits/(?:stl_\w+|basic_string)\.h|/array:").is_match(body) => {
            "a container is used outside its bounds, or while it is empty".into()
        }
        "ABRT" => "the program aborts here: an assertion failed, or an exception was not caught".into(),
        _ => return None,
    };
    Some(plain(place, message))
}
