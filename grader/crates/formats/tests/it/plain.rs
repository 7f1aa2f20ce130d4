//! Plain folders.

use salto_formats::{LoadOptions, answer_path, find_packages, load};
use salto_model::CaseScore;

use crate::fixture::{Fixture, names, outline};

#[test]
fn every_usual_pairing_is_found() {
    let pairings = [
        ("x.in", "x.out", "x"),
        ("x.in", "x.ans", "x"),
        ("x.inp", "x.cor", "x"),
        ("X.IN", "X.OUT", "X"),
        ("a.b.in", "a.b.out", "a.b"),
        ("x.in.txt", "x.out.txt", "x"),
        ("07", "07.a", "07"),
        ("input3.txt", "output3.txt", "input3"),
        ("input_3.txt", "output_3.txt", "input_3"),
        ("input/input3.txt", "output/output3.txt", "input3"),
        ("in/big.txt", "out/big.txt", "big"),
        ("inputs/1.in", "outputs/1.out", "1"),
        ("in3.txt", "ans3.txt", "in3"),
        ("Input1.txt", "Output1.txt", "Input1"),
        ("inp2.txt", "out2.txt", "inp2"),
        ("input/invalid.txt", "output/invalid.txt", "invalid"),
        ("1_in.txt", "1_out.txt", "1_in"),
        ("sample_input.txt", "sample_output.txt", "sample_input"),
        ("input3.txt", "expected_output3.txt", "input3"),
        ("test1_input.txt", "test1_expected.txt", "test1_input"),
        (
            "sample-input-2.txt",
            "sample-output-2.txt",
            "sample-input-2",
        ),
        ("in3.txt", "out3.txt", "in3"),
        ("test/sample-1.in", "test/sample-1.out", "test/sample-1"),
    ];
    for (input, answer, name) in pairings {
        let junk = [
            ("._x.in", ""),
            ("x.in~", ""),
            ("README.md", ""),
            ("notes.txt", ""),
            ("input.cpp", ""),
            ("a.out", ""),
        ];
        let fixture = Fixture::new(&junk)
            .with(input, "question\n")
            .with(answer, "reply");
        let problem = fixture.load();
        assert_eq!(names(&problem), [name]);
        let case = &problem.suite.cases[0];
        assert_eq!(case.input.read().unwrap(), b"question\n", "{input}");
        assert_eq!(case.answer.read().unwrap(), b"reply", "{input}");
        assert_eq!(case.sample, name.contains("sample"));
        let warnings = Vec::from_iter(problem.warnings.iter().map(ToString::to_string));
        assert_eq!(
            warnings,
            ["task/a.out, task/input.cpp, task/notes.txt: not used"]
        );

        std::fs::remove_file(fixture.root().join(answer)).unwrap();
        let made = answer_path(&fixture.root().join(input));
        let fixture = fixture.with(made.to_str().unwrap(), "made");
        assert_eq!(
            fixture.load().suite.cases[0].answer.read().unwrap(),
            b"made",
            "{input}"
        );
    }
}

#[test]
fn cases_share_100_and_folders_are_groups_that_go_on_after_a_failure() {
    let cases = ["a", "hard/1", "hard/2", "hard/3"];
    let fixture = cases.iter().fold(Fixture::new(&[]), |all, case| {
        all.with(&format!("{case}.in"), "")
            .with(&format!("{case}.out"), "")
    });
    let suite = fixture.load().suite;
    assert_eq!(outline(&suite.root), "=Sum/100[0 hard=Sum/75[1 2 3]]");
    assert_eq!(suite.cases[2].score, CaseScore::UpTo { max: 25.0 });
    assert!(!suite.root.children().any(|group| group.stop_at_failure));
}

#[test]
fn a_case_with_no_answer_and_an_empty_folder_are_errors() {
    Fixture::new(&[("1.in", ""), ("1.out", ""), ("2.in", "")]).is_refused(&[
        "2.in",
        "no answer",
        "2.ans",
    ]);
    Fixture::new(&[("notes.txt", "")]).is_refused(&["no tests"]);
    Fixture::new(&[("1.out", "")])
        .link("1.in", "gone")
        .is_refused(&["1.in", "broken link"]);
    Fixture::new(&[("1.in", ""), ("1.inp", ""), ("1.out", "")]).is_refused(&["same case"]);
}

#[test]
fn an_answer_that_is_about_to_be_written_joins_the_plan() {
    let fixture = Fixture::new(&[("1.in", ""), ("1.out", ""), ("2.in", "")]);
    let options = LoadOptions {
        allow_missing_data: true,
        ..LoadOptions::default()
    };
    let plan = load(&fixture.root(), &options).unwrap().plan.unwrap();
    assert_eq!(plan.cases.len(), 1);
    assert!(plan.cases[0].case.answer.path().unwrap().ends_with("2.ans"));
}

