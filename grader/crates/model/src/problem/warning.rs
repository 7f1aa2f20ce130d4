//! What the user should hear about a problem's files, though the problem can be used.

use std::fmt;
use std::path::PathBuf;

use derive_more::Display;

/// How many files one warning names before it counts the rest.
const MAX_NAMED: usize = 20;

/// One remark, on one file or on several alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warning {
    /// The files or folders. There is at least one.
    pub files: Vec<PathBuf>,
    /// The line, counted from 1, where the remark is on part of a file.
    pub line: Option<usize>,
    /// What is remarked.
    pub kind: WarningKind,
}

/// What a [`Warning`] says.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Display)]
pub enum WarningKind {
    /// Nothing in the problem refers to the file.
    #[display("not used")]
    Unused,
    /// The file or setting is left out, for this reason.
    #[display("not used: {_0}")]
    Skipped(String),
    /// The package asks for this, which salto lacks.
    #[display("not supported: {_0}")]
    Unsupported(String),
    /// The package departs from its format in this way, and is used all the same.
    #[display("{_0}")]
    Irregular(String),
    /// A settings file has a key that its format does not.
    #[display("unknown key `{}`; {suggestion}", key.escape_debug())]
    UnknownKey {
        /// As written.
        key: String,
        /// What may have been meant.
        suggestion: String,
    },
    /// An answer has no input beside it.
    #[display("an answer with no input, so it is not a test")]
    AnswerWithoutInput,
    /// A group's folder holds no cases.
    #[display("this group has no tests")]
    EmptyGroup,
    /// The problem depends on files outside its folder.
    #[display("some of its links lead out of its folder")]
    LinksLeaveFolder,
    /// An input's last line has no line end.
    #[display(
        "no final newline, so a program that reads up to one may fail or hang; \
         add it, unless that is meant"
    )]
    NoFinalNewline,
    /// Test files are not in Unicode, and this encoding was detected.
    #[display(
        "not UTF-8, so read as {_0}; state `encoding` in salto.yaml, \
         or `raw: true` for binary data"
    )]
    LegacyEncoding(String),
    /// A file of unit tests is neither a case nor a driver.
    #[display(
        "these unit tests are never run, so they decide no mark; to run them, move them out of \
         include/ and name them under `unit_tests` in salto.yaml"
    )]
    UnitTestsNeverRun,
    /// Unit tests are disabled, or skipped when the reference runs. These are their names.
    #[display("switched off, so not scored: {_0}")]
    TestsSwitchedOff(String),
    /// The reference fails the unit tests with these names.
    #[display("the reference fails {_0}; `salto judge` on it shows how")]
    ReferenceFailsTests(String),
    /// Every answer is empty, and nothing else is checked.
    #[display("every answer is empty, so a program that prints nothing gets full marks")]
    AllAnswersEmpty,
    /// There is no time limit, and none could be inferred.
    #[display(
        "it states no time limit, and no example could be timed here to infer one; \
         set it with --time-limit"
    )]
    TimeLimitNotInferred,
}

impl Warning {
    /// A warning on the whole of one file or folder.
    pub fn new(file: impl Into<PathBuf>, kind: WarningKind) -> Self {
        Self {
            files: vec![file.into()],
            line: None,
            kind,
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, file) in self.files.iter().take(MAX_NAMED).enumerate() {
            write!(f, "{}{}", if index > 0 { ", " } else { "" }, file.display())?;
        }
        if self.files.len() > MAX_NAMED {
            write!(f, " and {} more", self.files.len() - MAX_NAMED)?;
        }
        if let Some(line) = self.line {
            write!(f, ": line {line}")?;
        }
        write!(f, ": {}", self.kind)
    }
}
