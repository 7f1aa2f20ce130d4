//! The tests of this crate, in one binary.

mod content;
mod encoding;
mod folder;
mod store;
