//! The cases that `salto.yaml` lists, judged with real programs.

use crate::workspace::{Workspace, have};

/// The assignment `task` with these `cases`, and the shell script `try.sh`.
fn assignment(cases: &str, script: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("task/salto.yaml", format!("cases:\n{cases}"))
        .write("try.sh", format!("#!/bin/sh\n{script}\n"));
    workspace
}

#[test]
fn a_failure_names_the_expectation_that_failed() {
    for (case, script, message) in [
        ("{exit: 1}", "true", "exit status 0, expected 1"),
        (
            "{output_files: {out.wav: a}}",
            "true",
            "did not write `out.wav`",
        ),
        (
            "{output_files: {out.txt: \"a\\nb\\n\"}}",
            "printf 'a\\nc\\n' >out.txt",
            "line 2",
        ),
        (
            "{stderr: {contains: usage}}",
            "echo usage",
            "standard error",
        ),
        ("{stdout: {numbers: [55]}}", "echo sum: 54", "54"),
    ] {
        let workspace = assignment(&format!("  - {case}\n"), script);
        workspace
            .salto(&["judge", "task", "try.sh"])
            .exits(1)
            .says("WA")
            .says(message);
    }
}

#[test]
fn numbers_are_compared_exactly_and_keep_their_sign() {
    for (expected, printed, verdict) in [
        ("23416728348467685", "23416728348467684", "WA"),
        ("23416728348467685", "23416728348467685.0", "AC"),
        ("-5", "Balance: -$5.00", "AC"),
        ("5", "Balance: -$5.00", "WA"),
        ("3, 5", "pages 3-5", "AC"),
    ] {
        let workspace = assignment(
            &format!("  - stdout: {{numbers: [{expected}]}}\n"),
            &format!("echo '{printed}'"),
        );
        assert_eq!(
            workspace.judge(&["task", "try.sh"])["verdict"],
            verdict,
            "{printed}"
        );
    }
}

#[test]
fn a_binary_file_is_compared_byte_for_byte() {
    let cases = "  - output_files: {out: {file: want}}\n";
    let workspace = assignment(cases, r"printf 'BM\001\t\001' >out");
    for (want, is_accepted) in [("BM\x01\t\x01", true), ("BM\x01\t\t\n\x01", false)] {
        let result = workspace
            .write("task/want", want)
            .judge(&["task", "try.sh"]);
        assert_eq!(result["verdict"] == "AC", is_accepted);
    }
}

#[test]
fn an_expected_status_that_comes_from_a_crash_is_noted() {
    if have("python3") {
        let workspace = assignment("  - exit: 1\n", "");
        workspace
            .write("crash.py", "[][1]")
            .write("exits.py", "raise SystemExit('usage')");
        workspace
            .salto(&["judge", "task", "crash.py"])
            .exits(0)
            .says("uncaught exception");
        workspace
            .salto(&["judge", "task", "exits.py"])
            .exits(0)
            .never_says("uncaught exception");
    }
}

#[test]
fn top_level_code_that_prints_still_runs_and_a_failed_definition_is_named() {
    if !(have("python3") && have("node")) {
        return;
    }
    let workspace = assignment(
        "  - {call: square(3), returns: 9}\nfunction: 'square(n: int) -> int'\n",
        "",
    );
    workspace.write("a.py", "t = []\ndef fill(): t.extend(i * i for i in range(9))\nprint(fill())\ndef square(n): return t[n]\n");
    workspace.write("a.js", "const t = [];\nfunction fill() { t.push(0, 1, 4, 9); }\nconsole.log(fill());\nfunction square(n) { return t[n]; }\n");
    workspace.salto(&["judge", "task", "a.py", "a.js"]).exits(0);
    workspace.write("b.py", "def square(n, cache=Missing()): return n * n\n");
    workspace
        .salto(&["judge", "task", "b.py"])
        .exits(1)
        .says("'Missing' is not defined");
}

