//! The tests of other course tools.

use crate::fixture::Fixture;

#[test]
fn checks_add_to_the_maximum_of_a_vpl_activity() {
    let settings = "vpl: {max_grade: 20}\nchecks: [{forbid: [sort], points: 5}]";
    let scoring = |cases| {
        let fixture = Fixture::new(&[("salto.yaml", settings), ("vpl_evaluate.cases", cases)]);
        let root = fixture.load().suite.root;
        (root.max_score, format!("{:?}", root.aggregation))
    };
    let equal_shares = "case=a\noutput=1\ncase=b\noutput=2\n";
    assert_eq!(scoring(equal_shares), (Some(25.0), "Sum".into()));
    let (max, rule) = scoring("case=a\ngrade reduction=2\noutput=1\n");
    assert_eq!((max, &*rule), (Some(25.0), "Deductions { total: 7.0 }"));
}

#[test]
fn a_classroom_test_without_an_output_gets_a_warning() {
    let tests = r#"{"tests": [
        {"name": "greets", "run": "./greet", "output": "Hello"},
        {"name": "counts", "run": "./count", "input": "1"}
    ]}"#;
    Fixture::new(&[("autograding.json", tests)]).warns(&["exits with 0: `counts`"]);
}

#[test]
fn a_tested_statement_loses_its_namespace_but_not_within_a_string() {
    let suite =
        "- tab: A\n  testcases:\n  - {expression: submission.f('submission.txt'), return: 1}";
    let problem = Fixture::new(&[("suite.yaml", suite)]).load();
    let call = problem.suite.cases[0].input.read().unwrap();
    assert_eq!(call, b"f('submission.txt')\n");
}

#[test]
fn a_comparison_that_no_test_follows_gets_a_warning() {
    let cases = ("vpl_evaluate.cases", "case=a\noutput=1\n");
    Fixture::new(&[("salto.yaml", "compare: exact"), cases]).warns(&["has no effect"]);
    let listed = "compare: exact\ncases: [{stdin: a, stderr: b}]";
    assert_eq!(Fixture::new(&[("salto.yaml", listed)]).load().warnings, []);
}
