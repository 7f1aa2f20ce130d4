//! Gathering a program's files from a path.

use std::fs::{self, Metadata};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use salto_files::ReadText;
use salto_model::{Content, FilesNote, Program, Source, SourceFile, Validator};
use walkdir::WalkDir;

use crate::error::{At, Error, Result};
use crate::package::MAX_TEXT;

const MAX_FILES: usize = 10_000;

/// The program in a file or folder, named as that is. Within a folder, links, special files
/// and litter are left out, and noted.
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
        notes: notes
            .into_iter()
            .map(|note| FilesNote::Text(note).into())
            .collect(),
        ..Program::new(name.to_string_lossy(), Source::Files(files))
    })
}

/// As [`read_program`], for a checker, validator or generator: a lone C or C++
/// source brings the headers beside it that it includes, such as `testlib.h`.
pub fn read_tool(path: &Path) -> Result<Program> {
    let mut program = read_program(path)?;
    add_headers(&mut program, path, |_| true)?;
    Ok(program)
}

/// Whether a name is of something that editors, archivers and version control leave about.
pub fn is_litter(name: &str) -> bool {
    const NAMES: [&str; 4] = ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"];
    const ENDINGS: [&str; 6] = ["~", ".bak", ".swp", ".orig", ".rej", ":Zone.Identifier"];
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || NAMES.contains(&name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

pub(crate) fn source_file(within: PathBuf, path: &Path, metadata: &Metadata) -> SourceFile {
    SourceFile {
        path: within,
        content: Content::File(path.to_owned()),
        executable: metadata.permissions().mode() & 0o111 != 0,
    }
}

/// Whether a file's name makes it a C or C++ header, which is no program by itself.
pub(crate) fn is_header(path: &Path) -> bool {
    has_extension(path, &["h", "hh", "hpp", "hxx"])
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
}

/// As much of a file as any real source has.
fn start_of(file: &SourceFile) -> std::io::Result<Vec<u8>> {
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

/// The headers that a C or C++ file includes, as it spells them.
pub(crate) fn included_headers(file: &SourceFile) -> Result<Vec<String>> {
    if !is_header(&file.path) && !has_extension(&file.path, &["c", "cc", "cpp", "cxx", "c++", "C"])
    {
        return Ok(Vec::new());
    }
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
            if is_new
                && !name.contains('/')
                && is_header(&header)
                && header.is_file()
                && allowed(&header)
            {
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

fn files_below(folder: &Path, notes: &mut Vec<String>) -> Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    let mut litter = Vec::new();
    let mut walk = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(std::io::Error::from).at(folder)?;
        let (path, kind) = (entry.path(), entry.file_type());
        let within = path.strip_prefix(folder).unwrap_or(path);
        if is_litter(&entry.file_name().to_string_lossy()) {
            litter.push(within.display().to_string());
            if kind.is_dir() {
                walk.skip_current_dir();
            }
        } else if kind.is_file() {
            let metadata = fs::symlink_metadata(path).at(path)?;
            files.push(source_file(within.to_owned(), path, &metadata));
        } else if !kind.is_dir() {
            let what = if kind.is_symlink() {
                "a link"
            } else {
                "not a regular file"
            };
            notes.push(format!("skipped {}: it is {what}", within.display()));
        }
        if files.len() + notes.len() + litter.len() > MAX_FILES {
            let cause = format!("more than {MAX_FILES} files, too many for a program");
            return Err(Error::invalid(folder, cause));
        }
    }
    if !litter.is_empty() {
        notes.push(format!(
            "skipped hidden and backup files: {}",
            litter.join(", ")
        ));
    }
    Ok(files)
}
