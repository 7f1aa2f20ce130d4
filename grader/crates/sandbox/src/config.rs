//! Which sandbox to use.

use std::path::PathBuf;

use salto_model::Tier;

/// What all runs of a sandbox share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// How runs are confined.
    pub tier: Tier,
    /// Files and folders that every run may read, beside the system's.
    pub allow_read: Vec<PathBuf>,
    /// Use no Landlock feature newer than this ABI version, as on an older kernel.
    pub landlock_abi_cap: Option<u32>,
}

impl Config {
    /// `tier`, with nothing extra readable.
    pub fn new(tier: Tier) -> Self {
        Self {
            tier,
            allow_read: Vec::new(),
            landlock_abi_cap: None,
        }
    }
}
