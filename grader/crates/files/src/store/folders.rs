//! Entries that are whole folders, such as builds.
//!
//! `AREA/KEY/` holds `manifest` and `files/`, and appears by one rename. The manifest has the
//! entry's record and the hash of every file, so a damaged entry is never used.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use blake3::Hash;
use salto_model::Content;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{Error, Store};

/// A file of a folder that is to be stored.
pub struct FolderFile<'a> {
    /// Its path within the folder.
    pub path: &'a str,
    /// Its contents.
    pub bytes: &'a [u8],
    /// Whether it gets an execute bit.
    pub executable: bool,
}

#[derive(Deserialize, Serialize)]
struct Manifest<R> {
    record: R,
    /// The hash and the permission bits of each file.
    files: BTreeMap<String, (Hash, u32)>,
}

impl Store {
    /// The record under `key` and the folder of its files, if both are as they were stored.
    pub fn folder<R: DeserializeOwned>(&self, area: &str, key: Hash) -> Option<(R, PathBuf)> {
        let entry = self.dir.join(area).join(key.to_hex().as_str());
        let stored = fs::read(entry.join("manifest")).ok()?;
        let (checksum, json) = stored.split_first_chunk()?;
        if blake3::hash(json) != *checksum {
            return None;
        }
        let manifest: Manifest<R> = serde_json::from_slice(json).ok()?;
        let folder = entry.join("files");
        let is_intact = |(name, (hash, mode)): (&String, &(Hash, u32))| {
            let path = folder.join(name);
            fs::metadata(&path).is_ok_and(|meta| meta.permissions().mode() & mode == *mode)
                && self
                    .digest(&Content::File(path))
                    .is_ok_and(|found| found == *hash)
        };
        self.keep(&entry);
        manifest
            .files
            .iter()
            .all(is_intact)
            .then_some((manifest.record, folder))
    }

    /// Stores `record` and `files` under `key`, and gives the folder of the files. An intact entry
    /// is replaced only if it has no files.
    pub fn put_folder(
        &self,
        area: &str,
        key: Hash,
        record: &impl Serialize,
        files: &[FolderFile],
    ) -> Result<PathBuf, Error> {
        let parent = self.dir.join(area);
        let entry = parent.join(key.to_hex().as_str());
        let is_stored = || {
            self.folder::<serde_json::Value>(area, key)
                .is_some_and(|(stored, folder)| {
                    let may_be_in_use =
                        fs::read_dir(folder).is_ok_and(|mut files| files.next().is_some());
                    may_be_in_use || serde_json::to_value(record).is_ok_and(|new| new == stored)
                })
        };
        let write = || {
            fs::create_dir_all(&parent)?;
            let staging = tempfile::Builder::new()
                .prefix("unfinished-")
                .tempdir_in(&parent)?;
            write_entry(staging.path(), record, files)?;
            if fs::rename(staging.path(), &entry).is_ok() || is_stored() {
                return Ok(());
            }
            // A damaged or outdated entry is in the way. Another process may be replacing it too.
            let _ = fs::remove_dir_all(&entry);
            fs::rename(staging.path(), &entry)
                .or_else(|cause| if is_stored() { Ok(()) } else { Err(cause) })
        };
        match write() {
            Ok(()) => Ok(entry.join("files")),
            Err(cause) => Err(Error::Store { path: entry, cause }),
        }
    }

    /// Waits until nobody else holds the lock for `key`. Keys share locks, so hold one at a time.
    /// A lock only saves work, so where the file system has none, this gives `None` at once.
    pub fn lock(&self, key: Hash) -> Option<File> {
        let file = self.open_lock_file(&key.to_hex()[..3]).ok()?;
        file.lock().is_ok().then_some(file)
    }

    /// Like [`Self::lock`], for a step within the work that such a lock is held for.
    pub fn lock_step(&self, key: Hash) -> Option<File> {
        let file = self
            .open_lock_file(&format!("step-{}", &key.to_hex()[..2]))
            .ok()?;
        file.lock().is_ok().then_some(file)
    }

    /// Counts one use of `key`. From the `nth` use on, gives a lock if nobody else holds it.
    pub fn try_lock_from_use(&self, key: Hash, nth: u64) -> Option<File> {
        let mut counter = self.open_lock_file(key.to_hex().as_str()).ok()?;
        if counter.metadata().ok()?.len() + 1 < nth {
            counter.write_all(b".").ok()?;
            return None;
        }
        counter.try_lock().is_ok().then_some(counter)
    }

    fn open_lock_file(&self, name: &str) -> io::Result<File> {
        let folder = self.dir.join("toolchains");
        fs::create_dir_all(&folder)?;
        File::options()
            .create(true)
            .append(true)
            .open(folder.join(format!("lock-{name}")))
    }
}

fn write_entry(entry: &Path, record: &impl Serialize, files: &[FolderFile]) -> io::Result<()> {
    let root = entry.join("files");
    fs::create_dir(&root)?;
    let mut manifest = Manifest {
        record,
        files: BTreeMap::new(),
    };
    for file in files {
        let (path, mode) = (
            root.join(file.path),
            if file.executable { 0o755 } else { 0o644 },
        );
        fs::create_dir_all(path.parent().unwrap_or(&root))?;
        fs::write(&path, file.bytes)?;
        fs::set_permissions(path, Permissions::from_mode(mode))?;
        manifest
            .files
            .insert(file.path.to_owned(), (blake3::hash(file.bytes), mode));
    }
    // A run may be another user, whatever the umask.
    for folder in WalkDir::new(entry)
        .into_iter()
        .filter_entry(|entry| entry.file_type().is_dir())
    {
        fs::set_permissions(folder?.path(), Permissions::from_mode(0o755))?;
    }
    let json = serde_json::to_vec(&manifest)?;
    fs::write(
        entry.join("manifest"),
        [blake3::hash(&json).as_bytes(), &json[..]].concat(),
    )
}
