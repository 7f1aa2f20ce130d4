//! Making one program of the files meant for a problem.

use std::collections::HashSet;
use std::path::PathBuf;

use salto_model::class::{Absence, Ungraded};
use salto_model::{Content, Program, Source, SourceFile, UploadNote};

use super::item::Item;
use super::source::{Kind, SourceText, is_test, is_unit_test, starts};
use crate::words::{mentions, some_of, stem_and_ending};

/// The most that is taken of files that are not sources but are named in one.
const DATA_BYTES: u64 = 1 << 20;

pub(super) const GUESSED: &str = "another of the files handed in may be the program that was meant";

/// Whether another of the student's programs could have been meant.
pub(crate) fn is_a_guess(program: &Program) -> bool {
    program
        .notes
        .contains(&UploadNote::Text(GUESSED.into()).into())
}

/// The program in `sources`, with those of `others` that it names.
pub(crate) fn program(
    sources: &[&SourceText],
    others: &[Item],
    problem: &str,
    mut notes: Vec<String>,
) -> Result<Program, Ungraded> {
    let labels = |files: &[&SourceText]| some_of(files.iter().map(|file| file.label()));
    let unclear = |files: &[&SourceText]| {
        Ungraded::new(
            Absence::Ambiguous,
            format!(
                "more than one program: {}; keep the one that is to be graded",
                labels(files)
            ),
        )
    };
    let starts = starts(sources);
    let (start, rivals) = match choose(&starts, problem) {
        Ok(start) => (
            start,
            starts
                .iter()
                .copied()
                .filter(|other| start.is_some_and(|start| !std::ptr::eq(start, *other)))
                .collect::<Vec<_>>(),
        ),
        Err(equals) => return Err(unclear(&equals)),
    };
    let imports = start
        .filter(|_| !rivals.is_empty())
        .map(SourceText::imports)
        .unwrap_or_default();
    let belongs = |file: &&SourceText| {
        let Some(start) = start else { return true };
        // A rival in a folder of its own takes that folder with it.
        let is_a_rivals = |rival: &&SourceText| {
            std::ptr::eq(*rival, *file)
                || (file.path.starts_with(rival.folder())
                    && !start.path.starts_with(rival.folder()))
        };
        let is_imported = file.folder() == start.folder()
            && file.stem() != start.stem()
            && imports.contains(&file.stem());
        // Of other languages only the ending is known, so a file beside the start may be a module.
        let is_module = file.kind == Kind::Other
            && !file.executable
            && file.folder() == start.folder()
            && stem_and_ending(file.name()).1 == stem_and_ending(start.name()).1;
        std::ptr::eq(start, *file)
            || is_module
            || (is_imported && file.kind.goes_with(start.kind))
            || (file.kind.goes_with(start.kind)
                && !rivals.iter().any(is_a_rivals)
                && !is_unused_test(file, start))
    };
    let (kept, left_out): (Vec<&SourceText>, Vec<&SourceText>) =
        sources.iter().copied().partition(belongs);
    let paths: HashSet<&[String]> = kept.iter().map(|file| file.path.as_slice()).collect();
    let clashes =
        |file: &&SourceText| (1..file.path.len()).any(|len| paths.contains(&file.path[..len]));
    if paths.len() < kept.len()
        || kept.iter().any(clashes)
        || kept
            .windows(2)
            .any(|pair| !pair[0].kind.goes_with(pair[1].kind))
    {
        return Err(unclear(&kept));
    }
    if let Some(start) = start.filter(|_| !left_out.is_empty()) {
        notes.push(format!(
            "graded {} and left out {}",
            start.label(),
            labels(&left_out)
        ));
    }

    if let Some(start) = start
        && rivals
            .iter()
            .any(|rival| rival.bytes != start.bytes && !is_unit_test(rival))
        && !notes.iter().any(|note| note == GUESSED)
    {
        notes.push(GUESSED.to_owned());
    }

    // Wrapping folders go.
    let shared = (0..).take_while(|&depth| {
        kept.iter()
            .all(|file| depth < file.folder().len() && file.path[depth] == kept[0].path[depth])
    });
    let root = &kept[0].path[..shared.count()];
    let within = |path: &[String]| path[root.len()..].iter().collect::<PathBuf>();
    let mut files: Vec<SourceFile> = kept
        .iter()
        .map(|file| SourceFile {
            path: within(&file.path),
            content: Content::Bytes(file.bytes.clone()),
            executable: file.executable,
        })
        .collect();
    let is_needed = |item: &&Item| {
        let is_named = item.name() == "package.json"
            || kept
                .iter()
                .any(|file| names_in_quotes(&file.code, item.name()));
        item.path.len() > root.len() && item.path.starts_with(root) && is_named
    };
    let mut room = DATA_BYTES;
    for item in others.iter().filter(is_needed) {
        let path = within(&item.path);
        let is_free = !files
            .iter()
            .any(|file| file.path.starts_with(&path) || path.starts_with(&file.path));
        match item.data().and_then(|data| data.head(room + 1).ok()) {
            Some(bytes) if is_free && bytes.len() as u64 <= room => {
                room -= bytes.len() as u64;
                files.push(SourceFile {
                    path,
                    content: bytes.into(),
                    executable: false,
                });
            }
            _ => notes.push(format!(
                "left out {}: there is no room for it",
                item.label()
            )),
        }
    }
    let lead = start.unwrap_or(kept[0]);
    let has_entry_point = matches!(lead.kind, Kind::Python | Kind::JavaScript);
    Ok(Program {
        entry_point: start
            .filter(|_| has_entry_point && kept.len() > 1)
            .map(|start| within(&start.path).to_string_lossy().into_owned()),
        notes: notes
            .into_iter()
            .map(|note| UploadNote::Text(note).into())
            .collect(),
        ..Program::new(lead.name(), Source::Files(files))
    })
}

