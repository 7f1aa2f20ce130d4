//! A search accuses no right program, hides no failure, and gives no secret away.

use crate::workspace::{SUM_SH, Workspace};

/// Right but for negative numbers.
const UNSIGNED: &str = "#!/bin/sh\nread a b\necho $((${a#-} + b))\n";
const PACKAGE: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n";

fn sums() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .sum()
        .write("right", SUM_SH)
        .write("unsigned", UNSIGNED);
    workspace
}

#[test]
fn a_reference_that_contradicts_the_stored_answers_is_refused() {
    sums()
        .salto(&["stress", "sum", "right", "--reference", "unsigned"])
        .exits(2)
        .says("wrong answer on t2");
}

#[test]
fn a_failed_case_counts_though_the_reference_cannot_solve_it() {
    let workspace = sums();
    workspace.write(
        "weak",
        "#!/bin/sh\nread a b\n[ $a -ge 0 ] && echo $((a + b))\n",
    );
    workspace
        .salto(&["stress", "sum", "unsigned", "--reference", "weak"])
        .exits(1)
        .says("-4711 5");
}

#[test]
fn a_validator_that_overruns_on_one_input_costs_only_that_input() {
    let workspace = sums();
    workspace
        .write("sum/salto.yaml", "reference: right")
        .write("sum/right", SUM_SH)
        .write(
            "legal",
            "#!/bin/sh\nread a b\n[ \"$a\" = -1 ] && exec truncate -s 2G big\n[ -n \"$b\" ]\n",
        );
    workspace
        .salto(&["stress", "sum", "unsigned", "--validator", "legal"])
        .exits(1)
        .says("WA");
}

#[test]
fn an_explanation_does_not_hand_out_a_secret_cases_files() {
    let workspace = sums();
    workspace
        .write("p/problem.yaml", PACKAGE)
        .cases("p/data/secret", &[("1", "31 20\n", "51\n")])
        .write("p/data/secret/1.files/data.txt", "marker")
        .write("p/submissions/accepted/right", SUM_SH)
        .write("nosy", "#!/bin/sh\ncat data.txt\n");
    workspace
        .salto(&["judge", "p", "nosy", "--explain", "--reveal", "none"])
        .exits(1)
        .never_says("marker");
}

#[test]
fn an_interactor_that_needs_the_answers_limits_the_search_to_the_stored_cases() {
    let workspace = sums();
    let talk = "#!/bin/sh\ncat $1; read sum; [ \"$sum\" = \"$(cat $2)\" ] && exit 42; exit 43\n";
    workspace
        .write("p/problem.yaml", format!("{PACKAGE}type: interactive"))
        .cases(
            "p/data/secret",
            &[("1", "1 2\n", "3\n"), ("2", "-7 2\n", "-5\n")],
        )
        .write("p/output_validator/talk", talk)
        .write("p/submissions/accepted/right", SUM_SH);
    workspace
        .salto(&["stress", "p", "unsigned"])
        .exits(1)
        .says("only the stored cases")
        .says("-7 2");
}

#[test]
fn a_list_that_shrinks_to_nothing_is_no_trouble() {
    let workspace = Workspace::new();
    for (case, list) in ["56 31 95 49 42", "70 22", "18 64 33", "90 77 12 45"]
        .into_iter()
        .enumerate()
    {
        let input = format!("{} {} {list}\n", list.split(' ').count(), case + 2);
        workspace.cases("t", &[(&case.to_string(), &input, &(case + 2).to_string())]);
    }
    workspace
        .write("right", "#!/bin/sh\nread k x rest\necho $x\n")
        .write("wrong", "#!/bin/sh\necho 0\n");
    workspace
        .salto(&["stress", "t", "wrong", "--reference", "right"])
        .exits(1);
}

#[test]
fn hardening_adds_no_case_that_would_change_the_full_score() {
    let workspace = sums();
    workspace
        .write("p/problem.yaml", "type: scoring")
        .write("p/.timelimit", "5")
        .cases(
            "p/data/secret",
            &[("1", "1 2\n", "3\n"), ("2", "50 20\n", "70\n")],
        )
        .write("p/submissions/accepted/right", SUM_SH)
        .write(
            "class/a",
            "#!/bin/sh\nread a b\n[ $a = 1 ] && echo 3 || echo 70\n",
        );
    let harden = [
        "harden",
        "p",
        "--against",
        "class",
        "--mutants",
        "0",
        "--write",
    ];
    workspace
        .salto(&harden)
        .exits(1)
        .says("would add to its points")
        .says("no case could be added");
}

#[test]
fn a_case_that_a_brute_force_cannot_answer_is_skipped() {
    let plan = "data: {secret: {data: {large: {in: '900000 1'}, small: {in: '-5 1'}}}}";
    let slow = "#!/bin/sh\nread a b\ni=0\nwhile [ $a -gt 1000 ] && [ $i -lt 50000000 ]; do i=$((i + 1)); done\necho $((a + b))\n";
    sums()
        .write(
            "p/problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_limit: 0.2, time_resolution: 0.1}\n",
        )
        .write("p/generators/generators.yaml", plan)
        .write("p/submissions/accepted/right", SUM_SH)
        .write("slow", slow)
        .salto(&["stress", "p", "unsigned", "--reference", "slow"])
        .exits(1)
        .says("skipped 1 case that the reference is too slow to answer, first secret/large")
        .says("WA");
}

#[test]
fn a_partial_score_below_the_references_is_a_failure() {
    let checker = "#!/bin/sh\nread sum\n[ \"$sum\" = \"$(cat $2)\" ] && share=1 || share=0.5\necho $share > $3/score_multiplier.txt\nexit 42\n";
    let workspace = sums();
    workspace
        .write("p/problem.yaml", format!("{PACKAGE}type: scoring"))
        .cases(
            "p/data/secret",
            &[("1", "1 2\n", "3\n"), ("2", "-7 2\n", "-5\n")],
        )
        .write("p/output_validator/check", checker)
        .write("p/submissions/accepted/right", SUM_SH);
    workspace
        .salto(&["stress", "p", "unsigned"])
        .exits(1)
        .says("and the reference scores");
    workspace
        .salto(&["stress", "p", "right", "--seconds", "0.5"])
        .exits(0);
}

#[test]
fn a_stored_search_is_not_replayed_after_the_cases_change() {
    let workspace = sums();
    workspace.cases("t", &[("1", "1 2\n", "3\n")]).write(
        "class/a",
        "#!/bin/sh\nread a b\n[ $b = 3 ] || echo $((a + b))\n",
    );
    let harden = [
        "harden",
        "t",
        "--against",
        "class",
        "--mutants",
        "0",
        "--reference",
        "right",
    ];
    workspace.salto(&harden).exits(0);
    // The submission passes this case too, but it widens the range of the new inputs.
    workspace.cases("t", &[("2", "1 4\n", "5\n")]);
    workspace.salto(&harden).exits(1).says("1 3");
}
