//! Bytes that are in a file or in memory.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Where some bytes are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    /// In this file.
    File(PathBuf),
    /// In memory.
    Bytes(Arc<[u8]>),
}

impl Content {
    /// An answer that the reference has yet to make, and that is never stored in the problem.
    pub fn missing() -> Self {
        Self::File(PathBuf::new())
    }

    /// The bytes as they are, as a stream.
    pub fn open(&self) -> io::Result<impl Read + Send + use<>> {
        let reader: Box<dyn Read + Send> = match self {
            Self::File(path) => Box::new(File::open(path).map_err(|cause| named(path, cause))?),
            Self::Bytes(bytes) => Box::new(Cursor::new(bytes.clone())),
        };
        Ok(reader)
    }

    /// The bytes as they are.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        match self {
            Self::File(path) => fs::read(path).map_err(|cause| named(path, cause)),
            Self::Bytes(bytes) => Ok(bytes.to_vec()),
        }
    }

    /// How many bytes there are, as they are stored; 0 for a file that cannot be read.
    pub fn size(&self) -> u64 {
        match self {
            Self::File(path) => path.metadata().map_or(0, |about| about.len()),
            Self::Bytes(bytes) => bytes.len() as u64,
        }
    }

    /// The file, unless the bytes are in memory.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Bytes(_) => None,
        }
    }

    /// False for a file that a plan has yet to make.
    pub fn exists(&self) -> bool {
        self.path().is_none_or(Path::exists)
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::Bytes(text.as_bytes().into())
    }
}

fn named(path: &Path, cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
}
