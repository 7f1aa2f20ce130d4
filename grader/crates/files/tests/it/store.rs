//! The store.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use salto_files::Store;
use salto_files::store::key;
use salto_model::{ByteSize, Content};

#[test]
fn stores_that_share_a_folder_see_each_others_records() {
    let base = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let base = base.path();
            scope.spawn(move || {
                let store = Store::open(Some(base), salto_model::ByteSize::mib(4096)).unwrap();
                store.put(key("test", &writer), &writer);
                store.flush();
                assert_eq!(store.trouble(), None);
            });
        }
    });
    let store = Store::open(Some(base.path()), salto_model::ByteSize::mib(4096)).unwrap();
    assert_eq!(
        [0, 1, 2, 3, 4].map(|writer| store.get(key("test", &writer))),
        [Some(0), Some(1), Some(2), Some(3), None]
    );
}

#[test]
fn a_blob_that_was_altered_is_not_handed_out() {
    let base = tempfile::tempdir().unwrap();
    let store = Store::open(Some(base.path()), salto_model::ByteSize::mib(4096)).unwrap();
    let (hash, path) = store.put_blob(&b"data"[..]).unwrap();
    assert_eq!(store.blob(hash), Some(path.clone()));
    fs::write(&path, "date").unwrap();
    assert_eq!(store.blob(hash), None);
}

#[test]
fn a_large_file_rewritten_at_once_gets_a_new_hash() {
    let base = tempfile::tempdir().unwrap();
    let store = Store::open(Some(base.path()), salto_model::ByteSize::mib(4096)).unwrap();
    let path = base.path().join("large");
    let digest = |byte| {
        fs::write(&path, vec![byte; 1 << 17]).unwrap();
        store.digest(&Content::File(path.clone())).unwrap()
    };
    assert_ne!(digest(1), digest(2));
}

#[test]
fn past_its_cap_the_store_drops_what_was_unused_longest_and_nothing_of_the_users() {
    let base = tempfile::tempdir().unwrap();
    let store = Store::open(Some(base.path()), ByteSize::kib(200)).unwrap();
    let theirs = base.path().join("notes/old.txt");
    fs::create_dir(base.path().join("notes")).unwrap();
    fs::write(&theirs, vec![0; 1 << 20]).unwrap();
    let blobs = [1, 2, 3].map(|days| store.put_blob(&vec![days; 64 << 10][..]).unwrap().1);
    for (days, path) in (1..).zip(blobs.iter().chain([&theirs])) {
        File::open(path)
            .unwrap()
            .set_modified(SystemTime::now() - Duration::from_secs(days * 86_400))
            .unwrap();
    }
    drop(store);
    assert_eq!(blobs.map(|path| path.exists()), [true, true, false]);
    assert!(theirs.exists());
}
