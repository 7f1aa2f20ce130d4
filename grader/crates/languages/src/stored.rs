//! What this crate keeps in the store: builds, and facts about toolchains.

use std::path::PathBuf;

use blake3::Hash;
use salto_files::Store;
use salto_files::store::FolderFile;
use salto_model::BuildNote;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::executable::Launch;
use crate::file::File;
use crate::refusal::Refusal;
use crate::{Difference, Error};

const BUILDS: &str = "builds";
const FACTS: &str = "toolchains";

/// The key of what depends on `parts` and on this crate's code.
pub(crate) fn key(kind: &str, parts: &impl Serialize) -> Hash {
    salto_files::store::key(kind, &(env!("SALTO_LANGUAGES_REVISION"), parts))
}

/// What a build says about itself.
#[derive(Debug, Default, Deserialize, Serialize)]
pub(crate) struct Record {
    pub language: String,
    pub notes: Vec<BuildNote>,
    pub difference: Difference,
    pub log: String,
    /// `None` is a compile error.
    pub launch: Option<Launch>,
}

/// A build that is not yet stored.
#[derive(Debug, Default)]
pub(crate) struct Product {
    pub record: Record,
    pub files: Vec<File>,
    /// Whether it failed in a way that something outside its key could cure, so that it must not be stored.
    pub is_provisional: bool,
}

impl From<Refusal> for Product {
    fn from(refusal: Refusal) -> Self {
        Self {
            record: Record {
                log: refusal.to_string(),
                ..Record::default()
            },
            ..Self::default()
        }
    }
}

/// The stored build and the folder of its files, if it is intact.
pub(crate) fn load(store: &Store, key: Hash) -> Option<(Record, PathBuf)> {
    store.folder(BUILDS, key)
}

pub(crate) fn save(
    store: &Store,
    key: Hash,
    record: &Record,
    files: &[File],
) -> Result<PathBuf, Error> {
    let files: Vec<_> = files
        .iter()
        .map(|file| FolderFile {
            path: &file.path,
            bytes: file.bytes(),
            executable: file.executable,
        })
        .collect();
    Ok(store.put_folder(BUILDS, key, record, &files)?)
}

pub(crate) fn load_fact<T: DeserializeOwned>(store: &Store, key: Hash) -> Option<T> {
    store.folder(FACTS, key).map(|(fact, _)| fact)
}

/// A fact that cannot be stored is found out again next time.
pub(crate) fn save_fact(store: &Store, key: Hash, fact: &impl Serialize) {
    let _ = store.put_folder(FACTS, key, fact, &[]);
}