#[test]
fn a_forbidden_call_is_found_behind_a_modules_alias() {
    if have("python3") {
        let workspace = assignment("  - stdout: 6\nchecks: [{forbid: [math.factorial]}]\n", "");
        workspace.write("a.py", "import math as m\nprint(m.factorial(3))\n");
        assert_eq!(
            workspace.judge(&["task", "a.py"])["cases"][1]["verdict"],
            "WA"
        );
    }
}

#[test]
fn the_maximum_is_the_sum_of_the_points_and_extra_cases_exceed_it() {
    let cases = "  - {args: [a], stdout: a, points: 2}\n  - {args: [b], stdout: c}\n  - {args: [d], stdout: d, points: 4, extra: true}\n";
    let result = assignment(cases, "echo $1").judge(&["task", "try.sh"]);
    assert_eq!(
        (&result["score"], &result["max_score"]),
        (&6.into(), &3.into())
    );
}

#[test]
fn every_part_of_a_case_is_in_the_key_of_its_stored_result() {
    let case = "  - {args: [a], files: {f: b}, stdin: c, stdout: abc, exit: 0}\n";
    let workspace = assignment(case, "printf %s $1; cat f -");
    assert_eq!(workspace.judge(&["task", "try.sh"])["verdict"], "AC");
    for (old, new) in [
        ("[a]", "[x]"),
        ("f: b", "f: x"),
        ("stdin: c", "stdin: x"),
        ("abc", "x"),
        ("exit: 0", "exit: 1"),
    ] {
        workspace.write(
            "task/salto.yaml",
            format!("cases:\n{}", case.replace(old, new)),
        );
        assert_eq!(
            workspace.judge(&["task", "try.sh"])["verdict"],
            "WA",
            "{new}"
        );
    }
}

#[test]
fn a_secret_case_shows_its_name_and_none_of_its_data() {
    let cases = "  - {name: long words, args: [marmalade], stdout: {contains: quince}}\n";
    let workspace = assignment(cases, "echo $1; echo $1 >&2");
    let run = workspace.salto(&["judge", "task", "try.sh", "--reveal", "samples"]);
    run.exits(1)
        .says("long words")
        .never_says("marmalade")
        .never_says("quince");
}

#[test]
fn an_expected_file_is_not_given_to_the_program() {
    let workspace = assignment(
        "  - output_files: {out.txt: {file: data/right.txt}}\nfiles: [data]\n",
        "cp data/right.txt out.txt; cat data/given.txt",
    );
    workspace
        .write("task/data/right.txt", "42\n")
        .write("task/data/given.txt", "1\n");
    workspace
        .salto(&["judge", "task", "try.sh"])
        .exits(1)
        .says("did not write");
}

#[test]
fn export_names_what_an_icpc_package_cannot_say() {
    let workspace = assignment("  - {name: refuses, exit: 1, stdout: no}\n", "exit 1");
    workspace
        .salto(&["export", "task", "--out", "task.zip"])
        .exits(2)
        .says("refuses")
        .says("exit");
    assert!(!workspace.path("task.zip").exists());
}

#[test]
fn an_output_file_that_was_handed_in_does_not_count_as_written() {
    let workspace = assignment("- {output_files: {out.txt: hello}}", "true");
    workspace
        .write("mine/main.sh", "true\n")
        .write("mine/out.txt", "hello\n");
    assert_eq!(workspace.judge(&["task", "mine"])["verdict"], "WA");
}

#[test]
fn a_repair_leaves_an_expected_output_file_a_file() {
    if have("python3") {
        let workspace = assignment("- {output_files: {out.txt: hello}}", "true");
        // The closing `input()` needs a repair, so the program as it was handed in cannot pass.
        workspace.write(
            "a.py",
            "with open('out.txt', 'w') as f:\n    f.write('hello')\ninput()\n",
        );
        assert_eq!(workspace.judge(&["task", "a.py"])["verdict"], "AC");
    }
}
