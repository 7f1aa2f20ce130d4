//! The parts of a file's path within a program, which is relative and has `/` between its parts.

use std::path::{Component, Path};

pub(crate) fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The name without its extension.
pub(crate) fn stem(path: &str) -> &str {
    name(path)
        .rsplit_once('.')
        .map_or(name(path), |(stem, _)| stem)
}

pub(crate) fn extension(path: &str) -> &str {
    name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

/// The path without the name: empty, or ending in `/`.
pub(crate) fn folder(path: &str) -> &str {
    &path[..path.len() - name(path).len()]
}

/// Whether `path` names a file below the folder that it starts from.
pub(crate) fn stays_inside(path: &Path) -> bool {
    path.file_name().is_some()
        && path
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
