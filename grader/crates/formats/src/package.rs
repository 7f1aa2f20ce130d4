//! A package's folder while it is being loaded: its listings, texts, programs and warnings.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use salto_files::{is_junk, to_text};
use salto_model::{Content, Problem, Program, Source, SourceFile, Warning, WarningKind};

use crate::error::{At, Error, Result};
use crate::settings::Settings;
use crate::sources::{add_headers, source_file};
use crate::unused::UsedFiles;
use crate::yaml::Node;
use crate::{LoadOptions, formats};

/// Counted as they are listed, so links to folders cannot multiply the work past it.
pub(crate) const MAX_ENTRIES: usize = 500_000;
pub(crate) const MAX_DEPTH: usize = 32;
pub(crate) const MAX_TEXT: u64 = 16 << 20;

/// How far a link may lead.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LinkScope {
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
    /// Its `salto.yaml`.
    pub settings: Settings,
    /// The same as a tree, for the keys whose values keep their spelling.
    pub document: Node,
    pub used: UsedFiles,
    link_scope: LinkScope,
    entries_seen: Cell<usize>,
    warnings: RefCell<Vec<Warning>>,
}

/// Something in a folder, with links followed.
pub(crate) struct FolderEntry {
    pub name: String,
    pub path: PathBuf,
    pub is_dir: bool,
    /// Why it cannot be read.
    pub fault: Option<String>,
}

/// What a warning can be about: a file, or a value in one.
pub(crate) trait Place {
    fn warning(self, kind: WarningKind) -> Warning;
}

impl<P: AsRef<Path>> Place for P {
    fn warning(self, kind: WarningKind) -> Warning {
        Warning::new(self.as_ref(), kind)
    }
}

impl<'a> Package<'a> {
    pub fn new(
        root: PathBuf,
        name: String,
        link_scope: LinkScope,
        options: &'a LoadOptions,
    ) -> Self {
        Self {
            document: Node::null(&root),
            root,
            name,
            options,
            settings: Settings::default(),
            used: UsedFiles::default(),
            link_scope,
            entries_seen: Cell::new(0),
            warnings: RefCell::default(),
        }
    }

    /// The folder of a loaded problem, for reading what the model does not hold.
    pub fn of(problem: &Problem, options: &'a LoadOptions) -> Self {
        let (root, name) = (problem.root.clone(), problem.suite.name.clone());
        Self::new(root, name, LinkScope::Repository, options)
    }

    pub fn is_icpc(&self) -> bool {
        formats::of(&self.root).name == formats::icpc::FORMAT.name
    }

    pub fn add_warning(&self, warning: Warning) {
        self.warnings.borrow_mut().push(warning);
    }

    pub fn warn(&self, place: impl Place, kind: WarningKind) {
        self.add_warning(place.warning(kind));
    }

    pub fn skip(&self, place: impl Place, reason: impl Into<String>) {
        self.warn(place, WarningKind::Skipped(reason.into()));
    }

    pub fn unsupported(&self, place: impl Place, consequence: impl Into<String>) {
        self.warn(place, WarningKind::Unsupported(consequence.into()));
    }

    pub fn irregular(&self, place: impl Place, how: impl Into<String>) {
        self.warn(place, WarningKind::Irregular(how.into()));
    }

    /// Turns the error in a part that the problem can do without into a warning.
    pub fn skip_failed(&self, error: &Error) {
        match error {
            Error::Io { path, cause } => self.skip(path, cause.to_string()),
            Error::Invalid { path, line, cause } => self.add_warning(Warning {
                line: *line,
                ..Warning::new(path, WarningKind::Skipped(cause.clone()))
            }),
            other => self.irregular(&self.root, other.to_string()),
        }
    }

    pub fn warn_of_unknown_keys(&self, map: &Node, known: &[&str]) -> Result<()> {
        self.warnings.borrow_mut().extend(map.unknown_keys(known)?);
        Ok(())
    }

    /// The files and folders that a warning already calls unused.
    pub fn reported_as_unused(&self) -> Vec<PathBuf> {
        use WarningKind::{AnswerWithoutInput, Skipped, Unsupported};
        let warnings = self.warnings.borrow();
        let unused = (warnings.iter())
            .filter(|own| matches!(own.kind, Skipped(_) | Unsupported(_) | AnswerWithoutInput));
        unused.flat_map(|own| own.files.clone()).collect()
    }

    /// The warnings, with those that say the same of several files merged. Paths start at the
    /// package's name.
    pub fn into_warnings(self) -> Vec<Warning> {
        let shorten = |path: &PathBuf| match path.strip_prefix(&self.root) {
            Ok(within) => Path::new(&self.name).iter().chain(within).collect(),
            Err(_) => path.clone(),
        };
        let (mut merged, mut seen, mut by_kind) = (Vec::new(), HashSet::new(), HashMap::new());
        for mut warning in self.warnings.take() {
            warning.files = warning.files.iter().map(shorten).collect();
            // The same remark on many lines of a file is given for the first.
            if !seen.insert((warning.files.clone(), warning.kind.clone())) {
                continue;
            }
            let index = match warning.line {
                Some(_) => merged.len(),
                None => *by_kind.entry(warning.kind.clone()).or_insert(merged.len()),
            };
            match merged.get_mut(index) {
                Some(Warning { files, .. }) => files.append(&mut warning.files),
                None => merged.push(warning),
            }
        }
        merged
    }

