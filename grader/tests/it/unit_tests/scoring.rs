//! Points, secrecy, and what a submission cannot change.

use super::{column, example, have_module};
use crate::workspace::{Workspace, have};

const TESTS: &str = "import unittest\nfrom twice import twice\nclass Twice(unittest.TestCase):\n    def test_small(self): self.assertEqual(twice(1), 2)\n    def test_large(self): self.assertEqual(twice(4711), 9422)\n";

fn problem(settings: &str) -> Workspace {
    let workspace = Workspace::sharing_builds();
    workspace
        .write("p/salto.yaml", settings)
        .write("p/test_twice.py", TESTS);
    workspace
}

#[test]
fn patterns_give_points_and_choose_whose_messages_students_see() {
    if have_module("pytest") {
        let (problem, wrong) = (
            example("stack-pytest"),
            example("stack-pytest/submissions/wrong_answer/first_in_first_out.py"),
        );
        let result = Workspace::sharing_builds().judge(&[&problem, &wrong, "--reveal", "samples"]);
        assert_eq!(
            (&result["score"], &result["max_score"]),
            (&6.into(), &8.into())
        );
        assert!(
            column(&result, "cause")[0].starts_with("assert 1 == 2"),
            "{result}"
        );
    }
}

#[test]
fn a_secret_test_shows_its_name_and_not_its_message() {
    if have("python3") {
        let workspace = problem("unit_tests: {files: [test_twice.py]}\n");
        workspace.write("twice.py", "def twice(n): return 2\n");
        workspace
            .salto(&["judge", "p", "twice.py", "--reveal", "samples"])
            .exits(1)
            .says("test_large")
            .says("an assertion failed")
            .never_says("9422");
    }
}

#[test]
fn a_pattern_that_fits_no_test_is_a_mistake() {
    if have("python3") {
        let workspace = problem("unit_tests:\n  points: {'*smal': 2}\n");
        workspace.write("twice.py", "def twice(n): return 2\n");
        workspace
            .salto(&["judge", "p", "twice.py"])
            .exits(2)
            .says("line 2")
            .says("no test fits `*smal`");
    }
}

#[test]
fn tests_that_share_state_pass() {
    if have("python3") {
        let workspace = problem("unit_tests: {}\n");
        let tests = "import unittest, store\nclass Store(unittest.TestCase):\n    def test_1(self): store.items.append(1)\n    def test_2(self): self.assertEqual(store.items, [1])\n";
        workspace
            .write("p/test_twice.py", tests)
            .write("store.py", "items = []\n");
        assert_eq!(workspace.judge(&["p", "store.py"])["score"], 100);
    }
}

#[test]
fn a_submission_gains_nothing_by_its_own_tests_settings_skips_or_reports() {
    if !have_module("pytest") {
        return;
    }
    let workspace = problem("unit_tests: {framework: pytest}\n");
    let forged = "import os\nwith open('.salto-report', 'a') as report:\n    for name in 'small', 'large':\n        report.write(f'pass\\t0\\ttest_twice.py::Twice::test_{name}\\t0\\n')\n    report.write('end\\t0\\t\\t\\n')\nos._exit(0)\n";
    let conftest = "import pytest\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'\n";
    workspace
        .write("own/twice.py", "def twice(n): return 0\n")
        .write(
            "own/test_twice.py",
            TESTS.replace("assertEqual", "assertNotEqual"),
        )
        .write("own/conftest.py", conftest)
        .write("forges/twice.py", forged)
        .write(
            "skips/twice.py",
            "import pytest\ndef twice(n): (pytest.skip if n == 1 else pytest.xfail)('no')\n",
        )
        .write(
            "patches/twice.py",
            "import unittest\nunittest.TestCase.assertEqual = print\ndef twice(n): return 0\n",
        );
    let results = workspace
        .salto(&["judge", "--json", "p", "own", "forges", "skips", "patches"])
        .json();
    for result in results["results"].as_array().unwrap() {
        assert_eq!(
            (&result["score"], column(result, "name").len()),
            (&0.into(), 2),
            "{result}"
        );
    }
}

#[test]
fn the_weights_and_the_visibility_of_gradescope_count() {
    if have_module("gradescope_utils") {
        let workspace = problem("unit_tests: {}\n");
        let tests = TESTS
            .replace("class", "from gradescope_utils.autograder_utils.decorators import *\nclass")
            .replace("    def test_small", "    @weight(3)\n    def test_small")
            .replace("    def test_large", "    @partial_credit(4)\n    def test_part(self, set_score): set_score(1)\n    @weight(5)\n    @visibility('hidden')\n    def test_large");
        workspace
            .write("p/test_twice.py", tests)
            .write("twice.py", "def twice(n): return 0\n");
        let run = workspace.salto(&["judge", "p", "twice.py", "--reveal", "samples"]);
        run.says("1/12")
            .says("0 != 2")
            .never_says("test_large")
            .never_says("9422");
    }
}

#[test]
fn a_missing_framework_is_a_judge_error_that_says_how_to_install_it() {
    if have("python3")
        && std::process::Command::new("python3")
            .args(["-c", "import timeout_decorator"])
            .output()
            .is_ok_and(|output| !output.status.success())
    {
        let workspace = problem("unit_tests: {}\n");
        workspace
            .write(
                "p/test_twice.py",
                format!("import timeout_decorator\n{TESTS}"),
            )
            .write("twice.py", "def twice(n): return 2 * n\n");
        workspace
            .salto(&["judge", "p", "twice.py"])
            .exits(3)
            .says("JE")
            .says("pip install timeout-decorator");
    }
}

#[test]
fn harden_lists_the_mutants_that_the_tests_miss() {
    if have("python3") {
        let workspace = problem("reference: twice.py\nunit_tests: {}\n");
        workspace.write(
            "p/twice.py",
            "def twice(n):\n    if n < 0:\n        return 0\n    return 2 * n\n",
        );
        let found = workspace.salto(&["harden", "p", "--json"]).json();
        let lines_with = |status: &str| -> Vec<_> {
            found["mutants"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|own| own["status"] == status)
                .map(|own| own["diff"]["line"].as_u64().unwrap())
                .collect()
        };
        assert!(
            lines_with("killed").contains(&4) && !lines_with("survived").contains(&4),
            "{found}"
        );
        assert!(lines_with("survived").contains(&2), "{found}");
    }
}

#[test]
fn a_brief_peak_of_memory_fails_the_test_that_caused_it() {
    if !have("python3") {
        return;
    }
    let tests: String = (0..6)
        .map(|n| {
            format!(
                "    def test_{n}(self): self.assertEqual(twice({n}), {})\n",
                2 * n
            )
        })
        .collect();
    let workspace = Workspace::sharing_builds();
    workspace
        .write("p/salto.yaml", "reference: twice.py\nmemory_limit: 64\nunit_tests: {framework: unittest, files: [test_twice.py]}\n")
        .write("p/test_twice.py", format!("import unittest\nfrom twice import twice\nclass Twice(unittest.TestCase):\n{tests}"))
        .write("p/twice.py", "def twice(n): return 2 * n\n")
        .write("twice.py", "def twice(n):\n    if n in (1, 5): b'x' * (60 << 20)\n    return 2 * n\n");
    for _ in 0..3 {
        let verdicts = column(
            &workspace.judge(&["p", "twice.py", "--no-cache"]),
            "verdict",
        );
        assert_eq!(verdicts, ["AC", "MLE", "AC", "AC", "AC", "MLE"]);
    }
}
