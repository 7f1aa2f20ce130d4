//! Making one program of the files that are meant for a problem.

use std::collections::HashSet;
use std::path::PathBuf;

use salto_languages::choose_entry;
use salto_model::class::Ungraded;
use salto_model::{Content, Program, SourceFile, UploadNote};

use super::item::Item;
use super::sources::{Source, outlines};
use crate::limits;
use crate::names::mentions;

/// The program in `sources`, with those of `others` that it names.
pub(super) fn from_sources(
    sources: &[&Source],
    others: &[Item],
    problem: &str,
    mut notes: Vec<UploadNote>,
) -> Result<Program, Ungraded> {
    let labels = |indices: &mut dyn Iterator<Item = usize>| {
        indices.map(|index| sources[index].label()).collect()
    };
    let outlines = outlines(sources);
    let entry = choose_entry(&outlines, &|name| mentions(name, problem));
    let mut indices: Vec<usize> = (0..sources.len()).collect();
    if let Some(entry) = &entry {
        let start = sources[entry.index];
        if !entry.tied.is_empty() {
            let mut tied = indices
                .into_iter()
                .filter(|index| *index == entry.index || entry.tied.contains(index));
            return Err(Ungraded::SeveralPrograms(labels(&mut tied)));
        }
        indices = entry.program_files(&outlines);
        // A second script with a `#!` line is a program of its own, and no module.
        indices.retain(|index| {
            !(entry.rivals.contains(index)
                && sources[*index].bytes.starts_with(b"#!")
                && !start.outline.imports(outlines[*index]))
        });
        if indices.len() < sources.len() {
            let left_out = labels(&mut (0..sources.len()).filter(|index| !indices.contains(index)));
            notes.push(UploadNote::Chosen {
                graded: start.label(),
                left_out,
            });
        }
        let mut rivals = entry.rivals.iter().map(|&index| sources[index]);
        if rivals.any(|rival| rival.bytes != start.bytes && !rival.outline.is_unit_test())
            && !notes.contains(&UploadNote::OtherCandidates)
        {
            notes.push(UploadNote::OtherCandidates);
        }
    }
    let kept: Vec<&Source> = indices.iter().map(|&index| sources[index]).collect();
    if !fit_together(&kept) {
        return Err(Ungraded::SeveralPrograms(labels(&mut indices.into_iter())));
    }

    // The folders that hold all of the program are no part of it.
    let is_shared = |&depth: &usize| {
        kept.iter()
            .all(|file| depth + 1 < file.path.len() && file.path[depth] == kept[0].path[depth])
    };
    let root = &kept[0].path[..(0..).take_while(is_shared).count()];
    let within = |path: &[String]| path[root.len()..].iter().collect::<PathBuf>();
    let source_file = |file: &&Source| SourceFile {
        path: within(&file.path),
        content: Content::Bytes(file.bytes.clone()),
        executable: file.executable,
    };
    let mut files: Vec<SourceFile> = kept.iter().map(source_file).collect();
    let is_needed = |item: &&Item| {
        item.path.len() > root.len()
            && item.path.starts_with(root)
            && (item.name() == "package.json"
                || super::tree::is_makefile(item.name())
                || kept.iter().any(|file| file.outline.names_file(item.name())))
    };
    let mut room = limits::DATA_BYTES.0;
    for item in others.iter().filter(is_needed) {
        let path = within(&item.path);
        let is_free = !files
            .iter()
            .any(|file| file.path.starts_with(&path) || path.starts_with(&file.path));
        match item.head(room + 1) {
            Some(bytes) if is_free && bytes.len() as u64 <= room => {
                room -= bytes.len() as u64;
                files.push(SourceFile {
                    path,
                    content: bytes.into(),
                    executable: false,
                });
            }
            _ => notes.push(UploadNote::NoRoom(item.label())),
        }
    }
    let start = entry.map(|entry| sources[entry.index]);
    Ok(Program {
        entry_point: start
            .filter(|_| kept.len() > 1)
            .map(|start| within(&start.path).to_string_lossy().into_owned()),
        notes: notes.into_iter().map(Into::into).collect(),
        ..Program::new(
            start.unwrap_or(kept[0]).name(),
            salto_model::Source::Files(files),
        )
    })
}

/// Whether the files are in one language, and no two need the same path.
fn fit_together(files: &[&Source]) -> bool {
    let paths: HashSet<&[String]> = files.iter().map(|file| file.path.as_slice()).collect();
    let is_below_a_file =
        |file: &&Source| (1..file.path.len()).any(|len| paths.contains(&file.path[..len]));
    paths.len() == files.len()
        && !files.iter().any(is_below_a_file)
        && files
            .windows(2)
            .all(|pair| pair[0].outline.goes_with(&pair[1].outline))
}
