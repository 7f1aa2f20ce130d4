//! The limits on what a class hands in.

use salto_files::archive::Limits;
use salto_model::ByteSize;

/// The whole download, not counting what is in the students' own archives.
pub(crate) const DOWNLOAD: Limits = Limits {
    total: ByteSize::mib(8 << 10),
    entries: 500_000,
    file: FILE,
};
/// All the archives of one student.
pub(crate) const UPLOAD: Limits = Limits {
    total: ByteSize::mib(256),
    entries: 20_000,
    file: FILE,
};
/// One file in an archive.
const FILE: ByteSize = ByteSize::mib(128);
/// Archives within archives, below the download.
pub(crate) const NESTING: usize = 4;
/// The bytes of a file's name.
pub(crate) const NAME: usize = 255;
/// All the source files and executables of one student.
pub(crate) const SOURCE_BYTES: ByteSize = ByteSize::mib(32);
pub(crate) const SOURCE_FILES: usize = 1000;
/// The other files that one program names, and that go with it.
pub(crate) const DATA_BYTES: ByteSize = ByteSize::mib(1);
/// What is kept, for their page, of a student whose program is unclear: so many files, and so much of each.
pub(crate) const CANDIDATE_FILES: usize = 20;
pub(crate) const CANDIDATE_BYTES: ByteSize = ByteSize::kib(64);
/// The characters of a comment in the policy.
pub(crate) const COMMENT: usize = 10_000;
/// A file in which a platform lists the students.
pub(crate) const METADATA: ByteSize = FILE;
/// The roster.
pub(crate) const ROSTER: ByteSize = ByteSize::mib(8);
pub(crate) const ROSTER_COLUMNS: usize = 2000;
