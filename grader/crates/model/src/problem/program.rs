//! Anything that can be run: a submission, generator, validator, checker or reference.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Content;

/// A program, not yet built.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    /// What reports call it.
    pub name: String,
    /// What it is made of.
    pub source: Source,
    /// Its language's ICPC code, where that is stated rather than read off the file names.
    pub language: Option<String>,
    /// The file or class to start, where that is stated.
    pub entry_point: Option<String>,
    /// What was left out or changed when its files were gathered.
    pub notes: Vec<crate::Note>,
}

/// What a program is made of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// Sources, an executable, or a folder with `build` and `run` scripts.
    Files(Vec<SourceFile>),
    /// Part of salto itself, by the name that follows `builtin:`.
    Builtin(String),
}

/// One file of a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// Its path within the program, which never leaves it.
    pub path: PathBuf,
    /// Its bytes.
    pub content: Content,
    /// Whether it has an execute bit.
    pub executable: bool,
}

impl Program {
    /// Its files; none for a built-in.
    pub fn files(&self) -> &[SourceFile] {
        match &self.source {
            Source::Files(files) => files,
            Source::Builtin(_) => &[],
        }
    }

    /// A program whose language and entry point follow from its files.
    pub fn new(name: impl Into<String>, source: Source) -> Self {
        Self {
            name: name.into(),
            source,
            language: None,
            entry_point: None,
            notes: Vec::new(),
        }
    }
}
