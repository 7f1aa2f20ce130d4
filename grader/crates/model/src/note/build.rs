//! Remarks from building a program.

use derive_more::Display;
use serde::{Deserialize, Serialize};

use crate::ByteSize;

/// What was noticed or changed in building a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
pub enum BuildNote {
    /// Something was done with one file.
    #[display("{path}: {change}")]
    File {
        /// The file, within the program.
        path: String,
        /// What was done.
        change: FileChange,
    },
    /// It compiled only with other options, which the language table describes in these words.
    #[display("{_0}")]
    CompilerOptions(String),
    /// It was built in another language than its extension says.
    #[display("built as {used}, since it cannot be built as {usual}")]
    OtherLanguage {
        /// The name of the language that was used.
        used: String,
        /// The name of the language that its extension stands for.
        usual: String,
    },
    /// One of the problem's functions is missing. This is how the language declares it.
    #[display("no function fits `{_0}`, so the cases that call it fail")]
    MissingFunction(String),
    /// Some data files are past the limits of the working folder.
    #[display(
        "{first}{}: not in the working folder, which holds at most {most_files} data files and {most_size}",
        if *others > 0 { format!(" and {others} more") } else { String::new() }
    )]
    DataLeftOut {
        /// The first such file.
        first: String,
        /// How many more there are.
        others: usize,
        /// The limit on their number.
        most_files: usize,
        /// The limit on their total size.
        most_size: ByteSize,
    },
}

/// What was done with one file of a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[expect(missing_docs, reason = "each message says it")]
pub enum FileChange {
    #[display("converted from {_0} to UTF-8")]
    ConvertedEncoding(String),
    #[display("dropped its byte order mark")]
    DroppedByteOrderMark,
    #[display("read as UTF-8, though it declares {_0}")]
    IgnoredDeclaredEncoding(String),
    #[display("dropped the end-of-file marks after its last line")]
    DroppedEndMarks,
    #[display("replaced non-breaking or invisible spaces in its code")]
    ReplacedOddSpaces,
    #[display("converted to plain UTF-8 with Unix line ends")]
    ConvertedLineEnds,
    #[display("built as {path}, {reason}")]
    Renamed { path: String, reason: RenameReason },
    #[display("{written} became {real}, which Windows takes for the same")]
    CorrectedFileName { written: String, real: String },
    #[display("reads standard input instead of the local file {_0}")]
    ReadsStandardInput(String),
    #[display("writes to standard output instead of the local file {_0}")]
    WritesStandardOutput(String),
    #[display("dropped a call that only pauses or clears the Windows console")]
    DroppedConsoleCall,
    #[display("dropped its last `{_0}()`, which only waits for a key before the window closes")]
    DroppedClosingRead(String),

    #[display("replaced by the problem's own file")]
    ReplacedByTeachers,
    #[display("not used, since the problem has no build command")]
    UnusedMakefile,
    #[display("not used, since the problem has its own tests and settings")]
    UnusedTests,

    #[display("taken as the entry point")]
    GuessedEntryPoint,
    #[display("started at class {_0}, which has its `main`")]
    StartedClass(String),
    #[display("left out, since {_0} has a `main` too")]
    LeftOutSecondMain(String),

    #[display("replaced Visual Studio's own functions and types with the standard ones")]
    ReplacedVisualStudioNames,
    #[display("replaced Windows' `%I64` in formats with `%ll`")]
    ReplacedWindowsFormats,
    #[display("`void main` became `int main`")]
    ReplacedVoidMain,
    #[display("dropped its #include of {_0}, which only Windows has")]
    DroppedWindowsHeader(String),
    #[display("declared `gets`, which only older standards have")]
    DeclaredGets,
    #[display("replaced Visual Studio's `gets_s` with `gets`")]
    ReplacedSecureGets,
    #[display("added the missing `return` at the end of `{_0}`, whose result is never used")]
    AddedReturn(String),
    #[display("renamed `{_0}` to `{_0}_`, since the library has that name too")]
    RenamedGlobal(String),

    #[display("left out, since the program runs on the class path")]
    LeftOutModuleInfo,
    #[display("dropped its `package` line, whose name Java does not allow")]
    DroppedIllegalPackage,
    #[display("dropped its `package` line, which a file without a class may not have")]
    DroppedPackageOfCompactSource,
    #[display("dropped `public` from all classes but one, as Java demands of a file")]
    DroppedPublic,
    #[display("dropped its JUnit tests")]
    DroppedUnitTests,
    #[display("dropped an import that it does not use and this JDK does not have")]
    DroppedImport,
    #[display(
        "gets its input a line at a time, as from a keyboard, since it makes more than one `Scanner` or reader of `System.in`"
    )]
    ReadsLineByLine,

    #[display("its `main` is not run, since the problem's driver calls the function")]
    MainNotRun,
    #[display("called its `{_0}` through a function with the signature that the driver declares")]
    ForwardedFunction(String),
    #[display("made `{_0}` public for the problem's driver")]
    MadePublic(String),
    #[display("exported its functions to the problem's driver")]
    ExportedFunctions,
    #[display("dropped its crate attributes, since the problem's driver includes it")]
    DroppedCrateAttributes,
    #[display("renamed class {_0} to Submitted{_0}, since the problem's driver has that name")]
    RenamedClashingClass(String),
    #[display("renamed class {from} to {to}, which the problem's driver calls")]
    RenamedCalledClass { from: String, to: String },
    #[display("dropped `package {_0}`, so that the problem's driver finds its class")]
    DroppedPackageForDriver(String),
    #[display("calls `{_0}` on an object, since it is not static")]
    CallsOnInstance(String),
}

/// Why a file was built under another name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[expect(missing_docs, reason = "each message says it")]
pub enum RenameReason {
    #[display("the name of its public class")]
    PublicClass,
    #[display("since Java cannot make a class of its name")]
    IllegalClassName,
    #[display("since its name hides a module of the standard library")]
    HidesLibrary,
    #[display("the name that the problem's driver looks for")]
    WantedByDriver,
    #[display("since the problem's driver has its name")]
    TakenByDriver,
    #[display("where the problem's tests look for it")]
    WantedByTests,
}
