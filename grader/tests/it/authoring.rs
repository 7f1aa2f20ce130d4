//! `salto new` and `salto export`.

use crate::workspace::{SUM_SH, Workspace, have};

/// Right only where the first number is 1 or 10.
const HALF_RIGHT: &str =
    "#!/bin/sh\nread a b\ncase $a in 1 | 10) echo $((a + b)) ;; *) echo no ;; esac\n";

#[test]
fn a_new_package_passes_verify_as_it_is_and_with_each_option() {
    if !have("python3") {
        return;
    }
    let place = Workspace::new();
    place.salto(&["new", "sums"]).exits(0);
    place
        .salto(&["verify", "sums"])
        .exits(0)
        .never_says("warning");
    place.salto(&["gen", "sums", "--check"]).exits(0);
    place
        .salto(&["new", "sums"])
        .exits(2)
        .says("already exists");

    for (name, option, words) in [
        ("c", "--checker", "rejects empty output and junk"),
        ("i", "--interactor", "allows_empty.py"),
    ] {
        place.salto(&["new", name, "--groups", option]).exits(0);
        place
            .salto(&["verify", name])
            .exits(0)
            .says(words)
            .says("100")
            .never_says("warning");
    }
    place
        .salto(&["new", "s", "--spec", "--groups", "--checker"])
        .exits(0);
    place
        .salto(&["verify", "s"])
        .exits(0)
        .says("whole_list.py")
        .never_says("warning");
}

#[test]
fn a_folder_of_problems_is_exported_with_each_wrong_example_filed_by_its_measured_score() {
    let place = Workspace::new();
    for name in ["a", "b"] {
        place
            .cases(
                &format!("all/{name}"),
                &[("1", "1 2\n", "3\n"), ("2", "2 2\n", "4\n")],
            )
            .write(format!("all/{name}/salto.yaml"), "time_limit: 5")
            .write(format!("all/{name}/submissions/accepted/right.sh"), SUM_SH)
            .write(
                format!("all/{name}/submissions/wrong_answer/half.sh"),
                HALF_RIGHT,
            )
            .write(
                format!("all/{name}/submissions/rejected/crash.sh"),
                "#!/bin/sh\nexit 1\n",
            );
    }
    place
        .salto(&["export", "all", "--format", "legacy", "--out", "out"])
        .exits(0)
        .never_says("left out, since");
    assert!(
        place
            .path("out/a/submissions/partially_accepted/half.sh")
            .exists()
    );
    assert!(
        place
            .path("out/b/submissions/run_time_error/crash.sh")
            .exists()
    );
}

#[test]
fn a_case_of_a_bundled_problem_is_drawn_with_its_route() {
    let place = Workspace::new();
    place.write("board.in", "3 4\nC.#.\n....\nX#..\n");
    place
        .salto(&["show", "knight", "board.in", "--svg", "board.svg"])
        .exits(0)
        .says("3 × 4: 2 jumps\n S . # .\n . . 1 .\n X # . .\nroute: (0,0) → (1,2) → (2,0)");
    assert!(place.read("board.svg").contains("M0.5 0.5L2.5 1.5L0.5 2.5"));
    place
        .salto(&["show", "knight", "smallest"])
        .exits(2)
        .says("secret/TestB/01-smallest");
    place
        .salto(&["show", "knight", "TestB/02-one-jump"])
        .exits(0)
        .says("1 jump");
    place
        .sum()
        .salto(&["show", "sum", "t2"])
        .exits(0)
        .says("-4706");
}

#[test]
fn an_exported_plain_folder_gives_the_same_scores() {
    let place = Workspace::new();
    place
        .sum()
        .write("sum/t1.in", "\u{feff}10 20\r\n")
        .write("right", SUM_SH)
        .write("half", HALF_RIGHT);
    for (format, out) in [("legacy", "old"), ("2025-09", "new.zip")] {
        place
            .salto(&[
                "export",
                "sum",
                "--format",
                format,
                "--out",
                out,
                "--reference",
                "right",
            ])
            .exits(0)
            .says("no input validator");
        assert_eq!(place.judge(&[out, "half"])["score"], 50, "{format}");
        place.salto(&["verify", out]).exits(0);
    }
    assert_eq!(place.read("old/data/secret/t1.in"), "10 20\n");
}

#[test]
fn groups_keep_their_scores_through_legacy_and_back() {
    let place = Workspace::new();
    place
        .write("p/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\ncredits: Example Author\nlimits: {time_limit: 5}")
        .write("p/statement/problem.en.md", "## Input\n\n50% of `a_i` are $x_1$.")
        .cases("p/data", &[("sample/1", "1 1\n", "2\n"), ("secret/a/1", "1 2\n", "3\n"), ("secret/b/1", "10 2\n", "12\n"), ("secret/b/2", "5 2\n", "7\n")])
        .write("p/data/secret/a/test_group.yaml", "max_score: 30")
        .write("p/data/secret/b/test_group.yaml", "max_score: 70")
        .write("p/submissions/accepted/right", SUM_SH).write("p/submissions/other/right", SUM_SH)
        .write("p/submissions/wrong_answer/half", HALF_RIGHT)
        .write("p/submissions/submissions.yaml", "wrong_answer/half: {score: 30}\nother: {permitted: [AC]}");
    for (from, format, out) in [("p", "legacy", "old"), ("old", "2025-09", "new")] {
        place
            .salto(&["export", from, "--format", format, "--out", out])
            .exits(0);
        place.salto(&["verify", out]).exits(0);
        assert_eq!(
            place.judge(&[out, &format!("{out}/submissions/partially_accepted/half")])["score"],
            30
        );
        assert!(
            place
                .read(format!("{out}/problem.yaml"))
                .contains("Example Author")
        );
    }
    assert!(
        place
            .read("new/statement/problem.en.tex")
            .ends_with("\\section*{Input}\n\n50\\% of \\texttt{a\\_i} are $x_1$.\n")
    );
}

