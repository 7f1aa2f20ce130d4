//! One entry of a folder or an archive, and the scratch file that holds what was unpacked.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use salto_files::archive::Refusal;

use crate::error::{Error, Result};
use crate::{limits, platform};

/// An entry. No part of its path is empty, `.` or `..`.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub path: Vec<String>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    /// Kept so that a student whose folder is empty is still seen.
    Folder,
    /// A `.git` folder, at this place on the disk.
    Repository(PathBuf),
    File {
        data: Data,
        executable: bool,
    },
    /// An editor's copy of a source file, which is never graded.
    Backup,
    Unreadable(FileError),
}

/// Why a file of a download cannot be read.
#[derive(Clone, Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum FileError {
    #[error(transparent)]
    Archive(#[from] Refusal),
    #[error(transparent)]
    Io(Arc<io::Error>),
    #[error("it is a link or a special file, which salto does not follow")]
    Link,
    #[error("archives are nested more than {} deep", limits::NESTING)]
    NestedTooDeep,
    #[error("the path {0} leaves the archive")]
    HoldsEscapingPath(String),
    #[error("it is a PDF or a word processor's document, not source code")]
    Document,
}

impl From<io::Error> for FileError {
    fn from(cause: io::Error) -> Self {
        Self::Io(cause.into())
    }
}

/// Where a file's bytes are.
#[derive(Clone, Debug)]
pub(crate) enum Data {
    Disk(PathBuf),
    Unpacked(Window),
}

impl Item {
    /// What stands for an attempt in which the student has no file.
    pub fn empty_folder() -> Self {
        Self {
            path: Vec::new(),
            body: Body::Folder,
        }
    }

    pub fn label_with_error(&self) -> String {
        match &self.body {
            Body::Unreadable(cause) => format!("{} (refused: {cause})", self.label()),
            _ => self.label(),
        }
    }

    /// Whether its path in an archive pointed outside the archive.
    pub fn escapes_archive(&self) -> bool {
        matches!(
            self.body,
            Body::Unreadable(FileError::Archive(Refusal::PathLeavesArchive))
        )
    }

    /// Up to `most` bytes from its start, if it is a file that can be read.
    pub fn head(&self, most: u64) -> Option<Vec<u8>> {
        self.data()?.head(most).ok()
    }

    /// The same as text.
    pub fn text(&self, most: u64) -> Option<String> {
        Some(salto_files::to_text(&self.head(most)?))
    }

    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn label(&self) -> String {
        self.path.join("/")
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.body, Body::Folder | Body::Repository(_))
    }

    pub fn data(&self) -> Option<&Data> {
        match &self.body {
            Body::File { data, .. } => Some(data),
            _ => None,
        }
    }
}

/// Whether a name is of something that editors, archivers and build tools leave about.
pub(crate) fn is_junk(name: &str) -> bool {
    const GENERATED: [&str; 3] = ["node_modules", "site-packages", "CMakeFiles"];
    // A student who has one name only is often registered with `.` for the other.
    (salto_files::is_junk(name) || GENERATED.contains(&name) || name.starts_with("cmake-build-"))
        && (name.starts_with("._") || !platform::is_platform_name(name))
}

/// Whether a name is junk that might yet be somebody's work.
pub(crate) fn could_be_work(name: &str) -> bool {
    const SURELY_NOT: [&str; 8] = [
        "._",
        ".git",
        ".DS_Store",
        "__MACOSX",
        ".idea",
        ".vscode",
        "Thumbs.db",
        "desktop.ini",
    ];
    is_junk(name)
        && !SURELY_NOT.iter().any(|start| name.starts_with(start))
        && !name.ends_with(":Zone.Identifier")
}

impl Data {
    pub fn open(&self) -> io::Result<Window> {
        match self {
            Self::Unpacked(window) => Ok(window.clone()),
            Self::Disk(path) => {
                let file = File::open(path)?;
                let len = file.metadata()?.len();
                Ok(Window {
                    file: file.into(),
                    start: 0,
                    len,
                    at: 0,
                })
            }
        }
    }

    /// Up to `most` bytes from the start.
    pub fn head(&self, most: u64) -> io::Result<Vec<u8>> {
        let window = self.open()?;
        let mut bytes = Vec::with_capacity(window.len.min(most) as usize);
        window.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// A stretch of a file, read as if it were the whole.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    file: Arc<File>,
    start: u64,
    pub len: u64,
    at: u64,
}

impl Read for Window {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.len.saturating_sub(self.at).min(buffer.len() as u64) as usize;
        if most == 0 {
            return Ok(0);
        }
        let count = self
            .file
            .read_at(&mut buffer[..most], self.start + self.at)?;
        self.at += count as u64;
        Ok(count)
    }
}

impl Seek for Window {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::End(by) => self.len.checked_add_signed(by),
            SeekFrom::Current(by) => self.at.checked_add_signed(by),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}

/// One nameless file for all that is unpacked. No name in an archive ever becomes a path, and
/// nothing is left behind when salto is killed.
pub(crate) struct Spool {
    file: Arc<File>,
    pub folder: PathBuf,
    /// Where the next file goes. Setting it back frees what came after.
    pub end: u64,
}

impl Spool {
    pub fn new(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).map_err(|cause| Error::scratch(folder, cause))?;
        Ok(Self {
            file: file.into(),
            folder: folder.to_owned(),
            end: 0,
        })
    }

    /// Copies all of `reader`.
    pub fn add(&mut self, reader: &mut dyn Read) -> io::Result<Window> {
        let (start, mut file) = (self.end, &*self.file);
        file.seek(SeekFrom::Start(start))?;
        let len = io::copy(reader, &mut file)?;
        self.end += len;
        Ok(Window {
            file: self.file.clone(),
            start,
            len,
            at: 0,
        })
    }
}

/// Whether `path` lies in a subfolder of a `venv`. Students do save their own files at its top.
pub(crate) fn is_within_venv(path: &[impl AsRef<str>]) -> bool {
    path.iter()
        .rev()
        .skip(2)
        .any(|part| part.as_ref() == "venv")
}
