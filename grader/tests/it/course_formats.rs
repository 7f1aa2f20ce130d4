//! The tests of other course tools, read as they are.

use crate::workspace::{Run, Workspace};

/// Judges the shell `script` on a folder of `files`.
fn judge(files: &[(&str, &str)], script: &str) -> Run {
    let workspace = Workspace::new();
    for (path, text) in files {
        workspace.write(format!("task/{path}"), text);
    }
    workspace.write("try.sh", format!("#!/bin/sh\n{script}\n"));
    workspace.salto(&["judge", "task", "try.sh", "--all", "--json"])
}

/// `+` for each case that passed, and `-` for each other.
fn passes(run: &Run) -> String {
    let json = run.json();
    let cases = json["results"][0]["cases"].as_array().unwrap().iter();
    cases
        .map(|case| if case["verdict"] == "AC" { '+' } else { '-' })
        .collect()
}

fn vpl(cases: &str, script: &str) -> Run {
    judge(&[("vpl_evaluate.cases", cases)], script)
}

#[test]
fn the_form_of_a_vpl_output_picks_the_comparison() {
    let outputs = [
        ("7 2.50001", '+'),
        ("7.0 2.6", '-'),
        ("2.5", '-'),
        ("* 2.5", '+'),
        ("\"Sum: 7, mean: 2.5 Done\"", '+'),
        ("\"sum: 7, mean: 2.5 Done\"", '-'),
        ("/^sum: [0-9]/i", '+'),
        ("/^mean/", '-'),
        ("5 DONE!", '+'),
        ("mean", '-'),
        ("wrong\noutput = done", '+'),
    ];
    let cases =
        String::from_iter(outputs.map(|(output, _)| format!("case = c\noutput = {output}\n")));
    let run = vpl(&cases, "echo Sum: 7, mean: 2.5 Done");
    assert_eq!(
        passes(&run),
        String::from_iter(outputs.map(|(_, passes)| passes))
    );
}

#[test]
fn a_failed_vpl_case_costs_its_grade_reduction() {
    let cases = "case=a\ngrade reduction=1.5\noutput=no\ncase=b\ngrade reduction=50%\noutput=no\ncase=c\noutput=yes\n";
    let result = &vpl(cases, "echo yes").says("out of 10").json()["results"][0];
    assert_eq!(
        (&result["score"], &result["max_score"]),
        (&3.5.into(), &10.into())
    );
}

#[test]
fn a_giotes_file_has_defaults_and_may_require_both_code_and_output() {
    let cases = "time limit = 5\ninput = 3\n\ncase = default input\noutput = 3\n\
        case = both\noutput = 3\nexpected exit code = -3\n\
        case = wrong code\noutput = 3\nexpected exit code = -4\n\
        case = either\noutput = 9\nexpected exit code = 3\n\
        case = own input\nmultiline end = END\ninput = 1\ncase = 2END\noutput = 1 2\n";
    let run = vpl(cases, "cat; exit 3").says("read as a GIOTES file, because of line 1");
    assert_eq!(passes(&run), "++-++");
}

#[test]
fn a_line_that_the_two_vpl_evaluators_read_differently_is_reported() {
    let cases = "case = a\noutput = 3\nprogram arguments = 3\n";
    assert_eq!(
        passes(&vpl(cases, "echo $1").says("`program arguments = 3` is read as part")),
        "-"
    );
    let files = [
        ("vpl_evaluate.cases", cases),
        ("salto.yaml", "vpl: {evaluator: giotes}"),
    ];
    assert_eq!(passes(&judge(&files, "echo $1").never_says("warning")), "+");
}

#[test]
fn a_run_file_takes_its_input_as_an_argument_and_checks_the_exit_status() {
    let files = [
        ("tests/1.run", "./show tests/1.in"),
        ("tests/1.in", "a\n"),
        ("tests/1.out", "a\n"),
        ("tests/1.rc", "0\n"),
        ("tests/2.run", "./show none"),
        ("tests/2.out", ""),
        ("tests/2.rc", "1\n"),
        ("tests/3.run", "./show tests/3.in"),
        ("tests/3.out", "b\n"),
    ];
    let run = judge(&files, "cat $1").says("3.run names this file, but it is missing");
    assert_eq!(passes(&run), "++-");
    assert_eq!(passes(&judge(&files, "cat $1; true")), "+--");
}

#[test]
fn autograding_json_keeps_its_points_and_names_what_cannot_run() {
    let tests = |setup| {
        format!(
            r#"{{"tests": [{{"name": "a", "setup": "{setup}", "run": "sh try.sh", "input": "x", "output": "x", "points": 3}},
        {{"name": "b", "run": "sh try.sh", "input": "x y", "output": "x", "comparison": "exact", "points": 2}}]}}"#
        )
    };
    let file = ".github/classroom/autograding.json";
    let result = &judge(&[(file, &tests(""))], "cat").json()["results"][0];
    assert_eq!(
        (&result["score"], &result["max_score"]),
        (&3.into(), &5.into())
    );
    judge(&[(file, &tests("sudo apt-get install cowsay"))], "cat")
        .exits(2)
        .says("needs the network or root");
}

#[test]
fn a_tested_suite_checks_streams_and_names_a_custom_oracle() {
    let suite =
        "- tab: Echo\n  testcases:\n    - {stdin: a, stdout: a}\n    - {stdin: a, stdout: b}\n";
    assert_eq!(
        passes(&judge(&[("suite.yaml", suite)], "read x; echo $x")),
        "+-"
    );
    let custom = suite.replace(
        "stdout: b",
        "stdout: {data: b, oracle: custom_check, file: check.py}",
    );
    judge(&[("suite.yaml", &custom)], "cat")
        .exits(2)
        .says("custom_check");
}

#[test]
fn a_tested_context_shares_its_objects_and_spells_classes_as_python_does() {
    if !crate::workspace::have("python3") {
        return;
    }
    let suite = "- tab: a\n  contexts:\n    - testcases:\n      - statement: box = Text_box('A_b(')\n      - {expression: box.text, return: A_b(}\n";
    let workspace = Workspace::new();
    workspace.write("task/suite.yaml", suite).write(
        "box.py",
        "class TextBox:\n    def __init__(self, text):\n        self.text = text\n",
    );
    assert_eq!(workspace.judge(&["task", "box.py"])["verdict"], "AC");
}

#[test]
fn check50_checks_are_recognised_and_the_way_in_is_shown() {
    let files = [
        (".cs50.yml", "check50: true\n"),
        ("__init__.py", "import check50\n"),
    ];
    judge(&files, "true")
        .exits(2)
        .says("check50")
        .says("cases:");
}
