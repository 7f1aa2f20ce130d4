//! `salto stress`.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::{BEST_STRETCH, stretch, with_tools};
use crate::workspace::{Run, Workspace, have};

#[test]
fn a_fault_that_no_case_shows_is_found_shrunk_and_written() {
    if !have("gcc") {
        return;
    }
    let workspace = stretch();
    workspace
        .salto(&with_tools(&[
            "stress",
            "stretch",
            "empty_stretch.c",
            "--out",
            "found",
        ]))
        .exits(1)
        .says("the program prints 0; the answer is -1")
        .says("shrunk from")
        .never_says("may break");
    assert_eq!(
        [
            workspace.read("found/smallest.in"),
            workspace.read("found/smallest.ans")
        ],
        ["1\n-1\n", "-1\n"]
    );
}

#[test]
fn without_a_validator_it_warns_and_keeps_to_what_the_cases_show() {
    if !have("gcc") {
        return;
    }
    let workspace = stretch();
    let run = workspace.salto(&[
        "stress",
        "stretch",
        "skips_fourth.c",
        "--reference",
        "right.c",
        "--out",
        ".",
    ]);
    run.exits(1).says("may break the problem's rules");
    assert_eq!(workspace.read("smallest.in"), "4\n1 1 1 1\n");
}

#[test]
fn the_kind_of_failure_is_kept() {
    if !have("gcc") {
        return;
    }
    // It is wrong on every input but those on which it crashes.
    let source = BEST_STRETCH.replace(
        "printf(\"%lld\\n\", best);",
        "if (best >= 7) return 9; puts(\"0 0\");",
    );
    let run = stretch().write("two_faults.c", source).salto(&with_tools(&[
        "stress",
        "stretch",
        "two_faults.c",
        "--json",
    ]));
    let found = &run.exits(1).json()["counterexample"];
    assert_eq!(
        (&found["verdict"], &found["input"]),
        (&"RTE".into(), &"1\n7\n".into())
    );
}

#[test]
fn an_endless_loop_is_shrunk_too() {
    if !have("gcc") {
        return;
    }
    let spin = "if (value >= 100) for (volatile long spin = 0; spin < 20000000000; spin++) {}\n sum += value";
    let workspace = stretch();
    workspace.write("spins.c", BEST_STRETCH.replace("sum += value", spin));
    let run = workspace.salto(&with_tools(&[
        "stress",
        "stretch",
        "spins.c",
        "--json",
        "--time-limit",
        "0.2",
        "-j1",
    ]));
    let found = &run.exits(1).json()["counterexample"];
    assert_eq!(
        (&found["verdict"], &found["input"]),
        (&"TLE".into(), &"1\n100\n".into())
    );
}

#[test]
fn a_right_program_passes_and_the_effort_is_told() {
    if !have("gcc") {
        return;
    }
    let run = stretch().salto(&with_tools(&[
        "stress",
        "stretch",
        "right.c",
        "--seconds",
        "2",
        "--json",
    ]));
    let report = run.exits(0).json();
    assert_eq!(
        (&report["found"], &report["ending"]),
        (&false.into(), &"out_of_time".into())
    );
    assert!(
        report["runs"].as_u64() >= report["cases_tried"].as_u64() && report["cases_tried"] == 4,
        "{report}"
    );
}

#[test]
fn an_interruption_ends_the_search_with_a_report() {
    if !have("gcc") {
        return;
    }
    let workspace = stretch();
    let args = with_tools(&[
        "stress",
        "stretch",
        "right.c",
        "--seconds",
        "100",
        "--out",
        "started",
    ]);
    let mut child = workspace
        .command(&args)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The folder is made once Ctrl-C is being listened for.
    while !workspace.path("started").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    Run::from(child.wait_with_output().unwrap())
        .exits(0)
        .says("no failing input found before the interruption");
}

