//! Finished builds on disk, and the small facts that are remembered about toolchains.
//!
//! `builds/KEY/` holds `build.json` and `files/`. It appears by one rename, and a run is shown
//! `files/` alone. Anything that is missing or damaged is made again.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::executable::Launch;
use crate::file::File;

/// Changes whenever this crate does.
pub(crate) const REVISION: &str = env!("SALTO_BUILD_REVISION");

pub(crate) fn hash(value: &impl Serialize) -> blake3::Hash {
    blake3::hash(&serde_json::to_vec(value).unwrap_or_else(|cause| cause.to_string().into_bytes()))
}

/// What a build says about itself.
#[derive(Debug, Default, Deserialize, Serialize)]
pub(crate) struct Record {
    pub notes: Vec<String>,
    pub log: String,
    /// `None` is a compile error.
    pub launch: Option<Launch>,
}

/// A build that is not yet stored.
#[derive(Debug, Default)]
pub(crate) struct Product {
    pub record: Record,
    pub files: Vec<File>,
    /// Whether the machine may have had a part in its failure, so that it must not be stored.
    pub doubtful: bool,
}

impl Product {
    /// A compile error that needed no compiler.
    pub fn refused(log: String) -> Self {
        Self {
            record: Record {
                log,
                ..Record::default()
            },
            ..Self::default()
        }
    }
}

#[derive(Deserialize, Serialize)]
struct Manifest<R> {
    record: R,
    sizes: Vec<(String, u64)>,
}

pub(crate) struct Store {
    root: PathBuf,
}

impl Store {
    pub fn open(root: &Path) -> Result<Self, Error> {
        let builds = root.join("builds");
        fs::create_dir_all(&builds).map_err(Error::store(builds))?;
        Ok(Self {
            root: fs::canonicalize(root).map_err(Error::store(root))?,
        })
    }

    fn entry(&self, key: &blake3::Hash) -> PathBuf {
        self.root.join("builds").join(key.to_hex().as_str())
    }

    /// The folder of a build's files.
    pub fn files(&self, key: &blake3::Hash) -> PathBuf {
        self.entry(key).join("files")
    }

    /// The stored build, if it is whole. It is marked as used.
    pub fn load(&self, key: &blake3::Hash) -> Option<Record> {
        let (entry, files) = (self.entry(key), self.files(key));
        let manifest: Manifest<Record> =
            serde_json::from_slice(&fs::read(entry.join("build.json")).ok()?).ok()?;
        let whole = manifest.sizes.iter().all(|(path, size)| {
            fs::metadata(files.join(path)).is_ok_and(|about| about.len() == *size)
        });
        // Failing to mark it only makes it an earlier choice for eviction.
        let _ = fs::File::open(entry).and_then(|folder| folder.set_modified(SystemTime::now()));
        whole.then_some(manifest.record)
    }

    /// Stores a build. The caller holds its lock, and has found no whole one.
    pub fn save(&self, key: &blake3::Hash, record: &Record, files: &[File]) -> Result<(), Error> {
        let entry = self.entry(key);
        let write = || {
            let builds = self.root.join("builds");
            fs::create_dir_all(&builds)?;
            let staging = tempfile::Builder::new()
                .prefix("unfinished-")
                .tempdir_in(builds)?;
            let root = staging.path().join("files");
            fs::create_dir(&root)?;
            let mut sizes = std::collections::BTreeMap::new();
            for file in files {
                let path = root.join(&file.path);
                fs::create_dir_all(path.parent().unwrap_or(&root))?;
                fs::write(&path, &file.bytes)?;
                fs::set_permissions(
                    path,
                    Permissions::from_mode(if file.executable { 0o755 } else { 0o644 }),
                )?;
                sizes.insert(file.path.clone(), file.bytes.len() as u64);
            }
            // A run may be another user, whatever the umask.
            for folder in walkdir::WalkDir::new(staging.path())
                .into_iter()
                .filter_entry(|entry| entry.file_type().is_dir())
            {
                fs::set_permissions(folder?.path(), Permissions::from_mode(0o755))?;
            }
            let manifest = Manifest {
                record,
                sizes: sizes.into_iter().collect(),
            };
            fs::write(
                staging.path().join("build.json"),
                serde_json::to_vec(&manifest)?,
            )?;
            if self.load(key).is_none() {
                match fs::remove_dir_all(&entry) {
                    Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
                    _ => fs::rename(staging.path(), &entry)
                        .or_else(|cause| self.load(key).map(drop).ok_or(cause))?,
                }
            }
            Ok(())
        };
        write().map_err(Error::store(&entry))
    }

    /// Waits until nobody else is making this build. Locks only save work, so where the file
    /// system has none, there is none.
    pub fn lock(&self, key: &blake3::Hash) -> Option<fs::File> {
        self.open_note(&format!("lock-{}", &key.to_hex()[..3]))
            .ok()
            .filter(|file| file.lock().is_ok())
    }

    /// Counts one more wish for `key`. From the `nth` on, one caller at a time gets a lock.
    pub fn wish(&self, key: &blake3::Hash, nth: u64) -> Option<fs::File> {
        let mut tally = self.open_note(&format!("wishes-{}", key.to_hex())).ok()?;
        let earlier = tally.metadata().ok()?.len();
        if earlier + 1 < nth {
            tally.write_all(b".").ok()?;
            return None;
        }
        tally.try_lock().is_ok().then_some(tally)
    }

    fn open_note(&self, name: &str) -> io::Result<fs::File> {
        let folder = self.root.join("toolchains");
        fs::create_dir_all(&folder)?;
        fs::File::options()
            .create(true)
            .append(true)
            .open(folder.join(name))
    }

    pub fn recall<T: DeserializeOwned>(&self, key: &blake3::Hash) -> Option<T> {
        serde_json::from_slice(
            &fs::read(self.root.join("toolchains").join(key.to_hex().as_str())).ok()?,
        )
        .ok()
    }

    /// A fact that cannot be written down is found out again next time.
    pub fn remember(&self, key: &blake3::Hash, fact: &impl Serialize) {
        let folder = self.root.join("toolchains");
        let write = || -> io::Result<()> {
            fs::create_dir_all(&folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&folder)?;
            file.write_all(&serde_json::to_vec(fact)?)?;
            file.persist(folder.join(key.to_hex().as_str()))?;
            Ok(())
        };
        let _ = write();
    }
}
