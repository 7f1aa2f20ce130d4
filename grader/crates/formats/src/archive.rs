//! Unpacking a zipped package, within limits.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use salto_model::ByteSize;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::error::{At, Error, Result};
use crate::is_litter;
use crate::package::MAX_DEPTH;

const MAX_MEMBERS: usize = 200_000;
const MAX_SIZE: ByteSize = ByteSize::mib(4096);
/// Past this size, an archive may not grow more than [`MAX_GROWTH`] times.
const ANY_GROWTH_SIZE: ByteSize = ByteSize::mib(256);
const MAX_GROWTH: u64 = 200;
const MAX_LINK: u64 = 4096;
/// The two things in an archive's folder in the store.
const FILES: &str = "files";
const STAMP: &str = "stamp";

type Zip = ZipArchive<BufReader<File>>;

/// The package's folder below `store`, and its name.
pub(crate) fn unpack(path: &Path, store: &Path) -> Result<(PathBuf, String)> {
    let refuse = |detail: &dyn std::fmt::Display| {
        let cause = format!("a problem is a folder or a zip, and this is neither ({detail})");
        Error::invalid(path, cause)
    };
    if !path.is_file() {
        return Err(refuse(&"not a regular file"));
    }
    let file = File::open(path).at(path)?;
    let packed = file.metadata().at(path)?.len();
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(|error| refuse(&error))?;
    let members = members(&mut zip, packed).map_err(|cause| Error::invalid(path, cause))?;

    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path).at(path)?).at(path)?;
    let folder = store.join(&hasher.finalize().to_hex()[..32]);
    if !is_intact(&folder) {
        fs::create_dir_all(store).at(store)?;
        let draft = tempfile::tempdir_in(store).at(store)?;
        let (fresh, stale) = (draft.path().join("fresh"), draft.path().join("stale"));
        fs::create_dir_all(fresh.join(FILES)).at(store)?;
        extract(&mut zip, &members, &fresh.join(FILES))
            .map_err(|cause| Error::invalid(path, cause))?;
        fs::write(fresh.join(STAMP), stamp(&fresh).at(store)?).at(store)?;
        // Another process may have unpacked the same archive meanwhile, which is as good.
        if !is_intact(&folder) {
            let moved = fs::rename(&fresh, &folder).or_else(|_| match is_intact(&folder) {
                true => Ok(()),
                false => fs::rename(&folder, stale).and_then(|()| fs::rename(&fresh, &folder)),
            });
            moved.at(&folder)?;
        }
    }
    // The store removes what has long been unused. Failing to say otherwise loses only time.
    let _ = File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now()));

    let mut root = folder.join(FILES).canonicalize().at(&folder)?;
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    loop {
        let mut entries = fs::read_dir(&root).at(&root)?.flatten();
        match (entries.next(), entries.next()) {
            (Some(only), None) if only.file_type().is_ok_and(|kind| kind.is_dir()) => {
                (root, name) = (only.path(), only.file_name());
            }
            _ => return Ok((root, name.to_string_lossy().into_owned())),
        }
    }
}

/// A hash of the names, sizes and times of what was unpacked into `folder`.
fn stamp(folder: &Path) -> io::Result<[u8; 32]> {
    let mut hasher = blake3::Hasher::new();
    for entry in WalkDir::new(folder.join(FILES)).sort_by_file_name() {
        let entry = entry?;
        let metadata = entry.metadata()?;
        writeln!(
            hasher,
            "{} {:?} {} {:?}",
            entry.depth(),
            entry.file_name(),
            metadata.len(),
            metadata.modified()?
        )?;
    }
    Ok(hasher.finalize().into())
}

fn is_intact(folder: &Path) -> bool {
    fs::read(folder.join(STAMP)).is_ok_and(|stored| stamp(folder).is_ok_and(|now| stored == now))
}

/// The index and path of each member to unpack, once the whole listing has passed the limits.
fn members(zip: &mut Zip, packed: u64) -> std::result::Result<Vec<(usize, PathBuf)>, String> {
    if zip.len() > MAX_MEMBERS {
        return Err(format!("holds more than {MAX_MEMBERS} files"));
    }
    let allowed = packed
        .saturating_mul(MAX_GROWTH)
        .clamp(ANY_GROWTH_SIZE.0, MAX_SIZE.0);
    let (mut members, mut size) = (Vec::new(), 0u64);
    for index in 0..zip.len() {
        let member = zip.by_index_raw(index).map_err(|error| error.to_string())?;
        let name = match std::str::from_utf8(member.name_raw()) {
            Ok(name) => name.into(),
            Err(_) => member.name().map_err(|error| error.to_string())?,
        };
        let parts: Vec<_> = name
            .split(['/', '\\'])
            .filter(|part| !matches!(*part, "" | "."))
            .collect();
        if name.starts_with(['/', '\\']) || parts.contains(&"..") {
            return Err(format!(
                "the member {name:?} would land outside the package"
            ));
        }
        if parts.len() > MAX_DEPTH {
            return Err(format!("holds folders nested more than {MAX_DEPTH} deep"));
        }
        size = size.saturating_add(member.size());
        if size > allowed {
            let limit = ByteSize(allowed);
            return Err(format!(
                "too large: unpacks to over {limit}; if you trust it, unpack it and name the folder"
            ));
        }
        let is_wanted = |part: &&str| !is_litter(part) || *part == ".timelimit";
        if !parts.is_empty() && parts.iter().all(is_wanted) {
            members.push((index, parts.iter().collect()));
        }
    }
    Ok(members)
}

fn extract(
    zip: &mut Zip,
    members: &[(usize, PathBuf)],
    folder: &Path,
) -> std::result::Result<(), String> {
    let failed = |within: &Path, cause: io::Error| format!("cannot unpack {within:?}: {cause}");
    // Links are made after every folder and file, so that nothing is written through one.
    let mut links = Vec::new();
    for (index, within) in members {
        let target = extract_member(zip, *index, &folder.join(within))
            .map_err(|cause| failed(within, cause))?;
        links.extend(target.map(|target| (within, target)));
    }
    for (within, target) in &links {
        symlink(target, folder.join(within)).map_err(|cause| failed(within, cause))?;
    }
    let inside = folder
        .canonicalize()
        .map_err(|cause| failed(folder, cause))?;
    for (within, target) in &links {
        let leaves = folder
            .join(within)
            .canonicalize()
            .is_ok_and(|end| !end.starts_with(&inside));
        if leaves || target.starts_with('/') {
            return Err(format!(
                "the link {within:?} leads out of the package, to {target:?}"
            ));
        }
    }
    Ok(())
}

/// Writes a folder or a file. For a link, it makes the folder only and returns the target.
fn extract_member(zip: &mut Zip, index: usize, path: &Path) -> io::Result<Option<String>> {
    let mut member = zip.by_index(index)?;
    if member.is_dir() {
        return fs::create_dir_all(path).map(|()| None);
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if member.is_symlink() {
        return io::read_to_string(member.take(MAX_LINK)).map(Some);
    }
    let executable = member.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
    let mode = if executable { 0o755 } else { 0o644 };
    let mut file = OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)?;
    let declared = member.size();
    if io::copy(&mut member.by_ref().take(declared + 1), &mut file)? != declared {
        return Err(io::Error::other(
            "its size is not the one that the archive declares",
        ));
    }
    Ok(None)
}
