//! Python: the file to start, local files, and file names that hide the standard library.

use super::redirect::{self, Habits, Opening, Stream};
use crate::code::{Call, Code};
use crate::draft::{Draft, Repairs};

/// The modules that programs and drivers commonly import, and those that these import in turn.
const LIBRARY: &str = "__future__ _thread abc argparse array ast asyncio atexit base64 bisect builtins bz2 calendar cmath codecs collections contextlib copy copyreg csv \
    ctypes dataclasses datetime decimal difflib dis doctest enum errno faulthandler fileinput fnmatch fractions functools gc getopt glob graphlib gzip hashlib heapq importlib \
    inspect io itertools json keyword linecache locale logging math mmap multiprocessing numbers numpy operator os pathlib pickle platform pprint queue random re reprlib \
    resource runpy select shlex shutil signal sitecustomize socket stat statistics string struct subprocess sys tempfile textwrap threading time timeit token tokenize \
    traceback types typing unicodedata unittest uuid warnings weakref zlib";

fn is_library(module: &str) -> bool {
    LIBRARY.split(' ').any(|name| name == module)
}

pub(super) fn arrange(draft: &mut Draft) -> Result<(), String> {
    let habits = Habits {
        openings,
        reads: pattern!(r"\b(raw_input|input)\s*\(|\bstdin\b|\bfileinput\b|\b(open|read)\s*\(\s*0"),
        writes,
    };
    redirect::repair(draft, &habits);
    if let [only] = draft.own()[..]
        && draft.repairs != Repairs::None
        && is_library(draft.files[only].stem())
    {
        draft.rename(
            only,
            &format!("submitted_{}", draft.files[only].name()),
            "since its name hides a module of the standard library",
        );
    }
    let imported: Vec<String> = match draft.own() {
        own if own.len() > 1 => own
            .into_iter()
            .flat_map(|index| imported_files(&draft.code(index)))
            .collect(),
        _ => Vec::new(),
    };
    draft.choose_main(|draft, index| {
        let file = &draft.files[index];
        (
            file.stem() == "__init__" || imported.iter().any(|name| name == file.name()),
            !file.folder().is_empty(),
            file.stem().starts_with("test"),
            !draft.code(index).has_word("__name__"),
        )
    })
}

pub(super) fn imported_files(code: &Code) -> Vec<String> {
    let lines = pattern!(r"(?m)^[ \t]*(?:from[ \t]+\.?([\w.]+)[ \t]+import|import[ \t]+(.*))")
        .captures_iter(&code.mask);
    let lists = lines
        .filter_map(|parts| parts.get(1).or(parts.get(2)))
        .map(|list| code.text(list.range()));
    let modules = |list: String| {
        list.split(',')
            .filter_map(|item| item.trim().split([' ', '.', ';']).next())
            .filter(|name| !is_library(name))
            .map(|name| format!("{name}.py"))
            .collect::<Vec<_>>()
    };
    lists.flat_map(modules).collect()
}

fn writes(code: &Code) -> bool {
    let is_sent_away = |call: &Call| {
        (call.arguments.iter()).any(|own| pattern!(r"^file\s*=").is_match(&code.mask[own.clone()]))
    };
    code.calls_of("print").any(|call| !is_sent_away(&call))
        || pattern!(r"\bprint\b[ \t]*[^( \t>]|\bstdout\b|\bwrite\s*\(\s*1").is_match(&code.mask)
}

/// `Path(…)`, where that is read at once.
fn path_opening(code: &Code, call: Call) -> Option<Opening> {
    let [path] = &call.arguments[..] else {
        return None;
    };
    let is_read = pattern!(r"^\.\s*(read_text\s*\(|read_bytes\s*\(|open\s*\(\s*(\)|encoding))")
        .is_match(code.after(call.span.end));
    is_read.then(|| Opening {
        stream: Stream::Input,
        path: path.clone(),
        replaces_stream: pattern!(r"\bstdin\s*=\s*(pathlib\.)?$")
            .is_match(&code.mask[call.span.start.saturating_sub(100)..call.span.start]),
        edits: vec![(path.clone(), "'/dev/stdin'".into())],
    })
}

fn openings(code: &Code) -> Vec<Opening> {
    let is_builtin = |call: &Call| {
        let before = code.before(call.span.start);
        !before.ends_with("def") && (!before.ends_with('.') || before.ends_with("io."))
    };
    let opening = |call: Call| {
        let keyword = |name: &str| {
            call.arguments
                .iter()
                .find(|range| code.mask[(*range).clone()].starts_with(name))
        };
        let path = keyword("file=").or(call.arguments.first())?.clone();
        let mode = keyword("mode").or(call
            .arguments
            .get(1)
            .filter(|range| !code.mask[(*range).clone()].contains('=')));
        let mode = mode.map_or(Some("r".to_owned()), |range| {
            Some(code.text(code.strings(range.clone()).pop()?))
        })?;
        let (stream, descriptor, setter) = match mode.contains(['w', 'a', 'x']) {
            false => (
                Stream::Input,
                0,
                pattern!(r"\b(stdin|input)\s*=\s*(io\.)?$"),
            ),
            true => (Stream::Output, 1, pattern!(r"\bstdout\s*=\s*(io\.)?$")),
        };
        let line = &code.mask[call.span.start.saturating_sub(100)..call.span.start];
        let variable = pattern!(r"^\s*as\s+(\w+)")
            .captures(&code.mask[call.span.end..])
            .or_else(|| pattern!(r"(\w+)\s*=\s*$").captures(line));
        let is_set_later = variable.is_some_and(|parts| {
            code.words(&parts[1])
                .take(100)
                .any(|word| setter.is_match(&code.mask[word.start.saturating_sub(100)..word.start]))
        });
        let arguments = format!(
            "__import__('os').dup({descriptor}), '{}{}'",
            if descriptor == 0 { 'r' } else { 'w' },
            if mode.contains('b') { "b" } else { "" }
        );
        let replaces_stream = setter.is_match(line) || is_set_later;
        (replaces_stream || !mode.contains('+')).then(|| Opening {
            stream,
            path,
            replaces_stream,
            edits: vec![(call.open + 1..call.span.end - 1, arguments)],
        })
    };
    code.calls_of("open")
        .filter(is_builtin)
        .take(200)
        .filter_map(opening)
        .chain(
            code.calls_of("Path")
                .take(200)
                .filter_map(|call| path_opening(code, call)),
        )
        .collect()
}
