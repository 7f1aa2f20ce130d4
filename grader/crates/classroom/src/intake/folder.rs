//! Listing a folder, without following its links.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use salto_files::Encoding;
use walkdir::{DirEntry, WalkDir};

use super::data::Data;
use super::item::{Body, FileError, Item};
use super::junk::is_junk;
use crate::error::{DownloadError, Error, Result};
use crate::limits;

/// All that is below `folder`, but for the paths in `excluded` and the insides of junk folders.
pub(crate) fn list(
    folder: &Path,
    excluded: &[PathBuf],
    stated: Option<&'static Encoding>,
) -> Result<Vec<Item>> {
    let root = folder
        .canonicalize()
        .map_err(|cause| Error::download(folder, FileError::from(cause)))?;
    let excluded: Vec<PathBuf> = excluded
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let (mut names, mut bodies) = (Vec::new(), Vec::new());
    let mut walk = WalkDir::new(&root)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = walk.next() {
        let (path, body) = match entry {
            Ok(entry) => {
                let is_excluded = excluded.iter().any(|path| path == entry.path());
                if entry.file_type().is_dir()
                    && (is_excluded || is_junk(&entry.file_name().to_string_lossy()))
                {
                    walk.skip_current_dir();
                }
                if is_excluded {
                    continue;
                }
                (entry.path().to_owned(), body(&entry))
            }
            Err(error) => {
                let path = error
                    .path()
                    .filter(|path| *path != root)
                    .map(Path::to_owned);
                let cause = error
                    .into_io_error()
                    .map_or(FileError::Link, FileError::from);
                match path {
                    Some(path) => (path, Body::Unreadable(cause)),
                    None => return Err(Error::download(folder, cause)),
                }
            }
        };
        names.push(
            path.strip_prefix(&root)
                .unwrap_or(&path)
                .as_os_str()
                .as_bytes()
                .to_vec(),
        );
        bodies.push(body);
        if names.len() as u64 > limits::DOWNLOAD.entries {
            return Err(Error::download(folder, DownloadError::TooManyFiles));
        }
    }
    let item = |(name, body): (String, Body)| Item {
        path: name.split('/').map(str::to_owned).collect(),
        body,
    };
    Ok(salto_files::decode_names(&names, stated)
        .into_iter()
        .zip(bodies)
        .map(item)
        .collect())
}

fn body(entry: &DirEntry) -> Body {
    match entry.metadata() {
        Ok(metadata) if metadata.is_dir() && entry.file_name() == ".git" => {
            Body::Repository(entry.path().to_owned())
        }
        Ok(metadata) if metadata.is_dir() => Body::Folder,
        Ok(metadata) if metadata.is_file() => Body::File {
            data: Data::Disk(entry.path().to_owned()),
            executable: metadata.permissions().mode() & 0o111 != 0,
        },
        Ok(_) => Body::Unreadable(FileError::Link),
        Err(error) => Body::Unreadable(std::io::Error::from(error).into()),
    }
}
