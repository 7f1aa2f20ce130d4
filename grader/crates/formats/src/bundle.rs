//! The files of a new package, written all at once and never over anything.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use salto_files::ReadText;
use salto_model::{Content, SourceFile};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::error::{At, Error, Result};
use crate::sources::has_extension;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Plain,
    Executable,
    /// Cleaned as it is written.
    Text,
}

#[derive(Default)]
pub(crate) struct Bundle {
    files: BTreeMap<PathBuf, (Content, Kind)>,
    /// The first path that was added twice.
    clash: Option<PathBuf>,
}

/// Refuses a path that holds anything. An empty folder will do.
pub fn check_vacant(path: &Path) -> Result<()> {
    let is_empty_folder = || fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
    match fs::symlink_metadata(path) {
        Ok(found) if !(found.is_dir() && is_empty_folder()) => Err(Error::invalid(
            path,
            "already exists, and is left as it is; choose another name",
        )),
        _ => Ok(()),
    }
}

impl Bundle {
    pub fn add(&mut self, path: impl Into<PathBuf>, content: Content, kind: Kind) {
        let path = path.into();
        if self.files.insert(path.clone(), (content, kind)).is_some() {
            self.clash.get_or_insert(path);
        }
    }

    pub fn add_text(&mut self, path: impl Into<PathBuf>, text: &str) {
        self.add(path, text.into(), Kind::Plain);
    }

    pub fn add_files(&mut self, folder: impl AsRef<Path>, files: &[SourceFile]) {
        for file in files {
            let kind = if file.executable {
                Kind::Executable
            } else {
                Kind::Plain
            };
            self.add(folder.as_ref().join(&file.path), file.content.clone(), kind);
        }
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
        let place = out
            .canonicalize()
            .or_else(|_| std::path::absolute(out))
            .at(out)?;
        let parent = place.parent().unwrap_or(&place);
        fs::create_dir_all(parent).at(parent)?;
        let mut builder = tempfile::Builder::new();
        builder.prefix(".salto-");
        if has_extension(out, &["zip", "kpp"]) {
            let draft = builder
                .permissions(Permissions::from_mode(0o666))
                .tempfile_in(parent)
                .at(parent)?;
            self.write_zip(draft.as_file()).at(out)?;
            return draft
                .persist_noclobber(&place)
                .map(drop)
                .map_err(io::Error::from)
                .at(out);
        }
        let draft = builder
            .permissions(Permissions::from_mode(0o777))
            .tempdir_in(parent)
            .at(parent)?;
        for (within, (content, kind)) in &self.files {
            write_file(&draft.path().join(within), content, *kind).at(&out.join(within))?;
        }
        if !place.exists() {
            return fs::rename(draft.path(), &place).at(out);
        }
        // The empty folder stays the same folder, since a shell may be standing in it.
        for entry in fs::read_dir(draft.path())
            .and_then(Iterator::collect::<io::Result<Vec<_>>>)
            .at(out)?
        {
            fs::rename(entry.path(), place.join(entry.file_name())).at(out)?;
        }
        Ok(())
    }

    fn write_zip(&self, file: &File) -> io::Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(file));
        for (within, (content, kind)) in &self.files {
            let options = SimpleFileOptions::default().unix_permissions(mode(*kind) & 0o755);
            zip.start_file(within.to_string_lossy(), options)?;
            io::copy(&mut open(content, *kind)?, &mut zip)?;
        }
        zip.finish()?.flush()
    }
}

fn mode(kind: Kind) -> u32 {
    if kind == Kind::Executable {
        0o777
    } else {
        0o666
    }
}

fn open(content: &Content, kind: Kind) -> io::Result<Box<dyn Read>> {
    Ok(if kind == Kind::Text {
        Box::new(content.open_text()?)
    } else {
        Box::new(content.open()?)
    })
}

fn write_file(path: &Path, content: &Content, kind: Kind) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(mode(kind))
        .open(path)?;
    io::copy(&mut open(content, kind)?, &mut file).map(drop)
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
