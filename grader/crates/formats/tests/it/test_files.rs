//! Files that would be misread or overlooked in silence.

use salto_formats::{LoadOptions, load};
use salto_model::{Expectation, WarningKind};

use crate::fixture::{CURRENT, Fixture, names};

fn pair(input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Fixture {
    Fixture::new(&[]).with("1.in", input).with("1.out", answer)
}

/// The paths, within the problem, of the warnings of one kind.
fn warned(fixture: &Fixture, kind: &WarningKind) -> Vec<String> {
    let warnings = fixture.load().warnings.into_iter();
    let files = warnings
        .filter(|own| own.kind == *kind)
        .flat_map(|own| own.files);
    files
        .map(|path| path.display().to_string().replace("task/", ""))
        .collect()
}

#[test]
fn every_unused_file_is_reported_in_every_format() {
    let jutge = Fixture::new(&[("handler.yml", ""), ("1.inp", ""), ("1.cor", "1")]);
    let xml = r#"<problem><judging><testset name="tests"><time-limit>1000</time-limit>
        <memory-limit>268435456</memory-limit><input-path-pattern>tests/%d</input-path-pattern>
        <answer-path-pattern>tests/%d.a</answer-path-pattern><tests><test/></tests></testset>
        </judging><assets><checker name="std::wcmp.cpp"/></assets></problem>"#;
    let polygon = Fixture::new(&[("problem.xml", xml), ("tests/1", ""), ("tests/1.a", "1")]);
    for (fixture, beside_a_test) in [
        (pair("", "1"), "1.args"),
        (Fixture::icpc("", &["secret/1"]), "data/secret/1.args"),
        (jutge, "2.cor"),
        (polygon, "tests/2"),
    ] {
        let others = [
            "README.md",
            ".hidden",
            "lib/a.h",
            "lib/b/c.h",
            "empty/.gitkeep",
        ];
        let fixture = others.iter().fold(fixture, |all, name| all.with(name, ""));
        let mut expected = [beside_a_test, "lib"];
        expected.sort_unstable();
        assert_eq!(
            warned(&fixture.with(beside_a_test, ""), &WarningKind::Unused),
            expected
        );
    }
}

#[test]
fn a_file_that_is_linked_to_or_named_by_the_command_is_used() {
    let fixture =
        Fixture::new(&[("1.out", "1"), ("shared/x", ""), ("mine.py", "")]).link("1.in", "shared/x");
    let options = LoadOptions {
        named_by_user: vec![fixture.root(), fixture.root().join("mine.py")],
        ..LoadOptions::default()
    };
    assert_eq!(warned(&fixture, &WarningKind::Unused), ["mine.py"]);
    assert_eq!(load(&fixture.root(), &options).unwrap().warnings, []);
}

#[test]
fn a_git_lfs_pointer_is_an_error() {
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{:064}\nsize 9\n",
        0
    );
    pair("1\n", &pointer).is_refused(&["1.out", "git lfs pull"]);
    Fixture::icpc("", &["secret/1"])
        .with("data/secret/1.files/words", &pointer)
        .is_refused(&["words", "LFS"]);
}

#[test]
fn an_input_without_a_final_newline_is_named_and_left_as_it_is() {
    let fixture = pair("abc", "3");
    assert_eq!(warned(&fixture, &WarningKind::NoFinalNewline), ["1.in"]);
    assert_eq!(fixture.load().suite.cases[0].input.read().unwrap(), b"abc");
    for input in [
        &b""[..],
        b"a\r",
        b"a\r\n\x1a",
        b"\xff\xfea\0\n\0",
        b"\x01\0\0\x02",
    ] {
        assert_eq!(pair(input, "3").load().warnings, [], "{input:?}");
    }
}

#[test]
fn a_legacy_encoding_is_detected_and_reported_unless_it_is_stated() {
    let fixture = pair("3\n", b"R\xe9sultat 3\n");
    assert_eq!(fixture.load().suite.encoding.unwrap(), "windows-1252");
    fixture.warns(&["1.out", "windows-1252"]);
    let problem = fixture.with("salto.yaml", "encoding: cp1251").load();
    assert_eq!(
        (problem.suite.encoding.unwrap(), problem.warnings),
        ("windows-1251".into(), vec![])
    );
    assert_eq!(pair("é\n", b"\xe9\x01").load().suite.encoding, None);
}

#[test]
fn unit_tests_that_nothing_runs_and_answers_that_check_nothing_are_reported() {
    let tests = "import unittest\nclass T(unittest.TestCase): pass\n";
    let fixture = pair("", "").with("include/python3/twice_test.py", tests);
    fixture.warns(&["twice_test.py", "never run"]);
    fixture.warns(&["every answer is empty"]);
    let driven = fixture
        .with("include/python3/main.py", "import twice_test\nprint(1)")
        .with("1.out", "1");
    assert_eq!(driven.load().warnings, []);
}

#[test]
fn names_that_the_icpc_format_forbids_are_skipped() {
    let fixture = Fixture::icpc(
        CURRENT,
        &["secret/1", "secret/2 (copy)", "secret/-old", "secret/é/1"],
    );
    assert_eq!(names(&fixture.load()), ["secret/1"]);
    fixture.warns(&["2 (copy).in", "-old.in", "é", "not used"]);
}

#[test]
fn a_stray_file_beside_a_checker_is_no_checker() {
    let stray = Fixture::icpc("validation: custom", &["secret/1"])
        .with("output_validators/old.template", "");
    stray.is_refused(&["old.template", "no language"]);
    let fixture = stray.with("output_validators/v.py", "");
    assert_eq!(
        warned(&fixture, &WarningKind::Unused),
        ["output_validators/old.template"]
    );
}

#[test]
fn an_expected_score_is_a_claim_or_is_reported() {
    let with = |comment| {
        Fixture::icpc("type: scoring", &["secret/1"]).with("submissions/accepted/a.c", comment)
    };
    let claim = Expectation::Score {
        group: String::new(),
        range: 7.5..=7.5,
    };
    assert!(
        with("/* @EXPECTED_SCORE@: 7.5*/").load().examples[0]
            .expectations
            .contains(&claim)
    );
    with("// @EXPECTED_SCORE@: most").warns(&["a.c", "not checked"]);
}

#[test]
fn an_example_is_timed_on_the_cases_where_it_may_not_time_out() {
    let rules = "time_limit_exceeded/slow.py:\n  secret/b:\n    permitted: [AC]\n";
    let fixture = Fixture::icpc(CURRENT, &["secret/a/1", "secret/b/1"])
        .with("submissions/time_limit_exceeded/slow.py", "")
        .with("submissions/submissions.yaml", rules);
    let example = &fixture.load().examples[0];
    assert_eq!(
        (example.sets_time_limit, &example.timed_cases[..]),
        (false, &[1][..])
    );
}
