//! Text decoding, archives, atomic folder writes and the store.
//!
//! Internal to salto, with no stable API.

pub mod archive;
mod encoding;
mod folder;
mod junk;
pub mod store;
mod text;

pub use encoding::{Decoded, UnknownEncoding, decode, decode_names, encoding_named, to_text};
pub use encoding_rs::Encoding;
pub use folder::{FolderUpdate, WORK_FOLDER, WriteError, is_vacant};
pub use junk::is_junk;
pub use store::Store;
pub use text::{ReadText, is_binary, legacy_sample, open_test_file};
