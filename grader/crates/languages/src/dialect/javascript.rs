//! JavaScript: CommonJS or ES modules, the file to start, and local files.

use super::redirect::{self, Habits, Opening, Stream};
use crate::code::{Call, Code};
use crate::draft::{Draft, Repairs};
use crate::file::{File, Origin};

pub(super) fn arrange(draft: &mut Draft) -> Result<(), String> {
    let habits = Habits {
        openings,
        reads: pattern!(r"\bstdin\b|\bread\w*\(\s*0"),
        writes: |code| {
            pattern!(r"\bconsole\s*\.\s*(log|info)\b|\bstdout\b|\bwrite\w*\(\s*1")
                .is_match(&code.mask)
        },
    };
    redirect::repair(draft, &habits);
    let required: Vec<String> = draft
        .own()
        .into_iter()
        .flat_map(|index| required_files(&draft.code(index)))
        .collect();
    if draft.driven {
        draft
            .files
            .retain(|file| file.origin != Origin::Program || file.path != "package.json");
        serve_driver(draft);
    }
    draft.choose_main(|draft, index| {
        (
            required
                .iter()
                .any(|path| path.ends_with(draft.files[index].name())),
            !draft.files[index].folder().is_empty(),
        )
    })?;

    // Node decides by the nearest package.json, and must not go looking for one outside the build.
    if draft.files.iter().all(|file| file.path != "package.json") {
        let is_main_module = draft
            .files
            .iter()
            .position(|file| file.path == draft.main)
            .is_some_and(|index| is_module(&draft.code(index)));
        let kind = if is_main_module { "module" } else { "commonjs" };
        draft.files.push(File::made(
            "package.json",
            format!("{{\"type\": \"{kind}\"}}\n"),
        ));
    }
    Ok(())
}

fn is_module(code: &Code) -> bool {
    let statements = pattern!(
        r#"(?m)(?:^|;)[ \t]*(?:import(?:\s+[\w$]|\s*[{*"'])|export(?:\s+\w|\s*[{*])|(?:for|(?:const|let|var)\s+[^=;]+=)?[ \t(]*await\s)"#
    );
    code.mask.contains("import.meta")
        || statements
            .find_iter(&code.mask)
            .any(|found| code.parent(found.start()).is_none())
}

/// A driver gets what it can load: a module under a module's name, and a script's functions as exports.
fn serve_driver(draft: &mut Draft) {
    let required: Vec<String> = draft
        .of(Origin::Package)
        .into_iter()
        .flat_map(|index| required_files(&draft.code(index)))
        .collect();
    for index in draft.own() {
        let (code, file) = (draft.code(index), &draft.files[index]);
        let is_required = required.contains(&file.path);
        if is_module(&code) && !is_required && file.extension() == "js" && draft.own().len() == 1 {
            draft.files[index].path =
                draft.free_path(&format!("{}{}.mjs", file.folder(), file.stem()));
        } else if is_required
            && draft.repairs == Repairs::All
            && !is_module(&code)
            && !code.has_word("exports")
        {
            let declarations = pattern!(r"\b(?:function|class|const|let|var)\s+([\w$]+)")
                .captures_iter(&code.mask);
            let names: Vec<String> = declarations
                .filter_map(|parts| parts.get(1))
                .filter(|name| code.parent(name.start()).is_none())
                .map(|name| code.text(name.range()))
                .collect();
            let lines: String = names
                .iter()
                .map(|name| {
                    format!("if (typeof {name} === 'function') module.exports.{name} = {name};\n")
                })
                .collect();
            let whole = names
                .iter()
                .find(|name| *name == file.stem())
                .map(|name| format!("module.exports = {name};\n"))
                .unwrap_or_default();
            let end = code.mask.len();
            draft.edit(
                index,
                &code,
                vec![(end..end, format!("\n;{whole}{lines}"))],
                "exported its functions to the problem's driver",
            );
        }
    }
}

pub(super) fn required_files(code: &Code) -> Vec<String> {
    let names = pattern!(r#"\b(?:require\s*\(|import\s*\(?|from)\s*["']( +)["']"#)
        .captures_iter(&code.mask);
    let local = names.filter_map(|parts| {
        Some(
            code.text(parts.get(1)?.range())
                .strip_prefix("./")?
                .to_owned(),
        )
    });
    local
        .map(|name| {
            if name.contains('.') {
                name
            } else {
                format!("{name}.js")
            }
        })
        .collect()
}

fn openings(code: &Code) -> Vec<Opening> {
    let opening = |call: Call| {
        let (name, path) = (
            &code.mask[call.span.start..call.open],
            call.arguments.first()?.clone(),
        );
        let (stream, instead) = match name {
            _ if name.to_ascii_lowercase().contains("read") => (Stream::Input, "'/dev/stdin'"),
            _ if name.contains("Sync") => (Stream::Output, "1"),
            _ => (Stream::Output, "'/dev/stdout'"),
        };
        Some(Opening {
            stream,
            path: path.clone(),
            replaces_stream: false,
            edits: vec![(path, instead.into())],
        })
    };
    let calls = code.calls(pattern!(
        r"\b(?:(?:read|write|append)File(?:Sync)?|create(?:Read|Write)Stream)\s*\("
    ));
    calls
        .filter(|call| code.body(call).is_none())
        .filter_map(opening)
        .collect()
}
