//! The Landlock rules of the `landlock` tier. The seccomp filter covers what older versions of
//! Landlock do not.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use crate::system::DEVICES;

/// The first ABI version that keeps signals within a run, and the newest that salto uses.
pub(super) const SCOPED: u32 = 6;

/// With `no_new_privs`, which the filter sets, not even root gets them back by `exec`.
pub(super) fn drop_capabilities() -> io::Result<()> {
    let none = CapabilitySet::empty();
    Ok(set_capabilities(
        None,
        CapabilitySets {
            effective: none,
            permitted: none,
            inheritable: none,
        },
    )?)
}

/// Keeps the calling process from making, removing or moving files outside `scratch`, since the
/// supervisor does such things at a run's request.
pub(super) fn confine_launcher(version: u32, scratch: &Path) -> io::Result<()> {
    let abi = abi(version);
    let contents = AccessFs::WriteFile | AccessFs::Truncate | AccessFs::IoctlDev;
    let changes = AccessFs::from_write(abi) & !contents;
    let rules = create(abi, changes, false, [(scratch, changes)].into_iter());
    let confined = rules.and_then(RulesetCreated::restrict_self);
    confined.map(drop).map_err(io::Error::other)
}

/// Rules under which only `readable` can be read, and only `writable` changed.
pub(super) fn ruleset<'a>(
    version: u32,
    readable: impl Iterator<Item = &'a PathBuf>,
    writable: &[&'a PathBuf],
) -> io::Result<OwnedFd> {
    let abi = abi(version);
    let all = AccessFs::from_all(abi);
    let own = all & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock);
    let rules = readable
        .map(|path| (path.as_path(), AccessFs::from_read(abi)))
        .chain(DEVICES.map(|path| (Path::new(path), AccessFs::ReadFile | AccessFs::WriteFile)))
        .chain(writable.iter().map(|path| (path.as_path(), own)));
    let ruleset = create(abi, all, version >= SCOPED, rules).map_err(io::Error::other)?;
    Option::from(ruleset).ok_or_else(|| io::Error::other("Landlock is not enforced"))
}

fn abi(version: u32) -> ABI {
    ABI::from(version.min(SCOPED) as i32)
}

/// A ruleset that refuses the `handled` kinds of access, except as `rules` allow them.
fn create<'a>(
    abi: ABI,
    handled: BitFlags<AccessFs>,
    scoped: bool,
    rules: impl Iterator<Item = (&'a Path, BitFlags<AccessFs>)>,
) -> Result<RulesetCreated, RulesetError> {
    // By default the crate would silently enforce less than it is asked to.
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(handled)?;
    if scoped {
        ruleset = ruleset.scope(Scope::from_all(abi))?;
    }
    let mut ruleset = ruleset.create()?;
    for (path, mut access) in rules {
        let Ok(fd) = PathFd::new(path) else { continue };
        if !path.is_dir() {
            access &= AccessFs::from_file(abi);
        }
        ruleset = ruleset.add_rule(PathBeneath::new(fd, access))?;
    }
    Ok(ruleset)
}
