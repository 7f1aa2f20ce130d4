//! Text decoding, archives, atomic folder writes and the store.
//!
//! Internal to salto, with no stable API.

pub mod store;
mod text;

pub use store::Store;
pub use text::{ReadText, open_test_file};
