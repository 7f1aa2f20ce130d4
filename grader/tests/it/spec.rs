//! `gen`, `verify` and `export` on a problem with an input spec.

use std::fs;

use crate::workspace::{SUM_SH, Workspace, have};

/// Few inputs are legal, so that choosing among them is quick.
const SETTINGS: &str = "\
reference: sum.sh
input: a b
constraints: |
  0 <= a <= 9
  -1 <= b <= 1
groups:
  small:
    points: 30
    constraints: a <= 1
  large:
    points: 70
";

fn problem() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("p/salto.yaml", SETTINGS)
        .write("p/sum.sh", SUM_SH);
    workspace
}

/// The name and the text of each input in `folder`.
fn inputs(workspace: &Workspace, folder: &str) -> Vec<(String, String)> {
    let names = fs::read_dir(workspace.path(folder))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut inputs: Vec<_> = names
        .filter(|name| name.ends_with(".in"))
        .map(|name| (name.clone(), workspace.read(format!("{folder}/{name}"))))
        .collect();
    inputs.sort();
    inputs
}

#[test]
fn a_spec_and_a_reference_become_a_scored_folder_that_is_the_same_at_any_jobs() {
    let workspace = problem();
    workspace
        .salto(&["gen", "p", "--out", "copy", "--jobs", "1"])
        .exits(0);
    workspace.salto(&["gen", "p", "--jobs", "3"]).exits(0);
    assert_eq!(workspace.read("p/small/01-smallest.in"), "0 -1\n");
    assert_eq!(workspace.read("p/small/01-smallest.ans"), "-1\n");
    assert_eq!(inputs(&workspace, "p/small").len(), 6);
    assert_eq!(
        inputs(&workspace, "p/large"),
        inputs(&workspace, "copy/large")
    );
    workspace.write(
        "small_only.sh",
        "#!/bin/sh\nread a b\necho $((a % 2 + b))\n",
    );
    workspace
        .salto(&["judge", "p", "small_only.sh"])
        .exits(1)
        .says("/100");
    workspace
        .salto(&["verify", "p"])
        .exits(0)
        .says("reach every bound")
        .never_says("no case reaches");
}

#[test]
fn stored_cases_stay_until_the_user_asks_and_the_users_own_stay_even_then() {
    let workspace = problem();
    workspace.write("p/large/mine.in", "7 1\n");
    workspace.salto(&["gen", "p", "--count", "4"]).exits(0);
    assert_eq!(workspace.read("p/large/mine.ans"), "8\n");
    workspace
        .write("p/small/01-smallest.in", "1 1\n")
        .write("p/small/01-smallest.ans", "2\n");
    let before = inputs(&workspace, "p/large");
    workspace.write("p/salto.yaml", SETTINGS.replace("a <= 9", "a <= 10"));
    workspace.salto(&["gen", "p"]).exits(0).says("--replace");
    assert_eq!(inputs(&workspace, "p/large"), before);
    workspace.salto(&["verify", "p"]).exits(0).says("`a <= 10`");

    workspace
        .salto(&["gen", "p", "--replace", "--count", "3"])
        .exits(0);
    let after = inputs(&workspace, "p/large");
    assert!(
        after.len() <= 4 && after.iter().any(|(_, text)| text.starts_with("10 ")),
        "{after:?}"
    );
    assert_eq!(workspace.read("p/large/mine.in"), "7 1\n");
    assert_eq!(workspace.read("p/small/01-smallest.in"), "1 1\n");
}

#[test]
fn a_case_that_breaks_its_groups_constraints_stops_gen() {
    let workspace = problem();
    workspace.write("p/small/mine.in", "2 0\n");
    workspace
        .salto(&["gen", "p", "--count", "2"])
        .exits(1)
        .says("line 1: a is 2, which breaks `a <= 1`");
    assert!(!workspace.path("p/large").exists());
}

#[test]
fn a_mistake_in_the_spec_gets_its_line_of_salto_yaml() {
    let workspace = problem();
    workspace.write("p/salto.yaml", SETTINGS.replace("-1 <= b", "-1 <= bb"));
    workspace
        .salto(&["gen", "p"])
        .exits(2)
        .says("salto.yaml: line 5:")
        .says("did you mean `b`?");
    workspace.write("p/salto.yaml", SETTINGS.replace("a <= 1\n", "a < 0\n"));
    workspace
        .salto(&["gen", "p"])
        .exits(2)
        .says("salto.yaml: line 9:")
        .says("no input can meet this");
}

#[test]
fn a_validator_filters_and_a_failing_reference_is_shown_its_input() {
    let workspace = problem();
    workspace.write("p/sum.sh", "#!/bin/sh\nread a b\necho $((a / b))\n");
    workspace
        .salto(&["gen", "p", "--group", "small"])
        .exits(2)
        .says("The input is legal")
        .says(" 0\n");
    workspace.write("p/nonzero.sh", "#!/bin/sh\nread a b\n[ $b -ne 0 ]\n");
    workspace.write(
        "p/salto.yaml",
        format!("{SETTINGS}validators: [nonzero.sh]\n"),
    );
    workspace
        .salto(&[
            "gen", "p", "--group", "small", "--count", "500", "--out", "more",
        ])
        .exits(0)
        .says("only 4");
    assert!(
        inputs(&workspace, "more")
            .iter()
            .all(|(_, text)| !text.ends_with(" 0\n"))
    );
    workspace
        .salto(&["gen", "p", "--group", "small", "--out", "more"])
        .exits(2)
        .says("in the way");
}

#[test]
fn one_family_is_listed_and_printed_with_its_settings() {
    let workspace = problem();
    workspace
        .salto(&["gen", "p", "--list"])
        .exits(0)
        .says("all-greatest");
    workspace
        .salto(&[
            "gen",
            "p",
            "--group",
            "large",
            "--family",
            "all-greatest",
            "b=0",
        ])
        .exits(0)
        .says("9 0\n");
    workspace
        .salto(&["gen", "p", "--family", "all-greatets"])
        .exits(2)
        .says("all-greatest");
    workspace
        .salto(&["gen", "p", "--family", "random", "a=77"])
        .exits(2)
        .says("no input can meet this");
}

#[test]
fn an_exported_package_checks_each_group_with_the_spec() {
    if !have("python3") {
        return;
    }
    let workspace = problem();
    workspace.salto(&["gen", "p", "--count", "2"]).exits(0);
    workspace.salto(&["export", "p", "--out", "q"]).exits(0);
    workspace.salto(&["verify", "q"]).exits(0);
    workspace.write("q/data/secret/2-small/01-smallest.in", "2 -3\n");
    workspace.salto(&["verify", "q"]).exits(1).says("it breaks");
    workspace.write("q/data/secret/2-small/01-smallest.in", "2 0\n");
    workspace
        .salto(&["verify", "q"])
        .exits(1)
        .says("it breaks `a <= 1`");
}

#[test]
fn in_a_package_the_spec_adds_to_the_plan() {
    let workspace = Workspace::new();
    crate::generate::package(&workspace);
    workspace.write(
        "p/salto.yaml",
        "input: a b\nconstraints: 0 <= a < 1e5; -3 <= b <= 900\n",
    );
    workspace.salto(&["gen", "p", "--count", "3"]).exits(0);
    workspace
        .salto(&["gen", "p", "--prune"])
        .exits(0)
        .never_says("not in the plan");
    assert_eq!(inputs(&workspace, "p/data/secret").len(), 6);
}
