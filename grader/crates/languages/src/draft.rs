//! A copy of a program's sources on its way to the compiler, and the notes on what was changed.

use std::collections::BTreeSet;

use salto_model::{Suite, Wrapper};
use serde::Serialize;

use crate::code::{Code, Edit};
use crate::file::{File, Origin};
use crate::registry::Language;
use crate::{Syntax, dialect};
use crate::{driver, encoding};

/// Larger files are compiled as they are.
const LARGEST_EDITED: usize = 2 << 20;
/// A submission's own data files are copied for every run, so only this many, and this much.
const MOST_DATA_FILES: usize = 32;
const MOST_DATA: usize = 16 << 20;

/// What an earlier build left behind, which must not stand in for the sources.
const BUILD_LITTER: &[&str] = &[
    "class", "pyc", "gch", "pch", "o", "obj", "exe", "pdb", "ilk",
];

/// How much may be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Repairs {
    None,
    /// Encodings, file names and compiler options, but no code: a package's own tools.
    Packaging,
    All,
}

/// What a problem's cases give a run beside its standard input.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Given {
    pub files: BTreeSet<String>,
    pub arguments: bool,
}

impl Given {
    pub fn by(suite: &Suite) -> Self {
        let files = suite.cases.iter().flat_map(|case| &case.files);
        Self {
            files: files
                .map(|file| file.path.to_string_lossy().into_owned())
                .collect(),
            arguments: suite.cases.iter().any(|case| !case.args.is_empty()),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Draft<'a> {
    pub language: &'a Language,
    pub files: Vec<File>,
    pub repairs: Repairs,
    pub given: &'a Given,
    pub stated_entry: Option<&'a str>,
    pub notes: Vec<String>,
    /// Whether the package's included files hold the entry point.
    pub driven: bool,
    /// The file to start.
    pub main: String,
    /// The class to start.
    pub class: String,
    /// Sources that the compiler is not given.
    pub left_out: BTreeSet<String>,
    /// Why it cannot run even if it compiles. The compiler's own complaints come first.
    pub obstacle: Option<String>,
}

impl<'a> Draft<'a> {
    pub fn new(
        language: &'a Language,
        files: Vec<File>,
        repairs: Repairs,
        given: &'a Given,
        stated_entry: Option<&'a str>,
    ) -> Self {
        Self {
            language,
            files,
            repairs,
            given,
            stated_entry,
            notes: Vec::new(),
            driven: false,
            main: String::new(),
            class: String::new(),
            left_out: BTreeSet::new(),
            obstacle: None,
        }
    }

    /// Makes the repairs that need no compiler, lays `included` over the program, and finds its
    /// entry point. An error is the message of a compile error.
    pub fn arrange(
        &mut self,
        mut included: Vec<File>,
        wrapper: Option<&Wrapper>,
    ) -> Result<(), String> {
        let dialect = self.language.syntax;
        if driver::is_whole_program(self, &included) {
            included.clear();
        }
        self.files
            .retain(|file| !BUILD_LITTER.contains(&file.extension()));
        self.fix_extensions();
        for index in 0..self.files.len() {
            // Braces would be taken for placeholders.
            if self.files[index].path.contains('{') {
                self.files[index].path =
                    self.free_path(&self.files[index].path.replace('{', "(").replace('}', ")"));
            }
        }
        for index in 0..self.files.len() {
            if self.repairs != Repairs::None && self.is_code(&self.files[index]) {
                self.notes
                    .extend(encoding::clean_source(&mut self.files[index], dialect));
            }
        }
        if self.own().is_empty() {
            return Err(format!("The program has no {} file.", self.language.name));
        }
        driver::lay_over(self, included)?;
        dialect.arrange(self)?;
        if let Some((wrapper, main)) =
            wrapper.zip(self.files.iter_mut().find(|file| file.path == self.main))
        {
            main.bytes = [
                wrapper.before.as_bytes(),
                &main.bytes,
                b"\n",
                wrapper.after.as_bytes(),
            ]
            .concat();
        }
        Ok(())
    }

    /// Compilers go by a file's extension, and know it in one spelling only.
    fn fix_extensions(&mut self) {
        let (language, alone) = (self.language, self.files.len() == 1);
        let Some(usual) = language.extensions.first() else {
            return;
        };
        for index in 0..self.files.len() {
            let file = &self.files[index];
            if self.is_source(file) && file.extension() != "py3"
                || dialect::is_header(file)
                || !(alone || language.has_extension(file.extension()))
            {
                continue;
            }
            let stem = file
                .stem()
                .strip_suffix(&format!(".{usual}"))
                .unwrap_or(file.stem());
            self.files[index].path = self.free_path(&format!("{}{stem}.{usual}", file.folder()));
        }
    }

    pub fn is_source(&self, file: &File) -> bool {
        let extension = file.extension();
        let borrowed = matches!(
            (self.language.syntax, extension),
            (Syntax::Cpp, "c") | (Syntax::Python, "py")
        );
        file.origin != Origin::Toolchain
            && (borrowed || self.language.extensions.iter().any(|own| own == extension))
    }

    /// Whether it is a source or a header, and small enough to be read here.
    fn is_code(&self, file: &File) -> bool {
        file.bytes.len() <= LARGEST_EDITED
            && (self.is_source(file) || self.has_headers() && dialect::is_header(file))
    }

    fn has_headers(&self) -> bool {
        matches!(self.language.syntax, Syntax::C | Syntax::Cpp)
    }

    /// The indices of the program's own sources and headers.
    pub fn own(&self) -> Vec<usize> {
        self.of(Origin::Program)
    }

    /// The indices of the sources and headers from `origin`.
    pub fn of(&self, origin: Origin) -> Vec<usize> {
        let wanted =
            |file: &File| file.origin == origin && (self.is_source(file) || self.is_code(file));
        (0..self.files.len())
            .filter(|&index| wanted(&self.files[index]))
            .collect()
    }

    /// The paths that the compiler is given.
    pub fn units(&self) -> Vec<&str> {
        self.files
            .iter()
            .filter(|file| self.is_source(file) && !self.left_out.contains(&file.path))
            .map(|file| file.path.as_str())
            .collect()
    }

    /// The files that a submission finds in its working folder: what was included, and what came
    /// with it other than code and its author's own test input.
    pub fn data(&mut self) -> Vec<String> {
        let (mut count, mut size, mut surplus) = (0, 0, Vec::new());
        let mut wanted = |file: &File| match file.origin {
            _ if self.repairs == Repairs::Packaging
                || self.is_source(file)
                || dialect::is_header(file)
                || self.given.files.contains(&file.path) =>
            {
                false
            }
            Origin::Package => true,
            Origin::Program
                if self.repairs == Repairs::All && dialect::names_input(file.name()) =>
            {
                false
            }
            Origin::Program if !file.is_elf() => {
                let fits = count < MOST_DATA_FILES && size + file.bytes.len() <= MOST_DATA;
                if fits {
                    (count, size) = (count + 1, size + file.bytes.len());
                } else {
                    surplus.push(file.path.clone());
                }
                fits
            }
            _ => false,
        };
        let data = self.files.iter().filter(|file| wanted(file));
        let data = data.map(|file| file.path.clone()).collect();
        if let [first, others @ ..] = &surplus[..] {
            let others = match others.len() {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            self.notes.push(format!(
                "{first}{others}: not in the working folder, which holds at most {MOST_DATA_FILES} data files and {} MiB",
                MOST_DATA >> 20
            ));
        }
        data
    }

    /// The code of a file. That of a very large one is taken to be empty, so nothing edits it.
    pub fn code(&self, index: usize) -> Code {
        let bytes = &self.files[index].bytes;
        Code::new(
            if bytes.len() <= LARGEST_EDITED {
                bytes
            } else {
                &[]
            },
            self.language.syntax,
        )
    }

    /// Makes the edits that `find` gives for each of the program's own files, with a note for
    /// each file that changes. Says whether any did.
    pub fn edit_all(&mut self, note: &str, find: impl Fn(&Code) -> Vec<Edit>) -> bool {
        let mut changed = false;
        for index in self.own() {
            let code = self.code(index);
            changed |= self.edit(index, &code, find(&code), note);
        }
        changed
    }

    pub fn edit(&mut self, index: usize, code: &Code, edits: Vec<Edit>, note: &str) -> bool {
        if edits.is_empty() || self.files[index].bytes.len() > LARGEST_EDITED {
            return false;
        }
        self.files[index].bytes = code.edited(edits);
        self.note(index, note);
        true
    }

    pub fn note(&mut self, index: usize, note: &str) {
        let note = format!("{}: {note}", self.files[index].path);
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Moves a file to `path`, or beside it if that is taken, and notes why.
    pub fn rename(&mut self, index: usize, path: &str, reason: &str) {
        let path = self.free_path(path);
        self.note(index, &format!("built as {path}, {reason}"));
        self.files[index].path = path;
    }

    pub fn free_path(&self, wanted: &str) -> String {
        let (stem, extension) = wanted.rsplit_once('.').unwrap_or((wanted, ""));
        let numbered = (2..).map(|number| format!("{stem}_{number}.{extension}"));
        std::iter::once(wanted.to_owned())
            .chain(numbered)
            .find(|path| self.files.iter().all(|file| file.path != *path))
            .unwrap_or_default()
    }

    /// Chooses the file to start: the driver's, the stated one, one with a usual name, or else the
    /// one that `rank` puts lowest.
    pub fn choose_main<R: Ord>(&mut self, rank: impl Fn(&Self, usize) -> R) -> Result<(), String> {
        let mut candidates = self.of(if self.driven {
            Origin::Package
        } else {
            Origin::Program
        });
        candidates.retain(|&index| self.is_source(&self.files[index]));
        if let Some(entry) = self
            .stated_entry
            .filter(|_| !self.driven && candidates.len() > 1)
        {
            candidates.retain(|&index| {
                self.files[index].path == entry || self.files[index].stem() == entry
            });
        }
        let usual = |index: usize| {
            let file = &self.files[index];
            let listed = self
                .language
                .entry
                .iter()
                .position(|name| name.eq_ignore_ascii_case(file.name()));
            (
                listed
                    .or(file
                        .stem()
                        .eq_ignore_ascii_case("main")
                        .then_some(usize::MAX - 1))
                    .unwrap_or(usize::MAX),
                file.folder().len(),
            )
        };
        let best = match candidates[..] {
            [only] => Some(only),
            _ => candidates
                .iter()
                .copied()
                .min_by_key(|&index| (usual(index).0, rank(self, index), usual(index).1)),
        };
        let best = best.ok_or_else(|| {
            format!(
                "The entry point {} is not among the program's files.",
                self.stated_entry.unwrap_or("main")
            )
        })?;
        let guessed = candidates.len() > 1 && usual(best).0 == usize::MAX;
        self.main = self.files[best].path.clone();
        self.class = self.files[best].stem().to_owned();
        if guessed {
            self.note(best, "taken as the entry point");
        }
        Ok(())
    }
}
