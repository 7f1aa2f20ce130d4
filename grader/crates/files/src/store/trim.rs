//! Keeps the store under its size cap.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use salto_model::ByteSize;
use walkdir::WalkDir;

use super::records::Records;

/// Measuring the store means walking it, so it is done no more often than this.
const EVERY: Duration = Duration::from_secs(3600);
/// An entry used this recently may be in use by another command.
pub(super) const IN_USE: Duration = Duration::from_secs(12 * 3600);

pub(super) fn age(path: &Path) -> Option<Duration> {
    Some(
        fs::symlink_metadata(path)
            .ok()?
            .modified()
            .ok()?
            .elapsed()
            .unwrap_or_default(),
    )
}

/// Gives a quarter of `cap` to the records, and removes the longest unused entries past the rest.
pub(super) fn when_due(dir: &Path, cap: ByteSize, records: &Records) {
    let stamp = dir.join("trimmed");
    if age(&stamp).is_some_and(|age| age < EVERY) {
        return;
    }
    let _ = fs::write(&stamp, "\n");
    records.halve_if_past(cap.0 / 4);
    let entries = WalkDir::new(dir)
        .min_depth(2)
        .max_depth(2)
        .into_iter()
        .flatten()
        .map(walkdir::DirEntry::into_path);
    let mut entries: Vec<(Duration, PathBuf)> = entries
        .filter_map(|path| Some((age(&path)?, path)))
        .collect();
    entries.sort();
    let mut kept = 0;
    for (age, path) in entries {
        kept += WalkDir::new(&path)
            .into_iter()
            .flatten()
            .filter_map(|file| file.metadata().ok())
            .map(|meta| meta.len())
            .sum::<u64>();
        if kept > cap.0 / 4 * 3 && age > IN_USE {
            // Renamed first, so that no half-deleted entry is ever found under its name.
            let doomed = path.with_added_extension("trimmed");
            if fs::rename(&path, &doomed).is_ok() {
                let _ = fs::remove_dir_all(&doomed).or_else(|_| fs::remove_file(&doomed));
            }
        }
    }
}
