//! Changes many files of a folder at once: a killed command leaves all the old ones or all the new.
//!
//! New files are written below a hidden work folder. To commit, each top-level entry that changes
//! is completed there with hard links to the files that it keeps. One such entry is then swapped in
//! by a single rename. For several, a hard-linked copy of the whole folder as it will be takes the
//! folder's place by a single rename, while the real folder is updated out of sight; they are then
//! swapped back, since a shell may be standing in the real one.
//!
//! Where no such copy can be made (a mount point, a read-only parent, NFS), the entries are renamed
//! one by one, and the next [`FolderUpdate`] finishes what a killed one began.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use salto_model::{Blame, Content};
use walkdir::WalkDir;

/// The hidden folder in which an update is prepared.
pub const WORK_FOLDER: &str = ".salto-writing";
/// Within it: the new entries, the same once they are committed, an empty file for each entry to
/// remove, and the replaced entries.
const NEW: &str = "new";
const COMMITTED: &str = "committed";
const REMOVED: &str = "removed";
const OLD: &str = "old";
/// A folder with more files than this, such as a home folder, is not copied.
const MAX_LINKS: usize = 200_000;

/// A file or folder could not be written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct WriteError {
    /// The file or folder.
    pub path: PathBuf,
    /// What the system said.
    pub cause: io::Error,
}

impl Blame for WriteError {
    fn is_users_mistake(&self) -> bool {
        use ErrorKind::*;
        matches!(
            self.cause.kind(),
            PermissionDenied
                | ReadOnlyFilesystem
                | NotFound
                | NotADirectory
                | IsADirectory
                | AlreadyExists
                | InvalidFilename
        )
    }
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> WriteError + use<> {
    let path = path.to_owned();
    |cause| WriteError { path, cause }
}

/// Changes to a folder that take effect together. Dropping it without a commit changes nothing.
/// All paths are relative to the folder.
#[derive(Debug)]
pub struct FolderUpdate {
    folder: PathBuf,
    work: PathBuf,
    removed: BTreeSet<PathBuf>,
    is_new_folder: bool,
    _lock: File,
}

impl FolderUpdate {
    /// Makes the folder if need be, locks it, and clears up after a killed update. `on_wait` is
    /// called before waiting for another process that holds the lock.
    pub fn begin(folder: &Path, on_wait: impl FnOnce()) -> Result<Self, WriteError> {
        let is_new_folder = !folder.exists();
        let lock = lock(folder, on_wait).map_err(at(folder))?;
        let real = folder.canonicalize().map_err(at(folder))?;
        let update = Self {
            work: real.join(WORK_FOLDER),
            folder: real,
            removed: BTreeSet::new(),
            is_new_folder,
            _lock: lock,
        };
        let prepare = || {
            move_committed(&update.folder)?;
            let _ = fs::remove_dir_all(update.stand_in_path());
            if_present(fs::remove_dir_all(&update.work))?;
            fs::create_dir_all(update.staged())
        };
        prepare().map_err(at(folder))?;
        Ok(update)
    }

    /// Where the new files are until the commit. Files may also be put there directly.
    pub fn staged(&self) -> PathBuf {
        self.work.join(NEW)
    }

    /// Adds or replaces a file, whose bytes `fill` writes.
    pub fn write(
        &self,
        path: impl AsRef<Path>,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        self.create(path.as_ref(), 0o666, fill)
    }

    /// Adds or replaces a file with the bytes of `content`.
    pub fn copy(&self, path: impl AsRef<Path>, content: &Content) -> Result<(), WriteError> {
        self.write(path, |file| io::copy(&mut content.open()?, file).map(drop))
    }

    /// [`write`](Self::write) with a mode, from which the umask is taken.
    pub fn create(
        &self,
        path: &Path,
        mode: u32,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        let staged = self.staged().join(path);
        let write = || {
            fs::create_dir_all(staged.parent().unwrap_or(&staged))?;
            let mut options = File::options();
            options.write(true).create(true).truncate(true).mode(mode);
            let mut file = BufWriter::new(options.open(&staged)?);
            fill(&mut file)?;
            let file = file.into_inner().map_err(io::IntoInnerError::into_error)?;
            // Top-level files, such as a gradebook, survive a power cut too. The rest are too many.
            match path.iter().count() {
                1 => file.sync_data(),
                _ => Ok(()),
            }
        };
        write().map_err(at(&self.folder.join(path)))
    }

