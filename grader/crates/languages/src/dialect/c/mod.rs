//! C and C++: which files are compiled, and whose `main` starts.

mod adapter;
mod files;
mod leniency;
mod visual_studio;

pub(super) use adapter::missing_signature;

use super::{Stage, redirect};
use crate::code::{Call, Code, Edit};
use crate::draft::{Draft, Repairs};
use crate::file::{File, Origin};

pub(crate) fn is_header(file: &File) -> bool {
    ["h", "hh", "hpp", "hxx", "h++", "inc", "ipp", "tpp"].contains(&file.extension())
}

pub(super) fn arrange(draft: &mut Draft) -> Result<(), String> {
    if draft.repairs == Repairs::All {
        visual_studio::repair(draft);
        redirect::repair(draft, &files::habits());
    }
    // A source that another one includes is not compiled a second time.
    let all = [draft.own(), draft.of(Origin::Package)].concat();
    for &index in all.iter().filter(|_| all.len() > 1) {
        for name in quoted_includes(&draft.code(index)) {
            let name = name.rsplit('/').next().unwrap_or_default();
            let included = all
                .iter()
                .filter(|&&other| other != index && draft.files[other].name() == name);
            draft
                .left_out
                .extend(included.map(|&other| draft.files[other].path.clone()));
        }
    }
    if draft.driven {
        draft.edit_all(
            "its `main` is not run, since the problem's driver calls the function",
            |code| {
                let renamed = |call: Call| {
                    (
                        call.span.start..call.span.start + "main".len(),
                        "main_of_submission".to_owned(),
                    )
                };
                // Only `main` may go without a return type.
                let typed = |call: &Call| {
                    code.before(call.span.start)
                        .bytes()
                        .last()
                        .is_some_and(crate::code::is_word)
                        || code.parent(call.span.start).is_some()
                };
                let edits = |call: Call| -> Vec<Edit> {
                    (!typed(&call))
                        .then(|| (call.span.start..call.span.start, "int ".into()))
                        .into_iter()
                        .chain([renamed(call)])
                        .collect()
                };
                if main_of(code).is_some() {
                    code.calls_of("main").flat_map(edits).collect()
                } else {
                    Vec::new()
                }
            },
        );
        return Ok(());
    }
    let compiled = |index: &usize| draft.units().contains(&draft.files[*index].path.as_str());
    let mains: Vec<usize> = draft
        .own()
        .into_iter()
        .filter(compiled)
        .filter(|&index| main_of(&draft.code(index)).is_some())
        .collect();
    let is_chosen = |index: &usize| match draft.stated_entry {
        Some(entry) => draft.files[*index].path == entry || draft.files[*index].stem() == entry,
        None => {
            draft.repairs != Repairs::None
                && draft.files[*index].stem().eq_ignore_ascii_case("main")
        }
    };
    if let Some(chosen) = mains.iter().copied().find(is_chosen) {
        for other in mains.into_iter().filter(|&other| other != chosen) {
            draft.left_out.insert(draft.files[other].path.clone());
            draft.note(
                other,
                &format!(
                    "left out, since {} has a `main` too",
                    draft.files[chosen].path
                ),
            );
        }
    }
    draft.main = draft
        .units()
        .first()
        .copied()
        .unwrap_or_default()
        .to_owned();
    Ok(())
}

pub(super) fn mend(draft: &mut Draft, log: &str, stage: Stage) -> bool {
    if log.is_empty() {
        return false;
    }
    // Compilers quote with ‘’ or '', by their locale.
    let log = log.replace(['‘', '’'], "'");
    match stage {
        Stage::Small => {
            visual_studio::drop_missing_headers(draft, &log)
                | leniency::declare_gets(draft, &log)
                | leniency::add_returns(draft, &log)
        }
        Stage::Driver => adapter::adapt(draft, &log),
        Stage::Names => leniency::rename_clashes(draft, &log),
    }
}

fn main_of(code: &Code) -> Option<Call> {
    code.calls_of("main")
        .find(|call| code.parent(call.span.start).is_none() && code.body(call).is_some())
}

pub(super) fn quoted_includes(code: &Code) -> Vec<String> {
    let lines = pattern!(r#"#[ \t]*include[ \t]*"( +)""#).captures_iter(&code.mask);
    lines
        .filter_map(|parts| {
            Some(
                code.text(parts.get(1)?.range())
                    .trim_start_matches("./")
                    .to_owned(),
            )
        })
        .collect()
}

/// Whether a source includes `header` before all else, which is when a precompiled one is sure to
/// mean the same as the real one.
pub(crate) fn begins_by_including(draft: &Draft, header: &str) -> bool {
    draft.own().into_iter().any(|index| {
        let code = draft.code(index);
        let first = pattern!(r#"\A(?:\s*#[ \t]*(?:define[ \t]+_CRT\w+|pragma[ \t]+warning).*)*\s*#[ \t]*include[ \t]*[<"]([^>"\n]+)"#).captures(&code.mask);
        first.and_then(|parts| parts.get(1)).is_some_and(|name| code.text(name.range()) == header)
    })
}
