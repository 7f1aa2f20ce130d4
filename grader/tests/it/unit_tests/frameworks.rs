//! Under each framework, a crash, a hang, an early exit and a wrong result each lose one test.

use super::{column, have_file, have_module, needs};
use crate::workspace::{Workspace, have};

/// `twice` is right for 1 and 6. It crashes on 2, sleeps on 3, exits on 4 and is wrong on 5.
const PYTHON: &str = "import os, time\ndef twice(n):\n    if n == 2: return 1 // 0\n    if n == 3: time.sleep(60)\n    if n == 4: os._exit(0)\n    return 77 if n == 5 else 2 * n\n";
const C: &str = "#include <stdlib.h>\n#include <unistd.h>\nint twice(int n) {\n  if (n == 2) return *(volatile int *)0;\n  if (n == 3) sleep(60);\n  if (n == 4) exit(0);\n  return n == 5 ? 77 : 2 * n;\n}\nint main(void) { return 0; }\n";
const JAVA: &str = "public class Twice { static int twice(int n) throws Exception {\n  if (n == 2) return 1 / (n - 2);\n  if (n == 3) Thread.sleep(60000);\n  if (n == 4) System.exit(0);\n  return n == 5 ? 77 : 2 * n;\n} }\n";

/// `line` for each number from 1 to 6, which stands for its `@`.
fn six(line: &str) -> String {
    (1..=6)
        .map(|number| line.replace('@', &number.to_string()).replace('¤', "@") + "\n")
        .collect()
}

#[track_caller]
fn loses_one_test_each(
    workspace: &Workspace,
    tests: (&str, &str),
    submission: (&str, &str),
    first_name: &str,
) {
    workspace
        .write(
            "p/salto.yaml",
            "time_limit: 1\nunit_tests: {visible: '*'}\n",
        )
        .write(format!("p/{}", tests.0), tests.1)
        .write(submission.0, submission.1);
    let result = workspace.judge(&["p", submission.0, "--no-cache"]);
    assert_eq!(
        column(&result, "verdict"),
        ["AC", "RTE", "TLE", "RTE", "WA", "AC"],
        "{result}"
    );
    assert_eq!(column(&result, "name")[0], first_name);
    assert!(column(&result, "cause")[4].contains("77"), "{result}");
}

#[test]
fn unittest() {
    let tests = "import unittest\nfrom twice import twice\nclass Twice(unittest.TestCase):\n"
        .to_owned()
        + &six("    def test_@(self): self.assertEqual(twice(@), 2 * @)");
    if have("python3") {
        loses_one_test_each(
            &Workspace::sharing_builds(),
            ("test_twice.py", &tests),
            ("attempt.py", PYTHON),
            "test_1",
        );
    }
}

#[test]
fn pytest() {
    let tests = "import pytest\nfrom twice import twice\n@pytest.mark.parametrize('n', range(1, 7))\ndef test_twice(n): assert twice(n) == 2 * n\n";
    if have_module("pytest") {
        loses_one_test_each(
            &Workspace::sharing_builds(),
            ("tests/test_twice.py", tests),
            ("twice.py", PYTHON),
            "test_twice[1]",
        );
    }
}

#[test]
fn junit_4() {
    let tests = format!(
        "import org.junit.*;\npublic class TwiceTest {{\n{}}}\n",
        six(
            "¤Test public void of@() throws Exception { Assert.assertEquals(2 * @, Twice.twice(@)); }"
        )
    );
    if have_file("/usr/share/java/junit4.jar") {
        loses_one_test_each(
            &Workspace::sharing_builds(),
            ("TwiceTest.java", &tests),
            ("Twice.java", JAVA),
            "of1",
        );
    }
}

#[test]
fn junit_5() {
    let tests = "import org.junit.jupiter.api.*;\nimport org.junit.jupiter.params.*;\nimport org.junit.jupiter.params.provider.*;\n\
        class TwiceTest { @ParameterizedTest @ValueSource(ints = {1, 2, 3, 4, 5, 6})\n\
        void of(int n) throws Exception { Assertions.assertEquals(2 * n, Twice.twice(n)); } }\n";
    if have_file("/usr/share/java/junit-jupiter-api.jar") {
        let workspace = Workspace::sharing_builds();
        workspace.write(
            "p/model/Twice.java",
            "class Twice { static int twice(int n) { return 2 * n; } }\n",
        );
        loses_one_test_each(
            &workspace,
            ("TwiceTest.java", tests),
            ("Twice.java", JAVA),
            "of[1]",
        );
    }
}