    /// Removes a file or a whole folder, and the folders that this leaves empty. What this update
    /// writes at or below `path` stays.
    pub fn remove(&mut self, path: impl Into<PathBuf>) {
        self.removed.insert(path.into());
    }

    /// Makes the changes. Files that were neither written nor removed stay as they are.
    pub fn commit(self) -> Result<(), WriteError> {
        let staged = self.staged();
        let mut changed = names_in(&staged).map_err(at(&self.folder))?;
        let removed = self.removed.iter().filter_map(|path| path.iter().next());
        changed.extend(removed.map(OsString::from));
        for name in &changed {
            self.link_kept_files(Path::new(name))?;
        }
        let swap = || {
            if let [only] = Vec::from_iter(&changed)[..] {
                let (new, old) = (staged.join(only), self.folder.join(only));
                if fs::rename(&new, &old).is_ok() || exchange(&new, &old).is_ok() {
                    return Ok(());
                }
            }
            fs::create_dir(self.work.join(REMOVED))?;
            for name in changed.difference(&names_in(&staged)?) {
                File::create(self.work.join(REMOVED).join(name))?;
            }
            let aside = self.stand_in_path();
            let stand_in = self.swap_in_stand_in(&changed);
            let real = stand_in.as_ref().map_or(&self.folder, |_| &aside);
            let work = real.join(WORK_FOLDER);
            let moved = fs::rename(work.join(NEW), work.join(COMMITTED))
                .and_then(|()| move_committed(real));
            match stand_in {
                // The stand-in is complete, so it stays if the real folder is not.
                Ok(_lock) => drop(moved.and_then(|()| exchange(&aside, &self.folder))),
                Err(_) => moved?,
            }
            Ok(())
        };
        match changed.is_empty() {
            true => Ok(()),
            false => swap().map_err(at(&self.folder)),
        }
    }

    /// Adds to the staged copy of a top-level entry all that it keeps of the old one.
    fn link_kept_files(&self, top: &Path) -> Result<(), WriteError> {
        let (root, staged) = (self.folder.join(top), self.staged());
        if root.symlink_metadata().is_err() {
            return Ok(());
        }
        let within = |path: &Path| path.strip_prefix(&self.folder).unwrap_or(path).to_owned();
        let walk = WalkDir::new(&root).follow_root_links(false).into_iter();
        for entry in walk.filter_entry(|entry| !self.removed.contains(&within(entry.path()))) {
            let entry = entry.map_err(|error| at(&root)(error.into()))?;
            let (old, kind) = (entry.path(), entry.file_type());
            let new = staged.join(within(old));
            let keep = || match new.symlink_metadata().map(|new| new.is_dir()) {
                Ok(true) if kind.is_symlink() => Err(io::Error::new(
                    ErrorKind::NotADirectory,
                    "it is a link, and salto does not write through one; make it a folder",
                )),
                Ok(true) if !kind.is_dir() => Err(ErrorKind::NotADirectory.into()),
                Ok(false) if kind.is_dir() => Err(ErrorKind::IsADirectory.into()),
                Ok(_) => Ok(()),
                // A folder that holds anything is made along with the first file that it keeps.
                Err(_) if kind.is_dir() && fs::read_dir(old)?.next().is_some() => Ok(()),
                Err(_) if kind.is_dir() => fs::create_dir_all(&new),
                Err(_) => {
                    fs::create_dir_all(new.parent().unwrap_or(&new))?;
                    fs::hard_link(old, &new).or_else(|_| match kind.is_symlink() {
                        true => symlink(fs::read_link(old)?, &new),
                        false => fs::copy(old, &new).map(drop),
                    })
                }
            };
            keep().map_err(at(old))?;
        }
        // A folder that the user made private stays private.
        let walk = WalkDir::new(staged.join(top)).follow_root_links(false);
        for new in walk.into_iter().flatten() {
            let old = (self.folder).join(new.path().strip_prefix(&staged).unwrap_or(top));
            if let (true, Ok(old)) = (new.file_type().is_dir(), old.symlink_metadata())
                && old.is_dir()
            {
                let _ = fs::set_permissions(new.path(), old.permissions());
            }
        }
        Ok(())
    }

