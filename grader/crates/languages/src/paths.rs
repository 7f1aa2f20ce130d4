//! Where a program is installed, and which of its folders a run must be shown.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use salto_model::Tier;
use salto_sandbox::Config;

/// They stand in for a compiler on `PATH`, and need a cache of their own.
const WRAPPERS: &[&str] = &["ccache", "sccache", "distcc", "icecc"];

/// The executable files of this name on `PATH`, in order. An absolute name stands for itself.
pub(crate) fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    let search = env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    let mut paths: Vec<PathBuf> = env::split_paths(&search)
        .map(|folder| folder.join(name))
        .filter(|path| path.is_absolute())
        .collect();
    paths.dedup();
    let is_wrapper = |path: &Path| {
        fs::canonicalize(path)
            .is_ok_and(|real| WRAPPERS.iter().any(|wrapper| real.ends_with(wrapper)))
    };
    paths.into_iter().filter(move |path| {
        fs::metadata(path).is_ok_and(|about| about.is_file() && about.mode() & 0o111 != 0)
            && !is_wrapper(path)
    })
}

/// Follows links as far as the file's own folder, but keeps the name that it has on arrival
/// there: `clang++` and `clang` are one file that looks at its name.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let settle = |path: &Path| {
        Some(
            fs::canonicalize(path.parent()?)
                .ok()?
                .join(path.file_name()?),
        )
    };
    let Some(mut current) = settle(path) else {
        return path.to_owned();
    };
    let mut kept = current.clone();
    for _ in 0..40 {
        let Some(next) = fs::read_link(&current)
            .ok()
            .and_then(|target| settle(&current.with_file_name("").join(target)))
        else {
            break;
        };
        if next.parent() != current.parent() {
            kept.clone_from(&next);
        }
        current = next;
    }
    kept
}

/// The folder above `bin`.
pub(crate) fn home_of(program: &Path) -> Option<PathBuf> {
    program
        .parent()
        .filter(|folder| folder.ends_with("bin"))?
        .parent()
        .map(Path::to_owned)
}

/// Those of `paths` that exist and that the sandbox does not show anyway. The user's home is never among them.
pub(crate) fn needed(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let too_wide =
        |path: &Path| home.starts_with(path) || Path::new("/usr/local").starts_with(path);
    let is_shown = |path: &Path| {
        salto_sandbox::exposed_by(&Config::new(Tier::Namespaces), path)
            .is_some_and(|tree| path.starts_with(tree))
    };
    outermost(paths.filter(|path| path.exists() && !too_wide(path) && !is_shown(path)))
}

/// Those of `paths` that lie in no other.
pub(crate) fn outermost(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = paths.collect();
    paths.sort();
    paths.dedup_by(|later, earlier| later.starts_with(earlier));
    paths
}
