//! `salto gen`.

use crate::workspace::{SUM_SH, Workspace};

const PLAN: &str = "\
data:
  sample:
    data:
      one: {in: \"1 2\\n\"}
  secret:
    data:
      small: pair.sh {seed} 7
      large: pair.sh {seed} 900
      negative: pair.sh {seed} -3
";

/// Writes the package `p`, which adds two numbers, without its data.
pub fn package(workspace: &Workspace) -> &Workspace {
    workspace
        .write(
            "p/problem.yaml",
            "problem_format_version: 2025-09\nname: Sum\nuuid: 1\nlimits: {time_limit: 2}\n",
        )
        .write("p/statement/problem.en.md", "Add two numbers.\n")
        .write("p/generators/generators.yaml", PLAN)
        .write(
            "p/generators/pair.sh",
            "#!/bin/sh\necho $(($1 % 100000)) $2\n",
        )
        .write(
            "p/input_validators/range.sh",
            "#!/bin/sh\nread a b\n[ $b -le 1000 ] && exit 42\necho b is too large\nexit 43\n",
        )
        .write("p/submissions/accepted/sum.sh", SUM_SH)
        .write(
            "p/submissions/wrong_answer/absolute.sh",
            "#!/bin/sh\nread a b\necho $((a + ${b#-}))\n",
        )
}

/// The same with its data.
pub fn generated() -> Workspace {
    let workspace = Workspace::new();
    package(&workspace).salto(&["gen", "p"]).exits(0);
    workspace
}

#[test]
fn the_plan_becomes_inputs_and_answers() {
    let workspace = generated();
    assert_eq!(workspace.read("p/data/sample/one.ans"), "3\n");
    let sum: i64 = workspace
        .read("p/data/secret/large.in")
        .split_whitespace()
        .map(|word| word.parse::<i64>().unwrap())
        .sum();
    assert_eq!(
        workspace.read("p/data/secret/large.ans"),
        format!("{sum}\n")
    );
    workspace
        .salto(&["gen", "p", "--check"])
        .exits(0)
        .says("generating p");
}

#[test]
fn another_seed_makes_another_package_and_leaves_the_original_alone() {
    let workspace = generated();
    let before = workspace.read("p/data/secret/small.in");
    for (out, jobs) in [("a", "1"), ("b", "3"), ("b", "2")] {
        workspace
            .salto(&[
                "gen",
                "p",
                "--seed",
                "7",
                "--out",
                out,
                "--jobs",
                jobs,
                "--no-cache",
            ])
            .exits(0);
    }
    assert_eq!(workspace.read("p/data/secret/small.in"), before);
    assert_ne!(workspace.read("a/data/secret/small.in"), before);
    assert_eq!(
        workspace.read("a/data/secret/small.in"),
        workspace.read("b/data/secret/small.in")
    );
    workspace.salto(&["gen", "a", "--check"]).exits(0);
    workspace.salto(&["verify", "a"]).exits(0);
}

#[test]
fn out_never_replaces_a_folder_of_other_files() {
    let workspace = generated();
    workspace
        .write("mine/thesis.txt", "precious")
        .salto(&["gen", "p", "--out", "mine"])
        .exits(2)
        .says("thesis.txt");
    assert_eq!(workspace.read("mine/thesis.txt"), "precious");
}

#[test]
fn a_stored_answer_is_replaced_only_on_request() {
    let workspace = generated();
    workspace.write("p/submissions/accepted/sum.sh", "#!/bin/sh\necho 0\n");
    workspace
        .salto(&["gen", "p"])
        .exits(1)
        .says("sample/one")
        .says("--update-answers");
    assert_eq!(workspace.read("p/data/sample/one.ans"), "3\n");
    workspace.salto(&["gen", "p", "--update-answers"]).exits(0);
    assert_eq!(workspace.read("p/data/sample/one.ans"), "0\n");
}

#[test]
fn an_illegal_input_stops_all_writing() {
    let workspace = generated();
    let before = workspace.read("p/data/secret/small.in");
    workspace.write(
        "p/generators/generators.yaml",
        PLAN.replace("} 7", "} 8").replace("900", "9000"),
    );
    workspace
        .salto(&["gen", "p"])
        .exits(1)
        .says("secret/large")
        .says("b is too large");
    assert_eq!(workspace.read("p/data/secret/small.in"), before);
}

#[test]
fn a_gen_that_is_killed_while_it_writes_leaves_the_old_data_and_the_next_cleans_up() {
    let workspace = generated();
    let before = workspace.read("p/data/secret/small.in");
    // Large inputs make the write last long enough to be hit.
    workspace.write(
        "p/generators/pair.sh",
        "#!/bin/sh\necho 1 $2\nyes '' | head -c 8000000\n",
    );
    let work = workspace.path("p/.salto-writing");
    let was_hit = (0..20).any(|_| {
        workspace.write("p/data/secret/small.in", &before);
        let mut salto = workspace.command(&["gen", "p"]).spawn().unwrap();
        while !work.join("new/data/secret").exists() && salto.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        salto.kill().unwrap();
        salto.wait().unwrap();
        work.exists() && workspace.read("p/data/secret/small.in") == before
    });
    assert!(
        was_hit,
        "gen was never killed between the start of its write and its commit"
    );
    workspace.salto(&["gen", "p"]).exits(0);
    assert!(
        workspace
            .read("p/data/secret/small.in")
            .starts_with("1 7\n")
            && !work.exists()
    );
}

#[test]
fn the_references_prompts_stay_out_of_the_answers() {
    let workspace = Workspace::new();
    workspace
        .write("t/1.in", "4\n")
        .write("t/salto.yaml", "compare: prompts\nreference: model\n")
        .write(
            "t/model",
            "#!/bin/sh\nprintf 'Number: '; read n; echo $((2 * n))\n",
        )
        .write(
            "other",
            "#!/bin/sh\nprintf 'Give a number: '; read n; echo $((2 * n))\n",
        )
        .salto(&["gen", "t"])
        .exits(0);
    assert_eq!(workspace.read("t/1.ans"), "8\n");
    workspace
        .salto(&["judge", "t", "other", "t/model"])
        .exits(0);
}

#[test]
fn a_case_outside_the_plan_fails_the_check_and_is_removed_only_on_request() {
    let workspace = generated();
    workspace.cases("p/data/secret", &[("by-hand", "2 2\n", "4\n")]);
    workspace
        .salto(&["gen", "p", "--check"])
        .exits(1)
        .says("by-hand");
    workspace.salto(&["gen", "p"]).exits(0).says("--prune");
    assert!(workspace.path("p/data/secret/by-hand.in").exists());
    workspace.salto(&["gen", "p", "--prune"]).exits(0);
    assert!(!workspace.path("p/data/secret/by-hand.in").exists());
}

#[test]
fn a_plain_folder_gets_its_missing_answers_from_a_reference() {
    let workspace = Workspace::new();
    workspace
        .sum()
        .write("sum/t4.in", "20 22\n")
        .write("s", SUM_SH)
        .salto(&["gen", "sum", "--reference", "s"])
        .exits(0);
    assert_eq!(
        workspace.judge(&["sum", "s"])["cases"]
            .as_array()
            .unwrap()
            .len(),
        5
    );
}

#[test]
fn an_answer_stored_without_its_input_is_still_the_baseline() {
    let workspace = generated();
    std::fs::remove_file(workspace.path("p/data/secret/small.in")).unwrap();
    workspace
        .write("p/data/secret/small.ans", "1\n")
        .salto(&["gen", "p"])
        .exits(1)
        .says("secret/small");
    assert_eq!(workspace.read("p/data/secret/small.ans"), "1\n");
}

#[test]
fn an_earlier_copy_is_replaced_only_while_nobody_has_edited_it() {
    let workspace = generated();
    for seed in ["1", "2"] {
        workspace
            .salto(&["gen", "p", "--seed", seed, "--out", "copy"])
            .exits(0);
    }
    workspace.write("copy/data/secret/small.in", "7 7\n");
    workspace
        .salto(&["gen", "p", "--seed", "3", "--out", "copy"])
        .exits(2)
        .says("small.in would be lost");
}

#[test]
fn a_bundled_problem_gives_more_cases_of_a_group_or_of_one_family() {
    let workspace = Workspace::new();
    workspace
        .salto(&["gen", "knight", "--list"])
        .exits(0)
        .says("corridor: one winding route");
    let board = workspace
        .salto(&[
            "gen",
            "knight",
            "--family",
            "corners",
            "rows=2",
            "columns=3",
        ])
        .exits(0);
    assert_eq!(board.stdout, "2 3\nC..\n..X\n");
    workspace
        .salto(&[
            "gen", "knight", "--group", "TestB", "--family", "corners", "rows=21",
        ])
        .exits(2)
        .says("no generated input for TestB is usable");
    workspace
        .salto(&[
            "gen", "knight", "--group", "TestB", "--count", "3", "--out", "more",
        ])
        .exits(0)
        .says("wrote 3 cases");
    assert!(workspace.read("more/01-one-row.in").starts_with("1 20\n"));
    assert_eq!(workspace.read("more/01-one-row.ans"), "-1\n");
}

#[test]
fn a_folder_of_problems_is_generated_and_a_broken_one_stops_no_other() {
    let workspace = Workspace::new();
    package(&workspace)
        .write("a/salto.yaml", "no_such_key: 1")
        .salto(&["gen", "."])
        .exits(2)
        .says("no_such_key");
    assert_eq!(workspace.read("p/data/sample/one.ans"), "3\n");
}
