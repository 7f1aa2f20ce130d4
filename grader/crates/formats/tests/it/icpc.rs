//! ICPC packages: versions, groups, scores and arguments.

use std::time::Duration;

use salto_model::{CaseScore, Checker, Comparison, TimeLimit, VerdictRule};

use crate::fixture::{CURRENT, Fixture, names, outline};

fn scoring(cases: &[&str]) -> Fixture {
    Fixture::icpc(&format!("{CURRENT}type: scoring"), cases)
}

#[test]
fn a_pass_fail_problem_is_all_or_nothing_with_its_samples() {
    for yaml in ["", CURRENT] {
        let problem = Fixture::icpc(yaml, &["sample/1", "secret/1-b", "secret/1"]).load();
        assert_eq!(names(&problem), ["sample/1", "secret/1", "secret/1-b"]);
        assert_eq!(
            outline(&problem.suite.root),
            "=AllOrNothing/100[sample=AllOrNothing/0[0] secret=AllOrNothing/100[1 2]]"
        );
        assert_eq!(problem.suite.limits.time, TimeLimit::Inferred);
        assert_eq!(problem.warnings, []);
    }
}

#[test]
fn scored_groups_share_out_their_maximum() {
    let suite = scoring(&[
        "sample/1",
        "secret/a/1",
        "secret/b/1",
        "secret/b/more/2",
        "secret/c/1",
    ])
    .with("data/secret/a/test_group.yaml", "max_score: 20")
    .with(
        "data/secret/b/test_group.yaml",
        "max_score: 30\nscore_aggregation: sum\nrequire_pass: [sample, secret/a]",
    )
    .with(
        "data/secret/c/test_group.yaml",
        "max_score: 50\nscore_aggregation: min",
    )
    .load()
    .suite;
    let secret =
        "secret=Sum/100[secret/a=AllOrNothing/20[1] secret/b=Sum/30[2 3] secret/c=Min/50[4]]";
    assert_eq!(
        outline(&suite.root),
        format!("=Sum/100[sample=AllOrNothing/0[0] {secret}]")
    );
    let scores = [0, 2, 4].map(|index| suite.cases[index].score);
    assert_eq!(
        scores,
        [
            CaseScore::Unscored,
            CaseScore::UpTo { max: 15.0 },
            CaseScore::UpTo { max: 50.0 }
        ]
    );
    assert_eq!(
        suite
            .root
            .children()
            .nth(1)
            .unwrap()
            .children()
            .nth(1)
            .unwrap()
            .requires,
        ["sample", "secret/a"]
    );
}

#[test]
fn an_unbounded_problem_takes_its_scores_from_the_checker() {
    let suite = scoring(&["secret/1"])
        .with("data/secret/test_group.yaml", "max_score: unbounded")
        .load()
        .suite;
    assert_eq!(
        (suite.root.max_score, suite.cases[0].score),
        (None, CaseScore::FromChecker { rejected: 0.0 })
    );
}

#[test]
fn scoring_that_cannot_work_is_refused() {
    let group = |yaml| scoring(&["secret/a/1"]).with("data/secret/a/test_group.yaml", yaml);
    group("").is_refused(&["a/test_group.yaml", "max_score"]);
    group("max_score: 120").is_refused(&["120", "100"]);
    group("max_score: 100\nrequire_pass: secret/z").is_refused(&["line 2", "secret/z"]);
    group("max_score: 100")
        .with("data/secret/b/test_group.yaml", "")
        .is_refused(&["secret/b", "no tests"]);
    group("max_score: 60").warns(&["60", "100"]);
    scoring(&["sample/1"]).is_refused(&["secret", "no tests"]);
}

#[test]
fn legacy_settings_are_inherited_key_by_key() {
    for version in ["", "problem_format_version: 2023-07-draft\n"] {
        let suite = Fixture::icpc(
            &format!("{version}type: scoring"),
            &[
                "sample/1",
                "secret/a/1",
                "secret/a/2",
                "secret/b/1",
                "secret/b/2",
            ],
        )
        .with(
            "data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
        )
        .with(
            "data/secret/testdata.yaml",
            "accept_score: 30\ngrader_flags: first_error accept_if_any_accepted",
        )
        .with(
            "data/secret/a/testdata.yaml",
            "accept_score: 40\ngrader_flags: max min\non_reject: break",
        )
        .load()
        .suite;
        assert_eq!(
            outline(&suite.root),
            "=Sum/100[sample=Sum/1[0] secret=Sum/100[secret/a=Min/40[1 2] secret/b=Sum/60[3 4]]]"
        );
        let [sample, secret] = suite.root.children().collect::<Vec<_>>()[..] else {
            panic!()
        };
        assert!(!sample.counted);
        assert_eq!(
            secret.verdict,
            VerdictRule::AnyAccepted(Box::new(VerdictRule::FirstFailure))
        );
        assert_eq!(
            secret
                .children()
                .map(|group| group.stop_at_failure)
                .collect::<Vec<_>>(),
            [true, false]
        );
    }
}

#[test]
fn a_custom_grader_must_exist_and_is_bounded_by_the_range() {
    let fixture = Fixture::icpc("type: scoring", &["secret/1"])
        .with("data/secret/testdata.yaml", "grading: custom\nrange: 0 70");
    fixture.is_refused(&["graders/"]);
    assert_eq!(
        outline(&fixture.with("graders/grader.py", "").load().suite.root),
        "=Sum/70[secret=Grader/70[0]]"
    );
}

