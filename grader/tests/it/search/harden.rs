//! `salto harden`.

use serde_json::Value;

use super::{BEST_STRETCH, LEGAL_ARRAY, WEAK_CASES, stretch, with_tools};
use crate::workspace::{Workspace, have};

const FEW: [&str; 5] = ["--mutants", "14", "--seconds", "120", "--json"];

/// The package `package`, whose plan lists its cases in a map, or in a list that numbers them.
fn package(as_list: bool) -> Workspace {
    let workspace = stretch();
    let case = |(name, input, _): &(&str, &str, &str)| match as_list {
        true => format!("    - {}:\n        in: {input:?}\n", &name[3..]),
        false => format!("      {name}:\n        in: {input:?}\n"),
    };
    let cases: String = WEAK_CASES.iter().map(case).collect();
    let plan = format!(
        "# The plan.\ndata:\n  secret:\n    data:\n{cases}\n  # Shown to all.\n  sample:\n    data:\n      one:\n        in: \"2\\n1 2\\n\"\n"
    );
    workspace
        .write("package/problem.yaml", "problem_format_version: 2025-09\nname: Stretch\nlimits: {time_limit: 0.3, time_resolution: 0.1}\n")
        .write("package/generators/generators.yaml", plan)
        .write("package/input_validators/legal.ctd", LEGAL_ARRAY)
        .write("package/statement/problem.en.md", "Find the stretch with the greatest sum.\n")
        .write("package/submissions/accepted/right.c", BEST_STRETCH);
    workspace.salto(&["gen", "package"]).exits(0);
    workspace
}

fn with_status<'v>(report: &'v Value, status: &str) -> Vec<&'v Value> {
    report["mutants"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|mutant| mutant["status"] == status)
        .collect()
}

#[test]
fn a_weak_suite_is_measured_and_repaired_and_still_follows_its_plan() {
    if !have("gcc") {
        return;
    }
    let workspace = package(false);
    let before = workspace
        .salto(&[&["harden", "package", "--write"], &FEW[..]].concat())
        .exits(1)
        .json();
    let [killed, killable, survived] =
        ["killed", "killable", "survived"].map(|status| with_status(&before, status).len());
    assert!(
        killed > 0 && killable > 0 && killed + killable + survived == 14,
        "{before}"
    );
    assert_eq!(before["tally"]["killed"], killed);
    assert!(
        with_status(&before, "survived")
            .iter()
            .all(|mutant| mutant["tried"].as_u64() > Some(0)),
        "{before}"
    );
    let needless = before["needless"].to_string();
    assert!(
        needless.contains("02-few") || needless.contains("03-few-again"),
        "{needless}"
    );
    assert_eq!(before["additions"][0]["written"], "secret/05-hardened");
    assert_eq!(
        before["additions"][0]["input"],
        workspace.read("package/data/secret/05-hardened.in")
    );
    assert!(
        workspace
            .read("package/generators/generators.yaml")
            .contains("\n\n  # Shown to all.\n  sample:")
    );
    workspace.salto(&["gen", "package", "--check"]).exits(0);
    workspace.salto(&["verify", "package"]).exits(0);

    let after = workspace
        .salto(&[&["harden", "package"], &FEW[..]].concat())
        .exits(0)
        .json();
    assert_eq!(with_status(&after, "killed").len(), killed + killable);
    let text = workspace
        .salto(&[
            "harden",
            "package",
            "--mutants",
            "14",
            "--measure-only",
            "--verbose",
        ])
        .exits(0);
    text.says(&format!(
        "the suite kills {} of 14 mutants",
        killed + killable
    ))
    .says("accepted/right.c:")
    .says("-]{+");
}

#[test]
fn a_wrong_submission_with_full_marks_is_named_and_caught_in_a_plain_folder() {
    if !have("gcc") {
        return;
    }
    let workspace = stretch();
    for name in ["right.c", "empty_stretch.c", "skips_fourth.c"] {
        workspace.write(format!("class/{name}"), workspace.read(name));
    }
    let args = with_tools(&[
        "harden",
        "stretch",
        "--seconds",
        "60",
        "--against",
        "class",
        "--mutants",
        "0",
        "--write",
    ]);
    let run = workspace
        .salto(&args)
        .exits(1)
        .says("2 of 3 submissions got full marks")
        .says("empty_stretch.c  → WA on new input 1");
    run.says("1 submission got full marks with a wrong program")
        .never_says("skips_fourth");
    assert_eq!(
        [
            workspace.read("stretch/05-hardened.in"),
            workspace.read("stretch/05-hardened.ans")
        ],
        ["1\n-1\n", "-1\n"]
    );
    assert_eq!(
        workspace.judge(&["stretch", "empty_stretch.c"])["verdict"],
        "WA"
    );
}

