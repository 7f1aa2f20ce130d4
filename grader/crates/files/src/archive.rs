//! Reads zip, tar, tar.gz and 7z archives under limits.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, BufReader, Read, Seek};

use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;
use salto_model::ByteSize;
use sevenz_rust2::{ArchiveReader, Password};
use zip::ZipArchive;

use crate::decode_names;

/// The most bytes in a name, and in a path.
const MAX_NAME: usize = 255;
const MAX_PATH: usize = 1024;
/// The most that the headers of one tar entry may take.
const MAX_TAR_HEADERS: u64 = 1 << 20;
/// The most memory that a 7z archive may ask for.
const MAX_7Z_MEMORY: ByteSize = ByteSize::mib(128);

/// How much one [`Unpacker`] may unpack, over all the archives that it is given.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// All files together.
    pub total: ByteSize,
    /// The number of entries.
    pub entries: u64,
    /// One file. A larger one is refused, and the rest is still read.
    pub file: ByteSize,
}

/// An entry of an archive. `T` is what the caller made of a file's bytes.
#[derive(Debug)]
pub struct Entry<T> {
    /// Never empty, and no part is `.` or `..`. A refused entry keeps the start of its path.
    pub path: Vec<String>,
    /// What is there.
    pub kind: EntryKind<T>,
}

/// What an entry is.
#[derive(Debug)]
pub enum EntryKind<T> {
    /// A folder.
    Folder,
    /// A regular file.
    File {
        /// What `save` returned.
        saved: T,
        /// Whether its mode lets anyone run it.
        executable: bool,
    },
    /// A symbolic link with its target, or a hard link or device without one.
    Link(Option<String>),
    /// The caller chose not to unpack it.
    Skipped,
    /// It cannot be used.
    Refused(Refusal),
}

/// Why an archive, or one entry of it, is not unpacked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Refusal {
    #[error("the file is empty")]
    Empty,
    #[error("it is a RAR archive; salto opens zip, tar, tar.gz and 7z")]
    Rar,
    #[error("it is not an archive of a known kind; salto opens zip, tar, tar.gz and 7z")]
    UnknownKind,
    #[error("the archive is damaged or cut short ({0})")]
    Damaged(String),
    #[error("the archive holds two files of one name; unpack it by hand")]
    DuplicateNames,
    #[error("it unpacks to more than {0}")]
    TooLarge(ByteSize),
    #[error("it holds more than {0} files")]
    TooManyFiles(u64),
    #[error("it is locked with a password")]
    Encrypted,
    #[error("it cannot be unpacked ({0})")]
    UnknownMethod(String),
    #[error("it is damaged ({0})")]
    DamagedFile(String),
    #[error("its path leaves the archive")]
    PathLeavesArchive,
    #[error("its path has a NUL, or more than {MAX_PATH} bytes")]
    BadPath,
}

/// Why nothing of an archive can be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The archive is at fault.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// `save` failed, which says nothing about the archive.
    #[error(transparent)]
    Save(io::Error),
}

/// Unpacks archives, all within one set of limits.
pub struct Unpacker {
    limits: Limits,
    /// The encoding of names that are not UTF-8. Without it, it is detected.
    pub encoding: Option<&'static Encoding>,
    /// Whether the entry with this undecoded path need not be unpacked.
    pub skip: fn(&[u8]) -> bool,
    bytes: u64,
    entries: u64,
}

type Save<'a, T> = &'a mut dyn FnMut(&mut dyn Read) -> io::Result<T>;
type RawEntries<T> = Result<Vec<(Vec<u8>, EntryKind<T>)>, Error>;

