//! Jutge.org problems.

use std::time::Duration;

use salto_model::{Checker, Comparison, JutgeKind};

use crate::fixture::{Fixture, names, outline};

fn problem(handler: &str) -> Fixture {
    let tests = ["easy-1", "hard-1", "sample-1"];
    tests
        .iter()
        .fold(Fixture::new(&[("handler.yml", handler)]), |all, test| {
            all.with(&format!("{test}.inp"), "")
                .with(&format!("{test}.cor"), "")
        })
}

#[test]
fn samples_run_first_and_parts_may_overlap() {
    let scores = "- {part: Easy, prefix: easy, points: 30}\n- {part: All, prefix: '', points: 70}";
    let problem = problem("")
        .with("scores.yml", scores)
        .with("hard-1.ops", "--maxtime=3:6")
        .load();
    assert_eq!(names(&problem), ["sample-1", "easy-1", "hard-1"]);
    assert_eq!(
        outline(&problem.suite.root),
        "=Sum/100[Easy=AllOrNothing/30[1] All=AllOrNothing/70[0 1 2]]"
    );
    assert_eq!(
        problem.suite.cases[2].time_limit,
        Some(Duration::from_secs(3))
    );
}

#[test]
fn the_handler_chooses_the_checker() {
    let checker = problem("checker: elastic\nseparator: \"--\\n\"\npresentation_error: 0")
        .load()
        .suite
        .checker;
    let expected = Comparison::Jutge {
        kind: JutgeKind::Elastic {
            separator: "--\n".into(),
        },
        presentation_error: false,
    };
    assert!(matches!(checker, Some(Checker::Compare(found)) if found == expected));
    problem("checker: epsilon").is_refused(&["needs `epsilon`"]);
    problem("handler: graphic").is_refused(&["does not support", "graphic"]);
}

#[test]
fn a_missing_answer_is_left_to_the_golden_solution() {
    let fixture = problem("solution: Python3").with("new.inp", "");
    fixture.is_refused(&["new.inp", "no answer"]);
    let problem = fixture
        .with("solution.cc", "")
        .with("solution.py", "")
        .load();
    assert_eq!(problem.reference.unwrap().name, "solution.py");
    assert_eq!(problem.plan.unwrap().cases[0].case.name, "new");
}

#[test]
fn the_main_file_follows_a_submission_without_one() {
    let suite = problem("source_modifier: no_main")
        .with("main.cc", "int main() {}")
        .load()
        .suite;
    assert!(suite.wrappers["cpp"].after.ends_with("int main() {}"));
    assert_eq!(suite.languages.unwrap(), ["cpp"]);
}