    /// What is in `folder`, but for junk, by name. A folder that does not exist is empty.
    pub fn list(&self, folder: &Path) -> Result<Vec<FolderEntry>> {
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
            if is_junk(&name) {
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
            entries.push(FolderEntry {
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
            Some(!within.iter().any(|part| is_junk(&part.to_string_lossy())))
        };
        if self.link_scope == LinkScope::Anywhere
            || (self.link_scope == LinkScope::Repository && in_repository() == Some(true))
        {
            self.warn(&self.root, WarningKind::LinksLeaveFolder);
            return None;
        }
        Some(format!(
            "leads out of the package, to {}; put a copy in its place",
            target.display()
        ))
    }

    /// Refuses a path that does not exist, or is a link that leads too far.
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
        self.used.add(path);
        Ok(Content::File(path.to_owned()))
    }

    /// A file that the package names, and that is made later if it is not there.
    pub fn file_or_planned(&self, path: PathBuf) -> Result<Content> {
        match fs::symlink_metadata(&path) {
            Ok(_) => self.file(&path),
            Err(_) => Ok(Content::File(path)),
        }
    }

    /// A file that was listed.
    pub fn content(&self, entry: &FolderEntry) -> Result<Content> {
        self.used.add(&entry.path);
        match &entry.fault {
            Some(fault) => Err(Error::invalid(&entry.path, fault)),
            None => Ok(Content::File(entry.path.clone())),
        }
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
                self.skip(&entry.path, fault);
            } else if entry.is_dir {
                for file in self.files(&entry.path)? {
                    files.push(SourceFile {
                        path: Path::new(&entry.name).join(file.path),
                        ..file
                    });
                }
            } else {
                let metadata = fs::metadata(&entry.path).at(&entry.path)?;
                self.used.add(&entry.path);
                files.push(source_file(entry.name.into(), &entry.path, &metadata));
            }
        }
        Ok(files)
    }

    /// The files at and below the path `within` the package, each under its path in the package.
    pub fn files_at(&self, within: &Path) -> Result<Vec<SourceFile>> {
        let path = self.root.join(within);
        if path.is_dir() {
            let below = self.files(&path)?.into_iter();
            return Ok(below
                .map(|file| SourceFile {
                    path: within.join(&file.path),
                    ..file
                })
                .collect());
        }
        self.file(&path)?;
        Ok(vec![source_file(
            within.to_owned(),
            &path,
            &path.metadata().at(&path)?,
        )])
    }

    /// The program in a file or folder, named by its last component.
    pub fn program(&self, path: &Path) -> Result<Program> {
        self.check(path)?;
        if !path.is_dir() {
            self.used.add(path);
            return crate::read_program(path);
        }
        let files = self.files(path)?;
        if files.is_empty() {
            return Err(Error::invalid(path, "the folder holds no program"));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Program::new(name, Source::Files(files)))
    }

    /// Whether a file's name makes it a header, which is no program by itself.
    pub fn is_header(&self, path: &Path) -> bool {
        self.options.languages.is_header(&path.to_string_lossy())
    }

    /// The code of the language that a source file is in.
    pub fn language_of(&self, path: &Path) -> Option<&str> {
        let language = self.options.languages.of_file(&path.to_string_lossy());
        language.map(|language| language.id.as_str())
    }

    /// A checker, validator or generator. A lone source brings the headers that it includes.
    pub fn tool(&self, path: &Path) -> Result<Program> {
        let mut program = self.program(path)?;
        add_headers(&mut program, path, |header| {
            self.is_header(header) && self.file(header).is_ok()
        })?;
        crate::testlib::add_header(self, &mut program, path);
        Ok(program)
    }
}

/// The text of the settings file at `path`, without the end mark of DOS.
pub(crate) fn text_of(content: &Content, path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let reader = content.open().at(path)?;
    reader.take(MAX_TEXT + 1).read_to_end(&mut bytes).at(path)?;
    if bytes.len() as u64 > MAX_TEXT {
        return Err(Error::invalid(
            path,
            format!("too large: over {} MiB", MAX_TEXT >> 20),
        ));
    }
    Ok(to_text(&bytes).trim_end_matches(['\0', '\x1a']).to_owned())
}

/// A path is empty, or leaves the folder that it starts in.
#[derive(Debug, thiserror::Error)]
#[error("`{}` is not a path within the folder", .0.escape_debug())]
pub(crate) struct NotWithin(String);

/// `text` as a path that stays within a folder.
pub(crate) fn path_within(text: &str) -> Result<PathBuf, NotWithin> {
    let parts = Path::new(text).components();
    let path: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
    let stays = (path.components()).all(|part| matches!(part, Component::Normal(_)));
    match stays && !path.as_os_str().is_empty() && !text.contains('\0') {
        true => Ok(path),
        false => Err(NotWithin(text.into())),
    }
}
