//! What must never cost a correct program its mark, or give a wrong one a mark.

use std::fs;

use serde_json::json;

use crate::workspace::{SUM_SH, Workspace, have};

const ONE_CASE: [(&str, &str, &str); 1] = [("1", "1 2\n", "3\n")];

#[test]
fn a_repair_counts_only_where_it_does_better() {
    if !have("python3") {
        return;
    }
    let space = Workspace::new();
    // Both open a local file in place of standard input, which the repair undoes.
    let needs_it =
        "import sys\nsys.stdin = open('input.txt')\nprint(sum(map(int, input().split())))\n";
    let writes_it = "import sys\nopen('in' + 'put.txt', 'w').write(str(sum(map(int, input().split()))))\nsys.stdin = open('input.txt')\nprint(input())\n";
    space
        .sum()
        .write("needs.py", needs_it)
        .write("writes.py", writes_it);

    assert_eq!(space.judge(&["sum", "needs.py", "--strict"])["score"], 0);
    let repaired = space.judge(&["sum", "needs.py"]);
    assert_eq!(repaired["score"], 100);
    assert!(repaired["notes"][0].as_str().unwrap().contains("input.txt"));

    let as_handed_in = space.judge(&["sum", "writes.py"]);
    assert_eq!(
        (&as_handed_in["score"], &as_handed_in["notes"]),
        (&json!(100), &json!([]))
    );
}

#[test]
fn the_better_of_two_partial_scores_counts() {
    if !have("python3") {
        return;
    }
    let space = Workspace::new();
    // As handed in it fails only on the negative number. Repaired, it passes only on that.
    let program = "import sys\na, b = map(int, input().split())\nopen('in' + 'put.txt', 'w').write('x')\nsys.stdin = open('input.txt')\nprint(a + b if (sys.stdin.read() == 'x') == (a >= 0) else 99)\n";
    space.sum().write("half.py", program);
    let result = space.judge(&["sum", "half.py"]);
    assert_eq!(
        (&result["score"], &result["notes"]),
        (&json!(75), &json!([]))
    );
}

#[test]
fn results_of_another_salto_executable_are_not_reused() {
    let space = Workspace::new();
    space
        .cases("p", &ONE_CASE)
        .write("clock.sh", "#!/bin/sh\ndate +%N\n");
    let args = ["judge", "p", "clock.sh", "--json"];
    let printed = |run: crate::workspace::Run| {
        run.json()["results"][0]["cases"][0]["revealed"]["actual"].take()
    };
    let first = printed(space.salto(&args));
    assert_eq!(printed(space.salto(&args)), first);

    fs::copy(env!("CARGO_BIN_EXE_salto"), space.path("other-salto")).unwrap();
    // Through a shell, since another test's child may briefly hold the new file open for writing.
    let mut other = std::process::Command::new("sh");
    let retry =
        "for try in 1 2 3 4 5; do ./other-salto \"$@\"; [ $? = 126 ] || exit; sleep 1; done";
    other
        .args(["-c", retry, "sh"])
        .args(args)
        .current_dir(space.path(""));
    other.envs(
        space
            .command(&[])
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    assert_ne!(printed(other.output().unwrap().into()), first);
}

#[test]
fn a_testlib_checkers_points_follow_the_stated_scale_or_get_a_note() {
    let space = Workspace::new();
    space.sum().write("sum.sh", SUM_SH);
    let judge = |points: &str, scale: &[&str]| {
        space.write(
            "check",
            format!("#!/bin/sh\necho 'points {points}' >&2\nexit 7\n"),
        );
        space.judge(
            &[
                &[
                    "sum",
                    "sum.sh",
                    "--checker",
                    "check",
                    "--convention",
                    "testlib",
                ],
                scale,
            ]
            .concat(),
        )
    };
    assert_eq!(judge("1", &["--checker-scale", "1"])["score"], 100);
    assert_eq!(judge("50", &["--checker-scale", "100"])["score"], 50);
    assert!(
        judge("1", &[])["notes"][0]
            .as_str()
            .unwrap()
            .contains("--checker-scale")
    );
    assert!(
        judge("100", &[])["fault"]
            .as_str()
            .unwrap()
            .contains("--checker-scale")
    );
}

#[test]
fn a_current_icpc_validator_sees_the_submission_which_cannot_replace_its_files() {
    let space = Workspace::new();
    let validator = "#!/bin/sh\ngrep -q read sum.sh && cmp -s \"$2\" - && exit 42\nexit 43\n";
    space
        .cases("p/data/sample", &ONE_CASE)
        .cases("p/data/secret", &ONE_CASE)
        .write(
            "p/problem.yaml",
            "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 5}\n",
        )
        .write("p/output_validator/check.sh", validator)
        .write("right/sum.sh", SUM_SH)
        .write("forged/sum.sh", "#!/bin/sh\nread a b\necho 4\n")
        .write("forged/testcase.ans", "4\n");
    assert_eq!(space.judge(&["p", "right"])["verdict"], "AC");
    assert_eq!(space.judge(&["p", "forged"])["verdict"], "WA");
}

#[test]
fn an_output_that_is_nearly_right_gets_a_hint() {
    let space = Workspace::new();
    space.write("print.sh", "#!/bin/sh\nread line\necho \"$line\"\n");
    space.write(
        "greet.sh",
        "#!/bin/sh\nprintf 'Name: '\nread name\necho \"Hello $name\"\n",
    );
    for (input, answer, program, hint) in [
        ("-0.00\n", "0.00\n", "print.sh", "written in another way"),
        ("89.600000\n", "89.599998\n", "print.sh", "last digits"),
        ("Ann\n", "Name: Ann\nHello Ann\n", "greet.sh", "typed input"),
    ] {
        space.cases("p", &[("1", input, answer)]);
        space.salto(&["judge", "p", program]).exits(1).says(hint);
    }
}
