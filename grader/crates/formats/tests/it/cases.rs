//! The cases that `salto.yaml` lists.

use salto_model::{Case, CaseScore, Content, ExpectedStatus, Invocation, Matcher, Output};

use crate::fixture::{Fixture, names, outline};

fn listing(yaml: &str) -> Fixture {
    Fixture::new(&[("salto.yaml", yaml)])
}

fn text(content: &Content) -> String {
    String::from_utf8(content.read().unwrap()).unwrap()
}

fn given(case: &Case) -> Vec<&str> {
    let paths = case.files.iter().map(|file| file.path.to_str().unwrap());
    paths.collect()
}

#[test]
fn listed_cases_keep_their_order_and_stand_beside_the_files() {
    let yaml = r#"
cases:
  - {name: shifts by one, args: [007, 1.0, no], stdin: "hello\n", stdout: 1.50, sample: true}
  - {name: refuses, exit: 1, stderr: {contains: usage, ignore_case: true}, points: 2}
  - name: doubles
    args: [in.wav, out.wav, 2]
    files: [in.wav]
    output_files:
      out.wav: {file: doubled.wav, compare: exact}
  - name: a/pipeline
    run: "{program} notes.txt | sort"
    files: {notes.txt: "b\na\n"}
    stdout: "a\nb\n"
    group: extras
groups:
  extras: {points: 5, award: all-or-nothing}
"#;
    let fixture = listing(yaml).with("in.wav", "a").with("doubled.wav", "b");
    let problem = fixture.with("1.in", "\n").with("1.out", "1").load();
    assert_eq!(
        names(&problem),
        ["shifts by one", "refuses", "doubles", "a/pipeline", "1"]
    );
    assert_eq!(
        outline(&problem.suite.root),
        "=Sum/10[0 1 2 extras=AllOrNothing/5[3] 4]"
    );
    assert_eq!(problem.warnings, []);
    let [shifts, refuses, doubles, pipeline, _] = &problem.suite.cases[..] else {
        panic!()
    };
    assert_eq!(shifts.args, ["007", "1.0", "no"]);
    assert_eq!(text(&shifts.answer), "1.50");
    assert!(shifts.sample && refuses.has_public_name && !refuses.expected.checks_answer);
    assert_eq!(refuses.expected.exit_status, ExpectedStatus::Exactly(1));
    assert!(
        matches!(&refuses.expected.outputs[..], [(Output::Stderr, Matcher::Contains(usage))] if usage.regex == "(?i)usage")
    );
    assert_eq!(given(doubles), ["in.wav"]);
    assert!(matches!(pipeline.invocation, Invocation::Shell(_)));
}

#[test]
fn extra_cases_earn_points_beyond_the_maximum() {
    let cases = "cases:\n- {exit: 0}\n- {exit: 0}\n- {exit: 0, extra: true}\n";
    let suite = listing(cases).load().suite;
    assert_eq!(outline(&suite.root), "=Sum/100[0 1 extra credit=Sum/50[2]]");
    assert!(suite.root.children().all(|group| group.is_extra));
    let suite = listing(&format!(
        "{cases}- {{exit: 0, extra: true, points: 3, group: bonus}}"
    ))
    .load()
    .suite;
    assert_eq!(
        outline(&suite.root),
        "=Sum/2[0 1 extra credit=Sum/1[2] bonus=Sum/3[3]]"
    );
    assert_eq!(suite.cases[3].score, CaseScore::UpTo { max: 3.0 });
    listing(&format!("{cases}award: all-or-nothing")).is_refused(&["`extra`", "all-or-nothing"]);
}

#[test]
fn an_expected_file_is_not_given_to_the_run() {
    let yaml = "files: [data]\ncases:\n- {stdout: {file: data/output.txt}}\n\
                - {args: [data/input.txt], stdout: {file: data/input.txt}}\n";
    let fixture = listing(yaml)
        .with("data/input.txt", "a\n")
        .with("data/output.txt", "b\n");
    let fixture = fixture.with("data/words", "");
    let cases = fixture.load().suite.cases;
    assert_eq!(cases.len(), 2);
    assert_eq!(given(&cases[0]), ["data/words"]);
    assert_eq!(given(&cases[1]), ["data/input.txt", "data/words"]);
    let own = "cases:\n- {files: [data/words], args: [data/words], output_files: {data/words: {file: data/words}}}";
    fixture
        .with("salto.yaml", own)
        .is_refused(&["line 2", "could copy it"]);
}

#[test]
fn a_case_with_no_expectation_takes_the_references_output() {
    let fixture = listing("reference: good.py\ncases:\n- args: [1]\n").with("good.py", "");
    let problem = fixture.load();
    let case = &problem.suite.cases[0];
    assert!(case.expected.checks_answer && !case.answer.exists() && problem.plan.is_none());
}

