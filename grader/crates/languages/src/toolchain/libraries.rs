//! Notices when a library or a header is installed, changed or removed, so that keys change too.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use blake3::Hash;
use salto_files::store::{key, stamp};

use super::{Tool, Tools, stamp_of};

/// One of these changes whenever the system's package manager or `ldconfig` has run.
const SYSTEM_DATABASES: &[&str] = &[
    "/var/lib/dpkg/status",
    "/var/lib/rpm/rpmdb.sqlite",
    "/var/lib/rpm/Packages",
    "/usr/lib/sysimage/rpm/Packages.db",
    "/var/lib/pacman/local",
    "/lib/apk/db/installed",
    "/etc/ld.so.cache",
];
/// Every start of salto pays for the scan, so it goes no deeper once it has seen this many entries of a folder.
const LIBRARY_ENTRIES: usize = 200;
/// The same for a folder that the user has named, whose files are likelier to be edited by hand.
const STATED_ENTRIES: usize = 20_000;
/// How long a scan counts. A worker lives for days, and a class has hundreds of programs.
const VALID_FOR: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Scanner {
    recent: Mutex<HashMap<PathBuf, (Instant, Hash)>>,
}

impl Scanner {
    pub fn hash(&self, tools: &Tools) -> Hash {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.retain(|_, (time, _)| time.elapsed() < VALID_FOR);
        let mut hash_of = |tool: &Tool| {
            recent
                .entry(tool.path.clone())
                .or_insert_with(|| (Instant::now(), scan(tool)))
                .1
        };
        let of_tools: Vec<Hash> = tools.values().map(|tool| hash_of(tool)).collect();
        let of_system: Vec<_> = SYSTEM_DATABASES
            .iter()
            .map(|path| stamp_of(Path::new(path)))
            .collect();
        key("libraries", &(of_tools, of_system))
    }
}

fn scan(tool: &Tool) -> Hash {
    let libraries = tool
        .libraries
        .iter()
        .flat_map(|pattern| glob::glob(pattern))
        .flatten()
        .flatten();
    let folders = libraries.map(|folder| (folder, LIBRARY_ENTRIES)).chain(
        tool.stated_reads
            .iter()
            .map(|path| (path.clone(), STATED_ENTRIES)),
    );
    key(
        "scan",
        &folders
            .map(|(folder, most)| scan_folder(folder, most))
            .collect::<Vec<_>>(),
    )
}

/// Hashes the time stamps below `root`, breadth first. A folder's own stamp tells of files added to it.
fn scan_folder(root: PathBuf, most: usize) -> Hash {
    let mut stamps = Vec::new();
    let of_root = stamp_of(&root);
    let mut waiting = VecDeque::from([root]);
    while let Some(folder) = waiting.pop_front().filter(|_| stamps.len() < most) {
        let mut entries: Vec<_> = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .collect();
        entries.retain(|entry| entry.file_name() != "__pycache__");
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for (meta, entry) in entries
            .iter()
            .filter_map(|entry| Some((entry.metadata().ok()?, entry)))
        {
            stamps.push(stamp(&meta));
            waiting.extend(meta.is_dir().then(|| entry.path()));
        }
    }
    key("folder", &(of_root, stamps))
}
