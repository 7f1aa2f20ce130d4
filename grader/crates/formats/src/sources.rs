//! Gathering a program's files from a path.

use std::fs::{self, Metadata};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use salto_files::{ReadText, is_junk};
use salto_languages::Registry;
use salto_model::{
    Checker, CheckerProgram, Content, FilesNote, Program, Source, SourceFile, Suite, Validator,
};
use walkdir::WalkDir;

use crate::error::{At, Error, Result};
use crate::package::MAX_TEXT;

const MAX_FILES: usize = 10_000;

/// The program in a file or folder, named as that is. Within a folder, links, special files
/// and junk are left out, and noted.
pub fn read_program(path: &Path) -> Result<Program> {
    let name = match path.file_name() {
        Some(name) => name.to_owned(),
        None => (path
            .canonicalize()
            .at(path)?
            .file_name()
            .unwrap_or_default())
        .to_owned(),
    };
    let metadata = fs::metadata(path).at(path)?;
    let mut notes = Vec::new();
    let files = if metadata.is_dir() {
        files_below(path, &mut notes)?
    } else if metadata.is_file() {
        vec![source_file(name.clone().into(), path, &metadata)]
    } else {
        return Err(Error::invalid(path, "neither a regular file nor a folder"));
    };
    if files.is_empty() {
        let left_out: String = notes.iter().map(|note| format!("; {note}")).collect();
        let cause = format!("the folder holds no program{left_out}");
        return Err(Error::invalid(path, cause));
    }
    Ok(Program {
        notes: notes.into_iter().map(Into::into).collect(),
        ..Program::new(name.to_string_lossy(), Source::Files(files))
    })
}

/// As [`read_program`], for a checker, validator or generator: a lone C or C++
/// source brings the headers beside it that it includes, such as `testlib.h`.
pub fn read_tool(path: &Path) -> Result<Program> {
    let mut program = read_program(path)?;
    let languages = Registry::built_in();
    add_headers(&mut program, path, |header| {
        languages.is_header(&header.to_string_lossy())
    })?;
    Ok(program)
}

pub(crate) fn source_file(within: PathBuf, path: &Path, metadata: &Metadata) -> SourceFile {
    SourceFile {
        path: within,
        content: Content::File(path.to_owned()),
        executable: metadata.permissions().mode() & 0o111 != 0,
    }
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
}

/// The text of a source file, up to the limit on text files.
pub(crate) fn start_of(file: &SourceFile) -> std::io::Result<Vec<u8>> {
    let mut text = Vec::new();
    file.content
        .open_text()?
        .take(MAX_TEXT)
        .read_to_end(&mut text)?;
    Ok(text)
}

/// Whether one of `signs` stands in a file of `program`, testlib's own header aside.
pub(crate) fn mentions(program: &Program, signs: &[&str]) -> bool {
    let own = program
        .files()
        .iter()
        .filter(|file| !file.path.ends_with("testlib.h"));
    own.filter_map(|file| start_of(file).ok()).any(|text| {
        (signs.iter()).any(|sign| memchr::memmem::find(&text, sign.as_bytes()).is_some())
    })
}

/// The files that the `#include` lines of `file` name.
pub(crate) fn included_headers(file: &SourceFile) -> Result<Vec<String>> {
    let text = start_of(file).at(&file.path)?;
    let header = |line: &str| {
        let rest = line
            .trim_start()
            .strip_prefix('#')?
            .trim_start()
            .strip_prefix("include")?;
        rest.split(['"', '<', '>']).nth(1).map(str::to_owned)
    };
    Ok(String::from_utf8_lossy(&text)
        .lines()
        .filter_map(header)
        .collect())
}

/// Adds to a program that is the one file `path` the `allowed` headers beside it that it needs.
pub(crate) fn add_headers(
    program: &mut Program,
    path: &Path,
    allowed: impl Fn(&Path) -> bool,
) -> Result<()> {
    let (Source::Files(files), false) = (&mut program.source, path.is_dir()) else {
        return Ok(());
    };
    let mut next = 0;
    while let Some(file) = files.get(next) {
        for name in included_headers(file)? {
            let header = path.with_file_name(&name);
            let is_new = files.iter().all(|file| file.path != Path::new(&name));
            if is_new && !name.contains('/') && header.is_file() && allowed(&header) {
                files.push(source_file(
                    name.into(),
                    &header,
                    &fs::metadata(&header).at(&header)?,
                ));
            }
        }
        next += 1;
    }
    Ok(())
}

/// The validator at `path`: a `.ctd` script, or a program that exits 0 or 42 on a legal input.
pub fn read_validator(path: &Path) -> Result<Validator> {
    Ok(validator_of(read_tool(path)?, &[0, 42]))
}

pub(crate) fn validator_of(program: Program, valid: &[i32]) -> Validator {
    match program.files() {
        [file] if has_extension(&file.path, &["ctd"]) => Validator::Ctd {
            script: file.content.clone(),
            name: program.name,
        },
        _ => Validator::Program {
            program,
            valid: valid.to_vec(),
        },
    }
}

fn files_below(folder: &Path, notes: &mut Vec<FilesNote>) -> Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    let mut junk = Vec::new();
    let mut walk = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(std::io::Error::from).at(folder)?;
        let (path, kind) = (entry.path(), entry.file_type());
        let within = path.strip_prefix(folder).unwrap_or(path);
        if is_junk(&entry.file_name().to_string_lossy()) {
            junk.push(within.display().to_string());
            if kind.is_dir() {
                walk.skip_current_dir();
            }
        } else if kind.is_file() {
            let metadata = fs::symlink_metadata(path).at(path)?;
            files.push(source_file(within.to_owned(), path, &metadata));
        } else if kind.is_symlink() {
            notes.push(FilesNote::SkippedLink(within.display().to_string()));
        } else if !kind.is_dir() {
            notes.push(FilesNote::SkippedSpecialFile(within.display().to_string()));
        }
        if files.len() + notes.len() + junk.len() > MAX_FILES {
            let cause = format!("more than {MAX_FILES} files, too many for a program");
            return Err(Error::invalid(folder, cause));
        }
    }
    if !junk.is_empty() {
        notes.push(FilesNote::SkippedJunk(junk));
    }
    Ok(files)
}

/// The interactor of `suite`, and then its checker programs.
pub(crate) fn judging_programs(suite: &Suite) -> impl Iterator<Item = &CheckerProgram> {
    let checkers = match &suite.checker {
        Some(Checker::Programs(checkers)) => &checkers[..],
        _ => &[],
    };
    suite.interactor.iter().chain(checkers)
}

/// Whether `a` and `b` hold the same bytes.
pub(crate) fn are_equal(a: &Content, b: &Content) -> bool {
    a == b
        || a.size() == b.size()
            && a.read()
                .ok()
                .is_some_and(|bytes| b.read().ok() == Some(bytes))
}
