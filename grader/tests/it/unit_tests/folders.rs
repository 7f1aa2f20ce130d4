//! Folders with no `salto.yaml`, and whose fault it is when tests do not build.

use super::{column, example, have_file, have_module};
use crate::workspace::{Workspace, have};

const TESTS: &str = "import unittest\nfrom twice import twice\nclass Twice(unittest.TestCase):\n    def test_one(self): self.assertEqual(twice(1), 2)\n    def test_two(self): self.assertEqual(twice(2), 4)\n    @unittest.skip('later')\n    def test_off(self): pass\n";

#[test]
fn an_exercise_of_exercism_is_graded_as_it_is() {
    if have("python3") {
        let workspace = Workspace::sharing_builds();
        workspace
            .write("p/.meta/config.json", r#"{"files": {"solution": ["twice.py"], "test": ["twice_test.py"], "example": [".meta/example.py"]}}"#)
            .write("p/.meta/example.py", "def twice(n): return 2 * n\n")
            .write("p/twice.py", "def twice(n): pass\n")
            .write("p/twice_test.py", TESTS);
        workspace
            .salto(&["judge", "p", "p/.meta/example.py"])
            .exits(0)
            .says("100/100")
            .says("switched off, so not scored: test_off")
            .never_says("not used");
        assert_eq!(workspace.judge(&["p", "p"])["score"], 0);
    }
}

#[test]
fn a_class_is_graded_on_a_maven_layout_and_each_student_against_their_own_constants() {
    if !have_file("/usr/share/java/junit-jupiter-api.jar") {
        return;
    }
    let (workspace, problem) = (Workspace::sharing_builds(), example("account-junit"));
    let model =
        std::fs::read_to_string(example("account-junit/src/main/java/bank/Account.java")).unwrap();
    workspace
        .write(
            "class/one/src/main/java/bank/Account.java",
            model.replace("+= amount", "= amount"),
        )
        .write(
            "class/one/src/test/java/bank/AccountTest.java",
            "package bank;\nclass AccountTest { @org.junit.jupiter.api.Test void passes() {} }\n",
        )
        .write(
            "class/three/Account.java",
            model.replace("balance()", "total()"),
        )
        .write("class/two/Account.java", model.replace("100", "99"));
    let graded = workspace
        .salto(&[
            "grade",
            &problem,
            "--submissions",
            "class",
            "--out",
            "marks",
            "--json",
        ])
        .exits(0)
        .json();
    let results = graded["results"].as_array().unwrap();
    let scores: Vec<_> = results
        .iter()
        .map(|result| result["score"].as_f64().unwrap())
        .collect();
    assert_eq!(scores, [100.0, 0.0, 80.0], "{graded}");
    let log = results[1]["compiler_log"].as_str().unwrap();
    assert!(
        log.contains("tests use `balance()`, which the submission does not define")
            && !log.contains("assertEquals"),
        "{log}"
    );
}

#[test]
fn a_test_of_github_classroom_that_calls_a_framework_earns_its_points_if_all_that_it_runs_pass() {
    if have_module("pytest") {
        let workspace = Workspace::sharing_builds();
        let tests = r#"{"tests": [{"name": "first", "setup": "sudo -H pip3 install pytest", "run": "pytest -k one", "points": 4},
            {"name": "all", "run": "python3 -m pytest test_twice.py", "points": 6}]}"#;
        workspace
            .write("p/.github/classroom/autograding.json", tests)
            .write("p/test_twice.py", TESTS)
            .write("twice.py", "def twice(n): return 2\n");
        let result = workspace.judge(&["p", "twice.py"]);
        assert_eq!(
            (&result["score"], &result["max_score"]),
            (&4.into(), &10.into())
        );
        assert_eq!(column(&result, "verdict"), ["AC", "AC", "WA"]);
    }
}

