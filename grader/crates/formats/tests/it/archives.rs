//! Zipped packages.

use std::io::{Cursor, Write};

use salto_formats::{Error, LoadOptions, load};
use salto_model::Problem;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::fixture::{Fixture, names};

/// A text that starts with `->` makes a link.
fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        if let Some(target) = text.strip_prefix("->") {
            writer
                .add_symlink(name, target, SimpleFileOptions::default())
                .unwrap();
        } else {
            writer
                .start_file(name, SimpleFileOptions::default())
                .unwrap();
            writer.write_all(text.as_bytes()).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

fn open(fixture: &Fixture) -> Result<Problem, Error> {
    let options = LoadOptions {
        unpack_dir: fixture.outside().join("unpacked"),
        ..LoadOptions::default()
    };
    load(&fixture.root().join("task.zip"), &options)
}

#[track_caller]
fn is_refused(archive: Vec<u8>, words: &str) {
    let fixture = Fixture::new(&[]).with("task.zip", archive);
    let message = open(&fixture).unwrap_err().to_string();
    assert!(
        message.contains(words) && message.contains("task.zip"),
        "{message}"
    );
    assert_eq!(
        std::fs::read_dir(fixture.outside().join("unpacked")).map_or(0, Iterator::count),
        0
    );
}

#[test]
fn a_wrapping_folder_mac_junk_and_inner_links_are_fine() {
    let members = [
        ("sum/problem.yaml", ""),
        ("sum/.timelimit", "3"),
        ("sum/data/secret/1.in", "1 2"),
        ("sum\\data\\secret\\1.ans", "->1.in"),
        ("__MACOSX/sum/._problem.yaml", ""),
    ];
    let fixture = Fixture::new(&[]).with("task.zip", zip(&members));
    for _ in 0..2 {
        let problem = open(&fixture).unwrap();
        assert_eq!(
            (problem.suite.name.as_str(), names(&problem)),
            ("sum", vec!["secret/1"])
        );
        assert_eq!(problem.suite.cases[0].answer.read().unwrap(), b"1 2");
        assert_ne!(problem.suite.limits.time, salto_model::TimeLimit::Inferred);
        // The second round must not trust the copy.
        std::fs::write(problem.suite.cases[0].input.path().unwrap(), "damaged").unwrap();
    }
}

#[test]
fn nothing_lands_or_leads_outside() {
    is_refused(zip(&[("../1.in", "")]), "leaves the archive");
    is_refused(zip(&[("up", "->../..")]), "leads out");
    is_refused(zip(&[("up", "->.."), ("up/1.in", "")]), "cannot unpack");
}

#[test]
fn an_archive_past_the_limits_or_broken_is_refused() {
    is_refused(zip(&[(&("d/".repeat(40) + "1.in"), "")]), "nested");
    is_refused(zip(&[("1.in", "text")])[..40].to_vec(), "neither");
    let declaring = |size: u32| {
        let mut archive = zip(&[("1.in", "some text")]);
        let entry = archive
            .windows(4)
            .position(|magic| magic == b"PK\x01\x02")
            .unwrap();
        archive[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        archive
    };
    is_refused(declaring(1 << 30), "too large");
    is_refused(declaring(2), "cannot unpack");
}

#[test]
fn settings_in_a_hidden_folder_are_unpacked() {
    let tests = r#"{"tests": [{"name": "a", "run": "./a", "output": "1"}]}"#;
    let archive = zip(&[("task/.github/classroom/autograding.json", tests)]);
    let problem = open(&Fixture::new(&[]).with("task.zip", archive)).unwrap();
    assert_eq!(problem.format, "GitHub Classroom");
    assert_eq!(problem.suite.name, "task");
}
