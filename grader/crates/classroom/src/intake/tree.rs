//! Keeping a student's whole tree, for a problem that builds with a command of its own.

use std::path::PathBuf;

use salto_files::ReadText;
use salto_model::class::Ungraded;
use salto_model::{BuildSettings, Content, Program, SourceFile, UploadNote};

use super::item::Item;
use super::sources::Source;
use crate::limits;

pub(super) fn is_makefile(name: &str) -> bool {
    ["makefile", "gnumakefile", "cmakelists.txt"].contains(&name.to_lowercase().as_str())
}

/// Whether the build expects a folder of this name, so that it is part of the tree and not a wrapper.
fn is_expected(folder: &str, build: &BuildSettings) -> bool {
    let makefiles = build
        .files
        .iter()
        .filter(|file| is_makefile(&file.path.to_string_lossy()));
    let texts = makefiles
        .filter_map(|file| file.content.read_text().ok())
        .map(|text| String::from_utf8_lossy(&text).into_owned());
    let mut texts = texts.chain(build.command.iter().map(|own| own.command.clone()));
    let names_it = |text: String| {
        text.split(|letter: char| letter.is_whitespace() || "=(,".contains(letter))
            .any(|word| {
                word.trim_start_matches("./")
                    .starts_with(&format!("{folder}/"))
            })
    };
    folder == "src"
        || build.files.iter().any(|file| {
            file.path
                .parent()
                .is_some_and(|parent| parent.starts_with(folder))
        })
        || texts.any(names_it)
}

/// The program made of all of `sources`, of which there is at least one, and of the `others` around them.
pub(super) fn whole_tree(
    sources: &[&Source],
    others: &[Item],
    build: &BuildSettings,
    mut notes: Vec<UploadNote>,
) -> Result<Program, Ungraded> {
    let first = &sources[0].path;
    let is_wrapper = |&depth: &usize| {
        let has_makefile = others.iter().any(|item| {
            is_makefile(item.name()) && item.path[..item.path.len() - 1] == first[..depth]
        });
        let is_shared = sources
            .iter()
            .all(|file| depth + 1 < file.path.len() && file.path[depth] == first[depth]);
        is_shared && !has_makefile && !is_expected(&first[depth], build)
    };
    let root = &first[..(0..).take_while(is_wrapper).count()];
    let within = |path: &[String]| path[root.len()..].iter().collect::<PathBuf>();
    let mut files: Vec<SourceFile> = Vec::new();
    let is_free = |files: &[SourceFile], path: &PathBuf| {
        !files
            .iter()
            .any(|file| file.path.starts_with(path) || path.starts_with(&file.path))
    };
    for source in sources {
        let path = within(&source.path);
        if !is_free(&files, &path) {
            return Err(Ungraded::SeveralPrograms(
                sources.iter().map(|source| source.label()).collect(),
            ));
        }
        files.push(SourceFile {
            path,
            content: Content::Bytes(source.bytes.clone()),
            executable: source.executable,
        });
    }
    let mut room = limits::SOURCE_BYTES.0;
    for item in others.iter().filter(|item| {
        item.data().is_some() && item.path.len() > root.len() && item.path.starts_with(root)
    }) {
        let path = within(&item.path);
        match (files.len() < limits::SOURCE_FILES && is_free(&files, &path))
            .then(|| item.head(room + 1))
            .flatten()
        {
            Some(bytes) if bytes.len() as u64 <= room => {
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
    Ok(Program {
        notes: notes.into_iter().map(Into::into).collect(),
        ..Program::new(sources[0].name(), salto_model::Source::Files(files))
    })
}
