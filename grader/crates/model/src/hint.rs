//! Common reasons for a failure, in words that reveal nothing of the case.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A likely reason for a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hint {
    /// The output is right but for upper and lower case.
    Case,
    /// The output is right but for white space.
    Spacing,
    /// The output is right once prompts are taken out.
    Prompt,
    /// There is no output.
    NoOutput,
    /// It failed while reading past the end of the input.
    ReadPastEnd,
    /// It printed the answer and went on.
    DidNotEnd,
    /// It printed the answer and then exited with a status other than 0.
    ExitStatus,
    /// It timed out on a tiny input.
    EndlessLoop,
    /// It was asleep or blocked.
    Idle,
    /// It and the interactor were waiting for each other.
    Flush,
    /// It is an executable that cannot be started here.
    NotForThisMachine,
    /// It was accepted although an integer differs, because of a tolerance.
    LooseInteger,
    /// The output has the answer's numbers, written in another way.
    EqualNumbers,
    /// The output's numbers differ from the answer's only in their last digits.
    CloseNumbers,
    /// The answer is a transcript of a terminal: the output, with the typed input in between.
    AnswerHoldsInput,
    /// A testlib checker gave less than full points, and nothing says what they are out of.
    UnstatedCheckerScale,
    /// A case expects an exit status that an uncaught exception happened to give.
    ExpectedStatusFromCrash,
    /// The sandbox refused it a network socket.
    SandboxNetwork,
    /// The sandbox refused it System V IPC or a message queue.
    SandboxSharedIpc,
    /// The `landlock` sandbox refused it a new session or process group.
    SandboxNewSession,
    /// The `landlock` sandbox refused it one of the rarer uses of `/tmp`.
    SandboxTemporaryFolder,
}

impl Hint {
    /// Whether it is about the problem's settings, which only the teacher can change.
    pub fn is_for_teacher(self) -> bool {
        matches!(
            self,
            Self::LooseInteger | Self::UnstatedCheckerScale | Self::ExpectedStatusFromCrash
        )
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Case => "the output differs from the answer only in upper and lower case",
            Self::Spacing => "the output differs from the answer only in white space",
            Self::Prompt => "the output is right but for a prompt or label before it; print only the answer",
            Self::NoOutput => "the program printed nothing to standard output",
            Self::ReadPastEnd => "the program seems to wait for more input after the end of the input",
            Self::DidNotEnd => {
                "the program printed the right answer but did not stop; it may be waiting for input after the end of the input"
            }
            Self::ExitStatus => "the output is right, but a program must end with exit status 0",
            Self::EndlessLoop => {
                "this input is tiny, so look for a loop that never ends, such as one waiting for input after the end of the input"
            }
            Self::Idle => "the program was idle, not computing: it slept, or waited for something that never came",
            Self::Flush => "the program was idle, waiting for the judge; flush the output after each query",
            Self::NotForThisMachine => "the executable is damaged, or was built for another kind of machine",
            Self::EqualNumbers => "the numbers equal the answer's but are written in another way, as -0.00 and 0.00 are",
            Self::CloseNumbers => "the numbers differ from the answer's only in their last digits, and the comparison does not allow for that",
            Self::AnswerHoldsInput => "the answer also holds the typed input, as a terminal shows it; but for that, the output is right",
            Self::UnstatedCheckerScale => {
                "the checker's points were taken as the case's own points, which may be wrong: no --checker-scale says what they are out of"
            }
            Self::ExpectedStatusFromCrash => {
                "an expected exit status came from an uncaught exception; the case passed, since it does not check standard error for that"
            }
            Self::SandboxNetwork => "the sandbox is the likely cause: it allows no network sockets, not even to localhost",
            Self::SandboxSharedIpc => "the sandbox is the likely cause: it allows no System V IPC and no message queues; mmap, shm_open and sem_open work",
            Self::SandboxNewSession => "the landlock sandbox is the likely cause: it allows no setsid or setpgid",
            Self::SandboxTemporaryFolder => {
                "the landlock sandbox is the likely cause: in /tmp a program cannot enter a subfolder, execute a file, or make a named pipe or symbolic link; $TMPDIR allows all of these"
            }
            Self::LooseInteger => {
                "an integer that differs from the answer was accepted under the float tolerance; exact integers can be asked for in the comparison"
            }
        })
    }
}