impl Unpacker {
    /// One that has unpacked nothing yet, and skips nothing.
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            encoding: None,
            skip: |_| false,
            bytes: 0,
            entries: 0,
        }
    }

    /// The entries of an archive, whose kind is told by its bytes. `save` is given each file's
    /// bytes, and must read them all.
    pub fn unpack<T>(
        &mut self,
        mut archive: impl Read + Seek,
        mut save: impl FnMut(&mut dyn Read) -> io::Result<T>,
    ) -> Result<Vec<Entry<T>>, Error> {
        let mut head = Vec::new();
        let read = archive.by_ref().take(512).read_to_end(&mut head);
        read.and_then(|_| archive.rewind()).map_err(damaged)?;
        let raw = match head.as_slice() {
            [] => Err(Refusal::Empty)?,
            [b'P', b'K', ..] => self.zip(archive, &mut save)?,
            [0x1F, 0x8B, ..] => self.tar(MultiGzDecoder::new(archive), &mut save)?,
            [b'7', b'z', 0xBC, 0xAF, ..] => self.seven_zip(archive, &mut save)?,
            [b'R', b'a', b'r', b'!', ..] => Err(Refusal::Rar)?,
            _ if head.get(257..262) == Some(b"ustar") => {
                self.tar(BufReader::new(archive), &mut save)?
            }
            _ => Err(Refusal::UnknownKind)?,
        };
        let (names, kinds): (Vec<_>, Vec<_>) = raw.into_iter().unzip();
        let named = decode_names(&names, self.encoding).into_iter().zip(kinds);
        Ok(named.filter_map(checked_entry).collect())
    }

    fn zip<T>(&mut self, archive: impl Read + Seek, save: Save<T>) -> RawEntries<T> {
        let mut zip = ZipArchive::new(BufReader::new(archive)).map_err(damaged)?;
        // The library keeps one entry of each name, so the others would be lost unseen.
        if zip.has_duplicate_names() {
            return Err(Refusal::DuplicateNames.into());
        }
        // Sizes are added up first, so that nothing is written of an archive that is too large.
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(damaged)?;
            let is_skipped = (self.skip)(entry.name_raw()) || entry.size() > self.limits.file.0;
            self.count(if is_skipped { 0 } else { entry.size() })?;
        }
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(damaged)?;
            let (name, size) = (entry.name_raw().to_vec(), entry.size());
            let (mode, is_link) = (entry.unix_mode().unwrap_or(0), entry.is_symlink());
            let kind = if (self.skip)(&name) {
                EntryKind::Skipped
            } else if entry.is_dir() {
                EntryKind::Folder
            } else if entry.encrypted() {
                EntryKind::Refused(Refusal::Encrypted)
            } else {
                match zip.by_index(index) {
                    Ok(mut reader) if is_link => link(&mut reader),
                    Ok(mut reader) => self.file(&mut reader, size, mode, save)?,
                    Err(cause) => EntryKind::Refused(Refusal::UnknownMethod(cause.to_string())),
                }
            };
            entries.push((name, kind));
        }
        Ok(entries)
    }

    fn tar<T>(&mut self, stream: impl Read, save: Save<T>) -> RawEntries<T> {
        // The library holds an entry's long name in memory, however long it claims to be.
        let left = Cell::new(MAX_TAR_HEADERS);
        let mut tar = tar::Archive::new(ReadWith(stream, |result: io::Result<usize>| {
            let count = result?;
            let rest = left.get().checked_sub(count as u64);
            left.set(rest.ok_or_else(|| io::Error::other("a header is too long"))?);
            Ok(count)
        }));
        let mut entries = Vec::new();
        for entry in tar.entries().map_err(damaged)? {
            let mut entry = entry.map_err(damaged)?;
            let (name, size) = (entry.path_bytes().into_owned(), entry.size());
            let mode = entry.header().mode().unwrap_or(0);
            self.count(size)?;
            left.set(size + MAX_TAR_HEADERS);
            let kind = match entry.header().entry_type() {
                kind if kind.is_pax_global_extensions() => continue,
                _ if (self.skip)(&name) => EntryKind::Skipped,
                kind if kind.is_dir() => EntryKind::Folder,
                kind if kind.is_file() => self.file(&mut entry, size, mode, save)?,
                kind if kind.is_symlink() => {
                    link(&mut &*entry.link_name_bytes().unwrap_or_default())
                }
                _ => EntryKind::Link(None),
            };
            entries.push((name, kind));
        }
        Ok(entries)
    }

    fn seven_zip<T>(&mut self, archive: impl Read + Seek, save: Save<T>) -> RawEntries<T> {
        let memory = MAX_7Z_MEMORY.as_kib() as _;
        let mut reader = ArchiveReader::new_with_memory_limit(archive, Password::empty(), memory)
            .map_err(damaged)?;
        reader.set_thread_count(1);
        for entry in &reader.archive().files {
            self.count(entry.size)?;
        }
        let (mut entries, mut failure) = (Vec::new(), None);
        let finished = reader.for_each_entries(|entry, content| {
            let mode = entry.windows_attributes >> 16;
            let kind = match mode & 0o170000 {
                _ if (self.skip)(entry.name.as_bytes()) => Ok(EntryKind::Skipped),
                _ if entry.is_directory => Ok(EntryKind::Folder),
                0o120000 => Ok(link(content)),
                _ => self.file(content, entry.size, mode, save),
            };
            match kind {
                Ok(kind) => entries.push((entry.name.clone().into_bytes(), kind)),
                Err(error) => failure = Some(error),
            }
            // The next entry starts where this one ends.
            io::copy(content, &mut io::sink())?;
            Ok(failure.is_none())
        });
        failure.map_or(finished.map_err(damaged).map(|()| entries), Err)
    }

    /// Counts an entry against the limits.
    fn count(&mut self, size: u64) -> Result<(), Refusal> {
        let (bytes, entries) = (self.bytes.saturating_add(size), self.entries + 1);
        if bytes > self.limits.total.0 {
            return Err(Refusal::TooLarge(self.limits.total));
        }
        if entries > self.limits.entries {
            return Err(Refusal::TooManyFiles(self.limits.entries));
        }
        (self.bytes, self.entries) = (bytes, entries);
        Ok(())
    }

    /// Saves a file, reading no more than the `size` that the archive declares.
    fn file<T>(
        &self,
        reader: &mut dyn Read,
        size: u64,
        mode: u32,
        save: Save<T>,
    ) -> Result<EntryKind<T>, Error> {
        if size > self.limits.file.0 {
            return Ok(EntryKind::Refused(Refusal::TooLarge(self.limits.file)));
        }
        // A failed read ends the file early, so that an error from `save` is always its own.
        let (mut length, mut damage) = (0, None);
        let saved = save(&mut ReadWith(reader.take(size + 1), |result| {
            let count = Result::unwrap_or_else(result, |cause: io::Error| {
                damage = Some(cause.to_string());
                0
            });
            length += count as u64;
            Ok(count)
        }));
        let (saved, executable) = (saved.map_err(Error::Save)?, mode & 0o111 != 0);
        let wrong_size = (length != size).then(|| "its size is not the one declared".into());
        Ok(match damage.or(wrong_size) {
            Some(cause) => EntryKind::Refused(Refusal::DamagedFile(cause)),
            None => EntryKind::File { saved, executable },
        })
    }
}