#[test]
fn a_checker_and_a_validator_of_another_convention_are_adapted() {
    let place = Workspace::new();
    place
        .sum()
        .write(
            "sum/salto.yaml",
            "checker: {program: check, convention: exit-status}\nvalidators: legal",
        )
        .write(
            "sum/check",
            "#!/bin/sh\nread found < \"$2\"\nread wanted < \"$3\"\n[ \"$found\" = \"$wanted\" ]\n",
        )
        .write("sum/legal", "#!/bin/sh\nread a b\n[ -n \"$b\" ]\n")
        .write("right", SUM_SH)
        .write("half", HALF_RIGHT);
    place
        .salto(&["export", "sum", "--out", "out", "--reference", "right"])
        .exits(0);
    assert_eq!(place.judge(&["out", "half"])["score"], 50);
    place.salto(&["verify", "out"]).exits(0);
    place
        .write("out/data/secret/t3.in", "0\n")
        .salto(&["verify", "out"])
        .exits(1)
        .says("secret/t3");
}

#[test]
fn a_testlib_interactor_and_its_checker_become_one_output_validator() {
    let place = Workspace::new();
    let settings = "interactor: {program: talk, convention: testlib}\nchecker: {program: check, convention: testlib}";
    place
        .sum()
        .write("sum/salto.yaml", settings)
        .write(
            "sum/talk",
            "#!/bin/sh\ncat \"$1\"\nread reply\necho \"$reply\" > \"$2\"\n",
        )
        .write("sum/check", "#!/bin/sh\ncmp -s \"$2\" \"$3\"\n")
        .write("half", HALF_RIGHT);
    place
        .salto(&["export", "sum", "--format", "legacy", "--out", "out"])
        .exits(0);
    assert!(
        place
            .read("out/problem.yaml")
            .contains("validation: custom interactive")
    );
    for problem in ["sum", "out"] {
        assert_eq!(place.judge(&[problem, "half"])["score"], 50, "{problem}");
    }
}

#[test]
fn export_drops_the_built_ins() {
    let place = Workspace::new();
    place
        .salto(&["export", "knight", "--out", "knight"])
        .exits(0)
        .says("built-in");
    assert!(
        !place.read("knight/salto.yaml").contains("builtin")
            && !place.path("knight/generators").exists()
    );
    assert!(
        place
            .read("knight/data/secret/TestB/test_group.yaml")
            .contains("max_score: 30")
    );
}

#[test]
fn export_refuses_what_would_change_a_mark_and_overwrites_nothing() {
    let place = Workspace::new();
    place
        .sum()
        .write("taken/keep", "mine")
        .write("taken.zip", "mine");
    place
        .salto(&["export", "sum", "--out", "out", "--compare", "any-order"])
        .exits(2)
        .says("cannot express the comparison `any-order`");
    assert!(!place.path("out").exists());
    for out in ["taken", "taken.zip"] {
        place
            .salto(&["export", "sum", "--out", out])
            .exits(2)
            .says("already exists");
    }
    assert_eq!(
        [place.read("taken/keep"), place.read("taken.zip")],
        ["mine"; 2]
    );
}

#[test]
fn export_keeps_a_legacy_packages_rules_or_refuses() {
    let place = Workspace::new();
    let rules = |rules: &str| {
        place.write(
            "p/data/secret/testdata.yaml",
            format!("accept_score: 10\n{rules}"),
        )
    };
    place
        .write("p/problem.yaml", "type: scoring")
        .write("p/.timelimit", "5")
        .write(
            "p/data/testdata.yaml",
            "grader_flags: first_error\naccept_score: 0",
        )
        .cases(
            "p/data",
            &[
                ("sample/1", "5 1\n", "6\n"),
                ("secret/1", "1 2\n", "3\n"),
                ("secret/2", "10 2\n", "12\n"),
            ],
        )
        .write("p/submissions/accepted/right", SUM_SH)
        .write("half", HALF_RIGHT);
    rules("on_reject: break");
    place
        .salto(&["export", "p", "--out", "new"])
        .exits(2)
        .says("on_reject: break");
    rules("on_reject: continue");
    for (format, out) in [("2025-09", "new"), ("legacy", "old")] {
        place
            .salto(&["export", "p", "--format", format, "--out", out])
            .exits(0);
    }
    for package in ["p", "new", "old"] {
        let scores = ["half", "p/submissions/accepted/right"]
            .map(|program| place.judge(&[package, program])["score"].take());
        assert_eq!(scores, [0, 20], "{package}");
    }
}
