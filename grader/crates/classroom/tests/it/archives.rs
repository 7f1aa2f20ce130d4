//! Archives that are odd, damaged or hostile.

use salto_model::Blame;
use std::io::Write;

use crate::fixture::*;

fn tar_gz(fill: impl FnOnce(&mut tar::Builder<Vec<u8>>)) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    fill(&mut tar);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&tar.into_inner().unwrap()).unwrap();
    gzip.finish().unwrap()
}

fn header(size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.set_size(size);
    header
}

#[test]
fn one_bad_upload_never_stops_the_rest() {
    let good = zip(&[("lab/main.py", b"print(1)")]);
    let download = read(&[
        ("a.zip", &good),
        ("b.zip", &good[..good.len() / 2]),
        ("c.rar", b"Rar!\x1a\x07\x00"),
        ("d.zip", &zip(&[("main.py", b"1"), ("../../evil.py", b"1")])),
        ("e.zip", &zip(&[("/etc/evil.py", b"1")])),
        ("f.zip", &zip(&[("lab\\src\\main.py", b"1")])),
        (
            "g.tar.gz",
            &tar_gz(|tar| {
                tar.append_data(&mut header(1), "./lab/main.py", &b"1"[..])
                    .unwrap()
            }),
        ),
        ("h.zip", b""),
        ("i.7z", include_bytes!("one_file.7z")),
    ]);
    assert_eq!(
        lines(&download),
        [
            "a: main.py",
            "b: Unreadable",
            "c: Unreadable",
            "d: Unreadable",
            "e: Unreadable",
            "f: main.py",
            "g: main.py",
            "h: Unreadable",
            "i: main.py"
        ]
    );
    assert!(reason(&download, 2).contains("RAR"));
    assert!(reason(&download, 3).contains("../../evil.py” leaves the archive"));
}

#[test]
fn a_path_cannot_reach_into_another_students_folder() {
    let class = zip(&[
        ("a/../b/main.py", b"a's"),
        ("b/main.py", b"b's"),
        ("../c.py", b"1"),
    ]);
    let download = read_archive(&class, &intake(&["knight"])).unwrap();
    assert_eq!(lines(&download), ["a: Unreadable", "b: main.py"]);
    assert_eq!(source(&download, 1), b"b's");
    assert!(warnings(&download)[0].contains("leaves the archive"));
}

#[test]
fn links_are_never_followed() {
    let linked = tar_gz(|tar| {
        let mut header = header(0);
        header.set_entry_type(tar::EntryType::Symlink);
        tar.append_link(&mut header, "main.py", "../a/main.py")
            .unwrap();
    });
    let class = folder(&[
        ("a/main.py", b"1"),
        ("b/notes.txt", b""),
        ("c.tgz", &linked),
    ]);
    for (target, link) in [("../a/main.py", "b/main.py"), (".", "a/loop"), ("a", "d")] {
        std::os::unix::fs::symlink(target, class.path().join(link)).unwrap();
    }
    let download = read_path(class.path(), &["knight"]).unwrap();
    assert_eq!(
        lines(&download),
        [
            "a: main.py",
            "b: Unreadable",
            "c: Unreadable",
            "d: Unreadable"
        ]
    );
    assert!(
        download.uploads[0].programs[0].as_ref().unwrap().notes[0]
            .to_string()
            .starts_with("skipped loop")
    );
}

#[test]
fn bombs_are_refused_by_what_they_declare_and_by_what_they_hold() {
    let declared = tar_gz(|tar| {
        tar.append_data(&mut header(1 << 40), "main.py", &b""[..])
            .unwrap()
    });
    let lying = patched(
        zip(&[("main.py", &[b' '; 0x01_2345])]),
        &[0x45, 0x23, 1, 0],
        &[9, 0, 0, 0],
    );
    let nested = (0..5).fold(zip(&[("main.py", b"1")]), |inner, _| {
        zip(&[("inner.zip", &inner)])
    });
    let download = read(&[
        ("a.tgz", &declared),
        ("b.zip", &lying),
        ("c.zip", &nested),
        ("d.py", b"1"),
    ]);
    assert_eq!(
        lines(&download),
        ["a: Unreadable", "b: Unreadable", "c: Unreadable", "d: d.py"]
    );
    assert!(reason(&download, 0).contains("more than 256 MiB"));
    assert!(reason(&download, 2).contains("nested"));
}

#[test]
fn names_in_legacy_encodings_are_decoded() {
    let encoded = |encoding: &'static encoding_rs::Encoding, name: &'static str| {
        (name, encoding.encode(name).0.into_owned())
    };
    for (name, raw) in [
        encoded(encoding_rs::EUC_KR, "학생 과제 제출"),
        encoded(encoding_rs::GBK, "学生作业提交"),
        // The second byte of `表` is a backslash.
        encoded(encoding_rs::SHIFT_JIS, "学生の表とソース"),
        encoded(encoding_rs::IBM866, "Студент пример"),
        encoded(encoding_rs::UTF_8, "Étudiant"),
        ("Schüler Zwölf", b"Sch\x81ler Zw\x94lf".to_vec()),
        ("Élève", "E\u{301}le\u{300}ve".into()),
    ] {
        let stand_in = "Q".repeat(raw.len());
        let class = zip(&[(&format!("{stand_in}_7_assignsubmission_file/main.py"), b"1")]);
        let download = read_archive(
            &patched(class, stand_in.as_bytes(), &raw),
            &intake(&["knight"]),
        )
        .unwrap();
        assert_eq!(
            (download.uploads[0].name.as_str(), lines(&download)),
            (name, vec!["7: main.py".to_owned()])
        );
    }
}

#[test]
fn a_download_that_cannot_be_read_is_the_users_mistake() {
    for bytes in [&b"print(1)"[..], &zip(&[]), &zip(&[("a.py", b"1")])[..40]] {
        let error = read_archive(bytes, &intake(&["knight"])).unwrap_err();
        assert!(
            error.is_users_mistake() && error.to_string().contains("class.zip"),
            "{error}"
        );
    }
}

#[test]
fn a_file_is_known_by_its_bytes_whatever_its_name() {
    let zipped = zip(&[("add.py", b"1")]);
    let tarred = tar_gz(|tar| {
        tar.append_data(&mut header(1), "add.py", &b"1"[..])
            .unwrap()
    });
    let download = read(&[
        ("a/handin.py", &zipped),
        ("b/handin.c", &tarred),
        ("c/handin", &zipped),
        ("d/handin.py", b"Rar!\x1a\x07\x00"),
        ("e/handin.py", b"%PDF-1.7"),
        ("f/main.py", b"PK = 1"),
        ("f/report.docx", &zipped),
    ]);
    assert_eq!(
        lines(&download),
        [
            "a: add.py",
            "b: add.py",
            "c: add.py",
            "d: Unreadable",
            "e: Unreadable",
            "f: main.py"
        ]
    );
}
