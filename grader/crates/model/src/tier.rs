//! The kinds of sandbox.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How runs are confined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// User, mount, PID, network and IPC namespaces, and seccomp.
    Namespaces,
    /// Landlock and seccomp, for hosts that forbid user namespaces.
    Landlock,
    /// No confinement. Time, memory and output are still measured and capped.
    None,
}

impl Tier {
    /// Every tier, strongest first.
    pub const ALL: [Self; 3] = [Self::Namespaces, Self::Landlock, Self::None];

    /// Its name in flags and reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        }
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Tier {
    type Err = UnknownTier;

    fn from_str(name: &str) -> Result<Self, UnknownTier> {
        let found = Self::ALL.into_iter().find(|tier| tier.name() == name);
        found.ok_or_else(|| UnknownTier(name.to_owned()))
    }
}

/// A name that is no [`Tier`]'s.
#[derive(Debug, thiserror::Error)]
#[error("there is no sandbox called `{0}`; choose namespaces, landlock or none")]
pub struct UnknownTier(String);
