//! Tells a program's language from its files.

use salto_model::Program;

use crate::file::File;
use crate::{Language, Registry, Role, Syntax, path};

/// How a program becomes something that runs.
#[derive(Clone, Copy)]
pub(crate) enum ProgramKind<'a> {
    Source(&'a Language),
    /// The file at this index is a binary or a `#!` script.
    Executable(usize),
    /// A folder with a `build` script.
    BuildScript,
}

/// Why a program's language cannot be told.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum DetectError {
    #[error("it has no files")]
    NoFiles,
    #[error("`{0}` is not in the language table")]
    UnknownCode(String),
    #[error("it mixes {}; keep one, or name its first file `main`", .0.join(" and "))]
    Mixed(Vec<String>),
    #[error("it is a program for Windows or macOS; submit its source")]
    ForeignBinary,
    #[error("it has no extension and no `#!` line; use one of .{}, or an executable", known.join(" ."))]
    NoExtension { known: Vec<String> },
    #[error("no language has the extension .{extension}; use one of .{}, or an executable", known.join(" ."))]
    UnknownExtension {
        extension: String,
        known: Vec<String>,
    },
    #[error("none of its files has a language's extension; use one of .{}, or an executable", known.join(" ."))]
    NoSources { known: Vec<String> },
}

impl<'a> ProgramKind<'a> {
    /// The language's code, or `executable`.
    pub fn id(self) -> &'a str {
        self.language()
            .map_or("executable", |language| &language.id)
    }

    pub fn language(self) -> Option<&'a Language> {
        match self {
            Self::Source(language) => Some(language),
            Self::Executable(_) | Self::BuildScript => None,
        }
    }

    pub fn of(
        registry: &'a Registry,
        program: &Program,
        role: Role,
        files: &[File],
    ) -> Result<Self, DetectError> {
        if files.is_empty() {
            return Err(DetectError::NoFiles);
        }
        if let Some(code) = &program.language {
            return registry
                .by_code(code)
                .map(Self::Source)
                .ok_or_else(|| DetectError::UnknownCode(code.clone()));
        }
        let script = |name| {
            files
                .iter()
                .position(|file| file.path == name && (file.executable || file.can_be_executed()))
        };
        let scripted = script("build")
            .map(|_| Self::BuildScript)
            .or(script("run").map(Self::Executable));
        if let (Some(kind), Role::Tool) = (scripted, role) {
            return Ok(kind);
        }
        let executables: Vec<usize> = (0..files.len())
            .filter(|&index| files[index].can_be_executed())
            .collect();
        let stated = executables
            .iter()
            .find(|&&index| Some(&files[index].path) == program.entry_point.as_ref());
        match (
            &likeliest_languages(registry, program, files)[..],
            scripted,
            &executables[..],
            stated,
        ) {
            // A script named `solve` with a `lib.sh` beside it.
            ([language], _, &[index], _)
                if language.syntax == Syntax::Shell && !language.owns(&files[index].path) =>
            {
                Ok(Self::Executable(index))
            }
            ([language], ..) => Ok(Self::Source(language)),
            (_, Some(kind), ..) => Ok(kind),
            ([], _, [index], _) | ([], _, _, Some(index)) => Ok(Self::Executable(*index)),
            // A driver may include the submission as a header.
            ([], ..) => (registry.of_header(&files[0].path))
                .filter(|_| files.iter().all(|file| registry.is_header(&file.path)))
                .map(Self::Source)
                .ok_or_else(|| why_unknown(registry, files)),
            (several, ..) => Err(DetectError::Mixed(
                several
                    .iter()
                    .map(|language| language.name.clone())
                    .collect(),
            )),
        }
    }
}

