//! A program's files, held in memory.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::{Arc, OnceLock};

use salto_model::{ByteSize, SourceFile};
use salto_sandbox::{Blob, ScratchFile};
use serde::Serialize;

use crate::syntax::Code;
use crate::{Error, Syntax, path};

/// The most that a program's files may hold together.
const LARGEST_PROGRAM: ByteSize = ByteSize::mib(512);

/// Who supplied a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Program,
    /// The package's `include/` folder.
    Package,
    /// salto, the language table or the compiler.
    Generated,
}

#[derive(Clone, Debug)]
pub(crate) struct File {
    /// Relative, with `/` between its parts.
    pub path: String,
    pub executable: bool,
    pub origin: Origin,
    bytes: Arc<[u8]>,
    /// Shared among copies, so that the same bytes are parsed once.
    code: Arc<OnceLock<Arc<Code>>>,
}

/// As it counts in a key.
impl Serialize for File {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.path, self.executable, blake3::hash(&self.bytes)).serialize(serializer)
    }
}

impl File {
    pub fn generated(path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.to_owned(),
            executable: false,
            origin: Origin::Generated,
            bytes: bytes.into().into(),
            code: Arc::default(),
        }
    }

    /// The same file, as if `origin` had supplied it. Generated files are never compiled as sources.
    pub fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// The files that the language table gives as names and texts.
    pub fn generated_from(texts: &BTreeMap<String, String>) -> Vec<Self> {
        texts
            .iter()
            .map(|(path, text)| Self::generated(path, text.as_str()))
            .collect()
    }

    /// Reads `files`, in the order of their paths.
    pub fn read_all(
        program: &str,
        files: &[SourceFile],
        origin: Origin,
    ) -> Result<Vec<Self>, Error> {
        let mut room = LARGEST_PROGRAM.0;
        let mut read = |file: &SourceFile| {
            if !path::stays_inside(&file.path) {
                return Err(io::Error::other(
                    "its name leads out of the program's folder",
                ));
            }
            let mut bytes = Vec::new();
            file.content
                .open()?
                .take(room + 1)
                .read_to_end(&mut bytes)?;
            let too_large =
                || io::Error::other(format!("a program may hold at most {LARGEST_PROGRAM}"));
            room = room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
            // Bytes that are not UTF-8 are spelled out, so that different names stay different.
            let mut path = String::new();
            for chunk in file.path.as_os_str().as_encoded_bytes().utf8_chunks() {
                path += chunk.valid();
                path.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
            }
            Ok(Self {
                executable: file.executable,
                origin,
                ..Self::generated(path.trim_start_matches("./"), bytes)
            })
        };
        let with_name = |file: &SourceFile| {
            read(file).map_err(|cause| Error::Unreadable {
                program: program.to_owned(),
                path: file.path.clone(),
                cause,
            })
        };
        let mut all: Vec<Self> = files.iter().map(with_name).collect::<Result<_, _>>()?;
        all.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(all)
    }

    /// A file that a run left in the folder `below`. Where the sandbox forbids `chmod`, only its
    /// first bytes say that it is a program.
    pub fn collected(file: &ScratchFile, below: &str) -> io::Result<Self> {
        let path = file.path.strip_prefix(below).unwrap_or(&file.path);
        let mut made = Self::generated(&path.to_string_lossy(), file.content.to_vec()?);
        made.executable = file.executable || made.can_be_executed();
        Ok(made)
    }

    pub fn to_scratch(&self) -> io::Result<ScratchFile> {
        Ok(ScratchFile {
            path: self.path.clone().into(),
            content: Blob::from_bytes(&self.bytes)?,
            executable: self.executable,
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn set_bytes(&mut self, bytes: Vec<u8>) {
        (self.bytes, self.code) = (bytes.into(), Arc::default());
    }

    pub fn code(&self, syntax: Syntax) -> Arc<Code> {
        let parse = || Arc::new(Code::new(self.bytes.clone(), syntax));
        Some(self.code.get_or_init(parse).clone())
            .filter(|code| code.syntax == syntax)
            .unwrap_or_else(parse)
    }

    pub fn name(&self) -> &str {
        path::name(&self.path)
    }

    pub fn stem(&self) -> &str {
        path::stem(&self.path)
    }

    pub fn extension(&self) -> &str {
        path::extension(&self.path)
    }

    pub fn folder(&self) -> &str {
        path::folder(&self.path)
    }

    pub fn is_elf(&self) -> bool {
        self.bytes.starts_with(b"\x7fELF")
    }

    /// Whether it is a binary or has a `#!` line.
    pub fn can_be_executed(&self) -> bool {
        self.is_elf() || self.shebang().is_some()
    }

    /// The words after `#!`, without a leading `env` and its options. There is at least one.
    pub fn shebang(&self) -> Option<Vec<String>> {
        let rest = self
            .bytes
            .strip_prefix("\u{feff}".as_bytes())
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
