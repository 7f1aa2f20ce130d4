//! A copy of a program's sources on its way to the compiler, and the notes on what was changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use salto_model::{BuildNote, FileChange, RenameReason, Wrapper};
use serde::Serialize;

use crate::data_files::{self, CaseExtras};
use crate::entry::{self, Outline};
use crate::file::{File, Origin};
use crate::refusal::Refusal;
use crate::syntax::{Code, Edit};
use crate::{Language, driver, repair};

/// What an earlier build left behind, which must not stand in for the sources.
const BUILD_OUTPUTS: &[&str] = &[
    "class", "pyc", "gch", "pch", "o", "obj", "exe", "pdb", "ilk",
];

/// How much may be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Repairs {
    None,
    /// Encodings, file names and compiler options, but no code. This is for a package's own tools.
    Packaging,
    All,
}

#[derive(Clone)]
pub(crate) struct WorkingCopy<'a> {
    pub language: &'a Language,
    pub files: Vec<File>,
    pub repairs: Repairs,
    pub case_extras: &'a CaseExtras,
    pub stated_entry: Option<&'a str>,
    pub notes: Vec<BuildNote>,
    /// Whether the package's included files hold the entry point.
    pub has_driver: bool,
    /// The file to start.
    pub main: String,
    /// The class to start.
    pub class: String,
    /// Sources that the compiler is not given.
    pub left_out: BTreeSet<String>,
    /// The files that every run finds in its working folder.
    pub data: Vec<String>,
    /// Further arguments for the compiler, which override the language table's.
    pub flags: Vec<String>,
    /// Why it cannot run even if it compiles. The compiler's own errors come first.
    pub cannot_start: Option<Refusal>,
}

impl<'a> WorkingCopy<'a> {
    pub fn new(
        language: &'a Language,
        files: Vec<File>,
        repairs: Repairs,
        case_extras: &'a CaseExtras,
        stated_entry: Option<&'a str>,
    ) -> Self {
        Self {
            language,
            files,
            repairs,
            case_extras,
            stated_entry,
            notes: Vec::new(),
            has_driver: false,
            main: String::new(),
            class: String::new(),
            left_out: BTreeSet::new(),
            data: Vec::new(),
            flags: Vec::new(),
            cannot_start: None,
        }
    }

    /// Makes the repairs that need no compiler, adds the package's `included` files, and finds the
    /// entry point.
    pub fn arrange(&mut self, included: &[File], wrapper: Option<&Wrapper>) -> Result<(), Refusal> {
        let included = if driver::is_whole_program(self, included) {
            &[]
        } else {
            included
        };
        self.files
            .retain(|file| !BUILD_OUTPUTS.contains(&file.extension()));
        self.normalise_file_names();
        if self.own().is_empty() {
            return Err(Refusal::NoSource(self.language.name.clone()));
        }
        if self.repairs != Repairs::None {
            repair::convert_encodings(self);
        }
        driver::add_included(self, included)?;
        repair::before_compiling(self)?;
        if let Some((wrapper, main)) =
            wrapper.zip(self.files.iter_mut().find(|file| file.path == self.main))
        {
            main.set_bytes(
                [
                    wrapper.before.as_bytes(),
                    main.bytes(),
                    b"\n",
                    wrapper.after.as_bytes(),
                ]
                .concat(),
            );
        }
        data_files::choose(self);
        self.files
            .retain(|file| !self.language.files.contains_key(&file.path));
        self.files
            .extend(File::generated_from(&self.language.files));
        Ok(())
    }