    fn stand_in_path(&self) -> PathBuf {
        let mut name = OsString::from(format!("{WORK_FOLDER}-"));
        name.push(self.folder.file_name().unwrap_or_default());
        self.folder.with_file_name(name)
    }

    /// Exchanges the folder with a hard-linked copy of its new state, and returns the copy's lock.
    fn swap_in_stand_in(&self, changed: &BTreeSet<OsString>) -> io::Result<File> {
        let copy = self.stand_in_path();
        fs::create_dir(&copy)?;
        fs::set_permissions(&copy, self.folder.metadata()?.permissions())?;
        let lock = lock(&copy, || ())?;
        let mut links = 0..MAX_LINKS;
        let mut link_all = |from: &Path, is_kept: &dyn Fn(&OsString) -> bool| {
            for name in names_in(from)?.into_iter().filter(is_kept) {
                for entry in WalkDir::new(from.join(name)).follow_root_links(false) {
                    let entry = entry?;
                    let to = copy.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
                    links.next().ok_or(ErrorKind::TooManyLinks)?;
                    if entry.file_type().is_dir() {
                        fs::create_dir(&to)?;
                        fs::set_permissions(&to, entry.path().metadata()?.permissions())?;
                    } else {
                        fs::hard_link(entry.path(), to)?;
                    }
                }
            }
            io::Result::Ok(())
        };
        link_all(&self.staged(), &|_| true)?;
        link_all(&self.folder, &|name| {
            !changed.contains(name) && name != WORK_FOLDER
        })?;
        exchange(&copy, &self.folder).map(|()| lock)
    }
}

impl Drop for FolderUpdate {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.stand_in_path());
        // A commit that failed half way is finished by the next update.
        if !self.work.join(COMMITTED).exists() {
            let _ = fs::remove_dir_all(&self.work);
        }
        if self.is_new_folder {
            let _ = fs::remove_dir(&self.folder);
        }
    }
}

/// Whether nothing is at `path`, or a folder that is empty but for what a killed update left.
pub fn is_vacant(path: &Path) -> bool {
    path.symlink_metadata().map_or(true, |found| {
        found.is_dir()
            && names_in(path).is_ok_and(|names| names.iter().all(|name| name == WORK_FOLDER))
    })
}

/// Moves the committed entries of `folder` into place. It can be interrupted and run again.
fn move_committed(folder: &Path) -> io::Result<()> {
    let work = folder.join(WORK_FOLDER);
    let committed = work.join(COMMITTED);
    if !committed.exists() {
        return Ok(());
    }
    fs::create_dir_all(work.join(OLD))?;
    let new = names_in(&committed)?;
    // All old entries leave before a new one comes, so the two are never seen side by side.
    for name in new.union(&names_in(&work.join(REMOVED))?) {
        if_present(fs::rename(folder.join(name), work.join(OLD).join(name)))?;
    }
    for name in &new {
        fs::rename(committed.join(name), folder.join(name))?;
    }
    fs::remove_dir(committed)
}

/// Makes and locks a folder. The system releases the lock however the process ends.
fn lock(folder: &Path, on_wait: impl FnOnce()) -> io::Result<File> {
    let mut on_wait = Some(on_wait);
    loop {
        fs::create_dir_all(folder)?;
        let file = File::open(folder)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            on_wait.take().into_iter().for_each(|notify| notify());
            file.lock()?;
        }
        // The process that held the lock may have swapped or removed the folder.
        let locked = file.metadata()?.ino();
        if folder.metadata().is_ok_and(|now| now.ino() == locked) {
            return Ok(file);
        }
    }
}

fn exchange(first: &Path, second: &Path) -> io::Result<()> {
    Ok(renameat_with(
        CWD,
        first,
        CWD,
        second,
        RenameFlags::EXCHANGE,
    )?)
}

fn names_in(folder: &Path) -> io::Result<BTreeSet<OsString>> {
    let entries = fs::read_dir(folder)?;
    entries.map(|entry| Ok(entry?.file_name())).collect()
}

fn if_present(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
