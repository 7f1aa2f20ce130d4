//! What is expected of a package's own submissions.

use salto_model::Expectation::{Message, Overall, Partial, Permitted, Required, Score};
use salto_model::Verdict::{Ac, Mle, Ole, Rte, Tle};

use crate::fixture::{CURRENT, Fixture};

#[test]
fn a_legacy_folder_names_the_overall_verdict() {
    let examples = Fixture::icpc("type: scoring", &["secret/1"])
        .with("submissions/partially_accepted/a.py", "")
        .with("submissions/run_time_error/a.py", "")
        .with(
            "submissions/wrong_answer/a.py",
            "# @EXPECTED_RESULTS@: TIMELIMIT, CORRECT",
        )
        .load()
        .examples;
    let expected = [
        vec![Overall(vec![Ac]), Partial],
        vec![Overall(vec![Mle, Ole, Rte])],
        vec![Overall(vec![Ac, Tle, Ole])],
    ];
    assert_eq!(
        examples
            .into_iter()
            .map(|example| example.expectations)
            .collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn a_drafts_wrong_answer_may_time_out_on_a_later_case() {
    let fixture = Fixture::icpc("problem_format_version: 2023-07-draft", &["secret/1"]);
    let example = fixture
        .with("submissions/wrong_answer/a.py", "")
        .load()
        .examples
        .remove(0);
    assert!(matches!(example.expectations[..], [Overall(_)]) && !example.sets_time_limit);
}

#[test]
fn a_folders_own_key_overrides_its_defaults_and_a_glob_adds_to_them() {
    let rules = "time_limit_exceeded: {permitted: [TLE]}\n\
                 time_limit_exceeded/*.{py,c}: {language: python2, score: [0, 40], 'secret/*2': {message: slow}}";
    let fixture = Fixture::icpc(CURRENT, &["secret/1", "secret/2"])
        .with("submissions/submissions.yaml", rules)
        .with("submissions/time_limit_exceeded/a.py", "");
    let example = fixture.load().examples.remove(0);
    let expected = [
        Permitted {
            cases: vec![0, 1],
            verdicts: vec![Tle, Ole],
        },
        Required {
            cases: vec![0, 1],
            verdicts: vec![Tle, Ole],
        },
        Score {
            group: String::new(),
            range: 0.0..=40.0,
        },
        Message {
            cases: vec![1],
            text: "slow".into(),
        },
    ];
    assert_eq!(example.expectations, expected);
    assert_eq!(example.program.language.as_deref(), Some("python2"));
    assert!(!example.accepted && !example.sets_time_limit);
}

#[test]
fn rules_and_submissions_that_match_nothing_are_named() {
    let fixture = Fixture::icpc(CURRENT, &["secret/1"])
        .with("submissions/other/a.py", "")
        .with("submissions/submissions.yaml", "gone.py: {score: 1}");
    fixture.warns(&["gone.py", "matches no submission"]);
    fixture.warns(&["other/a.py", "not used"]);
    fixture
        .with("submissions/submissions.yaml", "other: {permited: [AC]}")
        .is_refused(&["`permitted`"]);
}

#[test]
fn the_reference_is_the_most_deliberate_choice() {
    let mut fixture = ["a", "b", "c", "d"]
        .iter()
        .fold(Fixture::icpc(CURRENT, &["secret/1"]), |all, name| {
            all.with(&format!("submissions/accepted/{name}.py"), "")
        });
    let steps = [
        ("README", "", "a"),
        (
            "submissions/submissions.yaml",
            "accepted/b.py: {model_solution: true}",
            "b",
        ),
        (
            "generators/generators.yaml",
            "solution: /submissions/accepted/c.py",
            "c",
        ),
        ("salto.yaml", "reference: submissions/accepted/d.py", "d"),
    ];
    for (file, text, chosen) in steps {
        fixture = fixture.with(file, text);
        assert_eq!(
            fixture.load().reference.unwrap().name,
            format!("accepted/{chosen}.py")
        );
    }
}