    /// Whether the two give the compiler and the run the same files.
    pub fn is_same_program(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&File, &File)| a.path == b.path && a.bytes() == b.bytes();
        self.files.len() == other.files.len()
            && self.files.iter().zip(&other.files).all(is_same)
            && (&self.main, &self.class, &self.left_out)
                == (&other.main, &other.class, &other.left_out)
            && (&self.data, &self.cannot_start) == (&other.data, &other.cannot_start)
    }

    /// Compilers know an extension in one spelling only, and braces would be taken for placeholders.
    fn normalise_file_names(&mut self) {
        let (language, is_alone) = (self.language, self.files.len() == 1);
        let usual = language.extensions.first().map_or("", String::as_str);
        for index in 0..self.files.len() {
            let file = &self.files[index];
            let mut path = file.path.clone();
            if (!self.is_source(file) || file.extension() == "py3")
                && !language.has_header(&file.path)
                && (is_alone || language.has_extension(file.extension()))
            {
                let stem = file
                    .stem()
                    .strip_suffix(&format!(".{usual}"))
                    .unwrap_or(file.stem());
                path = format!("{}{stem}.{usual}", file.folder());
            }
            path = path.replace('{', "(").replace('}', ")");
            if path != file.path {
                self.files[index].path = self.free_path(&path);
            }
        }
    }

    pub fn is_source(&self, file: &File) -> bool {
        let extension = file.extension();
        let is_own = self.language.extensions.iter().any(|own| own == extension);
        file.origin != Origin::Generated && (is_own || self.language.borrows_extension(extension))
    }

    /// Whether it is a source or a header.
    pub fn is_code(&self, file: &File) -> bool {
        self.is_source(file)
            || file.origin != Origin::Generated && self.language.has_header(&file.path)
    }

    fn indices(&self, wanted: impl Fn(&File) -> bool) -> Vec<usize> {
        (0..self.files.len())
            .filter(|&index| wanted(&self.files[index]))
            .collect()
    }

    /// The indices of the program's own sources and headers.
    pub fn own(&self) -> Vec<usize> {
        self.indices(|file| file.origin == Origin::Program && self.is_code(file))
    }

    /// The indices of the package's sources and headers.
    pub fn included(&self) -> Vec<usize> {
        self.indices(|file| file.origin == Origin::Package && self.is_code(file))
    }

    /// The indices of all sources and headers.
    pub fn all_code(&self) -> Vec<usize> {
        self.indices(|file| self.is_code(file))
    }

    /// The indices of the sources that the compiler is given.
    pub fn compiled(&self) -> Vec<usize> {
        self.indices(|file| self.is_source(file) && !self.left_out.contains(&file.path))
    }

    /// The indices of the compiled sources among which the entry point is: the driver's, if there is one.
    pub fn startable(&self) -> Vec<usize> {
        let origin = if self.has_driver {
            Origin::Package
        } else {
            Origin::Program
        };
        self.compiled()
            .into_iter()
            .filter(|&index| self.files[index].origin == origin)
            .collect()
    }

    pub fn code(&self, index: usize) -> Arc<Code> {
        self.files[index].code(self.language.syntax)
    }

    /// Makes the edits that `find` gives for each of the program's own files, and notes `change`
    /// for each file that has any. Returns whether one had.
    pub fn edit_all(&mut self, change: FileChange, find: impl Fn(&Code) -> Vec<Edit>) -> bool {
        let mut changed = false;
        for index in self.own() {
            changed |= self.edit(index, find(&self.code(index)), change.clone());
        }
        changed
    }

    pub fn edit(&mut self, index: usize, edits: Vec<Edit>, change: FileChange) -> bool {
        if edits.is_empty() {
            return false;
        }
        let edited = self.code(index).edited(edits);
        self.files[index].set_bytes(edited);
        self.note(index, change);
        true
    }

    /// Makes `edits`, which `changes` describe.
    pub fn edit_with_notes(&mut self, index: usize, edits: Vec<Edit>, changes: Vec<FileChange>) {
        if let Some(first) = changes.first() {
            self.edit(index, edits, first.clone());
        }
        changes
            .into_iter()
            .for_each(|change| self.note(index, change));
    }

    pub fn note(&mut self, index: usize, change: FileChange) {
        let note = BuildNote::File {
            path: self.files[index].path.clone(),
            change,
        };
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Keeps a source from the compiler.
    pub fn leave_out(&mut self, index: usize, change: FileChange) {
        self.left_out.insert(self.files[index].path.clone());
        self.note(index, change);
    }

    /// Moves a file to `path`, or beside it if that is taken.
    pub fn rename(&mut self, index: usize, path: &str, reason: RenameReason) {
        let path = self.free_path(path);
        self.note(
            index,
            FileChange::Renamed {
                path: path.clone(),
                reason,
            },
        );
        self.files[index].path = path;
    }

    /// `wanted`, with a number added if a file has that path.
    pub fn free_path(&self, wanted: &str) -> String {
        let (stem, extension) = wanted.rsplit_once('.').unwrap_or((wanted, ""));
        let numbered = (2..).map(|number| format!("{stem}_{number}.{extension}"));
        let mut paths = std::iter::once(wanted.to_owned()).chain(numbered);
        paths
            .find(|path| self.files.iter().all(|file| file.path != *path))
            .unwrap_or_default()
    }

    /// Whether the package or the class's download names this file as the entry point.
    pub fn is_stated_entry(&self, index: usize) -> bool {
        let file = &self.files[index];
        !self.has_driver
            && self
                .stated_entry
                .is_some_and(|entry| file.path == entry || file.stem() == entry)
    }

    /// The likeliest entry point of the files at `indices`, and whether another is as likely.
    pub fn likeliest_entry(&self, indices: &[usize]) -> Option<(usize, bool)> {
        if let Some(&stated) = indices.iter().find(|&&index| self.is_stated_entry(index)) {
            return Some((stated, false));
        }
        let outline =
            |&index: &usize| Outline::of(self.language, &self.files[index].path, self.code(index));
        let outlines: Vec<Outline> = indices.iter().map(outline).collect();
        let outlines: Vec<&Outline> = outlines.iter().collect();
        let all: Vec<usize> = (0..indices.len()).collect();
        let entry = entry::choose_entry(&outlines, &|_| false)
            .or_else(|| entry::choose_among(&outlines, &all, &|_| false))?;
        Some((indices[entry.index], !entry.tied.is_empty()))
    }

    /// Sets the file to start, for a language whose command names one.
    pub fn choose_main(&mut self) -> Result<(), Refusal> {
        let candidates = self.startable();
        let missing = Refusal::EntryNotFound(self.stated_entry.unwrap_or("main").to_owned());
        let Some((index, is_tied)) = self.likeliest_entry(&candidates) else {
            return Err(missing);
        };
        if candidates.len() > 1 && !self.is_stated_entry(index) {
            if self.stated_entry.is_some() && !self.has_driver {
                return Err(missing);
            }
            if is_tied || !self.language.is_entry_name(&self.files[index].path) {
                self.note(index, FileChange::GuessedEntryPoint);
            }
        }
        self.main = self.files[index].path.clone();
        self.class = self.files[index].stem().to_owned();
        Ok(())
    }
}