#[test]
fn a_plan_that_numbers_its_cases_gets_one_more_and_out_leaves_the_original_alone() {
    if !have("gcc") {
        return;
    }
    let workspace = package(true);
    let plan = workspace.read("package/generators/generators.yaml");
    workspace.write("class/wrong.c", workspace.read("empty_stretch.c"));
    workspace
        .salto(&[
            "harden",
            "package",
            "--against",
            "class",
            "--mutants",
            "0",
            "--write",
            "--out",
            "copy",
        ])
        .exits(1)
        .says("5-hardened");
    assert_eq!(workspace.read("package/generators/generators.yaml"), plan);
    workspace.salto(&["gen", "copy", "--check"]).exits(0);
    assert_eq!(
        workspace.judge(&["copy", "empty_stretch.c"])["verdict"],
        "WA"
    );
    assert_eq!(
        workspace.judge(&["package", "empty_stretch.c"])["verdict"],
        "AC"
    );
}

#[test]
fn a_new_case_goes_to_the_first_group_that_allows_it() {
    if !have("gcc") {
        return;
    }
    let workspace = stretch();
    let legal = "#!/bin/sh\nread n\nread values\ncase \"$1$values\" in positive*-*) exit 43;; esac\n[ \"$n\" -ge 1 ] || exit 43\nset -- $values\n[ $# = \"$n\" ] && exit 42\n";
    for (group, argument) in [("a", "positive"), ("b", "any"), ("c", "any")] {
        let folder = format!("groups/data/secret/{group}");
        workspace.cases(&folder, &WEAK_CASES).write(
            format!("{folder}/test_group.yaml"),
            format!("max_score: 10\ninput_validator_args: [{argument}]\n"),
        );
    }
    workspace
        .write("groups/problem.yaml", "problem_format_version: 2025-09\nname: Stretch\ntype: scoring\nlimits: {time_limit: 1}\n")
        .write("groups/data/secret/test_group.yaml", "max_score: 30\n")
        .write("groups/input_validators/legal.sh", legal)
        .write("groups/submissions/accepted/right.c", BEST_STRETCH)
        .write("class/wrong.c", workspace.read("empty_stretch.c"));
    workspace
        .salto(&[
            "harden",
            "groups",
            "--against",
            "class",
            "--mutants",
            "0",
            "--write",
        ])
        .exits(1)
        .says("written as secret/b/05-hardened");
}

/// It prints `n`. At the largest size it crashes on `organ-pipe`, an early family, and is wrong on
/// `valley`, a late one. Only `valley` is slow, also at a smaller size.
const SLOW_ON_ONE_SHAPE: &str = r#"#include <stdio.h>
#include <time.h>
int main(void) {
    int n, a, previous, direction = 0, turns = 0;
    scanf("%d %d", &n, &previous);
    for (int i = 1; i < n; i++, previous = a) {
        scanf("%d", &a);
        int step = (a > previous) - (a < previous);
        turns += step * direction < 0;
        if (step) direction = step;
    }
    int valley = turns == 1 && direction > 0, organ_pipe = turns == 1 && direction < 0;
    while (valley && n > 5000 && clock() < CLOCKS_PER_SEC / 2) {}
    printf("%d\n", n + (valley && n == 100000));
    return organ_pipe && n == 100000;
}
"#;

#[test]
fn the_family_that_is_slowest_at_a_reduced_size_is_tried_first_at_the_largest() {
    if !have("gcc") {
        return;
    }
    let settings = "time_limit: 10\nreference: model.sh\ninput: |\n  n\n  a[n]\nconstraints: 1 <= n <= 1e5; 1 <= a <= 1e9\n";
    let workspace = Workspace::new();
    workspace
        .cases("count", &[("one", "1\n5\n", "1\n")])
        .write("count/salto.yaml", settings)
        .write("count/model.sh", "#!/bin/sh\nread n\necho $n\n")
        .write("class/slow.c", SLOW_ON_ONE_SHAPE);
    workspace
        .salto(&["harden", "count", "--against", "class", "--mutants", "0"])
        .exits(1)
        .says("slow.c  → WA on new input 1");
}

#[test]
fn what_cannot_be_hardened_says_why() {
    let workspace = Workspace::new();
    workspace
        .salto(&["harden", "knight", "--write"])
        .exits(2)
        .says("--out DIR");
    workspace.sum().write("sum.sh", crate::workspace::SUM_SH);
    workspace
        .salto(&["harden", "sum", "--reference", "sum.sh"])
        .exits(2)
        .says("no accepted solution in C");
}
