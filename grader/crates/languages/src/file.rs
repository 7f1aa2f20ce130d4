//! A program's files, held in memory.

use crate::path::stays_inside;
use std::io::{self, Read};

use salto_model::{ByteSize, SourceFile};
use salto_sandbox::{Blob, ScratchFile};

use crate::Error;

/// The most that a program's files may hold together.
const LARGEST_PROGRAM: ByteSize = ByteSize::mib(512);

/// Who supplied a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Program,
    /// The package's `include/` folder.
    Package,
    /// The language table, or the compiler.
    Toolchain,
}

#[derive(Clone, Debug)]
pub(crate) struct File {
    /// Relative, with `/` between its parts.
    pub path: String,
    pub bytes: Vec<u8>,
    pub executable: bool,
    pub origin: Origin,
}

impl File {
    pub fn made(path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.to_owned(),
            bytes: bytes.into(),
            executable: false,
            origin: Origin::Toolchain,
        }
    }

    /// Reads `files`, in the order of their paths.
    pub fn read_all(
        program: &str,
        files: &[SourceFile],
        origin: Origin,
    ) -> Result<Vec<Self>, Error> {
        let mut room = LARGEST_PROGRAM.0;
        let mut read = |file: &SourceFile| {
            if !stays_inside(&file.path) {
                return Err(io::Error::other(
                    "its name leads out of the program's folder",
                ));
            }
            let mut bytes = Vec::new();
            file.content
                .open()?
                .take(room + 1)
                .read_to_end(&mut bytes)?;
            room = room.checked_sub(bytes.len() as u64).ok_or_else(|| {
                io::Error::other(format!("a program may hold at most {LARGEST_PROGRAM}"))
            })?;
            // Bytes that are not UTF-8 are spelled out, so that different names stay different.
            let mut path = String::new();
            for chunk in file.path.as_os_str().as_encoded_bytes().utf8_chunks() {
                path += chunk.valid();
                path.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
            }
            Ok(Self {
                path: path.trim_start_matches("./").to_owned(),
                bytes,
                executable: file.executable,
                origin,
            })
        };
        let mut all = Vec::new();
        for file in files {
            all.push(read(file).map_err(|cause| Error::Unreadable {
                program: program.to_owned(),
                path: file.path.clone(),
                cause,
            })?);
        }
        all.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(all)
    }

    /// A file that a run left behind. Where the sandbox forbids `chmod`, only its first bytes say
    /// that it is a program.
    pub fn collected(file: &ScratchFile, below: &str) -> io::Result<Self> {
        let path = file.path.strip_prefix(below).unwrap_or(&file.path);
        let mut made = Self::made(&path.to_string_lossy(), file.content.to_vec()?);
        made.executable = file.executable || made.is_elf() || made.bytes.starts_with(b"#!");
        Ok(made)
    }

    pub fn to_scratch(&self) -> io::Result<ScratchFile> {
        Ok(ScratchFile {
            path: self.path.clone().into(),
            content: Blob::from_bytes(&self.bytes)?,
            executable: self.executable,
        })
    }

    /// The last part of its path.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn stem(&self) -> &str {
        self.name()
            .rsplit_once('.')
            .map_or(self.name(), |(stem, _)| stem)
    }

    pub fn extension(&self) -> &str {
        self.name()
            .rsplit_once('.')
            .map_or("", |(_, extension)| extension)
    }

    /// Its path without its name: empty, or ending in `/`.
    pub fn folder(&self) -> &str {
        &self.path[..self.path.len() - self.name().len()]
    }

    pub fn is_elf(&self) -> bool {
        self.bytes.starts_with(b"\x7fELF")
    }

    /// The words after `#!`, without a leading `env` and its options.
    pub fn shebang(&self) -> Option<Vec<String>> {
        let rest = self
            .bytes
            .strip_prefix(b"\xef\xbb\xbf")
            .unwrap_or(&self.bytes)
            .strip_prefix(b"#!")?;
        let line =
            String::from_utf8_lossy(rest.split(|&byte| matches!(byte, b'\n' | b'\r')).next()?);
        let mut words: Vec<String> = line.split_whitespace().map(str::to_owned).collect();
        if words.first()?.ends_with("/env") {
            let options = words[1..]
                .iter()
                .take_while(|word| word.starts_with('-') || word.contains('='))
                .count();
            words.drain(..=options);
        }
        // Rust's `#![attribute]` is no interpreter.
        (!words.first()?.starts_with('[')).then_some(words)
    }
}
