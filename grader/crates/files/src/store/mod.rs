//! What salto remembers between commands: records in SQLite, and files named by their hash.
//!
//! Everything here can be made again. So a record that cannot be read or written is only a
//! miss, and a damaged database is replaced.

mod folders;
mod location;
mod records;
mod trim;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use blake3::{Hash, Hasher};
use salto_model::{ByteSize, Content};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::folders::FolderFile;
use self::records::Records;

/// Why the store cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no place for the store.
    #[error("cannot keep the store in {}: {cause}; set SALTO_CACHE_DIR to a local folder that you can write to", path.display())]
    NoStore {
        /// The folder that was tried.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The store cannot be written.
    #[error("cannot write to the store at {}: {cause}", path.display())]
    Store {
        /// The part of the store.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl salto_model::Blame for Error {
    fn is_users_mistake(&self) -> bool {
        matches!(self, Self::NoStore { .. })
    }
}

/// Smaller files are hashed faster than their hash is looked up.
const REMEMBER_HASH_FROM: u64 = 64 << 10;
/// A file changed this recently might change again without its time stamp moving.
const SETTLED: Duration = Duration::from_secs(2);

/// The key of the record of `kind` that depends on `parts` and nothing else.
pub fn key(kind: &str, parts: &impl Serialize) -> Hash {
    let mut text = format!("{kind} ").into_bytes();
    if serde_json::to_writer(&mut text, parts).is_err() {
        // Parts that cannot be written down must not share a key.
        text.extend(format!("{:?}", SystemTime::now()).bytes());
    }
    blake3::hash(&text)
}

/// What changes whenever a file does.
pub fn stamp(meta: &fs::Metadata) -> impl Serialize + use<> {
    (
        meta.dev(),
        meta.ino(),
        meta.len(),
        meta.mtime(),
        meta.mtime_nsec(),
        meta.ctime(),
        meta.ctime_nsec(),
    )
}

/// The store. Any number of threads and commands can share one.
pub struct Store {
    dir: PathBuf,
    cap: ByteSize,
    records: Records,
    /// Identifies the running executable. Another one never sees this one's records, since a fix
    /// to salto can change any result.
    executable: Hash,
}

impl Store {
    /// Opens or creates the store below `base`, or else below the user's cache folder. Its oldest
    /// entries go when it is past `cap`.
    pub fn open(base: Option<&Path>, cap: ByteSize) -> Result<Self, Error> {
        let dir = location::create(base)?;
        let own_file = Path::new("/proc/self/exe");
        let about = fs::metadata(own_file).map_err(|cause| Error::Store {
            path: own_file.into(),
            cause,
        })?;
        Ok(Self {
            executable: key("executable", &stamp(&about)),
            records: Records::new(dir.join("records.sqlite")),
            dir,
            cap,
        })
    }

    /// Its folder. Whatever is directly within a subfolder is an entry, aged by its time stamp.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The record under `key`.
    pub fn get<T: DeserializeOwned>(&self, key: Hash) -> Option<T> {
        serde_json::from_slice(&self.records.get(self.own(key))?).ok()
    }

    /// Stores a record. It reaches the disk within a moment, and at the latest on [`Self::flush`].
    pub fn put(&self, key: Hash, value: &impl Serialize) {
        if let Ok(bytes) = serde_json::to_vec(value) {
            self.records.put(self.own(key), bytes);
        }
    }

    fn own(&self, key: Hash) -> Hash {
        blake3::keyed_hash(self.executable.as_bytes(), key.as_bytes())
    }

    /// Writes out the records that wait.
    pub fn flush(&self) {
        self.records.flush();
    }

    /// Removes the oldest entries if it is past its cap, unless that was looked at lately.
    pub fn trim(&self) {
        trim::when_due(&self.dir, self.cap, &self.records);
    }

    /// Why records could not be kept, if that happened.
    pub fn trouble(&self) -> Option<String> {
        self.records.trouble()
    }

    /// Stores all that `reader` yields, in a file named by its hash.
    pub fn put_blob(&self, mut reader: impl Read) -> Result<(Hash, PathBuf), Error> {
        let blobs = self.dir.join("blobs");
        let mut write = || {
            fs::create_dir_all(&blobs)?;
            let mut file = tempfile::NamedTempFile::new_in(&blobs)?;
            let (mut hasher, mut buffer) = (Hasher::new(), vec![0; 64 << 10]);
            while let count @ 1.. = reader.read(&mut buffer)? {
                hasher.update(&buffer[..count]);
                file.write_all(&buffer[..count])?;
            }
            let hash = hasher.finalize();
            let path = blobs.join(hash.to_hex().as_str());
            file.persist(&path)?;
            Ok((hash, path))
        };
        write().map_err(|cause| Error::Store {
            path: blobs.clone(),
            cause,
        })
    }

    /// The file that [`Self::put_blob`] made for `hash`, if it is still there and whole.
    pub fn blob(&self, hash: Hash) -> Option<PathBuf> {
        let path = self.dir.join("blobs").join(hash.to_hex().as_str());
        self.keep(&path);
        (self.digest(&Content::File(path.clone())).ok()? == hash).then_some(path)
    }

    /// Marks an entry as in use, so that it is not trimmed.
    pub fn keep(&self, entry: &Path) {
        // Leaving a recent time stamp alone keeps the entry's remembered hash valid.
        if trim::age(entry).is_some_and(|age| age > trim::IN_USE / 2) {
            let _ = File::open(entry).and_then(|file| file.set_modified(SystemTime::now()));
        }
    }

    /// The hash of `content`. That of a large file is remembered until the file changes.
    pub fn digest(&self, content: &Content) -> io::Result<Hash> {
        let path = match content {
            Content::Bytes(bytes) => return Ok(blake3::hash(bytes)),
            Content::File(path) => path,
        };
        let mut file = File::open(path)?;
        let meta = file.metadata()?;
        if meta.len() < REMEMBER_HASH_FROM {
            let mut bytes = vec![0; meta.len() as usize];
            file.read_exact(&mut bytes)?;
            return Ok(blake3::hash(&bytes));
        }
        let key = key("digest", &stamp(&meta));
        if let Some(hash) = self.get(key) {
            return Ok(hash);
        }
        let changed = SystemTime::UNIX_EPOCH + Duration::from_secs(meta.ctime().unsigned_abs());
        let settled = changed.elapsed().is_ok_and(|age| age > SETTLED);
        let hash = Hasher::new().update_reader(file)?.finalize();
        if settled {
            self.put(key, &hash);
        }
        Ok(hash)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.flush();
        self.trim();
    }
}