#[test]
fn the_commands_of_github_classroom_share_no_state_and_no_syntax_error() {
    if have("python3") {
        let workspace = Workspace::sharing_builds();
        let mut commands = Vec::new();
        for (name, module) in [("a", "counter"), ("b", "counter"), ("c", "unfinished")] {
            let test = format!(
                "import unittest, {module}\nclass T(unittest.TestCase):\n    def test_it(self): self.assertEqual({module}.count(), 1)\n"
            );
            workspace.write(format!("p/test_{name}.py"), test);
            commands.push(serde_json::json!({"name": name, "run": format!("python3 -m unittest test_{name}"), "points": 1}));
        }
        workspace
            .write(
                "p/autograding.json",
                serde_json::json!({"tests": commands}).to_string(),
            )
            .write(
                "s/counter.py",
                "calls = []\ndef count():\n    calls.append(1)\n    return len(calls)\n",
            )
            .write("s/unfinished.py", "def count():\n    # to do\n");
        assert_eq!(
            column(&workspace.judge(&["p", "s"]), "verdict"),
            ["AC", "AC", "RTE"]
        );
    }
}

#[test]
fn the_weights_of_gradescope_count_in_java_and_a_test_without_one_earns_nothing() {
    if have("javac") && super::have_file("/usr/share/java/junit4.jar") {
        let tests = "import org.junit.*; import java.lang.annotation.*;\n\
            public class OneTest { @Retention(RetentionPolicy.RUNTIME) public @interface GradedTest { double max_score(); }\n\
            @Test @GradedTest(max_score = 6) public void one() { Assert.assertEquals(1, One.get()); }\n\
            @Test @GradedTest(max_score = 4) public void positive() { Assert.assertTrue(One.get() > 0); }\n\
            @Test public void leaderboard() {} }\n";
        let workspace = Workspace::sharing_builds();
        workspace
            .write("p/OneTest.java", tests)
            .write(
                "p/model/One.java",
                "class One { static int get() { return 1; } }\n",
            )
            .write("One.java", "class One { static int get() { return 2; } }\n");
        let result = workspace.judge(&["p", "One.java"]);
        assert_eq!(
            (&result["score"], &result["max_score"]),
            (&4.into(), &10.into())
        );
    }
}

#[test]
fn tests_that_do_not_load_with_the_reference_are_the_teachers_mistake() {
    if have("python3") {
        let workspace = Workspace::sharing_builds();
        workspace
            .write("p/salto.yaml", "reference: twice.py\nunit_tests: {}\n")
            .write("p/twice.py", "def double(n): return 2 * n\n")
            .write("p/test_twice.py", TESTS)
            .write("twice.py", "def twice(n): return 2 * n\n");
        workspace
            .salto(&["judge", "p", "twice.py"])
            .exits(2)
            .says("do not run on the reference")
            .says("cannot import name 'twice'");
    }
}

#[test]
fn unit_tests_stand_beside_cases_with_inputs() {
    if have("python3") {
        let workspace = Workspace::sharing_builds();
        workspace
            .write(
                "p/salto.yaml",
                "cases: [{name: prints, stdin: '4', stdout: '8'}]\nunit_tests: {}\n",
            )
            .write("p/test_twice.py", TESTS)
            .write(
                "twice.py",
                "def twice(n): return n * n\nif __name__ == '__main__': print(int(input()) * 2)\n",
            );
        assert_eq!(
            column(&workspace.judge(&["p", "twice.py"]), "verdict"),
            ["AC", "WA", "AC"]
        );
    }
}

#[test]
fn the_reference_shows_from_which_of_two_places_the_tests_import() {
    if !have("python3") {
        return;
    }
    let import = "import os\nif os.environ.get('CHECK'):\n    from answers.twice import twice\nelse:\n    from student.twice import twice";
    let (workspace, right) = (Workspace::sharing_builds(), "def twice(n): return 2 * n\n");
    workspace
        .write(
            "p/salto.yaml",
            "reference: model/\nunit_tests: {framework: unittest, files: [test_twice.py]}\n",
        )
        .write(
            "p/test_twice.py",
            TESTS.replace("from twice import twice", import),
        )
        .write("p/model/student/twice.py", right)
        .write("twice.py", right);
    for submission in ["p/model", "twice.py"] {
        assert_eq!(
            workspace.judge(&["p", submission])["score"],
            100,
            "{submission}"
        );
    }
}
