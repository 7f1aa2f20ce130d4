//! Why a program could not be built. A compile error is not one of these: it is a verdict.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use crate::{DetectError, TableError};

/// A user's mistake or a fault of the machine.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum Error {
    #[error("cannot tell the language of {program}: {reason}")]
    UnknownLanguage {
        program: String,
        reason: DetectError,
    },
    /// `reason` is in words, since it may come from another machine.
    #[error("{program} needs {language}, but {reason}")]
    MissingToolchain {
        program: String,
        language: String,
        reason: String,
    },
    #[error("{}: {cause}", path.display())]
    LanguageFile { path: PathBuf, cause: TableError },
    #[error("cannot read {} of {program}: {cause}", path.display())]
    Unreadable {
        program: String,
        path: PathBuf,
        cause: io::Error,
    },
    #[error("the problem's own file {path} does not build:\n{log}")]
    BrokenTeachersFile { path: String, log: String },
    #[error(
        "with the problem's build flags and libraries, even an empty {language} program does not compile:\n{log}"
    )]
    BrokenBuildFlags { language: String, log: String },
    #[error(
        "the problem's build needs `{0}`, which is not installed, or not in the system's folders"
    )]
    MissingBuildTool(String),
    #[error(
        "the problem's build command `{command}` leaves no file `{path}`, which its `program` names"
    )]
    ProgramNotBuilt { command: String, path: String },

    #[error(
        "the problem's unit tests need {name}, which is not installed here; install it with `{command}`"
    )]
    MissingFramework { name: String, command: String },
    #[error("the problem's unit tests cannot be built: {0}")]
    BrokenTests(String),
    #[error(transparent)]
    Store(#[from] salto_files::store::Error),
    #[error("cannot use the files of a build: {0}")]
    Io(#[from] io::Error),
    #[error("cannot run the compiler: {0}")]
    Sandbox(#[from] salto_sandbox::Error),
    #[error("the compiler fails on an empty {language} program too:\n{log}")]
    BrokenCompiler { language: String, log: String },
    #[error("{language} is installed, but cannot run an empty program in the sandbox:\n{log}")]
    BrokenRuntime { language: String, log: String },
    #[error(
        "the compiler failed for lack of disk space or another resource of this machine:\n{log}"
    )]
    OutOfResources { log: String },
    #[error("the machine is too busy: the compiler got {cpu:.1?} of processor time in {wall:.0?}")]
    Overloaded { cpu: Duration, wall: Duration },
    #[error("the compiler was ended from outside, by signal {0}")]
    CompilerKilled(i32),
}

impl salto_model::Blame for Error {
    fn is_users_mistake(&self) -> bool {
        matches!(
            self,
            Self::UnknownLanguage { .. }
                | Self::MissingToolchain { .. }
                | Self::LanguageFile { .. }
                | Self::Unreadable { .. }
                | Self::BrokenTeachersFile { .. }
                | Self::BrokenBuildFlags { .. }
                | Self::BrokenTests(_)
                | Self::MissingBuildTool(_)
                | Self::ProgramNotBuilt { .. }
        )
    }
}
