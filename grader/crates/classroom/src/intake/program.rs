//! Making one program of the files that are meant for a problem.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use salto_languages::choose_entry;
use salto_model::class::Ungraded;
use salto_model::{ByteSize, Content, Program, SourceFile, UploadNote};

use super::item::Item;
use super::sources::{Source, labels, outlines};
use crate::limits;
use crate::names::mentions;

/// The files of a program, as they are gathered from an upload.
pub(super) struct ProgramFiles<'a> {
    /// The folder of the upload that becomes the top of the program.
    root: &'a [String],
    files: Vec<SourceFile>,
    notes: Vec<UploadNote>,
}

impl<'a> ProgramFiles<'a> {
    /// Starts with `sources`, of which there is at least one. The folders that hold them all are
    /// left off their paths, as long as `is_wrapper` says so of a folder's path.
    pub fn new(
        sources: &[&'a Source],
        is_wrapper: impl Fn(&[String]) -> bool,
        notes: Vec<UploadNote>,
    ) -> Result<Self, Ungraded> {
        let paths: HashSet<&[String]> = sources.iter().map(|file| &file.path[..]).collect();
        let is_below_a_file =
            |path: &&[String]| (1..path.len()).any(|len| paths.contains(&path[..len]));
        if paths.len() < sources.len() || paths.iter().any(is_below_a_file) {
            return Err(Ungraded::SeveralPrograms(labels(sources.iter().copied())));
        }
        let first = &sources[0].path;
        let holds_all = |folder: &[String]| paths.iter().all(|path| path.starts_with(folder));
        let folders = (1..first.len()).map(|len| &first[..len]);
        let wrappers = folders.take_while(|folder| holds_all(folder) && is_wrapper(folder));
        let root = wrappers.last().unwrap_or_default();
        let file = |source: &&Source| SourceFile {
            path: source.path[root.len()..].iter().collect(),
            content: Content::Bytes(source.bytes.clone()),
            executable: source.executable,
        };
        let files = sources.iter().map(file).collect();
        Ok(Self { root, files, notes })
    }

    fn within(&self, path: &[String]) -> PathBuf {
        path[self.root.len()..].iter().collect()
    }

    fn is_free(&self, path: &Path) -> bool {
        let clashes = |own: &SourceFile| own.path.starts_with(path) || path.starts_with(&own.path);
        self.files.len() < limits::SOURCE_FILES && !self.files.iter().any(clashes)
    }

    /// Adds those of `items` that lie within the program's folder, up to `limit` in all.
    pub fn add_data<'i>(&mut self, items: impl Iterator<Item = &'i Item>, limit: ByteSize) {
        let (root, mut room) = (self.root, limit.0);
        let is_within = |item: &&Item| item.path.len() > root.len() && item.path.starts_with(root);
        for item in items.filter(is_within).filter(|item| item.data().is_some()) {
            let path = self.within(&item.path);
            match self.is_free(&path).then(|| item.head(room + 1)).flatten() {
                Some(bytes) if bytes.len() as u64 <= room => {
                    room -= bytes.len() as u64;
                    self.files.push(SourceFile {
                        path,
                        content: bytes.into(),
                        executable: false,
                    });
                }
                _ => self.notes.push(UploadNote::NoRoom(item.label())),
            }
        }
    }

    pub fn into_program(self, name: &str) -> Program {
        Program {
            notes: self.notes.into_iter().map(Into::into).collect(),
            ..Program::new(name, salto_model::Source::Files(self.files))
        }
    }
}

/// The program in `sources`, with those of `others` that it names.
pub(super) fn from_sources(
    sources: &[&Source],
    others: &[Item],
    problem: &str,
    mut notes: Vec<UploadNote>,
) -> Result<Program, Ungraded> {
    let Choice { start, kept } = choose(sources, problem, &mut notes)?;
    let in_one_language = |pair: &[&Source]| pair[0].outline.goes_with(&pair[1].outline);
    if !kept.windows(2).all(in_one_language) {
        return Err(Ungraded::SeveralPrograms(labels(kept)));
    }
    let mut files = ProgramFiles::new(&kept, |_| true, notes)?;
    let is_needed = |item: &&Item| {
        item.name() == "package.json"
            || super::tree::is_makefile(item.name())
            || kept.iter().any(|file| file.outline.names_file(item.name()))
    };
    files.add_data(others.iter().filter(is_needed), limits::DATA_BYTES);
    let entry_point = start.filter(|_| kept.len() > 1);
    let entry_point = entry_point.map(|start| files.within(&start.path));
    Ok(Program {
        entry_point: entry_point.map(|path| path.to_string_lossy().into_owned()),
        ..files.into_program(start.unwrap_or(kept[0]).name())
    })
}

/// The sources that make one program.
struct Choice<'a> {
    /// The one in which it starts, if that is known.
    start: Option<&'a Source>,
    kept: Vec<&'a Source>,
}

/// Chooses among several programs, and notes what is left out.
fn choose<'a>(
    sources: &[&'a Source],
    problem: &str,
    notes: &mut Vec<UploadNote>,
) -> Result<Choice<'a>, Ungraded> {
    let outlines = outlines(sources);
    let Some(entry) = choose_entry(&outlines, &|name| mentions(name, problem)) else {
        let (start, kept) = (None, sources.to_vec());
        return Ok(Choice { start, kept });
    };
    let (start, all) = (sources[entry.index], 0..sources.len());
    if !entry.tied.is_empty() {
        let tied = all.filter(|index| *index == entry.index || entry.tied.contains(index));
        return Err(Ungraded::SeveralPrograms(labels(
            tied.map(|at| sources[at]),
        )));
    }
    let mut kept = entry.program_files(&outlines);
    // A second script with a `#!` line is a program of its own, and no module.
    kept.retain(|index| {
        !(entry.rivals.contains(index)
            && sources[*index].bytes.starts_with(b"#!")
            && !start.outline.imports(outlines[*index]))
    });
    if kept.len() < sources.len() {
        let left_out = all.filter(|index| !kept.contains(index));
        notes.push(UploadNote::Chosen {
            graded: start.label(),
            left_out: labels(left_out.map(|index| sources[index])),
        });
    }
    let mut rivals = entry.rivals.iter().map(|&index| sources[index]);
    if rivals.any(|rival| rival.bytes != start.bytes && !rival.outline.is_unit_test())
        && !notes.contains(&UploadNote::OtherCandidates)
    {
        notes.push(UploadNote::OtherCandidates);
    }
    Ok(Choice {
        start: Some(start),
        kept: kept.into_iter().map(|index| sources[index]).collect(),
    })
}
