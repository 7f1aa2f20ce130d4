//! Why a student has no judgement on a problem.

use derive_more::Display;
use serde::{Deserialize, Serialize};

use crate::ByteSize;
use crate::ShortList;

/// Why there is no judgement. Its `Display` also tells the teacher what to do.
#[derive(Clone, Debug, PartialEq, Eq, Display)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Ungraded {
    #[display("nothing was handed in")]
    NothingHandedIn,
    #[display("on the roster, but not in the download")]
    NotInDownload,
    #[display("{_0}")]
    UnreadableFiles(ShortList<SkippedFile>),
    #[display("no source file was handed in, only {_0}")]
    NoSource(ShortList),
    #[display("with {file}, the sources come to more than {limit} files")]
    TooManySources { file: String, limit: usize },
    #[display("with {file}, the sources come to more than {limit}")]
    SourcesTooLarge { file: String, limit: ByteSize },
    /// With the builder's message, which lists the languages that it knows.
    #[display("{_0}")]
    UnknownLanguage(String),
    #[display("more than one program: {_0}; keep the one that is to be graded")]
    SeveralPrograms(ShortList),
    #[display(
        "{_0} passes no case, and another of the files handed in may be the program; keep the one that is to be graded"
    )]
    ChosenProgramFails(String),
    #[display(
        "the program for {problem} seems to start in {files}; put it in a folder named {problem}"
    )]
    EntryPointElsewhere { problem: String, files: ShortList },
    #[display("no problem is named in {_0}; name each file or folder for its problem")]
    NamesNoProblem(ShortList),
    #[display("more than one problem is named in {_0}; name each file or folder for its problem")]
    NamesSeveralProblems(ShortList),
    #[display("the download has work under id {_0} with more than one name; keep one")]
    SharedId(String),
}

/// The kinds of [`Ungraded`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UngradedKind {
    /// Nothing was handed in.
    Missing,
    /// Something was, but no program could be read from it.
    Unreadable,
    /// It is unclear which program is meant, or whose it is.
    Ambiguous,
}

/// A file of an upload that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[display("{path}: {cause}")]
pub struct SkippedFile {
    /// Its path in the upload.
    pub path: String,
    /// The message of the error.
    pub cause: String,
}

impl Ungraded {
    /// The reason for the student, who cannot mend the download or the command.
    pub fn for_student(&self) -> String {
        match self {
            Self::NothingHandedIn | Self::NotInDownload => "no work of yours was found".into(),
            Self::UnknownLanguage(_) => "the grader does not know this program's language".into(),
            Self::SeveralPrograms(files) => format!("there is more than one program: {files}"),
            Self::ChosenProgramFails(file) => {
                format!("{file} passes no case, and another of your files may be the program")
            }
            Self::EntryPointElsewhere { problem, files } => {
                format!("the program for {problem} seems to start in {files}")
            }
            Self::NamesNoProblem(files) | Self::NamesSeveralProblems(files) => {
                format!("it is unclear which problem this is for: {files}")
            }
            Self::SharedId(_) => "it is unclear whose work this is".into(),
            Self::UnreadableFiles(_)
            | Self::NoSource(_)
            | Self::TooManySources { .. }
            | Self::SourcesTooLarge { .. } => self.to_string(),
        }
    }

    /// Its kind.
    pub fn kind(&self) -> UngradedKind {
        match self {
            Self::NothingHandedIn | Self::NotInDownload => UngradedKind::Missing,
            Self::UnreadableFiles(_)
            | Self::NoSource(_)
            | Self::TooManySources { .. }
            | Self::SourcesTooLarge { .. }
            | Self::UnknownLanguage(_) => UngradedKind::Unreadable,
            Self::SeveralPrograms(_)
            | Self::ChosenProgramFails(_)
            | Self::EntryPointElsewhere { .. }
            | Self::NamesNoProblem(_)
            | Self::NamesSeveralProblems(_)
            | Self::SharedId(_) => UngradedKind::Ambiguous,
        }
    }
}
