//! Keeping a student's whole tree, for a problem that builds with a command of its own.

use salto_model::class::Ungraded;
use salto_model::{BuildSettings, Program, UploadNote};

use super::item::Item;
use super::program::ProgramFiles;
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
    let texts = makefiles.filter_map(|file| Some(salto_files::to_text(&file.content.read().ok()?)));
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

/// The program made of all of `sources`, and of the `others` around them.
pub(super) fn whole_tree(
    sources: &[&Source],
    others: &[Item],
    build: &BuildSettings,
    notes: Vec<UploadNote>,
) -> Result<Program, Ungraded> {
    let is_wrapper = |folder: &[String]| {
        folder.split_last().is_some_and(|(name, parent)| {
            let is_beside = |item: &&Item| item.path[..item.path.len() - 1] == *parent;
            let mut beside = others.iter().filter(is_beside);
            !beside.any(|item| is_makefile(item.name())) && !is_expected(name, build)
        })
    };
    let mut files = ProgramFiles::new(sources, is_wrapper, notes)?;
    files.add_data(others.iter(), limits::SOURCE_BYTES);
    Ok(files.into_program(sources[0].name()))
}
