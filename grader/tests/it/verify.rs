//! `salto verify`.

use crate::generate::generated;
use crate::workspace::{SUM_SH, Workspace};

#[test]
fn a_sound_package_is_found_and_passes() {
    generated()
        .salto(&["verify"])
        .exits(0)
        .says("p is verified")
        .says("wrong_answer/absolute.sh")
        .never_says("warning");
}

#[test]
fn a_changed_answer_is_named() {
    let workspace = generated();
    workspace.salto(&["verify", "p"]).exits(0);
    workspace
        .write("p/data/secret/large.ans", "1\n")
        .salto(&["verify", "p"])
        .exits(1)
        .says("answers: secret/large")
        .says("stored answer is `1`");
}

#[test]
fn a_changed_input_is_named_even_if_its_answer_holds() {
    let workspace = generated();
    let swapped = workspace.read("p/data/secret/small.in").replace(' ', "  ");
    workspace
        .write("p/data/secret/small.in", swapped)
        .salto(&["verify", "p"])
        .exits(1)
        .says("plan: secret/small");
}

#[test]
fn an_illegal_input_is_named() {
    generated()
        .cases("p/data/secret", &[("huge", "1 5000\n", "5001\n")])
        .salto(&["verify", "p"])
        .exits(1)
        .says("inputs: secret/huge")
        .says("b is too large");
}

#[test]
fn a_broken_reference_is_named_with_the_case_that_shows_it() {
    let workspace = generated();
    workspace.write(
        "p/submissions/accepted/sum.sh",
        workspace.read("p/submissions/wrong_answer/absolute.sh"),
    );
    workspace
        .salto(&["verify", "p", "--junit", "out.xml"])
        .exits(1)
        .says("answers: secret/negative")
        .never_says("answers: secret/small");
    let xml = workspace.read("out.xml");
    assert!(
        xml.contains("name=\"secret/negative\"") && xml.contains("<failure"),
        "{xml}"
    );
}

#[test]
fn a_wrong_example_that_passes_is_a_finding() {
    let report = generated()
        .write("p/submissions/wrong_answer/absolute.sh", SUM_SH)
        .salto(&["verify", "p", "--json"])
        .exits(1)
        .json();
    let checks = report["packages"][0]["checks"].as_array().unwrap();
    let failed: Vec<_> = checks
        .iter()
        .filter(|check| check["standing"] == "failed")
        .map(|check| &check["subject"])
        .collect();
    assert_eq!(failed, ["wrong_answer/absolute.sh"]);
}

#[test]
fn an_example_in_a_language_that_is_not_installed_is_skipped() {
    generated()
        .write("p/submissions/accepted/sum.sno", "END\n")
        .salto(&["verify", "p"])
        .exits(0)
        .says("skipped examples: accepted/sum.sno");
}

#[test]
fn duplicate_cases_and_equal_answers_get_a_warning() {
    let workspace = generated();
    workspace
        .cases(
            "p/data/secret",
            &[("x", "2 2\n", "4\n"), ("y", "2 2\n", "4\n")],
        )
        .salto(&["verify", "p"])
        .exits(0)
        .says("secret/y: a duplicate of secret/x");
    workspace
        .cases("flat", &[("1", "1 3\n", "4\n"), ("2", "2 2\n", "4\n")])
        .salto(&["verify", "flat"])
        .exits(0)
        .says("all 2 answers are equal");
}

#[test]
fn a_generator_that_is_not_deterministic_gets_a_warning() {
    let workspace = generated();
    workspace.write(
        "p/generators/pair.sh",
        "#!/bin/sh\necho $(od -An -N4 -tu4 /dev/urandom) $2\n",
    );
    workspace.salto(&["gen", "p"]).exits(0);
    workspace
        .salto(&["verify", "p"])
        .exits(0)
        .says("pair.sh: it is not deterministic");
    workspace.salto(&["gen", "p", "--check"]).exits(1);
}

#[test]
fn a_checker_that_accepts_junk_gets_a_warning() {
    let workspace = generated();
    workspace.write(
        "p/output_validator/lax.sh",
        "#!/bin/sh\nread out\nread ans < $2\n[ \"$out\" -ne $ans ] && exit 43\nexit 42\n",
    );
    workspace
        .salto(&["verify", "p"])
        .exits(0)
        .says("accepts an empty output")
        .says("accepts junk text");
}

#[test]
fn a_checker_that_does_not_build_is_a_fault() {
    if !crate::workspace::have("gcc") {
        return;
    }
    let workspace = generated();
    workspace
        .write("p/output_validator/broken.c", "int main( {\n")
        .salto(&["verify", "p"])
        .exits(3)
        .says("does not build");
    let result = workspace
        .write("s", SUM_SH)
        .salto(&["judge", "p", "s", "--json"])
        .exits(3)
        .json()["results"][0]
        .take();
    assert!(
        result["verdict"] == "JE" && result["score"].is_null(),
        "{result}"
    );
}