/// The undecoded paths in a zip, without unpacking it. Empty for any other file.
pub fn names_in_zip(archive: impl Read + Seek) -> Vec<Vec<u8>> {
    let Ok(zip) = ZipArchive::new(BufReader::new(archive)) else {
        return Vec::new();
    };
    let entries = (0..zip.len()).filter_map(|index| zip.by_index_data(index).ok());
    entries.map(|entry| entry.name_raw().to_vec()).collect()
}

fn damaged(cause: impl Display) -> Error {
    Refusal::Damaged(cause.to_string()).into()
}

fn link<T>(target: &mut dyn Read) -> EntryKind<T> {
    EntryKind::Link(io::read_to_string(target.take(MAX_PATH as u64)).ok())
}

/// Splits a path, and refuses the entry if the path is unsafe to use.
fn checked_entry<T>((name, mut kind): (String, EntryKind<T>)) -> Option<Entry<T>> {
    let parts = name.split(['/', '\\']);
    let parts = parts.filter(|part| !["", "."].contains(part));
    let mut path: Vec<String> = parts.map(str::to_owned).collect();
    if name.ends_with('\\') {
        kind = EntryKind::Folder;
    }
    let is_absolute = matches!(
        name.as_bytes(),
        [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]
    );
    let parent = path.iter().position(|part| part == "..");
    if let Some(outside) = if is_absolute { Some(0) } else { parent } {
        // The rest becomes one quoted name, with a slash that is no separator.
        let rest = path.split_off(outside).join("\u{2215}");
        path.push(format!("\u{201c}{rest}\u{201d}"));
        kind = EntryKind::Refused(Refusal::PathLeavesArchive);
    } else if name.len() > MAX_PATH || name.contains('\0') {
        path.truncate(8);
        for part in &mut path {
            part.truncate(part.floor_char_boundary(MAX_NAME));
        }
        kind = EntryKind::Refused(Refusal::BadPath);
    }
    (!path.is_empty()).then_some(Entry { path, kind })
}

/// A reader that passes the result of every read through a function.
struct ReadWith<R, F>(R, F);

impl<R: Read, F: FnMut(io::Result<usize>) -> io::Result<usize>> Read for ReadWith<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.1)(self.0.read(buffer))
    }
}
