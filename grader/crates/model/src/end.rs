//! How a process ended.

use serde::{Deserialize, Serialize};

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    /// With this exit status.
    Exited(i32),
    /// By this signal.
    Signaled(i32),
}

impl End {
    /// Whether it is by one of the signals with which users and systems stop processes.
    pub fn may_be_from_outside(self) -> bool {
        matches!(
            self,
            Self::Signaled(libc::SIGHUP | libc::SIGINT | libc::SIGKILL | libc::SIGTERM)
        )
    }

    /// How a process ended, to follow its name: "was killed by SIGSEGV (…)".
    pub fn in_words(self) -> String {
        const SIGNALS: [(i32, &str); 12] = [
            (
                libc::SIGSEGV,
                "SIGSEGV, a segmentation fault: a bad pointer, an index out of bounds or a stack overflow",
            ),
            (
                libc::SIGABRT,
                "SIGABRT, an abort: a failed assertion, an uncaught exception or damaged memory",
            ),
            (
                libc::SIGFPE,
                "SIGFPE, an arithmetic error, such as an integer division by zero",
            ),
            (
                libc::SIGILL,
                "SIGILL, an illegal instruction, often a function that ends without returning its value",
            ),
            (
                libc::SIGTRAP,
                "SIGTRAP, a trap, often a function that ends without returning its value",
            ),
            (libc::SIGBUS, "SIGBUS, a bus error: a bad memory access"),
            (libc::SIGPIPE, "SIGPIPE, a broken pipe"),
            (
                libc::SIGSYS,
                "SIGSYS, a system call that the sandbox forbids",
            ),
            (libc::SIGXFSZ, "SIGXFSZ, a file that grew too large"),
            (libc::SIGALRM, "SIGALRM, an alarm"),
            (libc::SIGTERM, "SIGTERM, a request to terminate"),
            (libc::SIGKILL, "SIGKILL, a request to stop at once"),
        ];
        match self {
            Self::Exited(status) => format!("exited with status {status}"),
            Self::Signaled(number) => match SIGNALS.iter().find(|(signal, _)| *signal == number) {
                Some((_, words)) => format!("was killed by {words}"),
                None => format!("was killed by signal {number}"),
            },
        }
    }
}
