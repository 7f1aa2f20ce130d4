//! Unpacks an archived package into the store.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use salto_files::archive::{self, EntryKind, Limits, Refusal, Unpacker};
use salto_files::{FolderUpdate, is_junk};
use salto_model::ByteSize;
use walkdir::WalkDir;

use crate::error::{At, Error, Result};
use crate::package::MAX_DEPTH;

const MAX_ENTRIES: u64 = 200_000;
const MAX_SIZE: ByteSize = ByteSize::mib(4096);
/// Past this size, an archive may not grow more than [`MAX_GROWTH`] times.
const ANY_GROWTH_SIZE: ByteSize = ByteSize::mib(256);
const MAX_GROWTH: u64 = 200;
/// The hidden files and folders in which some format keeps its settings.
const HIDDEN_SETTINGS: [&str; 4] = [".timelimit", ".github", ".meta", ".cs50.yml"];
/// The two things in an archive's folder in the store.
const FILES: &str = "files";
const STAMP: &str = "stamp";

/// The package's folder below `store`, and its name.
pub(crate) fn unpack(path: &Path, store: &Path) -> Result<(PathBuf, String)> {
    if !path.is_file() {
        return Err(not_a_problem(path, "not a regular file"));
    }
    let mut hasher = blake3::Hasher::new();
    // A copy that an earlier salto unpacked without some of these must not be used.
    hasher.update(HIDDEN_SETTINGS.join("/").as_bytes());
    hasher.update_reader(File::open(path).at(path)?).at(path)?;
    let folder = store.join(&hasher.finalize().to_hex()[..32]);
    if !is_intact(&folder) {
        let mut update =
            FolderUpdate::begin(&folder, || ()).map_err(|own| Error::Store(own.cause))?;
        // Another process may have unpacked the same archive meanwhile.
        if !is_intact(&folder) {
            let staged = update.staged();
            extract(path, &staged.join(FILES))?;
            let stamped = stamp(&staged).and_then(|stamp| fs::write(staged.join(STAMP), stamp));
            stamped.map_err(Error::Store)?;
            update.remove(FILES);
            update.commit().map_err(|own| Error::Store(own.cause))?;
        }
    }
    // The store removes what has long been unused.
    let _ = File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now()));

    let mut root = folder.join(FILES).canonicalize().map_err(Error::Store)?;
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    loop {
        let mut entries = fs::read_dir(&root).map_err(Error::Store)?.flatten();
        match (entries.next(), entries.next()) {
            (Some(only), None)
                if only.file_type().is_ok_and(|kind| kind.is_dir())
                    && !is_junk(&only.file_name().to_string_lossy()) =>
            {
                (root, name) = (only.path(), only.file_name());
            }
            _ => return Ok((root, name.to_string_lossy().into_owned())),
        }
    }
}

fn not_a_problem(path: &Path, detail: impl std::fmt::Display) -> Error {
    let cause = format!("a problem is a folder or an archive, and this is neither: {detail}");
    Error::invalid(path, cause)
}

/// A hash of the names, sizes and times of what was unpacked into `folder`.
fn stamp(folder: &Path) -> io::Result<[u8; 32]> {
    let mut hasher = blake3::Hasher::new();
    for entry in WalkDir::new(folder.join(FILES)).sort_by_file_name() {
        let entry = entry?;
        let (depth, name, metadata) = (entry.depth(), entry.file_name(), entry.metadata()?);
        let (size, time) = (metadata.len(), metadata.modified()?);
        writeln!(hasher, "{depth} {name:?} {size} {time:?}")?;
    }
    Ok(hasher.finalize().into())
}

fn is_intact(folder: &Path) -> bool {
    fs::read(folder.join(STAMP)).is_ok_and(|stored| stamp(folder).is_ok_and(|now| stored == now))
}

/// Unpacks the archive at `path` into the new `folder`.
fn extract(path: &Path, folder: &Path) -> Result<()> {
    let file = File::open(path).at(path)?;
    let packed = file.metadata().at(path)?.len();
    let total = ByteSize(packed.saturating_mul(MAX_GROWTH)).clamp(ANY_GROWTH_SIZE, MAX_SIZE);
    let mut unpacker = Unpacker::new(Limits {
        total,
        entries: MAX_ENTRIES,
        file: ByteSize(u64::MAX),
    });
    fs::create_dir(folder).map_err(Error::Store)?;
    // Names are known only once all are read, so each file waits under a temporary one.
    let save = |content: &mut dyn io::Read| {
        let mut file = tempfile::NamedTempFile::new_in(folder.parent().unwrap_or(folder))?;
        io::copy(content, &mut file).map(|_| file.into_temp_path())
    };
    let entries = unpacker.unpack(file, save).map_err(|error| match error {
        archive::Error::Save(cause) => Error::Store(cause),
        archive::Error::Refused(why @ (Refusal::TooLarge(_) | Refusal::TooManyFiles(_))) => {
            let cause = format!("too large: {why}; if you trust it, unpack it and name the folder");
            Error::invalid(path, cause)
        }
        archive::Error::Refused(why) => not_a_problem(path, why),
    })?;

    let failed = |within: &Path, cause: &dyn std::fmt::Display| {
        Error::invalid(path, format!("cannot unpack {}: {cause}", within.display()))
    };
    // Links are made after every folder and file, so that nothing is written through one.
    let mut links = Vec::new();
    for entry in entries {
        let within: PathBuf = entry.path.iter().collect();
        let place = folder.join(&within);
        if (entry.path.iter()).any(|part| is_junk(part) && !HIDDEN_SETTINGS.contains(&&**part)) {
            continue;
        }
        if entry.path.len() > MAX_DEPTH {
            let cause = format!("holds folders nested more than {MAX_DEPTH} deep");
            return Err(Error::invalid(path, cause));
        }
        let parent = fs::create_dir_all(place.parent().unwrap_or(folder));
        let made = parent.and_then(|()| match entry.kind {
            EntryKind::Folder | EntryKind::Skipped => fs::create_dir_all(&place),
            EntryKind::File { saved, executable } => {
                let mode = if executable { 0o755 } else { 0o644 };
                fs::set_permissions(&saved, Permissions::from_mode(mode))?;
                Ok(saved.persist_noclobber(&place)?)
            }
            EntryKind::Link(Some(target)) => {
                links.push((within.clone(), target));
                Ok(())
            }
            EntryKind::Link(None) => Err(io::Error::other("it is not a regular file")),
            EntryKind::Refused(why) => Err(io::Error::other(why)),
        });
        made.map_err(|cause| failed(&within, &cause))?;
    }
    for (within, target) in &links {
        symlink(target, folder.join(within)).map_err(|cause| failed(within, &cause))?;
    }
    for (within, target) in &links {
        let end = folder.join(within).canonicalize();
        if end.is_ok_and(|end| !end.starts_with(folder)) || target.starts_with('/') {
            let cause = format!("the link leads out of the package, to {target}");
            return Err(failed(within, &cause));
        }
    }
    Ok(())
}