#[test]
fn a_bundled_example_shrinks_to_a_few_cells() {
    if !have("gcc") {
        return;
    }
    let workspace = Workspace::sharing_builds();
    let source = salto_testdata::files("knight")
        .unwrap()
        .into_iter()
        .find(|(path, _)| path.ends_with("zero_when_unreachable.c"));
    let run = workspace
        .write("wrong.c", source.unwrap().1)
        .salto(&["stress", "knight", "wrong.c", "--json"]);
    assert_eq!(run.exits(1).json()["counterexample"]["input"], "1 2\nCX\n");
}

#[test]
fn what_is_missing_or_broken_is_named() {
    if !have("gcc") {
        return;
    }
    let workspace = stretch();
    workspace
        .salto(&["stress", "stretch", "right.c"])
        .exits(2)
        .says("--reference FILE");
    workspace
        .write("broken.c", "int main( {")
        .salto(&with_tools(&["stress", "stretch", "broken.c"]))
        .exits(2)
        .says("broken.c does not compile");
    workspace.write("legal.ctd", "INT(0, 0) NEWLINE\n");
    workspace
        .salto(&with_tools(&["stress", "stretch", "right.c"]))
        .exits(2)
        .says("own case 01-one")
        .says("legal.ctd");
}

/// Cases with trees of up to 5 vertices, and a validator of trees of up to 3000.
fn small_trees() -> Workspace {
    let workspace = Workspace::sharing_builds();
    let legal = "#include <stdio.h>\nint up[3001];\nint top(int v) { while (up[v]) v = up[v]; return v; }\nint main(void) { int n, u, v; if (scanf(\"%d\", &n) != 1 || n < 1 || n > 3000) return 1;\nfor (int i = 1; i < n; i++) { if (scanf(\"%d %d\", &u, &v) != 2 || u < 1 || v < 1 || u > n || v > n || top(u) == top(v)) return 1; up[top(u)] = top(v); }\nreturn scanf(\"%d\", &u) != EOF; }\n";
    workspace
        .cases(
            "t",
            &[
                ("1", "3\n1 2\n2 3\n", "ok\n"),
                ("2", "5\n1 2\n1 3\n3 4\n3 5\n", "ok\n"),
            ],
        )
        .write("t/salto.yaml", "reference: ok.c\nvalidators: [legal.c]\n")
        .write("t/legal.c", legal)
        .write(
            "t/ok.c",
            "#include <stdio.h>\nint main(void) { puts(\"ok\"); }\n",
        );
    workspace
}

#[test]
fn trees_grow_to_the_size_that_the_validator_allows_and_shrink_back() {
    if !have("gcc") {
        return;
    }
    let workspace = small_trees();
    workspace.write("small.c", "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); puts(n > 60 ? \"bad\" : \"ok\"); }\n");
    let found = workspace
        .salto(&["stress", "t", "small.c", "--json", "--seconds", "100"])
        .exits(1)
        .json();
    assert!(
        found["counterexample"]["input"]
            .as_str()
            .unwrap()
            .starts_with("61\n"),
        "{found}"
    );
    workspace
        .salto(&["spec", "t", "--write"])
        .exits(0)
        .says("1 <= n <= 3000")
        .says("tree(n, x, y)");
    workspace
        .salto(&["spec", "t", "--write"])
        .exits(2)
        .says("has a spec already");
    workspace.salto(&["verify", "t"]).exits(0);
}

#[test]
fn a_declared_spec_is_searched_and_the_largest_and_slowest_inputs_are_told() {
    let workspace = Workspace::new();
    workspace
.cases("t", &[("1", "1\n1\n", "1\n")])
.write("t/salto.yaml", "reference: first\ninput: \"n\\na[n]\"\nconstraints: 1 <= n <= 4; 1 <= a <= 2; a[0] == 1\n")
.write("t/first", "#!/bin/sh\necho 1\n");
    workspace
        .salto(&["stress", "t", "t/first"])
        .exits(0)
        .says("14 new inputs of up to 10 bytes")
        .says("slowest new input: ")
        .never_says("no validator");
}
