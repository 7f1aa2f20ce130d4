//! The output folder: a new report replaces the old only when it is whole, and never replaces a
//! file that salto did not write.
//!
//! The report is made under `.salto/new`, and its few top-level entries are then renamed into
//! place. `.salto/written.json` has the hash of every file written. While the renames go on it
//! lists both reports' files, so a run that is killed there leaves nothing that the next refuses.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use salto_model::Progress;
use walkdir::WalkDir;

use crate::error::{Error, Result};

const OWN: &str = ".salto";

/// The hashes that a file may have, by its path in the folder.
type Written = BTreeMap<PathBuf, BTreeSet<String>>;

pub(crate) struct Folder {
    path: PathBuf,
    staging: PathBuf,
    written: Written,
    /// The system lets go of it however salto ends.
    _lock: File,
}

impl Folder {
    /// Makes and locks the folder, in which `files` must be absent or salto's own.
    pub fn take(path: &Path, files: &[&str], progress: &dyn Progress) -> Result<Self> {
        let own = path.join(OWN);
        let read_written = || {
            fs::read(own.join("written.json"))
                .ok()
                .and_then(|bytes| serde_json::from_slice(&bytes).ok())
                .unwrap_or_default()
        };
        let check = |written: &Written| {
            let foreign = files.iter().map(Path::new).find(|file| {
                path.join(file).symlink_metadata().is_ok() && !is_own(path, file, written)
            });
            foreign.map_or(Ok(()), |file| Err(refusal(path, file, written)))
        };
        if !own.exists() {
            // A folder that is refused is left exactly as it was.
            check(&Written::new())
                .or_else(|refused| if own.exists() { Ok(()) } else { Err(refused) })?;
        }
        let unusable = |cause: io::Error| match cause.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Error::writing(path)(cause),
            _ => Error::invalid(
                path,
                format!("{cause}; --out must be a folder that you can write to"),
            ),
        };
        fs::create_dir_all(&own).map_err(unusable)?;
        let lock = File::options()
            .create(true)
            .append(true)
            .open(own.join("lock"))
            .map_err(unusable)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            progress.warn(&format!(
                "waiting for another salto that is writing to {}",
                path.display()
            ));
            lock.lock().map_err(unusable)?;
        }
        let folder = Self {
            path: path.to_owned(),
            staging: own.join("new"),
            written: read_written(),
            _lock: lock,
        };
        check(&folder.written)?;
        match fs::remove_dir_all(&folder.staging) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(unusable(cause)),
            _ => Ok(folder),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds a file to the new report.
    pub fn stage(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.staging.join(&name);
        let write = || {
            let file = File::create_new(&path).or_else(|_| {
                fs::create_dir_all(path.parent().unwrap_or(&self.staging))?;
                File::create_new(&path)
            });
            let mut file = BufWriter::new(file?);
            fill(&mut file)?;
            let file = file.into_inner().map_err(io::IntoInnerError::into_error)?;
            // The gradebooks are to survive a power cut too; the pages are too many to wait for.
            if path.parent() == Some(&self.staging) {
                file.sync_data()
            } else {
                Ok(())
            }
        };
        write().map_err(Error::writing(&self.path.join(name)))
    }

    /// Puts the new report in place, in the order of `names`. What salto wrote under those names
    /// before, and has not written again, goes.
    pub fn publish(&mut self, names: &[&str]) -> Result<()> {
        let failed = Error::writing(&self.path);
        let mut new = Written::new();
        for file in files_below(&self.staging, "").map_err(&failed)? {
            let hash = hash(&self.staging.join(&file)).map_err(&failed)?;
            new.insert(file, [hash].into());
        }
        let (mut own, mut foreign) = (BTreeSet::new(), BTreeSet::new());
        for name in names {
            for file in files_below(&self.path, name).map_err(&failed)? {
                if is_own(&self.path, &file, &self.written) {
                    &mut own
                } else {
                    &mut foreign
                }
                .insert(file);
            }
        }
        let is_in_the_way = |file: &&PathBuf| {
            new.range((*file).clone()..)
                .next()
                .is_some_and(|(next, _)| next.starts_with(file))
        };
        if let Some(file) = foreign.iter().find(is_in_the_way) {
            return Err(refusal(&self.path, file, &self.written));
        }

        let mut both = new.clone();
        for file in &own {
            both.entry(file.clone())
                .or_default()
                .extend(self.written[file].iter().cloned());
        }
        self.record(&both).map_err(&failed)?;
        for name in names {
            let (from, to) = (self.staging.join(name), self.path.join(name));
            let is_all_own = !foreign.iter().any(|file| file.starts_with(name));
            let swapped = is_all_own
                && (fs::rename(&from, &to).is_ok()
                    || renameat_with(CWD, &from, CWD, &to, RenameFlags::EXCHANGE).is_ok());
            if !swapped {
                let stale = own
                    .iter()
                    .filter(|file| file.starts_with(name) && !new.contains_key(*file));
                self.merge(stale, new.keys().filter(|file| file.starts_with(name)))
                    .map_err(&failed)?;
            }
        }
        self.record(&new).map_err(&failed)?;
        drop(failed);
        self.written = new;
        Ok(())
    }

    /// File by file, for a folder that holds the teacher's files too or that cannot be swapped.
    fn merge<'a>(
        &self,
        stale: impl Iterator<Item = &'a PathBuf>,
        new: impl Iterator<Item = &'a PathBuf>,
    ) -> io::Result<()> {
        for file in stale {
            fs::remove_file(self.path.join(file))?;
            let mut folders = file
                .ancestors()
                .skip(1)
                .filter(|folder| !folder.as_os_str().is_empty());
            folders.all(|folder| fs::remove_dir(self.path.join(folder)).is_ok());
        }
        for file in new {
            let to = self.path.join(file);
            fs::create_dir_all(to.parent().unwrap_or(&self.path))?;
            fs::rename(self.staging.join(file), to)?;
        }
        Ok(())
    }

    fn record(&self, written: &Written) -> io::Result<()> {
        let (draft, path) = (
            self.path.join(OWN).join("written.new"),
            self.path.join(OWN).join("written.json"),
        );
        fs::write(&draft, serde_json::to_vec(written)?)?;
        File::open(&draft)?.sync_data()?;
        fs::rename(draft, path)
    }
}

impl Drop for Folder {
    /// After a full disk, this gives the space back.
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.staging);
    }
}

/// All but the folders at or below `root/name`, as paths from `root`. Links are not followed.
fn files_below(root: &Path, name: &str) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if root.join(name).symlink_metadata().is_ok() {
        for entry in WalkDir::new(root.join(name)).follow_root_links(false) {
            let entry = entry?;
            if !entry.file_type().is_dir() {
                files.extend(entry.path().strip_prefix(root).map(Path::to_owned));
            }
        }
    }
    Ok(files)
}

fn hash(path: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new()
        .update_reader(File::open(path)?)?
        .finalize()
        .to_hex()[..32]
        .to_owned())
}

fn is_own(root: &Path, file: &Path, written: &Written) -> bool {
    let path = root.join(file);
    written.get(file).is_some_and(|hashes| {
        path.symlink_metadata()
            .is_ok_and(|metadata| metadata.is_file())
            && hash(&path).is_ok_and(|hash| hashes.contains(&hash))
    })
}

fn refusal(root: &Path, file: &Path, written: &Written) -> Error {
    let why = if written.contains_key(file) {
        "it was changed after salto wrote it"
    } else {
        "salto did not write it"
    };
    Error::invalid(
        &root.join(file),
        format!("{why}, so it will not be overwritten; move it away, or choose another --out"),
    )
}