#[test]
fn the_default_validators_flags_add_up_per_group() {
    let fixture = Fixture::icpc(
        "validator_flags: float_tolerance 1e-4",
        &["sample/1", "secret/1"],
    )
    .with(
        "data/sample/testdata.yaml",
        "output_validator_flags: case_sensitive float_absolute_tolerance 0.5",
    );
    let suite = fixture.load().suite;
    let Some(Checker::Compare(usual)) = suite.checker else {
        panic!()
    };
    assert_eq!(usual.to_string(), "tokens,float=1e-4,ignore-case");
    let own: Vec<_> = suite
        .cases
        .iter()
        .map(|case| case.comparison.as_ref().map(Comparison::to_string))
        .collect();
    assert_eq!(
        own,
        [Some("tokens,absolute=5e-1,relative=1e-4".into()), None]
    );
    Fixture::icpc("validator_flags: case_sensitiv", &["secret/1"])
        .is_refused(&["problem.yaml", "`case_sensitive`"]);
}

#[test]
fn a_case_has_its_own_arguments_files_and_hint() {
    let fixture = Fixture::icpc(
        &format!("{CURRENT}constants: {{n: {{value: 007, word: seven}}}}"),
        &["secret/1"],
    )
    .with(
        "data/secret/test_group.yaml",
        "input_validator_args: {strict: [-n, {{n}}]}",
    )
    .with("data/secret/1.yaml", "args: [a b, 1.0]\nhint: Think.")
    .with("data/secret/1.files/table.in", "")
    .with("input_validators/strict.py", "{{{n}}} {{n.word}} {{other}}")
    .with("input_validators/loose.py", "");
    let problem = fixture.load();
    let [case] = &problem.suite.cases[..] else {
        panic!()
    };
    assert_eq!(case.validator_args["strict.py"], ["-n", "007"]);
    assert!(!case.validator_args.contains_key("loose.py"));
    assert_eq!(case.args, ["a b", "1.0"]);
    assert_eq!(
        (case.hint.as_deref(), case.files.len()),
        (Some("Think."), 1)
    );
    let salto_model::Validator::Program { program, .. } = &problem.validators[1] else {
        panic!()
    };
    assert_eq!(
        program.files()[0].content.read().unwrap(),
        b"{007} seven {{other}}"
    );
}

#[test]
fn old_folder_names_load_with_a_warning() {
    let fixture = Fixture::icpc(
        &format!("{CURRENT}type: [interactive, multi-pass]"),
        &["secret/1"],
    )
    .with("output_validators/talk/talk.py", "")
    .with("problem_statement/problem.en.tex", "");
    let problem = fixture.load();
    assert!(
        problem.suite.interactor.is_some()
            && problem.suite.checker.is_none()
            && problem.statement.is_some()
    );
    assert_eq!(problem.suite.passes, 2);
    fixture.warns(&["output_validators", "output_validator/"]);
}

#[test]
fn a_missing_checker_is_never_replaced_by_the_default() {
    Fixture::icpc("validation: custom", &["secret/1"]).is_refused(&["output_validators", "none"]);
    Fixture::icpc("", &["secret/1"])
        .with("output_validators/check.py", "")
        .warns(&["not used"]);
}

#[test]
fn legacy_has_the_memory_that_problemtools_gives() {
    let memory = |yaml| {
        Fixture::icpc(yaml, &["secret/1"])
            .load()
            .suite
            .limits
            .memory
            .as_mib()
    };
    assert_eq!(
        [memory(""), memory(CURRENT), memory("limits: {memory: 64}")],
        [1024, 2048, 64]
    );
}

#[test]
fn domjudges_files_give_the_time_limit() {
    for (file, text) in [
        (".timelimit", "1.5\r\n"),
        ("domjudge-problem.ini", "probid='A'\ntimelimit='1.5'\n"),
    ] {
        let limits = Fixture::icpc("", &["secret/1"])
            .with(file, text)
            .load()
            .suite
            .limits;
        assert_eq!(limits.time, TimeLimit::Fixed(Duration::from_millis(1500)));
    }
}

#[test]
fn what_is_not_supported_is_named() {
    let package = |yaml: &str| Fixture::icpc(&format!("{CURRENT}{yaml}"), &["secret/1"]);
    package("type: submit-answer").is_refused(&["does not support submit-answer"]);
    package("")
        .with("data/secret/test_group.yaml", "static_validation_score: 5")
        .is_refused(&["static validation"]);
    package("")
        .with("input_validators/format.viva", "")
        .warns(&["VIVA"]);
    package("")
        .with("answer_validators/a.py", "")
        .warns(&["answer validators"]);
    package("limits: {memroy: 5}").warns(&["line 2", "`memory`"]);
    Fixture::icpc("problem_format_version: 2031-01", &["secret/1"]).is_refused(&["2031-01"]);
}

#[test]
fn links_stay_inside_the_package() {
    let linked = |target| {
        Fixture::icpc("", &["secret/1"])
            .with("../private", "")
            .with("data/secret/2.ans", "")
            .link("data/secret/2.in", target)
    };
    assert_eq!(linked("1.in").load().suite.cases.len(), 2);
    linked("../../../private").is_refused(&["2.in", "leads out"]);
    Fixture::icpc("", &[])
        .with("../other/secret/1.in", "")
        .link("data", "../other")
        .is_refused(&["leads out"]);
}

#[test]
fn missing_data_is_an_error() {
    Fixture::icpc("", &["secret/1"])
        .with("data/secret/2.in", "")
        .is_refused(&["2.in", "no answer"]);
    Fixture::icpc(CURRENT, &[]).is_refused(&["no tests"]);
}