#[test]
fn an_unused_answer_is_named() {
    let fixture = Fixture::new(&[
        ("1.in", ""),
        ("1.ans", "right"),
        ("1.out", "stale"),
        ("2.out", ""),
    ]);
    assert_eq!(
        fixture.load().suite.cases[0].answer.read().unwrap(),
        b"right"
    );
    fixture.warns(&["1.out", "not used"]);
    fixture.warns(&["2.out", "no input"]);
    fixture
        .with("big_input.dat", "")
        .warns(&["big_input.dat", "not used"]);
}

#[test]
fn a_loop_of_links_is_refused() {
    Fixture::new(&[("1.in", ""), ("1.out", "")])
        .link("again", ".")
        .is_refused(&["loop"]);
}

#[test]
fn a_folder_of_packages_is_searched_and_is_no_problem_itself() {
    let markers = [
        "a/problem.yaml",
        "a/inner/problem.yaml",
        "b/c/problem.xml",
        "d/salto.yaml",
        ".git/e/problem.yaml",
        "target/f/problem.yaml",
        "target/CACHEDIR.TAG",
    ];
    let fixture = Fixture::new(&markers.map(|marker| (marker, "")));
    assert_eq!(
        find_packages(&fixture.root()),
        ["a", "b/c", "d"].map(|name| fixture.root().join(name))
    );
    fixture.is_refused(&["holds one"]);
}

fn with_cases(cases: &[&str]) -> Fixture {
    cases.iter().fold(Fixture::new(&[]), |all, case| {
        all.with(&format!("{case}.in"), "")
            .with(&format!("{case}.out"), "1")
    })
}

#[test]
fn stated_points_add_up_to_the_maximum_and_award_is_inherited() {
    let scored = |yaml| {
        outline(
            &with_cases(&["1", "a/1", "a/2", "b/1"])
                .with("salto.yaml", yaml)
                .load()
                .suite
                .root,
        )
    };
    assert_eq!(
        scored("groups: {a: {points: 5}}"),
        "=Sum/7[0 a=Sum/5[1 2] b=Sum/1[3]]"
    );
    assert_eq!(
        scored("award: all-or-nothing\ngroups: {a: {points: 5}, b: {points: 4, award: per-case}}"),
        "=Sum/10[0 a=AllOrNothing/5[1 2] b=Sum/4[3]]"
    );
    assert_eq!(
        scored("groups: {a: {award: all-or-nothing}}"),
        "=Sum/100[0 a=AllOrNothing/50[1 2] b=Sum/25[3]]"
    );
    assert_eq!(
        scored("award: all-or-nothing"),
        "=AllOrNothing/100[0 a=Sum/50[1 2] b=Sum/25[3]]"
    );
    with_cases(&["easy/1"])
        .with("salto.yaml", "groups: {eazy: {points: 5}}")
        .is_refused(&["`eazy` has no tests", "`easy`"]);
    Fixture::icpc("", &["secret/1"])
        .with("salto.yaml", "award: per-case")
        .is_refused(&["plain folders"]);
}

#[test]
fn the_files_beside_a_case_or_a_group_are_read() {
    let fixture = with_cases(&["easy/1", "easy/2", "hard/1"])
        .with("easy/test_group.yaml", "max_score: 10\nargs: [usual]")
        .with("hard/test_group.yaml", "max_score: 90")
        .with("easy/1.yaml", "args: [007, 1.0, no]")
        .with("easy/1.files/3.in", "")
        .with("easy/1.rc", "2\r\n")
        .with("include/c/course.h", "");
    let problem = fixture.load();
    let (suite, first) = (&problem.suite, &problem.suite.cases[0]);
    assert_eq!(
        outline(&suite.root),
        "=Sum/100[easy=Sum/10[0 1] hard=Sum/90[2]]"
    );
    assert_eq!(suite.cases[1].score, CaseScore::UpTo { max: 5.0 });
    assert_eq!(first.args, ["007", "1.0", "no"]);
    assert_eq!(suite.cases[1].args, ["usual"]);
    assert_eq!(
        (first.files.len(), first.expected.exit_status),
        (1, salto_model::ExpectedStatus::Exactly(2))
    );
    assert_eq!(suite.includes["c"].len(), 1);
    assert_eq!(problem.warnings, []);
    fixture
        .with("easy/2.run", "./tool | sort")
        .warns(&["2.run", "every test has one"]);
}