#[test]
fn unity() {
    // Unity is in no package. This names a folder with its three files.
    let folder = std::env::var("SALTO_TEST_UNITY").unwrap_or_default();
    if needs("Unity, in $SALTO_TEST_UNITY", !folder.is_empty()) {
        let workspace = Workspace::sharing_builds();
        for name in ["unity.c", "unity.h", "unity_internals.h"] {
            workspace.write(
                format!("p/unity/{name}"),
                std::fs::read(format!("{folder}/{name}")).unwrap(),
            );
        }
        let tests = "#include \"unity.h\"\nint twice(int);\n".to_owned()
            + &six("void test_@(void) { TEST_ASSERT_EQUAL(2 * @, twice(@)); }");
        loses_one_test_each(
            &workspace,
            ("test_twice.c", &tests),
            ("twice.c", C),
            "test_1",
        );
    }
}

#[test]
fn gtest() {
    let tests = "#include <gtest/gtest.h>\nint twice(int);\n".to_owned()
        + &six("TEST(Twice, Of@) { EXPECT_EQ(twice(@), 2 * @); }");
    if have_file("/usr/include/gtest") {
        loses_one_test_each(
            &Workspace::sharing_builds(),
            ("twice_test.cpp", &tests),
            ("twice.cpp", C),
            "Twice.Of1",
        );
    }
}

#[test]
fn catch2() {
    let tests = "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\nint twice(int);\n"
        .to_owned()
        + &six("TEST_CASE(\"twice, of [@]\") { REQUIRE(twice(@) == 2 * @); }");
    if have_file("/usr/include/catch2") {
        loses_one_test_each(
            &Workspace::sharing_builds(),
            ("tests.cpp", &tests),
            ("twice.cpp", C),
            "twice, of [1]",
        );
    }
}

#[test]
fn doctest() {
    let tests =
        "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include \"doctest.h\"\nint twice(int);\n"
            .to_owned()
            + &six("TEST_CASE(\"twice, of @\") { CHECK(twice(@) == 2 * @); }");
    if have_file("/usr/include/doctest") {
        loses_one_test_each(
            &Workspace::sharing_builds(),
            ("tests.cpp", &tests),
            ("twice.cpp", C),
            "twice, of 1",
        );
    }
}

#[test]
fn node() {
    let tests = format!(
        "const {{ test, describe }} = require('node:test'), assert = require('assert'), {{ twice }} = require('./twice');\ndescribe('twice', () => {{\n{}}});\n",
        six("test('of @', () => assert.strictEqual(twice(@), 2 * @));")
    );
    let submission = "exports.twice = (n) => {\n  if (n == 2) null.x;\n  if (n == 3) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60000);\n  if (n == 4) process.exit(0);\n  return n == 5 ? 77 : 2 * n;\n};\n";
    let probe = std::process::Command::new("node")
        .args([
            "-e",
            "const [a, b] = process.versions.node.split('.'); process.exit(+(a * 100 + +b < 2016))",
        ])
        .status();
    if needs("Node.js 20.16", probe.is_ok_and(|status| status.success())) {
        loses_one_test_each(
            &Workspace::sharing_builds(),
            ("twice.test.js", &tests),
            ("twice.js", submission),
            "twice > of 1",
        );
    }
}

#[test]
fn cargo() {
    let tests = "use double::twice;\n".to_owned()
        + &six("#[test]\nfn of_@() { assert_eq!(twice(@), 2 * @); }");
    let submission = "pub fn twice(n: i32) -> i32 {\n  if n == 2 { panic!() }\n  if n == 3 { std::thread::sleep(std::time::Duration::from_secs(60)) }\n  if n == 4 { std::process::exit(0) }\n  if n == 5 { 77 } else { 2 * n }\n}\n";
    if have("rustc") {
        loses_one_test_each(
            &Workspace::sharing_builds(),
            ("tests/twice.rs", &tests),
            ("lib.rs", submission),
            "of_1",
        );
    }
}

#[test]
fn a_command_is_read_by_its_report_and_a_report_that_was_handed_in_is_not() {
    let tap = "for n in 1 2; do [ $(sh twice.sh $n) = $((2 * n)) ] && echo \"ok $n - of $n\" || echo \"not ok $n - of $n\"; done >> out/report\n";
    let xml = "echo \"<testsuite><testcase name='of 1'/><testcase name='of 2'>$([ $(sh twice.sh 2) = 4 ] || echo '<failure/>')</testcase></testsuite>\" > out/report\n";
    for script in [tap, xml] {
        let workspace = Workspace::new();
        workspace
            .write("p/salto.yaml", "reference: model\nunit_tests: {files: [run.sh], command: sh run.sh, report: out/report}\n")
            .write("p/run.sh", script)
            .write("p/model/twice.sh", "echo $(($1 * 2))\n")
            .write("wrong/twice.sh", "echo 2\n")
            .write("wrong/run.sh", "true\n")
            .write("wrong/out/report", "not ok 1 - of 1\n");
        let result = workspace.judge(&["p", "wrong"]);
        assert_eq!(column(&result, "name"), ["of 1", "of 2"]);
        assert_eq!(column(&result, "verdict"), ["AC", "WA"]);
    }
}
