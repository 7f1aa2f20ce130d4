//! What kind of program some files are.

use salto_model::Program;

use crate::Syntax;
use crate::file::File;
use crate::registry::{Language, Registry};
use crate::{Error, Role};

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Source(&'a Language),
    /// The file at this index is a binary or a `#!` script.
    Executable(usize),
    /// A folder with a `build` script.
    BuildScript,
}

impl<'a> Kind<'a> {
    pub fn id(self) -> &'a str {
        match self {
            Self::Source(language) => &language.id,
            Self::Executable(_) | Self::BuildScript => "executable",
        }
    }

    pub fn of(
        table: &'a Registry,
        program: &Program,
        role: Role,
        files: &[File],
    ) -> Result<Self, Error> {
        let unknown = |reason: String| Error::UnknownLanguage {
            program: program.name.clone(),
            reason,
        };
        if files.is_empty() {
            return Err(unknown("it has no files".into()));
        }
        if let Some(code) = &program.language {
            let language = table
                .by_code(code)
                .ok_or_else(|| unknown(format!("`{code}` is not in the language table")))?;
            return Ok(Self::Source(language));
        }
        let script = |name| {
            files
                .iter()
                .position(|file| file.path == name && (file.executable || can_start(file)))
        };
        let scripted = script("build")
            .map(|_| Self::BuildScript)
            .or(script("run").map(Self::Executable));
        if let (Some(kind), Role::Tool) = (scripted, role) {
            return Ok(kind);
        }

        let mut languages: Vec<&Language> = files
            .iter()
            .filter_map(|file| language_of(table, file, files.len() == 1))
            .collect();
        languages.sort_by_key(|language| &language.id);
        languages.dedup_by_key(|language| &language.id);
        // Scripts lie beside many programs, and so do the `.d`, `.def` and `.mod` files of build tools.
        narrow(&mut languages, |language| {
            language.syntax != Syntax::Shell
                && !(language.run.is_none() && matches!(language.id.as_str(), "d" | "modula2"))
        });
        if languages
            .iter()
            .any(|language| language.syntax == Syntax::Cpp)
        {
            narrow(&mut languages, |language| language.syntax != Syntax::C);
        }
        narrow(&mut languages, |language| {
            let is_main = |file: &File| match &program.entry_point {
                Some(entry) => file.path == *entry || file.stem() == entry,
                None => file.stem().trim_matches('_').eq_ignore_ascii_case("main"),
            };
            files
                .iter()
                .any(|file| is_main(file) && language.has_extension(file.extension()))
        });
        let mut startable = (0..files.len()).filter(|&index| can_start(&files[index]));
        match (&languages[..], scripted, startable.next(), startable.next()) {
            ([language], ..) => Ok(Self::Source(language)),
            (_, Some(kind), ..) => Ok(kind),
            ([], _, Some(only), None) => Ok(Self::Executable(only)),
            // A driver may include the submission as a header.
            ([], ..) => table
                .by_code("cpp")
                .filter(|_| files.iter().all(crate::dialect::is_header))
                .map(Self::Source)
                .ok_or_else(|| unknown(why_unknown(table, files))),
            (several, ..) => {
                let names: Vec<&str> = several
                    .iter()
                    .map(|language| language.name.as_str())
                    .collect();
                Err(unknown(format!(
                    "it mixes {}; keep one, or name its first file `main`",
                    names.join(" and ")
                )))
            }
        }
    }
}

/// Keeps those that are `wanted`, unless none is.
fn narrow(languages: &mut Vec<&Language>, wanted: impl Fn(&Language) -> bool) {
    if languages.iter().any(|language| wanted(language)) {
        languages.retain(|language| wanted(language));
    }
}

fn can_start(file: &File) -> bool {
    file.is_elf() || file.shebang().is_some()
}

fn language_of<'a>(table: &'a Registry, file: &File, alone: bool) -> Option<&'a Language> {
    if file.is_elf() {
        return None;
    }
    let by_name = table.by_extension(file.extension()).or_else(|| {
        // Notepad and mail programs add `.txt`.
        let inner = file.stem().rsplit_once('.')?.1;
        table
            .by_extension(inner)
            .filter(|_| alone && file.extension().eq_ignore_ascii_case("txt"))
    });
    let Some(words) = file.shebang() else {
        return by_name;
    };
    let by_line = table.by_interpreter(words[0].rsplit('/').next().unwrap_or_default());
    match by_name.filter(|language| language.run.is_some() && language.syntax != Syntax::Shell) {
        // `.py` is Python 2 only if its first line says so.
        Some(named) => Some(by_line.filter(|line| line.id == "python2").unwrap_or(named)),
        None => by_line.filter(|_| alone && words.len() == 1),
    }
}

fn why_unknown(table: &Registry, files: &[File]) -> String {
    let foreign =
        |file: &File| file.bytes.starts_with(b"MZ") || file.bytes.starts_with(b"\xcf\xfa\xed\xfe");
    let found = match files {
        [file] if foreign(file) => {
            return "it is a program for Windows or macOS; submit its source".into();
        }
        [file] if file.extension().is_empty() => "it has no extension and no `#!` line".to_owned(),
        [file] => format!("no language has the extension .{}", file.extension()),
        _ => "none of its files has a language's extension".to_owned(),
    };
    let usable = table.iter().filter(|language| language.run.is_some());
    let extensions: Vec<&str> = usable
        .filter_map(|language| language.extensions.first().map(String::as_str))
        .collect();
    format!(
        "{found}; use one of .{}, or an executable",
        extensions.join(" .")
    )
}
