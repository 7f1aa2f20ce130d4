//! Rust: the crate's root, local files, and a driver's way to the function.

use super::redirect::{self, Habits, Opening, Stream};
use crate::code::{Call, Code};
use crate::draft::Draft;
use crate::driver::Expected;
use crate::file::Origin;

pub(super) fn arrange(draft: &mut Draft) -> Result<(), String> {
    redirect::repair(
        draft,
        &Habits {
            openings,
            reads: pattern!(r"\bstdin\b"),
            writes: |code| pattern!(r"\b(print|println)!|\bstdout\b").is_match(&code.mask),
        },
    );
    if draft
        .of(Origin::Package)
        .into_iter()
        .any(|index| draft.code(index).mask.contains("include!"))
    {
        draft.edit_all(
            "dropped its crate attributes, since the problem's driver includes it",
            |code| {
                let attributes = code
                    .mask
                    .match_indices("#![")
                    .filter(|(at, _)| code.parent(*at).is_none());
                let text = code.text(0..code.mask.len());
                let comments = pattern!(r"(?m)^/[/*]!")
                    .find_iter(&text)
                    .filter(|_| text.len() == code.mask.len());
                attributes
                    .filter_map(|(at, _)| Some((at..code.partner(at + 2)? + 1, String::new())))
                    .chain(comments.map(|start| (start.end() - 1..start.end(), " ".into())))
                    .collect()
            },
        );
    }
    draft.choose_main(|draft, index| draft.code(index).calls_of("main").next().is_none())
}

pub(super) fn module_files(code: &Code) -> Vec<String> {
    let found = pattern!(r#"\bmod\s+(\w+)\s*;|\binclude!\s*\(\s*"( +)""#).captures_iter(&code.mask);
    found
        .filter_map(|parts| {
            parts
                .get(1)
                .map(|module| format!("{}.rs", module.as_str()))
                .or_else(|| Some(code.text(parts.get(2)?.range())))
        })
        .collect()
}

/// Lets a driver reach a function that is private, or belongs to a type.
pub(super) fn connect_driver(draft: &mut Draft, log: &str) -> bool {
    if let Some(parts) = pattern!(r"error\[E0603\]: function `(\w+)` is private").captures(log) {
        return draft.edit_all(
            &format!("made `{}` public for the problem's driver", &parts[1]),
            |code| {
                let heads = code
                    .words(&parts[1])
                    .filter(|word| code.parent(word.start).is_none())
                    .map(|word| code.before(word.start));
                heads
                    .filter_map(|head| head.strip_suffix("fn"))
                    .map(|head| (head.len()..head.len(), "pub ".into()))
                    .collect()
            },
        );
    }
    let Some(Expected { name, signature }) = Expected::by(&draft.files)
        .filter(|expected| log.contains(&format!("cannot find function `{}`", expected.name)))
    else {
        return false;
    };
    let arguments: Vec<&str> = pattern!(r"(\w+):[^:]")
        .captures_iter(&signature)
        .filter_map(|parts| Some(parts.get(1)?.as_str()))
        .collect();
    draft.edit_all(
        &format!("called its `{name}` through a free function"),
        |code| {
            let owner = |call: Call| {
                Some(
                    pattern!(r"\bimpl\s+(\w+)$")
                        .captures(code.before(code.parent(call.span.start)?))?[1]
                        .to_owned(),
                )
            };
            let end = code.mask.len();
            let forwarder = |owner: String| {
                (
                    end..end,
                    format!(
                        "\npub {signature} {{ {owner}::{name}({}) }}\n",
                        arguments.join(", ")
                    ),
                )
            };
            code.calls_of(&name)
                .find_map(owner)
                .map(forwarder)
                .into_iter()
                .collect()
        },
    )
}

fn openings(code: &Code) -> Vec<Opening> {
    let opening = |call: Call| {
        let (name, path) = (
            &code.mask[call.span.start..call.open],
            call.arguments.first()?.clone(),
        );
        let (stream, device) = if name.contains("create") || name.contains("write") {
            (Stream::Output, "\"/dev/stdout\"")
        } else {
            (Stream::Input, "\"/dev/stdin\"")
        };
        Some(Opening {
            stream,
            path: path.clone(),
            replaces_stream: false,
            edits: vec![(path, device.into())],
        })
    };
    code.calls(pattern!(
        r"\b(?:File::(?:open|create)|fs::(?:read_to_string|read|write))\s*\("
    ))
    .filter_map(opening)
    .collect()
}
