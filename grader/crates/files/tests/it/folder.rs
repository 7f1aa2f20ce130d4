//! Changing a folder all at once.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use salto_files::{FolderUpdate, WORK_FOLDER, is_vacant};
use walkdir::WalkDir;

fn put(root: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
}

/// `path=text` for every file, and `path/` for every empty folder.
fn listing(root: &Path) -> Vec<String> {
    let walk = WalkDir::new(root).sort_by_file_name().into_iter().flatten();
    let describe = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(root).unwrap().display();
        match fs::read_to_string(entry.path()) {
            Ok(text) => Some(format!("{name}={text}")),
            Err(_) => is_vacant(entry.path()).then(|| format!("{name}/")),
        }
    };
    walk.filter_map(describe).collect()
}

#[test]
fn a_commit_writes_removes_and_keeps_within_the_same_folder() {
    let parent = tempfile::tempdir().unwrap();
    let out = parent.path().join("out");
    let old = ["a/1", "a/2", "a/sub/3", "b", "c/4", "mine"];
    put(&out, &old.map(|name| (name, "old")));
    let inode = out.metadata().unwrap().ino();
    let mut update = FolderUpdate::begin(&out, || ()).unwrap();
    update.copy("a/1", &"new".into()).unwrap();
    update.copy("b", &"new".into()).unwrap();
    update.remove("a/sub/3");
    update.remove("c");
    assert_eq!(fs::read(out.join("b")).unwrap(), b"old");
    update.commit().unwrap();
    assert_eq!(
        listing(parent.path()),
        ["out/a/1=new", "out/a/2=old", "out/b=new", "out/mine=old"]
    );
    assert_eq!(out.metadata().unwrap().ino(), inode);
}

#[test]
fn without_a_commit_nothing_is_left() {
    let parent = tempfile::tempdir().unwrap();
    let update = FolderUpdate::begin(&parent.path().join("out"), || ()).unwrap();
    update.copy("a", &"new".into()).unwrap();
    drop(update);
    assert!(is_vacant(parent.path()));
}

#[test]
fn the_next_update_discards_a_killed_one_or_finishes_it_if_it_was_committed() {
    for (stage, expected) in [("new", "out/a=old"), ("committed", "out/a=new")] {
        let parent = tempfile::tempdir().unwrap();
        let (out, work) = (parent.path().join("out"), format!("out/{WORK_FOLDER}"));
        let left = [
            ("out/a", "old"),
            (&format!("{work}/{stage}/a"), "new"),
            (&format!("{work}/removed/b"), ""),
            (&format!("{WORK_FOLDER}-out/a"), "copy"),
        ];
        put(parent.path(), &left);
        drop(FolderUpdate::begin(&out, || ()).unwrap());
        assert_eq!(listing(parent.path()), [expected]);
    }
}

#[test]
fn nothing_is_written_through_a_link_or_over_a_folder() {
    let out = tempfile::tempdir().unwrap();
    put(out.path(), &[("real/1", "old")]);
    std::os::unix::fs::symlink("real", out.path().join("link")).unwrap();
    for path in ["link/1", "real"] {
        let update = FolderUpdate::begin(out.path(), || ()).unwrap();
        update.copy(path, &"new".into()).unwrap();
        assert!(update.commit().is_err());
        assert_eq!(listing(out.path()), ["real/1=old"]);
    }
}
