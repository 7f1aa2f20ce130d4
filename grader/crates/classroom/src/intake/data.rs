//! The bytes of a download's files: on the disk, or unpacked into one scratch file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};

/// Where a file's bytes are.
#[derive(Clone, Debug)]
pub(crate) enum Data {
    Disk(PathBuf),
    Unpacked(Window),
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
    len: u64,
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
