//! What a sandbox enforces on this machine, in words.

use serde::{Deserialize, Serialize};

/// One kind of protection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Protection {
    /// What it is about: `files`, `network`, …
    pub name: &'static str,
    /// Whether runs are held to it.
    pub in_force: bool,
    /// How, or what happens instead.
    pub how: String,
}

/// A tier, with what was found out about the host while setting it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Confinement {
    Namespaces(Identity),
    Landlock {
        abi: u32,
        /// Whether the launcher can read the paths in a run's system calls.
        sees_paths: bool,
    },
    None,
}

/// Who runs are on the host, in the `namespaces` tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u8)]
pub(crate) enum Identity {
    /// The ordinary user who started salto.
    Caller,
    /// `nobody`, since root started salto.
    Nobody,
    /// Root, where no other user exists. `RLIMIT_NPROC` may not apply to it.
    Root,
}

impl Confinement {
    /// `supervised` says whether the seccomp filter can pass calls to the launcher.
    pub fn protections(self, supervised: bool) -> Vec<Protection> {
        let enforced = |name, how: &str| Protection {
            name,
            in_force: true,
            how: how.to_owned(),
        };
        let missing = |name, how: &str| Protection {
            name,
            in_force: false,
            how: how.to_owned(),
        };
        let mut list = match self {
            Self::Namespaces(identity) => vec![
                enforced(
                    "files",
                    "a read-only root folder with only the system and the program in it",
                ),
                enforced(
                    "network",
                    "an empty network namespace; only Unix sockets within the run",
                ),
                enforced(
                    "processes",
                    "capped per run; no others are visible; none outlives its run",
                ),
                enforced(
                    "disk",
                    "a scratch folder and /tmp in memory, of fixed size, emptied after each run",
                ),
                enforced(
                    "user",
                    if identity == Identity::Nobody {
                        "nobody, not root"
                    } else {
                        "yours, with no capabilities"
                    },
                ),
            ],
            Self::Landlock { abi, sees_paths } => vec![
                enforced(
                    "files",
                    &match sees_paths {
                        true => format!(
                            "Landlock ABI {abi}; names outside can be guessed, but not sizes or contents"
                        ),
                        false => format!(
                            "Landlock ABI {abi}; since this host forbids ptrace, /tmp is not \
                             writable, and sizes outside can be looked up"
                        ),
                    },
                ),
                enforced("network", "only Unix sockets within the run"),
                enforced(
                    "processes",
                    "capped per run; no others can be signalled or read; none outlives its run",
                ),
                enforced(
                    "disk",
                    "a private scratch folder, measured every 10 ms, emptied after each run",
                ),
                enforced("user", "yours, with no capabilities"),
            ],
            Self::None => vec![
                missing("files", "a program can read and change all that you can"),
                missing("network", "open"),
                missing(
                    "processes",
                    "not capped, and one that detaches itself outlives its run",
                ),
                missing("disk", "only the scratch folder is measured"),
                missing("user", "yours, with all your rights"),
            ],
        };
        list.extend(match self {
            Self::None => [
                missing("environment", "passed on"),
                missing("syscalls", "not filtered"),
            ],
            _ => [
                enforced("environment", "replaced"),
                enforced("syscalls", "a seccomp allow-list"),
            ],
        });
        let memory = if supervised {
            "resident memory over all processes, with shared memory and scratch files"
        } else {
            "resident memory over all processes, with scratch files; shared memory only while mapped"
        };
        list.extend([
            enforced(
                "time",
                "CPU time over all processes, and a looser limit on the clock",
            ),
            enforced("memory", memory),
            enforced("output", "cut at the limit, on each stream"),
        ]);
        list
    }
}
