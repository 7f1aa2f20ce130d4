//! A package's folder while it is being loaded: its listings, texts, programs and warnings.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use salto_files::ReadText;
use salto_model::{Content, Program, Source, SourceFile};

use crate::error::{At, Error, Result};
use crate::sources::{add_headers, source_file};
use crate::yaml::Node;
use crate::{LoadOptions, is_litter};

/// Also bounds the work that links to folders can multiply.
pub(crate) const MAX_ENTRIES: usize = 500_000;
pub(crate) const MAX_DEPTH: usize = 32;
pub(crate) const MAX_TEXT: u64 = 16 << 20;

/// How far a link may lead.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// Nowhere outside: the package came as an archive.
    Package,
    /// Within the enclosing git repository, where contests keep shared headers.
    Repository,
    /// Anywhere: no format forbids it in a plain folder.
    Anywhere,
}

pub(crate) struct Package<'a> {
    /// Absolute, with no links in it.
    pub root: PathBuf,
    pub name: String,
    pub options: &'a LoadOptions,
    reach: Reach,
    entries_seen: Cell<usize>,
    warnings: RefCell<Vec<String>>,
}

/// Something in a folder, with links followed.
pub(crate) struct Entry {
    pub name: String,
    pub path: PathBuf,
    pub is_dir: bool,
    /// Why it cannot be read.
    pub fault: Option<String>,
}

impl Entry {
    pub fn content(&self) -> Result<Content> {
        match &self.fault {
            Some(fault) => Err(Error::invalid(&self.path, fault)),
            None => Ok(Content::File(self.path.clone())),
        }
    }
}

impl<'a> Package<'a> {
    pub fn new(root: PathBuf, name: String, reach: Reach, options: &'a LoadOptions) -> Self {
        Self {
            root,
            name,
            options,
            reach,
            entries_seen: Cell::new(0),
            warnings: RefCell::default(),
        }
    }

    pub fn warn(&self, warning: String) {
        self.warnings.borrow_mut().push(warning);
    }

    pub fn warn_at(&self, path: &Path, text: impl std::fmt::Display) {
        self.warn(format!("{}: {text}", path.display()));
    }

    pub fn warn_of_unknown_keys(&self, map: &Node, known: &[&str]) -> Result<()> {
        for unknown in map.unknown_keys(known)? {
            self.warn(unknown.to_string());
        }
        Ok(())
    }

    /// Each once, with paths shortened to start at the package's name.
    pub fn into_warnings(self) -> Vec<String> {
        let (long, short) = (
            format!("{}/", self.root.display()),
            format!("{}/", self.name),
        );
        let mut seen = HashSet::new();
        let warnings = self.warnings.into_inner().into_iter();
        let shortened = warnings.map(|warning| warning.replace(&long, &short));
        shortened
            .filter(|warning| seen.insert(warning.clone()))
            .collect()
    }

