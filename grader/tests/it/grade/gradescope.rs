//! `salto judge --gradescope`.

use super::*;

#[test]
fn gradescope_gets_the_score_as_plain_text_and_none_for_a_fault() {
    let workspace = class();
    let judge = |more: &[&str], status| {
        workspace
            .salto(
                &[
                    &["judge", "sum", "--gradescope", "results/results.json"],
                    more,
                ]
                .concat(),
            )
            .exits(status);
        serde_json::from_str::<Value>(&workspace.read("results/results.json")).unwrap()
    };
    let graded = judge(&["class/b.sh"], 1);
    assert_eq!(
        (
            graded["score"].as_f64(),
            graded["tests"][0]["max_score"].as_f64()
        ),
        (Some(75.0), Some(100.0))
    );
    assert_eq!(
        (&graded["output_format"], &graded["test_output_format"]),
        (&json!("text"), &json!("text"))
    );
    workspace
        .write("check.sh", "#!/bin/sh\nexit 9\n")
        .write("essay.doc", "words");
    let fault = judge(
        &[
            "class/a.sh",
            "--checker",
            "check.sh",
            "--convention",
            "exit-status",
        ],
        3,
    );
    assert_eq!(
        (&fault["score"], &fault["tests"]),
        (&Value::Null, &json!([]))
    );
    assert!(
        judge(&["essay.doc"], 2)["output"]
            .as_str()
            .unwrap()
            .contains("cannot tell the language")
    );
}

#[test]
fn gradescope_finds_the_program_as_grade_does() {
    let workspace = class();
    workspace
        .write("upload/sum.sh", SUM_SH)
        .write("upload/gen.sh", "#!/bin/sh\necho 1 2\n")
        .write("upload/old/main.sh", UNSIGNED);
    workspace
        .salto(&["judge", "sum", "upload", "--gradescope", "results.json"])
        .exits(0);
}

#[test]
fn gradescope_keeps_the_whole_upload_for_a_problem_with_a_build_command() {
    let workspace = class();
    let build = "build: {command: cat first.sh second.sh > sum.run && chmod +x sum.run, program: ./sum.run}";
    workspace
        .write("sum/salto.yaml", build)
        .write("upload/first.sh", "#!/bin/sh\nread a b\n")
        .write("upload/second.sh", "#!/bin/sh\necho $((a + b))\n");
    workspace
        .salto(&["judge", "sum", "upload", "--gradescope", "results.json"])
        .exits(0);
}
