//! Where a program is installed, and which of its folders a run must be shown.

use std::path::{Path, PathBuf};
use std::{env, fs};

use salto_model::Tier;
use salto_sandbox::Config;

/// They stand in for a compiler on `PATH`, and need a cache of their own.
const WRAPPERS: &[&str] = &["ccache", "sccache", "distcc", "icecc"];

pub(super) const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// The executable files of this name on `PATH`, in order. An absolute name stands for itself.
pub(super) fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    let search = env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.into());
    let is_wrapper = |path: &Path| {
        fs::canonicalize(path)
            .is_ok_and(|real| WRAPPERS.iter().any(|wrapper| real.ends_with(wrapper)))
    };
    let found = which::which_in_all(name, Some(search), "/")
        .into_iter()
        .flatten();
    found.filter(move |path| path.is_absolute() && !is_wrapper(path))
}

/// A hash that changes whenever the file at `path` does.
pub(crate) fn stamp_of(path: &Path) -> Option<blake3::Hash> {
    let stamp = salto_files::store::stamp(&fs::metadata(path).ok()?);
    Some(blake3::hash(&serde_json::to_vec(&stamp).ok()?))
}

/// Whether a `#!` line names a file that every run can start as it stands.
pub(crate) fn is_system_program(path: &str) -> bool {
    let in_system = |path: &Path| {
        path.parent()
            .is_some_and(|folder| ["/bin", "/usr/bin"].map(Path::new).contains(&folder))
    };
    in_system(Path::new(path))
        && fs::canonicalize(path).is_ok_and(|real| real.is_file() && in_system(&real))
}

/// Whether `name`, looked up as a command, is this very program, or a link to it or a copy of it.
pub(crate) fn is_own_binary(name: &str) -> bool {
    let is_same = |other: PathBuf| {
        let own = env::current_exe().ok()?;
        let has_same_size = fs::metadata(&own).ok()?.len() == fs::metadata(&other).ok()?.len();
        Some(has_same_size && fs::read(own).ok()? == fs::read(other).ok()?)
    };
    on_path(name)
        .chain(on_path(crate::path::name(name)))
        .any(|path| is_same(path) == Some(true))
}

/// Whether it lies in the system's folders, which the sandbox shows to every run.
pub(super) fn is_always_readable(path: &Path) -> bool {
    salto_sandbox::exposed_by(&Config::new(Tier::Namespaces), path)
        .is_some_and(|tree| path.starts_with(tree))
}

/// Follows links as far as the file's own folder, but keeps the name that it has on arrival
/// there: `clang++` and `clang` are one file that looks at its name.
pub(super) fn real_path(path: &Path) -> PathBuf {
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
pub(super) fn home_of(program: &Path) -> Option<PathBuf> {
    program
        .parent()
        .filter(|folder| folder.ends_with("bin"))?
        .parent()
        .map(Path::to_owned)
}

/// Those of `paths` that exist and that the sandbox does not show anyway. The user's home is never among them.
pub(super) fn needed(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let too_wide =
        |path: &Path| home.starts_with(path) || Path::new("/usr/local").starts_with(path);
    outermost(paths.filter(|path| path.exists() && !too_wide(path) && !is_always_readable(path)))
}

/// Those of `paths` that lie in no other.
pub(super) fn outermost(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = paths.collect();
    paths.sort();
    paths.dedup_by(|later, earlier| later.starts_with(earlier));
    paths
}