    /// What is in `folder`, but for litter, by name. A folder that does not exist is empty.
    pub fn list(&self, folder: &Path) -> Result<Vec<Entry>> {
        if !folder.is_dir() {
            return Ok(Vec::new());
        }
        self.check(folder)?;
        if folder.components().count() > self.root.components().count() + MAX_DEPTH {
            let cause = format!("folders nested more than {MAX_DEPTH} deep; do links form a loop?");
            return Err(Error::invalid(folder, cause));
        }
        let mut entries = Vec::new();
        for item in fs::read_dir(folder).at(folder)? {
            let item = item.at(folder)?;
            if self.entries_seen.replace(self.entries_seen.get() + 1) == MAX_ENTRIES {
                return Err(Error::invalid(
                    &self.root,
                    format!("more than {MAX_ENTRIES} files"),
                ));
            }
            let name = item.file_name().to_string_lossy().into_owned();
            if is_litter(&name) {
                continue;
            }
            let path = item.path();
            let (mut kind, mut fault) = (item.file_type().at(&path)?, None);
            if kind.is_symlink() {
                fault = self.fault_of_link(&path);
                kind = fs::metadata(&path).map_or(kind, |target| target.file_type());
            }
            if !kind.is_dir() && !kind.is_file() {
                fault.get_or_insert_with(|| "not a regular file".into());
            }
            entries.push(Entry {
                name,
                path,
                is_dir: kind.is_dir(),
                fault,
            });
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn fault_of_link(&self, path: &Path) -> Option<String> {
        let target = match path.canonicalize() {
            Ok(target) if target.starts_with(&self.root) => return None,
            Ok(target) => target,
            Err(cause) => return Some(format!("a broken link: {cause}")),
        };
        let in_repository = || {
            let top = self
                .root
                .ancestors()
                .find(|folder| folder.join(".git").exists())?;
            let within = target.strip_prefix(top).ok()?;
            Some(!within.iter().any(|part| is_litter(&part.to_string_lossy())))
        };
        if self.reach == Reach::Anywhere
            || (self.reach == Reach::Repository && in_repository() == Some(true))
        {
            self.warn(format!(
                "{}: some of its links lead out of its folder",
                self.name
            ));
            return None;
        }
        Some(format!(
            "leads out of the package, to {}; put a copy in its place",
            target.display()
        ))
    }

    /// Refuses a path that does not exist, or leads out of reach.
    pub fn check(&self, path: &Path) -> Result<()> {
        fs::symlink_metadata(path).at(path)?;
        self.fault_of_link(path)
            .map_or(Ok(()), |fault| Err(Error::invalid(path, fault)))
    }

    /// A file that the package names.
    pub fn file(&self, path: &Path) -> Result<Content> {
        self.check(path)?;
        if !path.is_file() {
            return Err(Error::invalid(path, "not a regular file"));
        }
        Ok(Content::File(path.to_owned()))
    }

    /// The text of a settings file, if there is one.
    pub fn text(&self, path: &Path) -> Result<Option<String>> {
        if fs::symlink_metadata(path).is_err() {
            return Ok(None);
        }
        text_of(&self.file(path)?, path).map(Some)
    }

    /// A YAML file. One that does not exist is empty.
    pub fn yaml(&self, path: &Path) -> Result<Node> {
        Node::parse(&self.text(path)?.unwrap_or_default(), path)
    }

    /// All files below `folder`, by their paths within it.
    pub fn files(&self, folder: &Path) -> Result<Vec<SourceFile>> {
        let mut files = Vec::new();
        for entry in self.list(folder)? {
            if let Some(fault) = &entry.fault {
                self.warn_at(&entry.path, format!("skipped: {fault}"));
            } else if entry.is_dir {
                for file in self.files(&entry.path)? {
                    files.push(SourceFile {
                        path: Path::new(&entry.name).join(file.path),
                        ..file
                    });
                }
            } else {
                let metadata = fs::metadata(&entry.path).at(&entry.path)?;
                files.push(source_file(entry.name.into(), &entry.path, &metadata));
            }
        }
        Ok(files)
    }

    /// The program in a file or folder, named by its last component.
    pub fn program(&self, path: &Path) -> Result<Program> {
        self.check(path)?;
        if !path.is_dir() {
            return crate::read_program(path);
        }
        let files = self.files(path)?;
        if files.is_empty() {
            return Err(Error::invalid(path, "the folder holds no program"));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Program::new(name, Source::Files(files)))
    }

    /// A checker, validator or generator. A lone source brings the headers that it includes.
    pub fn tool(&self, path: &Path) -> Result<Program> {
        let mut program = self.program(path)?;
        add_headers(&mut program, path, |header| self.check(header).is_ok())?;
        Ok(program)
    }
}

/// The clean text of a settings file that stands at `path`.
pub(crate) fn text_of(content: &Content, path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let reader = content.open_text().at(path)?;
    reader.take(MAX_TEXT + 1).read_to_end(&mut bytes).at(path)?;
    if bytes.len() as u64 > MAX_TEXT {
        return Err(Error::invalid(
            path,
            format!("too large: over {} MiB", MAX_TEXT >> 20),
        ));
    }
    String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + memchr::memchr_iter(b'\n', before).count();
        Error::invalid(
            path,
            format!("line {line} is not UTF-8; save the file as UTF-8"),
        )
    })
}
