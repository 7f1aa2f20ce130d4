//! Files that belong to no problem and no program.

/// Whether a name is hidden, or of something that editors, archivers and version control leave about.
pub fn is_junk(name: &str) -> bool {
    const NAMES: [&str; 4] = ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"];
    const ENDINGS: [&str; 6] = ["~", ".bak", ".swp", ".orig", ".rej", ":Zone.Identifier"];
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || NAMES.contains(&name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}
