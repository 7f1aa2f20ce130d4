//! The files of a new package, written all at once and never over anything.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use salto_files::{FolderUpdate, ReadText, is_vacant};
use salto_model::{Content, SourceFile};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::error::{At, Error, Result};
use crate::sources::has_extension;

/// How a file is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileKind {
    Plain,
    Executable,
    /// Cleaned as it is written.
    Text,
}

#[derive(Default)]
pub(crate) struct Bundle {
    files: BTreeMap<PathBuf, (Content, FileKind)>,
    /// The first path that was added twice.
    clash: Option<PathBuf>,
}

/// Refuses a path that holds anything. An empty folder will do.
pub fn check_vacant(path: &Path) -> Result<()> {
    let cause = "already exists, and is left as it is; choose another name";
    is_vacant(path)
        .then_some(())
        .ok_or_else(|| Error::invalid(path, cause))
}

impl Bundle {
    pub fn add(&mut self, path: impl Into<PathBuf>, content: Content, kind: FileKind) {
        let path = path.into();
        if self.files.insert(path.clone(), (content, kind)).is_some() {
            self.clash.get_or_insert(path);
        }
    }

    pub fn add_text(&mut self, path: impl Into<PathBuf>, text: &str) {
        self.add(path, text.into(), FileKind::Plain);
    }

    pub fn add_files(&mut self, folder: impl AsRef<Path>, files: &[SourceFile]) {
        for file in files {
            self.add_file(folder.as_ref().join(&file.path), file);
        }
    }

    pub fn add_file(&mut self, path: PathBuf, file: &SourceFile) {
        let kind = match file.executable {
            true => FileKind::Executable,
            false => FileKind::Plain,
        };
        self.add(path, file.content.clone(), kind);
    }

    /// Writes a folder, or a zip if `out` is named as one. If it fails, nothing is left.
    pub fn write(&self, out: &Path) -> Result<()> {
        if let Some(path) = &self.clash {
            return Err(Error::invalid(
                out,
                format!("two files would both be {}; rename one", path.display()),
            ));
        }
        check_vacant(out)?;
        if has_extension(out, &["zip", "kpp"]) {
            let place = std::path::absolute(out).at(out)?;
            let update = FolderUpdate::begin(place.parent().unwrap_or(&place), || ())?;
            check_vacant(out)?;
            update.write(place.file_name().unwrap_or_default(), |file| {
                self.write_zip(file)
            })?;
            return Ok(update.commit()?);
        }
        let update = FolderUpdate::begin(out, || ())?;
        // Another command may have filled it while this one waited for the lock.
        check_vacant(out)?;
        for (within, (content, kind)) in &self.files {
            update.create(within, mode(*kind), |file| {
                io::copy(&mut open(content, *kind)?, file).map(drop)
            })?;
        }
        Ok(update.commit()?)
    }

    fn write_zip(&self, file: &mut BufWriter<File>) -> io::Result<()> {
        let mut zip = ZipWriter::new(file);
        for (within, (content, kind)) in &self.files {
            let options = SimpleFileOptions::default().unix_permissions(mode(*kind) & 0o755);
            zip.start_file(within.to_string_lossy(), options)?;
            io::copy(&mut open(content, *kind)?, &mut zip)?;
        }
        zip.finish()?.flush()
    }
}

fn mode(kind: FileKind) -> u32 {
    if kind == FileKind::Executable {
        0o777
    } else {
        0o666
    }
}

fn open(content: &Content, kind: FileKind) -> io::Result<Box<dyn Read>> {
    Ok(if kind == FileKind::Text {
        Box::new(content.open_text()?)
    } else {
        Box::new(content.open()?)
    })
}

/// A UUID (version 8) that follows from `text`.
pub(crate) fn uuid(text: &str) -> String {
    let hex = blake3::hash(text.as_bytes()).to_hex();
    format!(
        "{}-{}-8{}-a{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[13..16],
        &hex[17..20],
        &hex[20..32]
    )
}
