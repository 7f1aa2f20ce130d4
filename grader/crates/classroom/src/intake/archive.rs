//! Unpacking the archives of a download into the scratch file.

use salto_files::Encoding;
use salto_files::archive::{self, Entry, EntryKind, Limits};

use super::data::{Data, Spool, Window};
use super::item::{Body, FileError, Item};
use super::junk::{is_junk, is_within_venv};
use crate::error::Error;
use crate::names::stem_and_extension;

/// Whether a file of this name is to be unpacked. A `.docx` or `.jar` is a zip too, but is not.
pub(crate) fn is_archive(name: &str) -> bool {
    let extension = stem_and_extension(name).1.to_lowercase();
    extension.starts_with(".tar")
        || [".zip", ".tgz", ".gz", ".7z", ".rar", ".xz", ".bz2"].contains(&extension.as_str())
}

/// Whether a file that starts with `head` is an archive, whatever its name.
pub(crate) fn starts_an_archive(head: &[u8]) -> bool {
    let signatures: [&[u8]; 5] = [
        b"PK\x03\x04",
        b"\x1F\x8B",
        b"7z\xBC\xAF",
        b"Rar!\x1A",
        b"\xFD7zXZ",
    ];
    signatures
        .iter()
        .any(|signature| head.starts_with(signature))
        || (head.get(257..262) == Some(b"ustar") && head.contains(&0))
}

/// The paths in a zip that are not within junk, without unpacking it.
pub(crate) fn paths_in_zip(zip: &Data) -> Vec<String> {
    let paths = zip.open().map(archive::names_in_zip).unwrap_or_default();
    let paths = paths.iter().filter(|path| !is_within_junk(path));
    paths
        .map(|path| String::from_utf8_lossy(path).into_owned())
        .collect()
}

/// Unpacks archives, all within one set of limits.
pub(crate) struct Unpacker<'a> {
    spool: &'a mut Spool,
    reader: archive::Unpacker,
}

impl<'a> Unpacker<'a> {
    pub fn new(spool: &'a mut Spool, limits: Limits, encoding: Option<&'static Encoding>) -> Self {
        let mut reader = archive::Unpacker::new(limits);
        (reader.encoding, reader.skip) = (encoding, is_within_junk);
        Self { spool, reader }
    }

    /// The archive's entries.
    pub fn unpack(&mut self, archive: &Data) -> Result<Vec<Item>, UnpackError> {
        let file = archive.open();
        let file = file.map_err(|cause| UnpackError::Archive(cause.into()))?;
        match self.reader.unpack(file, |bytes| self.spool.add(bytes)) {
            Ok(entries) => Ok(entries.into_iter().map(item).collect()),
            Err(archive::Error::Refused(refusal)) => Err(UnpackError::Archive(refusal.into())),
            Err(archive::Error::Save(cause)) => Err(UnpackError::Scratch(Error::scratch(
                &self.spool.folder,
                cause,
            ))),
        }
    }
}

/// Why an archive was not unpacked.
pub(crate) enum UnpackError {
    /// It is damaged, or past a limit.
    Archive(FileError),
    /// The scratch file cannot be written, which stops the whole class.
    Scratch(Error),
}

impl UnpackError {
    /// For an archive without which there is no class. `describe` names it.
    pub fn into_error(self, describe: impl FnOnce(FileError) -> Error) -> Error {
        match self {
            Self::Archive(cause) => describe(cause),
            Self::Scratch(error) => error,
        }
    }
}

fn item(Entry { path, kind }: Entry<Window>) -> Item {
    let body = match kind {
        EntryKind::Folder | EntryKind::Skipped => Body::Folder,
        EntryKind::File { saved, executable } => Body::File {
            data: Data::Unpacked(saved),
            executable,
        },
        EntryKind::Link(_) => Body::Unreadable(FileError::Link),
        EntryKind::Refused(refusal) => Body::Unreadable(refusal.into()),
    };
    Item { path, body }
}

/// Whether an entry need not be unpacked. Names in a legacy encoding are passed over here.
fn is_within_junk(path: &[u8]) -> bool {
    let parts = path
        .split(|&byte| byte == b'/')
        .filter_map(|part| str::from_utf8(part).ok());
    let parts: Vec<&str> = parts.filter(|&part| part != ".").collect();
    let mut folders = parts.iter().rev().skip(1);
    !parts.contains(&"..")
        && (is_within_venv(&parts) || folders.any(|part| !part.contains('\\') && is_junk(part)))
}
