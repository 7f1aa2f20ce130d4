//! Compile errors that salto gives by itself, without a compiler.

use derive_more::Display;
use salto_model::ByteSize;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Display)]
pub(crate) enum Refusal {
    #[display("This problem takes only {}, and the submission is {found}.", allowed.join(", "))]
    LanguageNotAllowed { allowed: Vec<String>, found: String },
    #[display("The submission holds {size} of code, and this problem allows {limit}.")]
    TooLarge { size: ByteSize, limit: ByteSize },
    #[display("This looks like Python 2, and was read as Python 3. {_0}\n")]
    Python2(&'static str),
    #[display("The program has no {_0} file.")]
    NoSource(String),
    #[display("The entry point {_0} is not among the program's files.")]
    EntryNotFound(String),
    #[display(
        "The program has no entry point. It needs `public static void main(String[] args)` in one of its classes."
    )]
    NoJavaMain,
    #[display(
        "The program has no entry point. It needs `public static void main(String[] args)` in class Main or the class named as its file, outside any package."
    )]
    NoPlainJavaMain,
    #[display(
        "This problem asks for a function, and the submission does not define it as expected:\n    {_0}\n"
    )]
    MissingFunction(String),
    #[display("This problem calls the submission's functions, so it must be source code in {_0}.")]
    NoDriver(&'static str),
    #[display("{path} redefines `{name}`, which belongs to the test framework.")]
    RedefinesAssertion { path: String, name: String },
    #[display(
        "The problem's tests use {_0}, which the submission does not define as they expect.\n"
    )]
    LacksNames(String),
    #[display("The problem's tests do not compile with this submission's declarations.\n")]
    DoesNotFitTests,
    #[display("The build command `{_0}` failed.\n")]
    BuildCommandFailed(String),
    #[display("The build command `{command}` left no file `{path}`.\n")]
    ProgramNotBuilt { command: String, path: String },
    #[display("The `#!` line of {_0} names salto itself, which a submission may not run.")]
    StartsSalto(String),
    #[display("{_0} cannot run here: it is cut short.")]
    TruncatedBinary(String),
    #[display("{_0} cannot run here: it was built for another kind of processor.")]
    ForeignBinary(String),
    #[display("{_0} cannot run here: it is an object file, not a linked program.")]
    ObjectFile(String),
    #[display("The `build` script left no file named `run`.\n")]
    NoRunFile,
    #[display("The `build` script failed.\n")]
    BuildScriptFailed,
}
