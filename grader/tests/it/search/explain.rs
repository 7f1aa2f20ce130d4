//! `--explain`.

use super::{BEST_STRETCH, stretch, with_tools};
use crate::workspace::have;

#[test]
fn each_failing_submission_gets_a_small_input_and_the_others_none() {
    if !have("gcc") {
        return;
    }
    let workspace = stretch();
    let args = with_tools(&[
        "judge",
        "stretch",
        "skips_fourth.c",
        "right.c",
        "--explain",
        "--reveal",
        "none",
    ]);
    workspace
        .salto(&args)
        .exits(1)
        .says("on this input your program prints 0; the answer is 1")
        .never_says("30 1 400");
    let results = workspace.salto(&[&args[..], &["--json"]].concat()).json()["results"].take();
    assert_eq!(results[0]["counterexample"]["input"], "4\n0 0 0 1\n");
    assert!(results[1].get("counterexample").is_none());
}

#[test]
fn a_secret_case_is_never_shown_even_if_it_is_the_smallest() {
    if !have("gcc") {
        return;
    }
    let workspace = stretch();
    workspace.cases("stretch", &[("05-smallest", "1\r\n-1\r\n", "-1\n")]);
    let found = workspace.judge(&with_tools(&["stretch", "empty_stretch.c", "--explain"]))["counterexample"].take();
    assert_ne!(found["input"], "1\n-1\n");
    assert_eq!(found["output"], "0\n");
    assert!(found["input"].as_str().unwrap().len() <= 8, "{found}");
}

#[test]
fn a_program_that_fails_only_on_a_secret_case_gets_no_explanation() {
    if !have("gcc") {
        return;
    }
    let workspace = stretch();
    workspace.write(
        "fishing.c",
        BEST_STRETCH.replace("printf(", "if (n == 1 && best == 7) return 1; printf("),
    );
    let result = workspace.judge(&with_tools(&["stretch", "fishing.c", "--explain"]));
    assert_eq!(result["verdict"], "RTE");
    assert!(result.get("counterexample").is_none(), "{result}");
}

#[test]
fn each_students_feedback_has_a_small_input_and_no_secret_case() {
    if !have("gcc") {
        return;
    }
    let workspace = stretch();
    let source = workspace.read("skips_fourth.c");
    workspace
        .write("class/student1.c", &source)
        .write("class/student2.c", source + "// The same slip.\n")
        .write("class/student3.c", BEST_STRETCH);
    workspace
        .salto(&with_tools(&[
            "grade",
            "stretch",
            "--submissions",
            "class",
            "--out",
            "marks",
            "--explain",
        ]))
        .exits(0);
    let results: serde_json::Value =
        serde_json::from_str(&workspace.read("marks/results.json")).unwrap();
    let explained = |student: usize| results["results"][student].get("counterexample").is_some();
    assert_eq!([0, 1, 2].map(explained), [true, true, false]);
    let feedback = workspace.read("marks/feedback/student1.html");
    assert!(
        feedback.contains("your program prints 0; the answer is 1")
            && !feedback.contains("30 1 400"),
        "{feedback}"
    );
}

#[test]
fn an_input_that_is_borrowed_from_another_student_is_shrunk_again() {
    let workspace = crate::workspace::Workspace::new();
    let fails_from =
        |n: u32| format!("#!/bin/sh\nread n\nif [ $n -lt {n} ]; then echo $n; else echo 0; fi\n");
    let cases = [
        ("1", "1\n5\n", "1\n"),
        ("2", "8\n1 2 3 4 5 6 7 8\n", "8\n"),
        ("3", "7\n9 2 3 4 5 6 0\n", "7\n"),
    ];
    workspace
        .cases("count", &cases)
        .write("model.sh", fails_from(1000))
        .write("first.sh", fails_from(6))
        .write("second.sh", fails_from(2));
    let args = "judge count first.sh second.sh --reference model.sh --explain --jobs 1 --json";
    let results = workspace.salto(&Vec::from_iter(args.split(' '))).json()["results"].take();
    let size = |at: usize| {
        results[at]["counterexample"]["input"]
            .as_str()
            .unwrap()
            .lines()
            .next()
    };
    assert_eq!([size(0), size(1)], [Some("6"), Some("2")]);
}
