//! A user's mistake gets status 2 and a message that names the file and the cause.

use crate::workspace::{Run, SUM_C, SUM_SH, Workspace};

#[test]
fn a_missing_submission_is_named() {
    Workspace::new()
        .sum()
        .salto(&["judge", "sum", "absent.cpp"])
        .exits(2)
        .says("absent.cpp")
        .says("No such file");
}

#[test]
fn a_mistyped_problem_gets_a_suggestion() {
    Workspace::new()
        .write("s", SUM_SH)
        .salto(&["judge", "knigth", "s"])
        .exits(2)
        .says("did you mean `knight`");
}

#[test]
fn an_unknown_language_is_named() {
    Workspace::new()
        .sum()
        .write("notes.xyz", "hello")
        .salto(&["judge", "sum", "notes.xyz"])
        .exits(2)
        .says("notes.xyz")
        .says("language");
}

#[test]
fn a_language_file_past_its_limit_is_refused() {
    Workspace::new()
        .sum()
        .write("a.c", SUM_C)
        .write("own.yaml", "# comment\n".repeat(110_000))
        .salto(&["judge", "sum", "a.c", "--languages", "own.yaml"])
        .exits(2)
        .says("own.yaml")
        .says("too large");
}

#[test]
fn a_missing_compiler_is_not_a_compile_error() {
    let workspace = Workspace::new();
    workspace.sum().write("a.c", SUM_C);
    let run: Run = workspace
        .command(&["judge", "sum", "a.c"])
        .env("PATH", workspace.path("nowhere"))
        .output()
        .unwrap()
        .into();
    run.exits(2).says("a.c").says("gcc");
}

#[test]
fn a_case_with_no_answer_is_named() {
    Workspace::new()
        .sum()
        .write("sum/t9.in", "1 1\n")
        .write("s", SUM_SH)
        .salto(&["judge", "sum", "s"])
        .exits(2)
        .says("t9.in")
        .says("no answer");
}

#[test]
fn an_empty_test_folder_is_refused() {
    Workspace::new()
        .write("empty/.keep", "")
        .write("s", SUM_SH)
        .salto(&["judge", "empty", "s"])
        .exits(2)
        .says("empty")
        .says("no tests");
}

#[test]
fn senseless_limits_are_refused() {
    let workspace = Workspace::new();
    workspace.sum().write("s", SUM_SH);
    for flag in [
        "--time-limit=0",
        "--time-limit=nan",
        "--time-limit=1e300",
        "--memory-limit=0",
        "--jobs=0",
        "--jobs=99999",
    ] {
        workspace
            .salto(&["judge", "sum", "s", flag])
            .exits(2)
            .says("expected");
    }
}

#[test]
fn tests_that_every_program_could_read_are_refused() {
    Workspace::new()
        .sum()
        .write("s", SUM_SH)
        .salto(&["judge", "sum", "s", "--allow-read", "sum"])
        .exits(2)
        .says("every program can read");
}

#[test]
fn verify_with_no_package_in_sight_is_an_error() {
    Workspace::new()
        .salto(&["verify"])
        .exits(2)
        .says("no package");
}

#[test]
fn a_bundled_problem_is_only_generated_into_a_copy() {
    Workspace::new()
        .salto(&["gen", "knight"])
        .exits(2)
        .says("--out");
}
