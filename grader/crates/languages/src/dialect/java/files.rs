//! How Java opens files. The constructors stay in the code, since `catch` clauses count on them.

use crate::code::{Call, Code};
use crate::dialect::redirect::{Habits, Opening, Stream, names_input};

pub(super) fn habits() -> Habits {
    Habits {
        openings,
        reads: pattern!(r"System\s*\.\s*in\b|FileDescriptor\s*\.\s*in\b"),
        writes: |code| {
            pattern!(r"System\s*\.\s*(out\b|\*)|FileDescriptor\s*\.\s*out\b").is_match(&code.mask)
        },
    }
}

fn openings(code: &Code) -> Vec<Opening> {
    let mut found = Vec::new();
    let setters: Vec<(Stream, Call)> = [(Stream::Input, "setIn"), (Stream::Output, "setOut")]
        .into_iter()
        .flat_map(|(stream, name)| code.calls_of(name).map(move |call| (stream, call)))
        .collect();
    let constructors = pattern!(
        r"\bnew\s+(?:java\.io\.)?(?:File|FileInputStream|FileReader|FileOutputStream|FileWriter|PrintStream|PrintWriter)\s*\(|\b(?:Paths\.get|Path\.of|getResourceAsStream)\s*\("
    );
    let mut taken = 0;
    for call in code.calls(constructors) {
        let (head, Some(path)) = (
            &code.mask[call.span.start..call.open],
            call.arguments.first().cloned(),
        ) else {
            continue;
        };
        let setter = setters
            .iter()
            .find(|(_, setter)| setter.span.contains(&call.span.start));
        let is_named = code.mask[path.clone()].starts_with('"');
        let variable = pattern!(r"(\w+)\s*=[^;=]*$")
            .captures(&code.mask[call.span.start.saturating_sub(200)..call.span.start]);
        let taker_at = |at: usize| {
            code.parent(at)
                .filter(|&open| code.mask[open..].starts_with('('))
                .map(|open| code.before(open))
        };
        let taker = taker_at(call.span.start).or_else(|| {
            let uses = code
                .words(variable.as_ref()?.get(1)?.as_str())
                .filter(|word| word.start > call.span.end);
            uses.take(20)
                .filter_map(|word| taker_at(word.start))
                .find(|taker| taker.ends_with("Scanner"))
        });
        let stream = match head {
            // These also wrap other streams.
            _ if call.span.start < taken || head.contains("Print") && !is_named => continue,
            _ if head.contains("Input")
                || head.contains("Reader")
                || head.contains("Resource")
                    && (setter.is_some() || is_named && names_input(&code.text(path.clone()))) =>
            {
                Stream::Input
            }
            _ if head.contains("Output") || head.contains("Writer") || head.contains("Print") => {
                Stream::Output
            }
            _ if head.contains("Resource") => continue,
            // A bare path: what it is for is told by what takes it, or else by its name.
            _ => match taker {
                Some(taker)
                    if taker.ends_with("PrintStream")
                        || taker.ends_with("Writer")
                        || taker.ends_with(".write") =>
                {
                    Stream::Output
                }
                Some(taker)
                    if [
                        "Scanner",
                        "Reader",
                        "Lines",
                        "lines",
                        "readString",
                        "Bytes",
                        "InputStream",
                    ]
                    .iter()
                    .any(|name| taker.ends_with(name)) =>
                {
                    Stream::Input
                }
                _ if is_named && names_input(&code.text(path.clone())) => Stream::Input,
                _ => continue,
            },
        };
        taken = call.span.end;
        let (device, standard) = match stream {
            Stream::Input => ("\"/dev/stdin\"", "System.in"),
            Stream::Output => ("\"/dev/stdout\"", "System.out"),
        };
        let is_path = !head.contains("Stream") && !head.contains("er");
        let path = if is_path {
            call.open + 1..call.span.end - 1
        } else {
            path
        };
        let edit = match setter {
            Some((_, setter)) => (
                setter.open + 1..setter.open + 1,
                format!("true ? {standard} : "),
            ),
            None if head.contains("Resource") => {
                let owner = pattern!(r"(?:\w+\s*(?:\(\s*\))?\s*\.\s*)*$")
                    .find(&code.mask[..call.span.start]);
                (
                    owner.map_or(call.span.start, |owner| owner.start())..call.span.end,
                    standard.to_owned(),
                )
            }
            None => (path.clone(), device.to_owned()),
        };
        let is_set_later = variable.is_some_and(|parts| {
            setters.iter().any(|(set, setter)| {
                *set == stream
                    && code
                        .words(&parts[1])
                        .any(|word| setter.span.contains(&word.start))
            })
        });
        found.push(Opening {
            stream,
            path,
            replaces_stream: setter.is_some() || is_set_later,
            edits: vec![edit],
        });
    }
    found
}