/// The one start that is surely meant, or else those among which nothing decides.
fn choose<'a>(
    starts: &[&'a SourceText],
    problem: &str,
) -> Result<Option<&'a SourceText>, Vec<&'a SourceText>> {
    let mut left = starts.to_vec();
    left.sort_by_key(|file| file.path.len());
    // `old/main.py` says nothing against a program beside or above its folder.
    let is_above_all = |file: &SourceText| {
        file.folder()
            .iter()
            .any(|part| part == "src" || mentions(part, problem))
            || starts
                .iter()
                .all(|other| is_test(other) || other.folder().starts_with(file.folder()))
    };
    let is_named = |file: &SourceText| {
        mentions(file.stem(), problem)
            || (is_above_all(file)
                && ["main", "__main__", "solution"].contains(&file.stem().to_lowercase().as_str()))
    };
    let is_in_its_folder =
        |file: &SourceText| file.folder().iter().any(|part| mentions(part, problem));
    let rules: [&dyn Fn(&SourceText) -> bool; 3] =
        [&|file| !is_test(file), &is_in_its_folder, &is_named];
    for rule in rules {
        // `main_fixed.py` is as likely to be meant as `main.py`.
        let is_version = |file: &SourceText| {
            let is_of = |other: &&SourceText| {
                rule(other)
                    && other.folder() == file.folder()
                    && mentions(file.stem(), other.stem())
            };
            !is_test(file) && left.iter().any(is_of)
        };
        let passing: Vec<_> = left
            .iter()
            .copied()
            .filter(|file| rule(file) || is_version(file))
            .collect();
        if !passing.is_empty() {
            left = passing;
        }
    }
    match left.first() {
        Some(first) if left.iter().any(|other| other.bytes != first.bytes) => Err(left),
        first => Ok(first.copied()),
    }
}

/// A unit test would not compile without its framework.
fn is_unused_test(file: &SourceText, start: &SourceText) -> bool {
    file.kind != Kind::Header
        && is_test(file)
        && !is_test(start)
        && !start.code.contains(file.stem())
}

fn names_in_quotes(code: &str, name: &str) -> bool {
    code.match_indices(name)
        .any(|(at, _)| code[at + name.len()..].starts_with(['"', '\'']))
}

/// Whether `helper`, which is named for no problem, may be needed by `own` or by another helper.
pub(crate) fn is_used_by(
    helper: &SourceText,
    own: &[&SourceText],
    helpers: &[&SourceText],
) -> bool {
    let is_named_in = |file: &&SourceText| {
        !std::ptr::eq(*file, helper)
            && (file.code.contains(helper.stem())
                || helper
                    .folder()
                    .last()
                    .is_some_and(|folder| file.code.contains(folder.as_str())))
    };
    own.iter().any(|file| file.kind.goes_with(helper.kind))
        && (helper.kind != Kind::Java || own.iter().chain(helpers).any(is_named_in))
}