fn likeliest_languages<'a>(
    registry: &'a Registry,
    program: &Program,
    files: &[File],
) -> Vec<&'a Language> {
    let mut languages: Vec<&Language> = files
        .iter()
        .filter_map(|file| language_of(registry, file, files.len() == 1))
        .collect();
    languages.sort_by_key(|language| &language.id);
    languages.dedup_by_key(|language| &language.id);
    let has_cpp = languages
        .iter()
        .any(|language| language.syntax == Syntax::Cpp);
    let is_entry = |file: &File| match &program.entry_point {
        Some(entry) => file.path == *entry || file.stem() == entry,
        None => file.stem().trim_matches('_').eq_ignore_ascii_case("main"),
    };
    let rules: [&dyn Fn(&Language) -> bool; 3] = [
        &|language| !language.is_incidental(),
        &|language| !(has_cpp && language.syntax == Syntax::C),
        &|language| {
            files
                .iter()
                .any(|file| is_entry(file) && language.has_extension(file.extension()))
        },
    ];
    for rule in rules {
        if languages.iter().any(|language| rule(language)) {
            languages.retain(|language| rule(language));
        }
    }
    languages
}

fn language_of<'a>(registry: &'a Registry, file: &File, is_alone: bool) -> Option<&'a Language> {
    if file.is_elf() {
        return None;
    }
    // Notepad and mail programs add `.txt`.
    let without_txt = || {
        registry
            .of_file(file.stem())
            .filter(|_| is_alone && file.extension().eq_ignore_ascii_case("txt"))
    };
    let by_name = registry.of_file(&file.path).or_else(without_txt);
    let Some(words) = file.shebang() else {
        return recognised(registry, file).or(by_name);
    };
    let by_line = registry.by_interpreter(path::name(&words[0]));
    match by_name.filter(|language| language.can_run() && language.syntax != Syntax::Shell) {
        // A script for another interpreter, such as `swipl`, is started by its first line.
        Some(named) if named.id == "perl" && !words[0].contains("perl") => None,
        // `.py` is Python 2 only if its first line says so.
        Some(named) => Some(by_line.filter(|line| line.id == "python2").unwrap_or(named)),
        None => by_line.filter(|_| is_alone && words.len() == 1),
    }
}

/// The language that shares the extension of `file` with another, and that its text shows it to be.
fn recognised<'a>(registry: &'a Registry, file: &File) -> Option<&'a Language> {
    registry.iter().find(|language| {
        language.has_extension(file.extension())
            && (language.recognised_by.as_ref())
                .is_some_and(|pattern| pattern.is_match(&String::from_utf8_lossy(file.bytes())))
    })
}

/// The language that `files` would have if the case of their extensions did not count, as on
/// Windows: `MAIN.C` may be C.
pub(crate) fn language_ignoring_case<'a>(
    registry: &'a Registry,
    usual: &Language,
    files: &[File],
) -> Option<&'a Language> {
    let mut sources = files
        .iter()
        .filter(|file| usual.has_extension(file.extension()));
    let other = registry.by_extension(&sources.clone().next()?.extension().to_ascii_lowercase())?;
    let is_upper_case = sources.clone().any(|file| {
        file.extension()
            .contains(|letter: char| letter.is_ascii_uppercase())
    });
    (is_upper_case
        && other.id != usual.id
        && sources.all(|file| other.has_extension(file.extension())))
    .then_some(other)
}

fn why_unknown(registry: &Registry, files: &[File]) -> DetectError {
    let runnable = registry.iter().filter(|language| language.can_run());
    let known = runnable
        .filter_map(|language| language.extensions.first().cloned())
        .collect();
    match files {
        [file]
            if file.bytes().starts_with(b"MZ") || file.bytes().starts_with(b"\xcf\xfa\xed\xfe") =>
        {
            DetectError::ForeignBinary
        }
        [file] if file.extension().is_empty() => DetectError::NoExtension { known },
        [file] => DetectError::UnknownExtension {
            extension: file.extension().to_owned(),
            known,
        },
        _ => DetectError::NoSources { known },
    }
}