#[test]
fn two_validators_of_one_name_are_both_asked() {
    let workspace = generated();
    workspace
        .write("a/v.sh", "#!/bin/sh\nexit 0\n")
        .write("b/v.sh", "#!/bin/sh\necho never\nexit 1\n");
    workspace
        .salto(&[
            "verify",
            "p",
            "--validator",
            "a/v.sh",
            "--validator",
            "b/v.sh",
        ])
        .exits(1)
        .says("never");
}

#[test]
fn a_slow_example_that_barely_misses_the_limit_gets_a_warning() {
    if !crate::workspace::have("gcc") {
        return;
    }
    let place = crate::workspace::Workspace::new();
    let slow = "#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC * 1.15) {} }";
    place
        .write(
            "p/problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_limit: 1}",
        )
        .cases("p/data/secret", &[("1", "1 2\n", "3\n")])
        .write("p/submissions/accepted/sum", crate::workspace::SUM_SH)
        .write("p/submissions/time_limit_exceeded/slow.c", slow);
    place
        .salto(&["verify", "p", "--verbose"])
        .exits(0)
        .says("a faster machine may accept it");
}

#[test]
fn an_example_that_declares_only_its_verdict_is_run_until_that_is_settled() {
    let workspace = Workspace::new();
    workspace
        .write("p/problem.yaml", "name: Sum")
        .write("p/.timelimit", "5")
        .cases(
            "p/data/secret",
            &[("1", "1 2\n", "3\n"), ("2", "2 2\n", "4\n")],
        )
        .write("p/submissions/accepted/sum", SUM_SH)
        .write("p/submissions/wrong_answer/zero", "#!/bin/sh\necho 0\n");
    let cases_run = |flags: &[&str]| {
        let report = workspace
            .salto(&[&["verify", "p", "--json"], flags].concat())
            .exits(0)
            .json();
        report["results"][1]["cases"].as_array().unwrap().len()
    };
    assert_eq!((cases_run(&[]), cases_run(&["--all"])), (1, 2));
}

#[test]
fn a_file_of_hashes_guards_the_reference_in_place_of_the_data() {
    let workspace = generated();
    let remove_data = || std::fs::remove_dir_all(workspace.path("p/data/secret")).unwrap();
    remove_data();
    workspace
        .salto(&["verify", "p"])
        .exits(0)
        .says("nothing guards the reference on 3 cases");
    workspace.salto(&["gen", "p", "--hashes"]).exits(0);
    remove_data();
    workspace
        .salto(&["verify", "p"])
        .exits(0)
        .says("3 generated answers as recorded in data.sha256")
        .never_says("warning");
    workspace.write(
        "p/submissions/accepted/sum.sh",
        workspace.read("p/submissions/wrong_answer/absolute.sh"),
    );
    workspace
        .salto(&["verify", "p"])
        .exits(1)
        .says("answers: secret/negative")
        .never_says("answers: secret/small");
    workspace
        .salto(&["gen", "p"])
        .exits(1)
        .says("--update-answers");
}

#[test]
fn a_time_limit_is_suggested_from_the_reference_alone() {
    Workspace::new()
        .sum()
        .write("s", SUM_SH)
        .salto(&["verify", "sum", "--reference", "s", "--time-limit", "9"])
        .exits(0)
        .says("suggested: 1 s")
        .says("the limit is 9 s");
}

#[test]
fn the_next_accepted_example_stands_in_for_a_reference_in_a_missing_language() {
    let workspace = generated();
    workspace
        .write("p/submissions/accepted/a.cob", "STOP RUN.\n")
        .write("p/data/secret/large.ans", "1\n");
    workspace
        .salto(&["verify", "p"])
        .exits(1)
        .says("the reference accepted/sum.sh gets WA");
    workspace.salto(&["gen", "p", "--update-answers"]).exits(0);
}

#[test]
fn an_unexpected_verdict_is_named_with_a_case_that_gets_it() {
    Workspace::new()
        .write("p/problem.yaml", "type: scoring")
        .write("p/.timelimit", "5")
        .write("p/data/testdata.yaml", "on_reject: continue")
        .cases("p/data/sample", &[("1", "1 1\n", "2\n")])
        .cases("p/data/secret", &[("1", "5 1\n", "6\n")])
        .write("p/submissions/accepted/sum.sh", SUM_SH)
        .write(
            "p/submissions/wrong_answer/both.sh",
            "#!/bin/sh\nread a b\n[ $a = 5 ] && exit 3\necho 0\n",
        )
        .salto(&["verify", "p"])
        .exits(1)
        .says("RTE (first on secret/1)");
}