#[test]
fn a_mistake_in_a_case_gets_its_line_and_cause() {
    for (case, cause) in [
        ("{args: [1]}", "checks nothing"),
        ("{stdout: {ignore_case: true}}", "checks nothing"),
        ("{stdout: }", "has no value"),
        ("{stdout: [1, 2]}", "in quotes"),
        ("{stdot: a}", "stdout"),
        ("{stdout: {contain: a}}", "contains"),
        ("{name: first, exit: 0}", "two cases"),
        ("{stdout: {regex: '(a'}}", "unclosed group"),
        ("{stdout: {numbers: [five]}}", "a number"),
        ("{stdout: {file: ../x}}", "within the folder"),
        ("{exit: 0, files: [/etc/passwd]}", "within the folder"),
        ("{exit: 0, files: [absent.txt]}", "absent.txt"),
        ("{output_files: {../x: a}}", "within the folder"),
        ("{exit: 256}", "0 to 255"),
        ("{run: ./main, exit: 0}", "{program}"),
        ("{returns: 1}", "needs `call`"),
        ("{call: f(), returns: 1, raises: E}", "not both"),
    ] {
        listing(&format!("cases:\n- {{name: first, exit: 0}}\n- {case}\n"))
            .is_refused(&["line 3", cause]);
    }
}

fn answer(result_type: Option<&str>, returns: &str) -> String {
    let function = result_type.map_or(String::new(), |ty| format!("function: 'f() -> {ty}'\n"));
    let problem = listing(&format!(
        "{function}cases:\n- call: f()\n  returns: {returns}\n"
    ))
    .load();
    text(&problem.suite.cases[0].answer).trim_end().into()
}

#[test]
fn a_result_is_a_python_literal_or_the_same_in_yaml() {
    for (ty, written, read) in [
        (None, "2.0", "2.0"),
        (None, "'3'", "'3'"),
        (None, "no", "'no'"),
        (None, "None", "None"),
        (None, "null", "None"),
        (None, ".inf", "inf"),
        (None, "(1, 'a')", "(1, 'a')"),
        (None, "[('M', 23), ('F', 19)]", "[('M', 23), ('F', 19)]"),
        (None, "\"[(1, 'a')]\"", "[(1, 'a')]"),
        (
            None,
            "{1: a, '2': [True], x: null}",
            "{1: 'a', '2': [True], 'x': None}",
        ),
        (None, "{1, 2}", "{1, 2}"),
        (None, "{1: ~}", "{1: None}"),
        (None, "{a: (1, 2)}", "{'a': (1, 2)}"),
        (
            None,
            "123456789012345678901234567890123456789012",
            "123456789012345678901234567890123456789012",
        ),
        (Some("str"), "007", "'007'"),
        (Some("str"), "'[1]'", "'[1]'"),
        (Some("float"), "2", "2.0"),
        (Some("list[str]"), "[1, true]", "['1', 'true']"),
        (Some("tuple[int, str]"), "[1, a]", "(1, 'a')"),
    ] {
        assert_eq!(answer(ty, written), read, "{written}");
    }
}

#[test]
fn a_call_must_fit_its_signature() {
    let with = |case: &str| {
        listing(&format!(
            "function: 'median(values: list[int]) -> float'\ncases:\n- {case}\n"
        ))
    };
    let suite = with("{call: 'median([ ])', raises: ValueError}")
        .load()
        .suite;
    assert_eq!(text(&suite.cases[0].input), "median([])\n");
    assert_eq!(text(&suite.cases[0].answer), "raises ValueError\n");
    with("{call: median(1), returns: 1}").is_refused(&["line 3", "does not fit"]);
    with("{call: 'median([1])', returns: one}").is_refused(&["line 3", "does not fit", "float"]);
    with("{call: 'medain([1])', returns: 1}").is_refused(&["line 3", "median"]);
}

#[test]
fn setup_comes_before_a_free_call() {
    let yaml = "cases:\n- {setup: [s = Stack(), s.push(1)], call: s.show(), stdout: 1}";
    let case = &listing(yaml).load().suite.cases[0];
    assert_eq!(text(&case.input), "s = Stack()\ns.push(1)\ns.show()\n");
    assert!(!case.expected.checks_answer && case.expected.outputs.len() == 1);
}

#[test]
fn a_cases_own_limit_and_comparison_win_over_the_problems() {
    let yaml = "time_limit: 1\ncompare: lines\ncases:\n\
        - {call: f(), returns: 1.0, compare: float=0.1, time_limit: 5}\n\
        - {stdout: a}";
    let suite = listing(yaml).load().suite;
    let rules = |case| {
        let comparison = suite.comparison(case).unwrap().to_string();
        (suite.time_limit("c", Some(case)).as_secs(), comparison)
    };
    assert_eq!(rules(&suite.cases[0]), (5, "tokens,float=1e-1".into()));
    assert_eq!(rules(&suite.cases[1]), (1, "lines".into()));
}

#[test]
fn an_empty_list_of_languages_is_refused() {
    listing("languages: []\ncases: [{stdout: a}]").is_refused(&["line 1", "at least one"]);
}

#[test]
fn a_test_that_is_given_to_students_is_not_dropped_in_silence() {
    let with_pair = |yaml| listing(yaml).with("1.in", "1\n").with("1.out", "1\n");
    with_pair("starter: [1.in, 1.out]\ncases: [{stdout: a}]").warns(&["1.in", "not a test"]);
    let copies = with_pair("starter: given")
        .with("given/1.in", "1\n")
        .with("given/1.out", "1\n");
    assert_eq!(copies.load().warnings, []);
    let listed = with_pair("cases: [{stdin: {file: 1.in}, stdout: {file: 1.out}}]");
    assert_eq!(listed.load().warnings, []);
}
