//! The files of a download that are nobody's work.

use crate::platform;

/// Whether a name is of something that editors, archivers and build tools leave about.
pub(crate) fn is_junk(name: &str) -> bool {
    const GENERATED: [&str; 3] = ["node_modules", "site-packages", "CMakeFiles"];
    // A student who has one name only is often registered with `.` for the other.
    (salto_files::is_junk(name) || GENERATED.contains(&name) || name.starts_with("cmake-build-"))
        && (name.starts_with("._") || !platform::is_platform_name(name))
}

/// Whether a name is junk that might yet be somebody's work.
pub(crate) fn could_be_work(name: &str) -> bool {
    const SURELY_NOT: [&str; 8] = [
        "._",
        ".git",
        ".DS_Store",
        "__MACOSX",
        ".idea",
        ".vscode",
        "Thumbs.db",
        "desktop.ini",
    ];
    is_junk(name)
        && !SURELY_NOT.iter().any(|start| name.starts_with(start))
        && !name.ends_with(":Zone.Identifier")
}

/// Whether `path` lies in a subfolder of a `venv`. Students do save their own files at its top.
pub(crate) fn is_within_venv(path: &[impl AsRef<str>]) -> bool {
    path.iter()
        .rev()
        .skip(2)
        .any(|part| part.as_ref() == "venv")
}
