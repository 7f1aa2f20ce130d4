//! The limits on what a class hands in.

use salto_model::ByteSize;

/// How much may be listed or unpacked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub bytes: ByteSize,
    pub files: u64,
}

/// The whole download, not counting what is in the students' own archives.
pub(crate) const DOWNLOAD: Allowance = Allowance {
    bytes: ByteSize::mib(8 << 10),
    files: 500_000,
};
/// All the archives of one student.
pub(crate) const UPLOAD: Allowance = Allowance {
    bytes: ByteSize::mib(256),
    files: 20_000,
};
/// One file in an archive.
pub(crate) const FILE: ByteSize = ByteSize::mib(128);
/// Archives within archives, below the download.
pub(crate) const NESTING: usize = 4;
/// The bytes of a name, and of a path, in an archive.
pub(crate) const NAME: usize = 255;
pub(crate) const PATH: usize = 1024;
/// All the source files and executables of one student.
pub(crate) const SOURCES: Allowance = Allowance {
    bytes: ByteSize::mib(32),
    files: 1000,
};
/// The roster.
pub(crate) const ROSTER: ByteSize = ByteSize::mib(8);
pub(crate) const ROSTER_COLUMNS: usize = 2000;
