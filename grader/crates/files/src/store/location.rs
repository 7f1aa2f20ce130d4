//! Where the store lives.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, io};

use etcetera::{BaseStrategy, choose_base_strategy};

use super::Error;

/// The store is a folder of its own below the one that the user names, since salto deletes from it.
const NAME: &str = "store-1";
/// NFS, SMB, SMB2, CIFS and AFS, on which SQLite's write-ahead log does not work.
const NETWORK_FILE_SYSTEMS: [u32; 5] = [0x6969, 0x517B, 0xFE53_4D42, 0xFF53_4D42, 0x5346_414F];

pub(super) fn create(base: Option<&Path>) -> Result<PathBuf, Error> {
    if let Some(base) = base {
        return private(&base.join(NAME)).map_err(|cause| Error::NoStore {
            path: base.to_owned(),
            cause,
        });
    }
    let cache = choose_base_strategy().ok().map(|dirs| dirs.cache_dir());
    if let Some(dir) = cache
        .filter(|cache| cache.is_absolute() && !is_remote(cache))
        .and_then(|cache| private(&cache.join("salto").join(NAME)).ok())
    {
        return Ok(dir);
    }
    let name = format!("salto-{}", rustix::process::geteuid().as_raw());
    let local = |parent: &Path| own(&parent.join(&name)).and_then(|base| private(&base.join(NAME)));
    let temporary = env::temp_dir();
    local(Path::new("/var/tmp"))
        .or_else(|_| local(&temporary))
        .map_err(|cause| Error::NoStore {
            path: temporary,
            cause,
        })
}

fn is_remote(path: &Path) -> bool {
    let status = path
        .ancestors()
        .find_map(|folder| rustix::fs::statfs(folder).ok());
    status.is_some_and(|status| NETWORK_FILE_SYSTEMS.contains(&(status.f_type as u32)))
}

/// Makes a folder that only the user can enter: it will hold answers.
fn private(path: &Path) -> io::Result<PathBuf> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?;
    path.canonicalize()
}

/// Makes a folder in a place that others can write to, where it may have been planted.
fn own(path: &Path) -> io::Result<PathBuf> {
    let real = private(path)?;
    let meta = fs::symlink_metadata(path)?;
    if meta.is_dir() && meta.uid() == rustix::process::geteuid().as_raw() {
        Ok(real)
    } else {
        Err(io::Error::other(format!(
            "{} belongs to someone else",
            path.display()
        )))
    }
}
